"""The table of methods. An entry is a command, and a panel of ``segedu compare``."""

import argparse
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, get_args

import segedu
from segedu.cli.counts import even_count
from segedu.cli.options import add_option, in_option_names
from segedu.cli.parsing import Commands, UsageError
from segedu.cli.pictures import LARGEST, MEAN_COLORS, OVERLAY, Picture
from segedu.cli.reading import add_reading_options
from segedu.images import ImageLike, Raster
from segedu.runtime import checks
from segedu.runtime.backends import Backend, use_numba
from segedu.segmentation import Segmentation

Settings = dict[str, Any]  # keyword arguments


@dataclass(frozen=True)
class Method:
    command: str
    function: Callable[..., Segmentation]
    title: str
    summary: str
    picture: Picture  # drawn by default
    compared_with: Callable[[Raster], Settings] = lambda image: {}  # where `compare` leaves the defaults
    without: tuple[str, ...] = ()  # parameters that make no sense as options

    @property
    def parameters(self) -> list[str]:
        names = inspect.signature(self.function).parameters
        return [name for name in names if name not in ("image", "mask", "backend", *self.without)]

    def settings(self, args: argparse.Namespace) -> Settings:
        """The keyword arguments that the options ask for, checked before any image is read."""
        settings = {name: getattr(args, name) for name in self.parameters}
        stand_in = {} if settings.get("markers") is None else {"markers": [[1]]}
        try:  # on one pixel, only a parameter can be wrong
            self.segment([[0]], settings | stand_in, "reference")
        except ValueError as error:
            raise UsageError(str(error)) from error
        return settings

    def segment(self, image: ImageLike, settings: Settings, backend: str) -> Segmentation:
        """Call the function, and have any complaint name the option instead of the parameter."""
        try:
            return self.function(image, **settings, backend=backend)
        except (ValueError, TypeError) as error:
            raise ValueError(in_option_names(str(error), self.parameters)) from error


METHODS = [
    Method(
        "kmeans",
        segedu.kmeans,
        "k-means",
        "group pixels by color",
        MEAN_COLORS,
        compared_with=lambda image: {"n_clusters": 5},
    ),
    Method("slic", segedu.slic, "SLIC", "cut into connected superpixels", OVERLAY),
    Method(
        "slic-global",
        segedu.slic_global,
        "Global SLIC",
        "k-means on position and color",
        OVERLAY,
        compared_with=lambda image: {"n_segments": even_count(image)},
    ),
    Method(
        "felzenszwalb",
        segedu.felzenszwalb,
        "Felzenszwalb",
        "grow regions across the weakest edges",
        LARGEST,
    ),
    Method(
        "merge",
        segedu.merge_regions,
        "Merged superpixels",
        "join superpixels into a few large segments",
        OVERLAY,
        without=("regions",),
    ),
]


def add_method_parsers(commands: Commands) -> Iterator[tuple[Method, argparse.ArgumentParser]]:
    """Add a parser for each method, with its parameters as options, and yield it for more arguments.

    After parsing, ``args.method`` is the method and ``args.method.settings(args)`` its keyword arguments.
    """
    for method in METHODS:
        description = f"{method.title}: {method.summary}."
        parser = commands.add_parser(method.command, help=method.summary, description=description)
        parser.set_defaults(method=method)
        group = parser.add_argument_group("parameters")
        for name in method.parameters:
            add_option(group, method.function, name)
        add_reading_options(parser)
        yield method, parser


def add_speed_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("speed (the result stays the same)")
    group.add_argument(
        "--backend",
        choices=get_args(Backend),
        default="auto",
        help="the fast code or the readable code (default: auto, whichever is quicker)",
    )
    group.add_argument("--threads", type=int, metavar="N", help="the most cores to use (default: all)")


def apply_speed_options(args: argparse.Namespace) -> None:
    if args.threads is not None:
        segedu.set_threads(checks.integer("--threads", args.threads, 1, 1024))
    if args.backend == "numba":
        try:
            use_numba("numba")
        except ImportError as error:
            raise UsageError(in_option_names(str(error), ["backend"])) from error
