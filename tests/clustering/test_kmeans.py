from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.vq import kmeans2
from scipy.spatial.distance import cdist
from scipy.stats import chisquare

import segedu
from segedu.clustering.reference import choose_centers, random_centers
from segedu.runtime.random import SplitMix64
from tests.oracles import segment_means
from tests.pictures import KINDS, crop, deep, noise


@pytest.mark.parametrize("max_iter", [1, 3, 100])
def test_lloyd_agrees_with_scipy(max_iter, rng, backend):
    points = rng.normal(size=(300, 4))
    centers, labels = kmeans2(points, points[:6], max_iter, minit="matrix")
    result = segedu.lloyd(points, points[:6], max_iter=max_iter, backend=backend)
    assert_array_equal(result.labels, labels)
    assert_allclose(result.centers, centers, atol=1e-11)
    assert_allclose(result.inertia, ((points - centers[labels]) ** 2).sum())
    assert result.converged == (max_iter == 100)


def test_a_tie_goes_to_the_first_center(backend):
    for centers in [0, 2], [2, 0]:
        assert segedu.lloyd([1], centers, backend=backend).labels.tolist() == [0]


def test_an_emptied_cluster_never_comes_back(backend):
    # After one update, the point 4 is nearer to where the second center was than to its own.
    result = segedu.lloyd([-20, 4], [4, 5], backend=backend)
    assert_array_equal(result.centers.ravel(), [-8, np.nan])
    assert (result.labels.tolist(), result.inertia, result.n_iter) == ([0, 0], 288, 2)


def test_one_huge_point_does_not_blur_the_others(backend):
    try:
        result = segedu.lloyd([0, 1, 10, 11, 1e17], [0, 10, 1e17], backend=backend)
    except ValueError as refusal:  # saying so is as good as being right
        assert "points" in str(refusal)
    else:
        assert (result.labels.tolist(), result.inertia) == ([0, 0, 1, 1, 2], 1)


@pytest.mark.parametrize("algorithm", [segedu.kmeans, segedu.slic_global])
def test_the_cost_never_rises(algorithm, kind):
    costs = np.array([state.inertia for state in segedu.steps(algorithm, KINDS[kind](24, 30), 6)])
    assert (np.diff(costs) <= 1e-6 * costs[:-1] + 1e-6).all()  # distances are float32


@pytest.mark.parametrize("space", ["lab", "rgb"])
@pytest.mark.parametrize("image", [crop(30, 40), deep(20, 20)], ids=["8-bit", "16-bit"])
def test_a_converged_result_is_a_fixed_point(image, space, backend):
    result = segedu.kmeans(image, 5, space=space, backend=backend)
    colors = segedu.rgb_to_lab(image) if space == "lab" else image * (255 / np.iinfo(image.dtype).max)
    distances = cdist(colors.reshape(-1, 3), result.centers, "sqeuclidean")
    assert result.converged
    assert_array_equal(result.labels.ravel(), distances.argmin(axis=1))
    assert_allclose(result.centers, segment_means(colors, result.labels), atol=1e-4)
    assert_allclose(result.inertia, distances.min(axis=1).sum())


@pytest.mark.parametrize(("init", "weigh"), [(choose_centers, np.square), (random_centers, np.sign)])
def test_starting_centers_are_drawn_with_the_right_chances(init, weigh):
    values, chances = np.float32([0, 0, 1, 2, 4]), Counter()
    for first in values:
        weights = weigh(np.abs(values - first), dtype=float)
        for second, weight in zip(values, weights, strict=True):
            chances[first, second] += weight / weights.sum() / len(values)
    chances = +chances
    drawn = Counter(tuple(init(values[:, None], 2, SplitMix64(seed)).flat) for seed in range(4000))
    assert drawn.keys() == chances.keys()
    assert chisquare([drawn[pair] for pair in chances], [4000 * p for p in chances.values()]).pvalue > 0.001


@pytest.mark.parametrize("init", ["k-means++", "random"])
@pytest.mark.parametrize("space", ["lab", "rgb"])
def test_more_clusters_than_colors_gives_each_color_its_own(init, space, backend):
    image = np.uint16([[0, 1, 1, 65534, 65535, 0]])  # as near as two colors can be
    result = segedu.kmeans(image, 10**9, init=init, space=space, backend=backend)
    assert (result.labels.tolist(), result.n_segments) == ([[0, 1, 1, 2, 3, 0]], 4)


def test_the_seed_matters(backend):
    costs = {segedu.kmeans(noise(9, 9), 5, seed=seed, backend=backend).inertia for seed in range(5)}
    assert len(costs) > 1


def test_a_gray_image_is_clustered_by_lightness(backend):
    # 125 is nearer to black in level, but nearer to white in L*.
    by_lightness = segedu.kmeans([[0, 125, 255]], init=[0, 100], backend=backend)
    by_level = segedu.kmeans([[0, 125, 255]], init=[0, 255], space="rgb", backend=backend)
    assert (by_lightness.labels.tolist(), by_level.labels.tolist()) == ([[0, 1, 1]], [[0, 0, 1]])


@pytest.mark.parametrize(
    ("points", "centers", "message"),
    [
        ([[0, 1]], [0, 1], "each point has 2 coordinates"),
        ([], [0], "points must be a table"),
        ([0], np.zeros((1, 1, 1)), "centers must be a table"),
        ([0, np.nan], [0], "points .* NaN"),
        ([0, 1], [np.inf], "centers .* between"),
        ([1e-200, 0], [0], "scale them up"),
    ],
)
def test_lloyd_refuses_bad_points(points, centers, message):
    with pytest.raises(ValueError, match=message):
        segedu.lloyd(points, centers)
