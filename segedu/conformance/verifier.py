"""The public `verify`: ask, grade, diagnose and shrink."""

import contextlib
import os
import time
from collections.abc import Callable, Sequence
from typing import Any

from segedu.conformance import systems
from segedu.conformance.cases import Case, algorithm_named, simpler_cases
from segedu.conformance.diagnosis import diagnose
from segedu.conformance.functions import Function
from segedu.conformance.grading import Grade, differences, grade_of
from segedu.conformance.ports import Fault, Port, Reply
from segedu.conformance.report import Failure, Report
from segedu.conformance.storage import load_case, photo_case
from segedu.conformance.vectors import vectors
from segedu.images import ImageLike
from segedu.mistakes.shrinking import shrink_in_batches
from segedu.runtime import checks, progress
from segedu.runtime.writing import FilePath

TIMEOUT = 10  # seconds for one answer
TIMEOUTS_IN_ALL = 10  # all the answers together may take this many times as long
SHRINKING_SECONDS = 8


def verify(
    algorithm: str | Callable[..., Any],
    port: Callable[..., Any] | Sequence[FilePath] | str,
    *,
    timeout: float = TIMEOUT,
    replay: FilePath | None = None,
    image: ImageLike | None = None,
    shrink: bool = True,
) -> Report:
    """Run a port on the test vectors, and find where it first departs from the reference.

    Parameters
    ----------
    algorithm : {"lab", "kmeans", "slic_global", "slic", "unionfind", "felzenszwalb"} or segedu's function
    port : function, or a command as a list of words
        A function is called like segedu's own, with an H×W×3 uint8 or uint16 image. It returns the
        result, or a dict of stages, and raises NotImplementedError to decline. A parameter that it
        lacks is taken to be at its default, or at 0 for `sigma` and `min_size`, and cases that need
        another value are declined for it. For "unionfind" it is ``port(n, unions)``, or a class
        with `union` and `find`. A command speaks the protocol of ``tutorial/verifying.md``.
    timeout : float
        Seconds for each answer. All the answers together may take ten times as long. Both limits grow
        in proportion for a case of over 10,000 pixels.
    replay : path, optional
        A saved case, to run in place of the vectors.
    image : array or path, optional
        Your own picture, of up to 500,000 pixels, to run at the default parameters in place of the vectors.
    shrink : bool
        Spend up to 8 seconds making the first failing case smaller.

    Returns
    -------
    Report
        Print it to read it. It has `verdict`, `mistakes`, `figure()` and `save(folder)`, and is true
        only if the verdict is "identical". Nothing is written unless you save it.

    Examples
    --------
    >>> import segedu
    >>> def my_lab(image):
    ...     return segedu.rgb_to_lab(image[..., ::-1], backend="reference")
    >>> report = segedu.verify("lab", my_lab)
    >>> report.verdict, [mistake.name for mistake in report.mistakes], report.failure.case.shape
    ('wrong', ['bgr'], (1, 1))
    """
    name, timeout = algorithm_named(algorithm), checks.number("timeout", timeout, 0.01, 10**6)
    cases = chosen_cases(name, replay, image)
    return examine(as_port(port, timeout), cases, timeout, checks.flag("shrink", shrink))


def chosen_cases(algorithm: str, replay: FilePath | None, image: ImageLike | None) -> Sequence[Case]:
    if replay is not None and image is not None:
        raise ValueError("give a case to replay or an image, not both")
    if image is not None:
        return (photo_case(image, algorithm),)
    return vectors(algorithm) if replay is None else (load_case(replay, algorithm),)


def as_port(port: Any, timeout: float) -> Port:
    if callable(port):
        return Function(port, timeout)
    from segedu.conformance.programs import Program  # with psutil, which a browser lacks

    return Program(command_words(port), timeout)


def command_words(port: Any) -> list[str]:
    if isinstance(port, str):
        port = systems.split(port)
    command = [port] if isinstance(port, os.PathLike) else port
    if not (isinstance(command, list | tuple) and command):
        raise TypeError("give a function, without calling it, or a command such as ['node', 'port.mjs']")
    return [str(word) for word in command]


def examine(port: Port, cases: Sequence[Case], timeout: float, shrink: bool) -> Report:
    replies: dict[Case, Reply] = {}
    grades: dict[Case, Grade] = {}
    # Large cases take most of the time, so they wait until the others have shown no fault.
    ordinary, large = ([case for case in cases if (case.bulk > 1) == is_large] for is_large in (False, True))
    for batch in filter(None, (ordinary, large)):
        deadline = time.monotonic() + TIMEOUTS_IN_ALL * timeout * max(case.bulk for case in batch)
        with contextlib.closing(port.replies(batch, deadline)) as asked:
            for case, reply in asked:
                replies[case] = reply
                progress.report("cases", len(replies), len(cases))
        progress.report("comparing", 0, 0)
        answers = {case: reply for case, reply in replies.items() if isinstance(reply, dict)}
        grades |= {case: grade_of(differences(case, answers[case])) for case in batch if case in answers}
        if Grade.WRONG in grades.values() or any(isinstance(reply, Fault) for reply in replies.values()):
            break
    failure, explanations = _first_failure(replies, grades), []
    if failure and not isinstance(failure.reply, Fault) and len(cases) > 1:  # one case is too little evidence
        explanations = diagnose(answers, grades)
    if failure and shrink:
        progress.report("shrinking", 0, 0)
        failure = _shrunk(port, failure)
    return Report(tuple(cases), replies, grades, explanations, failure)


def _first_failure(replies: dict[Case, Reply], grades: dict[Case, Grade]) -> Failure | None:
    """The case at fault, or else the smallest with the worst grade."""
    faulty = [case for case, reply in replies.items() if isinstance(reply, Fault)]
    case = faulty[0] if faulty else max(grades, key=grades.__getitem__, default=None)
    return None if case is None or grades.get(case) == Grade.IDENTICAL else Failure(case, replies[case], case)


def _shrunk(port: Port, failure: Failure) -> Failure:
    """A simpler case that fails in the same way."""
    symptom, seen = _symptom(failure.case, failure.reply), {failure.case: failure.reply}
    if symptom in ("hang", "flood"):  # every try would take as long as the limit
        return failure

    def first_failing(cases: Sequence[Case], deadline: float) -> Case | None:
        with contextlib.closing(port.replies([case for case in cases if _is_valid(case)], deadline)) as asked:
            for case, reply in asked:
                if _symptom(case, reply) == symptom:
                    seen[case] = reply
                    return case
        return None

    case = shrink_in_batches(failure.case, simpler_cases, first_failing, SHRINKING_SECONDS)
    return Failure(case, seen[case], failure.case)


def _symptom(case: Case, reply: Reply) -> object:
    if isinstance(reply, dict):
        return grade_of(differences(case, reply))
    return reply.kind if isinstance(reply, Fault) else None


def _is_valid(case: Case) -> bool:
    try:
        case.check()
    except ValueError:
        return False
    return True
