"""Lesson 6: Felzenszwalb and Huttenlocher's segmentation."""

from typing import Any

import numpy as np
from numpy import ndarray as Array

from segedu.course.exercises.answers import LABELS, Links, Part
from segedu.course.exercises.dice import Dice
from segedu.course.exercises.exercise import lesson, real
from segedu.graph import reference as graph
from segedu.graph.edges import reference as pixel_graph
from segedu.graph.reference import Weight
from segedu.mistakes.sandbox import Function
from segedu.runtime import progress
from segedu.unionfind.reference import UnionFind

exercise = lesson("06-graph-segmentation", may_use=("UnionFind",))
EdgeList = list[tuple[int, int, float]]
MERGING_MISTAKES = ("strict-comparison", "max-for-min", "constant-tau", "int-on-absorbed-root")


@exercise(
    draw=lambda dice, size: (dice.floats(0, 9, *dice.shape((size + 1) // 2), dice.pick(1, 3)),),
    valid=lambda values: values[..., 0].size > 1,
    parts=[Part("edges", Links())],
    may_yield=True,
    hints=[
        "Of its 8 neighbors, let each pixel list only 4. The other 4 will list the edge from their side.",
        "Use right, down, down-right and up-right: (0, 1), (1, 0), (1, 1) and (-1, 1).",
        "Skip a neighbor unless 0 <= row < H and column < W. The weight is np.linalg.norm of the difference.",
    ],
)
def grid_edges(values: Array, copy: Function = real, radius: float = 1.5) -> Array:
    return np.column_stack(copy(pixel_graph.grid_edges)(values, radius))


grid_edges.knows("missing-diagonal", "missing-main-diagonal", "squared-weights")


@grid_edges.mistake("Add the two diagonals: down-right and up-right.")
def four_neighbors(right: Function, values: Array) -> Array:
    """There are no diagonal edges."""
    return right(values, radius=1)


@grid_edges.mistake("Let each pixel list only right, down, down-right and up-right.")
def edges_listed_twice(right: Function, values: Array) -> Array:
    """Each edge is listed from both of its ends."""
    return np.repeat(right(values), 2, axis=0)


@grid_edges.mistake("A pixel's node is row * W + column, where W is the width.")
def height_for_width(right: Function, values: Array) -> Array:
    """Nodes are numbered row * H + column."""
    edges = right(values)
    rows, columns = np.divmod(edges[:, :2], values.shape[1])
    return np.column_stack([rows * len(values) + columns, edges[:, 2]])


def _graph(dice: Dice, size: int, step: float = 0.5) -> tuple[int, EdgeList]:
    """Weights are multiples of `step`, so that a tie is a tie in any precision."""
    n = dice.integer(size + 1, 2 * size + 1)
    ends = [dice.shuffled(n)[:2].tolist() for _ in range(dice.integer(n - 1, 2 * n - 2))]
    pairs = {frozenset(pair): pair for pair in ends}.values()
    return n, [(p, q, step * dice.integer(0, 12)) for p, q in pairs]


def is_graph(n: int, edges: EdgeList) -> bool:
    pairs = {frozenset(edge[:2]) for edge in edges}
    return len(pairs) == len(edges) > 0 and all(len(pair) == 2 and max(pair) < n for pair in pairs)


def _columns(edges: EdgeList) -> pixel_graph.Edges:
    p, q, weights = zip(*edges, strict=True)
    return pixel_graph.Edges(np.array(p), np.array(q), np.array(weights, Weight))


def finish(steps: Any) -> Array:
    return progress.finish(steps, 0)


@exercise(
    draw=lambda dice, size: (*_graph(dice, size, step=1.0), float(dice.integer(1, 10))),
    valid=lambda n, edges, threshold: is_graph(n, edges),
    parts=LABELS,
    hints=[
        "Start with sets = segedu.UnionFind(n). The order of the edges does not matter here.",
        "For each edge with weight <= threshold, call sets.union(p, q).",
        "After all the unions, a node's label is sets.find(node).",
    ],
)
def fixed_threshold(n: int, edges: EdgeList, threshold: float, copy: Function = real) -> Array:
    sets = UnionFind(n)
    for p, q, weight in edges:  # between two lone nodes, MInt is k itself
        a, b = finish(copy(graph.segment_graph)(2, _columns([(0, 1, weight)]), Weight(threshold), 0))
        if a == b:
            sets.union(p, q)
    return np.array([sets.find(node) for node in range(n)])


fixed_threshold.knows("strict-comparison", fix="Join when weight <= threshold.")


@fixed_threshold.mistake("A light edge means similar pixels: join when weight <= threshold.")
def heavy_edges_join(right: Function, n: int, edges: EdgeList, threshold: float) -> Array:
    """The edges at or above the threshold are the ones that join."""
    return right(n, [(p, q, -weight) for p, q, weight in edges], -threshold)


@fixed_threshold.mistake("After all the unions, call sets.find on every node.")
def parents_for_roots(right: Function, n: int, edges: EdgeList, threshold: float) -> Array:
    """It returns each node's parent, which need not be its root."""
    sets = UnionFind(n)
    for p, q, weight in edges:
        if weight <= threshold:
            sets.union(p, q)
    return np.array(sets.parent)


def _two_components(dice: Dice, size: int) -> tuple[float, int, float, int, int]:
    (a, b), (m, n) = dice.floats(0, 9, 2).tolist(), dice.integers(1, 2 * size, 2).tolist()
    return a * (m > 1), m, b * (n > 1), n, dice.pick(3, 10, 30, 100)


@exercise(
    draw=_two_components,
    valid=lambda a, size_a, b, size_b, k: min(size_a, size_b, k) > 0,
    parts=[Part("MInt")],
    hints=[
        "Work out each component's own limit first.",
        "A's limit is internal_a + k / size_a.",
        "An edge must be within both limits, so the smaller one decides.",
    ],
)
def mint(
    internal_a: float, size_a: int, internal_b: float, size_b: int, k: int, copy: Function = real
) -> float:
    taus = copy(graph.tau)(k, size_a), copy(graph.tau)(k, size_b)
    return copy(graph.min_internal_difference)((internal_a, internal_b), taus)


mint.knows("max-for-min", "constant-tau")
mint.knows("integer-tau", fix="Divide with /, not //.")


@mint.mistake("Add each component's own Int and τ, and only then take the minimum.")
def minimums_mixed(right: Function, a: float, size_a: int, b: float, size_b: int, k: int) -> float:
    """The smaller Int is added to the smaller τ, even when they are of different components."""
    return min(a, b) + k / max(size_a, size_b)


@mint.mistake("Only k is divided by the size.")
def sum_divided(right: Function, a: float, size_a: int, b: float, size_b: int, k: int) -> float:
    """The limit is (Int + k) / size."""
    return right(a / size_a, size_a, b / size_b, size_b, k)


@exercise(
    draw=lambda dice, size: (*_graph(dice, size), dice.integer(2, 5)),
    valid=lambda n, edges, k: is_graph(n, edges) and k > 0,
    parts=LABELS,
    hints=[
        "Sort with sorted(edges, key=lambda edge: edge[2]). Keep a list of n Ints, all 0 at first.",
        "For each edge, find both roots. If they differ, give mint their Ints and sets.size of each.",
        "An edge that merges is the heaviest yet, so it is the new Int: internal[sets.union(a, b)] = weight.",
    ],
)
def segment_graph(n: int, edges: EdgeList, k: int, copy: Function = real) -> Array:
    return finish(copy(graph.segment_graph)(n, _columns(edges), Weight(k), 0))


segment_graph.knows(*MERGING_MISTAKES, "int-on-stale-root")
segment_graph.knows("integer-tau", fix="Divide with /, not //.")


def _in_this_order(n: int, edges: EdgeList, k: int) -> Array:
    components = graph.Components(n)
    list(graph.merge_similar(components, _columns(edges), Weight(k)))
    return np.array([components.find(node) for node in range(n)])


@segment_graph.mistake("Sort the edges by weight first.")
def edges_not_sorted(right: Function, n: int, edges: EdgeList, k: int) -> Array:
    """The edges are taken as they come."""
    return _in_this_order(n, edges, k)


@segment_graph.mistake("Give sorted key=lambda edge: edge[2].")
def sorted_by_node(right: Function, n: int, edges: EdgeList, k: int) -> Array:
    """The edges are sorted as tuples, which is by p and not by weight."""
    return _in_this_order(n, sorted(edges), k)


def _crumbs(dice: Dice, size: int) -> tuple[list[int], EdgeList, int]:
    """The last have many edges, since on some CPUs np.argsort keeps ties in order among up to 16."""
    n, edges = _graph(dice, size if size < 6 else 3 * size, step=1.0)
    labels = dice.shuffled(n)[fixed_threshold.right(n, edges, dice.integer(0, 3))]
    return labels.tolist(), [(p, q, weight // 3) for p, q, weight in edges], dice.integer(2, 4)


def _components(labels: list[int], copy: Function = real) -> graph.Components:
    components = copy(graph.Components)(len(labels))
    for node, label in enumerate(labels):
        components.union(labels.index(label), node)
    return components


@exercise(
    draw=_crumbs,
    valid=lambda labels, edges, min_size: is_graph(len(labels), edges) and max(labels) < len(labels),
    parts=LABELS,
    hints=[
        "Rebuild the components in a new segedu.UnionFind: join each node to the first node with its label.",
        "Python's sorted keeps ties in order. np.argsort does so only with kind='stable'.",
        "For each edge, join p and q if min(sets.size(p), sets.size(q)) < min_size.",
    ],
)
def merge_small(labels: list[int], edges: EdgeList, min_size: int, copy: Function = real) -> list[int]:
    components, in_order = _components(labels, copy), copy(pixel_graph.sort_edges)(_columns(edges))
    list(copy(graph.merge_small)(components, in_order, Weight(0), min_size))
    return [components.find(node) for node in range(len(labels))]


merge_small.knows("min-size-off-by-one", "no-min-size-pass", "unstable-sort")


@merge_small.mistake("Sort the edges by weight first.", name="edges-not-sorted")
def crumbs_not_sorted(right: Function, labels: list[int], edges: EdgeList, min_size: int) -> Any:
    """The edges are taken as they come."""
    return right(labels, [(p, q, 0) for p, q, _ in edges], min_size)


@merge_small.mistake("Ask for the present size at every edge: a component may have grown.")
def stale_sizes(right: Function, labels: list[int], edges: EdgeList, min_size: int) -> Any:
    """Sizes are counted once, so a component that started small merges with all its neighbors."""
    components, sizes = _components(labels), np.bincount(labels)[labels]
    for p, q, _ in edges:
        if min(sizes[p], sizes[q]) < min_size:
            components.union(p, q)
    return [components.find(node) for node in range(len(labels))]
