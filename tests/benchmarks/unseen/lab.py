"""sRGB to CIELAB under D65."""

from pathlib import Path

import numpy as np

ALGORITHM = "lab"


def textbook(image):
    """The four-digit matrix and the rounded CIE constants."""
    rgb = image / 255.0
    rgb = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    matrix = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    xyz = 100 * rgb @ matrix.T / [95.047, 100.0, 108.883]
    f = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    x, y, z = f[..., 0], f[..., 1], f[..., 2]
    return np.dstack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def from_primaries(image):
    """The matrix derived from the chromaticities, and the exact CIE constants."""
    primaries = np.array([[0.64, 0.30, 0.15], [0.33, 0.60, 0.06], [0.03, 0.10, 0.79]])
    white = np.array([0.3127, 0.3290, 0.3583]) / 0.3290
    c = image.astype(float) / 255
    linear = np.where(c <= 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4)
    t = linear @ (primaries * np.linalg.solve(primaries, white)).T / white
    d = 6 / 29
    fx, fy, fz = np.moveaxis(np.where(t > d**3, t ** (1 / 3), t / (3 * d**2) + 4 / 29), 2, 0)
    return np.dstack([116 * fy - 16, 500 * (fx - fy), 200 * (fy - fz)])


def table32(image):
    """Single precision, a lookup table for the gamma, and a separate formula for dark L."""
    v = np.arange(256) / 255
    table = np.where(v <= 0.04045, v / 12.92, ((v + 0.055) / 1.055) ** 2.4).astype(np.float32)
    r, g, b = np.moveaxis(table[image], 2, 0)
    x = (0.412453 * r + 0.357580 * g + 0.180423 * b) / 0.950456
    y = 0.212671 * r + 0.715160 * g + 0.072169 * b
    z = (0.019334 * r + 0.119193 * g + 0.950227 * b) / 1.088754
    fx, fy, fz = (np.where(t > 0.008856, np.cbrt(t), (903.3 * t + 16) / 116) for t in (x, y, z))
    lightness = np.where(y > 0.008856, 116 * fy - 16, 903.3 * y)
    return np.dstack([lightness, 500 * (fx - fy), 200 * (fy - fz)])


CORRECT = {f.__name__: f for f in (textbook, from_primaries, table32)}


# Bugs


def bug(parent, description, old, new):
    """Return `parent` rebuilt from the source above, with the only occurrence of `old` replaced."""
    source = Path(__file__).read_text(encoding="utf-8").partition("\n# Bugs\n")[0]
    assert source.count(old) == 1, old
    scope = {"__name__": __name__}
    exec(source.replace(old, new), scope)
    function = scope[parent.__name__]
    function.__doc__, function.parent = description, parent.__name__
    return function


BUGGED = {
    "no_gamma": bug(table32, "The sRGB values are taken as linear.", "table[image]", "v[image]"),
    "bgr": bug(table32, "The channels are read in OpenCV's order.", "r, g, b =", "b, g, r ="),
    "transposed": bug(textbook, "The matrix is applied from the wrong side.", "matrix.T", "matrix"),
    "d50_white": bug(
        textbook, "D50 white with the D65 matrix.", "95.047, 100.0, 108.883", "96.422, 100.0, 82.521"
    ),
    "integer_offset": bug(textbook, "16/116 is an integer division, as in C.", "16 / 116", "16 // 116"),
    "knee_not_cubed": bug(from_primaries, "The knee is at delta squared, not cubed.", "t > d**3", "t > d**2"),
    "divide_by_256": bug(from_primaries, "Scaled by 256, not 255.", "(float) / 255", "(float) / 256"),
}
