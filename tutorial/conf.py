"""Sphinx's settings for ``segedu site``. The source folder is the whole clone, so links work as on disk."""

import re
from pathlib import Path

from sphinx.application import Sphinx

CLONE = Path(__file__).resolve().parent.parent
SOLUTIONS = CLONE / "notebooks" / "solutions"
FIRST_PAGES = [
    "getting-started",
    "exercises",
    "teaching",
    "homework",
    "watching",
    "command-line",
    "input",
    "reference",
]

project = html_title = "segedu"
root_doc = "tutorial/index"
include_patterns = ["README.md", "CHANGELOG.md", "tutorial/**.md", "notebooks/*.ipynb"]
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
html_show_search_summary = False  # a browser may not fetch the pages from disk to quote them

STYLE = """
@media (min-width: 97em) { html { font-size: 100%; } }
@media (min-width: 67em) { .content { width: min(56em, 100vw - 23em); } }
@media (min-width: 67em) { .sidebar-drawer { width: calc(50% - 31em); } }
@media (min-width: 82em) { .content { width: min(56em, 100vw - 38em); } }
div.cell_output .text_html pre { font-size: var(--code-font-size); }
div.cell_output img { height: auto !important; }
"""


def contents(caption: str, pages: list[Path]) -> str:
    names = "\n".join(f"/{page.relative_to(CLONE).with_suffix('').as_posix()}" for page in pages)
    return f"\n```{{toctree}}\n:caption: {caption}\n:hidden:\n\n{names}\n```\n"


def add_contents(app: Sphinx, name: str, source: list[str]) -> None:
    """List every page in the sidebar, so that a new one needs no entry."""
    if name == root_doc:
        pages = sorted(set(CLONE.glob("tutorial/**/*.md")) - {CLONE / f"{root_doc}.md"})
        first = [page for stem in FIRST_PAGES for page in pages if page.stem == stem]
        source[0] += contents("Lessons", sorted(CLONE.glob("notebooks/*.ipynb")))
        source[0] += contents("Manual", list(dict.fromkeys(first + pages)))
        source[0] += contents("About", [CLONE / "README.md", CLONE / "CHANGELOG.md"])
        links = [
            f"- [{path.name}](../notebooks/solutions/{path.name})\n"
            for path in sorted(SOLUTIONS.glob("*.py"))
        ]
        source[0] += "\n## Solutions\n\n" + "".join(links)


def mend_folder_links(app: Sphinx, name: str, source: list[str]) -> None:
    """A site has no page for a folder, so lead to the page that stands for it, or keep just the words."""

    def mended(link: re.Match[str]) -> str:
        folder = ((CLONE / name).parent / link[2]).resolve()
        if not folder.is_dir():
            return link[0]
        if folder == SOLUTIONS:
            return f"[{link[1]}](/{root_doc}.md#solutions)"
        pages = [*folder.glob("README.md"), *folder.glob("index.md"), *folder.glob("00-*.ipynb")]
        return f"[{link[1]}](/{pages[0].relative_to(CLONE).as_posix()})" if pages else link[1]

    source[0] = re.sub(r"\[([^][\n]+)\]\(([\w./-]+/)\)", mended, source[0])


def add_files(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        door = f'<!doctype html><meta http-equiv="refresh" content="0; url={root_doc}.html">'
        (app.outdir / "index.html").write_text(door, encoding="utf-8")
        (app.outdir / "_static" / "segedu.css").write_text(STYLE, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.add_css_file("segedu.css", priority=900)
    app.connect("source-read", add_contents)
    app.connect("source-read", mend_folder_links)
    app.connect("build-finished", add_files)
