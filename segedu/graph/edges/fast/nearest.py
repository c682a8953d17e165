"""The nearest-neighbor graph, compiled.

Rows are searched outward from the pixel's own, and only as far as position alone leaves a chance
to beat the worst neighbor so far. Rounding cannot make a sum of squares smaller than one of its
terms, so nothing that is skipped could have won. Ties go to the earlier pixel, as in the reference.
"""

import math

import numpy as np

from segedu.runtime import progress
from segedu.runtime.fast.compiling import inline, kernel
from segedu.runtime.fast.lanes import LANES, bits, convert, lane_numbers, load, lowest_bit, store
from segedu.runtime.threads import in_parallel

BATCH = 2**16  # pixels between reports of progress


@inline
def offer(best: np.ndarray, key: int) -> None:
    """Keep `best` sorted. A key is a squared distance's bits, then the pixel: one comparison orders both."""
    for i in range(len(best)):
        best[i], key = min(best[i], key), max(best[i], key)


@inline
def worst_distance(best: np.ndarray) -> np.float32:
    return np.int32(best[len(best) - 1] >> 32).view(np.float32)


@inline
def search_vector(
    planes: np.ndarray, width: int, y: int, x: int, row: int, left: int, best: np.ndarray, found: np.ndarray
) -> None:
    """Offer the pixels from (row, left) rightward as neighbors of (y, x)."""
    left, right = max(left, 0), min(left + LANES, width)
    p, first, columns = y * width + x, row * width + left, lane_numbers() + left
    dx, dy = convert(columns, np.float32) - x, np.float32(row) - np.float32(y)
    total = dx * dx + dy * dy
    for channel in range(len(planes)):
        difference = load(planes, (channel, first)) - planes[channel, np.uint64(p)]
        total = total + difference * difference
    hopeful = bits((total <= worst_distance(best)) & (columns < right) & (total > 0))
    store(found, 0, total)
    while hopeful:
        lane = lowest_bit(hopeful)
        hopeful &= hopeful - 1
        if found[lane] <= worst_distance(best):
            offer(best, np.int64(np.float32(found[lane]).view(np.int32)) << 32 | first + lane)


@inline
def side_room(best: np.ndarray, dy: int) -> float:
    """How large dx² may be for a pixel `dy` rows away to have a chance, with a margin for rounding."""
    return 1.001 * np.float64(worst_distance(best)) - dy * dy


@inline
def search_row(
    planes: np.ndarray, width: int, y: int, x: int, row: int, best: np.ndarray, found: np.ndarray
) -> None:
    """Start with the vector around x, then work outward to the right and to the left."""
    left = right = x - LANES // 2
    while right < width and (right <= x or (right - x) ** 2 <= side_room(best, row - y)):
        search_vector(planes, width, y, x, row, right, best, found)
        right += LANES
    while left > 0 and (left - 1 - x) ** 2 <= side_room(best, row - y):
        left -= LANES
        search_vector(planes, width, y, x, row, left, best, found)


@kernel
def search_pixels(
    start: int,
    stop: int,
    first: int,
    planes: np.ndarray,
    height: int,
    width: int,
    weights: np.ndarray,
    reach: np.ndarray,
    best: np.ndarray,
    found: np.ndarray,
) -> None:
    for p in range(first + start, first + stop):
        if np.isnan(planes[0, p]):  # outside the mask
            for i in range(len(best)):
                weights[i, p] = np.nan
            continue
        y, x = divmod(p, width)
        for i in range(len(best)):
            best[i] = 0x7E000000 << 32  # farther than any pixel can be
        for turn in range(2 * height):
            dy = (turn + 1) >> 1
            row = y - dy if turn & 1 else y + dy
            if side_room(best, dy) < 0:
                break
            if 0 <= row < height:
                search_row(planes, width, y, x, row, best, found)
        for i in range(len(best)):
            weights[i, p] = math.sqrt(np.int32(best[i] >> 32).view(np.float32))
            reach[p, i] = (best[i] & 0xFFFFFFFF) - p


def nearest_neighbors(planes: np.ndarray, height: int, width: int, weights: np.ndarray) -> np.ndarray:
    """Fill in `weights`, and return q - p for each pixel's neighbors, nearest first."""
    n, n_neighbors = height * width, len(weights)
    reach = np.empty((n, n_neighbors), np.int32)

    def scratch() -> tuple[np.ndarray, np.ndarray]:
        return np.empty(n_neighbors, np.int64), np.empty(LANES, np.float32)

    for first in range(0, n, BATCH):
        progress.report("neighbors", first, n)
        args = first, planes, height, width, weights, reach
        in_parallel(search_pixels, min(BATCH, n - first), *args, cost=60 * n_neighbors, scratch=scratch)
    return reach
