"""What the algorithms return."""

import dataclasses
import io
from collections.abc import Iterable
from functools import cached_property, partialmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from segedu.color import colors_in, lab_to_rgb
from segedu.images import ImageLike, Pixels, Raster, to_8bit, unmistakable
from segedu.runtime import checks
from segedu.runtime.backends import Backend, Cost, run
from segedu.runtime.spelling import encodable
from segedu.segmentation import reference
from segedu.segmentation.labels import as_labels, labels_on
from segedu.segmentation.palette import Color, as_color, checkered, distinct_colors
from segedu.segmentation.reference import OUTSIDE, Labels
from segedu.segmentation.table import Table, table

FORMAT = 2  # of pickles
PREVIEW_SIZE = 400  # pixels along the longer side, in Jupyter
BACKDROP = 24  # the dark gray of segments that `largest` leaves out


class Segmentation:
    """An image divided into segments.

    Every algorithm returns one. Build your own to draw labels that came from elsewhere.

    Parameters
    ----------
    image : array, path, Pillow image or measurements
    labels : H×W integers
        Equal numbers mean the same segment, and -1 means outside the mask. They are renumbered.

    Attributes
    ----------
    labels : ndarray of int32, H×W, read-only
        0..n_segments - 1, numbered by first appearance row by row, and -1 outside the mask.
    n_segments : int
    image : ndarray of uint8 or uint16, H×W×3
        The picture, or the first three bands of measurements.

    Examples
    --------
    >>> import segedu
    >>> result = segedu.Segmentation([[0, 10, 200]], [[7, 7, 3]])
    >>> result.labels.tolist(), result.sizes.tolist()
    ([[0, 0, 1]], [2, 1])
    >>> result.mean_colors(space="rgb")[..., 0].tolist()
    [[5, 5, 200]]
    """

    raster: Raster
    labels: Labels
    n_segments: int
    _backend: Backend = "auto"

    def __init__(self, image: ImageLike, labels: ArrayLike) -> None:
        raster, labels = labels_on(image, labels)
        self._fill(raster=raster, labels=labels, n_segments=int(labels.max()) + 1)

    @classmethod
    def _of(cls, raster: Raster, labels: Labels, n_segments: int, backend: Backend, **more: Any) -> Self:
        """For the algorithms, whose arrays need no checking or copying."""
        result = cls.__new__(cls)
        result._fill(raster=raster, labels=labels, n_segments=n_segments, _backend=backend, **more)
        return result

    def _fill(self, **attributes: Any) -> None:
        vars(self).update(attributes)
        self.labels.flags.writeable = False  # everything else here is only true of these labels

    @cached_property
    def image(self) -> Pixels:
        return unmistakable(self.raster.picture)

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of pixels in each segment."""
        return reference.sizes_by_label(self.labels)

    def table(self) -> Table:
        """A dict of columns with a row for each segment, ready for ``pandas.DataFrame``.

        Returns
        -------
        dict
            "label" and "size"; the mean position, as "row" and "column"; the box, which is
            ``image[top:bottom, left:right]``; and the mean of each channel in the image's own units, as
            "red", "green" and "blue", as "gray", or as "band_0", "band_1" and so on.

        Examples
        --------
        >>> import segedu
        >>> table = segedu.Segmentation([[0, 10, 200]], [[7, 7, 3]]).table()
        >>> table["size"].tolist(), table["column"].tolist(), table["gray"].tolist()
        ([2, 1], [0.5, 2.0], [5.0, 200.0])
        """
        return table(self.raster, self.labels, self.n_segments)

    def adjacency(self) -> Table:
        """A dict of columns with a row for each pair of segments that share a side of a pixel.

        Returns
        -------
        dict
            The lower label as "source", the higher as "target", and the number of shared sides as "length".

        Examples
        --------
        >>> import segedu
        >>> segedu.Segmentation([[0, 9], [0, 9]], [[0, 1], [0, 1]]).adjacency()
        {'source': array([0]), 'target': array([1]), 'length': array([2])}
        """
        pairs, lengths = reference.borders(self.labels, self.n_segments)
        return {"source": pairs[:, 0], "target": pairs[:, 1], "length": lengths}

    def mean_colors(self, space: str = "lab") -> np.ndarray:
        """H×W×3 uint8: each segment filled with its mean color, averaged in "lab" or "rgb"."""
        in_lab = checks.choice("space", space, ("lab", "rgb")) == "lab" and self.raster.is_picture
        colors = colors_in("lab" if in_lab else "rgb", self.raster.picture, self._backend)
        args, cost = (colors, self.labels, self.n_segments), Cost(20 * self.labels.size, 0.1)
        means = run(reference.mean_colors, args, cost, self._backend)
        if in_lab:
            means = 255 * lab_to_rgb(means, backend=self._backend)
        return self._painted(np.rint(means).astype(np.uint8))

    def overlay(self, color: Color = "yellow") -> np.ndarray:
        """H×W×3 uint8: the image with its boundaries drawn in `color`, a name or R, G, B in 0..255."""
        picture = self._backdrop()
        reference.outline(picture, self.labels, as_color(color))
        return picture

    def highlight(self, label: int | Iterable[int], color: Color = "red") -> np.ndarray:
        """H×W×3 uint8: one segment or several with a line around them, and the rest of the image dimmed."""
        inside, picture = self._chosen(label), self._backdrop()
        picture = np.where(inside[..., None], picture, picture // 3)
        picture[reference.boundaries(inside) & ~inside] = as_color(color)
        return picture

    def cut_out(self, labels: int | Iterable[int]) -> np.ndarray:
        """H×W×4 uint8 RGBA: one segment or several, with the rest of the image erased and clear.

        Examples
        --------
        >>> import segedu
        >>> segedu.Segmentation([[10, 200]], [[0, 1]]).cut_out(1).tolist()
        [[[0, 0, 0, 0], [200, 200, 200, 255]]]
        """
        picture = np.dstack([to_8bit(self.raster.picture), np.full(self.labels.shape, 255, np.uint8)])
        picture.view(np.uint32)[~self._chosen(labels)] = 0
        return picture

    def largest(self, n: int = 40) -> np.ndarray:
        """H×W×3 uint8: the `n` largest segments, each in a color of its own, on dark gray."""
        chosen = np.argsort(-self.sizes, kind="stable")[: checks.integer("n", n, 1)]
        palette = np.full((self.n_segments, 3), BACKDROP, np.uint8)
        palette[chosen] = distinct_colors(len(chosen))
        return self._painted(palette)

    def resized(self, size: int) -> "Segmentation":
        """A copy for display, `size` pixels along its longer side, so that lines drawn on it show well.

        Its segments are numbered anew, and shrinking can lose the smallest.
        """
        from PIL import Image

        scale = checks.integer("size", size, 1, 8192) / max(self.labels.shape)
        height, width = (max(1, round(scale * side)) for side in self.labels.shape)
        smoothing = Image.Resampling.BOX if scale < 1 else Image.Resampling.NEAREST
        image = np.array(Image.fromarray(to_8bit(self.raster.picture)).resize((width, height), smoothing))
        nearest = Image.fromarray(self.labels).resize((width, height), Image.Resampling.NEAREST)
        labels = as_labels(np.asarray(nearest))
        raster = Raster(image, None if labels.min() > OUTSIDE else labels != OUTSIDE, value_range=(0, 255))
        return Segmentation._of(raster, labels, int(labels.max()) + 1, self._backend)

    def _backdrop(self) -> np.ndarray:
        return checkered(to_8bit(self.raster.picture), self.raster.mask)

    def _painted(self, palette: np.ndarray) -> np.ndarray:
        picture = run(reference.paint, (self.labels, palette), Cost(8 * self.labels.size, 0.1), self._backend)
        return checkered(picture, self.raster.mask)

    def _chosen(self, labels: Any) -> np.ndarray:
        """True at the pixels of these segments: a label, several labels, or a bool for each segment."""
        is_chosen = np.zeros(self.n_segments + 1, bool)  # the last entry is for the outside
        labels = list(labels) if np.iterable(labels) else [labels]
        if len(labels) == self.n_segments and np.asarray(labels).dtype == bool:
            labels = np.flatnonzero(labels)
        is_chosen[[checks.integer("label", label, 0, self.n_segments - 1) for label in labels]] = True
        return is_chosen[self.labels]

    def _compare(self, operation: str, other: object) -> Any:
        """``result == 3`` is ``result.labels == 3``, and so on."""
        return NotImplemented if other is None else getattr(self.labels, operation)(other)

    __eq__, __ne__ = partialmethod(_compare, "__eq__"), partialmethod(_compare, "__ne__")
    __lt__, __le__ = partialmethod(_compare, "__lt__"), partialmethod(_compare, "__le__")
    __gt__, __ge__ = partialmethod(_compare, "__gt__"), partialmethod(_compare, "__ge__")
    __hash__ = object.__hash__

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self.labels, dtype, copy=copy)

    def __repr__(self) -> str:
        height, width = self.labels.shape
        plural = "s" if self.n_segments > 1 else ""
        notes = f" ({', '.join(self.raster.notes)})" if self.raster.notes else ""
        return encodable(
            f"<Segmentation of {height}×{width} pixels{notes} into {self.n_segments} segment{plural}>"
        )

    def _repr_png_(self) -> bytes:
        """For Jupyter: the boundaries beside the mean colors."""
        from PIL import Image

        small = self.resized(PREVIEW_SIZE)
        gap = np.full((len(small.labels), 8, 3), 255, np.uint8)
        file = io.BytesIO()
        Image.fromarray(np.hstack([small.overlay(), gap, small.mean_colors()])).save(file, "PNG")
        return file.getvalue()

    def __getstate__(self) -> dict[str, Any]:
        """Arrays and numbers only. The backend is left out: the reader may have no numba."""
        raster = {field.name: getattr(self.raster, field.name) for field in dataclasses.fields(Raster)}
        state = {name: value for name, value in vars(self).items() if name not in ("_backend", "image")}
        return state | {"raster": raster, "format": FORMAT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        version = state.pop("format")
        if version > FORMAT:
            raise ValueError("this Segmentation was saved by a newer segedu; upgrade segedu to open it")
        if version == 1:
            levels = state.pop("image")
            state["raster"] = {"levels": levels, "value_range": (0, np.iinfo(levels.dtype).max)}
        self._fill(**state | {"raster": Raster(**state["raster"])})


class ClusterSegmentation(Segmentation):
    """A `Segmentation` from `kmeans`.

    Attributes
    ----------
    centers : ndarray of float64
        Each segment's mean color, or its mean measurements, in label order.
    space : str
        The units of `centers`: "lab", "rgb" (0..255), "gray" (0..1), or "data" for the measurements' own.
    n_iter : int
        How many times the pixels were assigned.
    converged : bool
        Whether the last assignment changed nothing.
    """

    space: str
    n_iter: int
    converged: bool

    @classmethod
    def _fitted(
        cls,
        raster: Raster,
        labels: Labels,
        n_segments: int,
        backend: Backend,
        *,
        centers: np.ndarray,
        space: str,
        **more: Any,
    ) -> Self:
        """Measurements were scaled and rounded to be clustered, so their centers are worked out afresh."""
        units: dict[str, Any] = (
            {"centers": centers, "space": space} if raster.is_picture else {"space": "data"}
        )
        return cls._of(raster, labels, n_segments, backend, **units, **more)

    @cached_property
    def centers(self) -> np.ndarray:
        return reference.means_by_label(self._colors(), self.raster.inside(self.labels), self.n_segments)

    @cached_property
    def inertia(self) -> float:
        """The cost that k-means lowers: the total squared distance from each pixel to its center."""
        return self._color_cost()

    def _colors(self) -> np.ndarray:
        """A row for each pixel inside the mask, in the units of `centers`."""
        if self.raster.data is not None:
            return self.raster.inside(self.raster.data).astype(np.float64)
        return self.raster.inside(colors_in(self.space, self.raster.levels, self._backend))

    def _color_cost(self) -> float:
        return reference.sum_of_squares(self._colors(), self.raster.inside(self.labels), self.centers)


class SuperpixelSegmentation(ClusterSegmentation):
    """A `ClusterSegmentation` from `slic` or `slic_global`, which cluster position as well as color.

    Attributes
    ----------
    positions : ndarray of float64, n_segments×2
        Each segment's mean row and column, from 0.
    color_scale, position_scale : float
        What color and position were multiplied by before distances were taken.
    """

    positions: np.ndarray
    color_scale: float
    position_scale: float

    @cached_property
    def inertia(self) -> float:
        """The total squared distance from each pixel to its center, in scaled color and position."""
        grid = np.moveaxis(np.indices(self.labels.shape, np.int32), 0, -1)
        position_cost = reference.sum_of_squares(
            self.raster.inside(grid), self.raster.inside(self.labels), self.positions
        )
        color, position = self.color_scale, self.position_scale
        return color * color * self._color_cost() + position * position * position_cost
