"""The tables of one page, each with its caption and notes."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from docproc.geometry import Box
from docproc.layout.page import Body, Caption, Page
from docproc.sketch.words import Line
from docproc.tables.grid import Grid, read_grid
from docproc.tables.judging import is_grid_of_cells, is_plainly_table, is_tidy
from docproc.tables.notes import head_note_lines, note_lines
from docproc.tables.regions import Region, find_regions
from docproc.tables.survey import Survey

MAX_CAPTION_GAP_EM = 5.0
MAX_SCHEME_HEIGHT_EM = 32.0
MAX_NOTES_HEIGHT_EM = 22.0
MAX_FIGURE_CAPTION_GAP_EM = 2.0


@dataclass(eq=False)
class Part:
    """A table, or as much of it as one page holds."""

    page: Page
    grid: Grid
    caption: Caption | None = None
    notes: list[Line] = field(default_factory=list)
    head_notes: list[Line] = field(default_factory=list)
    """Between the caption and the grid."""
    cut_short: bool = False


def _distance(caption: Caption, box: Box, survey: Survey) -> float | None:
    """In ems, if nothing but a drawing or the table's notes lies between the two."""
    own, em = caption.box, survey.em
    if own.x_overlap(box) <= 0:
        beside = own.y_overlap(box) > 0 and abs(own.y0 - box.y0) < 2 * em and box.gap_to(own) < MAX_CAPTION_GAP_EM * em
        return 2 * MAX_CAPTION_GAP_EM if beside else None
    above = own.centre[1] < box.centre[1]
    top, bottom = (own.y1, box.y0) if above else (box.y1, own.y0)
    between = Box(max(own.x0, box.x0), top + 1, min(own.x1, box.x1), max(top + 1, bottom - 1))
    gap = max(0.0, bottom - top) / em
    walls = [other.box for other in survey.page.captions if other is not caption]
    walls += [other for other in survey.claimed if not other.holds(box.centre)]
    walls += [p.box for p in survey.prose if survey.is_running_text(p) and gap > MAX_CAPTION_GAP_EM]
    if gap > 0.3 and any(wall.touches(between) for wall in walls):
        return None
    if gap <= MAX_CAPTION_GAP_EM:
        return gap
    whole = between._replace(x0=box.x0, x1=box.x1)
    if above:
        bridged = any(whole.touches(drawing) for drawing in survey.drawings) or _is_filled_with_text(whole, survey)
        return MAX_CAPTION_GAP_EM if bridged and gap < MAX_SCHEME_HEIGHT_EM else None
    return MAX_CAPTION_GAP_EM + 1 if gap < MAX_NOTES_HEIGHT_EM and _is_filled_with_text(whole, survey) else None


def _is_filled_with_text(box: Box, survey: Survey) -> bool:
    return len(survey.bands(box)) * 1.7 * survey.em > box.height


def _nearest_caption(kind: str, box: Box, survey: Survey) -> float:
    distances = (_distance(caption, box, survey) for caption in survey.page.captions if caption.kind == kind)
    return min((distance for distance in distances if distance is not None), default=math.inf)


def _is_table(grid: Grid, region: Region, survey: Survey) -> bool:
    """A caption vouches for a table. Without one, it has to look like nothing else."""
    if not is_grid_of_cells(grid, region.ruled):
        return False
    to_table, to_figure = (_nearest_caption(kind, grid.box, survey) for kind in ("table", "figure"))
    if to_table < to_figure and (to_table < MAX_CAPTION_GAP_EM or is_tidy(grid)):
        return True
    if to_figure < MAX_CAPTION_GAP_EM and to_table == math.inf:
        return False
    close, inner = grid.box.grown(survey.em), grid.box.grown(-0.5 * survey.em)
    if any(survey.is_running_text(text) and any(inner.touches(x.box) for x in text.lines) for text in survey.prose):
        return False
    in_artwork = any(close.touches(drawing) and not close.covers(drawing) for drawing in survey.drawings)
    return (to_table < math.inf or not in_artwork) and is_plainly_table(grid, region.ruled)


def _give_captions(parts: list[Part], survey: Survey) -> None:
    """The nearest pairs first. A caption between two tables belongs to the one under it, if both are close."""
    pairs = [
        (distance + 2 * (caption.box.y0 > part.grid.box.y0), i, j)
        for i, part in enumerate(parts)
        for j, caption in enumerate(survey.page.captions)
        if caption.kind == "table" and (distance := _distance(caption, part.grid.box, survey)) is not None
    ]
    below = [(d, i, j) for d, i, j in pairs if survey.page.captions[j].box.y0 > parts[i].grid.box.y0]
    above = [pair for pair in pairs if pair not in below]
    if len({j for _, _, j in below}) > len({j for _, _, j in above}):
        pairs = below
    used = set()
    for _, i, j in sorted(pairs):
        if not parts[i].caption and j not in used:
            parts[i].caption = survey.page.captions[j]
            used.add(j)


def _own_grids(survey: Survey) -> Iterator[Grid]:
    figures: list[Box] = []
    for region in find_regions(survey):
        if any(figure.covers(region.box) for figure in figures):
            continue
        grid = read_grid(survey.page.without_swarm(survey.page.sketch), region.box)
        if grid and _is_table(grid, region, survey):
            yield grid
        elif _nearest_caption("figure", region.box, survey) < MAX_FIGURE_CAPTION_GAP_EM and not any(
            caption.kind == "table" and region.box.grown(2 * survey.em).touches(caption.box)
            for caption in survey.page.captions
        ):
            figures.append(region.box.grown(1))


def _seems_cut_short(grid: Grid, survey: Survey) -> bool:
    """Whether a row of numbers that belongs to no table stands right under it."""
    under = grid.box._replace(y0=grid.box.y1, y1=grid.box.y1 + 1.5 * grid.em)
    free = (band for band in survey.bands(under) if not any(box.holds(band[0].box.centre) for box in survey.claimed))
    return any(sum(phrase.is_number for phrase in band) >= max(2, grid.shape[1] / 2) for band in free)


def find_parts(page: Page, body: Body, grids: Iterable[Grid] | None = None) -> list[Part]:
    """In reading order. `grids` are those that another engine found."""
    survey = Survey(page, body, [])
    parts = []
    for grid in _own_grids(survey) if grids is None else grids:
        parts.append(Part(page, grid))
        survey.claimed.append(grid.box)
    _give_captions(parts, survey)
    for part in parts:
        part.cut_short = _seems_cut_short(part.grid, survey)
        part.notes = note_lines(survey, part.grid)
        part.head_notes = head_note_lines(survey, part.grid, part.caption) if part.caption else []
    return sorted(parts, key=lambda part: (part.grid.box.x0 > page.sketch.box.centre[0] - survey.em, part.grid.box.y0))
