"""Small stand-ins for files from microscopes, satellites, scanners and phones.

`color.png` and `gray.png` are the clean pictures, reduced from the CC0 coffee sample.
"""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import segedu
from segedu.images import Measurements, as_pixels, as_raster, load_image

pytestmark = pytest.mark.filterwarnings("error")

INPUTS = Path(__file__).parent / "inputs"
with Image.open(INPUTS / "color.png") as color, Image.open(INPUTS / "gray.png") as gray:
    COLOR, GRAY = np.asarray(color), np.asarray(gray)
QUARTERS = np.array([[0, 1], [2, 3]]).repeat(32, axis=0).repeat(48, axis=1)
READABLE = sorted(path.name for path in INPUTS.iterdir() if path.name != "two-pages.tif")


@pytest.mark.parametrize(
    ("name", "expected", "reading"),
    [
        ("gray-12-in-16.tif", np.rint(GRAY / 255 * 4095) / 4095, ("12-bit",)),
        ("gray-12-packed.tif", np.rint(GRAY / 255 * 4095) / 4095, ("12-bit",)),
        ("color-12-in-16.png", np.rint(COLOR / 255 * 4095) / 4095, ("12-bit",)),
        ("color-8-in-16.png", COLOR, ("8-bit",)),
        ("color-16-planar.tif", COLOR, ("16-bit",)),
        ("color-thumbnail-first.tif", COLOR, ("largest of 2 sizes",)),
        ("gray-int16-big-endian.tif", GRAY, ()),
        ("zeros-and-ones.png", GRAY > 110, ("1-bit",)),
    ],
)
def test_a_picture_is_its_clean_twin(name, expected, reading):
    raster = as_raster(INPUTS / name)
    assert_array_equal(raster.levels, as_pixels(expected), strict=True)
    assert raster.notes == reading


def test_a_photo_with_an_odd_tag_is_upright():
    assert np.abs(load_image(INPUTS / "color-rotated-odd-tag.jpg") - COLOR.astype(int)).mean() < 5


@pytest.mark.parametrize(
    ("name", "n_bands"), [("6-bands", 6), ("signed", 1), ("6-channels-imagej", 6), ("rgb-infrared", 4)]
)
def test_measurements_give_four_quarters(name, n_bands):
    path = INPUTS / f"quarters-{name}.tif"
    assert isinstance(load_image(path), Measurements) and load_image(path).shape == (64, 96, n_bands)
    for result in segedu.kmeans(path, 4), segedu.merge_regions(path, n_segments=4):
        assert len(set(zip(result.labels.flat, QUARTERS.flat, strict=True))) == result.n_segments == 4


def test_a_stack_asks_for_a_page():
    with pytest.raises(ValueError, match=r"two-pages\.tif.*2 pages.*page=.*--page"):
        segedu.slic(INPUTS / "two-pages.tif")


@pytest.mark.parametrize("name", ["logo-on-clear.png", "logo-4-bit-clear-gray.png"])
def test_a_logo_has_two_halves_and_an_outside(name):
    labels = segedu.kmeans(INPUTS / name, 2).labels
    assert np.bincount(labels.ravel() + 1).tolist() == [4096, 1024, 1024]


@pytest.mark.parametrize("name", READABLE)
@pytest.mark.parametrize("mask", [None, GRAY < 60], ids=["whole", "dark part"])
def test_every_way_to_pass_a_file_gives_one_raster(name, mask):
    expected, loaded = as_raster(INPUTS / name, mask), as_raster(load_image(INPUTS / name), mask)
    assert_array_equal(loaded.levels, expected.levels, strict=True)
    assert_array_equal(loaded.mask, expected.mask)


@pytest.mark.parametrize("name", sorted(set(READABLE) - {"quarters-6-bands.tif"}))  # which Pillow cannot open
@pytest.mark.parametrize("is_loaded", [False, True])
def test_a_pillow_image_is_read_as_its_file(name, is_loaded):
    with Image.open(INPUTS / name) as picture:
        if is_loaded:
            picture.load()
        assert_array_equal(as_raster(picture).levels, as_raster(INPUTS / name).levels, strict=True)
