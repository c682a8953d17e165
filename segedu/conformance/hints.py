"""Advice for a port that is not identical: what to change, or what to print next."""

from collections.abc import Sequence

import numpy as np

from segedu.conformance.grading import Difference
from segedu.conformance.stages import STAGES, in_type

PRINTF_DIGITS = 6  # C's default: significant for %g, and after the point for %f
SAMPLE = 200  # numbers from each stage
TELLING = {  # the stages that best tell rounding from a bug, the most telling first
    "lab": ("xyz", "linear"),
    "kmeans": ("points", "first_centers"),
    "slic_global": ("points", "first_centers"),
    "slic": ("features", "first_centers"),
    "unionfind": ("parent", "sizes"),
    "felzenszwalb": ("blurred", "weights"),
}


def next_stages(algorithm: str, printed: Sequence[str]) -> str:
    """The stages to print next, or "" if the port prints them all."""
    missing = [stage.name for stage in STAGES[algorithm] if stage.name not in printed]
    return ", and then ".join([name for name in TELLING[algorithm] if name in missing] or missing[:1])


def blind_hint(algorithm: str, printed: Sequence[str], n_changed: int) -> str:
    """For a port whose results differ, and that prints none of the numbers behind them."""
    n_missing = len(STAGES[algorithm]) - len(printed)
    return (
        f"Little was checked: only {', '.join(printed)}, and none of the {n_missing} other stages. "
        f"The cases that differ ({n_changed}) have close calls, which rounding can tip, "
        f"but so can a small bug. To find out which, print {next_stages(algorithm, printed)}."
    )


def rounding_hint(found: Sequence[Difference]) -> str:
    if found and all(map(_is_cut_short, found)):
        return (
            "Its numbers seem to be printed with too few digits. Use %.9g for float32 and %.17g for float64."
        )
    return (
        "To be identical, keep the specification's float types and order of operations. "
        "In C, compile with -ffp-contract=off and without -ffast-math."
    )


def _is_cut_short(difference: Difference) -> bool:
    """Whether printing the reference's floats in a default format gives the port's."""
    stage, wanted, got = difference.stage, difference.wanted.ravel()[:SAMPLE], difference.got[:SAMPLE]
    printed = ([float(f"{value:.{PRINTF_DIGITS}{style}}") for value in wanted] for style in "gf")
    return bool(stage.slack) and any(
        np.array_equal(in_type(numbers, stage), got, equal_nan=True) for numbers in printed
    )
