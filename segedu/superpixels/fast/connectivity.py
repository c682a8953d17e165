"""The connectivity pass, compiled.

The rounds are the reference's. But a round looks only at the strays that have just come to touch a
superpixel: no other stray has anything to choose. A stray's color is worked out only if it touches
several. The choices of one round do not depend on each other, so threads share them.
"""

import numpy as np

from segedu.runtime.fast.compiling import Integer, inline, kernel
from segedu.runtime.fast.lanes import LANES, bits, load, lowest_bit, prefetch
from segedu.runtime.threads import in_parallel
from segedu.segmentation.reference import OUTSIDE, Labels
from segedu.superpixels.fast.layout import Planes, fill, index, n_channels, run_total
from segedu.superpixels.fast.pieces import END, LABEL, NEXT, RUN, SIZE, START, Pieces, Runs, find_pieces
from segedu.superpixels.reference import LAB_STEPS, Centers

LOOK_AHEAD = 4  # strays
MEMORY = 256  # labels


@inline
def paint(labels: Labels, runs: Runs, run: Integer, label: Integer) -> None:
    """Relabel a chain of runs."""
    while run != END:
        start, stop = runs[np.uint32(run), START], runs[np.uint32(run + 1), START]
        if stop == start + 1:
            labels[np.uint32(start)] = label
        else:
            fill(labels, start, stop, label)
        run = runs[np.uint32(run), NEXT]


@kernel
def mark_strays(
    labels: Labels,
    stride: int,
    runs: Runs,
    pieces: Pieces,
    claims: np.ndarray,
    kept: np.ndarray,
    invited: np.ndarray,
) -> None:
    """Each cluster keeps its piece with the largest claim. The pixels of any other get the label ~piece.

    Those that touch a superpixel are invited to the first round.
    """
    n = len(kept) - 1  # the last label is the outside's
    for piece in range(len(pieces)):
        k = np.uint32(pieces[piece, LABEL])
        rival = piece if kept[k] == END else kept[k]
        kept[k] = piece if claims[piece] > claims[rival] else rival
    for piece in range(len(pieces)):
        if kept[np.uint32(pieces[piece, LABEL])] != piece and pieces[piece, LABEL] != n:
            paint(labels, runs, pieces[piece, RUN], np.int32(~piece))
    for p in range(stride, len(labels) - stride - LANES + 1, LANES):
        strays = bits(load(labels, p) < 0)
        if strays:
            touching = 0
            for q in p - stride, p - 1, p + 1, p + stride:
                touching |= strays & bits((load(labels, q) >= 0) & (load(labels, q) < n))
            while touching:
                invited[np.uint32(~labels[np.uint64(p + lowest_bit(touching))])] = True
                touching &= touching - 1


@inline
def note(label: int, visit: int, seen: np.ndarray, found: np.ndarray, count: int) -> int:
    """Add `label` to `found`, unless it is there. `seen` is small and forgets; a repeat does no harm."""
    slot, stamp = np.uint64(label & (MEMORY - 1)), (visit << 32) + label
    found[np.uint64(count)] = label
    is_new, seen[slot] = seen[slot] != stamp, stamp
    return count + is_new


@inline
def list_neighbors(
    labels: Labels, stride: int, runs: Runs, run: Integer, visit: int, seen: np.ndarray, found: np.ndarray
) -> int:
    """List in `found` the labels in and beside a chain of runs, and count them."""
    count = 0
    while run != END:
        start, stop = runs[np.uint32(run), START], runs[np.uint32(run + 1), START]
        count = note(labels[np.uint64(start - 1)], visit, seen, found, count)
        count = note(labels[np.uint64(stop)], visit, seen, found, count)
        for p in range(np.uint32(start), np.uint32(stop)):
            count = note(labels[np.uint32(p - stride)], visit, seen, found, count)
            count = note(labels[np.uint32(p + stride)], visit, seen, found, count)
        run = runs[np.uint32(run), NEXT]
    return count


@inline
def nearest_in_color(
    planes: Planes,
    runs: Runs,
    run: Integer,
    size: Integer,
    centers: Centers,
    options: np.ndarray,
    color: np.ndarray,
) -> int:
    """The superpixel among `options` that is nearest to the mean color of a chain of runs."""
    for channel in range(n_channels(planes)):
        color[channel] = 0
    while run != END:
        start, stop = runs[np.uint32(run), START], runs[np.uint32(run + 1), START]
        for channel in range(n_channels(planes)):
            color[channel] += run_total(planes, channel, start, stop)
        run = runs[np.uint32(run), NEXT]
    choice, best = END, np.inf
    for k in options:
        distance = 0.0
        for channel in range(n_channels(planes)):
            difference = color[channel] / (size * LAB_STEPS) - centers[np.uint32(k), 2 + channel]
            distance += difference * difference
        better = (distance < best) | ((distance == best) & (k < choice))
        choice, best = k if better else choice, distance if better else best
    return choice


@inline
def send_ahead(
    labels: Labels, stride: int, runs: Runs, pieces: Pieces, queue: np.ndarray, visit: int
) -> None:
    """Late rounds jump all over memory. So send ahead for a piece, then its run, then its pixels."""
    prefetch(pieces, 3 * queue[np.uint64(visit + 3 * LOOK_AHEAD)])
    prefetch(runs, 2 * pieces[np.uint32(queue[np.uint64(visit + 2 * LOOK_AHEAD)]), RUN])
    p = runs[np.uint32(pieces[np.uint32(queue[np.uint64(visit + LOOK_AHEAD)]), RUN]), START]
    for i in range(3):
        prefetch(labels, p + (i - 1) * stride)


@kernel
def choose_owners(
    start: int,
    stop: int,
    planes: Planes,
    labels: Labels,
    stride: int,
    centers: Centers,
    runs: Runs,
    pieces: Pieces,
    queue: np.ndarray,
    invited: np.ndarray,
    following: np.ndarray,
    seen: np.ndarray,
    found: np.ndarray,
    color: np.ndarray,
) -> int:
    """Let the queued strays choose. List the strays beside them in `following`, and count those."""
    count = 0
    for visit in range(start, stop):
        if visit + 3 * LOOK_AHEAD < stop:
            send_ahead(labels, stride, runs, pieces, queue, visit)
        piece, n_options = np.uint32(queue[visit]), 0
        run, size = pieces[piece, RUN], pieces[piece, SIZE]
        for i in range(list_neighbors(labels, stride, runs, run, visit + 1, seen, found)):
            label = found[np.uint64(n_options)] = found[i]  # the superpixels gather at the front
            n_options += (label >= 0) & (label < len(centers))
            other = np.uint32(~label * (label < 0))  # piece 0, the padding, counts as invited
            following[np.uint64(count)] = other
            count, invited[other] = count + (not invited[other]), True
        options = found[:n_options]
        pieces[piece, LABEL] = (
            options[0]
            if n_options == 1
            else nearest_in_color(planes, runs, run, size, centers, options, color)
        )
    return count


@kernel
def end_round(labels: Labels, runs: Runs, pieces: Pieces, queue: np.ndarray) -> None:
    """Only now do the choices show."""
    for piece in queue:
        paint(labels, runs, pieces[np.uint32(piece), RUN], pieces[np.uint32(piece), LABEL])


def enforce_connectivity(
    planes: Planes, labels: Labels, stride: int, seeds: np.ndarray, centers: Centers, islands: Labels | None
) -> None:
    """Change `labels` in place."""
    at_seeds = index(seeds[:, 0], seeds[:, 1], stride)
    labels[at_seeds] = np.arange(len(seeds))
    runs, pieces, _ = find_pieces(labels, stride)
    claims, invited = pieces[:, SIZE].copy(), np.zeros(len(pieces), np.bool_)
    most_labels = 4 * int(claims[1:].max()) + 1
    if islands is not None:  # a cluster keeps a piece on its seed's island
        claims *= (
            islands[runs[pieces[:, RUN], START]] == np.append(islands[at_seeds], OUTSIDE)[pieces[:, LABEL]]
        )
    mark_strays(labels, stride, runs, pieces, claims, np.full(len(seeds) + 1, END, np.int32), invited)
    queue, invited[0] = np.flatnonzero(invited).astype(np.int32), True

    def choose(start: int, stop: int) -> np.ndarray:
        following = np.empty(len(pieces), np.int32)
        scratch = np.zeros(MEMORY, np.int64), np.empty(most_labels, np.int32), np.empty(len(planes))
        args = planes, labels, stride, centers, runs, pieces, queue, invited, following
        return following[: choose_owners(start, stop, *args, *scratch)]

    while len(queue):
        lists = in_parallel(choose, len(queue), cost=25)
        end_round(labels, runs, pieces, queue)
        queue = np.sort(np.concatenate(lists))
        if len(lists) > 1:  # two threads may have invited the same stray
            queue = queue[np.diff(queue, prepend=np.int32(0)) != 0]
