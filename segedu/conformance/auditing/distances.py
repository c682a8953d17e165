"""Which pixels a SLIC result has misplaced, under each way of measuring distance."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from segedu.conformance.auditing.spaces import LAB, LAB_8BIT, RGB, Space
from segedu.conformance.cases import Case
from segedu.segmentation.reference import means_by_label

PAPER_2012, REPORT_2010 = "√(dc² + (m ds / S)²), of 2012", "dc + m ds / S, of 2010"
MANHATTAN, SLICO = "a sum of absolute differences", "SLICO's, with an m for each superpixel"
UNLABELED = -1
MARGIN = 0.03  # another center must be nearer by this share, so that ties and rounding never count


class Distance(NamedTuple):
    space: Space
    form: str = PAPER_2012
    store: Callable[[np.ndarray], np.ndarray] = np.asarray  # what becomes of a center's row and column


SPACES = (LAB, RGB, LAB_8BIT, Space("RGB, scaled to 0..100", lambda rgb: rgb / 2.55, 0))
FORMS = (PAPER_2012, REPORT_2010)
FAIR = [Distance(space, form) for space in SPACES for form in FORMS]
FAIR += [distance._replace(store=np.rint) for distance in FAIR[:4]]
IN_UNITS = [Distance(Space("RGB, scaled to 0..1", lambda rgb: rgb / 255, 0), form) for form in FORMS]
RATIOS = 2 ** (
    np.arange(-20, 25) / 4
)  # of the compactness that a program acts on to the one that it is given
USUAL_COMPACTNESS = 10
PERFECT_FIT = 0.0005  # no other distance need be tried
CLOSE_FIT = 0.005  # with more pixels misplaced than this, the two forms cannot be told apart


def spacing(case: Case) -> float:
    return (case.size / case.arguments["n_segments"]) ** 0.5


class Round(NamedTuple):
    """An assignment, `after`, whose centers should be the means of `before`. At the end, they are one."""

    case: Case
    before: np.ndarray
    after: np.ndarray
    is_idle: bool = False  # the run had stopped before this round, so nothing in it is misplaced

    def centers(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The means, and each pixel's index into them before and after.

        A program may renumber its segments, so each new one is traced to the old that it overlaps most.
        """
        names, old = np.unique(self.before.ravel(), return_inverse=True)
        _, new = np.unique(self.after.ravel(), return_inverse=True)
        overlaps = np.zeros((new.max() + 1, len(names)))
        np.add.at(overlaps, (new, old), 1)
        traced = overlaps.argmax(axis=1)[new]
        if np.isin(self.after, names).all():
            kept = np.searchsorted(names, self.after.ravel())
            traced = kept if (kept == old).mean() > 0.9 * (traced == old).mean() else traced
        means = means_by_label(points, old, len(names))
        means[names == UNLABELED] = np.inf
        return means, old, traced

    def misplaced(self, distance: Distance, ms: np.ndarray) -> np.ndarray:
        """For each compactness in `ms`, an H×W map of the pixels that a center in reach is nearer to."""
        case, s = self.case, spacing(self.case)
        points = np.dstack([*np.indices(case.shape), distance.space(case.image)]).reshape(case.size, -1)
        centers, old, own = self.centers(points)
        centers[:, :2] = distance.store(centers[:, :2])
        # Programs round their windows differently, but all of them reach this far.
        gaps = [np.abs(points[:, axis, None] - centers[:, axis]) for axis in (0, 1)]
        pixel, rival = np.nonzero(np.maximum(*gaps) <= s - 2)

        def measure(which: np.ndarray, center: np.ndarray) -> np.ndarray:
            parts = np.split(points[which] - centers[center], [2], axis=1)
            ds, dc = (np.linalg.norm(part, 1 if distance.form == MANHATTAN else 2, axis=1) for part in parts)
            if distance.form == SLICO:
                spread = np.ones(len(centers))
                np.fmax.at(spread, old, np.linalg.norm((points - centers[old])[:, 2:], axis=1))
                return np.hypot(dc / spread[center], ds / s) * np.ones((len(ms), 1))
            ds = ms[:, None] * ds / s
            return np.hypot(dc, ds) if distance.form == PAPER_2012 else dc + ds

        with np.errstate(invalid="ignore"):
            home = measure(np.arange(case.size), own)
            which, pair = np.nonzero(measure(pixel, rival) * (1 + MARGIN) < home[:, pixel])
        found = np.tile(self.after.ravel() == UNLABELED, (len(ms), 1))
        found[which, pixel[pair]] = True
        return (found & (not self.is_idle)).reshape(len(ms), *case.shape)


class Fit:
    """How well each distance explains some rounds: half of them at one compactness, and half at another.

    `best` is the fair distance that misplaces the smallest `share` at the compactness that was given.
    `rival` does best at any compactness, and may be a known mistake.
    """

    def __init__(self, rounds: Sequence[Round], fair: Sequence[Distance], has_compactness: bool) -> None:
        self.rounds, self.has_compactness = rounds, has_compactness
        self.allowed = (np.abs(np.log2(RATIOS)) < 0.3) | (not has_compactness)
        self.table: dict[Distance, np.ndarray] = {}
        self.best, self.share = fair[0], np.inf
        for distance in fair:
            if (share := self._shares(distance)[:, self.allowed].min(axis=1).mean()) < self.share:
                self.best, self.share = distance, share
            if share <= PERFECT_FIT:
                break
        self.rival, self.rival_share, self.slico_share = self.best, self.share, 1.0
        if self.share > CLOSE_FIT:
            unfair = [Distance(space, MANHATTAN) for space in SPACES[:3]]
            unfair += [distance._replace(store=np.floor) for distance in fair[:4]]
            slico = [Distance(space, SLICO) for space in SPACES[:2]]
            at_best = {each: self._shares(each).min(axis=1).mean() for each in (*fair, *unfair, *slico)}
            self.rival, self.rival_share = min(at_best.items(), key=lambda entry: entry[1])
            self.slico_share = min(at_best[distance] for distance in slico)

    def _given(self, played: Round) -> float:
        return played.case.arguments["compactness"] if self.has_compactness else USUAL_COMPACTNESS

    def _shares(self, distance: Distance) -> np.ndarray:
        """2 × ratios. The median passes over a picture on which mending happened to move much."""
        if distance not in self.table:
            maps = (played.misplaced(distance, RATIOS * self._given(played)) for played in self.rounds)
            shares = np.reshape([each.mean(axis=(1, 2)) for each in maps], (2, -1, len(RATIOS)))
            self.table[distance] = np.median(shares, axis=1)
        return self.table[distance]

    def misplaced(self, played: Round) -> np.ndarray:
        return min(
            played.misplaced(self.best, RATIOS[self.allowed] * self._given(played)), key=np.count_nonzero
        )

    def acts(self, distance: Distance) -> str:
        """The effective compactness, in words."""
        given = self._given(self.rounds[0]), self._given(self.rounds[-1])
        found = [
            m * np.median(RATIOS[row == row.min()])
            for m, row in zip(given, self.table[distance], strict=True)
        ]
        if not self.has_compactness:
            return f"fixed, at about {found[0]:.0f}"
        return " and ".join(f"{m:g} acts as about {like:.3g}" for m, like in zip(given, found, strict=True))

    def described(self, distance: Distance) -> dict[str, str]:
        """Only what the rounds show clearly."""
        if all(played.is_idle for played in self.rounds):
            return {}
        found = {"color": distance.space.name}
        if self.table[distance].min(axis=1).mean() <= CLOSE_FIT:
            found |= {"distance": distance.form, "compactness": self.acts(distance)}
            found |= {"centers": "rounded to whole pixels"} if distance.store is np.rint else {}
        return found
