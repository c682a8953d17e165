"""``segedu site [DIR]``: the manual and the lessons as a website, where exercises run in the browser."""

import argparse
import contextlib
import io
import json
import re
import sys
import tempfile
from pathlib import Path

from segedu.cli import console, extras
from segedu.cli.parsing import Commands, UsageError
from segedu.cli.paths import check_can_make
from segedu.course import site
from segedu.course.lessons import CHECKOUT, TOUR
from segedu.runtime.writing import resolved, writing

STYLE = Path("_static", "segedu.css")  # only an earlier site has this
FOR_TEACHERS = ("BEGIN HIDDEN TESTS", "BEGIN SOLUTION")  # nbgrader's marks


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "site",
        help="build the manual and the lessons into a website",
        description="Build a website that reads from disk. From any web server, its exercises run in the "
        "browser too. Run this in a clone of segedu, unless you give --assignment.",
    )
    parser.add_argument(
        "folder",
        nargs="?",
        default="segedu-site",
        metavar="DIR",
        help="where to build (default: %(default)s)",
    )
    parser.add_argument(
        "--assignment", metavar="NOTEBOOK", help="publish just this notebook, with no lessons or solutions"
    )
    parser.add_argument("--no-editors", action="store_true", help="build a site to read; fetch nothing")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    extras.require("site", "building the site")
    folder = resolved(args.folder)
    front_page, options = one_notebook(resolved(args.assignment)) if args.assignment else the_course()
    check_can_make(folder)
    if any(folder.glob("*")) and not ((folder / STYLE).is_file() and (folder / front_page).is_file()):
        raise UsageError(f"{args.folder!r} holds other files; choose a new or empty folder")
    console.note("building the site; this takes a little while")
    with tempfile.TemporaryDirectory() as scratch:  # myst-nb leaves files beside the site
        built = Path(scratch, "site")
        editors = [] if args.no_editors else with_editors(Path(scratch, "static"))
        build(["-q", "-d", scratch, *editors, *options, str(built)])
        for source in filter(Path.is_file, built.rglob("*")):
            target = folder / source.relative_to(built)
            target.parent.mkdir(parents=True, exist_ok=True)
            with writing(target) as file:
                file.write(source.read_bytes())
    console.say(f"the site -> {Path(args.folder, 'index.html')}")
    return 0


def the_course() -> tuple[str, list[str]]:
    """The front page, and Sphinx's options."""
    clone = find_clone()
    return "tutorial/index.html", ["-c", str(clone / "tutorial"), str(clone)]


def one_notebook(path: Path) -> tuple[str, list[str]]:
    try:
        code = "".join("".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"])
    except (FileNotFoundError, IsADirectoryError, ValueError, LookupError, TypeError):
        code = ""
    if not code or path.suffix != ".ipynb":
        raise UsageError(f"{path.name!r} is not a notebook; make one with segedu assign")
    if any(mark in code for mark in FOR_TEACHERS):
        raise UsageError(f"{path.name!r} holds hidden tests or solutions; publish the students' version")
    pattern = re.sub(r"[][*?,]", "?", path.name)  # these mean something to Sphinx
    settings = [f"-Droot_doc={path.stem}", f"-Dinclude_patterns={pattern}"]
    return f"{path.stem}.html", ["-c", str(Path(site.__file__).parent), *settings, str(path.parent)]


def with_editors(static: Path) -> list[str]:
    """Sphinx's option for the editors. Without them the site is still good to read."""
    from segedu.course.site.bundling import Unavailable, bundle

    try:
        bundle(static / "editors")
    except (Unavailable, OSError) as error:
        console.note(f"the exercises will have no editors, because {error}")
        return []
    return [f"-Deditors={static}"]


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
