"""The ways in which right programs describe a pixel's color. Each takes R, G, B in 0..255."""

import colorsys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from segedu.color.reference import linear_to_lab, to_linear


class Space(NamedTuple):
    name: str
    convert: Callable[[np.ndarray], np.ndarray]
    slack: float  # how far its constants and rounding can move a distance, from one program to another

    def __call__(self, image: np.ndarray | None) -> np.ndarray:
        return self.convert(np.asarray(image, np.float64))


def lab(rgb: np.ndarray) -> np.ndarray:
    return np.stack(linear_to_lab(*np.moveaxis(to_linear(rgb / 255), -1, 0)), axis=-1)


def gray(name: str, *weights: float) -> Space:
    return Space(name, lambda rgb: (rgb * weights).sum(axis=-1, keepdims=True), 0.05)


def hsv(rgb: np.ndarray) -> np.ndarray:
    return np.apply_along_axis(lambda pixel: colorsys.rgb_to_hsv(*pixel), -1, rgb / 255)


RGB = Space("RGB", lambda rgb: rgb, 5e-4)
LAB = Space("CIELAB", lab, 0.05)
LAB_8BIT = Space("8-bit CIELAB, with L* in 0..255", lambda rgb: np.rint(lab(rgb) * (2.55, 1, 1)), 1.0)
LUMINANCE = gray("luminance", 0.299, 0.587, 0.114)
GRAYS = (
    LUMINANCE,
    gray("luminance (Rec. 709)", 0.2126, 0.7152, 0.0722),
    gray("luminance (0.3, 0.59, 0.11)", 0.3, 0.59, 0.11),
    gray("the mean of R, G and B", 1 / 3, 1 / 3, 1 / 3),
    Space("luminance, rounded", lambda rgb: np.rint(LUMINANCE(rgb)), 0.05),
    Space("luminance, rounded down", lambda rgb: np.floor(LUMINANCE(rgb)), 0.05),
)
YCBCR = Space(
    "YCbCr", lambda rgb: np.dstack([y := LUMINANCE(rgb), (rgb[..., ::2] - y) * (0.713, 0.564)]), 1.0
)
