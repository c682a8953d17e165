"""Felzenszwalb-Huttenlocher, compiled. It judges the same edges in the same order, less some that do nothing.

- Edges are taken in bands of weight. One whose ends are already in one component when its band
  begins can change nothing in either sweep, so it is dropped before sorting. That is most of them.
- A weight's bits, followed by the edge's number, make one integer key. Weights are never negative,
  so sorting the keys is the reference's stable sort.
- Components only grow, so the second sweep needs only edges that were refused beside a small one.
"""

import itertools

import numpy as np

from segedu.graph.edges.fast import Graph, blur, build_graph
from segedu.graph.edges.reference import Nearest, Offsets, Values
from segedu.graph.reference import Weight
from segedu.runtime import progress
from segedu.runtime.fast.compiling import inline, kernel
from segedu.runtime.fast.lanes import LANES, WORD, bits, load, lowest_bit, prefetch
from segedu.runtime.threads import in_parallel
from segedu.segmentation.reference import Labels
from segedu.unionfind.fast import find, link

Keys = np.ndarray  # int64: 32 bits of weight, then the pixel p, then the slot in the last `shift` bits

BANDS = np.array([0.1, 0.2, 0.3, 0.42, 0.56, 0.74])  # the share of the edges below each band's limit
LOOK_AHEAD = 12  # edges
SIZE, LIMIT = range(2)  # side by side for each root: |C|, and the bits of Int + τ, which compare as it does


def band_limits(weights: np.ndarray) -> np.ndarray:
    """Rough quantiles. They set only how the work is divided, so a sample will do."""
    sample = weights.ravel()[:: weights.size // 1000 | 1]
    sample = np.sort(sample[~np.isnan(sample)])
    inner = sample[(BANDS * len(sample)).astype(int)] if len(sample) else []
    return np.array(sorted({-1, *inner, np.inf}), Weight)


@kernel
def shorten_paths(start: int, stop: int, parent: np.ndarray) -> None:
    """Point each pixel at an ancestor, mostly its root. Threads may race here: any ancestor will do."""
    for p in range(np.uint64(start), np.uint64(stop)):
        parent[p] = parent[parent[parent[p]]]


@kernel
def collect_edges(
    start: int,
    stop: int,
    weights: np.ndarray,
    reach: np.ndarray,
    shift: int,
    padded_parent: np.ndarray,
    margin: int,
    low: Weight,
    high: Weight,
    keys: Keys,
) -> int:
    """Write the keys of the edges with low < weight <= high whose ends have different parents."""
    count = 0
    for p in range(start * WORD, stop * WORD, WORD):
        for slot in range(len(weights)):
            wanted = 0
            for i in range(0, WORD, LANES):
                weight = load(weights, (slot, p + i))
                in_band = (weight > low) & (weight <= high)
                if reach.shape[1] == 1:  # on a grid, the far ends of sixteen edges lie side by side too
                    near = margin + p + i
                    in_band = in_band & (
                        load(padded_parent, near) != load(padded_parent, near + reach[slot, 0])
                    )
                wanted |= bits(in_band) << i
            while wanted:
                pixel = p + lowest_bit(wanted)
                wanted &= wanted - 1
                weight_bits = np.float32(weights[slot, np.uint64(pixel)]).view(np.int32)
                keys[np.uint64(count)] = np.int64(weight_bits) << 32 | pixel << shift | slot
                if reach.shape[1] == 1:
                    count += 1
                else:
                    far = margin + pixel + reach[slot, np.uint64(pixel)]
                    count += padded_parent[np.uint64(margin + pixel)] != padded_parent[np.uint64(far)]
    return count


@inline
def ends(key: int, reach: np.ndarray, shift: int) -> tuple[np.uint32, np.uint32]:
    p, slot = (key & 0xFFFFFFFF) >> shift, key & ((1 << shift) - 1)
    return np.uint32(p), np.uint32(p + reach[np.uint64(slot), np.uint64(p if reach.shape[1] > 1 else 0)])


@kernel
def merge_similar(
    keys: Keys,
    reach: np.ndarray,
    shift: int,
    parent: np.ndarray,
    roots: np.ndarray,
    k: Weight,
    min_size: int,
) -> int:
    """The main sweep. Edges that the second sweep needs move to the front of `keys`."""
    n_left, sizes, limits = 0, roots[:, SIZE], roots[:, LIMIT]
    for i in range(len(keys)):
        if i + 2 * LOOK_AHEAD < len(keys):  # memory is slow: send first for the parents, later for their data
            for pixel in ends(keys[np.uint64(i + 2 * LOOK_AHEAD)], reach, shift):
                prefetch(parent, pixel)
            for pixel in ends(keys[np.uint64(i + LOOK_AHEAD)], reach, shift):
                prefetch(parent, parent[pixel])
                prefetch(roots, 2 * parent[pixel])
        p, q = ends(keys[i], reach, shift)
        a, b = find(parent, p), find(parent, q)
        if a != b:
            weight = np.int32(keys[i] >> 32)
            if weight <= min(limits[a], limits[b]):
                root = link(parent, sizes, a, b)
                limits[root] = np.float32(weight.view(np.float32) + k / np.float32(sizes[root])).view(
                    np.int32
                )
            else:
                keys[n_left] = keys[i]
                n_left += min(sizes[a], sizes[b]) < min_size
    return n_left


@kernel
def merge_small(
    keys: Keys, reach: np.ndarray, shift: int, parent: np.ndarray, sizes: np.ndarray, min_size: int
) -> None:
    for key in keys:
        p, q = ends(key, reach, shift)
        a, b = find(parent, p), find(parent, q)
        if a != b and min(sizes[a], sizes[b]) < min_size:
            link(parent, sizes, a, b)


@kernel
def point_at_roots(start: int, stop: int, parent: np.ndarray) -> None:
    """Unlike `find`, this writes only to its own span, so no thread undoes another's work."""
    for p in range(np.uint64(start), np.uint64(stop)):
        root = parent[parent[p]]
        while parent[root] != root:
            root = parent[root]
        parent[p] = root


def close_gaps(room: Keys, parts: list[Keys]) -> Keys:
    """Slide the parts, which lie in `room` in order, together at its start."""
    count = 0
    for part in parts:
        room[count : count + len(part)] = part
        count += len(part)
    return room[:count]


def segment_graph(n: int, graph: Graph, k: Weight, min_size: int) -> Labels:
    weights, reach = graph
    n_slots, shift = len(weights), max(len(weights) - 1, 0).bit_length()
    margin = int(np.abs(reach).max(initial=0)) if reach.shape[1] == 1 else 0  # room for vectors that overhang
    n_words = weights.shape[1] // WORD
    padded_parent = np.arange(-margin, n_words * WORD + margin, dtype=np.int32).view(np.uint32)
    parent = padded_parent[margin : margin + n]
    roots = np.empty((n, 2), np.int32)
    roots[:, SIZE], roots[:, LIMIT] = 1, k.view(np.int32)
    room = np.empty((n_words, WORD * n_slots), np.int64)  # only what is written takes memory

    def collect(start: int, stop: int, low: Weight, high: Weight) -> Keys:
        keys = room[start:stop].ravel()
        count = collect_edges(start, stop, weights, reach, shift, padded_parent, margin, low, high, keys)
        return keys[:count]

    bands, refused = band_limits(weights), []
    for band, (low, high) in enumerate(itertools.pairwise(bands)):
        progress.report("edges", band, len(bands) - 1)
        if band:
            in_parallel(shorten_paths, n, parent, cost=0.4)
        keys = close_gaps(room.ravel(), in_parallel(collect, n_words, low, high, cost=20 * n_slots))
        if high > 0:  # edges of weight 0 all merge, and leave the same sizes and limits in any order
            keys.sort()
        refused.append(keys[: merge_similar(keys, reach, shift, parent, roots, k, min_size)].copy())
    for keys in refused:
        merge_small(keys, reach, shift, parent, roots[:, SIZE], min_size)
    in_parallel(point_at_roots, n, parent, cost=1)
    return parent.view(np.int32)


def felzenszwalb(
    values: Values, k: Weight, sigma: float, min_size: int, neighbors: Offsets | Nearest
) -> Labels:
    height, width = values.shape[:2]
    graph = build_graph(blur(values, sigma), height, width, neighbors)
    return segment_graph(height * width, graph, k, min_size)
