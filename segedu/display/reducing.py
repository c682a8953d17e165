"""A player's image, read once and made small enough, with all that lies on it."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from segedu.images import Raster, as_raster
from segedu.regions.api import image_and_regions
from segedu.regions.markers import checked_markers
from segedu.segmentation.reference import OUTSIDE
from segedu.tracing.formulas import how_read


def prepare_image(arguments: dict[str, Any], max_pixels: int) -> list[str]:
    """Put a `Raster` of up to `max_pixels` in place of the image and its mask. Return what to say of it."""
    image, regions = image_and_regions(arguments["image"], arguments.get("regions"), arguments["mask"])
    arguments.update(image=image, mask=None)
    notes = how_read(image, arguments.get("space") or arguments.get("feature") or "lab")
    if not image.is_picture and (n_bands := image.levels.shape[2]) > 1:
        shown = "0 and 1 are red and green" if n_bands == 2 else "0, 1 and 2 are red, green and blue"
        notes.append(f"In pictures, bands {shown}.")
    if math.prod(image.shape) <= max_pixels:
        return notes
    blocks = Blocks(image.shape, max_pixels)
    arguments["image"] = small = blocks.image(image)
    if regions is not None:
        arguments["regions"] = blocks.regions(regions)
    if arguments.get("markers") is not None:
        arguments["markers"] = blocks.markers(checked_markers(arguments["markers"], image))
    sizes = "{}×{} to {}×{}".format(*image.shape, *small.shape)
    return [f"Reduced from {sizes} pixels; the full image gives other segments.", *notes]


class Blocks:
    """Rectangles that each become one pixel, which is inside the mask if any of theirs is."""

    def __init__(self, shape: tuple[int, int], most: int) -> None:
        scale = math.sqrt(most / math.prod(shape))
        height = min(max(1, int(scale * shape[0])), most)
        width = min(max(1, int(scale * shape[1])), most // height)
        self.rows = np.arange(height + 1) * shape[0] // height
        self.columns = np.arange(width + 1) * shape[1] // width

    def combined(self, operation: np.ufunc, values: np.ndarray, dtype: type | None = None) -> np.ndarray:
        return operation.reduceat(operation.reduceat(values, self.columns[:-1], 1, dtype), self.rows[:-1], 0)

    def image(self, image: Raster) -> Raster:
        """Each band's mean over the pixels inside, at the image's own depth and range."""
        inside = np.ones(image.shape, bool) if image.mask is None else image.mask
        counts = self.combined(np.add, inside, np.int64)
        sums = [self.combined(np.add, band * inside, np.int64) for band in np.moveaxis(image.levels, 2, 0)]
        means, (low, high) = np.dstack(sums) / np.maximum(counts, 1)[..., None], image.value_range
        data = None if image.is_picture else low + means / np.iinfo(image.levels.dtype).max * (high - low)
        levels = np.rint(means).astype(image.levels.dtype)
        return as_raster(replace(image, levels=levels, mask=None, data=data), counts > 0)

    def regions(self, labels: np.ndarray) -> np.ndarray:
        """The label in the middle, or if that is outside, one that is not."""
        middle = labels[np.ix_(*((edges[:-1] + edges[1:]) // 2 for edges in (self.rows, self.columns)))]
        return np.where(middle == OUTSIDE, self.combined(np.maximum, labels), middle)

    def markers(self, markers: np.ndarray) -> np.ndarray:
        """One marked pixel marks its block, so that a dot or a thin stroke is not lost."""
        small = self.combined(np.maximum, markers)
        if len(lost := np.setdiff1d(markers[markers > 0], small)):
            raise ValueError(
                f"marker {lost[0]} lies too near another to be told apart in the reduced image; "
                "raise max_pixels, or crop the image"
            )
        return small
