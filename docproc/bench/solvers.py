"""Who answers: a language model, or a pseudo-model that needs none."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from inspect_ai.model import GenerateConfig, Model

from docproc.bench.exhibits import Case, Paper
from docproc.bench.functions import is_function, load_function
from docproc.bench.lookup import lookup_answer
from docproc.bench.modes import MODES
from docproc.bench.protocols import Turn, answer_lines
from docproc.bench.readings import Readings
from docproc.bench.settings import Settings
from docproc.errors import UsageError
from docproc.readers.vlm.fitting import Limits, limits_for
from docproc.readers.vlm.local import LocalModel
from docproc.readers.vlm.models import ProviderError, open_model, side_px_of

LOOKUP = "docproc/lookup"

Script = Callable[[Case, Turn, str, Readings], str]
"""Takes the mode too."""


def _gold(case: Case, turn: Turn, mode: str, readings: Readings) -> str:
    parts, verbatim = [part for part in case.problem.parts if part.id in turn.parts], case.problem.verbatim
    return "\n\n".join(text for part in parts for text in (part.solution, answer_lines(part, verbatim)) if text)


def _lookup(case: Case, turn: Turn, mode: str, readings: Readings) -> str:
    """It gets what a model is told, and nothing else of the problem."""
    papers = [block for block in turn.blocks if isinstance(block, Paper) and MODES[mode].descriptions]
    texts = [block for block in turn.blocks if isinstance(block, str)]
    return lookup_answer(texts, [row for paper in papers for row in readings.compounds(paper)])


PSEUDO_MODELS: dict[str, Script] = {
    "scripted/gold": _gold,
    "scripted/empty": lambda *_: "",
    LOOKUP: _lookup,
}
"""The first two show the best and the worst score that a suite's keys allow."""


def is_scripted(name: str) -> bool:
    return name in PSEUDO_MODELS or is_function(name)


def _function_script(name: str) -> Script:
    """The user's function takes the problem's own text, without instructions, and gives a number or a text."""
    function = load_function(name)

    def script(case: Case, turn: Turn, mode: str, readings: Readings) -> str:
        parts = [part for part in case.problem.parts if part.id in turn.parts]
        texts = [case.problem.header.text, *(text for part in parts for text in (part.text, part.printed_choices))]
        try:
            result = function("\n".join(filter(None, texts)))
        except Exception as error:
            raise ProviderError(f"{type(error).__name__}: {error}") from None
        return "" if result is None else str(result)

    return script


@dataclass
class Solver:
    name: str
    model: Model
    config: GenerateConfig
    script: Script | None
    tools: bool
    """Whether it is offered tools as such, rather than by the text protocol."""
    side_px: int | None
    context_tokens: int | None

    def limits(self, images: int) -> Limits:
        return limits_for(self.name, images, self.side_px)

    def gives_up_tools(self, error: ProviderError) -> bool:
        """Whether the error says that the server takes no tools. If so, it is offered none from now on."""
        refused = error.status in (400, 404, 422, 501) and re.search(r"(?i)tool|function.call", str(error))
        self.tools = self.tools and not refused
        return bool(refused)


def open_solver(name: str, settings: Settings) -> Solver:
    own = settings.of(name)
    if name.startswith(("scripted/", "docproc/")) and not is_scripted(name):
        raise UsageError(f"model: unknown pseudo-model {name!r}; choose from {', '.join(PSEUDO_MODELS)}")
    model = open_model("none/none" if is_scripted(name) else name, own.base_url, own.arguments)
    local = isinstance(model.api, LocalModel)
    if isinstance(model.api, LocalModel) and not model.api.sees and "image" in settings.modes:
        raise UsageError(f"model {name} cannot see images; leave image out of --modes")
    config = GenerateConfig(
        max_tokens=settings.max_tokens,
        temperature=settings.temperature,
        max_connections=None if local or settings.batch else settings.connections,
        batch=settings.batch or None,
    )
    if settings.batch:
        model.config.attempt_timeout = None
    tools = not local if own.tools is None else own.tools and not local
    script = _function_script(name) if is_function(name) else PSEUDO_MODELS.get(name)
    return Solver(name, model, config, script, tools, own.max_image_px or side_px_of(model), own.context_tokens)
