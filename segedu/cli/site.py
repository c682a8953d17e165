"""``segedu site [DIR]``: the manual and the lessons as a website that works offline."""

import argparse
import shutil
import tempfile
from pathlib import Path

from segedu.cli import console, extras
from segedu.cli.parsing import Commands, UsageError
from segedu.cli.paths import check_can_make
from segedu.course.lessons import CHECKOUT, TOUR
from segedu.runtime.writing import resolved

MARK = Path("tutorial", "index.html")  # only an earlier site has this


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "site",
        help="build the manual and the lessons into a website",
        description="Build a website that needs no server and no network. Run this in a clone of segedu.",
    )
    parser.add_argument(
        "folder",
        nargs="?",
        default="segedu-site",
        metavar="DIR",
        help="where to build (default: %(default)s)",
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    extras.require("site", "building the site")
    clone, folder = find_clone(), resolved(args.folder)
    check_can_make(folder)
    if any(folder.glob("*")) and not (folder / MARK).is_file():
        raise UsageError(f"{args.folder!r} holds other files; choose a new or empty folder")
    from sphinx.cmd.build import build_main

    console.note("building the site; this takes a little while")
    with tempfile.TemporaryDirectory() as scratch:  # myst-nb leaves files beside the site
        built = Path(scratch, "site")
        if build_main(["-q", "-c", str(clone / "tutorial"), "-d", scratch, str(clone), str(built)]):
            raise OSError("Sphinx could not build the site; its own message is above")
        shutil.copytree(built, folder, dirs_exist_ok=True)
    console.say(f"the site -> {Path(args.folder, 'index.html')}")
    return 0


def find_clone() -> Path:
    for folder in (Path.cwd(), CHECKOUT):
        if (folder / "tutorial" / "conf.py").is_file() and (folder / "notebooks" / TOUR).is_file():
            return folder
    raise UsageError("the manual is not installed with segedu; run this command in a clone")
