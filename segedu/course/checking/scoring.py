"""Points for one exercise as a cell's value, which is how nbgrader reads a mark."""

from segedu.course.checking.calls import Student
from segedu.course.checking.checker import earlier_than, judge
from segedu.course.exercises import exercise_named
from segedu.mistakes.sandbox import Function


def score(name: str, function: Function, *, out_of: float = 1, seed: int | None = None) -> float:
    """`out_of` if the function is right, with your earlier functions or with right ones, and otherwise 0.

    With a `seed`, it is also tried on inputs that `check` does not use.

    >>> score("find-root", lambda parent, item: parent[item], out_of=2)
    0
    """
    exercise = exercise_named(name)
    if seed is not None:
        exercise = exercise.with_unseen_inputs(seed)
    right = {other.function: other.right for other in earlier_than(exercise)}
    return out_of if judge(Student(exercise, function)) or judge(Student(exercise, function, right)) else 0
