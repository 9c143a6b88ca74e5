"""Which rows are the header, which columns each heading stands over, and which of its lines belong together."""

import re
from itertools import accumulate, pairwise

from docproc.document.markup import without_emphasis
from docproc.geometry import Box, connected_groups
from docproc.tables.columns import Extents
from docproc.tables.phrases import Band, Phrase, box_of
from docproc.tables.rules import Rule, Rules
from docproc.tables.units import read_unit

MIN_FULL_RULE_SHARE = 0.9
MAX_HEADER_BANDS = 12
MAX_UNRULED_HEADER_BANDS = 6
MAX_OFF_CENTRE_EM = 0.9
MAX_OFF_FLUSH_EM = 0.25
MAX_SUBHEADING_WORDS = 6
MIN_SUBHEADING_GAP_EM = 1.0
MIN_COVERED_SHARE = 0.5

_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?")


def _is_data(band: Band) -> bool:
    numbers = sum(phrase.is_value and not _YEAR.fullmatch(phrase.text) for phrase in band)
    return numbers >= max(1, 0.5 * (len(band) - 1))


def _is_wordy(band: Band) -> bool:
    return any(len(phrase.words) > MAX_SUBHEADING_WORDS for phrase in band)


def _ruled_under(bands: list[Band], rules: Rules) -> list[int]:
    """The numbers of bands above each rule that runs under all the columns."""
    whole = box_of([phrase for band in bands for phrase in band])
    counts = []
    for index, (above, below) in enumerate(pairwise(bands)):
        between = [rule for rule in rules.level if above[0].box.centre[1] < rule.at < below[0].box.centre[1]]
        xs = [phrase.box.centre[0] for band in bands[index : index + 3] for phrase in band]
        reach = max((rule.end for rule in between), default=0) - min((rule.start for rule in between), default=0)
        if reach >= MIN_FULL_RULE_SHARE * whole.width and all(any(r.passes(x) for r in between) for x in xs):
            counts.append(index + 1)
    return counts


def _is_units(band: Band, left: float) -> bool:
    return band[0].box.x0 > left and all(
        p.line and read_unit(without_emphasis(p.line.marked).strip("()[]")) for p in band
    )


def count_header_bands(bands: list[Band], rules: Rules, em: float) -> int:
    """Some journals print the units under the header's rule."""
    count = _count_headings(bands, rules, em)
    stub = min(band[0].box.x1 for band in bands)
    return count + (0 < count < len(bands) - 1 and _is_units(bands[count], stub))


def _count_headings(bands: list[Band], rules: Rules, em: float) -> int:
    ruled = [count for count in _ruled_under(bands, rules) if count <= MAX_HEADER_BANDS]
    left = min(band[0].box.x0 for band in bands)
    if ruled and sum(_is_data(band) and band[0].box.x0 < left + 2 * em for band in bands[: ruled[0]]) < 2:
        count = ruled[0]
        for following in ruled[1:3]:
            if not _heads_more(bands[:count], bands[count:following], bands[following:]):
                break
            count = following
        band = bands[count]
        apart = all(b.box.x0 - a.box.x1 > MIN_SUBHEADING_GAP_EM * em for a, b in pairwise(band))
        stubless = band[0].box.x0 > left + 3 * em and apart and not _is_data(band)
        return count + (stubless and _heads_more(bands[:count], bands[count : count + 1], bands[count + 1 :]))
    data = next((index for index, band in enumerate(bands) if _is_data(band) and len(band) > 1), 1)
    if data == 0:
        stubless = bands[0][0].box.x0 > box_of([band[0] for band in bands[1:2]] or bands[0]).x1
        return int(stubless or (all(p.bold for p in bands[0]) and not all(p.bold for p in bands[-1])))
    if data > MAX_UNRULED_HEADER_BANDS:
        return 1
    full = max(map(len, bands))
    count = next((i + 1 for i, band in enumerate(bands[:data]) if len(band) == full and not band[0].bold), data)
    while count < data and bands[count][0].box.x0 > left + 2 * em and not _is_wordy(bands[count]):
        count += 1
    while count > 1 and len(bands[count - 1]) == 1 and bands[count - 1][0].box.x0 < left + em:
        count -= 1
    return count


def _stacks(bands: list[Band], stub: Box) -> int:
    """How many columns of text stand side by side in these bands, beside the first."""
    spans = sorted(
        phrase.box[::2]
        for band in bands
        for phrase in band
        if phrase.box.x0 > stub.x1 or phrase.box.x1 > stub.x1 + stub.height
    )
    reaches = accumulate((right for _, right in spans), max)
    return sum(left > reach for (left, _), reach in zip(spans[1:], reaches, strict=False)) + bool(spans)


def _heads_more(head: list[Band], strip: list[Band], rest: list[Band]) -> bool:
    """Whether the bands under a full rule still are headings, because those above it are only group headings."""
    if not rest or len(strip) > 4:
        return False
    if any(map(_is_wordy, strip)):
        return False
    stub = min((band[0].box for band in rest), key=lambda box: box.x1)
    above, here = _stacks(head[-1:], stub), _stacks(strip, stub)
    if here <= max(above, _stacks(head, stub)) and not _are_grouped(strip[0], head):
        return False
    stubless = all(band[0].box.x0 > stub.x1 for band in strip)
    if any(map(_is_data, strip)):
        return len(strip) == 1 and stubless
    return stubless or above < _stacks([max(rest, key=len)], stub)


def _are_grouped(band: Band, head: list[Band]) -> bool:
    """Whether the band has only headings that stand in pairs or more under one above."""
    groups = [[phrase for phrase in band if phrase.box.x_overlap(upper.box) > 0] for upper in head[-1]]
    return len(band) > 1 and sum(len(group) for group in groups if len(group) > 1) == len(band)


def _covered(rule: Rule, extents: Extents) -> list[int]:
    return [
        column
        for column, (left, right) in enumerate(extents)
        if min(right, rule.end) - max(left, rule.start) > MIN_COVERED_SHARE * (right - left)
    ]


def _piece_under(phrase: Phrase, rule: Rule) -> Rule:
    start = max((x for x in rule.joints if x < phrase.box.x0 + 1), default=rule.start)
    end = min((x for x in rule.joints if x > phrase.box.x1 - 1), default=rule.end)
    return rule._replace(start=start, end=end)


def centred_span(phrase: Phrase, free: range, extents: Extents, em: float) -> tuple[int, int] | None:
    """The widest run of free columns that the phrase is centred over."""
    spans = [(a, b) for a in range(free.start, phrase.first + 1) for b in range(phrase.last, free.stop)]
    off = {(a, b): abs((extents[a][0] + extents[b][1]) / 2 - phrase.box.centre[0]) for a, b in spans}
    limit = (
        max(MAX_OFF_CENTRE_EM * em, min(off.values()) + 0.3 * em)
        if phrase.first < phrase.last
        else MAX_OFF_CENTRE_EM * em
    )
    return max((span for span in spans if off[span] <= limit), key=lambda s: (s[1] - s[0], -off[s]), default=None)


def _free_columns(phrase: Phrase, phrases: list[Phrase], count: int) -> range:
    """The columns between its neighbours."""
    beside = [other for other in phrases if other is not phrase and other.box.y_overlap(phrase.box) > 0]
    start = max((other.last + 1 for other in beside if other.last < phrase.first), default=0)
    return range(start, min((other.first for other in beside if other.first > phrase.last), default=count))


def _rule_under(phrase: Phrase, lower: list[Phrase], rules: Rules) -> Rule | None:
    """The rule that parts a heading from those under it. Only its own further lines may come between."""
    x, y = phrase.box.centre
    under = next((r for r in rules.level if y < r.at < max(p.box.centre[1] for p in lower) and r.passes(x)), None)
    between = [p for p in lower if under and p.box.centre[1] < under.at and under.passes(p.box.centre[0])]
    return under if len(between) == len({round(other.baseline) for other in between}) else None


def _underlined_span(phrase: Phrase, under: Rule, phrases: list[Phrase], extents: Extents) -> tuple[int, int] | None:
    """The columns that its own rule, or its own piece of a longer rule, runs over."""
    free = _free_columns(phrase, phrases, len(extents))
    covered = [column for column in _covered(under, extents) if column in free]
    beside = (other for other in phrases if other is not phrase and other.box.y_overlap(phrase.box) > 0)
    if covered and len(covered) < len(extents) and not any(under.passes(other.box.centre[0]) for other in beside):
        return covered[0], covered[-1]
    piece = _covered(_piece_under(phrase, under), extents)
    return (piece[0], piece[-1]) if 1 < len(piece) < len(extents) and set(piece) <= set(covered) else None


def _widen(phrase: Phrase, phrases: list[Phrase], rules: Rules, extents: Extents, em: float) -> None:
    """Lets a group heading take the columns that its rule underlines, or that it is centred over or flush with."""
    lower = [other for other in phrases if other.box.y0 > phrase.box.y1 - 0.2 * em]
    if not lower:
        return
    free, under = _free_columns(phrase, phrases, len(extents)), _rule_under(phrase, lower, rules)
    headed = {c for other in lower if not under or other.box.y1 > under.at for c in range(other.first, other.last + 1)}
    start, stop = phrase.first, phrase.last + 1
    while start > max(free.start, 0 if under else 1) and start - 1 in headed:
        start -= 1
    while stop < free.stop and stop in headed:
        stop += 1
    on_top = not any(other.shares_column(phrase) and other.box.y1 < phrase.box.centre[1] for other in phrases)
    span = _underlined_span(phrase, under, phrases, extents) if under else None
    if not span and (
        under or phrase.first < phrase.last or (on_top and _heads_repeats(phrase, lower, range(start, stop)))
    ):
        span = centred_span(phrase, range(start, stop), extents, em)
        flush = abs(phrase.box.x0 - extents[phrase.first][0]) < MAX_OFF_FLUSH_EM * em and phrase.first > 0
        if flush and not (under and span and span[0] < span[1]):
            span = phrase.first, stop - 1
    if span and span[0] <= phrase.last and span[1] >= phrase.first:
        phrase.first, phrase.last = span


def _heads_repeats(phrase: Phrase, lower: list[Phrase], free: range) -> bool:
    """Whether the headings under it recur as a group, as in Mean, SD, Mean, SD."""
    band = [other for other in lower if other.baseline - lower[0].baseline < 0.3 * phrase.box.height]
    texts = [other.text for other in band if other.first in free]
    everywhere = [other.text for other in band]
    if any(other.shares_column(phrase) and other.text.startswith("(") for other in band):
        return False
    return len(set(texts)) > 1 and all(everywhere.count(text) > 1 for text in texts)


def header_cells(head: list[Band], rules: Rules, extents: Extents, em: float) -> list[list[Phrase]]:
    """Lines make one heading where each is the only one over or under the other."""
    phrases = [phrase for band in head for phrase in band]
    for phrase in phrases:
        if not rules.upright_between(extents[0][1] - em, extents[-1][0] + em, phrase.box.centre[1]):
            _widen(phrase, phrases, rules, extents, em)

    def nearest(phrase: Phrase, others: list[Phrase]) -> list[Phrase]:
        near = [other for other in others if other.shares_column(phrase)]
        return [o for i, o in enumerate(near) if not any(o.shares_column(earlier) for earlier in near[:i])]

    links = []
    for index, upper in enumerate(phrases):
        under = nearest(upper, phrases[index + 1 :])
        if len(under) == 1 and nearest(under[0], phrases[: phrases.index(under[0])][::-1]) == [upper]:
            x, y = under[0].box.centre
            if not rules.level_between(upper.box.centre[1], y, x) or not upper.level:
                links.append((index, phrases.index(under[0])))
    return [[phrases[index] for index in group] for group in connected_groups(len(phrases), links)]
