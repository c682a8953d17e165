"""The bookkeeping of merging: each region's size, histogram, marker and borders."""

from typing import NamedTuple

from segedu.regions import cost
from segedu.regions.adjacency.reference import Graph
from segedu.unionfind.reference import UnionFind

CROWD = 256  # neighbors; see `Regions._to_price`


class Border(NamedTuple):
    length: int = 0
    contrast_sum: int = 0


class Regions(UnionFind):
    """Sets of starting regions. What is known of a set is kept at its root."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(len(graph.sizes))
        self.n_pixels, self.sizes, self.markers = (
            int(graph.sizes.sum()),
            graph.sizes.tolist(),
            graph.markers.tolist(),
        )
        self.histograms = graph.histograms.copy()
        self.profiles = cost.profile(graph.histograms, graph.sizes[:, None])
        self.waited = [0] * self.n_sets  # merges since all of a region's borders were priced
        self.borders: list[dict[int, Border]] = [{} for _ in self.sizes]
        borders = map(Border, graph.lengths.tolist(), cost.contrast_sums(graph).tolist())
        for (a, b), border in zip(graph.pairs.tolist(), borders, strict=True):
            self.borders[a][b] = self.borders[b][a] = border

    def merge(self, a: int, b: int) -> list[int]:
        """Let `a`, which is no smaller, absorb `b`. Return the neighbors whose prices need renewing."""
        self.union(a, b)
        self.markers[a] = self.markers[a] or self.markers[b]
        self.histograms[a] += self.histograms[b]
        self.profiles[a] = cost.profile(self.histograms[a], self.sizes[a])
        del self.borders[a][b], self.borders[b][a]
        inherited, self.borders[b] = self.borders[b], {}
        for c, border in inherited.items():
            own = self.borders[a].get(c, Border())
            joined = Border(own.length + border.length, own.contrast_sum + border.contrast_sum)
            self.borders[a][c] = self.borders[c][a] = joined
            del self.borders[c][b]
        return self._to_price(a, list(inherited))

    def _to_price(self, a: int, inherited: list[int]) -> list[int]:
        """All the neighbors of a region that has just grown, unless it has more than CROWD of them.

        A background that swallows 100,000 specks would price 5 billion borders. So a crowded region
        prices them all only once in (neighbors / CROWD) merges, and otherwise those that it inherited.
        """
        self.waited[a] += 1
        if self.waited[a] * CROWD < len(self.borders[a]):
            return inherited
        self.waited[a] = 0
        return list(self.borders[a])
