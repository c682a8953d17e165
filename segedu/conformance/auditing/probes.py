"""Pictures that look random, and are the same on every run."""

import math

import numpy as np

from segedu.mistakes.scattering import scatter


def uniform(seed: int, *shape: int) -> np.ndarray:
    """Numbers in 0..1."""
    return (scatter(np.arange(math.prod(shape), dtype=np.uint64) + (seed << 32), 0).reshape(shape) + 1) / 2


def picture(levels: np.ndarray) -> np.ndarray:
    """H×W×3 uint8, from levels of gray or of color."""
    values = np.atleast_3d(np.clip(levels, 0, 255))
    return np.broadcast_to(values, (*values.shape[:2], 3)).astype(np.uint8)


def noise(seed: int, height: int, width: int, channels: int = 3, span: float = 256) -> np.ndarray:
    return picture(uniform(seed, height, width, channels) * span)


def pairs(seed: int, height: int, width: int) -> np.ndarray:
    """Side by side, two pixels are alike. Each such pair is far from all the pairs around it."""
    y, x = np.indices((height, width // 2, 1))[:2]
    left = 30 + 65 * (2 * (y % 2) + x % 2) + 30 * (uniform(seed, height, width // 2, 3) - 0.5)
    right = left + 28 * (uniform(seed + 500, height, width // 2, 3) - 0.5)
    return picture(np.concatenate([left, right], axis=2).reshape(height, width, 3))


def waves(seed: int, height: int, width: int, length: float, channels: int = 3) -> np.ndarray:
    """Smooth hills in 0..1, about `length` pixels from one to the next."""
    y, x = np.indices((height, width))[..., None, None]
    angle, phase, pace = uniform(seed, 3, channels, 4)
    along = y * np.sin(2 * np.pi * angle) + x * np.cos(2 * np.pi * angle)
    hills = np.sin(2 * np.pi * (along * (0.6 + 0.8 * pace) / length + phase)).sum(axis=-1)
    return (hills - hills.min()) / np.ptp(hills)


def terrain(seed: int, height: int, width: int, channels: int = 3) -> np.ndarray:
    """Hills that are smooth in some places and rough in others, as a photo is."""
    roughness = 110 * waves(seed + 1000, height, width, 11, 1) ** 2 + 4
    grain = uniform(seed + 2000, height, width, channels) - 0.5
    return picture(30 + 200 * waves(seed, height, width, 16, channels) + roughness * grain)
