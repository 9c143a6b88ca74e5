"""The papers of an output folder, each with its lines of corrections.csv. Importing this loads no model."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from docproc.corrections.lines import Correction, Problem, read_corrections
from docproc.errors import InputError, UsageError
from docproc.find.index import DOCUMENT_FILE, has
from docproc.sources.files import CORRECTIONS_FILE, RESERVED_NAMES, STAMP_FILE
from docproc.version import __version__

if TYPE_CHECKING:
    from docproc.corrections.paper import Paper


@dataclass(frozen=True)
class Collection:
    root: Path
    folders: list[str]
    corrections: dict[str, list[Correction]]
    """By the folder of the paper, also for its Supporting Information."""
    problems: list[Problem]
    """Of the lines that cannot be read or that name no paper."""

    def of(self, folder: str) -> "Collection":
        """Just one paper, to hand to a worker."""
        return Collection(self.root, [folder], {folder: self.corrections.get(folder, [])}, [])

    def fingerprint(self, folder: str) -> str:
        """Changes with whatever `opened` would read."""
        digest = hashlib.sha256(ascii([__version__, self.corrections.get(folder)]).encode())
        paper = self.root / folder
        for path in (paper / DOCUMENT_FILE, *sorted(paper.glob(f"supplements/*/{DOCUMENT_FILE}"))):
            with suppress(OSError):
                digest.update(path.read_bytes())
        return digest.hexdigest()

    @contextmanager
    def opened(self, folder: str) -> Iterator["Paper"]:
        """Raises InputError for a damaged folder, also if that shows only inside the block."""
        from docproc.corrections.paper import load_paper

        try:
            yield load_paper(self.root, folder, self.corrections.get(folder, []))
        except (LookupError, ValueError, ArithmeticError, RuntimeError) as error:
            cause = f"its items do not fit together ({type(error).__name__}: {error}); ingest the paper again"
            raise InputError(str(self.root / folder / DOCUMENT_FILE), cause) from None


def open_collection(out: Path) -> Collection:
    """`out` may be one paper's folder, which has its corrections in the folder above."""
    if not out.is_dir():
        raise UsageError(f"{out} is not a folder; give the output folder of docproc ingest")
    root = out
    if is_single := (out / DOCUMENT_FILE).is_file():
        paper = out.resolve()
        paper = paper.parents[1] if paper.parent.name == "supplements" else paper
        root, folders = paper.parent, [paper.name]
    else:
        folders = sorted(_paper_folders(out))
    corrections, problems = read_corrections(root / CORRECTIONS_FILE)
    by_paper, known = defaultdict(list), set(folders)
    for each in corrections:
        if (folder := each.paper.partition("/")[0]) in known:
            by_paper[folder].append(each)
        elif not is_single:
            problems.append(Problem(each.line, f"there is no paper in the folder {each.paper}"))
    return Collection(root, folders, dict(by_paper), sorted(problems))


def _paper_folders(out: Path) -> Iterator[str]:
    """With those that have lost their document, so that they are missed."""
    for name in (name for name in os.listdir(out) if not name.startswith(".")):  # noqa: PTH208
        folder = f"{out}/{name}"
        if has(folder, DOCUMENT_FILE) or (name not in RESERVED_NAMES and has(folder, STAMP_FILE)):
            yield name
