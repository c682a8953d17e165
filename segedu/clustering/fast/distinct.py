"""An image's distinct colors, found without sorting."""

import numpy as np

from segedu.runtime.fast.compiling import kernel
from segedu.runtime.fast.lanes import count_bits

# Each bit of a byte, moved to three times its position. Interleaving R, G and B this way gives a
# 24-bit key under which similar colors sort close together (Morton order).
SPREAD = np.array([int(f"{byte:b}", 8) for byte in range(256)], np.uint32)  # binary digits, read as octal
WORDS = 2**24 // 64


@kernel
def mark_colors(pixels: np.ndarray, keys: np.ndarray, seen: np.ndarray, before: np.ndarray) -> int:
    """Set one bit of `seen` for each color, and count the bits that come before each word."""
    for i in range(len(pixels)):
        key = keys[i] = SPREAD[pixels[i, 1]] << 2 | SPREAD[pixels[i, 0]] << 1 | SPREAD[pixels[i, 2]]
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


def distinct_colors(pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The colors, how many pixels have each, and each pixel's index into them.

    Colors of 16 bits or of many bands seldom repeat, so there every pixel counts as a color of its own.
    """
    if pixels.dtype != np.uint8 or pixels.shape[1] != 3:
        return pixels, np.ones(len(pixels), np.int32), np.arange(len(pixels), dtype=np.uint32)
    keys, seen, before = (
        np.empty(len(pixels), np.uint32),
        np.zeros(WORDS, np.int64),
        np.empty(WORDS, np.int32),
    )
    n_colors = mark_colors(pixels, keys, seen, before)
    colors, counts = np.empty((n_colors, 3), np.uint8), np.zeros(n_colors, np.int32)
    number_colors(pixels, keys, seen, before, colors, counts)
    return colors, counts, keys
