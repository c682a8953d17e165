"""The height at which `merge_regions` stops by default. Costs are higher where more channels vary."""

import math

import numpy as np

from segedu.color.reference import rgb_to_lab
from segedu.images import Raster
from segedu.runtime.exact import ordered_sum, sixteenth_root
from segedu.segmentation.reference import means_by_label

GRAY_THRESHOLD, COLOR_THRESHOLD = 1.3, 1.8
GRAY, COLORED = 1.3, 1.7  # the `colorfulness` up to which, and from which, those apply
PER_BAND = 0.75  # what each band of measurements adds after the first
SMALL_IMAGE = 2**17  # pixels; below this, costs rise as superpixels grow too small to average out detail
STRONGEST_TINT, LIGHTNESS_STEP = 35, 2  # in CIELAB units
PALEST_TINT = 14  # a tint fades to this or less, toward black or toward white
N_SPOTS, SPOT_LENGTH = 1024, 16


def default_threshold(image: Raster) -> float:
    if image.is_picture:
        share = min(max((colorfulness(spots(image)) - GRAY) / (COLORED - GRAY), 0), 1)
        threshold = (1 - share) * GRAY_THRESHOLD + share * COLOR_THRESHOLD
    else:
        threshold = GRAY_THRESHOLD + PER_BAND * (varying_bands(spots(image)) - 1)
    return sixteenth_root(max(1.0, SMALL_IMAGE / image.n_inside)) * threshold


def spots(image: Raster) -> np.ndarray:
    """The levels at scattered places, each the mean of a few pixels in a row, which evens out noise."""
    pixels, length = image.inside(image.levels), min(SPOT_LENGTH, 1 + image.n_inside // N_SPOTS)
    golden = np.arange(N_SPOTS) * 40503 % 2**16  # steps of 0.618 line up with no image's width
    starts = golden * (len(pixels) - length + 1) >> 16
    totals = pixels.take(np.arange(length)[:, None] + starts, axis=0).sum(axis=0, dtype=np.int32)
    return ((totals + length // 2) // length).astype(pixels.dtype)


def colorfulness(pixels: np.ndarray) -> float:
    """The typical distance in a* and b* from the picture's tint, its mean color at the same lightness.

    A sepia photo or a yellowed scan is all tint, so its color tells nothing that its lightness does not.
    Color that is very strong, or that fades nowhere, is no tint.
    """
    lab = rgb_to_lab(pixels)
    color, step = lab[:, 1:], (lab[:, 0] / LIGHTNESS_STEP).astype(np.int32)
    tint = means_by_label(color, step, int(step.max()) + 1)[step]
    strength = np.sqrt(ordered_sum(np.square(tint)))
    tint *= STRONGEST_TINT / np.maximum(strength, STRONGEST_TINT)[:, None]
    distance = math.sqrt(ordered_sum(np.square(color - tint).ravel()) / len(color))
    return max(distance, float(strength.min()) - PALEST_TINT)


def varying_bands(pixels: np.ndarray) -> float:
    """The number of bands, each counted by its variance as a share of the largest."""
    values = pixels.astype(np.int64)
    variances = (len(values) * np.square(values).sum(axis=0) - np.square(values.sum(axis=0))).tolist()
    return sum(variances) / max(variances) if any(variances) else 1
