import sys
import threading
import time

import pytest

from segedu.mistakes.limits import Endless, within


def spins():
    while True: pass  # noqa: E701  # fmt: skip


def naps():
    while True:
        time.sleep(0.05)


@pytest.mark.parametrize("platform", [sys.platform, "emscripten"])
@pytest.mark.parametrize("function", [spins, naps])
def test_an_endless_call_is_stopped_and_located(function, platform, monkeypatch):
    before = set(threading.enumerate()), sys.gettrace()
    with monkeypatch.context() as posing, pytest.raises(Endless) as caught:
        posing.setattr(sys, "platform", platform)
        within(0.1, function, grace=60)
    assert caught.value.stack[-1].name == function.__name__
    for thread in set(threading.enumerate()) - before[0]:
        thread.join(30)
        assert not thread.is_alive()
    assert sys.gettrace() == before[1]


def test_grace_runs_out_too(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "bottomless.py").write_text("while True: pass")
    with pytest.raises(Endless):
        within(0.05, lambda: __import__("bottomless"), grace=0.1)
