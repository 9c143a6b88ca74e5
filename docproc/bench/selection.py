"""Which of a suite's problems a run takes, in what order, and with which examples."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from random import Random

from docproc.bench.problem import ORIGINAL, Example, Problem
from docproc.bench.protocols import answer_lines
from docproc.errors import UsageError

MAX_TAGS_SHOWN = 100


def _tags(problem: Problem) -> set[str]:
    return {tag.casefold() for part in problem.parts for tag in problem.tags_of(part)}


def check_tasks(tasks: list[str], problems: list[Problem], variants: list[str]) -> None:
    """`variants` are those that are still to be made."""
    known = {tag for each in problems for part in each.parts for tag in each.tags_of(part)}
    known |= {each.variant or ORIGINAL for each in problems} | {*variants}
    folded = {tag.casefold() for tag in known}
    for task in tasks:
        if unknown := [tag for tag in task.split("+") if not {tag.casefold(), task.casefold()} & folded]:
            listed = ", ".join(sorted(known)[:MAX_TAGS_SHOWN])
            raise UsageError(f"task: no problem has the tag {unknown[0]!r}; the tags are {listed}")


def is_wanted(problem: Problem, tasks: list[str], variants: Sequence[str] = ()) -> bool:
    """It needs one of the tasks. "a+b" asks for both tags, and its own and these variants' names count as tags."""
    tags = _tags(problem) | {name.casefold() for name in (problem.variant or ORIGINAL, *variants)}
    return not tasks or any(task in tags or {*task.split("+")} <= tags for task in map(str.casefold, tasks))


def families(problems: list[Problem]) -> Iterator[list[Problem]]:
    """Each problem with its variants. Tasks take turns, so that any first few are a fair sample."""
    by_task: dict[str | None, dict[str, list[Problem]]] = defaultdict(lambda: defaultdict(list))
    for problem in problems:
        by_task[problem.task][problem.original].append(problem)
    rounds = zip_longest(*(each.values() for each in by_task.values()))
    return (family for turn in rounds for family in turn if family)


def _sources(problem: Problem) -> set[object]:
    """An example that shares one of these with a problem could give its answer away."""
    pictures = {(each.file, each.paper, each.item) for _, each in problem.pictures()}
    wording = (problem.header.text, problem.parts[0].text) if not pictures else None
    return {problem.original, *pictures, *filter(None, [wording, problem.group and ("group", problem.group)])}


class Examples:
    """Draws solved problems of the same task."""

    def __init__(self, problems: list[Problem], count: int, seed: int) -> None:
        self._count, self._seed = count, seed
        self._pools: dict[str | None, list[Problem]] = defaultdict(list)
        for each in problems if count else []:
            has_pdf = any(material.pdf for _, material in each.materials())
            if len(each.parts) == 1 and not each.variant and not has_pdf and self._answer(each):
                self._pools[each.task].append(each)

    @staticmethod
    def _answer(problem: Problem) -> str:
        (part,) = problem.parts
        return answer_lines(part, problem.verbatim) or part.solution or ""

    def _example(self, problem: Problem) -> Example:
        (part,) = problem.parts
        text = "\n".join(filter(None, [problem.header.text, part.text, part.printed_choices]))
        return Example(text=text, images=[*problem.header.images, *part.images], answer=self._answer(problem))

    def given_to(self, problem: Problem, original: Problem) -> Problem:
        """A variant gets the same examples as its original."""
        if not self._count:
            return problem
        pool, own = self._pools[problem.task], _sources(original)
        shuffled = Random(f"{self._seed} {original.original}").sample(pool, len(pool))
        drawn = islice((each for each in shuffled if not _sources(each) & own), self._count)
        return problem.model_copy(update={"examples": [*problem.examples, *map(self._example, drawn)]})
