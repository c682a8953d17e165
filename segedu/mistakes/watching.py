"""Stopping a small call that does not end, by watching each line that it runs.

This needs no thread, signal or process, so it works in a browser too. It cannot stop one call into
compiled code, such as ``time.sleep(3600)``, before that call returns.
"""

import dis
import functools
import os
import site
import sys
import sysconfig
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import numpy as np

GLANCE = 0.02  # seconds between looks at a running call
LOADERS = ("importlib", "_frozen_importlib", "numba.")  # the modules that import and compile
FEWEST_LINES = 300_000  # a slow machine may take PATIENCE times as long, until it has run this many
PATIENCE = 4
LONGEST_WAIT = 120  # seconds by the clock, for a call that neither computes nor sleeps
LARGEST_VALUE = 2**27  # bytes in one variable
DEEPEST = 600  # calls within calls; at Python's own limit there would be no room left to watch

work_time = getattr(time, "thread_time", time.monotonic)  # stands still while other programs have the CPU


class Endless(BaseException):
    """A call ran out of time. Not an Exception, so that the call's own `except Exception` lets it through."""

    def __init__(self, frame: FrameType, lines: tuple[int, ...] = (), growing: str = "") -> None:
        self.stack = traceback.extract_stack(frame)  # where it was, outermost first
        self.lines = lines  # those that the last frame of the stack kept running, if known
        self.growing = growing  # the variable that grew too large, if one did


def watched(
    seconds: float, call: Callable[[], Any], on_call: Callable[[FrameType], None] = lambda frame: None
) -> Any:
    """Return ``call()``, or raise Endless once it has computed or slept for `seconds`.

    Importing and compiling do not count. `on_call` sees every other Python function start.

    >>> watched(5, lambda: max(1, 2))
    2
    """
    watch, previous = _Watch(seconds, on_call), sys.gettrace()
    sys.settrace(watch.enter)
    try:
        result = call()
    finally:
        sys.settrace(previous)
    if watch.stopped:
        raise watch.stopped
    return result


@functools.cache
def is_library(filename: str) -> bool:
    """Whether code from this file is Python's, segedu's or another package's."""
    installed = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    installed.append(os.path.dirname(traceback.__file__))  # in a browser, the standard library is a zip file
    return filename.startswith((*filter(None, installed), str(Path(__file__).parents[1]) + os.sep, "<frozen"))


class _Watch:
    def __init__(self, seconds: float, on_call: Callable[[FrameType], None]) -> None:
        self.seconds, self.on_call = seconds, on_call
        self.spent, self.n_lines = 0.0, 0
        self.started = self.last_look = time.monotonic()
        self.last_work = work_time()
        self.frames: dict[FrameType, dict[int, float]] = {}  # what was spent when each line last began
        self.loader: FrameType | None = None
        self.stopped: Endless | None = None

    def enter(self, frame: FrameType, event: str, _: Any) -> Any:
        if self.loader:
            return None
        if str(frame.f_globals.get("__name__")).startswith(LOADERS):
            self.loader, frame.f_trace_lines = frame, False
            return self.load
        if len(self.frames) > DEEPEST:
            self.throw(frame, RecursionError("maximum recursion depth exceeded"))
        self.on_call(frame)
        self.frames[frame] = {0: self.spent}  # line 0 stands for the start of the call
        if _jumps_on_the_spot(frame.f_code):
            frame.f_trace_opcodes = True
        return self.step

    def load(self, frame: FrameType, event: str, _: Any) -> Any:
        if event == "return":
            self.loader, self.last_look, self.last_work = None, time.monotonic(), work_time()
        return self.load

    def step(self, frame: FrameType, event: str, _: Any) -> Any:
        if event == "return":
            self.frames.pop(frame, None)
        elif event != "exception" and frame in self.frames:
            self.n_lines += 1
            if not self.stopped:
                if time.monotonic() > self.last_look + GLANCE:
                    self.look(frame)
                self.frames[frame][frame.f_lineno or 0] = self.spent
            elif not is_library(frame.f_code.co_filename):  # a library may finish cleaning up
                self.throw(frame, self.stopped)
        return self.step

    def look(self, frame: FrameType) -> None:
        now, work = time.monotonic(), work_time()
        sleeps = "sleep" in frame.f_code.co_names
        self.spent += now - self.last_look if sleeps else work - self.last_work
        self.last_look, self.last_work = now, work
        allowed = self.seconds * (1 if sleeps or self.n_lines > FEWEST_LINES else PATIENCE)
        growing = _too_large(frame)
        if growing or self.spent > allowed or now > self.started + max(LONGEST_WAIT, allowed):
            self.frames[frame][frame.f_lineno or 0] = self.spent
            # Helpers come and go. The loop is in the innermost call that has lasted.
            half = self.spent / 2
            looping = [each for each, lines in self.frames.items() if lines[0] <= half][-1]
            recent = [line for line, spent in self.frames[looping].items() if line and spent >= half]
            self.stopped = Endless(looping, (*recent, looping.f_lineno), growing)
            self.throw(frame, self.stopped)

    def throw(self, frame: FrameType, error: BaseException) -> None:
        frame.f_trace = _Rewatch(self, frame)
        raise error


class _Rewatch:
    """Python stops tracing when a trace function raises, and then drops the frame's `f_trace`.

    Left there, this starts it again, so that a bare ``except:`` cannot shake off the watch.
    """

    def __init__(self, watch: _Watch, frame: FrameType) -> None:
        self.watch, self.frame = watch, frame

    def __call__(self, *_: Any) -> None:
        pass

    def __del__(self) -> None:
        sys.settrace(self.watch.enter)
        self.frame.f_trace = self.watch.step


@functools.lru_cache(4096)
def _jumps_on_the_spot(code: CodeType) -> bool:
    """Python 3.11 reports no new line in ``while True: pass``."""
    return sys.version_info < (3, 12) and bytes([dis.opmap["JUMP_BACKWARD"], 1]) in code.co_code


def _too_large(frame: FrameType) -> str:
    if frame.f_locals is frame.f_globals:  # these may have been large before the call
        return ""
    sized = {name: value for name, value in frame.f_locals.items() if type(value) in (list, str, np.ndarray)}
    return next((name for name, value in sized.items() if sys.getsizeof(value) > LARGEST_VALUE), "")
