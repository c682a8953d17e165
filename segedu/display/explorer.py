"""The public `explore`: sliders that run an algorithm again at every move."""

import copy
import html
import inspect
import os
import zlib
from collections.abc import Callable, Mapping
from string import Template
from typing import Any

import numpy as np
from PIL import Image

from segedu.clustering import kmeans
from segedu.display.controls import CONTROLS, Options, controls_for
from segedu.display.encoding import data_url, encoded
from segedu.display.page import web
from segedu.graph import felzenszwalb
from segedu.images import ImageLike, load_image
from segedu.images.opening import is_source
from segedu.regions.api import image_and_regions
from segedu.segmentation import Segmentation
from segedu.superpixels import slic
from segedu.tracing.formulas import counted

PICTURES = ("overlay", "mean_colors", "largest")
USUAL_PICTURES: dict[Callable[..., Any], str] = {kmeans: "mean_colors", felzenszwalb: "largest"}
VIEW_LAYOUT = {
    "flex": "1 1 400px",
    "min_width": "0",
    "max_width": "640px",
    "max_height": "520px",
    "object_fit": "contain",
}
VIEW_SIZE, QUICK_PIXELS = 640, 500_000
LONGEST_SETTING = 200  # characters
WIDGET = "application/vnd.jupyter.widget-view+json"
STAND_IN = '<div class="segedu-stand-in"'


class Explorer:
    """Sliders over one algorithm. It shows itself in a notebook, and needs a running kernel.

    Attributes
    ----------
    result : Segmentation
        What is on view.
    call : str
        The Python that gives the picture on view.
    controls : dict of ipywidgets widgets
        By parameter name, and "picture". Setting one's `value` moves it.
    widget : ipywidgets.VBox
    """

    result: Segmentation
    call: str
    _has_failed: bool

    def __init__(
        self,
        algorithm: Callable[..., Any],
        image: ImageLike,
        settings: dict[str, Any],
        variables: Mapping[str, Any],
    ) -> None:
        import ipywidgets  # type: ignore[import-untyped]

        self._names = {
            key: name_of(value, variables) or key for key, value in (settings | {"image": image}).items()
        }
        if isinstance(image, str | os.PathLike) and not name_of(image, variables):
            self._names["image"] = repr(os.fspath(image))
        controls = controls_for(algorithm, settings)
        if algorithm in CONTROLS:
            image, _ = image_and_regions(image, settings.get("regions"), settings.get("mask"))
        self._image = load_image(image) if is_source(image) else image  # type: ignore[arg-type]
        self._algorithm = algorithm
        self._settings = settings | {name: start for name, (start, _) in controls.items()}
        self._run()  # a bad setting is an error here, not in a widget
        is_quick = algorithm is slic and self.result.labels.size <= QUICK_PIXELS
        controls["picture"] = USUAL_PICTURES.get(algorithm, "overlay"), PICTURES
        self.controls = {name: control(name, *each, is_quick) for name, each in controls.items()}
        self._view = ipywidgets.Image(format="jpeg", layout=VIEW_LAYOUT)
        self._status = ipywidgets.HTML()
        knobs = ipywidgets.VBox(list(self.controls.values()))
        both = ipywidgets.HBox(
            [knobs, self._view], layout={"flex_flow": "row wrap", "align_items": "flex-start"}
        )
        self.widget = ipywidgets.VBox([both, self._status])
        self._draw()
        for name, each in self.controls.items():
            each.observe(lambda change, name=name: self._change(name, change["new"]), "value")

    def _run(self) -> None:
        is_ours, name = self._algorithm in CONTROLS, getattr(self._algorithm, "__name__", "")
        image = self._image if is_ours else copy.deepcopy(self._image)  # others may write to it
        found = self._algorithm(image, **self._settings)
        name = f"segedu.{name}" if is_ours else name if name.isidentifier() else "function"
        words = [
            f"{key}={written(self._names.get(key, key), value)}" for key, value in self._settings.items()
        ]
        call = f"{name}({', '.join([self._names['image'], *words])})"
        if not isinstance(found, Segmentation):
            found, call = (
                Segmentation(self._image, found),
                f"segedu.Segmentation({self._names['image']}, {call})",
            )
        self.result, self._source = found, call

    def _change(self, name: str, value: Any) -> None:
        if name != "picture":
            self._settings[name] = value
        if name != "picture" or self._has_failed:
            try:
                self._run()
            except Exception as error:  # a callback's error would only reach the browser's log
                message = html.escape(f"{type(error).__name__}: {error}")
                self._status.value, self._has_failed = f"<b>{message}</b>", True
                return
        self._draw()

    def _draw(self) -> None:
        picture, self._has_failed = self.controls["picture"].value, False
        self.call = f"{self._source}.{picture}()"
        small = self.result.resized(VIEW_SIZE)
        # Lines are drawn after resizing, so that they stay thin. The others need the true labels.
        drawn = small.overlay() if picture == "overlay" else getattr(self.result, picture)()
        view = Image.fromarray(drawn).resize(small.labels.shape[::-1], Image.Resampling.BOX)
        self._picture = view
        self._view.value = encoded(view, "JPEG", quality=88, subsampling=0)
        notes = f" ({', '.join(self.result.raster.notes)})" if self.result.raster.notes else ""
        count = counted(self.result.n_segments, "segment")
        self._status.value = f"<b>{count}</b>{notes} &nbsp; <code>{html.escape(self.call)}</code>"

    def __repr__(self) -> str:
        return f"<Explorer of {self.call}: run this cell to move its sliders>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The widget, and for a page with no kernel, its first picture."""
        jpeg = encoded(self._picture, "JPEG", quality=75, subsampling=0, optimize=True)
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        return {"text/plain": repr(self), "image/jpeg": jpeg, WIDGET: view}

    def _ipython_display_(self) -> None:
        """JupyterLab prefers a widget whose kernel is gone to its picture, so a stand-in follows it."""
        from IPython.display import display

        jpeg = encoded(self._picture, "JPEG", quality=50, optimize=True)
        width, height = self._picture.size
        name = f"segedu-{zlib.crc32(jpeg):x}"
        style = Template(web("explorer.css")).substitute(
            name=name, picture=data_url(jpeg, "image/jpeg"), width=width, height=height
        )
        display(self._repr_mimebundle_(), raw=True)
        display({"text/html": f'{STAND_IN} data-picture="{name}"><style>{style}</style></div>'}, raw=True)


def name_of(value: Any, variables: Mapping[str, Any]) -> str | None:
    """What the caller calls it. Names such as `_` are IPython's, and soon mean something else."""
    names = (name for name, each in variables.items() if each is value)
    return next((name for name in names if name.isidentifier() and not name.startswith("_")), None)


def written(name: str, value: Any) -> str:
    """A setting as Python. What is too long to spell out, such as a label map, goes by its name."""
    if isinstance(value, np.ndarray | np.generic) and value.size <= LONGEST_SETTING:
        value = value.tolist()
    is_plain = isinstance(value, int | float | str | list | tuple) and len(repr(value)) <= LONGEST_SETTING
    return repr(value) if is_plain else name


def control(name: str, value: Any, options: Options, is_quick: bool) -> Any:
    import ipywidgets

    looks = {"description": name, "style": {"description_width": "7em"}, "layout": {"width": "310px"}}
    if isinstance(options[0], bool):
        return ipywidgets.Checkbox(value=bool(value), **looks)
    if isinstance(options[0], str):
        return ipywidgets.Dropdown(options=options, value=value, **looks)
    return ipywidgets.SelectionSlider(
        options=sorted({*options, value}), value=value, continuous_update=is_quick, **looks
    )


def explore(algorithm: Callable[..., Any], image: ImageLike, /, **settings: Any) -> Explorer:
    """Sliders for an algorithm's parameters, beside its result and the call that gives it.

    Parameters
    ----------
    algorithm : function
        `kmeans`, `slic`, `slic_global`, `felzenszwalb` or `merge_regions`. Or one of your own, which
        takes an image and returns H×W labels or a `Segmentation`: its numbers and bools get the controls.
    image : array, path, Pillow image or measurements
        It is segmented at full size.
    **settings
        That function's own: where the sliders start, and values for what has no slider.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> import segedu
    >>> explorer = segedu.explore(segedu.slic, segedu.sample("coffee"), n_segments=50)
    >>> explorer.controls["n_segments"].value = 100
    >>> explorer.result.n_segments
    100
    """
    if not callable(algorithm):
        raise TypeError("the first argument must be a function such as segedu.slic, without calling it")
    try:
        import ipywidgets  # noqa: F401
    except ImportError as error:
        raise ImportError("explore needs ipywidgets; install it with: pip install ipywidgets") from error
    caller: Any = inspect.currentframe().f_back  # type: ignore[union-attr]
    given = {name: value for name, value in settings.items() if value is not None}
    return Explorer(algorithm, image, given, {**caller.f_globals, **caller.f_locals})
