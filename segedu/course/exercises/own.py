"""A teacher's own exercise, and the record of its answers that students get in place of its code."""

import base64
import copy
import inspect
import json
import runpy
import textwrap
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from segedu.course.exercises import INCLUDED, exercises
from segedu.course.exercises.answers import EXACT, NUMBERS, Part, Partition
from segedu.course.exercises.dice import Dice
from segedu.course.exercises.exercise import Exercise, anything, fingerprint
from segedu.course.exercises.plain import from_plain, to_plain
from segedu.mistakes.mistake import Mistake
from segedu.mistakes.sandbox import Function, Swap

KINDS = {"numbers": NUMBERS, "exact": EXACT, "labels": Partition()}


def exercise(
    *,
    draw: Callable[[Dice, int], tuple[Any, ...]],
    hints: Sequence[str] = (),
    starter: str = "",
    compare: str = "numbers",
) -> Callable[[Function], Exercise]:
    """Make an exercise of a right function, which returns a number or an array.

    Parameters
    ----------
    draw : function
        ``draw(dice, size)`` returns a tuple of arguments. `size` runs from 1 to 7.
    hints : list of str
        Each gives away more than the one before.
    starter : str, optional
        The code that students start from. By default, the right function's first line and docstring.
    compare : {"numbers", "exact", "labels"}
        To within 0.0001; exactly; or as labels whose numbers do not matter.

    Examples
    --------
    >>> @exercise(draw=lambda dice, size: (dice.integers(0, 9, size),))
    ... def value_range(values):
    ...     return values.max() - values.min()
    >>> value_range.name, value_range.parameters
    ('value-range', ['values'])
    """
    if compare not in KINDS:
        raise ValueError(f"compare must be one of {', '.join(KINDS)}, not {compare!r}")

    def drawn(dice: Dice, size: int) -> tuple[Any, ...]:
        arguments = draw(dice, size)
        if not isinstance(arguments, tuple):
            raise TypeError("draw must return a tuple of arguments; for just one, write (argument,)")
        return arguments

    def make(right: Function) -> Exercise:
        made = Exercise("", right, drawn, [Part("answer", KINDS[compare])], list(hints), shrinks=False)
        words = textwrap.indent(f'"""{inspect.getdoc(right) or "Write this function."}\n"""', "    ")
        usual = f"def {made.function}({', '.join(made.parameters)}):\n{words}\n    raise NotImplementedError"
        made.starter = textwrap.dedent(starter).strip() or usual
        return made

    return make


def read_own(path: Path) -> dict[str, Exercise]:
    """Run a teacher's file, and try each of its exercises once."""
    try:
        found = {each.name: each for each in runpy.run_path(str(path)).values() if type(each) is Exercise}
        for each in found.values():
            record(each)
    except Exception as error:
        raise ValueError(f"in {str(path)!r}: {type(error).__name__}: {error}") from error
    if not found:
        raise ValueError(f"{str(path)!r} has no function marked @segedu.course.exercise(...)")
    for name in found.keys() & exercises().keys():
        raise ValueError(f"the course already has an exercise {name!r}; rename yours")
    return found


def record(own: Exercise, inputs: list[Any] | None = None) -> str:
    """Its inputs, with the answers of the right function and of each mistake, packed as text."""
    inputs = own.inputs if inputs is None else inputs

    def answer(model: Function, given: Any) -> Any:
        try:
            with np.errstate(all="ignore"):
                return to_plain(own.read(model(*copy.deepcopy(given).values()), given)["answer"])
        except (ArithmeticError, IndexError):
            if model is own.right:
                raise
            return None

    models = [own.right, *map(own.model, own.mistakes)]
    contents = {
        "function": own.function,
        "parameters": own.parameters,
        "compare": next(name for name, kind in KINDS.items() if kind is own.parts[0].kind),
        "hints": own.hints,
        "mistakes": [known[:3] for known in own.mistakes],
        "inputs": to_plain(inputs),
        "answers": [[answer(model, given) for given in inputs] for model in models],
    }
    return base64.b64encode(zlib.compress(json.dumps(contents).encode(), 9)).decode()


def include(packed: str) -> None:
    """Let `segedu.check` know a teacher's exercise. ``segedu assign`` writes this call."""
    made = replayed(packed)
    INCLUDED[made.name] = made


def replayed(packed: str) -> Exercise:
    contents = json.loads(zlib.decompress(base64.b64decode(packed)))
    inputs = from_plain(contents["inputs"])
    keys = [fingerprint(tuple(given.values())) for given in inputs]

    def looking_up(answers: list[Any], skipped: int) -> Function:
        table = dict(zip(keys, answers, strict=True))
        return lambda *arguments: from_plain(table[fingerprint(arguments[skipped:])])

    right = looking_up(contents["answers"][0], 0)
    right.__name__ = contents["function"]
    parts = [Part("answer", KINDS[contents["compare"]])]
    made = Exercise("", right, anything, parts, contents["hints"], shrinks=False)  # type: ignore[arg-type]
    made.parameters, made.inputs = contents["parameters"], inputs
    for (name, summary, fix), answers in zip(contents["mistakes"], contents["answers"][1:], strict=True):
        made.mistakes.append(Mistake(name, summary, fix, (), Swap(right, looking_up(answers, 1))))
    return made
