"""The nearest-neighbor graph, compiled.

Sixteen pixels in a row search together, in growing square rings, and only as far as position alone
leaves one of them a chance to beat its worst neighbor so far. Rounding cannot make a sum of squares
smaller than one of its terms, so nothing that is skipped could have won. Ties go to the earlier pixel,
as in the reference.
"""

import numpy as np

from segedu.runtime import progress
from segedu.runtime.fast.compiling import aligned, inline, kernel
from segedu.runtime.fast.lanes import LANES, Lanes, bits, convert, lane_numbers, largest, load, store, view
from segedu.runtime.threads import in_parallel

BATCH = 2**12  # vectors between reports of progress
DONE = -1  # the worst distance of a lane that has no pixel, so that nothing can beat it
ONE, MIDDLE = 2**32, 2**31


@inline
def key_of(distance: Lanes, step: int) -> Lanes:
    """A squared distance's bits, then q - p. One comparison orders by distance, and then by pixel."""
    return convert(view(distance, np.int32), np.int64) * ONE + (step + MIDDLE)


@inline
def distance_in(key: Lanes) -> Lanes:
    return view(convert(key >> 32, np.int32), np.float32)


@inline
def offer(best: np.ndarray, key: Lanes) -> Lanes:
    """Sort one more candidate into each lane's list, and return the last that stays."""
    kept = key
    for i in range(len(best)):
        held = load(best, (i, 0))
        kept, key = np.minimum(held, key), np.maximum(held, key)
        store(best, (i, 0), kept)
    return kept


@inline
def search(planes: np.ndarray, height: int, width: int, y: int, x: int, best: np.ndarray) -> None:
    """Find the neighbors of the pixels from (y, x) rightward. `planes` has a vector of margin at each end."""
    p, columns = LANES + y * width + x, lane_numbers() + x
    own = load(planes, (0, p))
    worst = np.where((columns < width) & (own == own), convert(np.inf, np.float32), DONE)  # NaN is outside
    for i in range(len(best)):
        store(best, (i, 0), key_of(worst, 0))
    ring, farthest = 1, largest(worst)
    while ring < max(height, width) and np.float32(ring) * np.float32(ring) <= farthest:
        for dy in range(max(-ring, -y), min(ring, height - 1 - y) + 1):
            left, right = max(-ring, 1 - x - LANES), min(ring, width - 1 - x)
            dx, stride = (left, 1) if abs(dy) == ring else (-ring if left == -ring else ring, 2 * ring)
            while dx <= right:
                position = np.float32(dx) * np.float32(dx) + np.float32(dy) * np.float32(dy)
                if position <= farthest:
                    total, step = convert(position, np.float32), dy * width + dx
                    for channel in range(len(planes)):
                        difference = load(planes, (channel, p + step)) - load(planes, (channel, p))
                        total = total + difference * difference
                    hopeful = (total <= worst) & (columns >= -dx) & (columns < width - dx)
                    if bits(hopeful):
                        worst = distance_in(offer(best, key_of(np.where(hopeful, total, np.inf), step)))
                dx += stride
        ring, farthest = ring + 1, largest(worst)


@kernel
def search_vectors(
    start: int,
    stop: int,
    first: int,
    planes: np.ndarray,
    height: int,
    width: int,
    weights: np.ndarray,
    reach: np.ndarray,
    best: np.ndarray,
    lengths: np.ndarray,
) -> None:
    for vector in range(first + start, first + stop):
        y, place = divmod(vector, -(-width // LANES))
        search(planes, height, width, y, place * LANES, best)
        for i in range(len(best)):
            store(lengths, 0, np.sqrt(distance_in(load(best, (i, 0)))))  # DONE becomes NaN, which is no edge
            for lane in range(min(LANES, width - place * LANES)):
                p = np.uint64(y * width + place * LANES + lane)
                weights[i, p], reach[i, p] = lengths[lane], (best[i, lane] & (ONE - 1)) - MIDDLE


def nearest_neighbors(planes: np.ndarray, height: int, width: int, weights: np.ndarray) -> np.ndarray:
    """Fill in `weights`, and return q - p for each pixel's neighbors, nearest first."""
    n_vectors, n_neighbors = height * -(-width // LANES), len(weights)
    planes, reach = np.pad(planes, ((0, 0), (LANES, 0))), np.empty(weights.shape, np.int32)

    def scratch() -> tuple[np.ndarray, np.ndarray]:
        return aligned((n_neighbors, LANES), np.int64), aligned((LANES,), np.float32)

    for first in range(0, n_vectors, BATCH):
        progress.report("neighbors", first, n_vectors)
        args, count = (first, planes, height, width, weights, reach), min(BATCH, n_vectors - first)
        in_parallel(search_vectors, count, *args, cost=100 * n_neighbors * len(planes), scratch=scratch)
    return reach
