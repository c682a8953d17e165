"""Calling a student's function so that nothing it does escapes: errors, prints or endless loops."""

import contextlib
import copy
import dis
import functools
import io
import os
import re
import site
import sysconfig
import traceback
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from segedu.course.checking.interpreting import interpreted, source_of
from segedu.course.exercises.answers import Answer, Unreadable
from segedu.course.exercises.exercise import Exercise
from segedu.mistakes.limits import Endless, within
from segedu.mistakes.sandbox import Function
from segedu.mistakes.shrinking import Arguments

SECONDS = 1.0  # for one call, on an input of a few dozen numbers
GRACE = 60  # more seconds, for importing and compiling
MOST_PRINTED = 2000  # characters kept from one call
ADVICE = {  # for errors whose own words do not help a beginner
    "truth value of an array": "`if` needs one value. Compare with np.array_equal; choose with np.where.",
    "is not defined": "Check the spelling, and run the cell that defines it.",
    "maximum recursion depth": "It calls itself without end: check the case in which it should stop.",
    "NoneType": "Something is None here. Does a function that it calls lack a `return`?",
    "slice indices must be integers": "Convert with int(): np.floor and np.ceil return floats.",
    "dtype=Function(<class 'int'>)": "numba wants a NumPy type here: write dtype=np.int64.",
    "nopython": "numba compiles loops, numbers, arrays and other compiled functions, but not all of NumPy.",
}


@dataclass
class Outcome:
    """What came of one call: an answer, or else a problem."""

    exercise: Exercise
    answer: Answer = field(default_factory=dict)
    problem: str = ""
    verdict: str = "wrong"  # supposing that it is not right
    symptom: str = ""  # the sort of problem, which shrinking keeps the same
    printed: str = ""
    costly: bool = False  # whether another try would take as long: an endless loop, or a failed compilation

    def agrees(self, other: "Outcome") -> bool:
        if self.problem or other.problem:
            return self.symptom == other.symptom
        return not self.exercise.difference(other.answer, self.answer)


class Student:
    """A student's function, ready to be called on an exercise's inputs."""

    def __init__(self, exercise: Exercise, function: Function) -> None:
        self.exercise, self.function = exercise, exercise.prepare(function)
        self.interpreted = interpreted(self.function)

    def call(self, given: Arguments) -> Outcome:
        outcome = self._call(self.interpreted, given)
        # Compiled code cannot be stopped, and does not check its indices, so plain Python goes first.
        dangerous = outcome.verdict in ("endless", "not attempted") or outcome.symptom == "IndexError"
        if self.interpreted is self.function or dangerous:
            return outcome
        return self._call(self.function, given)

    def breach(self) -> str:
        """How it breaks the exercise's rule, if there is one beyond giving the right answers."""
        try:
            with _quietly():
                return within(SECONDS, lambda: self.exercise.rule(self.interpreted), grace=GRACE)
        except (Exception, Endless):
            return "It is right on small inputs, but fails or does not end on a larger one."

    def _call(self, function: Function, given: Arguments) -> Outcome:
        arguments = _copied(given)

        def run() -> Any:
            returned = function(*arguments.values())
            return list(returned) if isinstance(returned, Iterator) else returned

        with _quietly() as printed:
            try:
                returned = within(SECONDS, run, grace=GRACE)
            except (Exception, SystemExit, Endless) as error:
                outcome = _failure(self.exercise, error, self.interpreted)
            else:
                outcome = _read(self.exercise, returned, arguments)
        outcome.printed = printed.getvalue()
        return outcome


def call_model(exercise: Exercise, model: Function, given: Arguments) -> Outcome:
    """Call the right function or a known mistake, which may well divide by zero or index too far."""
    arguments = _copied(given)
    try:
        with np.errstate(all="ignore"):
            return _read(exercise, model(*arguments.values()), arguments)
    except (ArithmeticError, IndexError) as error:
        return Outcome(exercise, problem=repr(error), symptom=type(error).__name__)


def is_untouched(function: Function) -> bool:
    """Whether the body is only a docstring, `...`, `pass` or `raise NotImplementedError`."""
    code = getattr(source_of(function), "__code__", None)
    if code is None:
        return False
    steps = list(dis.get_instructions(code))
    if code.co_names == ("NotImplementedError",):
        return code.co_nlocals == code.co_argcount and not any("FAST" in step.opname for step in steps)
    return not code.co_names and all(step.opname == "RESUME" or step.argval is None for step in steps)


def _copied(given: Arguments) -> Arguments:
    """Arrays all get one layout, so that numba compiles only once."""
    return {
        name: value.copy(order="C") if isinstance(value, np.ndarray) else copy.copy(value)
        for name, value in given.items()
    }


def _read(exercise: Exercise, returned: Any, arguments: Arguments) -> Outcome:
    try:
        return Outcome(exercise, exercise.read(returned, arguments))
    except Unreadable as error:
        return Outcome(exercise, problem=str(error), symptom=str(error).split(":")[0])


def _failure(exercise: Exercise, error: BaseException, function: Function) -> Outcome:
    stack = error.stack if isinstance(error, Endless) else traceback.extract_tb(error.__traceback__)
    home = getattr(getattr(function, "__code__", None), "co_filename", None)
    frames = [each for each in stack if each.filename == home or not each.filename.startswith(_libraries())]
    where = [f"  line {frame.lineno}, in {frame.name}: {frame.line}".rstrip(": ") for frame in frames[-1:]]
    symptom = type(error).__name__
    if isinstance(error, Endless):
        problem = "It was stopped after a second on this input. Look for a loop whose test never changes."
        inside = f" It was in {frames[-1].name}." if frames else ""
        return Outcome(exercise, {}, problem + inside, "endless", symptom, costly=True)
    if isinstance(error, NotImplementedError) and frames:
        problem = f"Line {frames[-1].lineno} of {frames[-1].name} still raises NotImplementedError."
        return Outcome(exercise, {}, problem, "not attempted", symptom)
    words = re.sub(r"\x1b\[[0-9;]*m", "", str(error)).strip()  # numba colors its messages
    lines = [line[:200] for line in words.splitlines() if line.strip()][:4]
    lines = [line for line in lines if "candidate implementations" not in line]  # their list is cut off
    advice = [text for sign, text in ADVICE.items() if sign in words]
    problem = "\n".join([f"It raised {symptom}: " + "\n  ".join(lines), *where, *advice[:1]])
    return Outcome(
        exercise, {}, problem, "error", symptom, costly=type(error).__module__.startswith("numba.")
    )


@functools.cache
def _libraries() -> tuple[str, ...]:
    """How the file names start of code that is not the student's."""
    installed = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return (*installed, str(Path(__file__).parents[2]) + os.sep, "<frozen")


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(MOST_PRINTED - self.tell(), 0)])
        return len(text)


@contextlib.contextmanager
def _quietly() -> Iterator[_Printed]:
    with (
        contextlib.redirect_stdout(_Printed()) as printed,
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        yield printed
