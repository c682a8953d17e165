"""Merging regions, compiled. It prices the same borders at the same moments, by the same formulas.

Only the containers differ. Edge e has two halves, 2e and 2e + 1, and each region has a linked list
of its halves. A hash table finds the edge between two regions, and `heap.py` the cheapest edge.
"""

from typing import NamedTuple

import numpy as np

from segedu.graph.reference import Weight
from segedu.regions import cost
from segedu.regions.adjacency.fast import pair_code, scatter
from segedu.regions.adjacency.reference import Graph
from segedu.regions.fast import heap
from segedu.regions.hierarchy import Cut, Hierarchy
from segedu.regions.reference import color_edges
from segedu.regions.sets import CROWD
from segedu.runtime import progress
from segedu.runtime.fast.compiling import Integer, aligned, inline, kernel
from segedu.unionfind.fast import find, link

NONE = 2**32 - 1  # the end of a list
STRETCH = 112  # bins: whole vectors, all of a picture's, and few enough that their squares fit an int32
BATCH = 4096  # merges between chances to report progress and to notice Ctrl-C

for formula in cost.profile, cost.contrast, cost.joint_size, cost.size_term, cost.border_term, cost.cost:
    inline(formula)


class Regions(NamedTuple):
    n_pixels: int
    sizes: np.ndarray
    markers: np.ndarray
    histograms: np.ndarray
    profiles: np.ndarray
    waited: np.ndarray
    n_neighbors: np.ndarray
    first_half: np.ndarray


class Borders(NamedTuple):
    lengths: np.ndarray  # 0 once an edge is gone; its halves leave their lists when next passed
    contrast_sums: np.ndarray
    owner: np.ndarray  # of each half
    next_half: np.ndarray
    hash_bits: int
    first_in_bucket: np.ndarray
    next_in_bucket: np.ndarray


@inline
def ends(borders: Borders, edge: Integer) -> tuple[np.uint32, np.uint32]:
    return borders.owner[np.uint32(2 * edge)], borders.owner[np.uint32(2 * edge + 1)]


@inline
def pair_of(borders: Borders, edge: Integer) -> int:
    a, b = ends(borders, edge)
    return pair_code(a, b)


@inline
def edge_between(borders: Borders, a: Integer, b: Integer) -> np.uint32:
    pair = pair_code(a, b)
    edge = borders.first_in_bucket[scatter(pair, borders.hash_bits)]
    while edge != NONE and pair_of(borders, edge) != pair:
        edge = borders.next_in_bucket[edge]
    return edge


@inline
def add_to_table(borders: Borders, edge: Integer) -> None:
    bucket = scatter(pair_of(borders, edge), borders.hash_bits)
    borders.next_in_bucket[edge], borders.first_in_bucket[bucket] = borders.first_in_bucket[bucket], edge


@inline
def remove_from_table(borders: Borders, edge: Integer) -> None:
    bucket = scatter(pair_of(borders, edge), borders.hash_bits)
    before = borders.first_in_bucket[bucket]
    if before == edge:
        borders.first_in_bucket[bucket] = borders.next_in_bucket[edge]
        return
    while borders.next_in_bucket[before] != edge:
        before = borders.next_in_bucket[before]
    borders.next_in_bucket[before] = borders.next_in_bucket[edge]


@inline
def attach(regions: Regions, borders: Borders, half: Integer, region: Integer) -> None:
    borders.owner[half], borders.next_half[half] = region, regions.first_half[region]
    regions.first_half[region] = half
    regions.n_neighbors[region] += 1


@inline
def update_profile(regions: Regions, a: Integer) -> None:
    size = regions.sizes[a]
    for i in range(regions.histograms.shape[1]):
        regions.profiles[a, i] = cost.profile(regions.histograms[a, i], size)


@inline
def price(regions: Regions, borders: Borders, edge: Integer) -> float:
    a, b = ends(borders, edge)
    total: Integer = 0
    for first in range(0, regions.profiles.shape[1], STRETCH):
        squares = np.int32(0)
        for i in range(STRETCH):
            at = np.uint64(first + i)
            gap = np.int16(regions.profiles[a, at] - regions.profiles[b, at])
            squares = np.int32(squares + gap * gap)
        total += squares
    size, length = cost.joint_size(regions.sizes[a], regions.sizes[b]), borders.lengths[edge]
    return cost.cost(
        np.sqrt(np.float64(total)) / cost.PROFILE_STEPS,
        cost.contrast(borders.contrast_sums[edge], length),
        cost.size_term(size, regions.n_pixels),
        cost.border_term(size, length),
    )


@kernel
def prepare(regions: Regions, borders: Borders, prices: heap.Heap, rows: np.ndarray) -> None:
    for region in range(len(regions.sizes)):
        update_profile(regions, region)
    for half in range(len(borders.owner)):
        attach(regions, borders, half, borders.owner[half])
    for edge in range(len(borders.lengths)):
        add_to_table(borders, edge)
        heap.set_cost(prices, rows, edge, price(regions, borders, edge), pair_of(borders, edge))


@inline
def inherit_borders(
    regions: Regions,
    borders: Borders,
    prices: heap.Heap,
    rows: np.ndarray,
    a: Integer,
    b: Integer,
    out: np.ndarray,
) -> int:
    """Hand the borders of `b` over to `a`. List in `out` the edges that they become part of."""
    count, following = 0, regions.first_half[b]
    while following != NONE:
        half, following = following, borders.next_half[following]
        edge, c = np.uint32(half >> 1), borders.owner[np.uint32(half ^ 1)]
        if borders.lengths[edge] == 0:
            continue
        remove_from_table(borders, edge)
        own = edge_between(borders, a, c)
        if c != a and own == NONE:
            attach(regions, borders, half, a)
            add_to_table(borders, edge)
            out[count] = edge
            count += 1
            continue
        if c != a:
            borders.lengths[own] += borders.lengths[edge]
            borders.contrast_sums[own] += borders.contrast_sums[edge]
            out[count] = own
            count += 1
        borders.lengths[edge] = 0
        regions.n_neighbors[c] -= 1
        heap.drop(prices, rows, edge)
    return count


@inline
def list_borders(regions: Regions, borders: Borders, a: Integer, out: np.ndarray) -> int:
    """List in `out` all the edges of `a`, and unlink those that are gone."""
    count, following = 0, regions.first_half[a]
    regions.first_half[a] = NONE
    while following != NONE:
        half, following = following, borders.next_half[following]
        if borders.lengths[np.uint32(half >> 1)]:
            borders.next_half[half], regions.first_half[a] = regions.first_half[a], half
            out[count] = half >> 1
            count += 1
    return count


@kernel
def merge_cheapest(
    regions: Regions,
    borders: Borders,
    prices: heap.Heap,
    rows: np.ndarray,
    to_price: np.ndarray,
    merges: np.ndarray,
    costs: np.ndarray,
) -> int:
    """Make merges until `merges` is full or no pair is left, and count them."""
    step = 0
    while step < len(merges) and prices[0, 0]:
        edge, costs[step] = heap.cheapest(prices)
        a, b = ends(borders, edge)
        if 0 != regions.markers[a] != regions.markers[b] != 0:
            heap.drop(prices, rows, edge)
            continue
        if (regions.sizes[a], b) < (regions.sizes[b], a):
            a, b = b, a
        merges[step, 0], merges[step, 1] = a, b
        regions.sizes[a] += regions.sizes[b]
        regions.markers[a] |= regions.markers[b]
        for i in range(regions.histograms.shape[1]):
            regions.histograms[a, i] += regions.histograms[b, i]
        update_profile(regions, a)
        count = inherit_borders(regions, borders, prices, rows, a, b, to_price)
        regions.waited[a] += 1
        if regions.waited[a] * CROWD >= regions.n_neighbors[a]:
            regions.waited[a], count = 0, list_borders(regions, borders, a, to_price)
        for i in range(count):
            edge = to_price[i]
            heap.set_cost(prices, rows, edge, price(regions, borders, edge), pair_of(borders, edge))
        step += 1
    return step


def new_regions(graph: Graph) -> Regions:
    n, n_bins = graph.histograms.shape
    profiles = aligned((n, -(-n_bins // STRETCH) * STRETCH), np.int16)
    profiles.fill(0)
    waited, n_neighbors = np.zeros((2, n), np.int32)
    first_half = np.full(n, NONE, np.uint32)
    sizes, markers, histograms = graph.sizes.copy(), graph.markers.copy(), graph.histograms.copy()
    return Regions(int(sizes.sum()), sizes, markers, histograms, profiles, waited, n_neighbors, first_half)


def new_borders(graph: Graph) -> Borders:
    m = len(graph.pairs)
    hash_bits = m.bit_length() + 1
    return Borders(
        lengths=graph.lengths.copy(),
        contrast_sums=cost.contrast_sums(graph),
        owner=graph.pairs.astype(np.uint32).ravel(),
        next_half=np.empty(2 * m, np.uint32),
        hash_bits=hash_bits,
        first_in_bucket=np.full(1 << hash_bits, NONE, np.uint32),
        next_in_bucket=np.empty(m, np.uint32),
    )


def best_first(graph: Graph, cut: Cut) -> Hierarchy:
    """The cut only chooses the reference's steps, so it plays no part here."""
    n = len(graph.sizes)
    state = new_regions(graph), new_borders(graph), *heap.new_heap(len(graph.pairs))
    merges, costs, to_price = np.empty((n - 1, 2), np.int32), np.empty(n - 1), np.empty(n, np.uint32)
    prepare(*state)
    done = 0
    for first in range(0, n - 1, BATCH):
        progress.report("merges", first, n - 1)
        done += merge_cheapest(*state, to_price, merges[done : done + BATCH], costs[done : done + BATCH])
    return Hierarchy(merges[:done], np.maximum.accumulate(costs[:done]))


@kernel
def merge_similar(
    p: np.ndarray,
    q: np.ndarray,
    weights: np.ndarray,
    parent: np.ndarray,
    sizes: np.ndarray,
    internal: np.ndarray,
    k: Weight,
) -> None:
    for edge in range(len(weights)):
        a, b = find(parent, p[edge]), find(parent, q[edge])
        mint = min(internal[a] + k / np.float32(sizes[a]), internal[b] + k / np.float32(sizes[b]))
        if a != b and weights[edge] <= mint:
            internal[link(parent, sizes, a, b)] = weights[edge]
    for region in range(len(parent)):
        parent[region] = find(parent, region)


def mint(graph: Graph, k: Weight) -> np.ndarray:
    parent = np.arange(len(graph.sizes), dtype=np.uint32)
    merge_similar(*color_edges(graph), parent, graph.sizes.copy(), np.zeros(len(parent), Weight), k)
    return parent
