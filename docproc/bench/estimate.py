"""What a run would cost, without calling anything."""

import math
from collections import defaultdict
from dataclasses import dataclass

from docproc.bench.exhibits import Case, Exhibit, Paper
from docproc.bench.modes import MODES
from docproc.bench.protocols import PROTOCOLS, Turn
from docproc.bench.readings import Readings, reading_key
from docproc.bench.records import Job
from docproc.bench.settings import Settings
from docproc.bench.solvers import is_scripted
from docproc.readers.vlm.fitting import fitted_size, limits_for

PIXELS_PER_TOKEN = 750
CHARACTERS_PER_TOKEN = 3.5
REPLY_TOKENS = 400
IMAGE_TOKENS = 800
DESCRIPTION_TOKENS = 250
PAGE_TEXT_TOKENS = 1400
PAGE_SIZE_PX = (1240, 1754)
FORM_PROMPT_TOKENS = 500
"""The instructions to a reader or a judge."""


@dataclass
class Estimate:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def add(self, asked: int, answered: int) -> None:
        self.calls += 1
        self.input_tokens += asked
        self.output_tokens += answered


def text_tokens(text: str) -> int:
    return math.ceil(len(text) / CHARACTERS_PER_TOKEN)


def image_sizes(exhibit: Exhibit) -> list[tuple[int, int]]:
    return [PAGE_SIZE_PX] * len(exhibit.numbers) if isinstance(exhibit, Paper) else [exhibit.size]


def _image_tokens(exhibit: Exhibit, model: str, settings: Settings) -> int:
    limits = limits_for(model, 1, settings.of(model).max_image_px)
    return sum(math.prod(fitted_size(size, limits)) // PIXELS_PER_TOKEN for size in image_sizes(exhibit))


def _exhibit_tokens(exhibit: Exhibit, job: Job, settings: Settings, readings: Readings) -> int:
    mode = MODES[job.mode]
    if job.mode == "plain" and isinstance(exhibit, Paper):
        return PAGE_TEXT_TOKENS * len(exhibit.numbers)
    if not mode.descriptions:
        return _image_tokens(exhibit, job.model, settings) if mode.needs_pixels else 0
    if readings.is_read(exhibit) or readings.is_curated(exhibit, mode.descriptions):
        return text_tokens(readings.description(exhibit, mode.descriptions).text)
    return PAGE_TEXT_TOKENS * len(exhibit.numbers) if isinstance(exhibit, Paper) else DESCRIPTION_TOKENS


def unread(cases: list[Case], modes: list[str], readings: Readings) -> list[Exhibit]:
    """What the reader has still to read for these modes."""
    sources = {whose for mode in modes if (whose := MODES[mode].descriptions)}
    needed = {
        reading_key(each): each
        for case in cases
        for each in case.visible
        if not readings.is_read(each) and not all(readings.is_curated(each, whose) for whose in sources)
    }
    return list(needed.values())


def _shown(turn: Turn) -> list[Exhibit]:
    return [block for block in turn.blocks if not isinstance(block, str)]


def estimate(
    jobs: list[Job], cases: dict[str, Case], settings: Settings, readings: Readings
) -> dict[tuple[str, str], Estimate]:
    """By model and role. It assumes one round of read_figure calls for each turn that shows a figure."""
    totals: dict[tuple[str, str], Estimate] = defaultdict(Estimate)
    reply = min(REPLY_TOKENS, settings.max_tokens or REPLY_TOKENS)
    seen = set()
    for job in (each for each in jobs if not is_scripted(each.model)):
        case, context, shown, told = cases[job.problem], 0, False, 0
        for turn in PROTOCOLS[job.protocol](case):
            context, shown, told = (0, False, 0) if turn.fresh else (context + reply, shown, told)
            context += sum(text_tokens(block) for block in turn.blocks if isinstance(block, str))
            figures = sum(_exhibit_tokens(each, job, settings, readings) for each in _shown(turn))
            shown, told = shown or bool(_shown(turn)), hash((told, *turn.blocks))
            call = (job.model, job.problem, job.repeat, job.mode if shown else None, told)
            if call not in seen:
                if job.mode == "reader" and figures:
                    totals[job.model, "solver"].add(context, min(reply, DESCRIPTION_TOKENS))
                totals[job.model, "solver"].add(context + figures, reply)
                for part in case.problem.parts:
                    if settings.judge and part.id in turn.parts and not all(point.answer for point in part.points):
                        totals[settings.judge, "judge"].add(FORM_PROMPT_TOKENS + context + reply, REPLY_TOKENS)
            seen.add(call)
            context += figures
    if "/" in (reader := settings.reader.removeprefix("native+")):
        for exhibit in unread(list(cases.values()), settings.modes, readings):
            for _ in image_sizes(exhibit):
                totals[reader, "reader"].add(FORM_PROMPT_TOKENS + IMAGE_TOKENS, REPLY_TOKENS)
    return totals
