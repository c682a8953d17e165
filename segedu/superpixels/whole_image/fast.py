"""`slic_global`, compiled: the reference's points, handed to the compiled Lloyd's algorithm.

That gives the same answer for points in any order, and skips most centers when neighbors come
together. So the pixels are taken patch by patch rather than row by row.
"""

import math

import numpy as np

from segedu.clustering.fast import lloyd_on_blocks, look_up
from segedu.clustering.fast.blocks import BLOCK, largest_in_columns, measure_box, new_blocks
from segedu.clustering.reference import Fit
from segedu.images.raster import extent
from segedu.runtime.exact import grid_step
from segedu.runtime.fast.compiling import kernel
from segedu.runtime.fast.lanes import LANES, load, store
from segedu.runtime.threads import in_parallel
from segedu.superpixels.whole_image.reference import initial_pixels

BAND = 11  # rows; a block of 128 pixels is then nearly square


@kernel
def sum_of_squares(values: np.ndarray, channel: int) -> float:
    """About the mean, adding in order."""
    total = squares = 0.0
    for i in range(len(values)):
        total += values[i, channel]
    mean = total / len(values)
    for i in range(len(values)):
        squares += (values[i, channel] - mean) * (values[i, channel] - mean)
    return squares


def largest_deviation(colors: np.ndarray) -> float:
    rows = colors.reshape(-1, colors.shape[-1])
    spans = in_parallel(
        lambda *span: max(sum_of_squares(rows, c) for c in range(*span)), rows.shape[1], cost=len(rows)
    )
    return math.sqrt(max(spans) / max(len(rows) - 1, 1))


@kernel
def snake_through_bands(inside: np.ndarray, order: np.ndarray, place: np.ndarray) -> None:
    """List the pixels of each band column by column, turning around at the end of every band."""
    (height, width), count = inside.shape, 0
    for top in range(0, height, BAND):
        for step in range(width):
            x = width - 1 - step if top // BAND % 2 else step
            for y in range(top, min(top + BAND, height)):
                if inside[np.uint64(y), np.uint64(x)]:
                    order[count], place[y * width + x] = y * width + x, count
                    count += 1


@kernel
def fill_blocks(
    start: int,
    stop: int,
    values: np.ndarray,
    width: int,
    ratio: float,
    steps: np.ndarray,
    order: np.ndarray,
    points: np.ndarray,
    boxes: np.ndarray,
    features: np.ndarray,
) -> None:
    """The reference's `pixel_features`, in the given order."""
    for block in range(start, stop):
        for i in range(BLOCK):
            pixel = order[np.uint64(min(block * BLOCK + i, len(order) - 1))]
            y, x = divmod(pixel, np.uint32(width))
            features[0, i], features[1, i] = x + 1, y + 1
            for channel in range(values.shape[1]):
                features[2 + channel, i] = values[pixel, channel] * ratio
        for d in range(len(steps)):
            for i in range(0, BLOCK, LANES):
                store(points, (block, d, i), np.rint(load(features, (d, i)) / steps[d]) * steps[d])
        measure_box(points[block], boxes[block])


def slic_global(colors: np.ndarray, ratio: float, n: int, max_iter: int) -> Fit:
    (_, width, channels), inside = colors.shape, ~np.isnan(colors[..., 0])
    order, place = np.empty(np.count_nonzero(inside), np.uint32), np.empty(inside.size, np.uint32)
    snake_through_bands(inside, order, place)
    place = place if len(order) == len(place) else place[inside.ravel()]

    last_x, last_y = extent(inside, axis=1)[1], extent(inside, axis=0)[1]
    largest = last_x, last_y, *ratio * largest_in_columns(colors.reshape(-1, channels))
    steps = np.array([grid_step(value) for value in largest])
    blocks = new_blocks(len(order), len(steps), np.float32)
    args = colors.reshape(-1, channels), width, ratio, steps, order, blocks.points, blocks.boxes
    in_parallel(
        fill_blocks,
        len(blocks.points),
        *args,
        cost=3 * BLOCK,
        scratch=lambda: (np.empty((len(steps), BLOCK)),),
    )

    block, i = np.divmod(place[initial_pixels(len(order), n)], BLOCK)
    fit = lloyd_on_blocks(blocks, blocks.points[block, :, i].astype(np.float64), max_iter)
    labels = order.view(np.int32)  # no longer needed, and just the right size
    in_parallel(look_up, len(labels), fit.labels, place, labels, cost=0.5)
    return fit._replace(labels=labels)
