"""What speaks against a reading: ink and text left unexplained, and geometry or chemistry that is unusual."""

import math
import re
from itertools import combinations

from rdkit import Chem

from docproc.chemistry.ink import Ink, Stroke
from docproc.chemistry.ink.marks import is_pale
from docproc.chemistry.ions import net_charge
from docproc.chemistry.labels.formula import parse_label
from docproc.chemistry.labels.words import Tag
from docproc.chemistry.likeness import is_bare
from docproc.chemistry.plane import (
    close_pairs,
    degrees_between,
    direction,
    distance_to_box,
    distance_to_segment,
    encloses,
    segments_cross,
    within,
)
from docproc.chemistry.structure import Atom, Scheme, Structure, bonds_by_atom
from docproc.geometry import Box, Point, bounds, offset
from docproc.sketch import Image, Shape

MAX_INK_GAP_BONDS = 0.4
MAX_LABEL_INK_GAP_BONDS = 0.3
MAX_STRAY_SIZE_BONDS = 3.5
"""Anything larger is a frame, a rule or a bracket round the whole."""
MAX_STRAY_LABEL_GAP_BONDS = 1.05
MAX_TOUCHING_TEXT_BONDS = 0.3
MIN_END_BOND = 0.8
MIN_BOND = 0.42
MIN_ATOM_GAP_BONDS = 0.25
MIN_STRUCTURE_GAP_BONDS = 0.6
SHARP_DEGREES = 75
ON_BOND_BONDS = 0.06
STRAIGHT_DEGREES = 172
MIN_SURE_SKELETON_BONDS = 5
UNEXPLAINED_INK = "ink left unexplained"

_RACEMIC = re.compile(r"±|\+/[-−–]|\brac\b|\bracem|\(RS\)|\bDL\b")
_STEREO_NOTE = re.compile(r"\(?(?:[RSEZ]\*?|R[/,]?S|SR)\)?|[A-H]['′]?|C-?\d+")

Mark = tuple[tuple[Point, ...], Box]


def check_structures(scheme: Scheme, ink: Ink, tags: list[Tag], images: list[Image]) -> None:
    marks = _stray_marks(scheme, ink, images)
    used = {glyph for structure in scheme.structures for glyph in structure.glyphs}
    used |= {glyph for structure in scheme.structures for line in structure.caption for glyph in line.glyphs}
    in_prose = {glyph for line in scheme.lines if len(line.words) > 1 for glyph in line.glyphs}
    strays = [(tag, tag.box) for tag in tags if used.isdisjoint(tag.glyphs) and tag.main.glyph not in in_prose]
    for structure in scheme.structures:
        zone = structure.box.grown(1.2 * structure.bond_length)
        _check_ink(structure, [mark for mark in marks if zone.touches(mark[1])])
        _check_text(structure, [tag for tag, box in strays if zone.touches(box)])
        _check_geometry(structure)
        _check_chemistry(structure)
    _check_neighbours(scheme.structures)


def _stray_marks(scheme: Scheme, ink: Ink, images: list[Image]) -> list[Mark]:
    explained = {shape for structure in scheme.structures for shape in structure.extra_shapes}
    drawn = [stroke for structure in scheme.structures for bond in structure.bonds for stroke in bond.strokes]

    def is_stray(shapes: tuple[Shape, ...]) -> bool:
        return shapes[0] not in explained and not is_pale(shapes[0])

    # A bond's stroke may have been joined from several, or painted over another.
    whole = set(drawn)
    strokes = [each for each in ink.strokes if each not in whole and is_stray(each.shapes)]
    under = within(
        [each.middle for each in strokes], [each.middle for each in drawn], [s.length / 2 + s.width for s in drawn]
    )
    covered = {
        strokes[index]
        for line, indices in zip(drawn, under, strict=True)
        for index in indices
        if _lies_along(strokes[index], line)
    }
    outlines: list[tuple[Point, ...]] = [(each.a, each.middle, each.b) for each in strokes if each not in covered]
    outlines += [each.points for each in (*ink.curves, *ink.blobs) if is_stray(each.shapes)]
    marks = [(points, bounds(points)) for points in outlines]
    marks += [((c.centre,), bounds([c.centre]).grown(c.radius)) for c in ink.circles if is_stray((c.shape,))]
    return marks + [((image.box.centre,), image.box) for image in images]


def _lies_along(stroke: Stroke, line: Stroke) -> bool:
    return all(abs(offset(end, line.a, line.way)[1]) <= line.width + line.tolerance for end in (stroke.a, stroke.b))


def _check_ink(structure: Structure, marks: list[Mark]) -> None:
    length, labels = structure.bond_length, [glyph.box for glyph in structure.glyphs]
    for points, box in marks:
        if max(box.width, box.height) > MAX_STRAY_SIZE_BONDS * length:
            continue
        if len(points) != 3 and any(
            box.holds(atom.at) and box.width < 2 * length for atom in structure.atoms if atom.text
        ):
            continue  # A disc or a frame that highlights a label.
        probes = (*points[:: 1 + len(points) // 8], points[-1])
        reach = MAX_INK_GAP_BONDS * length + (box.width / 2 if len(points) == 1 else 0)
        zone = box.grown(reach)
        bonds, near = structure.bonds_near(zone), [label for label in labels if zone.touches(label)]
        at_bond = any(distance_to_segment(p, bond.ends[0], bond.ends[1]) < reach for p in probes for bond in bonds)
        if at_bond or any(distance_to_box(p, each) < MAX_LABEL_INK_GAP_BONDS * length for p in probes for each in near):
            structure.doubt(f"{UNEXPLAINED_INK} at ({box.centre[0]:.0f}, {box.centre[1]:.0f})", 0.7)
            return


def _check_text(structure: Structure, tags: list[Tag]) -> None:
    length, labels = structure.bond_length, [glyph.box for glyph in structure.glyphs]
    rings = structure.rings
    for tag in (tag for tag in tags if tag.has_capital or tag.text in "·•∙●"):
        box = tag.box
        gap = structure.gap_to(box) / length
        gap = min([gap, *(label.gap_to(box) / length + 0.15 for label in labels)])
        in_ring = any(encloses([atom.at for atom in ring], box.centre) for ring in rings)
        if in_ring and re.match(r"Ar|Het|\(?[Hh]et\)?Ar|[NXYZ]$", tag.text):
            structure.doubt(f"the ring marked {tag.text} stands for a class of rings", 0.6, misread=False)
        elif tag.text in "·•∙●" and gap < 1.5 * MAX_TOUCHING_TEXT_BONDS:
            structure.doubt("a dot beside an atom may mark a radical or a label", 0.7)
        elif not tag.has_capital or (_STEREO_NOTE.fullmatch(tag.text) and (in_ring or tag.text != "H")):
            continue
        elif (gap < MAX_TOUCHING_TEXT_BONDS and len(tag.letters) <= 4) or (
            gap < MAX_STRAY_LABEL_GAP_BONDS and parse_label(tag.text.strip("-−–.,:;'′’·"))
        ):
            structure.doubt(f"the text {tag.text} beside it has no bond", 0.75)


def _check_geometry(structure: Structure) -> None:
    length, neighbours = structure.bond_length, bonds_by_atom(structure.bonds)
    for atom, bonds in neighbours.items():
        if atom.fragment:
            continue
        spans = [(math.dist(*bond.ends) + 2 * bond.strokes[0].slack) / length for bond in bonds]
        if len(bonds) == 1 and spans[0] < MIN_END_BOND:
            structure.doubt("a short bond ends in nothing, so a label may have been missed", 0.7)
        elif min(spans) < MIN_BOND:
            structure.doubt("a bond is too short to be one", 0.7)
        ways = [direction(atom.at, bond.end_at(bond.other(atom))) for bond in bonds]
        if len(bonds) == 2 and sum(bond.order for bond in bonds) < 4 and degrees_between(*ways) > STRAIGHT_DEGREES:
            structure.doubt("two bonds in a straight line may be one", 0.7)
    places = [atom.at for atom in neighbours]
    if close_pairs(places, [MIN_ATOM_GAP_BONDS * length] * len(places)):
        structure.doubt("two atoms nearly coincide", 0.7)
    long = [bond for bond in structure.bonds if math.dist(*bond.ends) > 1.15 * length]
    if any(
        distance_to_segment(a.at, *bond.ends) < ON_BOND_BONDS * length
        for bond in long
        for a in neighbours
        if a not in bond.atoms
    ):
        structure.doubt("an atom lies on a bond that passes it by", 0.75)
    if is_bare(structure) or (not structure.glyphs and len(structure.bonds) < MIN_SURE_SKELETON_BONDS):
        structure.doubt("bare lines alone may be no molecule", 0.7)


def _check_chemistry(structure: Structure) -> None:
    mol = structure.mol
    if mol is None:
        return
    if net_charge(structure):
        structure.doubt("it has a net charge and no counter-ion", 0.85)
    if _RACEMIC.search(" ".join(line.text for line in structure.caption)) and (centres := _set_centres(mol)):
        structure.doubt("racemic: the SMILES has only the enantiomer that is drawn", 0.8, misread=False)
        editable = Chem.RWMol(mol)
        editable.SetStereoGroups([Chem.CreateStereoGroup(Chem.StereoGroupType.STEREO_AND, editable, centres)])
        structure.mol = editable.GetMol()
    if structure.open_centres and not _atoms_in_perspective(structure).isdisjoint(structure.open_centres):
        structure.doubt("drawn in perspective: stereocentres without wedges were left open", 0.8)


def _set_centres(mol: Chem.Mol) -> list[int]:
    return [atom.GetIdx() for atom in mol.GetAtoms() if atom.GetChiralTag() != Chem.ChiralType.CHI_UNSPECIFIED]


def _atoms_in_perspective(structure: Structure) -> set[Atom]:
    """Chairs have sharp corners, and cages have bonds that cross."""
    found: set[Atom] = set()
    for ring in (ring for ring in structure.rings if len(ring) in (5, 6)):
        corners = [(ring[i - 1].at, ring[i - 2].at, ring[i].at) for i in range(len(ring))]
        if (
            min(degrees_between(direction(at, before), direction(at, after)) for at, before, after in corners)
            < SHARP_DEGREES
        ):
            found.update(ring)
    for first, second in combinations(structure.bonds if len(structure.rings) > 1 else (), 2):
        crossed = segments_cross(first.ends[0], first.ends[1], second.ends[0], second.ends[1])
        if crossed and len(atoms := {*first.atoms, *second.atoms}) == 4:
            found |= atoms
    return found


def _check_neighbours(structures: list[Structure]) -> None:
    owners = [structure for structure in structures for _ in structure.atoms]
    places = [atom.at for structure in structures for atom in structure.atoms]
    for i, j in close_pairs(places, [MIN_STRUCTURE_GAP_BONDS * owner.bond_length for owner in owners]):
        if owners[i] is not owners[j]:
            for structure in (owners[i], owners[j]):
                structure.doubt("it touches another structure, and may be part of that", 0.6)
