"""The public `audit`."""

from collections.abc import Callable, Sequence
from typing import Any

from segedu.conformance.auditing import felzenszwalb, kmeans, lab, slic, unionfind
from segedu.conformance.auditing.inquiry import Inquiry
from segedu.conformance.auditing.report import Audit
from segedu.conformance.auditing.subjects import Command, Function, NoAnswer, Subject
from segedu.conformance.cases import algorithm_named
from segedu.conformance.verifier import command_words
from segedu.runtime import checks
from segedu.runtime.writing import FilePath

TIMEOUT = 20  # seconds for one input
EXAMINERS = {
    "lab": lab.examine,
    "kmeans": kmeans.examine,
    "slic": slic.examine,
    "felzenszwalb": felzenszwalb.examine,
    "unionfind": unionfind.examine,
}


def audit(
    algorithm: str | Callable[..., Any],
    subject: Callable[..., Any] | Sequence[FilePath] | str,
    *,
    timeout: float = TIMEOUT,
    shrink: bool = True,
) -> Audit:
    """Tell whether an implementation follows the papers, whatever seeds, ties and precision it chose.

    Parameters
    ----------
    algorithm : {"lab", "kmeans", "slic", "felzenszwalb", "unionfind"} or segedu's function
    subject : function, class, or a command as a list of words
        A function gets an H×W×3 uint8 RGB image, and those of segedu's parameters that it has by name.
        It returns H×W labels, or H×W×3 numbers for "lab". For "unionfind", give a class with `find` and
        `union`. A command has placeholders such as ``{image}``: see ``tutorial/auditing.md``.
    timeout : float
        Seconds for each input.
    shrink : bool
        Spend up to 4 seconds making each failing input smaller.

    Returns
    -------
    Audit
        Print it to read it. It has `verdict`, `variant`, `failures`, `figure()` and `save(folder)`, and is
        true only if the verdict is "sound". Nothing is written unless you save it.

    Examples
    --------
    >>> import segedu
    >>> def in_bytes(image):
    ...     lab = segedu.rgb_to_lab(image, backend="reference")
    ...     return (lab * (2.55, 1, 1) + (0, 128, 128)).round()
    >>> report = segedu.audit("lab", in_bytes)
    >>> report.verdict, report.variant["precision"]
    ('sound', 'bytes')
    """
    name, timeout = auditable(algorithm), checks.number("timeout", timeout, 0.01, 10**6)
    return examine(name, as_subject(name, subject), timeout, checks.flag("shrink", shrink))


def auditable(algorithm: object) -> str:
    return algorithm_named(algorithm, tuple(EXAMINERS), "audit")


def as_subject(algorithm: str, subject: Any) -> Subject:
    return Function(algorithm, subject) if callable(subject) else Command(algorithm, command_words(subject))


def examine(algorithm: str, subject: Subject, timeout: float, shrink: bool) -> Audit:
    inquiry = Inquiry(subject, timeout, shrink)
    try:
        EXAMINERS[algorithm](inquiry)
    except NoAnswer as error:
        inquiry.give_up(error)
    if inquiry.failures:
        inquiry.unchecked.append("Any rule that relies on one that fails. Mend it, and run the audit again.")
    return Audit(
        algorithm,
        len(inquiry.results),
        subject.options,
        inquiry.variant,
        inquiry.passed,
        inquiry.failures,
        inquiry.mistakes,
        inquiry.doubts,
        inquiry.unchecked,
    )
