"""From a Pillow image, in any of its modes, to what an image viewer shows."""

import numpy as np
from PIL import ExifTags, Image, ImageOps

from segedu.images.checks import check_size
from segedu.images.levels import Levels
from segedu.images.pictures import color_levels as levels_of


def appearance(picture: Image.Image) -> Levels:
    """Return `picture` upright, in sRGB and on white, as a new H×W or H×W×3 array."""
    check_size(picture.height, picture.width)  # so far only the file's header has been read
    upright = ImageOps.exif_transpose(picture)  # always a copy, so the caller's image is safe
    profile = picture.info.get("icc_profile")
    if Image.getmodebase(picture.mode) != "L":
        return np.array(color_levels(upright, profile), order="C")
    gray, alpha = gray_levels(upright, is_pgm=picture.format == "PPM")
    if picture.mode.startswith(("I", "F")) and zero_is_white(picture):
        gray = ~gray  # Pillow does this itself only up to 8 bits
    if profile:
        from segedu.images.profiles import gray_to_srgb

        gray = gray_to_srgb(gray, profile)
    return np.array(gray if alpha is None else np.dstack([gray, alpha]), order="C")


def color_levels(picture: Image.Image, profile: bytes | None) -> Levels:
    """Return the sRGB levels of a color or palette image, with alpha if it has any."""
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    if picture.mode not in (mode, "CMYK"):  # a CMYK profile must see the inks themselves
        picture = picture.convert(mode)
    if profile:
        from segedu.images.profiles import color_to_srgb

        picture = color_to_srgb(picture, profile)
    return np.asarray(picture.convert("RGB") if picture.mode == "CMYK" else picture)


def gray_levels(picture: Image.Image, is_pgm: bool) -> tuple[Levels, Levels | None]:
    """Return the levels of a gray image, and its alpha if it has any."""
    if picture.mode in ("1", "L", "LA", "La"):
        if not picture.has_transparency_data:
            return np.asarray(picture.convert("L")), None
        levels = np.asarray(picture.convert("LA"))
        return levels[..., 0], levels[..., 1]

    # Pillow's `convert` would clip deeper values to 255, which turns 16-bit gray white.
    values = np.asarray(picture)
    # Mode I is int32, and does not say which value is white. Pillow uses it for 16-bit PGM.
    is_wide = picture.mode == "I" and (is_pgm or (values.min() >= 0 and 255 < values.max() <= 65535))
    if is_wide or picture.mode.startswith("I;16"):
        gray: Levels = np.asarray(values.astype(np.uint16))
    else:
        gray = levels_of(values[..., None], None)[0][..., 0]
    if "transparency" not in picture.info:
        return gray, None
    return gray, (values != picture.info["transparency"]) * gray.dtype.type(np.iinfo(gray.dtype).max)


def zero_is_white(picture: Image.Image) -> bool:
    """Tell whether `picture` is a TIFF file that counts down from white, as scanners and X-rays may."""
    return getattr(picture, "tag_v2", {}).get(ExifTags.Base.PhotometricInterpretation) == 0
