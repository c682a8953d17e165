"""``segedu play METHOD IMAGE -o OUT``: save a step-by-step player."""

import argparse
import math
from pathlib import Path

from segedu.cli import console
from segedu.cli.meter import Meter
from segedu.cli.methods import add_method_parsers
from segedu.cli.options import in_option_names
from segedu.cli.parsing import Commands, checking_usage
from segedu.cli.paths import IMAGE_HELP, Files, check_distinct, input_named
from segedu.cli.reading import as_read, check_reading_options, other_inputs, read
from segedu.display.film import MAX_STEPS
from segedu.display.player import FORMATS, MAX_PIXELS, USUAL_PIXELS, play
from segedu.runtime import checks, progress
from segedu.runtime.writing import check_writable, extension_of


def register(commands: Commands) -> None:
    summary = "save a page or a GIF that steps through a method"
    methods = commands.add_parser("play", help=summary, description=f"S{summary[1:]}.").add_subparsers(
        title="methods", metavar="METHOD", required=True
    )
    for _, parser in add_method_parsers(methods):
        parser.usage = "%(prog)s IMAGE -o OUT [options]"
        parser.add_argument("image", action=Files, metavar="IMAGE", help=IMAGE_HELP)
        parser.add_argument(
            "-o", "--output", required=True, metavar="OUT", help="a .html player, a .gif, or a .png filmstrip"
        )
        parser.add_argument(
            "--max-pixels",
            type=int,
            default=USUAL_PIXELS,
            metavar="N",
            help=f"reduce a larger image to this many pixels, up to {MAX_PIXELS} (default: %(default)s)",
        )
        parser.add_argument(
            "--max-steps",
            type=int,
            metavar="N",
            help=f"show about this many steps at most, up to {MAX_STEPS}",
        )
        parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    with checking_usage():
        source, settings = input_named(args.image), args.method.settings(args)
        checks.integer("--max-pixels", args.max_pixels, 1, MAX_PIXELS)
        if args.max_steps is not None:
            checks.integer("--max-steps", args.max_steps, 2, MAX_STEPS)
        check_writable(args.output)
        extension_of(args.output, FORMATS)
        check_reading_options(args)
        check_distinct([source, *other_inputs(args)], [(args.output, "the player")])
    title = f"{args.method.title}: {console.printable(Path(source.name).name)}"
    with Meter().showing(source.name):
        image = read(source, args)
        progress.report("segmenting", 0, 0)
        limits = {"max_pixels": args.max_pixels, "max_steps": args.max_steps}
        try:
            player = play(args.method.function, image, title=title, **limits, **settings)
        except ValueError as error:
            raise ValueError(in_option_names(str(error), args.method.parameters)) from error
        progress.report("saving", 0, 0)
        player.save(args.output)
    if math.prod(image.shape) > args.max_pixels:
        console.note(player.notes[0])
    console.say(f"{as_read(source, image)}: {console.counted(len(player), 'step')} -> {args.output}")
    return 0
