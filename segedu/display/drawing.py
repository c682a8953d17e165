"""Panels drawn with matplotlib, without pyplot and without touching its settings."""

import itertools
import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from PIL import Image

from segedu.display.colors import palette, unpacked
from segedu.display.encoding import encoded
from segedu.display.marks import (
    BLACK,
    INK,
    LETTER,
    NONE,
    PAPER,
    THEMES,
    Boxes,
    Dots,
    Each,
    Lines,
    Panel,
    Photo,
    Regions,
    Texts,
    labels_of,
)

DPI = 100
POINTS = 72 / DPI  # in a pixel
PALE_YELLOW = 0xF0E442  # fills a region well, but fades as a line on paper
GAP = 14  # pixels
LETTER_WIDTH = 0.55  # in font sizes


class NotebookFigure(Figure):
    """A figure that shows itself in a notebook, whether or not pyplot has been imported."""

    def _ipython_display_(self) -> None:
        """As a PNG, unless a JPEG is much smaller, as it is for photos."""
        from IPython.display import display

        picture = Image.fromarray(pixels_of(self))
        png, jpeg = encoded(picture, "PNG"), encoded(picture, "JPEG", quality=88, subsampling=0)
        bundle = {"image/jpeg": jpeg} if 1.5 * len(jpeg) < len(png) else {"image/png": png}
        sizes = [
            float(text.get_fontsize())
            for text in self.findobj(Text)
            if text.get_text() and text.get_visible()
        ]
        # Slides read this, to know how far the picture may shrink.
        about = {"segedu": {"smallest_type": round(min(sizes) * self.dpi / 72, 1)}} if sizes else {}
        display(bundle | {"text/plain": repr(self)}, metadata=about, raw=True)


def blank_figure(width: float, height: float) -> NotebookFigure:
    """On opaque paper, which keeps it legible in a dark notebook. The size is in pixels."""
    figure = NotebookFigure((round(width) / DPI, round(height) / DPI), DPI, facecolor=tuple(rgba(PAPER)))
    figure.set_layout_engine("none")
    return figure


def figure_of_rows(rows: Sequence[Sequence[Panel]], widest: float = 1000) -> NotebookFigure:
    scale = fitting_scale(rows, widest - 2 * GAP)
    width = max(row_width(row, scale) for row in rows) + 2 * GAP
    figure = blank_figure(width, rows_height(rows, scale) + GAP)
    place_rows(figure, rows, scale, GAP, GAP, width - 2 * GAP)
    return figure


def fitting_scale(rows: Sequence[Sequence[Panel]], room: float, largest: float = 1) -> float:
    return min(largest, *((room - GAP * (len(row) - 1)) / sum(panel.width for panel in row) for row in rows))


def row_width(row: Sequence[Panel], scale: float) -> float:
    return scale * sum(panel.width for panel in row) + GAP * (len(row) - 1)


def rows_height(rows: Sequence[Sequence[Panel]], scale: float, letter: int = LETTER) -> float:
    return sum(
        row_heading(row, scale, letter) + scale * max(panel.height for panel in row) + GAP for row in rows
    )


def row_heading(row: Sequence[Panel], scale: float, letter: int) -> int:
    n_lines = max(len(title_lines(panel, scale, letter)) for panel in row)
    return n_lines and n_lines * (letter + 4) + 6


def title_lines(panel: Panel, scale: float, letter: int) -> list[str]:
    """A title that is wider than its panel wraps, and keeps its size."""
    n_letters = max(8, int((scale * panel.width + GAP / 2) / (LETTER_WIDTH * letter)))
    return [line for part in panel.title.splitlines() for line in textwrap.wrap(part, n_letters)]


def place_rows(
    figure: Figure,
    rows: Sequence[Sequence[Panel]],
    scale: float,
    left: float,
    top: float,
    room: float,
    letter: int = LETTER,
) -> None:
    """Center each row in `room`. Lengths are pixels, from the top left corner. `letter` sizes the titles."""
    across, up = figure.bbox.size
    for row in rows:
        x = left + (room - row_width(row, scale)) / 2
        for panel in row:
            width, height = scale * panel.width, scale * panel.height
            bottom = up - top - row_heading(row, scale, letter) - height
            draw_panel(figure.add_axes((x / across, bottom / up, width / across, height / up)), panel, letter)
            x += width + GAP
        top += rows_height([row], scale, letter)


def pixels_of(figure: Figure) -> np.ndarray:
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[..., :3]


def rgba(colors: Each, opacity: float = 1) -> np.ndarray:
    colors = np.asarray(colors)
    solid = colors
    for name, color in THEMES["light"].items():
        solid = np.where(colors == name, color, solid)
    return np.concatenate([unpacked(solid) / 255, opacity * (colors != NONE)[..., None]], axis=-1)


def draw_panel(ax: Axes, panel: Panel, letter: int = LETTER) -> None:
    scale = draw_marks(ax, panel)
    ax.set_box_aspect(panel.height / panel.width)
    ax.set_axis_off()
    title, color = "\n".join(title_lines(panel, scale / POINTS, letter)), tuple(rgba(INK))
    ax.set_title(title, size=letter * POINTS, color=color, y=1, pad=6, parse_math=False, usetex=False)


def draw_marks(ax: Axes, panel: Panel) -> float:
    """Returns the scale that they were drawn at, as `Painter` takes it."""
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    scale = min(box.width / panel.width, box.height / panel.height) * 72 / ax.figure.dpi
    for layer, mark in enumerate(panel.marks):
        painter = Painter(ax, scale, layer / len(panel.marks))  # below whatever the user adds
        getattr(painter, type(mark).__name__.lower())(mark)
    left, top, right, bottom = panel.bounds
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="auto", xticks=[], yticks=[])
    return scale


def draw_curves(ax: Axes, x: Each, series: Mapping[str, Each]) -> None:
    """Each curve has a marker of its own as well as a color."""
    shades = rgba([color for color in palette(len(series) + 1) if color != PALE_YELLOW])
    lines = [
        ax.plot(x, y, marker=marker, color=color, linewidth=2)[0]
        for y, marker, color in zip(series.values(), itertools.cycle("os^Dv*P"), shades)
    ]
    for text in ax.legend(lines, map(str, series), frameon=False, fontsize=LETTER * POINTS).get_texts():
        text.set_parse_math(False)
    ax.tick_params(which="both", labelsize=LETTER * POINTS)
    ax.xaxis.offsetText.set_fontsize(LETTER * POINTS)
    ax.yaxis.offsetText.set_fontsize(LETTER * POINTS)
    ax.spines[["top", "right"]].set_visible(False)


class Painter:
    """One method for each kind of mark. `scale` is in points for each of the panel's screen pixels."""

    def __init__(self, ax: Axes, scale: float, layer: float) -> None:
        self.ax, self.scale, self.layer = ax, scale, layer

    def photo(self, mark: Photo) -> None:
        self._raster(mark.pixels)

    def regions(self, mark: Regions) -> None:
        labels = labels_of(mark)
        if np.ndim(mark.fill):
            shades = rgba(np.append(mark.fill, NONE), mark.opacity)  # the last is for the outside
            self._raster((255 * shades).round().astype(np.uint8)[labels])
        if mark.outline != NONE:
            x, y = cracks(labels)
            for color, width in (rgba(BLACK, 0.4), 2 * mark.width), (rgba(mark.outline), mark.width):
                line = Line2D(x, y, linewidth=self.scale * width, color=tuple(color), snap=False)
                line.set(linestyle="-", marker="", solid_capstyle="projecting", zorder=self.layer)
                self.ax.add_line(line)

    def dots(self, mark: Dots) -> None:
        x, y = np.broadcast_arrays(mark.x, mark.y)
        self.ax.scatter(
            x,
            y,
            s=np.square(2 * self.scale * np.asarray(mark.radius)),
            marker="o",
            facecolors=rgba(mark.fill).reshape(-1, 4),
            edgecolors=rgba(mark.edge).reshape(-1, 4).tolist(),
            linewidths=self.scale * np.asarray(mark.width),
            zorder=self.layer,
        )

    def lines(self, mark: Lines) -> None:
        segments = np.stack(np.broadcast_arrays(*mark[:4]), axis=-1).reshape(-1, 2, 2)
        lines = LineCollection(
            list(segments),
            colors=rgba(mark.color).reshape(-1, 4),
            linewidths=self.scale * np.asarray(mark.width),
            linestyles=(0, (2, 1.5)) if mark.dashed else "solid",
            zorder=self.layer,
        )
        self.ax.add_collection(lines, autolim=False)

    def boxes(self, mark: Boxes) -> None:
        x, y, x2, y2 = np.broadcast_arrays(*mark[:4])
        boxes = PolyCollection(
            list(np.stack([x, y, x2, y, x2, y2, x, y2], axis=-1).reshape(-1, 4, 2)),
            facecolors=rgba(mark.fill).reshape(-1, 4),
            edgecolors=rgba(mark.edge).reshape(-1, 4),
            linewidths=self.scale * np.asarray(mark.width),
            zorder=self.layer,
        )
        self.ax.add_collection(boxes, autolim=False)

    def texts(self, mark: Texts) -> None:
        plate = {"boxstyle": "round,pad=0.12", "facecolor": rgba(mark.plate), "linewidth": 0}
        for x, y, text, color in np.broadcast(mark.x, mark.y, mark.text, mark.color):
            if text:
                self.ax.text(
                    x,
                    y,
                    text,
                    size=self.scale * mark.size,
                    color=tuple(rgba(color)),
                    ha=mark.align,
                    va="center_baseline",
                    weight="bold" if mark.bold else "normal",
                    bbox=None if mark.plate == NONE else plate,
                    parse_math=False,
                    usetex=False,
                    zorder=self.layer,
                )

    def _raster(self, pixels: np.ndarray) -> None:
        self.ax.imshow(pixels, origin="upper", interpolation="antialiased", zorder=self.layer)


def cracks(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """x and y along the cracks between unequal pixels, with NaN where the pen lifts."""
    row, column = np.nonzero(labels[:, :-1] != labels[:, 1:])
    upright = np.stack([column, row])[..., None] + [[[0.5, 0.5, np.nan]], [[-0.5, 0.5, np.nan]]]
    row, column = np.nonzero(labels[:-1] != labels[1:])
    level = np.stack([column, row])[..., None] + [[[-0.5, 0.5, np.nan]], [[0.5, 0.5, np.nan]]]
    x, y = np.concatenate([upright, level], axis=1).reshape(2, -1)
    return x, y
