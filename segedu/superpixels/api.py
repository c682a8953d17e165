"""The public `slic` and `slic_global`."""

from segedu.clustering.api import lloyd_time
from segedu.color import colors_in
from segedu.images import ImageLike, MaskLike, Raster, as_raster, is_gray
from segedu.runtime import checks
from segedu.runtime.backends import Backend, Cost, Plan, run
from segedu.segmentation import SuperpixelSegmentation, renumber
from segedu.segmentation.reference import OUTSIDE
from segedu.superpixels import reference
from segedu.superpixels.grid import spacing_for
from segedu.superpixels.whole_image import reference as whole_image

COMPACTNESS_RANGE = 1e-6, 1e6  # keeps every squared distance inside float32


def slic(
    image: ImageLike,
    n_segments: int = 400,
    *,
    compactness: float = 10,
    max_iter: int = 10,
    adaptive: bool = False,
    connected: bool = True,
    mask: MaskLike = None,
    backend: Backend = "auto",
) -> SuperpixelSegmentation:
    """Cut an image into superpixels: small, even patches that follow its edges (Achanta et al., 2012).

    Parameters
    ----------
    image : array, path, Pillow image or measurements
    n_segments : int
        How many superpixels to make. You get exactly this many, or one per pixel if that is fewer.
        A mask that is in more pieces gets one for each piece.
    compactness : float
        The CIELAB distance that counts for as much as one grid step. Higher gives squarer
        superpixels, and lower follows color more closely; 1 to 40 is the useful range.
    max_iter : int
        The most rounds of assigning and updating.
    adaptive : bool
        As in SLICO, after the first round each superpixel's own spread of color sets its compactness.
        It is measured afresh in each round, where the authors' code keeps the largest so far.
    connected : bool
        Make each superpixel one 4-connected piece. Without this there may be fewer superpixels.
    mask : H×W bools, optional
        True at the pixels to segment. The others get the label -1.
    backend : {"auto", "numba", "reference"}

    Returns
    -------
    Segmentation
        With `centers` (CIELAB), `positions`, `inertia`, `n_iter` and `converged`.

    Examples
    --------
    >>> import segedu
    >>> segedu.slic(segedu.sample("coffee"), 123).n_segments
    123
    """
    raster = as_raster(image, mask)
    fit = plan_slic(raster, n_segments, compactness, max_iter, adaptive, connected).run(backend)
    labels, order = renumber(fit.labels, backend)
    return SuperpixelSegmentation._fitted(
        raster,
        labels,
        len(order),
        backend,
        centers=fit.centers[order, reference.COLOR],
        positions=fit.centers[order, reference.POSITION],
        space="lab",
        color_scale=_data_scale(raster),
        position_scale=float(compactness) / spacing_for(raster, len(fit.centers)),
        n_iter=fit.n_iter,
        converged=fit.converged,
    )


def slic_global(
    image: ImageLike,
    n_segments: int = 400,
    *,
    compactness: float = 1,
    max_iter: int = 10,
    mask: MaskLike = None,
    backend: Backend = "auto",
) -> SuperpixelSegmentation:
    """Superpixels by plain k-means on position and color. They need not be connected.

    Parameters
    ----------
    image : array, path, Pillow image or measurements
    n_segments : int
        How many centers to start from. One that loses all its pixels gives no superpixel.
    compactness : float
        Color is multiplied by ``0.028 * longer side / (compactness * largest channel sd)``, so
        higher gives rounder superpixels. The units are not those of `slic`.
    max_iter : int
        The most rounds of assigning and updating.
    mask : H×W bools, optional
        True at the pixels to segment. The others get the label -1.
    backend : {"auto", "numba", "reference"}

    Returns
    -------
    Segmentation
        With `centers` (CIELAB, or one value in 0..1 for a gray image), `positions`,
        `color_scale` (the ratio above), `inertia`, `n_iter` and `converged`.

    Examples
    --------
    >>> import segedu
    >>> segedu.slic_global([[0, 0, 0, 255, 255, 255]], 2).positions.tolist()
    [[0.0, 1.0], [0.0, 4.0]]
    """
    raster = as_raster(image, mask)
    plan = plan_slic_global(raster, n_segments, compactness, max_iter, backend)
    fit, ratio = plan.run(backend), plan.args[1]
    labels, order = renumber(raster.spread(fit.labels, OUTSIDE), backend)
    return SuperpixelSegmentation._fitted(
        raster,
        labels,
        len(order),
        backend,
        centers=fit.centers[order, 2:] / ratio,
        positions=fit.centers[order, 1::-1] - 1,
        space=_global_space(raster),
        color_scale=ratio * _data_scale(raster),
        position_scale=1.0,
        n_iter=fit.n_iter,
        converged=fit.converged,
    )


def plan_slic(
    image: Raster, n_segments: int, compactness: float, max_iter: int, adaptive: bool, connected: bool
) -> Plan:
    n, compactness, max_iter = _checked(image, n_segments, compactness, max_iter)
    flags = checks.flag("adaptive", adaptive), checks.flag("connected", connected)
    each_round = (32 * image.levels.size + 15_000 * n) * (1.5 if adaptive else 1)
    cost = Cost(min(max_iter, 20) * each_round + 600 * connected * image.n_inside, 4)
    return Plan(reference.slic, (image, n, compactness, max_iter, *flags), 2 * max_iter + 3, cost)


def plan_slic_global(
    image: Raster, n_segments: int, compactness: float, max_iter: int, backend: Backend = "reference"
) -> Plan:
    n, compactness, max_iter = _checked(image, n_segments, compactness, max_iter)
    colors = colors_in(_global_space(image), image.levels, backend)
    deviation = run(
        whole_image.largest_deviation, (image.inside(colors),), Cost(5 * colors.size, 0.1), backend
    )
    ratio = whole_image.scaling_ratio(image.inner_shape, deviation, compactness)
    cost = Cost(lloyd_time(image.n_inside, 2 + colors.shape[2], n, max_iter), 2)
    return Plan(whole_image.slic_global, (image.with_gaps(colors), ratio, n, max_iter), 2 * max_iter, cost)


def _global_space(image: Raster) -> str:
    return "gray" if image.is_picture and is_gray(image.levels) else image.space("lab")


def _data_scale(image: Raster) -> float:
    """What measurements were multiplied by to put them on the scale of L*."""
    return 1.0 if image.is_picture else 100 / (image.value_range[1] - image.value_range[0])


def _checked(image: Raster, n_segments: int, compactness: float, max_iter: int) -> tuple[int, float, int]:
    return (
        min(checks.integer("n_segments", n_segments, 1), image.n_inside),
        checks.number("compactness", compactness, *COMPACTNESS_RANGE),
        checks.integer("max_iter", max_iter, 1),
    )
