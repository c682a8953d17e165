"""Reading a page of a TIFF file: tifffile decodes the samples, and the tags say what they mean."""

import logging
import re
from dataclasses import replace
from typing import IO

import numpy as np
from PIL import Image
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, PLANARCONFIG, TiffFile, TiffFileError, TiffPage

from segedu.images.appearance import channels_of, conversions_for
from segedu.images.checks import check_page, check_size
from segedu.images.levels import Levels, narrow, to_8bit, to_levels
from segedu.images.opening import first_bytes, held_log, no_warnings
from segedu.images.pictures import opaque_value
from segedu.images.stored import Stored, opaque_of, turned
from segedu.images.tiff_pages import Page, all_pages, full_pages, mask_of, samples_of, single

N_COLORS: dict[int, int] = {
    PHOTOMETRIC.MINISWHITE: 1,
    PHOTOMETRIC.MINISBLACK: 1,
    PHOTOMETRIC.PALETTE: 1,
    PHOTOMETRIC.MASK: 1,
    PHOTOMETRIC.RGB: 3,
    PHOTOMETRIC.YCBCR: 3,
    PHOTOMETRIC.CIELAB: 3,
    PHOTOMETRIC.SEPARATED: 4,
}
ALPHAS = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)
JPEGS = (COMPRESSION.JPEG, COMPRESSION.OJPEG, COMPRESSION.ALT_JPEG, COMPRESSION.JPEG_LOSSY)


def read_tiff(file: IO[bytes], number: int | None, directory: int | None = None) -> Stored:
    """Read the page of this `number`, or the `directory` that a Pillow image is at."""
    file.seek(0)
    name = None if isinstance(getattr(file, "name", None), str) else "unnamed.tif"  # it may be a descriptor
    try:
        # tifffile takes pages for uniform after looking at three of them.
        with held_log("tifffile") as log, TiffFile(file, name=name, is_uniform=False) as tiff:
            stored = _read(tiff, file, number, directory)
    except TiffFileError as error:
        raise ValueError(f"it is truncated or damaged ({error})") from error
    is_damaged = any(record.levelno >= logging.ERROR or "corrupt" in str(record.msg) for record in log)
    return stored.noting("damaged parts of the file skipped") if is_damaged else stored


def _read(tiff: TiffFile, file: IO[bytes], number: int | None, directory: int | None) -> Stored:
    if directory:
        page = single(tiff.pages[directory].aspage())
        return _read_page(page, file, None).noting(f"page {directory} of {len(tiff.pages)}")
    with no_warnings():
        everything = all_pages(tiff)
    pages = full_pages(everything)
    if number is None and directory is None and len(pages) > 1:
        raise ValueError(
            f"it has {len(pages)} pages; choose one from 0 to {len(pages) - 1}, "
            "with segedu.load_image(path, page=0) or --page 0"
        )
    check_page(number := number or 0, len(pages))
    stored = _read_page(pages[number], file, mask_of(pages[number], everything))
    if len(pages) > 1:
        return stored.noting(f"page {number} of {len(pages)}")
    n_sizes = len({page.size for page in everything})
    return stored.noting(f"largest of {n_sizes} sizes") if n_sizes > 1 else stored


def _read_page(page: Page, file: IO[bytes], mask: np.ndarray | None) -> Stored:
    header = page.header
    if page.series.dtype.kind == "c":
        raise ValueError("it holds complex numbers; pass np.abs(tifffile.imread(path)) as measurements")
    is_jpeg = header.compression in JPEGS and header.planarconfig == PLANARCONFIG.CONTIG
    if header.photometric == PHOTOMETRIC.YCBCR and not is_jpeg:
        samples = _ycbcr_as_rgb(page, file)
    else:
        samples = samples_of(page)
    if samples.shape[2] > header.samplesperpixel:  # channels, each in a directory of its own
        stored = Stored(samples, has_bands=True)
    else:
        stored = _colors(_without_alpha(samples, header), header)
    stored = replace(stored, mask=mask, no_data=_no_data(header))
    return stored.upright(header.tags.valueof("Orientation"))


def _ycbcr_as_rgb(page: Page, file: IO[bytes]) -> np.ndarray:
    """tifffile converts YCbCr only inside JPEG, and libtiff everywhere."""
    import imagecodecs

    check_size(*page.size)
    with held_log("imagecodecs"):
        rgba = imagecodecs.tiff_decode(
            first_bytes(file, -1), index=page.header.index + page.number, asrgb=True
        )
    # libtiff mirrors the picture for its orientation but never transposes it, so undo that half of the work.
    return turned(rgba[..., :3], (page.header.tags.valueof("Orientation", 1) - 1) % 4 + 1)


def _without_alpha(samples: np.ndarray, header: TiffPage) -> Stored:
    """Set alpha apart. Any other extra sample is a band."""
    n_colors = N_COLORS.get(header.photometric, 0)
    position = _alpha_position(samples, header, n_colors)
    if position is None:
        return Stored(samples, has_bands=samples.shape[2] != n_colors)
    values, alpha = np.delete(samples, position, axis=2), samples[..., position : position + 1]
    opaque = _white_of_bits(header) or opaque_of(values, alpha)
    if EXTRASAMPLE.ASSOCALPHA in header.extrasamples:
        values = _unmultiplied(values, alpha, opaque)
    return Stored(values, alpha, opaque=opaque, has_bands=values.shape[2] != n_colors)


def _alpha_position(samples: np.ndarray, header: TiffPage, n_colors: int) -> int | None:
    kinds = header.extrasamples
    for position, kind in enumerate(kinds, samples.shape[2] - len(kinds)):
        if kind in ALPHAS:
            return position
    if samples.shape[2] != n_colors + 1:
        return None
    # An extra sample that no tag describes may look like alpha. One that is white throughout is padding.
    opaque = opaque_value(last := samples[..., -1:])
    return n_colors if opaque and (not kinds or last.min() == opaque) else None


def _unmultiplied(color: np.ndarray, alpha: np.ndarray, opaque: float) -> np.ndarray:
    """Associated alpha has already been multiplied into the color."""
    plain = color * (opaque / np.where(alpha > 0, alpha, opaque))
    return (plain if color.dtype.kind == "f" else np.rint(plain).clip(max=opaque)).astype(color.dtype)


def _colors(stored: Stored, header: TiffPage) -> Stored:
    """Make gray or RGB of the samples, or say how."""
    if stored.has_bands:
        return stored
    profile = header.tags.valueof("InterColorProfile")
    if header.photometric in (PHOTOMETRIC.SEPARATED, PHOTOMETRIC.CIELAB):
        return _converted_by_pillow(stored, profile)
    conversions = conversions_for(profile)
    if header.photometric == PHOTOMETRIC.PALETTE:
        return replace(
            stored, values=_palette(header).take(stored.values[..., 0], 0), conversions=conversions
        )
    if header.photometric == PHOTOMETRIC.MINISWHITE:
        conversions = _inverted, *conversions
    white = _white_of_bits(header) or _stated_white(header, stored.values)
    return replace(stored, white=white, conversions=conversions)


def _inverted(levels: Levels) -> tuple[Levels, tuple[str, ...]]:
    return ~levels, ()


def _palette(header: TiffPage) -> Levels:
    """The colors, in rows. TIFF gives them 16 bits, which many programs fill with 8 bits and 8 zeros."""
    if header.colormap is None:
        raise ValueError("it is truncated or damaged (its palette is missing)")
    colors = header.colormap.T
    return narrow(colors) if (colors % 256).any() else (colors >> 8).astype(np.uint8)


def _converted_by_pillow(stored: Stored, profile: bytes | None) -> Stored:
    """CMYK and L*a*b*, which Pillow converts at 8 bits."""
    values, (height, width, n_colors) = stored.values, stored.values.shape
    if n_colors == 4:
        white = 1 if values.dtype.kind == "f" else np.iinfo(values.dtype).max
        mode, coarse = "CMYK", to_8bit(to_levels(values, 0, white))
    else:  # a* and b* are signed, and so is their high byte
        mode, coarse, profile = "LAB", (values >> 8 * (values.itemsize - 1)).astype(np.uint8), None
    rgb = channels_of(Image.frombytes(mode, (width, height), coarse.tobytes()), profile)
    stored = replace(stored, values=rgb.values, reading=(f"converted from {mode}",))
    return stored.noting(f"{8 * values.itemsize} bits read as 8") if values.itemsize > 1 else stored


def _white_of_bits(header: TiffPage) -> int | None:
    """White for packed samples, such as those of 4 or 12 bits."""
    bits = header.bitspersample
    return 2**bits - 1 if bits in range(2, 16) and bits != 8 else None


def _stated_white(header: TiffPage, values: np.ndarray) -> int | None:
    """White for 10, 12 or 14 bits stored in 16, if OME's metadata or a tag says so and the values agree."""
    bits = set(re.findall(r'SignificantBits="(\d\d)"', header.parent.ome_metadata or ""))
    white = 2 ** int(bits.pop()) - 1 if len(bits) == 1 else np.max(header.tags.valueof("MaxSampleValue", 0))
    is_stated = values.dtype == np.uint16 and white in (1023, 4095, 16383) and values.max() <= white
    return int(white) if is_stated else None


def _no_data(header: TiffPage) -> float | None:
    """GDAL's value for a missing sample. tifffile's own `nodata` is 0 where there is none."""
    text = header.tags.valueof("GDAL_NODATA")
    if not text or header.dtype is None:
        return None
    value = float(text.replace(",", "."))
    if header.dtype.kind != "f":
        return value
    largest = float(np.finfo(header.dtype).max)  # often written with too few digits, as in -3.40282e+38
    return float(np.copysign(largest, value)) if abs(abs(value) / largest - 1) < 1e-5 else value
