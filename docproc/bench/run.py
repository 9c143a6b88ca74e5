"""Runs a plan: reads the figures, puts the problems to each solver as an Inspect task, and calls the judge."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput
from inspect_ai.solver import Generate, TaskState, solver
from inspect_ai.solver import Solver as InspectSolver

from docproc.bench.conversation import Bench, Conversation
from docproc.bench.estimate import Estimate, estimate, unread
from docproc.bench.folder import PAPERS_FILE, RunFile, RunFolder
from docproc.bench.functions import is_function, load_function
from docproc.bench.judge import judge_run, open_judge
from docproc.bench.plan import Plan, fingerprints, jobs_of, make_plan, stored_problem
from docproc.bench.readings import Readings
from docproc.bench.records import Attempt, Job
from docproc.bench.regrading import score_by_functions
from docproc.bench.settings import Settings
from docproc.bench.solvers import Solver, open_solver
from docproc.bench.spending import MAX_FAILURES_IN_A_ROW, Budget, Replays, Stopped
from docproc.errors import DocprocError
from docproc.readers import ReaderError, choose
from docproc.readers.vlm import vlm_in
from docproc.readers.vlm.models import METER
from docproc.sources.files import write_whole
from docproc.version import __version__

JOBS_A_LOG = 1000
JOBS_A_FLUSH = 100
"""Until then Inspect keeps their conversations in memory, images and all."""

Progress = Callable[[str, int, int], None]
"""Takes the stage, and how many of how many are done."""


def _pending(plan: Plan, folder: RunFolder) -> list[Job]:
    """An attempt that met a provider error is made again."""
    current = {name: fingerprints(case) for name, case in plan.cases.items()}
    done = {
        attempt.job
        for attempt in folder.attempts
        if not attempt.failed and attempt.fingerprint == current.get(attempt.job.problem, {}).get(attempt.job.protocol)
    }
    return [job for job in jobs_of(plan.settings, list(plan.cases)) if job not in done]


def _readings(folder: RunFolder, settings: Settings) -> Readings:
    return Readings(folder, settings.reader, settings.descriptions == "curated")


def dry_run(settings: Settings, out: Path) -> tuple[dict[tuple[str, str], Estimate], dict[str, str]]:
    """What is left to pay, by model and role, and what is skipped. It needs no key, and writes nothing to `out`."""
    folder = RunFolder(out)
    folder.continued(settings)
    plan = make_plan(settings)
    return estimate(_pending(plan, folder), plan.cases, plan.settings, _readings(folder, settings)), plan.skipped


class _Solving:
    """One model's jobs."""

    def __init__(self, plan: Plan, bench: Bench, name: str, count: int, progress: Progress) -> None:
        self._plan, self._bench, self._name, self._count, self._progress = plan, bench, name, count, progress
        self._done = self._failures = 0
        self._tools = True
        self._fault: Exception | None = None
        self.given_up: str | None = None

    def _record(self, attempt: Attempt) -> None:
        self._bench.readings.folder.attempts.append(attempt)
        self._done += 1
        self._progress(self._name, self._done, self._count)
        errors = [reply.error for reply in attempt.replies if reply.error and not reply.error.startswith("too long")]
        self._failures = self._failures + 1 if errors else 0
        if self._failures >= MAX_FAILURES_IN_A_ROW:
            self.given_up = f"{self._name} failed {self._failures} times in a row ({errors[0]})"

    async def _solve(self, job: Job, model: Solver, state: TaskState) -> None:
        case = self._plan.cases[job.problem]
        try:
            conversation = Conversation(job, case, model, self._bench)
            attempt = await conversation.attempt(fingerprints(case)[job.protocol])
            self._record(attempt)
        except Exception as error:  # Raised after the calls in flight have been stored, since they are paid for.
            self._fault = self._fault or error
            return
        state.messages = conversation.transcript
        state.output = ModelOutput.from_content(self._name, attempt.replies[-1].text)

    def run(self, jobs: list[Job]) -> None:
        settings = self._plan.settings
        # A provider's client belongs to one event loop, and each log has its own.
        model = open_solver(self._name, settings)
        model.tools = model.tools and self._tools
        by_id = {"/".join(map(str, job[1:])): job for job in jobs}

        @solver
        def docproc_attempt() -> InspectSolver:
            async def solve(state: TaskState, generate: Generate) -> TaskState:
                if not self._fault and not self.given_up:
                    await self._solve(by_id[str(state.sample_id)], model, state)
                return state

            return solve

        samples = [Sample(input=job.problem, id=name, metadata=job._asdict()) for name, job in by_id.items()]
        logs = inspect_ai.eval(
            inspect_ai.Task(samples, solver=docproc_attempt(), name=Path(settings.suite).stem),
            model=model.model,
            log_dir=str(self._bench.readings.folder.path / "logs"),
            max_samples=len(jobs) if settings.batch else settings.connections,
            display="none",
            log_level="error",
            log_realtime=False,
            log_buffer=JOBS_A_FLUSH,
            log_header_only=True,
            score=False,
            ctl_server=False,
        )
        self._tools = model.tools
        if self._fault:
            raise self._fault
        if not logs or logs[0].status == "cancelled":
            raise KeyboardInterrupt
        if logs[0].error:
            raise DocprocError(f"Inspect could not run {self._name}: {logs[0].error.message}")


def _read_figures(plan: Plan, readings: Readings, progress: Progress) -> None:
    folder, modes = readings.folder, plan.settings.modes
    exhibits = unread(list(plan.cases.values()), modes, readings)
    for done, exhibit in enumerate(exhibits, start=1):
        readings.sections(exhibit)
        progress("Reading figures", done, len(exhibits))
    earlier = folder.problems()
    for done, (name, case) in enumerate(plan.cases.items(), start=1):
        stored = stored_problem(case, plan, readings, earlier.get(name))
        if plan.suite.baselines:
            progress("Fitting baselines", done, len(plan.cases))
        if name not in earlier or stored.model_dump() != earlier[name].model_dump():
            folder.add_problem(stored)


@contextmanager
def _metered(folder: RunFolder, settings: Settings, stops: list[str]) -> Iterator[None]:
    token = METER.set(Budget(folder, settings.token_budget))
    try:
        yield
    except (Stopped, ReaderError) as error:
        stops.append(str(error))
    finally:
        METER.reset(token)


def run(settings: Settings, out: Path, progress: Progress = lambda *_: None) -> list[str]:
    """Does what `out` still lacks. Gives the reasons why anything was left undone."""
    folder, stops = RunFolder(out), list[str]()
    folder.continued(settings)
    plan = make_plan(settings)
    settings = plan.settings
    stored = folder.continued(settings)
    # A wrong name or a missing key must show before anything is paid for.
    for name in dict.fromkeys(job.model for job in _pending(plan, folder)):
        open_solver(name, settings)
    open_judge(settings)
    for name in filter(is_function, settings.graders.values()):
        load_function(name)
    if not (vlm := vlm_in(settings.reader)):
        choose(settings.reader)
    with folder.locked(), _metered(folder, settings, stops):
        folder.save(RunFile(version=__version__, settings=stored, problems=list(plan.cases), skipped=plan.skipped))
        (out / PAPERS_FILE).unlink(missing_ok=True)
        if plan.wanted_papers:
            write_whole(out / PAPERS_FILE, "".join(f"{each}\n" for each in plan.wanted_papers).encode())
        readings = _readings(folder, settings)
        _read_figures(plan, readings, progress)
        bench = Bench(readings, Replays(folder), vlm)
        for name, group in groupby(_pending(plan, folder), lambda job: job.model):
            own = list(group)
            solving = _Solving(plan, bench, name, len(own), progress)
            for start in range(0, len(own), JOBS_A_LOG):
                if not solving.given_up:
                    solving.run(own[start : start + JOBS_A_LOG])
            stops += filter(None, [solving.given_up])
        score_by_functions(folder, settings.graders)
        judge_run(folder, settings, progress)
    return stops + ["no problem could be run"] * (not plan.cases)


def rejudge(out: Path, judge: str, progress: Progress = lambda *_: None) -> list[str]:
    """Has the stored replies judged by this model, from now on. No solver is called."""
    folder, stops = RunFolder(out), list[str]()
    stored = folder.run_file()
    stored.settings.judge = judge
    for each in stored.settings.model.values():
        each.base_url, each.arguments = None, {}
    open_judge(stored.settings)
    with folder.locked(), _metered(folder, stored.settings, stops):
        folder.save(stored)
        judge_run(folder, stored.settings, progress)
    return stops
