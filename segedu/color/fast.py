"""The color conversions, compiled.

The answer is the reference's because the formulas are the reference's: its functions are compiled
as they stand, and run on sixteen pixels at a time. Only the trips to and from memory are new.
"""

import functools

import numpy as np

from segedu.color import reference
from segedu.runtime import exact
from segedu.runtime.fast.compiling import aligned, inline, kernel
from segedu.runtime.fast.lanes import LANES, load, store
from segedu.runtime.threads import in_parallel

CHUNK = 256  # pixels converted together, few enough to stay in the fastest cache

for formula in (
    exact.cube_root,
    exact.root_2_4,
    exact.mix,
    exact.matrix_times,
    reference.lab_curve,
    reference.linear_to_lab,
    reference.from_linear,
    reference.inverse_lab_curve,
    reference.to_channel,
    reference.lab_to_channels,
):
    inline(formula)


@functools.cache
def band_table(dtype: np.dtype, steps: int) -> np.ndarray:
    """`reference.bands` of every level that a band can hold, as a whole number of 1 / steps."""
    levels = np.arange(np.iinfo(dtype).max + 1, dtype=dtype)
    return np.rint(steps * reference.bands(levels)).astype(np.uint16)


def new_chunk() -> tuple[np.ndarray]:
    """Room for three channels of `CHUNK` pixels, one channel after another."""
    chunk = aligned((3 * CHUNK,), np.float64)
    chunk.fill(0)
    return (chunk,)


@inline
def fill_with_lab(chunk: np.ndarray, values: np.ndarray, first: int, count: int, table: np.ndarray) -> None:
    """Convert `count` pixels of the flattened image `values`, starting with pixel `first`."""
    for i in range(count):
        for channel in range(3):
            chunk[channel * CHUNK + i] = table[values[np.uint64(3 * (first + i) + channel)]]
    for i in range(0, count, LANES):
        lab = reference.linear_to_lab(load(chunk, i), load(chunk, CHUNK + i), load(chunk, 2 * CHUNK + i))
        for channel in range(3):
            store(chunk, channel * CHUNK + i, lab[channel])


@inline
def copy_out(chunk: np.ndarray, out: np.ndarray, first: int, count: int) -> None:
    for i in range(count):
        for channel in range(3):
            out[np.uint64(3 * (first + i) + channel)] = chunk[channel * CHUNK + i]


@kernel
def span_to_lab(
    start: int, stop: int, values: np.ndarray, table: np.ndarray, out: np.ndarray, chunk: np.ndarray
) -> None:
    for first in range(start, stop, CHUNK):
        count = min(CHUNK, stop - first)
        fill_with_lab(chunk, values, first, count, table)
        copy_out(chunk, out, first, count)


@kernel
def span_to_rgb(start: int, stop: int, values: np.ndarray, out: np.ndarray, chunk: np.ndarray) -> None:
    for first in range(start, stop, CHUNK):
        count = min(CHUNK, stop - first)
        for i in range(count):
            for channel in range(3):
                chunk[channel * CHUNK + i] = values[np.uint64(3 * (first + i) + channel)]
        for i in range(0, count, LANES):
            rgb = reference.lab_to_channels(
                load(chunk, i), load(chunk, CHUNK + i), load(chunk, 2 * CHUNK + i)
            )
            for channel in range(3):
                store(chunk, channel * CHUNK + i, rgb[channel])
        copy_out(chunk, out, first, count)


def rgb_to_lab(pixels: np.ndarray) -> np.ndarray:
    lab = np.empty(pixels.shape)
    args = pixels.ravel(), reference.linear_table(pixels.dtype), lab.ravel()
    in_parallel(span_to_lab, pixels.size // 3, *args, cost=3, scratch=new_chunk)
    return lab


def lab_to_rgb(lab: np.ndarray) -> np.ndarray:
    rgb = np.empty(lab.shape)
    in_parallel(span_to_rgb, lab.size // 3, lab.ravel(), rgb.ravel(), cost=6, scratch=new_chunk)
    return rgb


@kernel
def span_to_luminance(start: int, stop: int, values: np.ndarray, per_level: float, out: np.ndarray) -> None:
    for i in range(np.uint64(start), np.uint64(stop)):
        r, g, b = values[i, 0] / per_level, values[i, 1] / per_level, values[i, 2] / per_level
        out[i] = reference.mix(reference.LUMINANCE, r, g, b)


def luminance(pixels: np.ndarray) -> np.ndarray:
    out = np.empty(pixels.shape[:-1])
    per_level = np.iinfo(pixels.dtype).max / 255
    in_parallel(span_to_luminance, out.size, pixels.reshape(-1, 3), per_level, out.ravel(), cost=2)
    return out
