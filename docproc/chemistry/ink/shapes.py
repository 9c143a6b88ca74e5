"""Shapes into strokes, circles, curves and blobs, whether the file strokes its lines or fills their outlines."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from docproc.chemistry.ink.arrows import outlined_arrow
from docproc.chemistry.ink.marks import Circle, Ink, Outline, Stroke, is_pale
from docproc.chemistry.ink.polygons import curve_along, polygon_stroke, ribbon_strokes
from docproc.chemistry.plane import close_pairs, crowds, degrees_between, direction, edges, mean_point
from docproc.geometry import Point, bounds, connected_groups, offset, signed_area
from docproc.sketch import Path, Shape, Sketch

MIN_PAPER_WHITE = 245
HAIRLINE_PT = 0.25
MAX_CIRCLE_WOBBLE = 0.1
MIN_CIRCLE_POINTS = 10
MIN_CURVE_POINTS = 7
MAX_CURVE_TURN_DEGREES = 24
MAX_CURVE_STEP_PENS = 2.5
MAX_HOLLOW_WEDGE_BASE = 0.35
"""As a share of its length."""
MIN_GROUND_PT = 40
MAX_PATH_POINTS = 1500
MAX_CROWD = 30
CROWD_REACH_PENS = 15
MIN_MARKERS = 40
MAX_MARKER_PT = 10
MAX_ARCS = 8
MAX_PILE = 5
"""Of shapes that are alike and overlap, as a plot's markers do."""
MAX_STUB_ERROR = 0.15


def split_shapes(sketch: Sketch) -> Ink:
    ink = Ink()
    shapes = _sparse(_showing(sketch.shapes))
    for index, shape in enumerate(shapes):
        if shape.filled:
            _add_filled(ink, shape)
        elif len(shape.paths[0].points) == 2 or not any(
            _outlines(shape, s) for s in shapes[max(0, index - 1) : index + 2]
        ):
            for path in shape.paths:
                _add_stroked(ink, shape, path)
    _join_arcs(ink)
    strokes = [each for each in ink.strokes if not (clip := each.shapes[0].clip) or clip.holds(each.middle)]
    reaches = [min(each.length / 2, CROWD_REACH_PENS * each.width) for each in strokes]
    counts = crowds([each.middle for each in strokes], reaches)
    ink.strokes = [each for each, count in zip(strokes, counts, strict=True) if count <= MAX_CROWD]
    return ink


def _outlines(stroked: Shape, filled: Shape) -> bool:
    """Whether the stroke only traces the edge of a filled shape."""
    reach = stroked.width / 2 + 4 * stroked.tolerance
    same_box = filled.filled and all(abs(a - b) <= reach for a, b in zip(stroked.box, filled.box, strict=True))
    return same_box and (filled.colour == stroked.colour or not is_pale(filled))


def _showing(shapes: list[Shape]) -> list[Shape]:
    """White shows only on a dark ground; elsewhere it is a mask behind a label or a crossing."""
    grounds: list[Shape] = []
    showing = []
    for shape in shapes:
        if min(shape.colour) < MIN_PAPER_WHITE or any(ground.box.covers(shape.box) for ground in grounds):
            showing.append(shape)
        if shape.filled and shape.box.area > MIN_GROUND_PT**2 and not is_pale(shape) and _is_solid(shape):
            grounds.append(shape)
    return showing


def _is_solid(shape: Shape) -> bool:
    return len(shape.paths) == 1 and abs(signed_area(shape.paths[0].points)) > shape.box.area / 2


def _sparse(shapes: list[Shape]) -> list[Shape]:
    """Without long traces and piles of markers, which bounds the work on dense plots."""
    alike: dict[tuple[float, float, int], list[Shape]] = defaultdict(list)
    for shape in shapes:
        x0, y0, x1, y1 = shape.box
        alike[round(x1 - x0), round(y1 - y0), len(shape.paths[0].points)].append(shape)
    piled: set[Shape] = set()
    for (width, height, _), group in alike.items():
        if len(group) > MIN_MARKERS and min(width, height) > 2 and _is_marker(group[0]):
            piled.update(each for each in group if each.filled == group[0].filled)
        elif len(group) > MAX_PILE and min(width, height) > 1:
            counts = crowds([shape.box.centre for shape in group], [min(width, height) / 1.5] * len(group))
            # Where some of a kind pile up, the others are markers too.
            piled.update(group if sum(count > MAX_PILE for count in counts) > len(group) / 4 else ())
    return [s for s in shapes if s not in piled and max(len(path.points) for path in s.paths) <= MAX_PATH_POINTS]


def _is_marker(shape: Shape) -> bool:
    """A small plump filled shape, such as a disc or a square."""
    return shape.filled and max(shape.box.width, shape.box.height) < MAX_MARKER_PT and _is_solid(shape)


def _circle(points: Sequence[Point], shape: Shape) -> Circle | None:
    if len(points) < MIN_CIRCLE_POINTS:
        return None
    centre = bounds(points).centre
    radii = [math.dist(centre, point) for point in points]
    radius = sum(radii) / len(radii)
    is_round = max(radii) - min(radii) <= 2 * MAX_CIRCLE_WOBBLE * radius + shape.tolerance
    return (
        Circle(centre, radius, shape) if is_round and max(math.dist(*e) for e in edges(points)) < 0.8 * radius else None
    )


def _join_arcs(ink: Ink) -> None:
    """Some programs draw a ring's circle as an arc for each bond."""
    ends = [curve.points[index] for curve in ink.curves for index in (0, -1)]
    reaches = [max(curve.shapes[0].width, HAIRLINE_PT) for curve in ink.curves for _ in range(2)]
    groups = connected_groups(len(ink.curves), [(i // 2, j // 2) for i, j in close_pairs(ends, reaches)])
    joined: set[Outline] = set()
    for arcs in ([ink.curves[index] for index in group] for group in groups if 1 < len(group) <= MAX_ARCS):
        points = [point for arc in arcs for point in arc.points]
        x, y = bounds(points).centre
        points.sort(key=lambda point: math.atan2(point[1] - y, point[0] - x))
        if circle := _circle(points, arcs[0].shapes[0]):
            ink.circles.append(circle)
            joined.update(arcs)
    ink.curves = [curve for curve in ink.curves if curve not in joined]


def _add_filled(ink: Ink, shape: Shape) -> None:
    paths = [path.points for path in shape.paths if len(path.points) > 2]
    if len(paths) == 2 and (first := _circle(paths[0], shape)):
        second = _circle(paths[1], shape)
        if second and math.dist(first.centre, second.centre) < first.radius / 4:
            ink.circles.append(first)
            return
    pen = ink.strokes[-1].width if ink.strokes and ink.strokes[-1].shapes[0].filled else 0.0
    strokes = [polygon_stroke(points, shape) or _stub(points, shape, pen) for points in paths]
    if all(strokes):
        ink.strokes += filter(None, strokes)
        return
    odd = [bounds(points) for points, stroke in zip(paths, strokes, strict=True) if not stroke]
    spanning = any(max(box.width, box.height) > max(shape.box.width, shape.box.height) / 3 for box in odd)
    if spanning and (ribbon := ribbon_strokes(paths, shape)):
        ink.strokes += ribbon
        return
    for points, stroke in zip(paths, strokes, strict=True):
        if stroke:
            ink.strokes.append(stroke)
        elif (curve := curve_along(points)) and not outlined_arrow(points, shape):
            ink.curves.append(Outline(curve, (shape,)))
        else:
            ink.blobs.append(Outline(points, (shape,)))


def _stub(points: Sequence[Point], shape: Shape, pen: float) -> Stroke | None:
    """Between two labels a bond may be shorter than it is wide. The pen of the stroke before tells its direction."""
    sides = [edge for edge in edges(points) if edge[0] != edge[1]] if len(points) <= 6 else []
    if len(sides) != 4:
        return None
    ends = min(sides[::2], sides[1::2], key=lambda pair: abs(math.dist(*pair[0]) - pen))
    stub = Stroke(mean_point(ends[0]), mean_point(ends[1]), pen, (shape,))
    fits = all(abs(math.dist(*end) - pen) < MAX_STUB_ERROR * pen for end in ends) and stub.length < 2 * pen
    return stub if fits else None


def _is_straight(points: Sequence[Point], tolerance: float) -> bool:
    way, length = direction(points[0], points[-1]), math.dist(points[0], points[-1])
    places = [offset(point, points[0], way) for point in points]
    return all(abs(across) <= tolerance and -tolerance <= along <= length + tolerance for along, across in places)


def _is_flattened_curve(points: Sequence[Point], pen: float) -> bool:
    if len(points) < MIN_CURVE_POINTS:
        return False
    steps = list(pairwise(points))
    turns = [degrees_between(u, v) for u, v in pairwise(direction(*step) for step in steps)]
    return median(turns) < MAX_CURVE_TURN_DEGREES or median(math.dist(*s) for s in steps) < MAX_CURVE_STEP_PENS * pen


def _hollow_wedge(points: Sequence[Point], shape: Shape) -> Stroke | None:
    base, side, _ = sorted(edges(points), key=lambda edge: math.dist(*edge))
    if math.dist(*base) > MAX_HOLLOW_WEDGE_BASE * math.dist(*side):
        return None
    return polygon_stroke(points, shape)


def _add_stroked(ink: Ink, shape: Shape, path: Path) -> None:
    points, pen = path.points, max(shape.width, HAIRLINE_PT)
    if path.closed and len(points) == 3 and (wedge := _hollow_wedge(points, shape)):
        ink.strokes.append(wedge)
        return
    if path.curved or _is_flattened_curve(points, pen):
        if circle := _circle(points, shape):
            ink.circles.append(circle)
            return
        if path.closed or not _is_straight(points, max(shape.tolerance, pen / 4)):
            ink.curves.append(Outline(points, (shape,)))
            return
        points = (points[0], points[-1])
    dashed = len(shape.dash) > 0 and shape.dash[-1] > 0
    for a, b in edges(points, path.closed and len(points) > 2):
        if a != b or len(points) == 2:
            ink.strokes.append(Stroke(a, b, pen, (shape,), "dashed" if dashed else "plain"))
