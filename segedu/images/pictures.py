"""Arrays that are pictures: gray or sRGB, with or without alpha."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from segedu.images.checks import check_size, common_mask, extremes, real_numbers, unmasked
from segedu.images.levels import WHITES, FullRange, Levels, blanked, narrow, on_white, to_levels, white_for
from segedu.images.raster import Mask, Raster

Conversion: TypeAlias = Callable[[Levels], tuple[Levels, tuple[str, ...]]]  # gives new levels, and notes

OVERSHOOT = 1e-3  # how far outside 0..1 a rounding error may carry a float
OR_MEASUREMENTS = "if it is no picture, pass segedu.measurements(image)"


def checked_picture(image: object) -> np.ndarray:
    """Return `image` as an H×W×C array with 1 to 4 channels. No value is read yet."""
    array = real_numbers(image)
    if array.ndim == 3 and array.shape[2] > 4:
        fix = (
            "seems to have its channels first; put them last with np.moveaxis(image, 0, -1)"
            if len(array) <= 4
            else "is a volume or has over 4 channels; pass one slice, such as image[0]"
        )
        axis = int(np.argmin(array.shape))
        raise ValueError(
            f"image of shape {array.shape} {fix}, or if it holds bands, "
            f"pass segedu.measurements(image, channel_axis={axis})"
        )
    check_size(*array.shape[:2])
    return np.atleast_3d(image if isinstance(image, np.ma.MaskedArray | FullRange) else array)


def from_picture(array: np.ndarray, mask: Mask | None = None) -> Raster:
    """Convert a `checked_picture`."""
    is_known = isinstance(array, FullRange) and array.dtype.name in ("uint8", "uint16")
    white = np.iinfo(array.dtype).max if is_known else None
    mask, color, alpha = common_mask(mask, unmasked(array)), np.asarray(array), None
    if color.shape[2] in (2, 4):
        color, alpha = color[..., :-1], alpha_levels(color[..., -1:], mask, white)
        mask = common_mask(mask, alpha[..., 0] > 0)
    return from_channels(color, alpha, mask, white)


def from_channels(
    color: np.ndarray,
    alpha: Levels | None,
    mask: Mask | None,
    white: float | None,
    conversions: Sequence[Conversion] = (),
) -> Raster:
    """Convert gray or RGB values and their alpha. The mask already leaves out the clear pixels."""
    levels, white, reading = srgb_levels(color, mask, white, conversions)
    if alpha is not None and extremes(alpha, mask)[0] < np.iinfo(alpha.dtype).max:
        levels, reading = on_white(levels, alpha), (*reading, "translucent pixels on white")
    levels = blanked(levels, mask, np.iinfo(levels.dtype).max)

    if levels.shape[2] == 1:
        levels = np.concatenate([levels] * 3, axis=2, out=np.empty((*levels.shape[:2], 3), levels.dtype))
    elif np.may_share_memory(levels, color):
        levels = levels.copy()
    return Raster(np.require(levels, requirements=["C", "W"]), mask, reading, value_range=(0, white))


def srgb_levels(
    color: np.ndarray, mask: Mask | None, white: float | None, conversions: Sequence[Conversion]
) -> tuple[Levels, float, tuple[str, ...]]:
    """The levels of the values inside the mask, after any conversions that their file asks for.

    Also the value that was taken for white, and notes on whatever was not plain.
    """
    color = blanked(color, mask, 0)
    white = checked_white(color, white)
    levels, reading = to_levels(color, 0, white), depth_notes(color.dtype, white)
    for convert in conversions:
        converted, notes = convert(levels)
        levels, reading = narrow(converted), (*reading, *notes)
    return levels, white, reading


def checked_white(color: np.ndarray, white: float | None) -> float:
    """The value that is white: the given one, or else what the values' type and size suggest."""
    if color.dtype == np.uint8 and white in (None, 255) and color[0, 0, 0] > 1:  # spares most photos a pass
        return 255
    low, high = extremes(color, None)
    if white is not None:
        if not -white * OVERSHOOT <= low <= high <= white * (1 + OVERSHOOT):
            raise ValueError(
                f"image has values from {low:g} to {high:g}, but white is {white:g} and black is 0"
            )
        return white
    if color.dtype.kind in "bf":
        check_floats(low, high)
        return 1
    check_integers(low, high)
    if high > 255 and narrow(color.astype(np.uint16, copy=False)).dtype == np.uint8:
        return 257 * white_for(high / 257)  # an 8-bit picture, stored in 16
    return white_for(high) if high else 255


def depth_notes(dtype: np.dtype, white: float) -> tuple[str, ...]:
    if dtype.kind in "bf":
        return () if white == 1 else (f"white is {white:g}",)
    if white == 255 and dtype.name != "uint16":
        return ()
    bits = int(white).bit_length()
    return (f"{bits}-bit" if white == 2**bits - 1 else f"white is {white:g}",)


def alpha_levels(alpha: np.ndarray, mask: Mask | None, opaque: float | None) -> Levels:
    """The levels of the last channel. Unless `opaque` is known, it must look like alpha."""
    if opaque is None and (opaque := opaque_value(alpha, mask)) is None:
        raise ValueError(
            "the last channel of this image could be alpha or another band. For a band, pass "
            "segedu.measurements(image); for alpha, pass PIL.Image.fromarray(image) or the image's file"
        )
    return to_levels(blanked(alpha, mask, 0), 0, opaque)


def opaque_value(alpha: np.ndarray, mask: Mask | None = None) -> float | None:
    """What opaque is, if some pixel is opaque and at least half are opaque or clear. Otherwise None."""
    values = alpha if mask is None else alpha[mask]
    low, high = float(values.min()), float(values.max())
    if not (low >= 0 and high in ((1,) if alpha.dtype.kind == "f" else WHITES)):
        return None
    return high if 2 * np.count_nonzero((values == 0) | (values == values.max())) >= values.size else None


def check_floats(low: float, high: float) -> None:
    """Accept floats in 0..1, give or take a rounding error."""
    if not np.isfinite([low, high]).all():
        raise ValueError(
            "image contains NaN or infinity; leave those pixels out with np.ma.masked_invalid(image), "
            f"or replace them with np.nan_to_num(image, posinf=1, neginf=0); {OR_MEASUREMENTS}"
        )
    if low < -OVERSHOOT:
        raise ValueError(
            f"image has negative values (down to {low:g}) but floats must be in 0..1; "
            f"rescale it, or use image.clip(0, 1); {OR_MEASUREMENTS}"
        )
    if high > 1 + OVERSHOOT:
        if high < 2:
            fix = "use image.clip(0, 1)"
        elif high < 256:
            fix = "if they are in 0..255, pass image / 255"
        else:
            fix = "divide by the value of white, as in image / image.max()"
        raise ValueError(
            f"image has values up to {high:g} but floats must be in 0..1; {fix}; {OR_MEASUREMENTS}"
        )


def check_integers(low: float, high: float) -> None:
    """Accept integers of up to 16 bits."""
    if low < 0:
        raise ValueError(
            f"image has negative values (down to {low:.0f}) but black is 0; "
            f"rescale it, or use image.clip(0); {OR_MEASUREMENTS}"
        )
    if high > WHITES[-1]:
        raise ValueError(
            f"image has values up to {high:.0f}, which take over 16 bits; "
            f"divide by the value of white; {OR_MEASUREMENTS}"
        )
