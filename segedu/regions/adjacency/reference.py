"""Regions are the graph's nodes, and an edge joins two that share a border.

Each pixel has five features: L*, a*, b*, and as texture how much L* changes to the right and
downward. They are whole numbers, so every sum here is exact in any order. Measurements have their
bands in place of L*, a* and b*, and their texture is that of the bands' mean.
"""

import math
from typing import NamedTuple

import numpy as np

from segedu.color.reference import bands, rgb_to_lab
from segedu.graph.edges.reference import edge_weights
from segedu.segmentation.reference import OUTSIDE, Labels, borders, sizes_by_label, sums_by_label

UNIT = 4  # features count quarters of a CIELAB unit
CHROMA_SHIFT = 112 * UNIT  # makes a* and b* positive
TEXTURE_GAIN, TEXTURE_CAP = 4, 100 * UNIT
BIN_WIDTH = 8 * UNIT
BINS = 14  # for a feature that runs from 0 to 100; a* and b* take twice as many


class Graph(NamedTuple):
    labels: Labels  # H×W: each pixel's region, 0..n-1, or OUTSIDE
    sizes: np.ndarray  # n: in pixels
    means: np.ndarray  # n×5: of the features, in CIELAB units
    histograms: np.ndarray  # n×98: the five features' histograms, end to end
    pairs: np.ndarray  # m×2: the regions a < b that touch, sorted by a and then b
    lengths: np.ndarray  # m: how many pixel sides each pair shares
    markers: np.ndarray  # n: the marker in each region, or 0

    @property
    def n_channels(self) -> int:
        """How many of the features are color, or bands. The last two are texture."""
        return self.means.shape[1] - 2


def bin_counts(n_channels: int, space: str) -> list[int]:
    """How many bins each feature's histogram has."""
    return [BINS, 2 * BINS, 2 * BINS, BINS, BINS] if space == "lab" else [BINS] * (n_channels + 2)


def texture_reach(n_pixels: int) -> int:
    """How far apart two pixels are compared: 1 in a small photo, and more as its details grow."""
    return max(1, (math.isqrt(n_pixels) + 200) // 400)


def texture(lightness: np.ndarray, labels: Labels, reach: int) -> np.ndarray:
    """The change in lightness from each pixel to the one `reach` to its right, if that is in its region."""
    change = np.zeros_like(lightness)
    inside = labels[:, reach:] == labels[:, :-reach]
    change[:, :-reach] = inside * abs(lightness[:, reach:] - lightness[:, :-reach])
    return np.minimum(TEXTURE_GAIN * change, TEXTURE_CAP)


def color_features(pixels: np.ndarray, space: str) -> tuple[np.ndarray, np.ndarray]:
    """H×W×C whole numbers, none negative, and the H×W lightness."""
    if space == "bands":
        values = np.rint(UNIT * bands(pixels)).astype(np.int16)
        return values, values.sum(axis=2) // values.shape[2]
    lab = np.rint(UNIT * rgb_to_lab(pixels)).astype(np.int16)
    return lab + np.array([0, CHROMA_SHIFT, CHROMA_SHIFT], np.int16), lab[..., 0]


def pixel_features(pixels: np.ndarray, labels: Labels, space: str = "lab") -> np.ndarray:
    color, lightness = color_features(pixels, space)
    reach = texture_reach(int(np.count_nonzero(labels != OUTSIDE)))
    return np.dstack([color, texture(lightness, labels, reach), texture(lightness.T, labels.T, reach).T])


def histogram(feature: np.ndarray, labels: Labels, n: int, n_bins: int) -> np.ndarray:
    """n×n_bins votes. Each pixel shares BIN_WIDTH votes between the two bins nearest to its value."""
    below, part = np.divmod(feature, BIN_WIDTH)
    votes = np.zeros((n, n_bins), np.int64)
    np.add.at(votes, (labels, below), (BIN_WIDTH - part).astype(np.int64))
    np.add.at(votes, (labels, below + 1), part.astype(np.int64))
    return votes


def build_graph(pixels: np.ndarray, labels: Labels, n: int, space: str = "lab") -> Graph:
    inside = labels != OUTSIDE
    features, regions, sizes = (
        pixel_features(pixels, labels, space)[inside],
        labels[inside],
        sizes_by_label(labels),
    )
    means = sums_by_label(features, regions, n) / (UNIT * sizes[:, None])
    counts = bin_counts(pixels.shape[2], space)
    histograms = [histogram(features[:, i], regions, n, n_bins) for i, n_bins in enumerate(counts)]
    return Graph(labels, sizes, means, np.hstack(histograms), *borders(labels, n), np.zeros(n, np.int32))


def mean_distances(graph: Graph, n_features: int) -> np.ndarray:
    """Across each border, the distance between the means of the first features. With 3, this is ΔE."""
    return edge_weights(graph.means[:, :n_features], graph.pairs[:, 0], graph.pairs[:, 1])
