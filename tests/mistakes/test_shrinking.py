import numpy as np
import pytest

from segedu.mistakes.shrinking import shrink, simpler


def test_an_image_shrinks_to_the_two_pixels_that_matter():
    def falls(given):
        image = given["image"].astype(int)
        return bool((image[:, 1:] < image[:, :-1]).any())

    image = np.random.default_rng(0).integers(0, 256, (90, 120, 3), np.uint8)
    small = shrink({"image": image}, falls)["image"]
    assert (small.shape, small.dtype) == ((1, 2, 3), np.uint8)
    assert falls({"image": small}) and not small[0, 1].any()


def test_points_keep_their_dimensions_and_numbers_their_types():
    points = np.random.default_rng(1).normal(0, 40, (200, 3))
    given = {"points": points, "k": np.float32(37.5), "pair": (8, 9), "word": "lab", "flag": True}
    small = shrink(given, lambda given: given["points"].min() < 0 < given["k"])
    assert small["points"].shape == (1, 3)
    assert [repr(small[name]) for name in list(given)[1:]] == ["np.float32(1.0)", "(0, 0)", "'lab'", "False"]


def test_arguments_can_shrink_together():
    def fewer(given):
        return (
            {name: values[:i] + values[i + 1 :] for name, values in given.items()}
            for i in range(len(given["a"]))
        )

    given = {"a": [1, 2, 3, 4], "b": [1, 2, 0, 4]}
    assert shrink(given, lambda given: given["a"] != given["b"], candidates=fewer) == {"a": [3], "b": [0]}


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32, bool])
def test_every_candidate_is_strictly_simpler(dtype):
    rng = np.random.default_rng(2)
    for _ in range(40):
        low = 0 if dtype == np.uint8 else -250
        array = rng.uniform(low, 250, rng.integers(1, 7, rng.integers(1, 4))).astype(dtype)
        before = array.copy()
        for other in simpler(array):
            assert other.dtype == array.dtype and other.ndim == array.ndim
            assert (
                (0, 0)
                < (other.size, np.abs(other, dtype=float).sum())
                < (array.size, np.abs(array, dtype=float).sum())
            )
        assert np.array_equal(array, before)


@pytest.mark.parametrize("value", [np.empty((0, 2)), [], None, float("nan"), 0, np.array([np.inf])])
def test_some_values_have_nothing_simpler(value):
    assert list(simpler(value)) == []
