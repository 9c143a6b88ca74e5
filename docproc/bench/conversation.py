"""One attempt: a solver's turns on a problem, with its calls of tools."""

import re
from dataclasses import dataclass
from itertools import groupby

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageTool,
    ChatMessageUser,
    Content,
    ContentImage,
    ContentText,
    ModelOutput,
)
from inspect_ai.tool import ToolInfo, ToolParam, ToolParams

from docproc.bench.estimate import text_tokens
from docproc.bench.exhibits import Case
from docproc.bench.lookup import Rows, find_compound
from docproc.bench.modes import SEARCH_TOOL, TOOL, Piece, Pixels, Placeholder, Searchable, pieces_of
from docproc.bench.protocols import PROTOCOLS, Turn
from docproc.bench.readings import Readings
from docproc.bench.records import Attempt, Job, Read, Reply, Scaling
from docproc.bench.solvers import Solver
from docproc.bench.spending import Replays, tokens_of
from docproc.readers.vlm.fitting import fit
from docproc.readers.vlm.models import ProviderError, generate
from docproc.readers.vlm.reader import VlmReader
from docproc.sources.files import read_file

MAX_ROUNDS = 10
"""Of calls, in one turn."""
MAX_READS_A_ROUND = 20
NO_MORE_CALLS = "No more calls are allowed. Give your answer now."

_WRITTEN_CALL = re.compile(
    rf"(?im)^[ \t>*`-]*{TOOL}[ \t]*\([ \t]*(?:figure[ \t]*=)?[ \t\"'\[]*(?P<figure>[\w/ -]+?)[\"'\]]*[ \t]*"
    r"(?:,[ \t]*(?:question[ \t]*=)?[ \t\"']*(?P<question>.*?)[\"']*)?\)[ \t*`.]*$"
)
_WRITTEN_SEARCH = re.compile(
    rf"(?im)^[ \t>*`-]*{SEARCH_TOOL}[ \t]*\((?:compound[ \t]*=)?[ \t\"]*(?P<compound>.+?)[ \t\"]*\)[ \t*`.]*$"
)
_SEARCH = ToolInfo(
    name=SEARCH_TOOL,
    description="Looks a compound up among those that were read from the paper, and gives its label, SMILES and pages.",
    parameters=ToolParams(
        properties={"compound": ToolParam(type="string", description="A label such as 3a, a name, or a SMILES.")},
        required=["compound"],
    ),
)
_SEARCH_PROTOCOL = (
    f"To call {SEARCH_TOOL}, reply with just a line such as {SEARCH_TOOL}(3a). The result comes in the next message."
)


@dataclass(frozen=True)
class Bench:
    """What all attempts of a run share."""

    readings: Readings
    replays: Replays
    vlm: VlmReader | None


def _tool(takes_questions: bool) -> ToolInfo:
    parameters = {"figure": ToolParam(type="string", description="The figure's id, such as figure-1.")}
    if takes_questions:
        parameters["question"] = ToolParam(type="string", description="Optional: something to look up in the figure.")
    description = "States what a figure shows: its molecules, reactions, table cells, chart data and other text."
    return ToolInfo(
        name=TOOL, description=description, parameters=ToolParams(properties=parameters, required=["figure"])
    )


def _text_protocol(figure: str, takes_questions: bool) -> str:
    question = f', or {TOOL}({figure}, "your question") to ask about it' if takes_questions else ""
    return f"To call {TOOL}, reply with just the line {TOOL}({figure}){question}. The result comes in the next message."


def _valid_text(text: str) -> str:
    """JSON can carry half a surrogate pair, which no file can."""
    return text.encode(errors="replace").decode()


class Conversation:
    def __init__(self, job: Job, case: Case, solver: Solver, bench: Bench) -> None:
        self._job, self._case, self._solver, self._bench = job, case, solver, bench
        self._turns = [(turn, pieces_of(turn, job.mode, bench.readings)) for turn in PROTOCOLS[job.protocol](case)]
        # The whole problem's count sets the limits, so that every protocol shows the same pixels.
        images = {piece.id for _, pieces in self._turns for piece in pieces if isinstance(piece, Pixels)}
        self._limits, self._image_count = solver.limits(len(images)), len(images)
        self._compounds: Rows | None = None
        self._native_tools = solver.tools
        self._figures: dict[str, Placeholder] = {}
        self._scalings: dict[str, Scaling] = {}
        self._messages: list[ChatMessage] = []
        self.transcript: list[ChatMessage] = []

    async def attempt(self, fingerprint: str) -> Attempt:
        replies: list[Reply] = []
        for turn, pieces in self._turns:
            reply = Reply(parts=turn.parts)
            if not turn.fresh and replies[-1].error:
                reply.error = replies[-1].error
            else:
                try:
                    await self._take_turn(turn, pieces, reply)
                except ProviderError as error:
                    if self._tools and self._solver.gives_up_tools(error):
                        self._native_tools = False
                        return await self.attempt(fingerprint)
                    reply.error = str(error)
            replies.append(reply)
        return Attempt(
            job=self._job,
            fingerprint=fingerprint,
            replies=replies,
            scalings=list(self._scalings.values()),
            text_protocol=self._calls_in_text,
        )

    @property
    def _tools(self) -> list[ToolInfo]:
        offered = [_tool(bool(self._bench.vlm))] * bool(self._figures) + [_SEARCH] * (self._compounds is not None)
        return offered if self._native_tools else []

    @property
    def _calls_in_text(self) -> bool:
        return (bool(self._figures) or self._compounds is not None) and not self._native_tools

    def _image(self, pixels: Pixels) -> ContentImage:
        fitted = fit(read_file(pixels.file), self._limits)
        if fitted.size != fitted.original:
            self._scalings[pixels.id] = Scaling(figure=pixels.id, original=fitted.original, sent=fitted.size)
        return ContentImage(image=fitted.uri)

    def _prompt(self, pieces: list[Piece]) -> ChatMessageUser:
        content: list[Content] = []
        for is_image, run in groupby(pieces, lambda piece: isinstance(piece, Pixels)):
            if is_image:
                content += [self._image(piece) for piece in run if isinstance(piece, Pixels)]
            else:
                content.append(ContentText(text="\n\n".join(filter(None, map(str, run)))))
        return ChatMessageUser(content=content)

    def _say(self, message: ChatMessage) -> None:
        self._messages.append(message)
        self.transcript.append(message)

    async def _generate(self, reply: Reply) -> ModelOutput:
        job, solver, messages, tools = self._job, self._solver, self._messages, self._tools
        if self._image_count > self._limits.images:
            raise ProviderError(f"too long for the model: {self._image_count} images, of {self._limits.images} at most")
        if solver.context_tokens and (size := sum(text_tokens(each.text) for each in messages)) > solver.context_tokens:
            raise ProviderError(f"too long for the model: about {size:,} tokens, of {solver.context_tokens:,} at most")
        output = await self._bench.replays.once(
            (job.model, job.problem, job.repeat, bool(tools)),
            messages,
            lambda: generate(solver.model, "solver", messages, solver.config, tools),
        )
        asked, answered = tokens_of(output)
        reply.input_tokens += asked
        reply.output_tokens += answered
        reply.text, reply.truncated = _valid_text(output.message.text), output.stop_reason == "max_tokens"
        return output

    async def _take_turn(self, turn: Turn, pieces: list[Piece], reply: Reply) -> None:
        if script := self._solver.script:
            reply.text = _valid_text(script(self._case, turn, self._job.mode, self._bench.readings))
            self.transcript += [self._prompt(pieces), ChatMessageAssistant(content=reply.text)]
            return
        if turn.fresh:
            self._messages, self._figures, self._compounds = [], {}, None
        if papers := [piece for piece in pieces if isinstance(piece, Searchable)]:
            pieces = [*pieces, _SEARCH_PROTOCOL] if self._compounds is None and not self._native_tools else pieces
            self._compounds = [*(self._compounds or []), *(row for paper in papers for row in paper.compounds)]
        figures = {piece.id: piece for piece in pieces if isinstance(piece, Placeholder)}
        if figures and not self._figures and not self._native_tools:
            pieces = [*pieces, _text_protocol(next(iter(figures)), bool(self._bench.vlm))]
        self._figures |= figures
        self._say(self._prompt(pieces))
        for rounds_left in range(MAX_ROUNDS, -2, -1):
            message = (await self._generate(reply)).message
            if rounds_left < 0 or not await self._serve_calls(message, reply, rounds_left > 0):
                # A call that is left unanswered would make the provider refuse the next turn.
                self._say(message.model_copy(update={"tool_calls": None}))
                return

    async def _serve_calls(self, message: ChatMessageAssistant, reply: Reply, allowed: bool) -> bool:
        """Whether the message called a tool."""
        if message.tool_calls and self._tools:
            self._say(message)
            for number, call in enumerate(message.tool_calls):
                figure, question = str(call.arguments.get("figure", "")), call.arguments.get("question")
                result = f"There is no tool {call.function}."
                if call.function == TOOL:
                    result = await self._read(
                        figure, str(question or ""), reply, allowed and number < MAX_READS_A_ROUND
                    )
                elif call.function == SEARCH_TOOL and self._compounds is not None:
                    result = self._search(
                        str(call.arguments.get("compound", "")), reply, allowed and number < MAX_READS_A_ROUND
                    )
                self._say(ChatMessageTool(content=result, tool_call_id=call.id, function=call.function))
            return True
        return self._calls_in_text and await self._serve_written_calls(message, reply, allowed)

    async def _serve_written_calls(self, message: ChatMessageAssistant, reply: Reply, allowed: bool) -> bool:
        made = {(read.figure, read.question) for read in reply.reads}
        written = list(_WRITTEN_CALL.finditer(message.text)) if self._figures else []
        calls = [call for call in written if self._wanted(call["figure"], call["question"]) not in made]
        searches = list(_WRITTEN_SEARCH.finditer(message.text)) if self._compounds is not None else []
        searches = [call for call in searches if (call["compound"], None) not in made]
        if not calls and not searches:
            return False
        # What follows a call was written without its result.
        self._say(ChatMessageAssistant(content=message.text[: max(call.end() for call in calls + searches)]))
        results = [
            f"Result of {TOOL}({call['figure']}):\n{await self._read(call['figure'], call['question'], reply, allowed)}"
            for call in calls[:MAX_READS_A_ROUND]
        ]
        results += [
            f"Result of {SEARCH_TOOL}({call['compound']}):\n{self._search(call['compound'], reply, allowed)}"
            for call in searches[:MAX_READS_A_ROUND]
        ]
        self._say(ChatMessageUser(content="\n\n".join([*results, "Now go on, and end as you were asked to."])))
        return True

    def _wanted(self, figure: str, question: str | None) -> tuple[str, str | None]:
        """Models write "Figure 1" or "1" for figure-1."""
        name = re.sub(r"^(?:fig(?:ure)?\.?[ _-]?)?(\d+)$", r"figure-\1", figure.strip(" []").lower())
        return _valid_text(name), _valid_text(question or "").strip() or None if self._bench.vlm else None

    def _search(self, text: str, reply: Reply, allowed: bool) -> str:
        text = _valid_text(text).strip()
        result = find_compound(text, self._compounds or []) if allowed else NO_MORE_CALLS
        reply.reads.append(Read(tool=SEARCH_TOOL, figure=text, result=result))
        return result

    async def _read(self, figure: str, question: str | None, reply: Reply, allowed: bool) -> str:
        name, question = self._wanted(figure, question)
        shown = self._figures.get(name)
        if not allowed:
            result = NO_MORE_CALLS
        elif not shown:
            result = f"There is no such figure. The figures are: {', '.join(self._figures)}."
        elif question and shown.file and self._bench.vlm:
            result = await self._bench.vlm.answer(read_file(shown.file), question)
        else:
            result = shown.description
        reply.reads.append(Read(figure=name, question=question, result=result))
        return result
