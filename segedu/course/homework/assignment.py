"""An assignment: making its notebook, and reading its exercises and points back."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import nbformat
from nbformat import NotebookNode

from segedu.course.checking.checker import earlier_than
from segedu.course.exercises import exercise_named, exercises
from segedu.course.exercises.exercise import Exercise
from segedu.course.exercises.own import record
from segedu.course.homework.definitions import Code
from segedu.course.lessons import originals

HOW = """Write each function in its cell, and run the cell: `segedu.check` tells you what is wrong. \
For help, add `hint=1` to that call, then 2 and 3. Keep the functions' names. You may add cells and helpers.

Save this notebook and hand it in. Your functions will also be tried on inputs that `check` does not use. \
A mistake in one exercise is not charged again in those that build on it."""
LESSON_ONLY = re.compile(r"hint=1|solutions/|\b(above|below)\b(?<!the one below)")
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


class Task(NamedTuple):
    exercise: Exercise
    points: float


def chosen(words: Sequence[str], own: Mapping[str, Exercise]) -> list[Task]:
    """From words such as ``lloyd`` and ``lloyd=3``, in the order of the course."""
    tasks = {}
    for word in words:
        name, equals, points = word.partition("=")
        exercise = own.get(name.replace("_", "-")) or exercise_named(name)
        if equals and not (re.fullmatch(r"\d{1,6}(\.\d{1,3})?", points) and float(points)):
            raise ValueError(f"points must be a number above 0, as in {name}=2, not {points!r}")
        if exercise.name in tasks:
            raise ValueError(f"{exercise.name} is listed twice")
        tasks[exercise.name] = Task(exercise, float(points or 1))
    return [tasks[name] for name in [*exercises(), *own] if name in tasks]


def tasks_in(notebook: NotebookNode, own: Mapping[str, Exercise]) -> list[Task]:
    """Those of an assignment; or each exercise that a lesson checks, for one point."""
    points = notebook.metadata.get("segedu", {}).get("points")
    points = points or {name: 1 for name, _ in Code(code_cells(notebook)).checked()}
    if not points:
        raise ValueError("the first notebook has no exercises; give the assignment, and then the submissions")
    for name in points.keys() - exercises().keys() - own.keys():
        raise ValueError(f"{name!r} is not one of the course's exercises; give its file with --from")
    return chosen([f"{name}={value:g}" for name, value in points.items()], own)


def code_cells(notebook: NotebookNode) -> list[str]:
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def make(tasks: list[Task], title: str, hidden_seed: int | None = None) -> NotebookNode:
    """With a seed, it is nbgrader's source version, which has hidden tests."""
    points = {exercise.name: value for exercise, value in tasks}
    setup = ["import numpy as np\n\nimport segedu\nimport segedu.course"]
    setup += [_including(exercise) for exercise, _ in tasks if not exercise.lesson]
    cells = [
        _cell("markdown", "title", f"# {title}\n\n{_worth(sum(points.values()))} in all.\n\n{HOW}"),
        _cell("code", "setup", "\n\n".join(setup), nbgrader=_locked("setup")),
    ]
    for exercise in dict.fromkeys(
        each for task in tasks for each in [*_built_on(task.exercise), task.exercise]
    ):
        cells += _section(exercise, points.get(exercise.name, 0), hidden_seed)
    metadata = {"kernelspec": KERNEL, "segedu": {"points": points}}
    return nbformat.from_dict({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells})


def _section(exercise: Exercise, points: float, seed: int | None) -> Iterator[dict[str, Any]]:
    name, arguments = exercise.name, f'"{exercise.name}", {exercise.function}'
    prose, starter = _from_lesson(exercise) if exercise.lesson else ("", "")
    worth = _worth(points) if points else "no points, but a later exercise needs it"
    yield _cell("markdown", f"about-{name}", f"## {name} ({worth})\n\n{prose}".strip())
    yield _cell(
        "code", name, starter or f"{exercise.starter}\n\n\nsegedu.check({arguments})", tags=["exercise"]
    )
    if points:
        call = f"segedu.course.score({arguments}, out_of={points:g}"
        lines = [f"{call})  # your points so far"]
        if seed is not None:
            longer = exercise.with_unseen_inputs(seed)
            hidden = f"{call}, seed={seed})" if exercise.lesson else f"{_including(longer)}\n{call})"
            lines += ["### BEGIN HIDDEN TESTS", hidden, "### END HIDDEN TESTS"]
        graded = _locked(f"points-{name}") | {"grade": True, "points": points}
        yield _cell("code", f"points-{name}", "\n".join(lines), nbgrader=graded)


def _from_lesson(exercise: Exercise) -> tuple[str, str]:
    """What the lesson says just before the starter, less what points into the lesson; and the starter."""
    cells = nbformat.read(originals() / f"{exercise.lesson}.ipynb", 4).cells
    check, start = f'segedu.check("{exercise.name}"', f"def {exercise.function}("
    at = next(i for i, cell in enumerate(cells) if check in cell.source and start in cell.source)
    paragraphs = cells[at - 1].source.split("\n\n")[1:]
    sentences = [re.split(r"(?<=\.) (?=[A-Z`])", each) for each in paragraphs if "hint=1" not in each]
    kept = [" ".join(each for each in paragraph if not LESSON_ONLY.search(each)) for paragraph in sentences]
    return "\n\n".join(filter(None, kept)), cells[at].source


def _built_on(exercise: Exercise) -> list[Exercise]:
    """The earlier exercises that its published solution calls."""
    if not exercise.lesson:
        return []
    solutions = Code([(originals() / "solutions" / f"{exercise.lesson}.py").read_text("utf-8")])
    used = set().union(*(each.binds for each in solutions.needed_by(exercise.function)))
    return [other for other in earlier_than(exercise) if other.function in used]


def _including(exercise: Exercise) -> str:
    lines = "".join(f'    "{line}"\n' for line in textwrap.wrap(record(exercise), 4000))
    return f"# The inputs and hints of {exercise.name}, for segedu.check.\nsegedu.course.include(\n{lines})"


def _worth(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"


def _locked(name: str) -> dict[str, Any]:
    return {
        "grade_id": name,
        "grade": False,
        "locked": True,
        "solution": False,
        "task": False,
        "schema_version": 3,
    }


def _cell(kind: str, name: str, source: str, **metadata: Any) -> dict[str, Any]:
    cell = {"cell_type": kind, "id": name[:64], "metadata": metadata, "source": source}
    return cell | ({"outputs": [], "execution_count": None} if kind == "code" else {})
