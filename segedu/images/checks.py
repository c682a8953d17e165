"""Which arrays are images and masks. Every refusal names the cause and the fix."""

import numpy as np
import numpy.ma  # now, not in the middle of a call, where a fork could catch it half imported

from segedu.images.raster import Mask

MAX_PIXELS = 89_478_485  # Pillow's default limit, so that files and arrays share one
MAX_BANDS = 256
MAX_VALUES = 3 * MAX_PIXELS  # pixels times bands: as many as the largest color photo has


def real_numbers(image: object) -> np.ndarray:
    """Return `image` as a plain 2-D or 3-D array of real numbers, without copying it if it is one already."""
    if isinstance(image, bytes | bytearray):
        raise TypeError("image is bytes; if they are a file's contents, pass io.BytesIO(image)")
    try:
        array = np.asarray(image)
    except ValueError as error:
        raise ValueError(
            "image is ragged; give every row the same length and every pixel the same number of channels"
        ) from error
    if array.ndim == 0:
        raise TypeError(
            "image must be an array, nested lists, a path, an open file or a Pillow image, "
            f"not {type(image).__name__}"
        )
    if array.dtype.kind == "c":
        raise TypeError("image holds complex numbers; pass np.abs(image) or image.real")
    if array.dtype.kind not in "buif":
        kind = {"O": "Python objects", "S": "text", "U": "text"}.get(array.dtype.kind, array.dtype)
        raise TypeError(f"image holds {kind}; its values must be integers or floats")
    if array.size == 0:
        problem = "is empty; it needs at least one pixel (was it cropped outside its bounds?)"
    elif array.ndim == 1:
        problem = "is 1-D; use image.reshape(height, width), or [image] for a single row"
    elif array.ndim > 3:
        problem = "is a batch or a volume; pass one image at a time, such as image[0]"
    else:
        return array
    raise ValueError(f"image of shape {array.shape} {problem}")


def check_size(height: int, width: int, n_bands: int = 1) -> None:
    """Refuse an image that is over a limit. Call this before any value is read."""
    if height * width > MAX_PIXELS:
        raise ValueError(
            f"image is {width} wide and {height} high, over the limit of {MAX_PIXELS // 10**6} megapixels; "
            "shrink or crop it first"
        )
    if n_bands > MAX_BANDS:
        raise ValueError(f"image has {n_bands} bands, over the limit of {MAX_BANDS}; choose some of them")
    if height * width * n_bands > MAX_VALUES:
        raise ValueError(
            f"image has {height * width:,} pixels of {n_bands} bands, over the limit of "
            f"{MAX_VALUES // 10**6} million values; crop it, or choose some of the bands"
        )


def check_page(page: int, n_pages: int) -> None:
    if page >= n_pages:
        pages = "its only page is 0" if n_pages == 1 else f"its {n_pages} pages are 0 to {n_pages - 1}"
        raise ValueError(f"it has no page {page}; {pages}")


def checked_mask(mask: object, shape: tuple[int, ...]) -> Mask:
    """Return `mask` as bools. Numbers will do if all that are not 0 are equal, as in 0 and 255."""
    array = np.ma.filled(np.asanyarray(mask), False)
    if array.shape != shape[:2]:
        raise ValueError(
            f"mask has shape {array.shape}, but it needs the image's height and width, {shape[:2]}"
        )
    if array.dtype.kind not in "buif":
        raise TypeError(f"mask must be true inside and false outside, not {array.dtype.name}")
    if array.dtype.kind != "b" and not ((array == 0) | (array == array.max())).all():
        raise ValueError("mask must be true inside and false outside; compare it first, as in mask > 0")
    return array.astype(bool, copy=False)


def common_mask(*masks: Mask | None) -> Mask | None:
    """A new mask of the pixels that are inside all of these, or None if that is every pixel."""
    given = [mask for mask in masks if mask is not None and not mask.all()]
    if not given:
        return None
    common = np.ascontiguousarray(np.logical_and.reduce(given))
    if not common.any():
        raise ValueError("every pixel is masked, clear or NaN, so there is nothing to segment")
    return common


def unmasked(image: np.ndarray) -> Mask | None:
    """The pixels of an H×W×C NumPy masked array that have all their channels."""
    return np.asarray(~np.ma.getmaskarray(image).any(axis=2)) if np.ma.is_masked(image) else None


def extremes(values: np.ndarray, mask: Mask | None) -> tuple[float, float]:
    """The least and the greatest of H×W×C values inside the mask. One NaN makes both NaN."""
    if mask is not None:
        values = values.reshape(mask.size, -1).compress(mask.ravel(), axis=0)
    return float(values.min()), float(values.max())
