"""One cell as HTML for a slide, with its pictures inside it."""

import functools
import html
import mimetypes
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup
from mistune import HTMLRenderer
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from segedu.display.encoding import data_url
from segedu.display.explorer import STAND_IN, WIDGET

PICTURES = {"image/png", "image/jpeg", "image/svg+xml", "text/html"}


class Renderer(IPythonRenderer):
    def text(self, text: str) -> str:
        """Formulas do not come this way, so this dollar is money. MathJax pairs none across elements."""
        return super().text(text).replace("$", "<span>$</span>")

    def image(self, text: str, url: str, title: str | None = None) -> str:
        """Left for `render`, which also sees the pictures that are written as HTML."""
        return HTMLRenderer.image(self, text, url, title)

    def safe_url(self, url: str) -> str:
        return super().safe_url(url) if not url.startswith("attachment:") else html.escape(url)


def markdown(source: str) -> str:
    return MarkdownWithMath(renderer=Renderer(escape=False, exclude_anchor_links=True)).render(source)


@functools.cache
def exporter() -> HTMLExporter:
    return HTMLExporter(
        template_name="basic",
        filters={"markdown2html": markdown},
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )


def render(cell: NotebookNode, folder: Path, warn: Callable[[str], None]) -> str:
    """`folder` is where the pictures that the cell links to are looked for."""
    notebook = nbformat.v4.new_notebook()
    notebook.cells = [for_projector(cell, warn)]
    page = BeautifulSoup(exporter().from_notebook_node(notebook)[0], "html.parser")
    for tag in page.select("img[src]:not([src^='data:'])"):
        link = str(tag["src"])
        if urlsplit(link).scheme in ("http", "https"):
            warn(f"the picture {link!r} will show only with a network")
            continue
        try:
            tag["src"] = embedded(link, folder, cell.get("attachments", {}))
        except ValueError as error:
            warn(f"the picture {unquote(link)!r} {error}")
            notice = page.new_tag("span", attrs={"class": "absent mathjax_ignore"})
            notice.string = f"Missing picture: {unquote(link)}"
            tag.replace_with(notice)
    return str(page)


def embedded(link: str, folder: Path, attachments: dict[str, Any]) -> str:
    """The picture as a URL that holds it. A notebook from elsewhere must not publish the reader's files."""
    if link.startswith("attachment:"):
        for name, forms in attachments.items():
            if forms and unquote(f"attachment:{name}") == unquote(link):
                return "data:{};base64,{}".format(*next(iter(forms.items())))
        raise ValueError("is not attached to its cell")
    path = (folder / unquote(urlsplit(link).path)).resolve()
    kind = mimetypes.guess_type(path)[0] or ("image/webp" if path.suffix == ".webp" else "")
    if not path.is_relative_to(folder.resolve()):
        raise ValueError("is outside the notebook's folder")
    if not kind.startswith("image/"):
        raise ValueError("is not named as a picture is")
    try:
        return data_url(path.read_bytes(), kind)
    except OSError as error:
        raise ValueError(f"cannot be read: {error.strerror}") from error


def for_projector(cell: NotebookNode, warn: Callable[[str], None]) -> NotebookNode:
    """Drop sliders, which need a kernel, and mark the code whose picture speaks for it."""
    for output in list(cell.get("outputs", [])):
        data = output.get("data", {})
        data.pop(WIDGET, None)
        markup = data.get("text/html", "")
        if markup.startswith(STAND_IN):
            cell.outputs.remove(output)
        if markup.startswith('<div class="segedu-player">') and "playerSlide" not in markup:
            warn("a clicker cannot step a player from an older segedu; run the notebook again and save it")
        if PICTURES & data.keys():
            cell.metadata.tags = sorted({*cell.metadata.get("tags", []), "pictured"})
        size = output.get("metadata", {}).get("segedu", {}).get("smallest_type")
        for kind in {"image/png", "image/jpeg"} & data.keys() if size else ():
            link = html.escape(f"data:{kind};base64,{data.pop(kind)}")
            data["text/html"] = f'<img src="{link}" alt="A figure" data-smallest-type="{float(size)}">'
    return cell
