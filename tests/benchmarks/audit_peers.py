"""Other libraries, wrapped to take segedu's parameters. Each entry is built only if its library is there."""

import numpy as np


def scikit_image():
    from skimage import color, segmentation

    def slic(**fixed):
        return lambda image, n_segments, compactness, max_iter, connected: segmentation.slic(
            image, n_segments, compactness, max_iter, enforce_connectivity=connected, **fixed
        )

    yield "lab", "rgb2lab", lambda image: color.rgb2lab(image)
    yield "slic", "slic", slic()
    yield "slic", "slic, default options", lambda image, n_segments: segmentation.slic(image, n_segments)
    yield "slic", "slic, sigma=1", slic(sigma=1)
    yield "slic", "slic, convert2lab=False", slic(convert2lab=False)
    yield "slic", "slic, slic_zero=True", slic(slic_zero=True)
    yield (
        "felzenszwalb",
        "felzenszwalb",
        lambda image, k, sigma, min_size: segmentation.felzenszwalb(image, k, sigma, min_size),
    )


def opencv():
    import cv2

    def lab(image):
        return cv2.cvtColor(image.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)

    def lab_bytes(image):
        return cv2.cvtColor(image, cv2.COLOR_RGB2Lab)

    def kmeans(image, n_clusters, max_iter, seed):
        cv2.setRNGSeed(seed)
        stop = cv2.TERM_CRITERIA_EPS + cv2.TERM_CRITERIA_MAX_ITER, max_iter, 1.0
        return cv2.kmeans(np.float32(image.reshape(-1, 3)), n_clusters, None, stop, 1, cv2.KMEANS_PP_CENTERS)[
            1
        ]

    def slic(convert, kind):
        def run(image, n_segments, compactness, max_iter, connected):
            side = round((image[..., 0].size / n_segments) ** 0.5)
            found = cv2.ximgproc.createSuperpixelSLIC(convert(image), kind, side, compactness)
            found.iterate(max_iter)
            if connected:
                found.enforceLabelConnectivity()
            return found.getLabels()

        return run

    def felzenszwalb(image, k, sigma, min_size):
        return cv2.ximgproc.segmentation.createGraphSegmentation(sigma, k, min_size).processImage(image)

    yield "lab", "cvtColor, float32", lab
    yield "lab", "cvtColor, uint8", lab_bytes
    yield "kmeans", "kmeans", kmeans
    if hasattr(cv2, "ximgproc"):
        yield "slic", "SLIC, float32 Lab", slic(lab, cv2.ximgproc.SLIC)
        yield "slic", "SLIC, uint8 Lab", slic(lab_bytes, cv2.ximgproc.SLIC)
        yield "slic", "SLICO", slic(lab, cv2.ximgproc.SLICO)
        yield "felzenszwalb", "GraphSegmentation", felzenszwalb


def scikit_learn():
    from sklearn.cluster import KMeans, MiniBatchKMeans

    def kmeans(kind):
        def run(image, n_clusters, max_iter, seed):
            return kind(n_clusters, max_iter=max_iter, random_state=seed).fit_predict(
                image.reshape(-1, 3) / 1
            )

        return run

    yield "kmeans", "KMeans", kmeans(KMeans)
    yield "kmeans", "MiniBatchKMeans", kmeans(MiniBatchKMeans)


def scipy():
    from scipy.cluster import hierarchy, vq

    def kmeans(image, n_clusters, seed):
        points = vq.whiten(image.reshape(-1, 3) / 1)
        return vq.vq(points, vq.kmeans(points, n_clusters, seed=seed)[0])[0]

    def kmeans2(image, n_clusters, seed):
        return vq.kmeans2(image.reshape(-1, 3) / 1, n_clusters, seed=seed)[1]

    class Sets:
        def __init__(self, n):
            sets = hierarchy.DisjointSet(range(n))
            self.find, self.union, self.size = sets.__getitem__, sets.merge, sets.subset_size

    yield "kmeans", "kmeans, whitened", kmeans
    yield "kmeans", "kmeans2", kmeans2
    yield "unionfind", "DisjointSet", Sets


def fast_slic():
    import fast_slic

    def slic(image, n_segments, compactness, max_iter):
        return fast_slic.Slic(num_components=n_segments, compactness=compactness).iterate(image, max_iter)

    yield "slic", "Slic", slic


PEERS = {
    "scikit-image": scikit_image,
    "OpenCV": opencv,
    "scikit-learn": scikit_learn,
    "SciPy": scipy,
    "fast-slic": fast_slic,
}
