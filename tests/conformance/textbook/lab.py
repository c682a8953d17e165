from tests.conformance.textbook import rewritten

ALGORITHM = "lab"
SOURCE = """
import numpy as np

def lab(image):
    v = image / 255
    v = np.where(v > 0.04045, ((v + 0.055) / 1.055) ** 2.4, v / 12.92)
    matrix = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    t = v @ matrix.T / [0.95047, 1, 1.08883]
    x, y, z = np.moveaxis(np.where(t > 0.008856, t ** (1 / 3), 7.787 * t + 16 / 116), -1, 0)
    out = np.dstack([116 * y - 16, 500 * (x - y), 200 * (y - z)])
    return out
"""
VARIANTS = {
    "four digits": (),
    "float32": ("image / 255", "image.astype(np.float32) / 255", "return out", "return out.astype('f4')"),
    "old knee, short white": ("0.04045", "0.03928", "0.95047, 1, 1.08883", "0.95, 1, 1.089"),
    "guesses the range": ("image / 255", "image / 255 if image.max() > 1 else image"),
    "three digits": ("v @ matrix.T", "v @ matrix.round(3).T"),
    "bytes": ("return out", "return (out * [2.55, 1, 1] + [0, 128, 128]).astype(np.uint8)"),
}
BUGS = {
    "no gamma": ("((v + 0.055) / 1.055) ** 2.4, v / 12.92", "v, v"),
    "gamma 2.2": ("** 2.4", "** 2.2"),
    "divided by 256": ("/ 255", "/ 256"),
    "matrix transposed": ("matrix.T", "matrix"),
    "typo in the matrix": ("0.1192", "0.1129"),
    "D50 white, unadapted": ("0.95047, 1, 1.08883", "0.9642, 1, 0.8251"),
    "knee of the inverse": ("0.04045", "0.0031308"),
    "power 0.33": ("(1 / 3)", "0.33"),
    "integer offset": ("16 / 116", "16 // 116"),
    "cut to integers": ("return out", "return out.astype(int)"),
}
CORRECT, BUGGED = rewritten(SOURCE, "lab", VARIANTS), rewritten(SOURCE, "lab", BUGS)
