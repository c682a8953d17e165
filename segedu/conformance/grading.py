"""How far a port's answer is from the reference's, stage by stage."""

import enum
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from segedu.conformance.cases import Case
from segedu.conformance.rounding import SMALL_IMAGE, roundings
from segedu.conformance.stages import REFERENCE, STAGES, Answer, Stage, expected, in_type
from segedu.evaluation.partitions import pair_up
from segedu.mistakes.sandbox import Variant

RELATIVE_SLACK = 1e-5  # on top of each stage's own slack
LEEWAY, MARGIN = 2, 0.02  # rounding excuses up to LEEWAY times the share that it moves here, plus MARGIN
OUTLANDISH = 10  # it never excuses a float this many times the size of any that the reference reaches


class Grade(enum.IntEnum):
    IDENTICAL = 0
    RENUMBERED = 1
    ROUNDING = 2
    WRONG = 3


class Difference(NamedTuple):
    grade: Grade
    stage: Stage
    wanted: np.ndarray  # the reference's table
    got: np.ndarray  # the port's numbers, in a row
    differs: np.ndarray  # for each number of the longer, whether it is to blame for the grade
    is_excused: bool = False  # it is more than last digits, but a tipped comparison would explain it


def differences(
    case: Case,
    answer: Answer,
    variant: Variant = REFERENCE,
    excuses: Sequence[Variant] = (),
    *,
    exact: bool = False,
) -> Iterator[Difference]:
    """The reported stages that are not those of `variant`, earliest first.

    Like other rounding, `excuses` are runs of the reference that a port may stray as far as.
    With `exact`, no other run is made, and nothing is excused by one.
    """
    reported = [stage for stage in STAGES[case.algorithm] if stage.name in answer]
    answer = {stage.name: in_type(answer[stage.name], stage).ravel() for stage in reported}
    for stage in reported:
        wanted, got = expected(case, variant)[stage.name], answer[stage.name]
        if not (unequal := _unequal(wanted.ravel(), got)).any():
            continue
        if not (far := _far(wanted.ravel(), got, stage)).any():
            grade = Grade.RENUMBERED if stage.kind == "labels" else Grade.ROUNDING
            yield Difference(grade, stage, wanted, got, unequal)
            continue
        runs = (expected(case, other) for other in [*roundings(variant, case.size), *excuses])
        excused = not exact and _is_excused(stage, answer, expected(case, variant), runs, far)
        yield Difference(Grade.ROUNDING if excused else Grade.WRONG, stage, wanted, got, far, excused)


def worst(found: Iterable[Difference]) -> Difference | None:
    """The earliest of those with the worst grade."""
    chosen = None
    for difference in found:
        if chosen is None or difference.grade > chosen.grade:
            chosen = difference
        if chosen.grade == Grade.WRONG:
            break
    return chosen


def grade_of(found: Iterable[Difference]) -> Grade:
    difference = worst(found)
    return difference.grade if difference else Grade.IDENTICAL


def agreement(case: Case, answer: Answer) -> float | None:
    """The share of the result that is the reference's: by `Pairing` for labels, else up to rounding."""
    stage = STAGES[case.algorithm][-1]
    if stage.name not in answer:
        return None
    return 1 - float(_far(expected(case)[stage.name].ravel(), answer[stage.name].ravel(), stage).mean())


def _unequal(wanted: np.ndarray, got: np.ndarray, slack: float = 0) -> np.ndarray:
    """Numbers that only one side has are unequal too."""
    n = min(len(wanted), len(got))
    unequal = np.ones(max(len(wanted), len(got)), bool)
    unequal[:n] = ~np.isclose(got[:n], wanted[:n], RELATIVE_SLACK if slack else 0, slack, equal_nan=True)
    return unequal


def are_labels(wanted: np.ndarray, got: np.ndarray, stage: Stage) -> bool:
    whole = bool((np.isfinite(got) & (got == np.floor(got))).all())
    return stage.kind == "labels" and wanted.size == got.size > 0 and whole


def _far(wanted: np.ndarray, got: np.ndarray, stage: Stage) -> np.ndarray:
    """Where they differ by more than label numbers or a float's last digits."""
    if are_labels(wanted, got, stage):
        return pair_up(wanted, got).differs
    return _unequal(wanted, got, stage.slack)


def _is_excused(stage: Stage, answer: Answer, right: Answer, runs: Iterable[Answer], far: np.ndarray) -> bool:
    """A port that has a stage's basis exactly right cannot blame a comparison tipped on the way there."""
    wanted, got = right[stage.name].ravel(), answer[stage.name]
    if _shares_basis(stage, answer, right):
        if stage.slack:
            runs = (run for run in runs if _shares_basis(stage, run, right))
        elif len(got) == len(wanted) <= SMALL_IMAGE and (got == wanted).mean() > 0.5:  # numbered alike
            runs = list(runs)
            close_calls = np.any([run[stage.name].ravel() != wanted for run in runs], axis=0)
            if (got != wanted)[~close_calls].any():
                return False
    return any(_excuses(run[stage.name].ravel(), wanted, got, far, stage) for run in runs)


def _shares_basis(stage: Stage, answer: Answer, right: Answer) -> bool:
    names = stage.basis.split()
    return bool(names) and all(
        name in answer and not _unequal(right[name].ravel(), answer[name].ravel()).any() for name in names
    )


def _excuses(other: np.ndarray, wanted: np.ndarray, got: np.ndarray, far: np.ndarray, stage: Stage) -> bool:
    """Whether another run moves this stage too, and about as much."""
    if len(got) != len(wanted) == len(other):
        return False
    if stage.slack and _largest(got) > OUTLANDISH * max(_largest(wanted), _largest(other)):
        return False
    moved = _far(wanted, other, stage)
    return bool(moved.any() and far.mean() <= LEEWAY * moved.mean() + MARGIN)


def _largest(values: np.ndarray) -> float:
    return float(np.fmax.reduce(np.abs(values), initial=0))  # fmax passes over NaN
