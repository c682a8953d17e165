"""Lesson 4: SLIC's grid, windows and distance."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import ndarray as Array

from segedu.course.exercises import kmeans
from segedu.course.exercises.answers import FLOAT_ARRAY, INT_ARRAY, LABELS, Indices, Part, whole
from segedu.course.exercises.dice import Dice
from segedu.course.exercises.exercise import lesson, real
from segedu.mistakes.sandbox import Function
from segedu.superpixels import grid
from segedu.superpixels import reference as superpixels

exercise = lesson("04-slic")
WINDOW_MISTAKES = ("window-off-by-one", "window-too-small", "window-too-large")


def _tiled(dice: Dice, size: int) -> tuple[int, int, int]:
    spacing, (rows, columns) = dice.integer(1, size + 1), dice.shape((size + 1) // 2)
    return rows * spacing, columns * spacing, spacing


def _tiles_evenly(height: int, width: int, spacing: int) -> bool:
    return min(height, width, spacing) > 0 and height % spacing == width % spacing == 0


def _cells(height: int, width: int, spacing: int) -> Array:
    return grid.grid_cells(height, width, height * width // spacing**2)


@exercise(
    draw=_tiled,
    valid=_tiles_evenly,
    parts=[Part("seeds")],
    form=whole,
    hints=[
        "Work out one row on paper. With S = 3 the middles are 1, 4, 7; with S = 4 they are 1, 5, 9.",
        "The first middle is (S - 1) // 2, and the others follow at steps of S.",
        "Loop over range((S - 1) // 2, height, S), and inside it over the same for width.",
    ],
)
def grid_seeds(height: int, width: int, spacing: int, copy: Function = real) -> Array:
    return copy(grid.middles)(_cells(height, width, spacing))


grid_seeds.knows("seeds-off-center", fix="The first middle is (S - 1) // 2, not S // 2.")


@grid_seeds.mistake("Start (S - 1) // 2 pixels in from the top and from the left.")
def seeds_in_corners(right: Function, *args: int) -> Array:
    """Each seed is at its cell's top left corner."""
    return _cells(*args)[:, ::2]


@grid_seeds.mistake("Give each seed's row first.")
def column_before_row(right: Function, *args: int) -> Array:
    """Each seed is (column, row)."""
    return right(*args)[:, ::-1]


@grid_seeds.mistake("Put the loop over rows outside the loop over columns.")
def column_by_column(right: Function, height: int, width: int, spacing: int) -> Array:
    """The seeds are listed column by column."""
    return right(width, height, spacing)[:, ::-1]


def _center_in_image(dice: Dice, size: int) -> tuple[float, float, float, int, int]:
    height, width = dice.shape(3 * size + 1)
    row, column = (dice.integer(0, 4 * (side - 1)) / 4 for side in (height, width))
    return row, column, dice.integer(2, 2 + size) / 2, height, width


@exercise(
    draw=_center_in_image,
    valid=lambda row, column, spacing, height, width: (
        spacing >= 1 and row + 1 <= height and column + 1 <= width
    ),
    parts=[Part("window", Indices())],
    hints=[
        "Take the rows alone. With row = 4.5 and S = 2, they are those from 2.5 to 6.5: 3, 4, 5 and 6.",
        "The first is int(np.ceil(row - S)), and the last int(np.floor(row + S)). A slice ends one later.",
        "Clip with max(0, ...) and min(height, ...), since a negative index would count from the far end.",
    ],
)
def window(row: float, column: float, spacing: float, height: int, width: int, copy: Function = real) -> Any:
    rows, columns = copy(superpixels.window)(np.array([row, column]), spacing)
    return rows.start, min(rows.stop, height), columns.start, min(columns.stop, width)


window.knows("window-off-by-one", fix="A slice leaves out its end, so end it at floor(center + S) + 1.")
window.knows("window-too-small", "window-too-large", "x-and-y-swapped")


@window.mistake("Round the start up, with ceil: the row before it is more than S away.")
def start_rounded_down(right: Function, row: float, column: float, spacing: float, *shape: int) -> Any:
    """The window starts at floor(center - S)."""
    _, bottom, _, end = right(row, column, spacing, *shape)
    return max(int(row - spacing), 0), bottom, max(int(column - spacing), 0), end


@window.mistake("Keep top and left at least 0, bottom at most height, and right at most width.")
def window_not_clipped(right: Function, row: float, column: float, spacing: float, *shape: int) -> Any:
    """The window hangs over the image's edge."""
    return np.subtract(right(row + 100, column + 100, spacing, 1000, 1000), 100)


@window.mistake("End at most at height and width: a slice leaves out its end already.")
def last_row_lost(right: Function, row: float, column: float, spacing: float, height: int, width: int) -> Any:
    """The window never holds the image's last row or column."""
    return right(row, column, spacing, height - 1, width - 1)


def _features(lab: Array) -> Array:
    return np.dstack([*np.indices(lab.shape[:2]), lab])


def _is_scene(features: Array, labels: Array, centers: Array) -> bool:
    """Whether each pixel holds its own position, and the centers are in the image."""
    inside = (centers[:, :2] + 1 <= labels.shape).all()
    return inside and labels.max() < len(centers) and np.array_equal(features, _features(features[..., 2:]))


def _scene(dice: Dice, size: int) -> tuple[Array, Array, Array]:
    """Features, labels and centers. Some have a single color, which makes ties."""
    (height, width), n, contrast = dice.shape(size), dice.integer(2, 2 + size // 2), dice.pick(0, 10, 10)
    contrast *= dice.scale(size)
    places = [dice.integers(0, 2 * (side - 1), n) / 2 for side in (height, width)]
    centers = np.column_stack([*places, contrast * dice.floats(0, 2, n, 3)])
    features = _features(contrast * dice.floats(0, 2, height, width, 3))
    return features, dice.integers(0, n - 1, height, width), centers


def _patch_and_center(dice: Dice, size: int) -> tuple[Array, Array, float, float]:
    features, _, centers = _scene(dice, (size + 1) // 2)
    return features, centers[0], dice.pick(2.0, 4.0, 2.5), dice.pick(5.0, 10.0, 20.0)


@exercise(
    draw=_patch_and_center,
    valid=lambda patch, center, spacing, compactness: len(center) == 5 and min(spacing, compactness) > 0,
    parts=[Part("D²")],
    form=FLOAT_ARRAY,
    keeps=("patch", "center"),
    hints=[
        "(patch - center) ** 2 is h×w×5: the five squared differences of every pixel.",
        "ds² is the sum of [..., :2] along the last axis, and dc² that of [..., 2:]. No root is needed.",
        "Return dc² / m² + ds² / S².",
    ],
)
def slic_distance(
    patch: Array, center: Array, spacing: float, compactness: float, copy: Function = real
) -> Any:
    return copy(superpixels.distance)(patch, center, spacing, compactness**2)


slic_distance.knows("compactness-not-squared", "distances-added")


@slic_distance.mistake("Return D² itself.")
def root_taken(right: Function, *args: Any) -> Array:
    """The result is D."""
    return np.sqrt(right(*args))


@slic_distance.mistake("Divide color by m and position by S.")
def scales_swapped(right: Function, patch: Array, center: Array, spacing: float, compactness: float) -> Array:
    """Color is divided by S, and position by m."""
    return right(patch, center, compactness, spacing)


@slic_distance.mistake("Divide the squared distances by m² and S².")
def scales_not_squared(right: Function, patch: Array, center: Array, spacing: float, m: float) -> Array:
    """The squared distances are divided by m and S themselves."""
    return right(patch, center, spacing**0.5, m**0.5)


@slic_distance.mistake("Divide it by m². Both forms choose the same centers, but the exercise asks for D².")
def in_color_units(right: Function, patch: Array, center: Array, spacing: float, compactness: float) -> Array:
    """The result is dc² + (m / S)² ds², which is m² D²."""
    return compactness**2 * right(patch, center, spacing, compactness)


def _is_clear(features: Array, labels: Array, centers: Array, spacing: float, compactness: float) -> bool:
    """Whether every tie is between equal dc and equal ds, so that it is a tie in any arithmetic."""
    distances = np.full((len(centers), *labels.shape), np.inf)
    for table, center in zip(distances, centers, strict=True):
        area = superpixels.window(center, spacing)
        table[area] = superpixels.distance(features[area], center, spacing, compactness**2)
    terms = np.stack([superpixels.squared_distances(features, center) for center in centers], axis=1)
    winners = np.take_along_axis(terms, distances.argmin(axis=0)[None, None], axis=1)
    exact = (terms == winners).all(axis=0) & (centers % 0.5 == 0).all()
    rivals = kmeans.nearly_nearest(distances)
    return bool(exact[rivals & (rivals.sum(axis=0) > 1)].all())


@exercise(
    draw=lambda dice, size: (*_scene(dice, size), dice.pick(1.0, 1.5, 2.0), dice.pick(5.0, 10.0, 20.0)),
    valid=lambda features, labels, centers, spacing, compactness: (
        _is_scene(features, labels, centers) and min(spacing, compactness) >= 1
    ),
    clear=_is_clear,
    aligned=("features", "labels"),
    parts=[Part("new labels")],
    form=INT_ARRAY,
    keeps=("features", "centers"),
    hints=[
        "Loop over the centers, not the pixels. Keep each pixel's best distance so far, starting at np.inf.",
        "For each center, cut its window out of features, and find where slic_distance is < the best so far.",
        "With area = np.s_[top:bottom, left:right], set labels[area][closer] and best[area][closer].",
    ],
)
def slic_assign(
    features: Array, labels: Array, centers: Array, spacing: float, compactness: float, copy: Function = real
) -> Array:
    return copy(superpixels.assign)(features, labels, centers, spacing, np.full(len(centers), compactness**2))


slic_assign.knows("last-window-wins", "compactness-not-squared", *WINDOW_MISTAKES)
slic_assign.knows("unseen-pixel-reset", fix="Start from a copy of labels.")


@slic_assign.mistake("Let each center look only at the pixels in its window.")
def no_windows(right: Function, features: Array, labels: Array, centers: Array, *scales: float) -> Array:
    """Every center competes for every pixel, as in plain k-means."""
    return np.argmin([slic_distance.right(features, center, *scales) for center in centers], axis=0)


@slic_assign.mistake("Where a center wins a pixel, store its distance as the new best.")
def best_not_kept(right: Function, features: Array, labels: Array, centers: Array, *scales: float) -> Array:
    """Each pixel goes to the last center that sees it, however far."""
    for index, center in enumerate(centers):
        labels[superpixels.window(center, scales[0])] = index
    return labels


@exercise(
    draw=_scene,
    valid=_is_scene,
    aligned=("features", "labels"),
    parts=[Part("new centers")],
    form=FLOAT_ARRAY,
    keeps=("features", "labels"),
    hints=[
        "This is the update of k-means. Only the shapes are new.",
        "features[labels == j] has one row of five numbers for each pixel of center j, and may have none.",
        "Start from a copy of centers. Where there are pixels, put their mean(axis=0).",
    ],
)
def slic_update(features: Array, labels: Array, centers: Array, copy: Function = real) -> Array:
    return copy(superpixels.update)(features, labels, centers)


slic_update.knows("integer-positions")
kmeans.add_update_mistakes(slic_update)


def _small_image(dice: Dice, size: int) -> tuple[Array, int, float, int]:
    spacing, (rows, columns) = dice.integer(2, 2 + size // 4), dice.shape((size + 2) // 3)
    return dice.lab(rows * spacing, columns * spacing), spacing, dice.pick(20.0, 50.0), dice.integer(1, 3)


def _rounds(
    lab: Array, spacing: int, compactness: float, n_iter: int, copy: Function = real
) -> Iterator[Any]:
    """The arguments of each round's assignment. The reference's own loop takes RGB and nudges its seeds."""
    features, labels = _features(lab), np.zeros(lab.shape[:2], int)
    centers = features[tuple(grid_seeds.right(*lab.shape[:2], spacing, copy).T)]
    for _ in range(n_iter):
        yield (arguments := (features, labels, centers, spacing, compactness))
        labels = slic_assign.right(*arguments, copy)
        centers = slic_update.right(features, labels, centers, copy)


@exercise(
    draw=_small_image,
    valid=lambda lab, spacing, m, n_iter: (
        _tiles_evenly(len(lab), lab.shape[1], spacing) and min(m, n_iter) >= 1
    ),
    clear=lambda *args: all(_is_clear(*arguments) for arguments in _rounds(*args)),
    parts=LABELS,
    hints=[
        "Build the features first: np.dstack([rows, columns, lab]), with rows and columns from np.indices.",
        "A starting center is the five features of its seed's pixel. The labels can start as zeros.",
        "Then repeat n_iter times: labels = slic_assign(...), and centers = slic_update(...).",
    ],
)
def slic(lab: Array, spacing: int, compactness: float, n_iter: int, copy: Function = real) -> Array:
    *_, last = _rounds(lab, spacing, compactness, n_iter, copy)
    return slic_assign.right(*last, copy)


slic.knows("seeds-off-center", "compactness-not-squared", *WINDOW_MISTAKES)


@slic.mistake("Keep what slic_update returns, and return only after the loop.")
def centers_never_move(right: Function, lab: Array, spacing: int, compactness: float, n_iter: int) -> Array:
    """The labels are those of the first round."""
    return right(lab, spacing, compactness, 1)


slic.knows(
    "one-round-too-many",
    directly=True,
    summary="The pixels are assigned n_iter + 1 times.",
    fix="Assign exactly n_iter times.",
)
