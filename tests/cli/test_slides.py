import shutil
import sys
from pathlib import Path

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from segedu.course.slides.lectures import LECTURES, Sections, lessons_of


def test_a_teachers_own_notebook_needs_no_slide_types(run):
    cells = ["# One", "![photo](a.png)", "## Two", "costs $x < y$"]
    Path("mine").mkdir()
    Path("a.png").rename("mine/a.png")
    nbformat.write(new_notebook(cells=list(map(new_markdown_cell, cells))), "mine/my talk.ipynb")
    assert run("slides mine").changed == ["segedu-slides", "segedu-slides/my talk.html"]
    page = Path("segedu-slides/my talk.html").read_text(encoding="utf-8")
    assert page.count('<section><div class="content">') == 2
    assert 'src="data:image/png;base64,' in page and "$x &lt; y$" in page


def test_a_picture_is_embedded_or_named_in_a_warning(run):
    Path("mine/img").mkdir(parents=True)
    shutil.copy("a.png", "mine/img/my photo.png")
    found = ["![a](img/my%20photo.png)", '<img src="img/my photo.png">', "![a](attachment:my%20a.png)"]
    lost = {"gone.png": "cannot be read", "../a.png": "is outside", "attachment:b": "is not attached"}
    cells = [new_markdown_cell(text) for text in [*found, *(f"![a]({link})" for link in lost)]]
    cells[2].attachments = {"my a.png": {"image/png": "AAAA"}}
    nbformat.write(new_notebook(cells=cells), "mine/talk.ipynb")
    said = "\n".join(run("slides mine").err)
    page = Path("segedu-slides/talk.html").read_text(encoding="utf-8")
    assert page.count('src="data:image/png;base64,') == len(found) and said.count("warning") == len(lost)
    for link, why in lost.items():
        assert (
            f"talk.ipynb, slide 1: the picture {link!r} {why}" in said and f"Missing picture: {link}" in page
        )


def test_refusals(refused, monkeypatch):
    Path("other").mkdir()
    for name in "x.ipynb", "other/x.ipynb":
        nbformat.write(new_notebook(), name)
    refused("slides missing.ipynb", "no notebook named 'missing.ipynb'")
    refused("slides a.png", "not a Jupyter notebook", status=1)
    refused("slides x.ipynb", "no cell to show", status=1)
    refused("slides x.ipynb other", "would both be saved")
    refused("site other", "holds other files")
    monkeypatch.setitem(sys.modules, "sphinx_revealjs", None)
    refused("slides", 'pip install ".[site]"')


def test_a_lecture_follows_a_teachers_edits(run):
    """Lessons in outline: each holds only what lecture 2 takes from it, and one slide that it leaves."""
    Path("mine").mkdir()
    for lesson in lessons_of("lecture-2"):
        taken = [
            item for item in LECTURES["lecture-2"] if isinstance(item, Sections) and item.lesson == lesson
        ]
        headings = [heading for item in taken for heading in item.headings if heading != "Two operations"]
        cells = [new_markdown_cell(f"## {heading}\n\nIn my words") for heading in [*headings, "Left out"]]
        nbformat.write(new_notebook(cells=cells), f"mine/{lesson}.ipynb")
    outcome = run("slides mine")
    assert [name for name in outcome.changed if "lecture" in name] == ["segedu-slides/lecture-2.html"]
    assert "'Two operations', which 05-union-find.ipynb lacks" in outcome.err[0]
    page = Path("segedu-slides/lecture-2.html").read_text(encoding="utf-8")
    assert "In my words" in page and "Left out" not in page
