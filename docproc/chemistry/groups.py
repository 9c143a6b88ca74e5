"""Groups that are drawn for a generic name, as after "R =". Their loose bond is an attachment, not a methyl."""

import re

from docproc.chemistry.captions import plain_text
from docproc.chemistry.labels.bonding import Attachment
from docproc.chemistry.labels.formula import generic_fragment
from docproc.chemistry.plane import distance_to_box
from docproc.chemistry.structure import Atom, Bond, Scheme, Structure, bonds_by_atom
from docproc.sketch.words import Line

MAX_GAP_BONDS = 2.5
MIN_LEAD_BONDS = 0.5
"""By how much one loose end must be nearer to the text than any other."""

_DEFINITION = re.compile(r"([A-Za-z][\w'′]*)\s*=\s*[-–—]?$")


def make_attachment_point(atom: Atom, bond: Bond) -> None:
    atom.fragment = generic_fragment("", [Attachment(0, min(bond.order, 3))])


def loose_ends(structure: Structure) -> list[tuple[Atom, Bond]]:
    """The single bonds that end in nothing: methyl groups, or what attaches a group."""
    ends = ((atom, bonds[0]) for atom, bonds in bonds_by_atom(structure.bonds).items() if len(bonds) == 1)
    return [(atom, bond) for atom, bond in ends if bond.order == 1 and not atom.fragment]


def mark_drawn_groups(scheme: Scheme) -> None:
    definitions = [(line, match) for line in scheme.lines if (match := _DEFINITION.search(line.text))]
    boxes = {structure: structure.box for structure in scheme.structures} if definitions else {}
    for line, match in definitions:
        sign = line.words[-1].box
        following = [
            structure
            for structure, box in boxes.items()
            if box.grown(0, structure.bond_length / 2).y_overlap(sign) > 0
            if -structure.bond_length < box.x0 - sign.x1 < MAX_GAP_BONDS * structure.bond_length
        ]
        if following:
            structure = min(following, key=lambda each: each.gap_to(sign))
            _define(structure, match[1], line)


def _define(structure: Structure, name: str, line: Line) -> None:
    has_point = any(atom.fragment and atom.text in ("", "*") for atom in structure.atoms)
    # A number or a word before the sign names a whole molecule: "L1 = ", "dppf = ".
    if not has_point and not re.fullmatch(r"(?:R|Ar|Het|[XYZ])[\da-z'′]*", name):
        structure.labels, structure.caption, structure.defines = (
            [plain_text(line).split("=")[0].split()[-1]],
            [line],
            name,
        )
        return
    structure.defines, structure.caption = name, [line]
    if has_point:
        return
    loose = loose_ends(structure)
    gaps = sorted(
        (distance_to_box(atom.at, line.words[-1].box) / structure.bond_length, i) for i, (atom, _) in enumerate(loose)
    )
    if not gaps:
        structure.doubt(f"drawn for {name}, but with no bond to attach it by", 0.5)
        return
    make_attachment_point(*loose[gaps[0][1]])
    if len(gaps) > 1:
        clear = gaps[1][0] - gaps[0][0] > MIN_LEAD_BONDS
        structure.doubt(
            f"drawn for {name}; the loose bond nearest to the text was taken to attach it", 0.85 if clear else 0.5
        )
