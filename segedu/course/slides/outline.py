"""Which cells share a slide, by the "Slide Type" that JupyterLab's property inspector sets."""

from collections.abc import Iterable
from typing import NamedTuple

from nbformat import NotebookNode

from segedu.course.predictions import unfolded


class Slide(NamedTuple):
    parts: list[list[NotebookNode]]  # each part after the first waits for a key
    notes: list[NotebookNode]


def slide_type(cell: NotebookNode) -> str:
    """A cell that has no type, as in a teacher's own notebook, starts a slide if it starts with a heading."""
    is_heading = cell.cell_type == "markdown" and cell.source.lstrip().startswith("#")
    return cell.metadata.get("slideshow", {}).get("slide_type") or ("slide" if is_heading else "-")


def outline(cells: Iterable[NotebookNode]) -> list[Slide]:
    slides: list[Slide] = []
    for cell in cells:
        cell.source = unfolded(cell.source)
        kind = slide_type(cell)
        if kind == "skip" or not cell.source.strip():
            continue
        if kind in ("slide", "subslide") or not slides:
            slides.append(Slide([[]], []))
        if kind == "fragment":
            slides[-1].parts.append([])
        (slides[-1].notes if kind == "notes" else slides[-1].parts[-1]).append(cell)
    return slides
