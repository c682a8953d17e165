"""What the manual adds to the site's settings. The whole clone is the source, so links work as on disk."""

import re
from pathlib import Path

from sphinx.application import Sphinx

from segedu.course.site import conf
from segedu.course.site.conf import *  # noqa: F403

CLONE = Path(__file__).resolve().parent.parent
SOLUTIONS = CLONE / "notebooks" / "solutions"
FIRST_PAGES = [
    "getting-started",
    "exercises",
    "browser",
    "teaching",
    "homework",
    "watching",
    "command-line",
    "input",
    "reference",
]

root_doc = "tutorial/index"
exclude_patterns = [".*"]
include_patterns = ["README.md", "CHANGELOG.md", "tutorial/**.md", "notebooks/*.ipynb"]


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


def setup(app: Sphinx) -> None:
    conf.setup(app)
    app.connect("source-read", add_contents)
    app.connect("source-read", mend_folder_links)
