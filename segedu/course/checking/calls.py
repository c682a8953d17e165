"""Calling a student's function so that nothing it does escapes: errors, prints or endless loops."""

import contextlib
import copy
import dis
import inspect
import io
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NoReturn, Protocol

import numpy as np

from segedu.course.checking.failures import Refused, describe
from segedu.course.checking.interpreting import interpreted, source_of
from segedu.course.checking.signs import Sign, first_sign
from segedu.course.exercises.answers import Answer, Unreadable
from segedu.course.exercises.exercise import Exercise
from segedu.mistakes.sandbox import Function
from segedu.mistakes.shrinking import Arguments
from segedu.mistakes.watching import Endless, is_library, watched

SECONDS = 1.0  # of computing, for one call on an input of a few dozen numbers
MOST_PRINTED = 2000  # characters kept from one call
REFUSED = {  # these would end Jupyter's kernel, or wait for ever
    "exit": "It calls exit(), which ends Python itself. Leave a loop with `break`, a function with `return`.",
    "quit": "It calls quit(), which ends Python itself. Leave a loop with `break`, a function with `return`.",
    "input": "It calls input(), and nobody is there to type. All that it needs is in its arguments.",
    "breakpoint": "It calls breakpoint(). To debug it, call it yourself on the input above.",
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
    misfit: str = ""  # why the answer would break later code, even if it is right
    costly: bool = False  # whether another try would take as long: an endless loop, or a failed compilation

    def agrees(self, other: "Outcome") -> bool:
        if self.problem or other.problem:
            return self.symptom == other.symptom
        return not self.exercise.difference(other.answer, self.answer)


class Candidate(Protocol):
    """What the checker asks of a function. `Student` says what each answer means."""

    exercise: Exercise

    def objection(self) -> tuple[str, str]: ...
    def call(self, given: Arguments) -> Outcome: ...
    def breach(self) -> str: ...
    def sign(self) -> Sign | None: ...


class Student:
    """A student's function, ready to be called on an exercise's inputs.

    While it runs, the `stand_ins` take the place of the functions with those names in its notebook.
    """

    def __init__(
        self, exercise: Exercise, function: Function, stand_ins: Mapping[str, Function] = {}
    ) -> None:
        self.exercise, self.written, self.stand_ins = exercise, function, stand_ins
        self.function = exercise.prepare(function)
        self.interpreted = interpreted(self.function)
        self.borrowed: set[str] = set()  # the functions of segedu that it has called

    def objection(self) -> tuple[str, str]:
        """A verdict and a problem, if there is no point in calling it."""
        if is_untouched(self.written):
            return "not attempted", ""
        try:
            inspect.signature(self.written, follow_wrapped=False).bind(*self.exercise.parameters)
        except TypeError:
            return (
                "error",
                f"It must take these arguments, in this order: {', '.join(self.exercise.parameters)}.",
            )
        except ValueError:  # some built-in functions have no signature
            pass
        return "", ""

    def call(self, given: Arguments) -> Outcome:
        # Compiled code cannot be stopped, and checks neither its indices nor its depth, so plain Python
        # goes first. A TypeError there may only mean that NumPy does not know one of numba's types.
        outcome = self._call(self.interpreted, given)
        is_safe = outcome.verdict == "wrong" or outcome.symptom == "TypeError"
        if self.interpreted is self.function or self.stand_ins or not is_safe:
            return outcome
        return self._call(self.function, given)

    def breach(self) -> str:
        """How it breaks the exercise's rule, if there is one beyond giving the right answers."""
        try:
            with quietly(), self._surroundings():
                return watched(10 * SECONDS, lambda: self.exercise.rule(self.interpreted))
        except (Exception, SystemExit, Refused, Endless):
            return "It is right on small inputs, but fails or does not end on a larger one."

    def sign(self) -> Sign | None:
        """A line of it that looks like a common slip."""
        return first_sign(self.exercise, self.written, skipped=self.stand_ins)

    def _call(self, function: Function, given: Arguments) -> Outcome:
        arguments, misfit = _copied(given), ""

        def run() -> Any:
            nonlocal misfit
            returned = function(*arguments.values())
            if not isinstance(returned, Iterator):
                return returned
            if not self.exercise.may_yield:
                misfit = (
                    f"it returns a {type(returned).__name__}, which can be read only once: use list(...)."
                )
            return list(returned)

        with quietly() as printed:
            try:
                with self._surroundings():
                    returned = watched(SECONDS, run, self._note) if function is self.interpreted else run()
                outcome = _read(self.exercise, returned, arguments)
                if outcome.answer:
                    outcome.misfit = misfit or self.exercise.misfit(returned, given, arguments)
            except (Exception, SystemExit, Refused, Endless) as error:
                verdict, problem = describe(error)
                costly = verdict == "endless" or type(error).__module__.startswith("numba.")
                outcome = Outcome(self.exercise, {}, problem, verdict, type(error).__name__, costly=costly)
        outcome.printed = printed.getvalue()
        return outcome

    def _note(self, frame: FrameType) -> None:
        module, caller = str(frame.f_globals.get("__name__")), frame.f_back
        if module.startswith("segedu.") and module != __name__ and caller:
            is_theirs = caller.f_globals is globals() or not is_library(caller.f_code.co_filename)
            if is_theirs and not any(frame.f_code is each.__code__ for each in self.stand_ins.values()):
                self.borrowed.add(f"{module}:{frame.f_code.co_qualname}")

    @contextlib.contextmanager
    def _surroundings(self) -> Iterator[None]:
        """Lend its notebook the stand-ins, and harmless versions of what is refused."""
        space = getattr(inspect.unwrap(self.interpreted), "__globals__", {})
        theirs = {name for name in REFUSED if name in space and "IPython" not in type(space[name]).__module__}
        lent = {name: _refusal(name) for name in REFUSED.keys() - theirs} | dict(self.stand_ins)
        before = {name: space[name] for name in lent if name in space}
        space.update(lent)
        try:
            yield
        finally:
            for name in lent:
                space.pop(name, None)
            space.update(before)


def _refusal(name: str) -> Function:
    def refuse(*_: Any, **__: Any) -> NoReturn:
        raise Refused(REFUSED[name])

    return refuse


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
        name: value.copy(order="C") if isinstance(value, np.ndarray) else copy.deepcopy(value)
        for name, value in given.items()
    }


def _read(exercise: Exercise, returned: Any, arguments: Arguments) -> Outcome:
    try:
        return Outcome(exercise, exercise.read(returned, arguments))
    except Unreadable as error:
        return Outcome(exercise, problem=str(error), symptom=str(error).split(":")[0])


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(MOST_PRINTED - self.tell(), 0)])
        return len(text)


@contextlib.contextmanager
def quietly() -> Iterator[_Printed]:
    with (
        contextlib.redirect_stdout(_Printed()) as printed,
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        yield printed
