"""Panels whose coordinates are an image's columns and rows."""

from typing import NamedTuple

import numpy as np

from segedu.display import colors
from segedu.display.marks import (
    FAINT,
    INK,
    LETTER,
    MUTED,
    NONE,
    Boxes,
    Mark,
    Panel,
    Photo,
    Regions,
    Texts,
    width_of,
)
from segedu.display.panels import charts
from segedu.images import Mask, Raster, to_8bit
from segedu.segmentation.palette import CHECKS, checkered
from segedu.segmentation.reference import sizes_by_label

HEIGHT, WIDEST = 320, 640  # screen pixels
SCALE_HEIGHT = 44


def image_panel(title: str, shape: tuple[int, ...], *marks: Mark) -> Panel:
    height, width = shape[:2]
    zoom = min(HEIGHT / height, WIDEST / width)
    # A very thin image gets margins, which leave room for a title.
    across, up = max(width, 160 / zoom), max(height, 60 / zoom)
    left, top = (width - across - 1) / 2, (height - up - 1) / 2
    bounds = left, top, left + across, top + up
    return Panel(title, zoom * across, zoom * up, bounds, marks, 1 if zoom < 4 else 2)


def thinned(array: np.ndarray) -> np.ndarray:
    """Every nth row and column of a huge image or label map, which still leaves more than a figure shows."""
    stride = max(1, max(array.shape[:2]) // 1000)
    return array[::stride, ::stride]


def photo_of(image: Raster) -> Photo:
    return Photo(checkered(to_8bit(image.picture), image.mask))


def faded_gray(image: Raster) -> Photo:
    """A backdrop on which any color stands out."""
    gray = (40 + 0.6 * to_8bit(image.picture).mean(axis=2)).astype(np.uint8)
    return Photo(checkered(np.dstack([gray] * 3), image.mask))


def backdrop(mask: Mask | None) -> list[Mark]:
    """If there is a mask, a checkerboard to show through where regions leave off."""
    if mask is None or mask.all():
        return []
    return [Photo(checkered(np.empty((*mask.shape, 3), np.uint8), np.zeros_like(mask)))]


def checkered_cells(is_outside: np.ndarray, side: float = 1) -> Boxes:
    """On a blackboard a plain gray cell would be read as a value, so each gets a checkerboard of its own."""
    down, across = np.indices((4, 4)).reshape(2, -1)
    rows, columns = np.nonzero(is_outside)
    x, y = (
        np.add.outer(at, side * (step / 4 - 0.5)).ravel() for at, step in [(columns, across), (rows, down)]
    )
    fill = np.tile(colors.packed(CHECKS)[(down + across) % 2], len(rows))
    return Boxes(x, y, x + side / 4, y + side / 4, fill)


def close_up(panel: Panel, title: str, x: float, y: float, reach: float) -> Panel:
    """A square from the same picture, moved if need be to stay inside it."""
    left, top, right, bottom = panel.bounds
    reach = min(reach, (right - left) / 2, (bottom - top) / 2)
    x, y = np.clip([x, y], [left + reach, top + reach], [right - reach, bottom - reach]).tolist()
    side = max(panel.height, 200)
    return panel._replace(
        title=title, width=side, height=side, bounds=(x - reach, y - reach, x + reach, y + reach)
    )


def region_colors(labels: np.ndarray) -> np.ndarray:
    return colors.map_colors(sizes_by_label(labels), [colors.neighbors_in(labels)])


def grid_panel(texts: np.ndarray, fill: np.ndarray, labels: np.ndarray | None, inside: Mask) -> Panel:
    """A table of cells with its rows and columns numbered, and heavy lines between labels."""
    height, width = texts.shape
    texts, fill = np.where(inside, texts, ""), np.where(inside, fill, NONE)
    longest = max(1, width_of(texts.ravel()))
    cell = min(max(56, longest + 12), 900 / width, 560 / height)
    y, x = np.indices(texts.shape).reshape(2, -1)
    size, small = min(20, 0.6 * cell, 0.85 * LETTER * cell / longest), min(LETTER, 0.6 * cell)
    panel = Panel("", cell * (width + 0.7), cell * (height + 0.7), (-1.1, -1.1, width - 0.4, height - 0.4))
    panel = panel.plus(
        checkered_cells(~inside),
        Boxes(x - 0.5, y - 0.5, x + 0.5, y + 0.5, fill.ravel(), FAINT, 1),
        Texts(x, y, texts.ravel(), size, colors.legible_on(fill.ravel())),
        Texts(np.arange(width), -0.78, np.arange(width).astype(str), small, MUTED),
        Texts(-0.78, np.arange(height), np.arange(height).astype(str), small, MUTED),
    )
    return panel if labels is None else panel.plus(Regions(labels, NONE, INK, 2))


class Scale(NamedTuple):
    """From numbers to colors. Thresholds run from k down to almost 0, so theirs is logarithmic."""

    lowest: float
    highest: float
    is_log: bool = True

    def fractions(self, values: np.ndarray) -> np.ndarray:
        warp = np.log1p if self.is_log else np.asarray
        low, high = warp([self.lowest, self.highest])
        return (warp(values) - low) / ((high - low) or 1)

    def ticks(self, most: int) -> np.ndarray:
        if not self.is_log and self.lowest < self.highest:
            return charts.ticks((self.lowest, self.highest), most=most)
        rough = np.geomspace(1 + self.lowest, 1 + self.highest, most) - 1 if self.is_log else [self.lowest]
        return np.unique([float(f"{tick:.2g}") for tick in rough])

    def colors(self, values: np.ndarray) -> np.ndarray:
        return colors.ramp(self.fractions(values))

    def under(self, panel: Panel, zoom: float = 1) -> Panel:
        """A picture with this scale's key beneath it. `zoom` enlarges the key of one that will be shrunk."""
        left, top, right, bottom = panel.bounds
        unit = zoom * (bottom - top) / panel.height
        start, length = left + 20 * unit, right - left - 40 * unit
        shades, ticks = np.linspace(0, 1, 64), self.ticks(5 if panel.width > 300 * zoom else 3)
        places = start + length * np.clip(self.fractions(ticks), 0, 1)
        bar = start + length * shades * 63 / 64, bottom + 8 * unit, start + length, bottom + 20 * unit
        taller = panel._replace(
            height=panel.height + zoom * SCALE_HEIGHT, bounds=(left, top, right, bottom + SCALE_HEIGHT * unit)
        )
        return taller.plus(
            Boxes(*bar, colors.ramp(shades)),
            Texts(places, bottom + 33 * unit, [charts.short(tick) for tick in ticks], zoom * LETTER, MUTED),
        )
