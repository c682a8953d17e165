"""The compiled choice of starting centers.

Tickets are worked out once for each color, but still counted off pixel by pixel in row order.
They are integers, so the same draw finds the same pixel, counting from either end.
"""

import numpy as np

from segedu.clustering.fast.blocks import BLOCK, Blocks
from segedu.clustering.reference import Centers
from segedu.runtime import progress
from segedu.runtime.fast.compiling import Integer, aligned, kernel
from segedu.runtime.fast.lanes import LANES, convert, load, store
from segedu.runtime.random import SplitMix64
from segedu.runtime.threads import in_parallel


@kernel
def deal_tickets(
    start: int,
    stop: int,
    points: np.ndarray,
    counts: np.ndarray,
    center: np.ndarray,
    most: float,
    tickets: np.ndarray,
) -> int:
    """Lower each color's tickets to what the newest center allows, and total them over the pixels.

    Tickets rise with distance, so the fewest over all centers are those of the nearest center.
    """
    total = 0
    for block in range(start, stop):
        for i in range(0, BLOCK, LANES):
            distance = convert(0, np.float32)
            for d in range(len(center)):
                difference = load(points, (block, d, i)) - center[d]
                distance = distance + difference * difference
            allowed = np.minimum(np.ceil(distance * 2**16), most)
            store(tickets, (block, i), np.minimum(allowed, load(tickets, (block, i))))
        for i in range(BLOCK):
            total += np.int64(tickets[block, i]) * counts[block, i]
    return total


@kernel
def find_winner(tickets: np.ndarray, color_of: np.ndarray, drawn: Integer, total: int) -> int:
    """The color of the pixel that holds ticket number `drawn`."""
    pixel, step = 0, 1
    if drawn > total // 2:
        pixel, step, drawn = len(color_of) - 1, -1, total - 1 - drawn
    while True:
        color = color_of[np.uint64(pixel)]
        drawn -= np.int64(tickets[color])
        if drawn < 0:
            return color
        pixel += step


def choose_centers(
    blocks: Blocks, color_of: np.ndarray, n_clusters: int, init: str, random: SplitMix64
) -> Centers:
    tickets = aligned(blocks.counts.shape, np.float32)
    tickets.fill(np.inf)
    most = np.inf if init == "k-means++" else 1.0
    color, centers = color_of[random.below(len(color_of))], []
    while True:
        centers.append(blocks.points[color // BLOCK, :, color % BLOCK].copy())
        if len(centers) == n_clusters:
            break
        progress.report("starting centers", len(centers), n_clusters)
        args = blocks.points, blocks.counts, centers[-1], most, tickets
        total = sum(in_parallel(deal_tickets, len(tickets), *args, cost=0.4 * BLOCK))
        if total == 0:
            break
        color = find_winner(tickets.ravel(), color_of, random.below(total), total)
    return np.array(centers, np.float64)
