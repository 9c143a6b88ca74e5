"""Points and boxes. The origin is at the top left and y grows downwards."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

Point = tuple[float, float]
T = TypeVar("T")


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def area(self) -> float:
        return (self.x1 - self.x0) * (self.y1 - self.y0)

    @property
    def centre(self) -> Point:
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    def grown(self, by: float, by_y: float | None = None) -> "Box":
        by_y = by if by_y is None else by_y
        return Box(self.x0 - by, self.y0 - by_y, self.x1 + by, self.y1 + by_y)

    def holds(self, point: Point) -> bool:
        return self.x0 <= point[0] <= self.x1 and self.y0 <= point[1] <= self.y1

    def covers(self, other: "Box") -> bool:
        return self.x0 <= other.x0 and self.y0 <= other.y0 and self.x1 >= other.x1 and self.y1 >= other.y1

    def touches(self, other: "Box") -> bool:
        return self.x0 <= other.x1 and other.x0 <= self.x1 and self.y0 <= other.y1 and other.y0 <= self.y1

    def x_overlap(self, other: "Box") -> float:
        """The shared width; negative for the gap between the two."""
        return min(self.x1, other.x1) - max(self.x0, other.x0)

    def y_overlap(self, other: "Box") -> float:
        """The shared height; negative for the gap between the two."""
        return min(self.y1, other.y1) - max(self.y0, other.y0)

    def gap_to(self, other: "Box") -> float:
        """The larger of the horizontal and the vertical gap; 0 for boxes that touch."""
        return max(0.0, -self.x_overlap(other), -self.y_overlap(other))

    def intersection(self, other: "Box") -> "Box | None":
        if not self.touches(other):
            return None
        return Box(max(self.x0, other.x0), max(self.y0, other.y0), min(self.x1, other.x1), min(self.y1, other.y1))

    def union(self, other: "Box") -> "Box":
        return Box(min(self.x0, other.x0), min(self.y0, other.y0), max(self.x1, other.x1), max(self.y1, other.y1))

    def rounded(self, digits: int = 2) -> "Box":
        # Adding 0.0 turns -0.0 into 0.0, so that equal boxes are written alike.
        return Box(*(round(float(value), digits) + 0.0 for value in self))


def bounds(points: Iterable[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def enclose(boxes: Iterable[Box]) -> Box:
    x0s, y0s, x1s, y1s = zip(*boxes, strict=True)
    return Box(min(x0s), min(y0s), max(x1s), max(y1s))


def offset(point: Point, origin: Point, way: Point) -> Point:
    """How far the point lies along a line, and how far to its side."""
    x, y = point[0] - origin[0], point[1] - origin[1]
    return x * way[0] + y * way[1], y * way[0] - x * way[1]


def signed_area(points: Sequence[Point]) -> float:
    """Of a polygon; positive if it runs clockwise as displayed."""
    return sum([ax * by - ay * bx for (ax, ay), (bx, by) in pairwise([*points, *points[:1]])]) / 2


def turn_point(point: Point, quarters: int) -> Point:
    """Turn about the origin by quarter turns, clockwise as displayed."""
    x, y = point
    return ((x, y), (-y, x), (-x, -y), (y, -x))[quarters % 4]


def turn_box(box: Box, quarters: int) -> Box:
    """Turn about the origin by quarter turns, clockwise as displayed; `-quarters` undoes it exactly."""
    x0, y0, x1, y1 = box
    return Box(*((x0, y0, x1, y1), (-y1, x0, -y0, x1), (-x1, -y1, -x0, -y0), (y0, -x1, y1, -x0))[quarters % 4])


def connected_groups(count: int, pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The indices below `count`, grouped by the pairs that join them, in order of their first members."""
    parent = list(range(count))

    def root(index: int) -> int:
        while parent[index] != index:
            parent[index] = parent[parent[index]]
            index = parent[index]
        return index

    for a, b in pairs:
        if parent[a] != parent[b]:
            parent[root(a)] = root(b)
    groups: dict[int, list[int]] = {}
    for index in range(count):
        groups.setdefault(root(index), []).append(index)
    return list(groups.values())


def runs(items: Sequence[T], breaks: Callable[[T, T], bool]) -> list[list[T]]:
    """Cut a sequence between the neighbours for which `breaks` holds."""
    result: list[list[T]] = []
    for item in items:
        if result and not breaks(result[-1][-1], item):
            result[-1].append(item)
        else:
            result.append([item])
    return result
