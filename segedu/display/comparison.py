"""Pictures of one size, side by side, each under a title and a caption."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath

from segedu.display.drawing import POINTS, blank_figure, draw_marks
from segedu.display.marks import Panel, Photo
from segedu.display.panels.pictures import photo_of
from segedu.images import Raster

# Lengths are in the figure's pixels. Pictures are placed one to one, so that thin lines stay sharp.
PANEL_SIZE = 600  # the longer side of the pictures that suit this lettering
NARROWEST_COLUMN = 380  # room for a caption
GAP = 24
HEADING = 66
SCREEN_SHAPE = 16 / 9


def captioned(title: str, caption: str, picture: Raster | np.ndarray) -> Panel:
    """An image, or the H×W×3 uint8 pixels that a result has drawn, to be placed one to one."""
    height, width = picture.shape[:2]
    photo = photo_of(picture) if isinstance(picture, Raster) else Photo(picture)
    return Panel(title, width, height, (-0.5, -0.5, width - 0.5, height - 0.5), (photo,), caption=caption)


def comparison_figure(panels: Sequence[Panel]) -> Figure:
    """Lay panels out in the grid that best fills a screen. Neither pyplot nor its settings are touched.

    They have one size, best `PANEL_SIZE` pixels along the longer side.

    >>> import segedu
    >>> result = segedu.slic(segedu.sample("coffee"), 50).resized(PANEL_SIZE)
    >>> len(comparison_figure([captioned("SLIC", "50 segments", result.overlay())]).axes)
    1
    """
    height, width = round(panels[0].height), round(panels[0].width)
    cell_width, cell_height = max(width, NARROWEST_COLUMN) + GAP, HEADING + height + GAP
    n_columns = columns_for(len(panels), cell_width, cell_height)
    n_rows = math.ceil(len(panels) / n_columns)
    figure = blank_figure(n_columns * cell_width + GAP, n_rows * cell_height + GAP)
    for index, panel in enumerate(panels):
        row, column = divmod(index, n_columns)
        n_empty = max(0, (row + 1) * n_columns - len(panels))  # a short last row is centered
        left = GAP + column * cell_width + n_empty * cell_width // 2
        add_panel(figure, panel, left, bottom=GAP + (n_rows - 1 - row) * cell_height, room=cell_width - GAP)
    return figure


def columns_for(n_panels: int, cell_width: int, cell_height: int) -> int:
    """The number of columns at which the panels appear largest on a screen."""

    def screen_width_needed(n_columns: int) -> float:
        return max(n_columns * cell_width, math.ceil(n_panels / n_columns) * cell_height * SCREEN_SHAPE)

    return min(range(1, n_panels + 1), key=screen_width_needed)


def add_panel(figure: Figure, panel: Panel, left: int, bottom: int, room: int) -> None:
    across, up = figure.bbox.size
    axes = figure.add_axes((left / across, bottom / up, panel.width / across, panel.height / up))
    draw_marks(axes, panel)
    for spine in axes.spines.values():  # a frame, for pictures as white as the page
        spine.set(visible=True, color="#cccccc", linewidth=POINTS, position=("outward", POINTS))
    lines = [
        (panel.title, 38, "#1a1a1a", FontProperties(size=17, weight="bold")),
        (panel.caption, 12, "#555555", FontProperties(size=13)),
    ]
    for text, rise, color, font in lines:
        x, y = left / across, (bottom + panel.height + rise) / up
        text = shortened(text, font, room)
        figure.text(x, y, text, color=color, fontproperties=font, parse_math=False, usetex=False)


def shortened(text: str, font: FontProperties, room: int) -> str:
    """`text`, with as much of its middle left out as it takes to fit `room`."""
    shown, kept = text, min(len(text) // 2, 40)
    while kept and TextToPath().get_text_width_height_descent(shown, font, ismath=False)[0] / POINTS > room:
        shown, kept = f"{text[:kept]}…{text[-kept:]}", kept - 1
    return shown
