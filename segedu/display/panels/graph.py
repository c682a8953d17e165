"""A blackboard-sized pixel graph, and its edges in sorted order."""

from collections.abc import Sequence

import numpy as np

from segedu.display import colors
from segedu.display.marks import (
    ACCENT,
    FAINT,
    INK,
    MUTED,
    NARROW,
    NONE,
    PAPER,
    Boxes,
    Dots,
    Lines,
    Panel,
    Texts,
    width_of,
)
from segedu.display.panels import pictures
from segedu.graph.edges.reference import Edges
from segedu.tracing.formulas import plain

MAX_PIXELS, MAX_SIDE, MAX_EDGES = 36, 12, 250
RADIUS, CARD = 27, 72  # screen pixels: a pixel's circle, and an edge's place in the list


def brief(value: float) -> str:
    return plain(value, 1 if value < 100 else 0)


def is_gray(values: np.ndarray) -> bool:
    """Whether one number says all about each pixel. Outside the mask, values are NaN."""
    return not (np.ptp(values, axis=2) > 0).any()


def graph_panel(
    values: np.ndarray, edges: Edges, fill: np.ndarray, verdicts: Sequence[str], current: int | None = None
) -> Panel:
    """Each pixel with its number, and with its value if it has just one; each edge with its weight."""
    height, width = values.shape[:2]
    y, x = np.divmod(np.arange(height * width), width)
    verdict, is_current = np.array(verdicts, str), np.arange(len(edges.p)) == current
    is_merged, is_refused = np.isin(verdict, ["merge", "small"]), verdict == "refuse"

    def lines(chosen: np.ndarray, color: int, thickness: float, dashed: bool = False) -> Lines:
        p, q = edges.p[chosen], edges.q[chosen]
        return Lines(x[p], y[p], x[q], y[q], color, thickness, dashed)

    # Diagonals cross in the middle, so their weights stand to one side of it.
    is_diagonal = (x[edges.p] != x[edges.q]) & (y[edges.p] != y[edges.q])
    along, weights = np.where(is_diagonal, 0.33, 0.5), [brief(weight) for weight in edges.weight]
    cell = max(min(120, 360 / height), 2 * RADIUS + 20 + width_of(weights))
    cell = max(cell, 112, 3.1 * width_of(weights)) if is_diagonal.any() else cell
    label_x, label_y = (z[edges.p] + along * (z[edges.q] - z[edges.p]) for z in (x, y))
    ink = np.select([is_current, verdict == "same"], [ACCENT, MUTED], INK)
    is_outside, rim = np.isnan(values[..., 0]), (RADIUS + 3) / cell
    nodes = np.flatnonzero(~is_outside)
    node_x, node_y, fill, on_fill = x[nodes], y[nodes], fill[nodes], colors.legible_on(fill[nodes])
    title = "Pixel values and edge weights" if is_gray(values) else "Pixel numbers and edge weights"
    margin = max(rim, (290 / cell - width + 1) / 2)
    bounds = -margin, -rim, width - 1 + margin, height - 1 + rim
    size = cell * (width - 1 + 2 * margin), cell * (height - 1 + 2 * rim)
    focus = 0 if current is None else float(label_x[current])
    panel = Panel(title, *size, bounds, focus=focus).plus(
        pictures.checkered_cells(is_outside, 2 * RADIUS / cell),
        lines(verdict == "same", FAINT, 1),
        lines(verdict == "", MUTED, 1),
        lines(is_refused & ~is_current, MUTED, 2.5, dashed=True),
        lines(is_merged, INK, 4.5),
        lines(is_current, ACCENT, 6, dashed=bool((is_current & is_refused).any())),
        Texts(label_x, label_y, weights, color=ink, plate=PAPER),
        Dots(node_x, node_y, RADIUS, np.where(fill == NONE, PAPER, fill), INK, 1.5),
    )
    numbers = [f"#{node}" for node in nodes]
    if not is_gray(values):
        return panel.plus(Texts(node_x, node_y, numbers, color=on_fill, bold=True))
    inside = [brief(value) for value in values[~is_outside, 0]]
    return panel.plus(
        Texts(node_x, node_y - 9 / cell, inside, color=on_fill, bold=True),
        Texts(node_x, node_y + 10 / cell, numbers, color=on_fill),
    )


def edge_list(edges: Edges, verdicts: Sequence[str], current: int | None, width: float) -> Panel:
    """The stretch of the sorted list around the current edge."""
    n, here, n_listed = len(edges.p), current or 0, int(width // CARD)
    first = max(0, min(here - n_listed // 2, n - n_listed))
    shown = np.arange(first, min(n, first + n_listed))
    x, is_current = shown - first + 0.5, shown == current
    words = [verdicts[i].replace("same", "skip") for i in shown.tolist()]
    title = f"Sorted edges {first + 1} to {first + len(shown)} of {n}" if n else "No edges"
    narrow = edge_list(edges, verdicts, current, 7 * CARD) if width > NARROW else None
    return Panel(title, width, 70, (-0.05, 0, n_listed + 0.05, 70), narrow=narrow).plus(
        Boxes(
            x - 0.47, 2, x + 0.47, 68, NONE, np.where(is_current, ACCENT, FAINT), np.where(is_current, 3, 1)
        ),
        Texts(x, 15, [f"{edges.p[i]}–{edges.q[i]}" for i in shown], color=MUTED),
        Texts(x, 35, [brief(edges.weight[i]) for i in shown], bold=True),
        Texts(x, 55, words, color=np.where(is_current, ACCENT, MUTED)),
    )
