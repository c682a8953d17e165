"""Keeping the answer to each prediction out of sight, in a student's copy and on the site."""

import copy
import re
from collections.abc import Iterator
from typing import Any

Cell = dict[str, Any]
Notebook = dict[str, Any]  # as JSON has it, since copying the course must not need nbformat

QUESTION = "**Predict.**"
OPENING, CLOSING = '<details class="answer"><summary>Show the answer</summary>\n\n', "\n\n</details>"
SUBHEADING = re.compile(r"\A### (?!Exercise|Problem)(.*)")


def text_of(cell: Cell) -> str:
    return "".join(cell["source"])


def answers(cells: list[Cell]) -> Iterator[range]:
    """For each prediction, the cells that answer it.

    Code that a slide shows along with the question is part of the question. The answer runs from there
    to the next heading, question or task. If it has had no words by then, a subsection may supply them.
    """
    for at, cell in enumerate(cells):
        if _is_prose(cell) and QUESTION in text_of(cell):
            start = at + 1
            while start < len(cells) and _place(cells[start]) == "-" and not _is_prose(cells[start]):
                start += 1
            stop = start
            while stop < len(cells) and _goes_on(cells[start:stop], cells[stop]):
                stop += 1
            if stop > start:
                yield range(start, stop)


def for_jupyter(notebook: Notebook) -> Notebook:
    """Jupyter cannot fold several cells as one. So words are folded, and code waits to be run."""
    notebook = copy.deepcopy(notebook)
    for answer in list(answers(notebook["cells"])):
        for cell in notebook["cells"][answer.start : answer.stop]:
            if _is_prose(cell):
                cell["source"] = OPENING + _without_heading(cell) + CLOSING
            elif cell["cell_type"] == "code":
                cell["outputs"] = []
    for cell in notebook["cells"]:  # or the cells that an answer needs would seem to have been run
        for numbered in cell, *cell.get("outputs", []):
            if "execution_count" in numbered:
                numbered["execution_count"] = None
    return notebook


def for_a_page(notebook: Notebook) -> Notebook:
    """One fold around each whole answer, with its outputs."""
    cells = list(notebook["cells"])
    for answer in reversed(list(answers(cells))):
        inside = [
            cell | {"source": _without_heading(cell)} if _is_prose(cell) else cell
            for cell in cells[answer.start : answer.stop]
        ]
        opening, closing = (
            {"cell_type": "markdown", "id": f"{name}-{answer.start}", "metadata": {}, "source": tag}
            for name, tag in [("opening", OPENING), ("closing", CLOSING)]
        )
        cells[answer.start : answer.stop] = [opening, *inside, closing]
    return notebook | {"cells": cells}


def unfolded(text: str) -> str:
    """A cell of a student's copy, for a slide, which holds back its answers in its own way."""
    if not text.startswith(OPENING):
        return text
    return re.sub(r"\A<b>(.*)</b>", r"### \1", text.removeprefix(OPENING).removesuffix(CLOSING))


def _goes_on(answer: list[Cell], cell: Cell) -> bool:
    text = text_of(cell)
    if not _is_prose(cell):
        return "exercise" not in cell["metadata"].get("tags", []) and "segedu.check(" not in text
    if QUESTION in text or "<details" in text or _place(cell) == "skip":
        return False
    is_heading = re.search(r"^#+ ", text, re.MULTILINE)
    return not is_heading or (bool(SUBHEADING.match(text)) and not any(map(_is_prose, answer)))


def _without_heading(cell: Cell) -> str:
    """In the table of contents, it would give the answer away."""
    return SUBHEADING.sub(r"<b>\1</b>", text_of(cell))


def _is_prose(cell: Cell) -> bool:
    return cell["cell_type"] == "markdown"


def _place(cell: Cell) -> str:
    return cell["metadata"].get("slideshow", {}).get("slide_type", "")
