"""--grader: another grader for a metric. The scores of a user's function are stored, so that a report runs no code."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from docproc.bench.digests import digest
from docproc.bench.folder import RunFolder
from docproc.bench.functions import is_function, load_function
from docproc.bench.graders import GRADERS, check, reference_of
from docproc.bench.problem import Answer, Part, Problem
from docproc.bench.records import OwnScore
from docproc.errors import UsageError


def metric_of(part: Part) -> str:
    return part.metric or (part.answer.kind if part.answer else "rubric")


def replaced(part: Part, graders: Mapping[str, str]) -> Part:
    """With one answer of the new grader's kind, if its metric has one."""
    if not (name := graders.get(metric_of(part))):
        return part
    key = part.answer or Answer(kind=name, value=reference_of(part))
    changes = {"answer": key.model_copy(update={"kind": name}), "rubric": [], "marks": part.full_marks}
    return part.model_copy(update=changes | {"choices": part.options, "published": None})


def check_graders(graders: Mapping[str, str], problems: Iterable[Problem]) -> None:
    parts = [(problem, part) for problem in problems for part in problem.parts]
    metrics = {metric_of(part) for _, part in parts}
    for metric, name in graders.items():
        if metric not in metrics:
            raise UsageError(f"grader: no problem has the metric {metric!r}; they have {', '.join(sorted(metrics))}")
        if not is_function(name) and name not in GRADERS:
            raise UsageError(f"grader: {name!r} is neither FILE.py@FUNCTION nor one of {', '.join(GRADERS)}")
    for problem, part in parts:
        if (new := replaced(part, graders)) is not part and new.answer and not is_function(new.answer.kind):
            try:
                check(new.answer, new.options)
            except ValueError as error:
                raise UsageError(f"grader: {problem.origin}: {error}") from None


def score_key(part: Part, reply: str) -> str:
    return digest(part.answer and part.answer.kind, reference_of(part), reply)


def _called(name: str, part: Part, reply: str) -> OwnScore:
    key, function = score_key(part, reply), load_function(name)
    try:
        result = function(reply, reference_of(part))
    except Exception as error:
        return OwnScore(key=key, failure=f"{name} raised {type(error).__name__}: {error}")
    with suppress(TypeError, ValueError):
        if 0 <= (score := float(result)) <= 1:  # type: ignore[arg-type]
            return OwnScore(key=key, score=score)
    return OwnScore(key=key, failure=f"{name} gave {result!r:.60}, not a number from 0 to 1")


def score_by_functions(folder: RunFolder, graders: Mapping[str, str]) -> None:
    """All replies anew, since the function may have changed."""
    if not any(map(is_function, graders.values())):
        return
    problems, stored = folder.problems(), {each.key: each for each in folder.own_scores}
    for job, attempt in folder.current_attempts(problems).items():
        for part in (replaced(each, graders) for each in problems[job.problem].problem.parts):
            for reply in attempt.replies:
                if part.id in reply.parts and not reply.error and part.answer and is_function(part.answer.kind):
                    found = _called(part.answer.kind, part, reply.text)
                    if stored.get(found.key) != found:
                        stored[found.key] = found
                        folder.own_scores.append(found)
