"""docproc tables"""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from docproc.cli.common import AsJson, Files, Ocr, Pages, TableEngine, each_document, json_records, print_text, say

if TYPE_CHECKING:
    from docproc.document import Document


class Form(StrEnum):
    MARKDOWN = "markdown"
    CSV = "csv"
    LONG = "long"
    HTML = "html"


def tables(
    files: Files,
    form: Annotated[
        Form, typer.Option("--format", case_sensitive=False, help="long is CSV with one measurement a row.")
    ] = Form.MARKDOWN,
    pages: Pages = None,
    table_engine: TableEngine = None,
    ocr: Ocr = None,
    as_json: AsJson = False,
) -> None:
    """Print the tables of papers."""
    from docproc.export.tables import LONG_HEADER
    from docproc.spreadsheet import csv_text

    documents = each_document(files, "tables", pages, table_engine=table_engine, ocr=ocr)
    with json_records(as_json) as records:
        for number, document in enumerate(documents):
            if not document.tables:
                say(f"docproc: {document.source.file}: no tables were found")
            if as_json:
                records += _records(document)
            else:
                header = csv_text([("file", *LONG_HEADER)]) if form is Form.LONG and not number else ""
                print_text(header + _text(document, form))


def _records(document: "Document") -> list[dict[str, object]]:
    smiles = {molecule.id: molecule.smiles for molecule in document.molecules}
    return [
        {
            "file": document.source.file,
            **table.model_dump(mode="json", exclude={"image", "after"}),
            "smiles": {molecule: smiles[molecule] for cell in table.cells for molecule in cell.molecules},
        }
        for table in document.tables
    ]


def _text(document: "Document", form: Form) -> str:
    from docproc.export.tables import grid_rows, long_rows, table_html, table_markdown
    from docproc.spreadsheet import csv_text

    if form is Form.LONG:
        return csv_text([document.source.file, *row] for table in document.tables for row in long_rows(table, document))
    if form is Form.CSV:
        return "".join(csv_text(grid_rows(table, document)) + "\n" for table in document.tables)
    render = table_html if form is Form.HTML else table_markdown
    return "".join(render(table, document) + "\n\n" for table in document.tables)
