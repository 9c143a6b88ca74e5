"""What a piece of ink may be, and how its place on a line changes that."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from docproc.sketch.recognise.classes import (
    BOTTOM,
    FIRST_CHARACTER,
    NOT_A_GLYPH,
    TOP,
    TOUCHING,
    WIDTH,
    Numbers,
    classes,
)

MAX_CANDIDATES = 6
MIN_PROBABILITY = 0.002
MIN_SPREAD_EM = 0.035
LOOK_ALIKES = {
    **dict.fromkeys((".·•●■", "-−–—_¯", ",’", "′´", "~∼˜", "^ˆ"), 0.6),
    **dict.fromkeys((",′", "oO°○", "cC", "sS", "vV", "wW", "xX", "zZ", "Δ△"), 0.15),
    **dict.fromkeys(("pP", "uU"), 0.03),
    "0O": 0.08,
    "0o": 0.3,
    "uυ": 0.2,
}
"""Characters that differ mostly by size and place, with the share of the group's probability that each can claim."""


@dataclass(frozen=True, eq=False)
class Reading:
    probabilities: Numbers
    """Of each class."""
    bold: bool
    italic: bool

    @cached_property
    def candidates(self) -> tuple[tuple[str, float], ...]:
        """Characters with their probabilities, best first and never empty. U+FFFD is a letter outside the classes.

        What they lack of 1 is mostly `not_a_glyph` and `touching`.
        """
        names = classes().names
        chances = self.probabilities[FIRST_CHARACTER:]
        numbers = (chances >= MIN_PROBABILITY).nonzero()[0].tolist() or [int(chances.argmax())]
        ranked = [(names[FIRST_CHARACTER + number], round(chances.item(number), 3)) for number in numbers]
        return tuple(sorted(ranked, key=lambda candidate: -candidate[1])[:MAX_CANDIDATES])

    @cached_property
    def text(self) -> str:
        return classes().names[FIRST_CHARACTER + int(self.probabilities[FIRST_CHARACTER:].argmax())]

    @property
    def not_a_glyph(self) -> float:
        """The probability of a bond, wedge, arrowhead, blob, or a letter lying on its side."""
        return float(self.probabilities[NOT_A_GLYPH])

    @property
    def touching(self) -> float:
        """The probability of two or three letters run together."""
        return float(self.probabilities[TOUCHING])

    def chance_of(self, characters: Iterable[str]) -> float:
        """The probability that it is one of these. Characters that are not classes count for nothing."""
        numbers = classes().numbers
        return float(sum(self.probabilities[numbers[name]] for name in characters if name in numbers))

    @cached_property
    def _shared(self) -> Numbers:
        """Each class with a share of its look-alikes' probability, which the network splits on weak hints."""
        shared: Numbers = np.maximum(self.probabilities, _sharing() @ self.probabilities)
        return shared

    def chance_in_place(self, top: float, bottom: float, width: float) -> float:
        """The probability of a character, discounted as far as ink in this place is unusual for it."""
        fits = _fit_to_place(top, bottom, width, self.italic)
        return float(self._shared[FIRST_CHARACTER:] @ fits[FIRST_CHARACTER:])

    def favouring(self, weights: Mapping[str, float]) -> "Reading":
        """With the odds of some characters multiplied, for what the context says of them."""
        odds = self.probabilities.copy()
        for name, weight in weights.items():
            odds[classes().numbers[name]] *= weight
        return Reading(odds / odds.sum(), self.bold, self.italic)

    def placed(self, top: float, bottom: float, width: float, tolerance: float = 0.0, floor: float = 0.0) -> "Reading":
        """Re-weighted by where the ink lies, in em up from the baseline: this tells c from C and - from _.

        `tolerance` is the error of the measurements in em, and `floor` the weight that a class keeps in any place.
        """
        weights = self._shared * _fit_to_place(top, bottom, width, self.italic, tolerance) + floor * self.probabilities
        return Reading(weights / weights.sum(), self.bold, self.italic)


@lru_cache(maxsize=1024)
def _fit_to_place(top: float, bottom: float, width: float, italic: bool, tolerance: float = 0.0) -> Numbers:
    """How well ink in this place suits each class, from 1 (typical) towards 0.

    The tails are heavy, since fonts stray further than a normal distribution allows. Width counts loosely: condensed
    fonts are common, and the network has seen the aspect already.
    """
    means, weights = _places(italic, round(tolerance, 2))
    misfit = np.square(means - ((top,), (bottom,), (width,))) * weights
    fit: Numbers = (1 + (misfit[0] + misfit[1] + misfit[2]) / 12) ** -7
    fit.flags.writeable = False
    return fit


@cache
def _sharing() -> Numbers:
    numbers = classes().numbers
    matrix = np.zeros((len(numbers), len(numbers)))
    for group, share in LOOK_ALIKES.items():
        members = [numbers[name] for name in group]
        among = np.ix_(members, members)
        matrix[among] = np.maximum(matrix[among], share)
    return matrix


@cache
def _places(italic: bool, tolerance: float) -> tuple[Numbers, Numbers]:
    """The mean top, bottom and width of the classes, and the inverses of their variances."""
    table, style, fields = classes(), int(italic), [TOP, BOTTOM, WIDTH]
    spreads = np.hypot(table.spreads[style][:, fields] * (1, 1, 2), MIN_SPREAD_EM + tolerance)
    return table.means[style][:, fields].T.copy(), spreads.T.copy() ** -2
