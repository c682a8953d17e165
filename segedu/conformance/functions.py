"""A port that is a Python function, called as segedu's own would be."""

import contextlib
import copy
import functools
import inspect
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from segedu.conformance.cases import DEFAULTS, Case
from segedu.conformance.ports import Fault, Replies, Reply, too_slow
from segedu.conformance.protocol import Declined
from segedu.conformance.stages import STAGES
from segedu.mistakes.limits import Endless, within

LEFT_OUT = {"sigma": 0, "min_size": 0}  # a function without the parameter lacks the whole step


class Function:
    """It returns the result, or a dict of stages, and has `timeout` seconds for each call."""

    def __init__(self, function: Callable[..., Any], timeout: float) -> None:
        self.function, self.timeout = function, timeout

    def replies(self, cases: Sequence[Case], deadline: float) -> Replies:
        for case in cases:
            left, timeout = deadline - time.monotonic(), self.timeout * case.bulk
            reply: Reply = too_slow(timeout, left < timeout)
            if left > 0:
                with contextlib.suppress(Endless):
                    reply = within(min(timeout, left), functools.partial(self._reply, case))
            yield case, reply
            if isinstance(reply, Fault):
                return

    def _reply(self, case: Case) -> Reply:
        try:
            return _as_answer(self._call(case), case)
        except NotImplementedError as error:
            return Declined(str(error))
        except (Exception, SystemExit) as error:
            frames = [
                frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__
            ]
            message = f"it raised {type(error).__name__}: {error}"
            return Fault("crash", message[:300], "".join(traceback.format_list(frames)))

    def _call(self, case: Case) -> Any:
        arguments = copy.deepcopy(case.arguments)  # it may write on them
        if case.algorithm == "unionfind":
            n, unions = arguments["n"], [tuple(pair) for pair in arguments["unions"].tolist()]
            if isinstance(self.function, type):
                return _drive(self.function(n), n, unions)
            return self.function(n, unions)
        image, assumed = arguments.pop("image"), DEFAULTS[case.algorithm] | LEFT_OUT
        for name in [name for name in arguments if not _takes(self.function, name)]:
            if not np.array_equal(arguments.pop(name), assumed[name]) and name in case.parameters:
                raise NotImplementedError(f"it has no parameter {name}")
        return self.function(image, **arguments)


def _takes(function: Callable[..., Any], name: str) -> bool:
    try:
        inspect.signature(function).bind_partial(**{name: None})
    except TypeError:
        return False
    return True


def _drive(sets: Any, n: int, unions: list[tuple[int, ...]]) -> dict[str, Any]:
    """The labels from a Union-Find class, and the stages for which it has segedu's attributes."""
    counts = []
    for a, b in unions:
        sets.union(a, b)
        counts.append(getattr(sets, "n_sets", None))
    found = {"n_sets": counts} if hasattr(sets, "n_sets") else {}
    if isinstance(getattr(sets, "parent", None), list | np.ndarray):
        found["parent"] = list(sets.parent)
    return found | {"labels": [sets.find(item) for item in range(n)]}


def _as_answer(result: Any, case: Case) -> Reply:
    names = [stage.name for stage in STAGES[case.algorithm]]
    stages = result if isinstance(result, Mapping) else {names[-1]: result}
    if not stages or not set(stages) <= set(names):
        return Fault(
            "nonsense", f"it returned the keys {list(stages)!r:.200}; the stages are {', '.join(names)}"
        )
    answer = {}
    for name, value in stages.items():
        with contextlib.suppress(ValueError):  # rows of different lengths
            if (array := np.asarray(value)).dtype.kind in "biuf":
                answer[name] = array.astype(np.float64).ravel()
                if name == "labels" and array.shape == case.shape[::-1] != case.shape and min(case.shape) > 1:
                    return Fault("nonsense", f"its labels look transposed: their shape is {array.shape}")
        if name not in answer:
            return Fault("nonsense", f"for {name} it returned {value!r:.80}, not an array of numbers")
    return answer
