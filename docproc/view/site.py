"""docproc view: brings OUT/view up to date. A paper is done again only if something about it has changed."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from docproc.batch.originals import add_originals, read_originals
from docproc.batch.report import MANIFEST_FILE, ProgressCallback
from docproc.batch.threads import in_threads
from docproc.batch.workers import Workers, worker_count
from docproc.corrections.collection import Collection, open_collection
from docproc.corrections.lines import COLUMNS, Problem
from docproc.errors import DocprocError, InputError, UsageError
from docproc.limits import Limits
from docproc.sources.files import (
    CORRECTIONS_FILE,
    PAPER_SUFFIXES,
    STAMP_FILE,
    VIEW_FOLDER,
    file_sha256,
    find_files,
    write_whole,
)
from docproc.spreadsheet import csv_bytes
from docproc.view.index import index_files
from docproc.view.paper import SUMMARY_FILE, Summary, write_paper
from docproc.view.templating import design, shared_files

_STAMP = b'{"viewer": true}'
"""Says whose the folder is, and keeps ingest from taking its pictures for papers."""


@dataclass
class Viewed:
    index: Path
    papers: dict[str, Summary | InputError] = field(default_factory=dict)
    written: int = 0
    """Papers that were done in this run."""
    rendered: int = 0
    problems: list[Problem] = field(default_factory=list)

    @property
    def summaries(self) -> list[Summary]:
        return [each for each in self.papers.values() if isinstance(each, Summary)]


def build_view(
    out: Path, library: Iterable[Path] = (), workers: int | None = None, progress: ProgressCallback | None = None
) -> Viewed:
    """`library` has folders in which to look for originals that have moved."""
    count, collection = worker_count(workers), open_collection(out)
    if collection.root != out:
        raise UsageError(f"{out} is one paper's folder; give the output folder, {collection.root}")
    if not collection.folders and not (out / MANIFEST_FILE).is_file():
        raise UsageError(f"{out} holds no ingested papers")
    site = out / VIEW_FOLDER
    result = Viewed(site / "index.html")
    try:
        if moved := _in_library(library):
            add_originals(out, moved)
        _prepare(site, collection)
        _write_papers(collection, site / "papers", count, progress, result)
        result.problems = sorted([*collection.problems, *(each for one in result.summaries for each in one.problems)])
        for name, data in index_files(out, result.papers, result.problems).items():
            write_whole(site / name, data)
    except OSError as error:
        raise DocprocError(f"cannot write to {site}: {error.strerror}") from None
    return result


def _in_library(folders: Iterable[Path]) -> dict[str, str]:
    found = {}
    for folder in folders:
        if not folder.is_dir():
            raise UsageError(f"library: {folder} is not a folder")
        for path in find_files(folder, PAPER_SUFFIXES):
            with suppress(InputError):
                found[file_sha256(path)] = os.path.realpath(path)
    return found


def _prepare(site: Path, collection: Collection) -> None:
    """Writes the shared files, and takes away the pages of papers that have gone."""
    is_ours = (site / STAMP_FILE).is_file() and (site / STAMP_FILE).read_bytes() == _STAMP
    if not is_ours and (site.is_file() or any(site.glob("[!.]*"))):
        raise UsageError(f"{site} was not written by docproc view; move it away first")
    for name, data in {STAMP_FILE: _STAMP, **shared_files()}.items():
        write_whole(site / name, data)
    (site / "papers").mkdir(exist_ok=True)
    for name in {path.name for path in (site / "papers").iterdir()}.difference(collection.folders):
        shutil.rmtree(site / "papers" / name, ignore_errors=True)
    # With a byte-order mark, a spreadsheet opens and saves it as UTF-8.
    with suppress(FileExistsError), (collection.root / CORRECTIONS_FILE).open("xb") as file:
        file.write(csv_bytes([COLUMNS]))


def _write_papers(
    collection: Collection, target: Path, count: int, progress: ProgressCallback | None, result: Viewed
) -> None:
    originals = read_originals(collection.root)

    def bring_up(folder: str) -> tuple[Summary | InputError, int | None]:
        fingerprint = hashlib.sha256(f"{design()} {collection.fingerprint(folder)}".encode()).hexdigest()
        if summary := _current(target / folder, fingerprint, originals):
            return summary, None
        arguments = str(collection.root / folder), write_paper, collection.of(folder), target / folder
        # If a page takes the worker with it, the crops are still worth showing.
        with suppress(InputError):
            return pool.call(*arguments, originals, fingerprint)
        try:
            return pool.call(*arguments, {}, fingerprint)
        except InputError as error:
            return error, None

    done = {}
    with Workers(count, Limits.parse()) as pool, closing(in_threads(bring_up, collection.folders, count)) as results:
        for number, (paper, rendered) in results:
            done[collection.folders[number]] = paper
            result.written += rendered is not None
            result.rendered += rendered or 0
            if progress:
                progress("Drawing pages", len(done), len(collection.folders), None)
    result.papers = dict(sorted(done.items()))


def _current(folder: Path, fingerprint: str, originals: Mapping[str, str]) -> Summary | None:
    try:
        summary = Summary.model_validate_json((folder / SUMMARY_FILE).read_bytes())
        is_whole = {path.name for path in folder.iterdir()}.issuperset(summary.files)
    except (OSError, ValueError):
        return None
    has_come_back = any(Path(originals[key]).is_file() for key in summary.unpictured if key in originals)
    return summary if summary.fingerprint == fingerprint and is_whole and not has_come_back else None
