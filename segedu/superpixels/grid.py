"""Where SLIC starts: exactly n cells of nearly equal size."""

import math

import numpy as np

from segedu.images import Raster
from segedu.images.raster import extent
from segedu.segmentation.reference import OUTSIDE, Labels

Cells = np.ndarray  # n×4: top, bottom, left, right, with bottom and right excluded


def grid_spacing(height: int, width: int, n: int, area: int | None = None) -> float:
    """The paper's S = √(N / n): the side of a cell. An image too thin for square cells gets long ones."""
    return max(math.sqrt((area or height * width) / n), max(height, width) / n)


def spacing_for(image: Raster, n: int) -> float:
    """S for the part of an image that is inside its mask."""
    return grid_spacing(*image.inner_shape, n, image.n_inside)


def grid_cells(height: int, width: int, n: int) -> Cells:
    """Cut the image into n rectangles, as square as may be, listed row by row.

    The paper steps S pixels each way, which gives about n. Here rows may differ by a cell, to give exactly n.
    """
    n_rows = math.floor(math.sqrt(n * height / width) + 0.5)
    n_rows = min(max(n_rows, math.ceil(n / width)), n, height)
    first = np.arange(n_rows + 1) * n // n_rows  # the first cell of each row
    row = np.repeat(np.arange(n_rows), np.diff(first))
    column, n_columns = np.arange(n) - first[row], np.diff(first)[row]
    top, bottom = row * height // n_rows, (row + 1) * height // n_rows
    left, right = column * width // n_columns, (column + 1) * width // n_columns
    return np.stack([top, bottom, left, right], axis=1)


def cell_labels(cells: Cells, shape: tuple[int, ...]) -> Labels:
    labels = np.empty(shape, np.int32)
    for index, (top, bottom, left, right) in enumerate(cells):
        labels[top:bottom, left:right] = index
    return labels


def middles(cells: Cells) -> np.ndarray:
    """n×2: the row and column of each cell's middle pixel, rounded down."""
    return (cells[:, 0::2] + cells[:, 1::2] - 1) // 2


# The rest is needed only with a mask, which may have any shape and be in several pieces: its islands.


def mask_cells(islands: Labels, n: int) -> tuple[Labels, np.ndarray]:
    """Cells and their middles. List each island's pixels along a winding path, and cut the list up."""
    path = winding_path(islands != OUTSIDE, n)
    island = islands.ravel()[path]
    path, areas = path[np.argsort(island, kind="stable")], np.bincount(island)
    sizes = cell_sizes(areas, max(n, len(areas)))
    labels = np.full(islands.size, OUTSIDE, np.int32)
    labels[path] = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    return labels.reshape(islands.shape), central_pixels(path, sizes, islands.shape[1])


def winding_path(mask: np.ndarray, n: int) -> np.ndarray:
    """The pixels inside, in bands about a cell high. Bands are walked to and fro, column by column."""
    top, bottom = extent(mask, axis=0)
    n_bands = math.floor((bottom - top) / math.sqrt(np.count_nonzero(mask) / n) + 0.5)
    pixels = np.arange(mask.size, dtype=np.int32).reshape(mask.shape)
    bands = np.array_split(pixels[top:bottom], max(n_bands, 1))
    path = np.concatenate([band.T[:: -1 if index % 2 else 1].ravel() for index, band in enumerate(bands)])
    return path[mask.ravel()[path]]


def cell_sizes(areas: np.ndarray, n: int) -> np.ndarray:
    """Each island gets one cell, and a share of the rest by its area. Its cells are as equal as may be."""
    spare = np.cumsum(areas - 1)
    counts = 1 + np.diff((n - len(areas)) * spare // max(spare[-1], 1), prepend=0)
    island = np.repeat(np.arange(len(areas)), counts)
    place = np.arange(n) - (np.cumsum(counts) - counts)[island]
    return (areas[island] + place) // counts[island]


def central_pixels(path: np.ndarray, sizes: np.ndarray, width: int) -> np.ndarray:
    """n×2: the pixel of each cell that is the fewest steps from its mean position; the first in a tie."""
    starts, steps = np.cumsum(sizes) - sizes, np.zeros(len(path), np.int64)
    for place in np.divmod(path, np.int32(width)):
        steps += np.abs(place - np.repeat(np.add.reduceat(place, starts, dtype=np.int64) // sizes, sizes))
    nearest = np.minimum.reduceat(steps * len(path) + np.arange(len(path)), starts) % len(path)
    return np.stack(np.divmod(path[nearest].astype(np.int64), width), axis=1)
