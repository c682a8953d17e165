"""One audit as it goes: the answers so far, and what has been learned from them."""

import contextlib
import itertools
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from segedu.conformance.auditing.subjects import NoAnswer, Subject
from segedu.conformance.cases import DEFAULTS, Case
from segedu.conformance.stages import STAGES, expected
from segedu.mistakes.catalog import MISTAKES
from segedu.mistakes.mistake import Mistake
from segedu.mistakes.shrinking import Arguments, shrink_in_batches, smaller_arrays
from segedu.runtime import progress

SHRINKING_SECONDS = 4
ANSWERS = "It answers every ordinary input"


class Flaw(NamedTuple):
    """What is wrong with one result."""

    message: str
    marked: np.ndarray | None = None  # H×W, true at the pixels that show it
    expected: np.ndarray | None = None  # the right result, if there is only one


class Failure(NamedTuple):
    rule: str
    flaw: Flaw
    case: Case  # as small as it could be made
    result: np.ndarray | None
    tally: str  # how often the rule was broken


Judge = Callable[[Case, np.ndarray], Flaw | None]  # None also where the case can prove nothing
Simpler = Callable[[Case], Iterable[Case]]


def changed(case: Case, **arguments: Any) -> Case:
    return Case(case.algorithm, case.name, case.arguments | arguments)


def crops(case: Case) -> Iterator[Case]:
    assert case.image is not None
    return (changed(case, image=part) for part in smaller_arrays(case.image, 2))


class Inquiry:
    def __init__(self, subject: Subject, timeout: float, shrink: bool) -> None:
        self.subject, self.timeout, self.shrink = subject, timeout, shrink
        self.results: dict[Case, np.ndarray] = {}
        self.variant: dict[str, str] = {}
        self.passed: list[str] = []
        self.failures: list[Failure] = []
        self.mistakes: list[Mistake] = []
        self.doubts: list[str] = []  # each stands in the way of "sound"
        self.unchecked: list[str] = []  # these do not

    def has(self, option: str) -> bool:
        return option in self.subject.options

    def ask(self, case: Case) -> np.ndarray:
        """The subject's result: H×W labels, H×W×3 colors for Lab, or rows of n for Union-Find."""
        if case not in self.results:
            progress.report(f"input {len(self.results) + 1}", 0, 0)
            self.results[case] = _as_result(self.subject.run(case, self.timeout), case)
        return self.results[case]

    def check(
        self, rule: str, cases: Sequence[Case], judge: Judge, simpler: Simpler | None = None, allowed: int = 0
    ) -> bool:
        """Record whether `rule` holds, which it does if at most `allowed` of the cases have a flaw."""
        if len(cases) <= allowed:
            self.unchecked.append(f"{rule}: no input was found that would settle it.")
            return True
        flaws, silences = {}, list[NoAnswer]()
        for case in itertools.takewhile(lambda _: len(silences) < 2, cases):
            try:  # a bug that hangs on one input may give a plainly wrong result on the next
                if flaw := judge(case, self.ask(case)):
                    flaws[case] = flaw
            except NoAnswer as error:
                silences.append(error)
        if len(flaws) <= allowed:
            if silences:
                raise silences[0]
            self.passed.append(rule)
            return True
        case = min(flaws, key=lambda case: case.size)

        def first_failing(tries: Sequence[Case], deadline: float) -> Case | None:
            for other in itertools.takewhile(lambda _: time.monotonic() < deadline, tries):
                with contextlib.suppress(NoAnswer):  # a program need not cope with a tiny picture
                    if flaw := judge(other, self.ask(other)):
                        flaws[other] = flaw
                        return other
            return None

        tally = f"{len(flaws)} of {len(cases)} inputs" if len(cases) > 1 else "1 input"
        if simpler and self.shrink:
            case = shrink_in_batches(case, simpler, first_failing, SHRINKING_SECONDS)
        self.failures.append(Failure(rule, flaws[case], case, self.results[case], tally))
        return False

    def check_at_scale(self, rule: str, cases: Sequence[Case], judge: Judge, allowed: int = 0) -> None:
        """For inputs that a right program may be too slow for, or recurse too deeply on."""
        try:
            self.check(rule, cases, judge, allowed=allowed)
        except NoAnswer as error:
            if error.is_bug:
                raise
            self.unchecked.append(f"{rule}: {error}.")

    def give_up(self, error: NoAnswer) -> None:
        if error.is_bug and self.results:  # with no answer at all, the way it is called may be to blame
            self.failures.append(Failure(ANSWERS, Flaw(f"Here {error}."), error.case, None, "1 input"))
        else:
            size = "{}×{}".format(*error.case.shape)
            self.doubts.append(f"The audit stopped at an input of {size}, because {error}.")

    def name_mistakes(
        self, cases: Sequence[Case], settings: Arguments, alike: Callable[[np.ndarray, np.ndarray], bool]
    ) -> None:
        """Note each known mistake with which the reference, under `settings`, gives the subject's results."""
        algorithm = cases[0].algorithm
        posed = {case: changed(case, **DEFAULTS[algorithm] | case.arguments | settings) for case in cases}
        stage = STAGES[algorithm][-1].name
        for mistake in (mistake for mistake in MISTAKES.values() if algorithm in mistake.algorithms):
            results = ((expected(posed[case], mistake.variant)[stage], self.ask(case)) for case in cases)
            if all(alike(its.reshape(theirs.shape), theirs) for its, theirs in results):
                self.mistakes.append(mistake)


def _as_result(value: Any, case: Case) -> np.ndarray:
    is_lab = case.algorithm == "lab"
    shape = (*case.shape, 3) if is_lab else case.shape
    if isinstance(value, Mapping):
        value = value.get("lab" if is_lab else "labels")
    elif isinstance(value, tuple) and value and not is_lab:  # labels, and then centers or a count
        value = value[0]
    try:
        array = np.array(value)
    except ValueError:  # rows of different lengths
        array = np.array(None)
    if array.dtype.kind not in "biuf":
        raise NoAnswer(case, f"it returned {value!r:.80}, not an array of numbers")
    if case.image is None and array.size and array.size % case.size == 0:
        shape = (array.size // case.size, case.size)
    if array.size != np.prod(shape) or (array.shape[:2] == shape[1::-1] != shape[:2] and min(shape[:2]) > 1):
        raise NoAnswer(case, f"its result has the shape {array.shape}, and not {shape}")
    if not is_lab and not (np.isfinite(array) & (array == np.rint(array))).all():
        raise NoAnswer(case, "its labels are not whole numbers")
    array = array.reshape(shape).astype(np.float64 if is_lab else np.int64)
    # Elsewhere in segedu -1 means no label, but only SLIC can leave a pixel without one.
    return array - min(array.min(), 0) if case.algorithm == "felzenszwalb" else array
