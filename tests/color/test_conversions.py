import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import segedu
from segedu.color import reference
from segedu.runtime import exact
from tests.pictures import deep, noise

GRAYS = np.arange(256, dtype=np.uint8)[None]


def textbook_lab(rgb):
    """The standard's formulas, with the math library's pow and cbrt."""
    matrix = np.array(
        [
            [0.4124564, 0.3575761, 0.1804375],
            [0.2126729, 0.7151522, 0.0721750],
            [0.0193339, 0.1191920, 0.9503041],
        ]
    )
    light = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    t = light @ matrix.T / matrix.sum(axis=1)
    x, y, z = np.moveaxis(np.where(24389 * t > 216, np.cbrt(t), (24389 * t / 27 + 16) / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


@pytest.mark.parametrize("image", [noise(99, 99), noise(99, 99) // 8, deep(99, 99), deep(99, 99) // 8])
def test_lab_follows_the_standard(image, backend):
    image = image / np.iinfo(image.dtype).max
    assert_allclose(segedu.rgb_to_lab(image, backend=backend), textbook_lab(image), rtol=0, atol=1e-9)


def test_roots_are_as_precise_as_they_say():
    t = np.geomspace(reference.KNEE, 1, 9999)
    assert_allclose(exact.cube_root(t), np.cbrt(t), rtol=1e-12)
    t = np.geomspace(0.05, 1, 9999)
    assert_allclose(exact.power_2_4(t), t**2.4, rtol=2e-15)


def test_every_8_bit_color_survives_the_round_trip():
    image = np.moveaxis(np.indices((1, 256, 256), np.uint8)[:, 0], 0, -1).copy()
    for red in range(256):
        image[..., 0] = red
        assert np.abs(255 * segedu.lab_to_rgb(segedu.rgb_to_lab(image)) - image).max() < 0.01


def test_16_bit_colors_survive_the_round_trip(backend):
    image = np.vstack([deep(99, 99), deep(99, 99) // 16])
    back = segedu.lab_to_rgb(segedu.rgb_to_lab(image, backend=backend), backend=backend)
    assert_array_equal(np.rint(65535 * back), image)


def test_grays_have_no_hue_and_rise_from_0_to_100(backend):
    lab = segedu.rgb_to_lab(GRAYS, backend=backend)[0]
    assert not lab[:, 1:].any()
    assert (np.diff(lab[:, 0]) > 0).all()
    assert lab[[0, -1], 0].tolist() == [0, 100]


def test_colors_outside_the_gamut_are_clipped(rng, backend):
    rgb = segedu.lab_to_rgb(rng.uniform(-1000, 1000, (999, 3)), backend=backend)
    assert (rgb.min(), rgb.max()) == (0, 1)


@pytest.mark.parametrize("red", [[255, 0, 0], (1.0, 0.0, 0.0), np.uint16([65535, 0, 0])])
def test_one_color(red, backend):
    assert_allclose(
        segedu.rgb_to_lab(red, backend=backend), [53.2408, 80.0925, 67.2032], atol=1e-4, strict=True
    )


def test_luminance_has_the_articles_weights(backend):
    weights = [0.298912, 0.586611, 0.114478]  # they add up to 1.000001
    assert_allclose(segedu.luminance(noise(9, 9), backend=backend), noise(9, 9) @ weights, atol=3e-4)
    assert_allclose(segedu.luminance(deep(9, 9), backend=backend), deep(9, 9) @ weights / 257, atol=3e-4)
    assert_array_equal(segedu.luminance(GRAYS, backend=backend), GRAYS)


@pytest.mark.parametrize(
    ("lab", "error", "message"),
    [
        ([50, 0], ValueError, "last axis"),
        (50, ValueError, "last axis"),
        ([np.nan, 0, 0], ValueError, "NaN"),
        ([1e9, 0, 0], ValueError, "between"),
        ([[1, 2, 3], [4]], ValueError, "different lengths"),
        ("red", TypeError, "real numbers"),
    ],
)
def test_inverse_refuses_what_is_not_lab(lab, error, message):
    with pytest.raises(error, match=message):
        segedu.lab_to_rgb(lab)


def test_one_dark_color_is_not_taken_for_a_picture_of_fewer_bits():
    grays = [segedu.rgb_to_lab([level] * 3)[0] for level in range(256)]
    assert_allclose(grays, segedu.rgb_to_lab([range(256)])[0, :, 0], rtol=0)
    assert segedu.rgb_to_lab(np.uint16([300] * 3))[0] < 1
