"""Panels with axes: points among their centers, and the cost."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from segedu.clustering.reference import State
from segedu.display import colors
from segedu.display.marks import ACCENT, FAINT, INK, MUTED, PAPER, Dots, Lines, Mark, Panel, Texts, width_of

Range = tuple[float, float]
LEFT, TOP, RIGHT, BOTTOM = 46, 32, 14, 50  # margins, in screen pixels
MOST_DOTS, MOST_NUMBERED = 1500, 20


def padded(values: np.ndarray) -> Range:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    room = 0.08 * (high - low) or 0.1 * abs(high) or 1
    return low - room, high + room


def ticks(limits: Range, whole: bool = False, most: int = 5) -> np.ndarray:
    from matplotlib.ticker import MaxNLocator

    values = np.asarray(MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole).tick_values(*limits))
    return values[(values >= limits[0]) & (values <= limits[1])]


def short(value: float) -> str:
    for size, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if size <= abs(value) < 1000 * size:
            return f"{value / size:g}{suffix}"
    return f"{value + 0.0:g}"


def chart(
    title: str,
    x: Range,
    y: Range,
    names: tuple[str, str],
    width: float,
    height: float = 320,
    whole: bool = False,
    labels: Sequence[str] = (),
) -> Panel:
    """Empty axes. An axis without a name gets no ticks, and `whole` keeps those of x to whole numbers.

    The left margin also has room for any `labels` that the caller will put there.
    """
    dx, dy = (x[1] - x[0]) / (width - LEFT - RIGHT), (y[1] - y[0]) / (height - TOP - BOTTOM)
    across = ticks(x, whole, 8 if width > 400 else 5) if names[0] else np.empty(0)
    if len(across) > 1:  # long numbers get fewer ticks
        across = across[:: math.ceil((width_of(map(short, across)) + 10) * dx / (across[1] - across[0]))]
    up = ticks(y) if names[1] else np.empty(0)
    left = max(LEFT, width_of([*labels, *map(short, up)]) + 12)
    bounds, width = (
        (x[0] - left * dx, y[1] + TOP * dy, x[1] + RIGHT * dx, y[0] - BOTTOM * dy),
        width + left - LEFT,
    )
    return Panel(title, width, height, bounds, decimals=1 - math.floor(math.log10(min(dx, dy)))).plus(
        Lines(across, y[0], across, y[1], FAINT, 1),
        Lines(x[0], up, x[1], up, FAINT, 1),
        Lines(x[0], y[0], [x[0], x[1]], [y[1], y[0]], MUTED, 1),
        Texts(across, y[0] - 15 * dy, [short(tick) for tick in across], color=MUTED),
        Texts(x[0] - 5 * dx, up, [short(tick) for tick in up], color=MUTED, align="right"),
        Texts((x[0] + x[1]) / 2, y[0] - 37 * dy, names[0], color=MUTED),
        Texts(x[0] - (left - 4) * dx, y[1] + 21 * dy, names[1], color=MUTED, align="left"),
    )


def plane(
    title: str, points: np.ndarray, names: tuple[str, str], width: float = 340, equal: bool = True
) -> Panel:
    """Axes around N×2 points. With one scale for both, the center that looks nearest is nearest."""
    x, y = padded(points[:, 0]), padded(points[:, 1])
    if equal:
        across, up = width - LEFT - RIGHT, 320 - TOP - BOTTOM
        unit = max((x[1] - x[0]) / across, (y[1] - y[0]) / up)
        x = (sum(x) - unit * across) / 2, (sum(x) + unit * across) / 2
        y = (sum(y) - unit * up) / 2, (sum(y) + unit * up) / 2
    return chart(title, x, y, names, width)


def on_page(points: np.ndarray, height: float = 0) -> np.ndarray:
    """The first two coordinates. Where there is only one, centers get a `height`, so as to hide no point."""
    return np.pad(points, ((0, 0), (0, 1)), constant_values=height)[:, :2]


def point_axes(title: str, places: np.ndarray, n_coordinates: int) -> Panel:
    if n_coordinates > 1:
        return plane(title, places, ("x", "y"), 460)
    return chart(title, padded(places[:, 0]), (-0.6, 2.2), ("x", ""), 460)


def sample_of(n: int) -> np.ndarray:
    """Which of n points to draw: all, or a scattering that follows no row or column of an image."""
    if n <= MOST_DOTS:
        return np.arange(n)
    return np.unique((np.arange(MOST_DOTS) * 0.6180339887 % 1 * n).astype(int))


def point_dots(points: np.ndarray, fill: np.ndarray | int) -> Dots:
    if len(points) > 200:
        return Dots(points[:, 0], points[:, 1], 2.3, fill)
    return Dots(points[:, 0], points[:, 1], 6 if len(points) <= 50 else 4, fill, MUTED, 0.8)


def center_marks(centers: np.ndarray, fill: np.ndarray) -> list[Mark]:
    """Numbered, so that color is not the only clue. A center that is NaN is left out."""
    alive = np.flatnonzero(~np.isnan(centers).any(axis=1))
    (x, y), fill = centers[alive].T, fill[alive]
    if len(centers) > MOST_NUMBERED:
        return [Dots(x, y, 4.5, fill, INK, 1.5, glide=True)]
    radius = 12 if len(centers) <= 10 else 15
    return [
        Dots(x, y, radius + 2.5, PAPER, glide=True),
        Dots(x, y, radius, fill, INK, 2, glide=True),
        Texts(x, y, alive.astype(str), color=colors.legible_on(fill), bold=True, glide=True),
    ]


def trail(before: np.ndarray, after: np.ndarray, color: int = INK, width: float = 1.5) -> Lines:
    """From each N×2 position to the next."""
    alive = ~np.isnan(after).any(axis=1)
    return Lines(before[alive, 0], before[alive, 1], after[alive, 0], after[alive, 1], color, width)


class Cost(NamedTuple):
    round: float  # an update comes half a round after its assignment
    value: float

    @classmethod
    def of(cls, state: State) -> "Cost":
        return cls(state.iteration + (state.phase == "update") / 2, state.inertia)


def cost_panel(costs: Sequence[Cost], n_shown: int, width: float = 250) -> Panel:
    """The first `n_shown` costs, on axes that fit them all."""
    rounds, values = np.array(costs).T
    panel = chart(
        "Cost", (0.5, rounds[-1] + 0.5), (0, 1.05 * values.max() or 1), ("round", "Σ d²"), width, whole=True
    )
    x, y = rounds[:n_shown], values[:n_shown]
    return panel.plus(
        Lines(x[:-1], y[:-1], x[1:], y[1:], INK, 2),
        Dots(x, y, 3 if len(costs) < 30 else 1, INK),
        Dots(x[-1:], y[-1:], 5.5, ACCENT, glide=True),
    )
