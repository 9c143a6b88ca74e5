"""docproc describe"""

import typer

from docproc.cli.common import EXIT_FAILED, AsJson, Files, Ocr, Pages, ReaderName, json_records, say, say_warnings
from docproc.errors import InputError


def describe(
    files: Files, pages: Pages = None, reader: ReaderName = None, ocr: Ocr = None, as_json: AsJson = False
) -> None:
    """Print what each figure and table shows, in a fixed form."""
    from docproc.describe import completeness
    from docproc.options import Options
    from docproc.pipeline.describing import describe_file
    from docproc.sources.files import display_name, read_file

    options = Options.parse(pages=pages, reader=reader, ocr=ocr)
    failed = False
    with json_records(as_json) as records:
        for file in files:
            name = display_name(file.name)
            try:
                if cause := options.limits.too_large(file):
                    raise InputError(name, cause)
                items, warnings = describe_file(read_file(file), name, options)
            except InputError as error:
                say(f"docproc: {error}")
                failed = True
                continue
            say_warnings(file, warnings)
            if not items:
                say(f"docproc: {file}: no figures or tables were found")
            for item in items:
                records.append({"file": name, **item._asdict(), "completeness": completeness(item.description)})
                if not as_json:
                    title = ", ".join(filter(None, [name, item.id, item.label]))
                    print(*filter(None, [f"# {title}", item.caption, item.description]), "", sep="\n")
    if failed:
        raise typer.Exit(EXIT_FAILED)
