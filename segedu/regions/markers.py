"""Markers: pixels that a user has given to a segment. Merging never joins two of them."""

import math

import numpy as np
from numpy.typing import ArrayLike

from segedu.images import Raster
from segedu.segmentation.reference import OUTSIDE, Labels

TILES = 64  # about how many pieces a contested region is cut into


def checked_markers(markers: ArrayLike, image: Raster) -> np.ndarray:
    """H×W integers, 0 where unmarked and outside the mask."""
    array = np.asarray(markers)
    if array.shape != image.shape:
        raise ValueError(f"markers have shape {array.shape}, but the image has {image.shape}")
    if array.dtype.kind not in "iuf" or not (
        array.min() >= 0 and array.max() < 2**31 and (array % 1 == 0).all()
    ):
        raise ValueError("markers must be whole numbers: 0 where unmarked, and 1, 2, 3... for the markers")
    numbers = (
        array.astype(np.int32) if image.mask is None else np.where(image.mask, array, 0).astype(np.int32)
    )
    if not numbers.any():
        raise ValueError(
            "markers has no marked pixel inside the image's mask; give each marker a number above 0"
        )
    return numbers


def around_markers(labels: Labels, n: int, markers: np.ndarray) -> Labels:
    """Regroup n starting regions so that each marker lies in one region, which it has to itself.

    A marker takes each region that it alone touches. A region that two markers touch must straddle a
    boundary, so it is cut into small tiles for merging to decide. The labels need renumbering.
    """
    marked = np.flatnonzero(markers)
    regions, (names, marker) = labels.ravel()[marked], np.unique(markers.ravel()[marked], return_inverse=True)
    taker = np.append(np.arange(n, dtype=np.int32), np.int32(OUTSIDE))
    taker[regions] = n + marker  # if several markers touch a region, the last one stays
    regrouped, is_contested = taker[labels], np.zeros(n + 1, bool)
    is_contested[regions[taker[regions] != n + marker]] = True
    if is_contested.any():
        y, x = np.nonzero(is_contested[labels])
        side = max(1, math.isqrt(len(y) // (TILES * np.count_nonzero(is_contested))))
        tiles = (y // side * labels.shape[1] + x // side) * n + labels[y, x]
        regrouped[y, x] = n + len(names) + np.unique(tiles, return_inverse=True)[1]
    regrouped.ravel()[marked] = n + marker
    return regrouped


def marker_of(labels: Labels, n: int, markers: np.ndarray) -> np.ndarray:
    """The marker in each of n regions, or 0."""
    found, marked = np.zeros(n, np.int32), np.flatnonzero(markers)
    found[labels.ravel()[marked]] = markers.ravel()[marked]
    return found
