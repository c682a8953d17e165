"""Comparing two saved label maps, and noticing when one is merely laid out differently."""

from typing import Any, NamedTuple

import numpy as np

from segedu.evaluation.partitions import Pairing, first_regrouped, pair_up, percent
from segedu.segmentation.reference import Labels

CONVINCING = 0.9  # another layout is worth a mention if it agrees this well, and mends most differences


class Comparison(NamedTuple):
    first: Labels
    second: Labels
    pairing: Pairing | None  # None if the shapes differ
    hint: str  # what another layout of the second map would give
    transposed: bool

    @property
    def verdict(self) -> str:
        if not self.pairing or self.pairing.agreement < 1:
            return "different"
        return "identical" if np.array_equal(self.first, self.second) else "renumbered"

    def as_dict(self) -> dict[str, Any]:
        maps, place = (self.first, self.second), None
        if self.pairing and self.verdict == "different":
            index, witness, together = first_regrouped(*maps)
            pixel, other = (divmod(number, self.first.shape[1]) for number in (index, witness))
            labels = [int(labels[pixel]) for labels in maps]
            place = {"pixel": pixel, "labels": labels, "with": other, "together_in": "A" if together else "B"}
        return {
            "verdict": self.verdict,
            "shapes": [labels.shape for labels in maps],
            "n_segments": [len(np.unique(labels)) for labels in maps],
            "agreement": self.pairing and self.pairing.agreement,
            "n_different": self.pairing and int(self.pairing.differs.sum()),
            "first_difference": place,
            "transposed": self.transposed,
            "hint": self.hint,
        }


def compare(a: Labels, b: Labels) -> Comparison:
    """Compare two H×W maps regardless of their numbering.

    >>> a = np.array([[0, 0, 1], [0, 2, 1]])
    >>> compare(a, a + 1).verdict, compare(a, a.T).transposed
    ('renumbered', True)
    """
    pairing = pair_up(a, b) if a.shape == b.shape else None
    if pairing and pairing.agreement == 1:
        return Comparison(a, b, pairing, "", False)
    shares: dict[str, float] = {}
    for name, kept, suspect in (("B", a, b), ("A", b, a)):
        for words, mended in _layouts(suspect, kept.shape, name).items():
            if mended.shape == kept.shape:
                shares[words] = max(shares.get(words, 0), pair_up(kept, mended).agreement)
    best = max(shares, key=shares.__getitem__, default="")
    if not best or (pairing and shares[best] < max(CONVINCING, 1 - (1 - pairing.agreement) / 10)):
        return Comparison(a, b, pairing, "", False)
    outcome = "the partitions are the same" if shares[best] == 1 else f"{percent(shares[best])} agrees"
    return Comparison(a, b, pairing, f"{best}: allowing for that, {outcome}", "transposed" in best)


def _layouts(labels: Labels, shape: tuple[int, ...], name: str) -> dict[str, Labels]:
    """What a map would be after each common mishap is undone. In a tie the first wins."""
    layouts = {"one looks transposed": labels.T, "one looks upside down": labels[::-1]} if name == "B" else {}
    if labels.size == shape[0] * shape[1]:
        if name == "B" and labels.shape != shape:
            layouts["one has the same pixels in rows of another length"] = labels.reshape(shape)
        layouts["the pixels seem to run row by row in one and column by column in the other"] = (
            labels.reshape(shape[::-1]).T
        )
    layouts[f"{name} seems to start with a header of numbers"] = labels[1:]
    layouts[f"{name} seems to start with a column of row numbers"] = labels[:, 1:]
    layouts[f"{name} seems to have a header and row names made of numbers"] = labels[1:, 1:]
    return layouts
