"""SLIC, compiled. The steps are the reference's, arranged for the machine:

- Colors are 16-bit integers: the reference's values times 64. Scaling by a power of two changes
  no rounding.
- Pixels are assigned a cache-sized tile at a time (`tiles.py`). Each still meets the same centers
  in the same order, and threads take separate tiles.
- Only pixels that change cluster touch the totals, which are exact (`layout.py`).
- On a small image the threads stay together through all the iterations (`runtime/fast/teams.py`).
"""

import numpy as np

from segedu.clustering.reference import Fit
from segedu.color.fast import CHUNK, band_table, fill_with_lab, new_chunk
from segedu.color.reference import linear_table
from segedu.images import Raster
from segedu.runtime import progress
from segedu.runtime.fast import teams
from segedu.runtime.fast.compiling import Integer, inline, kernel
from segedu.runtime.fast.lanes import LANES, convert, lane_numbers, largest, load, store
from segedu.runtime.threads import in_parallel, threads_for
from segedu.segmentation.reference import OUTSIDE, Labels
from segedu.superpixels.fast.connectivity import enforce_connectivity
from segedu.superpixels.fast.layout import (
    CHANNELS,
    COUNT,
    ROW,
    Planes,
    Shape,
    Sums,
    add_run,
    as_image,
    index,
    move_centers,
    n_channels,
    new_planes_and_labels,
    totals,
)
from segedu.superpixels.fast.pieces import find_islands
from segedu.superpixels.fast.tiles import (
    Workspace,
    assign_rows,
    new_workspace,
    window_side,
)
from segedu.superpixels.grid import Cells, grid_cells, mask_cells, middles, spacing_for
from segedu.superpixels.reference import COLOR, LAB_STEPS, Centers, Seeds

QUICK = 300_000  # nanoseconds for a thread's share of an iteration; below this, Python's part would show


@kernel
def fill_planes(
    start: int,
    stop: int,
    values: np.ndarray,
    table: np.ndarray,
    shape: Shape,
    planes: Planes,
    chunk: np.ndarray,
) -> None:
    _, width, stride = shape
    for y in range(start, stop):
        for left in range(0, width, CHUNK):
            count = min(CHUNK, width - left)
            fill_with_lab(chunk, values, y * width + left, count, table)
            for channel in range(3):
                for i in range(0, count, LANES):
                    rounded = np.rint(load(chunk, channel * CHUNK + i) * LAB_STEPS)
                    store(planes, (channel, index(y, left + i, stride)), rounded)


@kernel
def fill_planes_with_bands(
    start: int, stop: int, values: np.ndarray, table: np.ndarray, stride: int, planes: Planes
) -> None:
    for y in range(start, stop):
        for band in range(len(planes)):
            for x in range(values.shape[1]):
                planes[band, np.uint64(index(y, x, stride))] = table[values[y, x, band]]


@kernel
def start_cells(
    start: int, stop: int, planes: Planes, labels: Labels, stride: int, cells: Cells, sums: Sums
) -> None:
    """Label each rectangle and add it up."""
    for k in range(start, stop):
        left, right = cells[k, 2], cells[k, 3]
        for y in range(cells[k, 0], cells[k, 1]):
            for p in range(np.uint64(index(y, left, stride)), np.uint64(index(y, right, stride))):
                labels[p] = k
            add_run(sums, k, planes, stride, y, left, right)


@inline
def gradient(planes: Planes, labels: Labels, n: int, stride: int, p: int) -> int:
    total: Integer = 0
    for step in (stride, 1):
        before, after = p - step * (labels[p - step] != n), p + step * (labels[p + step] != n)
        for channel in range(n_channels(planes)):
            change = np.int64(planes[channel, np.uint64(after)]) - np.int64(
                planes[channel, np.uint64(before)]
            )
            total += change * change
    return total


@kernel
def nudge(
    start: int, stop: int, planes: Planes, labels: Labels, stride: int, seeds: Seeds, centers: Centers
) -> None:
    """Move each seed to the lowest gradient, and start a center there."""
    for k in range(start, stop):
        middle_y, middle_x, flattest = seeds[k, 0], seeds[k, 1], 1 << 62
        for turn in range(10):  # the middle comes first, so that it stays in a tie
            place = turn - 1 if turn else 4
            y, x = middle_y + place // 3 - 1, middle_x + place % 3 - 1
            if x >= 0 and labels[index(y, x, stride)] == k:
                steepness = gradient(planes, labels, len(seeds), stride, index(y, x, stride))
                if steepness < flattest:
                    flattest, seeds[k, 0], seeds[k, 1] = steepness, y, x
        centers[k, 0], centers[k, 1] = seeds[k, 0], seeds[k, 1]
        for channel in range(n_channels(planes)):
            centers[k, 2 + channel] = planes[channel, index(seeds[k, 0], seeds[k, 1], stride)] / LAB_STEPS


@kernel
def measure_spread(
    start: int,
    stop: int,
    planes: Planes,
    labels: Labels,
    shape: Shape,
    centers: Centers,
    spacing: float,
    m_squared: np.ndarray,
) -> None:
    height, width, stride = shape
    for k in range(start, stop):
        top, bottom = window_side(centers[k, 0], spacing, 0, height)
        left, right = window_side(centers[k, 1], spacing, 0, width)
        farthest = convert(LAB_STEPS * LAB_STEPS, np.float32)
        for y in range(top, bottom):
            for x in range(left & -LANES, right, LANES):
                p, columns = index(y, x, stride), lane_numbers() + x
                own = (load(labels, p) == k) & (columns >= left) & (columns < right)
                distance = convert(0, np.float32)
                for channel in range(n_channels(planes)):
                    color = np.float32(centers[k, 2 + channel] * LAB_STEPS)
                    difference = convert(load(planes, (channel, p)), np.float32) - color
                    distance = distance + difference * difference
                farthest = np.maximum(farthest, np.where(own, distance, 0))
        m_squared[k] = largest(farthest) / (LAB_STEPS * LAB_STEPS)


@inline
def gather(sums: Sums, changes: np.ndarray) -> None:
    for member in range(len(changes)):
        for k in range(len(sums)):
            for i in range(sums.shape[1]):
                sums[k, i] += changes[member, k, i]
                changes[member, k, i] = 0


@kernel
def iterate(
    member: int,
    board: teams.Board,
    last: int,
    planes: Planes,
    labels: Labels,
    shape: Shape,
    centers: Centers,
    spacing: float,
    m_squared: np.ndarray,
    sums: Sums,
    changes: np.ndarray,
    workspace: Workspace,
) -> None:
    """One thread's part in assigning and updating, until `last` iterations are done or no pixel moves."""
    n_spans = len(changes)
    while True:
        iteration = teams.read(board, teams.ROUND)
        if iteration == last or teams.read(board, teams.OVER):
            return
        for turn in range(n_spans):
            span = (member + turn) % n_spans
            if not teams.claim(board, span, iteration):
                continue
            start, stop = shape[0] * span // n_spans, shape[0] * (span + 1) // n_spans
            moved = assign_rows(
                start, stop, planes, labels, shape, centers, spacing, m_squared, changes[member], workspace
            )
            if teams.finish(board, iteration, moved):
                board[teams.OVER], board[teams.TALLY] = iteration > 0 and board[teams.TALLY] == 0, 0
                gather(sums, changes)
                move_centers(centers, sums)
                teams.add(board, teams.ROUND, 1)
        if not teams.wait_for_next(board, iteration):
            return


def cluster(
    planes: Planes,
    labels: Labels,
    shape: Shape,
    centers: Centers,
    spacing: float,
    m_squared: np.ndarray,
    sums: Sums,
    max_iter: int,
    adaptive: bool,
) -> tuple[int, bool]:
    """Run the iterations. Return their number, and whether they converged."""
    (height, width, stride), n = shape, len(centers)
    args, work = (
        (planes, labels, shape, centers, spacing, m_squared),
        (height * width + 30 * n) * max(1, len(planes) / 3),
    )  # ns
    size = min(threads_for(work), height, 1 + 2 * height * width // n)  # each member keeps n totals
    board, changes = teams.new_board(size), np.zeros((size, *sums.shape), np.int64)
    workspaces = [new_workspace(-(-height // size), stride, n, spacing, len(planes)) for _ in range(size)]

    def take_part(member: int, _: int, last: int) -> None:
        iterate(member, board, last, *args, sums, changes, workspaces[member])

    batch = 1 if adaptive or work / size > QUICK else 50  # iterations between returns to Python
    for done in range(0, max_iter, batch):
        in_parallel(take_part, size, min(done + batch, max_iter), cost=work / size)
        progress.report("iterations", int(board[teams.ROUND]), max_iter)
        if board[teams.OVER]:
            break
        if adaptive:
            in_parallel(measure_spread, n, *args, cost=work / n / 2)
    return int(board[teams.ROUND]), bool(board[teams.OVER])


def planes_and_labels(image: Raster, n: int) -> tuple[Planes, Labels, Shape]:
    (height, width, channels), levels = image.levels.shape, image.levels
    planes, labels, shape = new_planes_and_labels(
        height, width, n, channels, np.int16 if image.is_picture else np.uint16
    )
    if image.is_picture:
        args = levels.ravel(), linear_table(levels.dtype), shape, planes
        in_parallel(fill_planes, height, *args, cost=2.5 * width, scratch=new_chunk)
    else:
        table = band_table(levels.dtype, LAB_STEPS)
        in_parallel(fill_planes_with_bands, height, levels, table, shape[2], planes, cost=width * channels)
    return planes, labels, shape


def slic(image: Raster, n: int, m: float, max_iter: int, adaptive: bool, connected: bool) -> Fit:
    if image.mask is None:
        islands, cells = None, grid_cells(*image.shape, n)
        seeds, (planes, labels, shape) = middles(cells), planes_and_labels(image, n)
        sums = np.zeros((n, CHANNELS + len(planes)), np.int64)
        in_parallel(start_cells, n, planes, labels, shape[2], cells, sums, cost=0.6 * image.n_inside / n)
    else:
        islands, shape = find_islands(image.mask)
        cells, seeds = mask_cells(as_image(islands, shape), n)
        planes, labels, shape = planes_and_labels(image, n := len(seeds))
        as_image(labels, shape)[...] = np.where(image.mask, cells, n)
        sums = totals(planes, labels, shape, n)

    centers = np.empty((n, 2 + len(planes)))
    in_parallel(nudge, n, planes, labels, shape[2], seeds, centers, cost=60)
    spacing, m_squared = spacing_for(image, n), np.full(n, m * m)
    n_iter, converged = cluster(planes, labels, shape, centers, spacing, m_squared, sums, max_iter, adaptive)
    if connected:
        enforce_connectivity(planes, labels, shape[2], seeds, centers, sums, islands)
        centers = sums[:, ROW:] / sums[:, COUNT, None]
        centers[:, COLOR] /= LAB_STEPS
    found = as_image(labels, shape)
    return Fit(
        found if image.mask is None else np.where(image.mask, found, OUTSIDE), centers, n_iter, converged
    )
