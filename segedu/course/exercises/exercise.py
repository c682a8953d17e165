"""What an exercise is, with the known ways of getting it wrong."""

import copy
import functools
import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from segedu.course.exercises.answers import Answer, Form, Part, any_form
from segedu.course.exercises.dice import Dice
from segedu.course.exercises.plain import to_plain
from segedu.mistakes.catalog import MISTAKES
from segedu.mistakes.mistake import Mistake, mistake
from segedu.mistakes.sandbox import Function, Swap
from segedu.mistakes.shrinking import Arguments

N_INPUTS, LARGEST = 48, 6  # inputs are drawn at sizes from 1 to LARGEST, smallest first


def real(function: Function) -> Function:
    """The default `copy` of a right function: the reference itself, with no mistake planted in it."""
    return function


def fingerprint(value: Any) -> str:
    """Equal for equal inputs."""
    return json.dumps(to_plain(value))


def anything(*arguments: Any) -> bool:
    return True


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
    form: Form = any_form  # how what it returns must be held, for the code that is built on it
    keeps: tuple[str, ...] = ()  # the arguments that such code needs unchanged
    may_yield: bool = False  # whether such code reads the answer only once
    may_use: tuple[str, ...] = ()  # the functions and classes of segedu that a solution is meant to call
    function: str = ""  # the name of the student's function, if not that of `right`
    shrinks: bool = True  # not if nothing says which simpler inputs are valid
    starter: str = ""  # for a teacher's own, which is in no lesson
    mistakes: list[Mistake] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.function = self.function or self.right.__name__

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        """The right answer, so that one right function can build on another."""
        return self.right(*arguments, **named)

    @property
    def name(self) -> str:
        return self.right.__name__.replace("_", "-")

    @functools.cached_property
    def parameters(self) -> list[str]:
        return [name for name, p in inspect.signature(self.right).parameters.items() if p.default is p.empty]

    @functools.cached_property
    def inputs(self) -> list[Arguments]:
        return self._drawn(Dice(), LARGEST)

    def with_unseen_inputs(self, seed: int) -> "Exercise":
        """A copy for grading. After its own inputs come others, a size larger, which `seed` fixes."""
        longer, seen = copy.copy(self), set(map(fingerprint, self.inputs))
        drawn = self._drawn(Dice(seed), LARGEST + 1)
        longer.inputs = self.inputs + [given for given in drawn if fingerprint(given) not in seen]
        return longer

    def _drawn(self, dice: Dice, largest: int) -> list[Arguments]:
        drawn = [self.draw(dice, 1 + i * largest // N_INPUTS) for i in range(N_INPUTS)]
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

    def misfit(self, returned: Any, before: Arguments, after: Arguments) -> str:
        """Why even a right answer would break the code that is built on it, if it would."""
        for name in self.keeps:
            if not np.array_equal(before[name], after[name]):
                return f"it changes `{name}`, which its caller still needs. Work on a copy, or only read it."
        return self.form(returned)

    def model(self, known: Mistake) -> Function:
        """A solution with this mistake: made in the right function itself, or planted in its `copy`."""
        if known.swap.target is self.right:
            return functools.partial(known.swap.replacement, self.right)
        return functools.partial(self.right, copy=known.planted_in)

    def knows(self, *names: str, directly: bool = False, **words: Any) -> None:
        """Add mistakes from the catalog, with another `summary` or `fix` if given.

        With `directly`, each is made in the right function, which takes arguments like its own target's.
        """
        for name in names:
            known = MISTAKES[name]._replace(**words)
            self.mistakes.append(self._made_by(known.swap.replacement, known) if directly else known)

    def mistake(self, fix: str, *, name: str = "") -> Callable[[Function], Function]:
        """Add a mistake of this exercise alone, as a function that gets the right one as its first argument.

        Its name and docstring are the mistake's name and summary.
        """

        def add(model: Function) -> Function:
            described = mistake(self.right, (), fix)(model)
            self.mistakes.append(described._replace(name=name or described.name))
            return model

        return add

    def another_form(self, model: Function) -> Function:
        """Add one more way of making the mistake that was added last."""
        self.mistakes.append(self._made_by(model, self.mistakes[-1]))
        return model

    def _made_by(self, model: Function, known: Mistake) -> Mistake:
        return known._replace(swap=Swap(self.right, model))


def lesson(name: str, **shared: Any) -> Callable[..., Callable[[Function], Exercise]]:
    """A decorator that makes a right function into an exercise of this lesson."""
    return lambda **fields: lambda right: Exercise(name, right, **shared | fields)
