import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.cluster.hierarchy import is_valid_linkage

import segedu
from tests.pictures import crop, noise
from tests.regions.tour import assert_merges_agree


def scattered_markers(rng, shape, share):
    markers = rng.choice([3, 7, 2**31 - 1], shape) * (rng.random(shape) < share)
    markers[0, 0] = 7
    return markers


@pytest.mark.parametrize("share", [0.002, 0.05, 0.9])
def test_each_marker_gets_one_segment_and_keeps_its_pixels(share, rng):
    for image, n in (crop(60, 70), 12), (noise(9, 30), 300), (crop(90, 80, 1), 1):
        markers, start = scattered_markers(rng, image.shape[:2], share), segedu.slic(image, n)
        result = segedu.merge_regions(image, start, markers=markers)
        assert sorted(result.marker_of) == sorted(set(markers.flat) - {0})
        assert_array_equal(result.marker_of[result.labels][markers > 0], markers[markers > 0])
        assert_array_equal(result.table()["marker"], result.marker_of)
        assert_merges_agree(image, start, markers=markers)


def test_dots_find_the_objects_even_where_one_marker_has_two():
    truth = np.ones((80, 120), int)
    truth[20:60, 10:40] = truth[10:50, 75:110] = 2
    image = np.array([0, 70, 160])[truth] + noise(80, 120)[..., 0] // 8
    markers = np.zeros_like(truth)
    markers[40, 25] = markers[30, 90] = 2
    markers[75, 60] = 1
    result = segedu.merge_regions(image, markers=markers)
    assert_array_equal(result.marker_of[result.labels], truth)


def test_two_markers_in_one_region_find_the_edge_between_them():
    image, markers = np.zeros((8, 8), np.uint8), np.zeros((8, 8), int)
    image[:, 3:], markers[4, 2], markers[4, 3] = 200, 1, 2
    assert_array_equal(segedu.merge_regions(image, np.zeros((8, 8), int), markers=markers).labels, image > 0)


def test_a_piece_of_the_mask_without_a_marker_is_a_segment_of_its_own():
    mask, markers = np.ones((10, 21), bool), np.zeros((10, 21), int)
    mask[:, 10], markers[0, 0], markers[9, 9], markers[5, 10] = False, 4, 5, 6
    result = segedu.merge_regions(noise(10, 21), markers=markers, mask=mask)
    assert sorted(result.marker_of) == [0, 4, 5] and result.sizes[result.marker_of == 0] == 100
    assert is_valid_linkage(result.linkage) and len(result.linkage) == result.regions.n_segments - 1


def test_a_marked_hierarchy_can_be_cut_lower_but_not_higher():
    markers = np.zeros((40, 50), int)
    markers[3, 3], markers[30, 40], markers[20, 8] = 1, 2, 3
    result = segedu.merge_regions(crop(40, 50), markers=markers)
    assert result.cut(n_segments=1).n_segments == result.cut().n_segments == 3
    assert sorted(result.cut(n_segments=5).marker_of) == [0, 0, 1, 2, 3]


@pytest.mark.parametrize(
    ("markers", "message"),
    [([[0, 0]], "no marked pixel"), ([[1, -1]], "whole numbers"), ([[1, 0.5]], "whole"), ([[1]], "shape")],
)
def test_bad_markers_are_refused(markers, message):
    with pytest.raises(ValueError, match=message):
        segedu.merge_regions([[0, 9]], markers=markers)
