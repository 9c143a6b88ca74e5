"""The texts that a word may spell, given its glyphs' candidates and the look-alikes that authors type."""

import heapq
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from docproc.chemistry.labels.tokens import METAL, RAISED_DIGITS
from docproc.chemistry.labels.words import Letter, Tag

MAX_SPELLINGS = 20
RECENT_WORDS = 256
"""A label is tried with several sets of bonds, charges and stacked letters."""
MIN_CANDIDATE_CHANCE = 0.004
TYPED_LOOKALIKE_CHANCE = 0.5
"""Relative to the character that was read. Such twins cannot be told apart by shape, so chemistry decides."""

_TYPED_TWINS = {
    "I": "l",
    "l": "I",
    "0": "O",
    "Ο": "O",
    "О": "O",
    "Η": "H",
    "Н": "H",
    "Ν": "N",
    "С": "C",
    "Β": "B",
    "Ρ": "P",
}
_SHAPE_TWINS = _TYPED_TWINS | {"|": "lI", "1": "lI", "l": "I1", "I": "l1", "O": "o0", "o": "O0", "0": "Oo"}
_SHAPE_TWINS |= {letter: letter.swapcase() for letter in "cCsSpPxXzZwWvVuU"}
_SHAPE_TWINS |= {sign: kin.replace(sign, "") for kin in ("'’′´", "-−–") for sign in kin}


class Spelling(NamedTuple):
    pieces: tuple[str, ...]
    """One for each glyph."""
    chance: float
    """Relative to the likeliest spelling."""
    certainty: float
    """The recogniser's probability for the least certain glyph, with its twins."""

    @property
    def text(self) -> str:
        return "".join(self.pieces)


def _options(tag: Tag, letter: Letter) -> list[tuple[str, float, float]]:
    glyph, script = letter.glyph, tag.script(letter)
    twins = _TYPED_TWINS if glyph.origin == "text" else _SHAPE_TWINS
    candidates = dict(glyph.candidates or ((glyph.text, 1.0),))
    best = max(candidates.values())
    chances = {text: chance / best for text, chance in candidates.items() if chance >= MIN_CANDIDATE_CHANCE}
    chances[glyph.text] = 1.0
    for twin in twins.get(glyph.text, ""):
        chances[twin] = max(chances.get(twin, 0), TYPED_LOOKALIKE_CHANCE)
    if script == "sup" and glyph.text in "IlV0" and METAL.search(tag.text):
        return [("", 1.0, 1.0)]  # An oxidation state.
    options = []
    for text, chance in chances.items():
        certainty = sum(p for other, p in candidates.items() if other == text or text in twins.get(other, ""))
        # A capital is never a script, and a count is seldom level with the letters.
        small = letter.glyph.size < 0.85 * tag.size
        if text != glyph.text and text.isupper() and script and small:
            continue
        odd = text.isdigit() and not script and not small and text != glyph.text
        options.append(
            (text.translate(RAISED_DIGITS) if script == "sup" else text, chance * (0.05 if odd else 1), certainty)
        )
    return options


def spellings(tag: Tag) -> Sequence[Spelling]:
    """Likeliest first."""
    return _spellings(tuple(tag.letters), tag.main)


@lru_cache(maxsize=RECENT_WORDS)
def _spellings(letters: tuple[Letter, ...], main: Letter) -> list[Spelling]:
    tag, found = Tag(list(letters), main), [Spelling((), 1.0, 1.0)]
    for letter in letters:
        options = _options(tag, letter)
        longer = (
            Spelling((*each.pieces, text), each.chance * chance, min(each.certainty, certainty))
            for each in found
            for text, chance, certainty in options
        )
        found = heapq.nlargest(MAX_SPELLINGS, longer, key=lambda spelling: spelling.chance)
    return found
