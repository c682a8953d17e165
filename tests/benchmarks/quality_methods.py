"""The methods that are scored. A peer is imported when it is called, so a missing one can be skipped."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import segedu

PEERS = "skimage", "cv2", "fast_slic"


class Method(NamedTuple):
    name: str
    function: Callable
    settings: dict
    grid: dict  # the values that --tune tries


def skimage_slic(image, **settings):
    from skimage.segmentation import slic

    return slic(image, **settings)


def opencv_slic(image, region_size, ruler):
    from cv2 import COLOR_RGB2Lab, cvtColor, ximgproc

    slic = ximgproc.createSuperpixelSLIC(cvtColor(image, COLOR_RGB2Lab), ximgproc.SLIC, region_size, ruler)
    slic.iterate(10)
    slic.enforceLabelConnectivity()
    return slic.getLabels()


def fast_slic(image, **settings):
    from fast_slic import Slic

    return Slic(**settings, num_threads=1).iterate(np.array(image))


def skimage_felzenszwalb(image, **settings):
    from skimage.segmentation import felzenszwalb

    return felzenszwalb(image, **settings)


def opencv_felzenszwalb(image, **settings):
    from cv2 import ximgproc

    return ximgproc.segmentation.createGraphSegmentation(**settings).processImage(image)


def skimage_merging(image, thresh):
    """Merge 400 superpixels, faintest border first, by the Sobel gradient in CIELAB."""
    from skimage import color, filters, graph, segmentation

    def join_borders(rag, a, b, neighbor):
        borders = [rag[region][neighbor] for region in (a, b) if neighbor in rag[region]]
        count = sum(border["count"] for border in borders)
        total = sum(border["count"] * border["weight"] for border in borders)
        return {"count": count, "weight": total / count}

    labels = segmentation.slic(image, 400)
    gradient = np.linalg.norm(filters.sobel(color.rgb2lab(image), axis=(0, 1)), axis=2)
    rag = graph.rag_boundary(labels, gradient)
    return graph.merge_hierarchical(labels, rag, thresh, False, True, lambda *_: None, join_borders)


SCALES = [300, 450, 700, 1000]
FELZENSZWALB_GRID = {"sigma": [0.8, 1.2, 1.8], "min_size": [200, 1000]}


def merged_superpixels(image, start, n_segments):
    return segedu.merge_regions(image, segedu.slic(image, start), n_segments=n_segments)


SUPERPIXELS = [
    Method("segedu slic", segedu.slic, {"n_segments": 380}, {}),
    Method("segedu slic, then merging", merged_superpixels, {"start": 1500, "n_segments": 380}, {}),
    Method(
        "scikit-image slic",
        skimage_slic,
        {"n_segments": 440, "compactness": 20},
        {"compactness": [10, 15, 20, 30, 40]},
    ),
    Method("OpenCV SLIC", opencv_slic, {"region_size": 20, "ruler": 30}, {"ruler": [20, 30, 40, 60, 80]}),
    Method(
        "fast-slic",
        fast_slic,
        {"num_components": 400, "compactness": 10},
        {"compactness": [5, 10, 15, 20, 30]},
    ),
]

SEGMENTATIONS = [
    Method("segedu merge_regions", segedu.merge_regions, {}, {}),
    Method("segedu merge_regions, mint", segedu.merge_regions, {"criterion": "mint"}, {}),
    Method(
        "segedu felzenszwalb",
        segedu.felzenszwalb,
        {"k": 300, "sigma": 1.8, "min_size": 1000},
        {"k": SCALES, **FELZENSZWALB_GRID},
    ),
    Method(
        "scikit-image felzenszwalb",
        skimage_felzenszwalb,
        {"scale": 450, "sigma": 1.2, "min_size": 1000},
        {"scale": SCALES, **FELZENSZWALB_GRID},
    ),
    Method(
        "OpenCV graph segmentation",
        opencv_felzenszwalb,
        {"k": 700, "sigma": 0.8, "min_size": 1000},
        {"k": SCALES, **FELZENSZWALB_GRID},
    ),
    Method("scikit-image merge_hierarchical", skimage_merging, {"thresh": 7}, {"thresh": [5, 6, 7, 8, 10]}),
]
