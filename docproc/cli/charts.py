"""docproc charts"""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from docproc.cli.common import AsJson, Files, Pages, each_document, json_records, print_text, say

if TYPE_CHECKING:
    from docproc.document import Document


class Form(StrEnum):
    CSV = "csv"
    MARKDOWN = "markdown"


def charts(
    files: Files,
    form: Annotated[
        Form, typer.Option("--format", case_sensitive=False, help="csv has one point a row; markdown is a summary.")
    ] = Form.CSV,
    pages: Pages = None,
    as_json: AsJson = False,
) -> None:
    """Print the data in the charts of papers or pictures."""
    with json_records(as_json) as records:
        for number, document in enumerate(each_document(files, "charts", pages)):
            file = document.source.file
            if not document.charts:
                say(f"docproc: {file}: no charts were found")
            for chart in document.charts:
                if chart.doubts:
                    say(f"docproc: {file}, page {chart.page}: {chart.id}: {'; '.join(chart.doubts)}")
            if as_json:
                records += [{"file": file, **c.model_dump(mode="json", exclude={"image"})} for c in document.charts]
            else:
                print_text(_text(document, form, first=not number))


def _text(document: "Document", form: Form, first: bool) -> str:
    from docproc.document.chart import COLUMNS
    from docproc.export.charts import chart_markdown, chart_rows
    from docproc.spreadsheet import csv_text

    if form is Form.MARKDOWN:
        return "".join(chart_markdown(chart) + "\n\n" for chart in document.charts)
    header: list[object] = ["file", "page", "chart", "panel", "confidence", *COLUMNS]
    rows = [
        [document.source.file, chart.page, chart.id, chart.panel, chart.confidence, *row]
        for chart in document.charts
        for row in chart_rows(chart)
    ]
    return csv_text([header] * first + rows)
