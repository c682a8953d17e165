"""Label maps from outside, and their numbering."""

import numpy as np
from numpy.typing import ArrayLike

from segedu.images import ImageLike, MaskLike, Raster, as_raster
from segedu.images.checks import common_mask
from segedu.images.pixels import as_mask
from segedu.runtime.backends import Backend, Cost, run
from segedu.segmentation import reference
from segedu.segmentation.reference import OUTSIDE, Labels


def renumber(labels: Labels, backend: Backend) -> tuple[Labels, np.ndarray]:
    """An algorithm's own labels, numbered by first appearance; and the old number of each."""
    return run(reference.renumber, (labels,), Cost(25 * labels.size, 0.1), backend)


def as_labels(labels: ArrayLike) -> Labels:
    """Any H×W map of whole numbers as a new int32 array, numbered 0, 1, 2... by first appearance.

    The label -1 means outside the mask, and stays.
    """
    array = np.asarray(labels)
    if array.ndim != 2 or array.size == 0:
        raise ValueError(f"labels must be an H×W array with one label per pixel, not of shape {array.shape}")
    if array.dtype.kind not in "biuf":
        raise TypeError(f"labels must be integers, not {array.dtype.name}")
    if array.dtype.kind == "f" and not (np.isfinite(array) & (array == np.rint(array))).all():
        raise ValueError("labels must be whole numbers, but these hold fractions or NaN")
    flat = array.ravel()  # numbering sorts, so give it one label for each run rather than each pixel
    starts = np.flatnonzero(np.append(True, flat[1:] != flat[:-1]))
    numbers, _ = reference.renumber(flat[starts])
    return np.repeat(numbers, np.diff(starts, append=flat.size)).reshape(array.shape)


def labels_on(image: ImageLike, labels: ArrayLike, mask: MaskLike = None) -> tuple[Raster, Labels]:
    """An image and a label map for it, each outside the mask wherever the other is."""
    is_result = hasattr(labels, "n_segments")  # whose labels are numbered already
    numbers = np.asarray(labels) if is_result else as_labels(labels)
    if numbers.min() == OUTSIDE:  # known before the image is read, so that what lies there has no effect
        mask = common_mask(numbers != OUTSIDE, as_mask(mask, numbers.shape))
    raster = as_raster(image, mask)
    if numbers.shape != raster.shape:
        raise ValueError(f"the labels have shape {numbers.shape}, but the image has {raster.shape}")
    return raster, numbers if raster.mask is None else as_labels(np.where(raster.mask, numbers, OUTSIDE))
