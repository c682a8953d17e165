"""The public `check`: try, compare, diagnose and shrink."""

import dataclasses
import itertools
from collections.abc import Iterator

import numpy as np

from segedu.course.checking.calls import Candidate, Outcome, Student, call_model
from segedu.course.checking.feedback import Feedback
from segedu.course.checking.interpreting import helpers_of
from segedu.course.exercises import exercise_named, exercises
from segedu.course.exercises.exercise import Exercise
from segedu.mistakes.mistake import Mistake
from segedu.mistakes.sandbox import Function
from segedu.mistakes.shrinking import Arguments, shrink, simpler_arguments, smaller_arrays
from segedu.runtime import checks

SHRINKING_TRIES = 300  # a count and not a time, so that every machine shows the same input
SHRINKING_SECONDS = 10  # for a function so slow that the count is no limit


def check(name: str, function: Function, *, hint: int = 0) -> Feedback:
    """Try your solution to an exercise, and print what is wrong with it, if anything.

    Parameters
    ----------
    name : str
        The exercise's name, as in the lesson.
    function : function
        Your solution itself, without calling it. It gets its own copy of every input.
    hint : int
        How many hints to show. Each gives away more than the one before.

    Returns
    -------
    Feedback
        True only if the solution passed, so ``if segedu.check(...):`` guards code that needs it. It has
        `verdict` ("passed", "not attempted", "wrong", "error" or "endless"), `mistakes`, and the smallest
        failing input as `arguments`.

    Examples
    --------
    >>> import segedu
    >>> def mint(internal_a, size_a, internal_b, size_b, k):
    ...     return max(internal_a + k / size_a, internal_b + k / size_b)
    >>> feedback = segedu.check("mint", mint)  # doctest: +ELLIPSIS
    mint: wrong.
    ...
    >>> bool(feedback), feedback.mistakes
    (False, ['max-for-min'])
    """
    exercise, hint = exercise_named(name), checks.integer("hint", hint, 0)
    if not callable(function):
        raise TypeError(
            f"check needs your function itself, with no brackets after its name, not a value of type "
            f"{type(function).__name__}. If you reused that name, run the function's cell again."
        )
    feedback = examine(exercise, function, hint)
    print(feedback)
    return feedback


def examine(exercise: Exercise, function: Function, hint: int = 0) -> Feedback:
    feedback = judge(Student(exercise, function), hint)
    if feedback:
        return feedback
    return dataclasses.replace(feedback, culprits=_culprits(exercise, function))


def judge(student: Candidate, hint: int = 0) -> Feedback:
    """The verdict on a function, which may be in another process."""
    exercise = student.exercise
    verdict, problem = student.objection()
    if verdict:
        return Feedback(exercise, hint, verdict, problem)
    misfit = ""
    for given in exercise.inputs:
        outcome = student.call(given)
        if not _is_right(exercise, given, outcome):
            return _explained(student, given, outcome, hint)
        misfit = misfit or outcome.misfit
    problem = f"Its values are right, but {misfit}" if misfit else student.breach()
    return Feedback(exercise, hint, "wrong" if problem else "passed", problem)


def earlier_than(exercise: Exercise) -> list[Exercise]:
    """The exercises before it in its lesson."""
    before = itertools.takewhile(lambda other: other.name != exercise.name, exercises().values())
    return [other for other in before if other.lesson == exercise.lesson]


def _culprits(exercise: Exercise, function: Function) -> tuple[str, ...]:
    """The fewest of the student's earlier functions that must be put right for this one to pass."""

    def passes(stand_ins: dict[str, Function]) -> bool:
        student = Student(exercise, function, stand_ins)
        outcomes = ((given, student.call(given)) for given in exercise.inputs)
        return all(_is_right(exercise, given, outcome) and not outcome.misfit for given, outcome in outcomes)

    used = helpers_of(function)
    needed = {other.function: other.right for other in earlier_than(exercise) if other.function in used}
    if not needed or not passes(needed):
        return ()
    for name in reversed(list(needed)):
        fewer = {other: right for other, right in needed.items() if other != name}
        if fewer and passes(fewer):
            needed = fewer
    return tuple(needed)


def _is_right(exercise: Exercise, given: Arguments, outcome: Outcome) -> bool:
    return any(outcome.agrees(call_model(exercise, way, given)) for way in exercise.ways(exercise.right))


def _explained(student: Candidate, given: Arguments, outcome: Outcome, hint: int) -> Feedback:
    exercise = student.exercise
    if outcome.verdict == "not attempted":
        return Feedback(exercise, hint, outcome.verdict, outcome.problem)
    mistake, tries = None, []
    for other in [] if outcome.costly else exercise.inputs:
        tries.append((other, student.call(other)))
        if tries[-1][1].costly:  # a loop that does not end is the first thing to mend
            given, outcome = tries[-1]
            break
    if not outcome.costly:
        mistake = _diagnose(exercise, tries)
        if exercise.shrinks:
            given, outcome = _shrunk(student, given, outcome)
    expected = call_model(exercise, exercise.right, given)
    problem = outcome.problem or exercise.difference(expected.answer, outcome.answer)
    sign = None if mistake or outcome.verdict == "endless" else student.sign()
    return Feedback(exercise, hint, outcome.verdict, problem, given, expected, outcome, mistake, sign)


def _diagnose(exercise: Exercise, tries: list[tuple[Arguments, Outcome]]) -> Mistake | None:
    """The known mistake that gives the student's answer on every input."""
    if all(_is_right(exercise, given, outcome) for given, outcome in tries if outcome.answer):
        return None  # it only crashes, as any number of mistakes would
    for mistake in exercise.mistakes:
        for model in exercise.ways(exercise.model(mistake)):
            if all(outcome.agrees(call_model(exercise, model, given)) for given, outcome in tries):
                return mistake
    return None


def _shrunk(student: Candidate, given: Arguments, outcome: Outcome) -> tuple[Arguments, Outcome]:
    """A simpler input that fails in the same way, and the outcome there."""
    exercise, found, tries = student.exercise, [outcome], iter(range(SHRINKING_TRIES))

    def fails(candidate: Arguments) -> bool:
        nonlocal tries
        if next(tries, None) is None or not exercise.allows(candidate):
            return False
        latest = student.call(candidate)
        if latest.costly:
            tries = iter(())
        if latest.symptom != outcome.symptom or _is_right(exercise, candidate, latest):
            return False
        found.append(latest)
        return True

    def candidates(arguments: Arguments) -> Iterator[Arguments]:
        every = itertools.chain(_cropped(exercise, arguments), simpler_arguments(arguments))
        return filter(exercise.is_well_formed, every)

    return shrink(given, fails, candidates=candidates, seconds=SHRINKING_SECONDS), found[-1]


def _cropped(exercise: Exercise, given: Arguments) -> Iterator[Arguments]:
    """Cut the same rows or pixels out of all the arrays that describe them."""
    if exercise.aligned:
        shape = min((given[name].shape for name in exercise.aligned), key=len)
        for kept in smaller_arrays(np.arange(np.prod(shape)).reshape(shape), len(shape)):
            yield given | {name: given[name][np.unravel_index(kept, shape)] for name in exercise.aligned}
