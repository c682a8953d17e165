"""Arrays and lists: one picture gives one array, however it is stored."""

import subprocess
import sys
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from segedu.images import MAX_PIXELS, as_pixels, as_raster, is_gray, measurements, to_8bit, unmistakable

# Every 8-bit level occurs.
PHOTO = np.random.default_rng(0).permutation(np.arange(768) % 256).astype(np.uint8).reshape(8, 32, 3)

DEPTHS = {
    "uint8": lambda u: u,
    "uint16": lambda u: u * np.uint16(257),
    "big-endian uint16": lambda u: (u * np.uint16(257)).astype(">u2"),
    "float64": lambda u: u / 255,
    "big-endian float64": lambda u: (u / 255).astype(">f8"),
    "float32": lambda u: u / np.float32(255),
    "float16": lambda u: u / np.float16(255),
    "longdouble": lambda u: u / np.longdouble(255),
    "int16": lambda u: u.astype(np.int16),
    "int64": lambda u: u.astype(np.int64),
    "uint32": lambda u: u.astype(np.uint32),
    "lists of ints": lambda u: u.tolist(),
    "lists of floats": lambda u: (u / 255).tolist(),
}
LAYOUTS = {
    "plain": lambda a: a,
    "column-major": np.asfortranarray,
    "reversed strides": lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    "every other column": lambda a: a.repeat(2, axis=1)[:, ::2],
    "read-only": lambda a: np.broadcast_to(a, a.shape),
}
every_depth = pytest.mark.parametrize("store", DEPTHS.values(), ids=DEPTHS)


@every_depth
def test_every_depth_is_the_same_picture(store):
    assert_array_equal(as_pixels(store(PHOTO)), PHOTO, strict=True)


@every_depth
@pytest.mark.parametrize("channels", [0, [0], [0, 0, 0]])
def test_gray_becomes_three_equal_channels(store, channels):
    assert_array_equal(as_pixels(store(PHOTO[..., channels])), PHOTO[..., [0, 0, 0]], strict=True)


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("dtype", ["u1", "<u2", ">u2", ">i4", "f4", "?"])
@pytest.mark.parametrize("shape", [(5, 7), (5, 7, 1), (5, 7, 2), (5, 7, 3), (5, 7, 4)])
def test_result_is_fresh_and_input_untouched(layout, dtype, shape):
    original = (np.random.default_rng(1).random(shape) * (1 if dtype == "f4" else 255)).astype(dtype)
    if shape[2:] in ((2,), (4,)):
        original[:3, :, -1] = 1 if dtype == "f4" else 255
    image = layout(original.copy())
    pixels = as_pixels(image)
    assert pixels.flags.c_contiguous and pixels.flags.writeable and pixels.dtype.isnative
    assert not np.shares_memory(pixels, image)
    assert_array_equal(pixels, as_pixels(original), strict=True)
    assert_array_equal(image, original)


@pytest.mark.parametrize(
    ("highest", "bits"),
    [
        (1, 1),
        (2, 8),
        (255, 8),
        (256, 10),
        (1023, 10),
        (1024, 12),
        (4095, 12),
        (4096, 14),
        (16383, 14),
        (16384, 16),
    ],
)
@pytest.mark.parametrize("dtype", ["u2", ">u2", "i4", "u8"])
def test_white_is_that_of_the_fewest_bits(highest, bits, dtype):
    raster = as_raster(np.array([[0, 1, highest]], dtype))
    top = np.iinfo(raster.levels.dtype).max
    assert raster.levels[0, :, 0].tolist() == [round(Fraction(v * top, 2**bits - 1)) for v in (0, 1, highest)]
    assert raster.notes == (() if bits == 8 and dtype in ("i4", "u8") else (f"{bits}-bit",))


def test_a_dark_picture_times_257_is_that_picture():
    assert_array_equal(as_pixels(PHOTO // 20 * np.uint16(257)), PHOTO // 20, strict=True)


@pytest.mark.parametrize("dark", [PHOTO % 2, PHOTO * np.uint16(3)])
def test_unmistakable_levels_stay_dark_until_arithmetic(dark):
    marked = unmistakable(dark)
    assert_array_equal(as_pixels(marked[2:].copy()), dark[2:], strict=True)
    assert_array_equal(as_pixels(marked + 0), as_pixels(dark), strict=True)


INSIDE = np.indices(PHOTO.shape[:2]).sum(axis=0) > 9


@pytest.mark.parametrize(
    ("clean", "junk"),
    [
        (PHOTO % 2, 255),
        (PHOTO * np.uint16(257), 1),
        (PHOTO * np.uint16(16), 65535),
        (PHOTO.astype(int), -70000),
        (PHOTO / 255, np.nan),
        (PHOTO / 255, 0.123),
        (np.dstack([PHOTO / 255, np.ones(INSIDE.shape)]), np.inf),
    ],
)
def test_outside_values_have_no_effect(clean, junk):
    dirty, expected = clean.copy(), as_raster(clean[INSIDE][None])
    dirty[~INSIDE] = junk
    hidden = np.ma.masked_array(dirty, np.zeros(dirty.shape, bool))
    hidden[~INSIDE, 1] = np.ma.masked
    for raster in as_raster(dirty, INSIDE), as_raster(hidden):
        assert_array_equal(raster.levels[INSIDE], expected.levels[0], strict=True)
        assert (raster.levels[~INSIDE] == np.iinfo(raster.levels.dtype).max).all()
        assert raster.notes == (*expected.notes, "20% outside")


def test_masks_of_every_origin_add_up():
    image = np.ma.masked_equal([[[9, 255], [50, 0], [50, 255], [50, 255]]], 9)
    assert as_raster(image, [[255, 255, 0, 255]]).mask.tolist() == [[False, False, False, True]]
    assert as_raster(PHOTO, np.ones(INSIDE.shape)).mask is None


def test_the_mask_is_copied():
    assert not np.shares_memory(as_raster(PHOTO, INSIDE).mask, INSIDE)


@pytest.mark.parametrize(
    ("mask", "message"),
    [([[1], [1], [1]], "height and width"), ([[0, 1, 2]], "mask > 0"), ([[0, 0, 0]], "nothing to segment")],
)
def test_bad_masks(mask, message):
    with pytest.raises(ValueError, match=message):
        as_raster([[1, 2, 3]], mask)


@pytest.mark.parametrize(
    ("last", "is_alpha"),
    [([255, 0, 9, 9], True), ([255, 255, 9, 9], True), ([255, 9, 9, 9], False), ([0, 0, 0, 9], False)],
)
@pytest.mark.parametrize("n_colors", [1, 3])
def test_alpha_is_half_opaque_or_clear_and_somewhere_opaque(last, is_alpha, n_colors):
    image = [[[50] * n_colors + [value] for value in last]]
    if is_alpha:
        assert as_pixels(image)[0, :, 0].tolist() == [composite(50, value, 255) for value in last]
    else:
        with pytest.raises(ValueError, match=r"alpha or another band.*measurements.*fromarray"):
            as_pixels(image)


def test_bool_is_black_and_white():
    assert as_pixels([[False, True]]).tolist() == [[[0, 0, 0], [255, 255, 255]]]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_every_16_bit_level_survives_as_a_float(dtype):
    levels = np.arange(65536, dtype=np.uint16).reshape(256, 256)
    assert_array_equal(as_pixels(levels / dtype(65535))[..., 0], levels, strict=True)


def test_floats_round_to_the_nearest_level_whatever_their_precision():
    floats = np.random.default_rng(2).random((1, 3000), np.float32)
    for image in floats, floats.astype(np.float16):
        expected = [round(Fraction(value) * 65535) for value in image[0].tolist()]
        assert as_pixels(image)[0, :, 0].tolist() == expected


def test_one_pixel_at_the_very_end_keeps_16_bits():
    image = np.full((300, 300, 3), 100 * 257, np.uint16)
    image[-1, -1, -1] += 1
    assert_array_equal(as_pixels(image), image, strict=True)


def test_rounding_overshoot_is_clipped():
    assert as_pixels([[-1e-4, 1 + 1e-4]])[..., 0].tolist() == [[0, 255]]


@pytest.mark.parametrize("shape", [(1, 1, 3), (1, 9, 3), (9, 1, 3), (3, 5, 3), (3, 3, 3), (3, 3, 4), (2, 3)])
def test_tiny_shapes_have_their_channels_last(shape):
    assert_array_equal(as_pixels(np.ones(shape)), np.full((*shape[:2], 3), 255, np.uint8), strict=True)


def composite(color, alpha, white):
    return round(Fraction(color * alpha + white * (white - alpha), white))


def test_every_8_bit_color_and_alpha_is_composited_on_white():
    image = np.dstack(np.indices((256, 512)).clip(max=255)).astype(np.uint8)
    expected = [[composite(color, alpha, 255) for alpha in range(256)] for color in range(256)]
    assert as_pixels(image)[:, :256, 0].tolist() == expected


def test_16_bit_alpha_is_composited_on_white():
    image = np.random.default_rng(3).integers(0, 65536, (1, 500, 4), np.uint16)
    image[0, :250, 3] = 65535
    expected = [[composite(color, alpha, 65535) for color in rgb] for *rgb, alpha in image[0].tolist()]
    assert as_pixels(image)[0].tolist() == expected


@every_depth
def test_alpha_is_the_same_at_every_depth(store):
    translucent = np.dstack([PHOTO, np.vstack([PHOTO[:4, :, 0], np.full((4, 32), 255, np.uint8)])])
    opaque = np.dstack([PHOTO, np.full(PHOTO.shape[:2], 255, np.uint8)])
    assert_array_equal(as_pixels(store(translucent)), as_pixels(translucent), strict=True)
    assert_array_equal(as_pixels(store(opaque)), PHOTO, strict=True)


def test_a_hidden_color_does_not_force_16_bits():
    assert_array_equal(
        as_pixels([[[0.123, 0.0], [1.0, 1.0]]]), np.full((1, 2, 3), 255, np.uint8), strict=True
    )


@pytest.mark.parametrize(
    ("image", "error", "message"),
    [
        (PHOTO.astype(float), ValueError, r"up to 255 .*image / 255"),
        ([[0.0, 1.02]], ValueError, r"up to 1.02 .*clip\(0, 1\)"),
        ([[4095.0]], ValueError, "divide by the value of white"),
        ([[-0.5, 0.5]], ValueError, "negative.*rescale"),
        (np.int8([[-1, 5]]), ValueError, "negative.*rescale"),
        ([[0.5, np.nan]], ValueError, "NaN.*nan_to_num"),
        ([[0.5, np.inf]], ValueError, "infinity"),
        ([[0.5, -np.inf]], ValueError, "infinity"),
        ([[0, 65536]], ValueError, "up to 65536, .*16 bits.*measurements"),
        ([], ValueError, "empty"),
        (np.zeros((0, 5, 3)), ValueError, "empty"),
        (np.zeros((5, 5, 0)), ValueError, "empty"),
        ([[1, 2], [3]], ValueError, "ragged.*same length"),
        ([1, 2, 3], ValueError, "1-D.*reshape"),
        (np.zeros((3, 20, 30)), ValueError, "channels first.*moveaxis"),
        (np.zeros((1, 20, 30)), ValueError, "channels first.*moveaxis"),
        (np.zeros((10, 20, 30)), ValueError, "volume.*one slice"),
        (np.zeros((1, 20, 30, 3)), ValueError, "batch.*one image"),
        ([[1j]], TypeError, "complex.*np.abs"),
        ([["1", "2"]], TypeError, "text"),
        ([[1, None]], TypeError, "Python objects"),
        (np.ma.masked_equal([[1, 1]], 1), ValueError, "nothing to segment"),
        (None, TypeError, "not NoneType"),
        (7, TypeError, "not int"),
        (b"\x89PNG", TypeError, "BytesIO"),
    ],
)
def test_refusals_name_the_cause_and_the_fix(image, error, message):
    with pytest.raises(error, match=message):
        as_pixels(image)


@pytest.fixture
def peak_memory():
    as_pixels([[0]])  # so that lazy imports are not counted
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()


def test_too_many_pixels_are_refused_before_memory_is_taken(peak_memory):
    with pytest.raises(ValueError, match="89 megapixels"):
        as_pixels(np.broadcast_to(0.5, (1, MAX_PIXELS + 1)))
    assert peak_memory() < 10**6


@pytest.mark.parametrize(("value", "copies"), [(np.uint8(7), 1.1), (np.float64(0.25), 2.1)])
def test_no_large_temporaries(peak_memory, value, copies):
    pixels = as_pixels(np.broadcast_to(value, (1000, 1000, 3)))
    assert peak_memory() < copies * pixels.nbytes


def test_memory_is_proportional_to_pixels_times_bands(peak_memory):
    values = np.broadcast_to(np.arange(8, dtype=np.float32), (500, 500, 8))
    as_raster(measurements(values), np.tri(500, dtype=bool))
    assert peak_memory() < 2.6 * values.nbytes


@pytest.mark.parametrize("channel", range(3))
def test_is_gray_sees_one_colored_pixel(channel):
    pixels = as_pixels(np.random.default_rng(4).random((300, 300)))
    assert is_gray(pixels) is True
    pixels[-1, -1, channel] ^= 1
    assert is_gray(pixels) is False


def test_to_8bit_rounds_into_a_new_array():
    levels = np.arange(65536, dtype=np.uint16).reshape(256, 256)
    assert_array_equal(to_8bit(levels), np.rint(levels / 257).astype(np.uint8), strict=True)
    assert_array_equal(to_8bit(PHOTO), PHOTO, strict=True)
    assert not np.shares_memory(to_8bit(PHOTO), PHOTO)


def test_import_is_light():
    code = "import sys, segedu.images; segedu.images.sample(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "matplotlib", "pillow_heif", "tifffile", "imagecodecs", "PIL.ImageCms"} & set(loaded)
