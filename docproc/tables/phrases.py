"""The pieces that cells are made of: words that stand close together on one line."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from docproc.geometry import Box, enclose, runs
from docproc.layout.rows import as_script
from docproc.sketch.lines import MAX_SCRIPT_SIZE
from docproc.sketch.words import Line, Word
from docproc.tables.rules import Rule, Rules, merged

MIN_SPACE_EM = 0.22
MAX_SPACE_EM = 0.62
MAX_TYPEWRITER_SPACE_EM = 0.95
SAME_BAND_EM = 0.27
ASCENT_EM = 0.68
DESCENT_EM = 0.12
MIN_LEADER_DOTS = 4
MAX_SCRIPT_LETTERS = 3

_DOTS = frozenset(".…·․")
_TYPED_RULE = re.compile(r"[-_=─—–]{8,}")
_BULLET = re.compile(r"[•●○◦▪■□▸►‣∙\uf000-\uf8ff]")
_JOINS_NEXT = re.compile(r"[$€£<>≤≥~±×=]|.*[±×=]")
_JOINS_PREVIOUS = re.compile(r"[±×=].*|%")
_NUMBER = r"[-−–+<>≤≥~≈$€£\s]*\d[\d.,·\s]*|[-−–+<>]?\s?[.]\d+"
_VALUE = re.compile(rf"(?:{_NUMBER})(?:[-−–±×/:()\[\]%*†‡;,.\s\d+<>]|[eE][-−+]?\d)*[a-zA-Z%*]{{0,2}}")
_NO_VALUE = re.compile(r"[-−–—+*#†‡]{1,3}|n[./]?\s?[adrs]\.?|\.{2,3}|…", re.IGNORECASE)


@dataclass(eq=False)
class Phrase:
    """Text on one line, or a drawing if it has none."""

    box: Box
    """For level text, of a height that does not depend on its letters."""
    line: Line | None = None
    first: int = 0
    """The columns that it takes up, once they are known."""
    last: int = 0

    @classmethod
    def of(cls, line: Line) -> "Phrase":
        if line.angle:
            return cls(line.box, line)
        top, bottom = line.baseline - ASCENT_EM * line.size, line.baseline + DESCENT_EM * line.size
        return cls(Box(line.box.x0, top, line.box.x1, bottom), line)

    @property
    def level(self) -> bool:
        return self.line is not None and not self.line.angle

    @property
    def baseline(self) -> float:
        return self.line.baseline if self.line and self.level else self.box.centre[1]

    @property
    def words(self) -> list[Word]:
        return self.line.words if self.line else []

    @cached_property
    def text(self) -> str:
        """Without superscripts, which are mostly footnote marks."""
        words = ("".join(g.text for g, s in zip(w.glyphs, w.scripts, strict=True) if s != "sup") for w in self.words)
        return " ".join(filter(None, words)) or (self.line.text if self.line else "")

    @cached_property
    def is_number(self) -> bool:
        return bool(_VALUE.fullmatch(self.text))

    @cached_property
    def is_value(self) -> bool:
        """A number, or what stands in for one."""
        return self.is_number or bool(_NO_VALUE.fullmatch(self.text))

    @property
    def bold(self) -> bool:
        return bool(self.words) and all(word.glyphs[0].bold for word in self.words if word.text[0].isalnum())

    def shares_column(self, other: "Phrase") -> bool:
        return self.first <= other.last and other.first <= self.last


Band = list[Phrase]
"""The phrases on one baseline, from left to right."""


def box_of(phrases: list[Phrase]) -> Box:
    return enclose(phrase.box for phrase in phrases)


def text_size(lines: list[Line]) -> float:
    return median(line.size for line in lines)


def usual_space(phrases: list[Phrase], em: float) -> float:
    spaces = sorted(b.begin - a.end for phrase in phrases for a, b in pairwise(phrase.words) if a.text[-1].isalpha())
    return max(spaces[len(spaces) // 3] if spaces else 0.0, MIN_SPACE_EM * em)


def bands_of(phrases: list[Phrase], em: float) -> list[Band]:
    bands: list[Band] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.baseline):
        if not bands or phrase.baseline - bands[-1][len(bands[-1]) // 2].baseline > SAME_BAND_EM * em:
            bands.append([])
        bands[-1].append(phrase)
    return [sorted(band, key=lambda phrase: phrase.box.x0) for band in bands]


def typed_rules(lines: list[Line], em: float) -> list[Rule]:
    """Rules that are rows of dashes or dots."""
    pieces = [
        Rule(word.box.centre[1], word.box.x0, word.box.x1)
        for line in lines
        for word in line.words
        if not line.angle and (_TYPED_RULE.fullmatch(word.text) or _is_dotted_rule(line))
    ]
    return merged(pieces, em)


def _is_dotted_rule(line: Line) -> bool:
    return line.text[0] in _DOTS and len(line.text) > 20 and _DOTS.issuperset(line.text.replace(" ", ""))


def _without_leaders(line: Line) -> list[list[Word]]:
    """The runs of words between leader dots and typed rules."""
    if line.text.count(".") + 3 * line.text.count("…") < MIN_LEADER_DOTS and not _TYPED_RULE.search(line.text):
        return [line.words]
    parts: list[list[Word]] = [[]]
    for group in runs(line.words, lambda a, b: not _DOTS.issuperset(a.text + b.text)):
        word = group[0]
        kept = len(word.glyphs)
        while kept and word.glyphs[kept - 1].text in _DOTS:
            kept -= 1
        tail = "".join(glyph.text for glyph in word.glyphs[kept:]) + "".join(other.text for other in group[1:])
        if _TYPED_RULE.fullmatch(word.text):
            parts.append([])
        elif len(tail) + 2 * tail.count("…") < MIN_LEADER_DOTS:
            parts[-1] += group
        else:
            parts[-1] += [word_part(word, 0, kept)] if kept else []
            parts.append([])
    return [words for words in parts if words]


def word_part(word: Word, start: int, stop: int) -> Word:
    """Some glyphs of a level word."""
    glyphs = word.glyphs[start:stop]
    begin, end = glyphs[0].start[0], glyphs[-1].start[0] + glyphs[-1].advance
    text = "".join(glyph.text for glyph in glyphs)
    return Word(glyphs, word.scripts[start:stop], enclose(glyph.box for glyph in glyphs), text, begin, end)


def _is_typewritten(line: Line) -> bool:
    glyphs = line.glyphs
    return any(not g.text.isdigit() for g in glyphs) and all(abs(g.advance / g.size - 0.6) < 0.01 for g in glyphs)


def _cut_at_rules(word: Word, walls: list[float]) -> list[Word]:
    """Text that fills its cell can touch its neighbour's across the rule."""
    if not any(word.box.x0 < x < word.box.x1 for x in walls):
        return [word]
    cuts = [i + 1 for i, (a, b) in enumerate(pairwise(word.glyphs)) if any(a.box.x1 < x < b.box.x0 for x in walls)]
    return [word_part(word, start, stop) for start, stop in pairwise([0, *cuts, len(word.glyphs)])]


def _split(line: Line, rules: Rules) -> list[Line]:
    if line.angle:
        return [] if _is_dotted_rule(line) else [line]
    y = line.baseline - 0.3 * line.size
    walls = [r.at for r in rules.upright if line.box.x0 < r.at < line.box.x1 and r.passes(y)]
    space = (MAX_TYPEWRITER_SPACE_EM if len(line.words) > 1 and _is_typewritten(line) else MAX_SPACE_EM) * line.size

    def apart(a: Word, b: Word) -> bool:
        return b.begin - a.end > space or any(a.box.x1 - 0.5 < x < b.box.x0 + 0.5 for x in walls)

    stretches = ([part for word in words for part in _cut_at_rules(word, walls)] for words in _without_leaders(line))
    return [line.part(group) for words in stretches for group in runs(words, apart)]


def joined(left: Phrase, right: Phrase) -> Phrase:
    """Two level phrases of one band as one."""
    main = max((p.line for p in (left, right) if p.line), key=lambda line: (round(line.size), len(line.text)))
    phrase = Phrase.of(main.part(left.words + right.words))
    phrase.first, phrase.last = left.first, max(left.last, right.last)
    return phrase


def _belong_together(left: Phrase, right: Phrase, rules: Rules, em: float) -> bool:
    """A bullet or a sign that is aligned by itself is no cell."""
    if not (left.level and right.level) or rules.upright_between(left.box.x1, right.box.x0, left.box.centre[1]):
        return False
    gap = (right.box.x0 - left.box.x1) / em
    if left.text in ("$", "€", "£"):
        return right.is_number
    if _BULLET.fullmatch(left.text):
        return gap < 2.5 and len(right.text) > 3
    signed = (_JOINS_NEXT.fullmatch(left.text) and right.is_number) or (
        _JOINS_PREVIOUS.fullmatch(right.text) and left.is_number
    )
    return bool(signed) and gap < 2


def _with_stray_scripts(lines: list[Line]) -> list[Line]:
    """A superscript after a subscript, or after a space, can be too far from its letter to have been seen as one."""
    lines = list(lines)
    limit = MAX_SCRIPT_SIZE * text_size(lines) if lines else 0.0
    for small in [x for x in lines if len(x.text) <= MAX_SCRIPT_LETTERS and x.size < limit and not x.angle]:
        for index, line in enumerate(lines):
            if (
                small.size < MAX_SCRIPT_SIZE * line.size
                and 0.2 < (line.baseline - small.baseline) / line.size < 0.65
                and -0.2 < (small.box.x0 - line.box.x1) / line.size < MAX_SPACE_EM
                and not line.angle
            ):
                raised = [as_script(word, "sup") for word in small.words]
                lines[index] = line.part(line.words + raised)
                lines = [other for other in lines if other is not small]
                break
    return lines


def phrases_of(lines: list[Line], rules: Rules, em: float) -> list[Phrase]:
    phrases: list[Phrase] = []
    for band in bands_of([Phrase.of(part) for line in _with_stray_scripts(lines) for part in _split(line, rules)], em):
        phrases.append(band[0])
        for phrase in band[1:]:
            if _belong_together(phrases[-1], phrase, rules, em):
                phrases[-1] = joined(phrases[-1], phrase)
            else:
                phrases.append(phrase)
    return phrases
