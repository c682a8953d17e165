"""SLIC as plain k-means on position and color, after Simon Barthelmé's version for R's imager."""

from collections.abc import Generator

import numpy as np

from segedu.clustering.reference import Fit, Points, State, lloyd
from segedu.runtime.exact import ordered_sum, to_grid

SMALLEST_SPREAD = 1e-3  # keeps the ratio finite on a flat image


def standard_deviation(values: np.ndarray) -> float:
    """The sample standard deviation. That of a single value is 0."""
    mean = ordered_sum(values) / values.size
    return float(np.sqrt(ordered_sum(np.square(values - mean)) / max(values.size - 1, 1)))


def largest_deviation(colors: np.ndarray) -> float:
    return max(standard_deviation(colors[..., channel].ravel()) for channel in range(colors.shape[-1]))


def scaling_ratio(shape: tuple[int, ...], deviation: float, compactness: float) -> float:
    """What to multiply color by, so that it counts for about as much as position."""
    position_spread, color_spread = 0.28 * max(shape[:2]), max(deviation, SMALLEST_SPREAD)
    return (position_spread / color_spread) / (10 * compactness)


def pixel_features(colors: np.ndarray, ratio: float) -> Points:
    """One point for each pixel, in row order: x and y, counted from 1, then scaled color."""
    y, x = np.nonzero(~np.isnan(colors[..., 0]))  # outside the mask, colors are NaN
    return to_grid([x + 1, y + 1, *(colors[y, x] * ratio).T])


def initial_pixels(n_pixels: int, n: int) -> np.ndarray:
    """n pixels evenly spaced in row order. They form a grid only by luck."""
    return np.rint(np.linspace(1, n_pixels, n)).astype(np.int64) - 1


def slic_global(colors: np.ndarray, ratio: float, n: int, max_iter: int) -> Generator[State, None, Fit]:
    points = pixel_features(colors, ratio)
    centers = points[initial_pixels(len(points), n)].astype(np.float64)
    return (yield from lloyd(points, centers, max_iter))
