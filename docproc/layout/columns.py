"""The margins of a document's columns of text."""

from collections import Counter
from typing import NamedTuple

from docproc.geometry import Box
from docproc.layout.page import Body, Page, Passage, same_size

MIN_COLUMN_LINES = 3
MAX_INDENT_EM = 3.2
MARGIN_STEP_PT = 3


class Column(NamedTuple):
    left: float
    right: float


def _is_apart(column: Column, others: list[Column]) -> bool:
    return all(column.left > other.right or column.right < other.left for other in others)


def _columns_of(passages: list[Passage], body: Body) -> list[Column]:
    """Commonest first."""
    counts: Counter[int] = Counter()
    edges: dict[int, list[Box]] = {}
    for passage in passages:
        if len(passage.lines) >= MIN_COLUMN_LINES and abs(passage.box.width - body.width) < 0.12 * body.width:
            key = round(passage.box.x0 / MARGIN_STEP_PT)
            counts[key] += len(passage.lines) * (2 if same_size(passage.size, body.face.size) else 1)
            edges.setdefault(key, []).append(passage.box)
    columns: list[Column] = []
    for key, _ in counts.most_common():
        boxes = sorted(edges[key], key=lambda box: box.x1)
        column = Column(min(box.x0 for box in boxes), boxes[len(boxes) * 3 // 4].x1)
        if _is_apart(column, columns):
            columns.append(column)
    return columns


def page_columns(pages: list[Page], body: Body) -> dict[Page, list[Column]]:
    """A page's own columns, completed by those of the other left-hand or right-hand pages."""
    upright = [page for page in pages if not page.quarters]
    by_side = [
        _columns_of([p for page in upright if page.number % 2 == side for p in page.passages], body) for side in (0, 1)
    ]
    found = {}
    for page in pages:
        columns = _columns_of(page.passages, body)
        usual = [] if page.quarters else by_side[page.number % 2] or by_side[1 - page.number % 2]
        columns += [c for c in usual if _is_apart(c, columns)]
        found[page] = sorted(columns)
    return found


def span_of(box: Box, columns: list[Column]) -> Column:
    """From the left of the first column that the box reaches into, to the right of the last."""
    reached = [column for column in columns if column.left < box.x1 and box.x0 < column.right]
    return Column(min([box.x0, *(c.left for c in reached)]), max([box.x1, *(c.right for c in reached)]))


def starts_at_margin(passage: Passage, columns: list[Column]) -> bool:
    return any(-0.5 < (passage.box.x0 - column.left) / passage.size < MAX_INDENT_EM for column in columns)
