"""Where on a page tables may be: between rules of one width, under a header band, or in aligned text alone."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from docproc.geometry import Box, connected_groups, enclose, runs
from docproc.tables.notes import opens_note
from docproc.tables.phrases import Band, bands_of, box_of
from docproc.tables.rules import Rule, Rules
from docproc.tables.survey import MIN_WIDTH_EM, Survey

SAME_WIDTH_EM = 1.2
MAX_ROW_GAP_EM = 2.6
MAX_EMPTY_STRIP_EM = 1.5
MAX_RESUMING_GAP_EM = 1.0
MAX_WRAP_GAP_EM = 0.55
MAX_HEADER_LINES = 6
MIN_COLUMN_GAP_EM = 0.9

_LIST_MARKER = re.compile(r"\(?(?:\d{1,2}(?:\.\d+)*|[a-z]|[ivx]+)[.)]?|\W{1,3}")


class Region(NamedTuple):
    box: Box
    ruled: bool
    """Whether rules or shading gave its width."""


def _is_row(band: Band) -> bool:
    """Whether it has a gap that no stretched space, list marker or note mark explains."""
    if len(band) == 2 and len(band[1].words) > 5 and (opens_note(band[0]) or not band[0].text[:1].isalnum()):
        return False
    return any(b.box.x0 - a.box.x1 > MIN_COLUMN_GAP_EM * a.box.height / 0.8 or b.is_value for a, b in pairwise(band))


def _lattices(rules: Rules, em: float) -> list[Box]:
    """The boxes of level and upright rules that meet."""
    slack, count = 0.3 * em, len(rules.level)
    meetings = (
        (i, count + j)
        for i, level in enumerate(rules.level)
        for j, upright in enumerate(rules.upright)
        if level.start - slack <= upright.at <= level.end + slack
        and upright.start - slack <= level.at <= upright.end + slack
    )
    boxes = [Box(r.start, r.at, r.end, r.at) for r in rules.level] + [
        Box(r.at, r.start, r.at, r.end) for r in rules.upright
    ]
    groups = connected_groups(len(boxes), meetings)
    return [enclose(boxes[i] for i in group) for group in groups if sum(i < count for i in group) > 1]


def _stacks(rules: Rules, em: float) -> list[list[Rule]]:
    """Level rules of one width, the widest first. Pieces on one line count as one if a whole rule matches them."""
    frames = [Rule(y, box.x0, box.x1) for box in _lattices(rules, em) for y in (box.y0, box.y1)]
    broken = [
        Rule(pieces[0].at, pieces[0].start, pieces[-1].end)
        for line in runs(rules.level, lambda a, b: b.at - a.at > 0.1 * em)
        for pieces in runs(sorted(line, key=lambda rule: rule.start), lambda a, b: b.start - a.end > 0.8 * em)
        if len(pieces) > 1
    ]
    stacks: list[list[Rule]] = []
    for rule in sorted(rules.level + frames + broken, key=lambda rule: -rule.length):
        if rule.length >= MIN_WIDTH_EM * em:
            alike = (
                s for s in stacks if max(abs(s[0].start - rule.start), abs(s[0].end - rule.end)) < SAME_WIDTH_EM * em
            )
            if stack := next(alike, None):
                stack.append(rule)
            else:
                stacks.append([rule])
    return stacks


_Kind = Literal["rows", "text", "empty", "foreign"]


def _lies_between_grids(strip: Box, survey: Survey) -> bool:
    """Whether the frames of boxed tables end above and start again below it."""
    left, right, reach = strip.x0 - survey.em, strip.x0 + survey.em, 0.6 * survey.em
    framed = [
        survey.rules.upright_between(left, right, y) for y in (strip.y0 - reach, strip.centre[1], strip.y1 + reach)
    ]
    drawn = any(
        not rule.shade and left < rule.at < right and rule.passes(strip.y0 - reach) for rule in survey.rules.upright
    )
    return framed == [True, False, True] and (drawn or strip.height > 3 * survey.em)


def _kind_of(strip: Box, survey: Survey, obstacles: list[Box]) -> _Kind:
    if any(box.y_overlap(strip) > 0.3 * min(box.height, survey.em) for box in obstacles):
        return "foreign"
    bands = survey.bands(strip)
    walled = survey.rules.upright_between(strip.x0 + survey.em, strip.x1 - survey.em, strip.centre[1])
    if not bands:
        return "empty" if walled or strip.height < MAX_EMPTY_STRIP_EM * survey.em else "foreign"
    if not walled and opens_note(bands[0][0]) and len(bands[0]) < 3 and bands[0][0].box.x0 < strip.x0 + 2 * survey.em:
        return "foreign"
    if not walled and _lies_between_grids(strip, survey):
        return "foreign"
    ink = box_of([phrase for band in bands for phrase in band])
    side_by_side = any(a[0].box.x0 > b[-1].box.x1 or b[0].box.x0 > a[-1].box.x1 for a, b in pairwise(bands))
    if walled or any(map(_is_row, bands)) or (side_by_side and len(bands) > 2):
        return "rows"
    loose = strip.height - ink.height > 2 * MAX_EMPTY_STRIP_EM * survey.em
    return "foreign" if loose else "text"


def _walk(survey: Survey, box: Box, obstacles: list[Box], down: bool) -> list[Band]:
    """The bands beyond the box, as far as they follow each other closely."""
    page, em = survey.page.sketch.box, survey.em
    if down:
        limit = min((other.y0 for other in obstacles if other.centre[1] > box.y1), default=page.y1)
        bands = survey.bands(Box(box.x0, box.y1, box.x1, limit))
    else:
        limit = max((other.y1 for other in obstacles if other.centre[1] < box.y0), default=page.y0)
        bands = survey.bands(Box(box.x0, limit, box.x1, box.y0))[::-1]
    taken: list[Band] = []
    reached = box
    for band in bands:
        ink = box_of(band)
        if -ink.y_overlap(reached) > MAX_ROW_GAP_EM * em:
            bridges = [d for d in survey.drawings if down and box.x_overlap(d) > 0 and d.width < 0.6 * box.width]
            if not any(max(-d.y_overlap(reached), -d.y_overlap(ink)) < MAX_ROW_GAP_EM * em for d in bridges):
                break
        if len(band) < 3 and band[0].box.x0 < box.x0 + 2 * em and opens_note(band[0]):
            break
        taken.append(band)
        reached = reached.union(ink)
    return taken


def _fits(band: Band, rows: list[Band]) -> bool:
    """Whether a band keeps to the columns of these rows."""
    fullest = sorted(rows, key=len)[-3:]
    return not fullest or not any(
        all(sum(phrase.box.x_overlap(other.box) > 0 for other in row) > 1 for row in fullest) for phrase in band
    )


def _is_numeric(band: Band) -> bool:
    return 2 * sum(phrase.is_number for phrase in band) > len(band)


def _resumes(band: Band, gap_em: float, rows: list[Band]) -> bool:
    """Whether the band under a rule is one more of the rows above it."""
    fullest = max(map(len, rows), default=0)
    complete = len(band) >= max(3, fullest) and _is_numeric(band)
    return _fits(band, rows) and (complete or (gap_em <= MAX_RESUMING_GAP_EM and 2 * len(band) > fullest))


def _is_section_heading(band: Band, gap_em: float, before: list[Band]) -> bool:
    """A number, a tab and a title look like a row of two cells."""
    numbered = len(band) == 2 and bool(_LIST_MARKER.fullmatch(band[0].text))
    return numbered and gap_em > MAX_RESUMING_GAP_EM and len(before) > 2 and len(before[-1]) > 2


def _rows_below(survey: Survey, box: Box, obstacles: list[Box]) -> list[Band]:
    """The rows of a table that has no rule at its foot."""
    inside, below = survey.bands(box), _walk(survey, box, obstacles, down=True)
    known = [band for band in inside if _is_row(band)]
    only_header = sum(map(_is_numeric, known)) < 2 and len(inside) <= MAX_HEADER_LINES
    gaps = [(lower.y0 - upper.y1) / survey.em for upper, lower in pairwise([box, *map(box_of, below)])]
    if not below or not (only_header or _resumes(below[0], gaps[0], known)):
        return []
    kept, misfits = 0, 0
    for index, (band, gap) in enumerate(zip(below, gaps, strict=True)):
        fits = _fits(band, known + below[:kept])
        wrapped = band[0].box.x0 > box.x0 + 3 * survey.em or band[0].text[:1].islower()
        if _is_section_heading(band, gap, below[:kept]):
            break
        if _is_row(band) and (fits or (only_header and len(band) > 2)):
            kept, misfits = index + 1, 0
        elif fits and wrapped and kept == index > 0 and gap < MAX_WRAP_GAP_EM:
            kept += 1
        elif (misfits := misfits + (not fits)) > 1:
            break
    return below[:kept]


def _rows_above(survey: Survey, box: Box, obstacles: list[Box]) -> list[Band]:
    """Headings that stand over the first rule."""
    rows = [band for band in survey.bands(box) if _is_row(band)]
    kept: list[Band] = []
    for band in _walk(survey, box, obstacles, down=False):
        ink, after = box_of(band), box_of(kept[-1]) if kept else box
        gap = (after.y0 - ink.y1) / survey.em
        over_columns = ink.x0 > box.x0 + 0.25 * box.width and (bool(kept) or _fits(band, rows))
        centred = abs(ink.centre[0] - box.centre[0]) < survey.em or (band[0].text.startswith("(") and not kept)
        heads = (_is_row(band) and (bool(kept) or _fits(band, rows))) or (over_columns and not centred and bool(kept))
        if gap > 1.2 or not heads or any(d.grown(survey.em).touches(ink) for d in survey.drawings):
            break
        kept.append(band)
    return kept


def _with_open_ends(survey: Survey, box: Box, obstacles: list[Box]) -> Box:
    for find in (_rows_below, _rows_above):
        if bands := find(survey, box, obstacles):
            box = enclose([box, *(box_of(band).grown(0, 0.2 * survey.em) for band in bands)])
    return box


def _under_scheme(survey: Survey, box: Box, edges: list[float]) -> Box:
    """A reaction drawn over the header is a figure of its own."""
    inside = [drawing for drawing in survey.drawings if box.holds(drawing.centre)]
    if not inside:
        return box
    top = min(drawing.y0 for drawing in inside)
    if any(map(_is_row, survey.bands(box._replace(y1=top - survey.em)))) or any(
        box.y0 + survey.em < y < top for y in edges
    ):
        return box
    floor = min((y for y in edges if y > top + survey.em), default=box.y1)
    bottom = max(drawing.y1 for drawing in inside if drawing.y0 < floor)
    bands = survey.bands(box._replace(y0=bottom, y1=floor))
    widest = max(map(len, survey.bands(box._replace(y0=floor)) or bands), default=0)
    header = next((band for band in bands if len(band) >= max(2, widest - 1)), None)
    return box._replace(y0=box_of(header).y0 - 0.3 * survey.em if header else floor)


def _in_stack(survey: Survey, stack: list[Rule]) -> Iterator[Box]:
    left, right = min(rule.start for rule in stack), max(rule.end for rule in stack)
    edges = [group[0] for group in runs(sorted(rule.at for rule in stack), lambda a, b: b - a > 0.1 * survey.em)]
    obstacles = survey.obstacles(left, right)
    strips = [Box(left, top, right, bottom) for top, bottom in pairwise(edges)]
    kinds = {strip: _kind_of(strip, survey, obstacles) for strip in strips}
    reached = -float("inf")
    for run in runs(strips, lambda a, b: "foreign" in (kinds[a], kinds[b])):
        rows = [index for index, strip in enumerate(run) if kinds[strip] == "rows"]
        if rows:
            start = rows[0] - (
                rows[0] > 0 and kinds[run[rows[0] - 1]] == "text" and _heads_columns(survey, run[rows[0] - 1])
            )
            box = enclose(run[start : rows[-1] + 1])
            if box.y1 > reached:
                box = _under_scheme(survey, _with_open_ends(survey, box, obstacles), edges)
                reached = box.y1
                yield box
    for y in edges:
        if not any(box.grown(1).holds(((left + right) / 2, y)) for box in survey.claimed):
            line = Box(left, y, right, y)
            box = _with_open_ends(survey, line, survey.obstacles(left, right))
            if box.y1 > y:
                yield box


def _heads_columns(survey: Survey, strip: Box) -> bool:
    """Whether lone text in the top strip is a heading over some columns, and not the table's title."""
    bands = survey.bands(strip)
    ink = box_of([phrase for band in bands for phrase in band])
    return ink.x0 > strip.x0 + 0.2 * strip.width and len(bands) < 3 and ink.centre[0] > strip.centre[0] + survey.em


def _aligned_text(survey: Survey) -> Iterator[Box]:
    """Blocks of rows that no rule marks."""
    walls = [passage.box for passage in survey.prose if len(passage.lines) > 1] + survey.claimed
    free = [phrase for phrase in survey.phrases if not any(wall.holds(phrase.box.centre) for wall in walls)]
    rows = [box_of(band) for band in bands_of(free, 0.8 * survey.em) if _is_row(band)]
    for block in runs(rows, lambda a, b: b.y0 - a.y1 > 1.5 * MAX_ROW_GAP_EM * survey.em or a.x_overlap(b) < 0):
        box = enclose(block).grown(0.2 * survey.em)
        obstacles = survey.obstacles(box.x0, box.x1)
        for part in runs(block, lambda a, b: any(a.y1 < other.centre[1] < b.y0 for other in obstacles)):  # noqa: B023
            box = enclose(part).grown(0.2 * survey.em)
            if len(part) > 2 and not any(other.intersection(box.grown(-1)) for other in obstacles):
                yield _with_open_ends(survey, box, obstacles)


def find_regions(survey: Survey) -> Iterator[Region]:
    """Candidates, the best founded first. Add each that is a table to `survey.claimed` before taking the next."""
    for stack in _stacks(survey.rules, survey.em):
        for box in _in_stack(survey, stack):
            if not any(box.grown(-1).touches(other) for other in survey.claimed):
                yield Region(box, ruled=True)
    for box in _aligned_text(survey):
        if not any(box.grown(-1).touches(other) for other in survey.claimed):
            yield Region(box, ruled=False)
