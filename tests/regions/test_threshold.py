import io

import numpy as np
import pytest
from PIL import Image, ImageOps

import segedu
from tests.pictures import photo


def threshold(image):
    return segedu.merge_regions(image).threshold


def as_jpeg(picture):
    picture.save(file := io.BytesIO(), "JPEG", quality=80)
    return file


@pytest.mark.parametrize("name", ["flower", "coffee", "chelsea", "astronaut", "rocket"])
def test_color_photos_get_the_color_threshold(name):
    assert threshold(photo(name)) == 1.8


def test_one_level_in_one_pixel_changes_nothing():
    image = np.dstack([photo("camera")] * 3)
    image[0, 0, 0] += 1
    assert segedu.merge_regions(image).n_segments == segedu.merge_regions(photo("camera")).n_segments == 10


def test_scans_and_sepia_photos_get_the_gray_threshold(rng):
    gray = photo("camera")
    sepia = ImageOps.colorize(Image.fromarray(gray), "#2b1a0a", "#fff3dc", "#a07850")
    scan = (gray[..., None] * [1, 0.98, 0.93] + rng.normal(0, 4, (*gray.shape, 3))).clip(0, 255)
    assert [threshold(image) for image in (gray, sepia, as_jpeg(sepia), np.uint8(scan))] == [1.3] * 4


def test_strong_flat_colors_are_no_tint():
    image = np.full((400, 400, 3), 128, np.uint8)
    image[100:200, 100:200] = 0, 0, 255
    assert threshold(image) == 1.8


def test_bands_count_only_if_they_vary():
    gray = photo("camera")
    assert threshold(segedu.measurements(np.dstack([gray] + [0 * gray] * 7))) == 1.3
    assert threshold(segedu.measurements(np.dstack([gray] * 3))) == pytest.approx(2.8)
