"""What a chart is drawn with, whether it came from vectors or from pixels. Lengths are in the page's unit."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from docproc.geometry import Box, Point, bounds
from docproc.sketch import WHITE, Colour

Floats = NDArray[np.floating[Any]]
T = TypeVar("T")

MIN_PICTURE_SIDE_PX = 100
MAX_MARKER_EM = 1.7
MAX_TICK_EM = 1.2
SAME_LOOK = 0.12
"""Looks this close are one, see `Look.distance`."""
SAME_TRACED_LOOK = 0.3


class Form(NamedTuple):
    """A marker's shape, whatever its size."""

    corners: tuple[float, ...]
    """How far it reaches into each corner of its box: 1 for a square, 0.71 for a circle, 0.5 for a diamond."""
    solidity: float
    """The share of its convex hull that lies within its outline."""

    def distance(self, other: "Form") -> float:
        return math.dist(self.corners, other.corners) + abs(self.solidity - other.solidity) / 2


class Look(NamedTuple):
    """What tells one series from another."""

    fill: Colour | None = None
    line: Colour | None = None
    form: Form | None = None
    dash: tuple[float, ...] = ()
    pattern: str = ""
    texture: tuple[float, ...] = ()
    """The contrast of a hatch in four directions."""

    @property
    def colour(self) -> Colour:
        """The one by which a person would call it."""
        return self.fill if self.fill and self.fill != WHITE else self.line or WHITE

    def distance(self, other: "Look") -> float:
        """0 for the same look; about 1 for one plain difference, such as black and white."""
        total = colour_distance(self.fill or WHITE, other.fill or WHITE)
        weight = 0.3 if self.fill not in (None, WHITE) else 1.0
        total += weight * colour_distance(self.line or self.colour, other.line or other.colour)
        if self.form and other.form:
            total += self.form.distance(other.form)
        if self.texture and other.texture:
            total += math.dist(self.texture, other.texture)
        return total + _dash_distance(self.dash, other.dash) + 0.8 * (self.pattern != other.pattern)


def colour_distance(first: Colour, second: Colour) -> float:
    return math.dist(first, second) / 300


def is_grey(colour: Colour) -> bool:
    return max(colour) - min(colour) < 30


def _dash_distance(first: tuple[float, ...], second: tuple[float, ...]) -> float:
    if not first or not second:
        return 0.4 * (first != second)
    if len(first) != len(second):
        return 0.3
    return min(0.3, sum(abs(a - b) for a, b in zip(first, second, strict=True)) / (sum(first) + sum(second) or 1))


@dataclass(slots=True, eq=False)
class Rule:
    """A level or upright line: an axis, a tick, a grid line or part of an error bar."""

    vertical: bool
    at: float
    low: float
    high: float
    width: float
    colour: Colour
    tolerance: float
    order: int = 0
    edge: bool = False
    """Whether it is only the side of a filled rectangle."""

    @property
    def length(self) -> float:
        return self.high - self.low

    @property
    def box(self) -> Box:
        return box_of(self.vertical, (self.low, self.high), (self.at, self.at))


@dataclass(slots=True, eq=False)
class Patch:
    """An upright rectangle."""

    box: Box
    look: Look
    tolerance: float
    order: int = 0
    unclipped: Box | None = None
    """As it was drawn, where only a part of it shows."""


@dataclass(slots=True, eq=False)
class Marker:
    centre: Point
    box: Box
    look: Look
    tolerance: float
    order: int = 0


@dataclass(slots=True, eq=False)
class Curve:
    points: Floats
    """n × 2"""
    look: Look
    width: float
    tolerance: float
    order: int = 0
    smooth: bool = False
    """Whether its points are samples of the line, and not the corners that the author gave."""
    doubts: tuple[str, ...] = ()

    @property
    def box(self) -> Box:
        return Box(*self.points.min(axis=0).tolist(), *self.points.max(axis=0).tolist())


@dataclass(eq=False)
class Marks:
    rules: list[Rule] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)
    markers: list[Marker] = field(default_factory=list)
    curves: list[Curve] = field(default_factory=list)
    areas: list[Curve] = field(default_factory=list)
    """The upper edges of areas that have no outline, and are filled down to a level base."""

    def __add__(self, other: "Marks") -> "Marks":
        return Marks(
            self.rules + other.rules,
            self.patches + other.patches,
            self.markers + other.markers,
            self.curves + other.curves,
            self.areas + other.areas,
        )

    def where(self, wanted: Callable[[Box], bool]) -> "Marks":
        return Marks(
            [rule for rule in self.rules if wanted(rule.box)],
            [patch for patch in self.patches if wanted(patch.box)],
            [marker for marker in self.markers if wanted(marker.box)],
            [curve for curve in self.curves if wanted(curve.box)],
            [area for area in self.areas if wanted(area.box)],
        )


def span(box: Box, vertical: bool) -> tuple[float, float]:
    """The box's extent along an upright or a level axis."""
    return (box.y0, box.y1) if vertical else (box.x0, box.x1)


def length(box: Box, vertical: bool) -> float:
    return box.height if vertical else box.width


def middle(box: Box, vertical: bool) -> float:
    return box.centre[vertical]


def box_of(vertical: bool, along: tuple[float, float], across: tuple[float, float]) -> Box:
    xs, ys = (across, along) if vertical else (along, across)
    return Box(min(xs), min(ys), max(xs), max(ys))


def form_of(points: Sequence[Point], solidity: float) -> Form:
    """Of a marker with these points on its outline."""
    x0, y0, x1, y1 = bounds(points)
    width, height = max(x1 - x0, 1e-9), max(y1 - y0, 1e-9)
    falling = [(x - x0) / width + (y - y0) / height for x, y in points]
    rising = [(x - x0) / width - (y - y0) / height for x, y in points]
    reach = (1 - min(falling), max(rising), max(falling) - 1, -min(rising))
    return Form(tuple(round(value, 2) for value in reach), round(solidity, 1))


def by_look(marks: Iterable[T], look: Callable[[T], Look], limit: float) -> list[list[T]]:
    """Grouped by their looks, in order of first appearance."""
    groups: list[list[T]] = []
    homes: dict[Look, list[T]] = {}
    for mark in marks:
        key = look(mark)
        if key not in homes:
            distance, index = min(((key.distance(look(g[0])), i) for i, g in enumerate(groups)), default=(math.inf, 0))
            if distance > limit:
                groups.append([])
            homes[key] = groups[index if distance <= limit else -1]
        homes[key].append(mark)
    return groups


def distances_to_line(points: Floats, line: Floats) -> Floats:
    """From each point to the nearest place on a polyline."""
    (x, y), (dx, dy) = line[:-1].T, np.diff(line, axis=0).T
    lengths = np.maximum(dx * dx + dy * dy, 1e-12)
    found = []
    for chunk in np.array_split(points, 1 + len(points) * len(line) // 50_000):
        across, down = chunk[:, :1] - x, chunk[:, 1:] - y
        shares = np.clip((across * dx + down * dy) / lengths, 0, 1)
        found.append(np.sqrt(((across - shares * dx) ** 2 + (down - shares * dy) ** 2).min(axis=1)))
    return np.concatenate(found)
