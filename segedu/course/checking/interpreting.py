"""Stopping a student's endless loop, by watching the lines of their own code as they run."""

import dis
import functools
import os
import site
import sys
import sysconfig
import time
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any

from segedu.mistakes.sandbox import Function

SECONDS = 1.0  # for one call, on an input of a few dozen numbers
LONGEST_LINE = 0.02  # no line counts for more, so that a slow import or compilation is forgiven


class Endless(BaseException):
    """Not an Exception, so that the student's `except Exception` lets it through."""


class Watch:
    """Within ``with Watch(function):``, the student's code raises Endless once it has run for too long."""

    def __init__(self, function: Function) -> None:
        self.home = getattr(getattr(function, "__code__", None), "co_filename", None)

    def covers(self, filename: str) -> bool:
        return filename == self.home or not filename.startswith(_libraries())

    def __enter__(self) -> None:
        self.previous, self.spent, self.clock = sys.gettrace(), 0.0, time.perf_counter()
        sys.settrace(self._on_call)

    def __exit__(self, *_: object) -> None:
        sys.settrace(self.previous)

    def _on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        if not self.covers(frame.f_code.co_filename):
            return None
        frame.f_trace_opcodes = _spins(frame.f_code)
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, value: Any) -> Any:
        before, self.clock = self.clock, time.perf_counter()
        self.spent += min(self.clock - before, LONGEST_LINE)
        if self.spent > SECONDS:
            raise Endless
        return self._on_line


@functools.lru_cache
def _spins(code: CodeType) -> bool:
    """Whether it has a jump to itself, as `while True: pass` does, which never starts a new line."""
    return any("JUMP" in step.opname and step.argval == step.offset for step in dis.get_instructions(code))


@functools.cache
def _libraries() -> tuple[str, ...]:
    """How the file names start of code that is not the student's."""
    installed = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return (*installed, str(Path(__file__).parents[2]) + os.sep, "<frozen")


def source_of(function: Any) -> Any:
    """The Python function behind one that numba compiles; anything else as it is."""
    return function.py_func if type(function).__module__ == "numba.core.registry" else function


def interpreted(function: Function) -> Function:
    """A copy in which numba compiles neither it nor its helpers. If numba has no part in it, itself."""
    plain = source_of(function)
    if not isinstance(plain, FunctionType):
        return function
    helpers = _helpers(plain)
    if plain is function and all(source_of(helper) is helper for helper in helpers.values()):
        return function
    space = dict(plain.__globals__)
    space.update({name: _moved(source_of(helper), space) for name, helper in helpers.items()})
    return _moved(plain, space)


def _helpers(function: FunctionType) -> dict[str, Any]:
    """The functions of its own notebook or module that it names, and those that they name."""
    found: dict[str, Any] = {}
    space, waiting = function.__globals__, [function.__code__]
    while waiting:
        code = waiting.pop()
        waiting += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        for name in set(code.co_names) - set(found):
            helper = source_of(space.get(name))
            if isinstance(helper, FunctionType) and helper.__globals__ is space:
                found[name] = space[name]
                waiting.append(helper.__code__)
    return found


def _moved(function: FunctionType, space: dict[str, Any]) -> FunctionType:
    moved = FunctionType(function.__code__, space, None, function.__defaults__, function.__closure__)
    moved.__kwdefaults__ = function.__kwdefaults__
    return moved
