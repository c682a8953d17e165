"""From whatever a user passes as an image to a `Raster`."""

import os
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from segedu.images.bands import Measurements, from_measurements
from segedu.images.checks import checked_mask, common_mask
from segedu.images.files import Source, load_image
from segedu.images.levels import Levels, blanked
from segedu.images.pictures import checked_picture, from_picture
from segedu.images.raster import Mask, Raster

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
    ([[0, 52467, 65535]], ('10-bit', '33% outside'))
    """
    if is_source(image):
        image = load_image(image)  # type: ignore[arg-type]
    if isinstance(image, Raster):
        return image if mask is None else _within(image, as_mask(mask, image.shape))
    if isinstance(image, Measurements):
        return from_measurements(image, as_mask(mask, image.shape))
    array = checked_picture(image)
    return from_picture(array, as_mask(mask, array.shape))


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


def is_source(image: object) -> bool:
    """Whether `image` is a file in some form, rather than numbers."""
    return isinstance(image, str | os.PathLike | Image.Image) or hasattr(image, "read")


def _within(raster: Raster, mask: Mask | None) -> Raster:
    """`raster` with more of it outside. Its depth or its range stays as it is."""
    mask = common_mask(raster.mask, mask)
    blank = np.iinfo(raster.levels.dtype).max if raster.is_picture else 0
    return replace(raster, levels=blanked(raster.levels, mask, blank), mask=mask)
