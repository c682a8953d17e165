"""Sphinx's settings for a site of notebooks. The manual's own ``conf.py`` adds to them."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx

from segedu.course.predictions import for_a_page, text_of
from segedu.course.site.cells import live_cells, to_download
from segedu.images import SAMPLES

project = html_title = "segedu"
exclude_patterns = ["*/*"]  # a notebook may lie in a home folder, which is too large to search
extensions = ["myst_nb", "sphinx.ext.mathjax", "sphinx-mathjax-offline"]

myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
nb_execution_mode = "off"  # the lessons are saved with their outputs
nb_merge_streams = True
# Sliders need a kernel, and their scripts would come from the network. They leave a picture behind.
nb_ipywidgets_js: dict[str, dict[str, str]] = {}
nb_mime_priority_overrides = [("html", "application/vnd.jupyter.widget-view+json", None)]
suppress_warnings = ["mystnb.unknown_mime_type"]

html_theme = "furo"
html_copy_source = html_show_copyright = html_use_index = False
html_show_search_summary = False  # it fetches each page, which fails from disk; search.js quotes them

WEB = Path(__file__).parent / "web"
NO_EDITORS = "This site was built without editors. To do the exercises, open the notebook in Jupyter."
NOT_SERVED = (
    "To do the exercises on this page, open it from a web server: run <code>python -m http.server</code> "
    "in the site's folder, and go to <code>localhost:8000</code>. JavaScript must be on."
)
_paragraphs: dict[str, list[str]] = {}  # of each page, for the search


def prepare_notebook(app: Sphinx, name: str, source: list[str]) -> None:
    """Fold the answers, and mark the cells that get an editor. Until they do, a note says how."""
    if app.env.doc2path(name).suffix != ".ipynb":
        return
    notebook = json.loads(source[0])
    cells = notebook["cells"]
    live = live_cells(cells)
    for index in (each["index"] for each in live):
        cells[index]["metadata"].setdefault("tags", []).append(f"live-{index}")
    for cell in cells:
        if "segedu.course.include(" in text_of(cell):  # pages of encoded inputs
            cell["metadata"].setdefault("tags", []).append("hide-cell")
    if live:
        note = f'<div id="about-editors">{NOT_SERVED if app.config.editors else NO_EDITORS}</div>'
        cells.insert(1, {"cell_type": "markdown", "id": "about-editors", "metadata": {}, "source": note})
    source[0] = json.dumps(for_a_page(notebook))


def add_scripts(app: Sphinx, name: str, _: str, context: dict[str, Any], tree: nodes.document | None) -> None:
    if name == "search":
        app.add_js_file("paragraphs.js", loading_method="defer")
        app.add_js_file("search.js", loading_method="defer")
    if tree is None:
        return
    blocks = [*tree.findall(nodes.paragraph), *tree.findall(nodes.literal_block)]
    _paragraphs[name] = [" ".join(block.astext().split()) for block in blocks]
    path = Path(app.env.doc2path(name))
    if path.suffix == ".ipynb" and app.config.editors:
        notebook = json.loads(path.read_bytes())
        if live := live_cells(notebook["cells"]):
            # An assignment's work is kept apart from the lessons', and from other assignments'.
            shelf = f"assignment {name}" if name == app.config.root_doc else "lessons"
            lesson = {"file": path.name, "shelf": shelf, "live": live, "notebook": to_download(notebook)}
            data = json.dumps(lesson | {"samples": list(SAMPLES)}).replace("<", "\\u003c")
            context["body"] += f'<script type="application/json" id="lesson">{data}</script>'
            app.add_js_file("editors/page.js", loading_method="defer")


def add_files(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        door = (
            f'<!doctype html><meta http-equiv="refresh" content="0; url={quote(app.config.root_doc)}.html">'
        )
        files = {".nojekyll": "", "_static/paragraphs.js": f"const PARAGRAPHS = {json.dumps(_paragraphs)};"}
        files |= {} if app.config.root_doc == "index" else {"index.html": door}
        for name, text in files.items():  # without the first, GitHub Pages leaves out _static
            (app.outdir / name).write_text(text, encoding="utf-8")
    _paragraphs.clear()


def add_static(app: Sphinx, *_: Any) -> None:
    folders = [*app.config.html_static_path, str(WEB / "static"), app.config.editors]
    app.config.html_static_path = list(filter(None, folders))
    app.config.exclude_patterns = []  # the sources have been found, and it would apply to these files too


def setup(app: Sphinx) -> None:
    app.add_config_value("editors", "", "env")  # a folder with what `bundling` made, if it could
    app.add_css_file("segedu.css", priority=900)
    app.add_js_file("formulas.js", loading_method="defer")
    app.connect("env-updated", add_static)
    app.connect("source-read", prepare_notebook)
    app.connect("html-page-context", add_scripts)
    app.connect("build-finished", add_files)
