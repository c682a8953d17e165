"""The compiled SLIC's assignment step.

The reference goes window by window, and so visits each pixel about four times. Here each tile of
16×32 pixels is brought into the fastest cache once, and the centers whose windows reach it come
to it, in index order. Distances, and so ties, are the reference's.
"""

import math

import numpy as np

from segedu.images.checks import MAX_BANDS
from segedu.runtime.fast.compiling import aligned, inline
from segedu.runtime.fast.lanes import (
    LANES,
    Lanes,
    bits,
    convert,
    lane_numbers,
    load,
    lowest_bit,
    prefetch,
    store,
)
from segedu.segmentation.reference import Labels
from segedu.superpixels.fast.layout import Planes, Shape, Sums, index, move_pixel, n_channels
from segedu.superpixels.reference import LAB_STEPS, Centers

Workspace = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]

ROWS = 32  # in a tile, which is one vector wide
AREA = ROWS * LANES
# Where a tile keeps the least D² so far, dy², the visiting center's color, and the pixels' channels.
BEST, DOWN, CENTER = 0, AREA, AREA + ROWS
FIRST = CENTER + MAX_BANDS
END = -1


@inline
def window_side(middle: float, spacing: float, low: int, high: int) -> tuple[int, int]:
    """Where a window starts and stops along one axis, within low..high."""
    return max(low, math.ceil(middle - spacing)), min(high, math.floor(middle + spacing) + 1)


@inline
def center_channel(centers: Centers, k: int, channel: int, channels: int) -> np.float32:
    return np.float32(centers[k, 2 + channel] * LAB_STEPS if channel < channels else 0.0)


@inline
def color_distance(tile: np.ndarray, at: int, color: tuple[np.float32, ...], n: int) -> Lanes:
    """dc², times 64². `color` holds the center's first three channels in registers, filled up with 0."""
    dl = load(tile, FIRST + at) - color[0]
    da, db = load(tile, FIRST + AREA + at) - color[1], load(tile, FIRST + 2 * AREA + at) - color[2]
    total = (dl * dl + da * da) + db * db
    for channel in range(3, n):
        difference = load(tile, FIRST + channel * AREA + at) - tile[CENTER + channel]
        total = total + difference * difference
    return total


@inline
def list_visitors(
    start: int, stop: int, width: int, centers: Centers, spacing: float, first: np.ndarray, links: np.ndarray
) -> None:
    """Give each tile in these rows a linked list of the centers that reach it, lowest index first."""
    count = 0
    for k in range(len(centers) - 1, -1, -1):
        top, bottom = window_side(centers[k, 0], spacing, start, stop)
        left, right = window_side(centers[k, 1], spacing, 0, width)
        if top < bottom:
            for i in range((top - start) // ROWS, (bottom - 1 - start) // ROWS + 1):
                for j in range(left // LANES, (right - 1) // LANES + 1):
                    links[count, 0], links[count, 1], first[i, j] = k, first[i, j], count
                    count += 1


@inline
def load_tile(
    planes: Planes,
    labels: Labels,
    n: int,
    stride: int,
    corner: int,
    n_rows: int,
    tile: np.ndarray,
    nearest: Labels,
) -> None:
    for row in range(n_rows):
        p, at = corner + row * stride, row * LANES
        for channel in range(n_channels(planes)):
            store(tile, FIRST + channel * AREA + at, load(planes, (channel, p)))
            prefetch(planes, channel * len(labels) + p + 2 * LANES)
        prefetch(labels, p + LANES)
        store(
            tile, BEST + at, np.where(load(labels, p) == n, 0, convert(np.inf, np.float32))
        )  # no D² beats 0
        store(nearest, at, load(labels, p))


@inline
def visit(
    k: int,
    centers: Centers,
    spacing: float,
    m_squared: float,
    y: int,
    x: int,
    n_rows: int,
    width: int,
    channels: int,
    tile: np.ndarray,
    nearest: Labels,
) -> None:
    """Let center k claim the pixels of the tile at (y, x) that it is the nearest to so far."""
    top, bottom = window_side(centers[k, 0], spacing, y, y + n_rows)
    left, right = window_side(centers[k, 1], spacing, 0, width)
    color_weight = np.float32(1 / m_squared) * np.float32(1 / (LAB_STEPS * LAB_STEPS))
    for channel in range(3, channels):
        tile[CENTER + channel] = center_channel(centers, k, channel, channels)
    color = (
        center_channel(centers, k, 0, channels),
        center_channel(centers, k, 1, channels),
        center_channel(centers, k, 2, channels),
    )
    space_weight = np.float32(1 / (spacing * spacing))
    columns = lane_numbers() + x
    dx = convert(columns, np.float32) - centers[k, 1]
    in_window = (columns >= left) & (columns < right)
    across = np.where(in_window, dx * dx, np.inf)  # outside the window, k cannot win
    for row in range(0, ROWS, LANES):
        dy = convert(lane_numbers() + (y + row), np.float32) - centers[k, 0]
        store(tile, DOWN + row, dy * dy)
    for row in range(top - y, bottom - y):
        at = row * LANES
        color_part = color_distance(tile, at, color, channels)
        distance = color_part * color_weight + (tile[np.uint64(DOWN + row)] + across) * space_weight
        best = load(tile, BEST + at)
        store(nearest, at, np.where(distance < best, k, load(nearest, at)))
        store(tile, BEST + at, np.minimum(distance, best))


@inline
def commit_tile(
    planes: Planes,
    labels: Labels,
    stride: int,
    y: int,
    x: int,
    n_rows: int,
    nearest: Labels,
    queue: np.ndarray,
    changes: Sums,
) -> int:
    """Move the pixels whose label changed.

    An entry of the queue is a row and a bit for each change in it. Handling one bit and queuing
    the rest leaves the CPU no branches to guess wrong.
    """
    count = done = 0
    for row in range(n_rows):
        changed = bits(load(nearest, row * LANES) != load(labels, index(y + row, x, stride)))
        queue[np.uint64(count)] = row << LANES | changed
        count += changed != 0
    while done < count:
        entry = queue[np.uint64(done)]
        row, lane, rest = entry >> LANES, lowest_bit(entry), entry & (entry - 1)
        move_pixel(changes, planes, labels, stride, y + row, x + lane, nearest[np.uint64(row * LANES + lane)])
        queue[np.uint64(count)] = rest
        count, done = count + (rest != row << LANES), done + 1
    return done


@inline
def assign_rows(
    start: int,
    stop: int,
    planes: Planes,
    labels: Labels,
    shape: Shape,
    centers: Centers,
    spacing: float,
    m_squared: np.ndarray,
    changes: Sums,
    workspace: Workspace,
) -> int:
    """Relabel some rows, note in `changes` what that does to the totals, and count the pixels that moved."""
    (_, width, stride), moved = shape, 0
    first, links, tile, nearest, queue = workspace
    list_visitors(start, stop, width, centers, spacing, first, links)
    for y in range(start, stop, ROWS):
        n_rows = min(ROWS, stop - y)
        for x in range(0, width, LANES):
            load_tile(planes, labels, len(centers), stride, index(y, x, stride), n_rows, tile, nearest)
            place = (y - start) // ROWS, x // LANES
            link, first[place] = first[place], END
            while link != END:
                k, link = links[link, 0], links[link, 1]
                visit(
                    k, centers, spacing, m_squared[k], y, x, n_rows, width, n_channels(planes), tile, nearest
                )
            moved += commit_tile(planes, labels, stride, y, x, n_rows, nearest, queue, changes)
    return moved


def new_workspace(n_rows: int, stride: int, n: int, spacing: float, channels: int) -> Workspace:
    """What one thread needs in order to assign that many rows."""
    down, across = -(-n_rows // ROWS), stride // LANES
    tiles_in_window = min(int(2 * spacing / ROWS) + 2, down) * min(int(2 * spacing / LANES) + 2, across)
    first, links = np.full((down, across), END, np.int32), np.empty((n * tiles_in_window, 2), np.int32)
    tile, nearest = aligned((FIRST + max(channels, 3) * AREA,), np.float32), aligned((AREA,), np.int32)
    tile.fill(0)
    return first, links, tile, nearest, np.empty(AREA + 1, np.int64)
