"""The public `felzenszwalb`."""

from typing import Literal, get_args

import numpy as np

from segedu.color import colors_in
from segedu.graph import reference
from segedu.graph.edges.reference import (
    EIGHT_NEIGHBORS,
    FOUR_NEIGHBORS,
    Nearest,
    Offsets,
    Values,
    disc_offsets,
)
from segedu.images import MAX_PIXELS, ImageLike, MaskLike, Raster, as_raster
from segedu.runtime import checks
from segedu.runtime.backends import Backend, Cost, Plan, use_numba
from segedu.segmentation import Segmentation, renumber
from segedu.segmentation.reference import OUTSIDE

Feature = Literal["rgb", "luminance", "lab"]
GraphKind = Literal["grid8", "grid4", "radius", "knn"]
MAX_EDGES = 400_000_000  # the default graph of the largest image fits
MAX_REFERENCE_EDGES = 100_000_000  # the reference holds about 80 bytes for each
MAX_KNN_SIDE = 2**24  # float32 tells positions apart up to here
MAX_K, MAX_SIGMA, MAX_RADIUS, MAX_NEIGHBORS = 1e30, 100, 100, 100


def felzenszwalb(
    image: ImageLike,
    k: float = 300,
    *,
    sigma: float = 0.8,
    min_size: int = 20,
    feature: Feature = "rgb",
    graph: GraphKind = "grid8",
    radius: float = 2,
    n_neighbors: int = 10,
    mask: MaskLike = None,
    backend: Backend = "auto",
) -> Segmentation:
    """Grow regions by merging across the weakest edges first (Felzenszwalb and Huttenlocher, 2004).

    Parameters
    ----------
    image : array, path, Pillow image or measurements
    k : float
        The scale, in the units of `feature` times pixels: a region of n pixels accepts an edge up
        to k / n heavier than any inside it. Higher gives larger regions.
    sigma : float
        The width in pixels of the Gaussian blur that comes first; 0 for none.
    min_size : int
        Regions with fewer pixels are merged into a neighbor at the end.
    feature : {"rgb", "luminance", "lab"}
        What an edge's weight compares. RGB and luminance run from 0 to 255. In "rgb" a gray counts
        as three equal channels. Each band of measurements runs from 0 to 255, or to 100 for "lab".
    graph : {"grid8", "grid4", "radius", "knn"}
        Each pixel is joined to its 8 or 4 neighbors, to all within `radius`, or to its
        `n_neighbors` nearest in position and feature together. With the last two, a region can
        have separate parts.
    radius : float
        In pixels, for ``graph="radius"``.
    n_neighbors : int
        For ``graph="knn"``.
    mask : H×W bools, optional
        True at the pixels to segment. The others get the label -1.
    backend : {"auto", "numba", "reference"}

    Returns
    -------
    Segmentation

    Examples
    --------
    >>> import segedu
    >>> row = [[10, 12, 14, 90, 91]]
    >>> segedu.felzenszwalb(row, 20, sigma=0, min_size=0, feature="luminance").labels.tolist()
    [[0, 0, 0, 1, 1]]
    """
    raster = as_raster(image, mask)
    plan = plan_felzenszwalb(raster, k, sigma, min_size, feature, graph, radius, n_neighbors, backend)
    roots = plan.run(backend).reshape(raster.shape)
    labels, order = renumber(roots if raster.mask is None else np.where(raster.mask, roots, OUTSIDE), backend)
    return Segmentation._of(raster, labels, len(order), backend)


def plan_felzenszwalb(
    image: Raster,
    k: float,
    sigma: float,
    min_size: int,
    feature: str,
    graph: str,
    radius: float,
    n_neighbors: int,
    backend: Backend = "reference",
) -> Plan:
    n = image.shape[0] * image.shape[1]
    scale = reference.Weight(abs(checks.number("k", k, 0, MAX_K)))  # abs, since -0.0 passes the check
    sigma = checks.number("sigma", sigma, 0, MAX_SIGMA)
    min_size = min(checks.integer("min_size", min_size, 0), MAX_PIXELS)
    neighbors = _neighbors(image, graph, radius, n_neighbors)
    n_edges = n * (neighbors.n if isinstance(neighbors, Nearest) else len(neighbors))
    limit = MAX_EDGES if n_edges > MAX_REFERENCE_EDGES and use_numba(backend) else MAX_REFERENCE_EDGES
    if n_edges > limit:
        raise ValueError(
            f"this graph would have {n_edges:,} edges, and this backend's limit is {limit:,}; "
            f"use a smaller {'n_neighbors' if graph == 'knn' else 'radius'} or a smaller image"
        )
    values = _values(image, feature, backend)
    cost = Cost((1700 + 5000 * (graph == "knn")) * n_edges + (1 + 4 * sigma) * 5 * values.size, 1.6)
    return Plan(reference.felzenszwalb, (values, scale, sigma, min_size, neighbors), n_edges, cost)


def _neighbors(image: Raster, graph: str, radius: float, n_neighbors: int) -> Offsets | Nearest:
    graph = checks.choice("graph", graph, get_args(GraphKind))
    radius = checks.number("radius", radius, 1, MAX_RADIUS)
    n_neighbors = min(checks.integer("n_neighbors", n_neighbors, 1, MAX_NEIGHBORS), image.n_inside - 1)
    if graph == "radius":
        return disc_offsets(radius, image.shape)
    if graph != "knn":
        return EIGHT_NEIGHBORS if graph == "grid8" else FOUR_NEIGHBORS
    if max(image.shape) > MAX_KNN_SIDE:
        raise ValueError(
            f"graph='knn' needs an image at most {MAX_KNN_SIDE:,} pixels long; cut it into parts"
        )
    return Nearest(n_neighbors) if n_neighbors else []


def _values(image: Raster, feature: str, backend: Backend) -> Values:
    feature, n_bands = checks.choice("feature", feature, get_args(Feature)), image.levels.shape[2]
    if image.is_picture:
        return image.with_gaps(colors_in(feature, image.levels, backend))
    if feature == "luminance" and n_bands > 1:
        raise ValueError(f"{n_bands} bands of measurements have no luminance; use feature='rgb', or one band")
    # The graph is built in float32, and looking each level up spares a copy of every band in float64.
    levels = np.arange(np.iinfo(image.levels.dtype).max + 1, dtype=image.levels.dtype)
    return image.with_gaps(colors_in(image.space(feature), levels, backend).astype(np.float32)[image.levels])
