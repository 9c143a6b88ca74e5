"""A worker process: it runs the calls that arrive on standard input, one at a time."""

import gc
import os
import pickle
import queue
import sys
import threading
import traceback
from pathlib import Path
from typing import IO

from docproc.errors import DocprocError

LENGTH_BYTES = 8
ALLOCATIONS_PER_COLLECTION = 8_000_000
"""A page makes very many small objects and few cycles, so those are mostly left until the call has been answered."""
YOUNG_GENERATIONS = 1
"""The oldest is left alone: it has only modules and caches."""


def send(pipe: IO[bytes], value: object) -> None:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    pipe.write(len(data).to_bytes(LENGTH_BYTES))
    pipe.write(data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """One pickled value. Raises EOFError if the other side has gone."""
    header = pipe.read(LENGTH_BYTES)
    data = pipe.read(int.from_bytes(header)) if len(header) == LENGTH_BYTES else b""
    if not data or len(data) < int.from_bytes(header):
        raise EOFError
    return data


def serve() -> None:
    # Native libraries print to standard output, so the answers get a channel of their own.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(calls,), daemon=True).start()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    while True:
        try:
            send(answers, _answer(calls.get()))
        except OSError:
            os._exit(0)
        gc.collect(YOUNG_GENERATIONS)


def _listen(calls: "queue.SimpleQueue[bytes]") -> None:
    """Ends the process when the batch goes away, even by kill -9 and in the middle of a paper."""
    try:
        while True:
            calls.put(receive(sys.stdin.buffer))
    finally:
        os._exit(0)


def _answer(call: bytes) -> tuple[bool, object]:
    """Whether the call returned, and its result or what went wrong."""
    try:
        function, arguments = pickle.loads(call)
        return True, function(*arguments)
    except DocprocError as error:
        return False, error
    except MemoryError:
        return False, "reading it needs more memory than there is"
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{Path(place.filename).name}:{place.lineno}"
        return False, f"docproc failed on it ({type(error).__name__} at {where}: {error})"


if __name__ == "__main__":
    serve()
