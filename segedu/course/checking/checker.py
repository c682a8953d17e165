"""The public `check`: try, compare, diagnose and shrink."""

import inspect
import itertools
from collections.abc import Iterator

import numpy as np

from segedu.course.checking.calls import Outcome, Student, call_model, is_untouched
from segedu.course.checking.feedback import Feedback
from segedu.course.exercises import exercise_named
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
    if is_untouched(function):
        return Feedback(exercise, hint, "not attempted")
    if problem := _signature_problem(exercise, function):
        return Feedback(exercise, hint, "error", problem)
    student = Student(exercise, function)
    for given in exercise.inputs:
        outcome = student.call(given)
        if not _is_right(exercise, given, outcome):
            return _explained(student, given, outcome, hint)
    problem = student.breach()
    return Feedback(exercise, hint, "wrong" if problem else "passed", problem)


def _signature_problem(exercise: Exercise, function: Function) -> str:
    try:
        inspect.signature(function, follow_wrapped=False).bind(*exercise.parameters)
    except TypeError:
        return f"It must take these arguments, in this order: {', '.join(exercise.parameters)}."
    except ValueError:  # some built-in functions have no signature
        pass
    return ""


def _is_right(exercise: Exercise, given: Arguments, outcome: Outcome) -> bool:
    return any(outcome.agrees(call_model(exercise, way, given)) for way in exercise.ways(exercise.right))


def _explained(student: Student, given: Arguments, outcome: Outcome, hint: int) -> Feedback:
    exercise = student.exercise
    if outcome.verdict == "not attempted":
        return Feedback(exercise, hint, outcome.verdict, outcome.problem)
    mistake = None
    if not outcome.costly:
        mistake = _diagnose(student)
        given, outcome = _shrunk(student, given, outcome)
    expected = call_model(exercise, exercise.right, given)
    problem = outcome.problem or exercise.difference(expected.answer, outcome.answer)
    return Feedback(exercise, hint, outcome.verdict, problem, given, expected, outcome, mistake)


def _diagnose(student: Student) -> Mistake | None:
    """The known mistake that gives the student's answer on every input."""
    exercise, outcomes = student.exercise, []
    for given in exercise.inputs:
        outcomes.append(student.call(given))
        if outcomes[-1].costly:
            return None
    tries = list(zip(exercise.inputs, outcomes, strict=True))
    if all(_is_right(exercise, given, outcome) for given, outcome in tries if outcome.answer):
        return None  # it only crashes, as any number of mistakes would
    for mistake in exercise.mistakes:
        for model in exercise.ways(exercise.model(mistake)):
            if all(outcome.agrees(call_model(exercise, model, given)) for given, outcome in tries):
                return mistake
    return None


def _shrunk(student: Student, given: Arguments, outcome: Outcome) -> tuple[Arguments, Outcome]:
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
