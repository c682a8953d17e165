"""Markers: pixels that a user has given to a segment. Merging never joins two of them."""

import math

import numpy as np

from segedu.images import ImageLike, Raster
from segedu.regions.hierarchy import Hierarchy, roots_after
from segedu.regions.painted import read_markers
from segedu.segmentation.reference import Labels

TILES = 64  # about how many pieces a contested region is cut into


def checked_markers(markers: ImageLike, image: Raster) -> np.ndarray:
    """H×W integers, 0 where unmarked and outside the mask."""
    array, _ = read_markers(markers, image)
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
    """Cut up n starting regions so that none holds two markers. The labels then need renumbering.

    A region that two markers touch must straddle a boundary. So it is cut into small tiles for merging
    to decide, and in each tile the pixels of each marker are set apart.
    """
    marked = np.flatnonzero(markers)
    regions, is_contested = labels.ravel()[marked], np.zeros(n + 1, bool)  # the last is for the outside
    is_contested[regions[marker_of(labels, n, markers)[regions] != markers.ravel()[marked]]] = True
    if not is_contested.any():
        return labels
    y, x = np.nonzero(is_contested[labels])
    side = max(1, math.isqrt(len(y) // (TILES * np.count_nonzero(is_contested))))
    _, tiles = np.unique((y // side * labels.shape[1] + x // side) * n + labels[y, x], return_inverse=True)
    parts = labels.copy()
    parts[y, x] = n + np.unique(tiles << 31 | markers[y, x], return_inverse=True)[1]
    return parts


def with_markers_joined(tree: Hierarchy, markers: np.ndarray) -> Hierarchy:
    """Dots of one marker may grow into regions that never touch. Join those last, at the top height."""
    roots = roots_after(tree.merges, len(markers))[markers > 0]
    first: dict[int, int] = {}
    pairs = sorted(set(zip(roots.tolist(), markers[markers > 0].tolist(), strict=True)))
    joins = [(first[marker], root) for root, marker in pairs if first.setdefault(marker, root) != root]
    merges = np.concatenate([tree.merges, np.array(joins, np.int32).reshape(-1, 2)])
    return Hierarchy(merges, np.append(tree.heights, [tree.heights.max(initial=0)] * len(joins)))


def marker_of(labels: Labels, n: int, markers: np.ndarray) -> np.ndarray:
    """The marker in each of n regions, or 0."""
    found, marked = np.zeros(n, np.int32), np.flatnonzero(markers)
    found[labels.ravel()[marked]] = markers.ravel()[marked]
    return found
