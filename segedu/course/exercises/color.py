"""Lesson 1: distances between colors, and CIELAB."""

from typing import Any

import numpy as np
from numpy import ndarray as Array

from segedu.color import reference as color
from segedu.course.exercises.answers import FLOAT_ARRAY, Numbers, Part
from segedu.course.exercises.dice import Dice
from segedu.course.exercises.exercise import lesson, real
from segedu.graph.edges.reference import edge_weights
from segedu.mistakes.sandbox import Function

exercise = lesson("01-color")
FINE = Numbers(absolute=1e-5)


@exercise(
    draw=lambda dice, size: tuple(dice.integers(0, 51, 2, 3).astype(np.uint8) * 5),
    valid=lambda a, b: len(a) == len(b) == 3,
    symmetric=True,
    parts=[Part("distance")],
    hints=[
        "This is Pythagoras in three dimensions: differences, squares, a sum and a root.",
        "Try np.uint8(10) - np.uint8(20). A uint8 cannot be negative, or above 255.",
        "Start with difference = a.astype(float) - b.",
    ],
)
def rgb_distance(a: Array, b: Array, copy: Function = real) -> Any:
    return copy(edge_weights)(np.array([a, b], float), 0, 1)


rgb_distance.knows("uint8-wraparound")


@rgb_distance.another_form
def wrapped_twice(right: Function, a: Array, b: Array) -> Any:
    return np.sqrt(float(np.square(a - b).sum()))


@rgb_distance.mistake("Take the square root.")
def root_forgotten(right: Function, a: Array, b: Array) -> Any:
    """The result is the squared distance."""
    return right(a, b) ** 2


rgb_distance.knows(
    "manhattan-distance", directly=True, fix="Add the squared differences, then take the root."
)


def _shares(dice: Dice, size: int) -> tuple[Array]:
    """Values on both sides of each curve's knee, in arrays of one to three dimensions."""
    shape = [(1,), (2,), (2, 3), (1, 2, 3)][min(size - 1, 3)]
    options = np.array([0, 0.002, 0.005, 0.008, 0.01, 0.02, 0.04, 0.05, 0.1, 0.2, 0.5, 0.8, 1])
    return (options[dice.integers(0, len(options) - 1, *shape)],)


@exercise(
    draw=_shares,
    parts=[Part("light", FINE)],
    form=FLOAT_ARRAY,
    hints=[
        "There are two formulas, and each element of v needs one or the other.",
        "np.where(condition, a, b) takes a where the condition holds, and b elsewhere.",
        "Return np.where(v <= 0.04045, v / 12.92, ...), with the power in the last place.",
    ],
)
def to_linear(v: Array, copy: Function = real) -> Array:
    return copy(color.to_linear)(v)


to_linear.knows("no-gamma", fix="Apply the two formulas in the docstring.")
to_linear.knows("plain-gamma")


@to_linear.mistake("Use v / 12.92 up to 0.04045.")
def power_everywhere(right: Function, v: Array) -> Array:
    """The power is used even for the darkest values."""
    return ((v + 0.055) / 1.055) ** 2.4


@to_linear.mistake("The line is for the dark values, and the power for the rest.")
def branches_swapped(right: Function, v: Array) -> Array:
    """Each formula is used where the other belongs."""
    return power_everywhere(right, v) + v / 12.92 - right(v)


@exercise(
    draw=_shares,
    parts=[Part("curve", FINE)],
    form=FLOAT_ARRAY,
    hints=[
        "It has the same form as to_linear: one formula below a knee, and another above.",
        "np.cbrt is the cube root. If you use **, mind that t ** 1 / 3 means (t ** 1) / 3.",
        "Return np.where(t > 216 / 24389, np.cbrt(t), ...), with the line in the last place.",
    ],
)
def lab_curve(t: Array, copy: Function = real) -> Array:
    return copy(color.lab_curve)(t)


lab_curve.knows("no-straight-segment")
lab_curve.knows("integer-curve-offset", fix="Add 4 / 29, with / and not //.")


@lab_curve.mistake("Write np.cbrt(t), or t ** (1 / 3) with the brackets.")
def third_for_cube_root(right: Function, t: Array) -> Array:
    """t ** 1 / 3 is a third of t, not its cube root."""
    return np.where(t > color.KNEE, t / 3, right(t))


@exercise(
    draw=lambda dice, size: (
        dice.integers(0, dice.pick(20, 255, 255), *dice.shape((size + 1) // 2), 3).astype(np.uint8),
    ),
    parts=[Part("Lab", Numbers(absolute=0.02))],  # room for the constants as other books round them
    hints=[
        "Test as you go on white, [[[255, 255, 255]]]: its light is 1, 1, 1, and its Lab is 100, 0, 0.",
        "light @ RGB_TO_XYZ.T mixes every pixel at once. Mind the .T.",
        "With f = lab_curve(xyz / WHITE), fx is f[..., 0]. Join L*, a* and b* with np.stack(..., axis=-1).",
    ],
)
def rgb_to_lab(image: Array, copy: Function = real) -> Array:
    return copy(color.rgb_to_lab)(image)


rgb_to_lab.knows("no-gamma", "plain-gamma", "divided-by-256", "no-white-point", "no-straight-segment")


def _lab_of_light(light: Array, matrix: Array) -> Array:
    """The reference's own roots hold only up to 1, and a mistake can go far past that."""
    t = light @ matrix.T / color.WHITE
    fx, fy, fz = np.moveaxis(np.where(t > 1, np.cbrt(t), color.lab_curve(t)), -1, 0)
    return np.stack([116 * fy - 16, 500 * (fx - fy), 200 * (fy - fz)], axis=-1)


@rgb_to_lab.mistake("Each row of RGB_TO_XYZ gives one of X, Y and Z, so write light @ RGB_TO_XYZ.T.")
def matrix_transposed(right: Function, image: Array) -> Array:
    """The matrix is applied by columns."""
    return _lab_of_light(color.to_linear(image / 255), color.RGB_TO_XYZ.T)


@rgb_to_lab.mistake("Divide the image by 255 first.")
def levels_not_scaled(right: Function, image: Array) -> Array:
    """Values in 0..255 go into a formula for 0..1."""
    return _lab_of_light(power_everywhere(right, image) * (image > 0), color.RGB_TO_XYZ)


@rgb_to_lab.mistake("Stack the three channels with axis=-1.")
def channels_first(right: Function, image: Array) -> Array:
    """The result is 3×H×W."""
    return np.moveaxis(right(image), -1, 0)
