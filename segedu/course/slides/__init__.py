"""Slides from a notebook, as one page that needs no other file. Needs the extra "site".

nbconvert renders the cells, reveal.js presents them and MathJax sets the formulas. Nothing is run:
the slides show the outputs that the notebook was saved with.
"""

import html
import re
import warnings
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from string import Template

import nbformat
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from segedu.course.slides.cells import render
from segedu.course.slides.lectures import assemble, lessons_of
from segedu.course.slides.outline import Slide, outline

REVEAL = "sphinx_revealjs", "_static/revealjs"
MATHJAX = "sphinx-mathjax-offline", "static/mathjax"
OWN = __name__, "."


def read_notebook(path: Path) -> NotebookNode:
    text = path.read_bytes()
    try:
        return nbformat.v4.upgrade(nbformat.reads(text.decode("utf-8-sig"), as_version=4))
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{str(path)!r} is not a Jupyter notebook") from error


def deck(path: Path) -> str:
    """The page of slides for the notebook at `path`. It warns of anything that will not show as it should."""
    slides = outline(read_notebook(path).cells)
    if not slides:
        raise ValueError(f"{str(path)!r} has no cell to show")
    return page(path.stem, [(slide, path) for slide in slides])


def lecture_slides(lecture: str, paths: Iterable[Path]) -> list[tuple[Slide, Path]]:
    """`paths` must include the lessons that the lecture draws on, which may be a teacher's edited copies."""
    needed = [path for path in paths if path.stem in lessons_of(lecture)]
    return assemble(lecture, {path.stem: (path, outline(read_notebook(path).cells)) for path in needed})


def page(title: str, slides: list[tuple[Slide, Path]]) -> str:
    """Each slide comes with its notebook, beside which its pictures are looked for."""
    return Template(asset(OWN, "deck.html")).substitute(
        title=html.escape(title),
        license=asset(REVEAL, "LICENSE"),
        slides="\n".join(section(slide, number, path) for number, (slide, path) in enumerate(slides, 1)),
        reveal_style=asset(REVEAL, "dist/reveal.css"),
        code_style=HtmlFormatter().get_style_defs(".highlight"),
        style=asset(OWN, "deck.css"),
        reveal=script(REVEAL, "dist/reveal.js") + script(REVEAL, "plugin/notes/notes.js"),
        script=script(OWN, "fit.js") + script(OWN, "deck.js"),
        mathjax=script(MATHJAX, "tex-svg-full.js"),
    )


def asset(folder: tuple[str, str], name: str) -> str:
    package, place = folder
    return (files(package) / place / name).read_text(encoding="utf-8")


def script(folder: tuple[str, str], name: str) -> str:
    """The notes plugin holds a page of its own, whose tags would otherwise end this one."""
    code = re.sub(r"<(?=/?script|!--)", r"\\x3c", asset(folder, name))
    return f"<script>{code}</script>"


def section(slide: Slide, number: int, path: Path) -> str:
    def warn(fault: str) -> None:
        warnings.warn(f"{path.name}, slide {number}: {fault}", stacklevel=2)

    def rendered(cells: list[NotebookNode]) -> str:
        return "".join(render(cell, path.parent, warn) for cell in cells)

    first, *later = map(rendered, slide.parts)
    fragments = "".join(f'<div class="fragment">{part}</div>' for part in later)
    notes = f'<aside class="notes">{rendered(slide.notes)}</aside>' if slide.notes else ""
    return f'<section><div class="content"><div>{first}</div>{fragments}</div>{notes}</section>'
