"""Felzenszwalb's algorithm under each fair choice of graph, weights and blur, with its close calls noted."""

import functools
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from segedu.conformance.auditing.spaces import GRAYS, LAB, LAB_8BIT, LUMINANCE, RGB, Space, lab
from segedu.conformance.cases import Case
from segedu.graph.edges.reference import grid_edges, sort_edges
from segedu.unionfind.reference import UnionFind

RADII = {1.5: "8", 1: "4"} | {radius: f"all within {radius} pixels" for radius in (2, 2.3, 2.9, 3)}
BORDERS = {  # by NumPy's names
    "edge": "the last pixel repeats",
    "symmetric": "reflected at the border",
    "reflect": "mirrored about the last pixel",
    "constant": "weighs only the pixels inside",
}
PRECISIONS = "floats", "rounded to whole levels", "8-bit weights"


class Feature(NamedTuple):
    name: str
    space: Space
    channels: str = "together"  # or "apart": one run for each, intersected; or "pieces" of that
    norm: float = 2


FEATURES = (
    *(Feature(f"distance in {space.name}", space) for space in (RGB, *GRAYS, LAB, LAB_8BIT)),
    Feature("distance in RGB, divided by √3", Space("", lambda rgb: rgb / 3**0.5, RGB.slack)),
    Feature("distance in luminance, times √3", Space("", lambda rgb: LUMINANCE(rgb) * 3**0.5, 0.1)),
    Feature("distance in CIELAB, with L* in 0..255", Space("", lambda rgb: lab(rgb) * (2.55, 1, 1), 0.1)),
    Feature("distance in CIELAB, scaled so that white is 255", Space("", lambda rgb: lab(rgb) * 2.55, 0.1)),
    Feature("distance in L*", Space("", lambda rgb: lab(rgb)[..., :1], LAB.slack)),
    Feature("one run for each of R, G and B, intersected", RGB, "apart"),
    Feature("one run for each of R, G and B, intersected and cut into pieces", RGB, "pieces"),
    Feature("the sum of the differences in R, G and B", RGB, norm=1),
    Feature("the largest of the differences in R, G and B", RGB, norm=np.inf),
)


class Blur(NamedTuple):
    reach: int = 0
    border: str = "edge"
    precision: str = "floats"
    is_after_conversion: bool = False

    def __call__(self, values: np.ndarray, sigma: float) -> np.ndarray:
        if self.border == "Pillow":  # three box blurs
            return np.asarray(
                Image.fromarray(values.astype(np.uint8)).filter(ImageFilter.GaussianBlur(sigma))
            )
        taps = np.exp(-0.5 * (np.arange(-self.reach, self.reach + 1) / sigma) ** 2)
        if self.precision == "8-bit weights":  # as OpenCV blurs bytes: the running sums are rounded
            taps = np.diff(np.rint(256 * np.cumsum(taps) / taps.sum()), prepend=0)
        both = np.dstack([values, np.ones(values.shape[:2])])  # the last channel adds up the weights
        mode: Any = self.border
        for _ in range(2):
            padded = np.pad(both, [(self.reach, self.reach), (0, 0), (0, 0)], mode)
            both = (np.lib.stride_tricks.sliding_window_view(padded, len(taps), 0) @ taps).swapaxes(0, 1)
        blurred = both[..., :-1] / both[..., -1:]
        return blurred if self.precision == "floats" else np.floor(blurred + 0.5)


class Prediction(NamedTuple):
    labels: np.ndarray
    is_clear: bool  # no edge came so near to its threshold that rounding, or < for <=, could matter


class Model(NamedTuple):
    white: int = 255  # in the units of k
    radius: float = 1.5
    feature: Feature = FEATURES[0]
    blur: Blur = Blur()

    def predict(self, case: Case) -> Prediction:
        return _predict(self, case)


@functools.lru_cache(maxsize=256)
def _predict(model: Model, case: Case) -> Prediction:
    space, sigma, image = model.feature.space, case.arguments["sigma"], np.asarray(case.image)
    if sigma < 0.1:
        values = space(image)
    elif model.blur.is_after_conversion:
        values = model.blur(space(image), sigma)
    else:
        values = space(model.blur(image, sigma))
    k = case.arguments["k"] * 255 / model.white
    slack = min(space.slack, 0.2)
    if model.feature.channels == "together":
        return _segment(values, model.radius, k, slack, model.feature.norm)
    runs = [_segment(values[..., [channel]], model.radius, k, slack) for channel in range(3)]
    labels = functools.reduce(lambda a, b: a * case.size + b, (run.labels for run in runs))
    if model.feature.channels == "pieces":
        labels = pieces(labels, model.radius)
    return Prediction(labels, all(run.is_clear for run in runs))


def _segment(values: np.ndarray, radius: float, k: float, slack: float, norm: float = 2) -> Prediction:
    """The reference's main pass, in float64 and without the steps, which makes it quick enough to fit."""
    n = values[..., 0].size
    sets, threshold, is_clear = UnionFind(n), [k] * n, True
    edges, points = grid_edges(values, radius), values.reshape(n, -1)
    edges = sort_edges(edges._replace(weight=np.linalg.norm(points[edges.p] - points[edges.q], norm, axis=1)))
    for p, q, weight in zip(*(column.tolist() for column in edges), strict=True):
        if (a := sets.find(p)) != (b := sets.find(q)):
            room = min(threshold[a], threshold[b]) - weight
            is_clear &= weight == 0 or abs(room) > slack  # equal colors are equal in any program
            if room >= 0:
                root = sets.union(a, b)
                threshold[root] = weight + k / sets.sizes[root]
    return Prediction(np.reshape([sets.find(pixel) for pixel in range(n)], values.shape[:2]), is_clear)


def pieces(labels: np.ndarray, radius: float) -> np.ndarray:
    """The connected pieces of equal label, where pixels within `radius` touch."""
    return _segment(labels[..., None].astype(np.float64), radius, 0, 0).labels
