"""What Windows does differently. These run on any system, and tests/platforms/check.py runs them in Wine."""

import errno
import io
import json
import locale
import os
import subprocess
import sys
from pathlib import Path

import pytest

import segedu
from segedu.cli import console, meter, process
from segedu.conformance import systems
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
        ("segedu.check('mint', lambda a, m, b, n, k: min(a, b) + k / max(m, n))", "smaller tau"),
        ("print(segedu.verify('lab', lambda image, **_: {}['τ'], shrink=False))", "KeyError: 'tau'"),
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


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(systems, "WINDOWS", True)


@pytest.mark.parametrize("name", ["./port", "port", "./port.exe", "tools/other", "other"])
def test_a_program_is_found_without_its_ending(windows, monkeypatch, name):
    Path("tools").mkdir()
    monkeypatch.setenv("PATH", str(Path("tools").absolute()))
    for each in "port", "port.exe", "tools/other.cmd":
        Path(each).touch(0o755)
    wanted = "port.exe" if "port" in name else "tools/other.cmd"
    assert systems.located([name, "./x"]) == [os.path.abspath(wanted), "./x"]


@pytest.mark.parametrize("name", ["port.py", "./port.py"])
def test_a_script_needs_its_interpreter(windows, refused, name):
    Path("port.py").touch(0o755)
    refused(f"verify slic -- {name}", f"put its interpreter before it, as in: python {name}")


def test_a_command_in_one_string_keeps_its_backslashes(windows):
    words = systems.split(r'"C:\Program Files\node.exe" C:\O' "'" r'Neil\port.mjs --in="a b"')
    assert words == [r"C:\Program Files\node.exe", r"C:\O'Neil\port.mjs", "--in=a b"]


def test_the_replay_line_is_quoted_for_both_of_windows_shells(windows, run):
    words = [r"--replay=failed\slic-1", "--", "my port.py", "a&b", "-Dx.y=1", "my dir\\", ""]
    assert systems.joined(words) == r'--replay=failed\slic-1 -- "my port.py" "a&b" "-Dx.y=1" "my dir\\" ""'


@pytest.mark.skipif(sys.platform == "win32", reason="the next test does this with the real shell")
def test_verify_uses_that_quoting(run, monkeypatch):
    monkeypatch.setattr(systems, "_on_windows", lambda name: name)
    monkeypatch.setattr(systems, "WINDOWS", True)
    assert run("verify unionfind --", sys.executable, "-c", "print(1)").out[-1].endswith(' -c "print(1)"')


def test_the_replay_line_runs_where_segedu_is_not_on_the_path(monkeypatch):
    Path("my port.py").write_text("raise SystemExit('déjà vu')", "utf-8")
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("PYTHONIOENCODING", locale.getencoding())
    command = "-m", "segedu", "verify", "unionfind", "--no-shrink", "--", sys.executable, "my port.py"
    line = redirected(*command, encoding=locale.getencoding()).splitlines()[-1].removeprefix("Replay: ")
    again = subprocess.run(line, shell=True, input="", capture_output=True, text=True)
    assert again.returncode == 6 and "Replayed case" in again.stdout and "déjà vu\n" in again.stdout


def test_a_command_in_the_working_folder_is_named_from_there(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(sys, "argv", [str(Path.cwd() / ".venv/Scripts/segedu")])
    assert process.own_command() == [str(Path(".venv/Scripts/segedu"))]


@pytest.mark.parametrize(
    ("status", "wanted"),
    [(3221225477, "0xC0000005 (an access violation"), (2**32 - 1, "status -1"), (0xE0434352, "0xE0434352")],
)
def test_windows_statuses_are_put_in_words(run, status, wanted):
    assert wanted in systems.ending(status)
    if sys.platform == "win32":
        code = f"import os; os._exit({status - 2**32})"
        assert wanted in "".join(run("verify unionfind --no-shrink --", sys.executable, "-c", code).out)


def test_a_ports_complaint_in_the_local_code_page_is_readable(run, monkeypatch):
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1252")
    code = r"import os; os.write(2, b'caf\xe9'); os._exit(1)"
    assert "café" in "".join(run("verify unionfind --no-shrink --no-save --", sys.executable, "-c", code).out)


def test_windows_calls_a_closed_pipe_invalid(run, monkeypatch):
    def closed(*_, **__):
        raise OSError(errno.EINVAL, "Invalid argument")

    Path("a.csv").write_text("1,2\n")
    monkeypatch.setattr(console, "print", closed, raising=False)
    assert run("diff a.csv a.csv").status == 0


def test_audit_runs_a_program_and_knows_what_powershell_does_to_braces(run):
    Path("port.py").write_text("import sys\nopen(sys.argv[2], 'w').write('0\\n1\\n')")
    assert run("audit unionfind --no-save --", sys.executable, "port.py", "{unions}", "{labels}").status == 7
    outcome = run("audit slic --", sys.executable, "-encodedCommand", "aQBtAGEAZwBlAA==")
    assert 'put each in quotes, as in "{image}"' in outcome.err[0]


def test_homework_for_colab_is_graded_with_wildcards_accents_and_windows_line_ends(run):
    assert run("assign find-root --colab https://example.org/segedu.git").status == 0
    notebook = json.loads(Path("homework.ipynb").read_bytes())
    assert "git+https://example.org/segedu.git" in "".join(notebook["cells"][0]["source"])
    solution = (ROOT / "notebooks/solutions/05-union-find.py").read_text("utf-8")
    notebook["cells"][-1]["source"] = f"# τ\n{solution}".replace("\n", "\r\n")
    Path("hw-José.ipynb").write_text(json.dumps(notebook))
    assert run("grade homework.ipynb hw-*.ipynb").status == 0
    table = Path("segedu-grades/grades.csv").read_bytes().decode()
    assert table.splitlines() == ["\ufefffile,find-root,total,notes", "hw-José.ipynb,1,1,"]
