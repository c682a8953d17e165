"""Efficient graph-based image segmentation (Felzenszwalb and Huttenlocher, 2004).

Take the edges from lightest to heaviest. Merge two components when the edge between them is no
heavier than what both already hold inside, plus an allowance that shrinks as they grow.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np

from segedu.graph.edges.reference import Edges, Nearest, Offsets, Values, blur, build_edges, sort_edges
from segedu.segmentation.reference import Labels
from segedu.unionfind.reference import UnionFind

Weight = np.float32


class Step(NamedTuple):
    """One edge and its verdict. Each pair describes p's and q's components before the verdict."""

    p: int
    q: int
    weight: Weight
    verdict: str  # "merge", "refuse", "same" (already one component) or "small" (merged for min_size)
    roots: tuple[int, int]
    sizes: tuple[int, int]
    internal: tuple[Weight, Weight]  # Int
    tau: tuple[Weight, Weight]
    mint: Weight  # MInt


class Components(UnionFind):
    """Sets of pixels, each remembering the heaviest edge that built it."""

    def __init__(self, n: int) -> None:
        super().__init__(n)
        self.heaviest = [Weight(0)] * n

    def merge(self, a: int, b: int, weight: Weight) -> None:
        self.heaviest[self.union(a, b)] = weight  # edges come in rising order, so the last is the heaviest


def internal_difference(components: Components, root: int) -> Weight:
    """Int(C): the heaviest edge of the component's minimum spanning tree; 0 for one pixel."""
    return components.heaviest[root]


def tau(k: Weight, size: int) -> Weight:
    """τ(C) = k / |C|: a small component gets the benefit of the doubt."""
    return k / size


def min_internal_difference(internal: tuple[Weight, Weight], taus: tuple[Weight, Weight]) -> Weight:
    """MInt(C1, C2) = min(Int(C1) + τ(C1), Int(C2) + τ(C2))."""
    return min(internal[0] + taus[0], internal[1] + taus[1])


def judge(components: Components, p: int, q: int, weight: Weight, k: Weight) -> Step:
    """Should this edge join its two components?"""
    a, b = components.find(p), components.find(q)
    sizes = components.sizes[a], components.sizes[b]
    internal = internal_difference(components, a), internal_difference(components, b)
    taus = tau(k, sizes[0]), tau(k, sizes[1])
    mint = min_internal_difference(internal, taus)
    verdict = "same" if a == b else "merge" if weight <= mint else "refuse"
    return Step(p, q, weight, verdict, (a, b), sizes, internal, taus, mint)


def each(edges: Edges) -> Iterator[tuple[int, int, Weight]]:
    return zip(map(int, edges.p), map(int, edges.q), edges.weight, strict=True)


def merge_similar(components: Components, edges: Edges, k: Weight) -> Iterator[Step]:
    """Judge each edge in turn, and merge if the verdict says so."""
    for p, q, weight in each(edges):
        step = judge(components, p, q, weight, k)
        if step.verdict == "merge":
            components.merge(p, q, weight)
        yield step


def merge_small(components: Components, edges: Edges, k: Weight, min_size: int) -> Iterator[Step]:
    """Sweep the edges again, and merge wherever one side is too small. Only these merges are steps."""
    for p, q, weight in each(edges):
        a, b = components.find(p), components.find(q)
        if a != b and min(components.sizes[a], components.sizes[b]) < min_size:
            step = judge(components, p, q, weight, k)._replace(verdict="small")
            components.merge(p, q, max(weight, *step.internal))
            yield step


def segment_graph(n: int, edges: Edges, k: Weight, min_size: int) -> Generator[Step, None, Labels]:
    """The paper's Algorithm 1. Each of the n nodes is labeled with its component's root."""
    edges = sort_edges(edges)
    components = Components(n)  # each node starts alone
    yield from merge_similar(components, edges, k)
    yield from merge_small(components, edges, k, min_size)  # from the authors' code, not the paper
    return np.array([components.find(node) for node in range(n)])


def felzenszwalb(
    values: Values, k: Weight, sigma: float, min_size: int, neighbors: Offsets | Nearest
) -> Generator[Step, None, Labels]:
    """Blur the image, make a graph of its pixels, and segment that."""
    height, width = values.shape[:2]
    edges = build_edges(blur(values, sigma), neighbors)
    return (yield from segment_graph(height * width, edges, k, min_size))
