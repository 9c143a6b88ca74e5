"""Words and lines, and their text with scripts and emphasis marked up."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from docproc.document.markup import escape
from docproc.geometry import Box, enclose, runs
from docproc.sketch.marks import Glyph

Script = Literal["", "sub", "sup"]

_RAISED_SIGNS = {"◦": "°", "∘": "°", "○": "°", "˚": "°", "º": "°", "°": "°", "′": "′", "″": "″", "’": "’"}
"""Signs that are raised by nature. Fonts without them make do with a superscript."""


class Run(NamedTuple):
    """Text in one style."""

    text: str
    script: Script = ""
    bold: bool = False
    italic: bool = False


@dataclass(slots=True, eq=False)
class Word:
    glyphs: list[Glyph]
    scripts: list[Script]
    """One for each glyph."""
    box: Box
    """Around the ink."""
    text: str
    """Plain, with scripts flattened."""
    begin: float
    """Where the pen starts and ends along the baseline: x for level text."""
    end: float

    def from_glyph(self, index: int) -> "Word":
        """The word without its first `index` glyphs."""
        if not index:
            return self
        glyphs = self.glyphs[index:]
        begin = self.begin + math.dist(self.glyphs[0].start, glyphs[0].start)
        text = "".join(glyph.text for glyph in glyphs)
        return Word(glyphs, self.scripts[index:], enclose(glyph.box for glyph in glyphs), text, begin, self.end)

    def runs(self) -> list[Run]:
        found: list[Run] = []
        text, style = "", None
        for glyph, script in zip(self.glyphs, self.scripts, strict=True):
            sign = _RAISED_SIGNS.get(glyph.text) if script == "sup" else None
            this = ("" if sign else script, glyph.bold, glyph.italic)
            if this != style:
                if style:
                    found.append(Run(text, *style))
                text, style = "", this
            text += sign or glyph.text
        return [*found, Run(text, *style)] if style else found


@dataclass(slots=True, eq=False)
class Line:
    words: list[Word]
    baseline: float
    """Across the writing direction: y for level text."""
    size: float
    """Of the text on the baseline."""
    angle: float
    box: Box
    """Around the ink."""
    text: str
    """Plain, with scripts flattened."""

    @classmethod
    def of(cls, words: list[Word], baseline: float, size: float, angle: float = 0.0) -> "Line":
        return cls(words, baseline, size, angle, enclose(w.box for w in words), " ".join(w.text for w in words))

    @property
    def glyphs(self) -> list[Glyph]:
        return [glyph for word in self.words for glyph in word.glyphs]

    @property
    def marked(self) -> str:
        return mark_up(runs_of(self.words))

    def part(self, words: list[Word]) -> "Line":
        """Some of its words as a line of their own."""
        return Line.of(words, self.baseline, self.size, self.angle)

    def split(self, gap_em: float) -> list["Line"]:
        """Cut at every gap between words that is wider than this."""
        parts = runs(self.words, lambda left, right: right.begin - left.end > gap_em * self.size)
        return [self] if len(parts) == 1 else [self.part(words) for words in parts]


def space_between(left: Run, right: Run) -> Run:
    """A space has the styles that its neighbours share, so that it does not cut them."""
    script = left.script if left.script == right.script else ""
    return Run(" ", script, left.bold and right.bold, left.italic and right.italic)


def runs_of(words: Iterable[Word]) -> list[Run]:
    found: list[Run] = []
    for word in words:
        own = word.runs()
        if found:
            found.append(space_between(found[-1], own[0]))
        found += own
    return found


def mark_up(runs: Sequence[Run], emphasis: bool = True) -> str:
    """Properly nested markup, with bold outermost and scripts innermost."""
    return _nest(runs, 2 if emphasis else 0)


def _nest(runs: Sequence[Run], depth: int) -> str:
    def tag_of(run: Run) -> str:
        return (run.script, "i" if run.italic else "", "b" if run.bold else "")[depth]

    parts = []
    for tag, group in groupby(runs, tag_of):
        alike = list(group)
        inner = _nest(alike, depth - 1) if depth else escape("".join(run.text for run in alike))
        parts.append(f"<{tag}>{inner}</{tag}>" if tag else inner)
    return "".join(parts)
