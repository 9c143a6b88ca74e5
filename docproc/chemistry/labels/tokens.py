"""The ways to cut a label's text into atoms, groups and generic names."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Literal, NamedTuple

SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
PLAIN_DIGITS = str.maketrans(SUPERSCRIPT_DIGITS, "0123456789")
RAISED_DIGITS = str.maketrans("0123456789", SUPERSCRIPT_DIGITS)
VALENCES: dict[str, tuple[int, ...]] = {
    "C": (4,), "N": (3,), "O": (2,), "S": (2, 4, 6), "P": (3, 5), "B": (3,), "Si": (4,), "Se": (2, 4, 6),
    "Te": (2, 4), "As": (3, 5), "Ge": (4,), "Sn": (4, 2), "H": (1,), "F": (1,), "Cl": (1,), "Br": (1,), "I": (1, 3, 5),
    "Li": (1,), "Na": (1,), "K": (1,), "Cs": (1,), "Mg": (2,), "Zn": (2,), "Hg": (2,),
}  # fmt: skip
METALS = frozenset(
    "Al Ga In Tl Pb Sb Bi Be Ca Sr Ba Sc Ti Zr Hf Nb Ta Cr Mo Mn Tc Re Fe Ru Os Co Rh Ir Ni Pd Pt Cu Ag Au Cd "  # noqa: SIM905
    "La Ce Sm Eu Gd Tb Yb Lu".split()
)
"""Those of no fixed valence. Symbols that drawings use for something else (Ac, Ar, Pr, W, Y) are left out."""
METAL = re.compile(rf"(?:{'|'.join(sorted(METALS))})(?![a-z])")
MAX_COUNT = 60

_MARKS = rf"(?:[{SUPERSCRIPT_DIGITS}]{{1,2}}[a-z]?)?['*]{{0,3}}"
_GENERIC = re.compile(
    rf"(?:HetAr|Het|CoA|ACP|Enz|Ar|Alkyl|Alk|alkyl|Aryl|aryl|Hal|EWG|EDG|PG|Pg|LG|FG|DG|Nu|R[a-fFLS]?|[AEGJLMQTUVWXYZ]){_MARKS}"
)
_NUMBERED_GENERIC = re.compile(r"(?:Ar|[RAEGLQWXYZ])\d{1,2}[a-z]?'*")
_ATOM = re.compile(rf"([{SUPERSCRIPT_DIGITS}]{{1,3}})?([A-Z][a-z]?)")
_COUNT = re.compile(r"\d+")
_ALKYL = re.compile(r"(n-?)?(?:C(?P<c>\d+)(?P<x>[HF])(?P<n>\d+)|(?P<x2>[HF])(?P<n2>\d+)C(?P<c2>\d+))")
_ISOMER_PREFIX = re.compile(r"(tert|sec|iso|neo|[nistcomp])-")
_SULFONAMIDE = re.compile(r"(?<=S)O2N|(?<=.)NO2S(?![a-z])")
"""No nitro group."""
_WRITTEN_ORDERS = {"-": 0, "=": 2, "≡": 3}
_MOST_ATOMS = {"C": 1, "N": 2, "O": 4, "S": 2, "P": 1, "H": 4, "I": 3}


class Unit(NamedTuple):
    kind: Literal["atom", "group", "ylidene", "generic", "chain"]
    """A group has one free valence and an ylidene two. A chain is attached at its first atom and at its last."""
    text: str
    """An element's symbol, a SMILES, or a generic group's name."""
    start: int
    end: int
    isotope: str = ""
    order: int = 0
    """Of the backbone's bond, where = or ≡ is written before the unit."""


Expander = Callable[[str, int, int], Iterator[tuple[list[Unit], int]]]


def _closing(text: str, start: int) -> int | None:
    depth = 0
    for index in range(start, len(text)):
        depth += (text[index] in "([") - (text[index] in ")]")
        if depth == 0:
            return index
    return None


def _alkyl(text: str, at: int) -> Iterator[tuple[list[Unit], int]]:
    if not (match := _ALKYL.match(text, at)):
        return
    carbons, count = int(match["c"] or match["c2"]), int(match["n"] or match["n2"])
    link = "C" if (match["x"] or match["x2"]) == "H" else "C(F)(F)"
    if not 0 < carbons <= MAX_COUNT:
        return
    if count == 2 * carbons + 1:
        yield [Unit("group", link * carbons + ("" if link == "C" else "F"), at, match.end())], match.end()
    elif count == 2 * carbons:
        yield [Unit("chain", link * carbons, at, match.end())], match.end()


def _abbreviated(text: str, at: int, names: Mapping[str, str]) -> Iterator[tuple[list[Unit], int]]:
    prefix = _ISOMER_PREFIX.match(text, at)
    lead, body = (prefix[1], prefix.end()) if prefix else ("", at)
    for end in range(min(len(text), body + 20), body, -1):
        smiles = names.get(text[at:end]) or names.get(lead + text[body:end])
        if smiles and not _SULFONAMIDE.match(text, at):
            yield [Unit("group", smiles, at, end)], end


def _atoms(text: str, at: int) -> Iterator[tuple[list[Unit], int]]:
    if not (match := _ATOM.match(text, at)):
        return
    isotope = (match[1] or "").translate(PLAIN_DIGITS)
    for symbol in dict.fromkeys((match[2], match[2][0])):
        end = match.start(2) + len(symbol)
        if symbol == "D" and not isotope:
            yield [Unit("atom", "H", at, end, "2")], end
        elif (symbol in VALENCES or symbol in METALS) and (not isotope or isotope + symbol in _ISOTOPES):
            yield [Unit("atom", symbol, at, end, isotope)], end


_ISOTOPES = frozenset(
    "2H 3H 10B 11B 11C 13C 14C 13N 15N 15O 17O 18O 18F 19F 29Si 31P 32P 33P 34S 35S 36Cl 37Cl 75Se 77Se 76Br "  # noqa: SIM905
    "77Br 123I 124I 125I 131I 64Cu 68Ga 89Zr 99Tc 111In 177Lu".split()
)


def _generics(text: str, at: int) -> Iterator[tuple[list[Unit], int]]:
    # A lowered digit is a count where the valences allow that (NR2), and otherwise part of the name (OR2).
    for pattern in (_GENERIC, _NUMBERED_GENERIC):
        if (match := pattern.match(text, at)) and not (pattern is _GENERIC and _is_named_by_digit(text, match)):
            yield [Unit("generic", match[0].translate(PLAIN_DIGITS), at, match.end())], match.end()


def _is_named_by_digit(text: str, match: re.Match[str]) -> bool:
    """R1 is never one R, and neither R2 alone nor R2 beside R1 is two."""
    count = _COUNT.match(text, match.end())
    alone = count is not None and match.start() == 0 and not text[count.end() :].strip("'")
    return count is not None and (count[0] == "1" or alone or len(_NUMBERED_GENERIC.findall(text)) > 1)


def _most(units: list[Unit]) -> int:
    """The highest count that makes sense. A higher number after N or O is the atom's number."""
    single = len(units) == 1 and units[0].kind == "atom" and units[0].end - units[0].start <= 2
    return _MOST_ATOMS.get(units[0].text, 6) if single else MAX_COUNT


def readings(text: str, names: Mapping[str, str], expand: Expander, at: int = 0) -> Iterator[list[Unit]]:
    """Likeliest first, with counts written out. `expand` reads what stands in brackets, and substituted rings."""
    if at == len(text):
        yield []
        return
    if text[at] in _WRITTEN_ORDERS and 0 < at < len(text) - 1:
        # The sign of C=O is that of a branch.
        order = 0 if text[at + 1] in "OS" else _WRITTEN_ORDERS[text[at]]
        for first, *rest in readings(text, names, expand, at + 1):
            yield [first._replace(order=order), *rest]
        return
    closing = _closing(text, at) if text[at] in "([" else None
    options = [*_abbreviated(text, at, names), *_alkyl(text, at), *expand(text, at, closing or at)]
    options += [*_atoms(text, at), *_generics(text, at)]
    for units, end in sorted(options, key=lambda option: -option[1]):
        count = _COUNT.match(text, end)
        counted = [(int(count[0]), count.end())] if count and 1 < int(count[0]) <= _most(units) else []
        for times, after in [*counted, (1, end)]:
            for rest in readings(text, names, expand, after):
                yield [unit._replace(end=after) for unit in units] * times + rest
