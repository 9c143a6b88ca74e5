"""Links a table's footnote marks to its notes, and reads its cells as quantities with their units."""

import re
from decimal import Decimal
from typing import Literal

from docproc.document import Cell, Quantity, Table
from docproc.document.markup import plain, without_emphasis
from docproc.document.outline import Outline, Row, bare_text, split_marks
from docproc.tables.quantities import Style, read_quantity
from docproc.tables.units import Unit, bracketed_units, has_loose_power, heading_unit, read_unit

_Source = Literal["column", "row", "caption"]

_NAMES = re.compile(
    r"(?:(?:entry|run|exp(?:eriment|t)?|sample|compounds?|co?m?pds?|comp|peak|lot|batch|serial|s|sl|sr|id|cas|carbon"
    r"|atom|identification|accession|reaction|structure)\.? ?(?:no|nr|number|#|id|code)\.?"
    r"|entry|run|sample|compounds?|co?m?pds?\.?|comp\.|no\.?|nr\.?|#|id|code|position|pos\.|substrate|product|ligand"
    r"|catalyst|cat\.|complex|inhibitor|refs?\.?|references?|cas|pdb(?: id| code)?|hmbc|cosy|noesy|roesy)",
    re.IGNORECASE,
)
"""Headings of columns whose numbers are names."""
_CORRELATIONS = re.compile(r"HMBC|COSY|NOESY|ROESY|TOCSY")
_COUNTS = re.compile(r"n|N|no\.? .*|number.*|[pP](?:[- ]value)?|[rR]2?|df|[FtZ]|pH|year|.*ratio|.*index", re.IGNORECASE)
_UNITS_HEADING = re.compile(r"units?", re.IGNORECASE)
_NO_UNIT_ROW = re.compile(r"[A-Z][a-z]?|[dl]|min|years?|days?")
"""Under another heading a bare unit is a unit, but these are as often names."""
_NMR = re.compile(r"δ|NMR|mult")
_MEAN_AND_ERROR = re.compile(r"(?i:mean|average) ?\((?:SD|SEM?|s\.d\.|s\.e\.(?:m\.)?)\)")
_DECIMAL_COMMA = re.compile(r"(?<![\d,.])(?:\d+,(?:\d{1,2}|\d{4,})|0,\d+|\d{4,},\d+)(?![\d,.])")
_DECIMAL_POINT = re.compile(r"(?<![\d,.])(?:\d+\.(?:\d{1,2}|\d{4,})|0\.\d+|\d{1,3}(?:,\d{3})+\.\d+)(?![\d,.])")
_LIST = re.compile(r"\d,\d{1,2},\d")
_NUMBER_WITH_POWER = re.compile(r"\b\d+ ?[×x·] ?10<sup>[^<]*</sup>")
_CONCISE = re.compile(r"\d\.\d+\(\d{1,2}\)")


def _decimal_sign(texts: list[str]) -> Literal[".", ",", "unknown"]:
    """Judged by the cells that are nothing but numbers, so that 1,2-diol has no say."""
    numbers = [text for text in texts if not re.search(r"[^\W\d]", text)]
    commas = sum(bool(_DECIMAL_COMMA.search(text)) for text in numbers)
    if not commas or any(map(_LIST.search, numbers)):
        return "."
    points = sum(bool(_DECIMAL_POINT.search(text)) for text in numbers)
    if points:
        return "." if points > 4 * commas else "unknown"
    return "," if commas > 1 or any(re.search(r"\b0,|,\d*0\b|±", text) for text in numbers) else "unknown"


def _one_unit(texts: list[str]) -> Unit | None:
    """The innermost heading that has a unit gives it."""
    return next((unit for text in reversed(texts) if (unit := heading_unit(text))), None)


def _row_unit(row: Row, cell: Cell, outline: Outline) -> Unit | None:
    for column, other in enumerate(row.places):
        headings = outline.headings(column)
        if other and headings and _UNITS_HEADING.fullmatch(plain(bare_text(headings[-1]))):
            return read_unit(bare_text(other).strip("()[]"))
    return _one_unit(_row_texts(row, cell))


def _row_texts(row: Row, cell: Cell) -> list[str]:
    """The nearest label on the left serves tables that are folded into two halves."""
    labels = [other for other in row.places[: cell.col] if other and not other.quantity]
    return [bare_text(label) for label in (row.section, *labels[:1], *labels[1:][-1:]) if label]


def _scaled(quantity: Quantity, power: int) -> Quantity:
    numbers = quantity.model_dump(include={"value", "uncertainty", "low", "high"}, exclude_none=True)
    scaled = {name: float(Decimal(repr(number)).scaleb(power)) for name, number in numbers.items()}
    return quantity.model_copy(update=scaled | {"factor": float(f"1e{power}")})


def _with_unit(quantity: Quantity, offers: dict[_Source, Unit | None], text: str) -> Quantity | None:
    given = {source: unit for source, unit in offers.items() if unit}
    if quantity.kind in ("missing", "trace", "balance") or not given:
        return quantity
    source, unit = next(iter(given.items()))
    if quantity.printed_unit:
        # "12 ± 5%" under a heading in µM has a relative error.
        return (
            None if quantity.uncertainty is not None and text.count("%") == 1 and unit.expression != "%" else quantity
        )
    if len({(other.expression, other.power) for other in given.values()}) > 1:
        return None if any(other.power for other in given.values()) else quantity
    quantity = _scaled(quantity, unit.power) if unit.power else quantity
    if not unit.printed:
        return quantity
    return quantity.model_copy(update={"unit": unit.expression, "printed_unit": unit.printed, "unit_from": source})


def _caption_unit(table: Table, outline: Outline) -> Unit | None:
    """A caption's one unit is for all the values, if nothing in the table has another."""
    caption = without_emphasis(table.caption or "")
    units = bracketed_units(caption)
    labels = [cell for cell in table.cells if cell.header or not cell.quantity]
    if len({unit.expression for unit in units}) != 1 or any(heading_unit(bare_text(cell)) for cell in labels):
        return None
    return units[0] if outline.header and not has_loose_power(_NUMBER_WITH_POWER.sub("", caption)) else None


def _read_column(cells: list[Cell], heading: str, last_heading: str, style: Style) -> None:
    if _NAMES.fullmatch(last_heading) or _CORRELATIONS.search(last_heading):
        return
    texts = [bare_text(cell) for cell in cells]
    style = style._replace(
        concise_integers=any(map(_CONCISE.search, texts)), bracket_is_error=bool(_MEAN_AND_ERROR.search(heading))
    )
    for cell, text in zip(cells, texts, strict=True):
        is_compound = re.fullmatch(r"<b>\d+</b>", cell.text) and cell.col == 0
        # 10² may be ten with note 2.
        raised = re.fullmatch(r"10<sup>(\d)</sup>", text)
        cell.quantity = None if is_compound or (raised and raised[1] in style.marks) else read_quantity(text, style)
    if not any(cell.quantity and cell.quantity.kind != "missing" for cell in cells) and not heading_unit(heading):
        for cell in cells:
            cell.quantity = None


def _column_unit(texts: list[str], counts: bool) -> Unit | None:
    unit = _one_unit(texts[-1:] if counts else texts)
    return unit or (read_unit(texts[-1]) if len(texts) > 1 and not _NO_UNIT_ROW.fullmatch(texts[-1]) else None)


def _add_units(table: Table) -> None:
    outline = Outline(table)
    in_caption = _caption_unit(table, outline)
    readings = []
    for row in outline.rows:
        for column, cell in enumerate(row.places):
            if not (cell and cell.quantity and (cell.row, cell.col) == (row.number, column)):
                continue
            texts = [bare_text(heading) for heading in row.headings(column)]
            # A count or a p value has no unit, whatever its row or its group measures.
            counts = any(_COUNTS.fullmatch(plain(text)) for text in texts[-1:])
            offers: dict[_Source, Unit | None] = {"column": _column_unit(texts, counts)}
            if column >= outline.label_columns and not counts:
                offers |= {"row": _row_unit(row, cell, outline), "caption": in_caption}
            ambiguous = any(map(has_loose_power, texts + _row_texts(row, cell)))
            readings.append((cell, None if ambiguous else _with_unit(cell.quantity, offers, cell.text)))
    for each, quantity in readings:
        each.quantity = quantity


def interpret(table: Table) -> None:
    """Sets `marks` and `quantity` on the cells."""
    known = frozenset(note.mark for note in table.notes if note.mark)
    for cell in table.cells:
        cell.marks = split_marks(cell.text, known)[1]
    body = [cell for cell in table.cells if not cell.header]
    outline = Outline(table)
    headings = [[bare_text(cell) for cell in outline.headings(column)] for column in range(outline.width)]
    is_nmr = _NMR.search(" ".join([table.caption or "", *(text for texts in headings for text in texts)]))
    style = Style(_decimal_sign([plain(bare_text(cell)) for cell in body]), letter_units=not is_nmr, marks=known)
    for column, texts in enumerate(headings):
        own = [cell for cell in body if cell.col == column]
        _read_column(own, " ".join(texts), plain(texts[-1]) if texts else "", style)
    _add_units(table)
