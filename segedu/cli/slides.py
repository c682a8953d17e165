"""``segedu slides [NOTEBOOK ...]``: slides that work offline."""

import argparse
from pathlib import Path

from segedu.cli import console, extras
from segedu.cli.parsing import Commands, UsageError
from segedu.cli.paths import Input, check_can_make, check_distinct
from segedu.course.lessons import notebooks_in, originals
from segedu.runtime.writing import resolved, writing


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "slides",
        help="make slides from the lessons, or from your own notebooks",
        description="Make one page of slides from each notebook, with the outputs that it was saved with. "
        "A page needs no network and no other file.",
    )
    parser.add_argument(
        "notebooks",
        nargs="*",
        metavar="NOTEBOOK",
        help="a notebook or a folder of them (default: the lessons)",
    )
    parser.add_argument(
        "-o", "--output", default="segedu-slides", metavar="DIR", help="where to save (default: %(default)s)"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    extras.require("site", "making slides")
    notebooks = [path for name in args.notebooks or [originals()] for path in notebooks_named(name)]
    pages = [Path(args.output, f"{path.stem}.html") for path in notebooks]
    check_can_make(Path(args.output))
    check_distinct(
        [Input(str(path), str(path)) for path in notebooks],
        [(page, f"the slides of {str(path)!r}") for page, path in zip(pages, notebooks, strict=True)],
    )
    from segedu.course.slides import deck

    for path, page in zip(notebooks, pages, strict=True):
        contents = deck(path).encode()
        resolved(args.output).mkdir(parents=True, exist_ok=True)
        with writing(page) as file:
            file.write(contents)
        console.say(f"{path.name} -> {page}")
    return 0


def notebooks_named(name: str | Path) -> list[Path]:
    path = resolved(name)
    found = [path] if path.is_file() else notebooks_in(path)
    if not found:
        raise UsageError(f"there is no notebook {'in' if path.is_dir() else 'named'} {str(name)!r}")
    return found
