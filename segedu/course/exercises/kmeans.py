"""Lesson 2: Lloyd's algorithm and k-means++."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy import ndarray as Array

from segedu.clustering import reference as clustering
from segedu.course.exercises.answers import FLOAT_ARRAY, INT_ARRAY, Part, one_of_two
from segedu.course.exercises.dice import Dice
from segedu.course.exercises.exercise import Exercise, lesson, real
from segedu.mistakes.sandbox import Function
from segedu.segmentation.reference import sum_of_squares
from segedu.superpixels import reference as superpixels

exercise = lesson("02-kmeans")
MARGIN = 1e-4  # distances nearer to each other than this share could be ordered either way by rounding


def points_and_centers(dice: Dice, size: int) -> tuple[Array, Array]:
    n_dimensions, top = (size + 1) // 2, dice.pick(3, 9)  # few values make many ties
    points = dice.floats(0, top, dice.integer(size, 3 * size), n_dimensions)
    centers, scale = dice.floats(0, top, dice.integer(1, min(size + 1, 4)), n_dimensions), dice.scale(size)
    return scale * points, scale * centers


def _labeled_points(dice: Dice, size: int) -> tuple[Array, Array, Array]:
    points, centers = points_and_centers(dice, size)
    return points, dice.integers(0, len(centers) - 1, len(points)), centers


def labels_fit(values: Array, labels: Array, centers: Array) -> bool:
    return labels.max() < len(centers)


def _distances(points: Array, centers: Array) -> Array:
    """K×N, squared."""
    return np.array([clustering.squared_distance(points, center) for center in centers])


def nearly_nearest(distances: Array) -> Array:
    """For each center along the first axis, where it is the nearest or within rounding of that."""
    return np.isfinite(distances) & (distances <= distances.min(axis=0) * (1 + MARGIN) + 1e-9)


def is_clear(states: Iterable[clustering.State]) -> bool:
    """Whether a run of Lloyd's algorithm meets no tie and no empty cluster."""
    return all(
        (nearly_nearest(_distances(state.points, state.centers)).sum(axis=0) == 1).all()
        for state in states
        if state.phase == "assign" or np.isnan(state.centers).any()
    )


def nearest_centers(points: Array, centers: Array, copy: Function = real) -> Array:
    return copy(clustering.assign)(points, centers)


def add_assignment_mistakes(assignment: Exercise) -> None:
    assignment.knows("last-center-wins", "manhattan-distance")

    @assignment.mistake("Keep the smallest distance: argmin, not argmax.")
    def farthest_center(right: Function, points: Array, centers: Array) -> Array:
        """Each point goes to its farthest center."""
        return _distances(points, centers).argmax(axis=0)

    @assignment.mistake("There is one label for each point: take the minimum over the centers.")
    def nearest_point(right: Function, points: Array, centers: Array) -> Array:
        """It finds each center's nearest point."""
        return right(centers, points)

    @assignment.mistake("Square each difference first, and add them after.")
    def square_of_sum(right: Function, points: Array, centers: Array) -> Array:
        """The differences are added before they are squared, so they can cancel."""
        return right(points.sum(axis=1, keepdims=True), centers.sum(axis=1, keepdims=True))


@exercise(
    draw=points_and_centers,
    parts=[Part("labels")],
    form=INT_ARRAY,
    keeps=("points", "centers"),
    hints=[
        "Find every point's distance to every center. Squared distances will do: they have the same order.",
        "points[:, None, :] - centers[None, :, :] is N×K×D. Square it, and add along the last axis.",
        "On that N×K table, argmin(axis=1) gives each point's nearest center, and the first in a tie.",
    ],
)
def assign(points: Array, centers: Array, copy: Function = real) -> Array:
    return nearest_centers(points, centers, copy)


add_assignment_mistakes(assign)


def add_update_mistakes(moving: Exercise) -> None:
    def is_empty(labels: Array, centers: Array) -> Array:
        return np.bincount(labels.ravel(), minlength=len(centers))[:, None] == 0

    moving.knows("integer-means", directly=True)
    moving.knows("empty-cluster-at-zero", directly=True, fix="Leave a center that has no points where it is.")

    @moving.mistake("Take a mean only if the cluster has points. Otherwise keep the old center.")
    def mean_of_nothing(right: Function, values: Array, labels: Array, centers: Array) -> Array:
        """A center with no points becomes NaN."""
        return right(values, labels, np.nan * centers)

    @moving.mistake("Give mean axis=0, to get one mean for each coordinate.")
    def mean_without_axis(right: Function, values: Array, labels: Array, centers: Array) -> Array:
        """All of a cluster's coordinates are averaged into one number."""
        means = right(values, labels, centers).mean(axis=1, keepdims=True)
        return np.where(is_empty(labels, centers), centers, means)


@exercise(
    draw=_labeled_points,
    valid=labels_fit,
    aligned=("points", "labels"),
    parts=[Part("new centers")],
    form=FLOAT_ARRAY,
    keeps=("points", "labels"),
    hints=[
        "Start from a copy of centers, and deal with one cluster at a time.",
        "points[labels == j] holds the points of cluster j. It may have no rows.",
        "If it has any, the new center j is its mean(axis=0).",
    ],
)
def update(points: Array, labels: Array, centers: Array) -> Array:
    return superpixels.update(points, labels, centers)


add_update_mistakes(update)


@exercise(
    draw=_labeled_points,
    valid=labels_fit,
    aligned=("points", "labels"),
    parts=[Part("inertia")],
    hints=[
        "A point's own center is the one that its label names, which need not be the nearest.",
        "centers[labels] is N×D: each point's own center.",
        "Subtract that from points, square, and add up everything.",
    ],
)
def inertia(points: Array, labels: Array, centers: Array) -> float:
    return sum_of_squares(points, labels, centers)


@inertia.mistake("Take no square root.")
def distances_not_squared(right: Function, points: Array, labels: Array, centers: Array) -> float:
    """It adds up distances, not their squares."""
    return np.linalg.norm(points - centers[labels], axis=1).sum()


@inertia.mistake("Add the squared distances, and do not divide.")
def mean_for_sum(right: Function, points: Array, labels: Array, centers: Array) -> float:
    """It is the mean over the points."""
    return right(points, labels, centers) / len(points)


@inertia.mistake("Measure to centers[labels].")
def labels_ignored(right: Function, points: Array, labels: Array, centers: Array) -> float:
    """Each point is measured to its nearest center, whatever its label."""
    return right(points, clustering.assign(points, centers), centers)


def _start(dice: Dice, size: int) -> tuple[Array, Array, int]:
    """The centers start bunched at one end, so that they have far to go."""
    points = dice.floats(0, 20 * size, 3 * size + 1, dice.integer(1, min(size, 3)))
    first = np.argsort(points[:, 0], kind="stable")[: dice.integer(2, 2 + size // 3)]
    return points, points[first], dice.pick(1, 2, 3, 20)


@exercise(
    draw=_start,
    valid=lambda points, centers, max_iter: max_iter >= 1,
    clear=lambda *args: is_clear(clustering.lloyd(*args)),
    parts=[Part("labels", pick=one_of_two(0)), Part("centers", pick=one_of_two(1))],
    hints=[
        "One round is your assign and then your update. Repeat it in a `for` loop over range(max_iter).",
        "Keep the last round's labels. If np.array_equal says that the new ones are the same, break.",
        "Start with labels = None. After the loop, return labels, centers, without assigning once more.",
    ],
)
def lloyd(points: Array, centers: Array, max_iter: int, copy: Function = real) -> tuple[Array, Array]:
    *_, last = copy(clustering.lloyd)(points, centers, max_iter)
    return last.labels, last.centers


lloyd.knows("one-round-too-many", "manhattan-distance", "integer-means")
lloyd.knows(
    "stops-at-once", fix="Compare with a copy of the previous labels, and return only after the loop."
)


@lloyd.mistake("Stop after max_iter rounds, even if labels are still changing.")
def max_iter_ignored(right: Function, points: Array, centers: Array, max_iter: int) -> Any:
    """The loop always runs until nothing changes."""
    return right(points, centers, 1000)


@lloyd.mistake("Return the labels from which the last centers were computed.")
def assigned_once_more(right: Function, points: Array, centers: Array, max_iter: int) -> Any:
    """The points are assigned again after the last update."""
    _, centers = right(points, centers, max_iter)
    return clustering.assign(points, centers), centers


@lloyd.mistake("Keep what update returns: centers = update(points, labels, centers).")
def centers_never_move(right: Function, points: Array, centers: Array, max_iter: int) -> Any:
    """The starting centers are used in every round."""
    return clustering.assign(points, centers), centers


@lloyd.mistake("Return labels, centers.")
def results_swapped(right: Function, *args: Any) -> Any:
    """The centers come first."""
    return right(*args)[::-1]


def _shares(weights: Array) -> Array:
    return weights / weights.sum()


@exercise(
    draw=points_and_centers,
    valid=lambda points, centers: _distances(points, centers).min(axis=0).any(),
    parts=[Part("chances")],
    hints=[
        "Start from the same N×K table of squared distances as in assign.",
        "This time you need each row's smallest value, not where it is.",
        "Divide those N values by their sum.",
    ],
)
def seeding_chances(points: Array, centers: Array, copy: Function = real) -> Array:
    nearest = _distances(points, centers).min(axis=0)
    return _shares(copy(clustering.lottery_tickets)(100 * nearest / nearest.max()))  # in the range of colors


seeding_chances.knows("unsquared-lottery")


@seeding_chances.mistake("Divide by the sum.")
def chances_not_scaled(right: Function, points: Array, centers: Array) -> Array:
    """The chances do not add up to 1."""
    return _distances(points, centers).min(axis=0)


@seeding_chances.mistake("Only the nearest center counts: take the minimum over the centers.")
def all_centers_count(right: Function, points: Array, centers: Array) -> Array:
    """The squared distances to all the centers are added."""
    return _shares(_distances(points, centers).sum(axis=0))
