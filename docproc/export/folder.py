"""A paper's folder: which files it holds, and reading it back."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from pydantic import ValidationError

from docproc.document import Document
from docproc.errors import InputError
from docproc.export.charts import chart_files
from docproc.export.compounds import compound_files
from docproc.export.markdown import document_markdown
from docproc.export.molecules import molecule_files
from docproc.export.page import document_html
from docproc.export.reactions import reaction_files
from docproc.export.tables import table_files
from docproc.find.index import DOCUMENT_FILE, INDEX_FILE, index_bytes

# One writer for each kind of result. It returns its files by their path in the folder.
_WRITERS: tuple[Callable[[Document], Mapping[str, bytes]], ...] = (
    lambda document: document.images,
    table_files,
    molecule_files,
    reaction_files,
    chart_files,
    compound_files,
)


def folder_files(document: Document) -> dict[str, bytes]:
    """Every file of a paper's folder, by relative path. Nothing is written, so a worker needs no disk."""
    stored = document.model_dump_json().encode() + b"\n"
    return {
        **{path: data for writer in _WRITERS for path, data in writer(document).items()},
        "document.md": document_markdown(document).encode(),
        "index.html": document_html(document).encode(),
        DOCUMENT_FILE: stored,
        INDEX_FILE: index_bytes(document, stored),  # Written last: one that is older than its document is checked.
    }


def load(folder: str | os.PathLike[str]) -> Document:
    """The Document in a paper's folder (or at the path of its document.json), with its crops in `images`."""
    path = Path(folder)
    if path.is_dir():
        path /= DOCUMENT_FILE
    stored = _read_json(path)
    try:
        document = Document.model_validate(stored)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))
        if field == "format":
            raise InputError(str(path), f"has format {problem['input']!r}; it needs a newer docproc") from None
        raise InputError(str(path), f"is not a docproc document ({field or 'top level'}: {problem['msg']})") from None
    root = path.parent.resolve()
    for name in _image_names(stored):
        image = (root / name).resolve()
        # A folder from someone else must not make us read files outside it.
        if image.is_relative_to(root) and image.is_file():
            document.images[name] = image.read_bytes()
    return document


def _read_json(path: Path) -> object:
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError:
        raise InputError(str(path), "does not exist; give the folder of one ingested paper") from None
    except OSError as error:
        raise InputError(str(path), f"cannot be opened ({error.strerror})") from None
    except ValueError as error:
        raise InputError(str(path), f"is not JSON ({error})") from None


def _image_names(value: object) -> Iterator[str]:
    """The `image` of every item, of whatever kind."""
    if isinstance(value, dict):
        if isinstance(name := value.get("image"), str):
            yield name
        value = list(value.values())
    if isinstance(value, list):
        for child in value:
            yield from _image_names(child)
