"""Arrows: a filled or open head on a straight or curved shaft, or both in one outline."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from docproc.chemistry.ink.marks import Arrow, Ink, Outline, Stroke, is_pale
from docproc.chemistry.plane import degrees_between, direction, distance_to_segment, dot, farthest_pair, within
from docproc.geometry import Box, Point, bounds, offset, signed_area
from docproc.sketch import Shape

MAX_HEAD_PENS = 40
MIN_HEAD_WIDTH_PENS = 1.8
MAX_HEAD_ELONGATION = 9
MAX_TIP_ASIDE = 0.12
MAX_CURVED_TIP_ASIDE = 0.45
"""How far the tip may lie beside the shaft's line, as a share of the head's length."""
BARB_DEGREES = (10, 50)
MAX_BARB_SHARE = 0.4
MIN_FEEDERS_COSINE = 0.9995
FILLED_CURVE_PEN_PT = 0.5
MAX_SHAFT_POINTS = 14
MIN_OUTLINED_ARROW_POINTS = 6
MAX_ENDS_AT_HEAD = 30
MAX_HEAD_POINTS = 80
MAX_FEEDERS = 12
MIN_SHAFT_SHARE = 0.6
MIN_HEAD_COSINE = 0.98
MAX_PAINT_STEPS = 3


class _End(NamedTuple):
    """One end of a possible shaft."""

    mark: Stroke | Outline
    at: Point
    way: Point
    other: Point
    pen: float


def with_arrows(ink: Ink) -> Ink:
    ends = list(_shaft_ends(ink))
    arrows: list[Arrow] = []
    used: set[Stroke | Outline] = set()
    for end, tip, head in [*_filled_heads(ink, ends), *_open_heads(ends)]:
        if used.isdisjoint(head):
            shapes = end.mark.shapes + tuple(shape for part in head for shape in part.shapes)
            arrows.append(Arrow(end.other, tip, isinstance(end.mark, Outline), shapes))
            used.update((end.mark, *head))
    for blob in ink.blobs:
        if blob not in used and (arrow := outlined_arrow(blob.points, blob.shapes[0])):
            arrows.append(arrow)
            used.add(blob)
    strokes = [each for each in ink.strokes if each not in used]
    upright = [each for each in strokes if max(map(abs, each.way)) > MIN_FEEDERS_COSINE] if arrows else []
    arrows = [arrow._replace(feeders=_feeders(arrow, upright)) for arrow in arrows]
    used.update(feeder for arrow in arrows for feeder in arrow.feeders)
    return replace(
        ink,
        strokes=[each for each in strokes if each not in used],
        curves=[each for each in ink.curves if each not in used],
        blobs=[each for each in ink.blobs if each not in used],
        arrows=arrows,
    )


def _shaft_ends(ink: Ink) -> Iterator[_End]:
    for stroke in ink.strokes:
        if stroke.style != "wedge":
            yield _End(stroke, stroke.b, stroke.way, stroke.a, stroke.width)
            yield _End(stroke, stroke.a, (-stroke.way[0], -stroke.way[1]), stroke.b, stroke.width)
    for curve in ink.curves:
        for points in (curve.points, curve.points[::-1]):
            yield _End(
                curve,
                points[-1],
                direction(points[-2], points[-1]),
                points[0],
                curve.shapes[0].width or FILLED_CURVE_PEN_PT,
            )


def _wedge_outline(wedge: Stroke) -> Sequence[Point]:
    paths = wedge.shapes[0].paths
    return min(paths, key=lambda path: math.dist(bounds(path.points).centre, wedge.middle)).points


def _tip(head: Sequence[Point], end: _End) -> Point | None:
    """The point of a head that sits on this end of a shaft and narrows away from it."""
    if not end.pen * MIN_HEAD_WIDTH_PENS < math.dist(end.at, end.other):
        return None
    places = [offset(point, end.at, end.way) for point in head]
    front, aside = max(places)
    back = min(places)[0]
    length = front - back
    widest = max(places, key=lambda place: abs(place[1]))
    width = max(across for _, across in places) - min(across for _, across in places)
    share = MAX_CURVED_TIP_ASIDE if isinstance(end.mark, Outline) else MAX_TIP_ASIDE
    fits = (
        back - end.pen <= 0 <= front + end.pen
        and abs(aside) <= share * length + end.pen / 2
        and widest[0] < back + length * (0.4 + share)
        and MIN_HEAD_WIDTH_PENS * end.pen < width < 1.5 * length
        and length < min(MAX_HEAD_ELONGATION * width, MAX_HEAD_PENS * max(end.pen, 0.5))
        and math.dist(end.at, end.other) > -back
    )
    return head[places.index((front, aside))] if fits else None


def _filled_heads(ink: Ink, ends: list[_End]) -> Iterator[tuple[_End, Point, list[Stroke | Outline]]]:
    heads: list[tuple[Stroke | Outline, Sequence[Point]]] = [(blob, blob.points) for blob in ink.blobs]
    heads += [(stroke, _wedge_outline(stroke)) for stroke in ink.strokes if stroke.style == "wedge"]
    boxes = [bounds(points) for _, points in heads]
    reaches = [min(0.75 * math.hypot(box.width, box.height), MAX_HEAD_PENS) for box in boxes]
    nearby = within([end.at for end in ends], [box.centre for box in boxes], reaches)
    for (mark, points), box, indices in zip(heads, boxes, nearby, strict=True):
        if len(indices) > MAX_ENDS_AT_HEAD or not _is_pointed(points, box):
            continue
        near = [ends[index] for index in indices if is_pale(ends[index].mark.shapes[0]) >= is_pale(mark.shapes[0])]
        # A head is often painted twice, and its own outline is no shaft.
        near = [end for end in near if not box.grown(end.pen).holds(end.other)]
        found = [(end, tip) for end in near if (tip := _tip(points, end))]
        found += [
            (end, max(points, key=lambda point: math.dist(point, end.at)))
            for end in near
            if _is_painted_with(mark, end, box)
        ]
        if not found:
            continue
        end, tip = min(found, key=lambda pair: _misfit(mark, *pair))
        if isinstance(mark, Outline) or not _is_wedge_bond(mark, end, near):
            yield end, tip, [mark]


def _is_pointed(points: Sequence[Point], box: Box) -> bool:
    """Discs and squares fill more of their box than any head does."""
    return len(points) <= MAX_HEAD_POINTS and abs(signed_area(points)) < 0.68 * box.area


def _is_painted_with(head: Stroke | Outline, shaft: _End, box: Box) -> bool:
    """A tight curve need not point along its head."""
    steps = abs(head.shapes[0].order - shaft.mark.shapes[0].order)
    small = max(box.width, box.height) < min(MAX_HEAD_PENS * shaft.pen / 2, 2 * math.dist(shaft.at, shaft.other))
    own = isinstance(shaft.mark, Outline) and steps <= MAX_PAINT_STEPS and head.shapes[0].origin == "vector"
    return own and small and box.grown(shaft.pen).holds(shaft.at)


def _misfit(head: Stroke | Outline, shaft: _End, tip: Point) -> tuple[bool, float]:
    """Where arrows lie over bonds, the shaft is the line that was painted with the head."""
    apart = abs(head.shapes[0].order - shaft.mark.shapes[0].order) > MAX_PAINT_STEPS
    return apart, abs(offset(tip, shaft.at, shaft.way)[1])


def _is_wedge_bond(wedge: Stroke, shaft: _End, near: list[_End]) -> bool:
    """A wedge grows out of an atom and is about as long as a bond that happens to continue it."""
    if isinstance(shaft.mark, Outline):
        return math.dist(shaft.at, wedge.b) > wedge.width or wedge.length > 5 * wedge.width
    bonds = [
        end.mark.length for end in near if isinstance(end.mark, Stroke) and math.dist(end.at, wedge.a) < 2 * end.pen
    ]
    on_atom = any(0.6 * length < wedge.length for length in bonds)
    return dot(shaft.way, wedge.way) > -MIN_HEAD_COSINE or (on_atom and shaft.mark.length < 2 * wedge.length)


def _open_heads(ends: list[_End]) -> Iterator[tuple[_End, Point, list[Stroke | Outline]]]:
    points = [end.at for end in ends]
    meeting = within(points, points, [end.pen + 2 * end.mark.shapes[0].tolerance for end in ends])
    for end, indices in zip(ends, meeting, strict=True):
        if len(indices) != 3:
            continue
        barbs = [ends[index] for index in indices if ends[index] is not end]
        if max([math.dist(barb.at, barb.other) for barb in barbs]) >= MAX_BARB_SHARE * math.dist(end.at, end.other):
            continue
        sides = [offset(barb.other, end.at, end.way)[1] for barb in barbs]
        angles = [degrees_between(barb.way, end.way) for barb in barbs]
        if sides[0] * sides[1] < 0 and BARB_DEGREES[0] < min(angles) and max(angles) < BARB_DEGREES[1]:
            yield end, end.at, [barb.mark for barb in barbs]


def outlined_arrow(points: Sequence[Point], shape: Shape) -> Arrow | None:
    """Shaft and head in one thin straight outline, which is at its widest near one end."""
    if len(points) < MIN_OUTLINED_ARROW_POINTS:
        return None
    a, b = farthest_pair(points)
    length, way = math.dist(a, b), direction(a, b)
    places = [offset(point, a, way) for point in points]
    along, widest = max([(along, abs(across)) for along, across in places], key=itemgetter(1))
    if not 0 < 4 * widest < length or abs(signed_area(points)) > 0.9 * widest * length:
        return None
    if along < length / 2:
        a, b, along, places = b, a, length - along, [(length - s, t) for s, t in places]
    shaft = [abs(across) for s, across in places if s < along - 2 * widest]
    fits = along > MIN_SHAFT_SHARE * length and 1 < len(shaft) <= MAX_SHAFT_POINTS and max(shaft) < 0.7 * widest
    return Arrow(a, b, False, (shape,)) if fits else None


def _feeders(arrow: Arrow, upright: list[Stroke]) -> tuple[Stroke, ...]:
    """Level and vertical lines that join a level or vertical arrow's tail, directly or through each other."""
    way = direction(arrow.tail, arrow.tip)
    if arrow.curved or max(map(abs, way)) < MIN_FEEDERS_COSINE:
        return ()
    found = [each for each in upright if abs(dot(each.way, way)) < 0.5 and _on(arrow.tail, each)]
    for line in found:
        found += [each for each in upright if _are_joined(each, line) and each not in found]
        if len(found) > MAX_FEEDERS:
            return ()
    return tuple(found)


def _are_joined(first: Stroke, second: Stroke) -> bool:
    span = (first.length + second.length) / 2 + 2 * (first.width + second.width + first.tolerance + second.tolerance)
    if math.dist(first.middle, second.middle) > span:
        return False
    return _on(first.a, second) or _on(first.b, second) or _on(second.a, first) or _on(second.b, first)


def _on(point: Point, stroke: Stroke) -> bool:
    return distance_to_segment(point, stroke.a, stroke.b) <= 1.5 * stroke.width + 2 * stroke.tolerance
