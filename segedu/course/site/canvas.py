"""Pictures to and from a browser's canvas. There, this stands in for `display.drawing` and its matplotlib."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from segedu.display.colors import unpacked
from segedu.display.marks import NONE, Panel, Photo, Regions, labels_of

SIDE = 640  # a small picture is enlarged to about this many pixels, so that its outlines are thin


class Figure(NamedTuple):
    panels: list[Panel]


def figure_of_rows(rows: Sequence[Sequence[Panel]]) -> Figure:
    panels = [panel for row in rows for panel in row]
    if not all(isinstance(mark, Photo | Regions) for panel in panels for mark in panel.marks):
        raise ValueError(
            "the browser draws only show.image, show.images and show.regions; try this in Jupyter"
        )
    return Figure(panels)


def pixels_of(panel: Panel) -> np.ndarray:
    """H×W×4, as a canvas holds them."""
    pixels = None
    for mark in panel.marks:
        values = _enlarged(mark.pixels if isinstance(mark, Photo) else labels_of(mark))  # type: ignore[arg-type]
        if pixels is None:
            pixels = np.full((*values.shape[:2], 4), 255, np.uint8)
        if not isinstance(mark, Regions):
            pixels[..., :3] = values
            continue
        if np.ndim(mark.fill):
            pixels[values >= 0, :3] = unpacked(mark.fill)[values[values >= 0]]
        if mark.outline != NONE:
            pixels[1:][values[1:] != values[:-1], :3] = unpacked(np.array(mark.outline))
            pixels[:, 1:][values[:, 1:] != values[:, :-1], :3] = unpacked(np.array(mark.outline))
    assert pixels is not None
    return pixels


def array_of(image_data: Any) -> np.ndarray:
    """H×W×3, from what a canvas returns."""
    pixels = np.frombuffer(image_data.data.to_bytes(), np.uint8)
    return pixels.reshape(image_data.height, image_data.width, 4)[..., :3].copy()


def _enlarged(array: np.ndarray) -> np.ndarray:
    zoom = max(1, round(SIDE / max(array.shape[:2])))
    return array.repeat(zoom, axis=0).repeat(zoom, axis=1)
