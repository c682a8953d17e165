"""Disorder that is the same on every run, to stand for what a program leaves to chance."""

import numpy as np


def scatter(keys: np.ndarray, trial: int) -> np.ndarray:
    """A number in -1..1 for each key, always the same. An odd trial mirrors the one before it."""
    z = keys.astype(np.uint64) + np.uint64(1 + trial // 2 * 0x3779B97F4A7C15)
    for _ in range(3):
        z = (z ^ (z >> 31)) * np.uint64(0xBF58476D1CE4E5B9)
    return (z / 2.0**63 - 1) * (-1) ** trial
