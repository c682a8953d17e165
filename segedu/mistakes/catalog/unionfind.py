"""Mistakes in Union-Find."""

from segedu.mistakes.mistake import mistake
from segedu.mistakes.sandbox import Function
from segedu.unionfind.reference import UnionFind

SETS = ("unionfind",)


@mistake(UnionFind.find, SETS, "After finding the root, point every item on the way straight at it.")
def no_path_compression(right: Function, sets: UnionFind, item: int) -> int:
    """find leaves the path as long as it was."""
    while sets.parent[item] != item:
        item = sets.parent[item]
    return item


@mistake(UnionFind.find, SETS, "Follow parents in a loop, until an item is its own parent.")
def find_takes_one_step(right: Function, sets: UnionFind, item: int) -> int:
    """find returns the parent, which need not be the root."""
    return sets.parent[item]


@mistake(UnionFind.union, SETS, "Hang the smaller tree under the larger.")
def no_union_by_size(right: Function, sets: UnionFind, a: int, b: int) -> int:
    """The root of a always stays, whatever the sizes."""
    a, b = sets.find(a), sets.find(b)
    if (root := right(sets, a, b)) != a:
        sets.parent[a], sets.parent[b], sets.sizes[a] = a, a, sets.sizes[root]
    return a


@mistake(UnionFind.union, SETS, "Swap the roots only if the size of a is <, not <=, that of b.")
def tie_keeps_second_root(right: Function, sets: UnionFind, a: int, b: int) -> int:
    """Between equal sizes, the root of b stays."""
    return right(sets, b, a)


@mistake(UnionFind.union, (*SETS, "felzenszwalb"), "Add the sizes at the root that stays.")
def size_on_absorbed_root(right: Function, sets: UnionFind, a: int, b: int) -> int:
    """The new size is stored at the root that was absorbed."""
    a, b = sets.find(a), sets.find(b)
    root = right(sets, a, b)
    if a != b:
        absorbed = b if root == a else a
        sets.sizes[absorbed], sets.sizes[root] = sets.sizes[root], sets.sizes[root] - sets.sizes[absorbed]
    return root


@mistake(UnionFind.union, SETS, "If both items have the same root, change nothing.")
def joins_a_set_to_itself(right: Function, sets: UnionFind, a: int, b: int) -> int:
    """A union within one set doubles its size and lowers the count of sets."""
    if (root := sets.find(a)) == sets.find(b):
        sets.sizes[root] *= 2
        sets.n_sets -= 1
    return right(sets, a, b)
