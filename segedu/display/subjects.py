"""From what a user hands to a static figure, to a panel."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from segedu.display import colors
from segedu.display.marks import NONE, YELLOW, Mark, Panel, Photo, Regions
from segedu.display.panels import charts, pictures
from segedu.display.views import clustering
from segedu.images import ImageLike, as_pixels, to_8bit
from segedu.runtime import checks
from segedu.segmentation import Segmentation, as_labels
from segedu.tracing.formulas import plain

MAX_GRID_SIDE, LIMIT = 32, 1e100


def picture_panel(picture: ImageLike | Segmentation) -> Panel:
    pixels = picture.image if isinstance(picture, Segmentation) else as_pixels(picture)
    marks: list[Mark] = [pictures.photo_of(small := pictures.thinned(pixels))]
    if isinstance(picture, Segmentation):
        marks.append(
            Regions(pictures.thinned(picture.labels), NONE, YELLOW, 1.6 if max(small.shape) < 50 else 0.9)
        )
    return pictures.image_panel("", small.shape, *marks)


def heatmap_panel(values: ArrayLike) -> Panel:
    array = checks.real_array("a heatmap", values, LIMIT)
    if array.ndim != 2 or not array.size:
        raise ValueError(f"a heatmap needs H×W numbers, not the shape {array.shape}")
    scale, small = pictures.Scale(array.min(), array.max(), is_log=False), pictures.thinned(array)
    shades = Photo(colors.unpacked(scale.colors(small)).astype(np.uint8))
    return scale.under(pictures.image_panel("", small.shape, shades))


def grid_panel(values: Any, labels: ArrayLike | None) -> Panel:
    array = np.asarray(values)
    if array.ndim not in (2, 3) or not array.size or max(array.shape[:2]) > MAX_GRID_SIDE:
        raise ValueError(
            f"values must be a table of up to {MAX_GRID_SIDE}×{MAX_GRID_SIDE}, not of shape {array.shape}"
        )
    regions = None if labels is None else as_labels(labels)
    if regions is not None and regions.shape != array.shape[:2]:
        raise ValueError(f"labels have shape {regions.shape}, but the values have {array.shape[:2]}")
    if array.ndim == 3:
        texts = (
            np.full(array.shape[:2], " ") if labels is None else np.asarray(labels).astype(int).astype(str)
        )
        return pictures.grid_panel("", texts, colors.packed(to_8bit(as_pixels(values))), regions)
    array = checks.real_array("values", array, np.inf)
    if regions is not None:
        fill = pictures.region_colors(regions)[regions]
    elif array.min() >= 0 and array.max() <= 255:
        fill = colors.packed(np.dstack([array] * 3))
    else:
        fill = np.full(array.shape, NONE)
    return pictures.grid_panel("", np.vectorize(plain, [str])(array), fill, regions)


def table(name: str, value: ArrayLike, width: int | None = None) -> np.ndarray:
    """One row for each point. NaN passes, as it marks a center that lost its points."""
    array = np.asarray(value, float)
    array = array[:, None] if array.ndim == 1 else array
    if array.ndim != 2 or not array.size or array.shape[1] != (width or array.shape[1]):
        raise ValueError(
            f"{name} needs one row of {width or 'its'} coordinates for each, not the shape {np.shape(value)}"
        )
    return array


def points_panel(points: ArrayLike, centers: ArrayLike | None, labels: ArrayLike | None) -> Panel:
    given = table("points", checks.real_array("points", points, LIMIT))
    drawn = charts.sample_of(len(given))
    flat = charts.on_page(given[drawn])
    places = (
        np.empty((0, 2)) if centers is None else charts.on_page(table("centers", centers, given.shape[1]), 1)
    )
    axes = charts.point_axes("", np.concatenate([flat, places]), given.shape[1])
    owners = None
    if labels is not None:
        owners, n, most = np.asarray(labels), len(given), len(places) or len(given)
        if owners.shape != (n,) or owners.dtype.kind not in "iu" or owners.min() < 0 or owners.max() >= most:
            raise ValueError(f"labels must hold an integer from 0 to {most - 1} for each of the {n} points")
        owners = owners[drawn]
    paint = colors.palette(len(places) or len(given))
    if centers is None and owners is not None:
        return axes.plus(charts.point_dots(flat, paint[owners]))
    return axes.plus(
        *clustering.cluster_marks(flat, owners, places, paint), *charts.center_marks(places, paint)
    )
