import contextlib
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

import segedu
from tests.conformance import sets

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

# The port starts two idlers, one of them in a session of its own, and notes all three numbers.
FAMILY = """
if number == 0:
    idle = [sys.executable, '-S', '-c', 'import time; time.sleep(100)']
    idlers = [subprocess.Popen(idle, start_new_session=own).pid for own in (False, True)]
    with open('pids', 'a') as file: print(os.getpid(), *idlers, file=file)
    time.sleep(0.3)
"""


def command(mischief=""):
    return [sys.executable, "-S", "-E", sets.__file__, mischief]


def verify(mischief="", **options):
    return segedu.verify("unionfind", command(mischief), **options)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def assert_family_is_gone(folder):
    pids = [int(word) for word in (folder / "pids").read_text().split()]
    assert len(pids) >= 3
    wait_until(lambda: all(map(is_gone, pids)))


@pytest.mark.parametrize(
    "habit",
    [
        "",
        "sys.stdout.reconfigure(newline='\\r\\n')",
        "sys.stderr.write('debugging\\n' * 100_000)",
        "if number: sys.exit()",
    ],
)
def test_harmless_habits_pass(habit):
    assert verify(habit).counts["identical"] == 13


@pytest.mark.parametrize(
    ("mischief", "kind", "words"),
    [
        ("raise KeyError('oops')", "crash", "| KeyError: 'oops'"),
        ("print('labels 5 0', flush=True); os._exit(9)", "crash", "status 9"),
        ("import atexit; atexit.register(lambda: (sys.stdout.flush(), os._exit(4)))", "crash", "status 4"),
        pytest.param("os.kill(os.getpid(), signal.SIGKILL)", "crash", "signal 9", marks=posix),
        ("if number == 5: os._exit(1)", "crash", "only when one process gets several cases"),
        ("sys.exit()", "nonsense", "without printing an answer"),
        ("print('Hello')", "nonsense", "found 'Hello'"),
        ("import atexit; atexit.register(print, 'Done')", "nonsense", "after the last answer came 'Done'"),
        ("os.write(1, bytes(range(128, 256)))", "nonsense", "expected a stage"),
        ("while True: print('y')", "nonsense", "found 'y'"),
        ("while True: print('x' * 999, end='')", "nonsense", "a word of over"),
        ("while True: print(' ' * 99_999)", "flood", "MB for one answer"),
        ("print('decline', end=' ')\nwhile True: print('x' * 99_999, end='')", "flood", "MB for one answer"),
    ],
)
def test_a_broken_port_gets_a_verdict(mischief, kind, words):
    report = verify(mischief, shrink=False)
    assert (report.verdict, report.failure.reply.kind) == ("broken", kind) and words in str(report)


@pytest.mark.parametrize(
    "mischief",
    [
        "time.sleep(100)",
        "os.close(1); time.sleep(100)",
        "while True: sys.stderr.write('x' * 99_999)",
        "while True: print(flush=True); time.sleep(0.01)",
        "print('labels', n, *labels, 'end', flush=True); time.sleep(100)",
    ],
)
def test_a_hang_gets_a_verdict(mischief):
    report = verify(mischief, timeout=0.3)
    assert (report.verdict, report.failure.reply.kind) == ("broken", "hang")


def test_a_crash_that_loses_earlier_output_is_traced_to_its_case_and_shrunk(monkeypatch):
    monkeypatch.setattr("segedu.conformance.verifier.SHRINKING_SECONDS", 300)
    failure = verify("if n >= 7: os._exit(1)").failure
    assert (failure.source.name, failure.case.size) == ("random-10", 7)


def test_both_ends_of_a_long_error_output_are_shown():
    text = str(verify("sys.exit('TypeError' + '\\n  at frame' * 5000 + '\\nlast words')", shrink=False))
    assert "| TypeError" in text and "| last words" in text and text.count("at frame") < 30


def test_what_a_port_prints_stays_text():
    hostile = "\\x1b[2J\\x9b31m\\u202e\\x07"
    for mischief in (
        f"print('{hostile}')",
        f"sys.exit('{hostile}')",
        f"print('decline {hostile}'); sys.exit()",
    ):
        text = str(verify(f"[s.reconfigure(encoding='utf-8') for s in (sys.stdout, sys.stderr)]; {mischief}"))
        assert text.replace("\n", "").isprintable() and "\\x1b[2J" in text


@pytest.mark.parametrize(
    ("ending", "verdict"), [("", "identical"), ("os._exit(1)", "broken"), ("time.sleep(100)", "broken")]
)
def test_no_process_is_left_behind(ending, verdict, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert verify(FAMILY + ending, timeout=1 if "sleep" in ending else 30, shrink=False).verdict == verdict
    assert_family_is_gone(tmp_path)


@posix
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGHUP", "from Python"])
def test_no_process_is_left_after_ctrl_c(how, tmp_path):
    port, number = command(FAMILY + "time.sleep(100)"), getattr(signal, how, signal.SIGINT)
    words = ["-m", "segedu", "verify", "unionfind", "--", *port]
    if how == "from Python":
        words = ["-c", f"import segedu; segedu.verify('unionfind', {port!r})"]

    def heed():  # a shell makes its background jobs ignore some signals
        signal.signal(number, signal.SIG_DFL)

    with subprocess.Popen(
        [sys.executable, *words], cwd=tmp_path, stderr=subprocess.PIPE, preexec_fn=heed
    ) as run:
        wait_until(lambda: (tmp_path / "pids").exists() and (tmp_path / "pids").read_text())
        run.send_signal(number)
        assert run.wait(30) in (128 + number, -number)
    assert_family_is_gone(tmp_path)
