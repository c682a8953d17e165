import importlib.util
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import PIL
import pytest

from segedu.cli import main
from segedu.course.colab import checked_source
from segedu.course.lessons import TOUR, notebooks_in, originals, students_copy

WHEEL = "segedu-0.1.0-py3-none-any.whl"


@pytest.fixture
def first_cell(tmp_path, monkeypatch):
    """Runs the tour's first cell against a stand-in for pip, and returns the commands that it gave."""
    monkeypatch.chdir(tmp_path)

    def first_cell(source, found=None, status=0):
        assert main(["course", "--colab", source]) == 0
        cell, commands = nbformat.read(Path("segedu-colab", TOUR), 4).cells[0], []
        done = SimpleNamespace(returncode=status, stderr="no such host")
        with monkeypatch.context() as patch:
            patch.setattr(importlib.util, "find_spec", lambda _: found)
            patch.setattr(subprocess, "run", lambda words, **_: commands.append(words) or done)
            exec(cell.source, {})
        return commands

    return first_cell


@pytest.mark.parametrize(
    ("given", "address"),
    [
        (f"https://example.org/{WHEEL}?a=1&dl=1",) * 2,
        ("https://example.org/me/segedu.git@v1", "git+https://example.org/me/segedu.git@v1"),
        ("git+https://example.org/me/segedu",) * 2,
        ("https://example.org/me/segedu/archive/main.zip",) * 2,
        (f"https://example.org/o'neil\"$HOME{{x}}\\n/{WHEEL}",) * 2,
    ],
)
def test_the_address_reaches_pip_unchanged_as_one_word(first_cell, given, address):
    keep = f"numpy=={np.__version__}", f"pillow=={PIL.__version__}"
    pip = sys.executable, "-m", "pip", "install", "--prefer-binary"
    assert first_cell(given) == [[*pip, *keep, f"segedu[heic] @ {address}"]]


def test_an_uploaded_wheel(first_cell):
    wheel = Path("My Drive", WHEEL)
    with pytest.raises(FileNotFoundError, match="Upload My Drive"):
        first_cell(wheel.as_posix())
    wheel.parent.mkdir()
    wheel.touch()
    assert first_cell(wheel.as_posix())[0][-1] == f"segedu[heic] @ {wheel.resolve().as_uri()}"


def test_it_installs_only_what_is_missing_and_shows_a_failure(first_cell):
    source = "https://example.org/segedu.git"
    assert first_cell(source, found=importlib.util.find_spec("segedu")) == []
    assert first_cell(source, found=SimpleNamespace(origin=None))  # a clone's folder, not the package
    with pytest.raises(RuntimeError, match="no such host"):
        first_cell(source, status=1)


def test_the_rest_of_each_lesson_is_as_it_was(tmp_path, capsys):
    main(["course", str(tmp_path), "--colab", WHEEL])
    for original in notebooks_in(originals()):
        nbformat.validate(copy := nbformat.read(tmp_path / original.name, 4))
        del copy.cells[0]
        assert copy == nbformat.reads(students_copy(original).decode(), 4)
    assert "warning" not in capsys.readouterr().err
    main(["course", str(tmp_path), "--colab", "https://example.org/segedu.git"])
    assert "may not install from this address" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("segedu", "cannot install"),
        ("", "cannot install"),
        ("git@example.org:me/segedu.git", "cannot install"),
        ("ssh://example.org/segedu.git", "cannot install"),
        ("segedu.whl", "keep the name"),
        (f"dist\\{WHEEL}", "where Colab will find it"),
        ("https://example.org/my segedu.git", "%20"),
        ("https://example.org/a\nb.git", "control character"),
        ("https://me:secret@example.org/segedu.git", "every student would see"),
        (f"https://github.com/me/segedu/blob/main/{WHEEL}", "web page"),
    ],
)
def test_what_colab_could_not_install_is_refused_now(given, cause):
    with pytest.raises(ValueError, match=cause):
        checked_source(given)
