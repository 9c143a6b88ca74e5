"""Counter-ions and acids of a salt, written or drawn beside the structure that they belong to."""

import re
from collections.abc import Iterator

from docproc.chemistry.ink import Arrow
from docproc.chemistry.labelling import NUMBERING
from docproc.chemistry.labels.formula import Fragment, parse_label
from docproc.chemistry.labels.spelling import spellings
from docproc.chemistry.labels.words import Tag
from docproc.chemistry.plane import distance_to_segment
from docproc.chemistry.signs import Sign
from docproc.chemistry.structure import Atom, Structure
from docproc.geometry import Box
from docproc.sketch import Glyph

MAX_ION_GAP_BONDS = 2.6
MAX_ADDUCT_GAP_BONDS = 2.0
MAX_BARE_ACID_GAP_BONDS = 3.0
MAX_SIGN_GAP_EM = 0.6
MAX_DOT_GAP_EM = 0.9
MAX_COPIES = 8

IONS = {
    "BF4": "F[B-](F)(F)F",
    "PF6": "F[P-](F)(F)(F)(F)F",
    "SbF6": "F[Sb-](F)(F)(F)(F)F",
    "ClO4": "[O-][Cl+3]([O-])([O-])[O-]",
    "NO3": "[O-][N+](=O)[O-]",
    "HSO4": "OS(=O)(=O)[O-]",
    "F": "[F-]",
    "Cl": "[Cl-]",
    "Br": "[Br-]",
    "I": "[I-]",
    "OTf": "[O-]S(=O)(=O)C(F)(F)F",
    "TfO": "[O-]S(=O)(=O)C(F)(F)F",
    "Li": "[Li+]",
    "Na": "[Na+]",
    "K": "[K+]",
    "Cs": "[Cs+]",
}
"""Those that are known without their sign, or that the grammar of labels does not reach."""
ADDUCTS = {
    "HCl": "Cl", "HBr": "Br", "HI": "I", "ClH": "Cl", "BrH": "Br",
    "HF": "F", "H2O": "O", "TFA": "OC(=O)C(F)(F)F", "H2SO4": "OS(=O)(=O)O",
    "HNO3": "O[N+](=O)[O-]", "H3PO4": "OP(=O)(O)O", "HBF4": "F.FB(F)F",
}  # fmt: skip
_DOTS = "·•∙⋅.●*×x"
_SPECIES = re.compile(rf"(?P<dot>[{_DOTS}])?(?P<count>[2-8])?(?P<formula>.+)")
_CHARGE = re.compile(r"([+-])(\d?)\]")


def net_charge(structure: Structure) -> int:
    return sum(_charge_of(atom.fragment.smiles) if atom.fragment else atom.charge for atom in structure.atoms)


def _charge_of(smiles: str) -> int:
    return sum(int(sign + (digits or "1")) for sign, digits in _CHARGE.findall(smiles))


def _gap(structure: Structure, box: Box) -> float:
    gaps = [glyph.box.gap_to(box) for glyph in structure.glyphs]
    return min([*gaps, structure.gap_to(box)]) / structure.bond_length


def with_counter_ions(
    structures: list[Structure], tags: list[Tag], signs: list[Sign], arrows: list[Arrow]
) -> list[Structure]:
    used = {glyph for structure in structures for glyph in structure.glyphs}
    free = [tag for tag in tags if used.isdisjoint(tag.glyphs)]
    drawn = {shape for structure in structures for shape in structure.extra_shapes}
    signs = [sign for sign in signs if used.isdisjoint(sign.glyphs) and drawn.isdisjoint(sign.shapes)]
    for tag in free:
        _add_adduct(tag, free, structures, arrows)
    kept = list(structures)
    for structure in sorted(structures, key=lambda each: -len(each.atoms)):
        if structure in kept and net_charge(structure):
            _add_written_ions(structure, free, signs)
            _add_drawn_ion(structure, kept)
    return kept


def _add(structure: Structure, tag: Tag, text: str, smiles: str, copies: int, glyphs: list[Glyph]) -> None:
    for copy in range(copies):
        x, y = tag.box.centre
        at = (x + copy * tag.box.width / MAX_COPIES, y)
        structure.atoms.append(Atom(at, [] if copy else tag.glyphs + glyphs, text, Fragment(smiles)))


def _before(tag: Tag, others: list[Tag]) -> Tag | None:
    box = tag.box
    found = [o for o in others if o is not tag and 0 < box.x0 - o.letters[-1].glyph.box.x1 < MAX_DOT_GAP_EM * tag.size]
    return next((other for other in found if other.box.y_overlap(box) > 0), None)


def _add_adduct(tag: Tag, free: list[Tag], structures: list[Structure], arrows: list[Arrow]) -> None:
    match = _SPECIES.fullmatch(re.sub("C[I1|]", "Cl", tag.text))
    if not match or match["formula"] not in ADDUCTS:
        return
    lead = _before(tag, free)
    prefix = re.fullmatch(rf"([{_DOTS}])?([2-8])?", lead.text) if lead else None
    glyphs = lead.glyphs if lead else []
    if lead and prefix and not prefix[1] and (dot := _before(lead, free)):
        prefix, glyphs = re.fullmatch(rf"([{_DOTS}])([2-8])", dot.text + lead.text), dot.glyphs + glyphs
    structure = min(structures, key=lambda each: _gap(each, tag.box))
    dotted, gap = match["dot"] or (prefix and prefix[1]), _gap(structure, tag.box)
    if dotted and gap < MAX_ADDUCT_GAP_BONDS and (not lead or prefix):
        copies = int(match["count"] or (prefix and prefix[2]) or 1)
        _add(structure, tag, match["formula"], ADDUCTS[match["formula"]], copies, glyphs)
    elif not lead and gap < MAX_BARE_ACID_GAP_BONDS and match["formula"] != "H2O":
        reach = MAX_BARE_ACID_GAP_BONDS * structure.bond_length
        if not any(distance_to_segment(tag.box.centre, arrow.tail, arrow.tip) < reach for arrow in arrows):
            _add(structure, tag, match["formula"], ADDUCTS[match["formula"]], int(match["count"] or 1), [])
            structure.doubt(f"{tag.text} beside it, without a dot, was taken to make it a salt", 0.85)


def _ions(tag: Tag, signs: list[Sign]) -> Iterator[tuple[str, str, int, Sign | None]]:
    """Text, SMILES, number of copies, and the sign that stands apart."""
    sign = next((each for each in signs if each.box.gap_to(tag.box) < MAX_SIGN_GAP_EM * tag.size), None)
    for spelling in spellings(tag)[:4]:
        match = _SPECIES.fullmatch(
            spelling.text.replace("−", "-").replace("–", "-").replace("⊖", "-").replace("⊕", "+")
        )
        if match and not NUMBERING.fullmatch(tag.text.lstrip("Il") or "I"):
            text = match["formula"] + ("" if not sign else "+" if sign.charge > 0 else "-")
            parsed = parse_label(text, ())
            smiles = IONS.get(text.strip("+-()[]")) or (parsed.smiles if parsed and not parsed.names else "")
            if text in ("X+", "X-"):
                smiles = "[*+]" if "+" in text else "[*-]"
            if _charge_of(smiles):
                yield text, smiles, int(match["count"] or 1), sign


def _add_written_ions(structure: Structure, free: list[Tag], signs: list[Sign]) -> None:
    near = sorted(
        (gap, index) for index, tag in enumerate(free) if (gap := _gap(structure, tag.box)) < MAX_ION_GAP_BONDS
    )
    for tag in [free[index] for _, index in near]:
        text, smiles, copies, sign = next(_ions(tag, signs), ("", "", 0, None))
        if _charge_of(smiles) * net_charge(structure) < 0:
            lead = _before(tag, free)
            counted = [lead] if lead and re.fullmatch("[2-8]", lead.text) else []
            glyphs = [*(sign.glyphs if sign else ()), *(glyph for each in counted for glyph in each.glyphs)]
            _add(structure, tag, text, smiles, int(counted[0].text) if counted else copies, glyphs)
            structure.extra_shapes += sign.shapes if sign else ()
            free.remove(tag)


def _add_drawn_ion(structure: Structure, structures: list[Structure]) -> None:
    charge = net_charge(structure)
    partners = [(_gap(structure, each.box), i) for i, each in enumerate(structures) if net_charge(each) * charge < 0]
    if partners and min(partners)[0] < MAX_ION_GAP_BONDS:
        partner = structures.pop(min(partners)[1])
        structure.atoms += partner.atoms
        structure.bonds += partner.bonds
        structure.rings += partner.rings
        structure.doubts += partner.doubts
        structure.repeats += partner.repeats
        structure.extra_shapes += partner.extra_shapes
