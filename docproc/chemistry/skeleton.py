"""Bond lines into a graph: ends that meet are one atom, and an end that points at a word ends in that label."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from docproc.chemistry.ink import Stroke
from docproc.chemistry.labels.words import Letter, Tag
from docproc.chemistry.lines import BondLine
from docproc.chemistry.plane import (
    distance_to_box,
    distance_to_segment,
    dot,
    mean_point,
    moved,
    pairs_within,
    segments_cross,
    within,
)
from docproc.chemistry.structure import Atom, Bond
from docproc.geometry import Point, connected_groups, offset

MEETING_BONDS = 0.085
LOOSE_MEETING_BONDS = 0.22
MAX_LABEL_GAP_EM = 0.62
MAX_LABEL_GAP_BONDS = 0.5
MIN_LETTER_WIDTH_EM = 0.7
MAX_LABEL_ASIDE_EM = 0.5
MIN_LABEL_SIZE_BONDS = 0.2
MAX_LABEL_SIZE_BONDS = 1.7
MIN_PIECE_BONDS = 0.4
MAX_CUT_COSINE = 0.75


class Anchor(NamedTuple):
    """A bond's end at a letter."""

    bond: Bond
    side: int
    letter: Letter


@dataclass
class Skeleton:
    bonds: list[Bond] = field(default_factory=list)
    anchors: dict[Tag, list[Anchor]] = field(default_factory=dict)
    """Each of these ends still has a bare atom of its own."""
    cut: dict[Atom, Stroke] = field(default_factory=dict)
    """The atoms beyond a wavy cut mark."""


class _End(NamedTuple):
    line: BondLine
    side: int
    at: Point
    way: Point
    """Outwards."""


def build_skeleton(lines: list[BondLine], tags: list[Tag], length: float) -> Skeleton:
    marks = [line.main for line in lines if line.main.style == "wavy" and _is_cut_mark(line.main, lines, length)]
    lines = [line for line in lines if line.main not in marks]
    ends = [_end(line, side) for line in lines for side in (0, 1)]
    groups = connected_groups(len(ends), _meetings(ends, length))
    tags = [tag for tag in tags if MIN_LABEL_SIZE_BONDS * length < tag.size < MAX_LABEL_SIZE_BONDS * length]
    pointed = _pointed_at(ends, groups, tags, length)
    groups = _with_loose_ends_joined(ends, groups, pointed, length)
    atoms: dict[int, Atom] = {}
    for group in groups:
        atoms |= dict.fromkeys(group, Atom(_corner([ends[index] for index in group])))
    skeleton = Skeleton()
    for index, line in enumerate(lines):
        pair = [atoms[2 * index], atoms[2 * index + 1]]
        letters = [pointed.get(2 * index + side) for side in (0, 1)]
        if pair[0] is pair[1] or (letters[0] and letters[1] and letters[0][0] is letters[1][0]):
            continue
        bond = Bond(pair, [atom.at for atom in pair], line.strokes, line.order, line.main.style, line.crossed)
        bond.delocalised = line.delocalised
        skeleton.bonds.append(bond)
        for side, found in enumerate(letters):
            if found:
                skeleton.anchors.setdefault(found[0], []).append(Anchor(bond, side, found[1]))
    loose = [atoms[group[0]] for group in groups if len(group) == 1 and group[0] not in pointed]
    skeleton.cut = {atom: mark for atom in loose for mark in marks if _is_cut_off(atom, skeleton.bonds, mark, length)}
    for atom in loose:
        if atom not in skeleton.cut:
            _join_to_side(atom, skeleton, length)
    return skeleton


def _end(line: BondLine, side: int) -> _End:
    way = line.main.way
    return _End(line, side, line.main.b if side else line.main.a, way if side else (-way[0], -way[1]))


def _reach(end: _End, length: float) -> float:
    main = end.line.main
    broad = main.style == "bold" or (main.style == "wedge" and end.side == 1)
    return max(MEETING_BONDS * length, 2 * main.tolerance) + (0.45 * main.width if broad else 0.0)


def _meetings(ends: list[_End], length: float) -> list[tuple[int, int]]:
    each_ends_tips = [end.line.tips(end.side) for end in ends]
    owners = [index for index, own in enumerate(each_ends_tips) for _ in own]
    tips = [tip for own in each_ends_tips for tip in own]
    found = pairs_within(tips, tips, [_reach(ends[owner], length) for owner in owners])
    return [(owners[i], owners[j]) for i, j in found if owners[i] // 2 != owners[j] // 2]


def _corner(ends: list[_End]) -> Point:
    """Plain single strokes say best where an atom is."""
    if len(ends) == 1:
        return ends[0].at

    def rank(end: _End) -> int:
        return (end.line.main not in end.line.strokes) + 2 * (end.line.main.slack > 0)

    ranks = [rank(end) for end in ends]
    best = min(ranks)
    return mean_point([end.at for end, own in zip(ends, ranks, strict=True) if own == best])


def _aim(end: _End, tag: Tag, letter: Letter, length: float) -> float | None:
    """How badly the end points at the letter; None if it does not at all."""
    box, slack = letter.glyph.box, end.line.main.slack + 2 * end.line.main.tolerance
    # A bond is cut short for a letter of ordinary width, which leaves an I further from it.
    is_narrow = letter.glyph.text == "I" and len(tag.letters) == 1
    wide = box.grown(max(0, MIN_LETTER_WIDTH_EM * tag.size - box.width) / 2, 0) if is_narrow else box
    gap = distance_to_box(end.at, wide)
    if gap > MAX_LABEL_GAP_BONDS * length + slack or gap > MAX_LABEL_GAP_EM * tag.size + slack:
        return None
    along, aside = offset(box.centre, end.at, end.way)
    spare = MAX_LABEL_ASIDE_EM * tag.size + (0.1 * length if len(end.line.strokes) > 1 else 0.0)
    if letter.glyph.text == "=" or abs(aside) > spare or (along < 0 and gap > 0):
        return None
    minor = not letter.glyph.text.isalpha() or bool(tag.script(letter))
    return (gap + 1.5 * abs(aside)) / tag.size + 0.4 * minor + 0.1 * letter.glyph.text.islower()


def _pointed_at(
    ends: list[_End], groups: list[list[int]], tags: list[Tag], length: float
) -> dict[int, tuple[Tag, Letter]]:
    letters = [(tag, letter) for tag in tags for letter in tag.letters]
    centres = [letter.glyph.box.centre for _, letter in letters]
    nearby = within(centres, [end.at for end in ends], [1.3 * length] * len(ends))
    pointed: dict[int, tuple[Tag, Letter]] = {}
    for group in groups:
        first, own = ends[group[0]], [ends[member] for member in group]
        aims = {index: aim for index in nearby[group[0]] if (aim := _aim(first, *letters[index], length)) is not None}
        shared = list(aims)
        for member in group[1:]:
            shared = [i for i in shared if i in nearby[member] and _aim(ends[member], *letters[i], length) is not None]
        if len(group) > 1:
            # Bonds that meet make a carbon, unless they do so under a letter.
            shared = [index for index in shared if _is_over(letters[index][1], _corner(own), own)]
        if shared:
            best = min(shared, key=lambda index: aims[index] + 0.6 * (not letters[index][0].has_capital))
            pointed |= dict.fromkeys(group, letters[best])
    return pointed


def _is_over(letter: Letter, at: Point, ends: list[_End]) -> bool:
    if not letter.glyph.text.isupper():
        return False
    spread = max(math.dist(end.at, at) for end in ends)
    converging = all(dot(end.way, ends[0].way) > 0.3 for end in ends) and spread > ends[0].line.main.width / 2
    return converging or math.dist(letter.glyph.box.centre, at) < 0.3 * letter.glyph.size


def _with_loose_ends_joined(
    ends: list[_End], groups: list[list[int]], pointed: dict[int, tuple[Tag, Letter]], length: float
) -> list[list[int]]:
    """An end that stops just short of an atom belongs to it, unless it points better at a label."""
    corners = [_corner([ends[index] for index in group]) for group in groups]
    nearby = within(corners, corners, [0.75 * length] * len(corners))
    links = []
    for number, group in enumerate(groups):
        label = pointed.get(group[0])
        if len(group) > 1 and (label or not all(ends[index].line.main.slack for index in group)):
            continue
        end = ends[group[0]]
        options = [
            (miss, other)
            for other in nearby[number]
            if other != number and group[0] ^ 1 not in groups[other]
            if not _is_claimed(pointed.get(groups[other][0]), corners[other], end.at)
            if (
                miss := _miss(end, corners[other], length) or _mitre_miss(end, [ends[i] for i in groups[other]], length)
            )
        ]
        if not options:
            continue
        other = min(options)[1]
        if _is_claimed(label, end.at, corners[other]):
            continue
        for index in (*group, *groups[other]):
            pointed.pop(index, None)
        links.append((number, other))
    return [[index for number in each for index in groups[number]] for each in connected_groups(len(groups), links)]


def _is_claimed(label: tuple[Tag, Letter] | None, at: Point, rival: Point) -> bool:
    """Whether an end is nearer to the atom label that it points at than to another end."""
    if not label or not label[0].has_capital:
        return False
    return distance_to_box(at, label[1].glyph.box) * (1 if label[1].glyph.text.isupper() else 3) < math.dist(at, rival)


def _miss(end: _End, corner: Point, length: float) -> float | None:
    along, aside = offset(corner, end.at, end.way)
    main = end.line.main
    reach = LOOSE_MEETING_BONDS * length + 2 * main.tolerance
    width = main.width / 2 if end.side or main.style not in ("wedge", "hash") else 0.0
    fits = -0.7 * reach < along < reach + 1.1 * main.slack and abs(aside) < 0.7 * reach + width
    return abs(along) + 2 * abs(aside) + main.tolerance if fits else None


def _mitre_miss(end: _End, others: list[_End], length: float) -> float | None:
    """The lines of a centred double bond run on until they meet the bonds beside them, even far from the atom."""
    strokes = end.line.strokes
    if len(strokes) != 2:
        return None
    along, aside = offset(_corner(others), mean_point([each.middle for each in strokes]), end.way)
    tips = [min(each.a, each.b, key=lambda tip: math.dist(tip, end.at)) for each in strokes]
    sides = [each.line.main for each in others]
    touching = any(distance_to_segment(tip, side.a, side.b) < side.width for tip in tips for side in sides)
    return length + abs(aside) if touching and along > 0 and abs(aside) < MEETING_BONDS * length else None


def _is_cut_mark(wave: Stroke, lines: list[BondLine], length: float) -> bool:
    """A wavy line across a bond, or across its end, rather than a bond itself."""
    a, b = moved(wave.a, wave.way, 0.15 * length), moved(wave.b, wave.way, -0.15 * length)
    for line in lines:
        main, reach = line.main, wave.width / 2 + 0.15 * length
        if main is not wave and abs(dot(main.way, wave.way)) < MAX_CUT_COSINE:  # noqa: SIM102
            if segments_cross(a, b, moved(main.a, main.way, -reach), moved(main.b, main.way, reach)):
                return True
    return False


def _is_cut_off(atom: Atom, bonds: list[Bond], mark: Stroke, length: float) -> bool:
    if distance_to_segment(atom.at, mark.a, mark.b) < mark.width / 2 + 0.2 * length:
        return True
    return any(atom in bond.atoms and segments_cross(*bond.ends, mark.a, mark.b) for bond in bonds)  # type: ignore[call-arg]


def _join_to_side(atom: Atom, skeleton: Skeleton, length: float) -> None:
    """An end that rests on the middle of a long stroke makes an atom there, as in a bridged ring."""
    for bond in skeleton.bonds:
        a, b = bond.ends
        if math.dist(a, b) < 1.3 * length or atom in bond.atoms or bond.order > 1:
            continue
        on_it = distance_to_segment(atom.at, a, b) < MEETING_BONDS * length
        if on_it and min(math.dist(atom.at, a), math.dist(atom.at, b)) > MIN_PIECE_BONDS * length:
            rest = replace(bond, atoms=[atom, bond.atoms[1]], ends=[atom.at, b])
            for anchors in skeleton.anchors.values():
                anchors[:] = [each._replace(bond=rest) if each.bond is bond and each.side else each for each in anchors]
            bond.atoms, bond.ends = [bond.atoms[0], atom], [a, atom.at]
            skeleton.bonds.append(rest)
            return
