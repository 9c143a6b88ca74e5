"""Finds a benchmark's papers among the user's PDFs."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from docproc.batch.manifest import read_manifest
from docproc.batch.originals import read_originals
from docproc.errors import InputError, UsageError
from docproc.find.index import read_document
from docproc.sources.files import PDF_SUFFIXES, find_files
from docproc.sources.identifiers import parse_identifier
from docproc.sources.names import name_key


def _ingested(out: Path) -> Iterator[tuple[str, Path]]:
    """The PDFs that an ingest read, by the identifiers that it was given. A lone supplement has _si after it."""
    originals = read_originals(out)
    for row in read_manifest(out):
        if folder := row["folder"]:
            with suppress(InputError, KeyError):
                source = read_document(out / folder).source
                names = [name for name in (row["input"], source.doi) if name]
                yield from ((name, Path(originals[source.sha256])) for name in names)
                if len(source.supplements) == 1:
                    sha256 = read_document(out / folder / source.supplements[0]).source.sha256
                    yield from ((f"{name}_si", Path(originals[sha256])) for name in names)


class Papers:
    """Names match whatever their case and punctuation."""

    def __init__(self, own_folder: Path, library: str | None) -> None:
        folders = [own_folder, *([Path(library).expanduser()] if library else [])]
        if library and not folders[1].is_dir():
            raise UsageError(f"--library: {library} is not a folder")
        self._files: dict[str, Path] = {}
        for folder in folders:
            found = [(file.stem, file) for file in find_files(folder, PDF_SUFFIXES)]
            for name, file in [*found, *_ingested(folder)]:
                self._files.setdefault(name_key(name), file)

    def find(self, name: str, identifier: str) -> Path | None:
        """By the file's name without .pdf, or by an identifier as `ingest` spells it."""
        return self._files.get(name_key(name)) or self._files.get(name_key(str(parse_identifier(identifier) or name)))
