"""Why Felzenszwalb's algorithm joined two pixels, or kept them apart."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from segedu.graph.api import felzenszwalb
from segedu.graph.reference import Step
from segedu.images import ImageLike, as_raster
from segedu.runtime import checks
from segedu.runtime.spelling import encodable
from segedu.tracing.formulas import how_read, inequality, plain
from segedu.tracing.stepping import check_replayable, plan
from segedu.unionfind.reference import UnionFind

Pixel = tuple[int, int]  # row and column, from 0

FEW_EDGES = 200_000  # the reference is done with these before numba has loaded


@dataclass(frozen=True, repr=False)
class Explanation:
    """What `why` found. It shows itself as a few sentences.

    Attributes
    ----------
    joined : bool
        Whether the two pixels end in one region.
    step : Step or None
        The deciding edge, as `segedu.steps` gives it. None if no edge had a say.
    edge : pair of (row, column), or None
    index : int or None
        That edge's place among the steps, from 0.
    """

    joined: bool
    text: str
    step: Step | None = None
    edge: tuple[Pixel, Pixel] | None = None
    index: int | None = None

    @property
    def margin(self) -> float | None:
        """w − MInt of the deciding edge: above 0, it was too heavy by that much."""
        return None if self.step is None else float(self.step.weight) - float(self.step.mint)

    def __repr__(self) -> str:
        return encodable(self.text)


def why(image: ImageLike, p: Pixel, q: Pixel, k: float = 300, **settings: Any) -> Explanation:
    """Replay `felzenszwalb` to find the edge that joined two pixels, or the one that was refused.

    Parameters
    ----------
    image : array, path, Pillow image or measurements
    p, q : (row, column)
        Two pixels, counted from 0. They need not be neighbors.
    k, **settings
        As for `felzenszwalb`, with `mask`. The graph may have up to 5 million edges.

    Returns
    -------
    Explanation
        For pixels that stay apart, the edge is their own if they have one, and otherwise the
        lightest between their two regions. If those do not touch, it is the lightest out of p's.

    Examples
    --------
    >>> import segedu
    >>> segedu.why([[10, 12, 90]], (0, 1), (0, 2), k=20, sigma=0, min_size=0, feature="luminance")
    (0, 1) and (0, 2) end in different regions.
    Their own edge was refused, between components of 2 and 1 pixels:
    w = 78 > min(2 + 20/2, 0 + 20/1) = 12
    It was too heavy by 66.
    """
    raster = as_raster(image, settings.pop("mask", None))
    shape = raster.shape
    a, b = _node("p", p, shape), _node("q", q, shape)
    call = plan(felzenszwalb, raster, k, **settings)
    check_replayable(call.most_steps)
    for node in a, b:
        if raster.mask is not None and not raster.mask.flat[node]:
            return Explanation(False, f"{divmod(node, shape[1])} is outside the mask, so it is in no region.")
    if a == b:
        return Explanation(True, f"Both are the pixel {divmod(a, shape[1])}, so there is nothing to join.")
    settings.setdefault("backend", "reference" if call.most_steps <= FEW_EDGES else "auto")
    labels = felzenszwalb(raster, k, **settings).labels.ravel()
    joined = bool(labels[a] == labels[b])
    found = _joining(call.steps(), a, b, labels.size) if joined else _parting(call.steps(), a, b, labels)
    ending = "the same region" if joined else "different regions"
    opening = f"{divmod(a, shape[1])} and {divmod(b, shape[1])} end in {ending}."
    if found is None:
        return Explanation(False, f"{opening}\nNo edge of this graph leads out of the first one.")
    index, step = found
    edge = divmod(step.p, shape[1]), divmod(step.q, shape[1])
    event = f"{_subject(step, edge, a, b, labels)} {_outcome(step)}"
    lines = [opening, event, inequality(step, k), _margin(step)]
    lines += how_read(raster, settings.get("feature", "rgb"))
    return Explanation(joined, "\n".join(lines), step, edge, index)


def _node(name: str, pixel: Pixel, shape: tuple[int, int]) -> int:
    if np.shape(pixel) != (2,):
        raise TypeError(f"{name} must be a pixel's (row, column), not {pixel!r}")
    row = checks.integer(f"the row of {name}", pixel[0], 0, shape[0] - 1)
    return row * shape[1] + checks.integer(f"the column of {name}", pixel[1], 0, shape[1] - 1)


def _joining(steps: Iterable[Step], a: int, b: int, n: int) -> tuple[int, Step] | None:
    sets = UnionFind(n)
    for index, step in enumerate(steps):
        if step.verdict in ("merge", "small"):
            sets.union(step.p, step.q)
            if sets.find(a) == sets.find(b):
                return index, step
    return None


def _parting(steps: Iterable[Step], a: int, b: int, labels: np.ndarray) -> tuple[int, Step] | None:
    """Their own edge; failing that, the lightest between their regions; or else the lightest out of a's."""
    regions, between, outward = {labels[a], labels[b]}, None, None
    for index, step in enumerate(steps):
        if step.verdict != "refuse":
            continue
        if {step.p, step.q} == {a, b}:
            return index, step
        sides = {labels[step.p], labels[step.q]}
        if sides == regions:
            between = between or (index, step)
        elif labels[a] in sides and len(sides) == 2:
            outward = outward or (index, step)
    return between or outward


def _subject(step: Step, edge: tuple[Pixel, Pixel], a: int, b: int, labels: np.ndarray) -> str:
    ends = f"from {edge[0]} to {edge[1]}"
    if {step.p, step.q} == {a, b}:
        return "Their own edge"
    if step.verdict != "refuse":
        return f"The edge {ends}"
    if {labels[step.p], labels[step.q]} == {labels[a], labels[b]}:
        return f"The lightest edge between those regions, {ends},"
    return f"No edge links those regions. The lightest edge out of the first, {ends},"


def _outcome(step: Step) -> str:
    sizes = f"components of {step.sizes[0]:,} and {step.sizes[1]:,} pixels"
    if step.verdict == "refuse":
        return f"was refused, between {sizes}:"
    when = " in the sweep for min_size" if step.verdict == "small" else ""
    return f"joined them{when}, by merging {sizes}:"


def _margin(step: Step) -> str:
    gap = abs(float(step.weight) - float(step.mint))
    amount = plain(gap) if gap >= 1 else f"{gap:.2g}"
    if step.verdict == "small":
        return "That sweep ignores this test: a component under min_size merges across its lightest edge."
    return (
        f"It was too heavy by {amount}." if step.verdict == "refuse" else f"It passed with {amount} to spare."
    )
