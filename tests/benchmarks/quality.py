"""Score segedu and its peers against the people who segmented BSDS500.

    python tests/benchmarks/quality.py PATH_TO_BSDS500 [--split val] [--plot quality.png]

Peers that are not installed are skipped: scikit-image, opencv-contrib-python-headless and fast-slic.
"""

import argparse
import sys
from collections.abc import Callable
from typing import NamedTuple

import quality_scores as scores
from matplotlib.figure import Figure
from quality_data import read_split
from quality_markers import FROM_MARKERS, OVERLAP, marked
from quality_methods import PEERS, SEGMENTATIONS, SUPERPIXELS

from segedu.runtime.writing import check_writable, extension_of, writing

TUNING_STRIDE = 4  # --tune uses every fourth training photo
OURS, THEIRS = "#0b62a4", "#777777"


class Contest(NamedTuple):
    title: str
    methods: list
    measures: list  # the count, then three scores
    merit: Callable | None = None


CONTESTS = [
    Contest(
        "Superpixels",
        SUPERPIXELS,
        [scores.COUNT, scores.RECALL, scores.LEAKAGE, scores.BOUNDARY],
        scores.superpixel_merit,
    ),
    Contest(
        "Segmentations",
        SEGMENTATIONS,
        [scores.COUNT, scores.COVERING, scores.RAND, scores.INFORMATION],
        scores.segmentation_merit,
    ),
]


def print_row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def run(contest, photos, training_photos):
    """Print a Markdown table, a row as each method finishes, and return the scores by method."""
    print()
    print_row(contest.title, "Settings", *(measure.title for measure in contest.measures))
    print_row(*["---"] * (2 + len(contest.measures)))
    results = {}
    for method in contest.methods:
        try:
            if training_photos:
                method = scores.tuned(method, training_photos, contest.measures, contest.merit)
            results[method.name] = scores.score(method.function, method.settings, photos, contest.measures)
        except ImportError as error:
            if error.name not in PEERS:
                raise
            print(f"Skipped {method.name}: {error}", file=sys.stderr)
            continue
        count, *others = results[method.name].values()
        settings = ", ".join(f"{name}={value!r}" for name, value in method.settings.items())
        cells = [f"{mean:.3f} ± {error:.3f}" for mean, error in others]
        print_row(method.name, f"`{settings}`" if settings else "defaults", f"{count.mean:.0f}", *cells)
    return results


def draw_measure(axes, measure, results):
    for row, (name, by_measure) in enumerate(results.items()):
        mean, error = by_measure[measure]
        axes.errorbar(mean, row, xerr=error, fmt="o", color=OURS if name.startswith("segedu") else THEIRS)
    axes.set_yticks(range(len(results)), list(results))
    axes.set_ylim(len(results) - 0.5, -0.5)
    axes.set_title(f"{measure.title}\n({measure.better} is better)", fontsize=10)
    axes.locator_params(axis="x", nbins=4)
    axes.grid(axis="y", color="#e5e5e5")
    axes.spines[["top", "right"]].set_visible(False)


def plot(all_results, title):
    figure = Figure(figsize=(10, 5.5), dpi=110, layout="constrained")
    figure.suptitle(title)
    heights = [len(results) for results in all_results]
    rows = figure.subplots(len(CONTESTS), 3, sharey="row", height_ratios=heights)
    for contest, results, row in zip(CONTESTS, all_results, rows, strict=True):
        row[0].set_ylabel(contest.title, fontweight="bold")
        for axes, measure in zip(row, contest.measures[1:], strict=True):
            draw_measure(axes, measure, results)
    figure.align_ylabels()
    return figure


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("root", metavar="PATH_TO_BSDS500", help="the unpacked archive, or its data folder")
    parser.add_argument("--split", choices=("train", "val", "test"), default="val", help="default: val")
    parser.add_argument("--plot", default="quality.png", metavar="FILE", help="default: quality.png")
    parser.add_argument("--tune", action="store_true", help="first choose the peers' settings on train")
    args = parser.parse_args()
    try:
        extension = extension_of(args.plot, (".png", ".svg", ".pdf"))
        check_writable(args.plot)
        photos = read_split(args.root, args.split)
        training_photos = read_split(args.root, "train", TUNING_STRIDE) if args.tune else []
    except (OSError, ValueError) as error:
        parser.error(str(error))

    title = f"BSDS500 {args.split}, {len(photos)} photos: mean ± standard error"
    print(title)
    figure = plot([run(contest, photos, training_photos) for contest in CONTESTS], title)
    run(Contest("From markers", FROM_MARKERS, [scores.COUNT, OVERLAP]), list(marked(photos)), [])
    with writing(args.plot) as file:
        figure.savefig(file, format=extension[1:])
    print(f"\nSaved {args.plot}")


if __name__ == "__main__":
    main()
