"""The compiled assignment step of Lloyd's algorithm.

Points come in blocks of near neighbors. A center is skipped if it is farther from a block's
bounding box than some other center is from that box's far corner. Rounding never reverses an
inequality, so these bounds hold for the rounded distances too: the nearest is never skipped.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from segedu.clustering.reference import Points
from segedu.runtime.exact import grid_step
from segedu.runtime.fast.compiling import aligned, inline, kernel
from segedu.runtime.fast.lanes import LANES, Lanes, bits, convert, largest, load, lowest_bit, smallest, store
from segedu.runtime.threads import in_parallel

Axes = tuple[int, ...] | np.ndarray  # 0..D-1; a tuple's length is known when compiling, so its loops unroll

BLOCK = 128  # points that share a bounding box
SHARED = -1  # in place of the one center that can own a block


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
def copy_points(
    start: int, stop: int, rows: np.ndarray, steps: np.ndarray, points: np.ndarray, boxes: np.ndarray
) -> None:
    """Each column is rounded to its step, unless that is 0."""
    for block in range(start, stop):
        for d in range(len(steps)):
            step, first, last = steps[d], block * BLOCK, len(rows) - 1
            for i in range(BLOCK):
                value = rows[np.uint64(min(first + i, last)), d]
                points[block, d, i] = np.rint(value * (1 / step)) * step if step else value
        measure_box(points[block], boxes[block])


@kernel
def largest_magnitudes(start: int, stop: int, rows: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Of each column. NaN is passed over."""
    for i in range(np.uint64(start), np.uint64(stop)):
        for d in range(len(found)):
            if abs(rows[i, d]) > found[d]:
                found[d] = abs(rows[i, d])
    return found


def largest_in_columns(rows: np.ndarray) -> np.ndarray:
    spans = in_parallel(
        largest_magnitudes,
        len(rows),
        rows,
        cost=0.3 * rows.shape[1],
        scratch=lambda: (np.zeros(rows.shape[1]),),
    )
    return np.max(spans, axis=0)


def make_blocks(points: Points, counts: np.ndarray | int = 1, on_grid: bool = False) -> Blocks:
    """With `on_grid`, the points are rounded as `to_grid` does."""
    rows, dimensions = np.ascontiguousarray(points, np.float64), points.shape[1]
    steps = (
        np.array([grid_step(value) for value in largest_in_columns(rows)])
        if on_grid
        else np.zeros(dimensions)
    )
    blocks = new_blocks(len(rows), dimensions, np.float32 if on_grid else np.float64, counts)
    in_parallel(
        copy_points,
        len(blocks.points),
        rows,
        steps,
        blocks.points,
        blocks.boxes,
        cost=0.4 * BLOCK * dimensions,
    )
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


@inline
def move_points(
    dimensions: int,
    points: np.ndarray,
    counts: np.ndarray,
    labels: np.ndarray,
    i: int,
    fresh: np.ndarray,
    changes: np.ndarray,
) -> int:
    """Give sixteen points, from i on, their `fresh` labels. Note the changes to the sums, and count them."""
    changed, moved = bits(load(fresh, 0) != load(labels, i)), 0
    while changed:
        lane = lowest_bit(changed)
        changed &= changed - 1
        old, new, count = labels[i + lane], fresh[lane], counts[i + lane]
        for d in range(dimensions):
            amount = np.float64(points[d, i + lane]) * count
            changes[old, d] -= amount
            changes[new, d] += amount
        changes[old, dimensions] -= count
        changes[new, dimensions] += count
        moved += 1
    store(labels, i, load(fresh, 0))
    return moved


@kernel
def assign_blocks(
    start: int,
    stop: int,
    points: np.ndarray,
    counts: np.ndarray,
    boxes: np.ndarray,
    labels: np.ndarray,
    owners: np.ndarray,
    centers: np.ndarray,
    axes: Axes,
    changes: np.ndarray,
    least: np.ndarray,
    candidates: np.ndarray,
    fresh: np.ndarray,
) -> int:
    """Relabel some blocks, note in `changes` what that does to the sums, and count the points that moved."""
    moved = 0
    for block in range(start, stop):
        n_candidates = list_candidates(axes, boxes[block], centers, least, candidates)
        owner = candidates[0] if n_candidates == 1 else SHARED
        if owner == owners[block] != SHARED:  # the only candidate has the whole block already
            continue
        owners[block] = owner
        for i in range(0, BLOCK, LANES):
            store(fresh, 0, nearest_centers(axes, points[block], i, centers, candidates[:n_candidates]))
            moved += move_points(len(axes), points[block], counts[block], labels[block], i, fresh, changes)
    return moved


def assign_span(
    start: int, stop: int, blocks: Blocks, labels: np.ndarray, owners: np.ndarray, centers: np.ndarray
) -> tuple[int, np.ndarray]:
    dimensions, room = centers.shape
    changes = np.zeros((room + 1, dimensions + 1))  # the label -1, "none yet", gets the spare last row
    scratch = np.empty(room, centers.dtype), np.empty(room, np.int32), np.empty(LANES, np.int32)
    # A photo's pixels have three or five features, so those counts are worth compiling for.
    is_usual = dimensions in (3, 5) and centers.dtype == np.float32
    axes = tuple(range(dimensions)) if is_usual else np.arange(dimensions)
    return assign_blocks(start, stop, *blocks, labels, owners, centers, axes, changes, *scratch), changes
