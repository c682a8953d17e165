"""``segedu assign EXERCISE... -o homework.ipynb``: a notebook to hand out."""

import argparse
import os
from pathlib import Path

from segedu.cli import console, extras
from segedu.cli.course import add_colab_option
from segedu.cli.parsing import Commands, UsageError, checking_usage
from segedu.course.colab import with_install_cell
from segedu.runtime import checks
from segedu.runtime.random import MASK
from segedu.runtime.writing import check_writable, resolved, writing


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "assign",
        help="make a homework notebook from chosen exercises",
        description="Make a notebook of starters and checks, with no solutions. Grade it with segedu grade.",
    )
    parser.add_argument(
        "exercises", nargs="+", metavar="EXERCISE", help="a name, or NAME=POINTS (default: 1)"
    )
    parser.add_argument(
        "-o", "--output", default="homework.ipynb", metavar="OUT", help="(default: %(default)s)"
    )
    parser.add_argument("--title", default="Homework", help="the notebook's heading")
    parser.add_argument(
        "--nbgrader", action="store_true", help="add hidden tests, for nbgrader's source folder"
    )
    parser.add_argument("--force", action="store_true", help="replace OUT if it exists")
    add_colab_option(parser, "make it for Google Colab")
    add_shared_options(parser)
    parser.set_defaults(run=run)


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--from", dest="own", type=resolved, metavar="FILE.py", help="exercises of your own")
    parser.add_argument(
        "--seed", type=int, default=1, metavar="N", help="fixes the unseen inputs (default: 1)"
    )


def run(args: argparse.Namespace) -> int:
    extras.require("notebooks", "making an assignment")
    import nbformat

    from segedu.course.exercises.own import read_own
    from segedu.course.homework import assignment

    with checking_usage():
        checks.integer("--seed", args.seed, 1, MASK)
        check_writable(args.output)
        tasks = assignment.chosen(args.exercises, read_own(args.own) if args.own else {})
    if Path(args.output).suffix != ".ipynb":
        raise UsageError(f"-o must end in .ipynb, as {args.output!r} does not")
    if (
        os.path.lexists(resolved(args.output)) and not args.force
    ):  # it may hold the teacher's own words by now
        raise UsageError(f"{args.output!r} exists; choose another name, or add --force")
    notebook = assignment.make(tasks, args.title, args.seed if args.nbgrader else None)
    contents = f"{nbformat.writes(notebook)}\n".encode()
    with writing(args.output) as file:
        file.write(with_install_cell(contents, args.colab) if args.colab else contents)
    points = sum(task.points for task in tasks)
    console.say(f"{console.counted(len(tasks), 'exercise')}, worth {points:g} -> {args.output}")
    return 0
