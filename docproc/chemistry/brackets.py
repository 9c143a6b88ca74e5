"""Brackets across bonds, with the count of the unit that they repeat."""

import math
import re
from itertools import combinations, pairwise
from typing import NamedTuple

from docproc.chemistry.ink import Ink, Stroke
from docproc.chemistry.labels.bonding import Attachment
from docproc.chemistry.labels.formula import parse_label
from docproc.chemistry.labels.words import Tag
from docproc.chemistry.plane import distance_to_box, dot, moved, segments_cross
from docproc.chemistry.structure import Atom, Bond, Repeat, Structure, bonds_by_atom
from docproc.geometry import Box, Point, bounds, offset
from docproc.sketch import Glyph, Shape

BRACKET_HEIGHT_BONDS = (0.35, 5)
MAX_SERIF_BONDS = 0.45
MAX_COUNT_GAP_BONDS = 0.6
MAX_BRACKETS = 12
_COUNT = re.compile(r"[)\]]?(\d{1,2}(?:[-–,]\d{1,2})?|[a-z](?:[-+–]\d)?)")


class _Bracket(NamedTuple):
    line: tuple[Point, ...]
    box: Box
    glyphs: tuple[Glyph, ...] = ()
    shapes: tuple[Shape, ...] = ()


def read_brackets(structures: list[Structure], ink: Ink, tags: list[Tag]) -> None:
    starts = [(tag, *tag.letters[0].glyph.box.centre) for tag in tags]
    for structure in structures:
        x0, y0, x1, y1 = zone = structure.box.grown(structure.bond_length)
        _read_brackets_of(structure, zone, ink, [tag for tag, x, y in starts if y0 <= y <= y1 and x0 <= x <= x1])


def _read_brackets_of(structure: Structure, zone: Box, ink: Ink, near: list[Tag]) -> None:
    crossings = [
        (bracket, crossed[0])
        for bracket in _brackets(structure, zone, ink, near)
        if len(crossed := [bond for bond in structure.bonds_near(bracket.box) if _crosses(bracket, bond)]) == 1
    ][:MAX_BRACKETS]
    pairs = sorted(combinations(crossings, 2), key=lambda pair: math.dist(pair[0][0].box.centre, pair[1][0].box.centre))
    paired: list[_Bracket] = []
    for (first, one), (second, other) in pairs:
        inside = _between(one, other, structure) if first not in paired and second not in paired else []
        count = _count([first, second], near, structure) if inside else None
        if count:
            paired += (first, second)
            inside[0].glyphs += dict.fromkeys([*first.glyphs, *second.glyphs, *count[1].glyphs])
            structure.extra_shapes += first.shapes + second.shapes
            _repeat(structure, inside, count[0])
    if any(bracket.glyphs and bracket not in paired for bracket, _ in crossings):
        structure.doubt("a bracket crosses a bond", 0.6)


def _brackets(structure: Structure, zone: Box, ink: Ink, tags: list[Tag]) -> list[_Bracket]:
    length, labels = structure.bond_length, set(structure.glyphs)
    found = [
        _Bracket(curve.points, curve.box, (), curve.shapes) for curve in ink.curves if zone.holds(curve.box.centre)
    ]
    for glyph in (glyph for tag in tags for glyph in tag.glyphs if glyph.text in "()[]" and glyph not in labels):
        x, box = glyph.box.centre[0], glyph.box
        found.append(_Bracket(((x, box.y0), (x, box.y1)), box, (glyph,)))
    own = {stroke for bond in structure.bonds for stroke in bond.strokes}
    others = [
        stroke for stroke in ink.strokes if zone.holds(stroke.a) and stroke.style == "plain" and stroke not in own
    ]
    serifs = [stroke for stroke in others if stroke.length < MAX_SERIF_BONDS * length]
    for back in others if len(serifs) > 1 else ():
        ends = [
            s
            for s in serifs
            if s is not back and min(math.dist(p, q) for p in (s.a, s.b) for q in (back.a, back.b)) < 2 * back.width
        ]
        if len(ends) == 2 and _are_serifs(ends, back):
            shapes = tuple(shape for each in (back, *ends) for shape in each.shapes)
            found.append(_Bracket((back.a, back.b), bounds(p for s in (back, *ends) for p in (s.a, s.b)), (), shapes))
    low, high = (limit * length for limit in BRACKET_HEIGHT_BONDS)
    return [each for each in found if low < math.dist(each.line[0], each.line[-1]) < high]


def _are_serifs(ends: list[Stroke], back: Stroke) -> bool:
    """Short, square to the back, at opposite ends of it and on one side."""
    (s0, t0), (s1, t1) = (offset(end.middle, back.middle, back.way) for end in ends)
    square = all(abs(dot(end.way, back.way)) < 0.3 and 2 * end.length < back.length for end in ends)
    return square and s0 * s1 < 0 < t0 * t1


def _crosses(bracket: _Bracket, bond: Bond) -> bool:
    return any(segments_cross(a, b, bond.ends[0], bond.ends[1]) for a, b in pairwise(bracket.line))


def _between(first: Bond, second: Bond, structure: Structure) -> list[Atom]:
    """The atoms that the two bonds cut off from everything else."""
    neighbours = bonds_by_atom(structure.bonds)
    for start in first.atoms if first is not second else ():
        reached = [start]
        for atom in reached:
            steps = (bond.other(atom) for bond in neighbours[atom] if bond not in (first, second))
            reached += [each for each in dict.fromkeys(steps) if each not in reached]
        if first.other(start) not in reached and sum(atom in reached for atom in second.atoms) == 1:
            in_ring = len(reached) > len(structure.atoms) / 2 and first.other(start) in second.atoms
            if not in_ring:
                return reached
    return []


def _count(brackets: list[_Bracket], tags: list[Tag], structure: Structure) -> tuple[str, Tag] | None:
    """The text at the foot of the closing bracket."""
    box = max((each.box for each in brackets), key=lambda each: each.x1 + each.y1 / 4)
    foot, labels = moved((box.x1, box.y1), (0, -1), box.height / 8), set(structure.glyphs)
    found = [
        (distance_to_box(foot, tag.box), index, match[1])
        for index, tag in enumerate(tags)
        if (match := _COUNT.fullmatch(tag.text.lstrip("("))) and labels.isdisjoint(tag.glyphs)
    ]
    if not found or min(found)[0] > MAX_COUNT_GAP_BONDS * structure.bond_length:
        return None
    return min(found)[2], tags[min(found)[1]]


def _repeat(structure: Structure, atoms: list[Atom], count: str) -> None:
    atom, bonds = atoms[0], [bond for bond in structure.bonds if atoms[0] in bond.atoms]
    if len(atoms) == 1 and not atom.fragment and count.isdigit() and [bond.order for bond in bonds] == [1, 1]:
        text = f"(CH2){count}" if count != "1" else "CH2"
        if fragment := parse_label(text, [Attachment(0), Attachment(-1)]):
            atom.text, atom.fragment = text, fragment
            return
    structure.repeats.append(Repeat(atoms, count))
    structure.doubt(f"the unit in brackets is repeated {count} times; the SMILES has it once", 0.6, misread=False)
