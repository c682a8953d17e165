"""A priority queue of pairs of regions, whose costs can change."""

import heapq

from segedu.regions.cost import Terms, cost

Pair = tuple[int, int]  # the lower region first


class Prices:
    """A heap cannot change an entry, so a new one is added and the old one is skipped when it comes up."""

    def __init__(self) -> None:
        self.current: dict[Pair, tuple[float, Pair, Terms]] = {}
        self.heap: list[tuple[float, Pair, Terms]] = []

    def __len__(self) -> int:
        return len(self.current)

    def set(self, pair: Pair, terms: Terms) -> None:
        self.current[pair] = cost(*terms), pair, terms
        heapq.heappush(self.heap, self.current[pair])
        if len(self.heap) > 4 * len(self.current):  # mostly old entries, which would fill the memory
            self.heap = list(self.current.values())
            heapq.heapify(self.heap)

    def drop(self, pair: Pair) -> None:
        self.current.pop(pair, None)

    def pop_cheapest(self) -> tuple[float, Pair, Terms]:
        """Between equal costs, the lowest pair."""
        while True:
            _, pair, _ = entry = heapq.heappop(self.heap)
            if self.current.get(pair) is entry:
                return self.current.pop(pair)
