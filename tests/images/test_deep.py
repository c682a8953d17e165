"""PNG, PGM, PPM and JPEG 2000 files of more than 8 bits, and what a PNG file says of its colors."""

import io
import struct
import zlib

import imagecodecs
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import ExifTags, Image

from segedu.images import as_pixels, as_raster, load_image

pytestmark = pytest.mark.filterwarnings("error")

DEEP = np.random.default_rng(0).integers(0, 65536, (6, 10, 3), np.uint16)
COLOR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}


def png(values, depth=16, **chunks):
    """Write H×W×C values by hand, with these chunks before them."""
    height, width, channels = values.shape
    bits = np.unpackbits(values.astype(">u2").view(np.uint8).reshape(height, -1, 2), axis=2)[..., -depth:]
    rows = np.pad(np.packbits(bits.reshape(height, -1), axis=1), ((0, 0), (1, 0)))
    header = struct.pack(">IIBB3x", width, height, depth, COLOR_TYPES[channels])
    chunks = {"IHDR": header, **chunks, "IDAT": zlib.compress(rows.tobytes()), "IEND": b""}
    bodies = [name.encode() + body for name, body in chunks.items()]
    parts = [struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body)) for body in bodies]
    return io.BytesIO(b"\x89PNG\r\n\x1a\n" + b"".join(parts))


def read(file):
    """The raster of a file, which its array and its Pillow image must give too."""
    raster = as_raster(file)
    for other in as_raster(load_image(file)), as_raster(Image.open(file)):
        assert_array_equal(other.levels, raster.levels, strict=True)
        assert_array_equal(other.mask, raster.mask)
    return raster


@pytest.mark.parametrize("channels", [1, 3])
def test_all_16_bits_are_kept(channels):
    color = DEEP[..., :channels]
    assert_array_equal(load_image(png(color)), color.squeeze(), strict=True)
    alpha = np.where(DEEP[..., :1] > 40000, DEEP[..., 1:2], np.where(DEEP[..., :1] > 9000, 65535, 0))
    assert_array_equal(load_image(png(np.dstack([color, alpha]))), np.dstack([color, alpha]))
    expected = np.rint(65535 - (65535 - color) * (alpha / 65535))
    assert_array_equal(read(png(np.dstack([color, alpha]))).levels[..., :channels], expected)


@pytest.mark.parametrize(("depth", "channels"), [(1, 1), (2, 1), (4, 1), (8, 1), (16, 1), (8, 3), (16, 3)])
def test_a_transparent_color_is_outside(depth, channels):
    values = DEEP[..., :channels] >> 16 - depth
    raster = read(png(values, depth, tRNS=values[0, 0].astype(">u2").tobytes()))
    inside = (values != values[0, 0]).any(axis=2)
    assert_array_equal(raster.mask, inside)
    assert_array_equal(raster.levels[inside], as_pixels(values / (2**depth - 1))[inside])


@pytest.mark.parametrize(
    "store",
    [lambda v: v << 4, lambda v: v << 4 | v >> 8, lambda v: np.rint(v / 4095 * 65535), lambda v: v],
    ids=["padded", "repeated", "scaled", "as they are"],
)
@pytest.mark.parametrize("values", [DEEP >> 4, DEEP >> 9], ids=["bright", "dark"])
def test_significant_bits(store, values):
    raster = read(png(store(values), sBIT=bytes([12] * 3)))
    assert_array_equal(raster.levels, np.rint(values / 4095 * 65535))
    assert raster.notes == ("12-bit",)


def test_alpha_has_significant_bits_too():
    opaque = np.dstack([DEEP >> 4, np.full((6, 10), 4095)]) << 4
    assert read(png(opaque, sBIT=bytes([12] * 4))).notes == ("12-bit",)


def test_a_deep_png_is_turned_upright():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert_array_equal(read(png(DEEP, eXIf=exif.tobytes()[6:])).levels, np.rot90(DEEP, -1))


def test_a_frame_of_a_deep_animation():
    file = io.BytesIO(imagecodecs.apng_encode(np.stack([DEEP, ~DEEP])))
    assert_array_equal(load_image(file), DEEP)
    assert_array_equal(load_image(file, page=1), ~DEEP)


def test_libpng_is_not_heard(caplog, capfd):
    assert_array_equal(load_image(png(DEEP, sBIT=b"\x0c", pHYs=bytes(10))), DEEP)
    assert not caplog.records and capfd.readouterr() == ("", "")


def test_a_truncated_deep_png():
    with pytest.raises(ValueError, match="truncated"):
        load_image(io.BytesIO(png(DEEP).getvalue()[:-100]))


@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize(
    ("chunks", "notes"),
    [
        ({"gAMA": struct.pack(">I", 45455), "cICP": bytes([1, 13, 0, 1])}, ()),
        ({"gAMA": struct.pack(">I", 100000), "sRGB": b"\0"}, ()),
        ({"gAMA": struct.pack(">I", 100000)}, ("gamma 1 taken for sRGB's",)),
        ({"cICP": bytes([9, 16, 0, 1])}, ("its color space taken for sRGB",)),
        (
            {"cHRM": struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)},
            ("its primaries taken for sRGB's",),
        ),
    ],
)
def test_color_information_that_is_not_used_is_told(depth, chunks, notes):
    raster = as_raster(png(DEEP >> 16 - depth, depth, **chunks))
    assert_array_equal(raster.levels, DEEP >> 16 - depth)
    assert tuple(note for note in raster.notes if note != "16-bit") == notes


@pytest.mark.parametrize("white", [1000, 1023, 4095, 65535])
@pytest.mark.parametrize("kind", [2, 3, 5, 6])
def test_pgm_and_ppm(kind, white):
    values = (DEEP if kind in (3, 6) else DEEP[..., :1]) // (1 if white == 65535 else 300)
    body = values.astype(">u2").tobytes() if kind > 3 else " # hi\n".join(map(str, values.flat)).encode()
    file = io.BytesIO(b"P%d\n# a comment\n10 6\n%d\n" % (kind, white) + body)
    assert_array_equal(read(file).levels, as_pixels(values / white), strict=True)
    with pytest.raises(ValueError, match="truncated"):
        load_image(io.BytesIO(file.getvalue()[:-20]))


@pytest.mark.parametrize("bits", [8, 12, 16])
@pytest.mark.parametrize("container", ["jp2", "j2k"])
def test_jpeg_2000(bits, container):
    values = (DEEP >> 16 - bits).astype(np.uint8 if bits == 8 else np.uint16)
    data = imagecodecs.jpeg2k_encode(values, bitspersample=bits, codecformat=container, reversible=True)
    assert_array_equal(read(io.BytesIO(data)).levels, as_pixels(values / (2**bits - 1)), strict=True)


@pytest.mark.skipif(".avif" not in Image.registered_extensions(), reason="this Pillow has no AVIF")
@pytest.mark.parametrize("bits", [8, 10, 12])
def test_lost_bits_of_avif_are_told(bits):
    values = (DEEP >> 16 - bits).astype(np.uint8 if bits == 8 else np.uint16)
    raster = as_raster(io.BytesIO(imagecodecs.avif_encode(values, bitspersample=bits)))
    assert raster.notes == (() if bits == 8 else (f"{bits} bits read as 8",))


def test_lost_bits_of_heic_are_told():
    file = io.BytesIO()
    pytest.importorskip("pillow_heif").from_bytes("RGB;16", (10, 6), DEEP.tobytes()).save(file)
    assert as_raster(file).notes == ("10 bits read as 8",)
