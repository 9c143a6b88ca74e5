"""Counts tokens against a budget, and never pays for the same call twice."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from weakref import WeakValueDictionary

from inspect_ai.model import ChatMessage, ChatMessageAssistant, ContentImage, ModelOutput
from pydantic import BaseModel

from docproc.bench.digests import digest
from docproc.bench.estimate import IMAGE_TOKENS, REPLY_TOKENS, text_tokens
from docproc.bench.folder import Journal, RunFolder
from docproc.bench.records import Payment
from docproc.errors import DocprocError

MAX_FAILURES_IN_A_ROW = 12
"""Of a solver or a judge, after which it is given up."""


class Stopped(DocprocError):  # noqa: N818
    """The run cannot go on. What is done is kept."""


def tokens_of(output: ModelOutput) -> tuple[int, int]:
    """In and out. Those read from or written to a provider's prompt cache count as input."""
    if not (usage := output.usage):
        return 0, 0
    cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
    return usage.input_tokens + cached, usage.output_tokens


class Budget:
    """A call starts only if it is expected to fit, beside those in flight. Earlier commands' calls count too."""

    def __init__(self, folder: RunFolder, limit: int | None) -> None:
        self._payments, self._limit = folder.payments, limit
        paid = [payment.input_tokens + payment.output_tokens for payment in folder.payments]
        self._spent, self._calls, self._reserved = sum(paid), len(paid), 0

    def reserve(self, messages: Sequence[ChatMessage]) -> int:
        images = sum(isinstance(part, ContentImage) for message in messages for part in message.content_list)
        asked = sum(text_tokens(message.text) for message in messages) + images * IMAGE_TOKENS
        expected = max(asked, self._spent // self._calls) if self._calls else asked + REPLY_TOKENS
        if self._limit is not None and self._spent + self._reserved + expected > self._limit:
            raise Stopped(f"the budget of {self._limit:,} tokens allows no more calls; raise --token-budget to go on")
        self._reserved += expected
        return expected

    def settle(self, reserved: int, model: str, role: str, output: ModelOutput | None) -> None:
        self._reserved -= reserved
        if output is not None:
            asked, answered = tokens_of(output)
            # A server that reports no usage must not make the budget endless.
            asked = asked if asked + answered else reserved
            self._payments.append(Payment(model=model, role=role, input_tokens=asked, output_tokens=answered))
            self._spent += asked + answered
            self._calls += 1


class StoredCall(BaseModel):
    key: str
    output: ModelOutput


def _essence(message: ChatMessage) -> object:
    calls = message.tool_calls or [] if isinstance(message, ChatMessageAssistant) else []
    images = [part.image for part in message.content_list if isinstance(part, ContentImage)]
    return message.role, message.text, images, [(call.id, call.function) for call in calls]


class Replays:
    """The solver's calls. Protocols share those that are alike, and so do modes on a problem without figures."""

    def __init__(self, folder: RunFolder) -> None:
        self._calls = Journal(folder.path / "calls.jsonl", StoredCall)
        self._offsets = {call.key: offset for offset, call in self._calls.placed()}
        self._in_flight: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def once(
        self, scope: object, messages: Sequence[ChatMessage], call: Callable[[], Awaitable[ModelOutput]]
    ) -> ModelOutput:
        key = digest(scope, [_essence(message) for message in messages])
        async with self._in_flight.setdefault(key, asyncio.Lock()):
            if key in self._offsets:
                return self._calls.at(self._offsets[key]).output
            output = await call()
            self._offsets[key] = self._calls.append(StoredCall(key=key, output=output))
            return output
