"""Lesson 9: arithmetic in a fixed order, and loops for a compiler."""

import tracemalloc
from typing import Any

import numpy as np
from numpy import ndarray as Array

from segedu.course.exercises import kmeans
from segedu.course.exercises.answers import EXACT, Part
from segedu.course.exercises.dice import Dice
from segedu.course.exercises.exercise import lesson, real
from segedu.mistakes.sandbox import Function
from segedu.runtime.backends import use_numba

exercise = lesson("09-readable-to-fast")


def _uneven_values(dice: Dice, size: int) -> tuple[Array]:
    """From 2**24 on, float32 has no odd numbers. NumPy's sum leaves the plain order at 8 values."""
    values = dice.integers(1, 3, dice.integer(2 * size, 4 * size)).astype(np.float32)
    values[dice.integer(0, len(values) - 1)] = 2**24
    return (values,)


@exercise(
    draw=_uneven_values,
    parts=[Part("sum", EXACT)],
    hints=[
        "np.sum will not do: it adds in an order of its own. Write a loop.",
        "The running total must be a float32 from the start.",
        "Start with total = np.float32(0), and add one value at a time.",
    ],
)
def ordered_sum(values: Array) -> Any:
    return np.cumsum(values)[-1]


@ordered_sum.mistake("Add one value at a time, in a loop.")
def pairwise_sum(right: Function, values: Array) -> Any:
    """NumPy's sum keeps several running totals, and so rounds at other places."""
    return values.sum()


@ordered_sum.mistake("Start from np.float32(0), and keep the total a float32.")
def float64_total(right: Function, values: Array) -> Any:
    """The total is kept in float64. That is more accurate, but it is another number."""
    return values.sum(dtype=np.float64)


@ordered_sum.mistake("Keep the total a float32 all the way.")
def rounded_once(right: Function, values: Array) -> Any:
    """The total is rounded to float32 only at the end."""
    return np.float32(float64_total(right, values))


def _compiled(function: Function) -> Function:
    if not use_numba("auto") or not hasattr(function, "__code__"):
        return function
    import numba

    return function if numba.extending.is_jitted(function) else numba.njit(function)


def _builds_table(function: Function) -> str:
    """A table of distances shows in the memory that a call takes."""
    points, centers = np.arange(150.0)[:, None], np.arange(40.0)[:, None]
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before, _ = tracemalloc.get_traced_memory()
        function(points, centers)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        if not was_tracing:
            tracemalloc.stop()
    if peak - before < np.float32().nbytes * len(points) * len(centers):
        return ""
    return "Its labels are right, but it builds an N×K table. Keep only each point's best distance so far."


@exercise(
    draw=kmeans.points_and_centers,
    prepare=_compiled,
    rule=_builds_table,
    parts=[Part("labels")],
    hints=[
        "Write three loops, one inside another: over points, over centers, and over coordinates.",
        "For each point, start with best = np.inf. For each center, add up the squares from total = 0.0.",
        "If total < best, keep it and the center's index, in labels = np.zeros(len(points), np.int64).",
    ],
)
def assign_loops(points: Array, centers: Array, copy: Function = real) -> Array:
    return kmeans.nearest_centers(points, centers, copy)


kmeans.add_assignment_mistakes(assign_loops)


@assign_loops.mistake("When a center is nearer, store its distance as the new best.")
def best_not_kept(right: Function, points: Array, centers: Array) -> Array:
    """Every point gets the last center."""
    return np.full(len(points), len(centers) - 1)
