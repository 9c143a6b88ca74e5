"""The output folder. A paper's folder is built aside and renamed into place, so it appears whole or not at all."""

import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from pydantic import BaseModel, ValidationError

from docproc.batch.report import MANIFEST_FILE, MISSING_FILE, Outcome
from docproc.errors import DocprocError, UsageError
from docproc.find.index import INDEX_FILE
from docproc.sources.files import RESERVED_NAMES, STAMP_FILE, short_hash

_STAGING = ".partial"
_MANIFEST_HEADER = re.compile(rb"input\W+status\W+reason")  # However a spreadsheet has saved it since.


class Stamp(BaseModel):
    """Kept in each paper's folder, to tell whose it is and whether it is current."""

    owner: str
    """A hash of the identifier or the path that the folder was made for."""
    sha256: str
    fingerprint: str
    """A hash of everything that decides the result."""
    outcome: Outcome
    sizes: dict[str, int] = {}


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._claimed = {MANIFEST_FILE, MISSING_FILE, *RESERVED_NAMES}

    def claim(self, name: str, owner: str, sha256: str) -> str:
        """A folder for one paper: `name`, unless another paper or something of the user's has that."""
        others = (f"{name}-{short_hash(f'{owner} {number}')[:6]}" for number in count())
        for folder in chain([name], others):
            # Many file systems ignore case.
            if folder.casefold() not in self._claimed and self._is_free_for(folder, owner, sha256):
                break
        self._claimed.add(folder.casefold())
        return folder

    def current(self, folder: str, fingerprint: str) -> Stamp | None:
        """The stamp of a folder that holds exactly this result, with no file lost or cut short."""
        stamp = self._stamp(folder)
        if stamp is None or stamp.fingerprint != fingerprint:
            return None
        with suppress(OSError):
            if all((self.root / folder / name).stat().st_size == size for name, size in stamp.sizes.items()):
                return stamp
        return None

    def put(self, folder: str, files: Mapping[str, bytes], stamp: Stamp) -> None:
        new, old, target = self.root / _STAGING / "new", self.root / _STAGING / "old", self.root / folder
        # A search renews an index whenever it has to.
        sizes = {name: len(data) for name, data in files.items() if not name.endswith(INDEX_FILE)}
        stamp = stamp.model_copy(update={"sizes": sizes})
        for name, data in {STAMP_FILE: stamp.model_dump_json().encode(), **files}.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(data)
        if target.exists():
            target.rename(old)
        new.rename(target)
        shutil.rmtree(old, ignore_errors=True)

    def papers(self) -> list[Outcome]:
        """Every finished paper in the folder."""
        stamps = ((name, self._stamp(name)) for name in sorted(path.name for path in self.root.iterdir()))
        return [stamp.outcome.model_copy(update={"folder": name}) for name, stamp in stamps if stamp]

    def _is_free_for(self, folder: str, owner: str, sha256: str) -> bool:
        if stamp := self._stamp(folder):
            return stamp.owner == owner or stamp.sha256 == sha256
        return not os.path.lexists(self.root / folder) or (self.root / folder / STAMP_FILE).exists()

    def _stamp(self, folder: str) -> Stamp | None:
        try:
            return Stamp.model_validate_json((self.root / folder / STAMP_FILE).read_bytes())
        except (OSError, ValidationError):
            return None


@contextmanager
def open_store(root: Path) -> Iterator[Store]:
    """Take the output folder for one run, and clear away what a killed run left."""
    with ExitStack() as stack:
        try:
            root.mkdir(parents=True, exist_ok=True)
            stack.enter_context(_locked(root))
            _check_manifest_is_ours(root / MANIFEST_FILE)
            stack.callback(shutil.rmtree, root / _STAGING, ignore_errors=True)
            shutil.rmtree(root / _STAGING, ignore_errors=True)
            (root / _STAGING).mkdir()
            for partial in root.glob(f".{'?' * 32}.partial"):
                partial.unlink()
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise UsageError(f"cannot use {root} as the output folder: {cause}") from None
        yield Store(root)


def _check_manifest_is_ours(path: Path) -> None:
    if path.is_file() and not _MANIFEST_HEADER.search(path.read_bytes().partition(b"\n")[0]):
        raise UsageError(f"{path} was not written by docproc and would be replaced; choose another output folder")


@contextmanager
def _locked(root: Path) -> Iterator[None]:
    """The system drops the lock when the process ends, however it ends."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(root, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise DocprocError(f"another docproc run is writing to {root}") from None
        except OSError:
            pass  # Some network file systems have no locks.
        yield
    finally:
        os.close(descriptor)
