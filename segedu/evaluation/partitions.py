"""Comparing two label maps, whatever numbers they use."""

import itertools
from typing import NamedTuple

import numpy as np

from segedu.segmentation.reference import Labels, renumber


class Pairing(NamedTuple):
    """The segments of two maps, paired off one to one, starting with the two that overlap most."""

    first: Labels  # numbered by first appearance
    second: Labels  # a paired segment has its partner's number, and any other a new one

    @property
    def differs(self) -> np.ndarray:
        return self.first != self.second

    @property
    def agreement(self) -> float:
        """The share of the pixels that lie in both segments of a pair: 1 only for the same partition."""
        return 1 - float(self.differs.mean())


def pair_up(first: Labels, second: Labels) -> Pairing:
    """Renumber two maps of one shape so that they can be compared pixel by pixel.

    >>> pair_up(np.array([5, 5, 5, 2]), np.array([1, 1, 0, 0])).agreement
    0.75
    """
    a, b = _numbered(first), _numbered(second)
    n_first, n_second = int(a.max()) + 1, int(b.max()) + 1
    overlaps, sizes = np.unique(a.astype(np.int64) * n_second + b, return_counts=True)
    in_first, in_second = np.divmod(overlaps[np.argsort(-sizes, kind="stable")], n_second)
    partners: dict[int, int] = {}
    taken = set()
    for one, other in zip(in_first.tolist(), in_second.tolist(), strict=True):
        if one not in taken and other not in partners:
            partners[other] = one
            taken.add(one)
    unused = itertools.count(n_first)
    numbers = np.array([partners[other] if other in partners else next(unused) for other in range(n_second)])
    return Pairing(a, numbers[b])


def first_regrouped(first: Labels, second: Labels) -> tuple[int, int, bool]:
    """The first pixel that has other company in the two maps, and an earlier pixel that shows it.

    The last value tells whether it is `first` that has those two together.
    """
    a, b = _numbered(first.ravel()), _numbered(second.ravel())
    index = int((a != b).argmax())
    together = bool(a[index] in a[:index])
    labels = a if together else b
    return index, int((labels == labels[index]).argmax()), together


def _numbered(labels: Labels) -> Labels:
    """By first appearance. Here -1 is a label like any other: a PNG, for one, stores it as 65535."""
    return renumber(labels.astype(np.int64) - (labels < 0))[0]


def percent(share: float) -> str:
    """Rounded down, so that only full agreement is 100%."""
    return f"{np.floor(round(share * 10_000, 9)) / 100:g}%"
