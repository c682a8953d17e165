"""The public `kmeans` and `lloyd`."""

from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from segedu.clustering import reference
from segedu.images import ImageLike, MaskLike, Raster, as_raster, is_gray
from segedu.runtime import checks
from segedu.runtime.backends import Backend, Cost, Plan
from segedu.segmentation import ClusterSegmentation, renumber
from segedu.segmentation.reference import OUTSIDE, sum_of_squares

Space = Literal["lab", "rgb"]
INITS = ("k-means++", "random")
COLOR_LIMIT = 1000
POINT_LIMIT = 1e100  # squares of values up to this, and down to its inverse, fit a float64


class Clustering(NamedTuple):
    """What `lloyd` returns."""

    labels: np.ndarray  # for each point, the index of its center
    centers: np.ndarray  # in the order given; NaN for a center that lost all its points
    n_iter: int
    converged: bool
    inertia: float


def kmeans(
    image: ImageLike,
    n_clusters: int | None = None,
    *,
    space: Space = "lab",
    init: str | ArrayLike = "k-means++",
    seed: int = 0,
    max_iter: int = 100,
    mask: MaskLike = None,
    backend: Backend = "auto",
) -> ClusterSegmentation:
    """Group pixels by color with Lloyd's algorithm. A segment need not be connected.

    Parameters
    ----------
    image : array, path, Pillow image or measurements
    n_clusters : int, optional
        How many colors to find: 2, or the number of centers in `init`. There are fewer segments
        if the image has fewer colors, or if a cluster loses all its pixels.
    space : {"lab", "rgb"}
        Where color distance is measured: CIELAB, or R, G, B in 0..255.
    init : {"k-means++", "random"} or array
        How to start: from pixels drawn far apart, from random pixels of different colors, or from
        these centers, one row each in the units of `space`. For a gray image, one number each will do.
        For measurements, they are in the data's own units.
    seed : int
        The same seed draws the same pixels.
    max_iter : int
        The most rounds of assigning and updating.
    mask : H×W bools, optional
        True at the pixels to segment. The others get the label -1.
    backend : {"auto", "numba", "reference"}

    Returns
    -------
    Segmentation
        With `centers`, `inertia`, `n_iter` and `converged`.

    Examples
    --------
    >>> import segedu
    >>> result = segedu.kmeans([[0, 10, 240, 250]], 2, space="rgb")
    >>> result.labels.tolist(), result.centers[:, 0].tolist()
    ([[0, 0, 1, 1]], [5.0, 245.0])
    """
    raster = as_raster(image, mask)
    fit = plan_kmeans(raster, n_clusters, space, init, seed, max_iter).run(backend)
    labels, order = renumber(raster.spread(fit.labels, OUTSIDE), backend)
    return ClusterSegmentation._fitted(
        raster,
        labels,
        len(order),
        backend,
        centers=fit.centers[order],
        space=space,
        n_iter=fit.n_iter,
        converged=fit.converged,
    )


def lloyd(
    points: ArrayLike, centers: ArrayLike, *, max_iter: int = 100, backend: Backend = "auto"
) -> Clustering:
    """Lloyd's algorithm on any points, in float64.

    Parameters
    ----------
    points : array, N×D
        A flat list is N points on a line.
    centers : array, K×D
        Where to start.
    max_iter : int
        The most rounds of assigning and updating.
    backend : {"auto", "numba", "reference"}

    Returns
    -------
    Clustering
        With `labels`, `centers`, `n_iter`, `converged` and `inertia`. Label i belongs to the
        center that was given as row i.

    Examples
    --------
    >>> import segedu
    >>> result = segedu.lloyd([[0, 0], [0, 2], [9, 9]], [[0, 0], [0, 2]])
    >>> result.labels.tolist(), result.centers.tolist(), result.inertia
    ([0, 0, 1], [[0.0, 1.0], [9.0, 9.0]], 2.0)
    """
    plan = plan_lloyd(points, centers, max_iter)
    fit = plan.run(backend)
    inertia = sum_of_squares(plan.args[0], fit.labels, fit.centers)
    return Clustering(fit.labels, fit.centers, fit.n_iter, fit.converged, inertia)


def plan_kmeans(
    image: Raster, n_clusters: int | None, space: str, init: str | ArrayLike, seed: int, max_iter: int
) -> Plan:
    space = image.space(checks.choice("space", space, get_args(Space)))
    start = checks.choice("init", init, INITS) if isinstance(init, str) else _given_colors(init, image, space)
    if n_clusters is None:
        n_clusters = 2 if isinstance(start, str) else len(start)
    n_clusters = checks.integer("n_clusters", n_clusters, 1)
    if not isinstance(start, str) and len(start) != n_clusters:
        raise ValueError(
            f"init has {len(start)} centers but n_clusters is {n_clusters}; leave n_clusters out"
        )
    seed, max_iter = checks.integer("seed", seed, 0, 2**64 - 1), checks.integer("max_iter", max_iter, 1)
    pixels = image.inside(image.levels)
    cost = Cost(
        15 * pixels.size + lloyd_time(len(pixels), pixels.shape[1], min(n_clusters, len(pixels)), max_iter), 2
    )
    return Plan(reference.kmeans, (pixels, n_clusters, space, start, seed, max_iter), 2 * max_iter, cost)


def plan_lloyd(points: ArrayLike, centers: ArrayLike, max_iter: int) -> Plan:
    points, centers = _rows("points", points, POINT_LIMIT), _rows("centers", centers, POINT_LIMIT)
    if centers.shape[1] != points.shape[1]:
        raise ValueError(
            f"each point has {points.shape[1]} coordinates, but each center has {centers.shape[1]}"
        )
    if 0 < np.abs(points).max() < 1 / POINT_LIMIT:
        raise ValueError(f"the points are all below {1 / POINT_LIMIT:g}, too small to square; scale them up")
    max_iter = checks.integer("max_iter", max_iter, 1)
    cost = Cost(lloyd_time(len(points), points.shape[1], len(centers), max_iter), 1)
    return Plan(reference.lloyd, (np.asfortranarray(points), centers, max_iter), 2 * max_iter, cost)


def lloyd_time(n_points: int, dimensions: int, n_centers: int, max_iter: int) -> float:
    """About how many nanoseconds the reference takes. More centers take more rounds to settle."""
    rounds = min(max_iter, 7 * n_centers)
    return rounds * (n_centers * (5000 + n_points * (1 + 0.3 * dimensions)) + 4 * n_points * dimensions)


def _rows(name: str, value: ArrayLike, limit: float) -> np.ndarray:
    array = checks.real_array(name, value, limit)
    if array.ndim not in (1, 2) or array.size == 0:
        raise ValueError(f"{name} must be a table with one row for each point, not of shape {array.shape}")
    return array.reshape(len(array), -1)


def _given_colors(init: ArrayLike, image: Raster, space: str) -> np.ndarray:
    centers = _rows("init", init, COLOR_LIMIT if image.is_picture else POINT_LIMIT)
    if centers.shape[1] == 1 and image.is_picture and is_gray(image.levels):
        return centers * ([1, 0, 0] if space == "lab" else [1, 1, 1])
    if centers.shape[1] != (n_channels := image.levels.shape[2]):
        raise ValueError(
            f"init needs one row of {n_channels} numbers for each center, but its shape is {np.shape(init)}"
        )
    if image.is_picture:
        return centers
    low, high = image.value_range
    shares = (centers - low) / (high - low)
    if np.abs(shares).max() > COLOR_LIMIT:
        raise ValueError(f"init must be in the measurements' own units, which run from {low:g} to {high:g}")
    return shares * (255 if space == "rgb" else 100)
