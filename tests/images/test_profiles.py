"""Color profiles, tried with tiny ICC profiles whose effect can be worked out by hand."""

import io
import itertools
import struct

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageCms

from segedu.images import as_pixels, as_raster, load_image

PHOTO = np.random.default_rng(0).integers(0, 256, (12, 20, 3), np.uint8)
RAMP = np.arange(256, dtype=np.uint8).reshape(16, 16)


def fixed(*numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def icc(device, space, connection, tags):
    table, data, start = struct.pack(">I", len(tags)), b"", 132 + 12 * len(tags)
    for name, body in tags.items():
        table += name + struct.pack(">II", start + len(data), len(body))
        data += body + bytes(-len(body) % 4)
    header = struct.pack(
        ">I4xI4s4s4s12x4s28x", start + len(data), 2 << 24, device, space, connection, b"acsp"
    )
    return (header + fixed(0.9642, 1, 0.8249)).ljust(128, b"\0") + table + data


def curve(*values):
    return b"curv" + struct.pack(f">4xI{len(values)}H", len(values), *values)


def rgb_profile(tone):
    """Return a profile with sRGB's primaries and the given tone curve."""
    primaries = {
        b"rXYZ": (0.43607, 0.22249, 0.01392),
        b"gXYZ": (0.38515, 0.71687, 0.09708),
        b"bXYZ": (0.14307, 0.06061, 0.71410),
    }
    tags = {name: b"XYZ \0\0\0\0" + fixed(*xyz) for name, xyz in primaries.items()}
    return icc(b"mntr", b"RGB ", b"XYZ ", tags | dict.fromkeys([b"rTRC", b"gTRC", b"bTRC"], tone))


def gray_profile(tone):
    return icc(b"mntr", b"GRAY", b"XYZ ", {b"kTRC": tone})


def black_ink_profile():
    """Return a CMYK profile in which only the black ink leaves a mark."""
    ramp = bytes(range(256))
    corners = b"".join(bytes([255 - k, 128, 128]) for *_, k in itertools.product([0, 255], repeat=4))
    table = b"mft1\0\0\0\0\4\3\2\0" + fixed(*np.eye(3).flat) + ramp * 4 + corners + ramp * 3
    return icc(b"prtr", b"CMYK", b"Lab ", {b"A2B0": table})


def encode(linear):
    return np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


LINEAR = curve()
NEARLY_SRGB = curve(
    *np.interp(np.linspace(0, 1, 36), encode(np.linspace(0, 1, 65536)), range(65536)).astype(int)
)


def load(image, profile, kind="PNG"):
    file = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(
        file, kind, icc_profile=profile
    )
    return load_image(file)


def test_an_rgb_profile_is_applied():
    assert_allclose(load(PHOTO, rgb_profile(LINEAR)), 255 * encode(PHOTO / 255), atol=1.5)


def test_a_palette_is_converted_like_its_colors():
    palette = Image.fromarray(PHOTO).quantize()
    assert_array_equal(load(palette, rgb_profile(LINEAR)), load(palette.convert("RGB"), rgb_profile(LINEAR)))


@pytest.mark.parametrize(
    ("color", "profile"), [(PHOTO, rgb_profile(LINEAR)), (RAMP, gray_profile(LINEAR))], ids=["RGB", "gray"]
)
def test_the_profile_comes_before_alpha(color, profile):
    alpha = np.full(color.shape[:2], 100, np.uint8)
    expected = as_pixels(Image.fromarray(np.dstack([load(color, profile), alpha])))
    assert_array_equal(as_pixels(load(np.dstack([color, alpha]), profile)), expected)


def test_a_gray_profile_is_applied_at_both_depths():
    gray = load(RAMP, gray_profile(LINEAR))
    assert_allclose(gray, 255 * encode(RAMP / 255), atol=1)
    assert_array_equal(load(RAMP * np.uint16(257), gray_profile(LINEAR)), gray, strict=True)
    deep = RAMP * np.uint16(250) + 1000
    assert_allclose(load(deep, gray_profile(LINEAR)), 65535 * encode(deep / 65535), atol=257)


def test_a_profile_is_applied_to_all_16_bits_of_color():
    deep, file = np.random.default_rng(1).integers(0, 65536, (12, 20, 3), np.uint16), io.BytesIO()
    tifffile.imwrite(file, deep, photometric="rgb", iccprofile=rgb_profile(LINEAR))
    assert_allclose(load_image(file), 65535 * encode(deep / 65535), atol=40)


@pytest.mark.parametrize(
    ("color", "warning"), [((90, 20, 40), ()), ((255, 0, 0), ("vivid colors may be clipped",))]
)
def test_a_conversion_is_told(color, warning):
    picture = Image.new("RGB", (2, 2), color)
    picture.info["icc_profile"] = rgb_profile(LINEAR)
    assert as_raster(picture).notes == ("converted to sRGB", *warning)


def test_a_cmyk_profile_is_applied():
    inks = Image.frombytes("CMYK", (2, 1), bytes([255, 0, 0, 0, 0, 255, 0, 255]))
    assert_allclose(load(inks, black_ink_profile(), "TIFF").astype(int), [[[255] * 3, [0] * 3]], atol=2)


def test_an_srgb_profile_moves_no_color():
    profile = rgb_profile(NEARLY_SRGB)
    applied = ImageCms.profileToProfile(
        Image.fromarray(PHOTO), io.BytesIO(profile), ImageCms.createProfile("sRGB")
    )
    assert not np.array_equal(applied, PHOTO)
    assert_array_equal(load(PHOTO, profile), PHOTO)
    assert_array_equal(load(RAMP, gray_profile(NEARLY_SRGB)), RAMP)


@pytest.mark.parametrize(
    ("image", "profile"),
    [
        (RAMP, rgb_profile(LINEAR)),
        (PHOTO, gray_profile(LINEAR)),
        (PHOTO, black_ink_profile()),
        (PHOTO, b"not a profile"),
        (PHOTO, rgb_profile(LINEAR)[:200]),
        (RAMP, b"not a profile"),
    ],
    ids=["RGB on gray", "gray on RGB", "CMYK on RGB", "broken", "truncated", "broken on gray"],
)
def test_an_unusable_profile_is_ignored(image, profile):
    assert_array_equal(load(image, profile), image, strict=True)
