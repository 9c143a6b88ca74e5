"""docproc view"""

from pathlib import Path
from typing import Annotated

import typer

from docproc.cli.common import EXIT_INTERRUPTED, WorkerCount, fail_with, say
from docproc.errors import InputError

MAX_NAMED_FILES = 3


def view(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="An output folder.", show_default=False)],
    library: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Look here for PDFs that have moved. May be repeated.")
    ] = None,
    workers: WorkerCount = None,
    open_it: Annotated[bool, typer.Option("--open", help="Open the pages in your browser.")] = False,
) -> None:
    """Write pages on which to check the results against the papers. Prints their address."""
    from docproc.cli.progress import progress_display
    from docproc.view.site import build_view

    try:
        with progress_display() as progress:
            result = build_view(out, library or [], workers, progress)
    except KeyboardInterrupt:
        say("Interrupted. Run the same command to go on.")
        raise typer.Exit(EXIT_INTERRUPTED) from None
    address = result.index.resolve().as_uri()
    print(address)
    summaries = result.summaries
    say(
        f"Papers: {len(summaries):,} ({len(summaries) - result.written:,} unchanged). "
        f"Pages drawn: {result.rendered:,}. To check: {sum(each.counts['to_check'] for each in summaries):,}. "
        f"Corrections applied: {sum(len(each.applied) for each in summaries):,}."
    )
    if gone := [name for each in summaries for name in each.unpictured.values()]:
        names = ", ".join(gone[:MAX_NAMED_FILES]) + f" and {len(gone) - MAX_NAMED_FILES} more" * (
            len(gone) > MAX_NAMED_FILES
        )
        say(f"Shown from their crops, as they have moved, changed or cannot be drawn (see --library): {names}")
    if open_it:
        import webbrowser

        webbrowser.open(address)
    fail_with([*(each for each in result.papers.values() if isinstance(each, InputError)), *result.problems])
