"""The one form in which every algorithm receives its image."""

from dataclasses import dataclass

import numpy as np

from segedu.images.levels import Levels

Mask = np.ndarray  # H×W bool, true inside


@dataclass(frozen=True, eq=False)
class Raster:
    """A checked picture or set of measurements. Outside the mask it is blank, whatever was given there."""

    levels: Levels  # H×W×C, C-ordered: sRGB for a picture, and one channel for each band of measurements
    mask: Mask | None = None  # None if every pixel is inside
    reading: tuple[str, ...] = ()  # what was not plain about the input, such as "12-bit"
    data: np.ndarray | None = None  # H×W×C: the measurements in their own units; None for a picture
    value_range: tuple[float, float] = (0.0, 1.0)  # what the lowest and the highest level stand for

    @property
    def shape(self) -> tuple[int, int]:
        return self.levels.shape[0], self.levels.shape[1]

    @property
    def kind(self) -> str:
        """Rasters of one kind need the same compiled code."""
        return f"{self.levels.dtype.char}{self.space('lab')}{'' if self.mask is None else 'mask'}"

    @property
    def is_picture(self) -> bool:
        return self.data is None

    @property
    def n_inside(self) -> int:
        return self.shape[0] * self.shape[1] if self.mask is None else int(np.count_nonzero(self.mask))

    @property
    def inner_shape(self) -> tuple[int, int]:
        """The height and width of the smallest box that holds the mask."""
        if self.mask is None:
            return self.shape
        (top, bottom), (left, right) = extent(self.mask, axis=0), extent(self.mask, axis=1)
        return bottom - top, right - left

    @property
    def picture(self) -> Levels:
        """H×W×3 levels to show: the first three bands as red, green and blue, or a single one as gray."""
        n_bands = self.levels.shape[2]
        if n_bands == 2:
            return np.pad(self.levels, ((0, 0), (0, 0), (0, 1)))
        return self.levels.repeat(3, axis=2) if n_bands == 1 else np.ascontiguousarray(self.levels[..., :3])

    @property
    def notes(self) -> tuple[str, ...]:
        """All that a user should be told of how the input was read."""
        if self.mask is None:
            return self.reading
        return *self.reading, f"{share(self.mask.size - self.n_inside, self.mask.size)} outside"

    def space(self, wanted: str) -> str:
        """The color space that stands in for the `wanted` one. Measurements are scaled, never converted."""
        return wanted if self.is_picture else "bands" if wanted == "lab" else "rgb"

    def inside(self, values: np.ndarray) -> np.ndarray:
        """From an array that starts with the axes H×W, a row for each pixel inside the mask."""
        rows = values.reshape(-1, *values.shape[2:])
        return rows if self.mask is None else rows.compress(self.mask.ravel(), axis=0)

    def with_gaps(self, values: np.ndarray) -> np.ndarray:
        """H×W×C `values`, with NaN outside the mask."""
        return values if self.mask is None else values + np.where(self.mask, np.float32(0), np.nan)[..., None]

    def spread(self, rows: np.ndarray, outside: float) -> np.ndarray:
        """The reverse of `inside`."""
        if self.mask is None:
            return rows.reshape(*self.shape, *rows.shape[1:])
        values = np.full((*self.shape, *rows.shape[1:]), outside, rows.dtype)
        values[self.mask] = rows
        return values


def extent(mask: Mask, axis: int) -> tuple[int, int]:
    """Where a mask starts and stops along an axis."""
    line = np.asarray(mask.any(axis=1 - axis))
    return int(line.argmax()), len(line) - int(line[::-1].argmax())


def share(part: int, whole: int) -> str:
    """A percentage that is never rounded to none or to all."""
    percent = round(100 * part / whole)
    return "under 1%" if percent == 0 else "over 99%" if percent == 100 and part < whole else f"{percent}%"
