"""Tables as flat records and as pandas frames."""

from typing import Any

from docproc.document.base import import_pandas
from docproc.document.markup import flat_text
from docproc.document.outline import Outline, Row, bare_text
from docproc.document.quantity import Quantity
from docproc.document.table import Cell, Table

_NUMBERS = ("value", "uncertainty", "low", "high")
LONG_COLUMNS = (
    *("table", "row", "col", "section", "subject", "heading", "text", "kind", *_NUMBERS),
    *("relation", "unit", "printed_unit", "notes", "molecules", "page", "x0", "y0", "x1", "y1"),
)
LEVEL_SEPARATOR = " | "


def long_records(table: Table) -> list[dict[str, Any]]:
    """One record for each measurement, with the keys of LONG_COLUMNS."""
    records = []
    for item in table.measurements():
        record = {
            "table": table.label or table.id,
            "row": item.row,
            "col": item.col,
            "section": item.section and flat_text(item.section),
            "subject": flat_text(LEVEL_SEPARATOR.join(item.subject)),
            "heading": flat_text(LEVEL_SEPARATOR.join(item.heading)),
            "text": flat_text(item.text),
            **(item.quantity.model_dump() if item.quantity else {"kind": "text"}),
            "notes": flat_text(LEVEL_SEPARATOR.join(item.notes)),
            "molecules": " ".join(item.molecules),
            "page": item.page,
            **item.bbox._asdict(),
        }
        records.append({column: record.get(column) for column in LONG_COLUMNS})
    return records


def long_frame(table: Table) -> Any:
    frame = import_pandas().DataFrame(long_records(table), columns=list(LONG_COLUMNS))
    return frame.astype(dict.fromkeys(_NUMBERS, float))


def _numbers(cells: list[Cell | None]) -> list[Quantity] | None:
    """A column as plain values in one unit, or None if that would lose a bound, a range or a word."""
    quantities = [cell.quantity if cell else Quantity(kind="missing") for cell in cells]
    kept = [quantity for quantity in quantities if quantity and quantity.kind in ("value", "missing")]
    units = {quantity.unit or quantity.printed_unit for quantity in kept if quantity.kind == "value"}
    return kept if len(kept) == len(cells) and len(units) == 1 else None


def _levels(outline: Outline, column: int) -> tuple[str, ...]:
    """A heading that spans header rows stands in the first of them."""
    names = [flat_text(bare_text(heading)) for heading in outline.headings(column)]
    return (*names, *[""] * (len(outline.header) - len(names))) or (str(column),)


def _as_printed(table: Table, outline: Outline) -> list[Row]:
    """In a folded table a column holds several things, so the further headings stay in it, as text."""
    rows = list(enumerate(table.grid()))[len(outline.header) :]
    return [Row(number, places, None, [], outline.header) for number, places in rows]


def wide_frame(table: Table) -> Any:
    pandas, outline = import_pandas(), Outline(table)
    rows = _as_printed(table, outline) if outline.folded else outline.rows
    columns: list[tuple[tuple[str, ...], Any]] = []
    units = {}
    if any(row.section for row in rows):
        sections = [row.section and flat_text(bare_text(row.section)) for row in rows]
        columns.append((("section", *[""] * (len(outline.header) - 1)), pandas.Series(sections)))
    for column in range(outline.width):
        cells, name = [row.places[column] for row in rows], _levels(outline, column)
        numbers = None if outline.folded else _numbers(cells)
        if numbers is None:
            texts = [cell and (flat_text(bare_text(cell)) or " ".join(cell.molecules)) for cell in cells]
            columns.append((name, pandas.Series(texts)))
            continue
        columns.append((name, pandas.Series([number.value for number in numbers], dtype=float)))
        if unit := next((number.unit for number in numbers if number.unit), None):
            units[name if len(name) > 1 else name[0]] = unit
        if any(number.uncertainty is not None for number in numbers):
            errors = pandas.Series([number.uncertainty for number in numbers], dtype=float)
            columns.append(((*name[:-1], f"{name[-1]} ±".strip()), errors))
    frame = pandas.DataFrame(dict(enumerate(series for _, series in columns)))
    names = [name for name, _ in columns]
    frame.columns = pandas.MultiIndex.from_tuples(names) if len(outline.header) > 1 else [name[0] for name in names]
    frame.attrs["units"] = units
    return frame
