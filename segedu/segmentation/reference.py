"""What can be read off a label map: its numbering, its boundaries and its segments' means."""

import numpy as np

from segedu.runtime.exact import ordered_sum, rounded

Labels = np.ndarray  # one integer per pixel; equal integers mean the same segment

OUTSIDE = -1  # the label of a pixel outside the mask. It is in no segment
COLOR_STEPS = 2**16  # colors are rounded to 1/65536 before summing, which makes any order of adding exact


def renumber(labels: Labels) -> tuple[Labels, np.ndarray]:
    """Number the segments 0, 1, 2... as they first appear, row by row. Also list their old numbers."""
    old, first_pixel, index = np.unique(labels.ravel(), return_index=True, return_inverse=True)
    order = np.argsort(first_pixel)
    order = order[old[order] != OUTSIDE]
    new = np.full(len(old), OUTSIDE, np.int32)
    new[order] = np.arange(len(order))
    return new[index].reshape(labels.shape), old[order]


def relabel(labels: Labels, new: np.ndarray) -> Labels:
    """Give the pixels of each segment i the label new[i]."""
    return np.append(new, np.int32(OUTSIDE))[labels]


def shifted(values: np.ndarray, step: int, axis: int) -> np.ndarray:
    """For each pixel, the value one step along an axis. At the border, or beside NaN, it is its own."""
    others = values.take(np.arange(values.shape[axis]) + step, axis, mode="clip")
    return np.where(np.isnan(values + others), values, others)


def boundaries(labels: Labels) -> np.ndarray:
    """True where a pixel has another label above, below or beside it."""
    padded = np.pad(labels, 1, mode="edge")
    above, below, left, right = padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]
    return (labels != above) | (labels != below) | (labels != left) | (labels != right)


def touching_pairs(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The values on the two sides of every crack between 4-neighbors."""
    first = np.concatenate([values[:, :-1].ravel(), values[:-1].ravel()])
    second = np.concatenate([values[:, 1:].ravel(), values[1:].ravel()])
    return first, second


def borders(labels: Labels, n: int) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of segments a < b that touch, in order, and how many pixel sides each pair shares."""
    p, q = touching_pairs(labels)
    between = (p != q) & (p != OUTSIDE) & (q != OUTSIDE)
    a, b = np.minimum(p[between], q[between]), np.maximum(p[between], q[between])
    codes, lengths = np.unique(a.astype(np.int64) * n + b, return_counts=True)
    return np.stack(np.divmod(codes, n), axis=1), lengths


def sizes_by_label(labels: Labels, n: int = 0) -> np.ndarray:
    """How many pixels carry each label from 0 up."""
    return np.bincount(labels[labels != OUTSIDE], minlength=n)


def sums_by_label(values: np.ndarray, labels: Labels, n: int) -> np.ndarray:
    """n×D float64 sums of `values`, which has D numbers for each label in `labels`."""
    bins = labels.ravel().astype(np.intp) - OUTSIDE  # bin 0 collects the outside
    return np.stack(
        [np.bincount(bins, column, n + 1)[1:] for column in values.reshape(len(bins), -1).T], axis=1
    )


def means_by_label(values: np.ndarray, labels: Labels, n: int) -> np.ndarray:
    """n×D means. A label that nothing carries gets NaN."""
    with np.errstate(invalid="ignore"):
        return sums_by_label(values, labels, n) / sizes_by_label(labels, n)[:, None]


def sum_of_squares(values: np.ndarray, labels: Labels, centers: np.ndarray) -> float:
    """The total squared distance from each value to its center, one dimension after another."""
    total = 0.0
    for column, center in zip(values.reshape(labels.size, -1).T, centers.T, strict=True):
        total += float(ordered_sum(np.square(column - center[labels.ravel()])))
    return total


def mean_colors(colors: np.ndarray, labels: Labels, n: int) -> np.ndarray:
    """Each segment's mean color, n×3."""
    return means_by_label(rounded(colors.astype(np.float64), 1 / COLOR_STEPS), labels, n)


def paint(labels: Labels, palette: np.ndarray) -> np.ndarray:
    """A picture in which each pixel has its segment's color, and is black outside the mask."""
    return np.pad(palette, ((0, 1), (0, 0)))[labels]


def outline(picture: np.ndarray, labels: Labels, color: np.ndarray) -> None:
    """Draw a line along each boundary, on the pixels just above it and left of it."""
    line = np.zeros(labels.shape, bool)
    line[:-1] = labels[:-1] != labels[1:]
    line[:, :-1] |= labels[:, :-1] != labels[:, 1:]
    picture.reshape(-1, 3)[np.flatnonzero(line)] = color
