"""Union-Find on arrays, for kernels.

Every set has the root that the reference gives it, since `link` follows the same rule. Only the
pointers inside a tree differ: `find` shortens just the pointer it started from, which needs no
second walk.
"""

import numpy as np

from segedu.runtime.fast.compiling import Integer, inline


@inline
def find(parent: np.ndarray, item: Integer) -> int:
    """The root of the set that holds `item`. Give it unsigned parents, which index fastest."""
    above = parent[item]
    while parent[above] != above:
        above = parent[item] = parent[parent[above]]
    return above


@inline
def link(parent: np.ndarray, sizes: np.ndarray, a: int, b: int) -> int:
    """Join two different roots, and return the one that stays."""
    size_a, size_b = sizes[a], sizes[b]
    root = b if size_a < size_b else a
    parent[a] = parent[b] = root
    sizes[root] = size_a + size_b
    return root
