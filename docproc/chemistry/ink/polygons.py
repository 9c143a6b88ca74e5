"""The strokes that filled outlines stand for: bars, capsules, wedges, and whole skeletons merged into one outline."""

import math
from collections.abc import Sequence
from itertools import starmap

from docproc.chemistry.ink.marks import Stroke
from docproc.chemistry.plane import crossing, direction, dot, edges, farthest_pair, mean_point, moved
from docproc.geometry import Point, bounds, offset, signed_area
from docproc.sketch import Shape

MIN_ELONGATION = 1.7
MIN_TRIANGLE_ELONGATION = 1.15
MIN_SIDE_SHARE = 0.5
"""The shorter of a stroke's two long sides, as a share of the longer."""
MIN_WEDGE_TAPER = 1.5
MIN_BARB_SHARE = 0.04
MIN_CURVE_THINNESS = 50
"""The squared perimeter over the area."""
MIN_CAPSULE_POINTS = 9
MAX_STROKE_POINTS = 120
MAX_RIBBON_EDGES = 600
MIN_RIBBON_ELONGATION = 18
"""The diagonal of a merged skeleton in pen widths. Letters stay below this."""
MIN_RIBBON_COVER = 0.75
MIN_PARALLEL_COSINE = 0.997

Edge = tuple[Point, Point]


def _straight_edges(points: Sequence[Point]) -> list[Edge]:
    """The edges, with those that continue one another as one."""
    found: list[Edge] = []
    last_x = last_y = 0.0
    for edge in edges(points):
        a, b = edge
        if not (length := math.dist(a, b)):
            continue
        x, y = (b[0] - a[0]) / length, (b[1] - a[1]) / length
        if last_x * x + last_y * y > MIN_PARALLEL_COSINE:
            found[-1] = (found[-1][0], b)
        else:
            found.append(edge)
            last_x, last_y = x, y
    if len(found) > 1 and dot(direction(*found[-1]), direction(*found[0])) > MIN_PARALLEL_COSINE:
        found[0] = (found.pop()[0], found[0][1])
    return found


def _across_at(edge: Edge, origin: Point, way: Point, along: float) -> float:
    (s0, t0), (s1, t1) = offset(edge[0], origin, way), offset(edge[1], origin, way)
    return t0 + (t1 - t0) * (along - s0) / (s1 - s0)


def _spread(points: Sequence[Point], origin: Point, way: Point) -> float:
    """How far the points stray from a line."""
    (x0, y0), (u, v) = origin, way
    return max([abs((y - y0) * u - (x - x0) * v) for x, y in points])


def _upright_bar(points: Sequence[Point], shape: Shape) -> Stroke | None:
    """The short way for rules, ticks and hatching, which are most of the outlines on a page."""
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = points
    if (ax != bx and ay != by) or (bx != cx and by != cy) or (cx != dx and cy != dy) or (dx != ax and dy != ay):
        return None
    box = bounds(points)
    (x, y), width = box.centre, min(box.width, box.height)
    if not 0 < MIN_ELONGATION * width <= max(box.width, box.height):
        return None
    a, b = ((box.x0, y), (box.x1, y)) if box.width > box.height else ((x, box.y0), (x, box.y1))
    return Stroke(a, b, width, (shape,))


def polygon_stroke(points: Sequence[Point], shape: Shape) -> Stroke | None:
    """The stroke between the two long sides of an outline. It ends where its axis leaves the outline."""
    if len(points) > MAX_STROKE_POINTS:
        return None
    if len(points) == 4 and (bar := _upright_bar(points, shape)):
        return bar
    outline = _straight_edges(points)
    if len(outline) < 3:
        return None
    lengths = list(starmap(math.dist, outline))
    longest, next_longest = sorted(range(len(outline)), key=lengths.__getitem__, reverse=True)[:2]
    first, second = outline[longest], outline[next_longest]
    u, v = direction(*first), direction(second[1], second[0])
    if dot(u, v) < 0.68 or lengths[next_longest] < MIN_SIDE_SHARE * lengths[longest]:
        return None
    way, corner = direction((0, 0), (u[0] + v[0], u[1] + v[1])), mean_point(first)
    origin = moved(corner, (-way[1], way[0]), _across_at(second, corner, way, 0) / 2)
    ahead = moved(origin, way, 1)
    cuts = [cut[0] for a, b in outline if (cut := crossing(origin, ahead, a, b)) and -0.01 <= cut[1] <= 1.01]
    if not cuts:
        return None
    start, end = min(cuts), max(cuts)
    near, far = (2 * abs(_across_at(first, origin, way, along)) for along in (start, end))
    width = max(near, far)
    least = MIN_TRIANGLE_ELONGATION if len(outline) == 3 else MIN_ELONGATION
    if not width or end - start < least * width or _spread(points, origin, way) > 0.85 * width + shape.tolerance:
        return None
    a, b = moved(origin, way, start), moved(origin, way, end)
    if width > MIN_WEDGE_TAPER * min(near, far) and abs(near - far) > 4 * shape.tolerance:
        wedge = Stroke(a, b, width, (shape,), "wedge") if far > near else Stroke(b, a, width, (shape,), "wedge")
        return None if _is_barbed(points, wedge) else wedge
    width = (near + far) / 2
    cap = width / 2 if len(points) >= MIN_CAPSULE_POINTS else 0.0
    return Stroke(moved(a, way, cap), moved(b, way, -cap), width, (shape,))


def _is_barbed(points: Sequence[Point], wedge: Stroke) -> bool:
    """An arrowhead's back is curved inwards. A wedge's may be notched, but with straight edges."""
    beyond = sum(offset(point, wedge.b, wedge.way)[0] > MIN_BARB_SHARE * wedge.length for point in points)
    return len(points) >= MIN_CAPSULE_POINTS and beyond > 2


def _perimeter(points: Sequence[Point]) -> float:
    return sum(starmap(math.dist, edges(points)))


def curve_along(points: Sequence[Point]) -> tuple[Point, ...] | None:
    """One side of a thin outline, which stands for the curve that was drawn."""
    if len(points) < MIN_CAPSULE_POINTS or _perimeter(points) ** 2 < MIN_CURVE_THINNESS * abs(signed_area(points)):
        return None
    start, end = sorted(map(points.index, farthest_pair(points)))
    side = tuple(points[start : end + 1])
    return side if len(side) > 2 else None


def _between(first: Edge, second: Edge, pen: float, shape: Shape) -> Stroke | None:
    way = direction(*first)
    (s0, t0), (s1, t1) = offset(second[1], first[0], way), offset(second[0], first[0], way)
    length, across = math.dist(*first), (t0 + t1) / 2
    if not pen / 2 < abs(across) < 1.5 * pen or min(length, s1) - max(0, s0) < pen:
        return None
    origin = moved(first[0], (-way[1], way[0]), across / 2)
    # The sides stop short of a junction by about half a pen.
    start, end = max(0, s0) - pen / 3, min(length, s1) + pen / 3
    return Stroke(moved(origin, way, start), moved(origin, way, end), abs(across), (shape,), slack=pen)


def ribbon_strokes(paths: Sequence[Sequence[Point]], shape: Shape) -> list[Stroke]:
    """The centre lines of an outline drawn round many joined strokes; none if it is anything else."""
    if not paths:
        return []
    perimeter = sum(map(_perimeter, paths))
    signed = [signed_area(points) for points in paths]
    areas = sorted(map(abs, signed), reverse=True)
    area = areas[0] - sum(areas[1:]) if shape.even_odd else abs(sum(signed))
    pen = 2 * area / perimeter if perimeter else 0.0
    if pen <= 0 or math.hypot(shape.box.width, shape.box.height) < MIN_RIBBON_ELONGATION * pen:
        return []
    sides = [edge for points in paths for edge in _straight_edges(points) if math.dist(*edge) > 2 * pen]
    if len(sides) > MAX_RIBBON_EDGES or sum(math.dist(*side) for side in sides) < MIN_RIBBON_COVER * perimeter:
        return []
    ways = [direction(*side) for side in sides]
    strokes = [
        stroke
        for i, (x, y) in enumerate(ways)
        for j in range(i + 1, len(ways))
        if x * ways[j][0] + y * ways[j][1] < -MIN_PARALLEL_COSINE
        and (stroke := _between(sides[i], sides[j], pen, shape))
    ]
    covered = 2 * sum(stroke.length for stroke in strokes) >= MIN_RIBBON_COVER * perimeter
    return strokes if covered and len(strokes) > 1 else []
