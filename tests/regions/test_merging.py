import copy
import math
from unittest import mock

import numpy as np
import pytest

import segedu
from segedu.regions import api, sets
from segedu.regions.prices import Prices
from tests.oracles import assert_same_partition, count_pieces
from tests.pictures import KINDS, crop, disc, flat, noise, photo
from tests.regions import oracles
from tests.regions.starts import blocks, each_pixel, one, scattered, specks

IMAGE = crop(24, 30, 1)


def test_a_cost_worked_by_hand():
    # Black and white share no bin of L*, so the difference is √2; the contrast is 100; the size is 4 × 4 / 8.
    (merge,) = segedu.steps(segedu.merge_regions, [[0, 0, 255, 255]] * 2, [[0, 0, 1, 1]] * 2, n_segments=1)
    terms = math.sqrt(2), 100, math.sqrt(2 / 8), math.sqrt(math.sqrt(2) / 2)
    assert (merge.a, merge.b, merge.sizes, merge.length, merge.n_regions) == (0, 1, (4, 4), 2, 1)
    assert merge.terms == pytest.approx(terms, rel=1e-4)
    assert merge.cost == merge.height == pytest.approx(math.prod(terms), rel=1e-4)


@pytest.mark.parametrize("start", [each_pixel(5, 6), blocks(12, 14), scattered(8, 9), specks(8, 10)])
def test_the_hierarchy_is_that_of_measuring_everything_afresh(kind, start, backend):
    image = KINDS[kind](*start.shape)
    a, b, costs = zip(*oracles.hierarchy(image, start), strict=True)
    result = segedu.merge_regions(image, start, backend=backend)
    assert result.merges.T.tolist() == [list(a), list(b)]
    assert result.heights.tolist() == np.maximum.accumulate(costs).tolist()


@pytest.mark.parametrize("k", [0, 11, 47, 310])
def test_mint_follows_the_rule(kind, k, backend):
    image, start = KINDS[kind](15, 20), blocks(15, 20, 2)
    result = segedu.merge_regions(image, start, criterion="mint", k=k, backend=backend)
    assert_same_partition(result.labels, oracles.mint(image, start, k))


@pytest.mark.parametrize("name", ["shapes", "ramp", "texture", "lines"])
def test_the_defaults_find_each_scene(name):
    image, truth = segedu.scene(name)
    result = segedu.merge_regions(image)
    assert result.n_segments == truth.max() + 1
    assert segedu.metrics.covering(result, truth) > 0.95


@pytest.mark.parametrize("criterion", ["best-first", "mint"])
def test_plain_pictures(criterion):
    assert segedu.merge_regions(flat(50, 60), criterion=criterion).n_segments == 1
    assert_same_partition(segedu.merge_regions(disc(), criterion=criterion).labels, disc()[..., 0])


def test_the_default_threshold():
    coffee = photo("coffee")
    assert segedu.merge_regions(coffee).threshold == 1.8
    assert segedu.merge_regions(coffee[..., 1]).threshold == 1.3
    assert segedu.merge_regions(coffee[::25, ::19]).threshold == pytest.approx(1.8 * 256 ** (1 / 16))


@pytest.mark.parametrize("n", [1, 2, 37, 1000, 1001, 2400])
def test_exactly_as_many_connected_segments_as_asked(n):
    result = segedu.merge_regions(crop(60, 80), n_segments=n)
    assert result.n_segments == count_pieces(result.labels) == n


def test_no_more_segments_than_pixels(backend):
    result = segedu.merge_regions(noise(3, 4), n_segments=10**9, backend=backend)
    assert result.n_segments == result.cut(13).n_segments == 12


@pytest.mark.parametrize("criterion", ["best-first", "mint"])
def test_one_region(criterion, backend):
    assert segedu.merge_regions(IMAGE, one(24, 30), criterion=criterion, backend=backend).n_segments == 1
    assert segedu.merge_regions([[7]], criterion=criterion, backend=backend).labels.tolist() == [[0]]


def test_only_the_partition_of_the_regions_matters():
    regions = segedu.kmeans(IMAGE, 9)
    expected = segedu.merge_regions(IMAGE, regions, n_segments=4)
    assert count_pieces(regions.labels) > 9 == expected.regions.n_segments
    odd = 5 - 10**12 * regions.labels.astype(np.int64)
    for labels in odd, odd.tolist(), odd.astype(float), np.asfortranarray(regions.labels):
        np.testing.assert_array_equal(segedu.merge_regions(IMAGE, labels, n_segments=4), expected)


def test_a_region_that_swallows_all_others_takes_linear_work_and_memory(monkeypatch):
    monkeypatch.setattr(sets, "CROWD", 8)
    heap_sizes, set_price = [], Prices.set

    def counted(prices, *args):
        set_price(prices, *args)
        heap_sizes.append(len(prices.heap))

    monkeypatch.setattr(Prices, "set", counted)
    result = segedu.merge_regions(noise(60, 60), specks(60, 60), backend="reference")
    assert result.merges[:, 0].tolist() == [0] * 900
    assert 900 < len(heap_sizes) <= 900 * (1 + 8)
    assert max(heap_sizes) <= 4 * 900


@pytest.mark.parametrize("start", [each_pixel(300, 340), specks(640, 640)], ids=["pixels", "specks"])
def test_100_000_regions(start):
    result = segedu.merge_regions(noise(*start.shape), start, n_segments=5)
    assert result.n_segments == count_pieces(result.labels) == 5
    assert len(set(result.merges[:, 1].tolist())) == start.max() > 100_000


@pytest.mark.parametrize("options", [{}, {"n_segments": 1}, {"n_segments": 9}, {"threshold": 0.5}])
def test_replaying_the_steps_gives_the_result(options):
    result, labels = segedu.merge_regions(IMAGE, blocks(24, 30), **options), blocks(24, 30)
    steps = segedu.steps(segedu.merge_regions, IMAGE, blocks(24, 30), **options)
    for i, (merge, snapshot) in enumerate([(step, copy.deepcopy(step)) for step in steps]):
        assert merge == snapshot
        assert merge.sizes == ((labels == merge.a).sum(), (labels == merge.b).sum())
        assert merge.length == oracles.border_lengths(labels)[min(merge[:2]), max(merge[:2])]
        assert math.prod(merge.terms) == merge.cost <= merge.height == result.heights[i]
        labels[labels == merge.b] = merge.a
        assert merge.n_regions == len(np.unique(labels))
    assert_same_partition(labels, result.labels)


def test_replaying_the_steps_of_mint_gives_the_result():
    labels = blocks(24, 30)
    for step in segedu.steps(segedu.merge_regions, IMAGE, blocks(24, 30), criterion="mint"):
        a, b = step.roots
        assert step.tau[0] == pytest.approx(10 / (100 * np.mean(labels == a)))
        if step.verdict == "merge":
            labels[(labels == a) | (labels == b)] = b if step.sizes[0] < step.sizes[1] else a
    assert_same_partition(labels, segedu.merge_regions(IMAGE, blocks(24, 30), criterion="mint").labels)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_segments": 3, "threshold": 1}, "give only one"),
        ({"k": 3}, "k is for criterion='mint'"),
        ({"criterion": "mint", "n_segments": 3}, "n_segments has no meaning"),
        ({"criterion": "mint", "threshold": 3}, "threshold has no meaning"),
        ({"criterion": "mint", "k": -1}, "k must be"),
        ({"criterion": "ward"}, "'best-first', 'mint'"),
        ({"n_segments": 0}, "n_segments must be"),
        ({"n_segments": 2.5}, "n_segments must be an integer"),
        ({"threshold": math.nan}, "threshold must be"),
        ({"threshold": -1}, "threshold must be"),
        ({"regions": 12}, "write n_segments=12"),
        ({"regions": one(30, 24)}, r"labels have shape \(30, 24\)"),
        ({"regions": segedu.Segmentation([[0]], [[0]])}, r"labels have shape \(1, 1\)"),
        ({"regions": np.full((24, 30), 0.5)}, "whole numbers"),
        ({"regions": blocks(24, 30), "n_segments": 81}, "at most 80"),
        ({"backend": "gpu"}, "backend must be"),
    ],
)
def test_a_bad_call_names_its_fault(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        segedu.merge_regions(IMAGE, **options)


def test_too_many_regions_are_refused_before_the_graph_is_built():
    image = np.zeros((1025, 1024), np.uint8)
    with mock.patch.object(api, "run", side_effect=AssertionError):
        with pytest.raises(ValueError, match="1,049,600 regions, and the limit is 1,048,576"):
            segedu.merge_regions(image, each_pixel(1025, 1024))
        with pytest.raises(ValueError, match="1,048,577 regions, and the limit"):
            segedu.merge_regions(image, n_segments=2**20 + 1)


def test_too_many_borders_are_refused(monkeypatch):
    monkeypatch.setattr(api, "MAX_BORDERS", 21)
    assert segedu.merge_regions(IMAGE, scattered(24, 30, 7)).regions.n_segments == 7
    monkeypatch.setattr(api, "MAX_BORDERS", 20)
    with pytest.raises(ValueError, match="more pairs of regions touch than the limit of 20"):
        segedu.merge_regions(IMAGE, scattered(24, 30, 7))
