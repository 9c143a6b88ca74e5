"""docproc ingest"""

from pathlib import Path
from typing import Annotated

import typer

from docproc.cli.common import EXIT_FAILED, EXIT_INTERRUPTED, Ocr, Pages, ReaderName, TableEngine, WorkerCount, say
from docproc.errors import UsageError
from docproc.limits import NAMES
from docproc.options import PARTS


def ingest(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...",
            help="A list file (- for standard input), an identifier, a PDF, an image or a folder.",
            show_default=False,
        ),
    ],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="OUT", help="The output folder.")] = Path("out"),
    library: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Look for papers here first. May be repeated.")
    ] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Use only the library and the cache.")] = False,
    workers: WorkerCount = None,
    only: Annotated[
        str | None, typer.Option(metavar="PARTS", help=f"Read only some of: {', '.join(PARTS)}; as in text,tables.")
    ] = None,
    pages: Pages = None,
    table_engine: TableEngine = None,
    reader: ReaderName = None,
    ocr: Ocr = None,
    limits: Annotated[
        str | None,
        typer.Option(
            metavar="NAME=N,...", help=f"Change some of the limits {', '.join(NAMES)}.  [env: DOCPROC_LIMITS]"
        ),
    ] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Read on a Ray cluster: HOST:PORT, ray://HOST:PORT or auto.")
    ] = None,
    email: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Your e-mail address, which Unpaywall requires.  [env: DOCPROC_EMAIL]"),
    ] = None,
    cache: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where downloads are kept.  [env: DOCPROC_CACHE]")
    ] = None,
    service: Annotated[
        list[str] | None, typer.Option(metavar="NAME=URL", help="Another address for a service. May be repeated.")
    ] = None,
) -> None:
    """Turn papers into text, tables, figures, molecules and chart data, a folder for each."""
    from docproc.batch.ingest import ingest as run
    from docproc.cli.progress import progress_display, summary

    try:
        with progress_display() as progress:
            report = run(
                inputs,
                out,
                library=library,
                offline=offline,
                workers=workers,
                only=only,
                pages=pages,
                table_engine=table_engine,
                reader=reader,
                ocr=ocr,
                limits=limits,
                ray=ray,
                email=email,
                cache=cache,
                services=dict(map(_name_and_address, service or [])),
                progress=progress,
            )
    except KeyboardInterrupt:
        say("Interrupted. Finished papers are kept; run the same command to go on.")
        raise typer.Exit(EXIT_INTERRUPTED) from None
    for line in summary(report):
        say(line)
    if not report.ok:
        raise typer.Exit(EXIT_FAILED)


def _name_and_address(setting: str) -> tuple[str, str]:
    name, equals, address = setting.partition("=")
    if not equals:
        raise UsageError(f"--service takes NAME=URL, not {setting!r}")
    return name, address
