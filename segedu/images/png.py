"""What a PNG file says of its depth and its colors, beyond what Pillow acts on."""

import os
import struct
from typing import IO

import numpy as np
from PIL import Image

SRGB_CHROMATICITY = (0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06)  # x and y of white, red, green, blue
SRGB_CICP = bytes([1, 13, 0, 1])  # its primaries, its curve, RGB, full range


def chunk(file: IO[bytes], name: bytes) -> bytes:
    """The contents of a chunk that comes before the pixels, or nothing."""
    file.seek(8)
    while len(head := file.read(8)) == 8:
        length, found = struct.unpack(">I4s", head)
        if found in (name, b"IDAT"):
            return file.read(length) if found == name else b""
        file.seek(length + 4, os.SEEK_CUR)
    return b""


def significant(values: np.ndarray, bits: bytes) -> tuple[np.ndarray, int | None]:
    """16-bit values at the depth that an sBIT chunk declares for their channels, and their white."""
    if len(set(bits)) != 1 or not 0 < bits[0] < 16:
        return values, None
    white, spare = 2 ** bits[0] - 1, 16 - bits[0]
    # The standard has values scaled up to 16 bits, or padded with zeros. Some cameras store them as they are.
    used = np.flatnonzero(np.bincount(values.ravel()))
    if (used % 2**spare == 0).all() or np.abs(used - (used >> spare) * 65535 / white).max() <= 1:
        return values >> spare, white
    return values, white if used[-1] <= white else 65535


def color_notes(picture: Image.Image) -> tuple[str, ...]:
    """Say so if gAMA or cHRM is not sRGB's. A profile or an sRGB chunk overrides both."""
    if picture.format != "PNG" or picture.info.get("icc_profile") or "srgb" in picture.info:
        return ()
    gamma, primaries = picture.info.get("gamma"), picture.info.get("chromaticity", SRGB_CHROMATICITY)
    notes = (f"gamma {1 / gamma:.2g} taken for sRGB's",) if gamma and abs(gamma - 1 / 2.2) > 0.01 else ()
    is_other = any(
        abs(given - usual) > 0.01 for given, usual in zip(primaries, SRGB_CHROMATICITY, strict=False)
    )
    return (*notes, "its primaries taken for sRGB's") if is_other else notes


def cicp_notes(picture: Image.Image, file: IO[bytes]) -> tuple[str, ...]:
    """Say so if cICP names another color space, such as HDR, and no profile stands in for it."""
    if picture.format != "PNG" or picture.info.get("icc_profile"):
        return ()
    return () if chunk(file, b"cICP") in (b"", SRGB_CICP) else ("its color space taken for sRGB",)
