"""Audit other libraries and a folder of implementations, and print the tables of tutorial/auditing.md.

    python tests/benchmarks/audit.py [FOLDER ...] [--only ALGORITHM ...] [--no-peers] [--verbose]

Each module in a folder has ALGORITHM, and the dicts CORRECT and BUGGED from a name to a function or class.
tests/conformance/textbook is such a folder. A library that is not installed is skipped.
"""

import argparse
import runpy
import sys
import time
import warnings
from collections import Counter, defaultdict
from pathlib import Path

from audit_peers import PEERS

import segedu

VERDICTS = "sound", "cannot tell", "wrong"


def audited(algorithm, name, subject, verbose):
    started = time.perf_counter()
    report = segedu.audit(algorithm, subject, shrink=False)
    if verbose:
        seconds = time.perf_counter() - started
        print(f"{algorithm}, {name}: {report.verdict} ({seconds:.1f} s) {reason(report)}", file=sys.stderr)
    return report


def reason(report):
    reasons = [failure.flaw.message for failure in report.failures] + report.doubts
    brief = [
        f"{key}: {value}" for key, value in report.variant.items() if key not in ("compactness", "distance")
    ]
    return (reasons[0] if reasons else "; ".join(brief)).replace("*", "\\*")


def peers_table(args):
    print("| Library | Algorithm | Function | Verdict | Found |\n|---|---|---|---|---|")
    for library, entries in PEERS.items():
        try:
            found = [entry for entry in entries() if not args.only or entry[0] in args.only]
        except ImportError:
            print(f"{library} is not installed", file=sys.stderr)
            continue
        for algorithm, name, subject in found:
            report = audited(algorithm, name, subject, False)
            print(f"| {library} | `{algorithm}` | {name} | {report.verdict} | {reason(report)} |", flush=True)


def folders_table(args):
    tallies, surprises = defaultdict(Counter), []
    for folder in args.folders:
        sys.path.insert(0, str(folder))  # its modules may import one another
        for path in sorted(folder.glob("*.py")):
            module = runpy.run_path(str(path))
            algorithm = module.get("ALGORITHM")
            if not algorithm or (args.only and algorithm not in args.only):
                continue
            for kind, hoped in ("CORRECT", "sound"), ("BUGGED", "wrong"):
                for name, subject in module.get(kind, {}).items():
                    report = audited(algorithm, f"{kind.lower()}, {name}", subject, args.verbose)
                    tallies[algorithm][kind, report.verdict] += 1
                    if report.verdict != hoped:
                        surprises.append(
                            f"- {path.stem}, {kind.lower()}, {name}: {report.verdict}. {reason(report)}"
                        )
    columns = [(kind, verdict) for kind in ("CORRECT", "BUGGED") for verdict in VERDICTS]
    print(f"\n| Algorithm | {' | '.join(f'{kind.title()}: {verdict}' for kind, verdict in columns)} |")
    print("|---" * (1 + len(columns)) + "|")
    for name, tally in (tallies | {"all": sum(tallies.values(), Counter())}).items():
        print(f"| {name} | {' | '.join(str(tally[column]) for column in columns)} |")
    print("", *surprises, sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--only", nargs="+", metavar="ALGORITHM")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--verbose", action="store_true", help="print each verdict as it comes")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    sys.path.append(str(Path(__file__).parents[2]))
    if not args.no_peers:
        peers_table(args)
    if args.folders:
        folders_table(args)


if __name__ == "__main__":
    main()
