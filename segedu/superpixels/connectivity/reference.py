"""Each cluster keeps its largest piece. Every other piece joins the neighbor nearest to it in color."""

import numpy as np

from segedu.runtime.exact import ordered_sum
from segedu.segmentation.reference import (
    OUTSIDE,
    Labels,
    borders,
    means_by_label,
    relabel,
    renumber,
    sizes_by_label,
    touching_pairs,
)
from segedu.unionfind.reference import UnionFind

STRAY = -1  # the owner of a piece that has none yet


def find_pieces(labels: Labels) -> Labels:
    """Number the 4-connected pieces of equal label, by first appearance."""
    sets = UnionFind(labels.size)
    p, q = touching_pairs(np.arange(labels.size).reshape(labels.shape))
    alike = labels.flat[p] == labels.flat[q]
    for a, b in zip(p[alike].tolist(), q[alike].tolist(), strict=True):
        sets.union(a, b)
    roots = np.reshape([sets.find(pixel) for pixel in range(labels.size)], labels.shape)
    return renumber(np.where(labels == OUTSIDE, OUTSIDE, roots))[0]


def find_islands(mask: np.ndarray) -> Labels:
    """Number the pieces of a mask."""
    return np.zeros(mask.shape, np.int32) if mask.all() else find_pieces(np.where(mask, 0, OUTSIDE))


def keep_largest(pieces: Labels, labels: Labels) -> np.ndarray:
    """Each piece's owner: its cluster if it is that cluster's largest (the first in a tie), else STRAY."""
    sizes, inside = sizes_by_label(pieces), pieces != OUTSIDE
    cluster = np.empty(len(sizes), np.int32)
    cluster[pieces[inside]] = labels[inside]
    by_size = np.argsort(-sizes, kind="stable")
    largest = by_size[np.unique(cluster[by_size], return_index=True)[1]]  # each cluster's first
    owner = np.full(len(sizes), STRAY, np.int32)
    owner[largest] = cluster[largest]
    return owner


def neighboring_pieces(pieces: Labels) -> list[set[int]]:
    neighbors: list[set[int]] = [set() for _ in range(pieces.max() + 1)]
    for a, b in borders(pieces, len(neighbors))[0].tolist():
        neighbors[a].add(b)
        neighbors[b].add(a)
    return neighbors


def color_distance(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Squared."""
    return ordered_sum(np.square(a - b))


def adopt_strays(pieces: Labels, owner: np.ndarray, lab: np.ndarray, center_colors: np.ndarray) -> np.ndarray:
    """In each round, all strays that touch a superpixel choose one at the same time."""
    neighbors, colors = neighboring_pieces(pieces), means_by_label(lab, pieces, len(owner))
    while STRAY in owner:
        before, owner = owner.tolist(), owner.copy()
        for piece in np.flatnonzero(owner == STRAY):
            if options := sorted({before[other] for other in neighbors[piece]} - {STRAY}):
                owner[piece] = options[np.argmin(color_distance(colors[piece], center_colors[options]))]
    return owner


def pieces_and_owners(labels: Labels, seeds: np.ndarray) -> tuple[Labels, np.ndarray]:
    """Cut the clusters into pieces, and let each cluster keep its largest piece on its seed's island.

    An island is a piece of the mask. Without a mask, the whole image is one island.
    """
    labels, at_seeds = labels.copy(), (seeds[:, 0], seeds[:, 1])
    labels[at_seeds] = np.arange(len(seeds))  # so that every cluster has a piece to keep
    pieces, islands = find_pieces(labels), find_islands(labels != OUTSIDE)
    home_island = islands[at_seeds]  # for each cluster
    at_home = islands == home_island[labels]
    return pieces, keep_largest(pieces, np.where(at_home, labels, STRAY))


def enforce_connectivity(
    labels: Labels, seeds: np.ndarray, lab: np.ndarray, center_colors: np.ndarray
) -> Labels:
    pieces, owner = pieces_and_owners(labels, seeds)
    return relabel(pieces, adopt_strays(pieces, owner, lab, center_colors))
