"""A heap of edges for kernels, in which an edge's cost can change.

Entries are ordered by cost and then by pair, as in `regions/prices.py`. No two edges have the same pair,
so the cheapest does not depend on how the heap is arranged.
"""

import numpy as np

from segedu.runtime.fast.compiling import Integer, inline

Heap = np.ndarray  # int64, a row for each entry. Row 0 holds the number of entries; the cheapest is row 1.
COST, PAIR, EDGE = range(3)  # costs are never negative, so their bits sort as they do


def new_heap(n_edges: int) -> tuple[Heap, np.ndarray]:
    """An empty heap, and for each edge its row there, or 0."""
    return np.zeros((n_edges + 1, 3), np.int64), np.zeros(n_edges, np.uint32)


@inline
def comes_before(heap: Heap, row: Integer, cost: Integer, pair: int) -> bool:
    other = heap[np.uint64(row), COST]
    return (other < cost) | ((other == cost) & (heap[np.uint64(row), PAIR] < pair))


@inline
def write(heap: Heap, rows: np.ndarray, row: Integer, cost: Integer, pair: int, edge: Integer) -> None:
    at = np.uint64(row)
    heap[at, COST], heap[at, PAIR], heap[at, EDGE], rows[np.uint64(edge)] = cost, pair, edge, row


@inline
def settle(heap: Heap, rows: np.ndarray, row: Integer, cost: Integer, pair: int, edge: Integer) -> None:
    """Put an entry into the gap at `row`, after moving the gap up or down to where the entry belongs."""
    count = heap[0, 0]
    while True:
        if row > 1 and not comes_before(heap, row >> 1, cost, pair):
            other = row >> 1
        elif 2 * row <= count:
            last = np.uint64(min(2 * row + 1, count))
            other = np.int64(last) - comes_before(heap, 2 * row, heap[last, COST], heap[last, PAIR])
            if not comes_before(heap, other, cost, pair):
                break
        else:
            break
        at = np.uint64(other)
        write(heap, rows, row, heap[at, COST], heap[at, PAIR], heap[at, EDGE])
        row = other
    write(heap, rows, row, cost, pair, edge)


@inline
def set_cost(heap: Heap, rows: np.ndarray, edge: Integer, cost: float, pair: int) -> None:
    row = np.int64(rows[edge])
    if row == 0:
        row = heap[0, 0] = heap[0, 0] + 1
    settle(heap, rows, row, np.float64(cost).view(np.int64), pair, np.int64(edge))


@inline
def drop(heap: Heap, rows: np.ndarray, edge: Integer) -> None:
    row, last = np.int64(rows[edge]), heap[0, 0]
    if row == 0:
        return
    rows[edge], heap[0, 0] = 0, last - 1
    if row != last:
        settle(heap, rows, row, heap[last, COST], heap[last, PAIR], heap[last, EDGE])


@inline
def cheapest(heap: Heap) -> tuple[np.uint32, np.float64]:
    return np.uint32(heap[1, EDGE]), np.int64(heap[1, COST]).view(np.float64)
