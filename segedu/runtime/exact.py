"""Ordinary arithmetic, done so that every computer gets the same last bit.

You need none of this to understand the algorithms: each function's first line says what it computes.
It is here because one bit can decide which of two centers is nearer, and so change a label. All computers
round + - * / and √ alike. They differ in three other things:

- Powers and roots come from a math library. Here they are a fixed number of those five operations.
- A sum depends on the order of adding. Here the order is fixed, or else the numbers are first put on a
  grid on which no sum needs rounding.
- A random draw with fractional chances needs such a sum. Here chances are whole numbers of tickets.
"""

import functools
import math
from collections.abc import Sequence

import numpy as np

from segedu.runtime.random import SplitMix64

Values = np.ndarray  # one number per pixel
Triple = tuple[Values, Values, Values]

# Roots and powers


def cube_root(t: Values) -> Values:
    """t ** (1/3). Three steps of Halley's method give 13 digits for t from 0.008 to 1."""
    y = 0.25 + 0.75 * t
    for _ in range(3):
        cube = y * y * y
        y = y * ((cube + t) + t) / ((cube + t) + cube)
    return y


def power_2_4(x: Values) -> Values:
    """x ** 2.4, as x² times the fifth root of x². Twelve steps of Newton's method find that root."""
    square, y = x * x, np.ones_like(x)
    for _ in range(12):
        y = (4 * y + square / ((y * y) * (y * y))) / 5
    return square * y


def root_2_4(x: Values) -> Values:
    """x ** (1 / 2.4), as the fifth power of the twelfth root."""
    root = cube_root(np.sqrt(np.sqrt(x)))
    return root * root * root * root * root


def sixteenth_root(x: float) -> float:
    """x ** (1/16)."""
    return math.sqrt(math.sqrt(math.sqrt(math.sqrt(x))))


# Sums in a fixed order


def ordered_sum(values: np.ndarray) -> np.ndarray:
    """values.sum(axis=-1), adding from first to last."""
    if values.ndim == 1:
        return np.cumsum(values)[-1]
    return functools.reduce(np.add, (values[..., i] for i in range(values.shape[-1])))


def mix(weights: np.ndarray, r: Values, g: Values, b: Values) -> Values:
    """weights · (r, g, b), for weights that add up to 1. Three equal values come out just as they went in."""
    return g + (weights[0] * (r - g) + weights[2] * (b - g))


def matrix_times(matrix: np.ndarray, r: Values, g: Values, b: Values) -> Triple:
    """matrix @ (r, g, b), for a 3×3 matrix whose rows each add up to 1."""
    return mix(matrix[0], r, g, b), mix(matrix[1], r, g, b), mix(matrix[2], r, g, b)


def inverse(matrix: np.ndarray) -> np.ndarray:
    """np.linalg.inv(matrix), for 3×3, by Cramer's rule."""
    x, y, z = matrix
    cofactors = np.stack([np.cross(y, z), np.cross(z, x), np.cross(x, y)], axis=1)
    return cofactors / ordered_sum(x * cofactors[:, 0])


# Sums in any order


def rounded(values: np.ndarray, step: float) -> np.ndarray:
    """`values`, each rounded to a multiple of `step`, a power of two. Sums of those need no rounding."""
    return np.rint(values / step) * step


def grid_step(largest: float) -> float:
    """The finest power of two whose multiples, up to `largest`, all fit in float32's 24 bits."""
    _, exponent = math.frexp(largest)
    return math.ldexp(1, exponent - 24)


def to_grid(columns: Sequence[np.ndarray]) -> np.ndarray:
    """np.column_stack(columns) in float32, each column rounded to a binary grid, where its sums are exact."""
    points = np.empty((columns[0].size, len(columns)), np.float32, order="F")
    for index, column in enumerate(columns):
        points[:, index] = rounded(column, grid_step(float(np.abs(column).max()))).ravel()
    return points


# Random draws


def lottery_tickets(chances: np.ndarray) -> np.ndarray:
    """Whole numbers in proportion to `chances`. Any chance above 0 gets at least one ticket."""
    return np.ceil(chances * 2**16).astype(np.int64)


def draw(tickets: np.ndarray, random: SplitMix64) -> int:
    """A random index, each with a probability in proportion to its tickets."""
    so_far = np.cumsum(tickets)
    return int(np.searchsorted(so_far, random.below(int(so_far[-1])), side="right"))
