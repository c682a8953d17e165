"""A limit on the size of files stands in for a disk that fills while the last bytes are written."""

import contextlib
import os
from pathlib import Path

import pytest
from PIL import Image

from segedu.cli.formats import PICTURE_FORMATS

resource = pytest.importorskip("resource")


@contextlib.contextmanager
def files_of_at_most(n_bytes):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (n_bytes, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    "line",
    [
        *(f"kmeans a.png -o x{extension}" for extension in PICTURE_FORMATS),
        *(f"slic a.png --size 1 -o y.png --labels x.{extension}" for extension in ("npy", "csv", "png")),
        "slic a.png --size 1 -o y.png --labels y.npy --table x.csv",
        *(f"compare dot.png -o x.{extension}" for extension in ("bmp", "pdf", "svg")),
        *(f"play kmeans dot.png --output x.{extension}" for extension in ("html", "gif", "png")),
        "diff dot.png dot.png --output x.png",
        "worksheet kmeans --output x.html",
    ],
)
def test_the_earlier_files_stay_and_the_error_is_reported(run, photo, line):
    Image.fromarray(photo[:3, :4]).save("dot.png")
    written = run(line).changed
    name = Path(line.split()[-1])
    size = name.stat().st_size
    for path in written:
        Path(path).write_text("earlier")
    with files_of_at_most(size - 3):
        outcome = run(line)
    assert (outcome.status, outcome.changed) == (1, [])
    assert outcome.err[-1].endswith(f"cannot write '{name}': file too large")


@pytest.mark.parametrize("command", ["vectors", "course --copy-only"])
def test_a_folder_gets_no_truncated_file(run, command):
    sizes = {name: os.path.getsize(name) for name in run(f"{command} whole").changed if os.path.isfile(name)}
    with files_of_at_most(max(sizes.values()) - 3):
        outcome = run(f"{command} short")
    assert outcome.status == 1 and outcome.err[-1].endswith("file too large")
    for name in filter(os.path.isfile, outcome.changed):
        assert os.path.getsize(name) == sizes[name.replace("short", "whole", 1)]


def test_a_page_that_sphinx_cannot_write_fails_the_site(run):
    pytest.importorskip("sphinx_revealjs")
    Path("tutorial").mkdir()
    Path("notebooks").mkdir()
    Path("notebooks/00-tour.ipynb").touch()
    # The theme pads the page, so that it is the only file over the limit.
    Path("tutorial/conf.py").write_text("templates_path = ['.']\nsource_suffix = '.rst'")
    Path("tutorial/page.html").write_text("{{ 'x' * 1000000 }}")
    Path("index.rst").write_text("Title\n=====\n")
    assert run("site whole --no-editors").status == 0
    with files_of_at_most(1_000_000 - 3):
        outcome = run("site short --no-editors")
    assert (outcome.status, outcome.changed) == (1, []) and "File too large" in outcome.err[-2]
