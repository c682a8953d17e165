"""Drawing a difference. Neither pyplot nor its settings are touched."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from segedu.conformance.cases import Case
from segedu.conformance.comparing import Comparison
from segedu.conformance.grading import Difference, are_labels, differences
from segedu.conformance.locating import Location, locate
from segedu.conformance.stages import Answer
from segedu.display.drawing import NotebookFigure
from segedu.evaluation.partitions import pair_up, percent
from segedu.images import is_gray, to_8bit
from segedu.segmentation.palette import distinct_colors

RED, PALE, MARK = (214, 39, 40), (238, 238, 238), "#ff00ff"
PANEL_INCHES = 3.4
WRITTEN_SIDE = 10  # up to this many rows and columns, each pixel shows its number
DRAWN_SIDE = 1000  # a larger map is thinned out
NEARBY = 5  # rows of a table on each side of the first difference


def failure_figure(case: Case, answer: Answer, difference: Difference) -> Figure:
    """The input, then the stage that differs: as maps if it has a value for each pixel, else as a table."""
    place, stage = locate(case, difference), difference.stage
    maps = [d for d in (difference, *differences(case, answer)) if _is_map(case, d)]
    maps = maps[:1] if maps and maps[0] is difference else [d for d in maps if d.stage.name == "labels"]
    has_table = not _is_map(case, difference)
    title = f"{stage.name}, at {place.where}\nreference: {place.expected}\nport: {place.actual}"
    n_panels = (case.image is not None) + has_table + 3 * len(maps)
    figure, panels = _figure(n_panels, (1, 1) if has_table else case.shape, title)
    if case.image is not None:
        gray = is_gray(case.image)
        _draw(panels[0], to_8bit(case.image), "Input", case.image[..., 0] if gray else None)
        _mark(panels.pop(0), place.pixels)
    if has_table:
        _draw_table(panels.pop(0), difference, place)
    for shown in maps:
        _draw_stage(panels, case, shown, place.index if shown is difference else 0)
        for panel in panels:
            _mark(panel, place.pixels)
    return figure


def pairing_figure(comparison: Comparison, names: Sequence[str]) -> Figure:
    """Two label maps, with paired segments in one color, and where they differ."""
    pairing = comparison.pairing
    assert pairing, "maps of different shapes cannot be drawn"
    figure, panels = _figure(3, pairing.first.shape, f"{percent(pairing.agreement)} of the pixels agree")
    for panel, paired, labels, name in zip(panels, pairing, comparison[:2], names, strict=False):
        _draw(panel, _painted(paired), name if len(name) < 36 else f"…{name[-34:]}", labels)
    _draw_differing(panels[2], pairing.differs)
    return figure


def flaw_figure(
    case: Case, title: str, result: np.ndarray | None, wanted: np.ndarray | None, marked: np.ndarray | None
) -> Figure:
    """An audit's input and result, then the right result and the pixels at fault, where they are known."""
    shown: list[tuple[np.ndarray, str, Any]] = []
    if (image := case.image) is not None:
        shown.append((to_8bit(image), "Input", image[..., 0] if is_gray(image) else None))
    if result is not None and case.algorithm == "lab":
        title += " The maps show L*."
        for name, lab in ("Its result", result), ("Right", wanted):
            if lab is not None:
                shown.append((colormaps["gray"](lab[..., 0] / 100, bytes=True), name, lab[..., 0].round(2)))
    elif result is not None:
        result = result[: case.shape[0]]
        own = result - result.min()  # -1 is drawn like any other label
        right, its = pair_up(own if wanted is None else wanted.astype(int), own)
        shown.append((_painted(its), "Its result", result))
        shown += [(_painted(right), "Right", None)] * (wanted is not None)
    if marked is not None:
        shown.append((np.array([PALE, RED], np.uint8)[marked.astype(np.uint8)], "At fault", None))
    figure, panels = _figure(max(len(shown), 1), case.shape, title)
    for panel, drawing in zip(panels, shown, strict=False):
        _draw(panel, *drawing)
    return figure


def _is_map(case: Case, difference: Difference) -> bool:
    fits = difference.wanted.size == difference.got.size and len(difference.wanted) == case.size
    return difference.stage.row in ("pixel", "item") and fits


def _figure(n_panels: int, shape: tuple[int, ...], title: str) -> tuple[Figure, list[Axes]]:
    size = max(n_panels * PANEL_INCHES, 8), 1.3 + PANEL_INCHES * min(max(shape[0] / shape[1], 0.3), 1)
    figure = NotebookFigure(size, dpi=110, facecolor="white", layout="constrained")
    unbroken = re.sub(r"\([^()]*\)", lambda pair: pair[0].replace(" ", "\N{NO-BREAK SPACE}"), title)
    lines = [textwrap.fill(line, int(size[0] * 11)) for line in unbroken.splitlines()]
    figure.suptitle("\n".join(lines), parse_math=False, usetex=False)
    return figure, list(figure.subplots(1, n_panels, squeeze=False)[0])


def _draw_stage(panels: list[Axes], case: Case, difference: Difference, index: int) -> None:
    stage, n_columns = difference.stage, difference.wanted.shape[1]
    wanted, got = (side.reshape(*case.shape, -1)[..., index % n_columns] for side in difference[2:4])
    name = stage.name + (f", {stage.column(case, index % n_columns)}" if n_columns > 1 else "")
    if are_labels(wanted, got, stage):
        pictures = [_painted(labels) for labels in pair_up(wanted, got)]
    else:
        both = np.ma.masked_invalid([wanted, got])
        pictures = list(
            colormaps["viridis"]((both - both.min()) / (np.ptp(both.compressed()) or 1), bytes=True)
        )
    _draw(panels[0], pictures[0], f"Reference: {name}", wanted)
    _draw(panels[1], pictures[1], f"Port: {name}", got)
    _draw_differing(panels[2], difference.differs.reshape(*case.shape, -1).max(axis=2))


def _painted(labels: np.ndarray) -> np.ndarray:
    return distinct_colors(int(labels.max()) + 1)[labels]


def _draw_differing(panel: Axes, differs: np.ndarray) -> None:
    step = _step(differs)  # a lone pixel must not vanish in the thinning, so look at whole blocks
    for_drawing = differs
    for axis in (0, 1):
        for_drawing = np.logical_or.reduceat(
            for_drawing, np.arange(0, differs.shape[axis], 3 * step - 2), axis
        )
    picture = np.array([PALE, RED], np.uint8)[for_drawing.astype(np.uint8)]
    _draw(panel, picture, f"Different: {differs.sum():,} of {differs.size:,}", shape=differs.shape)


def _step(array: np.ndarray) -> int:
    return -(-max(array.shape[:2]) // DRAWN_SIDE)


def _draw(panel: Axes, picture: np.ndarray, title: str, numbers: Any = None, shape: Any = None) -> None:
    height, width = shape or picture.shape[:2]
    step, extent = _step(picture), (-0.5, width - 0.5, height - 0.5, -0.5)
    smoothing = "nearest" if max(picture.shape[:2]) < 300 else "antialiased"
    panel.imshow(picture[::step, ::step], interpolation=smoothing, origin="upper", extent=extent)
    panel.set_aspect("equal" if max(height, width) < 30 * min(height, width) else "auto")
    panel.set_title(title, fontsize=11, parse_math=False, usetex=False)
    panel.tick_params(labelsize=8)
    for axis in (panel.xaxis, panel.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    if numbers is not None and max(height, width) <= WRITTEN_SIDE:
        for (row, column), value in np.ndenumerate(numbers):
            ink = "black" if picture[row, column, :3] @ (0.3, 0.6, 0.1) > 120 else "white"
            size = min(12, 56 / max(height, width))
            panel.text(column, row, f"{value:.5g}", ha="center", va="center", color=ink, fontsize=size)


def _mark(panel: Axes, pixels: list[tuple[int, int]]) -> None:
    """Frame a pixel, or join the two ends of an edge."""
    for row, column in pixels:
        panel.add_patch(
            Rectangle((column - 0.47, row - 0.47), 0.94, 0.94, fill=False, color=MARK, linewidth=2)
        )
    if len(pixels) == 2:
        p, q = np.array(pixels)
        rows, columns = np.transpose([0.7 * p + 0.3 * q, 0.3 * p + 0.7 * q])
        panel.plot(columns, rows, color=MARK, linewidth=4, scalex=False, scaley=False)


def _draw_table(panel: Axes, difference: Difference, place: Location) -> None:
    """The rows around the first difference. A wide stage shows only the column that differs."""
    n_columns = difference.wanted.shape[1]
    first, column = divmod(place.index, n_columns)
    columns = slice(0, 2) if n_columns == 2 else slice(column, column + 1)
    n_rows = -(-len(difference.differs) // n_columns)
    rows = range(max(first - NEARBY, 0), min(first + NEARBY + 1, n_rows))
    cells, colors = [], []
    for row in rows:
        span = slice(row * n_columns, (row + 1) * n_columns)
        sides = (side.ravel()[span][columns] for side in (difference.wanted, difference.got))
        cells.append([str(row), *(" ".join(f"{value:.10g}" for value in side) or "none" for side in sides)])
        colors.append(["#ffd6d6" if difference.differs[span][columns].any() else "white"] * 3)
    heads, height = [difference.stage.row, "reference", "port"], (len(rows) + 1) / (2 * NEARBY + 2)
    box: Any = (0.03, (1 - height) / 2, 0.94, height)
    panel.table(cells, colors, colLabels=heads, cellLoc="center", bbox=box)
    panel.set_title(difference.stage.name, fontsize=11, y=(1 + height) / 2)
    panel.set_axis_off()
