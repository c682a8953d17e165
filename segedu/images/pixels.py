"""From whatever a user passes as an image to a `Raster`."""

from dataclasses import replace
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from segedu.images.bands import LIMIT, Measurements, checked_range, from_measurements
from segedu.images.checks import checked_mask, common_mask
from segedu.images.files import read_stored
from segedu.images.levels import Levels, blanked, narrow
from segedu.images.opening import Source, errors_naming, is_source
from segedu.images.pictures import checked_picture, from_picture
from segedu.images.raster import Mask, Raster
from segedu.images.stored import as_measured, is_picture, picture_raster
from segedu.runtime import checks

ImageLike: TypeAlias = ArrayLike | Source | Measurements | Raster
MaskLike: TypeAlias = ArrayLike | Source | None
Pixels: TypeAlias = Levels  # H×W×3 sRGB, as `as_pixels` returns it


def as_raster(image: ImageLike, mask: MaskLike = None) -> Raster:
    """Check an image and convert it, so that one picture gives one result however it is stored.

    Parameters
    ----------
    image : array, nested lists, path, open binary file, Pillow image or measurements
    mask : H×W bools, or a file that is white inside, optional

    Raises
    ------
    ValueError, TypeError, OSError
        If `image` is not an image. The message names the cause and the fix.

    Examples
    --------
    >>> raster = as_raster([[0, 819, 70000]], mask=[[True, True, False]])
    >>> raster.levels[..., 0].tolist(), raster.notes
    ([[0, 52466, 65535]], ('10-bit', '33% outside'))
    """
    if is_source(image):
        return read_raster(image, mask=mask)  # type: ignore[arg-type]
    if isinstance(image, Raster):
        return image if mask is None else _within(image, as_mask(mask, image.shape))
    if isinstance(image, Measurements):
        return from_measurements(image, as_mask(mask, image.shape))
    array = checked_picture(image)
    return from_picture(array, as_mask(mask, array.shape))


def read_raster(
    source: Source,
    *,
    mask: MaskLike = None,
    page: int | None = None,
    white: float | None = None,
    value_range: tuple[float, float] | None = None,
    as_measurements: bool = False,
) -> Raster:
    """Read a file as a picture or as measurements, whichever it holds unless an argument says otherwise.

    Parameters
    ----------
    source : path, open binary file or Pillow image
    mask : H×W bools, or a file that is white inside, optional
    page : int, optional
        Which page of a stack or frame of an animation, counted from 0.
    white : float, optional
        Read a picture in which this value is white.
    value_range : (low, high), optional
        Read measurements, and scale them by this range.
    as_measurements : bool
        Read measurements, and scale them by their own range.

    Examples
    --------
    >>> import io
    >>> read_raster(io.BytesIO(b"P2 2 1 4095  0 819")).reading
    ('12-bit',)
    """
    if value_range is not None:
        value_range, as_measurements = checked_range(value_range), True
    if white is not None:
        white = checks.number("white", white, 1 / LIMIT, LIMIT)
        if as_measurements:
            raise ValueError("a picture has a white and measurements have a range; ask for one or the other")
    stored = read_stored(source, page)
    inside = as_mask(mask, stored.values.shape)
    with errors_naming(source):
        if white is not None or (not as_measurements and is_picture(stored)):
            return picture_raster(stored, inside, white)
        return from_measurements(as_measured(stored, value_range), inside)


def as_pixels(image: ImageLike) -> Pixels:
    """The picture of an image: H×W×3, uint8 if 8 bits hold it exactly and otherwise uint16.

    >>> as_pixels([[0, 51]]).tolist() == as_pixels([[0.0, 0.2]]).tolist() == [[[0, 0, 0], [51, 51, 51]]]
    True
    """
    return as_raster(image).picture


def as_mask(mask: MaskLike, shape: tuple[int, ...]) -> Mask | None:
    """Check a mask for an image of this shape. In a file, inside is what is not clear, or else bright."""
    if is_source(mask):
        drawn = as_raster(mask)  # type: ignore[arg-type]
        brightness = drawn.levels.max(axis=2)
        mask = brightness > brightness.max() // 2 if drawn.mask is None else drawn.mask
    return None if mask is None else checked_mask(mask, shape)


def _within(raster: Raster, mask: Mask | None) -> Raster:
    """`raster` with more of it outside. Its depth or its range stays as it is."""
    mask = common_mask(raster.mask, mask)
    blank = np.iinfo(raster.levels.dtype).max if raster.is_picture else 0
    data = None if raster.data is None else blanked(raster.data, mask, 0)
    return replace(raster, levels=narrow(blanked(raster.levels, mask, blank)), mask=mask, data=data)
