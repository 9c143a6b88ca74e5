"""Which lines of a table's body are one wrapped cell, and which start a new row.

The evidence, strongest first: rules, numbers stacked on numbers, line spacing, and how the text reads.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from docproc.geometry import connected_groups
from docproc.tables.columns import Extents
from docproc.tables.phrases import Band, Phrase
from docproc.tables.rules import Rules

MAX_LEADING_EM = 1.8
LEADING_SLACK_EM = 0.11
MIN_RULED_ROWS = 3
MAX_DRAWING_GAP_EM = 1.2

_LEFT_OPEN = re.compile(r"(?:\S[-‐–/]|[,;&+±=×(→]|\b(?:and|or|of|the|in|to|for|with|by|from|at|on|as|per|than))$")
_GOES_ON = re.compile(r"[(±&=×]|(?:and|or|of|to|with)\b")
_LOWER_CASE = re.compile(r"[a-z]{2,}(?![\w-]*[A-Z\d])(?!-)")
_ITEM = re.compile(r"[•●○◦▪■►]|\((?:[ivx]+|[a-h])\) ")


@dataclass(eq=False)
class _Link:
    """Two lines, one over the other, with no rule between."""

    upper: Phrase
    lower: Phrase
    pitch: float
    """In ems."""
    full: bool
    """Whether the lower line's first word would not have fitted on the upper."""
    reads_on: bool
    stacked: bool
    """Whether both are complete values."""


def _is_unclosed(text: str) -> bool:
    return text.count("(") + text.count("[") > text.count(")") + text.count("]")


def _link(upper: Phrase, lower: Phrase, width: float, capitalised: bool, em: float) -> _Link:
    left_open = bool(_LEFT_OPEN.search(upper.text)) and len(upper.text) > 2 and not upper.text.endswith("/+")
    left_open = left_open or _is_unclosed(upper.text) or _is_unclosed(lower.text[::-1].translate({40: 41, 41: 40}))
    goes_on = bool(_GOES_ON.match(lower.text)) and not upper.text.startswith("(") and not _ITEM.match(lower.text)
    goes_on = goes_on and not re.match(r"\([^)]*\)[-\w]", lower.text)
    first_word = lower.words[0].box.width if lower.words else 0.0
    full = upper.box.width + first_word + 0.6 * em > width
    reads_on = left_open or goes_on or (capitalised and bool(_LOWER_CASE.match(lower.text)))
    stacked = upper.is_value and lower.is_value and not reads_on
    return _Link(upper, lower, (lower.baseline - upper.baseline) / em, full, reads_on, stacked)


def _links(body: list[Band], rules: Rules, extents: Extents, em: float) -> list[_Link]:
    # Lower case only marks a wrapped line in a column whose cells do not start with it.
    fullest = max(map(len, body))
    starts = [phrase for band in body if len(band) >= max(2, 0.75 * fullest) for phrase in band]
    lower_case = Counter(phrase.first for phrase in starts if _LOWER_CASE.match(phrase.text))
    totals = Counter(phrase.first for phrase in starts)
    latest: dict[int, Phrase] = {}
    links = []
    for lower in (phrase for band in body for phrase in band):
        upper = latest.get(lower.first)
        columns = range(lower.first, lower.last + 1)
        if upper and all(latest.get(c) is upper or latest.get(c, upper).box.y1 < upper.box.y0 for c in columns):
            x = (max(upper.box.x0, lower.box.x0) + min(upper.box.x1, lower.box.x1)) / 2
            if not rules.level_between(upper.box.centre[1], lower.box.centre[1], x):
                width = extents[upper.last][1] - extents[upper.first][0]
                capitalised = lower_case[lower.first] <= 0.4 * totals[lower.first]
                links.append(_link(upper, lower, width, capitalised, em))
        latest |= dict.fromkeys(columns, lower)
    return links


def _starts_row(band: Band, links: list[_Link]) -> bool:
    """Whether a band is plainly a row of its own, however close it is to the one above."""
    stacked = sum(link.stacked for link in links)
    reading_on = sum(link.reads_on for link in links)
    keyed = band[0].first == 0 and len(band) > 1
    if stacked > reading_on or (stacked > 1 and keyed):
        return True
    return keyed and len(links) == len(band) and not reading_on and sum(link.full for link in links) < len(links)


def _in_ruled_rows(body: list[Band], rules: Rules, by_band: list[list[_Link]]) -> set[_Link]:
    """The links inside rows that rules set apart, if the table is ruled row by row."""
    heights = [band[0].box.centre[1] for band in body]
    cuts = [any(top < rule.at < bottom for rule in rules.level) for top, bottom in pairwise(heights)]
    strips = [[i for i, _ in group] for _, group in groupby(enumerate([False, *cuts]), lambda e: sum(cuts[: e[0]]))]
    boxed = len(rules.upright) > 2

    def is_one_row(strip: list[int]) -> bool:
        plain = [i for i in strip[1:] if any(link.stacked for link in by_band[i]) and _starts_row(body[i], by_band[i])]
        keyed = [i for i in strip if body[i][0].first == 0 and len(body[i]) > 1]
        listed = len(keyed) > 3 and sum(_starts_row(body[i], by_band[i]) for i in keyed) > 0.6 * len(keyed)
        return not plain and not listed

    single = [strip for strip in strips if is_one_row(strip)]
    rows = [strip for strip in single if any(len(body[i]) > 1 for i in strip) or len(strip) > 1]
    if len(rows) < (2 if boxed else MIN_RULED_ROWS) and not (len(strips) == len(single) > 1):
        return set()
    if len(single) < 0.6 * len(strips):
        return set()
    return {link for strip in single for index in strip for link in by_band[index]}


def _leading(body: list[Band], close: list[list[_Link]]) -> float | None:
    """The pitch of wrapped lines, if rows are set further apart than that."""
    pitches = sorted(link.pitch for links in close for link in links if link.pitch > 0.8)
    if not pitches:
        return None
    wrapped = [link.pitch for links in close for link in links if link.reads_on and link.pitch < pitches[0] + 0.25]
    limit = (median(wrapped) if wrapped else pitches[0]) + LEADING_SLACK_EM
    tight = [(band, links) for band, links in zip(body, close, strict=True) if any(x.pitch <= limit for x in links)]
    rows = sum(_starts_row(band, links) for band, links in tight)
    loose = sum(len(band) > 1 and all(x.pitch > limit for x in links) for band, links in zip(body, close, strict=True))
    return limit if loose > max(1, 2 * rows) and rows <= 0.34 * len(tight) else None


def _straddles(link: _Link, body: list[Band], band: Band) -> bool:
    """Whether the rest of the row is centred between the two lines."""
    middle = (link.upper.baseline + link.lower.baseline) / 2
    reach = 0.2 * (link.lower.baseline - link.upper.baseline)
    between = [other for other in body if abs(other[0].baseline - middle) < reach]
    return any(len(other) >= len(band) and not any(map(link.lower.shares_column, other)) for other in between)


def _wraps_by_reading(link: _Link, band: Band, links: list[_Link], body: list[Band], above: Band) -> bool:
    """For tables whose rows are no further apart than wrapped lines."""
    if link.stacked or (link.upper.bold != link.lower.bold and not link.reads_on):
        return False
    if _straddles(link, body, band):
        return True
    if len(links) < len(band):
        # Other cells start here, so this is a row, unless its label began a line earlier.
        return len(above) < len(band) and link.reads_on and link.full and not link.upper.text.endswith(":")
    if band[0].first > 0:
        fits = all(other.reads_on or other.full for other in links)
        return fits and (any(other.reads_on for other in links) or not any(p.text[:1].isdigit() for p in band))
    if len(band) < len(above) or len(band) == 1:
        hangs = link.lower.box.x0 - link.upper.box.x0 > 0.3 * link.lower.box.height
        return any(other.reads_on for other in links) or (hangs and link.full and len(band) == 1 < len(above))
    return sum(other.reads_on for other in links) > len(links) / 2


def _is_label_of_drawing(link: _Link, band_of: dict[Phrase, Band], em: float) -> bool:
    """Text close over or under a drawing is in its cell, unless it has a row of its own."""
    texts = [phrase for phrase in (link.upper, link.lower) if phrase.level]
    beside = [other for text in texts for other in band_of[text] if other.first != text.first]
    drawn = {phrase.first for phrase in band_of if not phrase.line}
    close = link.lower.box.y0 - link.upper.box.y1 < MAX_DRAWING_GAP_EM * em
    return close and bool(texts) and all(other.first in drawn for other in beside)


def _wraps(link: _Link, band: Band, near: list[_Link], leading: float | None, body: list[Band], above: Band) -> bool:
    if link not in near or _starts_row(band, near):
        return False
    return _wraps_by_reading(link, band, near, body, above) if leading is None else link.pitch <= leading


def body_cells(body: list[Band], rules: Rules, extents: Extents, em: float) -> list[list[Phrase]]:
    if not body:
        return []
    phrases = [phrase for band in body for phrase in band]
    band_of = {phrase: band for band in body for phrase in band}
    link_to: dict[Phrase, list[_Link]] = defaultdict(list)
    for link in _links(body, rules, extents, em):
        link_to[link.lower].append(link)
    by_band = [[link for phrase in band for link in link_to[phrase]] for band in body]
    close = [[x for x in links if x.pitch <= MAX_LEADING_EM and x.upper.level and x.lower.level] for links in by_band]
    ruled = _in_ruled_rows(body, rules, by_band)
    leading = _leading(body, close)
    joins = []
    for band, links, near in zip(body, by_band, close, strict=True):
        for link in links:
            if not (link.upper.level and link.lower.level):
                wraps = _is_label_of_drawing(link, band_of, em)
            elif link in ruled:
                wraps = link in near or (band[0].first > 0 and len(rules.upright) > 2)
            else:
                wraps = _wraps(link, band, near, leading, body, band_of[link.upper])
            if wraps:
                joins.append(link)
    index = {phrase: number for number, phrase in enumerate(phrases)}
    groups = connected_groups(len(phrases), ((index[link.upper], index[link.lower]) for link in joins))
    return [[phrases[number] for number in group] for group in groups]
