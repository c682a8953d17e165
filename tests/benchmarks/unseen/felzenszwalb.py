"""Efficient graph-based image segmentation (Felzenszwalb and Huttenlocher 2004)."""

from pathlib import Path

import numpy as np

ALGORITHM = "felzenszwalb"
FOUR = [(0, 1), (1, 0)]
EIGHT = [(0, 1), (1, 0), (1, 1), (-1, 1)]


def blur(image, sigma, mode, truncate=4):
    out = image.astype(float)
    if sigma <= 0:
        return out
    r = int(np.ceil(truncate * sigma))
    kernel = np.exp(-0.5 * (np.arange(-r, r + 1) / sigma) ** 2)
    kernel /= kernel.sum()
    for _ in range(2):
        padded = np.pad(out, ((r, r), (0, 0), (0, 0)), mode=mode)
        out = sum(c * padded[i : i + len(out)] for i, c in enumerate(kernel)).swapaxes(0, 1)
    return out


def graph(pixels, offsets):
    """The (weight, a, b) edges of the pixel grid, in raster order."""
    h, w = pixels.shape[:2]
    pairs = [
        (y * w + x, (y + dy) * w + x + dx)
        for y in range(h)
        for x in range(w)
        for dy, dx in offsets
        if 0 <= y + dy < h and x + dx < w
    ]
    a, b = np.array(pairs, int).reshape(-1, 2).T
    flat = pixels.reshape(h * w, -1)
    weights = np.sqrt(((flat[a] - flat[b]) ** 2).sum(axis=1))
    return list(zip(weights.tolist(), a.tolist(), b.tolist(), strict=False))


class Forest:
    def __init__(self, n):
        self.parent, self.size = list(range(n)), [1] * n

    def find(self, x):
        while self.parent[x] != x:
            self.parent[x] = self.parent[self.parent[x]]
            x = self.parent[x]
        return x

    def join(self, a, b):
        if self.size[a] < self.size[b]:
            a, b = b, a
        self.parent[b] = a
        self.size[a] += self.size[b]
        return a

    def crossing(self, edges):
        """The edges whose ends are apart when they are reached, with their ends' roots."""
        for weight, p, q in edges:
            a, b = self.find(p), self.find(q)
            if a != b:
                yield weight, a, b

    def roots(self):
        return np.array([self.find(i) for i in range(len(self.parent))])


def authors(image, k, sigma=0.8, min_size=20):
    """As the authors' code: 8 neighbors, clamped borders, stored thresholds, roots as labels."""
    n = image.shape[0] * image.shape[1]
    edges = sorted(graph(blur(image, sigma, "edge"), EIGHT), key=lambda e: e[0])
    forest, threshold = Forest(n), [k] * n
    for weight, a, b in forest.crossing(edges):
        if weight <= threshold[a] and weight <= threshold[b]:
            root = forest.join(a, b)
            threshold[root] = weight + k / forest.size[root]
    for _, a, b in forest.crossing(edges):
        if forest.size[a] < min_size or forest.size[b] < min_size:
            forest.join(a, b)
    return forest.roots().reshape(image.shape[:2])


def algorithm_1(n, edges, k):
    sets, internal = Forest(n), [0.0] * n
    for weight, a, b in sets.crossing(edges):
        if weight <= min(internal[a] + k / sets.size[a], internal[b] + k / sets.size[b]):
            internal[sets.join(a, b)] = weight
    return sets


def four_neighbors(image, k, sigma=0.8, min_size=20):
    """4 neighbors, mirrored borders, single precision, ties last first, consecutive labels."""
    smooth = blur(image, sigma, "symmetric", truncate=3).astype(np.float32)
    links = sorted(graph(smooth, FOUR), key=lambda link: (link[0], -link[1], -link[2]))
    sets = algorithm_1(image.shape[0] * image.shape[1], links, k)
    for _, a, b in sets.crossing(links):
        if min(sets.size[a], sets.size[b]) < min_size:
            sets.join(a, b)
    return np.unique(sets.roots(), return_inverse=True)[1].reshape(image.shape[:2])


def plain(image, k, sigma=0.8):
    """Algorithm 1 alone, with no minimum size: 8 neighbors, reflected borders, labels from 1."""
    arcs = sorted(graph(blur(image, sigma, "reflect"), EIGHT))
    return algorithm_1(image.shape[0] * image.shape[1], arcs, k).roots().reshape(image.shape[:2]) + 1


def per_channel(image, k, sigma=0.8):
    """The paper's section 5: neighbors are joined when they are together in all three color planes."""
    n = image.shape[0] * image.shape[1]
    planes = [graph(plane, EIGHT) for plane in np.moveaxis(blur(image, sigma, "edge"), 2, 0)]
    red, green, blue = (algorithm_1(n, sorted(plane), k).roots() for plane in planes)
    agreed = [(w, p, q) for w, p, q in planes[0] if all(c[p] == c[q] for c in (red, green, blue))]
    return algorithm_1(n, agreed, np.inf).roots().reshape(image.shape[:2])


CORRECT = {f.__name__: f for f in (authors, four_neighbors, plain, per_channel)}


# Bugs


def bug(parent, description, old, new):
    """Return `parent` rebuilt from the source above, with the only occurrence of `old` replaced."""
    source = Path(__file__).read_text(encoding="utf-8").partition("\n# Bugs\n")[0]
    assert source.count(old) == 1, old
    scope = {"__name__": __name__}
    exec(source.replace(old, new), scope)
    function = scope[parent.__name__]
    function.__doc__, function.parent = description, parent.__name__
    return function


BUGGED = {
    "either_threshold": bug(
        authors, "Merges when either side allows it.", "threshold[a] and", "threshold[a] or"
    ),
    "threshold_on_old_root": bug(
        authors,
        "The threshold is stored at a, which may not be the root.",
        "threshold[root] =",
        "threshold[a] =",
    ),
    "no_internal_difference": bug(
        authors, "The threshold leaves out Int(C).", "weight + k / forest", "k / forest"
    ),
    "both_small": bug(
        authors, "Small components merge only with small ones.", "< min_size or", "< min_size and"
    ),
    "rows_wrap": bug(
        authors,
        "The right border is joined to the next row's left.",
        "and x + dx < w",
        "and (y + dy) * w + x + dx < h * w",
    ),
    "squared_weights": bug(authors, "The weights lack their square root.", "np.sqrt(((flat", "(((flat"),
    "size_counts_merges": bug(authors, "A merge adds one to the size.", "+= self.size[b]", "+= 1"),
    "min_size_inclusive": bug(
        four_neighbors,
        "Components of exactly min_size are merged too.",
        "size[b]) < min_size",
        "size[b]) <= min_size",
    ),
    "unsorted_cleanup": bug(
        four_neighbors,
        "The minimum-size pass takes edges in raster order.",
        "crossing(links)",
        "crossing(graph(smooth, FOUR))",
    ),
    "kernel_not_normalized": bug(
        four_neighbors, "The Gaussian does not sum to one.", "kernel /= kernel.sum()", "pass"
    ),
    "parents_as_labels": bug(
        four_neighbors, "Labels are parents, not roots.", "np.unique(sets.roots()", "np.unique(sets.parent"
    ),
    "integer_tau": bug(
        plain,
        "k/|C| is an integer division.",
        "k / sets.size[a], internal[b] + k /",
        "k // sets.size[a], internal[b] + k //",
    ),
    "uint8_wraps": bug(
        plain,
        "The blurred image is cast to uint8, so differences wrap.",
        '"reflect")',
        '"reflect").astype(np.uint8)',
    ),
}
