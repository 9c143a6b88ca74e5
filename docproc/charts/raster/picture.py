"""A picture's pixels, its place on the page, and the small operations that tracing is made of."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from docproc.charts.marks import MIN_PICTURE_SIDE_PX
from docproc.geometry import Box, Point, connected_groups, enclose
from docproc.sketch import Colour, Image, Pixels

Mask = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Window = tuple[slice, slice]

MAX_PIXELS = 5_000_000
MAX_TILES = 300
TOLERANCE_PX = 0.7
MAX_PEN_SHARE = 0.007
"""Of the picture's longer side: nothing thicker is a line."""
MIN_MAX_PEN_PX = 7
MAX_PAPER_GRAIN = 10
MAX_PAPER_DARKNESS = 110
MAX_DITHERED_PAPER_DARKNESS = 20
MAX_WHITE_DARKNESS = 12
MIN_PHOTOGRAPH_PENS = 14


@dataclass(eq=False)
class Picture:
    """Places in pixels count from the top left corner of the first pixel."""

    pixels: Pixels
    origin: Point
    scale: float
    """Pixels per page unit."""

    @property
    def box(self) -> Box:
        return self.page_box(Box(0, 0, self.pixels.shape[1], self.pixels.shape[0]))

    @property
    def tolerance(self) -> float:
        return TOLERANCE_PX / self.scale

    @property
    def max_pen(self) -> int:
        return max(MIN_MAX_PEN_PX, round(MAX_PEN_SHARE * max(self.pixels.shape))) | 1

    @cached_property
    def darkness(self) -> Pixels:
        """Of the darkest channel, so that yellow counts as much as black."""
        red, green, blue = cv2.split(self.pixels)
        return np.asarray(255 - cv2.min(cv2.min(red, green), blue), np.uint8)

    @cached_property
    def chroma(self) -> Pixels:
        red, green, blue = cv2.split(self.pixels)
        return np.asarray(cv2.max(cv2.max(red, green), blue) - (255 - self.darkness), np.uint8)

    @cached_property
    def near_paper(self) -> Mask:
        """Lines and letters have plain light ground beside them, which a photograph lacks."""
        plain = (morph(self.darkness, cv2.MORPH_GRADIENT, 5, 5) < MAX_PAPER_GRAIN) & (
            self.darkness < MAX_PAPER_DARKNESS
        )
        plain |= cv2.blur(self.darkness, (7, 7)) < MAX_DITHERED_PAPER_DARKNESS
        near = grown(morph(plain, cv2.MORPH_OPEN, 3, 3), 2 * self.max_pen)
        for window in self.photographs:
            near[window] = False
        return near

    @cached_property
    def photographs(self) -> list[Window]:
        """Large rectangles that are grainy throughout and hardly anywhere white."""
        step = max(2, self.max_pen // 2)
        coarse = np.ascontiguousarray(self.darkness[::step, ::step])
        _, stats = components(morph(coarse > MAX_WHITE_DARKNESS, cv2.MORPH_OPEN, 3, 3))
        large = stats[:, 2:4].min(axis=1) * step >= MIN_PHOTOGRAPH_PENS * self.max_pen
        return [
            window_of(Box(x * step, y * step, (x + width) * step, (y + height) * step))
            for x, y, width, height, area in stats[large].tolist()
            if area > 0.85 * width * height
            and np.median(morph(coarse[y : y + height, x : x + width], cv2.MORPH_GRADIENT, 3, 3)) > 2 * MAX_PAPER_GRAIN
        ]

    def page_point(self, x: float, y: float) -> Point:
        return self.origin[0] + float(x) / self.scale, self.origin[1] + float(y) / self.scale

    def page_box(self, box: Box) -> Box:
        return Box(*self.page_point(box.x0, box.y0), *self.page_point(box.x1, box.y1))

    def pixel_box(self, box: Box) -> Box:
        return Box(*((value - self.origin[index % 2]) * self.scale for index, value in enumerate(box)))

    def window(self, box: Box) -> Window:
        """The pixels that a box on the page touches."""
        return window_of(self.pixel_box(box))

    def part(self, box: Box) -> "Picture":
        rows, columns = self.window(box)
        return Picture(self.pixels[rows, columns].copy(), self.page_point(columns.start, rows.start), self.scale)


def window_of(box: Box) -> Window:
    x0, y0, x1, y1 = (max(0.0, value) for value in box)
    return slice(math.floor(y0), math.ceil(y1)), slice(math.floor(x0), math.ceil(x1))


def pictures_of(images: list[Image], region: Box) -> Iterator[Picture]:
    """Publishers cut large pictures into strips, which are put together again."""
    tiles = sorted(images, key=lambda image: -image.box.area)[:MAX_TILES]
    tiles = [image for image in tiles if max(image.columns, image.rows) >= MIN_PICTURE_SIDE_PX]
    pairs = [(a, b) for a, b in combinations(range(len(tiles)), 2) if _adjoin(tiles[a], tiles[b])]
    for members in connected_groups(len(tiles), pairs):
        group = sorted((tiles[index] for index in members), key=lambda image: image.order)
        box, largest = enclose(image.box for image in group), tiles[members[0]]
        scale = max(largest.columns / largest.box.width, largest.rows / largest.box.height)
        box = box.intersection(region) or box
        scale = min(scale, math.sqrt(MAX_PIXELS / max(box.area, 1e-9)))
        if min(box.width, box.height) * scale >= MIN_PICTURE_SIDE_PX:
            yield _assembled(group, box, scale)


def _adjoin(first: Image, second: Image) -> bool:
    return first.box.gap_to(second.box) <= 1.5 * first.box.width / first.columns


def _assembled(images: list[Image], box: Box, scale: float) -> Picture:
    pixels = np.full((round(box.height * scale), round(box.width * scale), 3), 255, np.uint8)
    picture = Picture(pixels, (box.x0, box.y0), scale)
    for image in images:
        x0, y0, x1, y1 = (round(value) for value in picture.pixel_box(image.box))
        target = pixels[window_of(Box(x0, y0, x1, y1))]
        if target.size:
            method = cv2.INTER_AREA if x1 - x0 < image.columns else cv2.INTER_LINEAR
            own = cv2.resize(image.pixels(), (x1 - x0, y1 - y0), interpolation=method)[max(0, -y0) :, max(0, -x0) :]
            own = own[: target.shape[0], : target.shape[1]]
            target[:] = np.minimum(target, own) if image.stencil else own
    return picture


def morph(values: NDArray[Any], operation: int, columns: int, rows: int) -> NDArray[Any]:
    """With a rectangle of odd sides. A mask stays a mask."""
    kernel = np.ones((rows | 1, columns | 1), np.uint8)
    result = cv2.morphologyEx(as_bytes(values) if values.dtype == bool else values, operation, kernel)
    return result.view(bool) if values.dtype == bool else result


def grown(mask: Mask, by: int) -> Mask:
    return morph(mask, cv2.MORPH_DILATE, 2 * by + 1, 2 * by + 1)


def as_bytes(mask: Mask) -> Pixels:
    return np.ascontiguousarray(mask).view(np.uint8)


def components(mask: Mask, connectivity: int = 8) -> tuple[Ints, Ints]:
    """The labels from 1, and for each component a row of left, top, width, height and area."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(as_bytes(mask), connectivity=connectivity)
    return np.asarray(labels, np.int32), np.asarray(stats[1:], np.int32)


def with_holes_filled(mask: Mask, max_side: float = math.inf) -> Mask:
    outside = cv2.copyMakeBorder(as_bytes(mask), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    cv2.floodFill(outside, None, (0, 0), 1)
    holes = outside[1:-1, 1:-1] == 0
    x, y, width, height = cv2.boundingRect(as_bytes(holes))
    if max(width, height) > max_side:
        labels, stats = components(holes[y : y + height, x : x + width], 4)
        holes[y : y + height, x : x + width] = np.r_[False, stats[:, 2:4].max(axis=1) <= max_side][labels]
    return np.asarray(mask | holes)


def row_runs(mask: Mask) -> tuple[Ints, Ints, Ints]:
    """The row, the first column and the column past the last of each run, row by row."""
    padded = np.zeros((len(mask), mask.shape[1] + 2), bool)
    padded[:, 1:-1] = mask
    rows, columns = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), mask.shape[1] + 1)
    return rows[::2], columns[::2], columns[1::2]


def spans(flags: Mask | np.bool_) -> list[tuple[int, int]]:
    _, starts, ends = row_runs(np.atleast_2d(flags))
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def run_lengths(strip: Mask) -> Ints:
    """For each column: how many rows are set, from the first on."""
    return np.asarray(np.logical_and.accumulate(strip, axis=0).sum(axis=0))


def ink_colour(pixels: NDArray[Any]) -> Colour:
    """Of a stroke, from its n × 3 pixels: the edges are mixed with the paper, so the darkest count."""
    light = pixels.sum(axis=1, dtype=np.int32)
    darkest = np.sort(pixels[light <= np.sort(light)[int(0.3 * (len(light) - 1))]], axis=0)
    red, green, blue = darkest[len(darkest) // 2].tolist()
    return round(red), round(green), round(blue)
