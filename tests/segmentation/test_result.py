import io
import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import segedu
from tests.oracles import by_first_appearance, segment_means
from tests.pictures import crop, deep, noise, ties
from tests.twins import assert_identical, facts_and_pictures

ALGORITHMS = [segedu.kmeans, segedu.slic, segedu.slic_global, segedu.felzenszwalb]
GRAY = np.full((3, 4), 90, np.uint8)
LABELS = [[0, 0, 1, 1], [0, 0, 1, 1], [2, 1, 1, 1]]


def where(picture, color):
    return (picture == color).all(axis=2).astype(int).tolist()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_labels_are_int32_numbered_by_first_appearance(algorithm, backend):
    result = algorithm(crop(20, 30, 1), 9, backend=backend)
    assert_array_equal(np.asarray(result), np.int32(by_first_appearance(result.labels)), strict=True)
    assert result.sizes.tolist() == [(result.labels == label).sum() for label in range(result.n_segments)]
    assert result.sizes.sum() == 600
    assert f"20×30 pixels into {result.n_segments} segments" in repr(result)


@pytest.mark.parametrize(
    "labels", [[[7, -3, 7]], [[2.0, 1.0, 2.0]], [[True, False, True]], [[2**62, 0, 2**62]]]
)
def test_labels_from_elsewhere_are_renumbered(labels):
    assert segedu.Segmentation([[1, 2, 3]], labels).labels.tolist() == [[0, 1, 0]]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([0, 1], "H×W"),
        ([[0], [1]], "shape"),
        ([[0, 0.5]], "whole"),
        ([[0, np.nan]], "NaN"),
        ([["a", "b"]], "integers"),
    ],
)
def test_bad_labels_are_refused(labels, message):
    with pytest.raises((ValueError, TypeError), match=message):
        segedu.Segmentation([[1, 2]], labels)


def test_a_result_shares_no_memory_with_its_arguments_or_its_pictures():
    image, labels = noise(3, 4), np.int32(LABELS)
    result = segedu.Segmentation(image, labels)
    for array in image, labels, np.array(result), result.overlay(), result.highlight(0), result.mean_colors():
        array[...] = 0
    assert_array_equal(result.image, noise(3, 4))
    assert_array_equal(result.labels, LABELS)
    with pytest.raises(ValueError, match="read-only"):
        result.labels[0, 0] = 1


@pytest.mark.parametrize("image", [noise(9, 20), deep(9, 20)], ids=["8-bit", "16-bit"])
def test_mean_colors(image):
    result = segedu.Segmentation(image, ties(9, 20))
    in_rgb = segment_means(image / np.iinfo(image.dtype).max, result.labels)
    in_lab = segedu.lab_to_rgb(segment_means(segedu.rgb_to_lab(image), result.labels))
    assert_array_equal(result.mean_colors("rgb"), np.uint8(np.rint(255 * in_rgb))[result.labels], strict=True)
    assert_array_equal(result.mean_colors(), np.uint8(np.rint(255 * in_lab))[result.labels], strict=True)


@pytest.mark.parametrize("color", ["blue", "#0000ff", (0, 0, 255)])
def test_overlay(color):
    picture = segedu.Segmentation(GRAY, LABELS).overlay(color)
    assert where(picture, (0, 0, 255)) == [[0, 1, 0, 0], [1, 1, 0, 0], [1, 0, 0, 0]]
    assert where(picture, 90) == [[1, 0, 1, 1], [0, 0, 1, 1], [0, 1, 1, 1]]


def test_highlight():
    picture = segedu.Segmentation(GRAY, LABELS).highlight(0)
    assert where(picture, 90) == [[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 0, 0]]
    assert where(picture, (255, 0, 0)) == [[0, 0, 1, 0], [0, 0, 1, 0], [1, 1, 0, 0]]
    assert picture[:, 3].max() < 90


def test_largest_gives_the_largest_segments_a_color_each():
    labels = np.arange(50).repeat(np.arange(1, 51))[None]
    result = segedu.Segmentation(np.zeros(labels.shape), labels)
    picture = result.largest()
    assert len(np.unique(picture[labels < 10], axis=0)) == 1
    assert len(np.unique(picture[0], axis=0)) == 41
    assert len(np.unique(result.largest(1000)[0], axis=0)) == 50


@pytest.mark.parametrize(
    ("picture", "argument", "message"),
    [
        ("mean_colors", "hsv", "space must be one of"),
        ("overlay", (1.0, 0.0, 0.0), "0..255"),
        ("overlay", "no-such-color", "no-such-color"),
        ("highlight", 3, "label must be between 0 and 2"),
        ("largest", 0, "n must be at least 1"),
    ],
)
def test_pictures_refuse_bad_arguments(picture, argument, message):
    with pytest.raises(ValueError, match=message):
        getattr(segedu.Segmentation(GRAY, LABELS), picture)(argument)


@pytest.mark.parametrize("shape", [(1, 2), (3, 4), (1, 3000), (900, 20), (700, 800)])
def test_jupyter_shows_boundaries_beside_mean_colors(shape):
    halves = np.indices(shape)[1] >= shape[1] // 2
    png = segedu.Segmentation(np.where(halves, 200, 50), halves)._repr_png_()
    with Image.open(io.BytesIO(png), formats=["PNG"]) as picture:
        assert max(picture.size) < 1000
        colors = {color for _, color in picture.getcolors()}
    assert colors >= {(50, 50, 50), (200, 200, 200), (255, 255, 0)}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_pickling_keeps_everything(algorithm, backend):
    result = algorithm(crop(12, 15), 4, backend=backend)
    data = pickle.dumps(result)
    copy = pickle.loads(data)
    assert type(copy) is type(result) and not copy.labels.flags.writeable
    assert b"numba" not in data
    assert_identical(facts_and_pictures(copy), facts_and_pictures(result))


def test_a_pickle_from_a_later_version_asks_for_an_upgrade(monkeypatch):
    with monkeypatch.context() as later:
        later.setattr("segedu.segmentation.result.FORMAT", 999)
        data = pickle.dumps(segedu.Segmentation(GRAY, LABELS))
    with pytest.raises(ValueError, match="upgrade segedu"):
        pickle.loads(data)
