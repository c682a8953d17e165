"""Markers from a painted picture or a gray label map. Each color of paint is one marker."""

from dataclasses import replace
from typing import Any

import numpy as np

from segedu.images import ImageLike, Raster, is_gray, to_8bit
from segedu.images.files import read_stored
from segedu.images.opening import is_source, name_of
from segedu.images.pictures import checked_picture
from segedu.images.stored import Stored, picture_raster, split_alpha
from segedu.regions.strokes import NEAR, PLAINLY, VISIBLE, Strokes, separate

NOISE = 6  # levels of 255: two programs may decode one photo this differently
SPECKS = 20  # pixels


def read_markers(markers: ImageLike, image: Raster) -> tuple[np.ndarray, tuple[str, ...]]:
    """H×W numbers, and if they were painted, the colors of the markers 1, 2, 3... as "#rrggbb"."""
    if not is_source(markers) and np.asarray(markers).shape[2:] not in ((3,), (4,)):
        return np.asarray(markers), ()
    stored = _stored(markers)
    if (shape := stored.values.shape[:2]) != image.shape:
        raise ValueError(f"markers have shape {shape}, but the image has {image.shape}")
    numbers = _whole_numbers(stored)
    if numbers is not None and numbers.max() < VISIBLE:
        return numbers, ()
    colors = _rgba(stored)
    name, backdrop, is_painted = _backdrop(colors, image)
    if numbers is not None and name in ("black", "") and _is_label_map(numbers):
        return numbers, ()
    if not name:
        raise ValueError(
            f"markers are on no clear, white or black backdrop, nor on this very image; {PLAINLY}"
        )
    strokes = Strokes(colors, backdrop, is_painted)
    if name != "image" and strokes.are_hard:
        return _numbered(strokes.colors[strokes.examples], strokes.kind + 1, is_painted, 0)
    if name != "image" and np.count_nonzero(~strokes.connected_to(strokes.strength >= VISIBLE)) > SPECKS:
        raise ValueError(f"markers have faint specks all around the paint, as a JPEG has; {PLAINLY}")
    return _numbered(*separate(strokes), is_painted, NEAR)


def _stored(markers: Any) -> Stored:
    if not is_source(markers):
        return split_alpha(np.asarray(checked_picture(markers)))
    if getattr(markers, "format", "") == "JPEG" or name_of(markers).lower().endswith((".jpg'", ".jpeg'")):
        raise ValueError("markers cannot be a JPEG, which smears colors; save them from the editor as PNG")
    return read_stored(markers)


def _whole_numbers(stored: Stored) -> np.ndarray | None:
    """The values of a picture that could be a label map."""
    is_opaque = stored.alpha is None or 0 < stored.alpha.min() == stored.alpha.max()
    is_one_band = stored.values.shape[2] == 1 or is_gray(stored.values)
    numbers = stored.values[..., 0]
    if is_opaque and is_one_band and (numbers.dtype.kind != "f" or (numbers % 1 == 0).all()):
        return numbers.astype(np.int64)
    return None


def _is_label_map(numbers: np.ndarray) -> bool:
    """Whether gray values on black are numbers, rather than the shades of a soft brush."""
    return bool(numbers.min() == 0 and Strokes(numbers[..., None], np.zeros(1), numbers > 0).are_hard)


def _rgba(stored: Stored) -> np.ndarray:
    """H×W×4 uint8, with color multiplied by alpha, which makes clear a backdrop like any other."""
    rgb = to_8bit(picture_raster(replace(stored, alpha=None), None, None).picture)
    if stored.alpha is None:
        return np.dstack([rgb, np.full(rgb.shape[:2], 255, np.uint8)])
    alpha = stored.alpha.astype(np.float32) / np.float32(stored.alpha.max() or 1)
    return np.rint(np.dstack([rgb * alpha, 255 * alpha])).astype(np.uint8)


def _backdrop(colors: np.ndarray, image: Raster) -> tuple[str, np.ndarray, np.ndarray]:
    """The backdrop that most pixels show: its name, if it is a tenth of them; its colors; and all others."""
    inside = np.ones(image.shape, bool) if image.mask is None else image.mask
    backdrops = {
        "clear": np.array([0, 0, 0, 0], np.uint8),
        "white": np.array([255, 255, 255, 255], np.uint8),
        "black": np.array([0, 0, 0, 255], np.uint8),
        "image": np.dstack([to_8bit(image.picture), np.full(image.shape, 255, np.uint8)]),
    }
    differs = {
        name: (np.maximum(colors, backdrop) - np.minimum(colors, backdrop) > NOISE).any(axis=2)
        for name, backdrop in backdrops.items()
    }
    name = min(differs, key=lambda name: np.count_nonzero(differs[name] & inside))
    is_painted = differs[name] & inside
    return name if is_painted.sum() <= 0.9 * image.n_inside else "", backdrops[name], is_painted


def _numbered(
    paints: np.ndarray, owners: np.ndarray, is_painted: np.ndarray, tolerance: float
) -> tuple[np.ndarray, tuple[str, ...]]:
    """Number the paints as they first appear. One color is one marker, however opaque it is."""
    numbers, colors = np.zeros(len(paints) + 1, np.int32), np.empty((0, 3))
    found, first = np.unique(owners[owners > 0], return_index=True)
    if not len(found):
        raise ValueError("markers have no paint inside the image; add a dot or a stroke for each segment")
    for owner in found[np.argsort(first)]:
        color = np.rint(255 * paints[owner - 1, :3] / paints[owner - 1, 3])
        (same,) = np.nonzero(np.abs(colors - color).max(axis=1) <= tolerance)
        colors = colors if len(same) else np.vstack([colors, color])
        numbers[owner] = same[0] + 1 if len(same) else len(colors)
    markers = np.zeros(is_painted.shape, np.int32)
    markers[is_painted] = numbers[owners]
    return markers, tuple("#" + color.tobytes().hex() for color in colors.astype(np.uint8))
