"""``segedu audit ALGORITHM -- COMMAND...``: check existing code against the papers."""

import argparse
import json

from segedu.cli import console
from segedu.cli.meter import Meter
from segedu.cli.parsing import Commands, checking_usage
from segedu.cli.verify import STATUS as VERIFY_STATUS
from segedu.cli.verify import add_shared_options, ending_ports_on_signals, reader_may_leave, save, say_saved
from segedu.conformance.auditing.auditor import EXAMINERS, TIMEOUT, as_subject, auditable, examine
from segedu.conformance.report import FAILURES
from segedu.runtime import checks

STATUS = {"sound": 0, "wrong": VERIFY_STATUS["wrong"], "cannot tell": VERIFY_STATUS["incomplete"]}


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "audit",
        help="check that existing code follows the papers",
        usage="%(prog)s ALGORITHM [options] -- COMMAND...",
        description="Run a program on small pictures, and tell a fair variant from a bug. In the command, "
        "{image} stands for a PNG to read ({image.ppm} for a PPM), {labels} for the file to write, and "
        "{n_segments}, {k} and so on for the options that the program has. See tutorial/auditing.md.",
        epilog='Example: segedu audit slic -- ./program "{image}" "{n_segments}" "{compactness}" "{labels}". '
        f"Exit status: {', '.join(f'{status} {verdict}' for verdict, status in STATUS.items())}.",
    )
    add_shared_options(parser, tuple(EXAMINERS), TIMEOUT)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    with checking_usage():
        algorithm = auditable(args.algorithm)
        timeout = checks.number("--timeout", args.timeout, 0.01, 10**6)
        subject = as_subject(algorithm, args.command)
    with Meter().showing(algorithm), ending_ports_on_signals():
        report = examine(algorithm, subject, timeout, not args.no_shrink)
    status = STATUS[report.verdict]
    folder = None if args.no_save else save(report, args.save or FAILURES)
    with reader_may_leave():
        if args.json:
            facts = report.as_dict() | {"status": status, "saved": folder and str(folder)}
            console.write(json.dumps(facts, indent=2) + "\n")
        else:
            for line in str(report).splitlines():
                console.say(line)
            if folder:
                say_saved(folder)
    return status
