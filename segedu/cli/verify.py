"""``segedu verify ALGORITHM -- COMMAND...``: check a port against the reference."""

import argparse
import contextlib
import errno
import json
import signal
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from segedu.cli import console, process
from segedu.cli.meter import Meter
from segedu.cli.parsing import Commands, checking_usage
from segedu.conformance import Report, systems
from segedu.conformance.cases import ALGORITHMS, algorithm_named
from segedu.conformance.report import FAILURES
from segedu.conformance.verifier import TIMEOUT, as_port, chosen_cases, examine
from segedu.runtime import checks

if TYPE_CHECKING:
    from segedu.conformance.auditing import Audit

STATUS = {"identical": 0, "renumbered": 3, "rounding": 4, "wrong": 5, "broken": 6, "incomplete": 7}
ACCEPTABLE = ("identical", "renumbered", "rounding")


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "verify",
        help="check a port against the reference",
        usage="%(prog)s ALGORITHM [options] -- COMMAND...",
        description="Run a program on the test vectors, and say where it first departs from the reference. "
        "tutorial/verifying.md defines what the program reads and prints.",
        epilog=f"Exit status: {', '.join(f'{status} {verdict}' for verdict, status in STATUS.items())}.",
    )
    add_shared_options(parser, ALGORITHMS, TIMEOUT)
    parser.add_argument(
        "--accept", choices=ACCEPTABLE, default="identical", help="the worst verdict that exits with 0"
    )
    parser.add_argument("--no-declines", action="store_true", help="exit with 7 if any case is declined")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--replay", metavar="CASE", help="run only this saved case: its file or its folder")
    source.add_argument("--image", metavar="PHOTO", help="run only this picture, at the default parameters")
    parser.set_defaults(run=run)


def add_shared_options(parser: argparse.ArgumentParser, algorithms: tuple[str, ...], timeout: float) -> None:
    """Those that ``audit`` has too."""
    parser.add_argument("algorithm", metavar="ALGORITHM", help=", ".join(algorithms))
    parser.add_argument("command", nargs="+", metavar="COMMAND", help="the program and its arguments")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument(
        "--timeout",
        type=float,
        default=timeout,
        metavar="S",
        help="seconds for each answer (default: %(default)s)",
    )
    parser.add_argument("--no-shrink", action="store_true", help="report the failing case as it is")
    saving = parser.add_mutually_exclusive_group()
    saving.add_argument(
        "--save", metavar="DIR", help=f"where a failing case gets a new folder (default: {FAILURES})"
    )
    saving.add_argument("--no-save", action="store_true", help="write no files")


def run(args: argparse.Namespace) -> int:
    with checking_usage():
        algorithm, timeout = (
            algorithm_named(args.algorithm),
            checks.number("--timeout", args.timeout, 0.01, 10**6),
        )
        port = as_port(args.command, timeout)
        cases = chosen_cases(algorithm, args.replay, args.image)
    with Meter().showing(algorithm), ending_ports_on_signals():
        report = examine(port, cases, timeout, not (args.no_shrink or args.replay))
    status = exit_status(report, args.accept, args.no_declines)
    folder = (
        save(report, args.save or FAILURES)
        if args.save or (status and not (args.no_save or args.replay))
        else None
    )
    with reader_may_leave():
        show(report, status, folder, args)
    return status


@contextlib.contextmanager
def reader_may_leave() -> Iterator[None]:
    """Piping into ``head`` is no error, and the exit status is still the verdict."""
    try:
        yield
    except console.OutputClosed as error:
        cause = error.__cause__  # Windows calls a closed pipe an invalid argument
        if not (isinstance(cause, BrokenPipeError) or getattr(cause, "errno", None) == errno.EINVAL):
            raise


def show(report: Report, status: int, folder: Path | None, args: argparse.Namespace) -> None:
    if args.json:
        facts = report.as_dict() | {"status": status, "saved": folder and str(folder)}
        console.write(json.dumps(facts, indent=2) + "\n")
        return
    for line in str(report).splitlines():
        console.say(line)
    if status == STATUS["incomplete"] and report.verdict != "incomplete":
        console.say("With --no-declines, that is incomplete.")
    if folder:
        say_saved(folder)
        again = [
            *process.own_command(),
            "verify",
            report.algorithm,
            f"--replay={folder}",
            "--",
            *args.command,
        ]
        console.say(f"Replay: {systems.joined(again)}")


def say_saved(folder: Path) -> None:
    console.say("")
    console.say(f"Saved in {folder}: {', '.join(sorted(path.name for path in folder.iterdir()))}")


def exit_status(report: Report, accept: str, no_declines: bool) -> int:
    status = STATUS[report.verdict]
    if report.verdict in ACCEPTABLE and no_declines and report.declined:
        return STATUS["incomplete"]
    return 0 if status <= STATUS[accept] else status


def save(report: "Report | Audit", parent: str) -> Path | None:
    """The verdict still stands if the case cannot be saved."""
    try:
        return report.save(parent)
    except OSError as error:
        console.note(f"warning: the failing case was not saved: {console.describe(error)}")
        return None


@contextlib.contextmanager
def ending_ports_on_signals() -> Iterator[None]:
    """A port has a session of its own, which neither Ctrl-C nor a closing terminal reaches."""
    from segedu.mistakes.processes import kill_all

    def stop(number: int, frame: object) -> None:
        kill_all()
        process.stop(number, frame)

    numbers = [
        getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)
    ]
    before = {number: signal.getsignal(number) for number in numbers}
    if process.stop not in before.values():  # another program has called `main`, and its stack will unwind
        before = {}
    for number, handler in before.items():
        signal.signal(number, handler if handler == signal.SIG_IGN else stop)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
