from concurrent.futures import ThreadPoolExecutor

import pytest
from numpy.testing import assert_array_equal

import segedu
from segedu.runtime import threads
from tests.pictures import crop


@pytest.mark.parametrize("max_iter", [3, 120])
def test_teams_with_more_members_than_cores_get_the_references_answer(monkeypatch, max_iter):
    """Members arrive late and run out of patience here, so others must take their spans."""
    image = crop(70, 90)
    expected = segedu.slic(image, 30, max_iter=max_iter, backend="reference")
    monkeypatch.setattr(threads, "SHORTEST_SPAN", 1)
    monkeypatch.setattr(threads, "_limit", 7)
    with ThreadPoolExecutor(4) as callers:
        results = list(
            callers.map(lambda _: segedu.slic(image, 30, max_iter=max_iter, backend="numba"), range(40))
        )
    for result in results:
        assert_array_equal(result.labels, expected.labels)
        assert_array_equal(result.centers, expected.centers)
        assert (result.n_iter, result.converged) == (expected.n_iter, expected.converged)
