"""``segedu course [DIR]``: copy the lessons, and open them in JupyterLab."""

import argparse
from pathlib import Path

from segedu.cli import console, extras
from segedu.cli.parsing import Commands, checking_usage
from segedu.cli.paths import check_can_make
from segedu.course.colab import checked_source
from segedu.course.lessons import TOUR, Copied, copy_course
from segedu.runtime import checks
from segedu.runtime.writing import resolved

USUAL_FOLDER, COLAB_FOLDER = "segedu-course", "segedu-colab"


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "course",
        help="copy the lessons to a folder and open them in JupyterLab",
        description="Copy the lessons and solutions, and open the tour in JupyterLab. "
        "Run it again to carry on: it adds missing files, and never replaces one.",
    )
    parser.add_argument(
        "folder",
        nargs="?",
        metavar="DIR",
        help=f"your folder (default: {USUAL_FOLDER}, or the current folder if it holds the tour)",
    )
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    add_colab_option(parser, f"only make copies for Google Colab (default DIR: {COLAB_FOLDER})")
    parser.add_argument("--no-browser", action="store_true", help="only print JupyterLab's address")
    parser.add_argument("--port", type=int, metavar="N", help="JupyterLab's port (default: a free one)")
    parser.add_argument(
        "--allow-root", action="store_true", help="let JupyterLab run as root, in a container"
    )
    parser.set_defaults(run=run)


def add_colab_option(parser: argparse.ArgumentParser, purpose: str) -> None:
    def source(given: str) -> str:
        with checking_usage():
            return checked_source(given)

    how = "; the first cell installs segedu from this wheel or git address"
    parser.add_argument("--colab", type=source, metavar="SOURCE", help=purpose + how)


def run(args: argparse.Namespace) -> int:
    if args.colab:
        folder = resolved(args.folder or COLAB_FOLDER)
        check_can_make(folder)
        report(copied := copy_course(folder, args.colab), folder)
        if any(name.suffix == ".ipynb" for name in copied.kept):
            console.note("warning: a notebook that was kept may not install from this address")
        return 0
    # A second course inside the first would look to a student as if their work were lost.
    folder = resolved(args.folder or ("." if Path(TOUR).exists() else USUAL_FOLDER))
    check_can_make(folder)
    options = ["--no-browser"] if args.no_browser else []
    options += ["--allow-root"] if args.allow_root else []
    if args.port is not None:
        with checking_usage():
            options.append(f"--port={checks.integer('--port', args.port, 1, 65535)}")
    if not args.copy_only:
        extras.require("notebooks", "opening JupyterLab", ", or add --copy-only")
    report(copy_course(folder), folder)
    if not args.copy_only:
        from segedu.course.lab import open_lab

        console.say("Starting JupyterLab. To stop, save your work and press Ctrl-C here.")
        try:
            open_lab(folder, options)
        except SystemExit as stopped:
            if stopped.code:
                raise OSError("JupyterLab could not start; its own message is above") from stopped
    return 0


def report(copied: Copied, folder: Path) -> None:
    for name in copied.kept:
        console.say(f"kept your {name}")
    if copied.kept or copied.unchanged:
        for name in copied.added:
            console.say(f"added {name}")
    added = console.counted(len(copied.added), "file")
    console.say(f"{added} copied, {len(copied.kept)} kept, {len(copied.unchanged)} unchanged -> {folder}")
    if copied.kept:
        console.say("For a fresh copy of a file, rename yours and run this again.")
