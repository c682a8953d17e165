"""``segedu vectors DIR``: the test vectors as plain files."""

import argparse
from pathlib import Path

from segedu.cli import console
from segedu.cli.parsing import Commands, UsageError
from segedu.cli.paths import check_can_make
from segedu.conformance.storage import write_vectors
from segedu.conformance.vectors import VERSION


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "vectors",
        help="write the test vectors for a port's own tests",
        description="Write every test case, and each stage of its answer, as text. No file is replaced.",
    )
    parser.add_argument("folder", metavar="DIR", help="the folder to write into; it is made if need be")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    check_can_make(Path(args.folder))
    try:
        n_cases = write_vectors(args.folder)
    except FileExistsError as error:
        raise UsageError(console.describe(error)) from error
    console.say(f"{n_cases} cases, version {VERSION} -> {args.folder}")
    return 0
