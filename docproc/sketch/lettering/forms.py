"""Pieces seen along a direction of writing, and what the recogniser makes of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from docproc.geometry import Box, Point, enclose
from docproc.sketch.lettering.pieces import Contour, Piece
from docproc.sketch.marks import Image, Pixels
from docproc.sketch.recognise import Reading, implied_setting, recognise

DRAWING_PX = 96
SUBPIXEL_BITS = 2
MAX_COPY_ERROR_PX = 2
"""Files round their coordinates, so copies of a letter differ a little."""
MAX_COMPARED = 16


@dataclass(eq=False)
class Form:
    """One or more pieces that may be a character. Its box is in the frame where its text is level."""

    pieces: tuple[Piece, ...]
    box: Box
    reading: Reading

    @cached_property
    def plain(self) -> bool:
        return all(piece.plain for piece in self.pieces)

    @property
    def traced(self) -> bool:
        return isinstance(self.pieces[0].source, Image)

    def implied(self, text: str) -> tuple[float, float]:
        return implied_setting(self.box, text, self.reading.italic)

    def painted_beside(self, other: "Form") -> bool:
        """Whether the file paints the two in one go or one after the other, as it does the letters of a word."""
        return any(abs(mine.rank - theirs.rank) <= 1 for mine in self.pieces for theirs in other.pieces)


def to_page(point: Point, angle: float) -> Point:
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return point[0] * cos + point[1] * sin, point[1] * cos - point[0] * sin


def levelled(piece: Piece, angle: float) -> list[Contour]:
    if not angle:
        return piece.contours
    turn = np.array([to_page((1, 0), angle), to_page((0, 1), angle)], np.float32).T
    return [contour @ turn for contour in piece.contours]


def level_box(piece: Piece, angle: float) -> Box:
    if not angle:
        return piece.box
    outer = levelled(piece, angle)[0]
    return Box(*outer.min(axis=0).tolist(), *outer.max(axis=0).tolist())


def on_grid(pieces: Sequence[Piece], box: Box, angle: float) -> list[list[np.ndarray]]:
    """The contours of each piece in the fixed-point pixels of its drawing, which are the same wherever it lies."""
    scale = (DRAWING_PX - 1 << SUBPIXEL_BITS) / max(box.width, box.height)
    corner = np.array(box[:2], np.float32)
    return [[((each - corner) * scale + 0.5).astype(np.int32) for each in levelled(piece, angle)] for piece in pieces]


def draw(grid: list[list[np.ndarray]]) -> Pixels:
    ink = np.zeros((DRAWING_PX, DRAWING_PX), np.uint8)
    for contours in grid:
        cv2.fillPoly(ink, contours, 255, cv2.LINE_8, SUBPIXEL_BITS)
    return ink


def read_forms(groups: Sequence[tuple[Piece, ...]], angle: float) -> list[Form]:
    """Read each group of pieces as one character. Copies of one outline are drawn and read once."""
    boxes = [enclose(level_box(piece, angle) for piece in group) for group in groups]
    inks: list[Pixels] = []
    drawn: dict[tuple[int, ...], list[tuple[np.ndarray, int]]] = {}
    numbers: dict[int, int] = {}
    for index, (group, box) in enumerate(zip(groups, boxes, strict=True)):
        if len(group) == 1 and angle in group[0].readings:
            continue
        grid = on_grid(group, box, angle)
        contours = [contour for piece in grid for contour in piece]
        points = np.concatenate(contours)
        alike = drawn.setdefault(tuple(map(len, contours)), [])
        number = next((number for other, number in alike[-MAX_COMPARED:] if _same(points, other)), len(inks))
        if number == len(inks):
            alike.append((points, number))
            inks.append(draw(grid))
        numbers[index] = number
    readings = recognise(inks)
    for index, number in numbers.items():
        if len(groups[index]) == 1:
            groups[index][0].readings[angle] = readings[number]
    return [
        Form(group, box, readings[numbers[index]] if index in numbers else group[0].readings[angle])
        for index, (group, box) in enumerate(zip(groups, boxes, strict=True))
    ]


def _same(points: np.ndarray, other: np.ndarray) -> bool:
    return cv2.norm(points, other, cv2.NORM_INF) <= MAX_COPY_ERROR_PX << SUBPIXEL_BITS
