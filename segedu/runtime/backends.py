"""The choice between an algorithm's reference and its numba twin."""

import functools
import importlib
import math
import sys
import time
import warnings
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from segedu.runtime import checks, ledger, progress
from segedu.runtime.loading import undisturbed

Backend = Literal["auto", "numba", "reference"]
BACKENDS = get_args(Backend)

_failures: list[str] = []  # why numba, though it imports, is of no use in this process


class CannotCompile(ImportError):
    """This version of numba does not take segedu's kernels."""


class Cost(NamedTuple):
    """Rough times on a laptop. Only their ratio matters, and that is much the same on any computer."""

    reference: float  # nanoseconds for this call
    compiling: float  # seconds to compile the twin


@dataclass(frozen=True)
class Plan:
    """A call whose arguments have been checked, ready for either backend."""

    algorithm: Callable[..., Generator[Any, None, Any]]  # a reference: it yields states and returns a result
    args: tuple[Any, ...]
    most_steps: int
    cost: Cost

    def steps(self) -> Generator[Any, None, Any]:
        return self.algorithm(*self.args)

    def run(self, backend: str) -> Any:
        return run(self.algorithm, self.args, self.cost, backend, self.most_steps)


def run(
    reference: Callable[..., Any], args: tuple[Any, ...], cost: Cost, backend: str, most_steps: int = 0
) -> Any:
    """The result of a reference function, or of the function of the same name in the `fast` beside it."""
    if checks.choice("backend", backend, BACKENDS) == "reference":
        return _result(reference(*args), most_steps)
    job = "-".join([reference.__name__, *map(_kind, args)])
    if backend == "auto" and (allowed := ledger.allowance(job, cost.compiling)) > cost.reference / 1e9:
        start = time.perf_counter()
        try:
            return _result(reference(*args), most_steps, deadline=start + allowed)
        except TimeoutError:
            pass  # it needs far more rounds than most, so the twin is worth compiling after all
        finally:
            ledger.spend(job, time.perf_counter() - start)
    try:
        if use_numba(backend):
            result = _twin(reference)(*args)
            ledger.settle(job)
            return result
    except CannotCompile as error:
        if backend == "numba":
            raise
        _failures.append(str(error))
        warnings.warn(f"segedu is using its slow references, because {error}", RuntimeWarning, stacklevel=2)
    return _result(reference(*args), most_steps)


def use_numba(backend: str) -> bool:
    """Whether `backend` can mean the numba twin here. Finding that out imports numba."""
    if checks.choice("backend", backend, BACKENDS) == "reference":
        return False
    problem = _failures[0] if _failures else _numba_problem()
    if problem and backend == "numba":
        raise ImportError(f"backend='numba' cannot run: {problem}. Use backend='auto' for the same result.")
    return not problem


def cannot_compile(error: Exception) -> CannotCompile:
    cause = f"{type(error).__name__}: {error}".strip().splitlines()[0]
    version = getattr(sys.modules.get("numba"), "__version__", "")
    return CannotCompile(
        f"numba {version} cannot compile its kernels ({cause}); install another version of numba"
    )


def _result(outcome: Any, most_steps: int, deadline: float = math.inf) -> Any:
    return progress.finish(outcome, most_steps, deadline) if isinstance(outcome, Generator) else outcome


def _kind(arg: Any) -> str:
    """What about an argument can call for other kernels."""
    if isinstance(arg, np.ndarray):
        return arg.dtype.name
    return str(arg) if isinstance(arg, bool) else getattr(arg, "kind", type(arg).__name__)


@functools.cache
def _twin(reference: Callable[..., Any]) -> Callable[..., Any]:
    package = reference.__module__.rpartition(".")[0]
    try:
        return getattr(undisturbed(lambda: importlib.import_module(f"{package}.fast")), reference.__name__)
    except Exception as error:  # the kernels reach into parts of numba that a release may change
        raise cannot_compile(error) from error


@functools.cache
def _numba_problem() -> str:
    try:
        numba = undisturbed(lambda: importlib.import_module("numba"))
    except ImportError as error:
        if not isinstance(error, ModuleNotFoundError):  # it is installed, so the user expects speed
            warnings.warn(
                f"segedu is slow, because numba does not import ({error})", RuntimeWarning, stacklevel=2
            )
        return f"numba does not import ({error})"
    return "NUMBA_DISABLE_JIT is set" if numba.config.DISABLE_JIT else ""
