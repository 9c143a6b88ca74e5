"""A whole run: gather the inputs, get their files, read them in workers, and write the output folder.

Downloads go on while earlier papers are read. Only the calling thread writes to the output folder.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from docproc.batch.cluster import open_cluster
from docproc.batch.convert import identify_file
from docproc.batch.manifest import write_manifest
from docproc.batch.originals import add_originals, noting
from docproc.batch.perform import Finished, perform
from docproc.batch.plan import Task, largest_first, locate, plan, with_duplicates_settled
from docproc.batch.pool import Pool
from docproc.batch.report import Outcome, ProgressCallback, Report
from docproc.batch.store import Store, open_store
from docproc.batch.threads import in_order, in_threads
from docproc.batch.workers import Workers, worker_count
from docproc.errors import DocprocError, InputError, UsageError
from docproc.identity import Identity
from docproc.limits import Limits
from docproc.options import Options
from docproc.readers import check_engines
from docproc.sources.cache import Cache
from docproc.sources.files import PDF_SUFFIXES, display_name, find_files
from docproc.sources.inputs import Input, Reference, gather_inputs
from docproc.sources.library import Library
from docproc.sources.obtain import Sources
from docproc.sources.settings import make_settings
from docproc.sources.web import Web

DOWNLOAD_THREADS = 4
TASKS_AHEAD_PER_WORKER = 6

PathLike = str | os.PathLike[str]


def ingest(
    inputs: PathLike | Iterable[PathLike],
    out: PathLike,
    *,
    library: PathLike | Iterable[PathLike] | None = None,
    offline: bool = False,
    workers: int | None = None,
    only: str | Iterable[str] | None = None,
    pages: str | int | None = None,
    table_engine: str | None = None,
    reader: str | None = None,
    ocr: PathLike | None = None,
    limits: str | Mapping[str, float] | None = None,
    ray: str | None = None,
    email: str | None = None,
    cache: PathLike | None = None,
    services: Mapping[str, str] | None = None,
    progress: ProgressCallback | None = None,
) -> Report:
    """Do what `docproc ingest` does, with the same options.

    An input that fails is an outcome in the report, not an exception. Raises UsageError for a wrong option,
    and DocprocError if the output folder or the cache cannot be written.
    """
    options = Options.parse(only, pages, table_engine, reader, ocr, limits)
    check_engines(options)
    settings = make_settings(email, cache, services)
    worker_count(workers)  # A wrong number is refused before anything is written.
    shelves = _library_folders(library)
    progress = progress or _no_progress
    gathered = gather_inputs(_several(inputs))
    has_references = any(isinstance(item, Reference) for item in gathered.items)
    with ExitStack() as stack:
        store = stack.enter_context(open_store(Path(out)))
        pool = stack.enter_context(_open_pool(ray, workers, options.limits))
        kept = Cache(settings.cache)
        sources = Sources(
            library=_index(shelves, kept, pool, options.limits, progress) if shelves and has_references else None,
            cache=kept,
            web=stack.enter_context(closing(Web(settings))) if has_references and not offline else None,
            identify=lambda data, name: pool.call(name, identify_file, partial(bytes, data), name),
        )
        outcomes = _run(gathered.items, sources, store, pool, options, progress)
    return Report(Path(out), outcomes, gathered.repeats, gathered.notes)


def _open_pool(ray: str | None, workers: int | None, limits: Limits) -> AbstractContextManager[Pool]:
    return Workers(worker_count(workers), limits) if ray is None else open_cluster(ray.strip(), workers, limits)


def _run(
    items: list[Input], sources: Sources, store: Store, pool: Pool, options: Options, progress: ProgressCallback
) -> list[Outcome]:
    def finish(numbered: tuple[int, Task | Outcome]) -> tuple[int, Finished | Outcome]:
        index, step = numbered
        return index, perform(step, options, pool) if isinstance(step, Task) else step

    originals: dict[str, str] = {}
    found = in_threads(lambda item: locate(item, sources, options.limits), items, DOWNLOAD_THREADS)
    located = noting(in_order(found), originals)
    # Looking ahead would leave workers waiting for downloads.
    ahead = 0 if sources.web or pool.count == 1 else TASKS_AHEAD_PER_WORKER * pool.count
    steps = largest_first(enumerate(plan(located, store, options)), ahead)
    done: dict[int, Outcome] = {}
    progress("Reading papers", 0, len(items), None)
    try:
        with closing(in_threads(finish, steps, pool.count)) as results:
            for _, (index, result) in results:
                if isinstance(result, Finished):
                    with _writing(store):
                        store.put(result.stamp.outcome.folder, result.files, result.stamp)
                    result = result.stamp.outcome
                done[index] = result
                progress("Reading papers", len(done), len(items), result)
    finally:
        outcomes = with_duplicates_settled([done[index] for index in sorted(done)])
        with _writing(store):
            write_manifest(store, outcomes)
            add_originals(store.root, originals)
    return outcomes


def _index(folders: list[Path], cache: Cache, pool: Pool, limits: Limits, progress: ProgressCallback) -> Library:
    def look_into(path: Path) -> Identity:
        name = display_name(path.name)
        if cause := limits.too_large(path):
            raise InputError(name, cause)
        return pool.call(name, identify_file, pool.parcel(path), name)

    def identity(path: Path) -> Identity | InputError:
        try:
            return cache.identity(path, look_into)
        except InputError as error:
            return error

    paths = list(dict.fromkeys(path for folder in folders for path in find_files(folder, PDF_SUFFIXES)))
    identities: list[Identity | InputError] = []
    progress("Indexing the library", 0, len(paths), None)
    with closing(in_threads(identity, paths, pool.count)) as results:
        for result in in_order(results):
            identities.append(result)
            progress("Indexing the library", len(identities), len(paths), None)
    return Library(zip(paths, identities, strict=True))


def _library_folders(library: PathLike | Iterable[PathLike] | None) -> list[Path]:
    folders = [Path(folder).expanduser() for folder in _several(library or [])]
    for folder in folders:
        if not folder.is_dir():
            raise UsageError(f"library: {display_name(folder)} is not a folder")
    return folders


def _several(paths: PathLike | Iterable[PathLike]) -> Iterable[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else paths


@contextmanager
def _writing(store: Store) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DocprocError(f"cannot write to {store.root}: {error.strerror}; finished papers are kept") from None


def _no_progress(stage: str, done: int, total: int, outcome: Outcome | None) -> None:
    pass
