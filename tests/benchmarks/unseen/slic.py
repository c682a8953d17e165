"""SLIC superpixels (Achanta et al. 2012)."""

from collections import Counter
from pathlib import Path

import numpy as np

ALGORITHM = "slic"
FOUR = [(0, -1), (-1, 0), (0, 1), (1, 0)]
EIGHT = [*FOUR, (-1, -1), (-1, 1), (1, -1), (1, 1)]


def features(image):
    """L, a, b, row and column of each pixel."""
    c = image / 255
    c = np.where(c > 0.04045, ((c + 0.055) / 1.055) ** 2.4, c / 12.92)
    matrix = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    t = c @ matrix.T / matrix.sum(axis=1)
    x, y, z = np.moveaxis(np.where(t > 0.008856, np.cbrt(t), 7.787 * t + 16 / 116), 2, 0)
    lab = np.dstack([116 * y - 16, 500 * (x - y), 200 * (y - z)])
    return np.dstack([lab, *np.indices(image.shape[:2])])


def grid(h, w, step, staggered=False):
    """Evenly spread seeds, about `step` apart."""
    rows, cols = max(1, round(h / step)), max(1, round(w / step))
    shifts = (0.25, 0.75) if staggered else (0.5, 0.5)
    return [
        (int((i + 0.5) * h / rows), int((j + shifts[i % 2]) * w / cols))
        for i in range(rows)
        for j in range(cols)
    ]


def around(y, x, shape, offsets=FOUR):
    return [(y + i, x + j) for i, j in offsets if 0 <= y + i < shape[0] and 0 <= x + j < shape[1]]


def perturb(seeds, lab):
    """Move each seed to the lowest gradient in its 3x3 neighborhood."""
    p = np.pad(lab, ((1, 1), (1, 1), (0, 0)), mode="edge")
    gradient = ((p[2:, 1:-1] - p[:-2, 1:-1]) ** 2 + (p[1:-1, 2:] - p[1:-1, :-2]) ** 2).sum(axis=2)
    return [min([s, *around(*s, lab.shape, EIGHT)], key=lambda q: gradient[q]) for s in seeds]


def window(center, radius):
    return tuple(slice(max(0, round(v - radius)), round(v + radius) + 1) for v in center[3:])


def pieces(labels, offsets=FOUR):
    """The connected pieces of a labeling in raster order, each a list of pixels."""
    seen = set()
    for start in np.ndindex(labels.shape):
        if start not in seen:
            seen.add(start)
            piece = [start]
            for p in piece:
                for q in around(*p, labels.shape, offsets):
                    if q not in seen and labels[q] == labels[start]:
                        seen.add(q)
                        piece.append(q)
            yield piece


def absorb_small(labels, smallest):
    """The authors' rule: a small piece joins an earlier neighbor, a large one gets its own label."""
    out, count = np.full(labels.shape, -1), 0
    for piece in pieces(labels):
        earlier = [out[q] for q in around(*piece[0], out.shape) if out[q] >= 0]
        if earlier and len(piece) <= smallest:
            label = earlier[-1]
        else:
            label, count = count, count + 1
        out[tuple(zip(*piece, strict=False))] = label
    return out


def adopt_orphans(labels, offsets):
    """Each label keeps its largest piece; other pieces join the neighbor with the longest border."""
    out, orphans, kept = np.full(labels.shape, -1), [], {-1}
    for piece in sorted(pieces(labels, offsets), key=len, reverse=True):
        if labels[piece[0]] in kept:
            orphans.append(piece)
        else:
            kept.add(labels[piece[0]])
            out[tuple(zip(*piece, strict=False))] = labels[piece[0]]
    for piece in orphans:
        votes = Counter(out[q] for p in piece for q in around(*p, out.shape, offsets) if out[q] >= 0)
        if votes:
            out[tuple(zip(*piece, strict=False))] = votes.most_common(1)[0][0]
        else:
            orphans.append(piece)  # Try again once its neighbors have been adopted.
    return out


def authors(image, n_segments, compactness=10, max_iter=10, connected=True):
    """Perturbed seeds, squared distances, a fixed number of passes, the authors' connectivity rule."""
    f = features(image)
    h, w = image.shape[:2]
    step = np.sqrt(h * w / n_segments)
    seeds = perturb(grid(h, w, step), f[..., :3])
    centers = np.array([f[s] for s in seeds])
    labels = np.zeros((h, w), int)
    for _ in range(max_iter):
        best = np.full((h, w), np.inf)
        for j, center in enumerate(centers):
            box = window(center, step)
            diff = (f[box] - center) ** 2
            d = diff[..., :3].sum(axis=2) + diff[..., 3:].sum(axis=2) * (compactness / step) ** 2
            closer = d < best[box]
            best[box][closer] = d[closer]
            labels[box][closer] = j
        for j in np.unique(labels):
            centers[j] = f[labels == j].mean(axis=0)
    return absorb_small(labels, step * step / 4) if connected else labels


def residual(image, n_segments, compactness=10, max_iter=10, connected=True):
    """Unperturbed seeds, the paper's equation 2, ties go last, stops on the residual, labels from 1."""
    f = features(image)
    shape = image.shape[:2]
    s = np.sqrt(shape[0] * shape[1] / n_segments)
    means = np.array([f[p] for p in grid(*shape, s)])
    owner = np.full(shape, -1)
    for _ in range(max_iter):
        distance = np.full(shape, np.inf)
        for j, mean in enumerate(means):
            box = window(mean, s)
            dc = np.linalg.norm(f[box][..., :3] - mean[:3], axis=2)
            ds = np.linalg.norm(f[box][..., 3:] - mean[3:], axis=2)
            d = np.hypot(dc / compactness, ds / s)
            owner[box][d <= distance[box]] = j
            distance[box] = np.minimum(distance[box], d)
        for p in zip(
            *np.nonzero(np.isinf(distance)), strict=False
        ):  # Outside every window: the nearest center.
            owner[p] = ((means[:, 3:] - p) ** 2).sum(axis=1).argmin()
        old = means.copy()
        for j in np.unique(owner):
            means[j] = f[owner == j].mean(axis=0)
        if np.linalg.norm(means - old, axis=1).max() < 0.05:
            break
    return (adopt_orphans(owner, FOUR) if connected else owner) + 1


def staggered32(image, n_segments, compactness=10):
    """A hexagonal grid, single precision, scaled features, ten passes, always 8-connected."""
    f = features(image).astype(np.float32)
    h, w = image.shape[:2]
    spacing = (h * w / n_segments) ** 0.5
    scale = np.float32([1, 1, 1, compactness / spacing, compactness / spacing])
    sites = np.array([f[p] for p in perturb(grid(h, w, spacing, staggered=True), f[..., :3])])
    cell = np.full((h, w), -1)
    for _ in range(10):
        lowest = np.full((h, w), np.inf, np.float32)
        for j, site in enumerate(sites):
            box = window(site, spacing)
            cost = (((f[box] - site) * scale) ** 2).sum(axis=2)
            cell[box][cost < lowest[box]] = j
            lowest[box] = np.minimum(lowest[box], cost)
        for j in np.unique(cell[cell >= 0]):
            sites[j] = f[cell == j].mean(axis=0, dtype=float)
    return adopt_orphans(cell, EIGHT)


CORRECT = {f.__name__: f for f in (authors, residual, staggered32)}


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
    "weight_not_squared": bug(
        authors,
        "m/S is not squared, though the distances are.",
        "(compactness / step) ** 2",
        "(compactness / step)",
    ),
    "last_center_wins": bug(
        authors,
        "Centers win pixels but the best distance is never lowered.",
        "best[box][closer] = d[closer]",
        "pass",
    ),
    "half_window": bug(
        authors, "Searches S x S, not 2S x 2S.", "window(center, step)", "window(center, step / 2)"
    ),
    "colors_frozen": bug(
        authors,
        "Only the centers' positions are updated.",
        "centers[j] = f[labels == j].mean(axis=0)",
        "centers[j, 3:] = f[labels == j].mean(axis=0)[3:]",
    ),
    "stale_neighbor": bug(
        authors, "A small piece takes the latest label, adjacent or not.", "earlier[-1]", "count - 1"
    ),
    "highest_gradient": bug(authors, "Seeds move to the highest gradient.", "[min([s,", "[max([s,"),
    "rgb_distance": bug(
        residual, "The Lab image is computed but RGB is used.", "np.dstack([lab,", "np.dstack([1.0 * image,"
    ),
    "compactness_inverted": bug(
        residual, "Compactness multiplies the color term.", "dc / compactness", "dc * compactness"
    ),
    "positions_frozen": bug(
        residual,
        "Only the centers' colors are updated.",
        "means[j] = f[owner == j].mean(axis=0)",
        "means[j, :3] = f[owner == j].mean(axis=0)[:3]",
    ),
    "aliased_centers": bug(
        residual, "The old centers are not copied, so it stops at once.", "means.copy()", "means"
    ),
    "orphans_kept": bug(
        residual,
        "The connectivity step's result is dropped.",
        "(adopt_orphans(owner, FOUR) if connected else owner)",
        "owner",
    ),
    "column_unscaled": bug(
        staggered32, "Only the row gets the spatial weight.", "compactness / spacing])", "1])"
    ),
}
