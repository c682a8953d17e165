"""Turning Python functions into machine code, and keeping that code between runs.

There is no `fastmath` here: it would let the compiler reorder and fuse arithmetic, and so
change the last bit. Kernels allocate nothing, which spares them reference counting and
makes them quick to compile; their callers hand them every array.
"""

import contextlib
import functools
import hashlib
import math
import sys
import threading
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding
import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable
from numpy.typing import DTypeLike

from segedu.runtime import progress, sources
from segedu.runtime.backends import cannot_compile
from segedu.runtime.loading import undisturbed

Function = TypeVar("Function", bound=Callable[..., Any])
Integer = Any  # of any width; kernels make indices unsigned, which spares a test for negative ones

OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True, "_nrt": False}
CACHE_LINE = 64  # bytes

_lock = threading.Lock()


def inline(function: Function) -> Function:
    """Let kernels call `function`, which stays an ordinary Python function for everyone else."""
    register_jitable(forceinline=True, no_cpython_wrapper=True, **OPTIONS)(function)
    return function


def kernel(function: Function) -> Function:
    """Compile `function` when it is first called. It then runs without the GIL."""
    versions: dict[tuple[object, ...], Callable[..., Any]] = {}
    cache = _loaded_in_time(function.__module__)

    @functools.wraps(function)
    def call(*args: Any) -> Any:
        kinds = tuple(map(_kind, args))
        if kinds not in versions:
            versions[kinds] = undisturbed(lambda: _compiled(function, args, cache))
        return versions[kinds](*args)

    return cast(Function, call)


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """An empty array that starts on a cache line, so that no vector straddles two lines."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + CACHE_LINE, np.uint8)
    return np.ndarray(shape, dtype, memory, -memory.ctypes.data % CACHE_LINE)


def _kind(arg: Any) -> object:
    """A quick stand-in for `numba.typeof`: it differs wherever that does."""
    if type(arg) is np.ndarray:
        return arg.dtype, arg.flags.num
    if type(arg) is tuple:
        return len(arg)
    return tuple(map(_kind, arg)) if isinstance(arg, tuple) else type(arg)


def _compiled(function: Callable[..., Any], args: tuple[Any, ...], cache: bool) -> Callable[..., Any]:
    try:
        with _lock:
            return _compile(function, tuple(map(numba.typeof, args)), cache)
    except MemoryError:
        raise
    except Exception as error:
        raise cannot_compile(error) from error


@functools.cache
def _compile(function: Callable[..., Any], signature: tuple[Any, ...], cache: bool) -> Callable[..., Any]:
    # numba names a cache file after its function, and watches that function's source file alone.
    # With all that shapes the code in the name, no kernel is stale, and two processes that
    # write one file at the same time write the same thing.
    cpu = numba.config.CPU_NAME or llvmlite.binding.get_host_cpu_name()
    recipe = sources.AT_IMPORT, signature, cpu, numba.config.BOUNDSCHECK, numba.__version__
    renamed = types.FunctionType(function.__code__, function.__globals__)
    renamed.__qualname__ = f"{function.__name__}_{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}"
    if cache:
        with contextlib.suppress(RuntimeError, OSError):  # no folder may be writable, or the disk may be full
            return _through_cache(renamed, signature)
    return numba.njit([signature], nogil=True, **OPTIONS)(renamed)


def _through_cache(function: Callable[..., Any], signature: tuple[Any, ...]) -> Callable[..., Any]:
    """numba would run damaged machine code and crash. So files that do not match their seal are deleted."""
    compiled = numba.njit(nogil=True, cache=True, **OPTIONS)(function)
    folder, python = Path(compiled.stats.cache_path), "py{}{}".format(*sys.version_info)
    seal = folder / f"{function.__qualname__}.{python}.sha256"

    def files() -> list[Path]:
        return sorted(folder.glob(f"*{function.__qualname__}-*.{python}*.nb[ci]"))

    def digest() -> bytes:
        return hashlib.sha256(b"".join(path.read_bytes() for path in files())).digest()

    if not seal.exists() or seal.read_bytes() != digest():
        for path in files():
            path.unlink(missing_ok=True)
    compiled.compile(signature)
    compiled.disable_compile()
    if compiled.stats.cache_misses:
        seal.write_bytes(digest())
    return compiled


@functools.cache
def _loaded_in_time(module: str) -> bool:
    """Whether a module now loading matches those that `import segedu` loaded, with no upgrade in between."""
    return sources.fingerprint() == sources.AT_IMPORT


class _Announcer(event.Listener):
    def on_start(self, _: object) -> None:
        progress.report(progress.COMPILING, 0, 0)

    def on_end(self, _: object) -> None:
        """The next report of progress says that compiling is over."""


event.register("numba:compile", _Announcer())
