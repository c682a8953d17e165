"""Word of how far long work has come, for whoever shows it. Nothing listens by default."""

import contextlib
import math
import time
from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeVar

Listener = Callable[[str, int, int], None]  # the stage, the steps done, the most steps it can take
Result = TypeVar("Result")

COMPILING = "compiling"  # the stage reported when numba has no cached code for a kernel
_listeners: list[Listener] = []


@contextlib.contextmanager
def listen(listener: Listener) -> Iterator[None]:
    """Send every report to `listener`. It may be called from any thread."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def report(stage: str, done: int, total: int) -> None:
    for listener in _listeners:
        listener(stage, done, total)


def finish(steps: Generator[Any, None, Result], total: int, deadline: float = math.inf) -> Result:
    """Run a reference's generator of at most `total` steps to its end, and return its result.

    Raise TimeoutError if `time.perf_counter` passes the deadline first.
    """
    done, every = 0, 1 + total // 1000
    try:
        while True:
            if done % every == 0:
                report("steps", done, total)
                if time.perf_counter() > deadline:
                    raise TimeoutError
            next(steps)
            done += 1
    except StopIteration as end:
        return end.value
