"""One table's grid, from the marks in its box."""

from bisect import bisect
from dataclasses import dataclass
from itertools import pairwise

from docproc.geometry import Box
from docproc.sketch import Sketch
from docproc.sketch.lettering import read_lettering
from docproc.sketch.lines import read_lines
from docproc.sketch.words import Line
from docproc.tables.columns import Extents, Gutter, column_extents, find_gutters, headings_in_columns, in_columns
from docproc.tables.drawings import find_drawings, without_bonds
from docproc.tables.header import centred_span, count_header_bands, header_cells
from docproc.tables.phrases import Phrase, bands_of, box_of, phrases_of, text_size, typed_rules, usual_space
from docproc.tables.rules import Rule, Rules, find_rules, is_ruling
from docproc.tables.wrapping import body_cells

EDGE_SLACK_EM = 0.3
MAX_UNDERLINE_DROP_EM = 0.24
MAX_OFF_MIDDLE_EM = 0.45
DEFAULT_EM = 9.0


@dataclass(eq=False)
class Slot:
    """A cell before its text is spelt out."""

    phrases: list[Phrase]
    header: bool
    ink: Box
    first: int
    last: int
    top: int = 0
    bottom: int = 0

    @classmethod
    def of(cls, phrases: list[Phrase], header: bool) -> "Slot":
        return cls(phrases, header, box_of(phrases), min(p.first for p in phrases), max(p.last for p in phrases))

    @property
    def lines(self) -> list[Line]:
        return [phrase.line for phrase in self.phrases if phrase.line]

    @property
    def has_drawing(self) -> bool:
        return any(phrase.line is None for phrase in self.phrases)

    @property
    def places(self) -> list[tuple[int, int]]:
        return [(row, col) for row in range(self.top, self.bottom + 1) for col in range(self.first, self.last + 1)]


@dataclass(eq=False)
class Grid:
    slots: list[Slot]
    xs: list[float]
    """The edges of the columns."""
    ys: list[float]
    em: float
    ruled: bool = False
    """Whether rules part its columns."""
    struck: int = 0
    """How many of its phrases a rule runs through."""
    clashes: int = 0
    """How many cells had to share a place."""

    @property
    def box(self) -> Box:
        return Box(self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.ys) - 1, len(self.xs) - 1

    def box_of(self, slot: Slot) -> Box:
        return Box(self.xs[slot.first], self.ys[slot.top], self.xs[slot.last + 1], self.ys[slot.bottom + 1])


def _is_underline(rule: Rule, lines: list[Line]) -> bool:
    return any(
        -0.1 * line.size < rule.at - line.baseline < MAX_UNDERLINE_DROP_EM * line.size
        and line.box.x0 - 0.4 * line.size < rule.start
        and rule.end < line.box.x1 + 0.4 * line.size
        for line in lines
    )


def _is_struck(phrase: Phrase, rules: Rules, em: float) -> bool:
    box, (x, y) = phrase.box.grown(-0.3 * em), phrase.box.centre
    return rules.level_between(box.y0, box.y1, x) or rules.upright_between(box.x0, box.x1, y)


def _row_edges(slots: list[Slot], rules: Rules, em: float) -> list[float]:
    """Each pair of cells, one over the other, asks for an edge between them. The fewest edges serve them all."""
    latest: dict[int, Slot] = {}
    gaps = set()
    for slot in sorted(slots, key=lambda slot: slot.ink.centre[1]):
        for column in range(slot.first, slot.last + 1):
            if above := latest.get(column):
                gaps.add((min(above.ink.y1, slot.ink.y0 - 0.01), slot.ink.y0))
            latest[column] = slot
    # So does white space that runs across the whole table.
    reach = min(slot.ink.y1 for slot in slots)
    for slot in sorted(slots, key=lambda slot: slot.ink.y0):
        if slot.ink.y0 > reach:
            gaps.add((reach, slot.ink.y0))
        reach = max(reach, slot.ink.y1)
    shared: list[tuple[float, float]] = []
    for top, bottom in sorted(gaps, key=lambda gap: (gap[1], gap[0])):
        if shared and top < shared[-1][1]:
            shared[-1] = (max(top, shared[-1][0]), shared[-1][1])
        else:
            shared.append((top, bottom))
    edges = []
    for top, bottom in shared:
        drawn = [rule.at for rule in rules.level if top - 0.1 * em < rule.at < bottom + 0.1 * em]
        edges.append(drawn[-1] if drawn else (top + bottom) / 2)
    return edges


def _set_rows(slots: list[Slot], edges: list[float], em: float) -> None:
    for slot in slots:
        slack = min(0.25 * em, slot.ink.height / 2)
        slot.top, slot.bottom = bisect(edges, slot.ink.y0 + slack), bisect(edges, slot.ink.y1 - slack)


class _Spreader:
    """Lets cells take the empty places beside and under them, where rules or centring show that they are theirs."""

    def __init__(self, grid: Grid, rules: Rules, gutters: list[Gutter], extents: Extents) -> None:
        self.grid, self.rules, self.gutters, self.extents = grid, rules, gutters, extents
        self.taken = {place: slot for slot in grid.slots for place in slot.places}
        self.header_rows = max((slot.bottom + 1 for slot in grid.slots if slot.header), default=0)

    def _free(self, slot: Slot, rows: range, columns: range) -> bool:
        return all(self.taken.get((row, column), slot) is slot for row in rows for column in columns)

    def _take(self, slot: Slot, rows: range, columns: range) -> None:
        if self._free(slot, rows, columns):
            slot.top, slot.bottom, slot.first, slot.last = rows[0], rows[-1], columns[0], columns[-1]
            self.taken |= dict.fromkeys(slot.places, slot)

    def _walled(self, edge: int, y: float) -> bool:
        x, reach = self.grid.xs[edge], 0.6 * self.grid.em
        return self.rules.upright_between(x - reach, x + reach, y)

    def _floored(self, edge: int, x: float) -> bool:
        y, reach = self.grid.ys[edge], 0.3 * self.grid.em
        return self.rules.level_between(y - reach, y + reach, x)

    def across(self, slot: Slot) -> None:
        rows, y = range(slot.top, slot.bottom + 1), slot.ink.centre[1]
        count = len(self.extents)
        start, stop = slot.first, slot.last + 1
        while start > 0 and not self._walled(start, y) and self._free(slot, rows, range(start - 1, start)):
            start -= 1
        while stop < count and not self._walled(stop, y) and self._free(slot, rows, range(stop, stop + 1)):
            stop += 1
        walls = [self._walled(edge, y) for edge in range(count + 1)]
        closed = (start == 0 or walls[start]) and (stop == count or walls[stop])
        lone = stop - start == count
        if slot.header and self.grid.ruled and closed:
            over_stub = start == 0 < slot.first and not self.gutters[0].ruled
            self._take(slot, rows, range(start + over_stub, stop))
        if closed and any(walls) and all(gutter.ruled for gutter in self.gutters[start : stop - 1]):
            off_centre = abs(slot.ink.centre[0] - (self.grid.xs[start] + self.grid.xs[stop]) / 2)
            if slot.header or not slot.phrases[0].is_value or off_centre < self.grid.em:
                self._take(slot, rows, range(start, stop))
        elif not slot.header and lone and (slot.first == 0 < slot.last or slot.first < slot.last):
            self._take(slot, rows, range(count) if slot.first == 0 else self._centred(slot, range(count)))
        elif not slot.header and (slot.first < slot.last or (lone and self._is_ruled_off(slot))):
            self._take(slot, rows, self._centred(slot, range(start, stop)))

    def _is_ruled_off(self, slot: Slot) -> bool:
        return self._floored(slot.top, slot.ink.centre[0]) and not slot.phrases[0].is_value

    def _centred(self, slot: Slot, free: range) -> range:
        whole = Phrase(slot.ink, None, slot.first, slot.last)
        first, last = centred_span(whole, free, self.extents, self.grid.em) or (slot.first, slot.last)
        return range(first, last + 1)

    def down(self, slot: Slot) -> None:
        columns, x = range(slot.first, slot.last + 1), slot.ink.centre[0]
        ys = self.grid.ys
        low, high = (0, self.header_rows) if slot.header else (self.header_rows, len(ys) - 1)
        start, stop = slot.top, slot.bottom + 1
        while start > low and not self._floored(start, x) and self._free(slot, range(start - 1, start), columns):
            start -= 1
        while stop < high and not self._floored(stop, x) and self._free(slot, range(stop, stop + 1), columns):
            stop += 1
        if (start, stop) == (slot.top, slot.bottom + 1):
            return
        closed = (start == low or self._floored(start, x)) and (stop == high or self._floored(stop, x))
        middles = [(a + b) / 2 for a, b in pairwise(self.grid.xs)]
        boxed = all(any(self._floored(edge, other) for other in middles) for edge in range(start + 1, stop))
        if slot.header or (closed and boxed):
            self._take(slot, range(start, stop), columns)
        elif rows := self._centred_rows(slot, start, stop, closed):
            self._take(slot, rows, columns)

    def _centred_rows(self, slot: Slot, start: int, stop: int, closed: bool) -> range | None:
        """A label in the middle of its rows stands for all of them."""
        others = [
            other for other in self.grid.slots if other is not slot and start <= other.top and other.bottom < stop
        ]
        between_rows = slot.top < slot.bottom
        first_in_table = slot.first == 0 and not slot.phrases[0].is_number and start < slot.top
        if not (closed or between_rows or (first_in_table and self._labels_are_centred(slot))):
            return None
        spans = [(a, b) for a in range(start, slot.top + 1) for b in range(slot.bottom + 1, stop + 1)]
        for a, b in sorted(spans, key=lambda span: span[0] - span[1]):
            inks = [other.ink for other in others if a <= other.top and other.bottom < b]
            middle = (min(ink.y0 for ink in inks) + max(ink.y1 for ink in inks)) / 2 if inks else 0.0
            whole = (a, b) == (start, stop)
            if abs(middle - slot.ink.centre[1]) < MAX_OFF_MIDDLE_EM * self.grid.em and (
                whole or not closed or between_rows
            ):
                return range(a, b)
        return None

    def _labels_are_centred(self, slot: Slot) -> bool:
        """Labels set at the top of their rows leave no place empty above the first of them."""
        labels = [other for other in self.grid.slots if other.first == slot.first and not other.header]
        return len(labels) > 1 and min(other.ink.y0 for other in labels) > self.grid.ys[self.header_rows + 1]


def _merge_clashes(slots: list[Slot]) -> tuple[list[Slot], int]:
    """Cells that claim one place: the one that spans gives way, or else they become one."""
    taken: dict[tuple[int, int], Slot] = {}
    kept, clashes = [], 0
    for slot in sorted(slots, key=lambda slot: (len(slot.places), slot.ink.y0, slot.ink.x0)):
        free = [place for place in slot.places if place not in taken]
        if not free:
            other = taken[slot.places[0]]
            other.phrases = sorted(other.phrases + slot.phrases, key=lambda p: (round(p.baseline), p.box.x0))
            clashes += 1
            continue
        if len(free) < len(slot.places):
            slot.top, slot.first = slot.bottom, slot.last = free[0]
        taken |= dict.fromkeys(slot.places, slot)
        kept.append(slot)
    return sorted(kept, key=lambda slot: (slot.top, slot.first)), clashes


def read_contents(sketch: Sketch, box: Box) -> tuple[list[Phrase], Rules, float]:
    """The text and drawings in a box, its rules, and the size of its text."""
    inside = sketch.crop(box)
    lines = read_lines(inside.glyphs)
    em = text_size(lines) if lines else DEFAULT_EM
    if inside.images or not all(is_ruling(shape, em) for shape in inside.shapes):
        inside = read_lettering(inside)
        lines = read_lines(inside.glyphs)
        em = text_size(lines) if lines else DEFAULT_EM
    drawings = find_drawings(inside, lines, em)
    lines = [line for line in lines if not any(drawing.holds(line.box.centre) for drawing in drawings)]
    frame = box.grown(EDGE_SLACK_EM * em)
    around = [shape for shape in sketch.shapes if frame.touches(shape.box) and not box.holds(shape.box.centre)]
    shapes = sorted(inside.shapes + around, key=lambda shape: shape.order)
    rules = without_bonds(find_rules(Sketch(frame, shapes, [], inside.images), em).within(frame), drawings)
    level = [rule for rule in rules.level if not _is_underline(rule, lines)] + typed_rules(lines, em)
    rules = Rules(sorted(level), rules.upright)
    return phrases_of(lines, rules, em) + [Phrase(drawing) for drawing in drawings], rules, em


def read_grid(sketch: Sketch, box: Box) -> Grid | None:
    """The table that fills this box of an upright Sketch, without its caption and notes; None if it has no text."""
    phrases, rules, em = read_contents(sketch, box)
    if not any(phrase.line for phrase in phrases):
        return None
    bands = bands_of(phrases, em)
    count = count_header_bands(bands, rules, em)
    gutters = find_gutters(bands[:count], bands[count:], rules, em)
    body = [in_columns(band, gutters, em) for band in bands[count:]]
    extents, space = column_extents(body or bands, gutters), usual_space(phrases, em)
    bands = [headings_in_columns(band, gutters, extents, space, em) for band in bands[:count]] + body
    extents, under_groups = column_extents(bands, gutters), column_extents(bands[count > 1 :], gutters)
    slots = [Slot.of(cell, True) for cell in header_cells(bands[:count], rules, under_groups, em)]
    slots += [Slot.of(cell, False) for cell in body_cells(bands[count:], rules, extents, em)]
    edges = _row_edges(slots, rules, em)
    _set_rows(slots, edges, em)
    slots, clashes = _merge_clashes(slots)
    box = box.union(box_of(phrases))
    ruled = any(gutter.ruled for gutter in gutters)
    grid = Grid(slots, [box.x0, *(gutter.x for gutter in gutters), box.x1], [box.y0, *edges, box.y1], em, ruled)
    spreader = _Spreader(grid, rules, gutters, extents)
    for slot in slots:
        spreader.across(slot)
    for slot in slots:
        spreader.down(slot)
    grid.struck = sum(_is_struck(phrase, rules, em) for phrase in phrases if phrase.level)
    grid.clashes = clashes
    return grid
