import numpy as np
import pytest
from PIL import Image

from segedu import Segmentation
from segedu.segmentation.saving import save_labels

READERS = {
    "a.npy": np.load,
    "a.CSV": lambda path: np.loadtxt(path, int, delimiter=",", ndmin=2),
    "a.png": lambda path: np.asarray(Image.open(path)),
}


def each_pixel_alone(height, width):
    return Segmentation(np.zeros((height, width)), np.arange(height * width).reshape(height, width))


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (5, 1), (128, 512)])
def test_labels_come_back_unchanged(tmp_path, name, shape):
    result = each_pixel_alone(*shape)
    save_labels(result, tmp_path / name)
    assert np.array_equal(READERS[name](tmp_path / name), result.labels)


def test_a_png_is_16_bit_gray_however_few_the_labels(tmp_path):
    save_labels(each_pixel_alone(1, 2), tmp_path / "a.png")
    assert list((tmp_path / "a.png").read_bytes()[24:26]) == [16, 0]  # the header's depth and color type


def test_the_outside_takes_one_label_of_a_png(tmp_path):
    result = Segmentation(np.zeros((1, 65_537)), [np.arange(-1, 65_536)])
    with pytest.raises(ValueError, match="65,537 labels do not fit"):
        save_labels(result, tmp_path / "a.png")


@pytest.mark.parametrize(("name", "cause"), [("a.png", "65,537 labels do not fit"), ("a.jpg", "must end in")])
def test_refusals_write_nothing(tmp_path, name, cause):
    with pytest.raises(ValueError, match=cause):
        save_labels(each_pixel_alone(1, 65_537), tmp_path / name)
    assert not list(tmp_path.iterdir())
