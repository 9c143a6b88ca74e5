"""Rows of short bars across a line. Scanning fuses the first and last with their neighbours, so a row is drawn anew."""

import math
from functools import partial
from heapq import nsmallest
from statistics import linear_regression
from typing import NamedTuple

import numpy as np

from docproc.geometry import Box, Point, offset
from docproc.sketch.trace.blobs import Blob, neighbours
from docproc.sketch.trace.marks import Stroke, along, way_to
from docproc.sketch.trace.segments import Scale

MAX_BAR_UNITS = 0.5
MAX_STEP_UNITS = 0.3
MIN_BARS = 3
MAX_BREADTH_ERROR = 0.15
MAX_BARS = 3000
MAX_NEIGHBOURS = 14
"""Bars with more lie in a halftone."""
MIN_BREADTH_UNITS = 0.07
MAX_ACROSS_COSINE = 0.55
MIN_TAPER = 1.25
MAX_SNAP_UNITS = 0.5
REDRAWN_BARS = 7
MAX_SHORT_HASH_UNITS = 0.65
MIN_BROAD_PENS = 1.4
MAX_ROOTS = 4


class Hash(NamedTuple):
    bars: list[Blob]
    a: Point
    b: Point
    widths: tuple[float, float]
    """At a and at b, which is the broader end."""
    step: float


def find_hashes(blobs: list[Blob], joints: list[Point], letters: list[Box], scale: Scale) -> list[Hash]:
    bars = [blob for blob in blobs if _may_be_bar(blob, scale)]
    if len(bars) > MAX_BARS:
        return []
    near: dict[int, list[int]] = {index: [] for index in range(len(bars))}
    for i, j in neighbours([bar.box for bar in bars], MAX_STEP_UNITS * scale.unit):
        near[i].append(j)
        near[j].append(i)
    rows = {_row(i, j, bars, near, scale) for i in near if len(near[i]) <= MAX_NEIGHBOURS for j in near[i]}
    used: set[int] = set()
    found = []
    for row in sorted(rows, key=lambda row: (-len(row), row)):
        free = [index for index in row if index not in used]
        if len(free) >= max(MIN_BARS, len(row) - 1) and (made := _hash([bars[index] for index in free], scale)):
            found.append(made)
            used.update(free)
    for pair in ((i, j) for i in near if len(near[i]) <= MAX_NEIGHBOURS for j in near[i] if i < j):
        if used.isdisjoint(pair) and (made := _short_hash([bars[index] for index in pair], joints, letters, scale)):
            found.append(made)
            used.update(pair)
    return found


def _short_hash(pair: list[Blob], joints: list[Point], letters: list[Box], scale: Scale) -> Hash | None:
    """A label may leave room for only two bars. They lie between a corner and a letter, the second the longer."""
    first, second = sorted(pair, key=lambda bar: bar.axis.length)
    a, b = first.axis.centre, second.axis.centre
    for joint in nsmallest(MAX_ROOTS, joints, key=partial(math.dist, a)):
        way, length = way_to(joint, b), math.dist(joint, b)
        ahead, aside = offset(a, joint, way)
        widths = _breadth(first, way), _breadth(second, way)
        in_line = 0.25 * length < ahead < 0.8 * length and abs(aside) < 0.04 * scale.unit + 0.7
        broadens = max(widths[0] + 0.5, MIN_BROAD_PENS * scale.pen) < widths[1] < 0.35 * scale.unit
        across = abs(offset(second.axis.way, (0, 0), way)[0]) < MAX_ACROSS_COSINE
        if in_line and broadens and across and length < MAX_SHORT_HASH_UNITS * scale.unit:
            beyond = [along(b, way, share * scale.unit) for share in (0.2, 0.35, 0.5)]
            if any(box.holds(point) for box in letters for point in beyond):
                return Hash([first, second], joint, b, widths, length - ahead)
    return None


def _may_be_bar(blob: Blob, scale: Scale) -> bool:
    if blob.extent > MAX_BAR_UNITS * scale.unit:
        return False
    return blob.axis.length < MAX_BAR_UNITS * scale.unit and blob.area > 0.66 * blob.axis.length * blob.axis.width


def _lies_across(bar: Blob, way: Point, scale: Scale) -> bool:
    _, own, length, width = bar.axis
    return length < 1.7 * width + 1 or length < 1.8 * scale.pen or abs(offset(own, (0, 0), way)[0]) < MAX_ACROSS_COSINE


def _row(first: int, second: int, bars: list[Blob], near: dict[int, list[int]], scale: Scale) -> tuple[int, ...]:
    start = bars[first].axis.centre
    step, way = math.dist(start, bars[second].axis.centre), way_to(start, bars[second].axis.centre)
    if step > MAX_STEP_UNITS * scale.unit or not all(_lies_across(bars[i], way, scale) for i in (first, second)):
        return ()
    row = [first, second]
    while True:
        places = [(offset(bars[i].axis.centre, bars[row[-1]].axis.centre, way), i) for i in near[row[-1]]]
        options = [
            (distance, index)
            for (distance, aside), index in places
            if 0.55 * step < distance < 1.6 * step + 1 and abs(aside) < 0.3 * step + 1
            if index not in row and _lies_across(bars[index], way, scale)
        ]
        if not options:
            return min(tuple(row), tuple(row[::-1]))
        row.append(min(options)[1])
        end = bars[row[-1]].axis.centre
        step, way = math.dist(start, end) / (len(row) - 1), way_to(start, end)


def _breadth(bar: Blob, way: Point) -> float:
    rows, columns = np.nonzero(bar.mask)
    return math.sqrt(12 * float(np.var(rows * way[0] - columns * way[1])) + 1)


def _hash(bars: list[Blob], scale: Scale) -> Hash | None:
    a, b = bars[0].axis.centre, bars[-1].axis.centre
    way, length = way_to(a, b), math.dist(a, b)
    breadths = [_breadth(bar, way) for bar in bars]
    if length < scale.pen:
        return None
    slope, level = linear_regression([offset(bar.axis.centre, a, way)[0] for bar in bars], breadths)
    widths = level, level + slope * length
    errors = [
        abs(level + slope * offset(bar.axis.centre, a, way)[0] - each) for bar, each in zip(bars, breadths, strict=True)
    ]
    if sum(errors) / len(errors) > MAX_BREADTH_ERROR * max(breadths) + 0.5:
        return None
    if slope < 0:
        a, b, widths = b, a, widths[::-1]
    step = length / (len(bars) - 1)
    # The crumbs of a broken line lie in a row too, but they do not stand out from it.
    tapers = widths[1] > MIN_TAPER * widths[0]
    if max(breadths) < max(MIN_BROAD_PENS * scale.pen, MIN_BREADTH_UNITS * scale.unit) or (
        len(bars) == MIN_BARS and not tapers and widths[1] > 0.3 * scale.unit
    ):
        return None
    if not tapers and length < widths[1]:
        return None
    return Hash(bars, a, b, widths if tapers else (widths[1], widths[1]), step)


def redrawn(row: Hash, corners: list[Point], letters: list[Box], scale: Scale) -> list[Stroke]:
    """Even bars, out to the corners that the row points at, unless it points at a letter."""
    way = way_to(row.a, row.b)
    reach = min(MAX_SNAP_UNITS * scale.unit, max(1.25 * scale.unit - math.dist(row.a, row.b), 1.6 * row.step))
    a = _corner_ahead(row.a, (-way[0], -way[1]), corners, letters, reach, scale)
    b = _corner_ahead(row.b, way, corners, letters, reach, scale)
    way, length = way_to(a, b), math.dist(a, b)
    broad = min(max(row.widths[1], 3 * scale.pen), 0.6 * length)
    narrow = broad if row.widths[0] == row.widths[1] else broad / 3
    pen = min(scale.pen, length / (2 * REDRAWN_BARS), narrow / 2.5)
    count = max(REDRAWN_BARS, math.ceil(length / (6 * pen)))
    halves = np.linspace(narrow / 2, broad / 2, count).tolist()
    return [
        Stroke((along(a, way, distance, -half), along(a, way, distance, half)), pen)
        for distance, half in zip(np.linspace(0, length, count).tolist(), halves, strict=True)
    ]


def _corner_ahead(
    end: Point, way: Point, corners: list[Point], letters: list[Box], reach: float, scale: Scale
) -> Point:
    places = [(offset(corner, end, way), corner) for corner in corners]
    ahead = [
        (distance + 2 * abs(aside), corner)
        for (distance, aside), corner in places
        if 0 < distance < reach and abs(aside) < 0.1 * scale.unit + 0.15 * distance
    ]
    if not ahead:
        return end
    cost, corner = min(ahead)
    path = [along(end, way, share * cost) for share in (0.3, 0.6, 0.9)]
    return end if any(box.holds(point) for box in letters for point in path) else corner
