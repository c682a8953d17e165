"""The files, other than TIFF, of which Pillow would lose bits or transparency."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import IO

import numpy as np
from PIL import Image

from segedu.images.appearance import conversions_for, orientation_of
from segedu.images.opening import first_bytes, held_log
from segedu.images.png import chunk, color_notes, significant
from segedu.images.stored import Stored, split_alpha

Reader = Callable[[Image.Image, IO[bytes]], Stored]


def deep_reader(picture: Image.Image, file: IO[bytes]) -> Reader | None:
    """The reader for a file that Pillow has just opened, or None if Pillow will do."""
    if picture.format == "PNG":
        bits = chunk(file, b"IHDR")[8]
        is_clear_gray = bits < 8 and picture.mode != "P" and "transparency" in picture.info
        return read_png if bits == 16 or is_clear_gray else None
    if picture.format == "PPM" and picture.mode in ("I", "RGB"):
        return read_netpbm if _netpbm_header(picture)[2] > 255 else None
    if picture.format == "JPEG2000":
        return read_jpeg2000 if _jpeg2000_bits(file) > 8 else None
    return None


def read_png(picture: Image.Image, file: IO[bytes]) -> Stored:
    import imagecodecs

    frame = picture.tell()
    picture.load()  # EXIF may follow the pixels
    with held_log("imagecodecs"):
        data = first_bytes(file, -1)
        stored = split_alpha(imagecodecs.apng_decode(data, frame) if frame else imagecodecs.png_decode(data))
    if stored.values.dtype == np.uint16:
        stored = _at_declared_depth(stored, chunk(file, b"sBIT"))
    stored = replace(stored, conversions=conversions_for(picture.info.get("icc_profile")))
    return stored.upright(orientation_of(picture)).noting(*color_notes(picture))


def _at_declared_depth(stored: Stored, bits: bytes) -> Stored:
    n_colors = stored.values.shape[2]
    values, white = significant(stored.values, bits[:n_colors])
    alpha, opaque = (None, None) if stored.alpha is None else significant(stored.alpha, bits[n_colors:])
    return Stored(values, alpha, white, opaque)


def read_netpbm(picture: Image.Image, file: IO[bytes]) -> Stored:
    is_text, start, white = _netpbm_header(picture)
    shape = picture.height, picture.width, len(picture.getbands())
    count = int(np.prod(shape))
    file.seek(start)
    if is_text:
        values = np.array(re.sub(rb"#.*", b"", file.read()).split()[:count], np.int64)
    else:
        data = file.read(2 * count)
        values = np.frombuffer(data, ">u2", len(data) // 2)
    if values.size < count or values.min() < 0 or values.max() > white:
        raise ValueError(f"it is truncated or damaged (it should hold {count} values from 0 to {white})")
    return Stored(values.astype(np.uint16).reshape(shape), white=None if white == 65535 else white)


def _netpbm_header(picture: Image.Image) -> tuple[bool, int, int]:
    """Whether the values are text, where they start, and the largest allowed, as Pillow has parsed them."""
    decoder, _, start, arguments = vars(picture)["tile"][0]
    if decoder == "raw":
        return False, start, 65535 if picture.mode == "I" else 255
    return decoder == "ppm_plain", start, arguments[-1]


def read_jpeg2000(picture: Image.Image, file: IO[bytes]) -> Stored:
    import imagecodecs

    with held_log("imagecodecs"):
        stored = split_alpha(imagecodecs.jpeg2k_decode(first_bytes(file, -1)))
    white = 2**bits - 1 if (bits := _jpeg2000_bits(file)) < 16 else None
    return replace(stored, white=white, opaque=white)


def _jpeg2000_bits(file: IO[bytes]) -> int:
    """The depth of the first channel, from the SIZ segment that opens the code stream."""
    data = first_bytes(file, -1)
    return data[data.index(b"\xff\x4f\xff\x51") + 42] % 128 + 1


def avif_notes(picture: Image.Image, file: IO[bytes]) -> tuple[str, ...]:
    """Pillow decodes AVIF at 8 bits. The third byte of the av1C box has flags for 10 and 12."""
    flags = first_bytes(file, 2**16).partition(b"av1C")[2][2:3] if picture.format == "AVIF" else b""
    return (f"{12 if flags[0] & 0x20 else 10} bits read as 8",) if flags and flags[0] & 0x40 else ()
