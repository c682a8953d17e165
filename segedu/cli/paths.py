"""Which files a command reads, and whether it is safe to write the ones it means to."""

import argparse
import glob
import os
import unicodedata
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from segedu.cli.parsing import UsageError
from segedu.images.samples import PHOTOS, SAMPLES
from segedu.runtime.writing import FilePath, resolved

SAMPLE_PREFIX = "sample:"
IMAGE_HELP = f"an image file, or {SAMPLE_PREFIX}NAME for one of {', '.join(SAMPLES)}"


class Input(NamedTuple):
    name: str  # as typed
    path: str


class Files(argparse.Action):
    """For an argument that names files to read. Windows' shells leave ``*`` and ``?`` to the program."""

    def __call__(self, parser: object, args: argparse.Namespace, given: Any, flag: object = None) -> None:
        if isinstance(given, list):
            setattr(args, self.dest, [name for word in given for name in matches(word)])
            return
        name, *others = matches(given)
        if others:
            raise argparse.ArgumentError(self, f"{given!r} matches {len(others) + 1} files; name one")
        setattr(args, self.dest, name)


def matches(word: str) -> list[str]:
    """The files that fit a pattern, in order, or else the word itself. Brackets are plain letters."""
    path = os.path.expanduser(word)
    if not {"*", "?"} & set(word) or os.path.lexists(path):
        return [word]
    return sorted(glob.glob(path.replace("[", "[[]"))) or [word]


def input_named(name: str) -> Input:
    """A file, or a sample photo. A file whose name starts with the prefix is written ``./sample:...``."""
    if not name.startswith(SAMPLE_PREFIX):
        if name in SAMPLES and not os.path.lexists(name):
            raise UsageError(f"there is no file {name!r}; for the sample photo, write {SAMPLE_PREFIX}{name}")
        return Input(name, name)
    sample = name.removeprefix(SAMPLE_PREFIX)
    if sample not in SAMPLES:
        raise UsageError(f"there is no sample named {sample!r}; choose from {', '.join(SAMPLES)}")
    return Input(name, str(PHOTOS / f"{sample}.png"))


def check_distinct(inputs: Iterable[Input], outputs: Iterable[tuple[FilePath, str]]) -> None:
    """Refuse an output that is an input or another output. Each comes with words for what it holds."""
    originals = {identity(source.path): source.name for source in inputs}
    planned: dict[Hashable, str] = {}
    for path, contents in outputs:
        key, name = identity(path), os.fspath(path)
        if key in originals:
            raise UsageError(f"{name!r} would overwrite the input {originals[key]!r}; choose another name")
        if key in planned:
            raise UsageError(f"{planned[key]} and {contents} would both be saved as {name!r}")
        planned[key] = contents


def identity(path: FilePath) -> Hashable:
    """Equal for any two ways to reach one file, through links too, whether or not it exists yet."""
    target = resolved(path)
    try:
        status = target.stat()
    except OSError:
        return folded(str(target))
    return (status.st_dev, status.st_ino) if status.st_ino else folded(str(target))


def folded(name: str) -> str:
    """Equal for names that macOS or Windows would take to be the same."""
    return unicodedata.normalize("NFC", name).casefold()


def check_can_make(folder: Path) -> None:
    """Refuse a folder that does not exist and could not be made."""
    target = resolved(folder)
    nearest = next(path for path in (target, *target.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise UsageError(f"cannot write into {str(folder)!r}: {str(nearest)!r} is not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise UsageError(f"cannot write into {str(folder)!r}: {str(nearest)!r} is read-only")
