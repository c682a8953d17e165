"""Wherever SLIC's seeds are, each round gives every pixel to the nearest mean of the round before.

So the labels at max_iter = 1 tell what they must be at max_iter = 2. For a program that cannot be stopped
there, the end of a run is nearly unchanged by one more round, which is a blunter test.
"""

import functools
import itertools
from collections.abc import Callable, Iterator

import numpy as np

from segedu.conformance.auditing import probes
from segedu.conformance.auditing.distances import (
    FAIR,
    IN_UNITS,
    MANHATTAN,
    SLICO,
    UNLABELED,
    Distance,
    Fit,
    Round,
    spacing,
)
from segedu.conformance.auditing.graphs import pieces
from segedu.conformance.auditing.inquiry import Flaw, Inquiry, changed
from segedu.conformance.cases import Case
from segedu.evaluation.partitions import pair_up

S = 12  # the pictures are whole numbers of cells, so every program finds this spacing
# The share of misplaced pixels that is allowed: after a known round, after a known round and a
# connectivity step that cannot be turned off, and at the end of a run, which may have stopped early.
SHARP, MENDED, SETTLED = 0.005, 0.012, 0.04
ADAPTIVE = 0.05  # for SLICO, whose programs differ in how they measure each m
DOUBTFUL = 0.025  # at the end of a run, if no single round could be checked


def _case(
    image: np.ndarray, compactness: float, max_iter: int, connected: bool = False, s: float = S
) -> Case:
    n = round(image[..., 0].size / s**2)
    options = {"n_segments": n, "compactness": compactness, "max_iter": max_iter, "connected": connected}
    return Case("slic", "probe", {"image": image} | options)


def _hills(seed: int, height: int, width: int, length: float = 45) -> np.ndarray:
    """From black to white, which leaves nothing for a program that stretches the contrast to do."""
    return probes.picture(255.5 * probes.waves(seed, height, width, length))


def _faint(height: int, width: int) -> np.ndarray:
    image = probes.picture(125 + 4 * probes.waves(1, height, width, 40))
    image[0, 1], image[-1, -2] = 0, 255
    return image


def _count(labels: np.ndarray) -> int:
    return len(np.unique(labels))


def _alike(first: np.ndarray, second: np.ndarray) -> bool:
    return pair_up(first - first.min(), second - second.min()).agreement == 1


def _fewer_cells(case: Case) -> Iterator[Case]:
    image, s = np.asarray(case.image), round(spacing(case))
    for part in image[:-s], image[s:], image[:, :-s], image[:, s:]:
        if min(part.shape[:2]) >= 2 * s:
            stretched = probes.picture((part - part.min()) / np.ptp(part) * 255)
            yield changed(case, image=stretched, n_segments=part[..., 0].size // s**2)


def examine(inquiry: Inquiry) -> None:
    if not inquiry.has("n_segments"):
        inquiry.ask(_case(_faint(40, 48), 10, 10))
        inquiry.doubts.append("It has no n_segments, and without that the spacing S is not known.")
        return
    grids = [_case(_faint(*shape), 20, 3, s=s) for *shape, s in ((32, 64, 8), (64, 32, 8), (53, 67, 8.3))]
    if not inquiry.check("A plain picture is cut into about n_segments even cells", grids, _even):
        return
    # Unless something mends them, these superpixels fall into hundreds of pieces.
    static = _case(probes.noise(5, 32, 64), 2, 2, s=8)
    is_mended = _count(pieces(inquiry.ask(static), 1)) < 3 * static.arguments["n_segments"]
    is_repeatable = _alike(inquiry.ask(static), inquiry.ask(changed(static)))
    rough = [_case(_rough(seed), 10, 4, connected=True, s=8) for seed in range(4)]
    is_repeatable &= _alike(inquiry.ask(rough[0]), inquiry.ask(changed(rough[0])))
    if not _check_assignment(inquiry, is_mended, is_repeatable):
        return
    if not is_mended:
        inquiry.check("A center looks only at the pixels near it", [static], _far)
    _check_connectivity(inquiry, rough, is_mended, is_repeatable)
    _check_nudge(inquiry)
    inquiry.check_at_scale(
        "It can number more than 256 superpixels", [_case(_faint(80, 100), 20, 1, True, 4)], _wrapped
    )
    inquiry.unchecked.append(
        "Where exactly its seeds and windows lie, and which neighbor a stray piece joins."
    )


def _rough(seed: int) -> np.ndarray:
    return probes.picture(255 * probes.waves(seed, 32, 40, 25) + 70 * (probes.uniform(seed, 32, 40, 3) - 0.5))


def _even(case: Case, labels: np.ndarray) -> Flaw | None:
    names, sizes = np.unique(labels, return_counts=True)
    asked = case.arguments["n_segments"]
    is_whole_cells = case.size % asked == 0  # otherwise a strip may fairly be out of reach at first
    if is_whole_cells and (labels == UNLABELED).mean() > 0.01:
        return Flaw("Some pixels have the label -1: no center reached them.", labels == UNLABELED)
    if not 0.6 * asked <= len(names) <= 1.6 * asked:
        return Flaw(
            f"It made {len(names)} superpixels when asked for {asked}. Is S = √(pixels / n_segments)?"
        )
    if sizes.max() > 4 * case.size / asked:
        message = f"One superpixel has {sizes.max()} pixels, where a cell has {case.size // asked}."
        return Flaw(message, labels == names[sizes.argmax()])
    return None


def _check_assignment(inquiry: Inquiry, is_mended: bool, is_repeatable: bool) -> bool:
    @functools.cache  # the same case is asked only once
    def stopped_earlier(case: Case) -> Case:
        return changed(case, max_iter=case.arguments["max_iter"] - 1)

    def one_round(case: Case) -> Round:
        before = inquiry.ask(stopped_earlier(case))
        return Round(case, before, inquiry.ask(case), is_idle=_alike(before, inquiry.ask(case)))

    def last_round(case: Case) -> Round:
        return Round(case, inquiry.ask(case), inquiry.ask(case))

    images = [
        _hills(seed, *((36, 60) if seed % 2 else (60, 36)), 60 if is_mended else 45) for seed in range(6)
    ]
    ms, fair = [25.0, 50.0] if is_mended else [15.0, 40.0], FAIR

    def fits(distance: Distance, given: float, m: float) -> bool:
        return last_round(_case(images[0], given, 10)).misplaced(distance, np.array([m])).mean() < 0.02

    # If color has no effect, it may be in 0..1, with a compactness that is meant for that.
    if inquiry.has("compactness") and fits(FAIR[0], 15, 1e6) and any(fits(d, 0.3, 0.3) for d in IN_UNITS):
        ms, fair = [m / 100 for m in ms], IN_UNITS

    def cases(max_iter: int) -> list[Case]:
        return [_case(image, ms[index // 3], max_iter) for index, image in enumerate(images)]

    def goes_on(case: Case, labels: np.ndarray) -> Flaw | None:
        flaw = Flaw("A second round changes nothing. Do the centers move? Are the old ones kept as a copy?")
        return flaw if one_round(case).is_idle else None

    is_sharp = inquiry.has("max_iter") and is_repeatable
    if is_sharp:
        lively = [
            _case(_hills(seed, 48, 64), ms[0] / 2, 2, s=16) for seed in range(2)
        ]  # no tolerance stops here
        if not inquiry.check("It goes on after the first round", lively, goes_on, allowed=1):
            return False
        for number in (2, 3):
            rule = f"Round {number} gives every pixel to the nearest mean of round {number - 1}"
            if not _check_rounds(
                inquiry, rule, cases(number), one_round, fair, MENDED if is_mended else SHARP
            ):
                return False
    else:
        inquiry.unchecked.append("Single rounds, which takes max_iter and the same result on every run.")
    rule = "At the end, nearly every pixel is with the nearest mean"
    return _check_rounds(
        inquiry, rule, cases(12), last_round, fair, SETTLED, SETTLED if is_sharp else DOUBTFUL
    )


def _check_rounds(
    inquiry: Inquiry,
    rule: str,
    cases: list[Case],
    play: Callable[[Case], Round],
    fair: list[Distance],
    limit: float,
    doubtful: float = 1,
) -> bool:
    """`limit` is the share of misplaced pixels that proves a bug, and `doubtful` one that may be a bug."""
    fit = Fit([play(case) for case in cases], fair, inquiry.has("compactness"))
    is_outdone = fit.share > SHARP and fit.rival_share < min(fit.share / 4, limit)
    fails = fit.share > limit or is_outdone
    if fails and fit.slico_share < min(fit.share, ADAPTIVE) and (fit.rival.form == SLICO or not is_outdone):
        inquiry.doubts.append("No fixed compactness explains its results. It may be SLICO, which adapts it.")
        return False
    if not fails and fit.share > doubtful:
        inquiry.doubts.append(
            f"At the end, {fit.share:.1%} of the pixels are nearer to another center. It may stop early, "
            "or have a bug. Give it max_iter, and the audit can tell."
        )
    if fails or "color" not in inquiry.variant:
        inquiry.variant |= fit.described(fit.rival if is_outdone else fit.best)

    cause = "Look at the distance, the window, the means, and whether distances are reset in each round."
    if fit.rival.form == MANHATTAN and fit.rival_share < fit.share / 2:
        cause = "Its results fit a sum of absolute differences, where both papers use Euclidean distance."
    elif is_outdone and fit.rival.store is np.floor:
        cause = "Its results fit centers whose row and column are cut down to whole numbers."
    elif is_outdone:
        cause = f"Its results fit another compactness: {fit.acts(fit.rival)}. Are m and S both squared?"

    def judge(case: Case, labels: np.ndarray) -> Flaw | None:
        if not fails or (marked := fit.misplaced(play(case))).mean() < fit.share / 2:
            return None
        return Flaw(f"{marked.sum()} of {case.size:,} pixels are nearer to another center. {cause}", marked)

    return inquiry.check(rule, cases, judge, _fewer_cells)


def _far(case: Case, labels: np.ndarray) -> Flaw | None:
    """Windows reach at most 2S each way, so no superpixel can be much over 4S across."""
    columns, wide = np.indices(case.shape)[1], np.zeros(case.shape, bool)
    for label in np.unique(labels):
        low, high = np.percentile(columns[labels == label], (5, 95))
        wide |= (labels == label) & (high - low > 4 * spacing(case) + 2)
    if wide.mean() < 0.25:
        return None
    return Flaw(
        "These superpixels are over 4S wide. That is k-means on the whole picture, with no window.", wide
    )


def _stray(case: Case, labels: np.ndarray, radius: float = 1.5) -> Flaw | None:
    """The first pixel's label is spared: in the authors' own code it has no earlier neighbor to join."""
    parts = pieces(labels, radius)
    for label in np.setdiff1d(labels, labels[0, 0]):
        if (n := _count(parts[labels == label])) > 1:
            return Flaw(f"Superpixel {label} is in {n} pieces that do not touch.", labels == label)
    return None


def _check_connectivity(inquiry: Inquiry, rough: list[Case], is_mended: bool, is_repeatable: bool) -> None:
    is_whole = not any(_stray(case, inquiry.ask(case)) for case in rough)
    if not (inquiry.has("connected") or is_whole or (is_mended and inquiry.has("compactness"))):
        inquiry.variant["connectivity"] = "not enforced"
        return
    if not inquiry.check("Each superpixel is in one piece", rough, _stray, _fewer_cells, allowed=1):
        return
    by_corners = any(_stray(case, inquiry.ask(case), 1) for case in rough)
    inquiry.variant["connectivity"] = f"{8 if by_corners else 4} neighbors" + ", always enforced" * (
        not inquiry.has("connected")
    )

    def crumbs(case: Case, labels: np.ndarray) -> Flaw | None:
        n, asked = _count(labels), case.arguments["n_segments"]
        return Flaw(f"It made {n} superpixels when asked for {asked}.") if n > 3 * asked else None

    inquiry.check("Stray pieces join a neighbor", rough, crumbs, allowed=1)

    def kept(case: Case, labels: np.ndarray) -> Flaw | None:
        parts = pieces(before := inquiry.ask(changed(case, connected=False)), 1)
        names, sizes = np.unique(parts, return_counts=True)
        whole = [parts == name for name in names[(sizes > 0.7 * S**2) & (sizes < 2 * S**2)]]
        for part in whole:
            if np.unique(labels[part], return_counts=True)[1].max() < 0.8 * part.sum():
                return Flaw("This superpixel was in one piece, and connecting cut it.", part)
        for a, b in itertools.combinations(whole, 2):
            if labels[a][0] == labels[b][0] and before[a][0] != before[b][0]:
                return Flaw(
                    "These two superpixels were whole and of full size, and connecting joined them.", a | b
                )
        return None

    if is_repeatable and inquiry.has("connected") and not is_mended:
        smooth = [_case(_hills(seed, 36, 48), 25, 4, connected=True) for seed in range(3)]
        inquiry.check(
            "Connecting leaves whole superpixels as they are", smooth, kept, _fewer_cells, allowed=1
        )


def _check_nudge(inquiry: Inquiry) -> None:
    """With a huge compactness, the first labels show where the seeds are. An odd S leaves no ties."""
    if not (inquiry.has("max_iter") and inquiry.has("compactness")):
        return
    ramp = probes.picture(np.tile(255 * (np.arange(28) / 27) ** 2.5, (21, 1)))
    case, mirrored = (_case(image, 1000, 1, s=7) for image in (ramp, ramp[:, ::-1]))

    def phase(case: Case) -> complex:
        """Where the borders fall within a cell, as an angle. The outer cells may have unreached pixels."""
        return np.exp(2j * np.pi * np.nonzero(np.diff(inquiry.ask(case)[7:14, 7:22]))[1] / 7).sum()

    shift = float(np.angle(phase(case) * np.conj(phase(mirrored)))) * 7 / (2 * np.pi)
    inquiry.variant["seeds"] = (
        "not moved" if abs(shift) < 0.6 else f"moved {'off' if shift < 0 else 'onto'} edges"
    )
    flaw = Flaw("Its seeds move toward the steep side of this ramp. They should move to the lowest gradient.")
    inquiry.check("Seeds do not move onto edges", [case], lambda *_: flaw if shift > 1.2 else None)


def _wrapped(case: Case, labels: np.ndarray) -> Flaw | None:
    if _count(labels) <= 256 < 0.8 * _count(pieces(labels, 1.5)):
        return Flaw(
            f"Far superpixels share a label, of which there are {_count(labels)}. Are they kept in 8 bits?"
        )
    return None
