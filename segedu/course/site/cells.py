"""The cells of a notebook that a reader of the site can edit and run."""

import re
from typing import Any

from segedu.course.predictions import Cell, Notebook, for_jupyter, text_of

CHECKED = re.compile(r"""segedu\.check\(\s*["']([\w-]+)""")
GUARDED = re.compile(r"^if\b[^:]*segedu\.check\(", re.MULTILINE)  # runs the student's code once it passes


def live_cells(cells: list[Cell]) -> list[dict[str, Any]]:
    """Work is saved under `key`. That is the exercise's name if there is one, so it may move to any page."""
    found: dict[str, dict[str, Any]] = {}
    for index, cell in enumerate(cells):
        is_guarded = GUARDED.search(text_of(cell))
        if cell["cell_type"] == "code" and (is_guarded or "exercise" in cell["metadata"].get("tags", [])):
            checked = None if is_guarded else CHECKED.search(text_of(cell))
            key = checked[1] if checked and checked[1] not in found else f"cell {cell.get('id', index)}"
            found[key] = {"index": index, "key": key, "isExercise": bool(checked)}
    return list(found.values())


def to_download(notebook: Notebook) -> Notebook:
    """The student's copy, with no outputs. The page puts their work into it."""
    notebook = for_jupyter(notebook)
    for cell in notebook["cells"]:
        cell["source"] = text_of(cell)
        if cell["cell_type"] == "code":
            cell["outputs"] = []
    notebook["metadata"].pop("widgets", None)
    return notebook
