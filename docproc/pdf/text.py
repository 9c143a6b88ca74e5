"""MuPDF text objects as glyphs."""

import math
from typing import Any

from docproc.geometry import Box, bounds
from docproc.pdf.engine import Matrix, matrix_of
from docproc.pdf.fonts import Fonts, with_lone_capitals
from docproc.pdf.spans import items_of
from docproc.sketch import Colour, Glyph
from docproc.sketch.recognise import UNKNOWN

MIN_SLANT = 0.12
"""The tangent of the shear from which upright letters look italic."""
NOMINAL_INK_EM = (-0.7, 0.0)
"""Top and bottom for a glyph of an OCR layer, whose font may draw nothing."""


def _characters(span: Any) -> list[tuple[float, float, int, str]]:
    """Position, glyph number and text. A ligature's further letters come as items without a glyph."""
    found: list[tuple[float, float, int, str]] = []
    for x, y, number, code in items_of(span):
        text = chr(code) if 0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF else UNKNOWN
        if number >= 0:
            found.append((x, y, number, text))
        elif found:
            found[-1] = (*found[-1][:3], found[-1][3] + text)
    return found


class TextReader:
    """Reads the text objects of one page in paint order."""

    def __init__(self, fonts: Fonts) -> None:
        self._fonts = fonts
        self._after_space = False

    def read(self, text: Any, matrix: Matrix, clip: Box, colour: Colour, order: int, hidden: bool) -> list[Glyph]:
        """The glyphs whose centres the clip lets through. A hidden one counts even if its font draws nothing."""
        glyphs: list[Glyph] = []
        span = text.head
        while span:
            glyphs += self._read_span(span, matrix, clip, colour, order, hidden)
            span = span.next
        return glyphs

    def _read_span(self, span: Any, matrix: Matrix, clip: Box, colour: Colour, order: int, hidden: bool) -> list[Glyph]:
        ma, mb, mc, md, me, mf = matrix
        ta, tb, tc, td, _, _ = matrix_of(span.trm)
        font = self._fonts.of(span.font, mirrored=(ta * td - tb * tc) * (ma * md - mb * mc) > 0)
        (ta, tb), (tc, td) = (ta * font.em[0], tb * font.em[0]), (tc * font.em[1], td * font.em[1])
        # (a, b) is one em along the baseline and (c, d) one em down from it.
        a, b, c, d = ta * ma + tb * mc, ta * mb + tb * md, -(tc * ma + td * mc), -(tc * mb + td * md)
        along = math.hypot(a, b)
        size = abs(a * d - b * c) / along if along else 0.0
        if not size:
            return []
        angle = round(math.degrees(math.atan2(-b, a)), 1) % 360
        italic = font.italic or abs(a * c + b * d) / along / size > MIN_SLANT
        level = not b and not c and a > 0 and d > 0
        left, top, right, bottom = clip
        glyphs = []
        characters = _characters(span)
        letters = with_lone_capitals([font.letter(number, claimed) for _, _, number, claimed in characters])
        for (u, v, _, claimed), letter in zip(characters, letters, strict=True):
            says, ink = (claimed, None) if hidden else (letter.text, letter.ink)
            if says.isspace() or not says or not (ink or hidden):
                self._after_space = self._after_space or letter.advance > 0
                continue
            x0, y0, x1, y1 = ink or (0.0, NOMINAL_INK_EM[0], letter.advance, NOMINAL_INK_EM[1])
            x, y = ma * u + mc * v + me, mb * u + md * v + mf
            if level:
                box = Box(x + a * x0, y + d * y0, x + a * x1, y + d * y1)
            else:
                box = bounds((x + a * s + c * t, y + b * s + d * t) for s in (x0, x1) for t in (y0, y1))
            if 2 * left <= box[0] + box[2] <= 2 * right and 2 * top <= box[1] + box[3] <= 2 * bottom:
                glyphs.append(
                    Glyph(
                        says,
                        box,
                        (x, y),
                        letter.advance * along,
                        size,
                        angle,
                        font.bold,
                        italic,
                        font.name,
                        colour,
                        self._after_space,
                        order,
                        "text",
                        () if hidden else letter.candidates,
                    )
                )
            self._after_space = False
        return glyphs
