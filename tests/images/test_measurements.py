"""Measurements: any real numbers, scaled by one range."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from segedu import measurements
from segedu.images import as_raster

pytestmark = pytest.mark.filterwarnings("error")

BANDS = np.random.default_rng(0).integers(0, 102, (7, 9, 5))
INSIDE = np.indices((7, 9)).sum(axis=0) > 3


def scaled(values, low, high):
    """16-bit levels, in exact arithmetic."""
    shares = (min(1, max(0, (Fraction(value) - low) / (high - low))) for value in values.ravel().tolist())
    return np.reshape([round(share * 65535) for share in shares], values.shape)


def wide(raster):
    return raster.levels.astype(int) * (257 if raster.levels.dtype == np.uint8 else 1)


@pytest.mark.parametrize("dtype", [*"bhiqBHIQefdg", ">i2", ">f4"])
def test_every_real_type_gives_the_same_levels(dtype):
    values = (BANDS - (0 if np.dtype(dtype).kind == "u" else 50)).astype(dtype)
    raster = as_raster(measurements(values))
    assert_array_equal(wide(raster), scaled(BANDS, 0, 101))
    assert_array_equal(raster.data, values)
    assert raster.data.dtype.isnative and not np.shares_memory(raster.data, values)


@pytest.mark.parametrize("dtype", [*"bhiqBHIQ"])
def test_the_whole_of_a_type_does_not_overflow(dtype):
    ends = np.array([[np.iinfo(dtype).min, np.iinfo(dtype).max]], dtype)
    assert wide(as_raster(measurements(ends))).ravel().tolist() == [0, 65535]


def test_bool_and_constant_measurements():
    assert wide(as_raster(measurements([[False, True]]))).ravel().tolist() == [0, 65535]
    assert not as_raster(measurements(np.full((2, 2), -1e30))).levels.any()


@pytest.mark.parametrize("dtype", ["i1", "f2", "f8"])
def test_a_given_range_clips_and_says_so(dtype):
    raster = as_raster(measurements(BANDS.astype(dtype), value_range=(10, 100001)))
    assert_array_equal(wide(raster), scaled(BANDS, 10, 100001))
    assert raster.notes == ("5 bands from 10 to 100001", f"{(BANDS < 10).any(axis=2).mean():.0%} clipped")


@pytest.mark.parametrize("junk", [np.nan, np.inf, -1e300, 7.0])
def test_outside_values_have_no_effect(junk):
    values = np.where(INSIDE[..., None], BANDS, junk)
    hidden = np.ma.masked_array(values, np.dstack([~INSIDE, *[np.zeros_like(INSIDE)] * 4]))
    for raster in as_raster(measurements(values), INSIDE), as_raster(measurements(hidden)):
        assert_array_equal(raster.mask, INSIDE)
        assert_array_equal(wide(raster), scaled(BANDS, 0, 101) * INSIDE[..., None])
        assert_array_equal(raster.data, BANDS * INSIDE[..., None])


def test_masking_a_raster_blanks_its_data():
    assert_array_equal(as_raster(as_raster(measurements(BANDS)), INSIDE).data, BANDS * INSIDE[..., None])


def test_nan_in_one_band_is_outside():
    raster = as_raster(measurements([[[1, 2], [np.nan, 900], [3, 5]]]))
    assert raster.mask.tolist() == [[True, False, True]] and raster.value_range == (1, 5)


@pytest.mark.parametrize("axis", [0, 1, 2, -1, -3])
def test_channel_axis(axis):
    assert_array_equal(measurements(np.moveaxis(BANDS, -1, axis), channel_axis=axis), BANDS)


def test_crops_and_repeats_keep_the_range():
    given = measurements(BANDS, value_range=(0, 200))
    for crop in np.s_[:3], np.s_[:2, :2], np.s_[:, :, [0, 3]], np.s_[..., 1], np.s_[1:, :, 1]:
        assert_array_equal(given[crop], np.atleast_3d(BANDS[crop]))
        assert measurements(given[crop]).value_range == (0, 200)
    for row in np.s_[0], np.s_[:, 0], np.s_[0, :, :], np.s_[..., 0, :]:
        with pytest.raises(IndexError, match="slices"):
            given[row]


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        (np.moveaxis(BANDS, -1, 0), {}, "channel_axis=0"),
        (BANDS[..., 0], {"channel_axis": 0}, "no axis of bands"),
        (BANDS, {"value_range": (5, 5)}, "low to high"),
        ([[0, np.inf]], {}, "NaN to leave them out"),
        ([[np.nan]], {}, "nothing to segment"),
        ([[2**62, 2**62 + 1]], {}, "subtract"),
        (np.broadcast_to(0.5, (300, 300, 257)), {}, "limit of 256"),
        (np.broadcast_to(0.5, (9000, 9000, 200)), {}, "million values"),
    ],
)
def test_refusals_name_the_fix(values, options, message):
    with pytest.raises(ValueError, match=message):
        as_raster(measurements(values, **options))
