"""Strokes and words into islands: drawings that lie apart, each with a bond length of its own."""

import math
from dataclasses import dataclass
from statistics import median

from docproc.chemistry.ink import Stroke
from docproc.chemistry.labels.words import Tag
from docproc.chemistry.plane import (
    close_pairs,
    crowds,
    degrees_between,
    distance_to_box,
    distance_to_segment,
    dot,
    weighted_median,
    within,
)
from docproc.geometry import connected_groups

REACH_LENGTHS = 0.75
"""Strokes whose ends are this close, as a share of the shorter one, belong to one island."""
MAX_REACH_WIDTHS = 40
MAX_LABEL_GAP_EM = 0.8
MAX_LABEL_BOND_EM = 8
MAX_STROKES = 3000
MIN_BOND_PENS = 3.5
MAX_CROWD = 18
"""Of strokes within a bond length of a typical one."""
MIN_CORNERS = 2
BOND_LENGTH_EM = 1.45
"""What drawing programs use by default; for drawings in which every bond is cut short by labels."""


@dataclass(eq=False)
class Island:
    strokes: list[Stroke]
    tags: list[Tag]
    """The words that a stroke ends near."""
    bond_length: float


def find_islands(strokes: list[Stroke], tags: list[Tag]) -> list[Island]:
    ends = [point for each in strokes for point in (each.a, each.b)]
    reaches = [min(REACH_LENGTHS * s.length + s.slack, MAX_REACH_WIDTHS * s.width) for s in strokes for _ in range(2)]
    near = close_pairs(ends, reaches)
    links = [(i // 2, j // 2) for i, j in near] + _overlapping(strokes)
    boxes = [tag.box for tag in tags]
    spans = [math.hypot(box.width, box.height) / 2 + tag.size for tag, box in zip(tags, boxes, strict=True)]
    for index, found in enumerate(within(ends, [box.centre for box in boxes], spans)):
        size = tags[index].size
        links += [
            (len(strokes) + index, end // 2)
            for end in found
            if distance_to_box(ends[end], boxes[index]) < MAX_LABEL_GAP_EM * size + strokes[end // 2].slack
            and strokes[end // 2].length < MAX_LABEL_BOND_EM * size
        ]
    corners = _corner_counts(strokes, near)
    islands = []
    for group in connected_groups(len(strokes) + len(tags), links):
        own = [strokes[index] for index in group if index < len(strokes)]
        words = [tags[index - len(strokes)] for index in group if index >= len(strokes)]
        if 0 < len(own) <= MAX_STROKES and (len(own) > 1 or len(words) > 1):
            islands.append(Island(own, words, _bond_length(own, words, corners)))
    return [island for island in islands if _could_be_chemistry(island)]


def _could_be_chemistry(island: Island) -> bool:
    """A quick test that spares plots the closer look: most strokes are about a bond long, and not packed together."""
    length = island.bond_length
    strokes = [each for each in island.strokes if each.length > 2 * each.width] or island.strokes
    lettered = any(tag.has_capital for tag in island.tags)
    usual = [each for each in strokes if (0.1 if lettered else 0.5) * length < each.length < 1.7 * length]
    if 2 * len(usual) < len(strokes) or length < MIN_BOND_PENS * median(each.width for each in strokes):
        return False
    if not lettered and (len(usual) < 3 or all(max(map(abs, each.way)) > 0.999 for each in usual)):
        return False
    return len(strokes) < MAX_CROWD or median(crowds([s.middle for s in strokes], [length] * len(strokes))) <= MAX_CROWD


def _overlapping(strokes: list[Stroke]) -> list[tuple[int, int]]:
    """Cut marks and bonds drawn into rings meet other strokes far from any end."""
    reaches = [min(0.6 * each.length, MAX_REACH_WIDTHS * each.width) for each in strokes]
    points = [point for each in strokes for point in (each.a, each.b)]
    found = within(points, [each.middle for each in strokes], reaches)
    return [
        (index, end // 2)
        for index, ends in enumerate(found)
        for end in ends
        if end // 2 != index and (strokes[index].style == "wavy" or _is_comparable(strokes[index], strokes[end // 2]))
    ]


def _is_comparable(long: Stroke, short: Stroke) -> bool:
    """One stroke may run through a triple bond and both its neighbours, three times as far as the lines beside it."""
    return long.length < (5 if abs(dot(long.way, short.way)) > 0.99 else 3) * short.length


def _corner_counts(strokes: list[Stroke], near: list[tuple[int, int]]) -> dict[Stroke, int]:
    """At how many of its ends each stroke meets another of about its length at an angle."""
    cornered: set[int] = set()
    for i, j in near:
        if i in cornered and j in cornered:
            continue
        first, second = strokes[i // 2], strokes[j // 2]
        shorter, longer = sorted((first.length, second.length))
        gap = math.dist((first.a, first.b)[i % 2], (second.a, second.b)[j % 2])
        if (
            gap < 0.12 * shorter + first.tolerance
            and longer < 2.5 * shorter
            and 20 < degrees_between(first.way, second.way) < 160
        ):
            cornered |= {i, j}
    return {stroke: (2 * index in cornered) + (2 * index + 1 in cornered) for index, stroke in enumerate(strokes)}


def _one_bond_of(stroke: Stroke, strokes: list[Stroke]) -> float:
    """A nitrile's middle line runs on through the single bond before it."""
    sides = [
        each
        for each in strokes
        if each.length < 0.5 * stroke.length and abs(dot(each.way, stroke.way)) > 0.99
        if distance_to_segment(each.middle, stroke.a, stroke.b) < 0.15 * stroke.length
    ]
    return stroke.length * (0.55 if len(sides) == 2 else 1)


def _bond_length(strokes: list[Stroke], tags: list[Tag], corners: dict[Stroke, int]) -> float:
    """Bonds with a corner at each end are the only ones that no label cuts short."""
    whole = [each.length for each in strokes if corners[each] == 2]
    if len(whole) >= MIN_CORNERS:
        return weighted_median(whole, [math.sqrt(length) for length in whole])
    lengths = sorted(_one_bond_of(each, strokes) for each in strokes if corners[each]) or sorted(
        each.length for each in strokes
    )
    typical = lengths[3 * len(lengths) // 4]
    return max(typical, min(BOND_LENGTH_EM * median(tag.size for tag in tags), 4 * typical)) if tags else typical
