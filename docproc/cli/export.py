"""docproc export"""

from pathlib import Path
from typing import Annotated

import typer

from docproc.cli.common import Ingested, fail_with, say


def export(
    out: Ingested,
    to: Annotated[str, typer.Option(metavar="FORMAT", help="csv, parquet, xlsx or sdf.")] = "csv",
    folder: Annotated[
        Path | None, typer.Option("--out", "-o", metavar="DIR", help="Where the files go.  [default: OUT/export]")
    ] = None,
    min_confidence: Annotated[float, typer.Option(metavar="X", help="Leave out what is less sure, from 0 to 1.")] = 0,
) -> None:
    """Write one data set from all ingested papers, with your corrections. Prints the files' paths."""
    from docproc.export.dataset.run import export as run
    from docproc.sources.files import display_name

    result = run(out, to, folder, min_confidence)
    for path in result.files:
        print(display_name(path))
    counts = ", ".join(f"{name} {count:,}" for name, count in result.rows.items())
    say(f"Rows: {counts or 'none'}." + f" Left out as less sure: {result.unsure:,}." * bool(min_confidence))
    for note in result.notes:
        say(f"docproc: {note}")
    fail_with([*result.damaged, *result.problems])
