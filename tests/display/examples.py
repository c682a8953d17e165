"""Small runs of every algorithm."""

import numpy as np

import segedu

BOARD = [[10, 12, 80, 82], [11, 14, 85, 81], [13, 40, 44, 83], [42, 41, 45, 120]]
BY_HAND = {"sigma": 0, "min_size": 0, "feature": "luminance", "graph": "grid4"}
POINTS = np.array([[0, 0], [1, 2], [2, 0], [7, 1], [8, 3], [9, 1], [4, 6], [5, 8], [3, 8]])
OPERATIONS = [
    ("union", 0, 1),
    ("union", 2, 3),
    ("union", 0, 2),
    ("union", 4, 3),
    ("union", 1, 4),
    ("find", 3),
]
PHOTO = segedu.sample("coffee")[::10, ::10]
SUPERPIXELS = segedu.slic(PHOTO, 24, backend="reference")

MASK = np.ones((40, 60), bool)  # two pieces, one with a hole
MASK[:, 42:50] = MASK[14:24, 10:22] = MASK[:6] = False
MARKERS = np.zeros((40, 60), int)
MARKERS[9, 5:58], MARKERS[33, 21] = 7, 2  # the stroke crosses from one piece of the mask to the other

PLAYERS = {
    "lloyd": lambda: segedu.play(segedu.lloyd, POINTS, POINTS[:3]),
    "kmeans": lambda: segedu.play(segedu.kmeans, PHOTO, 3, max_iter=4),
    "slic": lambda: segedu.play(segedu.slic, PHOTO, 12, max_iter=3),
    "slic_global": lambda: segedu.play(segedu.slic_global, PHOTO, 12, max_iter=3),
    "unionfind": lambda: segedu.play(segedu.UnionFind, 6, OPERATIONS),
    "blackboard": lambda: segedu.play(segedu.felzenszwalb, BOARD, 30, **BY_HAND),
    "photo": lambda: segedu.play(segedu.felzenszwalb, PHOTO, max_steps=12),
    "merging": lambda: segedu.play(segedu.merge_regions, PHOTO, SUPERPIXELS, n_segments=4),
    "mint": lambda: segedu.play(segedu.merge_regions, PHOTO, SUPERPIXELS, criterion="mint", k=40),
    "bands": lambda: segedu.play(segedu.kmeans, bands(8), 3, max_iter=2, mask=MASK),
    "markers": lambda: segedu.play(segedu.merge_regions, PHOTO, SUPERPIXELS, markers=MARKERS, mask=MASK),
}

PORTRAIT = PHOTO.transpose(1, 0, 2)
AWKWARD = {  # for the layout
    "large forest": lambda: segedu.play(segedu.UnionFind, 40, [("union", i % 7, i) for i in range(20, 40)]),
    "color board": lambda: segedu.play(segedu.felzenszwalb, PHOTO[5:25:5, 10:30:5], 100, sigma=0),
    "portrait regions": lambda: segedu.play(segedu.felzenszwalb, PORTRAIT, max_steps=4),
    "portrait merging": lambda: segedu.play(segedu.merge_regions, PORTRAIT, SUPERPIXELS.labels.T),
    "long numbers": lambda: segedu.play(segedu.lloyd, POINTS / 4000 - 1, POINTS[:3] / 4000 - 1),
}


def same_partition(a, b):
    a, b = np.ravel(a), np.ravel(b)
    return len(set(a)) == len(set(b)) == len(set(zip(a, b, strict=True)))


def bands(n):
    """Measurements in which each band differs, far from the range of a picture."""
    return segedu.measurements(np.dstack([PHOTO[..., i % 3] * (12.0 - i) - 400 for i in range(n)]))
