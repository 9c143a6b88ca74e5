"""Typesetters often paint an accent as a glyph of its own over the letter."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from docproc.sketch.marks import Glyph

_SPACING = "´`¨ˆ˜˚ˇ¸¯˙˘˝˛^~°◦"
_COMBINING = "\u0301\u0300\u0308\u0302\u0303\u030a\u030c\u0327\u0304\u0307\u0306\u030b\u0328\u0302\u0303\u030a\u030a"
_MARKS = dict(zip(_SPACING + _COMBINING, 2 * _COMBINING, strict=True))
_DEGREE_SIGNS = frozenset("°◦")
_RINGED = frozenset("AaUu")
MAX_ACCENT_GAP_EM = 0.3
MAX_SUBSCRIPT_SIZE = 0.9
"""As a share of the size of the glyph before it."""


def _carries(letter: Glyph, accent: Glyph) -> bool:
    if (
        not letter.text.isalnum()
        or letter.text in _MARKS
        or letter.box.gap_to(accent.box) > MAX_ACCENT_GAP_EM * letter.size
    ):
        return False
    x, y = accent.box.centre
    box = letter.box.grown(0.05 * letter.size)
    over = box.y0 <= y <= box.y1 if letter.angle % 180 == 90 else box.x0 <= x <= box.x1
    return over and not letter.box.holds((x, y))


def _takes_ring(letter: Glyph, before: Sequence[Glyph]) -> bool:
    """A degree sign over a subscript is no accent: it marks a standard state, as that of ΔG or of p does."""
    return letter.text in _RINGED and not any(
        letter.size < MAX_SUBSCRIPT_SIZE * base.size and base.box.gap_to(letter.box) < MAX_ACCENT_GAP_EM * base.size
        for base in before
    )


def with_accents_joined(glyphs: Sequence[Glyph]) -> list[Glyph]:
    """Glyphs in paint order, each accent merged into the neighbour that carries it."""
    joined: list[Glyph | None] = list(glyphs)
    for index in [index for index, glyph in enumerate(glyphs) if glyph.text in _MARKS]:
        accent = glyphs[index]
        for other in (index + 1, index - 1, index + 2, index - 2):
            letter = joined[other] if 0 <= other < len(joined) else None
            if not letter or not _carries(letter, accent):
                continue
            first = min(index, other)
            if accent.text not in _DEGREE_SIGNS or _takes_ring(letter, glyphs[max(0, first - 1) : first]):
                text = unicodedata.normalize("NFC", letter.text.replace("ı", "i") + _MARKS[accent.text])
                space = letter.space_before or (accent.space_before and other == index + 1)
                joined[other] = replace(letter, text=text, box=letter.box.union(accent.box), space_before=space)
                joined[index] = None
                break
    return [glyph for glyph in joined if glyph]
