"""A blackboard-sized pixel graph, and its edges in sorted order."""

from collections.abc import Sequence

import numpy as np

from segedu.display import colors
from segedu.display.marks import ACCENT, FAINT, INK, MUTED, NONE, PAPER, Boxes, Dots, Lines, Panel, Texts
from segedu.display.panels import pictures
from segedu.graph.edges.reference import Edges
from segedu.tracing.formulas import plain

MAX_PIXELS, MAX_SIDE, MAX_EDGES = 36, 12, 250
N_LISTED = 15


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
    cell = min(120, max(380 / height, 84), 760 / width)
    y, x = np.divmod(np.arange(height * width), width)
    verdict, is_current = np.array(verdicts, str), np.arange(len(edges.p)) == current
    is_merged, is_refused = np.isin(verdict, ["merge", "small"]), verdict == "refuse"

    def lines(chosen: np.ndarray, color: int, thickness: float, dashed: bool = False) -> Lines:
        p, q = edges.p[chosen], edges.q[chosen]
        return Lines(x[p], y[p], x[q], y[q], color, thickness, dashed)

    # Diagonals cross in the middle, so their weights stand to one side of it.
    along = np.where((x[edges.p] != x[edges.q]) & (y[edges.p] != y[edges.q]), 0.34, 0.5)
    label_x, label_y = (z[edges.p] + along * (z[edges.q] - z[edges.p]) for z in (x, y))
    ink = np.select([is_current, verdict == "same"], [ACCENT, MUTED], INK)
    is_outside, radius = np.isnan(values[..., 0]), 0.235 * cell
    nodes = np.flatnonzero(~is_outside)
    node_x, node_y, fill, on_fill = x[nodes], y[nodes], fill[nodes], colors.legible_on(fill[nodes])
    title = "Pixel values and edge weights" if is_gray(values) else "Pixel numbers and edge weights"
    margin = max(0.3, (280 / cell - width + 1) / 2)
    bounds = -margin, -0.3, width - 1 + margin, height - 0.7
    panel = Panel(title, cell * (width - 1 + 2 * margin), cell * (height - 0.4), bounds).plus(
        pictures.checkered_cells(is_outside, 0.47),
        lines(verdict == "same", FAINT, 1),
        lines(verdict == "", MUTED, 1),
        lines(is_refused & ~is_current, MUTED, 2.5, dashed=True),
        lines(is_merged, INK, 4.5),
        lines(is_current, ACCENT, 6, dashed=bool((is_current & is_refused).any())),
        Texts(label_x, label_y, [brief(w) for w in edges.weight], min(17, 0.165 * cell), ink, plate=PAPER),
        Dots(node_x, node_y, radius, np.where(fill == NONE, PAPER, fill), INK, 1.5),
    )
    numbers = [f"#{node}" for node in nodes]
    if not is_gray(values):
        return panel.plus(Texts(node_x, node_y, numbers, 0.7 * radius, on_fill, bold=True))
    inside = [brief(value) for value in values[~is_outside, 0]]
    size = radius * min(0.8, 2.5 / max(map(len, inside)))
    return panel.plus(
        Texts(node_x, node_y - 0.055, inside, size, on_fill, bold=True),
        Texts(node_x, node_y + 0.115, numbers, 0.52 * radius, on_fill),
    )


def edge_list(edges: Edges, verdicts: Sequence[str], current: int | None, width: float) -> Panel:
    """The stretch of the sorted list around the current edge."""
    n, here = len(edges.p), current or 0
    first = max(0, min(here - N_LISTED // 2, n - N_LISTED))
    shown = np.arange(first, min(n, first + N_LISTED))
    x, is_current = shown - first + 0.5, shown == current
    words = [verdicts[i].replace("same", "skip") for i in shown.tolist()]
    size = min(16, width / N_LISTED / 3.7)
    title = f"Sorted edges {first + 1} to {first + len(shown)} of {n}" if n else "No edges"
    return Panel(title, width, 70, (-0.05, 0, N_LISTED + 0.05, 70)).plus(
        Boxes(
            x - 0.46, 2, x + 0.46, 68, NONE, np.where(is_current, ACCENT, FAINT), np.where(is_current, 3, 1)
        ),
        Texts(x, 15, [f"{edges.p[i]}–{edges.q[i]}" for i in shown], 0.9 * size, MUTED),
        Texts(x, 35, [brief(edges.weight[i]) for i in shown], 1.15 * size, bold=True),
        Texts(x, 55, words, 0.9 * size, np.where(is_current, ACCENT, MUTED)),
    )
