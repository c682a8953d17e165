import numpy as np
import pytest

import segedu
from tests.pictures import KINDS, crop, deep, noise, of_every_shape
from tests.twins import assert_twins_agree, assert_twins_tip_together, combinations, draws, named

STARTS = {"space": ["lab", "rgb"], "init": ["k-means++", "random"]}


@pytest.mark.parametrize("options", combinations(**STARTS, n_clusters=[1, 2, 8, 17]), ids=named)
def test_photo(options):
    assert_twins_agree(segedu.kmeans, crop(48, 61), **options)


def test_generated_images(kind, rng):
    choices = {"n_clusters": [1, 2, 3, 5, 16, 33], "seed": [0, 1, 2**64 - 1], "max_iter": [1, 2, 100]}
    for image in of_every_shape(kind):
        for options in draws(rng, 2, **STARTS, **choices):
            assert_twins_agree(segedu.kmeans, image, **options)


@pytest.mark.parametrize("space", STARTS["space"])
def test_given_centers_that_tie_repeat_or_stay_empty(kind, space, rng):
    for image in of_every_shape(kind)[::2]:
        centers = rng.choice([-900, 0, 30, 60, 90, 120.1], (rng.integers(1, 20), 1)) + np.zeros(3)
        assert_twins_agree(segedu.kmeans, image, init=centers, space=space)


@pytest.mark.parametrize(("make", "n_clusters"), [(crop, 8), (noise, 5), (deep, 5)])
def test_large_images(make, n_clusters):
    assert_twins_agree(segedu.kmeans, make(270, 301), n_clusters, max_iter=8)


def test_hundreds_of_clusters():
    assert_twins_agree(segedu.kmeans, crop(60, 70, 1), 300, max_iter=4)


@pytest.mark.parametrize("dimensions", [1, 2, 3, 7])
@pytest.mark.parametrize("scale", [1e-90, 1, 1e90])
def test_lloyd(dimensions, scale, rng):
    for n, k in (1, 1), (2, 5), (127, 3), (129, 16), (700, 17):
        for points in rng.normal(size=(n + k, dimensions)), rng.integers(-2, 3, (n + k, dimensions)):
            assert_twins_agree(segedu.lloyd, scale * points[:n], scale * points[n:], max_iter=12)


@pytest.mark.parametrize("space", STARTS["space"])
def test_where_the_last_bit_decides(space, rng):
    def call(shift, backend):
        return segedu.kmeans(
            image, init=centers + np.outer([shift, 0, 0], 1), space=space, max_iter=1, backend=backend
        )

    for seed in range(12):
        image, centers = (noise, deep)[seed % 2](9, 17, seed), rng.uniform(20, 80, (3, 3))
        assert_twins_tip_together(call, 0, 500)


@pytest.mark.parametrize("n", [1, 16, 17, 300])
def test_the_tree_of_centers_finds_what_the_reference_finds(kind, n, monkeypatch):
    monkeypatch.setattr("segedu.clustering.fast.MANY_CENTERS", 1)
    image = KINDS[kind](23, 31)
    assert_twins_agree(segedu.slic_global, image, n, compactness=0.2)
    assert_twins_agree(segedu.kmeans, image, n, max_iter=4)
    assert_twins_agree(segedu.lloyd, image.reshape(713, -1), image.reshape(713, -1)[:n], max_iter=4)


def test_16_bit_gray_is_clustered_by_its_distinct_levels():
    assert_twins_agree(segedu.kmeans, KINDS["deep"](40, 50)[..., 0] // 40 * 40, 6)
