"""The connectivity pass, compiled.

The rounds are the reference's. But a round looks only at the strays that have just come to touch a
superpixel: no other stray has anything to choose. The choices of one round do not depend on each
other, so threads share them.
"""

import numpy as np

from segedu.runtime.fast.compiling import Integer, inline, kernel
from segedu.runtime.fast.lanes import LANES, WORD, bits, lane_numbers, load, lowest_bit, prefetch, store
from segedu.runtime.threads import in_parallel
from segedu.segmentation.reference import OUTSIDE, Labels
from segedu.superpixels.fast.layout import (
    CHANNELS,
    COUNT,
    Planes,
    Sums,
    add_run,
    index,
    move_pixel,
    n_channels,
)
from segedu.superpixels.fast.pieces import END, LABEL, NEXT, RUN, SIZE, START, Pieces, Runs, find_pieces
from segedu.superpixels.reference import LAB_STEPS, Centers

LOOK_AHEAD = 4  # strays
MEMORY = 256  # labels


@kernel
def pin_seeds(planes: Planes, labels: Labels, stride: int, seeds: np.ndarray, sums: Sums) -> None:
    for k in range(len(seeds)):
        move_pixel(sums, planes, labels, stride, seeds[k, 0], seeds[k, 1], np.int32(k))


@inline
def paint(labels: Labels, runs: Runs, run: Integer, label: Integer) -> None:
    """Relabel a chain of runs."""
    while run != END:
        start, stop = runs[np.uint32(run), START], runs[np.uint32(run + 1), START]
        if stop == start + 1:
            labels[np.uint32(start)] = label
        else:
            for p in range(start, stop, LANES):
                store(labels, p, np.where(lane_numbers() < stop - p, label, load(labels, p)))
        run = runs[np.uint32(run), NEXT]


@inline
def is_superpixel(label: Integer, n: int) -> bool:
    return (label >= 0) & (label < n)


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
    for first in range(stride, len(labels) - stride - WORD + 1, WORD):
        strays = touching = 0
        for i in range(0, WORD, LANES):
            strays |= bits(load(labels, first + i) < 0) << i
        for i in range(0, WORD if strays else 0, LANES):
            for p in first + i - 1, first + i + 1, first + i - stride, first + i + stride:
                touching |= strays & bits(is_superpixel(load(labels, p), n)) << i
        while touching:
            invited[np.uint32(~labels[np.uint64(first + lowest_bit(touching))])] = True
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
def add_up(planes: Planes, stride: int, runs: Runs, run: Integer, totals: Sums) -> None:
    """Put the totals of a chain of runs in row 0."""
    for i in range(CHANNELS + n_channels(planes)):
        totals[0, i] = 0
    while run != END:
        start, stop = runs[np.uint32(run), START], runs[np.uint32(run + 1), START]
        y = np.int64(np.uint32(start) // np.uint32(stride)) - 1
        add_run(totals, 0, planes, stride, y, start - index(y, 0, stride), stop - index(y, 0, stride))
        run = runs[np.uint32(run), NEXT]


@inline
def nearest_in_color(totals: Sums, channels: int, centers: Centers, options: np.ndarray) -> int:
    choice, best = END, np.inf
    for k in options:
        distance = 0.0
        for channel in range(channels):
            color = totals[0, CHANNELS + channel] / np.float64(totals[0, COUNT] * LAB_STEPS)
            difference = color - centers[np.uint32(k), 2 + channel]
            distance += difference * difference
        better = (distance < best) | ((distance == best) & (k < choice))
        choice, best = k if better else choice, distance if better else best
    return choice


@inline
def send_ahead(
    planes: Planes, labels: Labels, stride: int, runs: Runs, pieces: Pieces, queue: np.ndarray, visit: int
) -> None:
    """Late rounds jump all over memory. So send ahead for a piece, then its run, then its pixels."""
    prefetch(pieces, 3 * queue[np.uint64(visit + 3 * LOOK_AHEAD)])
    prefetch(runs, 2 * pieces[np.uint32(queue[np.uint64(visit + 2 * LOOK_AHEAD)]), RUN])
    p = runs[np.uint32(pieces[np.uint32(queue[np.uint64(visit + LOOK_AHEAD)]), RUN]), START]
    for i in range(3):
        prefetch(labels, p + (i - 1) * stride)
    for channel in range(n_channels(planes)):
        prefetch(planes, channel * len(labels) + p)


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
    totals: Sums,
    changes: Sums,
) -> int:
    """Let the queued strays choose. List the strays beside them in `following`, and count those."""
    count = 0
    for visit in range(start, stop):
        if visit + 3 * LOOK_AHEAD < stop:
            send_ahead(planes, labels, stride, runs, pieces, queue, visit)
        piece, n_options = np.uint32(queue[visit]), 0
        run = pieces[piece, RUN]
        for i in range(list_neighbors(labels, stride, runs, run, visit + 1, seen, found)):
            label = found[np.uint64(n_options)] = found[i]  # the superpixels gather at the front
            n_options += is_superpixel(label, len(centers))
            other = np.uint32(~label * (label < 0))  # piece 0, the padding, counts as invited
            following[np.uint64(count)] = other
            count, invited[other] = count + (not invited[other]), True
        add_up(planes, stride, runs, run, totals)
        choice = found[0]
        if n_options > 1:
            choice = nearest_in_color(totals, n_channels(planes), centers, found[:n_options])
        for i in range(CHANNELS + n_channels(planes)):
            changes[np.uint32(pieces[piece, LABEL]), i] -= totals[0, i]
            changes[np.uint32(choice), i] += totals[0, i]
        pieces[piece, LABEL] = choice
    return count


@kernel
def end_round(labels: Labels, runs: Runs, pieces: Pieces, queue: np.ndarray) -> None:
    """Only now do the choices show."""
    for piece in queue:
        paint(labels, runs, pieces[np.uint32(piece), RUN], pieces[np.uint32(piece), LABEL])


def enforce_connectivity(
    planes: Planes,
    labels: Labels,
    stride: int,
    seeds: np.ndarray,
    centers: Centers,
    sums: Sums,
    islands: Labels | None,
) -> None:
    """Change `labels` and `sums` in place."""
    pin_seeds(planes, labels, stride, seeds, sums)
    runs, pieces, _ = find_pieces(labels, stride)
    claims, invited = pieces[:, SIZE].copy(), np.zeros(len(pieces), np.bool_)
    most_labels = 4 * int(claims[1:].max()) + 1
    if islands is not None:  # a cluster keeps a piece on its seed's island
        homes = np.append(islands[index(seeds[:, 0], seeds[:, 1], stride)], OUTSIDE)
        claims *= islands[runs[pieces[:, RUN], START]] == homes[pieces[:, LABEL]]
    mark_strays(labels, stride, runs, pieces, claims, np.full(len(seeds) + 1, END, np.int32), invited)
    queue, invited[0] = np.flatnonzero(invited).astype(np.int32), True

    def choose(start: int, stop: int) -> tuple[Sums, np.ndarray]:
        following, changes = np.empty(len(pieces), np.int32), np.zeros(sums.shape, np.int64)
        scratch = np.zeros(MEMORY, np.int64), np.empty(most_labels, np.int32), np.empty_like(sums[:1])
        args = planes, labels, stride, centers, runs, pieces, queue, invited, following
        return changes, following[: choose_owners(start, stop, *args, *scratch, changes)]

    while len(queue):
        changes, lists = zip(
            *in_parallel(choose, len(queue), cost=40, least=1 + len(seeds) // 4), strict=True
        )
        sums += sum(changes)
        end_round(labels, runs, pieces, queue)
        queue = np.sort(np.concatenate(lists))
        if len(lists) > 1:  # two threads may have invited the same stray
            queue = queue[np.diff(queue, prepend=np.int32(0)) != 0]
