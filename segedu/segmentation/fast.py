"""Numbering and mean colors, compiled.

Numbering takes one pass in row order, which is its very definition. Colors are summed as the
integers that the reference rounds them to, so threads can share the rows without changing a bit.
Tables have a first row for the label OUTSIDE, so a label's row is one more than the label.
"""

import numpy as np

from segedu.runtime.fast.compiling import kernel
from segedu.runtime.threads import in_parallel
from segedu.segmentation.reference import COLOR_STEPS, OUTSIDE, Labels

UNSEEN = 0  # in `new_plus_two`


@kernel
def number_by_first_appearance(labels: Labels, new_plus_two: np.ndarray, old: np.ndarray, out: Labels) -> int:
    count, new_plus_two[0] = 0, OUTSIDE + 2
    for y in range(out.shape[0]):
        for x in range(out.shape[1]):
            row = np.uint32(labels[y, x] + 1)
            if new_plus_two[row] == UNSEEN:
                old[count], new_plus_two[row] = labels[y, x], count + 2
                count += 1
            out[y, x] = new_plus_two[row] - 2
    return count


def renumber(labels: Labels) -> tuple[Labels, np.ndarray]:
    """As the reference, for labels from OUTSIDE up to a small multiple of the pixel count."""
    limit = int(labels.max()) + 2
    out, old = np.empty(labels.shape, np.int32), np.empty(limit, np.int32)
    count = number_by_first_appearance(labels, np.zeros(limit, np.int32), old, out)
    return out, old[:count]


@kernel
def relabel_span(start: int, stop: int, labels: Labels, new: np.ndarray, out: Labels) -> None:
    for pixel in range(np.uint64(start), np.uint64(stop)):
        out[pixel] = new[np.uint32(labels[pixel] + 1)]


def relabel(labels: Labels, new: np.ndarray) -> Labels:
    out, table = np.empty(labels.shape, np.int32), np.append(np.int32(OUTSIDE), new)
    in_parallel(relabel_span, labels.size, labels.ravel(), table, out.ravel(), cost=0.5)
    return out


@kernel
def add_colors(start: int, stop: int, colors: np.ndarray, labels: Labels, sums: np.ndarray) -> None:
    for pixel in range(np.uint64(start), np.uint64(stop)):
        label = np.uint32(labels[pixel] + 1)
        for channel in range(3):
            sums[label, channel] += np.int64(np.rint(np.float64(colors[pixel, channel]) * COLOR_STEPS))
        sums[label, 3] += 1


def mean_colors(colors: np.ndarray, labels: Labels, n: int) -> np.ndarray:
    def sum_span(start: int, stop: int) -> np.ndarray:
        sums = np.zeros((n + 1, 4), np.int64)
        add_colors(start, stop, colors.reshape(-1, 3), labels.ravel(), sums)
        return sums

    sums = np.sum(in_parallel(sum_span, labels.size, cost=1, least=4 * n + 1), axis=0)[1:]
    return sums[:, :3] / sums[:, 3:] / COLOR_STEPS


@kernel
def paint_span(start: int, stop: int, labels: Labels, palette: np.ndarray, out: np.ndarray) -> None:
    for pixel in range(np.uint64(start), np.uint64(stop)):
        label = np.uint32(labels[pixel] + 1)
        for channel in range(3):
            out[pixel, channel] = palette[label, channel]


def paint(labels: Labels, palette: np.ndarray) -> np.ndarray:
    out, palette = np.empty((*labels.shape, 3), np.uint8), np.pad(palette, ((1, 0), (0, 0)))
    in_parallel(paint_span, labels.size, labels.ravel(), palette, out.reshape(-1, 3), cost=0.7)
    return out
