"""The recogniser's classes, and where the ink of each lies in the fonts that it learnt from."""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from docproc.geometry import Box

Numbers = NDArray[np.float64]

NOT_A_GLYPH, TOUCHING, FIRST_CHARACTER = 0, 1, 2
"""Indices of classes: two that are no characters, then the characters."""
UNKNOWN = "\ufffd"
"""Stands for a character that cannot be read, and names the class of all other letters."""
MARKERS = frozenset("■□●○▲△▼▽◆◇◀▶★☆")
TOP, BOTTOM, WIDTH = 0, 1, 3
"""Indices of fields of Metrics."""
STEMS = (("l", 0.1227), ("I", 0.1323), ("I", 0.1351), ("l", 0.1917), ("l", 0.195), ("I", 0.2019), ("I", 0.2089))
"""Width over height in Arial and Helvetica, regular and bold, whose l and I differ in nothing else."""
MAX_STEM_ERROR = 0.0025


class Metrics(NamedTuple):
    """In em. Heights count upwards from the baseline; `left` is the bearing from the pen to the ink."""

    top: float
    bottom: float
    left: float
    width: float
    advance: float


class Classes(NamedTuple):
    names: tuple[str, ...]
    numbers: dict[str, int]
    means: Numbers
    """Indexed by italic (0 or 1), class, and field of Metrics."""
    spreads: Numbers


@cache
def classes() -> Classes:
    rows = json.loads((files(__package__) / "classes.json").read_text("utf-8"))
    names = tuple(row[0] for row in rows)
    # What is no character is given a capital's box and a wide spread, so that its place says little.
    anything = [[0.7, 0.0, 0.0, 0.7, 0.7, 0.3, 0.3, 0.3, 0.6, 0.6]] * 2
    table = np.array([row[1:] or anything for row in rows]).transpose(1, 0, 2)
    return Classes(names, {name: number for number, name in enumerate(names)}, table[..., :5], table[..., 5:])


def is_class(character: str) -> bool:
    return classes().numbers.get(character, 0) >= FIRST_CHARACTER


@cache
def metrics(character: str, italic: bool = False) -> Metrics:
    """The typical metrics of a character. Raises KeyError for one that is not a class."""
    return Metrics(*classes().means[int(italic), classes().numbers[character]].tolist())


def implied_setting(ink: Box, character: str, italic: bool) -> tuple[float, float]:
    """The baseline and the font size at which level ink is this character."""
    typical = metrics(character, italic)
    by_width = typical.top - typical.bottom < typical.width / 2
    size = ink.width / typical.width if by_width else ink.height / (typical.top - typical.bottom)
    return ink.centre[1] + size * (typical.top + typical.bottom) / 2, size


def pen_span(ink: Box, character: str, italic: bool, size: float) -> tuple[float, float]:
    """Where the pen starts and ends for level ink that is this character."""
    typical = metrics(character, italic)
    return ink.x0 - typical.left * size, ink.x1 + (typical.advance - typical.left - typical.width) * size


def stem_letter(thickness: float) -> str | None:
    """Whether an exactly measured bar, of this width over height, is the l or the I of the commonest sans-serifs."""
    return next((text for text, typical in STEMS if abs(thickness - typical) < MAX_STEM_ERROR), None)
