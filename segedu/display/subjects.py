"""From what a user hands to a static figure, to a panel."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from segedu.display import colors
from segedu.display.marks import NONE, YELLOW, Panel, Photo, Regions
from segedu.display.panels import charts, pictures
from segedu.display.views import clustering
from segedu.images import ImageLike, Mask, MaskLike, Measurements, Raster, as_raster, load_image, to_8bit
from segedu.images.checks import common_mask
from segedu.images.opening import is_source
from segedu.images.pixels import as_mask
from segedu.runtime import checks
from segedu.segmentation import Segmentation, as_labels
from segedu.segmentation.palette import checkered
from segedu.segmentation.reference import OUTSIDE
from segedu.tracing.formulas import plain

ROW_WIDTH = 930  # screen pixels that a figure has for its pictures
MAX_GRID_SIDE, LIMIT = 32, 1e100


def raster_of(picture: ImageLike | Segmentation, mask: MaskLike) -> Raster:
    return as_raster(picture.raster if isinstance(picture, Segmentation) else picture, mask)


def labels_in(labels: Any) -> np.ndarray:
    """As `as_labels`, and what a NumPy masked array hides is outside too."""
    if np.ma.is_masked(labels):
        labels = np.where(np.ma.getmaskarray(labels), OUTSIDE, as_labels(np.ma.filled(labels, 0)))
    return as_labels(labels)


def plain_numbers(name: str, values: Any, mask: MaskLike, limit: float) -> tuple[np.ndarray, Mask]:
    """H×W numbers in their own units, and which are inside: not NaN, and hidden by no mask."""
    array = np.asanyarray(values.values if isinstance(values, Measurements) else values)
    array = array[..., 0] if array.shape[2:] == (1,) else array
    if array.ndim != 2 or not array.size:
        raise ValueError(f"{name} needs H×W numbers, or one band, not the shape {array.shape}")
    known = common_mask(np.ma.filled(array == array, False), as_mask(mask, array.shape))
    inside, array = np.ones(array.shape, bool) if known is None else known, np.asarray(array)
    stand_in = array.flat[inside.argmax()]  # a number from inside leaves the range as it is
    return checks.real_array(name, np.where(inside, array, stand_in), limit), inside


def picture_panel(picture: ImageLike | Segmentation, mask: MaskLike = None) -> Panel:
    image = raster_of(picture, mask)
    inside = None if image.mask is None else pictures.thinned(image.mask)
    small = Raster(pictures.thinned(image.levels), inside)
    panel = pictures.image_panel("", small.shape, pictures.photo_of(small))
    if not isinstance(picture, Segmentation):
        return panel
    labels = small.spread(small.inside(pictures.thinned(picture.labels)), OUTSIDE)
    return panel.plus(Regions(labels, NONE, YELLOW, 1.6 if max(small.shape) < 50 else 0.9))


def heatmap_panel(values: ArrayLike, mask: MaskLike = None, n_across: int = 1) -> Panel:
    array, inside = plain_numbers("a heatmap", values, mask, LIMIT)
    scale, small = pictures.Scale(array.min(), array.max(), is_log=False), pictures.thinned(array)
    shades = checkered(colors.unpacked(scale.colors(small)).astype(np.uint8), pictures.thinned(inside))
    panel = pictures.image_panel("", small.shape, Photo(shades))
    return scale.under(panel, max(1, n_across * panel.width / ROW_WIDTH))


def grid_panel(values: Any, labels: ArrayLike | None, mask: MaskLike) -> Panel:
    values = load_image(values) if is_source(values) else values
    shape, side = np.shape(values), MAX_GRID_SIDE
    if len(shape) not in (2, 3) or 0 in shape or max(shape[:2]) > side:
        raise ValueError(f"values must be a table of up to {side}×{side}, not of shape {shape}")
    regions = None if labels is None else labels_in(labels)
    if regions is not None and regions.shape != shape[:2]:
        raise ValueError(f"labels have shape {regions.shape}, but the values have {shape[:2]}")
    if isinstance(labels, Segmentation):  # in other labels, -1 may be a number worth showing
        mask = common_mask(labels.raster.mask, as_mask(mask, shape))
    if shape[2:] not in ((), (1,)):
        image = as_raster(values, mask)
        texts = np.full(image.shape, "") if labels is None else np.asarray(labels).astype(int).astype(str)
        inside = np.ones(image.shape, bool) if image.mask is None else image.mask
        return pictures.grid_panel(texts, colors.packed(to_8bit(image.picture)), regions, inside)
    array, inside = plain_numbers("values", values, mask, np.inf)
    if regions is not None:
        fill = np.append(pictures.region_colors(regions), NONE)[regions]
    elif array.min() >= 0 and array.max() <= 255:
        fill = colors.packed(np.dstack([array] * 3))
    else:
        fill = np.full(array.shape, NONE)
    return pictures.grid_panel(np.vectorize(plain, [str])(array), fill, regions, inside)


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
