"""SLIC superpixels and SLICO (Achanta, Shaji, Smith, Lucchi, Fua and Süsstrunk, 2012).

This is k-means on position and color, in which a center looks only at the pixels near it. As in the
paper, S is the spacing of the centers, and m is the color distance that counts for as much as S pixels.
"""

import itertools
import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from segedu.clustering.reference import Fit
from segedu.color.reference import colors
from segedu.images import Raster
from segedu.runtime.exact import ordered_sum, rounded
from segedu.segmentation.reference import Labels, means_by_label, shifted
from segedu.superpixels.connectivity.reference import enforce_connectivity, find_islands
from segedu.superpixels.grid import cell_labels, grid_cells, mask_cells, middles, spacing_for

Features = np.ndarray  # H×W×5: row, column, L*, a*, b*
Centers = np.ndarray  # n×5, the same
Seeds = np.ndarray  # n×2: the row and column at which each center starts
POSITION, COLOR = slice(0, 2), slice(2, None)
LAB_STEPS = 64  # L*, a* and b* are rounded to 1/64, which makes their sums exact


class State(NamedTuple):
    """SLIC just after one of its moves."""

    phase: str  # "seed", "nudge", "assign", "update" or "connect"
    iteration: int  # from 1; 0 before the first
    features: Features
    labels: Labels
    centers: Centers
    spacing: float  # S
    color_spread: np.ndarray  # m² for each center: how far its colors may spread


def pixel_features(image: Raster) -> Features:
    """Each pixel's position and CIELAB color. The color is NaN outside a mask, and NaN is never nearest."""
    rows, columns = np.indices(image.shape)
    color = rounded(colors(image.levels, image.space("lab")), 1 / LAB_STEPS)
    return np.dstack([rows, columns, image.with_gaps(color)])


def cells_and_middles(image: Raster, n: int) -> tuple[Labels, Seeds]:
    """Cut the image into a grid of n cells, and put a seed in the middle of each."""
    if image.mask is not None:
        return mask_cells(find_islands(image.mask), n)
    cells = grid_cells(*image.shape, n)
    return cell_labels(cells, image.shape), middles(cells)


def gradient(features: Features) -> np.ndarray:
    """How sharply color changes across each pixel, squared."""
    color = features[..., COLOR]
    down = shifted(color, +1, axis=0) - shifted(color, -1, axis=0)
    across = shifted(color, +1, axis=1) - shifted(color, -1, axis=1)
    return (down**2 + across**2).sum(axis=2)


def nudge(seeds: Seeds, cells: Labels, steepness: np.ndarray) -> Seeds:
    """Move each seed off edges: to the lowest gradient in the 3×3 pixels around it, within its own cell."""
    (height, width), moved = cells.shape, []
    for y, x in seeds.tolist():
        rows, columns = range(max(y - 1, 0), min(y + 2, height)), range(max(x - 1, 0), min(x + 2, width))
        around = itertools.product(rows, columns)
        options = [(y, x)] + [pixel for pixel in around if cells[pixel] == cells[y, x]]  # in a tie, it stays
        moved.append(min(options, key=lambda pixel: steepness[pixel]))
    return np.array(moved)


def window(center: np.ndarray, spacing: float) -> tuple[slice, ...]:
    """The 2S×2S square that a center searches."""
    return tuple(slice(max(0, math.ceil(c - spacing)), math.floor(c + spacing) + 1) for c in center[POSITION])


def squared_distances(patch: Features, center: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """dc² and ds²: from each pixel to a center, in color and in space, in float32."""
    squares = np.square(patch.astype(np.float32) - center.astype(np.float32))
    return ordered_sum(squares[..., COLOR]), ordered_sum(squares[..., POSITION])


def distance(patch: Features, center: np.ndarray, spacing: float, m_squared: float) -> np.ndarray:
    """D² = dc² / m² + ds² / S², which ranks centers as the paper's D = √(dc² + (ds / S)² m²) does."""
    dc_squared, ds_squared = squared_distances(patch, center)
    return dc_squared * np.float32(1 / m_squared) + ds_squared * np.float32(1 / (spacing * spacing))


def assign(
    features: Features, labels: Labels, centers: Centers, spacing: float, m_squared: np.ndarray
) -> Labels:
    """Give each pixel to the nearest center that sees it, the first in a tie. An unseen pixel stays put."""
    labels, best = labels.copy(), np.full(labels.shape, np.inf, np.float32)
    for index, center in enumerate(centers):
        area = window(center, spacing)
        d = distance(features[area], center, spacing, m_squared[index])
        closer = d < best[area]
        labels[area][closer], best[area][closer] = index, d[closer]
    return labels


def update(features: Features, labels: Labels, centers: Centers) -> Centers:
    """Move each center to the mean of its pixels. One with no pixels waits where it is."""
    means = means_by_label(features, labels, len(centers))
    return np.where(np.isnan(means), centers, means)


def measure_spread(features: Features, labels: Labels, centers: Centers, spacing: float) -> np.ndarray:
    """SLICO's m² for each center: the largest dc² to its own pixels in its window, and at least 1.

    The authors' code keeps the largest of all rounds. Here each round measures afresh.
    """
    m_squared = np.empty(len(centers))
    for index, center in enumerate(centers):
        area = window(center, spacing)
        dc_squared, _ = squared_distances(features[area], center)
        m_squared[index] = dc_squared[labels[area] == index].max(initial=1)
    return m_squared


def slic(
    image: Raster, n: int, m: float, max_iter: int, adaptive: bool, connected: bool
) -> Generator[State, None, Fit]:
    """The paper's Algorithm 1: seed n centers, assign and update in turn, then enforce connectivity.

    Two things differ. Labels start as the grid's cells, not as -1, so that every pixel always has one.
    And the loop ends when no label changes, which is when the paper's residual error E would be 0.
    """

    def state(phase: str) -> State:
        return State(phase, iteration, features, labels, centers, spacing, m_squared)

    features, iteration = pixel_features(image), 0
    labels, seeds = cells_and_middles(image, n)
    spacing, m_squared = spacing_for(image, len(seeds)), np.full(len(seeds), m * m)
    centers = features[seeds[:, 0], seeds[:, 1]]
    yield state("seed")

    seeds = nudge(seeds, labels, gradient(features))
    centers = features[seeds[:, 0], seeds[:, 1]]
    yield state("nudge")

    for iteration in range(1, max_iter + 1):
        previous, labels = labels, assign(features, labels, centers, spacing, m_squared)
        yield state("assign")
        converged = iteration > 1 and np.array_equal(labels, previous)
        if converged:
            break
        centers = update(features, labels, centers)
        if adaptive:
            m_squared = measure_spread(features, labels, centers, spacing)
        yield state("update")

    if connected:
        labels = enforce_connectivity(labels, seeds, features[..., COLOR], centers[:, COLOR])
        centers = update(features, labels, centers)
        yield state("connect")
    return Fit(labels, centers, iteration, converged)
