"""What tracing finds, in the plate's pixels."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from docproc.geometry import Point


class Stroke(NamedTuple):
    points: tuple[Point, ...]
    width: float
    curved: bool = False
    closed: bool = False


class Fill(NamedTuple):
    points: tuple[Point, ...]


def along(start: Point, way: Point, distance: float, aside: float = 0.0) -> Point:
    return start[0] + way[0] * distance - way[1] * aside, start[1] + way[1] * distance + way[0] * aside


def longest_run(flags: NDArray[np.bool_]) -> tuple[int, int]:
    """The start and the stop of the longest stretch of true flags."""
    edges = np.flatnonzero(np.diff(np.concatenate([[0], flags, [0]]))).reshape(-1, 2).tolist()
    start, stop = max(edges, key=lambda run: run[1] - run[0], default=(0, 0))
    return start, stop


def way_to(start: Point, end: Point) -> Point:
    length = math.dist(start, end) or 1.0
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length
