"""``segedu site [DIR]``: the manual and the lessons as a website that works offline."""

import argparse
import contextlib
import io
import sys
import tempfile
from pathlib import Path

from segedu.cli import console, extras
from segedu.cli.parsing import Commands, UsageError
from segedu.cli.paths import check_can_make
from segedu.course.lessons import CHECKOUT, TOUR
from segedu.runtime.writing import resolved, writing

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
    console.note("building the site; this takes a little while")
    with tempfile.TemporaryDirectory() as scratch:  # myst-nb leaves files beside the site
        built = Path(scratch, "site")
        build(["-q", "-c", str(clone / "tutorial"), "-d", scratch, str(clone), str(built)])
        for source in filter(Path.is_file, built.rglob("*")):
            target = folder / source.relative_to(built)
            target.parent.mkdir(parents=True, exist_ok=True)
            with writing(target) as file:
                file.write(source.read_bytes())
    console.say(f"the site -> {Path(args.folder, 'index.html')}")
    return 0


def build(arguments: list[str]) -> None:
    from sphinx.cmd.build import build_main

    with contextlib.redirect_stderr(io.StringIO()) as messages:
        status = build_main(arguments)
    print(messages.getvalue(), end="", file=sys.stderr)
    if status or "[Errno " in messages.getvalue():  # of a page that it cannot write, Sphinx only warns
        raise OSError("Sphinx could not build the site; its own message is above")


def find_clone() -> Path:
    for folder in (Path.cwd(), CHECKOUT):
        if (folder / "tutorial" / "conf.py").is_file() and (folder / "notebooks" / TOUR).is_file():
            return folder
    raise UsageError("the manual is not installed with segedu; run this command in a clone")
