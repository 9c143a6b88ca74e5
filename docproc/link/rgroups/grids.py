"""Definitions in columns: those of a table, and those set under a drawing with no table around them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from docproc.chemistry.markush.scaffold import variable_name
from docproc.chemistry.sheet import Drawn, Sheet
from docproc.chemistry.structure import Doubt
from docproc.document import Cell, Table
from docproc.document.base import SURE_CONFIDENCE
from docproc.document.outline import bare_text
from docproc.geometry import Box, enclose, runs
from docproc.link.rgroups.drawings import drawn_value
from docproc.link.rgroups.lists import Listing
from docproc.link.rgroups.numbers import NUMBER, members, split
from docproc.link.rgroups.parsing import UNSURE_LETTERS, VARIABLE, Definition, names_in, read_definitions
from docproc.link.rgroups.text import Text
from docproc.link.rgroups.values import is_name
from docproc.sketch.words import Line

MAX_COLUMN_GAP_EM = 14
MAX_ROW_GAP_EM = 2.6
MAX_DRAWN_ROW_GAP_EM = 3

_NUMBER_HEADING = re.compile(r"(?i)\b(?:co?m?pd|compo?und|comp|cmp|product|substrate|no|id|ex|example|ligand)s?\b|#")
_NAME_HEADING = re.compile(r"(?i)\b(?:name|co?m?pd|compound)s?\b")
_ENTRY_HEADING = re.compile(r"(?i)\b(?:entry|run|s\.? ?no|sr|sl)\b")
_BESIDE_NUMBER = re.compile(
    r"(?:\d+|(?i:substrate|product|compound|co?mpd\.?)(?: \d+)?)(?: ?\((R.*|Ar|X)\)|[,/] ?(R.*|Ar|X))"
)
_AFTER_NUMBER = re.compile(r"(\d{1,3}[a-z]{1,2})(?: ?\((.+)\)|[,:/] ?(.+))")
_LONE_NUMBER = re.compile(rf"(?:{NUMBER.pattern}|[a-z])[:.]?")
_DITTO = re.compile(r"[\"″〃]|''|,,|ditto|idem")
_WITH_NUMBER = re.compile(rf"(.*?)(?:\s*\(({NUMBER.pattern})\)|,\s({NUMBER.pattern}))")


class _Place(NamedTuple):
    """A cell of either kind of grid."""

    text: Text
    page: int
    box: Box
    drawn: Sequence[Drawn] = ()


def _variables(heading: str) -> list[str]:
    if re.fullmatch("(?i)substituents?", heading):
        return ["R"]
    bare = re.sub(r"(?i)\s*(?:\(.*\)|groups?|substituents?|[=:])\s*", "", heading).strip("- ")
    parts = re.split(r"\s*[,/+;]\s*|\s*-\s*", bare)
    if all(VARIABLE.fullmatch(part) for part in parts):
        return names_in(bare.replace(";", ","))
    beside = _BESIDE_NUMBER.fullmatch(heading)
    return _variables(beside[1] or beside[2]) if beside else []


def _numbers(place: _Place, heading: str, first: bool) -> list[str]:
    """The compound numbers in a cell of a column that is no variable's."""
    text = place.text
    whole = re.sub(r"(?<=\d) (?=[a-z]{1,2}$)", "", text.string.strip())
    if NUMBER.fullmatch(whole) or (first and re.fullmatch("[a-z]", whole)):
        lettered, bold = bool(split(whole)[1]), text.is_bold(0, len(text.string))
        if _ENTRY_HEADING.search(heading):
            return members(whole) if lettered else []
        if _NUMBER_HEADING.search(heading) or (first and (lettered or bold or not heading)) or (lettered and bold):
            return members(whole)
        return []
    if (named := _named(place)) and (first or _NUMBER_HEADING.search(heading)):
        return [named[1]] if named[1] else []
    found = [match for match in NUMBER.finditer(text.string) if match[0][0].isdigit() and split(match[0])[1]]
    return [match[0] for match in found if text.is_bold(*match.span()) or f"({match[0]})" in text.string]


def _named(place: _Place) -> tuple[str, str | None] | None:
    """The name and the number of "luteolin (3)", "3, luteolin" or "luteolin"."""
    text = place.text.string.strip()
    if match := re.fullmatch(rf"(.+?),? \(({NUMBER.pattern})\)|(.+),? (\d{{1,3}}[a-z]?)", text):
        name, number = match[1] or match[3], match[2] or match[4]
    elif match := re.fullmatch(r"(\d{1,3}[a-z]?)[,:]? \(?(.+?)\)?", text):
        name, number = match[2], match[1]
    else:
        name, number = text, None
    return (name, number) if is_name(name) else None


def _row(headings: list[str], places: list[_Place | None], above: Definition | None) -> Definition | None:
    filled = [place for place in places if place]
    if not filled:
        return None
    found = Definition(page=filled[0].page, box=enclose(each.box for each in filled if each.page == filled[0].page))
    for column, (heading, place) in enumerate(zip(headings, places, strict=True)):
        if place and (names := _variables(heading)):
            _add_values(found, names, place, above)
        elif place and (stated := _stated_in(place)):
            found.labels += stated.labels
            found.values |= stated.values
        elif place:
            found.labels += _numbers(place, heading, column == 0)
            if (column == 0 or _NAME_HEADING.search(heading)) and (named := _named(place)):
                found.name = named[0]
            if re.search(r"(?i)yield", heading) and re.fullmatch(r"[\d.]+%?", printed := place.text.string.strip()):
                found.text = f"{printed.rstrip('%')}%" if "%" in heading + printed and not found.text else " "
    found.labels = list(dict.fromkeys(found.labels)) or ([found.name] if found.name else [])
    return found if found.values else None


def _stated_in(place: _Place) -> Definition | None:
    """A cell such as "1a, R = Me"."""
    found = read_definitions(place.text) if "=" in place.text.string else []
    return found[0] if len(found) == 1 and found[0].labels and all(map(VARIABLE.fullmatch, found[0].values)) else None


def _add_values(found: Definition, names: list[str], place: _Place, above: Definition | None) -> None:
    value = place.text.string.strip()
    if (match := _WITH_NUMBER.fullmatch(value)) and split(number := match[2] or match[3])[0][:1].isdigit():
        value = match[1]
        found.labels.append(number)
    elif match := _AFTER_NUMBER.fullmatch(value):
        value = match[2] or match[3]
        found.labels.append(match[1])
    if place.text.is_unsure(0, len(place.text.string)):
        found.doubts.append(UNSURE_LETTERS)
    parts = re.split(r"\s*[/;]\s*|,\s+|(?<=\D),", value) if len(names) > 1 else [value]
    for index, name in enumerate(names):
        if place.drawn:
            found.values[name] = [drawn_value(place.drawn, name, found)]
        elif _DITTO.fullmatch(value) and above and name in above.values:
            found.values[name] = above.values[name]
        elif value:
            found.values[name] = [parts[index] if len(parts) == len(names) else value]


def _rows(headings: list[str], rows: list[list[_Place | None]]) -> list[Definition]:
    found: list[Definition] = []
    for places in rows:
        if row := _row(headings, places, found[-1] if found else None):
            found.append(row)
    return found


def table_definitions(table: Table, sheets: Sequence[Sheet]) -> list[Definition]:
    """Their boxes are those of the page as displayed."""
    grid = _upright(table.grid())
    headings = [_heading([row[column] for row in grid]) for column in range(len(grid[0]) if grid else 0)]
    in_cells = any("=" in cell.text for cell in table.cells) and not any(cell.drawing for cell in table.cells)
    if not (in_cells or any(map(_variables, headings))):
        return []
    body = [row for row in grid if not any(cell.header or cell.colspan == len(row) for cell in row if cell)]
    found = []
    for start, end in _side_by_side(headings):
        for row in body:
            _join_spanned(row, headings)
        rows = [[_place(cell, sheets) if cell else None for cell in row[start:end]] for row in body]
        found += _rows(headings[start:end], rows)
    for definition in found:
        reasons = "; ".join(table.doubts) if table.confidence < SURE_CONFIDENCE else ""
        definition.doubts.append(Doubt(reasons and f"its table: {reasons}", table.confidence))
        _mark_joint(definition, body, headings)
    return found


def _upright(grid: list[list[Cell | None]]) -> list[list[Cell | None]]:
    """With a row for each compound, where the table gives each a column."""
    firsts = [Text.of_markup(row[0].text).string.strip() for row in grid if row[0] and not row[0].header]
    tops = [Text.of_markup(cell.text).string.strip() for cell in (grid[0][1:] if grid else ()) if cell]
    if not any(map(_variables, firsts)) or len(tops) < 2 or not all(map(NUMBER.fullmatch, tops)):
        return grid
    return [
        [
            cell and cell.model_copy(update={"header": at == 0, "col": cell.row, "colspan": cell.rowspan})
            for cell in column
        ]
        for at, column in enumerate(zip(*grid, strict=True))
    ]


def _heading(column: list[Cell | None]) -> str:
    texts = [Text.of_markup(bare_text(cell)).string.strip() for cell in column if cell and cell.header]
    return next((text for text in reversed(texts) if _variables(text)), " ".join(dict.fromkeys(texts)))


def _side_by_side(headings: list[str]) -> list[tuple[int, int]]:
    """The columns of each half of a table that is folded to save room."""
    starts = [index for index, heading in enumerate(headings) if heading == headings[0]] if headings[0] else [0]
    ends = [*starts[1:], len(headings)]
    alike = len({tuple(headings[start:end]) for start, end in zip(starts, ends, strict=True)}) == 1
    return list(zip(starts, ends, strict=True)) if alike else [(0, len(headings))]


def _join_spanned(row: list[Cell | None], headings: list[str]) -> None:
    """A cell that reaches from the variables into other columns is a name, such as a reference drug's."""
    for column, cell in enumerate(row):
        if cell and not all(_variables(heading) for heading in headings[cell.col : cell.col + cell.colspan]):
            row[column] = None if _variables(headings[column]) else cell


def _mark_joint(definition: Definition, body: list[list[Cell | None]], headings: list[str]) -> None:
    """One cell across two variables gives them together, as in -OCH2O-."""
    for cell in (cell for row in body for cell in row if cell and cell.colspan == 2):
        names = [name for heading in headings[cell.col : cell.col + 2] for name in _variables(heading)]
        own = definition.page == cell.page and definition.box is not None and definition.box.covers(cell.bbox)
        if own and len(names) == 2 and all(name in definition.values for name in names):
            definition.values["+".join(names)] = definition.values.pop(names[0])
            del definition.values[names[1]]


def _place(cell: Cell, sheets: Sequence[Sheet]) -> _Place:
    on_page = [each for sheet in sheets if sheet.page == cell.page for each in sheet.drawn]
    drawn = [each for each in on_page if cell.bbox.holds(each.molecule.bbox.centre)]
    # Where a drawing was not read, the letters left of it are no formula.
    return _Place(Text.of_markup("?" if cell.drawing and not drawn else cell.text), cell.page, cell.bbox, drawn)


def drawn_grids(sheet: Sheet, names: set[str]) -> Iterator[Listing]:
    """Under each row of headings that has variables of the Sheet's scaffolds."""

    def is_variable(line: Line) -> bool:
        return variable_name(Text.of_words(line.words).string) in names

    pieces = [part for line in sheet.lines for part in _words_if(line, names)]
    seen: set[Line] = set()
    for first in sorted(filter(is_variable, pieces), key=lambda line: line.box.x0):
        if first in seen:
            continue
        level = sorted((each for each in pieces if _level(each, first)), key=lambda line: line.box.x0)
        row = next(run for run in runs(level, _far_apart) if first in run)
        heads = [first]
        for each in row[row.index(first) + 1 :]:
            if each.text in (head.text for head in heads):
                break
            heads.append(each)
        seen.update(heads)
        if listing := _grid_under(heads, pieces, sheet):
            yield listing


def _words_if(line: Line, names: set[str]) -> list[Line]:
    """Narrow columns may have run together into one line."""
    words = [line.part([word]) for word in line.words]
    return words if all(variable_name(word.text) in names for word in words) else [line]


def _level(first: Line, second: Line) -> bool:
    return abs(first.baseline - second.baseline) < 0.5 * second.size


def _far_apart(left: Line, right: Line) -> bool:
    return right.box.x0 - left.box.x1 > MAX_COLUMN_GAP_EM * left.size


def _grid_under(heads: list[Line], pieces: list[Line], sheet: Sheet) -> Listing | None:
    first, size = heads[0], heads[0].size
    words = [line.part([word]) for line in pieces if line.box.y0 > first.baseline for word in line.words[:1]]
    numbers = [each for each in words if _LONE_NUMBER.fullmatch(Text.of_words(each.words).string)]
    left = [each for each in numbers if 0 < first.box.x0 - each.box.x1 < MAX_COLUMN_GAP_EM * size]
    last = [head for head in heads if _variables(Text.of_words(head.words).string)][-1:] or heads
    right = [each for each in numbers if 0 < each.box.x0 - last[-1].box.x1 < MAX_COLUMN_GAP_EM * size / 2]
    right = [each for each in right if each.glyphs[0].bold or split(each.text)[1]]
    if not (column := _number_column(left, heads, sheet) or _number_column(right, heads, sheet)):
        return None
    heads = [head for head in heads if column[0] in left or head.box.x1 < column[0].box.x0]
    spans = [enclose(each.box for each in column), *(head.box for head in heads)]
    rows = []
    for number in column:
        cells: list[list[Line]] = [[] for _ in spans]
        start, end = (
            (number.box.x1, spans[-1].x1 + size) if number in left else (first.box.x0 - 2 * size, number.box.x0)
        )
        for line in (line for line in pieces if _level(line, number) and line.box.x1 > start):
            crossed = sum(line.box.x_overlap(span) > 0 for span in spans) > 1
            for part in [line.part([word]) for word in line.words] if crossed else [line]:
                if start < part.box.x0 < end:
                    cells[_column_of(part.box, spans)].append(part)
        drawn = [each for each in sheet.drawn if _is_in_row(each.box, number, column, spans)]
        places = [
            _drawn_place(cell, [each for each in drawn if _column_of(each.box, spans) == index], sheet)
            for index, cell in enumerate(cells)
        ]
        label = Text.of_markup(number.marked.replace(":", "").replace(".", ""))
        rows.append([_Place(label, sheet.page, number.box), *places[1:]])
    over = [line for line in pieces if _level(line, first) and line.box.x_overlap(spans[0]) > 0]
    found = _rows([" ".join(line.text for line in over), *(Text.of_words(h.words).string for h in heads)], rows)
    return Listing(found, enclose([*spans, *(each.box for each in found if each.box)])) if found else None


def _number_column(numbers: list[Line], heads: list[Line], sheet: Sheet) -> list[Line]:
    """From the headings down, as far as the rows follow each other."""
    found: list[Line] = []
    bottom, size = max(head.box.y1 for head in heads), heads[0].size
    span = enclose(head.box for head in heads).grown(2 * size, 0)
    for each in sorted(numbers, key=lambda line: (round(line.baseline / size), -line.box.x0)):
        if found and (each.box.x_overlap(found[-1].box.grown(size / 2)) <= 0 or _level(each, found[-1])):
            continue
        level = [d.box for d in sheet.drawn if d.box.y_overlap(each.box) > 0 and span.x0 < d.box.centre[0] < span.x1]
        band = enclose([each.box, *level])
        tall = any(d.box.y0 > heads[0].box.y1 and span.x0 < d.box.centre[0] < span.x1 for d in sheet.drawn)
        if band.y0 - bottom > (MAX_ROW_GAP_EM + MAX_DRAWN_ROW_GAP_EM * tall) * size:
            break
        found.append(each)
        bottom = band.y1
    return found


def _column_of(box: Box, spans: list[Box]) -> int:
    """Never that of the numbers."""
    return max(range(1, len(spans)), key=lambda index: box.x_overlap(spans[index]))


def _is_in_row(box: Box, number: Line, column: list[Line], spans: list[Box]) -> bool:
    nearest = min(column, key=lambda each: abs(each.box.centre[1] - box.centre[1]))
    beside = spans[0].x1 < box.centre[0] and box.x0 < spans[-1].x1 and box.y0 > spans[-1].y1
    return beside and nearest is number and box.grown(number.size).y_overlap(number.box) > 0


def _drawn_place(lines: list[Line], drawn: list[Drawn], sheet: Sheet) -> _Place | None:
    boxes = [each.box for each in lines] + [each.box for each in drawn]
    words = [word for line in lines for word in line.words]
    return _Place(Text.of_words(words), sheet.page, enclose(boxes), drawn) if boxes else None
