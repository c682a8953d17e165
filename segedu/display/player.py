"""The public `play`."""

import inspect
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from segedu.clustering import kmeans, lloyd
from segedu.display.film import MAX_STEPS, Film
from segedu.display.reducing import prepare_image
from segedu.display.views import clustering, graph, regions, superpixels, unionfind
from segedu.graph import felzenszwalb
from segedu.regions import merge_regions
from segedu.runtime import checks
from segedu.runtime.spelling import encodable
from segedu.runtime.writing import FilePath, check_writable, extension_of, writing
from segedu.superpixels import slic, slic_global
from segedu.tracing.formulas import counted
from segedu.tracing.stepping import plan
from segedu.unionfind import UnionFind

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = (".html", ".htm", ".gif", ".png")
USUAL_PIXELS, MAX_PIXELS = 80_000, 1_000_000
VIEWS: dict[Callable[..., Any], Callable[..., Film]] = {
    kmeans: clustering.kmeans_film,
    lloyd: clustering.lloyd_film,
    slic: superpixels.slic_film,
    slic_global: superpixels.global_film,
    felzenszwalb: graph.felzenszwalb_film,
    merge_regions: regions.merging_film,
}


class Player:
    """The steps of one run. It shows itself in a notebook, and needs no kernel from then on.

    Attributes
    ----------
    captions : list of str
        One sentence for each step.
    notes : list of str
        What the player says under its title, such as how the image was read and that it was reduced.
    """

    def __init__(self, film: Film) -> None:
        self.film = film
        self.captions = [frame.caption for frame in film.frames]
        self.notes = film.notes

    def __len__(self) -> int:
        return len(self.film.frames)

    def __repr__(self) -> str:
        return encodable(f"<Player: {self.film.title}, {counted(len(self), 'step')}. {self.captions[-1]}>")

    def figure(self, step: int = -1) -> "Figure":
        """One step as a matplotlib figure. Steps are indexed like `captions`: from 0, or back from -1."""
        from segedu.display.stills import still

        return still(self.film, checks.integer("step", step, -len(self), len(self) - 1) % len(self))

    def filmstrip(self) -> "Figure":
        """Four steps in one matplotlib figure."""
        from segedu.display.stills import filmstrip

        return filmstrip(self.film)

    def save(self, path: FilePath) -> None:
        """Write one self-contained .html page, an animated .gif, or the filmstrip as a .png."""
        from segedu.display import page, stills

        extension = extension_of(path, FORMATS)
        check_writable(path)
        with writing(path) as file:
            if extension == ".gif":
                stills.write_gif(self.film, file)
            elif extension == ".png":
                self.filmstrip().savefig(file, format="png", dpi="figure")
            else:
                text = page.page(self.film, page.filmstrip_tag(self.film, self._jpeg))
                file.write(text.encode(errors="backslashreplace"))

    @cached_property
    def _jpeg(self) -> bytes:
        from segedu.display.stills import as_jpeg

        return as_jpeg(self.filmstrip())

    def _repr_html_(self) -> str:
        from segedu.display.page import embedded

        return embedded(self.film, self._jpeg)

    def _repr_jpeg_(self) -> bytes:
        """For viewers that show no HTML at all, such as an export to PDF."""
        return self._jpeg


def play(
    algorithm: Callable[..., Any],
    /,
    *args: Any,
    title: str | None = None,
    max_pixels: int = USUAL_PIXELS,
    max_steps: int | None = None,
    **kwargs: Any,
) -> Player:
    """Watch an algorithm's reference run, step by step.

    Parameters
    ----------
    algorithm : function or class
        `kmeans`, `lloyd`, `slic`, `slic_global`, `felzenszwalb` or `merge_regions`. Or `UnionFind`,
        or a class of your own with `find`, `union` and a list called `parent`.
    *args, **kwargs
        That function's own arguments. For Union-Find: the number of items, then a list of
        operations such as ``[("union", 0, 1), ("find", 1)]``.
    title : str, optional
    max_pixels : int
        A larger image is reduced to this many pixels first, and the player says so. Up to 1,000,000.
    max_steps : int, optional
        From a longer run, about this many steps are chosen evenly, and the player says so. Up to
        1,000; by default 250, or 60 for Felzenszwalb on a photo.

    Returns
    -------
    Player

    Examples
    --------
    >>> import segedu
    >>> player = segedu.play(segedu.lloyd, [0, 2, 9], [0, 2])
    >>> len(player), player.captions[3]
    (6, 'Round 2, assign: 1 of 3 points changed to a nearer center, and the cost fell from 24.5 to 16.25.')
    """
    max_pixels = checks.integer("max_pixels", max_pixels, 1, MAX_PIXELS)
    max_steps = None if max_steps is None else checks.integer("max_steps", max_steps, 2, MAX_STEPS)
    if isinstance(algorithm, type) and hasattr(algorithm, "union"):
        film = unionfind.unionfind_film(algorithm, *args, **kwargs, max_steps=max_steps)
    else:
        if not callable(algorithm) or algorithm not in VIEWS:
            names = ", ".join(f"segedu.{known.__name__}" for known in [*VIEWS, UnionFind])
            raise TypeError(f"the first argument must be one of {names}, without calling it")
        call = inspect.signature(algorithm).bind(*args, **kwargs)
        call.apply_defaults()
        notes = prepare_image(call.arguments, max_pixels) if "image" in call.arguments else []
        film = VIEWS[algorithm](plan(algorithm, **call.arguments), call.arguments, max_steps)
        film.notes[:0] = notes
    film.title = film.title if title is None else str(title)
    return Player(film)
