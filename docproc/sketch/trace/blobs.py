"""Connected patches of ink."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from docproc.geometry import Box, Point, enclose
from docproc.sketch.marks import Pixels


class Axis(NamedTuple):
    """The rectangle that has the same moments as some ink."""

    centre: Point
    way: Point
    length: float
    width: float


@dataclass(eq=False)
class Blob:
    x: int
    y: int
    mask: Pixels
    """1 on 0, cropped to the ink."""

    @cached_property
    def box(self) -> Box:
        return Box(self.x, self.y, self.x + self.mask.shape[1], self.y + self.mask.shape[0])

    @property
    def window(self) -> tuple[slice, slice]:
        return slice(self.y, self.y + self.mask.shape[0]), slice(self.x, self.x + self.mask.shape[1])

    @property
    def extent(self) -> int:
        return int(max(self.mask.shape))

    @cached_property
    def area(self) -> int:
        return cv2.countNonZero(self.mask)

    @cached_property
    def pen(self) -> float:
        """The mean width of its lines."""
        contours = cv2.findContours(self.mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        return 2 * self.area / (sum(cv2.arcLength(each, True) for each in contours) * 0.95 + 4)

    @cached_property
    def axis(self) -> Axis:
        moments = cv2.moments(self.mask, True)
        xx, xy, yy = (moments[name] / self.area for name in ("mu20", "mu11", "mu02"))
        spread, angle = math.hypot(xx - yy, 2 * xy), math.atan2(2 * xy, xx - yy) / 2
        length, width = (math.sqrt(max(0, 6 * (xx + yy + sign * spread)) + 1) for sign in (1, -1))
        centre = self.x + 0.5 + moments["m10"] / self.area, self.y + 0.5 + moments["m01"] / self.area
        return Axis(centre, (math.cos(angle), math.sin(angle)), length, width)

    @cached_property
    def solid(self) -> bool:
        """Whether it is a plain bar or a dot, whose shape alone cannot say if it is a character."""
        return self.area > 0.8 * self.axis.length * self.axis.width or self.axis.width < 1.8

    def part(self, box: Box) -> "Blob | None":
        """Its ink within a box."""
        x0, y0 = max(0, round(box.x0) - self.x), max(0, round(box.y0) - self.y)
        x1, y1 = max(0, round(box.x1) - self.x), max(0, round(box.y1) - self.y)
        return cropped(self.mask[y0:y1, x0:x1], self.x + x0, self.y + y0)

    def without(self, others: Sequence["Blob"]) -> list["Blob"]:
        """What is left when parts of it are taken away."""
        rest = self.mask.copy()
        for other in others:
            x, y = other.x - self.x, other.y - self.y
            rest[y : y + other.mask.shape[0], x : x + other.mask.shape[1]] &= 1 - other.mask
        return find_blobs(rest, self.x, self.y)


def cropped(mask: Pixels, x: int, y: int) -> Blob | None:
    left, top, width, height = cv2.boundingRect(mask) if mask.size else (0, 0, 0, 0)
    return Blob(x + left, y + top, mask[top : top + height, left : left + width].copy()) if width else None


def find_blobs(mask: Pixels, x: int = 0, y: int = 0, min_area: float = 1) -> list[Blob]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=8)
    return [
        Blob(x + left, y + top, (labels[top : top + height, left : left + width] == number).view(np.uint8))
        for number, (left, top, width, height, area) in enumerate(stats.tolist())
        if number and area >= min_area
    ]


def joined(blobs: Sequence[Blob]) -> Blob:
    if len(blobs) == 1:
        return blobs[0]
    x0, y0, x1, y1 = map(int, enclose(blob.box for blob in blobs))
    mask = np.zeros((y1 - y0, x1 - x0), np.uint8)
    for blob in blobs:
        rows, columns = blob.mask.shape
        mask[blob.y - y0 : blob.y - y0 + rows, blob.x - x0 : blob.x - x0 + columns] |= blob.mask
    return Blob(x0, y0, mask)


def neighbours(boxes: Sequence[Box], reach: float) -> list[tuple[int, int]]:
    """The pairs of boxes that are no further apart than this, each with its lower index first."""
    table = np.array(boxes, np.float64).reshape(-1, 4)
    order = np.argsort(table[:, 1], kind="stable")
    x0, y0, x1, y1 = table[order].T
    stops = np.searchsorted(y0, y1 + reach, side="right")
    pairs = []
    for i, stop in enumerate(stops.tolist()):
        near = (x0[i + 1 : stop] <= x1[i] + reach) & (x1[i + 1 : stop] >= x0[i] - reach)
        first = int(order[i])
        pairs += [(min(first, other), max(first, other)) for other in order[i + 1 : stop][near].tolist()]
    return sorted(pairs)


def gaps(blobs: list[Blob], others: list[Blob]) -> NDArray[np.float64]:
    """Between the boxes of each blob and each of the others."""
    a, b = np.array([blob.box for blob in blobs], float)[:, None], np.array([blob.box for blob in others])[None]
    apart: NDArray[np.float64] = np.maximum(a[..., :2] - b[..., 2:], b[..., :2] - a[..., 2:]).max(axis=2).clip(0)
    return apart
