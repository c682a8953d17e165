"""The choice of picture."""

import argparse
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from segedu.cli.options import flag_of
from segedu.cli.parsing import UsageError
from segedu.runtime import checks
from segedu.segmentation import Segmentation
from segedu.segmentation.palette import as_color, checkered


class Picture(NamedTuple):
    name: str  # a method of `Segmentation`
    settings: dict[str, Any]  # its keyword arguments
    caption: str = ""


OVERLAY = Picture("overlay", {}, "boundaries")
MEAN_COLORS = Picture("mean_colors", {}, "mean colors")
LARGEST = Picture("largest", {"n": 40}, "the largest in color")


def add_picture_options(parser: argparse.ArgumentParser, default: Picture) -> None:
    shown = " ".join([flag_of(default.name), *map(str, default.settings.values())])
    group = parser.add_argument_group(f"picture (default: {shown})")
    one = group.add_mutually_exclusive_group()
    one.add_argument("--overlay", action="store_true", help="the boundaries, drawn on the image")
    one.add_argument("--mean-colors", action="store_true", help="each segment in its mean color")
    one.add_argument("--largest", type=int, metavar="N", help="the N largest segments in bright colors")
    chosen: dict[str, Any] = {"type": label_list, "metavar": "LABELS"}
    one.add_argument("--highlight", **chosen, help="segments such as 3 or 3,7,8, with the rest dimmed")
    one.add_argument("--cut-out", **chosen, help="segments such as 3 or 3,7,8, with the rest clear")
    group.add_argument("--color", help='of the lines of --overlay or --highlight: a name or "#rrggbb"')
    group.add_argument(
        "--size",
        type=int,
        metavar="N",
        help="pixels along the longer side, so that lines show on a huge or tiny image (default: unchanged)",
    )


def label_list(text: str) -> list[int]:
    """Commas, because after a space the next word may be an image."""
    try:
        labels = [int(word) for word in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"write labels as 3 or 3,7,8, not {text!r}") from None
    if min(labels) < 0:
        raise argparse.ArgumentTypeError(f"labels start at 0, so there is no {min(labels)}")
    return labels


def chosen_picture(args: argparse.Namespace) -> Picture:
    """What the options ask for, checked as far as it can be without an image."""
    name, settings = args.method.picture.name, dict(args.method.picture.settings)
    if args.overlay or args.mean_colors:
        name, settings = "overlay" if args.overlay else "mean_colors", {}
    elif args.largest is not None:
        name, settings = "largest", {"n": checks.integer("--largest", args.largest, 1)}
    elif args.highlight is not None:
        name, settings = "highlight", {"label": args.highlight}
    elif args.cut_out is not None:
        name, settings = "cut_out", {"labels": args.cut_out}
    if name == "mean_colors" and "space" in args:
        settings["space"] = args.space  # so that the colors are the centers that k-means found
    if args.color is not None:
        if name not in ("overlay", "highlight"):
            raise UsageError("--color is for lines; add --overlay or --highlight")
        settings["color"] = checked_color(args.color)
    if args.size is not None:
        checks.integer("--size", args.size, 1, 8192)
    return Picture(name, settings)


def checked_color(color: str) -> str:
    try:
        as_color(color)
    except ValueError:
        raise UsageError(f'--color must be a name such as red, or "#rrggbb", not {color!r}') from None
    return color


def draw(result: Segmentation, picture: Picture, size: int | None = None) -> np.ndarray:
    """The picture, `size` pixels along its longer side if that is given."""
    chosen = picture.settings.get("label") or picture.settings.get("labels")
    if chosen:
        checks.integer(flag_of(picture.name), max(chosen), 0, result.n_segments - 1)
    if size is None:
        return getattr(result, picture.name)(**picture.settings)
    small = result.resized(size)
    # Lines are drawn after shrinking, or they would fade away.
    if picture.name == "overlay":
        return draw(small, picture)
    if picture.name == "highlight":
        is_chosen = fitted(np.isin(result.labels, picture.settings["label"]), small, Image.Resampling.NEAREST)
        settings: dict[str, Any] = picture.settings | {"label": np.unique(small.labels[is_chosen])}
        return small.highlight(**settings)
    # The others depend on the true labels, sizes and means, which resizing changes.
    smoothing = Image.Resampling.BOX if size < max(result.labels.shape) else Image.Resampling.NEAREST
    if picture.name == "cut_out" or result.raster.mask is None:
        return fitted(draw(result, picture), small, smoothing)
    # Pillow leaves clear pixels out of an average, which keeps the checkerboard out of the segments.
    opaque_inside = np.dstack([draw(result, picture), result.raster.mask * np.uint8(255)])
    return checkered(fitted(opaque_inside, small, smoothing)[..., :3].copy(), small.raster.mask)


def fitted(pixels: np.ndarray, small: Segmentation, smoothing: Image.Resampling) -> np.ndarray:
    height, width = small.labels.shape
    return np.asarray(Image.fromarray(pixels).resize((width, height), smoothing))
