"""Mistakes in reading pixels and converting color."""

from dataclasses import replace
from typing import Any

import numpy as np

from segedu.color import reference as color
from segedu.color.reference import Values
from segedu.images import Raster, as_raster
from segedu.mistakes.mistake import WITH_LAB, mistake
from segedu.mistakes.sandbox import Function
from segedu.runtime import exact


@mistake(as_raster, WITH_LAB, "Take each pixel's numbers as R, G, B. OpenCV keeps them as B, G, R.")
def bgr(right: Function, *args: Any) -> Raster:
    """Red and blue are swapped."""
    image = right(*args)
    return replace(image, levels=image.levels[..., ::-1])


@mistake(
    as_raster,
    ("slic_global", "slic", "felzenszwalb"),
    "The height comes first, and pixel p is at row p / width, column p % width.",
)
def width_and_height_swapped(right: Function, *args: Any) -> Raster:
    """The pixels are cut into rows as long as the image is high."""
    image = right(*args)
    return replace(image, levels=image.levels.reshape(*image.shape[::-1], 3))


@mistake(color.to_linear, WITH_LAB, "Undo sRGB's gamma on each channel before mixing them into X, Y and Z.")
def no_gamma(right: Function, v: Values) -> Values:
    """Stored values are used as if they were amounts of light."""
    return v


@mistake(
    color.to_linear, WITH_LAB, "Use v / 12.92 up to 0.04045, and ((v + 0.055) / 1.055) ^ 2.4 above that."
)
def plain_gamma(right: Function, v: Values) -> Values:
    """Gamma is a plain power of 2.2, not sRGB's curve."""
    return v**2.2


@mistake(color.linear_table, ("lab",), "Divide by the value of white: 255, or 65535.")
def divided_by_256(right: Function, dtype: np.dtype) -> Values:
    """Channels are divided by 256, so white falls short of 1."""
    n_levels = np.iinfo(dtype).max + 1
    return color.to_linear(np.arange(n_levels) / n_levels)


@mistake(exact.mix, WITH_LAB, "Divide X, Y and Z by those of D65 white, so that a gray has a* = b* = 0.")
def no_white_point(right: Function, weights: np.ndarray, *channels: Values) -> Values:
    """X, Y and Z go into the curve without being divided by white's."""
    white = dict(zip(color.RGB_TO_RELATIVE_XYZ[:, 0], color.WHITE, strict=True)).get(weights[0], 1)
    return white * right(weights, *channels)


@mistake(color.lab_curve, WITH_LAB, "At or below 216/24389, use the line 841/108 t + 4/29.")
def no_straight_segment(right: Function, t: Values) -> Values:
    """CIELAB's curve is a cube root even for the darkest colors."""
    return np.cbrt(t)


@mistake(color.lab_curve, WITH_LAB, "Write 4.0 / 29.0: between integers, 4 / 29 and 16 / 116 are 0.")
def integer_curve_offset(right: Function, t: Values) -> Values:
    """The straight part of CIELAB's curve lacks its offset of 4/29."""
    return np.where(t > color.KNEE, right(t), color.SLOPE * t)


@mistake(color.luminance, ("felzenszwalb",), "Weigh R, G and B by 0.298912, 0.586610 and 0.114478.")
def mean_for_luminance(right: Function, pixels: np.ndarray) -> Values:
    """Luminance is the plain mean of R, G and B."""
    return color.levels(pixels).mean(axis=-1)
