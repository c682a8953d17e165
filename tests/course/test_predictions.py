"""No answer is in view in a student's copy, or on the site."""

import json

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell

from segedu.course.lessons import copy_course
from segedu.course.predictions import OPENING, QUESTION, answers, text_of, unfolded
from segedu.course.slides import deck
from tests.processes import ROOT

LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    copy_course(folder)
    return folder


def cell(sketch):
    """Such as "code -", or "words skip Try it."."""
    kind, place, *text = sketch.split(" ", 2)
    new = new_code_cell if kind == "code" else new_markdown_cell
    return new("".join(text), metadata={"slideshow": {"slide_type": place}})


@pytest.mark.parametrize(
    ("after", "answer"),
    [
        (["code fragment", "words notes No.", "words slide ## Next"], [1, 2]),
        (["code -", "code fragment", "words skip Try it.", "code skip"], [2]),
        (["code fragment", "words slide ### A chain", "code -", "words slide ### Next"], [1, 2, 3]),
        (["code fragment", "words slide ### Exercise: find"], [1]),
        (["words - No.", "code skip if segedu.check('a', a): ..."], [1]),
        (["words - No.", "words - <details>Folded by its author</details>"], [1]),
        (["code fragment", f"words - {QUESTION} And now?", "words - Yes."], [1, 3]),
        (["words slide ## Next"], []),
    ],
)
def test_where_an_answer_starts_and_ends(after, answer):
    cells = [cell(f"words - {QUESTION} Will it?"), *map(cell, after)]
    assert [at for found in answers(cells) for at in found] == answer


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_prediction_is_folded_in_the_copy_and_on_the_site(lesson, copy, site):
    cells = json.loads(lesson.read_bytes())["cells"]
    found = list(answers(cells))
    assert len(found) == sum(text_of(each).count(QUESTION) for each in cells)

    notebook = nbformat.read(copy / lesson.name, 4)
    nbformat.validate(notebook)
    assert [unfolded(each.source) for each in notebook.cells] == list(map(text_of, cells))
    for at, each in enumerate(notebook.cells):
        if any(at in answer for answer in found):
            assert each.outputs == [] if each.cell_type == "code" else each.source.startswith(OPENING)
        else:
            assert len(each.get("outputs", [])) == len(cells[at].get("outputs", []))

    page = BeautifulSoup((site / "notebooks" / f"{lesson.stem}.html").read_bytes(), "html.parser")
    folds = [len(fold.select("div.cell")) for fold in page.select("details.answer:not([open])")]
    assert folds == [sum(cells[at]["cell_type"] == "code" for at in answer) for answer in found]


def test_slides_from_a_students_copy_are_not_folded(copy):
    assert "Show the answer" not in deck(copy / LESSONS[0].name)
