"""The same work, as segedu and each peer do it. segedu always starts from the uint8 image."""

import functools

import cv2
import numpy as np
from fast_slic.avx2 import SlicAvx2
from skimage import color, segmentation
from sklearn.cluster import KMeans

import segedu
from segedu.superpixels.whole_image.reference import initial_pixels, pixel_features

NUMBA = {"backend": "numba"}
LIBRARIES = "numpy", "numba", "scikit-image", "scikit-learn", "opencv-contrib-python-headless", "fast-slic"


def slic(image):
    def opencv():
        spacing = round((image[..., 0].size / 400) ** 0.5)
        slic = cv2.ximgproc.createSuperpixelSLIC(
            cv2.cvtColor(image, cv2.COLOR_RGB2Lab), cv2.ximgproc.SLIC, spacing
        )
        slic.iterate(10)
        slic.enforceLabelConnectivity()
        return slic.getLabels()

    return {
        "segedu": lambda: segedu.slic(image, 400, max_iter=10, **NUMBA).labels,
        "fast-slic, every pixel": lambda: SlicAvx2(num_components=400, subsample_stride=1).iterate(image, 10),
        "fast-slic, subsampled": lambda: SlicAvx2(num_components=400).iterate(image, 10),
        "OpenCV": opencv,
        "scikit-image": lambda: segmentation.slic(image, 400, max_num_iter=10),
    }


def felzenszwalb(image):
    return {
        "segedu": lambda: segedu.felzenszwalb(image, **NUMBA).labels,
        "OpenCV": lambda: cv2.ximgproc.segmentation.createGraphSegmentation(0.8, 300, 20).processImage(image),
        "scikit-image": lambda: segmentation.felzenszwalb(image, 300, 0.8, 20),
    }


def sklearn_lloyd(points, centers, max_iter):
    return KMeans(len(centers), init=centers, n_init=1, max_iter=max_iter, tol=0, algorithm="lloyd").fit(
        points
    )


def kmeans(image):
    """The peers are handed CIELAB ready-made, in float32. OpenCV starts from labels, so it gets those too."""
    points = segedu.rgb_to_lab(image).reshape(-1, 3).astype(np.float32)
    centers = points[np.random.default_rng(0).choice(len(points), 8)]
    labels = segedu.lloyd(points, centers, max_iter=1).labels[:, None]
    stop = cv2.TERM_CRITERIA_MAX_ITER | cv2.TERM_CRITERIA_EPS, 20, 0
    return {
        "segedu": lambda: segedu.kmeans(image, init=centers, max_iter=20, **NUMBA).labels,
        "scikit-learn": lambda: sklearn_lloyd(points, centers, 20),
        "OpenCV": lambda: cv2.kmeans(points, 8, labels.copy(), stop, 1, cv2.KMEANS_USE_INITIAL_LABELS),
    }


def slic_global(image):
    ratio = segedu.slic_global(image, max_iter=1).color_scale
    points = np.ascontiguousarray(pixel_features(segedu.rgb_to_lab(image), ratio))
    return {
        "segedu": lambda: segedu.slic_global(image, 400, max_iter=10, **NUMBA).labels,
        "scikit-learn": lambda: sklearn_lloyd(points, points[initial_pixels(len(points), 400)], 10),
    }


def merge_regions(image):
    return {
        "segedu": lambda: segedu.merge_regions(image, **NUMBA).labels,
        "scikit-image's `felzenszwalb`": felzenszwalb(image)["scikit-image"],
    }


def rgb_to_lab(image):
    return {"segedu": lambda: segedu.rgb_to_lab(image, **NUMBA), "scikit-image": lambda: color.rgb2lab(image)}


def mean_colors(image):
    """`label2rgb` averages in RGB; segedu does more, converting to CIELAB and back."""
    result = segedu.slic(image, **NUMBA)
    peer = functools.partial(color.label2rgb, result.labels, image, kind="avg", bg_label=-1)
    return {"segedu": result.mean_colors, "scikit-image": peer}


def overlay(image):
    result = segedu.slic(image, **NUMBA)
    return {
        "segedu": result.overlay,
        "scikit-image": lambda: segmentation.mark_boundaries(image, result.labels),
    }


def masked_slic(image):
    height, width = image.shape[:2]
    y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
    mask = y * y + x * x < 0.9
    return {
        "segedu": lambda: segedu.slic(image, 400, mask=mask, **NUMBA).labels,
        "scikit-image": lambda: segmentation.slic(image, 400, mask=mask),
    }


def eight_bands(image):
    """Mixtures of the photo's channels with a little noise, as a 12-bit sensor would give them."""
    rng = np.random.default_rng(0)
    bands = 15 * image.astype(np.float32) @ rng.dirichlet([1, 1, 1], 8).T.astype(np.float32)
    return bands.astype(np.uint16) + rng.integers(0, 32, bands.shape, np.uint16)


def slic_on_8_bands(image):
    """scikit-image scales bands to 0..1 and segedu to 0..100, hence the compactness."""
    bands = eight_bands(image)
    return {
        "segedu": lambda: segedu.slic(segedu.measurements(bands), 400, **NUMBA).labels,
        "scikit-image": lambda: segmentation.slic(bands, 400, compactness=0.1),
    }


def felzenszwalb_on_8_bands(image):
    bands = eight_bands(image)
    scaled = bands / bands.max()
    return {
        "segedu": lambda: segedu.felzenszwalb(segedu.measurements(bands), **NUMBA).labels,
        "scikit-image": lambda: segmentation.felzenszwalb(scaled, 300, 0.8, 20),
    }


OWN_DATA = {make.__name__: make for make in (masked_slic, slic_on_8_bands, felzenszwalb_on_8_bands)}
RACES = {
    make.__name__: make
    for make in (slic, felzenszwalb, kmeans, slic_global, merge_regions, rgb_to_lab, mean_colors, overlay)
}


def options(image):
    """segedu alone, by the text of the call."""
    deep = image.astype(np.uint16) * 256 + np.random.default_rng(0).integers(0, 256, image.shape, np.uint16)
    calls = [
        *((segedu.slic, {"n_segments": n}) for n in (100, 1000, 10000)),
        (segedu.slic, {"adaptive": True}),
        *((segedu.kmeans, {"n_clusters": n, "max_iter": 20}) for n in (2, 64)),
        *((segedu.felzenszwalb, {"graph": graph}) for graph in ("grid4", "radius", "knn")),
        *((segedu.felzenszwalb, {"feature": feature}) for feature in ("luminance", "lab")),
    ]
    deep_calls = [
        (segedu.slic, {}),
        (segedu.kmeans, {"n_clusters": 8, "max_iter": 20}),
        (segedu.felzenszwalb, {}),
    ]
    jobs, gray = {}, (deep[..., 1], ", 16-bit gray", deep_calls[1:2])
    for pixels, note, chosen in (image, "", calls), (deep, ", 16-bit", deep_calls), gray:
        for function, settings in chosen:
            text = ", ".join(f"{name}={value!r}" for name, value in settings.items())
            jobs[f"`{function.__name__}({text})`{note}"] = functools.partial(
                function, pixels, **settings, **NUMBA
            )
    return jobs
