"""Connected ink, and what its arrangement says of the size, direction and skew of the text."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from docproc.geometry import Box, connected_groups, enclose, turn_box
from docproc.sketch.marks import Pixels

Boxes = NDArray[np.float64]
"""One row of x0, y0, x1, y1 for each blot."""
Indices = NDArray[np.intp]

TALL_LETTER_EM = 0.7
MIN_LETTER_PX = 4
MAX_LETTER_GAP_HEIGHTS = 0.38
MIN_WORD_BLOTS = 4
MAX_SKEW_DEGREES = 18.0
MAX_SPECK_EM = 0.12
GRAIN_TILES = 6
MAX_BLOTS = 150_000
"""More are grain or a halftone. The largest are kept."""


@dataclass(frozen=True, eq=False)
class Piece:
    """The ink of a letter, a part of one, or several that touch."""

    box: Box
    ink: Pixels
    """Its own darkness, without its neighbours', in the box and one pixel around it."""

    def turned(self, quarters: int) -> "Piece":
        if quarters % 4 == 0:
            return self
        return Piece(turn_box(self.box, quarters), np.ascontiguousarray(np.rot90(self.ink, -quarters)))

    def cut(self, left: float, right: float) -> "Piece":
        """The part between two values of x."""
        first, last = round(left - self.box.x0), round(right - self.box.x0)
        return _tight(self.ink[1:-1, first + 1 : max(first + 1, last) + 1], self.box.x0 + first, self.box.y0)

    def halves(self, y: float) -> tuple["Piece", "Piece"]:
        """The parts above and below a height."""
        row, inner = round(y - self.box.y0), self.ink[1:-1, 1:-1]
        return _tight(inner[:row], self.box.x0, self.box.y0), _tight(inner[row:], self.box.x0, self.box.y0 + row)


def _tight(ink: Pixels, left: float, top: float) -> Piece:
    x, y, width, height = cv2.boundingRect((ink > 0.45 * ink.max(initial=0)).view(np.uint8))
    width, height = max(width, 1), max(height, 1)
    padded = np.zeros((height + 2, width + 2), np.uint8)
    part = ink[y : y + height, x : x + width]
    padded[1 : 1 + part.shape[0], 1 : 1 + part.shape[1]] = part
    return Piece(Box(left + x, top + y, left + x + width, top + y + height), padded)


def united(pieces: list[Piece]) -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    box = enclose(piece.box for piece in pieces)
    ink = np.zeros((int(box.height) + 2, int(box.width) + 2), np.uint8)
    for piece in pieces:
        x, y = int(piece.box.x0 - box.x0), int(piece.box.y0 - box.y0)
        window = ink[y : y + piece.ink.shape[0], x : x + piece.ink.shape[1]]
        np.maximum(window, piece.ink, out=window)
    return Piece(box, ink)


class Blots:
    def __init__(self, mask: Pixels) -> None:
        _, self._labels, stats, _ = cv2.connectedComponentsWithStats(mask)
        self._numbers = np.sort(np.argsort(-stats[1:, 4], kind="stable")[:MAX_BLOTS]) + 1
        kept = stats[self._numbers].astype(np.float64)
        self.boxes: Boxes = np.hstack([kept[:, :2], kept[:, :2] + kept[:, 2:4]])
        self.widths, self.heights, self.areas = kept[:, 2], kept[:, 3], kept[:, 4]

    def box(self, index: int) -> Box:
        return Box(*self.boxes[index].tolist())

    def window(self, index: int) -> tuple[slice, slice]:
        x0, y0, x1, y1 = map(int, self.boxes[index])
        return slice(y0, y1), slice(x0, x1)

    def mask(self, index: int) -> Pixels:
        own: Pixels = (self._labels[self.window(index)] == self._numbers[index]).view(np.uint8)
        return own

    def piece(self, index: int, darkness: Pixels) -> Piece:
        """The blot must not touch the picture's edge."""
        x0, y0, x1, y1 = self.boxes[index].tolist()
        window = np.s_[int(y0) - 1 : int(y1) + 1, int(x0) - 1 : int(x1) + 1]
        labels = self._labels[window]
        return Piece(Box(x0, y0, x1, y1), darkness[window] * ((labels == 0) | (labels == self._numbers[index])))


def chains(boxes: Boxes, gap_heights: float, max_ratio: float) -> list[list[int]]:
    """Boxes that follow each other from left to right, with gaps and steps in height below these limits."""
    from scipy.spatial import cKDTree

    if len(boxes) < 2:
        return [[0]] * len(boxes)
    x0, y0, x1, y1 = boxes.T
    height, middle = y1 - y0, (y0 + y1) / 2
    nearest = cKDTree(np.c_[x0, 2 * middle]).query(np.c_[x1, 2 * middle], k=min(5, len(boxes)))[1]
    a, b = np.repeat(np.arange(len(boxes)), nearest.shape[1]), nearest.ravel()
    low, high = np.minimum(height[a], height[b]), np.maximum(height[a], height[b])
    linked = (
        (x0[b] > x0[a])
        & (x0[b] - x1[a] < gap_heights * high)
        & (np.minimum(y1[a], y1[b]) - np.maximum(y0[a], y0[b]) > 0.6 * low)
        & (high < max_ratio * low)
    )
    return connected_groups(len(boxes), zip(a[linked].tolist(), b[linked].tolist(), strict=True))


def find_words(blots: Blots, among: Indices, upright: bool) -> list[Indices]:
    """Runs of blots that can hardly be anything but words, along the page or (not `upright`) up or down it."""
    boxes = blots.boxes[among] if upright else blots.boxes[among][:, [1, 0, 3, 2]]
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    solid = blots.areas[among] > 0.17 * width * height
    likely = np.flatnonzero((height >= MIN_LETTER_PX) & (width < 6 * height) & solid)
    words = []
    for chain in chains(boxes[likely], MAX_LETTER_GAP_HEIGHTS, 2.0):
        own = likely[chain]
        # The strokes of a hashed wedge or of hatching line up too, but all are narrow.
        if (len(own) >= MIN_WORD_BLOTS or (len(own) > 1 and width[own].sum() > 4 * height[own].max())) and (
            2 * np.sum(width[own] > 0.4 * height[own]) >= len(own)
        ):
            words.append(among[own])
    return words


@dataclass(frozen=True)
class Survey:
    """What the words on a picture have in common."""

    letters: int
    em: float
    """In pixels."""
    skew: float
    """In degrees clockwise as displayed."""
    grain: float
    """Specks to the square em, on most of the picture."""


def survey(mask: Pixels) -> Survey | None:
    """None where there are no words."""
    blots = Blots(mask)
    everything = np.arange(len(blots.boxes))
    level, steep = find_words(blots, everything, True), find_words(blots, everything, False)

    def weight(words: list[Indices]) -> float:
        """By ink, so that specks that happen to line up count for little."""
        return sum(float(np.sqrt(blots.areas[word]).sum()) for word in words)

    sideways = weight(steep) > weight(level)
    words = steep if sideways else level
    if not words:
        return None
    boxes = blots.boxes[:, [1, 0, 3, 2]] if sideways else blots.boxes
    tallest = np.array([(boxes[word, 3] - boxes[word, 1]).max() for word in words])
    order = np.argsort(tallest, kind="stable")
    weights = np.cumsum([weight([words[index]]) for index in order])
    em = float(tallest[order][np.searchsorted(weights, 0.45 * weights[-1])]) / TALL_LETTER_EM
    letters = boxes[np.concatenate(words)]
    skew = _skew(letters, em)
    return Survey(len(letters), em, -skew if sideways else skew, _grain(blots, mask.shape, em))


def _grain(blots: Blots, shape: tuple[int, ...], em: float) -> float:
    specks = blots.boxes[np.maximum(blots.widths, blots.heights) < MAX_SPECK_EM * em]
    counts = np.histogram2d(specks[:, 1], specks[:, 0], GRAIN_TILES, ((0, shape[0]), (0, shape[1])))[0]
    return float(np.median(counts)) * GRAIN_TILES**2 * em**2 / (shape[0] * shape[1])


def _skew(letters: Boxes, em: float) -> float:
    """The slope at which the letters' feet and heads fall into the fewest rows."""
    x = (letters[:, 0] + letters[:, 2]) / 2
    if len(letters) < 12 or np.ptp(x) < 8 * em:
        return 0.0
    # The halves are scored apart: the lines of two columns may be out of step, which a slope would seem to mend.
    half = (x > (x.min() + x.max()) / 2) * 3 * (np.ptp(letters[:, 3]) + np.ptp(x))

    def sharpness(degrees: float) -> float:
        total = 0.0
        for edge in (letters[:, 1], letters[:, 3]):
            y = (edge + half - x * np.tan(np.radians(degrees))) * 60 / em
            counts = np.convolve(np.bincount((y - y.min()).astype(np.intp)), (1, 2, 3, 4, 3, 2, 1))
            total += float(counts @ counts)
        return total

    rough = max(np.arange(-MAX_SKEW_DEGREES, MAX_SKEW_DEGREES + 0.1, 0.2).tolist(), key=sharpness)
    best: float = max((rough + np.arange(-0.2, 0.21, 0.02)).tolist(), key=sharpness)
    return round(best, 2) if sharpness(best) > 1.03 * sharpness(0.0) else 0.0
