"""``segedu METHOD IMAGE... -o OUT``: segment images and save their pictures, labels and tables."""

import argparse
from contextlib import ExitStack

import numpy as np

from segedu.cli import console
from segedu.cli.formats import PICTURE_FORMATS, write_picture
from segedu.cli.jobs import Job, plan_jobs
from segedu.cli.meter import Meter
from segedu.cli.methods import Settings, add_method_parsers, add_speed_options, apply_speed_options
from segedu.cli.parsing import Commands, checking_usage
from segedu.cli.paths import IMAGE_HELP, Files
from segedu.cli.pictures import Picture, add_picture_options, chosen_picture, draw
from segedu.cli.reading import as_read, check_reading_options, read
from segedu.runtime import progress
from segedu.runtime.writing import resolved, writing
from segedu.segmentation import Segmentation
from segedu.segmentation.saving import checked_format, save_labels, write_table

LONGEST_LEGEND = 12  # colors; more would bury the line of output, and --table has them all


def register(commands: Commands) -> None:
    for method, parser in add_method_parsers(commands):
        parser.usage = "%(prog)s IMAGE... -o OUT [options]"
        parser.add_argument("images", nargs="+", action=Files, metavar="IMAGE", help=IMAGE_HELP)
        parser.add_argument(
            "-o",
            "--output",
            required=True,
            metavar="OUT",
            help=f"the picture to write, or a folder in which each image gets NAME-{method.command}.png",
        )
        parser.add_argument(
            "--labels",
            metavar="FILE",
            help="also save the labels, in a .npy, .csv or 16-bit .png file; "
            "just npy, csv or png saves them beside each picture",
        )
        parser.add_argument(
            "--table",
            metavar="FILE",
            help="also save each segment's size, place and mean, in a .csv file; "
            "just csv saves it beside each picture",
        )
        parser.add_argument(
            "--format",
            choices=[extension[1:] for extension in PICTURE_FORMATS],
            metavar="EXT",
            help="for pictures in a folder: %(choices)s (default: png)",
        )
        add_picture_options(parser, method.picture)
        add_speed_options(parser)
        parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    with checking_usage():
        settings, picture, jobs = args.method.settings(args), chosen_picture(args), plan_jobs(args)
        check_reading_options(args)
        apply_speed_options(args)
    meter, n_done = Meter(), 0
    for number, job in enumerate(jobs, 1):
        name = job.source.name
        try:
            with meter.showing(name if len(jobs) == 1 else f"{number}/{len(jobs)} {name}"):
                summary = carry_out(job, args, settings, picture)
        except (ValueError, OSError, MemoryError) as error:
            cause = console.describe(error)
            console.error(cause if repr(name) in cause else f"{name!r}: {cause}")
        else:
            n_done += 1
            saved = ", ".join(str(path) for path, _ in job.outputs())
            console.say(f"{summary} -> {saved}")
    if n_done < len(jobs) > 1:
        console.say(f"{n_done} of {len(jobs)} images done")
    return 0 if n_done == len(jobs) else 1


def carry_out(job: Job, args: argparse.Namespace, settings: Settings, picture: Picture) -> str:
    """Read, segment, draw and save one image, and say how it was read and what was found."""
    image = read(job.source, args)
    progress.report("segmenting", 0, 0)
    result = args.method.segment(image, settings, args.backend)
    if job.labels:
        checked_format(result, job.labels)
    progress.report("drawing", 0, 0)
    drawn = draw(result, picture, args.size)
    progress.report("saving", 0, 0)
    save(job, result, drawn)
    return f"{as_read(job.source, image)}: {console.counted(result.n_segments, 'segment')}{legend(result)}"


def legend(result: Segmentation) -> str:
    """Which segment grew from which color of paint."""
    colors = getattr(result, "marker_colors", [])
    entries = [f"{label} is {color}" for label, color in enumerate(colors) if color]
    return f" ({', '.join(entries)})" if 0 < len(entries) <= LONGEST_LEGEND else ""


def save(job: Job, result: Segmentation, picture: np.ndarray) -> None:
    """No file is kept until all are written, so that a new picture never sits beside old labels."""
    resolved(job.picture).parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as drafts:
        write_picture(picture, file := drafts.enter_context(writing(job.picture)), job.picture.suffix.lower())
        file.flush()  # a full disk shows now, not while the files are being kept
        if job.table:
            write_table(result.table(), file := drafts.enter_context(writing(job.table)))
            file.flush()
        if job.labels:
            save_labels(result, job.labels)
