"""Lesson 11: the watershed from markers, by Kruskal's algorithm and by flooding."""

import operator
from typing import Any

from segedu.course.exercises.answers import Part, one_of_two
from segedu.course.exercises.dice import Dice
from segedu.course.exercises.exercise import lesson
from segedu.course.exercises.graph import EdgeList, is_graph
from segedu.mistakes.sandbox import Function
from segedu.unionfind.reference import UnionFind

Flood = tuple[list[int], list[int]]  # each node's marker, and the nodes in the order that they got wet


def _marked_graph(dice: Dice, size: int) -> tuple[list[int], EdgeList]:
    """There are few weights, so ties are common. Some graphs have a node that no marker can reach."""
    n = dice.integer(size + 2, 2 * size + 2)
    order = dice.shuffled(n).tolist()
    ends = [(order[i], order[dice.integer(0, i - 1)]) for i in [*range(1, n), *range(2, n, 2)]]
    pairs = list({frozenset(pair): pair[:: dice.pick(1, -1)] for pair in ends}.values())
    edges = [(pairs[i][0], pairs[i][1], float(dice.integer(1, 6))) for i in dice.shuffled(len(pairs))]
    markers = [0] * (n + dice.pick(0, 0, 0, 1))
    for node, marker in zip(dice.shuffled(n), (2, 1, dice.pick(1, 2, 5))[: 2 + (n > 5)], strict=False):
        markers[node] = marker
    return markers, edges


def _can_grow(markers: list[int], edges: EdgeList) -> bool:
    return is_graph(len(markers), edges) and any(bool(markers[p]) != bool(markers[q]) for p, q, _ in edges)


exercise = lesson("11-cut-out-an-object", may_use=("UnionFind",), draw=_marked_graph, valid=_can_grow)


def _by_weight(edges: EdgeList) -> EdgeList:
    return sorted(edges, key=operator.itemgetter(2))


def _ranked(edges: EdgeList) -> EdgeList:
    """The same edges, with weights that keep them in this order."""
    return [(p, q, rank) for rank, (p, q, _) in enumerate(edges)]


def _grown(markers: list[int], edges: EdgeList) -> tuple[UnionFind, list[int]]:
    sets, marker = UnionFind(len(markers)), list(markers)
    for p, q, _ in _by_weight(edges):
        a, b = sets.find(p), sets.find(q)
        if not (marker[a] and marker[b]):
            marker[sets.union(a, b)] = marker[a] or marker[b]
    return sets, marker


@exercise(
    parts=[Part("labels")],
    hints=[
        "Keep sets = segedu.UnionFind(n), and a copy of markers that is up to date at the roots.",
        "For each edge, lightest first, find both roots. Skip the edge if both of them have a marker.",
        "Otherwise store the marker, if any, at the root that sets.union returns. At the end, look up "
        "the marker at each node's root.",
    ],
)
def grow_markers(markers: list[int], edges: EdgeList) -> list[int]:
    sets, marker = _grown(markers, edges)
    return [marker[sets.find(node)] for node in range(len(markers))]


@grow_markers.mistake("Sort the edges by weight first.")
def edges_not_sorted(right: Function, markers: list[int], edges: EdgeList) -> Any:
    """The edges are taken as they come."""
    return right(markers, _ranked(edges))


@grow_markers.mistake("Give sorted key=lambda edge: edge[2].")
def sorted_by_node(right: Function, markers: list[int], edges: EdgeList) -> Any:
    """The edges are sorted as tuples, which is by p and not by weight."""
    return right(markers, _ranked(sorted(edges)))


@grow_markers.mistake("Sort by the weight alone. Python's sorted keeps equal weights in their order.")
def ties_by_node(right: Function, markers: list[int], edges: EdgeList) -> Any:
    """Of equal weights, the edge with the lowest nodes goes first."""
    return right(markers, sorted(edges))


@grow_markers.mistake("Store the marker at the root that sets.union returns.")
def marker_on_absorbed_root(right: Function, markers: list[int], edges: EdgeList, side: int = 0) -> Any:
    """The marker is stored at a root that may just have been absorbed, and so gets lost."""
    sets, marker = UnionFind(len(markers)), list(markers)
    for p, q, _ in _by_weight(edges):
        a, b = roots = sets.find(p), sets.find(q)
        if not (marker[a] and marker[b]):
            sets.union(a, b)
            marker[roots[side]] = marker[a] or marker[b]
    return [marker[sets.find(node)] for node in range(len(markers))]


@grow_markers.another_form
def marker_on_second_root(right: Function, markers: list[int], edges: EdgeList) -> Any:
    return marker_on_absorbed_root(right, markers, edges, side=1)


@grow_markers.mistake("Find the two roots first, and test the markers there.")
def markers_read_at_nodes(right: Function, markers: list[int], edges: EdgeList, copied: bool = True) -> Any:
    """It asks whether the edge's two ends have a marker, and not whether their components do."""
    sets, marker = UnionFind(len(markers)), list(markers)
    tested = markers if copied else marker
    for p, q, _ in _by_weight(edges):
        a, b = sets.find(p), sets.find(q)
        if not (tested[p] and tested[q]):
            marker[sets.union(a, b)] = marker[a] or marker[b]
    return [marker[sets.find(node)] for node in range(len(markers))]


@grow_markers.another_form
def updated_markers_read_at_nodes(right: Function, markers: list[int], edges: EdgeList) -> Any:
    return markers_read_at_nodes(right, markers, edges, copied=False)


@grow_markers.mistake("Only roots hold the current marker. Return marker[sets.find(p)] for each node p.")
def roots_not_looked_up(right: Function, markers: list[int], edges: EdgeList) -> Any:
    """The list of markers is returned as it stands, though it is up to date only at the roots."""
    return _grown(markers, edges)[1]


@grow_markers.mistake("Join two unmarked components too. A marker that reaches one later gets them both.")
def unmarked_never_join(right: Function, markers: list[int], edges: EdgeList) -> Any:
    """An edge is used only if one of its ends has a marker already."""
    return _one_pass(markers, edges)[0]


def _one_pass(markers: list[int], edges: EdgeList) -> Flood:
    labels, order = list(markers), []
    for p, q, _ in _by_weight(edges):
        if bool(labels[p]) != bool(labels[q]):
            order.append(q if labels[p] else p)
            labels[p] = labels[q] = labels[p] or labels[q]
    return labels, order


def _flood(markers: list[int], edges: EdgeList, *, both_ways: bool = True, adds_up: bool = False) -> Flood:
    labels, order, paid = list(markers), [], [0.0] * len(markers)
    steps = [step for p, q, weight in edges for step in [(p, q, weight), (q, p, weight)][: 1 + both_ways]]
    while shore := [(p, q, paid[p] + weight) for p, q, weight in steps if labels[p] and not labels[q]]:
        wet, dry, cost = _by_weight(shore)[0]
        labels[dry], paid[dry] = labels[wet], cost if adds_up else 0
        order.append(dry)
    return labels, order


@exercise(
    parts=[Part("labels", pick=one_of_two(0)), Part("order", pick=one_of_two(1))],
    hints=[
        "Start with labels = list(markers). A node is wet if its label is not 0.",
        "In each round, list the edges that have exactly one wet end. If there are none, you are done.",
        "min(those, key=lambda edge: edge[2]) is the first of the lightest. Its dry end may be p or q.",
    ],
)
def flood(markers: list[int], edges: EdgeList) -> Flood:
    return _flood(markers, edges)


@flood.mistake("After each step, look at all the edges again: a light one may now have a wet end.")
def one_pass_only(right: Function, markers: list[int], edges: EdgeList) -> Flood:
    """The sorted edges are read once, so an edge that was dry at its turn is never crossed."""
    return _one_pass(markers, edges)


@flood.mistake("An edge is listed once, but water crosses it from either end.")
def one_way_edges(right: Function, markers: list[int], edges: EdgeList) -> Flood:
    """Water goes only from p to q."""
    return _flood(markers, edges, both_ways=False)


@flood.mistake("Compare the edges by their own weights, whatever the water crossed before.")
def weights_added_up(right: Function, markers: list[int], edges: EdgeList) -> Flood:
    """It adds up the weights along the way, as Dijkstra's algorithm does for shortest paths."""
    return _flood(markers, edges, adds_up=True)


@flood.mistake("Of the edges with one wet end, cross the lightest.")
def weights_ignored(right: Function, markers: list[int], edges: EdgeList) -> Any:
    """The water crosses the first edge that it can."""
    return right(markers, _ranked(edges))


@flood.mistake("Compare by weight, and then by place in the list.", name="ties-by-node")
def flood_ties_by_node(right: Function, markers: list[int], edges: EdgeList) -> Any:
    """Of equal weights, the edge with the lowest nodes goes first."""
    return right(markers, sorted(edges))


@flood.mistake("Replace the best edge so far only for a weight that is <, not <=.")
def last_edge_wins(right: Function, markers: list[int], edges: EdgeList) -> Any:
    """Of equal weights, the later edge goes first."""
    return right(markers, edges[::-1])


@flood.mistake("Start the order as an empty list.")
def markers_in_the_order(right: Function, markers: list[int], edges: EdgeList) -> Flood:
    """The order lists the marked nodes too, though they were wet from the start."""
    labels, order = right(markers, edges)
    return labels, [node for node, marker in enumerate(markers) if marker] + order
