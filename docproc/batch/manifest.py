"""manifest.csv and missing.csv. Neither says when or in which run a paper was read, so resuming changes no byte."""

import csv
from collections.abc import Sequence
from pathlib import Path

from docproc.batch.report import MANIFEST_FILE, MISSING_FILE, Outcome
from docproc.batch.store import Store
from docproc.errors import InputError
from docproc.sources.files import write_whole
from docproc.sources.lists.decoding import decode
from docproc.spreadsheet import csv_text

_COUNTS = ("pages", "tables", "figures", "supplements", "warnings")
_COLUMNS = ("input", "status", "reason", "detail", "folder", "file", "doi", "title", "licence", "retracted")
# "identifier" and "doi" make missing.csv a list that ingest can read.
_MISSING_COLUMNS = ("identifier", "doi", "title", "reason", "detail", "link", "save_as")


def write_manifest(store: Store, outcomes: Sequence[Outcome]) -> None:
    """Papers that earlier runs put in the folder keep their rows, after this run's."""
    folders, inputs = {outcome.folder for outcome in outcomes}, {outcome.input for outcome in outcomes}
    earlier = [row for row in store.papers() if row.folder not in folders and row.input not in inputs]
    rows = [_COLUMNS + _COUNTS, *map(_row, [*outcomes, *earlier])]
    write_whole(store.root / MANIFEST_FILE, csv_text(rows).encode(errors="replace"))
    missing = [
        [outcome.input, *(getattr(outcome, column) for column in _MISSING_COLUMNS[1:])]
        for outcome in outcomes
        if outcome.status == "missing"
    ]
    write_whole(store.root / MISSING_FILE, csv_text([_MISSING_COLUMNS, *missing]).encode(errors="replace"))


def read_manifest(out: Path) -> list[dict[str, str]]:
    """Each row with all of its text columns. The file may have been saved by a spreadsheet since, or be gone."""
    try:
        lines = decode((out / MANIFEST_FILE).read_bytes(), MANIFEST_FILE).splitlines(keepends=True)
        rows = csv.DictReader(lines, delimiter=max(",;\t", key="".join(lines[:1]).count))
        return [{column: row.get(column) or "" for column in _COLUMNS} for row in rows]
    except (OSError, InputError, csv.Error):
        return []


def _row(outcome: Outcome) -> list[object]:
    values = outcome.model_dump()
    values["retracted"] = {True: "yes", False: "no", None: ""}[outcome.retracted]
    counts = [values[column] if outcome.status == "ok" else None for column in _COUNTS]
    return [values[column] for column in _COLUMNS] + counts
