import pickle
import pickletools
from unittest import mock

import numpy as np
import pytest
from scipy.cluster import hierarchy

import segedu
from segedu.regions import api
from segedu.runtime.backends import Plan
from tests.oracles import assert_same_partition, by_first_appearance
from tests.pictures import crop, flat
from tests.regions.starts import blocks

IMAGE, START = crop(24, 30, 1), blocks(24, 30)


@pytest.fixture
def result(backend):
    return segedu.merge_regions(IMAGE, START, backend=backend)


def test_every_cut_is_scipys_cut_of_the_linkage(result):
    assert hierarchy.is_valid_linkage(result.linkage) and hierarchy.is_monotonic(result.linkage)
    assert result.linkage[-1, 3] == 80
    for height in 0, *result.heights:
        expected = hierarchy.fcluster(result.linkage, height, "distance")
        np.testing.assert_array_equal(result.cut(threshold=height), by_first_appearance(expected[START]))


def test_cuts_have_the_count_asked_even_where_heights_tie(backend):
    finer = segedu.merge_regions(flat(24, 30), START, n_segments=80, backend=backend)
    assert not finer.heights.any()
    for n in range(79, 0, -1):
        coarser = finer.cut(n)
        assert coarser.n_segments == len(np.unique(coarser)) == n
        assert segedu.metrics.achievable_accuracy(finer, coarser) == 1
        finer = coarser


@pytest.mark.parametrize("options", [{}, {"n_segments": 7}, {"threshold": 0.4}, {"threshold": np.inf}])
def test_a_cut_is_the_direct_call_and_recomputes_nothing(result, options):
    expected = segedu.merge_regions(IMAGE, START, **options)
    with (
        mock.patch.object(Plan, "run", side_effect=AssertionError),
        mock.patch.object(api, "_graph", side_effect=AssertionError),
    ):
        cut = result.cut(3).cut(**options)
    np.testing.assert_array_equal(cut.labels, expected.labels, strict=True)
    assert cut.threshold == expected.threshold
    assert cut.heights is result.heights and not cut.heights.flags.writeable


@pytest.mark.parametrize("criterion", ["best-first", "mint"])
def test_the_starting_regions(criterion):
    result = segedu.merge_regions(IMAGE, 99 - START, criterion=criterion)
    np.testing.assert_array_equal(result.regions.labels, START)
    np.testing.assert_array_equal(result.segment_of[START], result.labels)
    assert result.regions.n_segments == 80 and result.regions.overlay().shape == IMAGE.shape


def test_one_region_has_an_empty_hierarchy(backend):
    result = segedu.merge_regions([[3]], backend=backend)
    assert (result.merges.shape, result.heights.shape, result.linkage.shape) == ((0, 2), (0,), (0, 4))


def test_a_pickle_holds_plain_arrays_and_can_be_cut(result):
    data = pickle.dumps(result)
    names = {text for _, text, _ in pickletools.genops(data) if str(text).startswith("segedu")}
    assert names == {"segedu.regions.result"}
    assert_same_partition(pickle.loads(data).cut(9).labels, result.cut(9).labels)


def test_bad_cuts(result):
    with pytest.raises(ValueError, match="give only one"):
        result.cut(3, threshold=1)
    with pytest.raises(ValueError, match="at most 80"):
        result.cut(81)
    with pytest.raises(TypeError, match="n_segments must be an integer"):
        result.cut(1.8)
    with pytest.raises(ValueError, match="no hierarchy"):
        segedu.merge_regions(IMAGE, START, criterion="mint").cut(3)
