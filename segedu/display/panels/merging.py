"""The region adjacency graph, and the dendrogram of its merges."""

from typing import NamedTuple

import numpy as np

from segedu.display.marks import ACCENT, BLACK, FAINT, MUTED, NONE, WHITE, Dots, Lines, Mark, Panel, Texts
from segedu.display.panels import charts
from segedu.segmentation.reference import borders, means_by_label, sizes_by_label, sums_by_label

MAX_REGIONS = 5000
HIGHEST_COST = "highest cost so far"  # a merge can make the next one cheaper, but a tree cannot grow downward


def check_drawable(n_regions: int) -> None:
    if n_regions > MAX_REGIONS:
        raise ValueError(f"at most {MAX_REGIONS:,} regions can be drawn, not {n_regions:,}; start from fewer")


def nearest_members(points: np.ndarray, groups: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """For each group that has points, in order, the one nearest to the group's target."""
    order = np.argsort(np.square(points - targets[groups]).sum(axis=1), kind="stable")
    return points[order[np.unique(groups[order], return_index=True)[1]]]


class Adjacency(NamedTuple):
    """The starting regions. A node stays inside its region, as near to the centroid as that allows."""

    pairs: np.ndarray  # m×2
    sizes: np.ndarray
    centroids: np.ndarray  # n×2: x and y
    spots: np.ndarray  # n×2: the centroid, or the region's nearest pixel if that lies outside

    @classmethod
    def of(cls, labels: np.ndarray) -> "Adjacency":
        n = int(labels.max()) + 1
        check_drawable(n)
        grid = np.indices(labels.shape, np.int32)[::-1].reshape(2, -1).T
        centroids = means_by_label(grid, labels, n)
        x, y = np.rint(centroids).astype(int).T
        is_astray, spots = labels[y, x] != np.arange(n), centroids.copy()
        members = np.append(is_astray, False)[labels.ravel()]  # the last is for the outside
        spots[is_astray] = nearest_members(grid[members], labels.ravel()[members], centroids)
        return cls(borders(labels, n)[0], sizes_by_label(labels), centroids, spots)

    def places(self, roots: np.ndarray) -> np.ndarray:
        """n×2: x and y at each root, and 0 elsewhere."""
        n = len(roots)
        sums = sums_by_label(self.centroids * self.sizes[:, None], roots, n)
        centroids = sums / np.maximum(np.bincount(roots, self.sizes, n), 1)[:, None]
        places = np.zeros((n, 2))
        places[np.unique(roots)] = nearest_members(self.spots, roots, centroids)
        return places

    def tags(self, roots: np.ndarray, pair: list[int], unit: float) -> Texts:
        """The numbers of two regions, on their nodes as far as both can be read. `unit` is a screen pixel."""
        x, y = self.places(roots)[pair].T
        if pair and np.ptp(x) < 48 * unit and np.ptp(y) < 22 * unit:
            y = max(y.max(), 33 * unit) - 22 * unit * np.array([1, 0] if y[0] <= y[1] else [0, 1])
        return Texts(x, y, [str(region) for region in pair], color=BLACK, bold=True, plate=WHITE)

    def marks(self, roots: np.ndarray, paint: np.ndarray) -> list[Mark]:
        """Edges and nodes that are gone stay in the lists, unseen, so that a step changes little."""
        places, ends, is_root = self.places(roots), np.sort(roots[self.pairs]), roots == np.arange(len(roots))
        is_drawn = np.zeros(len(ends), bool)
        is_drawn[np.unique(ends @ [len(roots), 1], return_index=True)[1]] = True
        is_drawn &= ends[:, 0] != ends[:, 1]
        corners = (places[ends] * is_drawn[:, None, None]).reshape(-1, 4).T
        weight = float(np.clip(12 / np.sqrt(is_root.sum()), 0.45, 1.6))
        x, y, x2, y2 = corners
        marks: list[Mark] = [
            Lines(x, y, x2, y2, np.where(is_drawn, BLACK, NONE), 1.9 * weight),
            Lines(x, y, x2, y2, np.where(is_drawn, WHITE, NONE), 1.1 * weight),
        ]
        if len(roots) <= charts.MOST_NUMBERED:
            return marks + charts.center_marks(np.where(is_root[:, None], places, np.nan), paint)
        fill, edge = np.where(is_root, paint, NONE), np.where(is_root, BLACK, NONE)
        return [*marks, Dots(places[:, 0], places[:, 1], 4.5 * weight, fill, edge, weight / 1.2)]


class Dendrogram(NamedTuple):
    """Heights are drawn by their square roots, or the many cheap merges would lie flat on the floor."""

    axes: Panel
    brackets: Lines  # three lines for each merge
    merges: np.ndarray  # the region that stays, and the one that it absorbs

    @classmethod
    def of(
        cls, n: int, merges: np.ndarray, heights: np.ndarray, name: str, width: float = 400, reach: float = 0
    ) -> "Dendrogram":
        """The axis goes up to the highest merge, or to `reach` if that is higher."""
        check_drawable(n)
        order = leaf_order(n, merges)
        x, y, corners = np.argsort(order) + 0.5, np.zeros(n), []
        for (a, b), top in zip(merges.tolist(), np.sqrt(heights), strict=True):
            corners += [(x[a], y[a], x[a], top), (x[b], y[b], x[b], top), (x[a], top, x[b], top)]
            x[a], y[a] = (x[a] + x[b]) / 2, top
        highest = 1.1 * float(heights.max(initial=reach)) or 1
        ticks = root_scale_ticks(highest)
        is_numbered, labels = n <= charts.MOST_NUMBERED, [charts.short(tick) for tick in ticks]
        width = max(width, charts.LEFT + charts.RIGHT + 26 * n * is_numbered)
        axes = charts.chart("Dendrogram", (0, n), (0, highest**0.5), ("", ""), width, labels=labels)
        left, top, right, bottom = axes.bounds
        across, up = (right - left) / axes.width, (top - bottom) / axes.height
        axes = axes.plus(
            Lines(0, np.sqrt(ticks), n, np.sqrt(ticks), FAINT, 0.7),
            Texts(-5 * across, np.sqrt(ticks), labels, color=MUTED, align="right"),
            Texts(left + 4 * across, top - 11 * up, f"{name} (square-root scale)", color=MUTED, align="left"),
            Texts(n / 2, -37 * up, f"{n:,} starting regions", color=MUTED),
        )
        if is_numbered:
            axes = axes.plus(Texts(np.arange(n) + 0.5, -15 * up, np.array(order).astype(str)))
        brackets = Lines(*np.reshape(corners, (-1, 4)).T)._replace(width=float(np.clip(150 / n, 0.8, 2.5)))
        return cls(axes, brackets, merges)

    def panel(self, n_made: int, fill: np.ndarray, level: float) -> Panel:
        """The first `n_made` merges in the `fill` of their starting regions, under a line at `level`."""
        color = np.where(np.arange(len(self.merges)) < n_made, fill[self.merges[:, 0]], MUTED)
        height = np.sqrt([level])
        cut = Lines([0], height, [len(fill)], height, ACCENT, 2, dashed=True, glide=True)
        return self.axes.plus(self.brackets._replace(color=np.repeat(color, 3)), cut)


def root_scale_ticks(highest: float) -> np.ndarray:
    """0, and round numbers below `highest` that stand well apart on a square-root scale."""
    power = 10 ** np.floor(np.log10(highest))
    round_numbers = np.outer([power, power / 10, power / 100], [5, 2, 1]).ravel()
    return np.append(round_numbers[(round_numbers <= highest) & (round_numbers > highest / 16)], 0)


def leaf_order(n: int, merges: np.ndarray) -> list[int]:
    """An order in which no two branches cross."""
    leaves = [[region] for region in range(n)]
    for a, b in merges.tolist():
        leaves[a], leaves[b] = leaves[a] + leaves[b], []
    return [region for group in leaves for region in group]
