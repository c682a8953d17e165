"""Lloyd's algorithm on pixel colors."""

import random
from pathlib import Path

import numpy as np

ALGORITHM = "kmeans"


def squared_distances(points, centers):
    return ((points[:, None] - centers[None]) ** 2).sum(axis=2)


def forgy(image, n_clusters, max_iter=100, seed=0):
    """Starts from random distinct colors; stops when no label changes; empty clusters stay put."""
    pixels = image.reshape(-1, 3).astype(float)
    centers = np.random.default_rng(seed).permutation(np.unique(pixels, axis=0))[:n_clusters]
    labels = squared_distances(pixels, centers).argmin(axis=1)
    for _ in range(max_iter):
        for j in np.unique(labels):
            centers[j] = pixels[labels == j].mean(axis=0)
        previous, labels = labels, squared_distances(pixels, centers).argmin(axis=1)
        if (labels == previous).all():
            break
    return labels.reshape(image.shape[:2])


def plus_plus(image, n_clusters, max_iter=300, seed=0):
    """k-means++ in single precision on [0, 1]; stops on a small shift; re-seeds empty clusters."""
    rng = random.Random(seed)
    data = image.reshape(-1, 3).astype(np.float32) / 255
    means = data[[rng.randrange(len(data))]]
    while len(means) < n_clusters:
        cost = squared_distances(data, means).min(axis=1)
        if not cost.any():
            break
        means = np.vstack([means, data[rng.choices(range(len(data)), cost.tolist())]])
    for _ in range(max_iter):
        distances = squared_distances(data, means)
        nearest, old = distances.argmin(axis=1), means.copy()
        for j in range(len(means)):
            members = data[nearest == j]
            means[j] = members.mean(0, dtype=float) if len(members) else data[distances.min(1).argmax()]
        if np.abs(means - old).max() < 1e-4:
            break
    return squared_distances(data, means).argmin(axis=1).reshape(image.shape[:2])


def histogram(image, n_clusters, max_iter=100):
    """Distinct colors weighted by count; farthest-first start; ties go last; labels count from 1."""
    colors, inverse, counts = np.unique(image.reshape(-1, 3), axis=0, return_inverse=True, return_counts=True)
    palette = colors[[counts.argmax()]].astype(float)
    for _ in range(min(n_clusters, len(colors)) - 1):
        palette = np.vstack([palette, colors[squared_distances(colors, palette).min(axis=1).argmax()]])
    for _ in range(max_iter):
        owner = len(palette) - 1 - squared_distances(colors, palette[::-1]).argmin(axis=1)
        updated = palette.copy()
        for j in np.unique(owner):
            updated[j] = np.average(colors[owner == j], axis=0, weights=counts[owner == j])
        if np.array_equal(updated, palette):
            break
        palette = updated
    return owner[inverse].reshape(image.shape[:2]) + 1


CORRECT = {f.__name__: f for f in (forgy, plus_plus, histogram)}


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
    "manhattan": bug(
        forgy,
        "Assigns by L1 distance but updates by the mean.",
        "((points[:, None] - centers[None]) ** 2)",
        "np.abs(points[:, None] - centers[None])",
    ),
    "uint8_wraps": bug(
        forgy, "Pixels stay uint8, so distances wrap.", "reshape(-1, 3).astype(float)", "reshape(-1, 3)"
    ),
    "scalar_mean": bug(forgy, "The mean lacks its axis, so centers are gray.", ".mean(axis=0)", ".mean()"),
    "stops_on_any": bug(forgy, "Stops when any label is unchanged.", "previous).all()", "previous).any()"),
    "aliased_centers": bug(
        plus_plus, "The old centers are not copied, so it stops at once.", "means.copy()", "means"
    ),
    "last_center_frozen": bug(
        plus_plus, "The last center is never updated.", "range(len(means))", "range(len(means) - 1)"
    ),
    "extra_cluster": bug(plus_plus, "Seeds one center too many.", "< n_clusters", "<= n_clusters"),
    "unweighted": bug(histogram, "Each distinct color counts once.", ", weights=counts[owner == j]", ""),
    "blue_ignored": bug(
        histogram, "The distance covers only two channels.", ".sum(axis=2)", "[..., :2].sum(axis=2)"
    ),
}
