"""Making a failing input as small and plain as it can be while it still fails.

An input is a dict of named arguments. Every candidate is strictly simpler than its parent (fewer
elements, or values nearer zero), so shrinking always ends.
"""

import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

Arguments = dict[str, Any]
Input = TypeVar("Input")

FEW = 40  # with up to this many rows, columns or pixels, each is tried on its own


def shrink(
    arguments: Arguments,
    fails: Callable[[Arguments], bool],
    *,
    candidates: Callable[[Arguments], Iterable[Arguments]] | None = None,
    seconds: float = 5,
) -> Arguments:
    """Find simpler arguments on which a function still fails.

    Parameters
    ----------
    arguments : dict
        A failing input. Its arrays, lists and numbers are simplified, one at a time.
    fails : function
        Takes such a dict. It must return False for arguments that are not a valid input.
    candidates : function, optional
        Lists the inputs to try after a given one, most promising first, in place of `simpler_arguments`.
        Give it when arguments must change together, such as points and their labels.
    seconds : float
        When to settle for the simplest so far.

    Examples
    --------
    >>> shrink({"row": [3, 90, 14, 200], "k": 300}, lambda given: max(given["row"]) > given["k"] / 2 > 0)
    {'row': [1], 'k': 1}
    """

    def first_failing(tries: Sequence[Arguments], deadline: float) -> Arguments | None:
        in_time = itertools.takewhile(lambda _: time.monotonic() < deadline, tries)
        return next(filter(fails, in_time), None)

    return shrink_in_batches(arguments, candidates or simpler_arguments, first_failing, seconds)


def shrink_in_batches(
    failing: Input,
    candidates: Callable[[Input], Iterable[Input]],
    first_failing: Callable[[Sequence[Input], float], Input | None],
    seconds: float,
) -> Input:
    """`first_failing` gets all of a round's candidates and a deadline, so a program starts only once."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        simpler = first_failing(list(candidates(failing)), deadline)
        if simpler is None:
            break
        failing = simpler
    return failing


def simpler_arguments(arguments: Arguments) -> Iterator[Arguments]:
    for name, value in arguments.items():
        yield from (arguments | {name: other} for other in simpler(value))


def simpler(value: Any) -> Iterator[Any]:
    """Simpler values of the same type. The last axis of a table or a color image keeps its length."""
    if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "biuf":
        yield from smaller_arrays(value, max(value.ndim - 1, 1))
        yield from plainer_arrays(value)
    elif isinstance(value, list | tuple):
        if isinstance(value, list):  # a tuple's length is part of its type
            yield from ([value[i] for i in kept] for kept in smaller_arrays(np.arange(len(value)), 1))
        build = getattr(value, "_make", type(value))
        for i, item in enumerate(value[:FEW]):
            yield from (build([*value[:i], other, *value[i + 1 :]]) for other in simpler(item))
    elif isinstance(value, int | float | np.integer | np.floating) and np.isfinite(float(value)):
        yield from (type(value)(other) for other in simpler_numbers(value))


def simpler_numbers(value: Any) -> list[int]:
    """Whole numbers nearer zero."""
    whole, sign = int(abs(value)), -1 if value < 0 else 1
    nearer = {0, 1, 2, 10, 100, whole // 2, whole * 3 // 4, whole - 1 if whole <= FEW else 0, whole}
    return [sign * other for other in sorted(nearer) if 0 <= other < abs(value)]


def smaller_arrays(array: np.ndarray, n_axes: int) -> Iterator[np.ndarray]:
    """Windows of the first `n_axes` axes, smallest first; then the array less one row or column."""
    for parts in (8, 4, 2):
        for spans in itertools.product(*(_spans(length, parts) for length in array.shape[:n_axes])):
            if 0 < array[spans].size < array.size:
                yield array[spans]
    for axis, length in enumerate(array.shape[:n_axes]):
        for count in sorted(
            {length // 2, length // 4, length // 8, min(length - 1, 1)} - {0, -1}, reverse=True
        ):
            for start in range(length) if count == 1 and length <= FEW else (0, length - count):
                yield np.delete(array, slice(start, start + count), axis)


def _spans(length: int, parts: int) -> list[slice]:
    size = max(length // parts, 2)
    return [slice(start, start + size) for start in range(0, max(length - 1, 1), size)]


def plainer_arrays(array: np.ndarray) -> Iterator[np.ndarray]:
    """Fewer and rounder values, none farther from zero than before."""
    if array.size == 0 or array.dtype.kind == "b" or not np.isfinite(array).all():
        return
    values = array.astype(np.float64)
    options = [np.trunc(values / step) * step for step in (np.abs(values).max() + 1, 100, 50, 10, 1)]
    if values.min() >= 0:
        options.append(values - values.min())
        if array.ndim == 3:
            options.insert(1, np.broadcast_to(values.min(axis=2, keepdims=True), array.shape))  # gray
    cells = list(itertools.islice(np.ndindex(array.shape[:2]), FEW + 1))
    for step, cell in itertools.product((np.inf, 100, 10), cells if len(cells) <= FEW else []):
        options.append(values.copy())
        options[-1][cell] -= np.fmod(values[cell], step)
    yield from (option.astype(array.dtype) for option in options if not np.array_equal(option, values))
