"""Whether a grid is a table, and not a chart, a list, a scope grid or a masthead that happens to line up."""

from collections import Counter, defaultdict
from itertools import pairwise

from docproc.geometry import Box
from docproc.sketch.marks import is_unsure
from docproc.tables.grid import Grid, Slot

MIN_FILLED_SHARE = 0.2
MIN_UNCAPTIONED_FILLED_SHARE = 0.5
MIN_ALIGNED_SHARE = 0.8
MAX_MISALIGNMENT_EM = 0.25
MAX_STRUCK_SHARE = 0.05
MAX_BLANK_ROW_EM = 5.0
"""How much higher than its text a row may be."""
MIN_BORDERLESS_NUMBER_SHARE = 0.5
MIN_BORDERLESS_ROWS = 4
MIN_SURE_FILLED_SHARE = 0.35
MAX_GAP_IN_CELL_EM = 1.3
MAX_SPANNING_SHARE = 0.3


def _filled_share(grid: Grid) -> float:
    rows, columns = grid.shape
    return sum(len(slot.places) if slot.header or not slot.first else 1 for slot in grid.slots) / (rows * columns)


def _is_headed(grid: Grid) -> bool:
    headings = [slot for slot in grid.slots if slot.header and not slot.has_drawing]
    return len({column for slot in headings for _, column in slot.places}) >= max(2, grid.shape[1] / 2)


def _full_rows(grid: Grid) -> int:
    counts = Counter(row for slot in grid.slots for row in range(slot.top, slot.bottom + 1))
    return sum(count > 1 for count in counts.values())


def is_grid_of_cells(grid: Grid, ruled: bool) -> bool:
    """Structures in rows and columns are a table only under ruled headings, and beside a column of text."""
    if _full_rows(grid) < 2 or _filled_share(grid) < MIN_FILLED_SHARE:
        return False
    drawn = {column for slot in grid.slots if slot.has_drawing for _, column in slot.places}
    return not drawn or (ruled and _is_headed(grid) and len(drawn) < grid.shape[1] and is_tidy(grid))


def _lines_up(ink: Box, others: list[Box], slack: float) -> bool:
    return any(
        min(abs(ink.x0 - other.x0), abs(ink.x1 - other.x1), abs(ink.centre[0] - other.centre[0])) < slack
        for other in others
        if other is not ink
    )


def is_tidy(grid: Grid) -> bool:
    """Whether its cells line up in their columns, clear of the rules."""
    columns: dict[int, list[Box]] = defaultdict(list)
    for slot in grid.slots:
        columns[slot.first].append(slot.ink)
    body = [slot for slot in grid.slots if not slot.header and not slot.has_drawing]
    aligned = sum(_lines_up(slot.ink, columns[slot.first], MAX_MISALIGNMENT_EM * grid.em) for slot in body)
    return aligned >= MIN_ALIGNED_SHARE * len(body) > 0 and grid.struck <= MAX_STRUCK_SHARE * len(grid.slots)


def _has_blank_rows(grid: Grid) -> bool:
    for row in range(grid.shape[0]):
        ink = max((slot.ink.height for slot in grid.slots if slot.top <= row <= slot.bottom), default=0.0)
        if grid.ys[row + 1] - grid.ys[row] - ink > MAX_BLANK_ROW_EM * grid.em:
            return True
    return False


def is_plainly_table(grid: Grid, ruled: bool) -> bool:
    """The test for a grid that has no caption. `ruled` says whether rules or shading gave its width."""
    rows, columns = grid.shape
    filled = _filled_share(grid)
    texts = [slot.phrases[0] for slot in grid.slots if not slot.has_drawing]
    if doubts_about(grid) or filled < MIN_UNCAPTIONED_FILLED_SHARE or _has_blank_rows(grid):
        return False
    body = [slot for slot in grid.slots if not slot.header]
    spanning = sum(len(slot.places) > 1 and slot.first > 0 for slot in body)
    sideways = any(line.angle for slot in body if slot.first for line in slot.lines)
    if sideways or spanning > MAX_SPANNING_SHARE * len(body) or len(body) < len(grid.slots) / 2:
        return False
    if len(texts) < len(grid.slots) and (rows < 3 or not _is_headed(grid)):
        return False
    if sum(phrase.level and any(map(str.isalpha, phrase.text)) for phrase in texts) < 2:
        return False
    numbers = sum(phrase.is_value for phrase in texts) / len(texts)
    if ruled and grid.ruled:
        return _full_rows(grid) > 2 or filled > 0.9
    if ruled:
        return _full_rows(grid) > 2 and (numbers > 0.25 or (_is_headed(grid) and filled > 0.8 and columns > 2))
    large = rows >= MIN_BORDERLESS_ROWS and columns > 2
    return large and numbers >= MIN_BORDERLESS_NUMBER_SHARE and filled > 0.75 and _is_headed(grid)


def _holds_several_values(slot: Slot, em: float) -> bool:
    """Numbers one over the other, or a number beyond a wide gap, are likely to be cells that were not told apart."""
    if slot.header:
        return False
    stacked = sum(phrase.is_number and phrase.text[0] not in "([" for phrase in slot.phrases) > 1
    wide = any(
        b.begin - a.end > MAX_GAP_IN_CELL_EM * em and b.text[0].isdigit() and a.text[-1].isalnum()
        for phrase in slot.phrases
        for a, b in pairwise(phrase.words)
    )
    return (stacked and slot.phrases[0].text[-1].isdigit()) or wide


def unsure_text(slot: Slot) -> bool:
    return any(is_unsure(glyph) for line in slot.lines for glyph in line.glyphs)


def doubts_about(grid: Grid) -> list[str]:
    """What makes a grid less than sure, for the user."""
    checks = {
        "some text did not fit the grid and was put into a neighbouring cell": grid.clashes,
        "its cells do not line up in columns": not is_tidy(grid),
        "most of its places are empty": _filled_share(grid) < MIN_SURE_FILLED_SHARE,
        "some cells hold several values, so rows or columns may have run together": any(
            _holds_several_values(slot, grid.em) for slot in grid.slots
        ),
    }
    return [doubt for doubt, applies in checks.items() if applies]
