"""Private copies of the reference, in which named functions can be swapped for others.

A copy runs the reference's own source again in new modules that import only one another. It has
its own classes and caches, so nothing planted in it can reach segedu itself or another copy.
"""

import builtins
import functools
import importlib
from collections.abc import Callable, Sequence
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple, TypeVar

Function = Callable[..., Any]
Copied = TypeVar("Copied", bound=Function)

COPIED = (  # each imports only from those before it
    "segedu.runtime.random",
    "segedu.runtime.exact",
    "segedu.images.pixels",
    "segedu.images",
    "segedu.color.reference",
    "segedu.color.api",
    "segedu.color",
    "segedu.unionfind.reference",
    "segedu.segmentation.reference",
    "segedu.clustering.reference",
    "segedu.clustering.api",
    "segedu.superpixels.grid",
    "segedu.superpixels.connectivity.reference",
    "segedu.superpixels.whole_image.reference",
    "segedu.superpixels.reference",
    "segedu.superpixels.api",
    "segedu.graph.edges.reference",
    "segedu.graph.reference",
    "segedu.graph.api",
)


class Swap(NamedTuple):
    """Where the reference calls ``target(*args)``, a copy calls ``replacement(target, *args)``."""

    target: Function  # a function or method of the reference
    replacement: Function


class Variant(NamedTuple):
    """The reference as it is, or with something changed."""

    swaps: tuple[Swap, ...] = ()
    numpy: ModuleType | None = None


class Sandbox:
    """A copy of the reference. Index it with a function or class to get the copy of that.

    Parameters
    ----------
    swaps : sequence of Swap
        Of two with one target, the later wraps the earlier.
    numpy : module, optional
        What the copy gets when it imports NumPy.

    Examples
    --------
    >>> from segedu.graph.reference import tau
    >>> doubled = Sandbox([Swap(tau, lambda tau, k, size: 2 * tau(k, size))])
    >>> doubled[tau](300, 4), tau(300, 4)
    (150.0, 75.0)
    """

    def __init__(self, swaps: Sequence[Swap] = (), numpy: ModuleType | None = None) -> None:
        self._modules = {"numpy": numpy} if numpy else {}
        for target, _ in swaps:
            _check_copied(target)
        for name in COPIED:
            self._modules[name] = module = ModuleType(name)
            vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
            exec(_code(name), vars(module))
            for swap in swaps:
                if swap.target.__module__ == name:
                    self._plant(swap)

    def __getitem__(self, original: Copied) -> Copied:
        _check_copied(original)
        return getattr(*self._home(original))

    def _home(self, original: Function) -> tuple[object, str]:
        """The copied module or class that holds the copy of `original`, and its name there."""
        *classes, name = original.__qualname__.split(".")
        return functools.reduce(getattr, classes, self._modules[original.__module__]), name

    def _plant(self, swap: Swap) -> None:
        before = self[swap.target]

        @functools.wraps(before)
        def swapped(*args: Any, **kwargs: Any) -> Any:
            return swap.replacement(before, *args, **kwargs)

        setattr(*self._home(swap.target), swapped)

    def _import(self, name: str, outer: Any, inner: Any, wanted: Sequence[str] | None, level: int) -> Any:
        module = self._modules.get(name) or builtins.__import__(name, outer, inner, wanted or (), level)
        if not wanted or not name.startswith("segedu"):
            return module
        return SimpleNamespace(
            **{item: self._modules.get(f"{name}.{item}") or getattr(module, item) for item in wanted}
        )


def _check_copied(function: Function) -> None:
    if function.__module__ not in COPIED:
        raise ValueError(f"{function.__qualname__} is in {function.__module__}, which is not copied")


@functools.cache
def _code(name: str) -> Any:
    loader: Any = importlib.import_module(name).__loader__
    return loader.get_code(name)
