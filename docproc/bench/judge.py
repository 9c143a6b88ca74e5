"""Asks a model for a verdict on each rubric point that no rule can grade."""

import asyncio
from collections.abc import Callable
from functools import partial

from inspect_ai.model import ChatMessageUser, Content, ContentImage, ContentText, Model

from docproc.bench.briefs import Brief, answered_parts, brief_of, judged_points
from docproc.bench.folder import RunFolder
from docproc.bench.records import Judgement, Verdicts
from docproc.bench.regrading import replaced
from docproc.bench.settings import Settings
from docproc.bench.spending import MAX_FAILURES_IN_A_ROW, Stopped
from docproc.readers.vlm.fitting import fit, limits_for
from docproc.readers.vlm.models import ProviderError, filled, open_model, wait_for


def open_judge(settings: Settings) -> Model | None:
    own = settings.of(settings.judge or "")
    return open_model(settings.judge, own.base_url, own.arguments) if settings.judge else None


def _check(count: int, verdicts: Verdicts) -> None:
    if sorted(each.point for each in verdicts.points) != list(range(1, count + 1)):
        raise ValueError(f"it needs one entry for each of the points 1 to {count}")
    if not all(0 <= each.credit <= 1 and 0 <= each.confidence <= 1 for each in verdicts.points):
        raise ValueError("credit and confidence must be from 0 to 1")


def _request(brief: Brief, folder: RunFolder, settings: Settings) -> ChatMessageUser:
    name = settings.judge or ""
    limits = limits_for(name, len(brief.images), settings.of(name).max_image_px)
    content: list[Content] = [ContentText(text=brief.text)]
    for number, image in enumerate(brief.images, start=1):
        content += [
            ContentText(text=f"Rubric image {number}:"),
            ContentImage(image=fit(folder.image(image), limits).uri),
        ]
    return ChatMessageUser(content=content)


def _open_briefs(folder: RunFolder, judge: str, graders: dict[str, str]) -> dict[str, Brief]:
    """The same reply gets one verdict, in whichever modes it was given."""
    problems = folder.problems()
    done = {judgement.key for judgement in folder.judgements if not judgement.failure}
    briefs = (
        brief_of(problems[job.problem], part, reply.text)
        for job, attempt in folder.current_attempts(problems).items()
        for part, reply in answered_parts(attempt, problems[job.problem])
        if judged_points(replaced(part, graders)) and reply.text.strip() and not reply.error
    )
    return {key: brief for brief in briefs if (key := brief.key(judge)) not in done}


async def _judge_all(
    model: Model, briefs: dict[str, Brief], folder: RunFolder, settings: Settings, progress: Callable[[int], None]
) -> None:
    queue, done, failures = iter(briefs.items()), 0, 0

    async def work() -> None:
        nonlocal done, failures
        for key, brief in queue:
            try:
                request = _request(brief, folder, settings)
                verdicts = await filled(model, "judge", request, Verdicts, partial(_check, brief.points))
                judgement, failures = Judgement(key=key, points=sorted(verdicts.points, key=lambda v: v.point)), 0
            except (ProviderError, ValueError) as error:
                judgement = Judgement(key=key, failure=str(error))
                failures += isinstance(error, ProviderError)
            folder.judgements.append(judgement)
            done += 1
            progress(done)
            if failures >= MAX_FAILURES_IN_A_ROW:
                raise Stopped(f"the judge failed {failures} times in a row ({judgement.failure})")

    # Every worker ends by itself, so that no call in flight is paid for and lost.
    for outcome in await asyncio.gather(*(work() for _ in range(settings.connections)), return_exceptions=True):
        if outcome:
            raise outcome


def judge_run(folder: RunFolder, settings: Settings, progress: Callable[[str, int, int], None]) -> None:
    """Judges what has no verdict yet, and tries failures again."""
    if (
        settings.judge
        and (briefs := _open_briefs(folder, settings.judge, settings.graders))
        and (model := open_judge(settings))
    ):
        wait_for(_judge_all(model, briefs, folder, settings, lambda done: progress("Judging", done, len(briefs))))
