"""Segments from a few dots, placed as a careful person would in the first drawing of each photo."""

import numpy as np
from quality_methods import Method
from quality_scores import Measure
from scipy import ndimage

import segedu

SMALLEST_REGION, N_DOTS, DOT_RADIUS = 0.02, 3, 3


def dots(truth):
    """In each large region, dots at the points farthest from its border and from the earlier dots."""
    markers, places = np.zeros(truth.shape, np.int32), np.indices(truth.shape)
    for label in np.flatnonzero(np.bincount(truth.ravel()) >= SMALLEST_REGION * truth.size):
        room = ndimage.distance_transform_edt(np.pad(truth == label, 1))[1:-1, 1:-1]
        for _ in range(N_DOTS):
            y, x = np.unravel_index(room.argmax(), room.shape)
            distance = np.hypot(places[0] - y, places[1] - x)
            markers[(distance <= DOT_RADIUS) & (truth == label)] = label
            room = np.minimum(room, distance)
    return markers


def marked(photos):
    """Every second photo with its markers, and its drawing with 0 for the regions that have none."""
    for image, (truth, *_) in photos[::2]:
        markers = dots(truth)
        yield (image, markers), [np.where(np.isin(truth, markers), truth, 0)]


def overlap(found, truths):
    """The mean intersection over union of the marked regions. Unmarked regions are left out."""
    found, truth = found[truths[0] > 0], truths[0][truths[0] > 0]
    pairs = [(found == label, truth == label) for label in np.unique(truth)]
    return np.mean([(a & b).sum() / (a | b).sum() for a, b in pairs])


def merging(given):
    result = segedu.merge_regions(given[0], markers=given[1])
    return result.marker_of[result.labels]


def skimage_watershed(given, sigma):
    from skimage import color, segmentation

    lab = color.rgb2lab(given[0])
    slopes = [ndimage.gaussian_gradient_magnitude(lab[..., channel], sigma) for channel in range(3)]
    return segmentation.watershed(np.linalg.norm(slopes, axis=0), given[1])


def opencv_watershed(given):
    from cv2 import watershed

    return watershed(given[0], given[1].copy())


OVERLAP = Measure("Intersection over union", overlap, "higher")
FROM_MARKERS = [
    Method("segedu merge_regions", merging, {}, {}),
    Method("scikit-image watershed", skimage_watershed, {"sigma": 1.5}, {}),
    Method("OpenCV watershed", opencv_watershed, {}, {}),
]
