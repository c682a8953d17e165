"""Wherever k-means starts, it ends with each pixel nearest to the mean of its own cluster.

The pictures have a few dozen colors. Then a run ends in a few rounds, and one pixel that changes sides
moves a center too far for any usual tolerance to stop the run early.
"""

import functools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from segedu.conformance.auditing import probes
from segedu.conformance.auditing.inquiry import Flaw, Inquiry, Judge, crops
from segedu.conformance.auditing.spaces import GRAYS, LAB, LAB_8BIT, RGB, YCBCR, Space, hsv, lab
from segedu.conformance.cases import Case
from segedu.segmentation.reference import means_by_label

SPACES = (
    RGB,
    LAB,
    LAB_8BIT,
    YCBCR,
    *GRAYS[:2],
    GRAYS[3],
    Space("a* and b* alone", lambda rgb: lab(rgb)[..., 1:], 0.05),
    Space("RGB, each channel divided by its spread", lambda rgb: 70 * rgb / (rgb.std((0, 1)) + 1e-9), 0.05),
    Space(
        "CIELAB, each channel divided by its spread",
        lambda rgb: 30 * (c := lab(rgb)) / (c.std((0, 1)) + 1e-9),
        0.05,
    ),
    Space("HSV", lambda rgb: 255 * hsv(rgb), 1.0),
    Space("HSV, with hue in 0..180", lambda rgb: hsv(rgb) * (180, 255, 255), 1.0),
)
MARGIN = 0.5  # a pixel counts as misplaced if another mean is nearer by this, plus the space's slack
N_CASES, MAX_ITER = 60, 100
UNFINISHED, UNFINISHED_IF_CAPPED = 0.06, 0.25  # the share of runs that may stop early; more without max_iter


def _case(image: np.ndarray, n_clusters: int, seed: int, max_iter: int = MAX_ITER) -> Case:
    return Case(
        "kmeans", "probe", {"image": image, "n_clusters": n_clusters, "max_iter": max_iter, "seed": seed}
    )


def _count(labels: np.ndarray) -> int:
    return len(np.unique(labels))


def nearest_mean(
    space: Space, margin: float, store: Callable[[np.ndarray], np.ndarray] = np.asarray
) -> Judge:
    """`store` is what becomes of a mean when it is kept as a center."""

    def judge(case: Case, labels: np.ndarray) -> Flaw | None:
        names, own = np.unique(labels.ravel(), return_inverse=True)
        points = space(case.image).reshape(case.size, -1)
        distances = np.linalg.norm(points[:, None] - store(means_by_label(points, own, len(names))), axis=2)
        home = distances[np.arange(case.size), own]
        excess = home - distances.min(axis=1)
        if not (misplaced := excess > margin + space.slack).any():
            return None
        worst = int(excess.argmax())
        return Flaw(
            f"In {space.name}, the pixel at {divmod(worst, case.shape[1])} is {home[worst]:.1f} from the "
            f"mean of its cluster, {names[own[worst]]}, but {distances[worst].min():.1f} from that of "
            f"cluster {names[distances[worst].argmin()]}. Look at the distance, the means and how it stops.",
            misplaced.reshape(case.shape),
        )

    return judge


def _smaller(case: Case) -> Iterator[Case]:
    return (crop for crop in crops(case) if crop.size > 2 * case.arguments["n_clusters"])


def _too_many(case: Case, labels: np.ndarray) -> Flaw | None:
    n, asked = _count(labels), case.arguments["n_clusters"]
    return Flaw(f"It made {n} clusters when asked for {asked}.") if n > asked else None


def _too_few(case: Case, labels: np.ndarray) -> Flaw | None:
    n, asked = _count(labels), case.arguments["n_clusters"]
    return Flaw(f"It made {n} of the {asked} clusters that were asked for.") if n < asked else None


def _repeating(seed: int, n_colors: int, n_clusters: int) -> Case:
    """Starting centers often coincide here, which leaves a cluster empty."""
    palette = probes.noise(seed, 1, n_colors)[0]
    return _case(
        palette[(probes.uniform(seed + 500, 8, 10) ** (1 + n_colors / 24) * n_colors).astype(int)],
        n_clusters,
        seed,
    )


def examine(inquiry: Inquiry) -> None:
    def n_flawed(judge: Judge, cases: Sequence[Case]) -> int:
        return sum(bool(judge(case, inquiry.ask(case))) for case in cases)

    is_capped = not inquiry.has("max_iter")
    shape, share = ((4, 7), UNFINISHED_IF_CAPPED) if is_capped else ((6, 9), UNFINISHED)
    cases = [_case(probes.noise(seed, *shape), 3 + seed % 4, seed) for seed in range(N_CASES)]
    space = min(SPACES, key=lambda space: n_flawed(nearest_mean(space._replace(slack=0), MARGIN), cases))
    if n_flawed(nearest_mean(space, MARGIN), cases) > share * N_CASES:  # none fits, so speak of a usual one
        space = min((RGB, LAB), key=lambda space: n_flawed(nearest_mean(space, MARGIN), cases))
    judge, inquiry.variant["color"] = nearest_mean(space, MARGIN), space.name
    rule = "Each pixel is nearest to the mean of its own cluster"
    if not inquiry.check(rule, cases, judge, _smaller, int(share * N_CASES)):
        return
    if early := n_flawed(judge, cases):
        inquiry.variant["stopping"] = f"before the end, in {early} of {N_CASES} runs"
    if inquiry.has("n_clusters"):
        inquiry.check("It makes no more clusters than were asked for", cases, _too_many, _smaller)
        few = [case for case in cases if case.arguments["n_clusters"] <= 4]
        inquiry.check("It can make as many as were asked for", few, _too_few, allowed=len(few) * 3 // 4)
    else:
        inquiry.unchecked.append("The number of clusters, since it has no n_clusters.")

    def surviving(judge: Judge) -> Judge:
        collapsed = Flaw("It put every color in one cluster. A center may have become NaN, or overflowed.")
        return lambda case, labels: judge(case, labels) if _count(labels) > 1 else collapsed

    repeating = [_repeating(seed, 8, 5) for seed in range(100, 124)]
    inquiry.check("It copes with repeated colors and empty clusters", repeating, surviving(judge), allowed=3)
    repeating = [_repeating(seed, 24, 3) for seed in range(130, 160)]
    inquiry.check("A color counts once for each of its pixels", repeating, judge, allowed=int(30 * share) + 3)

    # On faint pictures a tolerance may stop a right program early, so a misplaced pixel proves nothing.
    # But whole-number centers explain every result exactly, which a tolerance does not.
    faint = [_case(probes.noise(seed, 5, 8, span=9) + 100, 3, seed) for seed in range(200, 216)]
    exact = functools.partial(nearest_mean, space, 0)
    is_cut = any(n_flawed(exact(cut), faint) <= 1 for cut in (np.floor, np.trunc))

    def whole(case: Case, labels: np.ndarray) -> Flaw | None:
        flaw = exact()(case, labels) if is_cut else None
        return flaw and flaw._replace(message="Its results fit centers that are cut down to whole numbers.")

    inquiry.check("Centers keep their fractions", faint, whole, allowed=6)
    if inquiry.failures:
        return
    tiled = [_case(np.tile(probes.noise(seed, 4, 6), (12, 10, 1)), 3, seed, 20) for seed in range(300, 304)]
    inquiry.check_at_scale(
        "Sums over hundreds of pixels do not overflow", tiled, surviving(nearest_mean(space, 12)), 2
    )

    def wrapped(case: Case, labels: np.ndarray) -> Flaw | None:
        flaw = nearest_mean(space, 30)(case, labels) if np.ptp(labels) == 255 else None
        return flaw and flaw._replace(message="Its labels span 256 numbers, and far colors share one.")

    if inquiry.has("n_clusters"):
        many = _case(probes.noise(400, 15, 19), 275, 0, 2)
        inquiry.check_at_scale("It can number more than 256 clusters", [many], wrapped)
    inquiry.unchecked.append("How it chooses its first centers, and what it does with an empty cluster's.")
