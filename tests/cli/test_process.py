"""The command as a real process."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import segedu

COMMAND = [sys.executable, "-m", "segedu"]
QUICK = ["kmeans", "a.png", "--backend", "reference", "-o"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.fixture(autouse=True)
def same_package(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(segedu.__file__).parents[1]))


@pytest.mark.parametrize("words", [["--help"], [*QUICK, "x.png"]])
def test_nothing_slow_is_imported_without_need(words):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *words], capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and done.stdout and "segedu.cli" in imported
    assert not imported & {"numba", "matplotlib", "tqdm"}


@posix
def test_ctrl_c_while_compiling(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.delenv("NUMBA_DISABLE_JIT", raising=False)
    with subprocess.Popen(
        [*COMMAND, "slic", "a.png", "-o", "x.png", "--backend", "numba"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        assert "compiling" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("segedu: stopped\n", 130)
    assert sorted(os.listdir()) == ["a.png", "b.png"]


@posix
def test_being_stopped_while_saving_leaves_nothing():
    script = (
        "import signal, sys; from segedu.cli import main, segment;"
        "segment.save_labels = lambda *_: signal.raise_signal(signal.SIGTERM); sys.exit(main())"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, *QUICK, "x.png", "--labels", "npy"], capture_output=True
    )
    assert done.returncode == 143 and sorted(os.listdir()) == ["a.png", "b.png"]


@posix
def test_running_out_of_room_keeps_the_earlier_file():
    import resource

    before = Path("b.png").read_bytes()
    done = subprocess.run(
        [*COMMAND, *QUICK, "b.png"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (done.returncode, done.stderr) == (
        1,
        "segedu: error: 'a.png': cannot write 'b.png': file too large\n",
    )
    assert Path("b.png").read_bytes() == before and sorted(os.listdir()) == ["a.png", "b.png"]


@posix
@pytest.mark.parametrize("words", [["--help"], [*QUICK, "x.png"]])
def test_a_broken_pipe_is_one_line(words):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *words], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (
        1,
        "segedu: error: cannot write to standard output: broken pipe\n",
    )
