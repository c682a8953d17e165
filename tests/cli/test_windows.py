"""What Windows does differently. These run on any system, and tests/platforms/check.py runs them in Wine."""

import errno
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

import segedu
from segedu.cli import meter
from segedu.images import files
from segedu.runtime import progress, writing
from segedu.runtime.spelling import encodable
from tests.processes import ROOT


def redirected(*words, encoding="cp1252"):
    """What a fresh Python prints into a pipe that has Windows' usual encoding."""
    environment = os.environ | {"PYTHONIOENCODING": encoding, "PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, *words], env=environment, input=b"", capture_output=True)
    return (done.stdout + done.stderr).decode(encoding)


def test_wildcards_that_the_shell_left_are_expanded(run):
    Path("b.png").rename("[b].png")
    Path("._a.png").write_text("what a Mac leaves on a memory stick")
    assert run("kmeans *.png -o all").changed == ["all", "all/[b]-kmeans.png", "all/a-kmeans.png"]
    assert run("kmeans [b]*.png ?.png -o some").out[0].startswith("[b].png: ")
    assert run("compare a.* -o out.jpg").changed == ["out.jpg"]


def test_wildcards_that_fit_too_much_or_nothing(run, refused):
    for line in "compare *.png -o out.png", "play slic *.png -o out.gif", "diff *.png a.png":
        refused(line, "'*.png' matches 2 files")
    refused("slic a*.png -o a.png", "would overwrite the input")
    refused("slic *.jpg -o out.png", "cannot read '*.jpg': no such file", status=1)


def test_windows_calls_an_unmatched_pattern_invalid(monkeypatch):
    def refuse(path, _):
        raise OSError(errno.EINVAL, "Invalid argument", path)

    monkeypatch.setattr(files, "open", refuse, raising=False)
    with pytest.raises(OSError, match="no such file"):
        segedu.load_image("*.jpg")


@pytest.mark.parametrize(
    ("encoding", "wanted"),
    [
        ("utf-8", "τ ≤ ΔE, 3×4 πτώση.png"),
        ("cp1252", r"tau <= Delta E, 3×4 \u03c0\u03c4\u03ce\u03c3\u03b7.png"),
        ("ascii", r"tau <= Delta E, 3x4 \u03c0\u03c4\u03ce\u03c3\u03b7.png"),
    ],
)
def test_only_symbols_that_the_output_lacks_are_spelled(monkeypatch, encoding, wanted):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    assert encodable("τ ≤ ΔE, 3×4 πτώση.png") == wanted


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("print(segedu.why(segedu.felzenszwalb(photo), (0, 0), (9, 9)))", "<= min("),
        ("print(segedu.show.source(segedu.graph.reference.tau))", "tau("),
        ("print(segedu.slic(photo, 4), segedu.measurements(photo))", "10x10"),
        ("print(segedu.play(segedu.felzenszwalb, photo))", "<Player"),
    ],
)
def test_printing_what_python_returns(code, wanted):
    start = "import segedu, segedu.graph.reference; photo = segedu.sample('coffee')[::40, ::60]; "
    printed = redirected("-c", start + code, encoding="ascii")
    assert wanted in printed and "\\u" not in printed and "Traceback" not in printed


@pytest.mark.parametrize(("algorithm", "wanted"), [("felzenszwalb", "tau"), ("slic", "Delta")])
def test_a_redirected_worksheet_has_no_escapes(algorithm, wanted):
    printed = redirected("-m", "segedu", "worksheet", algorithm, "--answer")
    assert wanted in printed and "\\u" not in printed


def test_the_meter_writes_no_escape_code(monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen := io.StringIO())
    screen.isatty = lambda: True
    with meter.Meter().showing("a"):
        progress.report(progress.COMPILING, 0, 0)
    assert screen.getvalue().startswith("segedu: compiling")


def test_a_file_that_is_open_elsewhere(run, monkeypatch):
    def refuse(draft, target):
        error = PermissionError(errno.EACCES, "Access is denied", draft, None, target)
        error.winerror = 5
        raise error

    if sys.platform != "win32":
        monkeypatch.setattr(os, "replace", refuse)
    with open("b.png", "rb"):
        outcome = run("slic a.png -o b.png")
    assert outcome.changed == [] and "open in another program" in outcome.err[0]


def test_a_draft_is_closed_so_that_it_can_be_deleted():
    with pytest.raises(KeyboardInterrupt), writing.writing("out.txt") as file:
        writing.discard_drafts()
        assert file.closed and sorted(os.listdir()) == ["a.png", "b.png"]
        raise KeyboardInterrupt
