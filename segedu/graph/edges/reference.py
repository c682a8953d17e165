"""Pixels are the graph's nodes, numbered row by row. All arithmetic is float32."""

import itertools
import math
from typing import NamedTuple

import numpy as np

from segedu.runtime.exact import ordered_sum
from segedu.segmentation.reference import shifted

Values = np.ndarray  # H×W×C: each pixel's feature, or NaN outside the mask
Offsets = list[tuple[int, int]]  # the steps from a pixel to its neighbors: rows down and columns right

# An edge is listed once, from one of its ends, so each pixel needs only half of the directions.
RIGHT, DOWN, DOWN_RIGHT, UP_RIGHT = (0, 1), (1, 0), (1, 1), (-1, 1)
FOUR_NEIGHBORS = [RIGHT, DOWN]
EIGHT_NEIGHBORS = [RIGHT, DOWN, DOWN_RIGHT, UP_RIGHT]


class Nearest(NamedTuple):
    """In place of fixed steps: each pixel's neighbors are the n nearest in position and color."""

    n: int


class Edges(NamedTuple):
    """Edge i joins pixel p[i] to pixel q[i]."""

    p: np.ndarray
    q: np.ndarray
    weight: np.ndarray


def gaussian_mask(sigma: float) -> np.ndarray:
    """The middle and one side of a Gaussian that adds up to 1. With a sigma of 0.01, it changes nothing."""
    s = np.float32(max(sigma, 0.01))
    z = np.arange(math.ceil(4 * s) + 1, dtype=np.float32) / s
    kernel = np.array([math.exp(-0.5 * square) for square in (z * z).tolist()], np.float32)
    return kernel / (2 * ordered_sum(kernel[1:]) + kernel[0])


def blur_along(values: Values, kernel: np.ndarray, axis: int) -> Values:
    """A weighted mean of the pixels on both sides. Past the border, the last pixel repeats."""
    total, before, after = kernel[0] * values, values, values
    for share in kernel[1:]:
        before, after = shifted(before, -1, axis), shifted(after, +1, axis)
        total += share * (before + after)
    return total


def blur(values: Values, sigma: float) -> Values:
    """Smooth each row, then each column."""
    kernel = gaussian_mask(sigma)
    return blur_along(blur_along(values.astype(np.float32), kernel, axis=1), kernel, axis=0)


def squared_distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return ordered_sum(np.square(a - b))


def edge_weights(points: np.ndarray, p: np.ndarray, q: np.ndarray) -> np.ndarray:
    """How different the two ends of each edge are: the distance between their points."""
    return np.sqrt(squared_distance(points[p], points[q]))


def offset_edges(values: Values, offsets: Offsets) -> Edges:
    """The paper's grid graph. The edges are listed pixel by pixel, and for each in the order of `offsets`."""
    height, width, channels = values.shape
    dy, dx = np.array(offsets, np.int32).reshape(-1, 2).T
    y, x = np.indices((height, width), np.int32).reshape(2, -1, 1)
    in_image = (y + dy >= 0) & (y + dy < height) & (x + dx < width)  # pixels × offsets; no dx is negative
    p, step = np.nonzero(in_image)
    q = p + (dy * width + dx)[step]
    weight = edge_weights(values.reshape(-1, channels), p, q)
    inside = ~np.isnan(weight)
    return Edges(p[inside], q[inside], weight[inside])


def disc_offsets(radius: float, shape: tuple[int, ...]) -> Offsets:
    """The steps to half of the pixels within `radius`: nearest first, then rightmost, then lowest."""
    rows, columns = min(int(radius), shape[0] - 1), min(int(radius), shape[1] - 1)
    box = itertools.product(range(-rows, rows + 1), range(columns + 1))
    half_disc = [(dy, dx) for dy, dx in box if (dx > 0 or dy > 0) and dy * dy + dx * dx <= radius * radius]
    return sorted(half_disc, key=lambda step: (step[0] ** 2 + step[1] ** 2, -step[1], -step[0]))


def grid_edges(values: Values, radius: float) -> Edges:
    """Join each pixel to all those within `radius`."""
    return offset_edges(values, disc_offsets(radius, values.shape))


def nearest_neighbors(points: np.ndarray, y: int, x: int, n: int) -> np.ndarray:
    """The n pixels nearest to (y, x) in position and color, nearest first; in a tie, the earlier pixel.

    A pixel outside a square is at least as far as the square's border, so search a square, and
    double it until the n nearest are nearer than that.
    """
    height, width = points.shape[:2]
    reach = 8
    while True:
        top, left = max(y - reach, 0), max(x - reach, 0)
        distances = squared_distance(points[top : y + reach + 1, left : x + reach + 1], points[y, x])
        nearest = np.argsort(distances, axis=None, kind="stable")[1 : n + 1]  # the very nearest is itself
        settled = len(nearest) == n and distances.flat[nearest[-1]] <= reach * reach
        if settled or reach >= max(height, width):
            rows, columns = np.divmod(nearest, distances.shape[1])
            return (top + rows) * width + left + columns
        reach *= 2


def knn_edges(values: Values, n: int) -> Edges:
    """The paper's nearest-neighbor graph, in (x, y, color). That distance is also the edge's weight."""
    rows, columns = np.indices(values.shape[:2], np.float32)
    points, inside = np.dstack([columns, rows, values]), ~np.isnan(values[..., 0])
    p = np.repeat(np.flatnonzero(inside), n)
    q = np.concatenate([nearest_neighbors(points, y, x, n) for y, x in np.argwhere(inside).tolist()])
    return Edges(p, q, edge_weights(points.reshape(rows.size, -1), p, q))


def build_edges(values: Values, neighbors: Offsets | Nearest) -> Edges:
    return (
        knn_edges(values, neighbors.n) if isinstance(neighbors, Nearest) else offset_edges(values, neighbors)
    )


def sort_edges(edges: Edges) -> Edges:
    """Lightest first. Equal weights keep their order."""
    order = np.argsort(edges.weight, kind="stable")
    return Edges(edges.p[order], edges.q[order], edges.weight[order])
