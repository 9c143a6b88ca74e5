"""One file, read in this process."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from docproc.document import Document
from docproc.errors import InputError
from docproc.options import Options
from docproc.pipeline.read import read_document
from docproc.sources.files import display_name, read_file


def extract(
    file: str | os.PathLike[str] | bytes,
    *,
    only: str | Iterable[str] | None = None,
    pages: str | int | None = None,
    table_engine: str | None = None,
    reader: str | None = None,
    ocr: str | os.PathLike[str] | None = None,
    limits: str | Mapping[str, float] | None = None,
    name: str | None = None,
) -> Document:
    """Read a PDF or an image, given as a path or as its bytes. Nothing is written.

    `only` and `pages` are as on the command line ("text,tables", "2-5"). `name` is recorded as `source.file`.
    Raises InputError for a file that cannot be read, and UsageError for a wrong option.
    """
    options = Options.parse(only, pages, table_engine, reader, ocr, limits)
    if isinstance(file, bytes | bytearray | memoryview):
        return read_document(bytes(file), name or "document", options)
    path = Path(file)
    if cause := options.limits.too_large(path):
        raise InputError(display_name(path), cause)
    return read_document(read_file(path), name or display_name(path.name), options)
