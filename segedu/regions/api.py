"""The public `merge_regions`."""

from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from segedu.graph.api import MAX_K
from segedu.graph.reference import Weight
from segedu.images import ImageLike, MaskLike, Raster, as_raster
from segedu.regions import reference
from segedu.regions.adjacency import reference as adjacency
from segedu.regions.hierarchy import Cut
from segedu.regions.markers import around_markers, checked_markers, marker_of, with_markers_joined
from segedu.regions.painted import read_markers
from segedu.regions.result import (
    HierarchicalSegmentation,
    MergedSegmentation,
    check_enough_regions,
    checked_cut,
)
from segedu.runtime import checks
from segedu.runtime.backends import Backend, Cost, Plan, run
from segedu.segmentation import Segmentation, renumber
from segedu.segmentation.labels import labels_on
from segedu.segmentation.reference import Labels, touching_pairs
from segedu.superpixels import slic

Criterion = Literal["best-first", "mint"]
SUPERPIXELS = 1000
MINT_K = 10
MAX_REGIONS, MAX_BORDERS = 2**20, 2**23
MAX_BINS = 98 * MAX_REGIONS  # in all the histograms; a region of a picture has 98


def merge_regions(
    image: ImageLike,
    regions: Segmentation | ArrayLike | None = None,
    *,
    n_segments: int | None = None,
    threshold: float | None = None,
    criterion: Criterion = "best-first",
    k: float | None = None,
    markers: ImageLike | None = None,
    mask: MaskLike = None,
    backend: Backend = "auto",
) -> MergedSegmentation:
    """Merge superpixels into a few large segments.

    Parameters
    ----------
    image : array, path, Pillow image or measurements
    regions : Segmentation or H×W integers
        What to start from; by default 1,000 superpixels from `slic`. Pixels with one label are one
        region, even if they lie apart. The limits are 1,048,576 regions and 8,388,608 touching pairs.
    n_segments : int
        Stop at exactly this many segments, or one per pixel if that is fewer. Markers, and the
        pieces of a mask, are never joined, so they may leave more.
    threshold : float
        Instead, stop before the first merge that costs more than this. Higher gives larger
        segments. The default is 1.8 for a color photo, down to 1.3 for a gray one, and a little
        more under 131,072 pixels.
    criterion : {"best-first", "mint"}
        "best-first" merges the cheapest pair of neighbors: alike, faintly divided, small and
        with a long border. "mint" is Felzenszwalb's rule on the ΔE between mean colors.
    k : float
        For ``criterion="mint"``: a segment that covers p percent of the image accepts a ΔE up to
        k / p above any inside it. The default is 10.
    markers : H×W integers, or a painted picture, optional
        0 where unmarked, and 1, 2, 3... on a few dots or strokes. Each marker grows into one segment.
        In a picture (a path, a Pillow image or an H×W×3 or H×W×4 array), each color of paint is a marker.
    mask : H×W bools, optional
        True at the pixels to segment. The others get the label -1.
    backend : {"auto", "numba", "reference"}

    Returns
    -------
    Segmentation
        With `regions`, `segment_of`, `marker_of` and `marker_colors`. From "best-first" it also has the
        whole hierarchy, as `merges`, `heights` and `linkage`, and its `cut` method cuts that again.

    Examples
    --------
    >>> import segedu
    >>> result = segedu.merge_regions(segedu.sample("coffee"), n_segments=12)
    >>> result.regions.n_segments, result.n_segments, result.cut(n_segments=40).n_segments
    (1000, 12, 40)
    """
    raster, start = image_and_regions(image, regions, mask)
    markers, paints = (None, ()) if markers is None else read_markers(markers, raster)
    plan = plan_on(raster, start, n_segments, threshold, criterion, k, markers, backend)
    graph = plan.args[0]
    if criterion == "mint":
        return MergedSegmentation._joining(raster, graph.labels, graph.markers, plan.run(backend), backend)
    tree, cut = plan.run(backend), plan.args[1]
    tree = tree if markers is None else with_markers_joined(tree, graph.markers)
    return HierarchicalSegmentation._cutting(raster, graph.labels, graph.markers, tree, cut, backend, paints)


def plan_merge_regions(image: Raster, regions: Segmentation | ArrayLike | None, **settings: Any) -> Plan:
    """The plan's first argument is the region adjacency graph, which holds the starting labels."""
    return plan_on(*image_and_regions(image, regions), **settings)


def image_and_regions(
    image: ImageLike, regions: Segmentation | ArrayLike | None, mask: MaskLike = None
) -> tuple[Raster, Labels | None]:
    """What the starting regions leave out is outside the mask."""
    if isinstance(regions, int):
        raise TypeError(
            f"regions must be a Segmentation or an array of labels; for {regions} segments, "
            f"write n_segments={regions}"
        )
    if regions is None:
        return as_raster(image, mask), None
    _check_borders(np.asarray(regions))
    return labels_on(image, regions, mask)


def _check_borders(labels: np.ndarray) -> None:
    """Count the pairs that touch, strip by strip. Scattered labels are slow even to renumber."""
    if labels.ndim != 2 or labels.dtype.kind not in "iuf" or 2 * labels.size <= MAX_BORDERS:
        return
    n_sides = np.count_nonzero(labels[1:] != labels[:-1]) + np.count_nonzero(labels[:, 1:] != labels[:, :-1])
    if n_sides <= MAX_BORDERS:  # each pair that touches has at least one
        return
    pairs, n_rows = np.empty(0, np.int64), max(1, MAX_BORDERS // 3 // labels.shape[1])
    for top in range(0, len(labels), n_rows):
        p, q = touching_pairs(labels[top : top + n_rows + 1].astype(np.int64))
        pairs = np.sort(np.append(pairs, (np.minimum(p, q) * (2**32 + 1) + np.maximum(p, q))[p != q]))
        pairs = pairs[np.diff(pairs, prepend=pairs[:1] - 1) != 0]
        if len(pairs) > MAX_BORDERS:
            raise ValueError(
                f"more pairs of regions touch than the limit of {MAX_BORDERS:,}; "
                "start from fewer or less scattered regions"
            )


def plan_on(
    image: Raster,
    start: Labels | None,
    n_segments: int | None,
    threshold: float | None,
    criterion: str,
    k: float | None,
    markers: ImageLike | None,
    backend: Backend = "reference",
) -> Plan:
    if checks.choice("criterion", criterion, get_args(Criterion)) == "mint":
        for name, value in ("n_segments", n_segments), ("threshold", threshold), ("markers", markers):
            if value is not None:
                raise ValueError(f"{name} has no meaning with criterion='mint', whose scale is set by `k`")
        scale = Weight(checks.number("k", MINT_K if k is None else k, 0, MAX_K) * (image.n_inside / 100))
        graph = _graph(image, start, None, Cut(), backend)
        return Plan(reference.mint, (graph, scale), len(graph.pairs), Cost(2000 * len(graph.pairs), 0.2))
    if k is not None:
        raise ValueError("k is for criterion='mint'; add that, or set n_segments or `threshold` instead")
    cut = checked_cut(image, n_segments, threshold, has_markers=markers is not None)
    graph = _graph(image, start, None if markers is None else checked_markers(markers, image), cut, backend)
    return Plan(
        reference.best_first,
        (graph, cut),
        len(graph.sizes) - cut.n_segments,
        Cost(30_000 * len(graph.pairs), 2),
    )


def _graph(
    image: Raster, labels: Labels | None, markers: np.ndarray | None, cut: Cut, backend: Backend
) -> adjacency.Graph:
    if labels is None:
        _check_count(image, cut.n_segments)
        labels = slic(image, max(SUPERPIXELS, cut.n_segments), backend=backend).labels
    if markers is not None:
        labels, _ = renumber(around_markers(labels, int(labels.max()) + 1, markers), backend)
    n = int(labels.max()) + 1
    _check_count(image, n)
    check_enough_regions(cut, n)
    args = image.levels, labels, n, image.space("lab")
    graph = run(adjacency.build_graph, args, Cost(60 * image.levels.size, 1.3), backend)
    return graph if markers is None else graph._replace(markers=marker_of(labels, n, markers))


def _check_count(image: Raster, n: int) -> None:
    limit = min(MAX_REGIONS, MAX_BINS // sum(adjacency.bin_counts(image.levels.shape[2], image.space("lab"))))
    if n > limit:
        raise ValueError(f"there would be {n:,} regions, and the limit is {limit:,}; start from fewer")
