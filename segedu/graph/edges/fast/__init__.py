"""The graph, compiled. Each number comes from the reference's operations in the reference's order.

What differs is storage. Channels are separate planes, so that neighbors in a row are neighbors in
memory. An edge is just a weight in a table of slots × pixels: its ends follow from where it stands.
"""

from typing import NamedTuple

import numpy as np

from segedu.graph.edges.fast.nearest import nearest_neighbors
from segedu.graph.edges.reference import Nearest, Offsets, Values, gaussian_mask
from segedu.runtime.fast.compiling import aligned, inline, kernel
from segedu.runtime.fast.lanes import LANES, WORD, convert, lane_numbers, load, store, whole_vectors
from segedu.runtime.threads import in_parallel

Planes = np.ndarray  # C × (H·W + LANES) float32, row after row; a vector may run past the last pixel


class Graph(NamedTuple):
    weights: np.ndarray  # slots × pixels (in whole words); NaN where there is no edge
    reach: np.ndarray  # q - p: slots × pixels, or a single column that all pixels share


def spare_vector() -> tuple[np.ndarray]:
    return (np.empty(LANES, np.float32),)


@inline
def store_before(array: np.ndarray, plane: int, at: int, end: int, value: object, spare: np.ndarray) -> None:
    """Store the lanes that fall before `end`. What follows is the next row, maybe another thread's."""
    if at + LANES <= end:
        store(array, (plane, at), value)
    else:
        store(spare, 0, value)
        for i in range(end - at):
            array[plane, at + i] = spare[i]


@kernel
def blur_rows(
    start: int, stop: int, values: Values, mask: np.ndarray, out: Planes, row: np.ndarray, spare: np.ndarray
) -> None:
    width, radius = values.shape[1], len(mask) - 1
    for y in range(start, stop):
        for channel in range(len(out)):
            for x in range(width):
                row[np.uint64(radius + x)] = values[y, x, channel]
            for i in range(radius):
                row[i], row[radius + width + i] = row[radius], row[radius + width - 1]
            for x in range(0, width, LANES):
                total = mask[0] * load(row, radius + x)
                for i in range(1, radius + 1):
                    total = total + mask[i] * (load(row, radius + x - i) + load(row, radius + x + i))
                store_before(out, channel, y * width + x, (y + 1) * width, total, spare)


@kernel
def blur_columns(
    start: int,
    stop: int,
    planes: Planes,
    height: int,
    width: int,
    mask: np.ndarray,
    out: Planes,
    spare: np.ndarray,
) -> None:
    for channel in range(len(out)):
        for y in range(start, stop):
            for x in range(0, width, LANES):
                total = mask[0] * load(planes, (channel, y * width + x))
                for i in range(1, len(mask)):
                    above, below = max(y - i, 0) * width + x, min(y + i, height - 1) * width + x
                    total = total + mask[i] * (
                        load(planes, (channel, above)) + load(planes, (channel, below))
                    )
                store_before(out, channel, y * width + x, (y + 1) * width, total, spare)


@kernel
def blur_beside_gaps(
    start: int, stop: int, values: np.ndarray, down: int, right: int, mask: np.ndarray, out: np.ndarray
) -> None:
    """NaN has spread from outside the mask to the pixels near it. Blur those again, stopping at the gap."""
    height, width, channels = values.shape
    for y in range(start, stop):
        for x in range(width):
            if not np.isnan(out[y, x, 0]) or np.isnan(values[y, x, 0]):
                continue
            before = after = 0  # how many steps each way stay inside
            for i in range(1, len(mask)):
                y0, x0, y1, x1 = y - i * down, x - i * right, y + i * down, x + i * right
                before += before == i - 1 and min(y0, x0) >= 0 and not np.isnan(values[y0, x0, 0])
                after += after == i - 1 and y1 < height and x1 < width and not np.isnan(values[y1, x1, 0])
            for channel in range(channels):
                total = mask[0] * np.float32(values[y, x, channel])
                for i in range(1, len(mask)):
                    back, ahead = min(i, before), min(i, after)
                    first = np.float32(values[y - back * down, x - back * right, channel])
                    second = np.float32(values[y + ahead * down, x + ahead * right, channel])
                    total += mask[i] * (first + second)
                out[y, x, channel] = total


def blur(values: Values, sigma: float) -> Planes:
    (height, width, channels), mask = values.shape, gaussian_mask(sigma)
    across, smooth = (np.empty((channels, height * width + LANES), np.float32) for _ in range(2))
    across[:, -LANES:] = smooth[:, -LANES:] = 0
    row_length, cost = whole_vectors(width) + 2 * len(mask), 0.06 * width * channels * (len(mask) + 2)
    in_parallel(
        blur_rows,
        height,
        values,
        mask,
        across,
        cost=cost,
        scratch=lambda: (np.zeros(row_length, np.float32), *spare_vector()),
    )
    rough, done = (planes[:, :-LANES].T.reshape(values.shape) for planes in (across, smooth))
    has_gaps = values.dtype.kind == "f" and np.isnan(across[0].max())
    if has_gaps:
        in_parallel(blur_beside_gaps, height, values, 0, 1, mask, rough, cost=2 * cost)
    in_parallel(blur_columns, height, across, height, width, mask, smooth, cost=cost, scratch=spare_vector)
    if has_gaps:
        in_parallel(blur_beside_gaps, height, rough, 1, 0, mask, done, cost=2 * cost)
    return smooth


@kernel
def weigh_rows(
    start: int,
    stop: int,
    planes: Planes,
    height: int,
    width: int,
    offsets: np.ndarray,
    weights: np.ndarray,
    spare: np.ndarray,
) -> None:
    for y in range(start, stop):
        for slot in range(len(offsets)):
            dy, dx = offsets[slot, 0], offsets[slot, 1]
            n_edges = width - dx if 0 <= y + dy < height else 0
            for x in range(0, width, LANES):
                p, total = y * width + x, convert(0, np.float32)
                if x < n_edges:
                    for channel in range(len(planes)):
                        difference = load(planes, (channel, p)) - load(planes, (channel, p + dy * width + dx))
                        total = total + difference * difference
                weight = np.where(lane_numbers() + x < n_edges, np.sqrt(total), np.nan)
                store_before(weights, slot, p, (y + 1) * width, weight, spare)


def build_graph(planes: Planes, height: int, width: int, neighbors: Offsets | Nearest) -> Graph:
    n, n_slots = height * width, neighbors.n if isinstance(neighbors, Nearest) else len(neighbors)
    weights = aligned((n_slots, -(-n // WORD) * WORD), np.float32)
    weights[:, n:] = np.nan
    if isinstance(neighbors, Nearest):
        return Graph(weights, nearest_neighbors(planes, height, width, weights))
    offsets = np.array(neighbors, np.int32).reshape(-1, 2)
    args = planes, height, width, offsets, weights
    in_parallel(weigh_rows, height, *args, cost=0.3 * width * len(offsets), scratch=spare_vector)
    return Graph(weights, (offsets[:, 0] * width + offsets[:, 1]).reshape(-1, 1))
