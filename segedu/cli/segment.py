"""``segedu METHOD IMAGE... -o OUT``: segment images and save their pictures and labels."""

import argparse

import numpy as np

from segedu.cli import console
from segedu.cli.formats import PICTURE_FORMATS, write_picture
from segedu.cli.jobs import Job, plan_jobs
from segedu.cli.meter import Meter
from segedu.cli.methods import Settings, add_method_parsers, add_speed_options, apply_speed_options
from segedu.cli.parsing import Commands, checking_usage
from segedu.cli.paths import IMAGE_HELP
from segedu.cli.pictures import Picture, add_picture_options, chosen_picture, draw
from segedu.images import load_image
from segedu.runtime import progress
from segedu.runtime.writing import resolved, writing
from segedu.segmentation import Segmentation
from segedu.segmentation.saving import checked_format, save_labels


def register(commands: Commands) -> None:
    for method, parser in add_method_parsers(commands):
        parser.usage = "%(prog)s IMAGE... -o OUT [options]"
        parser.add_argument("images", nargs="+", metavar="IMAGE", help=IMAGE_HELP)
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
        apply_speed_options(args)
    meter, n_done = Meter(), 0
    for number, job in enumerate(jobs, 1):
        name = job.source.name
        try:
            with meter.showing(name if len(jobs) == 1 else f"{number}/{len(jobs)} {name}"):
                n_segments = carry_out(job, args, settings, picture)
        except (ValueError, OSError, MemoryError) as error:
            cause = console.describe(error)
            console.error(cause if repr(name) in cause else f"{name!r}: {cause}")
        else:
            n_done += 1
            saved = ", ".join(str(path) for path, _ in job.outputs())
            console.say(f"{name}: {console.counted(n_segments, 'segment')} -> {saved}")
    if n_done < len(jobs) > 1:
        console.say(f"{n_done} of {len(jobs)} images done")
    return 0 if n_done == len(jobs) else 1


def carry_out(job: Job, args: argparse.Namespace, settings: Settings, picture: Picture) -> int:
    """Read, segment, draw and save one image, and return its number of segments."""
    progress.report("reading", 0, 0)
    image = load_image(job.source.path)
    progress.report("segmenting", 0, 0)
    result = args.method.segment(image, settings, args.backend)
    if job.labels:
        checked_format(result, job.labels)
    progress.report("drawing", 0, 0)
    drawn = draw(result, picture, args.size)
    progress.report("saving", 0, 0)
    save(job, result, drawn)
    return result.n_segments


def save(job: Job, result: Segmentation, picture: np.ndarray) -> None:
    resolved(job.picture).parent.mkdir(parents=True, exist_ok=True)
    with writing(job.picture) as file:
        write_picture(picture, file, job.picture.suffix.lower())
        if job.labels:  # inside the block, so that a new picture never sits beside old labels
            save_labels(result, job.labels)
