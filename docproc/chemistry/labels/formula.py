"""A label's text as a piece of a molecule.

A condensed formula is a backbone of atoms, each with the hydrogens, halogens, groups and oxo atoms written before or
after it. The reading is the first plausible one that satisfies every valence, so MeO2C and CO2Me need no entries.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from docproc.chemistry.labels.abbreviations import abbreviations, user_file
from docproc.chemistry.labels.aryl import aryl_groups
from docproc.chemistry.labels.bonding import Attachment, Search, dummies, is_terminal
from docproc.chemistry.labels.plausibility import verdict
from docproc.chemistry.labels.tokens import PLAIN_DIGITS, SUPERSCRIPT_DIGITS, Unit, readings

MAX_LABEL_LENGTH = 48
MAX_READINGS = 24
MAX_UNITS = 200
FIRST_GENERIC = 101

_SPELLING = str.maketrans("₀₁₂₃₄₅₆₇₈₉−–—‐‑⁻⊖⁺⊕′’´ʹ`", "0123456789-------++'''''", " ") | {ord("″"): "''"}
_CHARGE = re.compile(rf"^([+-])|([{SUPERSCRIPT_DIGITS}]?)([+-])$|(\+)")
_NAME = re.compile(r"<([^>]*)>")
_ENDS_MIRRORED = re.compile(r"H\d?[CN]$")
"""A label left of its bond is written backwards, with the hydrogens before their atom: ClH2C, MeHN."""
_DESCRIPTOR = re.compile(r"(?:^|[-(])\([RSEZ]\)-")
"""The S of (S)-CH(Me)Ph is no sulfur, and without it the group would lose its configuration."""
_FORWARDS = re.compile(r"^HOC|SO2")
"""A drawn label that ends in H2CO is a backwards OCH2, as in PhH2CO, unless it has one of these forward spellings."""
_YLIDENE = re.compile(r"=[CN]|N")
"""What may hang on a double bond from within brackets, as in C(=CH2)Me and C(NH)NH2."""


class Fragment(NamedTuple):
    smiles: str
    """Attachment n (from 1) is the dummy atom [*:n]. Generic groups are [*:101], [*:102] and so on."""
    names: tuple[str, ...] = ()
    """Of the generic groups."""


def parse_label(text: str, attachments: Sequence[Attachment] = (Attachment(),)) -> Fragment | None:
    """The piece of a molecule that a label with these bonds stands for, or None if no reading fits the valences.

    Subscripts are plain digits, and superscript digits are ¹²³. By default the label is a substituent, written in
    either direction. With no attachments it is a whole molecule or ion.
    """
    return _parse(text.translate(_SPELLING), tuple(attachments), user_file())


def generic_fragment(name: str, attachments: Sequence[Attachment]) -> Fragment:
    return Fragment(f"[*:{FIRST_GENERIC}]" + "".join(dummies(list(enumerate(attachments, 1)))), (name,))


@lru_cache(maxsize=20_000)
def _parse(text: str, attachments: tuple[Attachment, ...], extra_file: str) -> Fragment | None:
    smiles = _smiles(text, attachments, extra_file)
    if smiles is None:
        return None
    names: list[str] = []

    def number(match: re.Match[str]) -> str:
        names.append(match[1])
        return f"[*:{FIRST_GENERIC + len(names) - 1}]"

    return Fragment(_NAME.sub(number, smiles), tuple(names))


def _without_charge(text: str) -> tuple[str, int, int]:
    """The text without its charge sign, the charge, and where the sign stood."""
    match = _CHARGE.search(text)
    if not match or len(text) == 1:
        return text, 0, len(text)
    sign = -1 if "-" in match[0] else 1
    return (
        text[: match.start()] + text[match.end() :],
        sign * int((match[2] or "1").translate(PLAIN_DIGITS)),
        match.start(),
    )


@lru_cache(maxsize=20_000)
def _smiles(text: str, attachments: tuple[Attachment, ...], extra_file: str) -> str | None:
    """With each generic group as <name>."""
    if not 0 < len(text) <= MAX_LABEL_LENGTH or "<" in text or ">" in text or _DESCRIPTOR.search(text):
        return None
    if text == "N2" and [each.order for each in attachments] == [2]:
        return "[*:1]=[N+]=[N-]"
    places = [each.place % len(text) for each in attachments]
    named = any(text[-length:] in abbreviations(extra_file) for length in range(3, len(text) + 1))
    text, charge, sign_at = (text, 0, len(text)) if named and text[-1] in "+-" else _without_charge(text)
    places = [place - (place > sign_at) for place in places]
    bonds = list(enumerate(attachments, 1))
    unusual = None
    is_mirrored = _ENDS_MIRRORED.search(text) or (any(places) and text.endswith("H2CO") and not _FORWARDS.search(text))
    mirrorings = (True, False) if is_mirrored else (False, True) if "H" in text else (False,)
    for units in _readings(text, extra_file):
        choices = product(_charge_bearers(units, charge, sign_at), mirrorings, _bearers(units, places))
        for charged, mirrored, bearers in choices:
            external = {at: [bond for bond, own in zip(bonds, bearers, strict=True) if own == at] for at in bearers}
            for found in Search(units, external, {charged: charge}, mirrored).run():
                judged = "usual" if len(units) == 1 else verdict(found)
                if judged == "usual":
                    return found
                unusual = unusual or (found if judged == "unusual" else None)
    return unusual


def _readings(text: str, extra_file: str) -> Iterator[list[Unit]]:
    def substituent(name: str, order: int = 1) -> str | None:
        smiles = _smiles(name, (Attachment(0, order),), extra_file)
        return _rooted(smiles) if smiles else None

    def expand(whole: str, start: int, closing: int) -> Iterator[tuple[list[Unit], int]]:
        for smiles, end in aryl_groups(whole, start, substituent):
            yield [Unit("group", smiles, start, end)], end
        inner, end = whole[start + 1 : closing], closing + 1
        if inner and (group := substituent(inner)):
            yield [Unit("group", group, start, end)], end
        if _YLIDENE.match(inner) and (group := substituent(inner.removeprefix("="), 2)):
            yield [Unit("ylidene", group.removeprefix("="), start, end)], end
        in_line = inner.removeprefix("=") if inner in ("=O", "=S") else inner
        for units in islice(readings(in_line, abbreviations(extra_file), expand), 2 if inner else 0):
            yield [unit._replace(start=start, end=end) for unit in units], end

    found = islice(readings(text, abbreviations(extra_file), expand), MAX_READINGS)
    return (units for units in found if 0 < len(units) <= MAX_UNITS)


def _rooted(smiles: str) -> str | None:
    """A substituent's SMILES, rewritten to start at the atom that is attached."""
    from rdkit import Chem

    if smiles.startswith("[*:1]"):
        return smiles.removeprefix("[*:1]")
    names = _NAME.findall(smiles)
    for index, name in enumerate(names):
        smiles = smiles.replace(f"<{name}>", f"[*:{FIRST_GENERIC + index}]", 1)
    if (mol := Chem.MolFromSmiles(smiles)) is None:
        return None
    root = next(atom.GetIdx() for atom in mol.GetAtoms() if atom.GetAtomMapNum() == 1)
    rooted: str = Chem.MolToSmiles(mol, rootedAtAtom=root, canonical=False).removeprefix("[*:1]")
    for index, name in enumerate(names):
        rooted = rooted.replace(f"[*:{FIRST_GENERIC + index}]", f"<{name}>")
    return rooted


def _bearers(units: list[Unit], places: list[int]) -> list[tuple[int, ...]]:
    """Which unit each bond may belong to: the one it points at, or an end of the backbone."""
    backbone = [index for index, unit in enumerate(units) if not is_terminal(unit)] or list(range(len(units)))
    first, last = backbone[0], backbone[-1]
    pointed = []
    for place in places:
        under = [index for index in backbone if units[index].start <= place < units[index].end]
        late = 2 * place >= units[-1].end
        pointed.append((under[-1] if late else under[0]) if under else last if late else first)
    # An oxygen written last is mostly an oxo atom: MeCO and MeSO2 attach by carbon and sulfur, but MeCO2 by oxygen.
    bearing = tuple(_oxo_bearer(units, index) for index in pointed)
    sulfonyl = any(_is_sulfonyl(units, *pair) for pair in zip(bearing, pointed, strict=True))
    options = [bearing, tuple(pointed)] if sulfonyl else [tuple(pointed), bearing]
    if len(set(pointed)) <= 1:
        inner = _oxo_bearer(units, last)
        # Running text is never mirrored, so its MeOCO is attached by carbon.
        is_oxo = _is_sulfonyl(units, inner, last) or (
            not any(places) and last - inner == 1 and units[inner].text != "S"
        )
        ends = (inner, last) if is_oxo else (last, inner)
        thioxo = [last - 1] if [unit.text for unit in units[last - 1 :]] == ["C", "S"] else []
        options += [(index,) * len(places) for index in (first, *ends, *thioxo, 0, len(units) - 1)]
    elif len(set(pointed)) == 2:
        options.append(tuple(first if index == min(pointed) else last for index in pointed))
    return list(dict.fromkeys(options))


def _is_sulfonyl(units: list[Unit], bearer: int, last: int) -> bool:
    """Whether the oxygens up to the last one are all oxo atoms on sulfur: in MeSO2, but not in MeSO3 or MeO2SO."""
    has_oxo_already = [unit.text for unit in units[:bearer][-2:]] == ["O", "O"]
    return units[bearer].text == "S" and last - bearer < 3 and not has_oxo_already


def _oxo_bearer(units: list[Unit], index: int) -> int:
    """The atom before a run of oxygens, or the unit itself if it is in none."""
    start = index
    while start and units[start].kind == "atom" and units[start].text == "O":
        start -= 1
    return start if units[start].kind == "atom" and units[start].text in "CSP" else index


def _charge_bearers(units: list[Unit], charge: int, sign_at: int) -> list[int]:
    if not charge:
        return [0]
    atoms = [index for index, unit in enumerate(units) if unit.kind in ("atom", "generic")]
    atoms = atoms[::-1] if sign_at else atoms
    return sorted(atoms, key=lambda i: (is_terminal(units[i]), units[i].text == "C", abs(units[i].end - sign_at)))
