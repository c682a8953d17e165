"""Importing and compiling, safe from Ctrl-C and from `fork`.

Either can catch such work half done. Ctrl-C would leave numba half imported for good, or be lost in one
of the compiler's callbacks. A forked child would wait forever for a lock whose thread it does not have.
"""

import os
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import wait
from concurrent.futures.thread import ThreadPoolExecutor  # first, so that our fork hook runs before its own
from contextlib import AbstractContextManager
from typing import Any, TypeVar

Result = TypeVar("Result")

GLANCE = 0.05  # seconds

_own = threading.local()
_guards: weakref.WeakSet[Any] = weakref.WeakSet()  # a lock for each thread
_joining = threading.Lock()
_held: list[Any] = []


def no_fork() -> AbstractContextManager[Any]:
    """Within this block, a `fork` in another thread waits."""
    if not hasattr(_own, "guard"):
        with _joining:
            _own.guard = threading.RLock()
            _guards.add(_own.guard)
    return _own.guard


def undisturbed(work: Callable[[], Result]) -> Result:
    """Return ``work()``. Ctrl-C reaches the caller at once, while the work goes on to its end."""

    def guarded() -> Result:
        with no_fork():
            return work()

    if threading.current_thread() is not threading.main_thread():  # only the main thread gets signals
        return guarded()
    helper = ThreadPoolExecutor(1, "segedu")
    try:
        outcome = helper.submit(guarded)
    except RuntimeError:  # Python is exiting, or has no threads here
        return guarded()
    helper.shutdown(wait=False)
    while not wait([outcome], GLANCE).done:  # on Windows, Ctrl-C does not end a wait
        pass
    helper.shutdown()  # now wait for the thread itself, so that none outlives the call
    return outcome.result()


def _before_fork() -> None:
    _joining.acquire()
    for guard in list(_guards):
        guard.acquire()
        _held.append(guard)


def _after_fork() -> None:
    while _held:
        _held.pop().release()
    _joining.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
