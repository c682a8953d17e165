"""What a file holds, in one form for every format, and whether that is a picture or measurements."""

from dataclasses import dataclass, replace

import numpy as np

from segedu.images.bands import Measurements
from segedu.images.checks import common_mask, extremes
from segedu.images.levels import (
    WHITES,
    FullRange,
    Levels,
    blanked,
    narrow,
    on_white,
    same_depth,
    to_levels,
    unmistakable,
)
from segedu.images.pictures import OVERSHOOT, Conversion, from_channels, opaque_value, srgb_levels
from segedu.images.raster import Mask, Raster


@dataclass(frozen=True, eq=False)
class Stored:
    """The decoded numbers of one page, and what the file says about them."""

    values: np.ndarray  # H×W×C: gray, RGB or bands
    alpha: np.ndarray | None = None  # H×W×1
    white: float | None = None  # None leaves the depth to the values
    opaque: float | None = None  # None leaves that to the values and their type
    conversions: tuple[Conversion, ...] = ()  # the steps from a picture's levels to sRGB
    has_bands: bool = False  # the channels are not colors, whatever their values
    no_data: float | None = None  # the value that stands for a missing one
    mask: Mask | None = None
    reading: tuple[str, ...] = ()

    def noting(self, *notes: str) -> "Stored":
        return replace(self, reading=(*self.reading, *notes))

    def upright(self, orientation: object) -> "Stored":
        """Turn it as an EXIF or TIFF orientation says."""
        alpha, mask = (
            part if part is None else turned(part, orientation) for part in (self.alpha, self.mask)
        )
        return replace(self, values=turned(self.values, orientation), alpha=alpha, mask=mask)


def turned(array: np.ndarray, orientation: object) -> np.ndarray:
    """A view of `array` that is upright. Only the orientations 2 to 8 mean anything."""
    if orientation in (5, 6, 7, 8):
        array = array.swapaxes(0, 1)
    return array[:: -1 if orientation in (3, 4, 7, 8) else 1, :: -1 if orientation in (2, 3, 6, 7) else 1]


def split_alpha(channels: np.ndarray) -> Stored:
    """Gray or RGB values, with or without alpha after them."""
    channels = np.atleast_3d(channels)
    return Stored(channels[..., :-1], channels[..., -1:]) if channels.shape[2] in (2, 4) else Stored(channels)


def is_picture(stored: Stored) -> bool:
    """Whether the values are gray or RGB, between black and a usual white."""
    if stored.has_bands:
        return False
    if stored.values.dtype.name in ("bool", "uint8", "uint16"):
        return True
    low, high = extremes(stored.values, _inside(stored))
    if stored.values.dtype.kind == "f":
        return low >= -OVERSHOOT and high <= 1 + OVERSHOOT
    return low >= 0 and high <= WHITES[-1]


def as_measured(stored: Stored, value_range: tuple[float, float] | None = None) -> Measurements:
    """The file's own numbers. What it calls alpha is one more band, unless it looks like alpha."""
    values, mask = stored.values, stored.mask
    if stored.alpha is not None and opaque_value(stored.alpha) is None:
        values = np.dstack([values, stored.alpha])
    elif stored.alpha is not None:
        mask = common_mask(mask, stored.alpha[..., 0] > 0)
    if stored.no_data is not None:
        mask = common_mask(mask, (values != stored.no_data).all(axis=2))
    values = np.require(values, requirements=["C", "W"])
    if mask is not None:
        values = np.ma.masked_array(values, np.repeat(~mask[..., None], values.shape[2], axis=2))
    return Measurements(values, value_range, stored.reading)


def picture_raster(stored: Stored, mask: Mask | None, white: float | None) -> Raster:
    if (n_bands := stored.values.shape[2]) not in (1, 3):
        raise ValueError(f"only gray and RGB have a white, and this has {n_bands} bands; give it a range")
    mask = common_mask(mask, _inside(stored))
    alpha = None if stored.alpha is None else _alpha_levels(stored, mask)
    raster = from_channels(stored.values, alpha, mask, white or stored.white, stored.conversions)
    return replace(raster, reading=(*stored.reading, *raster.reading))


def picture_array(stored: Stored) -> Levels:
    """An array that is read as the file is. Integers keep their values if nothing has to be done to them."""
    color, mask = stored.values, _inside(stored)
    alpha = None if stored.alpha is None else _alpha_levels(stored, mask)
    # Alpha is kept only beside clear pixels, and only if it will be recognized in an array.
    if alpha is not None and (mask is None or opaque_value(alpha) != np.iinfo(alpha.dtype).max):
        to_blend, alpha = alpha if extremes(alpha, mask)[0] < np.iinfo(alpha.dtype).max else None, None
    else:
        to_blend = None

    if color.dtype.kind in "iu" and not (stored.white or stored.conversions) and to_blend is None:
        return _with_alpha(_unsigned(color, mask), alpha, mask)
    color = srgb_levels(color, mask, stored.white, stored.conversions)[0]
    color = color if to_blend is None else on_white(color, to_blend)
    array = _with_alpha(color, alpha, mask)
    # Any dark part of 16-bit levels, once cropped or masked, would pass for 12 or 14 bits.
    is_marked = array.dtype == np.uint16 or isinstance(unmistakable(blanked(color, mask, 0)), FullRange)
    return array.view(FullRange) if is_marked else array


def _inside(stored: Stored) -> Mask | None:
    """The pixels that a picture has. Pure red is one of them even if 0 stands for no data."""
    has_data = None if stored.no_data is None else (stored.values != stored.no_data).any(axis=2)
    return common_mask(stored.mask, has_data, None if stored.alpha is None else stored.alpha[..., 0] > 0)


def _alpha_levels(stored: Stored, mask: Mask | None) -> Levels:
    assert stored.alpha is not None
    return to_levels(
        blanked(stored.alpha, mask, 0), 0, stored.opaque or opaque_of(stored.values, stored.alpha)
    )


def opaque_of(color: np.ndarray, alpha: np.ndarray) -> float:
    """What opaque is: the type's largest value, unless the color and the alpha both use fewer bits."""
    if alpha.dtype.kind in "bf":
        return 1
    seeming = None if alpha.dtype == np.uint8 else opaque_value(alpha)
    return seeming if seeming and (seeming == 1 or color.max() <= seeming) else np.iinfo(alpha.dtype).max


def _unsigned(color: np.ndarray, mask: Mask | None) -> Levels:
    if color.dtype.name in ("uint8", "uint16"):
        return color.astype(color.dtype.name, copy=False)
    color = blanked(color, mask, 0)
    return color.astype(np.uint8 if color.max() <= 255 else np.uint16)


def _with_alpha(color: Levels, alpha: Levels | None, mask: Mask | None) -> Levels:
    if mask is None:
        return np.require(color[..., 0] if color.shape[2] == 1 else color, requirements=["C", "W"])
    alpha = mask[..., None] * np.uint8(255) if alpha is None else narrow(alpha)
    return np.ascontiguousarray(np.dstack(same_depth(color, alpha)))
