"""The compiled assignment step for thousands of centers.

The centers are the leaves of a tree in which each node is the bounding box of sixteen children. A block of
points skips every node that is farther from its own box than any of its points is from a center found
so far. As in `blocks.py`, rounding cannot make that skip the nearest. Centers are met in no fixed order,
so a tie is settled by comparing their numbers.
"""

import time
from typing import NamedTuple

import numpy as np

from segedu.clustering.fast.blocks import BLOCK, Blocks, move_points
from segedu.runtime.fast.compiling import aligned, inline, kernel
from segedu.runtime.fast.lanes import LANES, bits, convert, largest, load, lowest_bit, smallest, store
from segedu.runtime.threads import in_parallel

BATCH_SECONDS = 0.05  # Python notices Ctrl-C only between kernels


class Tree(NamedTuple):
    low: np.ndarray  # D × nodes: the corners of each node's box, level by level. A leaf's box is a point
    high: np.ndarray
    starts: np.ndarray  # each level's first node, from the leaves up
    order: np.ndarray  # each leaf's center


def leaf_order(centers: np.ndarray) -> np.ndarray:
    """Near centers together: Morton order in the two widest dimensions. Any order gives the same labels."""
    extents = np.ptp(centers, axis=0)
    cells = ((centers - centers.min(axis=0)) / (extents.max() or 1) * (2**12 - 1)).astype(np.int32)
    widest = cells[:, np.argsort(-extents)[:2]].T
    keys = sum((cell >> bit & 1) << (2 * bit + i) for i, cell in enumerate(widest) for bit in range(12))
    return np.argsort(keys).astype(np.int32)


def new_tree(centers: np.ndarray, order: np.ndarray) -> Tree:
    """`centers` is D×K. One that is NaN, like the padding, gives an empty box."""
    lows, highs, low = [], [], centers.take(order, axis=1)
    high = low
    while True:
        padding = (0, 0), (0, -low.shape[1] % LANES)
        lows.append(np.pad(np.fmin(low, np.inf), padding, constant_values=np.inf))
        highs.append(np.pad(np.fmax(high, -np.inf), padding, constant_values=-np.inf))
        if low.shape[1] <= LANES:
            starts = np.cumsum([0] + [level.shape[1] for level in lows[:-1]])
            return Tree(np.hstack(lows), np.hstack(highs), starts, order)
        firsts = np.arange(0, lows[-1].shape[1], LANES)
        low, high = (
            np.minimum.reduceat(lows[-1], firsts, axis=1),
            np.maximum.reduceat(highs[-1], firsts, axis=1),
        )


@inline
def try_center(points: np.ndarray, tree: Tree, leaf: int, best: np.ndarray, labels: np.ndarray) -> np.float32:
    """Let a center take the points that it is the nearest to so far. Return the largest distance left."""
    k, worst = tree.order[leaf], convert(0, points.dtype)
    for i in range(0, BLOCK, LANES):
        distance = convert(0, points.dtype)
        for d in range(len(points)):
            difference = load(points, (d, i)) - tree.low[d, np.uint64(leaf)]
            distance = distance + difference * difference
        held, label = load(best, i), load(labels, i)
        store(labels, i, np.where((distance < held) | ((distance == held) & (label > k)), k, label))
        store(best, i, np.minimum(distance, held))
        worst = np.maximum(worst, np.minimum(distance, held))
    return largest(worst)


@kernel
def search_blocks(
    start: int,
    stop: int,
    points: np.ndarray,
    boxes: np.ndarray,
    fresh: np.ndarray,
    tree: Tree,
    best: np.ndarray,
    gaps: np.ndarray,
    path: np.ndarray,
) -> None:
    """Walk the tree depth first. At each level, `path` holds sixteen siblings and `gaps` their distances."""
    top = len(tree.starts) - 1
    for block in range(start, stop):
        for i in range(0, BLOCK, LANES):
            store(best, i, np.inf)
        level, limit, is_new, path[top] = top, np.finfo(points.dtype).max, True, 0
        while level <= top:
            if is_new:
                first, near = tree.starts[level] + path[level], convert(0, points.dtype)
                for d in range(points.shape[1]):
                    under, over = (
                        boxes[block, d, 0] - load(tree.high, (d, first)),
                        load(tree.low, (d, first)) - boxes[block, d, 1],
                    )
                    gap = np.maximum(np.maximum(under, over), 0)
                    near = near + gap * gap
                store(gaps, (level, 0), near)
            near = load(gaps, (level, 0))
            nearest = bits((near == smallest(near)) & (near <= limit))
            if not nearest:
                level, is_new = level + 1, False
                continue
            lane = lowest_bit(nearest)
            gaps[level, lane], node, is_new = np.inf, path[level] + lane, level > 0
            if is_new:
                level -= 1
                path[level] = node * LANES
            else:
                limit = try_center(points[block], tree, node, best, fresh[block])


@kernel
def relabel(
    points: np.ndarray, counts: np.ndarray, labels: np.ndarray, fresh: np.ndarray, changes: np.ndarray
) -> int:
    moved = 0
    for block in range(len(points)):
        for i in range(0, BLOCK, LANES):
            moved += move_points(
                points.shape[1], points[block], counts[block], labels[block], i, fresh[block, i:], changes
            )
    return moved


def assign_by_tree(blocks: Blocks, labels: np.ndarray, tree: Tree) -> tuple[int, np.ndarray]:
    """As `assign_span`, for all the blocks. How long one takes depends on the data, so batches are timed."""
    fresh, dtype, depth = np.empty_like(labels), blocks.points.dtype, len(tree.starts)

    def scratch() -> tuple[np.ndarray, ...]:
        return aligned((BLOCK,), dtype), aligned((depth, LANES), dtype), np.empty(depth, np.int64)

    first, size = 0, 32
    while first < len(labels):
        batch, began = slice(first, first + size), time.perf_counter()
        args = blocks.points[batch], blocks.boxes[batch], fresh[batch], tree
        in_parallel(search_blocks, len(fresh[batch]), *args, cost=3000, scratch=scratch)
        first, size = first + size, size * (2 if time.perf_counter() - began < BATCH_SECONDS else 1)
    changes = np.zeros((len(tree.order) + 1, blocks.points.shape[1] + 1))
    return relabel(blocks.points, blocks.counts, labels, fresh, changes), changes
