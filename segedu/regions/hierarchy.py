"""The record of every merge, and the ways to read it."""

from typing import NamedTuple

import numpy as np


class Hierarchy(NamedTuple):
    merges: np.ndarray  # in order: the region that stays, and the one that it absorbs
    heights: np.ndarray  # for each merge: the highest cost paid so far


class Cut(NamedTuple):
    """Where merging stops: before a height above `threshold`, or without one, at `n_segments` regions."""

    n_segments: int = 1
    threshold: float | None = None

    def keeps(self, n_regions: int | np.ndarray, height: float | np.ndarray) -> bool | np.ndarray:
        """Whether a merge at this height, which leaves `n_regions`, lies below the cut."""
        return n_regions >= self.n_segments if self.threshold is None else height <= self.threshold


def count_merges(hierarchy: Hierarchy, cut: Cut, n: int) -> int:
    """How many merges of n regions lie below the cut."""
    return int(np.count_nonzero(cut.keeps(n - 1 - np.arange(len(hierarchy.heights)), hierarchy.heights)))


def roots_after(merges: np.ndarray, n: int) -> np.ndarray:
    """For each of n regions, the region that holds it after these merges."""
    parent = np.arange(n)
    parent[merges[:, 1]] = merges[:, 0]
    while (parent != parent[parent]).any():
        parent = parent[parent]
    return parent


def linkage(hierarchy: Hierarchy, n: int) -> np.ndarray:
    """SciPy's form, in which merge i makes a new cluster n + i: two clusters, a height and a count.

    SciPy needs a single tree. So regions that a mask or markers keep apart are joined above all the rest.
    """
    first, *apart = np.setdiff1d(np.arange(n), hierarchy.merges[:, 1]).tolist()
    merges = hierarchy.merges.tolist() + [(first, root) for root in apart]
    heights = hierarchy.heights.tolist() + [2 * hierarchy.heights.max(initial=0) or 1] * len(apart)
    cluster, counts, rows = list(range(n)), [1] * n, []
    for (a, b), height in zip(merges, heights, strict=True):
        counts[a] += counts[b]
        rows.append([*sorted((cluster[a], cluster[b])), height, counts[a]])
        cluster[a] = n + len(rows) - 1
    return np.array(rows, np.float64).reshape(-1, 4)
