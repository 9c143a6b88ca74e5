"""What is kept between runs: downloads, and which paper each library file is."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from pydantic import BaseModel, ValidationError

from docproc.errors import DocprocError, InputError
from docproc.identity import Identity
from docproc.sources.copies import Copy, Facts
from docproc.sources.files import file_sha256, safe_name, short_hash, write_whole
from docproc.sources.identifiers import Identifier, from_schemes
from docproc.version import __version__


class _StoredFile(BaseModel):
    sha256: str
    name: str
    facts: Facts


class _StoredPaper(BaseModel):
    paper: _StoredFile
    supplements: list[_StoredFile]


class _StoredIdentity(BaseModel):
    fingerprint: str
    identity: Identity


class Cache:
    """Files are stored by their content and written whole, so several runs can share one cache."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def store_file(self, data: bytes, name: str) -> Path:
        stem = safe_name(Path(unquote(name)).name.removesuffix(".pdf"))
        path = self._file(hashlib.sha256(data).hexdigest(), f"{stem}.pdf")
        self._write(path, data)
        return path

    def remember(self, copy: Copy) -> None:
        """Record a copy, whose files came from `store_file`, under each of its identifiers."""
        stored = _StoredPaper(paper=_stored(copy), supplements=list(map(_stored, copy.supplements)))
        for identifier in from_schemes(copy.facts.identifiers):
            # A published paper's preprint is another document, and has its own entry.
            if identifier.scheme != "arxiv" or len(copy.facts.identifiers) == 1:
                self._write(self._entry(identifier), stored.model_dump_json().encode())

    def find(self, identifier: Identifier) -> Copy | None:
        """None also for an entry that is damaged or has lost a file."""
        with suppress(OSError, ValidationError, InputError):
            stored = _StoredPaper.model_validate_json(self._entry(identifier).read_bytes())
            files = [stored.paper, *stored.supplements]
            paper, *supplements = copies = [Copy(self._file(file.sha256, file.name), file.facts) for file in files]
            if all(file_sha256(copy.path) == file.sha256 for copy, file in zip(copies, files, strict=True)):
                return Copy(paper.path, paper.facts, tuple(supplements))
        return None

    def identity(self, path: Path, identify: Callable[[Path], Identity]) -> Identity:
        """`identify(path)`, unless the file is as it was last time. A cache that cannot be written only costs time."""
        entry = self._folder / "library" / f"{short_hash(str(path.absolute()))}.json"
        try:
            status = path.stat()
        except OSError:
            return identify(path)
        fingerprint = f"{__version__} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        with suppress(OSError, ValidationError):
            stored = _StoredIdentity.model_validate_json(entry.read_bytes())
            if stored.fingerprint == fingerprint:
                return stored.identity
        identity = identify(path)
        with suppress(OSError, ValueError):
            write_whole(entry, _StoredIdentity(fingerprint=fingerprint, identity=identity).model_dump_json().encode())
        return identity

    def _file(self, sha256: str, name: str) -> Path:
        return self._folder / "files" / sha256 / name

    def _entry(self, identifier: Identifier) -> Path:
        return self._folder / "papers" / f"{identifier.file_stem}-{short_hash(str(identifier))}.json"

    def _write(self, path: Path, data: bytes) -> None:
        try:
            write_whole(path, data)
        except OSError as error:
            raise DocprocError(f"cannot write to the cache {self._folder}: {error.strerror}") from None


def _stored(copy: Copy) -> _StoredFile:
    return _StoredFile(sha256=copy.path.parent.name, name=copy.path.name, facts=copy.facts)
