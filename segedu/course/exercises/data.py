"""Lesson 12: bands, masks, and a table of segments."""

from typing import Any

import numpy as np
from numpy import ndarray as Array

from segedu.course.exercises.answers import FLOAT_ARRAY, Part
from segedu.course.exercises.dice import Dice
from segedu.course.exercises.exercise import lesson
from segedu.mistakes.sandbox import Function
from segedu.segmentation.reference import OUTSIDE

exercise = lesson("12-your-own-data")


def _masked_bands(dice: Dice, size: int) -> tuple[Array, Array]:
    shape, n_bands = dice.shape(1 + size // 2), dice.integer(2, 4)
    units = 10.0 ** dice.integers(0, 2, n_bands)
    return units * dice.floats(0, 9, *shape, n_bands), dice.integers(0, 3, *shape) > 0


@exercise(
    draw=_masked_bands,
    valid=lambda values, inside: inside.any() and np.ptp(values[inside], axis=0).all(),
    aligned=("values", "inside"),
    parts=[Part("values")],
    form=FLOAT_ARRAY,
    hints=[
        "values[inside] has a row for each pixel inside the mask, and a column for each band.",
        "Its mean(axis=0) and std(axis=0) each have one number for each band.",
        "Subtract the first from values, and divide by the second. NumPy lines them up with the last axis.",
    ],
)
def standardize(values: Array, inside: Array) -> Array:
    return (values - values[inside].mean(axis=0)) / values[inside].std(axis=0)


@standardize.mistake("Take the mean and the standard deviation of values[inside].")
def mask_ignored(right: Function, values: Array, inside: Array) -> Array:
    """The pixels outside the mask count toward the mean and the standard deviation."""
    return right(values, np.ones_like(inside))


@standardize.mistake("Give mean and std axis=0, to get one number for each band.")
def one_scale_for_all_bands(right: Function, values: Array, inside: Array) -> Array:
    """All bands share one mean and one standard deviation, so the widest band still decides."""
    return (values - values[inside].mean()) / values[inside].std()


@standardize.mistake("Divide by std, which is the square root of var.")
def divided_by_variance(right: Function, values: Array, inside: Array) -> Array:
    """Each band is divided by its variance."""
    return right(values, inside) / values[inside].std(axis=0)


@standardize.mistake("Put brackets around the subtraction.")
def only_the_mean_divided(right: Function, values: Array, inside: Array) -> Array:
    """It computes values - mean / std."""
    return values - values[inside].mean(axis=0) / values[inside].std(axis=0)


@standardize.mistake("Use np.std as it is, which divides by n.")
def sample_deviation(right: Function, values: Array, inside: Array) -> Array:
    """The standard deviation divides by n - 1."""
    return right(values, inside) * np.sqrt(1 - 1 / inside.sum())


def _column_and_labels(dice: Dice, size: int) -> tuple[Array, Array]:
    n = dice.integer(2, size + 1)
    return dice.integers(1, 19, n) / 2, dice.integers(OUTSIDE, n - 1, *dice.shape((size + 1) // 2))


@exercise(
    draw=_column_and_labels,
    valid=lambda column, labels: labels.max() < len(column),
    parts=[Part("picture")],
    form=FLOAT_ARRAY,
    hints=[
        "column[labels] looks up every pixel's label at once.",
        "NumPy reads the index -1 as the last entry, so the pixels outside now hold a wrong number.",
        "np.where(labels == -1, np.nan, ...) puts NaN there.",
    ],
)
def paint_back(column: Array, labels: Array) -> Array:
    return np.where(labels == OUTSIDE, np.nan, column[labels])


@paint_back.mistake("NumPy reads the index -1 as the last entry. Put np.nan where labels == -1.")
def outside_reads_last_row(right: Function, column: Array, labels: Array) -> Array:
    """The pixels outside the mask get the last segment's value."""
    return column[labels]


@paint_back.mistake("Use np.nan. A zero would pass for a measurement.")
def zero_for_outside(right: Function, column: Array, labels: Array) -> Array:
    """The pixels outside the mask get 0."""
    return np.nan_to_num(right(column, labels))


@paint_back.mistake("Only -1 is outside. 0 is a segment like any other.")
def segment_zero_left_out(right: Function, column: Array, labels: Array) -> Array:
    """Segment 0 is taken to be outside the mask."""
    return right(column, np.where(labels == 0, OUTSIDE, labels))


def _classified(dice: Dice, size: int) -> tuple[Array, Array, int, float]:
    n, n_classes = size + 1, dice.integer(2, 4)
    return dice.integers(0, n_classes - 1, n), dice.integers(1, 9, n), n_classes, dice.pick(0.5, 3.0, 10.0)


@exercise(
    draw=_classified,
    valid=lambda classes, sizes, n_classes, side: classes.max() < n_classes and min(sizes.min(), side) > 0,
    aligned=("classes", "sizes"),
    parts=[Part("areas")],
    hints=[
        "sizes[classes == c] holds the sizes of the segments of class c.",
        "Add those up for each c in range(n_classes). The sum of nothing is 0, as it should be.",
        "One pixel covers pixel_side ** 2 square meters.",
    ],
)
def class_areas(classes: Array, sizes: Array, n_classes: int, pixel_side: float) -> Array:
    return np.bincount(classes, sizes, n_classes) * pixel_side**2


@class_areas.mistake("Add up the segments' sizes.")
def segments_counted(right: Function, classes: Array, sizes: Array, *rest: Any) -> Array:
    """Each segment counts as one pixel, whatever its size."""
    return right(classes, np.ones_like(sizes), *rest)


@class_areas.mistake("A pixel is a square: multiply by pixel_side ** 2.")
def side_not_squared(right: Function, classes: Array, sizes: Array, n_classes: int, side: float) -> Array:
    """The pixels are multiplied by a length, and not by an area."""
    return right(classes, sizes, n_classes, side) / side


@class_areas.mistake("Return n_classes numbers. With np.bincount, give minlength=n_classes.")
def last_classes_missing(right: Function, classes: Array, sizes: Array, n_classes: int, side: float) -> Array:
    """The answer stops at the highest class that has a segment."""
    return right(classes, sizes, 0, side)


@class_areas.mistake("areas[classes] += sizes adds only once for each class. Use a loop, or np.bincount.")
def one_segment_per_class(right: Function, classes: Array, sizes: Array, n: int, side: float) -> Array:
    """Only the last segment of each class is counted."""
    areas = np.zeros(n)
    areas[classes] += sizes
    return areas * side**2
