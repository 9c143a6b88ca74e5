"""A run's folder. Results are appended as they come, so a run that is killed loses only its calls in flight."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, ValidationError

from docproc.bench.digests import bytes_digest
from docproc.bench.records import Attempt, Job, Judgement, OwnScore, Payment, StoredProblem, StoredReading
from docproc.bench.settings import Settings
from docproc.errors import DocprocError, InputError, UsageError
from docproc.sources.files import read_file, write_whole

RUN_FILE = "run.json"
PAPERS_FILE = "missing-papers.txt"
SKIPPED_FILE = "skipped.csv"
LOCK_FILE = ".lock"
FIXED_SETTINGS = ("reader", "descriptions", "max_tokens", "temperature", "direct", "shots", "seed")
"""They change answers, and no result records them."""

Record = TypeVar("Record", bound=BaseModel)


class RunFile(BaseModel):
    format: Literal[1] = 1
    version: str
    settings: Settings
    """Of the latest command."""
    problems: list[str]
    """The ids that it ran."""
    skipped: dict[str, str] = {}
    """Why, by id."""


class Journal(Generic[Record]):
    """A JSON Lines file that only grows."""

    def __init__(self, path: Path, shape: type[Record]) -> None:
        self._path, self._shape = path, shape

    def append(self, record: Record) -> int:
        """Gives its offset."""
        with self._path.open("a+b") as file:
            if offset := file.seek(0, 2):
                file.seek(-1, 2)
                offset += file.write(b"\n") if file.read(1) != b"\n" else 0
            file.write(json.dumps(record.model_dump(mode="json", exclude_none=True)).encode() + b"\n")
        return offset

    def at(self, offset: int) -> Record:
        with self._path.open("rb") as file:
            file.seek(offset)
            return self._shape.model_validate(json.loads(file.readline()))

    def placed(self) -> Iterator[tuple[int, Record]]:
        """With their offsets. A line that was cut short is passed over."""
        if not self._path.exists():
            return
        offset = 0
        with self._path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                try:
                    yield offset, self._shape.model_validate(json.loads(line))
                except ValidationError as error:
                    raise InputError(f"{self._path}, line {number}", error.errors()[0]["msg"]) from None
                except ValueError:
                    pass
                offset += len(line)

    def __iter__(self) -> Iterator[Record]:
        return (record for _, record in self.placed())


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.attempts = Journal(path / "attempts.jsonl", Attempt)
        self.payments = Journal(path / "payments.jsonl", Payment)
        self.judgements = Journal(path / "judgements.jsonl", Judgement)
        self.own_scores = Journal(path / "own-scores.jsonl", OwnScore)
        self.readings = Journal(path / "readings.jsonl", StoredReading)
        self._problems = Journal(path / "problems.jsonl", StoredProblem)

    def run_file(self) -> RunFile:
        file = self.path / RUN_FILE
        if not file.is_file():
            raise InputError(str(self.path), f"is not the folder of a run: it has no {RUN_FILE}")
        try:
            return RunFile.model_validate_json(read_file(file))
        except ValidationError as error:
            raise InputError(str(file), f"is damaged, or from a newer docproc ({error.errors()[0]['msg']})") from None

    def save(self, run: RunFile) -> None:
        """Addresses and arguments are left out: they may hold a key, and a stored file must not steer a call."""
        text = run.model_dump_json(indent=1, exclude={"settings": {"model": {"__all__": {"arguments", "base_url"}}}})
        write_whole(self.path / RUN_FILE, text.encode())

    def continued(self, settings: Settings) -> Settings:
        """The settings to store, with earlier commands' judge and prices. Raises UsageError if they do not fit."""
        if not (self.path / RUN_FILE).exists():
            if self.path.exists() and (self.path.is_file() or {*self.path.iterdir()} - {self.path / LOCK_FILE}):
                raise UsageError(f"{self.path} is not empty and holds no run; choose another folder with -o")
            return settings
        earlier = self.run_file().settings
        for name in FIXED_SETTINGS:
            if (was := getattr(earlier, name)) != (now := getattr(settings, name)):
                raise UsageError(f"{self.path} holds a run with {name} {was}, not {now}; choose another folder with -o")
        if Path(earlier.suite).name != Path(settings.suite).name:
            raise UsageError(f"{self.path} holds a run of {earlier.suite}; choose another folder with -o")
        return settings.model_copy(
            update={"judge": settings.judge or earlier.judge, "model": earlier.model | settings.model}
        )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """SQLite's lock works on every system, and ends with its process."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path / LOCK_FILE, timeout=0)) as lock:
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN EXCLUSIVE")
                yield
        except sqlite3.Error as error:
            cause = "another docproc is using it" if "locked" in str(error) else f"it cannot be written ({error})"
            raise DocprocError(f"{self.path}: {cause}") from None
        except OSError as error:
            raise DocprocError(f"{error.filename or self.path}: {error.strerror or error}") from None

    def problems(self) -> dict[str, StoredProblem]:
        """The latest version of each."""
        return {stored.problem.id: stored for stored in self._problems}

    def add_problem(self, stored: StoredProblem) -> None:
        self._problems.append(stored)

    def current_attempts(self, problems: dict[str, StoredProblem]) -> dict[Job, Attempt]:
        """The latest of each job, at its problem as it now stands."""
        return {
            attempt.job: attempt
            for attempt in self.attempts
            if (stored := problems.get(attempt.job.problem))
            and stored.fingerprints.get(attempt.job.protocol) == attempt.fingerprint
        }

    def keep_image(self, data: bytes) -> str:
        suffix = "png" if data.startswith(b"\x89PNG") else "jpg" if data.startswith(b"\xff\xd8") else "tif"
        name = f"images/{bytes_digest(data)}.{suffix}"
        if not (self.path / name).exists():
            write_whole(self.path / name, data)
        return name

    def image(self, name: str) -> bytes:
        """A folder from someone else must not make us read files outside it."""
        path = (self.path / name).resolve()
        if not path.is_relative_to(self.path.resolve()):
            raise InputError(str(self.path), f"names an image outside itself: {name}")
        return read_file(path)
