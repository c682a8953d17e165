"""Mistakes in SLIC."""

import math
from typing import Any

import numpy as np

from segedu.mistakes.mistake import mistake
from segedu.mistakes.sandbox import Function
from segedu.segmentation.reference import Labels, means_by_label
from segedu.superpixels import grid
from segedu.superpixels import reference as slic
from segedu.superpixels.connectivity import reference as connectivity
from segedu.superpixels.reference import Centers, Features

SLIC = ("slic",)
Window = tuple[slice, ...]


@mistake(slic.window, SLIC, "Include the last row and column: loop while y <= floor(center + S).")
def window_off_by_one(right: Function, center: np.ndarray, spacing: float) -> Window:
    """The window stops one pixel short, below and to the right."""
    return tuple(slice(side.start, side.stop - 1) for side in right(center, spacing))


@mistake(slic.window, SLIC, "Reach S to each side of the center, which makes the window 2S wide.")
def window_too_small(right: Function, center: np.ndarray, spacing: float) -> Window:
    """The window is S wide."""
    return right(center, spacing / 2)


@mistake(slic.window, SLIC, "Reach S to each side of the center: 2S is the window's whole width.")
def window_too_large(right: Function, center: np.ndarray, spacing: float) -> Window:
    """The window reaches 2S to each side."""
    return right(center, 2 * spacing)


@mistake(slic.window, SLIC, "A center's position is its row (y), then its column (x).")
def x_and_y_swapped(right: Function, center: np.ndarray, spacing: float) -> Window:
    """A center's window is placed with x for the row and y for the column."""
    return right(center, spacing)[::-1]


@mistake(grid.grid_spacing, SLIC, "Keep S as a float.")
def integer_spacing(right: Function, *args: int) -> float:
    """S is rounded down to a whole number."""
    return math.floor(right(*args))


@mistake(grid.middles, SLIC, "The middle is (top + bottom - 1) / 2, rounded down, since bottom is excluded.")
def seeds_off_center(right: Function, cells: grid.Cells) -> np.ndarray:
    """In a cell of even size, the seed starts one pixel too low or too far right."""
    return right(cells + np.array([0, 1, 0, 1]))


@mistake(slic.nudge, SLIC, "Move each seed to the lowest gradient among the 3×3 pixels in its own cell.")
def seeds_not_nudged(right: Function, seeds: np.ndarray, *rest: Any) -> np.ndarray:
    """The seeds are not moved off edges."""
    return seeds


@mistake(slic.distance, SLIC, "Divide the squared color distance by m², not by m.")
def compactness_not_squared(right: Function, patch: Features, center: Any, spacing: float, m2: float) -> Any:
    """Squared color distance is divided by the compactness itself."""
    return right(patch, center, spacing, math.sqrt(m2))


@mistake(slic.distance, SLIC, "Use D² = (dc / m)² + (ds / S)², with no roots.")
def distances_added(right: Function, patch: Features, center: Any, spacing: float, m2: float) -> Any:
    """The distance is dc + (m / S) ds, as in SLIC's first report."""
    color, space = slic.squared_distances(patch, center)
    return np.sqrt(color / np.float32(m2)) + np.sqrt(space) / np.float32(spacing)


@mistake(slic.assign, SLIC, "Take a pixel only for a distance that is <, not <=.")
def last_window_wins(
    right: Function, features: Features, labels: Labels, centers: Centers, spacing: float, spread: np.ndarray
) -> Labels:
    """Of equally near centers that see a pixel, the last wins."""
    last = len(centers) - 1
    return last - right(features, last - labels, centers[::-1], spacing, spread[::-1])


@mistake(slic.assign, SLIC, "Start each assignment from the previous labels, and reset only the distances.")
def unseen_pixel_reset(right: Function, features: Features, labels: Labels, *rest: Any) -> Labels:
    """A pixel that lies in no window gets label 0."""
    return right(features, np.zeros_like(labels), *rest)


@mistake(slic.measure_spread, SLIC, "Measure m² over those of the cluster's pixels that lie in its window.")
def spread_ignores_window(
    right: Function, features: Features, labels: Labels, centers: Centers, _: float
) -> Any:
    """SLICO's m² is measured over the whole cluster."""
    return right(features, labels, centers, max(labels.shape))


@mistake(slic.update, SLIC, "Keep each center's row and column as floats.")
def integer_positions(right: Function, *args: Any) -> Centers:
    """The centers' positions are rounded down to whole pixels."""
    centers = right(*args)
    return np.column_stack([np.floor(centers[:, slic.POSITION]), centers[:, slic.COLOR]])


@mistake(connectivity.keep_largest, SLIC, "Each cluster keeps its largest piece, wherever that is.")
def first_piece_kept(right: Function, pieces: Labels, labels: Labels) -> np.ndarray:
    """Each cluster keeps the first of its pieces, however small."""
    _, one_pixel_each = np.unique(pieces, return_index=True)
    return right(pieces.flat[one_pixel_each], labels.flat[one_pixel_each])


@mistake(connectivity.color_distance, SLIC, "Give a stray piece to the adjacent superpixel nearest in color.")
def strays_ignore_color(right: Function, color: np.ndarray, options: np.ndarray) -> np.ndarray:
    """A stray piece joins the adjacent superpixel with the lowest number."""
    return np.zeros(len(options))


@mistake(
    connectivity.adopt_strays, SLIC, "In each round, choose from a copy of the owners made at its start."
)
def strays_adopted_in_place(
    right: Function, pieces: Labels, owner: np.ndarray, lab: np.ndarray, center_colors: np.ndarray
) -> np.ndarray:
    """A stray piece sees the choices made earlier in the same round."""
    neighbors, colors = connectivity.neighboring_pieces(pieces), means_by_label(lab, pieces, len(owner))
    owner = owner.copy()
    while len(strays := np.flatnonzero(owner == connectivity.STRAY)):
        for piece in strays:
            if options := sorted({owner[other] for other in neighbors[piece]} - {connectivity.STRAY}):
                distances = connectivity.color_distance(colors[piece], center_colors[options])
                owner[piece] = options[np.argmin(distances)]
    return owner
