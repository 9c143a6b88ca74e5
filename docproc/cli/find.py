"""docproc find"""

import gc
import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from docproc.cli.common import AsJson, Ingested, fail_with, print_text, say
from docproc.errors import UsageError
from docproc.find.entries import SHOWN_FIELDS
from docproc.spreadsheet import csv_line, csv_text

if TYPE_CHECKING:
    from collections.abc import Iterator

    from docproc.corrections.searching import Corrected
    from docproc.find.search import Hits

_HEADER = ("folder", "doi", "match", *SHOWN_FIELDS, "corrected")


def find(
    out: Ingested,
    label: Annotated[str | None, typer.Option(metavar="TEXT", help="A number such as 5a, or a printed name.")] = None,
    smiles: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The same structure, and scaffolds that cover it.")
    ] = None,
    smarts: Annotated[str | None, typer.Option(metavar="TEXT", help="Structures that contain this pattern.")] = None,
    measurements: Annotated[bool, typer.Option("--measurements", help="Print what was measured for them.")] = False,
    as_json: AsJson = False,
) -> None:
    """Look a compound up across ingested papers. Prints CSV."""
    from docproc.corrections.searching import Corrected
    from docproc.find import search

    asked = [
        (make, text)
        for make, text in ((search.by_label, label), (search.by_smiles, smiles), (search.by_smarts, smarts))
        if text is not None
    ]
    if len(asked) != 1:
        raise UsageError("find: give exactly one of --label, --smiles and --smarts")
    make, text = asked[0]
    query, corrected = make(text), Corrected(out)
    gc.disable()  # Reading the indexes makes a million objects and no cycles.
    try:
        found, errors = search.search(out, query, corrected.read_index)
    finally:
        gc.freeze()
        gc.enable()
    if measurements or as_json:
        header, *rows = _measurement_rows(out, found, corrected) if measurements else _entry_rows(found, corrected)
        if as_json:
            print(json.dumps([dict(zip(header, row, strict=True)) for row in rows], ensure_ascii=False))
        elif rows:
            print_text(csv_text([header, *rows]))
        if found and not rows:
            say(f"docproc: nothing was measured for {text}")
    elif found:
        print_text(csv_text([_HEADER]) + "".join(_entry_lines(hits, corrected.marks(hits.folder)) for hits in found))
    if not found:
        say(f"docproc: nothing was found for {text}")
    fail_with([*errors, *sorted(corrected.problems)])


def _entry_rows(found: "list[Hits]", corrected: "Corrected") -> "Iterator[tuple[object, ...]]":
    yield _HEADER
    for hits in found:
        marks = corrected.marks(hits.folder)
        for number, match in hits.matches.items():
            entry = hits.entry(number)
            yield hits.folder, hits.searched.doi, match, *entry[: len(SHOWN_FIELDS)], marks.get(entry.id, "")


def _entry_lines(hits: "Hits", marks: dict[str, str]) -> str:
    """The same as `_entry_rows`, from what the index holds ready."""
    paper, printed = csv_line((hits.folder, hits.searched.doi)), hits.searched.printed
    return "".join(
        f"{paper},{match},{printed[number]}{csv_line(('', marks.get(hits.entry(number).id))) if marks else ','}\n"
        for number, match in hits.matches.items()
    )


def _measurement_rows(out: Path, found: "list[Hits]", corrected: "Corrected") -> "Iterator[tuple[object, ...]]":
    from docproc.export.compounds import MEASUREMENT_HEADER, measurement_rows

    yield "folder", "doi", *MEASUREMENT_HEADER, "corrected"
    for hits in found:
        if measured := [entry for entry in map(hits.entry, hits.matches) if entry.measurements]:
            document, mark = corrected.read_document(out / hits.folder)
            for entry in measured:
                values = (each for each in document.measurements if each.compound == entry.id)
                for value, row in zip(values, measurement_rows(document, entry.id), strict=True):
                    yield hits.folder, hits.searched.doi, *row, mark(value)
