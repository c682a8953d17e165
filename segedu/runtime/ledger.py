"""When compiling pays, for ``backend="auto"``.

Nobody knows how many calls will follow. So a job runs on its reference until the time spent there would
pass the time needed to get its twin ready, and then switches. That wastes at most as much again as the
better choice would have cost. Two kinds of small file carry what is known from one process to the next.
"""

import contextlib
import functools
import importlib.util
import os
import sys
from collections import defaultdict
from pathlib import Path

from segedu.runtime import sources

LOADING_NUMBA, LOADING_KERNELS = 0.4, 0.02  # seconds, if the compiled code is in the cache
TICK = 0.1  # seconds; the file of a job's lost time grows by a byte for each

_ready: set[str] = set()
_spent: defaultdict[str, float] = defaultdict(float)  # seconds on the reference, in this process


def allowance(job: str, compiling: float) -> float:
    """How many more seconds `job` may spend on its reference. Its twin takes `compiling` seconds to build."""
    if job in _ready:
        return 0
    is_cached, lost = _from_earlier(job)
    return _loading() + (0 if is_cached else max(compiling - lost, 0)) - _spent[job]


def spend(job: str, seconds: float) -> None:
    """Note time on the reference. What a cached twin would have saved counts in later processes too."""
    before, after = (int(max(total - _loading(), 0) / TICK) for total in (_spent[job], _spent[job] + seconds))
    _spent[job] += seconds
    if after > before:
        _append(f"{job}.lost", after - before)


def settle(job: str) -> None:
    """Note that the twin has run, and so is compiled."""
    if job not in _ready:
        _ready.add(job)
        _append(f"{job}.compiled", 0)


def _loading() -> float:
    return LOADING_KERNELS + (0 if "segedu.runtime.fast.compiling" in sys.modules else LOADING_NUMBA)


@functools.cache
def _from_earlier(job: str) -> tuple[bool, float]:
    """Whether an earlier process compiled the job, and how many seconds they lost by not doing so."""
    lost = _folder() / f"{job}.lost"
    ticks = os.path.getsize(lost) if os.path.exists(lost) else 0
    return os.path.exists(_folder() / f"{job}.compiled"), TICK * ticks


def _append(name: str, size: int) -> None:
    with contextlib.suppress(OSError):  # without these files, the choice is only less well informed
        _folder().mkdir(parents=True, exist_ok=True)
        with open(_folder() / name, "ab") as file:
            file.write(bytes(size))


@functools.cache
def _folder() -> Path:
    """Beside numba's own cache, and new for each version of segedu and each installation of numba."""
    numba = importlib.util.find_spec("numba")
    installed = int(os.path.getmtime(numba.origin)) if numba and numba.origin else 0
    own = sources.PACKAGE / "__pycache__" if os.access(sources.PACKAGE, os.W_OK) else "~/.cache/numba"
    cache = os.path.expanduser(os.environ.get("NUMBA_CACHE_DIR") or own)
    return Path(cache, f"segedu-{sources.AT_IMPORT[:12]}-{installed}")
