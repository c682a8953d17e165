"""What it costs to merge two regions A and B of an image of N pixels.

    cost = difference × contrast × √(size / N) × √(√size / length)

It is cheap to merge regions that look alike, meet at a faint border, are small, or share a long border.
"""

from typing import NamedTuple

import numpy as np

from segedu.regions.adjacency.reference import BIN_WIDTH, Graph, mean_distances

# Shares and contrasts are rounded to whole numbers of these steps, so that sums are exact in any order.
PROFILE_STEPS, CONTRAST_STEPS = 2**13, 2**6


class Terms(NamedTuple):
    difference: float  # between the two regions' histograms, from 0 to √10 for a picture
    contrast: float  # along their border, in CIELAB units
    size: float  # √(size / N)
    border: float  # √(√size / length)


def profile(histogram: np.ndarray, size: int | np.ndarray) -> np.ndarray:
    """The square root of the share of a region's pixels in each bin."""
    return np.rint(PROFILE_STEPS * np.sqrt(histogram / (BIN_WIDTH * size)))


def difference(profile_a: np.ndarray, profile_b: np.ndarray) -> float:
    """Hellinger's distance between histograms, but for a constant: the distance between their roots."""
    return np.sqrt(np.square(profile_a - profile_b).sum()) / PROFILE_STEPS


def contrast_sums(graph: Graph) -> np.ndarray:
    """Each starting border's contrast times its length. When borders join, these add up."""
    return graph.lengths * np.rint(CONTRAST_STEPS * mean_distances(graph, graph.means.shape[1])).astype(
        np.int64
    )


def contrast(contrast_sum: int, length: int) -> float:
    """The mean, along a border, of the distance between the starting regions on its two sides."""
    return contrast_sum / (CONTRAST_STEPS * length)


def joint_size(size_a: int, size_b: int) -> float:
    """|A| |B| / (|A| + |B|), as in Ward's clustering: between half of the smaller size and all of it."""
    return size_a * size_b / (size_a + size_b)


def size_term(size: float, n_pixels: int) -> float:
    """Small regions merge first."""
    return np.sqrt(size / n_pixels)


def border_term(size: float, length: int) -> float:
    """Regions that barely touch merge last. √size is about the width of the smaller one."""
    return np.sqrt(np.sqrt(size) / length)


def cost(difference: float, contrast: float, size: float, border: float) -> float:
    return ((difference * contrast) * size) * border
