"""review.csv: doubtful verdicts for a person to check, and that person's corrections."""

import csv
import io
import math
import re
from pathlib import Path

from docproc.errors import InputError
from docproc.sources.files import read_file, write_whole
from docproc.spreadsheet import csv_bytes

REVIEW_FILE = "review.csv"
CORRECTION = "corrected_marks"
COLUMNS = ("id", CORRECTION, "marks", "out_of", "doubt", "problem", "part", "point", "evidence", "confidence", "reply")
MAX_CELL_CHARACTERS = 30_000
"""A spreadsheet holds little more."""

_HEADER = re.compile(r"(?i)(?:^|(?<=[\r\n]))[^\r\n]*corrected[_ ]marks[^\r\n]*")


def _column(heading: str) -> str:
    name = "_".join(heading.lower().split())
    return name if name in COLUMNS else heading


def _decoded(data: bytes) -> str:
    """As spreadsheets save it."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


class Review:
    def __init__(self, folder: Path) -> None:
        self._path = folder / REVIEW_FILE
        self._corrected = {row["id"]: row for row in self._read() if row[CORRECTION]}
        self._doubtful: dict[str, dict[str, str]] = {}

    def _read(self) -> list[dict[str, str]]:
        text = _decoded(read_file(self._path)) if self._path.exists() else ""
        # A title, or Excel's sep= line, may stand above the header.
        header = _HEADER.search(text)
        delimiter = max(",;\t", key=(header[0] if header else "").count)
        lines = io.StringIO(text[header.start() if header else 0 :], newline="")
        reader = csv.DictReader(lines, delimiter=delimiter, skipinitialspace=True)
        try:
            reader.fieldnames = list(map(_column, reader.fieldnames or ()))
            if text.strip() and not {"id", CORRECTION} <= set(reader.fieldnames or ()):
                raise InputError(str(self._path), f"needs the columns id and {CORRECTION}")
            return [{name: (value or "").strip() for name, value in row.items() if name} for row in reader]
        except csv.Error as error:
            raise InputError(f"{self._path}, line {reader.line_num}", str(error)) from None

    def correction(self, row_id: str, out_of: float) -> float | None:
        """The marks that a person gave. A penalty's are 0 or less."""
        if row_id not in self._corrected:
            return None
        text = self._corrected[row_id][CORRECTION]
        try:
            marks = float(text.replace(",", ".").replace("−", "-"))
        except ValueError:
            marks = math.nan
        if not min(0, out_of) <= marks <= max(0, out_of):
            raise InputError(
                f"{self._path}, id {row_id}", f"{CORRECTION}: {text!r} is not a number from 0 to {out_of:g}"
            )
        return marks

    def doubt(self, **row: str) -> None:
        self._doubtful[row["id"]] = {name: value[:MAX_CELL_CHARACTERS] for name, value in row.items()}

    @property
    def open_count(self) -> int:
        return len(self._doubtful.keys() - self._corrected.keys())

    def save(self) -> None:
        """A corrected row is never dropped, nor any column that was added to it."""
        rows = self._doubtful | self._corrected
        if rows or self._path.exists():
            columns = list(dict.fromkeys([*COLUMNS, *(name for row in self._corrected.values() for name in row)]))
            write_whole(
                self._path, csv_bytes([columns, *([row.get(name) for name in columns] for row in rows.values())])
            )
