"""What `merge_regions` returns."""

from typing import Any, Self

import numpy as np

from segedu.images import Raster
from segedu.regions import hierarchy
from segedu.regions.hierarchy import Cut, Hierarchy
from segedu.regions.threshold import default_threshold
from segedu.runtime import checks
from segedu.runtime.backends import Backend, Cost, run
from segedu.segmentation import Segmentation, reference, renumber
from segedu.segmentation.reference import Labels
from segedu.segmentation.table import Table


class MergedSegmentation(Segmentation):
    """A `Segmentation` whose segments are unions of smaller regions.

    Attributes
    ----------
    regions : Segmentation
        The regions that merging started from.
    segment_of : ndarray of int32
        For each of those regions, the segment that holds it.
    marker_of : ndarray of int32
        For each segment, its marker, or 0 if it has none.
    marker_colors : ndarray of str
        For each segment, the color in which its marker was painted, such as "#ff0000", or else "".
    """

    segment_of: np.ndarray
    _region_labels: Labels
    _region_markers: np.ndarray
    _paints: tuple[str, ...] = ()  # of the markers 1, 2, 3..., if they were painted

    @classmethod
    def _joining(
        cls,
        raster: Raster,
        labels: Labels,
        markers: np.ndarray,
        roots: np.ndarray,
        backend: Backend,
        **more: Any,
    ) -> Self:
        # Regions are numbered by first appearance, so a segment first appears with its lowest region.
        (segment_of,), order = renumber(roots.astype(np.int32)[None], backend)
        merged = run(reference.relabel, (labels, segment_of), Cost(2 * labels.size, 0.1), backend)
        regions = {"segment_of": segment_of, "_region_labels": labels, "_region_markers": markers}
        return cls._of(raster, merged, len(order), backend, **regions, **more)

    def _fill(self, **attributes: Any) -> None:
        unmarked = np.zeros_like(attributes["segment_of"])  # a pickle of format 1 has no markers
        super()._fill(**{"_region_markers": unmarked} | attributes)

    @property
    def regions(self) -> Segmentation:
        return Segmentation._of(self.raster, self._region_labels, len(self.segment_of), self._backend)

    @property
    def marker_of(self) -> np.ndarray:
        markers = np.zeros(self.n_segments, np.int32)
        np.maximum.at(markers, self.segment_of, self._region_markers)
        return markers

    @property
    def marker_colors(self) -> np.ndarray:
        return np.array(["", *self._paints])[self.marker_of] if self._paints else np.full(self.n_segments, "")

    def table(self) -> Table:
        """As `Segmentation.table`. Markers add the column "marker", and painted ones "marker_color"."""
        markers = {"marker": self.marker_of} if np.any(self._region_markers) else {}
        return super().table() | markers | ({"marker_color": self.marker_colors} if self._paints else {})

    def cut(self, n_segments: int | None = None, *, threshold: float | None = None) -> Self:
        """Only a `HierarchicalSegmentation` can be cut again."""
        raise ValueError(
            "criterion='mint' builds no hierarchy to cut; merge again with another k, "
            "or with criterion='best-first'"
        )


class HierarchicalSegmentation(MergedSegmentation):
    """A `MergedSegmentation` that keeps every merge, and so can be cut anywhere.

    Attributes
    ----------
    merges : ndarray of int32, (n - 1)×2, read-only
        In order, for n starting regions: the region that stays, and the one that it absorbs.
        This segmentation is the first ``n - n_segments`` of them. With markers, or a mask in
        several pieces, merging stops short of one region and there are fewer.
    heights : ndarray of float64, n - 1, read-only
        At each merge, the highest cost paid so far.
    linkage : ndarray of float64, (n - 1)×4
        The same, as `scipy.cluster.hierarchy.dendrogram` takes it.
    threshold : float or None
        The height of this cut; None if it was made by `n_segments`.
    """

    merges: np.ndarray
    heights: np.ndarray
    threshold: float | None

    @classmethod
    def _cutting(
        cls,
        raster: Raster,
        labels: Labels,
        markers: np.ndarray,
        tree: Hierarchy,
        cut: Cut,
        backend: Backend,
        paints: tuple[str, ...],
    ) -> Self:
        n = len(markers)
        roots = hierarchy.roots_after(tree.merges[: hierarchy.count_merges(tree, cut, n)], n)
        return cls._joining(
            raster, labels, markers, roots, backend, threshold=cut.threshold, _paints=paints, **tree._asdict()
        )

    def _fill(self, **attributes: Any) -> None:
        super()._fill(**attributes)
        self.merges.flags.writeable = self.heights.flags.writeable = False  # all cuts share them

    @property
    def linkage(self) -> np.ndarray:
        return hierarchy.linkage(Hierarchy(self.merges, self.heights), len(self.segment_of))

    def cut(self, n_segments: int | None = None, *, threshold: float | None = None) -> Self:
        """The same hierarchy, cut somewhere else. Nothing is measured or merged again.

        Parameters
        ----------
        n_segments : int
            Exactly this many segments, up to the number of starting regions.
        threshold : float
            Instead, make every merge up to this height. With neither, the default threshold is used.

        Returns
        -------
        HierarchicalSegmentation

        Examples
        --------
        >>> import segedu
        >>> result = segedu.merge_regions([[10, 12, 90, 91, 250]], [[0, 1, 2, 3, 4]], n_segments=2)
        >>> result.labels.tolist(), result.cut(n_segments=3).labels.tolist()
        ([[0, 0, 0, 0, 1]], [[0, 0, 1, 1, 2]])
        """
        cut = checked_cut(self.raster, n_segments, threshold, has_markers=bool(np.any(self._region_markers)))
        check_enough_regions(cut, len(self.segment_of))
        tree = Hierarchy(self.merges, self.heights)
        return self._cutting(
            self.raster, self._region_labels, self._region_markers, tree, cut, self._backend, self._paints
        )


def checked_cut(image: Raster, n_segments: int | None, threshold: float | None, has_markers: bool) -> Cut:
    if n_segments is not None and threshold is not None:
        raise ValueError("threshold and n_segments both say where to stop merging; give only one")
    if n_segments is not None:
        return Cut(n_segments=min(checks.integer("n_segments", n_segments, 1), image.n_inside))
    if threshold is not None:
        return Cut(threshold=checks.number("threshold", threshold, 0, np.inf))
    return Cut() if has_markers else Cut(threshold=default_threshold(image))


def check_enough_regions(cut: Cut, n_regions: int) -> None:
    if cut.n_segments > n_regions:
        raise ValueError(
            f"n_segments can be at most {n_regions:,}, the number of regions that merging starts from; "
            "ask for fewer, or start from more"
        )
