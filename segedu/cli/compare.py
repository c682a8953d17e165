"""``segedu compare [IMAGE] -o OUT``: every method on one image, side by side."""

import argparse
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from segedu.cli import console
from segedu.cli.formats import PICTURE_FORMATS, write_picture
from segedu.cli.meter import Meter
from segedu.cli.methods import METHODS, add_speed_options, apply_speed_options
from segedu.cli.parsing import Commands, checking_usage
from segedu.cli.paths import IMAGE_HELP, SAMPLE_PREFIX, check_distinct, input_named
from segedu.cli.pictures import draw
from segedu.images import Pixels, as_pixels
from segedu.runtime import progress
from segedu.runtime.writing import check_writable, extension_of, writing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from segedu.display.marks import Panel

DOCUMENT_FORMATS = (".pdf", ".svg")


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "compare", help="draw all methods side by side", description="Draw all methods side by side."
    )
    parser.add_argument(
        "image",
        nargs="?",
        default=f"{SAMPLE_PREFIX}coffee",
        metavar="IMAGE",
        help=f"{IMAGE_HELP} (default: %(default)s)",
    )
    parser.add_argument(
        "-o", "--output", required=True, metavar="OUT", help="the figure to write: .png, .jpg, .pdf, .svg..."
    )
    add_speed_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    with checking_usage():
        source = input_named(args.image)
        check_writable(args.output)
        extension = extension_of(args.output, [*PICTURE_FORMATS, *DOCUMENT_FORMATS])
        check_distinct([source], [(args.output, "the figure")])
        apply_speed_options(args)
    meter = Meter()
    with meter.showing(source.name), warnings.catch_warnings():
        # A letter of the file's name that the font lacks is drawn as a box, which says as much.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        progress.report("reading", 0, 0)
        pixels = as_pixels(source.path)
        from segedu.display.comparison import comparison_figure

        panels = panels_for(pixels, console.printable(Path(source.name).name), args.backend, meter)
        progress.report("saving", 0, 0)
        save(comparison_figure(panels), args.output, extension)
    console.say(f"{source.name}: {len(METHODS)} methods -> {args.output}")
    return 0


def panels_for(pixels: Pixels, name: str, backend: str, meter: Meter) -> list["Panel"]:
    """The image, then each method's usual picture: segmented at full size, and drawn small."""
    from segedu.display.comparison import PANEL_SIZE, captioned

    panels = []
    for number, method in enumerate(METHODS, 1):
        meter.title = f"{number}/{len(METHODS)} {method.title}"
        progress.report("segmenting", 0, 0)
        result = method.segment(pixels, method.compared_with, backend)
        progress.report("drawing", 0, 0)
        caption = f"{console.counted(result.n_segments, 'segment')}, {method.picture.caption}"
        panels.append(captioned(method.title, caption, draw(result, method.picture, PANEL_SIZE)))
    height, width = pixels.shape[:2]
    return [captioned(name, f"{width} wide, {height} high", result.resized(PANEL_SIZE).raster), *panels]


def save(figure: "Figure", path: str, extension: str) -> None:
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    with writing(path) as file:
        if extension in DOCUMENT_FORMATS:
            figure.savefig(file, format=extension[1:], dpi="figure")
        else:
            canvas = FigureCanvasAgg(figure)
            canvas.draw()
            write_picture(np.asarray(canvas.buffer_rgba())[..., :3], file, extension)
