"""Scores that say how good a segmentation is.

A ``segmentation`` is a ``Segmentation`` or any H×W array of integers. Only which pixels share a label
matters, not the label's value. A ``truth`` is one such map, or several (a list, or a K×H×W stack) when
several people drew the same picture. The score is then the mean of the scores against each.

In the formulas, N is the number of pixels, S a segment of the segmentation, G a region of the truth, and
``|S|`` a number of pixels.

The label -1 means outside the mask. A pixel that has it, in the segmentation or in the truth, is left out of
every count, N included, and the edge of the mask is no boundary.

===========================  ==========  ======  ====================================================
Score                        Meant for   Better  Fooled by
===========================  ==========  ======  ====================================================
boundary_recall              superpixels higher  boundaries everywhere: report boundary_fraction too
boundary_precision           regions     higher  drawing only the most obvious boundary
undersegmentation_error      superpixels lower   tiny segments: compare at equal counts
achievable_accuracy          superpixels higher  tiny segments
explained_variation          superpixels higher  tiny segments
compactness                  superpixels higher  a square grid that ignores the image
covering                     regions     higher  missing small objects
rand_index                   regions     higher  too many segments, since most pairs are apart anyway
variation_of_information     regions     lower   too few segments
===========================  ==========  ======  ====================================================
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from segedu.images import ImageLike
from segedu.runtime import checks
from segedu.segmentation import as_labels
from segedu.segmentation.labels import labels_on
from segedu.segmentation.reference import OUTSIDE

__all__ = [
    "achievable_accuracy",
    "boundary_fraction",
    "boundary_precision",
    "boundary_recall",
    "compactness",
    "covering",
    "explained_variation",
    "rand_index",
    "undersegmentation_error",
    "variation_of_information",
]

Labels = NDArray[np.int32]
Counts = NDArray[np.int64]
Mask = NDArray[np.bool_]
Truth = ArrayLike | Sequence[ArrayLike]


# Scores of boundaries


def boundary_recall(segmentation: ArrayLike, truth: Truth, *, tolerance: int = 1) -> float:
    """Return the share of the true boundary that the segmentation finds.

    ``recall = (true boundary pixels near a found one) / (true boundary pixels)``

    A boundary pixel has a 4-neighbor with another label. After Ren and Malik, "Learning a Classification
    Model for Segmentation", ICCV 2003.

    Parameters
    ----------
    segmentation : Segmentation or H×W integers
    truth : H×W integers, or several such maps
    tolerance : int
        How many pixels away still counts as near, in any direction, diagonals included.

    Returns
    -------
    float
        From 0 to 1 (best). It is 1 if the truth has no boundary, since none was missed.

    Examples
    --------
    >>> boundary_recall([[0, 0, 0, 1, 1, 1]], [[0, 1, 1, 1, 1, 1]])
    0.5
    """

    def recall(found: Labels, true: Labels) -> float:
        return _share_near(_boundaries(true), _boundaries(found), tolerance)

    return _mean_over_truths(recall, segmentation, truth, as_maps=True)


def boundary_precision(segmentation: ArrayLike, truth: Truth, *, tolerance: int = 1) -> float:
    """Return the share of the segmentation's boundary that is true.

    ``precision = (found boundary pixels near a true one) / (found boundary pixels)``

    After Martin, Fowlkes and Malik, "Learning to Detect Natural Image Boundaries Using Local Brightness,
    Color, and Texture Cues", IEEE TPAMI 26(5), 2004. They match pixels one to one and accept a match with any
    person's boundary, so their figures are not comparable with this simpler score.

    Parameters
    ----------
    segmentation : Segmentation or H×W integers
    truth : H×W integers, or several such maps
    tolerance : int
        How many pixels away still counts as near, in any direction, diagonals included.

    Returns
    -------
    float
        From 0 to 1 (best). It is 1 if the segmentation has no boundary, since none is false.

    Examples
    --------
    >>> boundary_precision([[0, 1, 1, 1, 1, 2]], [[0, 1, 1, 1, 1, 1]])
    0.5
    """

    def precision(found: Labels, true: Labels) -> float:
        return _share_near(_boundaries(found), _boundaries(true), tolerance)

    return _mean_over_truths(precision, segmentation, truth, as_maps=True)


def boundary_fraction(segmentation: ArrayLike) -> float:
    """Return the share of pixels that lie on a boundary: the price paid for boundary recall.

    ``fraction = (pixels that have a 4-neighbor with another label) / N``

    Compare the contour density of Machairas et al., "Waterpixels", IEEE TIP 24(11), 2015.

    Parameters
    ----------
    segmentation : Segmentation or H×W integers

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> boundary_fraction([[0, 0, 1, 1]])
    0.5
    """
    labels = as_labels(segmentation)
    return float(_boundaries(labels).sum() / len(_inside(labels)))


# Scores of superpixels


def undersegmentation_error(segmentation: ArrayLike, truth: Truth) -> float:
    """Return how much the segments leak across true boundaries.

    ``error = Σ_G Σ_S min(|S ∩ G|, |S| − |S ∩ G|) / N``

    Each segment that meets a region is charged for its part inside or its part outside, whichever is smaller.
    From Neubert and Protzel, "Superpixel Benchmark and Comparison", Forum Bildverarbeitung 2012.

    Parameters
    ----------
    segmentation : Segmentation or H×W integers
    truth : H×W integers, or several such maps

    Returns
    -------
    float
        From 0 (best) to 1.

    Examples
    --------
    >>> undersegmentation_error([[0, 0, 0, 1]], [[0, 0, 1, 1]])
    0.5
    """

    def error(found: Labels, true: Labels) -> float:
        table = _overlaps(found, true)
        outside = table.segment_sizes[table.segment] - table.shared
        return np.minimum(table.shared, outside).sum() / found.size

    return _mean_over_truths(error, segmentation, truth)


def achievable_accuracy(segmentation: ArrayLike, truth: Truth) -> float:
    """Return the share of pixels that are right when each segment is given to its best true region.

    ``accuracy = Σ_S max_G |S ∩ G| / N``

    No method that only merges these segments can do better. From Liu, Tuzel, Ramalingam and Chellappa,
    "Entropy Rate Superpixel Segmentation", CVPR 2011.

    Parameters
    ----------
    segmentation : Segmentation or H×W integers
    truth : H×W integers, or several such maps

    Returns
    -------
    float
        From 0 to 1 (best).

    Examples
    --------
    >>> achievable_accuracy([[0, 0, 0, 1]], [[0, 0, 1, 1]])
    0.75
    """

    def accuracy(found: Labels, true: Labels) -> float:
        table = _overlaps(found, true)
        return _largest_per_label(table.segment, table.shared).sum() / found.size

    return _mean_over_truths(accuracy, segmentation, truth)


def explained_variation(segmentation: ArrayLike, image: ImageLike) -> float:
    """Return the share of the image's variance that survives painting each segment in its mean color.

    ``R² = Σ_S |S| ‖mean(S) − mean(image)‖² / Σ_pixels ‖color − mean(image)‖²``

    Colors are RGB, or all the bands of measurements. It needs no ground truth. From Moore, Prince, Warrell,
    Mohammed and Jones, "Superpixel Lattices", CVPR 2008.

    Parameters
    ----------
    segmentation : Segmentation or H×W integers
    image : array, path, Pillow image or measurements
        The image that was segmented.

    Returns
    -------
    float
        From 0 to 1 (best). It is 1 for an image of one color, since nothing is lost.

    Examples
    --------
    >>> explained_variation([[0, 0, 1, 1]], [[0, 10, 20, 30]])
    0.8
    """
    raster, labels = labels_on(image, segmentation)
    labels = _inside(labels)
    sizes = np.bincount(labels)
    explained = total = 0.0
    for channel in raster.inside(raster.levels).T:
        deviations = channel - channel.mean()
        explained += (np.bincount(labels, deviations) ** 2 / sizes).sum()
        total += (deviations**2).sum()
    # Rounding can put the ratio a hair above 1.
    return min(float(explained / total), 1.0) if total else 1.0


def compactness(segmentation: ArrayLike) -> float:
    """Return how round the segments are, on average over the pixels.

    ``compactness = Σ_S (|S| / N) × 4π |S| / perimeter(S)²``

    The perimeter counts pixel sides, those on the edge of the image or the mask too. Measured that way no
    shape beats a square. It needs no ground truth. From Schick, Fischer and Stiefelhagen, "Measuring and
    Evaluating the Compactness of Superpixels", ICPR 2012.

    Parameters
    ----------
    segmentation : Segmentation or H×W integers

    Returns
    -------
    float
        From 0 to π/4 ≈ 0.785 (squares).

    Examples
    --------
    >>> round(compactness([[0, 0, 1, 1], [0, 0, 1, 1]]), 3)
    0.785
    """
    labels = as_labels(segmentation)
    sizes = np.bincount(_inside(labels))
    roundness = 4 * np.pi * sizes / _perimeters(labels) ** 2
    return float((sizes * roundness).sum() / sizes.sum())


# Scores of regions


def covering(segmentation: ArrayLike, truth: Truth) -> float:
    """Return how well each true region is matched by a single segment, on average over the pixels.

    ``covering = Σ_G |G| max_S (|S ∩ G| / |S ∪ G|) / N``

    From Arbeláez, Maire, Fowlkes and Malik, "Contour Detection and Hierarchical Image Segmentation", IEEE
    TPAMI 33(5), 2011. Their benchmark pools all people and photos: to match it, weight each photo's score by
    its number of truths times its area.

    Parameters
    ----------
    segmentation : Segmentation or H×W integers
    truth : H×W integers, or several such maps

    Returns
    -------
    float
        From 0 to 1 (best).

    Examples
    --------
    >>> covering([[0, 0, 0, 1]], [[0, 0, 0, 0]])
    0.75
    """

    def cover(found: Labels, true: Labels) -> float:
        table = _overlaps(found, true)
        union = table.segment_sizes[table.segment] + table.region_sizes[table.region] - table.shared
        best = _largest_per_label(table.region, table.shared / union)
        return (table.region_sizes * best).sum() / found.size

    return _mean_over_truths(cover, segmentation, truth)


def rand_index(segmentation: ArrayLike, truth: Truth) -> float:
    """Return the share of pixel pairs on which segmentation and truth agree: together, or apart.

    ``index = 1 − (Σ_S pairs(|S|) + Σ_G pairs(|G|) − 2 Σ_S Σ_G pairs(|S ∩ G|)) / pairs(N)``

    where ``pairs(n) = n (n − 1) / 2``. From Rand, "Objective Criteria for the Evaluation of Clustering
    Methods", JASA 66(336), 1971. Its mean over several truths is the probabilistic Rand index of
    Unnikrishnan, Pantofaru and Hebert, "Toward Objective Evaluation of Image Segmentation Algorithms", IEEE
    TPAMI 29(6), 2007.

    Parameters
    ----------
    segmentation : Segmentation or H×W integers
    truth : H×W integers, or several such maps

    Returns
    -------
    float
        From 0 to 1 (best). It is 1 for a single pixel, which has no pair to disagree on.

    Examples
    --------
    >>> rand_index([[0, 0, 0, 1]], [[0, 0, 1, 1]])
    0.5
    """

    def index(found: Labels, true: Labels) -> float:
        table = _overlaps(found, true)
        disagreements = _pairs(table.segment_sizes) + _pairs(table.region_sizes) - 2 * _pairs(table.shared)
        return 1 - disagreements / max(_pairs(found.size), 1)

    return _mean_over_truths(index, segmentation, truth)


def variation_of_information(segmentation: ArrayLike, truth: Truth) -> float:
    """Return the bits needed to tell a pixel's region from its segment, plus those for the reverse.

    ``VI = Σ_S Σ_G (|S ∩ G| / N) (log₂(|S| / |S ∩ G|) + log₂(|G| / |S ∩ G|))``

    The first term charges for merging regions, the second for splitting them. From Meilă, "Comparing
    Clusterings by the Variation of Information", COLT 2003.

    Parameters
    ----------
    segmentation : Segmentation or H×W integers
    truth : H×W integers, or several such maps

    Returns
    -------
    float
        In bits, from 0 (best) to log₂ N.

    Examples
    --------
    >>> variation_of_information([[0, 0, 1, 1]], [[0, 0, 0, 0]])
    1.0
    """

    def variation(found: Labels, true: Labels) -> float:
        table = _overlaps(found, true)
        merging = np.log2(table.segment_sizes[table.segment] / table.shared)
        splitting = np.log2(table.region_sizes[table.region] / table.shared)
        return (table.shared * (merging + splitting)).sum() / found.size

    return _mean_over_truths(variation, segmentation, truth)


# Counting


class _Overlaps(NamedTuple):
    """Segment ``segment[i]`` and true region ``region[i]`` have ``shared[i]`` pixels in common."""

    segment: Counts
    region: Counts
    shared: Counts
    segment_sizes: Counts
    region_sizes: Counts


def _overlaps(found: Labels, true: Labels) -> _Overlaps:
    """List only the pairs that meet: at most N, where a full table could have N² cells."""
    segment_sizes, region_sizes = np.bincount(found.ravel()), np.bincount(true.ravel())
    codes, shared = np.unique(found.astype(np.int64) * len(region_sizes) + true, return_counts=True)
    segment, region = np.divmod(codes, len(region_sizes))
    return _Overlaps(segment, region, shared, segment_sizes, region_sizes)


def _inside(labels: Labels) -> Labels:
    """Return the labels of the pixels that count, in one row."""
    inside = labels[labels != OUTSIDE]
    if not inside.size:
        raise ValueError(
            "every pixel has the label -1, which means outside the mask, so nothing can be scored"
        )
    return inside


def _largest_per_label(labels: Counts, values: NDArray[Any]) -> NDArray[Any]:
    largest = np.zeros(labels.max() + 1, values.dtype)
    np.maximum.at(largest, labels, values)
    return largest


def _pairs(sizes: Counts | int) -> int:
    return int(np.sum(sizes * (sizes - 1) // 2))


def _neighbors(labels: Labels) -> list[Labels]:
    """Return the label above, below, left and right of each pixel, with the frame as outside."""
    padded = np.pad(labels, 1, constant_values=OUTSIDE)
    return [padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]]


def _boundaries(labels: Labels) -> Mask:
    """Mark the pixels that have a 4-neighbor in another segment."""
    across = [(other != labels) & (other != OUTSIDE) for other in _neighbors(labels)]
    return np.any(across, axis=0) & (labels != OUTSIDE)


def _perimeters(labels: Labels) -> NDArray[Any]:
    open_sides = np.sum([other != labels for other in _neighbors(labels)], axis=0)
    return np.bincount(_inside(labels), open_sides[labels != OUTSIDE])


def _grow(mask: Mask, steps: int) -> Mask:
    """Extend a mask by some pixels in all eight directions."""
    grown = mask.copy()
    for _ in range(min(steps, max(mask.shape))):
        for view in (grown, grown.T):
            view[1:] |= view[:-1]
            view[:-1] |= view[1:]
    return grown


def _share_near(pixels: Mask, targets: Mask, tolerance: int) -> float:
    """Return the share of ``pixels`` that lie within ``tolerance`` of one of the ``targets``."""
    tolerance = checks.integer("tolerance", tolerance, 0)
    return float(_grow(targets, tolerance)[pixels].mean()) if pixels.any() else 1.0


# Arguments


def _mean_over_truths(
    score: Callable[[Labels, Labels], float], segmentation: ArrayLike, truth: Truth, as_maps: bool = False
) -> float:
    """`score` gets the labels of the pixels that count: in one row, or with `as_maps` in their places."""
    found = as_labels(segmentation)
    scores = []
    for one_truth in _each_truth(truth):
        true = as_labels(one_truth)
        _check_same_shape(found, true)
        maps = _on_shared_pixels(found, true)
        scores.append(score(*maps) if as_maps else score(*map(_inside, maps)))
    return float(np.mean(scores))


def _on_shared_pixels(found: Labels, true: Labels) -> tuple[Labels, Labels]:
    """Put outside in both maps what is outside in either."""
    outside = (found == OUTSIDE) | (true == OUTSIDE)
    if outside.all():
        raise ValueError("every pixel is -1, outside the mask, in the segmentation or in the truth")
    if not outside.any():
        return found, true
    return as_labels(np.where(outside, OUTSIDE, found)), as_labels(np.where(outside, OUTSIDE, true))


def _each_truth(truth: Any) -> Sequence[ArrayLike]:
    """Tell several maps from one, which may itself be a list of rows."""
    if isinstance(truth, list | tuple):
        several = len(truth) == 0 or np.ndim(truth[0]) >= 2
    else:
        several = np.ndim(truth) == 3
    if several and len(truth) == 0:
        raise ValueError("truth is empty: give one H×W label map, or a list of them")
    return truth if several else [truth]


def _check_same_shape(found: Labels, true: Labels) -> None:
    if found.shape != true.shape:
        raise ValueError(
            f"the segmentation is {found.shape[0]}×{found.shape[1]} but the truth is "
            f"{true.shape[0]}×{true.shape[1]}: they must have the same height and width "
            "(several truths go in a list or a K×H×W stack)"
        )
