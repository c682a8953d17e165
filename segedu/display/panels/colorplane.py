"""An image's pixels as points: by their colors, or by their first two bands."""

from typing import NamedTuple

import numpy as np

from segedu.color.reference import rgb_to_lab
from segedu.display import colors
from segedu.display.marks import Panel
from segedu.display.panels import charts
from segedu.images import Raster, is_gray, to_8bit


class ColorPlane(NamedTuple):
    """Two coordinates make a plane. With only one, as in a gray image, the pixels are stacked up over it."""

    axes: Panel
    drawn: np.ndarray  # which of the pixels inside the mask
    points: np.ndarray
    own_colors: np.ndarray
    coordinates: list[int]  # which are on the page

    @classmethod
    def of(cls, image: Raster, centers: np.ndarray, width: float = 340) -> "ColorPlane":
        """With room for any centers, which are in the units that `in_plane_units` gives."""
        drawn, (title, names, coordinates) = charts.sample_of(image.n_inside), layout(image)
        levels = image.inside(image.levels)[drawn]
        values = in_plane_units(image, levels * (255 / np.iinfo(levels.dtype).max), "rgb")
        points = charts.on_page(values[:, coordinates])
        if len(coordinates) == 1:
            low, high = (0, 100) if image.is_picture else image.value_range
            points[:, 1] = stacked((points[:, 0] - low) / (high - low))
        everything = np.concatenate([points, charts.on_page(centers[:, coordinates])])
        axes = charts.plane(title, everything, names, width, equal=len(coordinates) == 2)
        return cls(axes, drawn, points, colors.of(to_8bit(levels), "rgb"), coordinates)

    def places(self, centers: np.ndarray) -> np.ndarray:
        return charts.on_page(centers[:, self.coordinates])


def layout(image: Raster) -> tuple[str, tuple[str, str], list[int]]:
    """The title, the names of the axes, and the coordinates that they show."""
    if image.is_picture and is_gray(image.levels):
        return "Pixels by lightness", ("L*", ""), [0]
    if image.is_picture:
        return "Pixels in the a*b* plane", ("a* (green to red)", "b* (blue to yellow)"), [1, 2]
    if image.levels.shape[2] == 1:
        return "Pixels by value", ("value", ""), [0]
    return "Pixels by bands 0 and 1", ("band 0", "band 1"), [0, 1]


def in_plane_units(image: Raster, values: np.ndarray, space: str) -> np.ndarray:
    """From an algorithm's `space` to CIELAB, or to the measurements' own units. NaN stays."""
    if space in ("lab", "data"):
        return values
    shares = values / colors.TOPS[space]
    if not image.is_picture:
        low, high = image.value_range
        return low + shares * (high - low)
    deep = np.rint(65535 * np.clip(np.nan_to_num(shares), 0, 1)).astype(np.uint16)
    return np.where(np.isnan(values), np.nan, rgb_to_lab(np.broadcast_to(deep, (len(deep), 3))))


def stacked(shares: np.ndarray) -> np.ndarray:
    """For values in 0..1, each one's height, from 1, in a histogram of dots."""
    bins = (50 * shares).astype(int)
    order = np.argsort(bins, kind="stable")
    heights = np.empty(len(bins))
    heights[order] = 1 + np.arange(len(bins)) - np.searchsorted(bins[order], bins[order])
    return heights
