"""A Sketch's shapes as rules, rectangles, markers and curves. A small square is both a rectangle and a marker."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from docproc.charts.marks import (
    MAX_MARKER_EM,
    Curve,
    Form,
    Look,
    Marker,
    Marks,
    Patch,
    Rule,
    distances_to_line,
    form_of,
)
from docproc.charts.pieces import Piece, chained, corners, pieces_of, with_edges_joined
from docproc.charts.ribbons import MAX_RULE_WIDTH_EM, MIN_SLIVERS, perimeter, ribbon_curves, width_as_line
from docproc.charts.signs import sign_marker
from docproc.geometry import Box, Point, bounds, enclose, signed_area
from docproc.sketch import WHITE, Glyph, Shape

MAX_SLANT = 0.004
MIN_MARKER_EM = 0.14
MAX_MARKER_ASPECT = 1.5
MIN_FRAME_SIDE_EM = 3.0
MIN_BAR_PEN_EM = 0.5
"""A stroke this wide is a bar."""
MAX_RULE_PATH_POINTS = 200
MAX_STRAIGHT_CURVE_POINTS = 8
MIN_RIBBON_SLENDERNESS = 12
"""Length over width of a filled outline that stands for a line."""


_Outlines = dict[tuple[int, ...], tuple[float, Form]]
"""The areas and forms of the small outlines met so far: a scatter plot repeats one many thousand times."""


def vector_marks(shapes: Sequence[Shape], signs: Sequence[Glyph], em: float) -> Marks:
    """`signs` are markers set as text."""
    marks = Marks(markers=[sign_marker(glyph) for glyph in signs])
    pieces: list[Piece] = []
    for shape in shapes:
        width = width_as_line(shape, em)
        marks.curves += ribbon_curves([path.points for path in shape.paths], shape, width, em) if width else []
        pieces += [] if width else pieces_of(shape, em)
    pieces = with_edges_joined(pieces)
    strokes = _without_crosses([piece for piece in pieces if not piece.closed], marks, em)
    for piece in strokes:
        _add_rules(piece, marks, em)
    outlines: _Outlines = {}
    for piece in [*(piece for piece in pieces if piece.closed), *chained(strokes)]:
        if piece.closed:
            _add_outline(piece, marks, outlines, em)
        else:
            marks.curves.append(_curve(piece))
    marks.markers = _with_parts_joined(sorted(marks.markers, key=lambda marker: marker.order))
    return marks


def _without_crosses(strokes: list[Piece], marks: Marks, em: float) -> list[Piece]:
    """Short strokes through one point, painted one after the other, are a marker."""
    kept: list[Piece] = []
    index = 0
    while index < len(strokes):
        first, end = strokes[index], index + 1
        while end < min(len(strokes), index + 4) and _crosses(strokes[index:end], strokes[end], em):
            end += 1
        if end - index > 1:
            points = [point for stroke in strokes[index:end] for point in stroke.points]
            look = Look(None, first.line, form_of(points, 0.3 * (end - index - 1)))
            marks.markers.append(
                Marker(first.box.centre, bounds(points), look, first.shape.tolerance, first.shape.order)
            )
        else:
            kept.append(first)
        index = end
    return kept


def _crosses(arms: list[Piece], other: Piece, em: float) -> bool:
    first = arms[0]
    if len(first.points) != 2 or len(other.points) != 2 or first.line != other.line:
        return False
    length, other_length = math.dist(*first.points), math.dist(*other.points)
    if not 0 < length < MAX_MARKER_EM * em or math.dist(first.box.centre, other.box.centre) > 0.06 * length:
        return False
    distinct = all(abs(_sine(arm.points, other.points)) > 0.4 for arm in arms)
    return distinct and abs(other_length / length - 1) < (0.12 if len(arms) == 1 else 0.5)


def _sine(first: Sequence[Point], second: Sequence[Point]) -> float:
    (ax, ay), (bx, by) = ((end[0] - start[0], end[1] - start[1]) for start, end in (first, second))
    return (ax * by - ay * bx) / (math.hypot(ax, ay) * math.hypot(bx, by) or 1)


def _is_straight(start: Point, end: Point, tolerance: float) -> bool:
    across, along = sorted((abs(start[0] - end[0]), abs(start[1] - end[1])))
    return across <= tolerance + MAX_SLANT * along


def _sides(piece: Piece) -> list[tuple[Point, Point]]:
    """Empty unless all are level or upright."""
    if piece.curved or len(piece.points) > MAX_RULE_PATH_POINTS:
        return []
    sides = list(pairwise([*piece.points, *piece.points[: piece.closed]]))
    return sides if all(_is_straight(*side, piece.shape.tolerance) for side in sides) else []


def _visible(piece: Piece, box: Box) -> Box | None:
    return box.intersection(piece.shape.clip.grown(piece.shape.width / 2)) if piece.shape.clip else box


def _rule(piece: Piece, box: Box, width: float, edge: bool = False) -> Rule:
    vertical = box.height > box.width
    low, high = (box.y0, box.y1) if vertical else (box.x0, box.x1)
    colour, shape = piece.line or piece.fill or WHITE, piece.shape
    return Rule(vertical, box.centre[not vertical], low, high, width, colour, shape.tolerance, shape.order, edge)


def _add_rules(piece: Piece, marks: Marks, em: float) -> None:
    width = piece.shape.width
    for side in _sides(piece):
        box = _visible(piece, bounds(side))
        if not box or max(box.width, box.height) <= piece.shape.tolerance:
            continue
        if width >= MIN_BAR_PEN_EM * em and not piece.shape.round_ends:
            bar = box.grown(width / 2, 0) if box.height > box.width else box.grown(0, width / 2)
            marks.patches.append(Patch(bar, Look(piece.line), piece.shape.tolerance, piece.shape.order))
        else:
            marks.rules.append(_rule(piece, box, width, edge=not piece.line))


def _area_and_form(piece: Piece, known: _Outlines) -> tuple[float, Form]:
    (x0, y0, x1, y1), points = piece.box, piece.points
    sample = [(x1, y1), *points[:: 1 + len(points) // 4]]
    key = (len(points), *(int(50 * offset + 0.5) for x, y in sample for offset in (x - x0, y - y0)))
    if key not in known:
        area = abs(signed_area(points))
        known[key] = area, form_of(points, _solidity(piece, area))
    return known[key]


def _add_outline(piece: Piece, marks: Marks, known: _Outlines, em: float) -> None:
    box, shape = piece.box, piece.shape
    short, long = sorted((box.width, box.height))
    small = MIN_MARKER_EM * em <= long <= MAX_MARKER_EM * em
    if small and long <= MAX_MARKER_ASPECT * short:
        area, form = _area_and_form(piece, known)
        _add_marker(piece, form, marks)
    else:
        area = abs(signed_area(piece.points))
    rectangular = area >= 0.97 * box.area or (len(piece.points) <= 5 and bool(_sides(piece)))
    visible = _visible(piece, box)
    if visible is None:
        return
    if piece.fill and short <= MAX_RULE_WIDTH_EM * em and long > 1.8 * short and area >= 0.8 * box.area:
        marks.rules.append(_rule(piece, visible, short))
    if rectangular:
        shown = box.intersection(shape.clip) if shape.clip else box
        look = Look(piece.fill, piece.line, pattern=shape.pattern)
        marks.patches.append(Patch(shown or visible, look, shape.tolerance, shape.order, box if shape.clip else None))
        if short >= MIN_FRAME_SIDE_EM * em:
            _add_rules(replace(piece, points=corners(box), curved=False), marks, em)
    elif not small and not piece.fill:
        _add_rules(piece, marks, em)
        marks.curves.append(_curve(piece))
    elif not small:
        _add_ribbon(piece, area, marks, em)


def _add_marker(piece: Piece, form: Form, marks: Marks) -> None:
    if {piece.fill, piece.line} <= {WHITE, None}:
        return
    box, points = piece.box, piece.points
    centre = box.centre
    # R and Origin centre an equilateral triangle on its centroid; the others fill a square box with theirs.
    if len(points) == 3 and abs(min(box.width, box.height) / max(box.width, box.height) - math.sqrt(0.75)) < 0.03:
        centre = (sum(x for x, _ in points) / 3, sum(y for _, y in points) / 3)
    if piece.shape.clip and not piece.shape.clip.grown(0.1).holds(centre):
        return
    look = Look(piece.fill, piece.line, form)
    marks.markers.append(Marker(centre, box, look, piece.shape.tolerance, piece.shape.order))


def _solidity(piece: Piece, area: float) -> float:
    if len(piece.points) <= 4 or area > 0.7 * piece.box.area:
        return 1.0
    import cv2

    return area / max(cv2.contourArea(cv2.convexHull(np.array(piece.points, np.float32))), area, 1e-9)


def _add_ribbon(piece: Piece, area: float, marks: Marks, em: float) -> None:
    """A line whose stroke was turned into a filled outline."""
    length = perimeter(piece.points) / 2
    width = area / length
    if not 0 < width <= 2 * MAX_RULE_WIDTH_EM * em or length < MIN_RIBBON_SLENDERNESS * width:
        edges = _upper_edge(piece) if piece.line else []
        marks.curves += edges
        marks.areas += [] if edges or piece.fill == WHITE else _area_edge(piece)
    elif sides := _sides(piece):
        marks.rules += _rules_between(piece, sides, em)
    elif box := _visible(piece, piece.box):
        marks.curves += ribbon_curves([piece.points], replace(piece.shape, box=box), width, em)


def _upper_edge(piece: Piece) -> list[Curve]:
    """Of an area that is filled down to a level base."""
    points = list(piece.points)
    steps = [abs(b[0] - a[0]) * (abs(b[1] - a[1]) < 0.01) for a, b in pairwise([*points, points[0]])]
    base = steps.index(max(steps))
    if len(points) < MIN_SLIVERS or steps[base] < 0.95 * piece.box.width:
        return []
    return [_curve(replace(piece, points=(points[base + 1 :] + points[: base + 1])[1:-1], closed=False))]


def _area_edge(piece: Piece) -> list[Curve]:
    """The points over its base, however many pieces that has."""
    box, points = piece.box, np.array(piece.points)
    on_base = points[:, 1] > box.y1 - piece.shape.tolerance
    if np.sum(~on_base) < 3 or not on_base.any() or np.ptp(points[on_base, 0]) < 0.95 * box.width:
        return []
    return [Curve(points[~on_base], Look(piece.fill), 0.0, piece.shape.tolerance)]


def _rules_between(piece: Piece, sides: list[tuple[Point, Point]], em: float) -> list[Rule]:
    """An axis and its ticks, merged into one outline."""
    edges = [_rule(piece, bounds(side), 0.0) for side in sides]
    rules = []
    for index, first in enumerate(edges):
        for second in edges[:index]:
            width = abs(first.at - second.at)
            shared = min(first.high, second.high) - max(first.low, second.low)
            if first.vertical == second.vertical and 0 < width <= MAX_RULE_WIDTH_EM * em and shared > width:
                low, high = min(first.low, second.low), max(first.high, second.high)
                rules.append(replace(first, at=(first.at + second.at) / 2, low=low, high=high, width=width))
    return rules


def _curve(piece: Piece) -> Curve:
    shape = piece.shape
    points = np.array([*piece.points, *piece.points[: piece.closed]])
    # Arrows and leaders are often straight Béziers.
    if piece.curved and len(points) <= MAX_STRAIGHT_CURVE_POINTS:
        straight = distances_to_line(points, points[[0, -1]]).max() <= shape.tolerance
        points = points[[0, -1]] if straight and not piece.closed else points
    if shape.clip and len(points) > 2:
        x0, y0, x1, y1 = shape.clip.grown(2 * shape.tolerance)
        shown = points[(points[:, 0] >= x0) & (points[:, 0] <= x1) & (points[:, 1] >= y0) & (points[:, 1] <= y1)]
        points = shown if len(shown) > 1 else points[[0, -1]]
    return Curve(
        points, Look(line=piece.line, dash=shape.dash), shape.width, shape.tolerance, shape.order, piece.curved
    )


def _with_parts_joined(markers: list[Marker]) -> list[Marker]:
    """A dot or a cross painted into a marker, or the layers of a shaded ball, belong to that marker."""
    kept: list[Marker] = []
    for marker in markers:
        last = kept[-1] if kept else None
        if not last or marker.order - last.order > 2 or not _is_part(marker, last):
            kept.append(marker)
            continue
        outer, inner = (last, marker) if last.box.area >= marker.box.area * 0.9 else (marker, last)
        crossed = inner.look.fill is None and inner.box.area > 0.3 * outer.box.area
        look = outer.look._replace(pattern="crossed") if crossed else outer.look
        kept[-1] = replace(outer, look=look, order=marker.order, box=enclose((outer.box, inner.box)))
    return kept


def _is_part(marker: Marker, last: Marker) -> bool:
    if marker.look == last.look and abs(marker.box.width - last.box.width) < 0.03 * last.box.width:
        return False
    if last.box.covers(marker.box) and marker.look.form == last.look.form and marker.look.line is None:
        return True
    unlike = marker.box.area < 0.6 * last.box.area or last.box.area < 0.2 * marker.box.area
    crossed = marker.look.form is not None and marker.look.form.solidity < 0.4 and marker.look.line == last.look.line
    return (unlike or crossed) and math.dist(marker.centre, last.centre) < 0.05 * max(last.box.width, marker.box.width)
