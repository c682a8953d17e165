"""Files and Pillow images come in as an image viewer shows them."""

import io
import os
import struct
import sys
import warnings
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import ExifTags, Image

from segedu.images import as_pixels, as_raster, load_image

pytestmark = pytest.mark.filterwarnings("error")

PHOTO = np.random.default_rng(0).integers(0, 256, (12, 20, 3), np.uint8)
GRAY = PHOTO[..., 0].copy()
DEEP = np.random.default_rng(1).integers(0, 65536, (12, 20), np.uint16)


@pytest.fixture
def save(tmp_path):
    def save(image, suffix="png", **options):
        path = tmp_path / f"picture.{suffix}"
        (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(path, **options)
        return path

    return save


def png(width, height, depth, color_type):
    """A PNG file that has a header and no pixels."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(b"")) + chunk(b"IEND")


def orientation(value):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = value
    return exif


@pytest.mark.parametrize("suffix", ["png", "tif", "webp", "bmp", "gif", "ppm"])
def test_lossless_color(save, suffix):
    image = load_image(save(PHOTO, suffix, lossless=True))
    assert_array_equal(image, PHOTO, strict=True)
    assert image.flags.writeable and image.flags.c_contiguous


@pytest.mark.parametrize("suffix", ["png", "tif", "bmp", "pgm"])
def test_lossless_gray(save, suffix):
    image = load_image(save(GRAY, suffix))
    assert_array_equal(image, GRAY, strict=True)
    assert image.flags.writeable and image.flags.c_contiguous


@pytest.mark.parametrize("progressive", [False, True])
def test_jpeg(save, progressive):
    path = save(PHOTO, "jpg", quality=100, subsampling=0, progressive=progressive)
    assert_allclose(load_image(path).astype(int), PHOTO, atol=4)


@pytest.mark.parametrize("suffix", ["png", "tif", "bmp", "pbm"])
def test_1_bit(save, suffix):
    assert_array_equal(load_image(save(GRAY > 99, suffix)), np.uint8(GRAY > 99) * 255, strict=True)


@pytest.mark.parametrize(("suffix", "dtype"), [("png", "<u2"), ("tif", "<u2"), ("tif", ">u2"), ("tif", "i4")])
def test_16_bit_gray(save, suffix, dtype):
    assert_array_equal(load_image(save(DEEP.astype(dtype), suffix)), DEEP, strict=True)


@pytest.mark.parametrize("levels", [DEEP, DEEP % 200], ids=["bright", "dark"])
def test_16_bit_pgm(levels):
    file = io.BytesIO(b"P5 20 12 65535\n" + levels.astype(">u2").tobytes())
    assert_array_equal(load_image(file), levels, strict=True)


def test_16_bit_file_of_an_8_bit_picture(save):
    assert_array_equal(as_pixels(save(GRAY * np.uint16(257))), as_pixels(GRAY), strict=True)


@pytest.mark.parametrize("suffix", ["tif", "jpg"])
@pytest.mark.parametrize(("inks", "rgb"), [((0, 255, 255, 0), [255, 0, 0]), ((0, 0, 0, 255), [0, 0, 0])])
def test_cmyk(save, suffix, inks, rgb):
    assert load_image(save(Image.new("CMYK", (1, 1), inks), suffix, quality=100)).tolist() == [[rgb]]


@pytest.mark.parametrize(
    ("suffix", "channels"), [("png", 4), ("tif", 4), ("webp", 4), ("png", 2), ("tif", 2)]
)
def test_alpha_is_the_same_in_a_file_as_in_an_array(save, suffix, channels):
    image = np.random.default_rng(2).integers(0, 256, (12, 20, channels), np.uint8)
    image[:4, :, -1], image[4:8, :, -1] = 0, 255
    path = save(image, suffix, lossless=True, exact=True)
    assert_array_equal(as_pixels(path), as_pixels(image), strict=True)
    assert_array_equal(load_image(path), image, strict=True)


@pytest.mark.parametrize(
    ("alpha", "loaded", "shown"),
    [
        ([255, 255, 55], [0, 0, 200], [0, 0, 200]),
        ([0, 55, 55], [[255, 0], [200, 255], [200, 255]], [255, 200, 200]),
    ],
    ids=["nothing clear", "not recognizable as alpha"],
)
def test_load_image_composites_where_it_cannot_keep_alpha(save, alpha, loaded, shown):
    path = save(np.uint8([[[0, value] for value in alpha]]))
    assert load_image(path).tolist() == [loaded]
    assert as_pixels(path)[..., 0].tolist() == as_pixels(load_image(path))[..., 0].tolist() == [shown]
    assert as_raster(path).reading == ("translucent pixels on white",)


def test_a_file_that_is_clear_throughout(save):
    assert_refused(save(np.zeros((2, 2, 4), np.uint8)), ValueError, "nothing to segment")


def test_a_mask_from_a_file(save):
    inside = GRAY > 99
    for drawn in (
        inside,
        np.uint8(inside),
        np.uint8(inside) * 240 + 5,
        np.uint8(np.dstack([~inside, inside * 255])),
    ):
        assert_array_equal(as_raster(PHOTO, save(drawn)).mask, inside)


def red_and_blue():
    picture = Image.frombytes("P", (2, 1), bytes([0, 1]))
    picture.putpalette([255, 0, 0, 0, 0, 255])
    return picture


@pytest.mark.parametrize(
    ("image", "suffix", "transparency", "expected"),
    [
        (red_and_blue(), "png", 1, [[255, 0, 0], [255, 255, 255]]),
        (red_and_blue(), "gif", 1, [[255, 0, 0], [255, 255, 255]]),
        (red_and_blue(), "png", bytes([255, 55]), [[255, 0, 0], [200, 200, 255]]),
        (np.uint8([[[1, 2, 3], [1, 2, 4]]]), "png", (1, 2, 4), [[1, 2, 3], [255, 255, 255]]),
        (np.uint8([[10, 20]]), "png", 20, [10, 255]),
        (np.uint16([[1000, 2000]]), "png", 2000, [1000 / 1023, 1.0]),
        (np.array([[False, True]]), "png", 0, [255, 255]),
    ],
)
def test_a_transparent_color_is_white_and_outside(save, image, suffix, transparency, expected):
    raster = as_raster(save(image, suffix, transparency=transparency))
    assert_array_equal(raster.levels, as_pixels([expected]))
    assert raster.n_inside == (2 if isinstance(transparency, bytes) else 1)


UPRIGHT = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a, -1),
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: np.rot90,
}


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize("value", UPRIGHT)
def test_exif_rotation(save, suffix, value):
    with Image.open(save(PHOTO, suffix)) as plain:
        expected = UPRIGHT[value](np.asarray(plain))
    path = save(PHOTO, suffix, exif=orientation(value))
    assert_array_equal(load_image(path), expected)
    with Image.open(path) as picture:
        assert_array_equal(load_image(picture), expected)
        assert_array_equal(load_image(picture), expected)  # the first call did not use up the rotation


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_an_animation_gives_its_first_frame(save, suffix):
    path = save(PHOTO, suffix, save_all=True, append_images=[Image.fromarray(~PHOTO)], lossless=True)
    assert_array_equal(load_image(path), PHOTO)
    assert as_raster(path).notes == ("first of 2 frames",)
    assert_array_equal(load_image(path, page=1), ~PHOTO)
    with pytest.raises(ValueError, match="no page 2"):
        load_image(path, page=2)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
def test_no_damage_to_exif_refuses_a_photo(save, suffix):
    exif = orientation(6)
    exif.update({ExifTags.Base.Make: "segedu", ExifTags.Base.XResolution: 72.0})
    good = exif.tobytes()
    for position in range(6, len(good)):
        for byte in b"\0", b"\2", b"\xff":
            path = save(PHOTO, suffix, exif=good[:position] + byte + good[position + 1 :])
            assert load_image(path).shape in ((12, 20, 3), (20, 12, 3))


def test_heic(save):
    pillow_heif = pytest.importorskip("pillow_heif")
    pillow_heif.register_heif_opener()
    ramp = np.dstack([*np.indices((32, 64), np.uint8) * 3, np.full((32, 64), 99, np.uint8)])
    path = save(ramp, "heic", quality=-1, exif=orientation(6).tobytes())
    Image.register_open("HEIF", None, lambda header: False)  # so that segedu has to register it itself
    assert_allclose(load_image(path).astype(int), np.rot90(ramp, -1), atol=8)


def test_heic_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(ValueError, match=r'pip install "\.\[heic\]"'):
        load_image(io.BytesIO(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic"))


def test_every_kind_of_source(save, tmp_path, monkeypatch):
    path = save(PHOTO)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    just_written = io.BytesIO()
    just_written.write(path.read_bytes())
    reader, writer = os.pipe()
    os.write(writer, path.read_bytes())
    os.close(writer)
    with open(path, "rb") as file, open(reader, "rb") as pipe:
        for source in path, str(path), "~/picture.png", file, just_written, pipe, Image.fromarray(PHOTO):
            assert_array_equal(as_pixels(source), PHOTO, strict=True)
        assert not file.closed


def test_the_contents_decide_the_format(save):
    assert_array_equal(load_image(save(PHOTO, "jpg", format="PNG")), PHOTO)


@pytest.mark.parametrize("mode", Image.MODES)
def test_every_pillow_mode(mode):
    whites = {"CMYK": 0, "F": 1.0, "HSV": (0, 0, 255), "LAB": (255, 128, 128), "YCbCr": (255, 128, 128)}
    if mode.startswith("I;16"):
        picture = Image.frombytes(mode, (2, 1), b"\xff" * 4)
    elif mode in ("P", "PA"):
        picture = Image.new("L", (2, 1), 255).convert("P").convert(mode)
    else:
        picture = Image.new(mode, (2, 1), whites.get(mode, (255,) * Image.getmodebands(mode)))
    assert_allclose(as_pixels(picture), np.full((1, 2, 3), 255), atol=mode == "LAB")


def test_a_pillow_image_is_not_modified():
    picture = red_and_blue()
    picture.info.update(transparency=1, exif=orientation(6).tobytes())
    before = picture.tobytes(), picture.getpalette("RGBA"), dict(picture.info)
    assert load_image(picture).tolist() == [[[255, 0, 0, 255]], [[0, 0, 255, 0]]]
    assert (picture.tobytes(), picture.getpalette("RGBA"), picture.info) == before


def test_a_pillow_image_whose_file_is_closed(save):
    with Image.open(save(PHOTO)) as picture:
        pass
    with pytest.raises(ValueError, match=r"picture\.png.*closed"):
        load_image(picture)


def assert_refused(path, error, cause):
    with pytest.raises(error, match=cause) as caught:
        load_image(path)
    assert os.path.basename(path) in str(caught.value)
    assert "\n" not in str(caught.value)


def test_what_is_not_an_image_file(tmp_path):
    (tmp_path / "notes.png").write_text("These are lecture notes.")
    (tmp_path / "nothing.png").touch()
    assert_refused(tmp_path / "missing.png", FileNotFoundError, "no such file")
    assert_refused(tmp_path, OSError, "directory|permission")
    assert_refused(tmp_path / "notes.png", ValueError, "not an image")
    assert_refused(tmp_path / "nothing.png", ValueError, "empty")
    assert_refused("https://example.invalid/cat.png", ValueError, "URL; download")
    with open(tmp_path / "notes.png") as text, pytest.raises(TypeError, match=r"notes\.png.*'rb'"):
        load_image(text)
    with pytest.raises(TypeError, match="path or an open file, not ndarray"):
        load_image(PHOTO)


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif", "webp", "bmp", "gif", "ppm"])
@pytest.mark.parametrize("kept", [0.01, 0.03, 0.1, 0.5, 0.9])
def test_a_truncated_file(save, suffix, kept):
    path = save(PHOTO, suffix)
    os.truncate(path, int(kept * path.stat().st_size))
    assert_refused(path, ValueError, "truncated|damaged")


@pytest.mark.parametrize("side", [9460, 20000], ids=["where Pillow warns", "where Pillow refuses"])
def test_a_huge_file_is_refused_from_its_header(tmp_path, side):
    (tmp_path / "huge.png").write_bytes(png(side, side, 8, 2))
    assert_refused(tmp_path / "huge.png", ValueError, "89 megapixels; shrink")


def test_threads_leave_the_warning_filters_as_they_were(save):
    path, filters = save(PHOTO), list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        assert all(np.array_equal(image, PHOTO) for image in pool.map(load_image, [path] * 100))
    assert warnings.filters == filters
