"""Lloyd's algorithm, compiled. Three tricks save work, and none can change the answer.

1. Pixels of one color always share a cluster, so each color is clustered once, with its count.
2. Centers that cannot be the nearest to any point of a block are skipped (`blocks.py`, `tree.py`).
3. Only pixels that change cluster touch the sums. Sums on a binary grid are exact, so they equal
   the reference's fresh ones, in any order and on any number of threads.
"""

import numpy as np

from segedu.clustering.fast.blocks import BLOCK, SHARED, Blocks, assign_span, make_blocks
from segedu.clustering.fast.distinct import distinct_colors
from segedu.clustering.fast.lottery import choose_centers
from segedu.clustering.fast.tree import assign_by_tree, leaf_order, new_tree
from segedu.clustering.reference import Centers, Fit, Points, update
from segedu.color import reference as color
from segedu.color.fast import rgb_to_lab
from segedu.runtime import progress
from segedu.runtime.fast.compiling import kernel
from segedu.runtime.fast.lanes import whole_vectors
from segedu.runtime.random import SplitMix64
from segedu.runtime.threads import in_parallel

MANY_CENTERS = 12_000  # from here on, a tree finds the near ones sooner than a look at them all


def lloyd_on_blocks(blocks: Blocks, centers: Centers, max_iter: int, off_grid: Points | None = None) -> Fit:
    """The labels come in the blocks' order. Points that are `off_grid` are summed afresh, in order."""
    n_clusters, dimensions = centers.shape
    block_labels = np.full(blocks.counts.shape, -1, np.int32)
    labels = block_labels.ravel()[: np.count_nonzero(blocks.counts)]
    sums = np.zeros((n_clusters, dimensions + 1))
    columns = np.full((dimensions, whole_vectors(n_clusters)), np.inf, blocks.points.dtype)
    args = blocks, block_labels, np.full(len(block_labels), SHARED, np.int32), columns
    cost = dimensions * (40 + n_clusters)
    order = leaf_order(centers) if n_clusters >= MANY_CENTERS else None
    for iteration in range(1, max_iter + 1):
        progress.report("iterations", iteration - 1, max_iter)
        if order is None:
            columns[:, :n_clusters] = np.fmin(centers.T, np.inf)  # an emptied center is infinitely far away
            spans = in_parallel(
                assign_span, len(block_labels), *args, cost=cost, least=1 + n_clusters // BLOCK
            )
        else:
            spans = [assign_by_tree(blocks, block_labels, new_tree(centers.T.astype(columns.dtype), order))]
        if not any(moved for moved, _ in spans):
            return Fit(labels, centers, iteration, converged=True)
        if off_grid is None:
            sums += sum(changes[:n_clusters] for _, changes in spans)
            with np.errstate(invalid="ignore"):
                centers = sums[:, :-1] / sums[:, -1:]
        else:
            centers = update(off_grid, labels, n_clusters)
    return Fit(labels, centers, max_iter, converged=False)


def lloyd(points: Points, centers: Centers, max_iter: int) -> Fit:
    return lloyd_on_blocks(make_blocks(points), centers, max_iter, off_grid=points)


@kernel
def look_up(start: int, stop: int, table: np.ndarray, index: np.ndarray, out: np.ndarray) -> None:
    for i in range(np.uint64(start), np.uint64(stop)):
        out[i] = table[index[i]]


def color_blocks(colors: np.ndarray, counts: np.ndarray | int, space: str) -> Blocks:
    """The grid depends on the largest value alone, which dropping repeats does not change."""
    return make_blocks(
        rgb_to_lab(colors) if space == "lab" else color.colors(colors, space), counts, on_grid=True
    )


def kmeans(
    pixels: np.ndarray, n_clusters: int, space: str, init: str | Centers, seed: int, max_iter: int
) -> Fit:
    colors, counts, color_of = distinct_colors(pixels)
    blocks = color_blocks(colors, counts, space)
    if isinstance(init, str):
        init = choose_centers(blocks, color_of, n_clusters, init, SplitMix64(seed))
    fit = lloyd_on_blocks(blocks, init, max_iter)
    labels = color_of.view(np.int32)  # each pixel's color gives way to its label
    in_parallel(look_up, len(labels), fit.labels, color_of, labels, cost=0.5)
    return fit._replace(labels=labels)
