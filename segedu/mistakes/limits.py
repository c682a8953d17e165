"""Calling a function that cannot be trusted to end."""

import contextvars
import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

from segedu.mistakes.watching import GLANCE, LOADERS, Endless, watched

__all__ = ["Endless", "within"]

N_STOPS = 50  # a bare `except:` swallows those that land inside its `try`


class Clock:
    """The time that a call has left."""

    def __init__(self, seconds: float, grace: float) -> None:
        self.left, self.grace, self.last_look = seconds, grace, time.monotonic()

    def look(self, frame: FrameType) -> None:
        """Charge the time since the last look to what `frame` is doing now."""
        elapsed = time.monotonic() - self.last_look
        self.last_look += elapsed
        modules = (each.f_globals.get("__name__") or "" for each, _ in traceback.walk_stack(frame))
        if self.grace > 0 and any(name.startswith(LOADERS) for name in modules):
            self.grace -= elapsed
        else:
            self.left -= elapsed
        if self.left < 0:
            raise Endless(frame)


def within(seconds: float, call: Callable[[], Any], *, grace: float = 0) -> Any:
    """Return ``call()``, or stop it and raise Endless if it takes over `seconds`.

    The first `grace` seconds that it spends importing or compiling do not count.
    A call that is stuck inside compiled code stops only when it next runs a line of Python.

    >>> within(5, lambda: max(1, 2))
    2
    """
    if sys.platform == "emscripten":  # a browser has no threads
        return watched(seconds, call)
    return _in_a_thread(call, Clock(seconds, grace))


def _in_a_thread(call: Callable[[], Any], clock: Clock) -> Any:
    outcome: list[tuple[Any, BaseException | None]] = []
    context = contextvars.copy_context()  # which holds NumPy's error state

    def work() -> None:
        try:
            outcome.append((context.run(call), None))
        except BaseException as error:
            outcome.append((None, error))

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        thread.join(GLANCE)
        while not outcome:
            if frame := sys._current_frames().get(thread.ident or 0):
                clock.look(frame)
            thread.join(GLANCE)
    finally:  # on Ctrl-C too
        for _ in range(N_STOPS):
            if not outcome:
                stop = ctypes.py_object(SystemExit)  # the one exception that ends a thread in silence
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), stop)
                thread.join(GLANCE)
    result, error = outcome[0]
    if error is not None:
        raise error
    return result
