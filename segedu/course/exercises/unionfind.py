"""Lesson 5: Union-Find, from quick-find to path compression."""

from typing import Any

import numpy as np
from numpy import ndarray as Array

from segedu.course.exercises.answers import LABELS, Part, Shown, Unreadable, afterward, one_index
from segedu.course.exercises.dice import Dice
from segedu.course.exercises.exercise import lesson, real
from segedu.mistakes.sandbox import Function
from segedu.mistakes.shrinking import Arguments
from segedu.segmentation.reference import touching_pairs
from segedu.superpixels.connectivity.reference import find_pieces
from segedu.unionfind.reference import UnionFind

exercise = lesson("05-union-find")


def _roots(parent: Array) -> Array | None:
    """Each item's root, unless the array is no forest."""
    if not ((parent >= 0) & (parent < len(parent))).all():
        return None
    roots = parent
    for _ in parent:
        roots = parent[roots]
    return roots if (parent[roots] == roots).all() else None


def _forest(dice: Dice, size: int, n_trees: int) -> tuple[Array, Array]:
    """Tall trees over items in no order: their parents, and the size of the tree under each item."""
    n = dice.integer(size + 1, 2 * size + 1)
    order, parent, sizes = dice.shuffled(n), np.arange(n), np.ones(n, np.int64)
    for i in range(n - 1, n_trees - 1, -1):
        parent[order[i]] = order[max(i - dice.integer(1, n_trees + 1), 0)]
        sizes[parent[order[i]]] += sizes[order[i]]
    return parent, sizes


def _ids_and_pair(dice: Dice, size: int) -> tuple[Any, ...]:
    parent, _ = _forest(dice, size, dice.integer(2, 4))
    return _roots(parent), *dice.integers(0, len(parent) - 1, 2).tolist()


@exercise(
    draw=_ids_and_pair,
    valid=lambda ids, a, b: max(a, b, ids.max()) < len(ids),
    symmetric=True,
    function="quick_find_union",
    parts=[Part("ids afterward", pick=afterward("ids"))],
    hints=[
        "Every item in b's set must change, not only b.",
        "Read ids[a] and ids[b] into variables before you change anything.",
        "ids[ids == old] = new changes them all in place.",
    ],
)
def quick_find(ids: Array, a: int, b: int) -> None:
    sets = UnionFind(len(ids))
    sets.union(ids[a], ids[b])
    ids[:] = [sets.find(each) for each in ids]


@quick_find.mistake("Change every item that has that id.")
def only_one_item_moves(right: Function, ids: Array, a: int, b: int) -> None:
    """One item changes sets, and leaves the rest of its set behind."""
    ids[b] = ids[a]


@quick_find.mistake("Read the old id into a variable before the loop.")
def id_changes_midway(right: Function, ids: Array, a: int, b: int) -> None:
    """The loop compares with an entry of ids that it overwrites on the way, so later items are missed."""
    ids[: b + 1][ids[: b + 1] == ids[b]] = ids[a]


@quick_find.mistake("The new id is ids[a], not a.")
def item_for_id(right: Function, ids: Array, a: int, b: int) -> None:
    """The item's own number is used as the id of its set."""
    ids[ids == ids[b]] = a


@quick_find.mistake("Assign into the array, as in ids[...] = ...; `ids = ...` only renames a new one.")
def not_in_place(right: Function, *args: Any) -> None:
    """The array that it was given stays as it was."""


def _sets(parent: Array, copy: Function) -> UnionFind:
    """The reference, working in place on this array."""
    sets = copy(UnionFind)(len(parent))
    sets.parent = parent
    return sets


def _tree_and_item(dice: Dice, size: int) -> tuple[Array, int]:
    parent, sizes = _forest(dice, size, dice.pick(1, 1, 2))
    return parent, dice.pick(*range(len(parent)), *np.flatnonzero(sizes == 1).tolist() * size)


def _holds(parent: Array, *items: int) -> bool:
    return max(items) < len(parent) and _roots(parent) is not None


@exercise(
    draw=_tree_and_item,
    valid=_holds,
    parts=[Part("root")],
    form=one_index,
    keeps=("parent",),
    hints=[
        "Climb from item to its parent, then to that one's parent, and so on.",
        "You have arrived when parent[item] == item.",
        "While parent[item] != item, set item = parent[item]. Then return item.",
    ],
)
def find_root(parent: Array, item: int, copy: Function = real) -> int:
    return _sets(parent.copy(), copy).find(item)


find_root.knows("find-takes-one-step")


def _forest_and_pair(dice: Dice, size: int) -> tuple[Any, ...]:
    parent, sizes = _forest(dice, size, dice.integer(2, 3))
    return parent, sizes, *dice.integers(0, len(parent) - 1, 2).tolist()


def _has_true_sizes(parent: Array, sizes: Array, a: int, b: int) -> bool:
    roots = _roots(parent)
    if roots is None or max(a, b) >= len(parent):
        return False
    return sizes.min() > 0 and np.array_equal(sizes[roots], np.bincount(roots)[roots])


def _roots_afterward(returned: Any, arguments: Arguments) -> Array:
    """Only roots are compared, so that a solution is free to compress paths."""
    if (roots := _roots(arguments["parent"])) is None:
        raise Unreadable(f"Afterward, some item leads to no root: parent is {arguments['parent'].tolist()}.")
    return roots


@exercise(
    draw=_forest_and_pair,
    valid=_has_true_sizes,
    aligned=("parent", "sizes"),
    symmetric=True,
    function="union",
    parts=[
        Part("parent afterward", Shown(), afterward("parent")),
        Part("root of each item", pick=_roots_afterward),
        Part("size at that root", pick=lambda _, given: given["sizes"][_roots_afterward(_, given)]),
    ],
    hints=[
        "First replace a and b by their roots, with your find_root. If these are equal, stop.",
        "If a's tree is the smaller, swap the two names. Now b always goes under a.",
        "Set parent[b] = a, and add sizes[b] to sizes[a].",
    ],
)
def union_by_size(parent: Array, sizes: Any, a: int, b: int, copy: Function = real) -> None:
    sets = _sets(parent, copy)
    sets.sizes = sizes
    sets.union(a, b)


union_by_size.knows("no-union-by-size", summary="The same side's root always stays, whatever the sizes.")
union_by_size.knows("joins-a-set-to-itself", summary="A union within one set doubles its size.")


@union_by_size.mistake("Add the sizes at the root that stays.")
def size_not_updated(right: Function, parent: Array, sizes: Array, a: int, b: int) -> None:
    """The root that stays keeps its old size."""
    right(parent, sizes.copy(), a, b)


@union_by_size.mistake("Add the whole size of the tree that goes under.")
def size_grows_by_one(right: Function, parent: Array, sizes: Array, a: int, b: int) -> None:
    """The root that stays gains 1, however many items join it."""
    before = sizes.copy()
    right(parent, sizes, a, b)
    sizes[:] = before + (sizes > before)


@union_by_size.mistake("Hang the smaller tree under the larger.")
def larger_goes_under(right: Function, parent: Array, sizes: Array, a: int, b: int) -> None:
    """The larger tree goes under the smaller."""
    negated = -sizes
    right(parent, negated, a, b)
    sizes[:] = -negated


@union_by_size.mistake("Find the two roots first, and join those.")
def items_for_roots(right: Function, parent: Array, sizes: Array, a: int, b: int) -> None:
    """a and b themselves are linked, which can tear an item out of its old tree."""
    links = np.arange(len(parent))
    right(links, sizes, a, b)
    np.copyto(parent, links, where=links != np.arange(len(parent)))


@exercise(
    draw=_tree_and_item,
    valid=_holds,
    parts=[Part("root"), Part("parent afterward", pick=afterward("parent"))],
    form=one_index,
    function="find",
    hints=[
        "Walk the path twice: once to find the root, and once to point each item at it.",
        "On the second walk, note an item's old parent before you overwrite it, or the way up is lost.",
        "While item != root: above = parent[item]; parent[item] = root; item = above.",
    ],
)
def path_compression(parent: Array, item: int, copy: Function = real) -> int:
    return _sets(parent, copy).find(item)


path_compression.knows("no-path-compression", "find-takes-one-step")


@path_compression.mistake("Note each item's old parent before you overwrite it, and go on from there.")
def only_first_item_moves(right: Function, parent: Array, item: int) -> int:
    """Only the item itself is pointed at the root, and not those above it."""
    parent[item] = right(parent.copy(), item)
    return parent[item]


@path_compression.mistake("Set parent[item] before you move item. Python assigns `x, y = ...` left to right.")
def item_moves_too_soon(right: Function, parent: Array, item: int) -> int:
    """The item's parent is pointed at the root, in place of the item itself."""
    root = right(parent.copy(), item)
    parent[parent[item]] = root
    return root


@path_compression.mistake(
    "That is a good method too, but here find the root first and point every item at it."
)
def path_halving(right: Function, parent: Array, item: int) -> int:
    """Every other item on the way is pointed at its grandparent."""
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


@exercise(
    draw=lambda dice, size: (dice.label_map(*dice.shape(size)),),
    aligned=("labels",),
    parts=LABELS,
    hints=[
        "Pixel (row, column) is item row * W + column. Start with parent = np.arange(H * W) and sizes of 1.",
        "Join each pixel to the one on its right and the one below, if that exists and has the same label.",
        "Only after all the unions, call find on every pixel: parent alone does not hold the roots.",
    ],
)
def connected_pieces(labels: Array) -> Array:
    return find_pieces(labels)


def _pieces(labels: Array, *pairs: tuple[Array, Array]) -> Array:
    """The pieces if these pairs of pixels were the neighbors."""
    sets = UnionFind(labels.size)
    for firsts, seconds in pairs:
        for p, q in zip(firsts.flat, seconds.flat, strict=True):
            if labels.flat[p] == labels.flat[q]:
                sets.union(p, q)
    return np.reshape([sets.find(p) for p in range(labels.size)], labels.shape)


def _numbered(labels: Array) -> Array:
    return np.arange(labels.size).reshape(labels.shape)


@connected_pieces.mistake("Join only pixels that share a side.")
def corners_connect(right: Function, labels: Array) -> Array:
    """Pixels that meet at a corner are joined."""
    p = _numbered(labels)
    return _pieces(labels, touching_pairs(p), (p[1:, 1:], p[:-1, :-1]), (p[1:, :-1], p[:-1, 1:]))


@connected_pieces.mistake("Join p to p + 1 only if p is not in the last column.")
def rows_run_on(right: Function, labels: Array) -> Array:
    """The end of a row is joined to the start of the next."""
    p = _numbered(labels)
    return _pieces(labels, touching_pairs(p), (p[:-1, -1], p[1:, 0]))


@connected_pieces.mistake("Visit every pixel, and test for the right and the lower neighbor separately.")
def last_row_and_column_skipped(right: Function, labels: Array) -> Array:
    """Pixels are not joined along the last row or the last column."""
    p = _numbered(labels)
    return _pieces(labels, (p[:-1, :-1], p[:-1, 1:]), (p[:-1, :-1], p[1:, :-1]))
