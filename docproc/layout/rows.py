"""Mend the lines of running text that wide spaces, tabs or a drop capital have cut."""

import re
from dataclasses import replace
from itertools import pairwise

from docproc.geometry import Box, runs
from docproc.layout.captions import LABEL
from docproc.sketch import Glyph, Image, Shape, Sketch
from docproc.sketch.words import Line, Script, Word

MAX_STRETCHED_SPACE_EM = 4.0
MAX_LIST_SPACE_EM = 2.6
MIN_LIST_PIECES = 4
MAX_TAB_EM = 3.6
MAX_ICON_GAP_EM = 2.4
MIN_ICON_PT = 5.0
MAX_ICONS = 2000
MAX_NEIGHBOUR_PITCH_EM = 2.4
MIN_DROP_CAP_SIZES = 1.8
MAX_DROP_CAP_GAP_EM = 1.2

MARKER = re.compile(
    r"[•●○◦▪■□▸►‣∙·*†‡§–—-]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|\[\d{1,3}\]|\d{1,2}(?:\.\d{1,2}){1,3}\.?|[A-Z]\.|[IVX]{1,4}\."
)
"""What opens a list item, a reference or a numbered heading."""


def as_script(word: Word, script: Script) -> Word:
    return replace(word, scripts=[script] * len(word.glyphs))


def _joined(left: Line, right: Line) -> Line:
    main = max(left, right, key=lambda line: len(line.text))
    return Line.of(left.words + right.words, main.baseline, main.size)


def _bridged(left: Line, right: Line, lines: list[Line]) -> bool:
    """Whether the line above or below runs across the gap, which is then no gutter."""
    return any(
        0.5 * left.size < abs(other.baseline - left.baseline) < MAX_NEIGHBOUR_PITCH_EM * left.size
        and other.box.x0 < left.box.x1 - 0.3 * left.size
        and other.box.x1 > right.box.x0 + 0.3 * left.size
        and abs(other.size - left.size) < 0.1 * left.size
        for other in lines
    )


def _gap_em(left: Line, right: Line) -> float:
    return (right.words[0].begin - left.words[-1].end) / max(left.size, right.size)


def _holds_icon(left: Line, right: Line, icons: list[Box]) -> bool:
    gap = Box(left.box.x1, left.box.y0, right.box.x0, left.box.y1)
    return (
        len(left.words) > 1 and _gap_em(left, right) < MAX_ICON_GAP_EM and any(gap.holds(icon.centre) for icon in icons)
    )


def _follows_marker(left: Line, right: Line, in_sequence: bool) -> bool:
    if _gap_em(left, right) > MAX_TAB_EM or sum(map(str.isalpha, right.text)) < 3 or LABEL.match(right.text):
        return False
    label = LABEL.match(left.text)
    if (in_sequence and MARKER.fullmatch(left.text)) or (label and label.end() >= len(left.text) - 2):
        return True
    numeral = left.text.isdigit() and len(left.text) <= 3
    return (
        in_sequence
        and numeral
        and (len(right.words) > 1 or right.words[0].glyphs[0].bold)
        and _gap_em(left, right) < 0.6 * MAX_TAB_EM
    )


def _evenly_spread(row: list[Line]) -> bool:
    """A justified line of a few long words falls into single words with equal gaps."""
    gaps = [_gap_em(left, right) for left, right in pairwise(row)]
    words = all(len(line.words) == 1 for line in row[1:]) and sum(line.text[0].islower() for line in row) > 1
    return len(gaps) > 1 and words and max(gaps) - min(gaps) < 0.1 and max(gaps) < 2 * MAX_STRETCHED_SPACE_EM


def _is_loose_list(row: list[Line]) -> bool:
    """A justified line of keywords, whose spaces are wider after the semicolons than between the words."""
    return (
        len(row) >= MIN_LIST_PIECES
        and sum(line.text.endswith(";") for line in row) > 1
        and all(len(line.words) <= 2 for line in row)
        and all(_gap_em(left, right) < MAX_LIST_SPACE_EM for left, right in pairwise(row))
    )


def join_rows(lines: list[Line], sketch: Sketch) -> list[Line]:
    """`lines` are the level lines of the Sketch."""
    position = {glyph: index for index, glyph in enumerate(sketch.glyphs)}
    marks: list[Shape | Image] = [*sketch.shapes[:MAX_ICONS], *sketch.images[:MAX_ICONS]]
    icons = [mark.box for mark in marks if MIN_ICON_PT < min(mark.box.width, mark.box.height) < 3 * MIN_ICON_PT]

    def in_sequence(left: Line, right: Line) -> bool:
        last, first = position.get(left.words[-1].glyphs[-1]), position.get(right.words[0].glyphs[0])
        return last is None or first is None or 0 < first - last <= 3

    def belong_together(left: Line, right: Line) -> bool:
        if not 0 < _gap_em(left, right) < MAX_STRETCHED_SPACE_EM:
            return False
        follows = in_sequence(left, right)
        alike = follows and abs(left.size - right.size) < 0.35 * left.size
        return _follows_marker(left, right, follows) or (
            alike and (_bridged(left, right, lines) or _holds_icon(left, right, icons))
        )

    lines = _with_raised_marks(lines, position, icons)
    # A loose line can be bridged by one that was itself mended.
    for _ in range(2):
        mended: list[Line] = []
        ordered = sorted(lines, key=lambda line: line.baseline)
        for row in runs(ordered, lambda a, b: b.baseline - a.baseline > 0.2 * min(a.size, b.size)):
            row.sort(key=lambda line: line.box.x0)
            spread = _evenly_spread(row) or _is_loose_list(row)
            mended.append(row[0])
            for line in row[1:]:
                # The gutter can be just as wide as the spaces of a loose line beside it.
                if (spread and in_sequence(mended[-1], line)) or belong_together(mended[-1], line):
                    mended[-1] = _joined(mended[-1], line)
                else:
                    mended.append(line)
        if len(mended) == len(lines):
            break
        lines = mended
    return _with_inner_scripts(lines)


def _with_inner_scripts(lines: list[Line]) -> list[Line]:
    """The middle word of a long subscript is too far from any letter to have joined its line."""
    hosts = {line: line for line in lines if len(line.words) > 3}
    rest = []
    for line in [line for line in lines if line not in hosts]:
        x = line.box.centre[0]
        around = (o for o in hosts if o.box.x0 < x < o.box.x1 and abs(line.baseline - o.baseline) < 0.45 * o.size)
        host = next((other for other in around if line.size < 0.9 * other.size), None)
        if host is None:
            rest.append(line)
            continue
        script: Script = "sub" if line.baseline > host.baseline else "sup"
        words = hosts[host].words + [as_script(word, script) for word in line.words]
        hosts[host] = host.part(sorted(words, key=lambda word: word.begin))
    return [*hosts.values(), *rest]


def _with_raised_marks(lines: list[Line], position: dict[Glyph, int], icons: list[Box]) -> list[Line]:
    """A footnote's or affiliation's mark can be a tab away from its text, and an author's behind an icon."""
    painted = sorted(lines, key=lambda line: position.get(line.words[0].glyphs[0], -1))
    joined = painted[:1]
    for right in painted[1:]:
        left = joined[-1]
        mark, text = (left, right) if left.size < right.size else (right, left)
        raised = 0.15 < (text.baseline - mark.baseline) / text.size < 0.6 and mark.size < 0.9 * text.size
        if (
            raised
            and len(mark.text) <= 5
            and len(text.words) > 1
            and 0 < _gap_em(left, right) < MAX_ICON_GAP_EM
            and (mark is left or _holds_icon(left, right, icons))
        ):
            lifted = [as_script(word, "sup") for word in mark.words]
            joined[-1] = text.part(lifted + text.words if mark is left else text.words + lifted)
        else:
            joined.append(right)
    return joined


def join_drop_capitals(lines: list[Line]) -> list[Line]:
    """Set a drop capital into its first line, and let the lines beside it start where it does."""
    lines = [part for line in lines for part in _capital_cut_off(line)]
    for capital in [line for line in lines if len(line.text) == 1 and line.text.isupper()]:
        beside = [
            line
            for line in lines
            if capital.size > MIN_DROP_CAP_SIZES * line.size
            and capital.box.y0 < line.baseline < capital.box.y1 + 0.5 * line.size
            and -0.5 < (line.box.x0 - capital.box.x1) / line.size < MAX_DROP_CAP_GAP_EM
            and len(line.words) > 2
        ]
        if len(beside) < 2:
            continue
        first = min(beside, key=lambda line: line.baseline)
        opened = _with_capital(first, capital.words[0].glyphs[0])
        moved = {line: replace(line, box=line.box._replace(x0=capital.box.x0)) for line in beside}
        moved[first] = replace(opened, box=first.box._replace(x0=capital.box.x0))
        lines = [moved.get(line, line) for line in lines if line is not capital]
    return lines


def _capital_cut_off(line: Line) -> list[Line]:
    """A two-line capital can be small enough to have joined the line on whose baseline it stands."""
    word = line.words[0]
    first, last = word.glyphs[0], line.words[-1].glyphs[-1]
    if (
        len(line.words) < 3
        or first.size < MIN_DROP_CAP_SIZES * line.words[1].glyphs[0].size
        or not first.text.isupper()
    ):
        return [line]
    capital = Word([first], [""], first.box, first.text, word.begin, word.begin + first.advance)
    words = [word.from_glyph(1), *line.words[1:]] if len(word.glyphs) > 1 else line.words[1:]
    return [
        Line.of([capital], line.baseline, first.size),
        Line.of(words, line.baseline, max(last.size, words[0].glyphs[0].size)),
    ]


def _with_capital(line: Line, capital: Glyph) -> Line:
    word = line.words[0]
    glyph = replace(word.glyphs[0], text=capital.text)
    if capital.text in "AI" and word.glyphs[0].space_before:
        words = [Word([glyph], [""], word.box, glyph.text, word.begin, word.begin), *line.words]
    else:
        opened = replace(word, glyphs=[glyph, *word.glyphs], scripts=["", *word.scripts], text=glyph.text + word.text)
        words = [opened, *line.words[1:]]
    return line.part(words)
