"""The compiled assignment step of Lloyd's algorithm.

Points come in blocks of near neighbors. A center is skipped if it is farther from a block's
bounding box than some other center is from that box's far corner. Rounding never reverses an
inequality, so these bounds hold for the rounded distances too: the nearest is never skipped.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from segedu.clustering.reference import Points
from segedu.runtime.fast.compiling import aligned, inline, kernel
from segedu.runtime.fast.lanes import LANES, Lanes, bits, convert, largest, load, lowest_bit, smallest, store
from segedu.runtime.threads import in_parallel

Axes = tuple[int, ...] | np.ndarray  # 0..D-1; a tuple's length is known when compiling, so its loops unroll

BLOCK = 128  # points that share a bounding box


class Blocks(NamedTuple):
    """Points, `BLOCK` at a time. The last block is filled up with copies that count for nothing."""

    points: np.ndarray  # blocks × D × BLOCK
    counts: np.ndarray  # blocks × BLOCK: how many pixels each point stands for
    boxes: np.ndarray  # blocks × D × 2: the least and greatest value


def new_blocks(n: int, dimensions: int, dtype: DTypeLike, counts: np.ndarray | int = 1) -> Blocks:
    """Room for n points. Whoever fills in a block's points calls `measure_box`."""
    n_blocks = -(-n // BLOCK)
    points, boxes = aligned((n_blocks, dimensions, BLOCK), dtype), np.empty((n_blocks, dimensions, 2), dtype)
    padded_counts = np.zeros((n_blocks, BLOCK), np.int32)
    padded_counts.ravel()[:n] = counts
    return Blocks(points, padded_counts, boxes)


@inline
def measure_box(points: np.ndarray, box: np.ndarray) -> None:
    for d in range(len(points)):
        low = high = load(points, (d, 0))
        for i in range(LANES, BLOCK, LANES):
            low, high = np.minimum(low, load(points, (d, i))), np.maximum(high, load(points, (d, i)))
        box[d, 0], box[d, 1] = smallest(low), largest(high)


@kernel
def copy_points(start: int, stop: int, columns: np.ndarray, points: np.ndarray, boxes: np.ndarray) -> None:
    for block in range(start, stop):
        for d in range(len(columns)):
            for i in range(BLOCK):
                points[block, d, i] = columns[d, np.uint64(min(block * BLOCK + i, columns.shape[1] - 1))]
        measure_box(points[block], boxes[block])


def make_blocks(points: Points, counts: np.ndarray | int = 1) -> Blocks:
    blocks = new_blocks(len(points), points.shape[1], points.dtype, counts)
    cost = 0.4 * BLOCK * points.shape[1]
    in_parallel(copy_points, len(blocks.points), points.T, blocks.points, blocks.boxes, cost=cost)
    return blocks


@inline
def list_candidates(
    axes: Axes, box: np.ndarray, centers: np.ndarray, least: np.ndarray, candidates: np.ndarray
) -> int:
    """List, in index order, the centers that could be nearest to some point in the box."""
    zero = convert(0, centers.dtype)
    enough = zero + np.inf
    for k in range(0, centers.shape[1], LANES):
        near, far = zero, zero
        for d in range(len(axes)):
            center = load(centers, (d, k))
            under, over = box[d, 0] - center, center - box[d, 1]
            gap, reach = np.maximum(np.maximum(under, over), 0), np.minimum(under, over)
            near, far = near + gap * gap, far + reach * reach
        store(least, k, near)
        enough = np.minimum(enough, far)
    limit = smallest(enough)

    count = 0
    for k in range(0, centers.shape[1], LANES):
        possible = bits(load(least, k) <= limit)
        while possible:
            candidates[count] = k + lowest_bit(possible)
            count += 1
            possible &= possible - 1
    return count


@inline
def nearest_centers(
    axes: Axes, points: np.ndarray, i: int, centers: np.ndarray, candidates: np.ndarray
) -> Lanes:
    """The labels of the points from i to i + LANES."""
    labels, best = convert(0, np.int32), convert(np.inf, points.dtype)
    for k in candidates:
        distance = convert(0, points.dtype)
        for d in range(len(axes)):
            difference = load(points, (d, i)) - centers[d, np.uint32(k)]
            distance = distance + difference * difference
        labels, best = np.where(distance < best, k, labels), np.minimum(distance, best)
    return labels


@kernel
def assign_blocks(
    start: int,
    stop: int,
    points: np.ndarray,
    counts: np.ndarray,
    boxes: np.ndarray,
    labels: np.ndarray,
    centers: np.ndarray,
    axes: Axes,
    changes: np.ndarray,
    least: np.ndarray,
    candidates: np.ndarray,
    fresh: np.ndarray,
) -> int:
    """Relabel some blocks, note in `changes` what that does to the sums, and count the points that moved."""
    dimensions, moved = len(axes), 0
    for block in range(start, stop):
        n_candidates = list_candidates(axes, boxes[block], centers, least, candidates)
        for i in range(0, BLOCK, LANES):
            nearest = nearest_centers(axes, points[block], i, centers, candidates[:n_candidates])
            store(fresh, 0, nearest)
            changed = bits(nearest != load(labels, (block, i)))
            while changed:
                lane = lowest_bit(changed)
                changed &= changed - 1
                old, new, count = labels[block, i + lane], fresh[lane], counts[block, i + lane]
                for d in range(dimensions):
                    amount = np.float64(points[block, d, i + lane]) * count
                    changes[old, d] -= amount
                    changes[new, d] += amount
                changes[old, dimensions] -= count
                changes[new, dimensions] += count
                moved += 1
            store(labels, (block, i), nearest)
    return moved


def assign_span(
    start: int, stop: int, blocks: Blocks, labels: np.ndarray, centers: np.ndarray
) -> tuple[int, np.ndarray]:
    dimensions, room = centers.shape
    changes = np.zeros((room + 1, dimensions + 1))  # the label -1, "none yet", gets the spare last row
    scratch = np.empty(room, centers.dtype), np.empty(room, np.int32), np.empty(LANES, np.int32)
    # A photo's pixels have three or five features, so those counts are worth compiling for.
    is_usual = dimensions in (3, 5) and centers.dtype == np.float32
    axes = tuple(range(dimensions)) if is_usual else np.arange(dimensions)
    return assign_blocks(start, stop, *blocks, labels, centers, axes, changes, *scratch), changes
