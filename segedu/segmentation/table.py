"""One row of numbers for each segment."""

import numpy as np

from segedu.images import Raster, is_gray
from segedu.segmentation.reference import OUTSIDE, Labels, sums_by_label

Table = dict[str, np.ndarray]  # columns of equal length, by name


def table(image: Raster, labels: Labels, n: int) -> Table:
    """The work is done on runs, the stretches of one label within a row, which are far fewer than pixels."""
    starts = np.flatnonzero(np.diff(labels, axis=1, prepend=np.int32(OUTSIDE - 1)))
    owners, lengths = labels.ravel()[starts], np.diff(starts, append=labels.size)
    rows, lefts = np.divmod(starts, labels.shape[1])

    def total(amounts: np.ndarray) -> np.ndarray:
        return sums_by_label(amounts, owners, n)[:, 0]

    def least(values: np.ndarray) -> np.ndarray:
        found = np.full(n + 1, labels.size)  # the last entry collects the outside
        np.minimum.at(found, owners, values)
        return found[:n]

    sizes = total(lengths)
    return {
        "label": np.arange(n),
        "size": sizes.astype(np.int64),
        "row": total(lengths * rows) / sizes,
        "column": total(lengths * (lefts + (lengths - 1) / 2)) / sizes,
        "top": least(rows),
        "left": least(lefts),
        "bottom": 1 - least(-rows),
        "right": -least(-(lefts + lengths)),
    } | {
        name: total(np.add.reduceat(channel.ravel(), starts, dtype=np.float64)) / sizes
        for name, channel in channels(image).items()
    }


def channels(image: Raster) -> dict[str, np.ndarray]:
    """Each H×W channel by name, in the units that it came in."""
    if image.data is not None:
        return {f"band_{index}": image.data[..., index] for index in range(image.data.shape[2])}
    names = ("gray",) if is_gray(image.levels) else ("red", "green", "blue")
    top, white = np.iinfo(image.levels.dtype).max, image.value_range[1]
    if white == top:
        return {name: image.levels[..., index] for index, name in enumerate(names)}
    values = np.arange(top + 1) / top * white
    values = values if white == 1 else np.rint(values)  # what was a whole number becomes that number again
    return {name: values[image.levels[..., index]] for index, name in enumerate(names)}
