"""The ``segedu`` command.

Each module in `COMMANDS` has ``register(commands)``, which adds its parsers and gives each a default
``run(args) -> exit status``. To fail, `run` raises: `UsageError` gives status 2, anything else 1.
All are imported for ``--help``, so they import numba and matplotlib only inside `run`.
"""

import argparse
import importlib
import sys
import warnings
from collections.abc import Sequence

from segedu.cli import console, process
from segedu.cli.methods import METHODS
from segedu.cli.parsing import Parser, UsageError

COMMANDS = [
    "segment",
    "compare",
    "play",
    "course",
    "assign",
    "grade",
    "worksheet",
    "slides",
    "site",
    "audit",
    "verify",
    "vectors",
    "diff",
]


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status.

    Parameters
    ----------
    argv : list of str, optional
        The words after ``segedu``. Without them, this is the process's own command: it reads
        `sys.argv`, and Ctrl-C ends the process.

    Examples
    --------
    >>> main(["--version"])  # doctest: +ELLIPSIS
    segedu ...
    0
    """
    if argv is not None:
        return run_reporting_errors(argv)
    with process.owned():
        return run_reporting_errors(sys.argv[1:])


def run_reporting_errors(argv: Sequence[str]) -> int:
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: console.note(f"warning: {message}")
            return run(argv)
    except KeyboardInterrupt:
        console.note("stopped")
        return 130
    except Exception as error:
        if sys.flags.dev_mode:  # python -X dev -m segedu
            raise
        console.error(console.describe(error))
        return 2 if isinstance(error, UsageError) else 1


def run(argv: Sequence[str]) -> int:
    try:
        args = build_parser(*argv[:1]).parse_args(argv or ["--help"])
    except SystemExit:  # help has been shown
        return 0
    return args.run(args)


def build_parser(first_word: str = "") -> Parser:
    """If the first word names a command, only that one's module is loaded."""
    parser = Parser(
        prog="segedu",
        description="Classical image segmentation.",
        epilog="Try: segedu compare -o compare.png. For a command's options: segedu COMMAND --help.",
    )
    parser.add_argument("--version", action=ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    owners = {name: name for name in COMMANDS[1:]} | {method.command: "segment" for method in METHODS}
    for name in [owners[first_word]] if first_word in owners else COMMANDS:
        importlib.import_module(f"segedu.cli.{name}").register(commands)
    return parser


class ShowVersion(argparse.Action):
    """Looks the version up only when asked, which spares every other run a slow import."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        console.say(f"segedu {version('segedu')}")
        parser.exit()
