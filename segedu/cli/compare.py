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
from segedu.cli.paths import IMAGE_HELP, SAMPLE_PREFIX, Files, check_distinct, input_named
from segedu.cli.pictures import LARGEST, MEAN_COLORS, OVERLAY, Picture, draw
from segedu.cli.reading import add_reading_options, as_read, check_reading_options, other_inputs, read
from segedu.images import Raster, to_8bit
from segedu.runtime import progress
from segedu.runtime.writing import check_writable, extension_of, writing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from segedu.display.marks import Panel

DOCUMENT_FORMATS = (".pdf", ".svg")
LONGEST_CAPTION = 40  # letters, under the narrowest panel


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "compare", help="draw all methods side by side", description="Draw all methods side by side."
    )
    parser.add_argument(
        "image",
        nargs="?",
        default=f"{SAMPLE_PREFIX}coffee",
        action=Files,
        metavar="IMAGE",
        help=f"{IMAGE_HELP} (default: %(default)s)",
    )
    parser.add_argument(
        "-o", "--output", required=True, metavar="OUT", help="the figure to write: .png, .jpg, .pdf, .svg..."
    )
    add_reading_options(parser)
    add_speed_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    with checking_usage():
        source = input_named(args.image)
        check_writable(args.output)
        extension = extension_of(args.output, [*PICTURE_FORMATS, *DOCUMENT_FORMATS])
        check_reading_options(args)
        check_distinct([source, *other_inputs(args)], [(args.output, "the figure")])
        apply_speed_options(args)
    meter = Meter()
    with meter.showing(source.name), warnings.catch_warnings():
        # A letter of the file's name that the font lacks is drawn as a box, which says as much.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        image = read(source, args)
        from segedu.display.comparison import comparison_figure

        panels = panels_for(image, console.printable(Path(source.name).name), args.backend, meter)
        progress.report("saving", 0, 0)
        save(comparison_figure(panels), args.output, extension)
    console.say(f"{as_read(source, image)}: {len(METHODS)} methods -> {args.output}")
    return 0


def panels_for(image: Raster, name: str, backend: str, meter: Meter) -> list["Panel"]:
    """The image, then each method's usual picture: segmented at full size, and drawn small."""
    from segedu.display.comparison import PANEL_SIZE, captioned

    panels = []
    for number, method in enumerate(METHODS, 1):
        meter.title = f"{number}/{len(METHODS)} {method.title}"
        progress.report("segmenting", 0, 0)
        result = method.segment(image, method.compared_with(image), backend)
        progress.report("drawing", 0, 0)
        picture = clearest(method.picture, image)
        caption = f"{console.counted(result.n_segments, 'segment')}, {picture.caption}"
        panels.append(captioned(method.title, caption, draw(result, picture, PANEL_SIZE)))
    return [captioned(name, description(image), result.resized(PANEL_SIZE).raster), *panels]


def clearest(usual: Picture, image: Raster) -> Picture:
    """A method's usual picture, unless that would hide its segments on this image."""
    if usual == MEAN_COLORS and image.levels.shape[2] > 3:  # they may differ only in bands that are not shown
        return LARGEST
    if usual == OVERLAY and (to_8bit(image.inside(image.picture)[::7]).min(axis=1) > 230).mean() > 0.2:
        return usual._replace(settings={"color": "dodgerblue"})  # yellow is lost on white
    return usual


def description(image: Raster) -> str:
    """The image's size and how it was read. If there is no room for both, the second matters more."""
    height, width = image.shape
    notes = [*image.notes, *["first 3 shown"] * (image.levels.shape[2] > 3)]
    whole = ", ".join([f"{width} wide", f"{height} high", *notes])
    return whole if len(whole) <= LONGEST_CAPTION * (1 if height > width else 1.5) else ", ".join(notes)


def save(figure: "Figure", path: str, extension: str) -> None:
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    with writing(path) as file:
        if extension in DOCUMENT_FORMATS:
            figure.savefig(file, format=extension[1:], dpi="figure")
        else:
            canvas = FigureCanvasAgg(figure)
            canvas.draw()
            write_picture(np.asarray(canvas.buffer_rgba())[..., :3], file, extension)
