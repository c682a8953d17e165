"""Lesson 7: the region adjacency graph, and best-first merging at Ward's cost."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import ndarray as Array

from segedu.course.exercises.answers import LABELS, Borders, Part
from segedu.course.exercises.dice import Dice
from segedu.course.exercises.exercise import lesson
from segedu.course.exercises.kmeans import nearly_nearest
from segedu.mistakes.sandbox import Function
from segedu.regions.adjacency.reference import borders
from segedu.regions.cost import joint_size
from segedu.segmentation.reference import means_by_label, sums_by_label, touching_pairs
from segedu.unionfind.reference import UnionFind

exercise = lesson("07-merging-superpixels", may_use=("UnionFind",))
Pairs = list[tuple[int, int]]
Group = Any  # a region, or the pair of groups that were merged to make it


def _regions(dice: Dice, size: int) -> tuple[Array, Array]:
    labels = dice.label_map(*dice.shape((size + 1) // 2))
    return dice.floats(0, 9, *labels.shape, 3), np.searchsorted(np.unique(labels), labels)


@exercise(
    draw=_regions,
    valid=lambda values, labels: np.bincount(labels.ravel()).all(),
    aligned=("values", "labels"),
    parts=[Part("means")],
    hints=[
        "There are labels.max() + 1 regions.",
        "values[labels == j] has one row of three numbers for each pixel of region j.",
        "Take its mean(axis=0) for each j, in order.",
    ],
)
def region_means(values: Array, labels: Array) -> Array:
    return means_by_label(values, labels, labels.max() + 1)


@region_means.mistake("Labels start at 0, so there are labels.max() + 1 regions.")
def last_region_missing(right: Function, values: Array, labels: Array) -> Array:
    """The region with the highest number is left out."""
    return right(values, labels)[:-1] if labels.any() else np.array([])


@region_means.mistake("Divide each region's sum by its number of pixels.")
def sums_for_means(right: Function, values: Array, labels: Array) -> Array:
    """The colors are added up, but not divided."""
    return sums_by_label(values, labels, labels.max() + 1)


@region_means.mistake("Give mean axis=0, to get one mean for each channel.")
def mean_without_axis(right: Function, values: Array, labels: Array) -> Array:
    """A region's three channels are averaged into one number."""
    return right(values, labels).mean(axis=1)


@exercise(
    draw=lambda dice, size: (dice.label_map(*dice.shape(size)),),
    aligned=("labels",),
    parts=[Part("borders", Borders())],
    hints=[
        "Compare each pixel with the one on its right and the one below. That meets every side once.",
        "Where the two labels differ, add 1 to the count for (the smaller, the larger).",
        "lengths[pair] = lengths.get(pair, 0) + 1 counts in a dict.",
    ],
)
def region_borders(labels: Array) -> dict[Any, int]:
    pairs, lengths = borders(labels, labels.max() + 1)
    return dict(zip(map(tuple, pairs), lengths, strict=True))


@region_borders.mistake("Look only to the right and down.")
def sides_counted_twice(right: Function, labels: Array) -> Any:
    """Each side is counted from both of its pixels."""
    return {pair: 2 * length for pair, length in right(labels).items()}


@region_borders.mistake("Add 1 for every side, rather than setting the length to 1.")
def lengths_not_counted(right: Function, labels: Array) -> Any:
    """Every border has length 1."""
    return dict.fromkeys(right(labels), 1)


@region_borders.mistake("Use (min(a, b), max(a, b)) as the key.")
def pairs_not_ordered(right: Function, labels: Array) -> Any:
    """(a, b) and (b, a) are counted as different borders."""
    sides = [(a, b) for a, b in zip(*touching_pairs(labels), strict=True) if a != b]
    return {pair: sides.count(pair) for pair in sides}


def _error(sizes: Array, means: Array) -> float:
    """The squared error of giving these flat regions their one mean color. Ward's cost is its growth."""
    return float(sizes @ np.square(means - sizes @ means / sizes.sum()).sum(axis=1))


def _two_regions(dice: Dice, size: int) -> tuple[int, Array, int, Array]:
    return dice.integer(1, 3 * size), dice.floats(0, 9, 3), dice.integer(1, 3 * size), dice.floats(0, 9, 3)


@exercise(
    draw=_two_regions,
    valid=lambda size_a, mean_a, size_b, mean_b: min(size_a, size_b) > 0 and len(mean_a) == len(mean_b) == 3,
    parts=[Part("cost")],
    keeps=("mean_a", "mean_b"),
    hints=[
        "It is a product of two things: one from the sizes, and one from the colors.",
        "The squared distance is ((mean_a - mean_b) ** 2).sum(), with no root.",
        "Multiply it by size_a * size_b / (size_a + size_b), with those brackets.",
    ],
)
def ward_cost(size_a: int, mean_a: Array, size_b: int, mean_b: Array) -> float:
    return _error(np.array([size_a, size_b]), np.array([mean_a, mean_b]))


@ward_cost.mistake("Take no square root.")
def distance_not_squared(right: Function, size_a: int, mean_a: Array, size_b: int, mean_b: Array) -> Any:
    """The distance between the means is not squared."""
    return joint_size(size_a, size_b) * np.linalg.norm(mean_a - mean_b)


@ward_cost.mistake("Multiply by |A| |B| / (|A| + |B|).")
def sizes_ignored(right: Function, size_a: int, mean_a: Array, size_b: int, mean_b: Array) -> float:
    """The cost depends on color alone."""
    return right(2, mean_a, 2, mean_b)


def _members(group: Group) -> list[int]:
    return _members(group[0]) + _members(group[1]) if isinstance(group, tuple) else [group]


def _growth(sizes: Array, means: Array, a: Group, b: Group) -> float:
    both, first, second = (_error(sizes[kept], means[kept]) for kept in map(_members, [(a, b), a, b]))
    return max(both - first - second, 0)


def _merges(
    sizes: Array, means: Array, pairs: Pairs, n_groups: int, price: Function = _growth
) -> Iterator[Any]:
    """Before each merge, the prices of all that could be made; and the labels after it."""
    groups: dict[int, Group] = {region: region for region in range(len(sizes))}
    labels = np.arange(len(sizes))
    while len(groups) > n_groups:
        options = sorted({tuple(sorted(labels[[a, b]])) for a, b in pairs if labels[a] != labels[b]})
        prices = np.array([price(sizes, means, groups[a], groups[b]) for a, b in options])
        a, b = options[prices.argmin()]
        groups[a], labels = (groups[a], groups.pop(b)), np.where(labels == b, a, labels)
        yield prices, labels


def _adjacency_graph(dice: Dice, size: int) -> tuple[Array, Array, Pairs, int]:
    n = size + 2
    order = dice.shuffled(n).tolist()
    links = [(order[i], order[dice.integer(0, i - 1)]) for i in [*range(1, n), *range(2, n, 2)]]
    pairs = sorted({(min(link), max(link)) for link in links})
    return (
        dice.pick(1, 1, 2) * dice.integers(1, 4, n) ** 2,
        dice.scale(size) * dice.floats(0, 20, n, 3),
        pairs,
        dice.integer(2, 3),
    )


def _is_connected(sizes: Array, means: Array, pairs: Pairs, n_groups: int) -> bool:
    if not (sizes.min() > 0 < n_groups <= len(sizes) and all(a < b < len(sizes) for a, b in pairs)):
        return False
    sets = UnionFind(len(sizes))
    for a, b in pairs:
        sets.union(a, b)
    return sets.n_sets == 1 and len(set(pairs)) == len(pairs) > 0


@exercise(
    draw=_adjacency_graph,
    valid=_is_connected,
    clear=lambda *args: all(nearly_nearest(prices).sum() == 1 for prices, _ in _merges(*args)),
    aligned=("sizes", "means"),
    parts=LABELS,
    hints=[
        "Keep group = np.arange(n), and merge n - n_groups times. Pricing every pair anew each time is fine.",
        "The candidates are (group[a], group[b]) for each pair, where those differ. Take the cheapest.",
        "When a absorbs b, weight their two means by size. Only then add the sizes, and relabel b.",
    ],
)
def merge_cheapest(
    sizes: Array, means: Array, pairs: Pairs, n_groups: int, price: Function = _growth
) -> Array:
    steps = [labels for _, labels in _merges(sizes, means, pairs, n_groups, price)]
    return steps[-1] if steps else np.arange(len(sizes))


@merge_cheapest.mistake("Consider only groups that one of the pairs joins.")
def strangers_merge(right: Function, sizes: Array, means: Array, pairs: Pairs, n_groups: int) -> Array:
    """Groups merge even if they do not touch."""
    return right(sizes, means, list(itertools.combinations(range(len(sizes)), 2)), n_groups)


@merge_cheapest.mistake("After a merge, update the group's size and mean, and price its borders again.")
def stale_prices(right: Function, sizes: Array, means: Array, pairs: Pairs, n_groups: int) -> Array:
    """Each pair keeps the cost that it had at the start."""

    def price(sizes: Array, means: Array, a: Group, b: Group) -> float:
        between = itertools.product(_members(a), _members(b))
        return min(_growth(sizes, means, p, q) for p, q in between if (min(p, q), max(p, q)) in pairs)

    return right(sizes, means, pairs, n_groups, price)


@merge_cheapest.mistake("Weight each of the two means by its size.")
def unweighted_mean(right: Function, *args: Any) -> Array:
    """A merged group's color is halfway between the two, whatever their sizes."""

    def color(means: Array, group: Group) -> Array:
        return (color(means, group[0]) + color(means, group[1])) / 2 if type(group) is tuple else means[group]

    def price(sizes: Array, means: Array, a: Group, b: Group) -> float:
        size_a, size_b = sizes[_members(a)].sum(), sizes[_members(b)].sum()
        return ward_cost.right(size_a, color(means, a), size_b, color(means, b))

    return right(*args, price)
