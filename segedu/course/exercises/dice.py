"""Small random inputs made of friendly numbers, the same on every machine."""

import math
from typing import Any

import numpy as np

from segedu.runtime.random import SplitMix64


class Dice:
    def __init__(self, seed: int = 0) -> None:
        self.random = SplitMix64(seed)

    def integer(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return low + self.random.below(high - low + 1)

    def pick(self, *options: Any) -> Any:
        return options[self.random.below(len(options))]

    def integers(self, low: int, high: int, *shape: int) -> np.ndarray:
        return np.array([self.integer(low, high) for _ in range(math.prod(shape))], np.int64).reshape(shape)

    def floats(self, low: int, high: int, *shape: int) -> np.ndarray:
        """Whole numbers, which are easy to read and add up exactly."""
        return self.integers(low, high, *shape).astype(np.float64)

    def scale(self, size: int) -> float:
        """1 for small inputs; else a factor that shows up rounding to integers, or 9999 for infinity.

        It is a power of two, so a tie stays a tie in any precision.
        """
        return self.pick(1, 1, 0.25, 2**20) if size > 3 else 1

    def shuffled(self, n: int) -> np.ndarray:
        return np.argsort(self.integers(0, 2**30, n), kind="stable")

    def shape(self, size: int) -> tuple[int, int]:
        """A height and a width that differ, so that swapping them shows."""
        short = self.integer((size + 1) // 2, size)
        return self.pick((short, size + 1), (size + 1, short))

    def lab(self, *shape: int) -> np.ndarray:
        return np.stack([self.floats(0, 100, *shape), *self.floats(-60, 60, 2, *shape)], axis=-1)

    def label_map(self, height: int, width: int) -> np.ndarray:
        """Specks or patches of up to four labels, whose numbers leave gaps."""
        patch, numbers = self.pick(1, 1, 2, 3), self.shuffled(6)[: self.integer(2, 4)]
        coarse = self.integers(0, len(numbers) - 1, height // patch + 2, width // patch + 2)
        rows, columns = (np.indices((height, width)) + self.integers(0, patch - 1, 2, 1, 1)) // patch
        return numbers[coarse[rows, columns]]
