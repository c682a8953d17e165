"""Static figures, one call each: ``segedu.show.grid(...)``.

Each returns a new matplotlib figure, which shows itself in a notebook and has `savefig`. Given `ax`,
it draws there and returns that instead. None imports pyplot or changes matplotlib's settings.
A `mask` is as for the algorithms, and what lies outside one is drawn as a checkerboard.
"""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from segedu.display import colors, subjects
from segedu.display.listing import Listing
from segedu.display.marks import BLACK, LETTER, NONE, YELLOW, Panel, Regions, roots_of
from segedu.display.panels import charts, graph, merging, pictures
from segedu.display.panels import forest as forests
from segedu.display.panels.colorplane import ColorPlane, in_plane_units
from segedu.display.views import graph as graph_view
from segedu.graph import felzenszwalb
from segedu.images import ImageLike, MaskLike, as_raster
from segedu.regions.result import HierarchicalSegmentation
from segedu.runtime import checks
from segedu.segmentation import ClusterSegmentation, Segmentation, as_labels
from segedu.segmentation.reference import OUTSIDE
from segedu.tracing.formulas import counted
from segedu.tracing.stepping import check_replayable, plan

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Drawn: TypeAlias = "Figure | Axes"
Ax: TypeAlias = "Axes | None"

__all__ = ["adjacency", "color_plane", "cost", "curves", "dendrogram", "forest", "grid", "image", "images"]
__all__ += ["heatmaps", "pixel_graph", "points", "regions", "source", "thresholds"]


def _drawn(panel: Panel, title: str | None, ax: Ax) -> Drawn:
    from segedu.display import drawing

    panel = panel if title is None else panel.titled(str(title))
    if ax is None:
        return drawing.figure_of_rows([[panel]])
    drawing.draw_panel(ax, panel)
    return ax


def _side_by_side(
    panel_of: Callable[[Any, int], Panel], pictures: Any, columns: int | None, ax: "Sequence[Axes] | None"
) -> "Figure | Sequence[Axes]":
    from segedu.display import drawing

    if not isinstance(pictures, Mapping | list | tuple) or not pictures:
        raise TypeError("pass a dict of titles and pictures, or a list, even for one picture")
    titled = pictures.items() if isinstance(pictures, Mapping) else [("", picture) for picture in pictures]
    usual = len(pictures) if len(pictures) <= 4 else 3
    n = usual if columns is None else checks.integer("columns", columns, 1)
    panels = [panel_of(picture, min(n, len(pictures))).titled(str(title)) for title, picture in titled]
    if ax is None:
        return drawing.figure_of_rows([panels[first : first + n] for first in range(0, len(panels), n)])
    if np.size(np.asarray(ax)) != len(panels):
        raise ValueError(f"ax must hold one Axes for each of the {len(panels)} pictures")
    for one, panel in zip(np.asarray(ax).flat, panels, strict=True):
        drawing.draw_panel(one, panel)
    return ax


def image(
    picture: ImageLike | Segmentation, title: str = "", *, mask: MaskLike = None, ax: Ax = None
) -> Drawn:
    """One image, or a result with its boundaries.

    Examples
    --------
    >>> import segedu
    >>> len(segedu.show.image(segedu.sample("coffee"), "Coffee").axes)
    1
    """
    return _drawn(subjects.picture_panel(picture, mask), title, ax)


def images(
    pictures: Mapping[Any, ImageLike | Segmentation] | Sequence[ImageLike | Segmentation],
    *,
    columns: int | None = None,
    mask: MaskLike = None,
    ax: "Sequence[Axes] | None" = None,
) -> "Figure | Sequence[Axes]":
    """Images and results side by side.

    Parameters
    ----------
    pictures : dict of title to picture, or list of pictures
    columns : int, optional
        How many go in a row; by default all of up to four, and otherwise three.
    mask : H×W bools, optional
        For all of the pictures.
    ax : list of Axes, optional
        One for each picture.

    Examples
    --------
    >>> import segedu
    >>> photo = segedu.sample("coffee")
    >>> len(segedu.show.images({"Photo": photo, "SLIC": segedu.slic(photo, 50)}).axes)
    2
    """
    return _side_by_side(lambda each, _: subjects.picture_panel(each, mask), pictures, columns, ax)


def heatmaps(
    maps: Mapping[Any, ArrayLike] | Sequence[ArrayLike],
    *,
    columns: int | None = None,
    mask: MaskLike = None,
    ax: "Sequence[Axes] | None" = None,
) -> "Figure | Sequence[Axes]":
    """H×W arrays of any numbers, such as channels or distances, each over its own key. See `images`.

    Examples
    --------
    >>> import segedu
    >>> lab = segedu.rgb_to_lab(segedu.sample("flower"))
    >>> figure = segedu.show.heatmaps({"L*": lab[..., 0], "a*": lab[..., 1], "b*": lab[..., 2]})
    """
    return _side_by_side(lambda each, n: subjects.heatmap_panel(each, mask, n), maps, columns, ax)


def grid(
    values: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    title: str = "",
    mask: MaskLike = None,
    ax: Ax = None,
) -> Drawn:
    """A blackboard grid with a number in each cell.

    Parameters
    ----------
    values : H×W numbers, up to 32×32
        Values in 0..255 also shade their cells. For colors or bands, cells show its colors and their labels.
    labels : Segmentation or H×W integers, optional
        Each region is colored and outlined.

    Examples
    --------
    >>> import segedu
    >>> figure = segedu.show.grid([[10, 12], [90, 91]], [[0, 0], [1, 1]])
    """
    return _drawn(subjects.grid_panel(values, labels, mask), title, ax)


def regions(labels: ArrayLike, *, title: str | None = None, ax: Ax = None) -> Drawn:
    """Each region of a result or a label map in a flat color, which none of its neighbors has.

    Examples
    --------
    >>> import segedu
    >>> segedu.show.regions([[5, 5, 9]]).axes[0].get_title()
    '2 regions'
    """
    labels = subjects.labels_in(labels)
    small = as_labels(pictures.thinned(labels))
    mark = Regions(small, pictures.region_colors(small), BLACK if small.max() < 2000 else NONE, 0.4)
    count, backdrop = counted(labels.max() + 1, "region"), pictures.backdrop(small != OUTSIDE)
    return _drawn(pictures.image_panel(count, small.shape, *backdrop, mark), title, ax)


def color_plane(
    picture: ImageLike | Segmentation,
    centers: ArrayLike | None = None,
    *,
    title: str | None = None,
    mask: MaskLike = None,
    ax: Ax = None,
) -> Drawn:
    """Up to 1,500 pixels at their a* and b*, each in its own color; for a gray image, stacked over L*.

    Measurements are placed by their first two bands, or stacked over their only one.

    Parameters
    ----------
    picture : image, or a result of `kmeans`
        A result adds its centers.
    centers : K×3 CIELAB colors, or a row of measurements for each, optional

    Examples
    --------
    >>> import segedu
    >>> figure = segedu.show.color_plane(segedu.kmeans(segedu.sample("flower"), 3))
    """
    raster = subjects.raster_of(picture, mask)
    n_channels, (low, high) = raster.levels.shape[2], raster.value_range
    if centers is None and isinstance(picture, ClusterSegmentation):
        centers = in_plane_units(raster, picture.centers, picture.space)
    given = np.empty((0, n_channels)) if centers is None else subjects.table("centers", centers, n_channels)
    plane = ColorPlane.of(raster, given, 420)
    fill = colors.of(given, "lab") if raster.is_picture else colors.of((given - low) / (high - low), "gray")
    dots = charts.point_dots(plane.points, plane.own_colors)
    marks = charts.center_marks(plane.places(given), fill)
    return _drawn(plane.axes.plus(dots, *marks), title, ax)


def points(
    points: ArrayLike,
    centers: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    *,
    title: str = "",
    ax: Ax = None,
) -> Drawn:
    """Points on a line or a plane, with numbered centers. `labels` gives each point its center's color.

    Examples
    --------
    >>> import segedu
    >>> figure = segedu.show.points([[0, 0], [0, 2], [9, 9]], [[0, 1], [9, 9]], [0, 0, 1])
    """
    return _drawn(subjects.points_panel(points, centers, labels), title, ax)


def cost(states: Iterable[Any], *, title: str | None = None, ax: Ax = None) -> Drawn:
    """The falling cost, from ``segedu.steps`` of `lloyd`, `kmeans` or `slic_global`, or one number a round.

    Examples
    --------
    >>> import segedu
    >>> figure = segedu.show.cost(segedu.steps(segedu.lloyd, [0, 2, 9], [0, 2]))
    """
    costs = [
        charts.Cost.of(state)
        if hasattr(state, "phase")
        else charts.Cost(index, checks.number("a cost", state, 0, 1e300))
        for index, state in enumerate(states, 1)
    ]
    if not costs:
        raise ValueError("there are no costs to draw; an iterator from segedu.steps can be read only once")
    return _drawn(charts.cost_panel(costs, len(costs), 460), title, ax)


def curves(
    x: ArrayLike,
    series: Mapping[str, ArrayLike],
    *,
    xlabel: str = "",
    ylabel: str = "",
    log: str = "",
    title: str = "",
    ax: Ax = None,
) -> Drawn:
    """Named curves over one x, such as counted costs against n. `log` is "", "x", "y" or "xy".

    Examples
    --------
    >>> import segedu
    >>> figure = segedu.show.curves([1, 2, 4], {"n": [1, 2, 4], "n²": [1, 4, 16]}, xlabel="n", log="xy")
    """
    from segedu.display import drawing

    log = checks.choice("log", log, ("", "x", "y", "xy"))
    target = ax or drawing.blank_figure(720, 380).add_axes((0.16, 0.17, 0.8, 0.73))
    drawing.draw_curves(target, x, series)
    target.set(xscale="log" if "x" in log else "linear", yscale="log" if "y" in log else "linear")
    for write, text in (target.set_xlabel, xlabel), (target.set_ylabel, ylabel), (target.set_title, title):
        write(text, size=LETTER * drawing.POINTS, parse_math=False)
    return ax or target.figure  # type: ignore[return-value]


def forest(sets: Any, *, highlight: Sequence[int] = (), title: str = "", ax: Ax = None) -> Drawn:
    """A Union-Find forest of up to 40 items above its parent array. Looking compresses no path.

    Parameters
    ----------
    sets : UnionFind, any object with a list called `parent`, or that list
    highlight : list of int
        Items to ring.

    Examples
    --------
    >>> import segedu
    >>> figure = segedu.show.forest([0, 0, 1, 3], highlight=[2])
    """
    pointers = getattr(sets, "parent", sets)
    n = checks.integer("the number of items", len(pointers), 1, forests.MAX_ITEMS)
    parent = [checks.integer("each parent", item, 0, n - 1) for item in pointers]
    roots = roots_of(np.array(parent))
    fill = forests.item_colors(roots, forests.set_colors([roots]))
    return _drawn(forests.forest_panel(parent, fill, marked=highlight), title, ax)


def pixel_graph(
    picture: ImageLike, k: float | None = None, *, title: str | None = None, ax: Ax = None, **settings: Any
) -> Drawn:
    """The graph of an image of up to 36 pixels, with its weights.

    Parameters
    ----------
    picture : image
    k : float, optional
        Also show the outcome: regions in color, merged edges heavy, refused edges dashed.
    **settings
        As for `felzenszwalb`, with its defaults. Pencil and paper agree with
        ``sigma=0, min_size=0, feature="luminance"``.

    Examples
    --------
    >>> import segedu
    >>> figure = segedu.show.pixel_graph([[10, 12], [90, 91]], sigma=0, feature="luminance", graph="grid4")
    """
    raster = as_raster(picture, settings.pop("mask", None))
    call = plan(felzenszwalb, raster, k or 0, **settings)
    if (board := graph_view.blackboard_graph(call)) is None:
        raise ValueError(
            f"a pixel graph is legible up to {graph.MAX_PIXELS} pixels, {graph.MAX_SIDE} along a side, "
            f"and {graph.MAX_EDGES} edges; crop the image"
        )
    frames = graph_view.blackboard_film(call, raster, *board, None).frames
    return _drawn(frames[0 if k is None else -1].rows[0][0], title, ax)


def thresholds(
    picture: ImageLike, k: float = 300, *, title: str | None = None, ax: Ax = None, **settings: Any
) -> Drawn:
    """Each final region of `felzenszwalb` colored by its threshold, Int + k/|C|. Settings are the same.

    Examples
    --------
    >>> import segedu
    >>> figure = segedu.show.thresholds(segedu.sample("coffee")[::8, ::8], k=300)
    """
    call = plan(felzenszwalb, picture, k, **settings)
    check_replayable(call.most_steps)
    *_, end = graph_view.moments(call, call.most_steps + 1)
    inside, limits = graph_view.inside_of(call), end.thresholds(call.args[1])
    labels = np.where(inside, roots_of(end.parent).reshape(inside.shape), OUTSIDE)
    scale = pictures.Scale(float(limits[labels[inside]].min()), float(limits[labels[inside]].max()))
    mark = Regions(labels, scale.colors(limits), BLACK, 0.3)
    panel = pictures.image_panel(graph_view.THRESHOLDS, labels.shape, *pictures.backdrop(inside), mark)
    return _drawn(scale.under(panel), title, ax)


def adjacency(result: Segmentation, *, title: str = "", ax: Ax = None) -> Drawn:
    """A node on each of up to 5,000 segments, and an edge across each border. Up to 20 are numbered.

    Examples
    --------
    >>> import segedu
    >>> figure = segedu.show.adjacency(segedu.slic(segedu.sample("coffee"), 20))
    """
    if not isinstance(result, Segmentation):
        raise TypeError(
            "result must be a Segmentation; for labels of your own, pass segedu.Segmentation(image, labels)"
        )
    nodes, n = merging.Adjacency.of(result.labels), result.n_segments
    paint = colors.map_colors(result.sizes, [tuple(nodes.pairs.T)])
    marks = nodes.marks(np.arange(n), paint)
    backdrop = pictures.photo_of(result.raster), Regions(result.labels, NONE, YELLOW, 0.9)
    return _drawn(pictures.image_panel("", result.labels.shape, *backdrop, *marks), title, ax)


def dendrogram(result: HierarchicalSegmentation, *, title: str | None = None, ax: Ax = None) -> Drawn:
    """The hierarchy of a `merge_regions` result, with its cut, and each segment's merges in color.

    Examples
    --------
    >>> import segedu
    >>> figure = segedu.show.dendrogram(segedu.merge_regions([[10, 12, 90]], [[0, 1, 2]], n_segments=2))
    """
    if not isinstance(result, HierarchicalSegmentation):
        raise TypeError(
            "result must come from merge_regions with criterion='best-first', which is the default"
        )
    n = len(result.segment_of)
    tree = merging.Dendrogram.of(n, result.merges, result.heights, merging.HIGHEST_COST, 600)
    n_made = n - result.n_segments
    level = np.concatenate([[0], result.heights, result.heights[-1:]])[n_made : n_made + 2].mean()
    level = level if result.threshold is None else min(result.threshold, 1.05 * result.heights.max(initial=0))
    return _drawn(
        tree.panel(n_made, pictures.region_colors(result.labels)[result.segment_of], level), title, ax
    )


def source(*objects: Any, highlight: str | Sequence[str] = ()) -> Listing:
    """The live source of functions, classes or modules, in color.

    Parameters
    ----------
    *objects
        Such as ``segedu.graph.reference.judge``.
    highlight : str or list of str
        Lines that contain any of these words are marked. Words that no line has are an error, so a
        lesson cannot drift away from the code unnoticed.

    Examples
    --------
    >>> import segedu
    >>> segedu.show.source(segedu.graph.reference.tau, highlight="k / size")  # doctest: +ELLIPSIS
    def tau(k: Weight, size: int) -> Weight:
    ...
    """
    text = "\n\n".join(textwrap.dedent(inspect.getsource(each)) for each in objects)
    wanted = (highlight,) if isinstance(highlight, str) else tuple(highlight)
    for words in wanted:
        if not any(words in line for line in text.splitlines()):
            raise ValueError(f"no line of this source contains {words!r}")
    return Listing(text, wanted)
