"""The connectivity pass, compiled.

The rounds are the reference's. But after the first, a round looks only at the strays beside those
that the round before adopted: no other stray can have gained a neighbor to choose. The choices
of one round do not depend on each other, so threads share them.
"""

import numpy as np

from segedu.runtime.fast.compiling import Integer, inline, kernel
from segedu.runtime.fast.lanes import LANES, lane_numbers, load, prefetch, store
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
from segedu.superpixels.fast.pieces import (
    END,
    LABEL,
    NEXT,
    RUN,
    SIZE,
    START,
    Pieces,
    Runs,
    find_pieces,
)
from segedu.superpixels.reference import LAB_STEPS, Centers

LOOK_AHEAD = 4  # strays
MEMORY = 256  # labels
ADOPTED = 0  # in place of a stray's size


@kernel
def pin_seeds(planes: Planes, labels: Labels, stride: int, seeds: np.ndarray, sums: Sums) -> None:
    for k in range(len(seeds)):
        move_pixel(sums, planes, labels, stride, seeds[k, 0], seeds[k, 1], np.int32(k))


@inline
def paint(labels: Labels, runs: Runs, run: Integer, label: Integer) -> None:
    """Relabel a chain of runs."""
    while run != END:
        start, stop = runs[np.uint32(run), START], runs[np.uint32(run + 1), START]
        for p in range(start, stop, LANES):
            store(labels, p, np.where(lane_numbers() < stop - p, label, load(labels, p)))
        run = runs[np.uint32(run), NEXT]


@kernel
def mark_strays(
    labels: Labels, runs: Runs, pieces: Pieces, claims: np.ndarray, kept: np.ndarray, strays: np.ndarray
) -> int:
    """Each cluster keeps its piece with the largest claim. List the rest, and label their pixels ~piece."""
    for piece in range(len(pieces)):
        k = np.uint32(pieces[piece, LABEL])
        rival = piece if kept[k] == END else kept[k]
        kept[k] = piece if claims[piece] > claims[rival] else rival
    count = 0
    for piece in range(len(pieces)):
        k = np.uint32(pieces[piece, LABEL])
        if kept[k] != piece and k != len(kept) - 1:  # the last label is the outside's
            paint(labels, runs, pieces[piece, RUN], np.int32(~piece))
            strays[count], count = piece, count + 1
    return count


@inline
def note(label: int, visit: int, seen: np.ndarray, found: np.ndarray, count: int) -> int:
    """Add `label` to `found`, unless it is there. `seen` is small and forgets; a repeat does no harm."""
    slot, stamp = np.uint64(label & (MEMORY - 1)), (visit << 32) + label
    found[np.uint64(count)] = label
    is_new, seen[slot] = seen[slot] != stamp, stamp
    return count + is_new


@inline
def survey(
    planes: Planes,
    labels: Labels,
    stride: int,
    runs: Runs,
    run: Integer,
    visit: int,
    seen: np.ndarray,
    found: np.ndarray,
    totals: Sums,
) -> int:
    """Total a chain of runs in row 0 of `totals`. List the labels beside it in `found`, and count them."""
    count = 0
    for i in range(CHANNELS + n_channels(planes)):
        totals[0, i] = 0
    while run != END:
        start, stop = runs[np.uint32(run), START], runs[np.uint32(run + 1), START]
        count = note(labels[np.uint64(start - 1)], visit, seen, found, count)
        count = note(labels[np.uint64(stop)], visit, seen, found, count)
        for p in range(np.uint32(start), np.uint32(stop)):
            count = note(labels[np.uint32(p - stride)], visit, seen, found, count)
            count = note(labels[np.uint32(p + stride)], visit, seen, found, count)
        y = np.int64(np.uint32(start) // np.uint32(stride)) - 1
        add_run(totals, 0, planes, stride, y, start - index(y, 0, stride), stop - index(y, 0, stride))
        run = runs[np.uint32(run), NEXT]
    return count


@inline
def nearest_in_color(
    totals: Sums, channels: int, centers: Centers, labels: np.ndarray, color: np.ndarray
) -> int:
    """The nearest of the superpixels among `labels`; END if there is none."""
    for channel in range(channels):
        color[channel] = totals[0, CHANNELS + channel] / np.float64(totals[0, COUNT] * LAB_STEPS)
    choice, best = END, np.inf
    for label in labels:
        is_superpixel = (label >= 0) & (label < len(centers))
        k, distance = np.uint32(label * is_superpixel), 0.0
        for channel in range(channels):
            difference = color[channel] - centers[k, 2 + channel]
            distance += difference * difference
        better = is_superpixel & ((distance < best) | ((distance == best) & (label < choice)))
        choice, best = label if better else choice, distance if better else best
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
    changes: Sums,
    following: np.ndarray,
    seen: np.ndarray,
    found: np.ndarray,
    totals: Sums,
    color: np.ndarray,
) -> int:
    """Let the queued strays choose. List the strays beside those that can in `following`, and count them."""
    count = 0
    for visit in range(start, stop):
        if visit + 3 * LOOK_AHEAD < stop:
            send_ahead(planes, labels, stride, runs, pieces, queue, visit)
        piece = np.uint32(queue[visit])
        run = pieces[piece, RUN]
        neighbors = found[: survey(planes, labels, stride, runs, run, visit + 1, seen, found, totals)]
        choice = nearest_in_color(totals, n_channels(planes), centers, neighbors, color)
        if choice != END:
            for i in range(CHANNELS + n_channels(planes)):
                changes[np.uint32(pieces[piece, LABEL]), i] -= totals[0, i]
                changes[np.uint32(choice), i] += totals[0, i]
            pieces[piece, LABEL], pieces[piece, SIZE], invited[piece] = choice, ADOPTED, True
            for label in neighbors:
                other = np.uint32(~label * (label < 0))  # piece 0, the padding, counts as invited
                following[np.uint64(count)] = other
                count, invited[other] = count + (not invited[other]), True
    return count


@kernel
def end_round(labels: Labels, runs: Runs, pieces: Pieces, queue: np.ndarray, following: np.ndarray) -> int:
    """Only now do the choices show. Also trim the sorted `following` to distinct strays, and count them."""
    for piece in queue:
        if pieces[piece, SIZE] == ADOPTED:
            paint(labels, runs, pieces[piece, RUN], pieces[piece, LABEL])
    count, previous = 0, END
    for piece in following:  # two threads may have invited the same one
        following[count] = piece
        count, previous = count + ((piece != previous) & (pieces[piece, SIZE] != ADOPTED)), piece
    return count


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
    claims = pieces[:, SIZE].copy()
    if islands is not None:  # a cluster keeps a piece on its seed's island
        homes = np.append(islands[index(seeds[:, 0], seeds[:, 1], stride)], OUTSIDE)
        claims *= islands[runs[pieces[:, RUN], START]] == homes[pieces[:, LABEL]]
    queue, invited = np.empty(len(pieces), np.int32), np.zeros(len(pieces), np.bool_)
    queue = queue[: mark_strays(labels, runs, pieces, claims, np.full(len(seeds) + 1, END, np.int32), queue)]
    invited[0], most_labels = True, 4 * int(pieces[1:, SIZE].max()) + 1

    def choose(start: int, stop: int) -> tuple[Sums, np.ndarray]:
        changes, following = np.zeros(sums.shape, np.int64), np.empty(len(pieces), np.int32)
        notes = np.zeros(MEMORY, np.int64), np.empty(most_labels, np.int32)
        scratch = changes, following, *notes, np.empty_like(sums[:1]), np.empty(len(planes))
        count = choose_owners(
            start, stop, planes, labels, stride, centers, runs, pieces, queue, invited, *scratch
        )
        return changes, following[:count]

    while len(queue):
        changes, lists = zip(
            *in_parallel(choose, len(queue), cost=40, least=1 + len(seeds) // 4), strict=True
        )
        sums += sum(changes)
        following = np.sort(np.concatenate(lists))
        queue = following[: end_round(labels, runs, pieces, queue, following)]
