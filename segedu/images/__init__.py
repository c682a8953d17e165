"""Files and arrays in: the one place that checks and converts them."""

from segedu.images.bands import Measurements
from segedu.images.checks import MAX_PIXELS
from segedu.images.files import load_image
from segedu.images.levels import is_gray, to_8bit, unmistakable
from segedu.images.measuring import measurements
from segedu.images.pixels import ImageLike, MaskLike, Pixels, as_pixels, as_raster, read_raster
from segedu.images.raster import Mask, Raster
from segedu.images.samples import SAMPLES, sample

__all__ = [
    "MAX_PIXELS",
    "SAMPLES",
    "ImageLike",
    "Mask",
    "MaskLike",
    "Measurements",
    "Pixels",
    "Raster",
    "as_pixels",
    "as_raster",
    "is_gray",
    "load_image",
    "measurements",
    "read_raster",
    "sample",
    "to_8bit",
    "unmistakable",
]
