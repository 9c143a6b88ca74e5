"""From settings to the checked problems and the jobs of a run."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product

from docproc.bench.digests import digest
from docproc.bench.estimate import image_sizes
from docproc.bench.exhibits import Case, Exhibit, Finder, Paper, Shown
from docproc.bench.loading import Faults, check_ids, check_keys
from docproc.bench.modes import MODES
from docproc.bench.perturb import check_perturbations, variants_of
from docproc.bench.perturb.pictures import degraded
from docproc.bench.problem import Problem
from docproc.bench.protocols import PROTOCOLS, Block, right_answer
from docproc.bench.readings import Readings
from docproc.bench.records import Job, StoredExhibit, StoredProblem
from docproc.bench.regrading import check_graders
from docproc.bench.selection import Examples, check_tasks, families, is_wanted
from docproc.bench.settings import Settings
from docproc.bench.solvers import LOOKUP
from docproc.bench.suites import suite_named
from docproc.bench.suites.source import Source, Suite
from docproc.errors import InputError, UsageError
from docproc.readers.vlm.fitting import limits_for
from docproc.sources.files import read_file


@dataclass(frozen=True)
class Plan:
    settings: Settings
    suite: Suite
    cases: dict[str, Case] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    """Why, by id."""
    wanted_papers: list[str] = field(default_factory=list)


def jobs_of(settings: Settings, problems: list[str]) -> Iterator[Job]:
    """Problem by problem, so that a run that stops early has whole pairs to compare."""
    repeats = range(1, settings.repeats + 1)
    for model, repeat, problem, mode, protocol in product(
        settings.models, repeats, problems, settings.modes, settings.protocols
    ):
        yield Job(model, problem, mode, protocol, repeat)


def _check_names(kind: str, names: list[str], known: Mapping[str, object]) -> None:
    if unknown := [name for name in names if name not in known]:
        raise UsageError(f"{kind}s: unknown {kind} {unknown[0]!r}; choose from {', '.join(known)}")


def _check_runnable(case: Case, plan: Plan, faults: Faults) -> None:
    problem, settings = case.problem, plan.settings
    by_description = settings.descriptions == "curated"
    needing = [m for m in settings.modes if MODES[m].needs_pixels or (MODES[m].descriptions and not by_description)]
    missing = {shown.curated for shown in case.visible if isinstance(shown, Shown) and not shown.file}
    for where, picture in problem.pictures():
        if needing and picture.description in missing:
            faults.add(problem.origin, where, f"{picture.file}: no such file, and {needing[0]} mode needs it")
    for index, part in enumerate(problem.parts[:-1] if "oracle" in settings.protocols else []):
        if right_answer(part) is None:
            faults.add(problem.origin, f"parts[{index}].solution", "is missing, and the oracle must not quote a rubric")
    count = sum(len(image_sizes(exhibit)) for exhibit in case.visible)
    for model in settings.models if "image" in settings.modes and not plan.suite.repository else []:
        if count > (most := limits_for(model, count).images):
            faults.add(problem.origin, "", f"has {count} images and pages, and {model} takes {most} in a request")


def _with_defaults(settings: Settings, suite: Suite) -> Settings:
    modes = settings.modes or (["text"] if settings.models == [LOOKUP] else list(suite.modes))
    protocols = settings.protocols or list(suite.protocols)
    check_perturbations(settings.perturb, list(suite.perturbations))
    _check_names("mode", modes, MODES)
    _check_names("protocol", protocols, PROTOCOLS)
    return settings.model_copy(update={"modes": modes, "protocols": protocols})


def _problems(suite: Suite, source: Source) -> list[Problem]:
    problems = list(suite.load(source))
    check_ids(problems, source.faults)
    for problem in [] if suite.repository else problems:
        check_keys(problem, source.faults)
    if not problems:
        source.faults.raise_any()
        raise InputError(source.settings.suite, "holds no problems")
    try:
        check_tasks(source.settings.tasks, problems, [*source.settings.perturb, *source.perturbations])
    except UsageError:
        source.faults.raise_any()
        raise
    return problems


def _published_case(problem: Problem, source: Source, finder: Finder) -> Case | None:
    """None for a row that cannot be run, since the user cannot be asked to mend someone else's benchmark."""
    if source.skips.keys() & {problem.id, problem.original}:
        return None
    faults = Faults()
    check_keys(problem, faults)
    if faults.first:
        source.skips[problem.id] = f"unreadable gold answer: {faults.first.partition(': ')[2]}"
        return None
    case = finder.case(problem, faults)
    if faults.first:
        source.skips[problem.id] = f"unusable file: {faults.first.partition(': ')[2]}"
    return None if faults.first else case


def _with_variants(family: list[Problem], source: Source) -> list[Problem]:
    settings = source.settings
    made = [
        variant
        for problem in family
        if not problem.variant and problem.id not in source.skips
        for variant in variants_of(problem, settings.perturb, source.perturbations, settings.seed)
    ]
    return [problem for problem in (*family, *made) if is_wanted(problem, settings.tasks)]


def _add_case(problem: Problem, plan: Plan, source: Source, finder: Finder) -> None:
    case = _published_case(problem, source, finder) if source.repository else finder.case(problem, source.faults)
    if case:
        _check_runnable(case, plan, source.faults)
        plan.cases[problem.id] = degraded(case, plan.settings.perturb)


def make_plan(settings: Settings) -> Plan:
    """Raises InputError, naming the line and the field, for anything that would stop a problem."""
    suite = suite_named(settings.suite)
    settings = _with_defaults(settings, suite)
    source, finder = Source(settings, Faults(), suite.repository), Finder(settings.direct)
    problems = _problems(suite, source)
    examples = Examples(problems, 0 if suite.own_examples else settings.shots, settings.seed)
    made = [*settings.perturb, *source.perturbations]
    originals = {each.original for each in problems if is_wanted(each, settings.tasks, made)}
    wanted = [problem for problem in problems if problem.original in originals]
    plan, taken = Plan(settings, suite), 0
    for family in families(wanted):
        if taken == settings.limit:
            break
        before = len(plan.cases)
        for problem in _with_variants(family, source):
            _add_case(examples.given_to(problem, family[0]), plan, source, finder)
        taken += len(plan.cases) > before
    source.faults.raise_any()
    if plan.cases:
        check_graders(settings.graders, [case.problem for case in plan.cases.values()])
    plan.skipped.update({each.id: source.skips[each.id] for each in wanted if each.id in source.skips})
    plan.wanted_papers.extend(dict.fromkeys(filter(None, map(source.wanted_papers.get, plan.skipped))))
    return plan


def _essence(block: Block) -> object:
    if isinstance(block, str):
        return block
    return (block.key, block.numbers) if isinstance(block, Paper) else (block.key, block.caption, block.curated)


def fingerprints(case: Case) -> dict[str, str]:
    """They do not change when only a key or a rubric does, so correcting one costs no solver call."""
    return {
        name: digest([[_essence(block) for block in turn.blocks] for turn in protocol(case)])
        for name, protocol in PROTOCOLS.items()
    }


def _stored_exhibit(exhibit: Exhibit, part: str | None, modes: list[str], readings: Readings) -> StoredExhibit:
    stored = StoredExhibit(id=exhibit.id, key=exhibit.key, part=part)
    if isinstance(exhibit, Paper):
        pages = readings.pages(exhibit) if "image" in modes else []
        stored.images = [page.relative_to(readings.folder.path).as_posix() for page in pages]
    else:
        stored.images = [readings.folder.keep_image(read_file(exhibit.file))] if exhibit.file else []
        stored.curated = exhibit.curated
    for mode in modes:
        if whose := MODES[mode].descriptions:
            stored.descriptions[mode] = readings.description(exhibit, whose)
    return stored


def stored_problem(case: Case, plan: Plan, readings: Readings, earlier: StoredProblem | None) -> StoredProblem:
    """It keeps what an earlier command stored for other modes."""
    ids, modes = [part.id for part in case.problem.parts], plan.settings.modes
    stored = StoredProblem(problem=case.problem, fingerprints=fingerprints(case))
    for part, exhibits in zip([None, *ids], case.exhibits, strict=True):
        stored.exhibits += [_stored_exhibit(exhibit, part, modes, readings) for exhibit in exhibits]
    for part, images in zip(ids, case.private, strict=True):
        stored.private += [_stored_exhibit(image, part, [], readings) for image in images]
    if earlier and earlier.fingerprints["full"] == stored.fingerprints["full"]:
        for now, was in zip(stored.exhibits, earlier.exhibits, strict=True):
            now.images, now.descriptions = now.images or was.images, was.descriptions | now.descriptions
        stored.baselines = earlier.baselines
    elif plan.suite.baselines:
        stored.baselines = plan.suite.baselines(case.problem)
    return stored
