"""From the images, ``-o``, ``--labels`` and ``--table`` to the name of every file that will be written."""

import argparse
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from segedu.cli.formats import PICTURE_FORMATS, WITH_ALPHA
from segedu.cli.parsing import UsageError
from segedu.cli.paths import Input, check_can_make, check_distinct, folded, input_named
from segedu.cli.reading import other_inputs
from segedu.runtime.writing import check_writable, extension_of, resolved
from segedu.segmentation.saving import LABEL_FORMATS


class Job(NamedTuple):
    source: Input
    picture: Path
    labels: Path | None
    table: Path | None

    def outputs(self) -> list[tuple[Path, str]]:
        named = [(self.picture, "picture"), (self.labels, "labels"), (self.table, "table")]
        return [(path, f"the {what} of {self.source.name!r}") for path, what in named if path]


def plan_jobs(args: argparse.Namespace) -> list[Job]:
    """A job for each image. Whatever can be seen to be wrong with the outputs is refused now."""
    inputs = [input_named(name) for name in dict.fromkeys(args.images)]
    folder = output_folder(args.output, len(args.images))
    if folder:
        ending = f"-{args.method.command}.{args.format or 'png'}"
        pictures = [folder / (stem + ending) for stem in stems_of(inputs)]
    else:
        pictures = [single_picture(args.output, args.format)]
    if args.cut_out is not None and pictures[0].suffix.lower() not in WITH_ALPHA:
        raise UsageError(f"--cut-out needs a format with clear pixels: {', '.join(WITH_ALPHA)}")
    jobs = [
        Job(
            source,
            picture,
            companion("labels", args.labels, LABEL_FORMATS, picture, len(inputs)),
            companion("table", args.table, [".csv"], picture, len(inputs)),
        )
        for source, picture in zip(inputs, pictures, strict=True)
    ]
    outputs = [output for job in jobs for output in job.outputs()]
    check_distinct([*inputs, *other_inputs(args)], outputs)
    new_folder = resolved(folder) if folder and not resolved(folder).exists() else None
    for path, _ in outputs:
        if resolved(path).parent != new_folder:
            check_writable(path)
    return jobs


def output_folder(output: str, n_images: int) -> Path | None:
    """The folder that ``-o`` names, or None if it names a file."""
    if not output:
        raise UsageError("-o is empty; give it a file name or a folder")
    folder = Path(output)
    if not output.endswith(("/", os.sep)) and not resolved(folder).is_dir():
        if n_images == 1:
            return None
        if folder.suffix.lower() in PICTURE_FORMATS:
            raise UsageError(f"{n_images} images cannot all be saved as {output!r}; give -o a folder")
    check_can_make(folder)
    return folder


def single_picture(output: str, wanted_format: str | None) -> Path:
    path = Path(output)
    if not path.suffix:
        raise UsageError(f"-o {output!r} needs an extension such as .png, or a final / to make it a folder")
    extension = extension_of(path, PICTURE_FORMATS)
    if wanted_format and PICTURE_FORMATS[f".{wanted_format}"] != PICTURE_FORMATS[extension]:
        raise UsageError(f"--format {wanted_format} contradicts -o {output!r}; leave --format out")
    return path


def stems_of(inputs: list[Input]) -> list[str]:
    """Each file's name without its extension, or with it where that tells a.jpg from a.png."""
    paths = [Path(source.path) for source in inputs]
    uses = Counter(folded(path.stem) for path in paths)
    return [path.stem if uses[folded(path.stem)] == 1 else path.name for path in paths]


def companion(
    what: str, given: str | None, formats: Sequence[str], picture: Path, n_images: int
) -> Path | None:
    """Where the option `what` leads: to the file it names or, given only a format, beside the picture."""
    if given is None:
        return None
    extension = "." + given.lower().removeprefix(".")
    if extension in formats:
        return picture.with_name(f"{picture.stem}-{what}{extension}")
    if n_images > 1:
        choices = " or ".join(", ".join(formats).replace(".", "").rsplit(", ", 1))
        raise UsageError(f"with several images, --{what} takes {choices}, not {given!r}")
    extension_of(given, formats)
    return Path(given)
