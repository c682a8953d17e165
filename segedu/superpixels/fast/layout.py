"""How the compiled SLIC stores its pixels, labels and totals.

Rows are laid end to end, each padded to a whole number of vectors, with a blank row above and
below. So a pixel is one index p, its neighbors are p ± 1 and p ± stride, and no loop needs a
special case at the border. The padding has the label n, which no cluster has, and so has
whatever lies outside the mask.

The totals are integers, so moving pixels one by one gives exactly what adding them afresh would.
"""

import numpy as np

from segedu.runtime.fast.compiling import Integer, aligned, inline, kernel
from segedu.runtime.fast.lanes import (
    LANES,
    WORD,
    bits,
    lane_numbers,
    load,
    lowest_bit,
    whole_vectors,
)
from segedu.runtime.threads import in_parallel
from segedu.segmentation.reference import Labels
from segedu.superpixels.reference import LAB_STEPS, Centers

Planes = np.ndarray  # channels × padded pixels, times LAB_STEPS: int16 for L*, a*, b*, and uint16 for bands
Sums = np.ndarray  # a row of int64 for each cluster: its pixel count, and its total row, column and channels
COUNT, ROW, COLUMN, CHANNELS = range(4)
Shape = tuple[int, int, int]  # height, width, stride


def new_planes_and_labels(
    height: int, width: int, n: int, n_channels: int = 0, dtype: type = np.int16
) -> tuple[Planes, Labels, Shape]:
    """Empty arrays, but for the labels of the padding."""
    stride = whole_vectors(width + 1)
    size = ((height + 2) * stride // WORD + 3) * WORD
    # One block for both: malloc keeps a large block for the next call, but not two smaller ones.
    memory = aligned((n_channels + 2, size), dtype)
    planes, labels = memory[:-2], memory[-2:].ravel().view(np.int32)
    labels[:stride] = labels[(height + 1) * stride :] = n
    labels[stride : (height + 1) * stride].reshape(height, stride)[:, width:] = n
    return planes, labels, (height, width, stride)


def as_image(padded: np.ndarray, shape: Shape) -> np.ndarray:
    """An H×W view, without the padding."""
    height, width, stride = shape
    return padded[stride : (height + 1) * stride].reshape(height, stride)[:, :width]


@inline
def n_channels(planes: Planes) -> int:
    """Only CIELAB has negative values. So its three channels are known when compiling, and loops unroll."""
    return 3 if np.iinfo(planes.dtype).min < 0 else len(planes)


@inline
def index(y: Integer, x: Integer, stride: int) -> Integer:
    return (y + 1) * stride + x


@inline
def move_pixel(
    sums: Sums, planes: Planes, labels: Labels, stride: int, y: int, x: int, label: Integer
) -> None:
    p = np.uint64(index(y, x, stride))
    old, new, labels[p] = np.uint32(labels[p]), np.uint32(label), label
    for i in range(CHANNELS + n_channels(planes)):
        amount = (
            1 if i == COUNT else y if i == ROW else x if i == COLUMN else np.int64(planes[i - CHANNELS, p])
        )
        sums[old, i] -= amount
        sums[new, i] += amount


@inline
def add_run(
    sums: Sums, k: Integer, planes: Planes, stride: int, y: Integer, left: Integer, right: Integer
) -> None:
    """Add the pixels of row y, from `left` up to `right`, to row k of `sums`."""
    length = right - left
    sums[k, COUNT] += length
    sums[k, ROW] += length * y
    sums[k, COLUMN] += length * (left + right - 1) >> 1
    for channel in range(n_channels(planes)):
        total = 0
        for p in range(np.uint64(index(y, left, stride)), np.uint64(index(y, right, stride))):
            total += planes[channel, p]
        sums[k, CHANNELS + channel] += total


@kernel
def total_rows(start: int, stop: int, planes: Planes, labels: Labels, shape: Shape, sums: Sums) -> Sums:
    """Add up some rows, one run of equal labels at a time. `sums` has a spare row for the outside."""
    _, width, stride = shape
    for y in range(start, stop):
        row, left = index(y, 0, stride), 0
        for x in range(0, width, LANES):
            ends = bits((load(labels, row + x) != load(labels, row + x + 1)) & (lane_numbers() < width - x))
            while ends:
                right, ends = x + lowest_bit(ends) + 1, ends & (ends - 1)
                add_run(sums, np.uint32(labels[np.uint64(row + left)]), planes, stride, y, left, right)
                left = right
    return sums


def totals(planes: Planes, labels: Labels, shape: Shape, n: int) -> Sums:
    def scratch() -> tuple[Sums]:
        return (np.zeros((n + 1, CHANNELS + len(planes)), np.int64),)

    height, width, _ = shape
    spans = in_parallel(
        total_rows,
        height,
        planes,
        labels,
        shape,
        cost=0.35 * width * len(planes),
        least=1 + 4 * n // width,
        scratch=scratch,
    )
    return sum(spans[1:], spans[0])[:n]


@inline
def move_centers(centers: Centers, sums: Sums) -> None:
    """Move each center that has pixels to their mean."""
    for k in range(len(centers)):
        if sums[k, COUNT] > 0:
            for i in range(centers.shape[1]):
                centers[k, i] = sums[k, ROW + i] * (1 if i < 2 else 1 / LAB_STEPS) / sums[k, COUNT]
