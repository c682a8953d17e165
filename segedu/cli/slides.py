"""``segedu slides [NOTEBOOK ...]``: slides that work offline."""

import argparse
from pathlib import Path

from segedu.cli import console, extras
from segedu.cli.parsing import Commands, UsageError
from segedu.cli.paths import Files, Input, check_can_make, check_distinct
from segedu.course.lessons import notebooks_in, originals
from segedu.runtime.writing import resolved, writing


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "slides",
        help="make slides from the lessons, or from your own notebooks",
        description="Make one page of slides from each notebook, with the outputs that it was saved with. "
        "From the whole course, also make one for each of the two lectures. "
        "A page needs no network and no other file.",
    )
    parser.add_argument(
        "notebooks",
        nargs="*",
        action=Files,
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
    from segedu.course import slides
    from segedu.course.slides.lectures import LECTURES, lessons_of

    stems = {path.stem for path in notebooks}
    lectures = [name for name in LECTURES if lessons_of(name) <= stems and name not in stems]
    pages = {name: Path(args.output, f"{name}.html") for name in [*stems, *lectures]}
    check_can_make(Path(args.output))
    check_distinct(
        [Input(str(path), str(path)) for path in notebooks],
        [(pages[path.stem], f"the slides of {str(path)!r}") for path in notebooks]
        + [(pages[name], f"the slides of {name}") for name in lectures],
    )

    def save(contents: str, source: str, page: Path) -> None:
        resolved(args.output).mkdir(parents=True, exist_ok=True)
        with writing(page) as file:
            file.write(contents.encode())
        console.say(f"{source} -> {page}")

    for path in notebooks:
        save(slides.deck(path), path.name, pages[path.stem])
    for name in lectures:
        chosen = slides.lecture_slides(name, notebooks)
        save(slides.page(name, chosen), f"{len(chosen)} slides from those lessons", pages[name])
    return 0


def notebooks_named(name: str | Path) -> list[Path]:
    path = resolved(name)
    found = [path] if path.is_file() else notebooks_in(path)
    if not found:
        raise UsageError(f"there is no notebook {'in' if path.is_dir() else 'named'} {str(name)!r}")
    return found
