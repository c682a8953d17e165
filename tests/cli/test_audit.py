import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conformance.test_ports import C_FLAGS, require

SOURCE = Path(__file__).parents[2] / "tutorial" / "ports" / "plain.c"
LAB = """
import sys, numpy, segedu
lab = segedu.rgb_to_lab(sys.argv[1], backend="reference")
numpy.save(sys.argv[2], lab)
"""


def compiled(old="", new=""):
    text = SOURCE.read_text(encoding="utf-8")
    assert old in text
    Path("plain.c").write_text(text.replace(old, new), encoding="utf-8")
    subprocess.run([require("cc"), *C_FLAGS, "plain.c", "-o", "plain", "-lm"], check=True)
    return "./plain {image.ppm} {k}"


def test_a_right_program_is_sound(run):
    outcome = run(f"audit felzenszwalb --json -- {compiled()}")
    facts = json.loads("\n".join(outcome.out))
    assert (outcome.status, facts["verdict"], facts["saved"], outcome.changed) == (0, "sound", None, [])
    assert facts["variant"]["neighbors"] == "4"


def test_a_bug_is_saved_with_its_input(run):
    outcome = run(f"audit felzenszwalb -- {compiled('limit[a] = ', 'limit[b] = ')}")
    assert (outcome.status, outcome.out[0]) == (5, "felzenszwalb: wrong")
    assert {Path(name).name for name in outcome.changed} >= {"failure-1.png", "input-1.ppm", "report.txt"}


def test_a_file_is_read_under_the_ending_that_the_program_added(run):
    assert run(f"audit lab -- {shlex.join([sys.executable, '-c', LAB])} {{image}} {{labels}}").status == 0


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("exit('no\\x1b[2J')", "status 1, and said: no\\x1b"),
        ("pass", "wrote no file"),
        ("open(argv[2], 'w').write('a b')", "labels.txt"),
    ],
)
def test_a_program_that_gives_no_labels_is_not_accused(run, code, words):
    command = shlex.join([sys.executable, "-S", "-c", f"from sys import *; {code}"])
    outcome = run(f"audit kmeans -- {command} {{image}} {{labels}}")
    assert outcome.status == 7 and words in "\n".join(outcome.out)


def test_a_mistyped_command_is_refused(refused):
    python = shlex.quote(sys.executable)
    refused(f"audit slic_global -- {python} {{image}}", "choose from")
    refused(f"audit slic -- {python} {{image}} {{k}}", "slic has no {k}")
    refused(f"audit slic -- {python} {{image.jpg}}", "{image.ppm}")
    refused(f"audit slic -- {python} {{labels}}", "needs {image}")
    refused("audit slic -- ./absent {image}", "no such program")
