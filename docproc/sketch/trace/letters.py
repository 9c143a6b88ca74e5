"""Which blobs are letters, by their shape and their size."""

import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import cv2
import numpy as np

from docproc.geometry import Box
from docproc.sketch.marks import Pixels
from docproc.sketch.recognise import Reading, implied_setting, recognise
from docproc.sketch.recognise.classes import FIRST_CHARACTER, Numbers, classes
from docproc.sketch.trace.blobs import Blob

ALPHANUMERIC = string.ascii_letters + string.digits
SIGNS = "()[]+%*±®⊕⊖αβγδμΔ"
MARKS = ".,:;-–−=′’/°·<>→"
UNMISTAKABLE = "NHFSBRPEGMAKbdhk2345689"
"""As tall as capitals, and unlike anything that bonds make."""
STICKS = "VLTYIXZWUJvxyzwlijtrf17()[]+*γΔ"
"""What a few bonds can look like."""
RARE_WEIGHT = 0.03
SURE = 0.85
LIKELY = 0.5
MIN_HEIGHT_PX = 5
LETTER_PENS = (3.0, 24.0)
"""A letter's height in widths of its own lines."""
MIN_BAR_FILL = 0.93
"""A bar fills the rectangle of its moments, and a stem with a flag or a crossbar does not."""
MAX_O_PENS = 15
CROSS_WEIGHT = 10
SAME_HEIGHT = 0.13


@cache
def _prior() -> Numbers:
    """Drawings are lettered in ASCII, so a shape that is nearly a Latin letter is taken for that."""
    usual = set(ALPHANUMERIC + SIGNS + MARKS)
    return np.array(
        [1 if i < FIRST_CHARACTER or name in usual else RARE_WEIGHT for i, name in enumerate(classes().names)]
    )


@cache
def _selector(characters: str) -> Numbers:
    return np.array([float(len(name) == 1 and name in characters) for name in classes().names])


@dataclass(eq=False)
class Letter:
    """A blob as the recogniser sees it. It may yet turn out to be no letter."""

    blob: Blob
    reading: Reading
    repaired: bool = False
    """Whether it was cut out of other ink or put together from pieces."""

    @property
    def box(self) -> Box:
        return self.blob.box

    @property
    def text(self) -> str:
        return self.reading.text

    def chance_of(self, characters: str) -> float:
        return float(self.reading.probabilities @ _selector(characters))

    @cached_property
    def chance(self) -> float:
        """That it is a letter, a digit or a sign that is larger than a dot or a dash."""
        return self.chance_of(ALPHANUMERIC + SIGNS)

    @cached_property
    def plain(self) -> bool:
        """A bar or a dot. Small bold letters fill their boxes too, but the recogniser knows them."""
        if not self.blob.solid or self.chance_of("ij") > LIKELY:
            return False
        _, way, length, width = self.blob.axis
        flagged = self.chance_of("1ftr") > SURE and abs(way[0]) < 0.3 and self.blob.area < MIN_BAR_FILL * length * width
        return not flagged and (self.chance_of(STICKS) > 0.2 or self.chance < SURE)

    def implied(self, text: str) -> tuple[float, float]:
        return implied_setting(self.box, text, self.reading.italic)


class Reader(NamedTuple):
    darkness: Pixels | None
    """The plate, if it has shades of grey."""

    def read(self, blobs: Sequence[Blob], repaired: bool = False) -> list[Letter]:
        letters, numbers = [], classes().numbers
        for blob, reading in zip(blobs, recognise([self._ink(blob) for blob in blobs]), strict=True):
            odds = reading.probabilities * _prior()
            odds[numbers["O"]] += reading.chance_of("○°") + reading.not_a_glyph * _is_small_ring(blob, reading)
            odds[numbers["°"]] *= RARE_WEIGHT
            odds[numbers["y"]] += reading.chance_of("γ")
            odds[numbers["+"]] += CROSS_WEIGHT * (reading.text != "+" and _is_cross(blob))
            letters.append(Letter(blob, Reading(odds / odds.sum(), reading.bold, reading.italic), repaired))
        return letters

    def _ink(self, blob: Blob) -> Pixels:
        if self.darkness is None:
            return blob.mask * np.uint8(255)
        # The grey beside a letter's ink holds its thinnest lines.
        return np.asarray(self.darkness[blob.window] * cv2.dilate(blob.mask, np.ones((3, 3), np.uint8)), np.uint8)


def _is_small_ring(blob: Blob, reading: Reading) -> float:
    """The recogniser takes a rough or very round O for a ring of bonds. Its size decides later; this is its weight."""
    rows, columns = blob.mask.shape
    if reading.not_a_glyph < 0.1 or not 0.65 < columns / rows < 1.15 or rows > MAX_O_PENS * blob.pen:
        return 0.0
    y, x = np.nonzero(blob.mask)
    radii = np.hypot((x + 0.5) / columns - 0.5, (y + 0.5) / rows - 0.5)
    closed = len(cv2.findContours(blob.mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]) > 1
    return 10.0 if closed and radii.min() > 0.24 and radii.max() < 0.57 else 0.0


def _is_cross(blob: Blob) -> bool:
    """A small plus sign with one bar fainter than the other passes for an F or a t."""
    rows, columns = blob.mask.shape
    if rows < 7 or not 0.8 < columns / rows < 1.25 or blob.area > 0.45 * rows * columns:
        return False
    high, wide = round(0.33 * rows), round(0.33 * columns)
    return not any(blob.mask[ys, xs].any() for ys in np.s_[:high, -high:] for xs in np.s_[:wide, -wide:])


def has_letter_build(blob: Blob) -> bool:
    height = len(blob.mask)
    return height >= MIN_HEIGHT_PX and LETTER_PENS[0] < height / blob.pen < LETTER_PENS[1]


def capital_heights(letters: Sequence[Letter]) -> list[float]:
    """The heights of the capitals of each size of type, the commonest first."""
    heights = [
        each.box.height
        for each in letters
        if each.chance_of(UNMISTAKABLE) > SURE and has_letter_build(each.blob)
        for _ in range(3 if each.text.isupper() else 1)
    ]
    found = []
    while heights:
        table = np.array(heights)
        alike = np.abs(np.log(table[:, None] / np.unique(table))) < SAME_HEIGHT
        members = alike[:, int(alike.sum(axis=0).argmax())]
        found.append(float(np.median(table[members])))
        heights = table[~members].tolist()
    return found
