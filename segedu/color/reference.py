"""From sRGB to CIELAB and back, by the standard formulas, in float64.

stored value  →  amount of light  →  X, Y, Z relative to white  →  L*, a*, b*
"""

import functools

import numpy as np

from segedu.runtime.exact import (
    Triple,
    Values,
    cube_root,
    inverse,
    matrix_times,
    mix,
    ordered_sum,
    power_2_4,
    root_2_4,
)

RGB_TO_XYZ = np.array(
    [
        [0.4124564, 0.3575761, 0.1804375],
        [0.2126729, 0.7151522, 0.0721750],
        [0.0193339, 0.1191920, 0.9503041],
    ]
)
WHITE = ordered_sum(RGB_TO_XYZ)  # Xn, Yn, Zn: the rows' sums, which R = G = B = 1 gives. It is daylight, D65
RGB_TO_RELATIVE_XYZ = RGB_TO_XYZ / WHITE[:, None]  # this gives X/Xn, Y/Yn, Z/Zn
KNEE, SLOPE = 216 / 24389, 841 / 108  # (6/29)³ and (29/6)²/3


def to_linear(v: Values) -> Values:
    """Undo sRGB's gamma: a stored value in 0..1 becomes an amount of light."""
    return np.where(v <= 0.04045, v / 12.92, power_2_4((v + 0.055) / 1.055))


def lab_curve(t: Values) -> Values:
    """CIELAB's f: the eye's response to light is roughly a cube root, and a straight line near black."""
    return np.where(t > KNEE, cube_root(t), SLOPE * t + 4 / 29)


def linear_to_lab(r: Values, g: Values, b: Values) -> Triple:
    """Amounts of red, green and blue light become L*, a* and b*."""
    x, y, z = matrix_times(RGB_TO_RELATIVE_XYZ, r, g, b)
    fx, fy, fz = lab_curve(x), lab_curve(y), lab_curve(z)
    return 116 * fy - 16, 500 * (fx - fy), 200 * (fy - fz)


@functools.cache
def linear_table(dtype: np.dtype) -> Values:
    """`to_linear` of every value that an 8-bit or 16-bit channel can hold."""
    white = np.iinfo(dtype).max
    return to_linear(np.arange(white + 1) / white)


def rgb_to_lab(pixels: np.ndarray) -> np.ndarray:
    """H×W×3 integers to H×W×3 L*, a*, b*."""
    light = linear_table(pixels.dtype)[pixels]  # to_linear(pixels / white), looked up
    return np.stack(linear_to_lab(light[..., 0], light[..., 1], light[..., 2]), axis=-1)


# The way back: the same steps, each undone, in reverse order.

RELATIVE_XYZ_TO_RGB = inverse(RGB_TO_RELATIVE_XYZ)


def inverse_lab_curve(f: Values) -> Values:
    return np.where(f > 6 / 29, f * f * f, (f - 4 / 29) / SLOPE)


def from_linear(light: Values) -> Values:
    """Apply sRGB's gamma."""
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * root_2_4(light) - 0.055)


def to_channel(light: Values) -> Values:
    """A stored value in 0..1. Light that a screen cannot give is clipped."""
    return np.where(light < 1, from_linear(np.maximum(light, 0)), 1)


def lab_to_channels(lightness: Values, a: Values, b: Values) -> Triple:
    fy = (lightness + 16) / 116
    x, y, z = inverse_lab_curve(fy + a / 500), inverse_lab_curve(fy), inverse_lab_curve(fy - b / 200)
    red, green, blue = matrix_times(RELATIVE_XYZ_TO_RGB, x, y, z)
    return to_channel(red), to_channel(green), to_channel(blue)


def lab_to_rgb(lab: np.ndarray) -> np.ndarray:
    """L*, a*, b* along the last axis to R, G, B in 0..1."""
    return np.stack(lab_to_channels(lab[..., 0], lab[..., 1], lab[..., 2]), axis=-1)


# Other ways to describe a pixel.

LUMINANCE = np.array([0.298912, 0.586610, 0.114478])


def levels(pixels: np.ndarray) -> np.ndarray:
    """Each channel on the scale 0..255, whatever the depth."""
    return pixels if pixels.dtype == np.uint8 else pixels / 257  # 65535 = 255 × 257


def luminance(pixels: np.ndarray) -> Values:
    """Brightness in 0..255."""
    r, g, b = (levels(pixels[..., channel]).astype(np.float64) for channel in range(3))
    return mix(LUMINANCE, r, g, b)


def bands(pixels: np.ndarray) -> np.ndarray:
    """Measurements have no color to convert. Each band is put on the scale of L*, 0..100."""
    return pixels / np.iinfo(pixels.dtype).max * 100


def colors(pixels: np.ndarray, space: str) -> np.ndarray:
    """The pixels in the space "lab", "rgb" or "bands"."""
    return {"lab": rgb_to_lab, "rgb": levels, "bands": bands}[space](pixels)
