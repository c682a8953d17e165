"""The formats in which a picture can be saved."""

import zlib
from typing import Any, BinaryIO

import numpy as np
from PIL import Image

JPEG = {"format": "JPEG", "quality": 92, "subsampling": 0}  # subsampling would smear thin colored lines
PICTURE_FORMATS: dict[str, dict[str, Any]] = {
    ".png": {"format": "PNG", "compress_level": 1, "compress_type": zlib.Z_RLE},  # saving is the slow part
    ".jpg": JPEG,
    ".jpeg": JPEG,
    ".webp": {"format": "WEBP", "lossless": True, "quality": 0, "method": 0},
    ".tif": {"format": "TIFF"},
    ".tiff": {"format": "TIFF"},
    ".bmp": {"format": "BMP"},
    ".ppm": {"format": "PPM"},
}
WITH_ALPHA = (".png", ".webp", ".tif", ".tiff")
LONGEST_SIDE = {"JPEG": 65_500, "WEBP": 16_383}


def write_picture(picture: np.ndarray, file: BinaryIO, extension: str) -> None:
    options = PICTURE_FORMATS[extension]
    limit = LONGEST_SIDE.get(options["format"])
    if limit and max(picture.shape) > limit:
        raise ValueError(f"a {extension} picture can be at most {limit:,} pixels long; save it as .png")
    Image.fromarray(picture).save(file, **options)
