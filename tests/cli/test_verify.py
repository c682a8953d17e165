import hashlib
import json
import shlex
import sys
from pathlib import Path

import pytest

from tests.conformance import doubles, sets

WRONG = "labels = [0] * n"


def port(mischief="pass"):
    return shlex.join([sys.executable, "-S", sets.__file__, mischief])


@pytest.mark.parametrize(
    ("mischief", "verdict", "status"),
    [
        ("pass", "identical", 0),
        ("labels = [label + 1 for label in labels]", "renumbered", 3),
        (WRONG, "wrong", 5),
        ("1 / 0", "broken", 6),
        ("print('decline'); sys.exit()", "incomplete", 7),
    ],
)
def test_each_verdict_has_its_status_and_json(run, mischief, verdict, status):
    outcome = run(f"verify unionfind --json --no-save --no-shrink -- {port(mischief)}")
    report = json.loads("".join(outcome.out))
    assert (outcome.status, report["status"], report["verdict"], outcome.changed) == (
        status,
        status,
        verdict,
        [],
    )


def test_a_job_can_accept_rounding_but_never_a_wrong_port(run):
    lab = shlex.join([sys.executable, doubles.__file__])
    assert run(f"verify lab --no-save --no-shrink --accept renumbered -- {lab}").status == 4
    outcome = run(f"verify lab --no-shrink --accept rounding -- {lab}")
    assert (outcome.status, outcome.changed) == (0, []) and "within rounding" in outcome.out[0]
    assert run(f"verify unionfind --no-save --accept rounding -- {port(WRONG)}").status == 5


def test_a_job_can_forbid_declining(run):
    line = f"--no-shrink --no-save --accept rounding -- {shlex.join([sys.executable, doubles.__file__])}"
    assert run(f"verify felzenszwalb --no-declines {line}").status == 7


def test_a_failure_is_saved_beside_earlier_ones_and_replays(run):
    Path("segedu-failures").mkdir()
    Path("segedu-failures/unionfind-1").write_text("mine")
    outcome = run(f"verify UnionFind -- {port(WRONG)}")
    names = ["", "/actual.txt", "/case.txt", "/difference.png", "/expected.txt", "/report.txt"]
    assert outcome.changed == [f"segedu-failures/unionfind-2{name}" for name in names]
    again = run(outcome.out[-1].removeprefix("Replay: segedu "))
    assert (again.status, again.changed, again.out[1]) == (5, [], "Replayed case: 1 wrong")
    assert run(f"verify unionfind --replay segedu-failures/unionfind-2 -- {port()}").status == 0


def test_the_verdict_stands_if_saving_fails(run):
    outcome = run(f"verify unionfind --no-shrink --save a.png -- {port(WRONG)}")
    assert (outcome.status, outcome.changed) == (5, []) and "was not saved" in outcome.err[-1]


def test_the_words_after_the_dashes_are_the_ports_own(run):
    line = shlex.join([sys.executable, sets.__file__, "assert sys.argv[2:] == ['--json', '--', '-h'] #"])
    assert (
        run(f"verify unionfind --no-save -- {line} --json -- -h").out[0]
        == "unionfind: identical to the reference"
    )


def test_bad_usage_is_refused(refused):
    Path("short.txt").write_text("case lab height 1 width 2 maxval 255 pixels 3 0 0 0 end")
    Path("other.txt").write_text("case lab height 1 width 1 maxval 255 pixels 3 0 0 0 end")
    refused("verify lab", "COMMAND")
    refused(f"verify watershed -- {port()}", "choose from")
    refused("verify lab -- ./absent", "no such program")
    refused("verify lab -- 'node port.mjs'", "each word of the command separately")
    refused(f"verify lab --timeout 0 -- {port()}", "--timeout")
    refused(f"verify lab --replay absent -- {port()}", "absent")
    refused(f"verify lab --replay short.txt -- {port()}", "has 6 numbers, not 3")
    refused(f"verify slic --replay other.txt -- {port()}", "a case of lab")


def test_vectors_are_written_once_and_replace_nothing(run, refused):
    assert run("vectors out/v").status == 0
    sums = [line.split() for line in Path("out/v/SHA256SUMS").read_text().splitlines()]
    assert len(sums) > 300
    assert all(
        hashlib.sha256(Path("out/v", name).read_bytes()).hexdigest() == digest for digest, name in sums
    )
    assert run(f"verify unionfind --replay out/v/unionfind/chain.case.txt -- {port()}").status == 0
    Path("out/v/VERSION").unlink()
    assert run("vectors out/v").changed == ["out/v/VERSION"]
    Path("out/README.txt").write_text("mine")
    refused("vectors out", "README.txt' exists with other contents")
    refused("vectors a.png", "is not a folder")


def test_a_reader_that_leaves_early_changes_nothing(run, monkeypatch):
    def closed(text):
        raise BrokenPipeError

    with monkeypatch.context() as patch:
        patch.setattr(sys.stdout, "write", closed)
        outcome = run(f"verify unionfind --no-save --no-shrink -- {port(WRONG)}")
    assert outcome.status == 5 and not any("error" in line for line in outcome.err)


def test_ones_own_picture_replaces_the_vectors(run, refused):
    lab = shlex.join([sys.executable, doubles.__file__])
    outcome = run(f"verify lab --image a.png --accept rounding --no-shrink -- {lab}")
    assert (outcome.status, outcome.out[1]) == (0, "Your image: 1 rounding")
    refused(f"verify lab --image absent.png -- {lab}", "absent.png")
