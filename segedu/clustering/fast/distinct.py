"""An image's distinct colors, with similar ones close together."""

import numpy as np

from segedu.images import is_gray
from segedu.runtime.fast.compiling import inline, kernel
from segedu.runtime.fast.lanes import count_bits

# Each bit of a byte, moved to three times its position. Interleaving R, G and B this way gives a
# 24-bit key under which similar colors sort close together (Morton order).
SPREAD = np.array([int(f"{byte:b}", 8) for byte in range(256)], np.uint32)  # binary digits, read as octal
WORDS = 2**24 // 64
CELL_BITS = 6  # of each channel, by which deep colors are put in order


@inline
def morton(red: int, green: int, blue: int) -> int:
    return SPREAD[green] << 2 | SPREAD[red] << 1 | SPREAD[blue]


@kernel
def mark_colors(pixels: np.ndarray, keys: np.ndarray, seen: np.ndarray, before: np.ndarray) -> int:
    """Set one bit of `seen` for each color, and count the bits that come before each word."""
    for i in range(len(pixels)):
        key = keys[i] = morton(pixels[i, 0], pixels[i, 1], pixels[i, 2])
        seen[np.uint32(key >> 6)] |= 1 << (key & 63)
    count = 0
    for word in range(WORDS):
        before[word] = count
        count += count_bits(seen[word])
    return count


@kernel
def number_colors(
    pixels: np.ndarray,
    keys: np.ndarray,
    seen: np.ndarray,
    before: np.ndarray,
    colors: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Replace each key by its color's number: how many set bits come before its own."""
    for i in range(len(pixels)):
        word, bit = np.uint32(keys[i] >> 6), keys[i] & 63
        color = keys[i] = np.uint32(before[word] + count_bits(seen[word] & ((1 << bit) - 1)))
        counts[color] += 1
        for channel in range(3):
            colors[color, channel] = pixels[i, channel]


@kernel
def sort_by_cell(
    pixels: np.ndarray, shift: int, starts: np.ndarray, places: np.ndarray, out: np.ndarray
) -> None:
    """A counting sort by the top bits of the first, middle and last channel."""
    middle, last = pixels.shape[1] // 2, pixels.shape[1] - 1
    for i in range(len(pixels)):
        places[i] = morton(pixels[i, 0] >> shift, pixels[i, middle] >> shift, pixels[i, last] >> shift)
        starts[places[i] + 1] += 1
    for cell in range(1, len(starts)):
        starts[cell] += starts[cell - 1]
    for i in range(len(pixels)):
        cell = places[i]
        places[i], starts[cell] = starts[cell], starts[cell] + 1
        for channel in range(last + 1):
            out[places[i], channel] = pixels[i, channel]


def distinct_colors(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray | int, np.ndarray]:
    """The colors, how many pixels have each, and each pixel's index into them.

    Colors of 16 bits or of many bands seldom repeat, so there every pixel counts as a color of its own.
    """
    n_channels = pixels.shape[1]
    if pixels.dtype == np.uint8 and n_channels == 3:
        return _8_bit_colors(pixels)
    if n_channels == 1 or (n_channels == 3 and is_gray(pixels[:, None])):
        counts = np.bincount(pixels[:, 0])
        grays, index = np.flatnonzero(counts), (np.cumsum(counts > 0) - 1).astype(np.uint32)
        return (
            grays.astype(pixels.dtype)[:, None].repeat(n_channels, axis=1),
            counts[grays],
            index[pixels[:, 0]],
        )
    places, colors = np.empty(len(pixels), np.uint32), np.empty_like(pixels)
    sort_by_cell(
        pixels, 8 * pixels.itemsize - CELL_BITS, np.zeros(8**CELL_BITS + 1, np.uint32), places, colors
    )
    return colors, 1, places


def _8_bit_colors(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    keys, seen, before = (
        np.empty(len(pixels), np.uint32),
        np.zeros(WORDS, np.int64),
        np.empty(WORDS, np.int32),
    )
    n_colors = mark_colors(pixels, keys, seen, before)
    colors, counts = np.empty((n_colors, 3), np.uint8), np.zeros(n_colors, np.int32)
    number_colors(pixels, keys, seen, before, colors, counts)
    return colors, counts, keys
