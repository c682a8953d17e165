import numpy as np
import pytest

from segedu.images import as_pixels
from segedu.regions.adjacency import fast, reference
from tests.pictures import crop, of_every_shape
from tests.regions import oracles
from tests.regions.starts import STARTS, blocks, scattered

TWINS = {"reference": reference, "numba": fast}


def assert_graph_is_right(image, labels, backend, reach=1):
    n = labels.max() + 1
    graph = TWINS[backend].build_graph(as_pixels(image), labels.astype(np.int32), n)
    groups = oracles.members(oracles.features(image, labels, reach), labels)
    assert graph.sizes.tolist() == [len(groups[region]) for region in range(n)]
    assert graph.means.tolist() == [(np.mean(groups[region], axis=0) / 4).tolist() for region in range(n)]
    assert graph.histograms.tolist() == [oracles.histogram(groups[region]).tolist() for region in range(n)]
    found = list(zip(map(tuple, graph.pairs.tolist()), graph.lengths.tolist(), strict=True))
    assert found == sorted(oracles.border_lengths(labels).items())


def test_the_graph_is_what_a_walk_over_the_pixels_finds(kind, backend, rng):
    for image in of_every_shape(kind):
        assert_graph_is_right(image, STARTS[rng.integers(len(STARTS))](*image.shape[:2]), backend)


def test_the_most_vivid_colors_fit_the_bins(backend):
    corners = 255 * np.indices((2, 2, 2)).reshape(3, 2, 4).T
    assert_graph_is_right(corners, blocks(4, 2, 2), backend)


@pytest.mark.parametrize("shape", [(20, 37), (2, 9), (9, 2)])
def test_texture_with_a_longer_reach(shape, backend, monkeypatch):
    monkeypatch.setattr(TWINS[backend], "texture_reach", lambda _: 3)
    assert_graph_is_right(crop(*shape), blocks(*shape, 8), backend, reach=3)


def test_the_reach_grows_with_the_image():
    assert [reference.texture_reach(side**2) for side in (1, 599, 600, 4000)] == [1, 1, 2, 10]


def test_more_borders_than_the_fast_table_holds(backend):
    assert_graph_is_right(crop(90, 100), scattered(90, 100, 150), backend)


def test_a_border_too_long_for_one_record():
    checkerboard = np.indices((2100, 2100), np.int32).sum(axis=0, dtype=np.int32) % 2
    pairs, lengths = fast.borders(checkerboard)
    assert (pairs.tolist(), lengths.tolist()) == ([[0, 1]], [2 * 2100 * 2099])
