"""Every algorithm on masks and on measurements."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import segedu
from tests.pictures import SHAPES, crop, noise, of_every_shape
from tests.twins import assert_identical, assert_twins_agree, facts, facts_and_pictures

CALLS = {
    "kmeans": (segedu.kmeans, {"n_clusters": 4}),
    "kmeans-rgb": (segedu.kmeans, {"n_clusters": 3, "space": "rgb", "init": "random"}),
    "slic": (segedu.slic, {"n_segments": 9}),
    "slico": (segedu.slic, {"n_segments": 5, "adaptive": True, "connected": False}),
    "slic_global": (segedu.slic_global, {"n_segments": 7}),
    "felzenszwalb": (segedu.felzenszwalb, {"k": 60, "min_size": 3}),
    "felzenszwalb-lab": (segedu.felzenszwalb, {"k": 30, "sigma": 2, "feature": "lab", "graph": "radius"}),
    "knn": (segedu.felzenszwalb, {"k": 60, "min_size": 2, "graph": "knn", "n_neighbors": 4}),
    "merge_regions": (segedu.merge_regions, {}),
    "mint": (segedu.merge_regions, {"criterion": "mint"}),
}
every_call = pytest.mark.parametrize(("function", "options"), CALLS.values(), ids=CALLS)


def random_mask(rng, shape):
    """From a few blobs to scattered pixels, and never empty."""
    field = ndimage.uniform_filter(rng.random(shape[:2]), rng.choice([1, 3, 7]))
    return field >= np.quantile(field, rng.choice([0.05, 0.3, 0.6, 0.9]))


def random_bands(rng, shape, n_bands):
    steps = rng.integers(-3, 3, (*shape, n_bands)).cumsum(axis=1)
    return segedu.measurements(steps * rng.choice([1, 0.37]), channel_axis=-1)


def quarters(n_bands, rng):
    truth = np.add.outer(np.arange(60) // 30 * 2, np.arange(80) // 40)
    means = rng.permuted(np.tile([-900.0, -300, 300, 900], (n_bands, 1)), axis=1).T
    return means[truth] + rng.normal(0, 20, (*truth.shape, n_bands)), truth


@every_call
@pytest.mark.parametrize("kind", ["crop", "ties", "deep"])
def test_backends_agree_on_masks(function, options, kind, rng):
    for image in of_every_shape(kind)[::2]:
        mask = random_mask(rng, image.shape)
        assert_twins_agree(function, image, mask=mask, read=facts_and_pictures, **options)


@every_call
@pytest.mark.parametrize("n_bands", [1, 2, 3, 8, 19])
def test_backends_agree_on_bands(function, options, n_bands, rng):
    for shape in SHAPES[n_bands % 4 :: 4]:
        mask = random_mask(rng, shape) if rng.random() < 0.5 else None
        data = random_bands(rng, shape, n_bands)
        assert_twins_agree(function, data, mask=mask, read=facts_and_pictures, **options)


@every_call
def test_what_lies_outside_has_no_effect(function, options, rng):
    image = crop(30, 40).astype(np.int64) * 16  # 12 bits, which a value outside must not change
    mask = random_mask(rng, image.shape)
    other = np.where(mask[..., None], image, rng.integers(-(2**20), 2**20, image.shape))
    for wrap in np.asarray, segedu.measurements:
        result = function(wrap(image), mask=mask, **options)
        assert_array_equal(result.labels >= 0, mask)
        assert result.sizes.sum() == mask.sum() and len(result.sizes) == result.n_segments
        masked_array = np.ma.array(other, mask=np.dstack([~mask] * 3))
        for again in (
            function(wrap(other), mask=mask, **options),
            function(masked_array if wrap is np.asarray else wrap(masked_array), **options),
        ):
            assert_identical(facts_and_pictures(again), facts_and_pictures(result))


@every_call
def test_a_full_mask_changes_nothing(function, options):
    image = crop(30, 40)
    masked = function(image, mask=np.ones((30, 40), bool), **options)
    assert_identical(facts(masked), facts(function(image, **options)))


@pytest.mark.parametrize("name", ["kmeans", "slic_global", "felzenszwalb", "felzenszwalb-lab", "knn"])
def test_a_rectangular_mask_is_a_crop(name):
    (function, options), image, mask = CALLS[name], crop(40, 50), np.zeros((40, 50), bool)
    mask[7:33, 11:45] = True
    masked = function(image, mask=mask, **options).labels[7:33, 11:45]
    assert_array_equal(masked, function(image[7:33, 11:45], **options).labels)


def test_slic_makes_exactly_n_connected_superpixels_or_one_for_each_piece_of_the_mask(rng):
    for trial in range(150):
        image = noise(*rng.integers(1, 40, 2), trial) if trial % 2 else crop(*rng.integers(1, 40, 2), trial)
        mask, n = random_mask(rng, image.shape), int(rng.integers(1, 60))
        result = segedu.slic(image, n, mask=mask, backend="numba")
        assert result.n_segments == max(min(n, mask.sum()), ndimage.label(mask)[1])
        assert all(ndimage.label(result == label)[1] == 1 for label in range(result.n_segments))


def test_slic_spreads_its_superpixels_evenly_over_a_mask():
    distance = np.hypot(*(np.indices((200, 200)) - 100))
    sizes = segedu.slic(np.zeros((200, 200)), 100, mask=(distance > 40) & (distance < 95)).sizes
    assert sizes.mean() / 2 < sizes.min() and sizes.max() < 1.5 * sizes.mean()


@pytest.mark.parametrize("n_bands", [1, 2, 6, 256])
def test_four_quarters_are_found_in_any_number_of_bands(n_bands, rng):
    values, truth = quarters(n_bands, rng)
    data = segedu.measurements(values, channel_axis=-1)
    for result in (
        segedu.kmeans(data, 4),
        segedu.merge_regions(data, n_segments=4),
        segedu.merge_regions(data),
    ):
        assert_array_equal(result.labels, truth)
    assert segedu.metrics.achievable_accuracy(segedu.slic(data, 30), truth) == 1


def test_only_the_last_band_shows_the_boundary():
    values = np.zeros((20, 30, 7))
    values[:, 11:, -1] = 5
    for result in (
        segedu.kmeans(segedu.measurements(values)),
        segedu.felzenszwalb(segedu.measurements(values), sigma=0),
    ):
        assert_array_equal(result.labels, values[..., -1] > 0)


@pytest.mark.parametrize("function", [segedu.kmeans, segedu.slic, segedu.slic_global])
def test_centers_are_in_the_datas_units(function, rng):
    values, _ = quarters(5, rng)
    values[3:9, 4:20, 2] = np.nan
    result = function(segedu.measurements(values), 6)
    assert_allclose(
        result.centers, [values[result == label].mean(axis=0) for label in range(result.n_segments)]
    )
    assert "5 bands" in repr(result) and "2% outside" in repr(result)


def test_kmeans_takes_centers_and_gives_its_cost_in_the_datas_units(rng):
    values, truth = quarters(5, rng)
    result = segedu.kmeans(
        segedu.measurements(values), init=values[[0, 0, -1, -1], [0, -1, 0, -1]], max_iter=1
    )
    assert_array_equal(result.labels, truth)
    assert result.inertia == pytest.approx(np.square(values - result.centers[truth]).sum())


def test_three_bands_on_the_scale_of_rgb_are_rgb():
    image = crop(40, 50)
    data = segedu.measurements(image, value_range=(0, 255))
    assert_array_equal(segedu.felzenszwalb(data).labels, segedu.felzenszwalb(image).labels)
    assert_array_equal(
        segedu.kmeans(data, 5, space="rgb").labels, segedu.kmeans(image, 5, space="rgb").labels
    )


@every_call
def test_the_units_do_not_matter(function, options):
    values = crop(24, 30, 1).astype(np.float64)
    first, second = (function(segedu.measurements(v), **options) for v in (values, values / 1024 - 7))
    assert_array_equal(first.labels, second.labels)


@every_call
def test_results_survive_pickling(function, options, rng):
    result = function(random_bands(rng, (12, 15), 4), mask=random_mask(rng, (12, 15)), **options)
    copy = pickle.loads(pickle.dumps(result))
    assert_identical(facts_and_pictures(copy) | copy.table(), facts_and_pictures(result) | result.table())
    assert repr(copy) == repr(result)


def test_measurements_have_no_color():
    data = segedu.measurements(np.arange(24).reshape(3, 4, 2))
    with pytest.raises(ValueError, match="no color"):
        segedu.rgb_to_lab(data)
    with pytest.raises(ValueError, match="no luminance"):
        segedu.felzenszwalb(data, feature="luminance")
