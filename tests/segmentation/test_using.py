"""A result, handed to the libraries that people use next."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy import ndimage

import segedu
from tests.pictures import crop, ties

PHOTO = crop(40, 50, 1)
MASK = ndimage.binary_dilation(ties(40, 50) == 0)
IMAGES = {
    "color": (PHOTO, ["red", "green", "blue"]),
    "floats": (PHOTO / 255, ["red", "green", "blue"]),
    "12-bit": (PHOTO[..., 0] * np.uint16(16) + 3, ["gray"]),
    "16-bit": (PHOTO[..., 0] * np.uint16(257), ["gray"]),
    "bands": (segedu.measurements(PHOTO[..., :2] * -0.3), ["band_0", "band_1"]),
}


@pytest.mark.parametrize("mask", [None, MASK])
@pytest.mark.parametrize(("image", "channels"), IMAGES.values(), ids=IMAGES)
def test_the_table_agrees_with_pandas_on_the_pixels(image, channels, mask):
    result = segedu.kmeans(image, 5, mask=mask)
    (row, column), values = np.indices((40, 50)).reshape(2, -1), np.reshape(image, (2000, -1)).T
    pixels = pd.DataFrame({"label": result.labels.ravel(), "row": row, "column": column})
    groups = pixels.assign(**dict(zip(channels, values, strict=True))).query("label >= 0").groupby("label")
    low, high = groups.min(), groups.max() + 1
    box = {"top": low.row, "left": low.column, "bottom": high.row, "right": high.column}
    expected = groups.mean().assign(size=groups.size(), **box).reset_index()
    pd.testing.assert_frame_equal(pd.DataFrame(result.table()), expected, check_like=True, check_dtype=False)


@pytest.mark.parametrize("mask", [np.ones((40, 50), bool), MASK])
def test_adjacency_is_the_pixel_grid_with_each_segment_contracted(mask):
    result = segedu.slic(PHOTO, 12, mask=mask)
    graph = nx.from_pandas_edgelist(pd.DataFrame(result.adjacency()), edge_attr="length")
    grid = nx.grid_2d_graph(40, 50).subgraph(map(tuple, np.argwhere(mask).tolist()))
    segments = [set(map(tuple, np.argwhere(result == label).tolist())) for label in range(result.n_segments)]
    expected = nx.quotient_graph(grid, segments, relabel=True)
    assert len(graph.edges) > 10
    assert sorted(map(sorted, graph.edges)) == sorted(map(sorted, expected.edges))
    assert all(length == expected[a][b]["weight"] for a, b, length in graph.edges(data="length"))


def test_a_cut_out_pastes_only_its_segments_and_hides_nothing_else():
    result, canvas = segedu.slic(PHOTO, 12, mask=MASK), Image.new("RGBA", (50, 40), "lime")
    chosen = np.isin(result, [2, 5])
    canvas.alpha_composite(Image.fromarray(result.cut_out([2, 5])))
    assert_array_equal(np.asarray(canvas)[..., :3], np.where(chosen[..., None], PHOTO, [0, 255, 0]))
    assert not result.cut_out([2, 5])[~chosen].any()


def test_segments_are_chosen_by_label_by_labels_or_by_a_condition():
    result = segedu.slic(PHOTO, 12)
    is_large = result.table()["size"] > 170
    assert 1 < is_large.sum() < 12
    assert_array_equal(result.cut_out(is_large)[..., 3] > 0, is_large[result.labels])
    assert_array_equal(result.cut_out(3), result.cut_out({3}))
    assert_array_equal(result.highlight(range(4))[result < 4], PHOTO[result < 4])
    for wrong in -1, [0, 12]:
        with pytest.raises(ValueError, match="between 0 and 11"):
            result.cut_out(wrong)


def test_a_result_compares_as_its_labels():
    result = segedu.Segmentation([[5, 6, 7]], [[4, 4, 9]])
    assert (result == 1).tolist() == (np.int64(0) != result).tolist() == [[False, False, True]]
    assert (result == segedu.Segmentation([[0, 0, 0]], [[1, 1, 0]])).all()
    assert result != None and {result: 1}[result]  # noqa: E711


def test_minus_one_in_given_labels_is_outside():
    result = segedu.Segmentation([[10, 2**20, 30]], [[5, -1, -2]])
    assert result.labels.tolist() == [[0, -1, 1]]
    assert_allclose(result.table()["gray"], [10, 30])


def test_a_dark_results_image_reads_as_the_same_picture():
    result = segedu.slic(PHOTO / 2000, 12)
    assert_array_equal(segedu.slic(result.image, 12).labels, result.labels)
