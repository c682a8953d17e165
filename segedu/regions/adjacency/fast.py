"""The region adjacency graph, compiled. Everything is a sum of integers, so the order changes nothing.

- A pixel adds to one tally for each feature, which counts the pixels in a bin and sums their
  remainders. Both bins' votes, the region's size and the feature's sum all follow from the tallies.
- Pixel sides on one border come close together, so a small table counts them before they are sorted.
- The first row of the tallies is for the pixels outside the mask, and is thrown away.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from segedu.color.fast import CHUNK, band_table, fill_with_lab, new_chunk
from segedu.color.reference import linear_table
from segedu.regions.adjacency.reference import (
    BIN_WIDTH,
    BINS,
    CHROMA_SHIFT,
    TEXTURE_CAP,
    TEXTURE_GAIN,
    UNIT,
    Graph,
    bin_counts,
    texture_reach,
)
from segedu.runtime.fast.compiling import Integer, inline, kernel
from segedu.runtime.fast.lanes import LANES, bits, load, lowest_bit, store
from segedu.runtime.threads import in_parallel
from segedu.segmentation.reference import OUTSIDE, Labels

ONE_PIXEL = 1 << 32  # a tally holds the count above the sum of remainders
REGION_BITS, LENGTH_BITS = 20, 23  # a record of a border holds two regions, and then a length
LONGEST = (1 << LENGTH_BITS) - 1
TABLE_BITS = 12


@inline
def tally(tallies: np.ndarray, region: Integer, first_bin: int, value: Integer) -> None:
    below, part = np.uint64(value) // np.uint64(BIN_WIDTH), np.int64(value) & (BIN_WIDTH - 1)
    tallies[np.uint32(region + 1), np.uint64(first_bin) + below] += ONE_PIXEL + part


@kernel
def tally_colors(
    start: int,
    stop: int,
    values: np.ndarray,
    table: np.ndarray,
    labels: Labels,
    lightness: np.ndarray,
    tallies: np.ndarray,
    chunk: np.ndarray,
    rounded: np.ndarray,
) -> None:
    for first in range(start, stop, CHUNK):
        count = min(CHUNK, stop - first)
        fill_with_lab(chunk, values, first, count, table)
        for i in range(0, 3 * CHUNK, LANES):
            store(rounded, i, np.rint(load(chunk, i) * UNIT))
        for i in range(count):
            pixel = np.uint64(first + i)
            region, light, a, b = labels[pixel], rounded[i], rounded[CHUNK + i], rounded[2 * CHUNK + i]
            lightness[pixel] = light
            tally(tallies, region, 0, light)
            tally(tallies, region, BINS, a + CHROMA_SHIFT)
            tally(tallies, region, 3 * BINS, b + CHROMA_SHIFT)


@kernel
def tally_bands(
    start: int,
    stop: int,
    values: np.ndarray,
    table: np.ndarray,
    labels: Labels,
    lightness: np.ndarray,
    tallies: np.ndarray,
) -> None:
    for pixel in range(np.uint64(start), np.uint64(stop)):
        total = 0
        for band in range(values.shape[1]):
            total += table[values[pixel, band]]
            tally(tallies, labels[pixel], band * BINS, table[values[pixel, band]])
        lightness[pixel] = np.uint32(total) // np.uint32(values.shape[1])


@inline
def measure_texture(
    labels: Labels, lightness: np.ndarray, first: int, step: int, count: int, out: np.ndarray
) -> None:
    """Compare `count` pixels from `first` on with those `step` further on. The rest of `out` is 0."""
    for x in range(count):
        p, q = np.uint64(first + x), np.uint64(first + x + step)
        change = min(TEXTURE_GAIN * abs(lightness[p] - lightness[q]), TEXTURE_CAP)
        out[x] = change if labels[p] == labels[q] else 0
    for x in range(count, len(out)):
        out[np.uint64(x)] = 0


@kernel
def tally_textures(
    start: int,
    stop: int,
    labels: Labels,
    lightness: np.ndarray,
    reach: int,
    tallies: np.ndarray,
    across: np.ndarray,
    down: np.ndarray,
) -> None:
    width, first_bin = len(across), tallies.shape[1] - 2 * BINS
    for y in range(start, stop):
        has_row_below = (y + reach) * width < len(labels)
        measure_texture(labels, lightness, y * width, reach, max(width - reach, 0), across)
        measure_texture(labels, lightness, y * width, reach * width, width * has_row_below, down)
        for x in range(width):
            region = labels[np.uint64(y * width + x)]
            tally(tallies, region, first_bin, across[x])
            tally(tallies, region, first_bin + BINS, down[x])


@kernel
def tallies_to_votes(
    start: int, stop: int, tallies: np.ndarray, first_bins: np.ndarray, sizes: np.ndarray, means: np.ndarray
) -> None:
    for region in range(np.uint64(start), np.uint64(stop)):
        for feature in range(means.shape[1]):
            size = total = carried = 0
            for i in range(first_bins[feature + 1] - first_bins[feature]):
                column = np.uint64(first_bins[feature] + i)
                count, parts = tallies[region, column] >> 32, tallies[region, column] & (ONE_PIXEL - 1)
                tallies[region, column] = BIN_WIDTH * count - parts + carried
                size, total, carried = size + count, total + BIN_WIDTH * i * count + parts, parts
            sizes[region], means[region, feature] = size, total / (UNIT * size)


def describe(
    pixels: np.ndarray, labels: Labels, n: int, space: str
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each region's size, means and histograms."""
    height, width, n_channels = pixels.shape
    flat, lightness = labels.ravel(), np.empty(labels.size, np.int16)
    first_bins = np.cumsum([0, *bin_counts(n_channels, space)])
    tables: list[np.ndarray] = []
    idle: list[np.ndarray] = []

    def with_tallies(
        start: int, stop: int, task: Callable[..., None], args: tuple[Any, ...], *scratch: Any
    ) -> None:
        try:
            tallies = idle.pop()
        except IndexError:
            tables.append(tallies := np.zeros((n + 1, first_bins[-1]), np.int64))
        task(start, stop, *args, tallies, *scratch)
        idle.append(tallies)

    least = n * int(first_bins[-1]) // 2  # fewer pixels would not repay a thread's own table
    if space == "lab":
        args: tuple[np.ndarray, ...] = pixels.ravel(), linear_table(pixels.dtype), flat, lightness
        in_parallel(with_tallies, flat.size, tally_colors, args, cost=5, least=least, scratch=color_scratch)
    else:
        args = pixels.reshape(flat.size, -1), band_table(pixels.dtype, UNIT), flat, lightness
        in_parallel(with_tallies, flat.size, tally_bands, args, cost=n_channels, least=least)
    n_inside = flat.size - sum(int((tallies[0, :BINS] >> 32).sum()) for tallies in tables)
    in_parallel(
        with_tallies,
        height,
        tally_textures,
        (flat, lightness, texture_reach(n_inside)),
        cost=1.5 * width,
        least=1 + least // width,
        scratch=lambda: tuple(np.empty((2, width), np.int16)),
    )
    histograms, sizes, means = tables[0][1:], np.empty(n, np.int64), np.empty((n, n_channels + 2))
    for tallies in tables[1:]:
        histograms += tallies[1:]
    in_parallel(tallies_to_votes, n, histograms, first_bins, sizes, means, cost=first_bins[-1])
    return sizes, means, histograms


def color_scratch() -> tuple[np.ndarray, ...]:
    return *new_chunk(), np.empty(3 * CHUNK, np.int32)


@inline
def scatter(pair: int, n_bits: int) -> np.uint64:
    """A hash of n_bits bits: the top of the product with 2^64 divided by the golden ratio."""
    return np.uint64(pair) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - n_bits)


@inline
def pair_code(a: Integer, b: Integer) -> Integer:
    """One integer that sorts as the pair (lower, higher) does."""
    return np.int64(min(a, b)) << REGION_BITS | np.int64(max(a, b))


@inline
def count_side(pair: int, table: np.ndarray, records: np.ndarray, count: int) -> int:
    """Add one to the pair's record in the table. A record that is in the way, or full, moves out."""
    slot = scatter(pair, TABLE_BITS)
    record = table[slot]
    if record >> LENGTH_BITS != pair or record & LONGEST == LONGEST:
        records[np.uint64(count)] = record
        count += record != 0
        record = pair << LENGTH_BITS
    table[slot] = record + 1
    return count


@kernel
def record_borders(start: int, stop: int, labels: Labels, table: np.ndarray, records: np.ndarray) -> int:
    height, width = labels.shape
    count = 0
    for y in range(start, stop):
        for dy in range(min(2, height - y)):
            dx = 1 - dy
            for left in range(0, width - dx, LANES):
                if left + dx + LANES <= width:
                    sides = bits(load(labels, (y, left)) != load(labels, (y + dy, left + dx)))
                else:  # a whole vector would run past the end of the row
                    sides = (1 << (width - dx - left)) - 1
                while sides:
                    x = left + lowest_bit(sides)
                    sides &= sides - 1
                    a, b = labels[np.uint64(y), np.uint64(x)], labels[np.uint64(y + dy), np.uint64(x + dx)]
                    if a != b and min(a, b) != OUTSIDE:
                        count = count_side(pair_code(a, b), table, records, count)
    return count


def borders(labels: Labels) -> tuple[np.ndarray, np.ndarray]:
    height, width = labels.shape

    def record(start: int, stop: int) -> np.ndarray:
        table = np.zeros(1 << TABLE_BITS, np.int64)
        records = np.empty(2 * (stop - start) * width, np.int64)  # only what is written takes memory
        count = record_borders(start, stop, labels, table, records)
        return np.concatenate([records[:count], table[table != 0]])

    records = np.concatenate(in_parallel(record, height, cost=0.5 * width))
    records.sort()
    firsts = np.flatnonzero(np.diff(records >> LENGTH_BITS, prepend=0))
    codes, lengths = records[firsts] >> LENGTH_BITS, np.add.reduceat(records & LONGEST, firsts)
    return np.stack([codes >> REGION_BITS, codes & ((1 << REGION_BITS) - 1)], axis=1), lengths


def build_graph(pixels: np.ndarray, labels: Labels, n: int, space: str = "lab") -> Graph:
    return Graph(labels, *describe(pixels, labels, n, space), *borders(labels), np.zeros(n, np.int32))
