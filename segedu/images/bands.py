"""Arrays that are measurements: any real numbers, in one band or many."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import DTypeLike

from segedu.images.checks import check_size, common_mask, extremes, real_numbers, unmasked
from segedu.images.levels import blanked, narrow, to_levels
from segedu.images.raster import Mask, Raster, share
from segedu.runtime import checks
from segedu.runtime.spelling import encodable

LIMIT = 1e150  # squares of values up to this fit a float64


@dataclass(frozen=True, eq=False, repr=False)
class Measurements:
    """What `measurements` returns. ``np.asarray`` gives its values, H×W×bands."""

    values: np.ndarray  # may be a NumPy masked array
    value_range: tuple[float, float] | None = None
    reading: tuple[str, ...] = ()  # what was not plain about the file that they came from

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    def __getitem__(self, crop: slice | tuple[slice, ...]) -> "Measurements":
        """Crop them, or choose bands: ``data[:100, :100]``, ``data[:, :, [0, 3]]``."""
        if np.broadcast_to(False, self.shape)[crop].ndim < 3 and not _chooses_one_band(crop):
            raise IndexError("crop measurements with slices, as in data[:1]; data.values is their array")
        values = self.values[crop]
        return replace(self, values=bands_last(values, -1 if values.ndim == 3 else None))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self.values, dtype, copy=copy)

    def __repr__(self) -> str:
        return encodable(f"<Measurements of {self.shape[0]}×{self.shape[1]} pixels, {bands(self.shape[2])}>")


def bands_last(array: object, channel_axis: int | None) -> np.ndarray:
    """Check an array of measurements, and return it as H×W×bands. No value is read yet."""
    values = real_numbers(array)
    values = array if isinstance(array, np.ma.MaskedArray) else values
    if values.ndim == 3:
        values = np.moveaxis(values, _band_axis(values.shape, channel_axis), -1)
    elif channel_axis is not None:
        raise ValueError(f"an array of shape {values.shape} has no axis of bands; leave channel_axis out")
    check_size(*values.shape)
    return np.atleast_3d(values)


def from_measurements(given: Measurements, mask: Mask | None = None) -> Raster:
    data = np.asarray(given.values)
    mask = common_mask(mask, unmasked(given.values))
    low, high = extremes(data, mask)
    if math.isnan(low):
        mask = common_mask(mask, ~np.isnan(data).any(axis=2))
        low, high = extremes(data, mask)
    _check_precision(data.dtype, low, high)

    data = blanked(data, mask, 0).astype(data.dtype.newbyteorder("="), order="C", copy=mask is None)
    black, white = given.value_range or (low, high if high > low else low + max(1, abs(low)))
    reading = *given.reading, f"{bands(data.shape[2])} from {black:g} to {white:g}"
    if low < black or high > white:
        beyond = ((data < np.float64(black)) | (data > np.float64(white))).any(axis=2)
        n_clipped = np.count_nonzero(beyond if mask is None else beyond & mask)
        reading = *reading, f"{share(int(n_clipped), beyond.size)} clipped"
    levels = narrow(blanked(to_levels(data, black, white), mask, 0))
    return Raster(levels, mask, reading, data, (black, white))


def bands(count: int) -> str:
    return f"{count} band{'' if count == 1 else 's'}"


def _chooses_one_band(crop: object) -> bool:
    if not isinstance(crop, tuple) or not (len(crop) == 3 or crop[0] is ...):
        return False
    return all(part is ... or isinstance(part, slice) for part in crop[:-1])


def _check_precision(dtype: np.dtype, low: float, high: float) -> None:
    """Levels are computed in float64, which must be able to hold the values and to tell them apart."""
    if max(-low, high) > LIMIT:
        raise ValueError(
            f"the measurements run from {low:g} to {high:g}, beyond ±{LIMIT:g}; "
            "set such pixels to NaN to leave them out"
        )
    if dtype.kind in "iu" and max(-low, high) > max(2**53, (high - low) * 2**36):
        raise ValueError(f"the measurements are all close to {low:g}; subtract the least of them first")


def _band_axis(shape: tuple[int, ...], channel_axis: int | None) -> int:
    if channel_axis is not None:
        return checks.integer("channel_axis", channel_axis, -3, 2)
    if shape[2] > 4 and shape[2] >= min(shape[:2]):
        raise ValueError(
            f"say which axis of the shape {shape} holds the bands, with channel_axis=0 or channel_axis=-1; "
            "if it is a volume, pass one slice"
        )
    return -1


def checked_range(value_range: tuple[float, float]) -> tuple[float, float]:
    if np.shape(value_range) != (2,):
        raise TypeError(f"value_range must be a pair (low, high), not {value_range!r}")
    low, high = (checks.number("value_range", end, -LIMIT, LIMIT) for end in value_range)
    if low >= high:
        raise ValueError(f"value_range must go from low to high, not from {low:g} to {high:g}")
    return low, high
