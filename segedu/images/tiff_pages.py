"""Which pages a TIFF file has, and the samples of one.

A page is what a user would call one: all the channels of one slice at one time. The file keeps it in one
or more directories, beside others that hold thumbnails and masks.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from tifffile import TiffFile, TiffPage, TiffPageSeries

from segedu.images.checks import MAX_VALUES, check_size

BAND_AXES = "CES"  # tifffile's letters for channels, wavelengths and the samples of a pixel


@dataclass(frozen=True)
class Page:
    series: TiffPageSeries
    number: int = 0  # within the series

    @property
    def header(self) -> TiffPage:
        return self.series.keyframe

    @property
    def size(self) -> tuple[int, int]:
        axes, shape = _axes(self.series), self.series.shape
        return shape[axes.index("Y")], shape[axes.index("X")]

    @property
    def n_bands(self) -> int:
        return math.prod(
            n for axis, n in zip(_axes(self.series), self.series.shape, strict=True) if axis in BAND_AXES
        )


@contextmanager
def damage_named() -> Iterator[None]:
    """Say what a `ValueError` from within tifffile means. Its own text is about arrays and tags."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"it is truncated, damaged or of a rare kind ({error})") from error


def single(directory: TiffPage) -> Page:
    return Page(TiffPageSeries([directory], directory.shape, directory.dtype, directory.axes))


def all_pages(tiff: TiffFile) -> list[Page]:
    """Every page in the file's order, with thumbnails and masks."""
    with damage_named():
        stacks = [level for series in tiff.series for level in series.levels]
    if not stacks:
        raise ValueError("it is truncated or damaged (it has no pages)")
    if tiff.series[0].kind == "generic":  # tifffile has only grouped the directories by their shape
        directories = [page for stack in stacks for page in stack if page is not None]
        stacks = [
            single(page.aspage()).series for page in sorted(directories, key=lambda page: page.treeindex)
        ]
    return [Page(stack, number) for stack in stacks for number in range(math.prod(_stacking(stack).values()))]


def full_pages(pages: list[Page]) -> list[Page]:
    """The pages that are neither masks nor smaller copies."""
    pictures = [page for page in pages if not page.header.is_mask] or pages
    largest = max((page.size for page in pictures), key=math.prod)
    pictures = [page for page in pictures if page.size == largest or not page.header.is_reduced]
    # Not every thumbnail says that it is one. Among several full pages, a small one is a page too.
    large = [page for page in pictures if page.size == largest or not _is_scaled_down(page.size, largest)]
    return large if len(large) == 1 else pictures


def _is_scaled_down(size: tuple[int, int], largest: tuple[int, int]) -> bool:
    """Whether it has the same proportions, give or take a pixel, at half the size or less."""
    (height, width), (full_height, full_width) = size, largest
    is_similar = abs(height * full_width - width * full_height) <= max(largest)
    return is_similar and 2 * height <= full_height + 1 and 2 * width <= full_width + 1


def mask_of(page: Page, pages: list[Page]) -> np.ndarray | None:
    """GDAL writes a page's transparency mask after it."""
    for other in pages[[other is page for other in pages].index(True) + 1 :]:
        if other.size == page.size:
            return samples_of(other)[..., 0] > 0 if other.header.is_mask else None
    return None


def samples_of(page: Page) -> np.ndarray:
    """Decode a page as H×W×bands."""
    check_size(*page.size, page.n_bands)
    series, stacking = page.series, _stacking(page.series)
    place = dict(zip(stacking, np.unravel_index(page.number, tuple(stacking.values())), strict=True))
    index = tuple(place.get(axis, slice(None)) for axis in range(series.ndim))

    # The first axes count directories, and the others lie within one.
    split = next(
        axis for axis in range(series.ndim, -1, -1) if math.prod(series.shape[axis:]) == page.header.size
    )
    numbers = np.arange(math.prod(series.shape[:split])).reshape(series.shape[:split])[index[:split]]
    if numbers.size * page.header.size > MAX_VALUES:
        raise ValueError("it is a volume that is too large to decode in one piece; save one slice of it")
    values = np.empty((numbers.size, *series.shape[split:]), series.dtype)
    with damage_named():
        for row, number in enumerate(numbers.ravel().tolist()):
            values[row] = _decode(series, number).reshape(values.shape[1:])
    values = values.reshape(*numbers.shape, *series.shape[split:])[(..., *index[split:])]

    axes = [letter for axis, letter in enumerate(_axes(series)) if axis not in stacking]
    return np.moveaxis(values, (axes.index("Y"), axes.index("X")), (0, 1)).reshape(*page.size, -1)


def _axes(series: TiffPageSeries) -> str:
    """tifffile writes an H×W×6 array as H pages of W×6, with an unnamed first axis. No picture is so thin."""
    if series.axes == "QYX" and series.shape[2] <= min(16, series.shape[0] // 4, series.shape[1] // 4):
        return "YXC"
    if "X" not in series.axes or "Y" not in series.axes:
        raise ValueError(f"it holds an array of shape {series.shape} that has no rows and columns")
    return series.axes


def _stacking(series: TiffPageSeries) -> dict[int, int]:
    """The length of each axis that counts pages, such as depth and time."""
    return {
        axis: series.shape[axis] for axis, name in enumerate(_axes(series)) if name not in "YX" + BAND_AXES
    }


def _decode(series: TiffPageSeries, number: int) -> np.ndarray:
    header = series.keyframe
    if series.is_truncated:  # ImageJ describes only the first slice of a large stack; the others follow it
        start = header.dataoffsets[0] + number * header.nbytes
        return header.parent.filehandle.read_array(
            header.parent.byteorder + series.dtype.char, header.size, start
        )
    directory = series[number]
    if directory is None:
        raise ValueError("a channel is missing; keep all the files of an OME-TIFF in one folder")
    ends = map(sum, zip(directory.dataoffsets, directory.databytecounts, strict=True))
    if max(ends) > directory.parent.filehandle.size:  # a JPEG decoder would fill the rest with gray
        raise ValueError("its pixels run past its end")
    return directory.asarray(maxworkers=1)  # in this thread, whose log is held
