"""``segedu diff A B``: compare two saved label maps, regardless of numbering."""

import argparse
import json
from collections.abc import Iterator
from typing import Any

from segedu.cli import console
from segedu.cli.parsing import Commands, checking_usage
from segedu.cli.paths import Files, Input, check_distinct
from segedu.cli.verify import STATUS, reader_may_leave
from segedu.conformance.comparing import compare
from segedu.evaluation.partitions import percent
from segedu.runtime.writing import check_writable, extension_of, writing
from segedu.segmentation.loading import load_labels

MEANINGS = {"identical": "identical", "renumbered": "the same partition, with other label numbers"}


def register(commands: Commands) -> None:
    parser = commands.add_parser(
        "diff",
        help="compare two saved label maps",
        description="Compare two label maps, as NumPy, R or MATLAB save them, regardless of their numbering.",
        epilog=f"Exit status: 0 for the same partition, {STATUS['wrong']} for different ones.",
    )
    for name in "AB":
        parser.add_argument(
            name.lower(), action=Files, metavar=name, help="a .npy, .png, .csv or .txt label map"
        )
    parser.add_argument("-o", "--output", metavar="OUT", help="draw both maps and their difference: a .png")
    parser.add_argument("--json", action="store_true", help="print the comparison as JSON")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    names = args.a, args.b
    if args.output is not None:
        with checking_usage():
            check_writable(args.output)
            extension_of(args.output, [".png"])
            check_distinct([Input(name, name) for name in names], [(args.output, "the figure")])
    comparison = compare(*map(load_labels, names))
    facts = comparison.as_dict()
    with reader_may_leave():
        if args.json:
            console.write(json.dumps(facts, indent=2) + "\n")
        else:
            for line in lines(facts, names):
                console.say(line)
    if args.output is not None and comparison.pairing:
        from segedu.conformance.pictures import pairing_figure

        with writing(args.output) as file:
            titles = [console.printable(name) for name in names]
            pairing_figure(comparison, titles).savefig(file, format="png", dpi="figure")
    elif args.output is not None:
        console.note("nothing is drawn for maps of different shapes")
    return STATUS["wrong"] if comparison.verdict == "different" else 0


def lines(facts: dict[str, Any], names: tuple[str, str]) -> Iterator[str]:
    for letter, name, (height, width), n in zip(
        "AB", names, facts["shapes"], facts["n_segments"], strict=True
    ):
        sizes = (
            console.counted(height, "row"),
            console.counted(width, "column"),
            console.counted(n, "segment"),
        )
        yield f"{letter}: {name}: {', '.join(sizes)}"
    if place := facts["first_difference"]:
        count = console.counted(facts["n_different"], "pixel")
        yield f"different in {count}; {percent(facts['agreement'])} agree"
        pixel, other = (f"row {row}, column {column}" for row, column in (place["pixel"], place["with"]))
        yield f"First difference, counting from 0: only {place['together_in']} puts {pixel} with {other}."
    else:
        yield MEANINGS.get(facts["verdict"], "different: the shapes are not the same")
    if hint := facts["hint"]:
        yield f"{hint[0].upper()}{hint[1:]}."
