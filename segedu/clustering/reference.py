"""k-means by Lloyd's algorithm (1982), started by k-means++ (Arthur and Vassilvitskii, 2007).

Each `yield` hands a snapshot to whoever is watching. You can skip those lines.
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from segedu.color.reference import colors
from segedu.runtime.exact import draw, lottery_tickets, ordered_sum, to_grid
from segedu.runtime.random import SplitMix64
from segedu.segmentation.reference import means_by_label, sum_of_squares

Points = np.ndarray  # N×D: float32 from `to_grid` for pixels, and any float64 otherwise
Centers = np.ndarray  # K×D float64
Labels = np.ndarray  # N indices into the centers


class Fit(NamedTuple):
    labels: Labels
    centers: Centers
    n_iter: int
    converged: bool


class State(NamedTuple):
    """Lloyd's algorithm just after one of its two moves."""

    phase: str  # "assign" or "update"
    iteration: int  # from 1
    points: Points
    labels: Labels
    centers: Centers

    @property
    def inertia(self) -> float:
        """The cost, which both moves lower."""
        return sum_of_squares(self.points, self.labels, self.centers)


def squared_distance(points: Points, center: np.ndarray) -> np.ndarray:
    """From each point to one center, in the points' precision."""
    return ordered_sum(np.square(points - center.astype(points.dtype)))


def assign(points: Points, centers: Centers) -> Labels:
    """Give each point to its nearest center. Of equally near centers, the first wins."""
    labels = np.zeros(len(points), np.int32)
    best = np.full(len(points), np.inf, points.dtype)
    for index, center in enumerate(centers):
        distance = squared_distance(points, center)
        closer = distance < best
        labels[closer], best[closer] = index, distance[closer]
    return labels


def update(points: Points, labels: Labels, n_clusters: int) -> Centers:
    """Move each center to the mean of its points. One with no points becomes NaN, and never wins again."""
    return means_by_label(points, labels, n_clusters)


def lloyd(points: Points, centers: Centers, max_iter: int) -> Generator[State, None, Fit]:
    """Assign and update in turn, until no point changes its cluster."""
    labels = np.full(len(points), -1)
    for iteration in range(1, max_iter + 1):
        previous, labels = labels, assign(points, centers)
        yield State("assign", iteration, points, labels, centers)
        if np.array_equal(labels, previous):
            return Fit(labels, centers, iteration, converged=True)
        centers = update(points, labels, len(centers))
        yield State("update", iteration, points, labels, centers)
    return Fit(labels, centers, max_iter, converged=False)


def choose_centers(points: Points, n_clusters: int, random: SplitMix64) -> Centers:
    """k-means++: draw any point, then each next one with a chance in proportion to D(x)².

    D(x) is the distance from x to the nearest center so far. Once all are 0, no more can be drawn.
    """
    centers = [points[random.below(len(points))]]  # step 1a: all points have the same chance
    d_squared = squared_distance(points, centers[0])
    while len(centers) < n_clusters and d_squared.any():
        centers.append(points[draw(lottery_tickets(d_squared), random)])  # step 1b: D(x)² / Σ D²
        d_squared = np.minimum(d_squared, squared_distance(points, centers[-1]))
    return np.array(centers, np.float64)


def random_centers(points: Points, n_clusters: int, random: SplitMix64) -> Centers:
    """Draw points with equal chances, but never one that equals a center so far."""
    centers, unused = list[np.ndarray](), np.ones(len(points), bool)
    while len(centers) < n_clusters and unused.any():
        centers.append(points[draw(unused, random)])  # each True is one lottery ticket
        unused &= squared_distance(points, centers[-1]) > 0
    return np.array(centers, np.float64)


def kmeans(
    pixels: np.ndarray, n_clusters: int, space: str, init: str | Centers, seed: int, max_iter: int
) -> Generator[State, None, Fit]:
    """Cluster a list of pixels by color alone. `init` is the starting centers, or a way to draw them."""
    points = to_grid(list(colors(pixels, space).T))  # the colors, rounded a little so that sums are exact
    if isinstance(init, str):
        start = {"k-means++": choose_centers, "random": random_centers}[init]
        init = start(points, n_clusters, SplitMix64(seed))
    return (yield from lloyd(points, init, max_iter))
