"""A data set's files. Each writer takes rows as they come, and holds few of them."""

import csv
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from datetime import datetime
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from docproc.errors import UsageError
from docproc.export.cells import kept_as_text
from docproc.export.dataset.rows import COMPOUNDS, SHEETS, Row, Sheet
from docproc.export.molecules import molblock_of, sdf_record
from docproc.spreadsheet import inert

PARQUET_GROUP_ROWS = 20_000
XLSX_MAX_ROWS = 1_048_576
XLSX_MAX_CHARS = 32_767
CUT = " […]"

Write = Callable[[Sheet, Sequence[Row]], None]


class Format(NamedTuple):
    open: Callable[[Path, list[str]], AbstractContextManager[Write]]
    """Takes an empty folder, and a list for what the user should be told."""
    sheets: Sequence[Sheet] = SHEETS
    package: str | None = None
    takes: Callable[[Row], object] = lambda row: True


def _cells(sheet: Sheet, row: Row) -> list[Any]:
    """Empty text and what is no finite number are nulls."""
    cells = map(row.get, sheet.columns)
    return [None if cell == "" or (type(cell) is float and not math.isfinite(cell)) else cell for cell in cells]


@lru_cache(maxsize=1024)  # A curve's thousands of points repeat the same texts.
def _guarded(text: str) -> str:
    return inert(kept_as_text(text))


@contextmanager
def _csv(folder: Path, notes: list[str]) -> Iterator[Write]:
    with ExitStack() as stack:
        files = {}
        for sheet in SHEETS:
            file = stack.enter_context((folder / f"{sheet.name}.csv").open("w", encoding="utf-8-sig", newline=""))
            files[sheet.name] = csv.writer(file)
            files[sheet.name].writerow(sheet.columns)

        def write(sheet: Sheet, rows: Sequence[Row]) -> None:
            for row in rows:
                files[sheet.name].writerow(
                    [_guarded(each) if type(each) is str else each for each in _cells(sheet, row)]
                )

        yield write


@contextmanager
def _parquet(folder: Path, notes: list[str]) -> Iterator[Write]:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    types = {str: pyarrow.string(), int: pyarrow.int64(), float: pyarrow.float64(), bool: pyarrow.bool_()}
    waiting: dict[str, list[list[Any]]] = {sheet.name: [] for sheet in SHEETS}
    with ExitStack() as stack:
        files = {}
        for sheet in SHEETS:
            schema = pyarrow.schema([(name, types[kind]) for name, kind in sheet.columns.items()])
            file = stack.enter_context((folder / f"{sheet.name}.parquet").open("wb"))
            files[sheet.name] = stack.enter_context(ParquetWriter(file, schema, compression="zstd"))

        def flush(name: str) -> None:
            if rows := waiting[name]:
                files[name].write_table(pyarrow.table(list(zip(*rows, strict=True)), schema=files[name].schema))
                rows.clear()

        def write(sheet: Sheet, rows: Sequence[Row]) -> None:
            waiting[sheet.name] += (_cells(sheet, row) for row in rows)
            if len(waiting[sheet.name]) >= PARQUET_GROUP_ROWS:
                flush(sheet.name)

        yield write
        for name in files:
            flush(name)


class _Worksheets:
    """One table of a workbook. It goes on in a further sheet when one is full."""

    def __init__(self, workbook: Any, sheet: Sheet) -> None:
        self._workbook, self._sheet = workbook, sheet
        self.count = self.cut = 0
        self._begin()

    def _begin(self) -> None:
        self.count += 1
        self._current = self._workbook.add_worksheet(self._sheet.name + f" {self.count}" * (self.count > 1))
        self._current.write_row(0, 0, self._sheet.columns, self._workbook.add_format({"bold": True}))
        self._current.freeze_panes(1, 0)
        for column, kind in enumerate(self._sheet.columns.values()):
            self._current.set_column(column, column, 22 if kind is str else 12)
        self._row = 1

    def add(self, row: Row) -> None:
        if self._row == XLSX_MAX_ROWS:
            self._begin()
        for column, cell in enumerate(_cells(self._sheet, row)):
            if isinstance(cell, str):
                self._add_text(column, cell)
            elif cell is not None:
                self._current.write(self._row, column, cell)
        self._row += 1

    def _add_text(self, column: int, text: str) -> None:
        # Excel counts in UTF-16.
        if 2 * len(text) > XLSX_MAX_CHARS and len(units := text.encode("utf-16-le")) > 2 * XLSX_MAX_CHARS:
            text = units[: 2 * (XLSX_MAX_CHARS - len(CUT))].decode("utf-16-le", errors="ignore") + CUT
            self.cut += 1
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML.
            self._current.write_rich_string(self._row, column, text[0], text[1], text[2:])
        else:
            self._current.write_string(self._row, column, text)


@contextmanager
def _xlsx(folder: Path, notes: list[str]) -> Iterator[Write]:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    workbook = Workbook(folder / "dataset.xlsx", {"constant_memory": True, "use_zip64": True, "tmpdir": folder})
    workbook.set_properties({"created": datetime(2000, 1, 1)})  # The same input gives the same bytes.
    tables = {sheet.name: _Worksheets(workbook, sheet) for sheet in SHEETS}

    def write(sheet: Sheet, rows: Sequence[Row]) -> None:
        for row in rows:
            tables[sheet.name].add(row)

    yield write
    try:
        workbook.close()
    except FileCreateError as error:
        raise error.args[0] from None
    for name, table in tables.items():
        if table.count > 1:
            notes.append(f"{name} has more rows than a sheet holds, and fills {table.count} sheets")
        if table.cut:
            notes.append(f"{table.cut} cell(s) of {name} were cut to {XLSX_MAX_CHARS:,} characters, and end in{CUT}")


@contextmanager
def _sdf(folder: Path, notes: list[str]) -> Iterator[Write]:
    with (folder / "compounds.sdf").open("w", encoding="utf-8", newline="") as file:

        def write(sheet: Sheet, rows: Sequence[Row]) -> None:
            for row in rows:
                if molblock := molblock_of(row["molecule"]):
                    fields = dict(zip(sheet.columns, _cells(sheet, row), strict=True))
                    file.write(sdf_record(row["label"] or row["compound"], molblock, fields))
                else:
                    notes.append(f"{row['compound']} was left out, as its SMILES does not load")

        yield write


FORMATS = {
    "csv": Format(_csv),
    "parquet": Format(_parquet, package="pyarrow"),
    "xlsx": Format(_xlsx, package="xlsxwriter"),
    "sdf": Format(_sdf, [COMPOUNDS], takes=lambda row: row["smiles"] and row["molecule"]),
}


def format_named(name: str) -> Format:
    if (found := FORMATS.get(name.lower())) is None:
        raise UsageError(f"to: {name!r} is not one of {', '.join(FORMATS)}")
    if found.package and find_spec(found.package) is None:
        raise UsageError(f"--to {name} needs {found.package}: pip install 'docproc[export]'")
    return found
