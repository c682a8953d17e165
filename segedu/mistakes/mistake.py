"""What a known mistake is."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from segedu.mistakes.sandbox import Copied, Function, Sandbox, Swap, Variant

WITH_LAB = ("lab", "kmeans", "slic_global", "slic", "felzenszwalb")
WITH_LLOYD = ("kmeans", "slic_global")


class Mistake(NamedTuple):
    """One small piece of the reference, or one exercise, done wrong as people really do it."""

    name: str
    summary: str
    fix: str
    algorithms: tuple[str, ...]  # those whose ports it can be found in
    swap: Swap
    others: tuple[Swap, ...] = ()  # if its outcome is arbitrary, more outcomes like that of `swap`

    @property
    def variant(self) -> Variant:
        return Variant((self.swap,))

    def planted_in(self, function: Copied) -> Copied:
        """A copy of a reference function or class, as it is with this mistake in it or in what it calls.

        A public function must be called with ``backend="reference"``.
        """
        return _sandbox(self.swap)[function]


@functools.cache
def _sandbox(swap: Swap) -> Sandbox:
    return Sandbox([swap])


def mistake(target: Function, algorithms: tuple[str, ...], fix: str) -> Callable[[Function], Mistake]:
    """Make a mistake of a function that stands in for `target`, and gets the right one as its first argument.

    The function's name and docstring are the mistake's name and summary.
    """

    def describe(replacement: Function) -> Mistake:
        name, summary = replacement.__name__.replace("_", "-"), replacement.__doc__ or ""
        return Mistake(name, summary, fix, algorithms, Swap(target, replacement))

    return describe
