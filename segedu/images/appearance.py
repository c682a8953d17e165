"""From a Pillow image, in any of its modes, to upright gray or RGB values."""

from dataclasses import replace
from functools import partial

import numpy as np
from PIL import ExifTags, Image

from segedu.images.checks import check_size
from segedu.images.levels import Levels
from segedu.images.opening import no_warnings
from segedu.images.pictures import Conversion
from segedu.images.png import color_notes
from segedu.images.stored import Stored, split_alpha

# Pillow turns an 8-bit photo several times as fast as NumPy does.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def appearance(picture: Image.Image) -> Stored:
    """Decode `picture`, and leave it as it is."""
    check_size(picture.height, picture.width)  # so far only the file's header has been read
    picture.load()
    turn = TURNS.get(orientation_of(picture))
    stored = channels_of(
        picture if turn is None else picture.transpose(turn), picture.info.get("icc_profile")
    )
    return stored.noting(*color_notes(picture), *heic_notes(picture))


def orientation_of(picture: Image.Image) -> int:
    """The EXIF orientation. As in an image viewer, a photo whose EXIF is damaged stays as it lies."""
    try:
        with no_warnings():
            return int(picture.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Pillow's parser raises errors of many types
        return 1


def channels_of(picture: Image.Image, profile: bytes | None) -> Stored:
    if picture.mode == "CMYK":  # a profile must see the inks themselves
        from segedu.images.profiles import inks_to_srgb

        return Stored(np.asarray(inks_to_srgb(picture, profile)), reading=("converted from CMYK",))
    if picture.mode.startswith(("I", "F")):  # `convert` would clip these to 255
        values, clear = np.atleast_3d(np.asarray(picture)), picture.info.get("transparency")
        stored = Stored(values, mask=None if clear is None else values[..., 0] != clear)
    else:
        mode = "L" if Image.getmodebase(picture.mode) == "L" else "RGB"
        mode += "A" if picture.has_transparency_data else ""
        stored = split_alpha(np.asarray(picture if picture.mode == mode else picture.convert(mode)))
    return replace(stored, conversions=conversions_for(profile))


def conversions_for(profile: bytes | None) -> tuple[Conversion, ...]:
    return (partial(_apply_profile, profile),) if profile else ()


def _apply_profile(profile: bytes, levels: Levels) -> tuple[Levels, tuple[str, ...]]:
    from segedu.images.profiles import to_srgb

    return to_srgb(levels, profile)


def frame_notes(frame: int, n_frames: int) -> tuple[str, ...]:
    if n_frames == 1:
        return ()
    return (f"frame {frame} of {n_frames}" if frame else f"first of {n_frames} frames",)


def heic_notes(picture: Image.Image) -> tuple[str, ...]:
    """What pillow-heif leaves out. Primaries 1 are sRGB's, and 2 are unspecified."""
    bits, primaries = picture.info.get("bit_depth", 8), picture.info.get("nclx_profile", {})
    is_other = primaries.get("color_primaries", 1) not in (1, 2) and not picture.info.get("icc_profile")
    is_cut = picture.format == "HEIF" and bits > 8 and not picture.mode.startswith("I")
    return (f"{bits} bits read as 8",) * is_cut + ("its color space taken for sRGB",) * is_other
