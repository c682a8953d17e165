"""Connected pieces, compiled. It works on runs: stretches of one label within a row.

Runs of one label that touch are united, always under the earliest. So pieces come out numbered
by first appearance, as in the reference.
"""

import numpy as np

from segedu.runtime.fast.compiling import Integer, inline, kernel
from segedu.runtime.fast.lanes import LANES, WORD, bits, count_bits, load, lowest_bit
from segedu.segmentation.reference import OUTSIDE, Labels
from segedu.superpixels.fast.layout import Shape, as_image, new_planes_and_labels
from segedu.unionfind.fast import find

Runs = np.ndarray  # a row for each run, and one to end the last
START, NEXT = range(2)  # its first pixel; another run of the same piece, or END
Pieces = np.ndarray  # a row for each piece
RUN, SIZE, LABEL = range(3)  # the run that starts its chain; its pixels; its cluster
END = -1


@inline
def differences(labels: Labels, p: int, q: int) -> int:
    """Bit i is set where labels[p + i] != labels[q + i], for a whole word."""
    word = 0
    for i in range(0, WORD, LANES):
        word |= bits(load(labels, p + i) != load(labels, q + i)) << i
    return word


@kernel
def mark_run_ends(labels: Labels, ends: np.ndarray, before: np.ndarray) -> int:
    """Set a bit at each run's last pixel, and count the bits that come before each word."""
    count = 0
    for word in range(len(ends)):
        ends[word], before[word] = differences(labels, word * WORD, word * WORD + 1), count
        count += count_bits(ends[word])
    ends[len(ends) - 1] |= 1 << (WORD - 1)  # the padding's last run
    return count + 1


@inline
def run_at(ends: np.ndarray, before: np.ndarray, p: int) -> Integer:
    word, bit = np.uint64(p) // np.uint64(WORD), p & (WORD - 1)
    return np.uint32(before[word] + count_bits(ends[word] & ((1 << bit) - 1)))


@kernel
def unite_runs(
    labels: Labels, stride: int, ends: np.ndarray, before: np.ndarray, runs: Runs, parent: np.ndarray
) -> int:
    """Fill in where the runs start, unite them, and count the unions."""
    count, unions = 1, 0
    for word in range(len(ends)):
        marks = ends[word]
        while marks:
            runs[np.uint64(count), START] = word * WORD + lowest_bit(marks) + 1
            count, marks = count + 1, marks & (marks - 1)

    for p in range(stride, (len(ends) - 1) * WORD, WORD):
        # Two runs that touch are linked once: where the first of them ends.
        contacts = differences(labels, p, p + 1) | differences(labels, p - stride, p - stride + 1)
        contacts &= ~differences(labels, p, p - stride)
        while contacts:
            q, contacts = p + lowest_bit(contacts), contacts & (contacts - 1)
            a, b = (
                find(parent, parent[run_at(ends, before, q - stride)]),
                find(parent, run_at(ends, before, q)),
            )
            parent[a] = parent[b] = a if a < b else b
            unions += a != b
    return unions


@kernel
def chain_runs(labels: Labels, runs: Runs, parent: np.ndarray, pieces: Pieces) -> None:
    """Number the pieces, and link each one's runs. An earlier run's `parent` has become its piece."""
    count = 0
    for run in range(len(parent)):
        is_first, earlier = parent[run] == run, parent[parent[run]]
        piece = parent[run] = np.uint32(count if is_first else earlier)
        count += is_first
        runs[run, NEXT], pieces[piece, RUN] = pieces[piece, RUN], run
        pieces[piece, SIZE] += runs[run + 1, START] - runs[run, START]
        pieces[piece, LABEL] = labels[np.uint32(runs[run, START])]


def find_pieces(labels: Labels, stride: int) -> tuple[Runs, Pieces, np.ndarray]:
    """Also each run's piece. The padding, which is all one piece, comes first."""
    ends, before = np.empty(len(labels) // WORD - 1, np.int64), np.empty(len(labels) // WORD - 1, np.int32)
    n_runs = mark_run_ends(labels, ends, before)
    runs, parent = np.empty((n_runs + 1, 2), np.int32), np.arange(n_runs, dtype=np.uint32)
    runs[0, START] = 0
    pieces = np.zeros((n_runs - unite_runs(labels, stride, ends, before, runs, parent), 3), np.int32)
    pieces[:, RUN] = END
    chain_runs(labels, runs, parent, pieces)
    return runs, pieces, parent


def find_islands(mask: np.ndarray) -> tuple[Labels, Shape]:
    """The pieces of a mask, numbered as in the reference, with padding."""
    _, labels, shape = new_planes_and_labels(len(mask), mask.shape[1], 0)
    as_image(labels, shape)[...] = mask
    runs, pieces, piece_of_run = find_pieces(labels, shape[2])
    numbers = np.where(pieces[:, LABEL], np.cumsum(pieces[:, LABEL]) - 1, OUTSIDE).astype(np.int32)
    return np.repeat(numbers[piece_of_run], np.diff(runs[:, START])), shape
