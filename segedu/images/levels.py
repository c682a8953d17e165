"""From numbers to 8-bit or 16-bit levels. A result may be the argument, or a view of it."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Levels: TypeAlias = NDArray[np.uint8 | np.uint16]  # 0 is black and the type's largest value is white

WHITES = tuple(2**bits - 1 for bits in (1, 8, 10, 12, 14, 16))


class FullRange(np.ndarray):
    """Levels of a known depth: white is their type's largest value, however dark they are.

    Slices and copies remember that. Arithmetic gives a plain array, since it may change what white is.
    """

    def __array_wrap__(self, array: np.ndarray, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array.view(np.ndarray)


def unmistakable(levels: Levels) -> Levels:
    """`levels`, marked as `FullRange` if they would otherwise be taken for a picture of fewer bits."""
    is_dark = 0 < levels.max() <= (1 if levels.dtype == np.uint8 else WHITES[-2])
    return levels.view(FullRange) if is_dark else levels


def white_for(highest: float) -> int:
    """White for integers up to `highest`: that of the fewest usual bits that hold them."""
    return next(white for white in WHITES if highest <= white)


def strips(array: np.ndarray) -> Iterator[slice]:
    """Yield slices of a few rows each, so that temporary arrays stay small enough for the CPU's cache."""
    rows = max(1, 2**16 // array[0].size)
    return (slice(top, top + rows) for top in range(0, len(array), rows))


def to_levels(array: np.ndarray, black: float, white: float) -> Levels:
    """Scale `array` to levels of the fewest bits that hold it. Values beyond black or white are clipped."""
    if array.dtype.name in ("uint8", "uint16") and (black, white) == (0, np.iinfo(array.dtype).max):
        return narrow(array.astype(array.dtype.name, copy=False))  # the name holds for either byte order
    if array.dtype.kind in "biu" and black == 0 and white in (1, 255):
        return (array > 0) * np.uint8(255) if white == 1 else array.clip(0, 255).astype(np.uint8)
    if array.dtype.name == "float16" and (black, white) == (0, 1):
        # float16 is too coarse for u / 255 to round to u * 257, so see whether that is what it holds.
        levels = quantize(array, black, white, np.uint8)
        if np.array_equal((np.arange(256) / 255).astype(np.float16)[levels], array):
            return levels
    return narrow(quantize(array, black, white, np.uint16))


def quantize(array: np.ndarray, black: float, white: float, dtype: type[np.uint8 | np.uint16]) -> Levels:
    """Round to the nearest level, in float64 so that the array's own precision plays no part."""
    levels, top = np.empty(array.shape, dtype), np.iinfo(dtype).max
    for rows in strips(array):
        part = array[rows].astype(np.float64).clip(black, white)
        part -= black
        part /= white - black
        part *= top
        levels[rows] = np.rint(part, out=part)
    return levels


def narrow(levels: Levels) -> Levels:
    """Return 16-bit levels as 8-bit if nothing is lost, that is, if all are multiples of 257."""
    if levels.dtype == np.uint8:
        return levels
    narrowed = np.empty(levels.shape, np.uint8)
    for rows in strips(levels):
        narrowed[rows] = levels[rows] >> 8
        if not np.array_equal(narrowed[rows] * np.uint16(257), levels[rows]):
            return levels
    return narrowed


def blanked(values: np.ndarray, mask: np.ndarray | None, blank: float) -> np.ndarray:
    """H×W×C `values` with `blank` outside the mask."""
    if mask is None:
        return values
    values = values.copy()
    np.copyto(values, values.dtype.type(blank), where=np.repeat(~mask[..., None], values.shape[2], axis=2))
    return values


def same_depth(color: Levels, alpha: Levels) -> tuple[Levels, ...]:
    """Both at 16 bits if either is."""
    if color.dtype == alpha.dtype:
        return color, alpha
    return tuple(part * np.uint16(257) if part.dtype == np.uint8 else part for part in (color, alpha))


def on_white(color: Levels, alpha: Levels) -> Levels:
    """Composite H×W×C color on white, with H×W×1 alpha."""
    color, alpha = same_depth(color, alpha)
    white = np.iinfo(color.dtype).max
    blended = np.empty(color.shape, color.dtype)
    for rows in strips(color):
        # Alpha scales the distance from white. `white` is odd, so the rounding never meets a tie.
        ink = (white - color[rows].astype(np.uint32)) * alpha[rows]
        blended[rows] = white - (ink + white // 2) // white
    return narrow(blended)


def is_gray(pixels: Levels) -> bool:
    """Tell whether the red, green and blue of H×W×3 levels are equal at every pixel.

    >>> is_gray(np.uint8([[[51, 51, 51]]])), is_gray(np.uint8([[[255, 0, 0]]]))
    (True, False)
    """
    red, green, blue = pixels.transpose(2, 0, 1)
    return all((red[rows] == green[rows]).all() and (red[rows] == blue[rows]).all() for rows in strips(red))


def to_8bit(pixels: Levels) -> NDArray[np.uint8]:
    """Return a new uint8 array of the nearest 8-bit levels, for display.

    >>> to_8bit(np.uint16([[0, 16384, 65535]])).tolist()
    [[0, 64, 255]]
    """
    if pixels.dtype == np.uint8:
        return np.array(pixels)
    rounded = np.empty(pixels.shape, np.uint8)
    for rows in strips(pixels):
        rounded[rows] = (pixels[rows].astype(np.uint32) + 128) // 257
    return rounded
