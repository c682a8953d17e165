"""Two ways to merge the regions of an adjacency graph.

`best_first` merges the cheapest pair of neighbors again and again, until no pair is left.
`mint` is Felzenszwalb and Huttenlocher's MInt rule, with regions in place of pixels.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from segedu.graph.edges.reference import Edges, sort_edges
from segedu.graph.reference import Components, Step, Weight, merge_similar
from segedu.regions import cost
from segedu.regions.adjacency.reference import Graph, mean_distances
from segedu.regions.hierarchy import Cut, Hierarchy
from segedu.regions.prices import Pair, Prices
from segedu.regions.sets import Regions


class Merge(NamedTuple):
    """Region `a` absorbs region `b`. A region is named after one of the starting regions in it."""

    a: int
    b: int
    sizes: tuple[int, int]  # of a and b before the merge, in pixels
    length: int  # of the border between them, in pixel sides
    terms: cost.Terms
    cost: float  # the product of the terms
    height: float  # in the tree of merges: the highest cost so far, since a merge can make the next cheaper
    n_regions: int  # left after the merge


def ordered(a: int, b: int) -> Pair:
    return min(a, b), max(a, b)


def price(regions: Regions, a: int, b: int) -> cost.Terms:
    """The four terms whose product is the cost of merging two neighbors. `cost.py` explains each."""
    length, contrast_sum = regions.borders[a][b]
    size = cost.joint_size(regions.sizes[a], regions.sizes[b])
    return cost.Terms(
        difference=float(cost.difference(regions.profiles[a], regions.profiles[b])),
        contrast=cost.contrast(contrast_sum, length),
        size=float(cost.size_term(size, regions.n_pixels)),
        border=float(cost.border_term(size, length)),
    )


def is_refused(regions: Regions, a: int, b: int) -> bool:
    """A user can mark pixels as belonging to segment 1, 2, 3... Two different markers are never joined."""
    both_marked = regions.markers[a] != 0 and regions.markers[b] != 0
    return both_marked and regions.markers[a] != regions.markers[b]


def merge_cheapest(graph: Graph) -> Iterator[Merge]:
    """Price every border. Then merge across the cheapest, price the new region's borders, and repeat."""
    regions, prices, height = Regions(graph), Prices(), 0.0
    for a, b in graph.pairs.tolist():
        prices.set((a, b), price(regions, a, b))
    while prices:
        least_cost, (a, b), terms = prices.pop_cheapest()
        if is_refused(regions, a, b):
            continue
        if regions.sizes[a] < regions.sizes[b]:  # the larger absorbs the smaller
            a, b = b, a
        sizes, length = (regions.sizes[a], regions.sizes[b]), regions.borders[a][b].length
        for c in regions.borders[b]:
            prices.drop(ordered(b, c))
        neighbors = regions.merge(a, b)
        for c in neighbors:
            prices.set(ordered(a, c), price(regions, a, c))
        height = max(height, least_cost)
        yield Merge(a, b, sizes, length, terms, least_cost, height, regions.n_sets)


def best_first(graph: Graph, cut: Cut) -> Generator[Merge, None, Hierarchy]:
    """Merge to the very end, but yield only the merges before `cut`, the place where the user wants to stop.

    The later ones are kept so that the result can be cut somewhere else.
    """
    merges, heights = [], []
    for merge in merge_cheapest(graph):
        merges.append((merge.a, merge.b))
        heights.append(merge.height)
        if cut.keeps(merge.n_regions, merge.height):
            yield merge
    return Hierarchy(np.array(merges, np.int32).reshape(-1, 2), np.array(heights, np.float64))


def color_edges(graph: Graph) -> Edges:
    """Each border, weighted by the ΔE between the mean colors on its two sides; lightest first."""
    a, b = graph.pairs.T
    return sort_edges(Edges(a, b, mean_distances(graph, graph.n_channels).astype(Weight)))


def mint(graph: Graph, k: Weight) -> Generator[Step, None, np.ndarray]:
    """Each region is labeled with its component's root. A component's size is in pixels."""
    components = Components(len(graph.sizes))
    components.sizes = graph.sizes.tolist()
    yield from merge_similar(components, color_edges(graph), k)
    return np.array([components.find(region) for region in range(len(graph.sizes))])
