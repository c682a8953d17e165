"""Mistakes in k-means, and in the superpixels that are plain k-means."""

from typing import Any

import numpy as np

from segedu.clustering import reference as clustering
from segedu.clustering.reference import Centers, Labels, Points
from segedu.color.api import colors_in
from segedu.mistakes.mistake import WITH_LLOYD, mistake
from segedu.mistakes.sandbox import Function
from segedu.runtime import exact
from segedu.runtime.random import MASK, SplitMix64
from segedu.superpixels.whole_image import reference as whole_image

KMEANS, GLOBAL = ("kmeans",), ("slic_global",)


@mistake(clustering.assign, WITH_LLOYD, "Replace the best center only for a distance that is <, not <=.")
def last_center_wins(right: Function, points: Points, centers: Centers) -> Labels:
    """Of equally near centers, the last wins."""
    return len(centers) - 1 - right(points, centers[::-1])


@mistake(clustering.squared_distance, WITH_LLOYD, "Add the squares of the differences.")
def manhattan_distance(right: Function, points: Points, center: np.ndarray) -> np.ndarray:
    """Distance is the sum of absolute differences."""
    return np.abs(np.subtract(points, center, dtype=np.promote_types(points.dtype, np.float32))).sum(axis=-1)


@mistake(clustering.update, WITH_LLOYD, "Keep the centers as floats, and divide as floats.")
def integer_means(right: Function, *args: Any) -> Centers:
    """The centers are cut down to whole numbers."""
    return np.trunc(right(*args))


@mistake(clustering.update, KMEANS, "Retire a center that has no points: it never wins again.")
def empty_cluster_at_zero(right: Function, points: Points, labels: Labels, *rest: Any) -> Centers:
    """A center with no points moves to zero, and can win points there."""
    centers = right(points, labels, *rest)
    return np.where(np.isin(range(len(centers)), labels)[:, None], centers, 0)


@mistake(
    clustering.lloyd, WITH_LLOYD, "Make at most max_iter assignments, and return the labels of the last."
)
def one_round_too_many(right: Function, *args: Any) -> Any:
    """The loop runs max_iter + 1 times."""
    *start, max_iter = args
    return right(*start, max_iter + 1)


@mistake(clustering.lloyd, WITH_LLOYD, "Compare with a copy of the previous labels, not with the same array.")
def stops_at_once(right: Function, points: Points, centers: Centers, max_iter: int) -> Any:
    """The loop ends after its first round."""
    return right(points, centers, 1)


@mistake(exact.lottery_tickets, KMEANS, "Weigh each pixel by its squared distance: take no root.")
def unsquared_lottery(right: Function, chances: np.ndarray) -> np.ndarray:
    """k-means++ draws in proportion to distance, not squared distance."""
    return right(np.sqrt(chances))


@mistake(SplitMix64.below, KMEANS, "Multiply the draw by the limit in 128 bits, and keep the high 64.")
def draw_by_remainder(right: Function, random: SplitMix64, limit: int) -> int:
    """A random number is brought into range with %."""
    return random.next() % limit


@mistake(SplitMix64.__init__, KMEANS, "Read the seed straight into an unsigned 64-bit integer, or a BigInt.")
def seed_read_as_double(right: Function, random: SplitMix64, seed: int) -> None:
    """The seed passes through a float64, which loses the last digits of a large one."""
    right(random, int(float(seed)) & MASK)


@mistake(whole_image.standard_deviation, GLOBAL, "Divide the sum of squares by N - 1, as R's sd does.")
def population_deviation(right: Function, values: np.ndarray) -> float:
    """The standard deviation divides by N."""
    return right(values) * np.sqrt((values.size - 1) / values.size)


@mistake(
    whole_image.scaling_ratio, GLOBAL, "Divide the ratio by compactness: more of it makes color count less."
)
def compactness_inverted(right: Function, shape: tuple[int, ...], sd: float, compactness: float) -> float:
    """Color is multiplied by compactness."""
    return right(shape, sd, 1 / compactness)


@mistake(whole_image.initial_pixels, GLOBAL, "Round halves to even, with rint rather than round.")
def halves_rounded_up(right: Function, n_pixels: int, n: int) -> np.ndarray:
    """A starting position that falls on a half is always rounded up."""
    return np.floor(np.linspace(1, n_pixels, n) + 0.5).astype(np.int64) - 1


@mistake(whole_image.initial_pixels, GLOBAL, "Round each starting position to the nearest pixel.")
def starts_truncated(right: Function, n_pixels: int, n: int) -> np.ndarray:
    """Starting positions are rounded down."""
    return np.linspace(1, n_pixels, n).astype(np.int64) - 1


@mistake(colors_in, GLOBAL, "If R = G = B everywhere, use that one value, scaled to 0..1.")
def gray_through_lab(right: Function, space: str, pixels: np.ndarray, backend: str) -> np.ndarray:
    """A gray image is converted to CIELAB like any other."""
    return right("lab" if space == "gray" else space, pixels, backend)
