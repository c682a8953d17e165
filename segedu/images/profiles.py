"""From a file's ICC color profile to sRGB.

As in an image viewer, a profile is ignored if it is damaged or made for another kind of image, such as an
RGB profile in a gray file.
"""

import io

import numpy as np
from PIL import Image, ImageCms

from segedu.images.levels import Levels, strips


def transform_to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """Return the transform from `profile` for an L, RGB or CMYK image, or None if there is none to apply."""
    # LittleCMS's shortcut for gray is wrong by several levels near black, and we convert only 256 grays.
    flags = ImageCms.Flags.NOOPTIMIZE if mode == "L" else ImageCms.Flags.NONE
    srgb = ImageCms.createProfile("sRGB")
    try:
        transform = ImageCms.buildTransform(io.BytesIO(profile), srgb, mode, "RGB", flags=flags)
    except ImageCms.PyCMSError:
        return None
    return None if mode != "CMYK" and is_srgb(transform, mode) else transform


def is_srgb(transform: ImageCms.ImageCmsTransform, mode: str) -> bool:
    """Tell whether a transform only adds rounding errors. sRGB profiles go by many names, so try it out."""
    steps = np.arange(0, 256, 15, dtype=np.uint8)
    colors = Image.fromarray(np.stack(np.meshgrid(steps, steps, steps), axis=-1).reshape(1, -1, 3)).convert(
        mode
    )
    before, after = np.asarray(colors.convert("RGB"), int), np.asarray(transform.apply(colors), int)
    return bool(np.abs(after - before).max() <= 1)


def inks_to_srgb(inks: Image.Image, profile: bytes | None) -> Image.Image:
    """Convert a CMYK image by its profile, or else by Pillow's plain formula."""
    transform = transform_to_srgb(profile, "CMYK") if profile else None
    return inks.convert("RGB") if transform is None else transform.apply(inks)


def to_srgb(levels: Levels, profile: bytes) -> tuple[Levels, tuple[str, ...]]:
    """Convert H×W×1 or H×W×3 levels that have `profile`, keeping their depth, and say what was done."""
    transform = transform_to_srgb(profile, "L" if levels.shape[2] == 1 else "RGB")
    if transform is None:
        return levels, ()
    if levels.shape[2] == 1:
        return gray_table(transform, levels.dtype)[levels], ("converted to sRGB",)
    if levels.dtype == np.uint8:
        converted = np.asarray(transform.apply(Image.fromarray(levels)))
    else:
        converted = deep_to_srgb(levels, profile)
    return converted, ("converted to sRGB", *("vivid colors may be clipped",) * reaches_edge(converted))


def gray_table(transform: ImageCms.ImageCmsTransform, dtype: np.dtype) -> Levels:
    """The sRGB level of each gray level."""
    ramp = Image.frombytes("L", (256, 1), bytes(range(256)))
    curve = np.asarray(transform.apply(ramp))[0, :, 1]
    # Pillow converts to sRGB at 8 bits only, so 16-bit levels are interpolated between those.
    white = np.iinfo(dtype).max
    step = white // 255
    return np.rint(np.interp(np.arange(white + 1), np.arange(256) * step, curve.astype(int) * step)).astype(
        dtype
    )


def deep_to_srgb(levels: Levels, profile: bytes) -> Levels:
    """Convert 16-bit color, which Pillow cannot hold. LittleCMS's shortcut would lose the extra bits."""
    from imagecodecs import CMS, cms_profile, cms_transform

    return cms_transform(
        np.ascontiguousarray(levels),
        profile,
        cms_profile("srgb"),
        colorspace="rgb",
        outcolorspace="rgb",
        flags=CMS.FLAGS.NOOPTIMIZE,
    )


def reaches_edge(levels: Levels) -> bool:
    """Whether a vivid color has a channel at its limit, where all that lie beyond sRGB end up."""
    white = np.iinfo(levels.dtype).max
    for rows in strips(levels):
        red, green, blue = levels[rows].transpose(2, 0, 1).copy()
        low, high = np.minimum(np.minimum(red, green), blue), np.maximum(np.maximum(red, green), blue)
        if (((low == 0) | (high == white)) & (high - low > white // 8)).any():
            return True
    return False
