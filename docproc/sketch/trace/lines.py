"""A blob that is no letter into lines, and the ink that those leave unexplained."""

import math
from collections import Counter
from collections.abc import Callable
from itertools import combinations

import cv2
import numpy as np

from docproc.geometry import Box, Point, bounds, offset
from docproc.sketch.marks import Pixels
from docproc.sketch.trace.blobs import Blob, find_blobs, neighbours
from docproc.sketch.trace.curves import take_curves
from docproc.sketch.trace.marks import Fill, Stroke, along, way_to
from docproc.sketch.trace.segments import Scale, find_segments
from docproc.sketch.trace.thinning import Chain
from docproc.sketch.trace.widths import to_marks

MAX_BAR_PENS = 1.6
MIN_BAR_UNITS = 0.14
MAX_STUB_GAP_UNITS = 0.25
MAX_SCRAWL_UNITS = 0.33
MAX_BREAK_UNITS = 0.22
MAX_BRIDGED_UNITS = 1.3
MAX_CRUMBS = 2000
MIN_UNREAD_UNITS = 0.13


def trace_lines(
    blob: Blob, chains: Callable[[Blob], list[Chain]], mask: Pixels, text: list[Box], scale: Scale
) -> list[Stroke | Fill]:
    centre, way, length, width = blob.axis
    if length < max(MIN_BAR_UNITS * scale.unit, 2 * scale.pen):
        ends = _between_letters(blob, text, scale)
        return [Stroke(ends, scale.pen)] if ends else []
    if blob.solid and (width < MAX_BAR_PENS * scale.pen + 0.5 or length < 2 * width):
        half = (length - min(width, scale.pen) / 2) / 2
        ends = along(centre, way, -half), along(centre, way, half)
        return [Stroke(ends, scale.pen)] if length > 1.4 * width else []
    curves, straight = take_curves(chains(blob), scale)
    segments = find_segments(straight, scale)
    if len(segments) > 1 and max(each.length for each in segments) < MAX_SCRAWL_UNITS * scale.unit:
        return curves
    return [*curves, *(mark for segment in segments for mark in to_marks(segment, mask, scale))]


def _between_letters(blob: Blob, text: list[Box], scale: Scale) -> tuple[Point, Point] | None:
    """Large labels leave only a stub of the bond between them, too short to show its direction."""
    centre, own, length, width = blob.axis
    if length < scale.pen or width < 0.6 * scale.pen:
        return None
    near = [b for b in text if b.gap_to(blob.box) < MAX_STUB_GAP_UNITS * scale.unit and b.height > 0.3 * scale.unit]
    for first, second in combinations(near, 2):
        way = way_to(first.centre, second.centre)
        ahead, aside = offset(centre, first.centre, way)
        apart = math.dist(first.centre, second.centre)
        aimed = length > 1.25 * width and abs(offset(own, (0, 0), way)[0]) > 0.9
        beside = abs(aside) < (0.22 if aimed else 0.08) * scale.unit + 1
        if 0.7 < apart / scale.unit < 1.25 and abs(ahead / apart - 0.5) < 0.15 and beside:
            return along(centre, way, -MIN_BAR_UNITS * scale.unit / 2), along(
                centre, way, MIN_BAR_UNITS * scale.unit / 2
            )
    return None


def dashes(blobs: list[Blob], scale: Scale) -> dict[Blob, Stroke]:
    """Crumbs that would pass for dirt, were they not in a straight, even row."""
    crumbs = [
        b for b in blobs if b.solid and scale.pen <= b.axis.length < max(MIN_BAR_UNITS * scale.unit, 2 * scale.pen)
    ]
    near: dict[Blob, list[Blob]] = {}
    for i, j in neighbours([each.box for each in crumbs[:MAX_CRUMBS]], MAX_BREAK_UNITS * scale.unit):
        near.setdefault(crumbs[i], []).append(crumbs[j])
        near.setdefault(crumbs[j], []).append(crumbs[i])
    found = {}
    for middle, others in near.items():
        for first, last in combinations(others, 2) if len(others) <= 4 else ():
            a, b = first.axis.centre, last.axis.centre
            way = way_to(a, b)
            if math.dist(bounds((a, b)).centre, middle.axis.centre) < 0.08 * math.dist(a, b) + 0.5:
                for each in (first, middle, last):
                    centre, half = each.axis.centre, max(each.axis.length, 1.2 * scale.pen) / 2
                    found[each] = Stroke((along(centre, way, -half), along(centre, way, half)), 0.9 * scale.pen)
    return found


def left_over(blob: Blob, lines: list[Stroke | Fill], scale: Scale) -> list[Box]:
    least = max(MIN_UNREAD_UNITS * scale.unit, 2 * scale.pen)
    if blob.extent < least or (blob.solid and lines):
        return []
    rest = blob.mask.copy()
    for line in lines:
        points = (np.array(line.points) - (blob.x, blob.y)).astype(np.int32)
        spare = 2 * scale.pen + 0.06 * scale.unit
        if isinstance(line, Fill):
            cv2.polylines(cv2.fillPoly(rest, [points], 0), [points], True, 0, round(1.5 * spare))
        else:
            cv2.polylines(rest, [points], line.closed, 0, round(line.width + spare * (1 + line.curved)))
    if cv2.countNonZero(rest) < least * scale.pen / 2:
        return []
    return [each.box for each in find_blobs(rest, blob.x, blob.y) if each.extent >= least]


def bridged(lines: list[Stroke | Fill], text: list[Box], scale: Scale) -> list[Stroke | Fill]:
    """Joins the pieces of lines that the scanner broke."""
    kept = dict(enumerate(lines))
    thin = [i for i, line in kept.items() if isinstance(line, Stroke) and not line.curved and line.width == scale.pen]
    ends = [end for index in thin for end in lines[index].points]
    shared = {end for end, count in Counter(ends).items() if count > 1}
    loose = [(thin[number // 2], end) for number, end in enumerate(ends) if end not in shared]
    pairs = neighbours([bounds([end]) for _, end in loose], MAX_BREAK_UNITS * scale.unit)
    home = {index: index for index in thin}
    for i, j in sorted(pairs, key=lambda pair: math.dist(loose[pair[0]][1], loose[pair[1]][1])):
        first, second = home[loose[i][0]], home[loose[j][0]]
        gap = bounds((loose[i][1], loose[j][1]))
        if first == second or any(box.holds(gap.centre) for box in text):
            continue
        if whole := _spanning(kept[first].points, kept[second].points, scale):
            kept[first] = Stroke(whole, scale.pen)
            del kept[second]
            home = {index: first if place == second else place for index, place in home.items()}
    return list(kept.values())


def _spanning(first: tuple[Point, ...], second: tuple[Point, ...], scale: Scale) -> tuple[Point, Point] | None:
    a, b = max(((a, b) for a in first for b in second), key=lambda pair: math.dist(*pair))
    way, length, drawn = way_to(a, b), math.dist(a, b), math.dist(*first) + math.dist(*second)
    straight = all(abs(offset(end, a, way)[1]) < max(1.2, 0.6 * scale.pen) for end in (*first, *second))
    return (a, b) if straight and drawn - scale.pen < length < MAX_BRIDGED_UNITS * scale.unit else None
