"""Tables as CSV, Markdown and HTML."""

import re
from collections.abc import Iterator
from decimal import Decimal

from docproc.document import Cell, Document, Table
from docproc.document.frames import LONG_COLUMNS, long_records
from docproc.document.markup import escape, flat_text
from docproc.document.outline import Outline
from docproc.export.cells import kept_as_text
from docproc.export.text import as_html, as_markdown, full_caption
from docproc.spreadsheet import csv_bytes

_NUMBER = re.compile(r"[-−–+]? ?[\d.,· ]+")


def table_files(document: Document) -> dict[str, bytes]:
    files = {}
    for table in document.tables:
        files[f"tables/{table.id}.csv"] = csv_bytes(grid_rows(table, document))
        files[f"tables/long/{table.id}.csv"] = csv_bytes([LONG_HEADER, *long_rows(table, document)])
    return files


def _smiles(ids: list[str], document: Document) -> list[str]:
    return [molecule.smiles for molecule in document.molecules if molecule.id in ids and molecule.smiles] if ids else []


def _spreadsheet_text(cell: Cell, document: Document) -> str:
    """A plain number is written as spreadsheets read it, with all its printed digits."""
    text = flat_text(cell.text)
    quantity = cell.quantity
    if quantity and quantity.value is not None and _NUMBER.fullmatch(text):
        number = Decimal(repr(quantity.value)) / Decimal(repr(quantity.factor or 1.0))
        digits = re.sub(r"\D", "", text)
        whole = str(abs(int(number))) if not text.lstrip("-−–+ ").startswith((".", ",")) else ""
        return "-" * (number < 0) + (whole or "0") + (f".{digits[len(whole) :]}" if digits[len(whole) :] else "")
    if re.fullmatch(r"[−–]\d+(?:\.\d+)?", text):
        return "-" + text[1:]
    return kept_as_text(" ".join([*_smiles(cell.molecules, document), text]).strip())


def grid_rows(table: Table, document: Document) -> list[list[str]]:
    """A cell that spans rows stands in each, so that every row is complete. One that spans columns does so only in
    the header."""
    return [
        [
            _spreadsheet_text(cell, document)
            if cell and (cell.header or cell.col == col) and (not cell.header or cell.row == row)
            else ""
            for col, cell in enumerate(cells)
        ]
        for row, cells in enumerate(table.grid())
    ]


LONG_HEADER = (*LONG_COLUMNS, "smiles")


def long_rows(table: Table, document: Document) -> Iterator[list[object]]:
    for record in long_records(table):
        values = [kept_as_text(value) if isinstance(value, str) else value for value in record.values()]
        yield [*values, " ".join(_smiles(record["molecules"].split(), document))]


def _shown(cell: Cell, document: Document) -> str:
    """Marked-up text, with what is drawn in the cell."""
    drawn = [escape(smiles) for smiles in _smiles(cell.molecules, document)] or ["(drawing)"] * cell.drawing
    return " ".join([*drawn, cell.text]).strip()


def _footer(table: Table) -> list[str]:
    """As marked-up text."""
    notes = [f"<sup>{escape(note.mark)}</sup> {note.text}" if note.mark else note.text for note in table.notes]
    return notes + [f"<b>Check this table against the page:</b> {escape(doubt)}." for doubt in table.doubts]


def table_markdown(table: Table, document: Document) -> str:
    """Markdown has one header row and no spans, so each column gets all the headings over it."""
    outline = Outline(table)
    rows = [[" / ".join(_shown(cell, document) for cell in outline.headings(col)) for col in range(outline.width)]]
    for cells in table.grid()[len(outline.header) :]:
        rows.append([_shown(cell, document) if cell and cell.col == col else "" for col, cell in enumerate(cells)])
    lines = [f"| {' | '.join(map(as_markdown, row))} |" for row in rows]
    lines.insert(1, f"|{' --- |' * outline.width}")
    parts = [
        as_markdown(full_caption(table)),
        "\n".join(lines) if table.cells else "",
        *map(as_markdown, _footer(table)),
    ]
    return "\n\n".join(part for part in parts if part)


def _html_cell(cell: Cell, document: Document) -> str:
    tag = "th" if cell.header else "td"
    spans = "".join(
        f' {name}="{span}"' for name, span in (("rowspan", cell.rowspan), ("colspan", cell.colspan)) if span > 1
    )
    return f"<{tag}{spans}>{as_html(_shown(cell, document))}</{tag}>"


def table_html(table: Table, document: Document) -> str:
    grid = table.grid()
    lines = [f"<table><caption>{as_html(full_caption(table))}</caption>"]
    for row, cells in enumerate(grid):
        own = (cell for col, cell in enumerate(cells) if not cell or (cell.row, cell.col) == (row, col))
        lines.append(f"<tr>{''.join(_html_cell(cell, document) if cell else '<td></td>' for cell in own)}</tr>")
    lines.append("</table>")
    return "\n".join(lines + [f'<p class="footnote">{as_html(text)}</p>' for text in _footer(table)])
