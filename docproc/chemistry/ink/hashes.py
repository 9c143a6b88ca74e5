"""Rows of short marks: hashed wedges, hashed bars and dashed lines."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from docproc.chemistry.ink.marks import Ink, Outline, Stroke
from docproc.chemistry.plane import crowds, direction, dot, moved, within
from docproc.geometry import Point, offset, signed_area

MIN_MARKS = 3
MAX_MARK_PENS = 22
MAX_STEP_PENS = 11
MIN_PEN_PT = 0.3
MAX_SPECK_PENS = 2.2
MAX_STEP_ERROR = 0.27
"""How far a mark may lie from where the row expects it, as a share of the step."""
MAX_ACROSS_COSINE = 0.6
MIN_ALONG_COSINE = 0.97
MIN_TAPER = 1.35
MAX_NEIGHBOURS = 6
MAX_CROWD = 16
MAX_MARK_POINTS = 40
MAX_HIDDEN_MARKS = 2
MAX_ROW_MARKS = 200


class _Tick(NamedTuple):
    mark: Stroke | Outline
    centre: Point
    points: Sequence[Point]
    pen: float
    way: Point | None
    """None for a speck, which has no direction to speak of."""
    loose: bool = True


def with_hashes(ink: Ink) -> Ink:
    ticks = _ticks(ink)
    counts = crowds([tick.centre for tick in ticks], [MAX_STEP_PENS / 2 * max(tick.pen, MIN_PEN_PT) for tick in ticks])
    ticks = [tick for tick, count in zip(ticks, counts, strict=True) if count <= MAX_CROWD]
    centres = [tick.centre for tick in ticks]
    nearby = within(centres, centres, [MAX_STEP_PENS * max(tick.pen, MIN_PEN_PT) for tick in ticks])
    seen: set[tuple[int, int]] = set()
    rows = {row for first in range(len(ticks)) for row in _rows_from(first, ticks, nearby, seen)}
    used: set[Stroke | Outline] = set()
    made = []
    for row in sorted(rows, key=lambda row: (-len(row), math.dist(centres[row[0]], centres[row[-1]]), row)):
        free = [ticks[index] for index in row if ticks[index].mark not in used]
        # Two hashes from one atom may share a first speck; a row that lost more belongs to another.
        if len(free) >= max(MIN_MARKS, len(row) - 1) and (stroke := _row_stroke(free)):
            made.append(stroke)
            used.update(tick.mark for tick in free)
    for first, second in _pairs(ticks, nearby):
        if (
            used.isdisjoint((first.mark, second.mark))
            and (stroke := _row_stroke([first, second]))
            and stroke.style == "hash"
        ):
            made.append(stroke)
            used.update((first.mark, second.mark))
    return replace(
        ink,
        strokes=[each for each in ink.strokes if each not in used] + made,
        blobs=[each for each in ink.blobs if each not in used],
    )


def _pairs(ticks: list[_Tick], nearby: list[list[int]]) -> list[tuple[_Tick, _Tick]]:
    """A hash that a label cuts short may be left with two marks."""
    pairs = []
    for broad, indices in zip(ticks, nearby, strict=True):
        if not isinstance(mark := broad.mark, Stroke) or not _is_short(broad) or not broad.loose:
            continue
        for narrow in (ticks[index] for index in indices if ticks[index] is not broad):
            way, step = direction(narrow.centre, broad.centre), math.dist(narrow.centre, broad.centre)
            across = abs(dot(mark.way, way)) < MAX_ACROSS_COSINE / 2 and _lies(narrow, way) in ("any", "across")
            if (
                across
                and mark.width < 1.7 * narrow.pen
                and 0.6 * mark.length < step < 4 * mark.length
                and _extent(narrow, mark.way) < mark.length
            ):
                pairs.append((narrow, broad))
    return pairs


def _ticks(ink: Ink) -> list[_Tick]:
    ticks = []
    for stroke in ink.strokes:
        if stroke.style == "plain" and stroke.length <= MAX_MARK_PENS * max(stroke.width, MIN_PEN_PT):
            way = stroke.way if stroke.length > MAX_SPECK_PENS * stroke.width else None
            ticks.append(_Tick(stroke, stroke.middle, (stroke.a, stroke.b), stroke.width, way))
    ends = [point for tick in ticks for point in tick.points]
    others = [point for stroke in ink.strokes if stroke.style == "plain" for point in (stroke.a, stroke.b)]
    meeting = within(others, ends, [tick.pen * 0.6 for tick in ticks for _ in range(2)])
    # A hash's marks are loose, though a short one may happen to touch a bond.
    ticks = [
        tick._replace(loose=not joints or tick.way is None)
        for index, tick in enumerate(ticks)
        if (joints := (len(meeting[2 * index]) > 1) + (len(meeting[2 * index + 1]) > 1)) <= _is_short(tick)
        or tick.way is None
    ]
    for blob in ink.blobs:
        size = max(blob.box.width, blob.box.height)
        if size and len(blob.points) <= MAX_MARK_POINTS and (pen := abs(signed_area(blob.points)) / size) > size / 5:
            ticks.append(_Tick(blob, blob.box.centre, blob.points, pen, None))
    return ticks


def _is_short(tick: _Tick) -> bool:
    return math.dist(*tick.points) < MAX_MARK_PENS / 3 * tick.pen


def _lies(tick: _Tick, way: Point) -> str:
    if tick.way is None:
        return "any"
    cosine = abs(dot(tick.way, way))
    return "across" if cosine < MAX_ACROSS_COSINE else "along" if cosine > MIN_ALONG_COSINE else "askew"


def _rows_from(
    first: int, ticks: list[_Tick], nearby: list[list[int]], seen: set[tuple[int, int]]
) -> list[tuple[int, ...]]:
    """The evenly spaced straight rows that start at this mark. `seen` gathers the steps that rows have taken."""
    start = ticks[first]
    rows = []
    if len(nearby[first]) < 2:
        return []
    for second in sorted(nearby[first], key=lambda i: math.dist(start.centre, ticks[i].centre))[1 : MAX_NEIGHBOURS + 1]:
        if (first, second) in seen:
            continue
        step, way = math.dist(start.centre, ticks[second].centre), direction(start.centre, ticks[second].centre)
        lies = {_lies(start, way), _lies(ticks[second], way)} - {"any"}
        if "askew" in lies or len(lies) > 1 or step < min(start.pen, ticks[second].pen):
            continue
        row = [first, second]
        while len(row) < MAX_ROW_MARKS and (found := _next_mark(row, ticks, nearby[row[-1]], step)) is not None:
            lies |= {_lies(ticks[found], way)} - {"any"}
            if "askew" in lies or len(lies) > 1:
                break
            row.append(found)
        if len(row) >= MIN_MARKS:
            seen.update(pairwise(row))
            rows.append(min(tuple(row), tuple(row[::-1])))
    return rows


def _next_mark(row: list[int], ticks: list[_Tick], near: list[int], step: float) -> int | None:
    """One step on, or a few where another bond passes over a hashed one that is painted in one go."""
    last = ticks[row[-1]]
    way, shape = direction(ticks[row[0]].centre, last.centre), last.mark.shapes[0]
    for steps in range(1, 2 + MAX_HIDDEN_MARKS * (len(row) >= MIN_MARKS)):
        expected = moved(last.centre, way, steps * step)
        miss, best = min([(math.dist(expected, ticks[index].centre), index) for index in near])
        close = miss <= MAX_STEP_ERROR * step + shape.tolerance
        if close and best not in row and (steps == 1 or abs(ticks[best].mark.shapes[0].order - shape.order) <= 1):
            return best
    return None


def _extent(tick: _Tick, way: Point) -> float:
    places = [offset(point, tick.centre, way)[0] for point in tick.points]
    return max(places) - min(places)


def _row_stroke(row: list[_Tick]) -> Stroke | None:
    a, b = row[0].centre, row[-1].centre
    way, step = direction(a, b), min(math.dist(first.centre, second.centre) for first, second in pairwise(row))
    shapes = tuple(dict.fromkeys(shape for tick in row for shape in tick.mark.shapes))
    pen = min(tick.pen for tick in row)
    # A speck may have been taken for a stroke along the row; then its pen is its width.
    widths = [max(_extent(tick, (-way[1], way[0])), tick.pen if tick.way is None else 0) for tick in row]
    if any(_lies(tick, way) == "along" for tick in row) or max(widths) < 1.5 * pen:
        a, b = moved(a, way, -_extent(row[0], way) / 2), moved(b, way, _extent(row[-1], way) / 2)
        return Stroke(a, b, pen, shapes, "dashed", slack=step)
    if widths[0] > widths[-1]:
        a, b, widths = b, a, widths[::-1]
    if max(widths) > 1.3 * step * len(row) or max(widths) > 1.3 * widths[-1] + shapes[0].tolerance:
        return None
    if widths[-1] > MIN_TAPER * widths[0]:
        return Stroke(a, b, widths[-1], shapes, "hash", slack=step)
    is_triple_bond = len(row) == 3 and widths[-1] > 1.7 * step
    return None if is_triple_bond else Stroke(a, b, widths[-1], shapes, "hashed_bar", slack=step)
