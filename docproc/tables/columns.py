"""Where the columns part, from upright rules and from the white space that the rows agree on."""

from bisect import bisect
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from docproc.geometry import Box, runs
from docproc.tables.phrases import Band, Phrase, box_of, joined
from docproc.tables.rules import Rules

MIN_LONE_GAP_EM = 1.0
"""A gap that a single row has must be this wide to part columns."""
MIN_RULE_SPACING_EM = 0.6
MIN_TIGHT_GAP_EM = 0.36
MIN_RULED_SHARE = 0.6
MAX_OVERHANG_EM = 0.15
MAX_MISALIGNMENT_EM = 0.45
MIN_HEADING_GAP_SPACES = 1.25

Extents = list[tuple[float, float]]
"""From where to where each column's own text reaches."""


class Gutter(NamedTuple):
    x: float
    left: float
    """The white space around x."""
    right: float
    ruled: bool = False


class _Gap(NamedTuple):
    left: float
    right: float
    in_header: bool
    before_value: bool
    in_sentence: bool


def _gaps(band: Band, in_header: bool) -> list[_Gap]:
    return [
        _Gap(a.box.x1, b.box.x0, in_header, b.is_value, a.text[-1:].islower() and b.text[:1].islower())
        for a, b in pairwise(band)
        if a.box.x1 < b.box.x0
    ]


def _ruled_gutters(bands: list[Band], rules: Rules, em: float) -> list[Gutter]:
    """Upright rules with text on both sides, and some text between each and the next."""
    phrases = [phrase for band in bands for phrase in band]
    heights = [band[0].box.centre[1] for band in bands]
    inner = [rule for rule in rules.upright if any(map(rule.passes, heights))]
    gutters: list[Gutter] = []
    for group in runs(inner, lambda a, b: b.at - a.at > MIN_RULE_SPACING_EM * em):
        x = max(group, key=lambda rule: rule.length).at
        beside = [band for band, y in zip(bands, heights, strict=True) if any(rule.passes(y) for rule in group)]
        crossing = sum(any(p.box.x0 < x - 0.3 * em and p.box.x1 > x + 0.3 * em for p in band) for band in bands)
        if all(rule.shade for rule in group) and crossing > len(beside):
            continue
        previous = gutters[-1].x if gutters else -np.inf
        if any(previous < p.box.centre[0] < x for p in phrases) and any(p.box.centre[0] > x for p in phrases):
            gutters.append(Gutter(x, x, x, ruled=True))
    return gutters


def _is_gutter(waiting: list[_Gap], support: int, crossing: int, em: float) -> bool:
    """`waiting` are the gaps here that no other gutter runs through; `crossing` counts body rows with text here."""
    wide = [gap for gap in waiting if gap.right - gap.left >= MIN_LONE_GAP_EM * em]
    if any(gap.in_header for gap in waiting) and len(waiting) > 1:
        return support > crossing
    if not crossing:
        return bool(wide) or len(waiting) > 2 or support == len(waiting)
    firm = [gap for gap in waiting if gap in wide or not gap.in_sentence]
    return len(firm) > max(crossing, 1) or (bool(wide) and support > 4 * crossing and any(g.in_header for g in wide))


def _white_gutters(head: list[Band], body: list[Band], known: list[Gutter], em: float) -> list[Gutter]:
    """Every gap in a row asks for a gutter. The place that serves most gaps and cuts least text is taken first."""
    gaps = [gap for band in head for gap in _gaps(band, True)] + [gap for band in body for gap in _gaps(band, False)]
    if not gaps:
        return []
    edges = np.unique([x for band in head + body for phrase in band for x in phrase.box[::2]])
    places = (edges[:-1] + edges[1:]) / 2

    def covered(spans: list[tuple[float, ...]]) -> "np.typing.NDArray[np.bool_]":
        ends = np.array(spans).reshape(-1, 2)
        inside: np.typing.NDArray[np.bool_] = (ends[:, :1] < places) & (places < ends[:, 1:])
        return inside

    open_at = covered([(gap.left, gap.right) for gap in gaps])
    crossing = covered([p.box[::2] for band in body if len(band) > 1 for p in band]).sum(0)
    # Headings and wrapped lines may run across a gutter, but a place that they leave free is better.
    grazing = covered([p.box[::2] for band in head + [band for band in body if len(band) == 1] for p in band]).sum(0)
    lone_text = covered([band[0].box[::2] for band in body if len(band) == 1]).sum(0)
    support = open_at.sum(0)
    waiting = np.array([not any(gap.left - 1 < g.x < gap.right + 1 for g in known) for gap in gaps])
    found: list[Gutter] = []
    untried = np.ones(len(places), bool)
    while (served := open_at[waiting].sum(0) * untried).any():
        merit = np.where(served > 0, served + 0.01 * support - 2.0 * crossing - 0.3 * grazing, -np.inf)
        ties = runs(np.flatnonzero(merit == merit.max()).tolist(), lambda a, b: b - a > 1)
        best = max(ties, key=lambda run: edges[run[-1] + 1] - edges[run[0]])
        untried[best] = False
        here = [gaps[index] for index in np.flatnonzero(open_at[:, best[0]] & waiting)]
        against = crossing[best[0]] + (lone_text[best[0]] if len(here) < 3 else 0)
        if _is_gutter(here, support[best[0]], against, em):
            left, right = float(edges[best[0]]), float(edges[best[-1] + 1])
            if not known or _parts_ruled_column(here, crossing[best[0]] + lone_text[best[0]], head, body, known):
                found.append(Gutter((left + right) / 2, left, right))
                waiting &= ~open_at[:, best[0]]
    return found


def _parts_ruled_column(
    gaps: list[_Gap], crossing: int, head: list[Band], body: list[Band], ruled: list[Gutter]
) -> bool:
    """Where rules part the columns, white space has to be plain to do so as well."""
    xs = [gutter.x for gutter in ruled]
    index = bisect(xs, gaps[0].left)
    rows = sum(any(bisect(xs, phrase.box.centre[0]) == index for phrase in band) for band in body)
    if len(gaps) < max(2, MIN_RULED_SHARE * (rows - crossing)) or crossing > 0.25 * rows:
        return False
    before_values = sum(gap.before_value for gap in gaps) > max(2, 0.8 * len(gaps))
    return any(gap.in_header for gap in gaps) or not head or (before_values and (index == 0 or len(ruled) < 2))


def _is_inside_cells(gutter: Gutter, others: list[Gutter], head: list[Band], body: list[Band], em: float) -> bool:
    """Parts of one value may be aligned by themselves, as in "12  (3.4)". One heading then stands over both."""
    if gutter.ruled or not head:
        return False
    left = max((other.x for other in others if other.x < gutter.x), default=-np.inf)
    right = min((other.x for other in others if other.x > gutter.x), default=np.inf)
    over = [p for band in head for p in band if left < p.box.x0 and p.box.x1 < right]
    if not over or (any(p.box.x1 < gutter.x for p in over) and any(p.box.x0 > gutter.x for p in over)):
        return False
    pairs = [(a, b) for band in body for a, b in pairwise(band) if left < a.box.x1 <= gutter.x <= b.box.x0 < right]
    narrow = gutter.right - gutter.left < MIN_LONE_GAP_EM * em
    straddled = any(p.box.x0 < gutter.x < p.box.x1 for p in over)
    bracketed = bool(pairs) and all(b.text.startswith(("(", "[", "±", "*")) for _, b in pairs)
    close = all(b.box.x0 - a.box.x1 < 1.5 * MIN_LONE_GAP_EM * em for a, b in pairs)
    return (bracketed and (straddled or narrow)) or (narrow and close and not all(b.is_value for _, b in pairs))


def _without_heading_columns(gutters: list[Gutter], head: list[Band], body: list[Band]) -> list[Gutter]:
    """A short group heading can stand in the gutter between its two columns. It makes no column of its own."""
    if len(head) < 2:
        return gutters
    lower = [phrase.box.centre[0] for band in [head[-1], *body] for phrase in band]
    groups = runs(gutters, lambda a, b: a.ruled or b.ruled or any(a.x < x < b.x for x in lower))
    merged = (Gutter((group[0].x + group[-1].x) / 2, group[0].left, group[-1].right) for group in groups)
    return [group[0] if len(group) == 1 else one for group, one in zip(groups, merged, strict=True)]


def find_gutters(head: list[Band], body: list[Band], rules: Rules, em: float) -> list[Gutter]:
    ruled = _ruled_gutters(head + body, rules, em)
    gutters = sorted(ruled + _white_gutters(head, body, ruled, em))
    for gutter in list(gutters):
        if _is_inside_cells(gutter, gutters, head, body, em):
            gutters.remove(gutter)
    return _without_heading_columns(gutters, head, body)


def _cut_at_gutters(phrase: Phrase, gutters: list[Gutter], lone: bool, em: float) -> list[Phrase]:
    """Full cells can come as close to each other as words do."""
    line = phrase.line
    crossed = [gutter for gutter in gutters if phrase.box.x0 < gutter.x < phrase.box.x1 and not gutter.ruled]
    if not line or not phrase.level or not crossed:
        return [phrase]
    spaces = sorted(b.begin - a.end for a, b in pairwise(line.words))

    def apart(a: int, b: int) -> bool:
        left, right = line.words[a], line.words[b]
        if not any(left.box.x1 < g.right + 0.1 * em and right.box.x0 > g.left - 0.1 * em for g in crossed):
            return False
        gap = right.begin - left.end
        numbers = all(Phrase.of(line.part([word])).is_number for word in (left, right))
        stands_out = gap > MIN_TIGHT_GAP_EM * em and (len(spaces) < 2 or gap > 1.25 * spaces[0])
        return numbers or (stands_out and not lone)

    return [Phrase.of(line.part([line.words[i] for i in run])) for run in runs(range(len(line.words)), apart)]


def in_columns(band: Band, gutters: list[Gutter], em: float) -> Band:
    """The band with one phrase a cell, and each phrase's columns set."""
    xs = [gutter.x for gutter in gutters]
    placed: Band = []
    for phrase in (part for whole in band for part in _cut_at_gutters(whole, gutters, len(band) == 1, em)):
        slack = min(MAX_OVERHANG_EM * em, phrase.box.width / 2)
        phrase.first, phrase.last = bisect(xs, phrase.box.x0 + slack), bisect(xs, phrase.box.x1 - slack)
        before = placed[-1] if placed else None
        if before and before.last >= phrase.first:
            if before.first < before.last == phrase.first:
                before.last -= 1
            elif before.last < phrase.last:
                phrase.first = before.last + 1
            elif before.level and phrase.level:
                phrase = joined(placed.pop(), phrase)
        placed.append(phrase)
    return placed


def column_extents(bands: list[Band], gutters: list[Gutter]) -> Extents:
    whole = box_of([phrase for band in bands for phrase in band])
    extents = []
    for column, limits in enumerate(pairwise([whole.x0, *(gutter.x for gutter in gutters), whole.x1])):
        own = [phrase for band in bands for phrase in band if phrase.first == phrase.last == column]
        extents.append((box_of(own).x0, box_of(own).x1) if own else limits)
    return extents


def _aligned_column(box: Box, extents: Extents, em: float) -> int | None:
    """The column whose text this stands flush with or centred over, and which holds most of it."""
    for column, (left, right) in enumerate(extents):
        shifts = box.x0 - left, box.x1 - right, box.centre[0] - (left + right) / 2
        others = [min(b, box.x1) - max(a, box.x0) for a, b in extents if (a, b) != (left, right)]
        if min(map(abs, shifts)) < MAX_MISALIGNMENT_EM * em and max(others, default=0) <= 0:
            return column
    return None


def _cut_over_columns(phrase: Phrase, extents: Extents, space: float, em: float) -> list[Phrase] | None:
    """The phrase as one heading for each column under it, if its words part that way."""
    words = phrase.words
    if phrase.line is None or not phrase.level:
        return None
    for count in range(len(words), 0, -1):
        part = Phrase.of(phrase.line.part(words[:count]))
        if (column := _aligned_column(part.box, extents, em)) is not None:
            part.first = part.last = column
            if count == len(words):
                return [part]
            if words[count].begin - words[count - 1].end > MIN_HEADING_GAP_SPACES * space:
                rest = _cut_over_columns(Phrase.of(phrase.line.part(words[count:])), extents, space, em)
                if rest and rest[0].first == column + 1:
                    return [part, *rest]
    return None


def headings_in_columns(band: Band, gutters: list[Gutter], extents: Extents, space: float, em: float) -> Band:
    """As `in_columns`. Headings are wider than the values under them, so they may overhang a gutter or nearly touch."""
    placed: Band = []
    for phrase in in_columns(band, gutters, em):
        parts = _cut_over_columns(phrase, extents, space, em) if phrase.first < phrase.last else None
        inside = parts and phrase.first <= parts[0].first and parts[-1].last <= phrase.last
        placed += parts if parts and inside else [phrase]
    return placed
