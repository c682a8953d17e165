"""Lesson 3: superpixels by plain k-means on position and color."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import ndarray as Array

from segedu.clustering.reference import State
from segedu.course.exercises.answers import FLOAT_ARRAY, LABELS, Numbers, Part
from segedu.course.exercises.dice import Dice
from segedu.course.exercises.exercise import lesson, real
from segedu.course.exercises.kmeans import is_clear
from segedu.mistakes.sandbox import Function
from segedu.superpixels.whole_image import reference as whole_image

exercise = lesson("03-superpixels")


@exercise(
    draw=lambda dice, size: (dice.lab(*dice.shape((size + 1) // 2)), dice.pick(0.5, 2.0, 3.0)),
    valid=lambda colors, ratio: ratio > 0,
    parts=[Part("points")],
    form=FLOAT_ARRAY,
    hints=[
        "Make two H×W arrays, one of x and one of y. Then flatten everything row by row.",
        "np.indices((height, width)) gives the rows first, which are y. It counts from 0.",
        "np.dstack([x + 1, y + 1, colors * ratio]) is H×W×5. Reshape it to (-1, 5).",
    ],
)
def pixel_features(colors: Array, ratio: float) -> Array:
    return whole_image.pixel_features(colors, ratio)


@pixel_features.mistake("Put the column, x, first.")
def row_before_column(right: Function, *args: Any) -> Array:
    """The row comes before the column."""
    return right(*args)[:, [1, 0, 2, 3, 4]]


@pixel_features.mistake("Add 1 to x and to y.")
def counted_from_zero(right: Function, *args: Any) -> Array:
    """The first pixel is at 0, 0."""
    return right(*args) - [1, 1, 0, 0, 0]


@pixel_features.mistake("Multiply the color by ratio.")
def ratio_ignored(right: Function, colors: Array, ratio: float) -> Array:
    """The color is not scaled."""
    return right(colors, 1)


@pixel_features.mistake("Multiply only the color by ratio.")
def position_scaled_too(right: Function, colors: Array, ratio: float) -> Array:
    """All five numbers are scaled, which changes no cluster."""
    return right(colors, 1) * ratio


@pixel_features.mistake("Finish one row of the image before starting the next.")
def column_by_column(right: Function, colors: Array, ratio: float) -> Array:
    """The pixels are listed column by column."""
    return right(colors, ratio).reshape(*colors.shape[:2], 5).transpose(1, 0, 2).reshape(-1, 5)


def _is_usable(colors: Array, compactness: float) -> bool:
    return compactness > 0 and bool(np.ptp(colors, axis=(0, 1)).any())


@exercise(
    draw=lambda dice, size: (dice.lab(*dice.shape(size)), dice.pick(0.01, 0.1, 1.0, 2.0)),
    valid=_is_usable,
    parts=[Part("ratio", Numbers(absolute=0))],
    keeps=("colors",),
    hints=[
        "colors.reshape(-1, 3) has one column for each channel.",
        "std(axis=0, ddof=1) gives the three deviations, dividing by N - 1. Take the largest.",
        "The longer side is max(colors.shape[:2]). Leave out the 3.",
    ],
)
def scaling_ratio(colors: Array, compactness: float, copy: Function = real) -> float:
    spread = copy(whole_image.largest_deviation)(colors)
    return copy(whole_image.scaling_ratio)(colors.shape, spread, compactness)


scaling_ratio.knows("population-deviation", fix="Divide the sum of squares by N - 1: give std ddof=1.")
scaling_ratio.knows("compactness-inverted")


@scaling_ratio.mistake("Take each channel's deviation on its own, and then the largest of the three.")
def channels_pooled(right: Function, colors: Array, compactness: float) -> float:
    """One standard deviation is taken over all three channels together."""
    return whole_image.scaling_ratio(colors.shape, colors.std(ddof=1), compactness)


@scaling_ratio.mistake("Use max(colors.shape[:2]).")
def channels_as_a_side(right: Function, colors: Array, compactness: float) -> float:
    """The 3 in the shape is taken for a side of the image."""
    return right(colors, compactness) * max(colors.shape) / max(colors.shape[:2])


def _small_image(dice: Dice, size: int) -> tuple[Array, int, float]:
    """On so few pixels, color counts only at a low compactness."""
    return dice.lab(*dice.shape(size + 1)), dice.integer(2, size + 1), dice.pick(0.02, 0.05, 0.1, 1.0)


def _states(colors: Array, n: int, compactness: float, copy: Function = real) -> Iterator[State]:
    return copy(whole_image.slic_global)(colors, scaling_ratio.right(colors, compactness, copy), n, 10)


@exercise(
    draw=_small_image,
    valid=lambda colors, n, compactness: 2 <= n <= colors[..., 0].size and _is_usable(colors, compactness),
    clear=lambda *args: is_clear(_states(*args)),
    parts=LABELS,
    may_use=("lloyd",),
    hints=[
        "There are four steps: the ratio, the points, the starting centers, and segedu.lloyd.",
        "np.rint gives floats, counted from 1. To index with them, use .astype(int) - 1.",
        "The centers are points[those indices]. Reshape the labels that come back to colors.shape[:2].",
    ],
)
def slic_global(colors: Array, n: int, compactness: float, copy: Function = real) -> Array:
    *_, last = _states(colors, n, compactness, copy)
    return last.labels.reshape(colors.shape[:2])


slic_global.knows("starts-truncated", "compactness-inverted")


@slic_global.mistake("Reshape the labels to H×W.")
def labels_left_flat(right: Function, *args: Any) -> Array:
    """The labels are one long row."""
    return right(*args).ravel()
