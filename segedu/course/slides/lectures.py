"""The two lectures of the teaching guide, each put together from sections of several lessons."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from nbformat.v4 import new_markdown_cell

from segedu.course.slides.outline import Slide


class Sections(NamedTuple):
    """A section is a slide with a heading, and the slides without one that follow it."""

    lesson: str
    headings: tuple[str, ...]


def take(lesson: str, *headings: str) -> Sections:
    return Sections(lesson, headings)


PAUSE = "\n\n---\n\n"  # in a lecture's own slide, what follows this waits for a key

LECTURES: dict[str, list[Sections | str]] = {
    "lecture-1": [
        "# From colors to superpixels\n\nBy the end, you can run k-means by hand, "
        "and name the three changes that turn it into SLIC.",
        take(
            "00-tour",
            "0. A five-minute tour",
            "Group by color: k-means",
            "Group by color and place: SLIC",
            "Join neighbors: graph segmentation",
        ),
        take(
            "01-color",
            "1. Color",
            "A first distance",
            "Why the ruler misleads",
            "The same ruler, in a better space",
        ),
        take("02-kmeans", "2. k-means", "Six pixels by hand", "Why it stops"),
        take("02b-why-kmeans-works", "Where to meet", "The mean is the cheapest center"),
        take("02-kmeans", "In two dimensions"),
        "## Worksheet: k-means\n\n"
        "1. **Assign** each point to its nearest center. In a tie, the first wins.\n"
        "2. **Update** each center to the mean of its points.\n\n"
        "When you are done, swap sheets with a neighbor and check one column.",
        take("02-kmeans", "Petals from background", "The start matters", "A better start: k-means++"),
        take(
            "03-superpixels",
            "3. From k-means to superpixels",
            "Twelve pixels by hand",
            "A tug of war",
            "Five numbers for each pixel",
            "Where to start",
            "Flaw 1: the start is not a grid",
            "Flaw 2: superpixels fall apart",
            "Flaw 3: every pixel meets every center",
        ),
        take(
            "04-slic",
            "The plan",
            "Repair 1: a real grid",
            "A distance that knows the grid",
            "One pixel by hand",
            "Repair 2: search only a window",
        ),
        take("04b-finishing-slic", "Repair 3: one piece each", "Watch it"),
        "## Worksheet: SLIC\n\n$$D^2 = (d_c / m)^2 + (d_s / S)^2$$\n\n"
        "A center sees only the pixels within $S$ of it. Of the centers that see a pixel, the nearest wins.",
        take("04b-finishing-slic", "Choosing the compactness"),
        "## Before you go\n\nWhy do more superpixels cost SLIC hardly more time?"
        f"{PAUSE}Each of $n$ centers searches about $4N/n$ pixels. So a round costs about $4N$ distances, "
        "whatever $n$ is.",
        "## Credits\n\nThe first method follows Simon Barthelmé's article on superpixels in R's imager. "
        "SLIC is by R. Achanta and others (2012).\n\n"
        "Flower: [danielbuechele](https://www.flickr.com/photos/vultilion/6056698931/), "
        "[CC BY 2.0](https://creativecommons.org/licenses/by/2.0/), reduced and processed. "
        "Coffee: Rachel Michetti, CC0. Eileen Collins: NASA, public domain. Cameraman: Lav Varshney, CC0.",
    ],
    "lecture-2": [
        "# Graphs, and judging a result\n\nBy the end, you can decide whether an edge joins two regions, "
        "and say why no single threshold would do.",
        take(
            "05-union-find",
            "5. Union-Find",
            "Two operations",
            "Rung 1: quick-find",
            "Rung 2: quick-union",
            "Quick-union's flaw",
            "A chain",
            "Rung 3: union by size",
            "How tall can a tree get?",
            "At most log₂ n",
            "Rung 4: path compression",
            "Back to pixels",
        ),
        "## Worksheet: Union-Find\n\n"
        "1. **Find** both roots, and point all that you pass straight at its root.\n"
        "2. If the roots differ, put the smaller tree's **root** under the larger's.",
        take(
            "06-graph-segmentation",
            "6. Graph segmentation",
            "An image is a graph",
            "First try: one threshold",
            "Let each component set its own threshold",
            "Give small components the benefit of the doubt",
            "By hand, with k = 40",
        ),
        "## Worksheet: graph segmentation\n\nTake the edges from lightest to heaviest. "
        "Skip one whose ends are together already. Merge if, **on both sides**,\n\n"
        "$$w \\le \\mathrm{Int}(C) + \\frac{k}{|C|}$$\n\nAfter a merge, the new Int is $w$.",
        take("06b-what-the-rule-guarantees", "A no is final", "Two facts"),
        take("06-graph-segmentation", "Back to the ramp", "From specks to regions", "The scale k"),
        take(
            "08-measuring",
            "8. Measuring a segmentation",
            "Outlines: boundary recall",
            "Areas: undersegmentation error",
            "Every score can be fooled",
        ),
        take("06-graph-segmentation", "What to remember"),
        "## Before you go\n\nTwo components have 50 pixels each. One has an Int of 4, the other of 20. "
        f"With $k = 100$, does an edge of 10 join them?{PAUSE}"
        "No. They accept up to $4 + 2 = 6$ and $20 + 2 = 22$, and both must agree.",
        "## Credits\n\nThe ladder of Union-Find follows R. Sedgewick and K. Wayne, *Algorithms*. "
        "Graph segmentation is by P. Felzenszwalb and D. Huttenlocher (2004).\n\n"
        "Coffee: Rachel Michetti, CC0.",
    ],
}


def lessons_of(lecture: str) -> set[str]:
    return {item.lesson for item in LECTURES[lecture] if isinstance(item, Sections)}


def heading_of(slide: Slide) -> str:
    """Without its marks for a heading and for formulas. Empty if the slide has none."""
    first = "".join(cell.source for cell in slide.parts[0][:1] if cell.cell_type == "markdown").lstrip()
    return first.partition("\n")[0].lstrip("#").replace("$", "").strip() if first.startswith("#") else ""


def section(slides: list[Slide], heading: str) -> list[Slide]:
    found: list[Slide] = []
    for slide in slides:
        if found and heading_of(slide):
            break
        if found or heading_of(slide) == heading:
            found.append(slide)
    return found


def assemble(lecture: str, lessons: Mapping[str, tuple[Path, list[Slide]]]) -> list[tuple[Slide, Path]]:
    """Each slide, with the file that it came from. `lessons` has each lesson's file and slides, by name."""
    slides = []
    for item in LECTURES[lecture]:
        if isinstance(item, str):
            slides.append(
                (Slide([[new_markdown_cell(part)] for part in item.split(PAUSE)], []), Path(lecture))
            )
            continue
        path, available = lessons[item.lesson]
        for heading in item.headings:
            if not (found := section(available, heading)):
                warnings.warn(f"{lecture} leaves out {heading!r}, which {path.name} lacks", stacklevel=2)
            slides += [(slide, path) for slide in found]
    return slides
