import numba
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from segedu.runtime.fast import lanes
from segedu.runtime.fast.compiling import aligned
from segedu.runtime.fast.lanes import LANES, bits, convert, load, store


def arithmetic(a, b):
    return (
        a + b,
        a - b,
        a * b + a,  # a fused multiply-add would round this once
        3 - a * 7,
        np.minimum(a, b),
        np.maximum(a, 0),
        np.where(a < b, a, b * 2),
        np.where((a <= b) & (a != 1), a, 5),
        np.where((a > b) | (a == 2), 5, b),
        np.where(a >= b, a + 1, b),
    )


def float_arithmetic(a, b):
    return a / b, a * 0.1, np.sqrt(a * a + b * b), np.rint(a), np.where(a < b, a, np.inf)


@pytest.mark.parametrize(
    ("formulas", "dtype"),
    [
        (arithmetic, np.int32),
        *((f, t) for f in (arithmetic, float_arithmetic) for t in (np.float32, np.float64)),
    ],
)
def test_each_lane_gets_numpys_bits(formulas, dtype, rng):
    compiled = numba.njit(formulas)

    @numba.njit
    def run(a, b, out):
        for i in range(0, len(a), LANES):
            for row, value in enumerate(compiled(load(a, i), load(b, i))):
                store(out, (row, i), value)

    halves = rng.integers(-3, 3, (2, 8 * LANES)) + 0.5
    a, b = np.hstack([halves, rng.normal(0, 100, (2, 8 * LANES))]).astype(dtype)
    expected = np.array(formulas(a, b))
    out = np.zeros(expected.shape, dtype)
    run(a, b, out)
    assert_array_equal(out, expected, strict=True)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("i2", "f4"),
        ("u1", "f4"),
        ("f8", "f4"),
        ("f4", "f8"),
        ("f8", "i2"),
        ("i2", "i4"),
        ("u1", "i4"),
        ("i4", "i2"),
    ],
)
def test_convert_is_astype_and_store_touches_only_its_lanes(source, target, rng):
    @numba.njit
    def run(values, out):
        store(out, 3, convert(load(values, 1), out.dtype))

    values = rng.uniform(0 if source == "u1" else -255, 255, LANES + 1).astype(source)
    out = np.zeros(LANES + 5, target)
    run(values, out)
    assert_array_equal(out, np.pad(values[1:].astype(target), (3, 2)))


def test_from_lanes_back_to_numbers(rng):
    @numba.njit
    def run(values):
        a = load(values, 0)
        mask = bits((a > 0) | (lanes.lane_numbers() == 9))
        return mask, lanes.lowest_bit(mask), lanes.count_bits(mask), lanes.smallest(a), lanes.largest(a)

    for values in rng.normal(size=(50, LANES)).astype(np.float32):
        on = np.flatnonzero((values > 0) | (np.arange(LANES) == 9))
        assert run(values) == (sum(2**on), on[0], len(on), values.min(), values.max())


def test_a_strided_array_is_refused():
    with pytest.raises(numba.TypingError):
        numba.njit(lambda values: bits(load(values, 0) > 0))(np.zeros(4 * LANES)[::2])


def test_aligned_arrays_start_on_a_cache_line():
    for array in [aligned((3, width), np.int16) for width in range(1, 20)]:
        assert array.ctypes.data % 64 == 0 and array.flags.c_contiguous
