"""Notebooks for Google Colab, where every session starts without segedu."""

import json
import re
from urllib.parse import unquote, urlsplit

CELL_ID = "install-segedu"
INSTALL = """\
# Run this cell first. It installs segedu if it is missing, as it is in each new Colab session.
import importlib.metadata
import importlib.util
import pathlib
import subprocess
import sys

segedu_source = {source!r}

if not getattr(importlib.util.find_spec("segedu"), "origin", None):  # a mere folder has no origin
    if "://" not in segedu_source:
        if not pathlib.Path(segedu_source).is_file():
            raise FileNotFoundError(f"Upload {{segedu_source}} in the Files panel, and run this cell again.")
        segedu_source = pathlib.Path(segedu_source).resolve().as_uri()
    # Python may have loaded these already, and would break if pip replaced them.
    present = [name for name in ("numpy", "pillow") if any(importlib.metadata.distributions(name=name))]
    keep = [f"{{name}}=={{importlib.metadata.version(name)}}" for name in present]
    words = ["-m", "pip", "install", "--prefer-binary", *keep, f"segedu[heic] @ {{segedu_source}}"]
    pip = subprocess.run([sys.executable, *words], capture_output=True, errors="replace")
    if pip.returncode:
        raise RuntimeError(f"pip could not install segedu:\\n{{pip.stderr}}")
    importlib.invalidate_caches()"""
WHEEL = re.compile(r"segedu-[^-/\\]+-py3-none-any\.whl")
CHOICES = "the https address of segedu's wheel or git repository, or the wheel's file name"


def checked_source(given: str) -> str:
    """A teacher's wheel or git address, as pip wants it. A bare name could fetch a stranger's package."""
    address = urlsplit(given)
    name = unquote(address.path if "://" in given else given).rpartition("/")[2]
    if not given.isprintable() or ("://" in given and " " in given):
        raise ValueError(f"{given!r} holds a space or a control character; in an address, a space is %20")
    if name.endswith(".whl") and not WHEEL.fullmatch(name):
        raise ValueError(
            f"{name!r} is not named like segedu-0.1.0-py3-none-any.whl; keep the name that pip gave the "
            "wheel, and give the place where Colab will find it"
        )
    if "://" not in given and name.endswith(".whl"):
        return given
    if address.scheme.removeprefix("git+") not in ("https", "http", "file") or not address.path.strip("/"):
        raise ValueError(f"Colab cannot install from {given!r}; give {CHOICES}")
    if "@" in address.netloc:
        raise ValueError("the address holds a user name or a password, which every student would see")
    if address.hostname == "github.com" and re.match(r"/[^/]+/[^/]+/(blob|tree)/", address.path):
        raise ValueError(f"{given!r} is a web page; give {CHOICES}")
    is_file = name.endswith((".whl", ".zip", ".tar.gz"))
    return given if is_file or given.startswith("git+") else f"git+{given}"


def with_install_cell(notebook: bytes, source: str) -> bytes:
    """The address goes in as a string, and from there to pip as one argument, with no shell between."""
    contents = json.loads(notebook)
    cell: dict[str, object] = {"cell_type": "code", "execution_count": None, "id": CELL_ID, "outputs": []}
    lines = INSTALL.format(source=source).splitlines(keepends=True)
    contents["cells"].insert(0, cell | {"metadata": {"slideshow": {"slide_type": "skip"}}, "source": lines})
    return f"{json.dumps(contents, indent=1, ensure_ascii=False, sort_keys=True)}\n".encode()
