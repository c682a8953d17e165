"""What an exercise is, and a slip: one known way of getting it wrong."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from segedu.course.exercises.answers import Answer, Part
from segedu.course.exercises.dice import Dice
from segedu.mistakes.catalog import MISTAKES
from segedu.mistakes.sandbox import Function, Sandbox
from segedu.mistakes.shrinking import Arguments

N_INPUTS, LARGEST = 48, 6  # inputs are drawn at sizes from 1 to LARGEST, smallest first


def real(function: Function) -> Function:
    """The default `copy` of a right function: the reference itself, with no mistake planted in it."""
    return function


def anything(*arguments: Any) -> bool:
    return True


class Slip(NamedTuple):
    name: str
    summary: str
    fix: str
    model: Function  # behaves as a solution with this mistake does


@dataclass(eq=False)
class Exercise:
    lesson: str
    right: Function  # named after the exercise, with the parameters of the student's function
    draw: Callable[[Dice, int], tuple[Any, ...]]  # the arguments of one input of a given size
    parts: list[Part]
    hints: list[str]
    valid: Callable[..., Any] = anything  # whether arguments are as the starter's docstring promises
    clear: Callable[..., Any] = anything  # whether their answer is safe from rounding and unstated ties
    aligned: tuple[str, ...] = ()  # arrays with an entry for each point or pixel, which shrink together
    symmetric: bool = False  # whether the answer for a and b swapped is right too
    prepare: Callable[[Function], Function] = real  # what to make of the student's function first
    rule: Callable[[Function], str] = lambda function: ""  # how it breaks a rule that no answer shows
    slips: list[Slip] = field(default_factory=list)

    @property
    def name(self) -> str:
        return _hyphenated(self.right)

    @functools.cached_property
    def parameters(self) -> list[str]:
        return [name for name, p in inspect.signature(self.right).parameters.items() if p.default is p.empty]

    @functools.cached_property
    def inputs(self) -> list[Arguments]:
        dice = Dice()
        drawn = [self.draw(dice, 1 + i * LARGEST // N_INPUTS) for i in range(N_INPUTS)]
        return list(filter(self.allows, (dict(zip(self.parameters, each, strict=True)) for each in drawn)))

    def is_well_formed(self, given: Arguments) -> bool:
        shapes = [given[name].shape for name in self.aligned]
        shortest = min(shapes, key=len, default=())
        return all(shape[: len(shortest)] == shortest for shape in shapes) and self.valid(*given.values())

    def allows(self, given: Arguments) -> bool:
        with np.errstate(all="ignore"):
            return bool(self.is_well_formed(given) and self.clear(*given.values()))

    def ways(self, model: Function) -> list[Function]:
        """The model, and its mirror image if a and b, the last two arguments, may be swapped."""
        return [model, lambda *args: model(*args[:-2], args[-1], args[-2])][: 1 + self.symmetric]

    def read(self, returned: Any, arguments: Arguments) -> Answer:
        """A call's answer, from what it returned and from its arguments afterward."""
        return {part.name: part.kind.read(part.pick(returned, arguments), part.name) for part in self.parts}

    def difference(self, expected: Answer, actual: Answer) -> str:
        """A sentence on the first difference that matters, if there is one."""
        found = (part.kind.compare(expected[part.name], actual[part.name], part.name) for part in self.parts)
        return next(filter(None, found), "")

    def knows(self, *names: str, summary: str = "", fix: str = "") -> None:
        """Add mistakes from the verifier's catalog, by planting each in the right function's `copy`."""
        for name in names:
            known, model = (
                MISTAKES[name],
                functools.partial(self.right, copy=functools.partial(_planted, name)),
            )
            self.slips.append(Slip(name, summary or known.summary, fix or known.fix, model))

    def slip(self, fix: str = "", *, name: str = "") -> Callable[[Function], Function]:
        """Add a mistake as a function that gets the right one as its first argument.

        Its name and docstring are the mistake's name and summary. What is left out comes from the catalog.
        """

        def add(model: Function) -> Function:
            called = name or _hyphenated(model)
            summary, remedy = model.__doc__ or MISTAKES[called].summary, fix or MISTAKES[called].fix
            self.slips.append(Slip(called, summary, remedy, functools.partial(model, self.right)))
            return model

        return add


def lesson(name: str) -> Callable[..., Callable[[Function], Exercise]]:
    """A decorator that makes a right function into an exercise of this lesson."""
    return lambda **fields: lambda right: Exercise(name, right, **fields)


def _hyphenated(function: Function) -> str:
    return function.__name__.replace("_", "-")


def _planted(mistake: str, function: Function) -> Function:
    return _sandbox(mistake)[function]


@functools.cache
def _sandbox(mistake: str) -> Sandbox:
    return Sandbox([MISTAKES[mistake].swap])
