"""What commands share: options, messages and exit status."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from docproc.errors import InputError

if TYPE_CHECKING:
    from docproc.document import Document, Notice

EXIT_FAILED = 1
EXIT_USAGE = 2
EXIT_INTERRUPTED = 130

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="PDFs or images.", show_default=False)]
Ingested = Annotated[Path, typer.Argument(metavar="OUT", help="An output folder, or one paper's.", show_default=False)]
WorkerCount = Annotated[
    int | None, typer.Option(metavar="N", help="Worker processes.  [default: one a core, at most 8]")
]
Pages = Annotated[str | None, typer.Option(metavar="RANGES", help="Read only these pages, such as 2-5 or 1,4,9-.")]
TableEngine = Annotated[
    str | None, typer.Option(metavar="NAME", help="What finds the grids: native (default), camelot or pdfplumber.")
]
ReaderName = Annotated[
    str | None,
    typer.Option(
        "--reader",
        metavar="NAME",
        help="Who reads drawings: native (default), osra, decimer or PROVIDER/MODEL; native+NAME for a second opinion.",
    ),
]
Ocr = Annotated[
    str | None,
    typer.Option(metavar="NAME|DIR", help="What reads scans: rapidocr (default), paddleocr, none, or a model folder."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def say(message: str) -> None:
    """One line on standard error. Text from a file or a server cannot steer the terminal."""
    print(_CONTROL.sub(" ", message), file=sys.stderr)


def say_warnings(file: Path, warnings: Sequence["Notice"]) -> None:
    for notice in warnings:
        say(f"docproc: {file}{f', page {notice.page}' if notice.page else ''}: {notice.message}")


def print_text(text: str) -> None:
    """CSV has its own line ends, and standard output gets the system's."""
    sys.stdout.write(text.replace("\r\n", "\n"))


@contextmanager
def json_records(wanted: bool) -> Iterator[list[dict[str, object]]]:
    """A list to fill. If wanted it is printed at the end, also after a failure."""
    records: list[dict[str, object]] = []
    try:
        yield records
    finally:
        if wanted:
            print(json.dumps(records, ensure_ascii=False))


def fail_with(errors: Sequence[object]) -> None:
    """If there are any, prints them and exits with status 1."""
    for error in errors:
        say(f"docproc: {error}")
    if errors:
        raise typer.Exit(EXIT_FAILED)


def each_document(
    files: Sequence[Path],
    only: str,
    pages: str | None = None,
    table_engine: str | None = None,
    reader: str | None = None,
    ocr: str | None = None,
) -> Iterator["Document"]:
    """The Document of each file that can be read, with errors and warnings on standard error.

    If any file failed, the command exits with status 1 when the loop ends. So print inside the loop, or
    under `json_records`.
    """
    from docproc.batch.single import extract

    failed = False
    for file in files:
        try:
            document = extract(file, only=only, pages=pages, table_engine=table_engine, reader=reader, ocr=ocr)
        except InputError as error:
            say(f"docproc: {error}")
            failed = True
            continue
        say_warnings(file, document.warnings)
        yield document
    if failed:
        raise typer.Exit(EXIT_FAILED)
