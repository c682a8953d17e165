"""``segedu worksheet ALGORITHM --seed N``: a pencil exercise, or its worked answer."""

import argparse

from segedu.cli import console
from segedu.cli.parsing import Commands, checking_usage
from segedu.course.worksheets import ALGORITHMS, worksheet
from segedu.course.worksheets.printing import FORMATS, as_text
from segedu.runtime import checks
from segedu.runtime.random import MASK
from segedu.runtime.writing import check_writable, extension_of, writing

MAX_COUNT = 500


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "worksheet",
        help="print a pencil exercise, or its answer",
        description="Print a ten-minute pencil exercise. A seed gives the same sheet on every computer.",
    )
    parser.add_argument("algorithm", choices=ALGORITHMS, metavar="ALGORITHM", help=", ".join(ALGORITHMS))
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="which sheet (default: %(default)s)")
    parser.add_argument("--answer", action="store_true", help="print the worked answer instead")
    parser.add_argument(
        "--count",
        type=int,
        default=1,
        metavar="N",
        help=f"this many sheets from --seed on, up to {MAX_COUNT}",
    )
    parser.add_argument("-o", "--output", metavar="OUT", help="save as .html, a sheet to a page, or as .txt")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    with checking_usage():
        checks.integer("--count", args.count, 1, MAX_COUNT)
        checks.integer("--seed", args.seed, 0, MASK + 1 - args.count)
        if args.output is not None:
            check_writable(args.output)
            render = FORMATS[extension_of(args.output, FORMATS)]
    seeds = range(args.seed, args.seed + args.count)
    sheets = [worksheet(args.algorithm, seed, answer=args.answer) for seed in seeds]
    if args.output is None:
        console.write(as_text(sheets))
        return 0
    with writing(args.output) as file:
        file.write(render(sheets).encode())
    console.say(f"{console.counted(len(sheets), 'answer' if args.answer else 'sheet')} -> {args.output}")
    return 0
