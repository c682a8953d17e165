"""Lesson 8: scoring a segmentation against the truth."""

from typing import Any

import numpy as np
from numpy import ndarray as Array

from segedu.course.exercises.answers import BOOL_ARRAY, Part
from segedu.course.exercises.dice import Dice
from segedu.course.exercises.exercise import lesson
from segedu.evaluation import metrics
from segedu.mistakes.sandbox import Function
from segedu.segmentation import reference as segmentation

exercise = lesson("08-measuring")


@exercise(
    draw=lambda dice, size: (dice.label_map(*dice.shape(size)),),
    aligned=("labels",),
    parts=[Part("boundaries")],
    form=BOOL_ARRAY,
    hints=[
        "labels[:, 1:] != labels[:, :-1] is true at each crack between two columns.",
        "A crack has a pixel on each side. Mark both: found[:, 1:] |= cracks, and found[:, :-1] |= cracks.",
        "Start from np.zeros(labels.shape, bool), and do the same for the cracks between rows.",
    ],
)
def boundaries(labels: Array) -> Array:
    return segmentation.boundaries(labels)


def _padded(right: Function, labels: Array, mode: Any) -> Array:
    return right(np.pad(labels, 1, mode))[1:-1, 1:-1]


@boundaries.mistake("Mark the pixels on both sides of each crack.")
def one_side_only(right: Function, labels: Array) -> Array:
    """Only one of two differing neighbors is marked."""
    padded = np.pad(labels, (0, 1), mode="edge")
    return (labels != padded[1:, :-1]) | (labels != padded[:-1, 1:])


@boundaries.another_form
def other_side_only(right: Function, labels: Array) -> Array:
    return np.flip(one_side_only(right, np.flip(labels)))


@boundaries.mistake("Compare slices. np.roll, and an index of -1, wrap around to the far side.")
def wraps_around(right: Function, labels: Array) -> Array:
    """Pixels on opposite edges of the image are taken for neighbors."""
    return _padded(right, labels, "wrap")


@boundaries.mistake("Pad with mode='edge', or compare slices without padding.")
def padded_with_zeros(right: Function, labels: Array) -> Array:
    """Everything outside the image is taken to have label 0."""
    return _padded(right, labels, "constant")


def _two_maps(dice: Dice, size: int) -> tuple[Array, Array]:
    shape = dice.shape(size)
    return dice.label_map(*shape), dice.label_map(*shape)


def _sparse_boundaries(dice: Dice, size: int) -> tuple[Array, Array, int]:
    """One small corner is found, so that much of the true boundary is out of reach."""
    _, truth = _two_maps(dice, size + 1)
    labels = np.zeros_like(truth)
    labels[: dice.integer(1, 2), : dice.integer(1, 2)] = 3
    return labels[:: dice.pick(1, -1), :: dice.pick(1, -1)].copy(), truth, dice.pick(0, 1, 1, 2)


@exercise(
    draw=_sparse_boundaries,
    valid=lambda labels, truth, tolerance: np.ptp(truth) > 0,
    aligned=("labels", "truth"),
    parts=[Part("recall")],
    hints=[
        "Use your boundaries on both maps. Then ask one question at each true boundary pixel.",
        "Is any found pixel in the square around it? Start the slice at max(row - tolerance, 0).",
        "End the slice at row + tolerance + 1. Recall is the mean of the answers.",
    ],
)
def boundary_recall(labels: Array, truth: Array, tolerance: int) -> float:
    return metrics.boundary_recall(labels, truth, tolerance=tolerance)


@boundary_recall.mistake("Go through the true boundary's pixels, and look for found ones near each.")
def precision_for_recall(right: Function, labels: Array, truth: Array, tolerance: int) -> float:
    """It measures how much of the found boundary is true."""
    return right(truth, labels, tolerance)


@boundary_recall.mistake("Count a true pixel as found if any found pixel is in the square around it.")
def tolerance_ignored(right: Function, labels: Array, truth: Array, tolerance: int) -> float:
    """Only exact hits count."""
    return right(labels, truth, 0)


@boundary_recall.mistake("Search the whole square, with its corners.")
def diamond_for_square(right: Function, labels: Array, truth: Array, tolerance: int) -> float:
    """A pixel that is near along a diagonal does not count."""
    true, found = (np.argwhere(segmentation.boundaries(each)) for each in (truth, labels))
    return (np.abs(true[:, None] - found).sum(axis=2) <= tolerance).any(axis=1).mean()


@boundary_recall.mistake(
    "Start each slice at max(row - tolerance, 0): a negative start counts from the far end."
)
def negative_slice(right: Function, labels: Array, truth: Array, tolerance: int) -> float:
    """Near the top and left edges, the square that is searched comes out empty."""
    found, true, t = segmentation.boundaries(labels), np.argwhere(segmentation.boundaries(truth)), tolerance
    return float(np.mean([found[y - t : y + t + 1, x - t : x + t + 1].any() for y, x in true]))


@exercise(
    draw=_two_maps,
    aligned=("labels", "truth"),
    parts=[Part("error")],
    hints=[
        "Take one segment at a time, from np.unique(labels). truth[labels == s] is the truth under it.",
        "np.unique(..., return_counts=True) on that gives its overlap with each region that it meets.",
        "Each overlap costs min(overlap, the segment's size - overlap). Divide the total by labels.size.",
    ],
)
def undersegmentation_error(labels: Array, truth: Array) -> float:
    return metrics.undersegmentation_error(labels, truth)


@undersegmentation_error.mistake(
    "The part outside is the rest of the segment, not the rest of the true region."
)
def maps_swapped(right: Function, labels: Array, truth: Array) -> float:
    """It charges the true regions for leaking out of the segments."""
    return right(truth, labels)


@undersegmentation_error.mistake("Divide by the number of pixels.")
def total_not_divided(right: Function, labels: Array, truth: Array) -> float:
    """The result is a count of pixels."""
    return right(labels, truth) * labels.size


@undersegmentation_error.mistake("Charge a segment for every region that it meets, its main one included.")
def charged_once(right: Function, labels: Array, truth: Array) -> float:
    """It counts the pixels outside each segment's main region, which is 1 - achievable accuracy."""
    return 1 - metrics.achievable_accuracy(labels, truth)
