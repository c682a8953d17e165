"""The options that say how to read an image, and the words that say how it was read."""

import argparse
import re

from segedu.cli.options import in_option_names
from segedu.cli.paths import Input
from segedu.images import Raster, read_raster
from segedu.images.bands import LIMIT, checked_range
from segedu.runtime import checks, progress

ADVICE = {  # for a caller in Python, and for a user of the command
    r"segedu\.load_image\(path, page=0\) or ": "",
    r"give it a range": "use --range in place of --white",
    r"but white is": "but --white is",
}


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the image")
    group.add_argument(
        "--mask", metavar="FILE", help="segment only where this picture is white, or not clear"
    )
    group.add_argument("--page", type=int, metavar="N", help="which page of a stack, counted from 0")
    group.add_argument(
        "--white", type=float, metavar="X", help="the value of white (default: by the number of bits in use)"
    )
    group.add_argument(
        "--measurements", action="store_true", help="read the values as numbers, not as colors"
    )
    group.add_argument(
        "--range",
        type=float,
        nargs=2,
        metavar=("LOW", "HIGH"),
        help="read measurements, and scale them by this range (default: their own)",
    )


def check_reading_options(args: argparse.Namespace) -> None:
    if args.page is not None:
        checks.integer("--page", args.page, 0)
    if args.range is not None:
        try:
            checked_range(args.range)
        except ValueError as error:
            raise ValueError(str(error).replace("value_range", "--range")) from error
    if args.white is not None:
        checks.number("--white", args.white, 1 / LIMIT, LIMIT)
        if args.range or args.measurements:
            raise ValueError("--white is for pictures; leave it out with --range or --measurements")


def other_inputs(args: argparse.Namespace) -> list[Input]:
    """The files that are read beside the images."""
    return [Input(name, name) for name in (args.mask, getattr(args, "markers", None)) if name is not None]


def read(source: Input, args: argparse.Namespace) -> Raster:
    progress.report("reading", 0, 0)
    try:
        return read_raster(
            source.path,
            mask=args.mask,
            page=args.page,
            white=args.white,
            value_range=args.range,
            as_measurements=args.measurements,
        )
    except ValueError as error:
        message = in_option_names(str(error), ["mask"])
        for python, command in ADVICE.items():
            message = re.sub(python, command, message)
        raise ValueError(message) from error


def as_read(source: Input, image: Raster) -> str:
    """The image's name, with whatever was not plain about it: ``cells.tif (12-bit)``."""
    return f"{source.name} ({', '.join(image.notes)})" if image.notes else source.name
