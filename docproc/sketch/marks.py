"""The three kinds of mark in a Sketch: shapes, glyphs and images.

Lengths are in the page's unit (points, or pixels for an image file). Marks compare by identity, so they can be kept in
sets and used as keys. They are never changed once they are in a Sketch: use `dataclasses.replace`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from docproc.geometry import Box, Point, bounds

Colour = tuple[int, int, int]
Pixels = NDArray[np.uint8]
"""Rows × columns × RGB, or rows × columns where a function says grey."""

BLACK: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)
VECTOR_TOLERANCE_PT = 0.05
MIN_SURE_PROBABILITY = 0.8
"""Of a character that was recognised by its shape."""


class Path(NamedTuple):
    """One unbroken run of the pen, with curves flattened to short steps. A closed path does not repeat its start."""

    points: tuple[Point, ...]
    closed: bool
    curved: bool = False
    """Whether any part of it was drawn as a curve."""


def rectangle(box: Box) -> Path:
    return Path(((box.x0, box.y0), (box.x1, box.y0), (box.x1, box.y1), (box.x0, box.y1)), closed=True)


def box_of(paths: Sequence[Path]) -> Box:
    return bounds(paths[0].points if len(paths) == 1 else [point for path in paths for point in path.points])


@dataclass(slots=True, eq=False)
class Shape:
    """A stroke along paths or the filled area inside them. A path that is filled and stroked gives two shapes."""

    paths: tuple[Path, ...]
    box: Box
    """Around the visible part of the paths, without the pen's width."""
    filled: bool
    colour: Colour = BLACK
    width: float = 0.0
    """Of the pen; 0 for a filled shape."""
    dash: tuple[float, ...] = ()
    round_ends: bool = False
    even_odd: bool = False
    opacity: float = 1.0
    pattern: str = ""
    """Names the tiled pattern (a hatch) or gradient that fills it; equal patterns have equal names."""
    clip: Box | None = None
    """Set where part of the shape is cut off: only what lies in this box shows."""
    order: int = 0
    """Marks of higher order are painted later, on top."""
    origin: Literal["vector", "raster"] = "vector"
    tolerance: float = VECTOR_TOLERANCE_PT
    """How far a point may lie from where the author put it."""


@dataclass(slots=True, eq=False)
class Glyph:
    """One printed character (or ligature), however the file holds it. Spaces are not glyphs."""

    text: str
    box: Box
    """Around the ink."""
    start: Point
    """Where its baseline starts."""
    advance: float
    """How far it moves the pen along the baseline."""
    size: float
    """The font size (one em)."""
    angle: float = 0.0
    """Of the baseline, in degrees anticlockwise as displayed, from 0 to below 360: 90 reads upwards."""
    bold: bool = False
    italic: bool = False
    font: str = ""
    colour: Colour = BLACK
    space_before: bool = False
    """Whether the file puts a space character between the previous glyph and this one."""
    order: int = 0
    origin: Literal["text", "outline", "bitmap", "ocr"] = "text"
    candidates: tuple[tuple[str, float], ...] = ()
    """Readings with their probabilities, best first; empty where the file states the character."""


def is_unsure(glyph: Glyph) -> bool:
    return glyph.text == "\ufffd" or (bool(glyph.candidates) and glyph.candidates[0][1] < MIN_SURE_PROBABILITY)


@dataclass(slots=True, eq=False)
class Image:
    """A picture placed on the page."""

    box: Box
    """Around its visible part."""
    columns: int
    rows: int
    pixels: Callable[[], Pixels]
    """Its own RGB samples over white, as displayed in `box`. Decoded on each call."""
    stencil: bool = False
    """Whether it has one bit a pixel, as a bitmap letter or a scan has."""
    order: int = 0
