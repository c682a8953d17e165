"""The public color conversions."""

import numpy as np
from numpy.typing import ArrayLike

from segedu.color import reference
from segedu.images import ImageLike, Pixels, as_raster
from segedu.images.levels import FullRange
from segedu.runtime import checks
from segedu.runtime.backends import Backend, Cost, run

LAB_LIMIT = 1000  # far outside any real color, and far inside what the arithmetic can hold


def rgb_to_lab(image: ImageLike, *, backend: Backend = "auto") -> np.ndarray:
    """Convert sRGB to CIELAB, where distance follows how different two colors look.

    Parameters
    ----------
    image : array, path or Pillow image
        Any image that segedu accepts, or one color as three numbers: integers in 0..255, or floats in 0..1.
    backend : {"auto", "numba", "reference"}

    Returns
    -------
    ndarray of float64, H×W×3 (or 3 for one color)
        L* from 0 (black) to 100 (D65 white), a* from green to red and b* from blue to yellow.
        A gray has a* = b* = 0 exactly.

    Examples
    --------
    >>> import segedu
    >>> segedu.rgb_to_lab([255, 0, 0]).round(2).tolist()
    [53.24, 80.09, 67.2]
    """
    if _is_one_color(image):
        color = np.reshape(np.asarray(image), (1, 1, 3))
        if color.dtype.kind in "iu" and color.dtype != np.uint16 and 0 <= color.min() <= color.max() <= 255:
            color = color.astype(np.uint8)
        return rgb_to_lab(color.view(FullRange), backend=backend)[0, 0]  # one color cannot show its depth
    return colors_in("lab", _picture(image), backend)


def lab_to_rgb(lab: ArrayLike, *, backend: Backend = "auto") -> np.ndarray:
    """Convert CIELAB back to sRGB.

    Parameters
    ----------
    lab : array
        L*, a*, b* along the last axis: an image, a list of colors or one color.
    backend : {"auto", "numba", "reference"}

    Returns
    -------
    ndarray of float64
        R, G, B in 0..1. A color that no screen can show is clipped, channel by channel.

    Examples
    --------
    >>> import segedu
    >>> segedu.lab_to_rgb([100, 0, 0]).tolist()
    [1.0, 1.0, 1.0]
    """
    values = checks.real_array("lab", lab, LAB_LIMIT)
    if values.shape[-1:] != (3,):
        raise ValueError(f"lab must hold L*, a*, b* along its last axis, but its shape is {values.shape}")
    return run(reference.lab_to_rgb, (values,), Cost(20 * values.size, 0.4), backend)


def luminance(image: ImageLike, *, backend: Backend = "auto") -> np.ndarray:
    """Each pixel's brightness: about 0.299 R + 0.587 G + 0.114 B.

    Parameters
    ----------
    image : array, path or Pillow image
    backend : {"auto", "numba", "reference"}

    Returns
    -------
    ndarray of float64, H×W
        From 0 to 255. A gray pixel's luminance is exactly its value.

    Examples
    --------
    >>> import segedu
    >>> segedu.luminance([[0, 77, 255]]).tolist()
    [[0.0, 77.0, 255.0]]
    """
    return colors_in("luminance", _picture(image), backend)[..., 0]


def colors_in(space: str, pixels: Pixels, backend: Backend) -> np.ndarray:
    """H×W×C values in "lab", "rgb" (0..255), "bands" (0..100), "luminance" (0..255) or "gray" (0..1)."""
    if space in ("rgb", "bands"):
        return reference.colors(pixels, space)
    if space == "gray":
        return pixels[..., :1] / np.iinfo(pixels.dtype).max
    if space == "luminance":
        return run(reference.luminance, (pixels,), Cost(2 * pixels.size, 0.1), backend)[..., None]
    return run(reference.rgb_to_lab, (pixels,), Cost(15 * pixels.size, 0.5), backend)


def _picture(image: ImageLike) -> Pixels:
    raster = as_raster(image)
    if not raster.is_picture:
        raise ValueError("measurements have no color to convert; pass a gray or sRGB picture")
    return raster.levels


def _is_one_color(image: ImageLike) -> bool:
    return (
        isinstance(image, list | tuple | np.ndarray)
        and np.iterable(image)
        and len(image) == 3
        and all(map(np.isscalar, image))
    )
