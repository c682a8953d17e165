from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import segedu
from segedu.color import reference as color
from segedu.conformance.stages import REFERENCE, expected
from segedu.mistakes.catalog import MISTAKES
from segedu.mistakes.sandbox import Sandbox, Swap
from segedu.unionfind.reference import UnionFind
from tests.conformance.helpers import vector

GRAY = np.full((1, 1, 3), 119, np.uint8)


def test_a_swap_reaches_callers_in_other_modules():
    image = segedu.sample("coffee")[::20, ::20]
    faulty = MISTAKES["no-gamma"].planted_in(segedu.slic)(image, 12, backend="reference")
    assert not np.array_equal(faulty.labels, segedu.slic(image, 12, backend="reference").labels)


@pytest.mark.parametrize("warm", [False, True])
def test_a_cached_table_is_neither_poisoned_nor_reused(warm):
    color.linear_table.cache_clear()
    if warm:
        color.rgb_to_lab(GRAY)
    assert MISTAKES["no-gamma"].planted_in(color.rgb_to_lab)(GRAY)[0, 0, 0] == pytest.approx(74, abs=0.1)
    assert color.rgb_to_lab(GRAY)[0, 0, 0] == pytest.approx(50, abs=0.1)


def test_the_reference_is_itself_while_a_swap_is_running():
    def meanwhile(union, sets, a, b):
        with ThreadPoolExecutor(1) as pool:
            seen.append(pool.submit(lambda: UnionFind(2).union(0, 1)).result())
        return union(sets, b, a)

    seen = []
    assert Sandbox([Swap(UnionFind.union, meanwhile)])[UnionFind](2).union(0, 1) == 1
    assert seen == [0]


def test_threads_record_only_their_own_stages():
    cases = [vector("felzenszwalb", name) for name in ("grid8-blurred", "grid4-noise", "noise-blurred")]
    jobs = [(case, variant) for case in cases for variant in (REFERENCE, MISTAKES["bgr"].variant)] * 4
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda job: expected.__wrapped__(*job), jobs))
    for job, answer in zip(jobs, together, strict=True):
        np.testing.assert_equal(answer, expected(*job))


def test_a_function_outside_the_reference_cannot_be_swapped():
    with pytest.raises(ValueError, match="not copied"):
        Sandbox([Swap(segedu.load_image, print)])
