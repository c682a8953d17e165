"""Numbers and formulas, as captions and explanations write them."""

import itertools

import numpy as np

from segedu.graph.reference import Step
from segedu.images import Raster


def inequality(step: Step, k: float) -> str:
    """The merge test with its numbers filled in, and enough decimals to tell its two sides apart."""
    w, mint = step.weight, step.mint
    decimals = next(d for d in itertools.count(2) if w == mint or plain(w, d) != plain(mint, d))
    sides = ", ".join(
        f"{plain(internal, decimals)} + {k:g}/{size}"
        for internal, size in zip(step.internal, step.sizes, strict=True)
    )
    return f"w = {plain(w, decimals)} {'≤' if w <= mint else '>'} min({sides}) = {plain(mint, decimals)}"


def how_read(image: Raster, space: str) -> list[str]:
    """Sentences about what was not plain in the input, for an algorithm that was asked to work in `space`."""
    sentences = [f"Input: {', '.join(image.notes)}."] if image.notes else []
    if not image.is_picture:
        top = 100 if image.space(space) == "bands" else 255
        sentences.append(f"Distances are measured with that range scaled to 0..{top}.")
    return sentences


def plain(value: float | np.floating, decimals: int = 2) -> str:
    """A number as one writes it on a blackboard: 12 and 12.5, not 12.00 and 12.50."""
    return np.format_float_positional(round(float(value), decimals) + 0.0, trim="-")


def counted(count: int | np.integer, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def figure_of(value: float) -> str:
    """About four significant digits, and no exponent for everyday sizes."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
