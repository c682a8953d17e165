"""Lesson 10: comparing results, and mending a port."""

from typing import Any

import numpy as np
from numpy import ndarray as Array

from segedu.course.exercises.answers import LABELS, Part
from segedu.course.exercises.dice import Dice
from segedu.course.exercises.exercise import lesson, real
from segedu.course.exercises.graph import MERGING_MISTAKES, finish
from segedu.evaluation.partitions import pair_up
from segedu.graph import reference as graph
from segedu.graph.edges.reference import EIGHT_NEIGHBORS
from segedu.mistakes.sandbox import Function

exercise = lesson("10-verifying-a-port")


def _related_maps(dice: Dice, size: int) -> tuple[Array, Array]:
    """A map, and the same renumbered, with regions joined, or with its pixels shuffled."""
    a = dice.label_map(*dice.shape(size))
    renumbered, shuffled = dice.shuffled(9)[a], a.ravel()[dice.shuffled(a.size)].reshape(a.shape)
    b = dice.pick(renumbered, renumbered, dice.integers(0, 1, 6)[a], shuffled)
    return dice.pick((a, b), (b, a))


@exercise(
    draw=_related_maps,
    aligned=("a", "b"),
    symmetric=True,
    parts=[Part("answer")],
    hints=[
        "They are the same if each number in a goes with just one number in b, and the other way round.",
        "set(zip(a.flat, b.flat)) holds every pair of numbers that occurs on one pixel.",
        "There must be exactly as many such pairs as a has labels, and as b has.",
    ],
)
def same_partition(a: Array, b: Array) -> bool:
    return pair_up(a, b).agreement == 1


@same_partition.mistake("Compare which pixels share a label, not the labels themselves.")
def numbers_compared(right: Function, a: Array, b: Array) -> bool:
    """The maps must use the same numbers."""
    return np.array_equal(a, b)


@same_partition.mistake("Test both ways: no segment of either map may be split by the other.")
def one_way_only(right: Function, a: Array, b: Array) -> bool:
    """One map may join segments that the other keeps apart."""
    return right(a, a * (b.max() + 1) + b)


@same_partition.mistake("Check that the same pixels are together, too.")
def counts_compared(right: Function, a: Array, b: Array) -> bool:
    """Any two maps with equally many segments pass."""
    return len(np.unique(a)) == len(np.unique(b))


def _small_image(dice: Dice, size: int) -> tuple[Array, int]:
    """The first are rows of reds, whose weights are whole numbers and can be worked by hand."""
    if size <= 3:
        return (dice.integers(0, 5, 1, size + 5, 1) * [10, 0, 0]).astype(np.uint8), dice.pick(30, 60)
    top = dice.pick(5, 50)
    return dice.integers(0, top, *dice.shape(size - 1), 3).astype(np.uint8), top * dice.integer(1, 2)


def _steps(image: Array, k: int, copy: Function = real) -> Any:
    return copy(graph.felzenszwalb)(image, graph.Weight(k), 0, 0, EIGHT_NEIGHBORS)


def _is_clear(image: Array, k: int) -> bool:
    """Whether each weight is either far from MInt, or the same whole number."""
    return all(abs(s.weight - s.mint) > 0.01 or s.weight == s.mint == int(s.mint) for s in _steps(image, k))


@exercise(
    draw=_small_image,
    valid=lambda image, k: k > 0,
    clear=_is_clear,
    parts=LABELS,
    function="port",
    may_use=("UnionFind", "Segmentation"),
    hints=[
        "Work the small image by hand, and print each merge that the port makes. Where do they part?",
        "The edges and their order are right. Print internal[a] and internal[b] at the edge that it refuses.",
        "This is int-on-stale-root. After the union, a may no longer be a root: store Int where union says.",
    ],
)
def mend_the_port(image: Array, k: int, copy: Function = real) -> Array:
    return finish(_steps(image, k, copy)).reshape(image.shape[:2])


# These are what a wrong repair may bring in. The planted bug is left out, for the student to find.
mend_the_port.knows(*MERGING_MISTAKES, "missing-diagonal", "squared-weights")
