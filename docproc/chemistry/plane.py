"""Plane geometry for straight lines and outlines.

Some of it runs a thousand times a structure, and so spells its arithmetic out where a call would read better.
"""

import math
from collections.abc import Sequence
from functools import partial
from itertools import chain, pairwise
from typing import Any

import numpy as np

from docproc.geometry import Box, Point

MAX_COMPARED_PAIRS = 12_000
"""Up to here, measuring every distance at once is quicker than building a tree."""


def direction(a: Point, b: Point) -> Point:
    """The unit vector from a to b."""
    x, y = b[0] - a[0], b[1] - a[1]
    length = math.hypot(x, y)
    return (x / length, y / length) if length else (1.0, 0.0)


def dot(u: Point, v: Point) -> float:
    return u[0] * v[0] + u[1] * v[1]


def cross(u: Point, v: Point) -> float:
    return u[0] * v[1] - u[1] * v[0]


def degrees_between(u: Point, v: Point) -> float:
    """From 0 to 180."""
    return abs(math.degrees(math.atan2(u[0] * v[1] - u[1] * v[0], u[0] * v[0] + u[1] * v[1])))


def moved(point: Point, way: Point, distance: float) -> Point:
    return point[0] + way[0] * distance, point[1] + way[1] * distance


def mean_point(points: Sequence[Point]) -> Point:
    xs = ys = 0.0
    for x, y in points:
        xs += x
        ys += y
    return xs / len(points), ys / len(points)


def distance_to_box(point: Point, box: Box) -> float:
    (x, y), (x0, y0, x1, y1) = point, box
    return math.hypot(x0 - x if x < x0 else x - x1 if x > x1 else 0.0, y0 - y if y < y0 else y - y1 if y > y1 else 0.0)


def distance_to_segment(point: Point, a: Point, b: Point) -> float:
    length, x, y = math.dist(a, b), point[0] - a[0], point[1] - a[1]
    u, v = ((b[0] - a[0]) / length, (b[1] - a[1]) / length) if length else (1.0, 0.0)
    along = x * u + y * v
    return math.hypot(along if along < 0 else along - length if along > length else 0.0, y * u - x * v)


def crossing(a: Point, b: Point, c: Point, d: Point) -> tuple[float, float] | None:
    """Where the lines ab and cd meet, as shares of the way along each; None for parallels."""
    (ax, ay), (cx, cy) = a, c
    ux, uy, vx, vy = b[0] - ax, b[1] - ay, d[0] - cx, d[1] - cy
    turn = ux * vy - uy * vx
    if -1e-9 <= turn <= 1e-9:
        return None
    wx, wy = cx - ax, cy - ay
    return (wx * vy - wy * vx) / turn, (wx * uy - wy * ux) / turn


def segments_cross(a: Point, b: Point, c: Point, d: Point) -> bool:
    shares = crossing(a, b, c, d)
    return shares is not None and 0 < shares[0] < 1 and 0 < shares[1] < 1


def edges(points: Sequence[Point], closed: bool = True) -> list[tuple[Point, Point]]:
    return list(pairwise([*points, points[0]] if closed else points))


def encloses(polygon: Sequence[Point], point: Point) -> bool:
    x, y = point
    cuts = sum(
        (a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1]) for a, b in edges(polygon)
    )
    return cuts % 2 == 1


def farthest_pair(points: Sequence[Point]) -> tuple[Point, Point]:
    """The two ends of an elongated set of points."""
    first = max(points, key=partial(math.dist, points[0]))
    second = max(points, key=partial(math.dist, first))
    return max(points, key=partial(math.dist, second)), second


def close_pairs(points: Sequence[Point], reaches: Sequence[float]) -> list[tuple[int, int]]:
    """The pairs of points that lie within the reach of both, in order, each with its lower index first."""
    return [
        (i, j)
        for i, j in pairs_within(points, points, reaches)
        if i < j and math.dist(points[i], points[j]) <= reaches[j]
    ]


def pairs_within(points: Sequence[Point], centres: Sequence[Point], reaches: Sequence[float]) -> list[tuple[int, int]]:
    """The index of a centre with that of each point within its reach, in order."""
    if len(points) * len(centres) > MAX_COMPARED_PAIRS:
        return [(i, j) for i, found in enumerate(within(points, centres, reaches)) for j in found]
    rows, columns = _in_reach(points, centres, reaches).nonzero()
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def _in_reach(points: Sequence[Point], centres: Sequence[Point], reaches: Sequence[float]) -> Any:
    """A row for each centre, and a column for each point."""
    places = _array(points)
    around = places if centres is points else _array(centres)
    x, y = places[:, 0] - around[:, :1], places[:, 1] - around[:, 1:]
    return x * x + y * y <= np.square(reaches)[:, None]


def within(points: Sequence[Point], centres: Sequence[Point], reaches: Sequence[float]) -> list[list[int]]:
    """For each centre, the indices of the points within its reach, in order."""
    if not points or not centres:
        return [[] for _ in centres]
    if len(points) * len(centres) <= MAX_COMPARED_PAIRS:
        found: list[list[int]] = [[] for _ in centres]
        for i, j in pairs_within(points, centres, reaches):
            found[i].append(j)
        return found
    tree = _tree(_array(points))
    around = tree.data if centres is points else _array(centres)
    return list(tree.query_ball_point(around, np.array(reaches), return_sorted=True))


def nearest_indices(points: Any, centres: Any, count: int) -> tuple[Any, Any]:
    """For each centre, a row of the distances and a row of the indices of the nearest points, as arrays."""
    distances, indices = _tree(points).query(centres, list(range(1, count + 1)))
    return distances, indices


def crowds(points: Sequence[Point], reaches: Sequence[float]) -> list[int]:
    """For each point, how many lie within its reach."""
    if len(points) ** 2 <= MAX_COMPARED_PAIRS:
        counts = _in_reach(points, points, reaches).sum(axis=1)
    else:
        tree = _tree(_array(points))
        counts = tree.query_ball_point(tree.data, np.array(reaches), return_length=True)
    return list(counts.tolist())


def _array(points: Sequence[Point]) -> Any:
    return np.fromiter(chain.from_iterable(points), float, 2 * len(points)).reshape(-1, 2)


def _tree(points: Any) -> Any:
    from scipy.spatial import cKDTree

    return cKDTree(points, balanced_tree=False, compact_nodes=False)


def weighted_median(values: Sequence[float], weights: Sequence[float]) -> float:
    remaining = sum(weights) / 2
    for value, weight in sorted(zip(values, weights, strict=True)):
        remaining -= weight
        if remaining <= 0:
            return value
    return max(values)
