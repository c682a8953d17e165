"""For every exercise, a correct solution that is as unlike the published one as may be."""

import heapq
import itertools
import math
import statistics

import numpy as np
import pytest
from scipy import ndimage, sparse
from scipy.spatial.distance import cdist

import segedu
from segedu.course.checking.checker import examine
from segedu.course.exercises import exercises


def rgb_distance(a, b):
    return math.dist(a.tolist(), b.tolist())


def to_linear(v):
    v = v.astype(np.float32)
    bright = v > 0.04045
    v[bright] = np.exp(2.4 * np.log((v[bright] + 0.055) / 1.055))
    v[~bright] /= 12.92
    return v


def lab_curve(t):
    return np.vectorize(lambda x: x ** (1 / 3) if x > 0.008856 else 7.787 * x + 16 / 116)(t)


def rgb_to_lab(image):
    matrix = [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]]
    xyz = np.einsum("ij,yxj->yxi", matrix, to_linear(image / 255)) / [0.95047, 1, 1.08883]
    return np.dot(lab_curve(xyz), [[0, 500, 0], [116, -500, 200], [0, 0, -200]]) - [16, 0, 0]


def assign(points, centers):
    return np.uint8([min(range(len(centers)), key=lambda j: math.dist(p, centers[j])) for p in points])


def update(points, labels, centers):
    for j in set(labels):
        centers[j] = np.average(points, axis=0, weights=labels == j)
    return centers


def inertia(points, labels, centers):
    return np.float32(sum(math.dist(p, centers[j]) ** 2 for p, j in zip(points, labels, strict=True)))


def lloyd(points, centers, max_iter):
    labels = np.array(assign(points.astype(np.float32), centers), np.uint8)
    moved = update(points, labels, centers.astype(np.float32))
    return [labels, moved] if max_iter == 1 else lloyd(points, moved, max_iter - 1)


def seeding_chances(points, centers):
    weights = [min(math.dist(point, center) for center in centers) ** 2 for point in points]
    return tuple(weight / sum(weights) for weight in weights)


def pixel_features(colors, ratio):
    colors *= ratio
    return np.array([[x, y, *color] for y, row in enumerate(colors, 1) for x, color in enumerate(row, 1)])


def scaling_ratio(colors, compactness):
    spread = max(statistics.stdev(channel.ravel().tolist()) for channel in colors.T)
    return 0.028 * max(len(colors), len(colors[0])) / spread / compactness


def slic_global(colors, n, compactness):
    points = np.array(pixel_features(colors, scaling_ratio(colors, compactness)))
    labels, _ = lloyd(points, points[[round(i) - 1 for i in np.linspace(1, len(points), n)]], 10)
    return 200 - labels.reshape(len(colors), -1)


def grid_seeds(height, width, spacing):
    return np.floor(np.mgrid[:height:spacing, :width:spacing].reshape(2, -1).T + spacing / 2 - 0.5).astype(
        int
    )


def window(row, column, spacing, height, width):
    rows = np.flatnonzero(abs(np.arange(height) - row) <= spacing)
    columns = np.flatnonzero(abs(np.arange(width) - column) <= spacing)
    return np.array([rows[0], rows[-1] + 1, columns[0], columns[-1] + 1])


def slic_distance(patch, center, spacing, compactness):
    return np.linalg.norm((patch - center) / ([spacing] * 2 + [compactness] * 3), axis=2) ** 2


def slic_assign(features, labels, centers, spacing, compactness):
    for y, x in np.ndindex(labels.shape):
        best = math.inf
        for j, (row, column, *color) in enumerate(centers):
            if max(abs(y - row), abs(x - column)) <= spacing:
                dc, ds = math.dist(features[y, x, 2:], color), math.hypot(y - row, x - column)
                if (distance := math.hypot(dc, ds * compactness / spacing)) < best:
                    best, labels[y, x] = distance, j
    return labels


def slic_update(features, labels, centers):
    return update(features.reshape(-1, 5), labels.ravel(), centers)


def slic(lab, spacing, compactness, n_iter):
    features = np.array([[[y, x, *color] for x, color in enumerate(row)] for y, row in enumerate(lab)])
    centers = features[tuple(grid_seeds(*lab.shape[:2], spacing).astype(int).T)]
    labels = np.full(lab.shape[:2], -1)
    for _ in range(n_iter):
        slic_update(features, slic_assign(features, labels, centers, spacing, compactness), centers)
    return labels + 1.0


def quick_find(ids, a, b):
    low, high = sorted([ids[a], ids[b]])
    for i, each in enumerate(ids):
        ids[i] = low if each == high else each
    return ids


def find_root(parent, item):
    return int(item) if parent[item] == item else find_root(parent, parent[parent[item]])


def union_by_size(parent, sizes, a, b):
    small, large = sorted([find_root(parent, a), find_root(parent, b)], key=lambda root: (sizes[root], root))
    if small != large:
        parent[small], sizes[large], sizes[small] = large, sizes[small] + sizes[large], 0
    return large


def path_compression(parent, item):
    if parent[item] != item:
        parent[item] = path_compression(parent, parent[item])
    return parent[item]


def connected_pieces(labels):
    return sum((ndimage.label(labels == j)[0] + 1000 * j) * (labels == j) for j in np.unique(labels))


def grid_edges(values):
    pixels = enumerate(np.ndindex(values.shape[:2]))
    for (p, a), (q, b) in itertools.combinations(pixels, 2):
        if math.dist(a, b) < 2:
            yield [q, p, np.float32(math.dist(values[a], values[b]))]


def fixed_threshold(n, edges, threshold):
    table = np.zeros((n, n))
    for p, q, weight in edges:
        table[p, q] = weight <= threshold
    return sparse.csgraph.connected_components(table, directed=False)[1]


def mint(internal_a, size_a, internal_b, size_b, k):
    return np.min([internal_a, internal_b] + k / np.array([size_a, size_b], np.float32), keepdims=True)


def segment_graph(n, edges, k):
    labels, limit = np.arange(n), [k] * n
    edges.sort(key=lambda edge: -edge[2])
    while edges:  # which takes equal weights in reverse
        p, q, weight = edges.pop()
        a, b = labels[p], labels[q]
        if a != b and weight <= limit[a] and weight <= limit[b]:
            labels[labels == a] = b
            limit[b] = weight + k / (labels == b).sum()
    return labels


def merge_small(labels, edges, min_size):
    labels = np.array([labels.index(label) for label in labels])
    for i in np.argsort([weight for *_, weight in edges], kind="stable"):
        ends = labels[list(edges[i][:2])]
        if (np.bincount(labels)[ends] < min_size).any():
            labels[np.isin(labels, ends)] = ends.max()
    return labels


def region_means(values, labels):
    return np.transpose([ndimage.mean(channel, labels.T, np.unique(labels)) for channel in values.T])


def region_borders(labels):
    lengths = {}
    for a, b in itertools.combinations(np.unique(labels).tolist()[::-1], 2):
        beside = ndimage.convolve(1 * (labels == a), [[0, 1, 0], [1, 0, 1], [0, 1, 0]], mode="constant")
        if length := beside[labels == b].sum():
            lengths[b, a] = float(length)
    return lengths


def ward_cost(size_a, mean_a, size_b, mean_b):
    return math.dist(mean_a, mean_b) ** 2 / (1 / size_a + 1 / size_b)


def merge_cheapest(sizes, means, pairs, n_groups):
    groups = {i: ([i], sizes[i], sizes[i] * means[i]) for i in range(len(sizes))}
    for new in range(len(sizes), 2 * len(sizes) - n_groups):
        costs = [
            ward_cost(*(x for g in pair for x in (groups[g][1], groups[g][2] / groups[g][1])))
            for pair in pairs
        ]
        a, b = pairs[np.argmin(costs)]
        groups[new] = [x + y for x, y in zip(groups.pop(a), groups.pop(b), strict=True)]
        pairs = [[new if g in (a, b) else g for g in pair] for pair in pairs if set(pair) != {a, b}]
    return [next(name for name, group in groups.items() if i in group[0]) for i in range(len(sizes))]


def boundaries(labels):
    plus = {"footprint": ndimage.generate_binary_structure(2, 1), "mode": "nearest"}
    return ndimage.maximum_filter(labels, **plus) != ndimage.minimum_filter(labels, **plus)


def boundary_recall(labels, truth, tolerance):
    distances = cdist(np.argwhere(boundaries(truth)), np.argwhere(boundaries(labels)), "chebyshev")
    return (distances <= tolerance).any(axis=1).mean()


def undersegmentation_error(labels, truth):
    table = np.zeros((labels.max() + 1, truth.max() + 1))
    np.add.at(table, (labels, truth), 1 / labels.size)
    return np.minimum(table, table.sum(axis=1, keepdims=True) - table).sum()


def ordered_sum(values):
    return float(ordered_sum(values[:-1])) + values[-1] if len(values) else 0


def assign_loops(points, centers):
    labels = []
    for point in points:
        distances = [np.sqrt(((point - center) ** 2).sum()) for center in centers]
        labels.append(distances.index(min(distances)))
    return labels


def same_partition(a, b):
    return (np.equal.outer(a, a) == np.equal.outer(b, b)).all()


def mend_the_port(image, k):
    labels = segment_graph(image.size // 3, list(grid_edges(image.astype(float))), k)
    return segedu.Segmentation(image, labels.reshape(image.shape[:2]))


def grow_markers(markers, edges):
    """SciPy's minimum spanning tree, with one more node that is tied to every marked one."""
    n, marked = len(markers), np.flatnonzero(markers)
    weights = np.zeros((n + 1, n + 1))
    for place, (p, q, weight) in enumerate(edges):
        weights[p, q] = 2 + weight + place / 1000
    weights[n, marked] = 1
    forest = sparse.csgraph.minimum_spanning_tree(weights).toarray()[:n, :n]
    _, tree = sparse.csgraph.connected_components(forest, directed=False)
    return np.bincount(tree, weights=markers)[tree]


def flood(markers, edges):
    shore, order = [], []

    def add_edges_of(node):
        for place, (p, q, weight) in enumerate(edges):
            if node in (p, q):
                heapq.heappush(shore, (weight, place, p + q - node, markers[node]))

    for node in np.flatnonzero(markers):
        add_edges_of(node)
    while shore:
        *_, node, marker = heapq.heappop(shore)
        if not markers[node]:
            markers[node] = marker
            order.append(node)
            add_edges_of(node)
    return np.array(markers), tuple(order)


def standardize(values, inside):
    for band in np.moveaxis(values, -1, 0):
        known = band[inside].tolist()
        band[:] = (band - statistics.mean(known)) / statistics.pstdev(known)
    return values.astype(np.float32)


def paint_back(column, labels):
    return np.append(column, np.nan)[labels]


def class_areas(classes, sizes, n_classes, pixel_side):
    pixels = np.repeat(classes, sizes).tolist()
    return [pixels.count(kind) * pixel_side * pixel_side for kind in range(n_classes)]


@pytest.mark.parametrize("name", exercises())
def test_another_correct_solution_passes(name):
    feedback = segedu.check(name, globals()[name.replace("-", "_")])
    assert feedback, str(feedback)
    feedback = examine(exercises()[name].with_unseen_inputs(1), globals()[name.replace("-", "_")])
    assert feedback, str(feedback)
