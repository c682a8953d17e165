"""Given the graph and its weights, Felzenszwalb and Huttenlocher's result is fixed.

The order of equal edges does not matter (the paper's Lemma 1). So the audit finds the graph, the weights
and the blur that fit best, and compares results on pictures where no edge is close to its threshold.
"""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from segedu.conformance.auditing import probes
from segedu.conformance.auditing.graphs import BORDERS, FEATURES, PRECISIONS, RADII, Blur, Model, pieces
from segedu.conformance.auditing.inquiry import Flaw, Inquiry, changed, crops
from segedu.conformance.auditing.spaces import LAB, LAB_8BIT, LUMINANCE, RGB
from segedu.conformance.auditing.subjects import NoAnswer
from segedu.conformance.cases import Case
from segedu.evaluation.partitions import first_regrouped, pair_up
from segedu.images import sample

SIGMAS = (0.8, 1.3)
MIN_SIZE = 6
CLOSE_FIT, ROUGH_FIT = 0.97, 0.94  # the agreement on lone pairs that tables, and 8-bit tables, still reach


def same(first: np.ndarray, second: np.ndarray) -> bool:
    return pair_up(first, second).agreement == 1


def _count(labels: np.ndarray) -> int:
    return len(np.unique(labels))


def _halves(left: Any, right: Any, height: int = 12, width: int = 14) -> np.ndarray:
    return probes.picture(np.where(np.indices((height, width, 1))[1] < width // 2, left, right))


def examine(inquiry: Inquiry) -> None:
    if not inquiry.has("k"):
        inquiry.ask(Case("felzenszwalb", "probe", {"image": _halves(0, 255), "sigma": 0, "min_size": 0}))
        inquiry.doubts.append("It has no k, and without that no result can be predicted.")
        return
    study = Study(inquiry)
    if study.find_units() and study.check_graph() and study.check_merging():
        study.find_tie_rule()
        study.check_min_size()
        study.check_blur()
        if not inquiry.failures:
            study.check_large()


class Study:
    """The steps of the audit. Each refines `model`, and relies on those before it."""

    def __init__(self, inquiry: Inquiry) -> None:
        self.inquiry, self.model = inquiry, Model()
        self.plain: dict[str, Any] = {"sigma": 0, "min_size": 0}  # the options that turn both steps off

    def case(self, image: np.ndarray, k: float, **options: Any) -> Case:
        """`k` is for levels of 0..255, whatever the subject's units."""
        k = k if self.model.white == 255 else k / 255
        return Case("felzenszwalb", "probe", {"image": image, "k": k} | self.plain | options)

    def agreements(self, model: Model, cases: Sequence[Case]) -> list[float]:
        return [pair_up(model.predict(case).labels, self.inquiry.ask(case)).agreement for case in cases]

    def fit(self, models: Iterable[Model], cases: Sequence[Case]) -> None:
        """Adopt the model that comes nearest to the subject's results; in a tie, the first."""

        def score(model: Model) -> float:
            shares = self.agreements(model, cases)
            return sum(shares) + shares.count(1)

        self.model = max(models, key=score)

    def clear(self, cases: Iterable[Case], n: int) -> list[Case]:
        """The first n cases with no close call."""
        return list(itertools.islice((case for case in cases if self.model.predict(case).is_clear), n))

    def judge(self, case: Case, labels: np.ndarray) -> Flaw | None:
        wanted, is_clear = self.model.predict(case)
        if not is_clear or same(wanted, labels):
            return None
        p, q, joined = first_regrouped(wanted, labels)
        ends = " and ".join(str(divmod(pixel, case.shape[1])) for pixel in (q, p))
        fault = "belong together, but it parts them" if joined else "belong apart, but it joins them"
        return Flaw(f"The pixels at {ends} {fault}.", pair_up(wanted, labels).differs, wanted)

    def find_units(self) -> bool:
        """Also make sure that the blur and the minimum size are off."""
        inquiry, image = self.inquiry, _halves(0, 200)
        try:
            is_off = _count(inquiry.ask(self.case(image, 1))) == 2
        except NoAnswer:
            is_off = False
        if not is_off:  # a Gaussian of width 0 divides by zero, and a size of 0 may be refused
            self.plain = {"sigma": 0.01, "min_size": 1}
        if _count(inquiry.ask(self.case(image, 200))) == 1:
            self.model = Model(white=1)
        inquiry.variant["units of k"] = f"levels of 0..{self.model.white}"
        image = image.copy()
        image[3, 3] = 200
        labels = inquiry.ask(self.case(image, 1))
        if not inquiry.has("sigma") and labels[8, 6] != labels[8, 4]:
            inquiry.doubts.append("It seems to blur the picture, and has no sigma to turn that off.")
        elif not inquiry.has("min_size") and labels[3, 3] in (labels[0, 0], labels[3, 2]):
            inquiry.doubts.append("It seems to merge small segments, and has no min_size to turn that off.")
        return not inquiry.doubts

    def check_graph(self) -> bool:
        """With a tiny k, the segments are just the connected patches of one gray."""
        shapes = [(9, 12), (12, 9)] * 4
        images = [
            probes.picture((probes.uniform(i, *shape) * 4).astype(int) * 80) for i, shape in enumerate(shapes)
        ]
        cases = [self.case(image, 1) for image in images]
        self.fit((self.model._replace(radius=radius) for radius in RADII), cases[:3])
        if self.judge(cases[0], self.inquiry.ask(cases[0])) and self._counts_distance():
            self.inquiry.doubts.append(
                "Its weights seem to count distance, as in the nearest-neighbor graph."
            )
            return False
        self.inquiry.variant["neighbors"] = RADII[self.model.radius]
        return self.check(
            "Equal neighbors join, in every direction, and nothing else does at a tiny k", cases
        )

    def _counts_distance(self) -> bool:
        """Then equal neighbors are 1 apart, so a plain picture stays in single pixels until k passes 1."""
        try:
            low, high = (_count(self.inquiry.ask(self.case(_halves(90, 90), k))) for k in (0.5, 1.5))
        except NoAnswer:
            return False
        return low > 100 and high < 10

    def check_merging(self) -> bool:
        def scenes(channels: int) -> Iterator[Case]:
            for seed in range(300):
                shape = (9, 12) if seed % 2 else (12, 9)
                yield self.case(probes.terrain(seed, *shape, channels), (37, 83, 151, 233)[seed // 2 % 4])

        # Lone pairs show the weights whatever becomes of Int and size, so that a bug in those is not
        # mistaken for a color space. The scenes then choose among the weights that fit about equally.
        pairs = [self.case(probes.pairs(seed, 8, 12), (5, 9, 14, 19)[seed % 4]) for seed in range(40)]
        models = [self.model._replace(feature=feature) for feature in FEATURES]
        shares = {model: np.mean(self.agreements(model, pairs[:8])) for model in models}
        best = max(shares.values())
        cases = [case for channels in (1, 3) for case in itertools.islice(scenes(channels), 6)]
        self.fit((model for model in models if shares[model] > best - 0.008), cases)
        self.inquiry.variant["weights"] = self.model.feature.name
        if self.model.feature.norm != 2:
            self.inquiry.doubts.append(
                "Its weights are not Euclidean. The paper allows that, but check that you meant it."
            )
        if self.model.feature.space is LAB_8BIT and best > ROUGH_FIT:
            self.inquiry.doubts.append("It seems to work in 8-bit CIELAB, whose rounding can hide a bug.")
            return False
        rule = "Two lone pixels merge just if their colors are at most k apart"
        if best < CLOSE_FIT and not self.check(rule, self.clear(pairs, 8)):
            return False
        # Outside RGB, tables and short constants move some weights, and more if the pairs show that they do.
        allowed = 0 if self.model.feature.space is RGB else 3 if best == 1 else 9
        rule = "An edge merges just if it is no heavier than Int + k / size on both sides"
        return self.check(rule, self.clear(scenes(1), 16) + self.clear(scenes(3), 16), allowed)

    def check(self, rule: str, cases: Sequence[Case], allowed: int = 0) -> bool:
        def smaller(case: Case) -> Iterator[Case]:
            return (crop for crop in crops(case) if min(crop.shape) > 4 * round(case.arguments["sigma"]))

        if self.inquiry.check(rule, cases, self.judge, smaller, allowed):
            return True
        feature = {RGB: "rgb", LUMINANCE: "luminance", LAB: "lab"}.get(self.model.feature.space)
        graph = {1: "grid4", 1.5: "grid8"}.get(self.model.radius)
        if feature and graph and self.model.white == 255:
            self.inquiry.name_mistakes(cases[:8], {"feature": feature, "graph": graph}, same)
        return False

    def find_tie_rule(self) -> None:
        if self.model.feature == FEATURES[0] and self.model.white == 255:  # else rounding decides
            ties = (self.case(_halves((0, 0, 0), (step, 0, 0), 8, 8), step * 32) for step in (3, 8, 131, 200))
            rules = {"<=" if _count(self.inquiry.ask(tie)) == 1 else "<" for tie in ties}
            # A threshold that is rounded up passes those ties even under <. Nothing rounds at w = k = 0.
            with contextlib.suppress(NoAnswer):
                if _count(self.inquiry.ask(self.case(_halves(90, 90, 8, 8), 0))) == 64:
                    rules = {"<" if rules == {"<"} else "<, though rounding lets some ties merge"}
            self.inquiry.variant["merge test"] = rules.pop() if len(rules) == 1 else "rounding decides a tie"
        else:
            self.inquiry.unchecked.append("Whether its merge test is < or <=.")

    def check_min_size(self) -> None:
        """The paper has no such step, so any way of merging will do that keeps to the option's meaning."""
        if not self.inquiry.has("min_size"):
            self.inquiry.variant["minimum size"] = "none"
            return

        def judge(case: Case, labels: np.ndarray) -> Flaw | None:
            before, least = self.inquiry.ask(changed(case, **self.plain)), case.arguments["min_size"]
            if (small := _sizes(labels) < min(least, case.size)).any():
                return Flaw(f"A segment of size {_sizes(labels).min()} is left.", small)
            if (cut := _sizes(before * (labels.max() + 1) + labels) < _sizes(before)).any():
                return Flaw("It cuts a segment that it makes when min_size is off.", cut)
            large = _sizes(before) >= least
            for label in np.unique(labels):
                if _count(before[joined := large & (labels == label)]) > 1:
                    return Flaw("It joins segments that were both large enough already.", joined)
            if (apart := _sizes(pieces(labels, max(self.model.radius, 1.5))) < _sizes(labels)).any():
                return Flaw("It joins segments that do not touch.", apart)
            return None

        cases = [
            self.case(probes.terrain(seed, 12, 15, 1), (23, 61)[seed % 2], min_size=MIN_SIZE - seed % 3)
            for seed in range(10)
        ]
        if self.inquiry.check("Segments under min_size are merged, and no others", cases, judge, crops):
            self._check_specks()

    def _check_specks(self) -> None:
        """The speck's right neighbor is the nearest in color, the largest, and the one it touches most."""
        image = np.full((9, 12), 200)
        image[:, :3], image[4, 3:5] = 20, 170

        def judge(case: Case, labels: np.ndarray) -> Flaw | None:
            gray = np.asarray(case.image)[..., 0]
            if same(gray == 20, labels):
                return None
            return Flaw(
                "The speck belongs to the bright side. Are the edges still sorted?", gray == 170, gray == 20
            )

        turned = [probes.picture(np.rot90(image, turns)) for turns in range(4)]
        cases = [self.case(image, 1, min_size=4) for image in turned]
        self.inquiry.check("A small segment joins the neighbor that is most like it", cases, judge)

    def check_blur(self) -> None:
        inquiry, rule = self.inquiry, "The blur is a Gaussian of width sigma, on each channel"
        if not inquiry.has("sigma"):
            inquiry.variant["blur"] = "none"
            return
        found = []
        for sigma in SIGMAS:
            scenes = (
                self.case(
                    probes.noise(seed, *((9, 11) if seed % 2 else (11, 9))),
                    (13, 29)[seed // 2 % 2],
                    sigma=sigma,
                )
                for seed in range(200)
            )
            first = list(itertools.islice(scenes, 4))
            reaches = range(round(4 * sigma) + 1, 1, -1)
            stages = (False,) if self.model.feature.space is RGB else (False, True)
            blurs = [Blur(*choice) for choice in itertools.product(reaches, BORDERS, PRECISIONS, stages)]
            self.fit((self.model._replace(blur=blur) for blur in [*blurs, Blur(0, "Pillow")]), first)
            cases = self.clear(scenes, 12)
            if misses := sum(bool(self.judge(case, inquiry.ask(case))) for case in cases):
                if misses > len(cases) * 3 // 4:
                    self.check(rule, cases)
                    return
                # A longer reach differs too little to show on a few pictures, so look again with more.
                self.fit((self.model._replace(blur=blur) for blur in blurs), cases)
                if misses := sum(bool(self.judge(case, inquiry.ask(case))) for case in cases):
                    inquiry.doubts.append(
                        f"Its blur is close to a Gaussian, but changes {misses} of {len(cases)} results. "
                        "It may work in 8 bits, or have a small bug: compare the blurred pictures."
                    )
                    return
            found.append(self.model.blur)
        inquiry.passed.append(rule)
        blur = found[0]
        inquiry.variant["blur"] = f"{BORDERS[blur.border]}; {blur.precision}" if blur.reach else "Pillow's"

    def check_large(self) -> None:
        photo = sample("coffee")[::10, ::12]
        if self.model.feature.space is RGB:  # elsewhere, so many edges always have a close call
            cases = self.clear((self.case(photo, k) for k in range(211, 311, 10)), 1)
            self.inquiry.check_at_scale("It is right on a small photo", cases, self.judge)
        image = np.full((258, 260), 100)
        image[2:6:2, :100:2], image[250::2, 100::2], image[100:108, 100:108] = 250, 250, 104
        many = image[-12:, 90:]
        for rule, part, k in ("more than 256 segments", many, 31), ("more than 65,536 pixels", image, 20_001):
            case = self.case(probes.picture(part), k)
            self.inquiry.check_at_scale(f"It is right with {rule}", [case], self.judge)


def _sizes(labels: np.ndarray) -> np.ndarray:
    """For each pixel, the size of its segment."""
    _, index, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return sizes[index].reshape(labels.shape)
