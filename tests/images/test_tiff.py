"""TIFF in its many forms, written by tifffile or by libtiff through Pillow."""

import io
import logging
import os
import struct
import tempfile
import tracemalloc

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from segedu import measurements
from segedu.images import Measurements, as_pixels, as_raster, load_image, read_raster

pytestmark = pytest.mark.filterwarnings("error")

RANDOM = np.random.default_rng(0)
PHOTO = RANDOM.integers(0, 256, (32, 48, 3), np.uint8)
GRAY = PHOTO[..., 0].copy()
DEEP = RANDOM.integers(0, 65536, (32, 48, 3), np.uint16)
BANDS = RANDOM.integers(1, 4000, (5, 32, 48), np.uint16)
STACK = RANDOM.integers(1, 4000, (2, 3, 4, 32, 48), np.uint16)
RAMP = np.dstack([*np.indices((32, 48), np.uint8) * 4, np.full((32, 48), 99, np.uint8)])
INSIDE = np.indices((32, 48)).sum(axis=0) > 20


@pytest.fixture
def path(tmp_path):
    return tmp_path / "picture.tif"


@pytest.fixture
def write(path):
    def write(array, **options):
        tifffile.imwrite(path, array, **options)
        return path

    return write


def read(source, **options):
    """The raster of a file, which must also be that of the array that `load_image` gives."""
    raster, loaded = read_raster(source, **options), as_raster(load_image(source, **options))
    assert_array_equal(loaded.levels, raster.levels, strict=True)
    assert_array_equal(loaded.mask, raster.mask)
    return raster


def oriented(value):
    return [(274, "H", 1, value, True)]


def no_data(text):
    return [(42113, "s", 0, text, True)]


LAYOUTS = [
    {},
    {"tile": (16, 32)},
    {"rowsperstrip": 5, "compression": "lzw"},
    {"compression": "zlib", "predictor": True},
    {"compression": "zstd", "tile": (16, 16)},
    {"compression": "packbits"},
    {"byteorder": ">"},
    {"bigtiff": True},
    {"bigtiff": True, "byteorder": ">", "metadata": None},
]
TYPES = {
    "uint8": (PHOTO, PHOTO),
    "int16": (PHOTO.astype(np.int16), PHOTO),
    "float16": ((PHOTO / 255).astype(np.float16), PHOTO),
    "uint16": (DEEP, DEEP),
    "uint32": (DEEP.astype(np.uint32), DEEP),
    "float32": (DEEP / np.float32(65535), DEEP),
    "float64": (DEEP / 65535, DEEP),
}


@pytest.mark.parametrize("options", LAYOUTS, ids=str)
@pytest.mark.parametrize(("values", "expected"), TYPES.values(), ids=TYPES)
def test_every_layout_and_type(write, options, values, expected):
    planes = np.moveaxis(values, 2, 0)
    assert_array_equal(read(write(values, photometric="rgb", **options)).levels, expected, strict=True)
    planar = write(planes, photometric="rgb", planarconfig="separate", **options)
    assert_array_equal(read(planar).levels, expected, strict=True)
    assert_array_equal(load_image(write(planes[0], **options)), expected[..., 0], strict=True)


@pytest.mark.parametrize(
    "options",
    [
        {"extratags": [(281, "H", 1, 4095, True)]},
        {"ome": True, "metadata": {"SignificantBits": 12}},
    ],
    ids=["MaxSampleValue", "OME"],
)
def test_a_declared_depth_holds_for_a_dark_picture(write, options):
    raster = read(write(GRAY.astype(np.uint16), **options))
    assert_array_equal(raster.levels[..., 0], np.rint(GRAY / 4095 * 65535))
    assert raster.notes == ("12-bit",)
    assert_array_equal(read(write(DEEP[..., 0], **options)).levels[..., 0], DEEP[..., 0])  # if it is true


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (1, 9, 5), (9, 5, 1)])
def test_axes_of_length_1(write, shape):
    values = GRAY.ravel()[: np.prod(shape)].reshape(shape) | 2
    assert_array_equal(load_image(write(values)).ravel(), values.ravel())


@pytest.mark.parametrize(("values", "message"), [(GRAY[0], "no rows and columns"), (GRAY * 1j, "np.abs")])
def test_arrays_that_are_no_image(write, values, message):
    with pytest.raises(ValueError, match=message):
        load_image(write(values))


def test_packed_samples(write):
    data = write(np.uint8([[0x00, 0x10, 0x03]]), metadata=None).read_bytes()
    data = data.replace(struct.pack("<HHIH", 258, 3, 1, 8), struct.pack("<HHIH", 258, 3, 1, 12))
    data = data.replace(struct.pack("<HHII", 256, 4, 1, 3), struct.pack("<HHII", 256, 4, 1, 2))
    assert read(io.BytesIO(data)).levels[..., 0].tolist() == [[16, 48]]


@pytest.mark.parametrize(("white", "dtype"), [(1, bool), (255, "u1"), (4095, "u2"), (65535, "u2")])
def test_zero_is_white(write, white, dtype):
    values = np.array([[0, white // 3, white]])
    raster = read(write(values.astype(dtype), photometric="miniswhite"))
    assert_array_equal(raster.levels, as_pixels(1 - values / white), strict=True)


@pytest.mark.parametrize("scale", [1, 256, 257])
def test_palette(write, scale):
    colors = RANDOM.integers(0, 256, (3, 256), np.uint8)
    path = write(GRAY, photometric="palette", colormap=colors * np.uint16(scale))
    assert_array_equal(read(path).levels, colors.T[GRAY], strict=True)


def test_16_bit_cmyk(write):
    raster = read(write(np.uint16([[[0, 65535, 65535, 0], [0, 0, 0, 65535]]]), photometric="separated"))
    assert raster.levels.tolist() == [[[255, 0, 0], [0, 0, 0]]]
    assert raster.notes == ("converted from CMYK", "16 bits read as 8")


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "CMYK", "LAB"])
@pytest.mark.parametrize("compression", ["raw", "tiff_lzw"])
def test_8_bit_files_agree_with_pillow(path, mode, compression):
    picture = Image.fromarray(PHOTO).convert(mode)
    picture.save(path, compression=compression)
    assert_array_equal(read(path).levels, picture.convert("RGB"))


@pytest.mark.parametrize("compression", ["group3", "group4"])
def test_a_fax(path, compression):
    Image.fromarray(INSIDE).save(path, compression=compression)
    assert_array_equal(load_image(path), INSIDE * 255)


@pytest.mark.parametrize("mode", ["L", "RGB", "YCbCr", "CMYK"])
def test_jpeg_from_libtiff(path, mode):
    Image.fromarray(RAMP).convert(mode).save(path, compression="jpeg")
    with Image.open(path) as picture:
        assert_array_equal(read(path).levels, picture.convert("RGB"))


def test_subsampled_jpeg_in_tiles(write):
    path = write(RAMP, photometric="rgb", compression="jpeg", tile=(16, 16))
    assert_allclose(read(path).levels.astype(int), RAMP, atol=8)


STORED_AS = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: np.rot90,
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: lambda a: np.rot90(a, -1),
}


@pytest.mark.parametrize("value", STORED_AS)
def test_ycbcr_without_jpeg(write, value):
    ycbcr = STORED_AS[value](np.asarray(Image.fromarray(RAMP).convert("YCbCr")))
    path = write(ycbcr, photometric="ycbcr", subsampling=(1, 1), extratags=oriented(value))
    assert_allclose(read(path).levels.astype(int), RAMP, atol=3)


@pytest.mark.parametrize("value", STORED_AS)
@pytest.mark.parametrize("is_loaded", [False, True])
def test_a_turned_gray_file_is_upright_as_a_pillow_image_too(write, value, is_loaded):
    path = write(STORED_AS[value](GRAY), extratags=oriented(value))
    assert_array_equal(load_image(path), GRAY)
    for source in path, io.BytesIO(path.read_bytes()):
        with Image.open(source) as picture:
            if is_loaded:
                picture.load()
            assert_array_equal(load_image(picture), GRAY)


def test_a_pillow_image_is_its_page_or_its_edit(write):
    with Image.open(write(np.stack([GRAY, ~GRAY]))) as picture:
        assert_array_equal(load_image(picture), GRAY)
        picture.seek(1)
        assert_array_equal(load_image(picture), ~GRAY)
        assert as_raster(picture).notes == ("page 1 of 2",)
        assert_array_equal(picture, ~GRAY)  # it can still read its file
        picture.paste(7, (0, 0, 48, 1))
        assert_array_equal(load_image(picture), np.vstack([np.full(48, 7), ~GRAY[1:]]))
        with pytest.raises(ValueError, match="seek"):
            load_image(picture, page=0)


@pytest.mark.parametrize("replacement", [None, b"", b"notes", "picture"])
def test_a_pillow_image_outlives_its_file(path, replacement):
    Image.fromarray(PHOTO).save(path)
    with Image.open(path) as picture:
        picture.load()
    path.unlink()
    if replacement == "picture":
        Image.fromarray(~PHOTO).save(path)
    elif replacement is not None:
        path.write_bytes(replacement)
    assert_array_equal(load_image(picture), PHOTO)


@pytest.mark.parametrize(("color", "white"), [(PHOTO, 255), (DEEP, 65535)])
@pytest.mark.parametrize("kind", ["assocalpha", "unassalpha"])
def test_alpha(write, color, white, kind):
    alpha = np.where(INSIDE, color[::-1, :, 0] | 1, 0)[..., None]
    stored = np.rint(color * (alpha / white)) if kind == "assocalpha" else color
    raster = read(
        write(np.dstack([stored, alpha]).astype(color.dtype), photometric="rgb", extrasamples=[kind])
    )
    assert_array_equal(raster.levels, np.rint(white - (white - color) * (alpha / white)))
    assert_array_equal(raster.mask, INSIDE)


def test_a_band_that_is_called_alpha_can_be_measured(write):
    bands = np.dstack([PHOTO, GRAY // 2])
    assert_array_equal(measurements(write(bands, photometric="rgb", extrasamples=["unassalpha"])), bands)


def test_padding_is_no_band(write):
    padded = np.dstack([PHOTO, np.full_like(GRAY, 255)])
    assert_array_equal(load_image(write(padded, photometric="rgb", extrasamples=["unspecified"])), PHOTO)


@pytest.mark.parametrize(
    ("order", "options"),
    [
        ((1, 2, 0), {"photometric": "minisblack", "planarconfig": "contig", "metadata": None}),
        ((0, 1, 2), {"photometric": "minisblack", "planarconfig": "separate", "tile": (16, 16)}),
        ((0, 1, 2), {"imagej": True, "metadata": {"axes": "CYX"}}),
        ((0, 1, 2), {"ome": True, "metadata": {"axes": "CYX"}, "photometric": "minisblack"}),
        ((1, 2, 0), {"metadata": {"axes": "YXC"}, "photometric": "minisblack"}),
        ((1, 2, 0), {"photometric": "minisblack"}),
    ],
    ids=["interleaved", "planar", "ImageJ", "OME", "channels last", "unnamed axes"],
)
@pytest.mark.parametrize("n_bands", [2, 3, 5])
def test_bands(write, order, options, n_bands):
    path = write(BANDS[:n_bands].transpose(order), **options)
    assert_array_equal(read(path).data, BANDS[:n_bands].transpose(1, 2, 0), strict=True)


@pytest.mark.parametrize("values", [[-1.0, 0.5], [0.0, 1.5], [0, 70000], [-3, 4], [np.nan, 0.5]])
def test_values_that_no_picture_has(write, values):
    loaded = load_image(write(np.array([values])))
    assert isinstance(loaded, Measurements)
    assert_array_equal(loaded, np.array([values])[..., None])


@pytest.mark.parametrize(
    ("dtype", "text", "value"),
    [
        ("i2", "-9999", -9999),
        ("u2", "0", 0),
        ("f4", "nan", np.nan),
        ("f4", "-9999.9", -9999.9),
        ("f4", "-3.40282e+38", np.finfo("f4").min),
    ],
)
def test_no_data_is_outside(write, dtype, text, value):
    bands = np.where(INSIDE, BANDS.astype(float), value).astype(dtype)
    raster = read(write(bands, photometric="minisblack", planarconfig="separate", extratags=no_data(text)))
    assert_array_equal(raster.mask, INSIDE)
    assert raster.value_range == (BANDS[:, INSIDE].min(), BANDS[:, INSIDE].max())


def test_no_data_in_a_picture(write):
    red = read(write(np.uint8([[[255, 0, 0], [0, 0, 0]]]), photometric="rgb", extratags=no_data("0")))
    assert red.is_picture and red.mask.tolist() == [[True, False]]
    gray = read(write(np.int16([[819, -9999]]), extratags=no_data("-9999")))
    assert gray.notes == ("10-bit", "50% outside")


@pytest.mark.parametrize("metadata", [None, {}])
def test_overviews_and_a_mask(path, metadata):
    with tifffile.TiffWriter(path) as tiff:
        for step, kind in (1, 0), (2, 1), (4, 1):
            tiff.write(PHOTO[::step, ::step], subfiletype=kind, metadata=metadata)
            tiff.write(INSIDE[::step, ::step], subfiletype=kind + 4, photometric="mask", metadata=metadata)
    raster = read(path)
    assert_array_equal(raster.mask, INSIDE)
    assert_array_equal(raster.levels[INSIDE], PHOTO[INSIDE])


def test_an_ome_pyramid(path):
    with tifffile.TiffWriter(path, ome=True) as tiff:
        tiff.write(BANDS, subifds=2, metadata={"axes": "CYX"})
        for step in 2, 4:
            tiff.write(BANDS[:, ::step, ::step], subfiletype=1)
    assert_array_equal(read(path).data, BANDS.transpose(1, 2, 0))


def test_a_thumbnail_need_not_say_so(write):
    write(PHOTO[::5, ::5], metadata=None)
    assert_array_equal(load_image(write(PHOTO, append=True, metadata=None)), PHOTO)


@pytest.mark.parametrize(
    "options",
    [{"imagej": True}, {"imagej": True, "truncate": True}, {"ome": True}, {"compression": "zlib"}],
    ids=str,
)
def test_a_page_of_a_stack_has_all_its_channels(write, options):
    path = write(STACK, photometric="minisblack", metadata={"axes": "TZCYX"}, **options)
    with pytest.raises(ValueError, match=r"6 pages.*page=.*--page"):
        load_image(path)
    for page, expected in enumerate(STACK.reshape(6, 4, 32, 48)):
        raster = read(path, page=page)
        assert_array_equal(raster.data, expected.transpose(1, 2, 0))
        assert raster.notes[0] == f"page {page} of 6"
    with pytest.raises(ValueError, match=r"no page 6.*0 to 5"):
        load_image(path, page=6)


def test_channels_may_come_before_slices(write):
    path = write(STACK[0], ome=True, photometric="minisblack", metadata={"axes": "CZYX"})
    assert_array_equal(load_image(path, page=2), STACK[0, :, 2].transpose(1, 2, 0))


def test_pages_of_different_kinds_keep_their_order(path):
    pages = [GRAY, ~GRAY, PHOTO, GRAY[:16, :24], *(GRAY ^ np.uint8(n) for n in range(6))]
    with tifffile.TiffWriter(path) as tiff:
        for page in pages:
            tiff.write(page, metadata=None)
    for number, page in enumerate(pages):
        assert_array_equal(load_image(path, page=number), page)


def test_the_options_of_the_command_line(write):
    path = write(np.float32([[0, 51, 255, 900]]))
    mask = [[True, True, True, False]]
    assert read_raster(path, mask=mask, white=255).levels[0, :3, 0].tolist() == [0, 51, 255]
    assert read_raster(path, value_range=(0, 51)).notes == ("1 band from 0 to 51", "50% clipped")
    with pytest.raises(ValueError, match="0 to 900, but white is 255"):
        read_raster(path, white=255)
    with pytest.raises(ValueError, match="one or the other"):
        read_raster(path, white=255, as_measurements=True)
    with pytest.raises(ValueError, match="white must be"):
        read_raster(path, white=0)
    with pytest.raises(ValueError, match="5 bands"):
        read_raster(write(BANDS, imagej=True), white=4095)
    assert_array_equal(read_raster(write(PHOTO), as_measurements=True).data, PHOTO)


@pytest.mark.parametrize(
    ("shape", "limit"),
    [((1, 10000, 10000), "89 megapixels"), ((300, 16, 16), "256"), ((9, 6000, 6000), "values")],
)
def test_limits_are_checked_before_decoding(path, shape, limit):
    tifffile.imwrite(path, shape=shape, dtype="u1", metadata={"axes": "CYX"})
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=limit):
            load_image(path)
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("options", [{}, {"compression": "jpeg"}, {"compression": "zlib"}], ids=str)
def test_truncated_pixels(write, options):
    path = write(PHOTO, **options)
    os.truncate(path, path.stat().st_size - 200)
    with pytest.raises(ValueError, match="truncated"):
        load_image(path)


def test_lost_pages_are_told_and_not_logged(write, caplog, capfd):
    size = write(GRAY, metadata=None).stat().st_size
    os.truncate(path := write(~GRAY, append=True, metadata=None), size)
    assert read(path).notes == ("damaged parts of the file skipped",)
    assert not caplog.records and capfd.readouterr() == ("", "")
    logging.getLogger("tifffile").error("somebody else's")
    assert len(caplog.records) == 1


def test_a_file_without_a_name(write):
    with tempfile.TemporaryFile() as file:
        file.write(write(PHOTO).read_bytes())
        assert_array_equal(load_image(file), PHOTO)
        assert not file.closed
