"""Running a program that cannot be trusted to end, and ending it with all that it started."""

import contextlib
import locale
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from typing import IO, Any

import psutil

CHUNK = 2**16
STDERR_KEPT = 4000  # bytes from the start, and as many from the end
GAP = b"\n...\n"
GLANCE = 0.05  # seconds between looks at a silent program
LAST_WORDS = 1.0  # seconds to wait for a pipe to close after its program has ended

_running: set["Process"] = set()


class Process:
    """A program with `text` as its whole standard input. Use it in a ``with`` block."""

    def __init__(self, command: Sequence[str], text: bytes) -> None:
        self.deadline = 0.0  # `output` raises TimeoutError after this
        self._stderr = b""
        self._chunks: queue.Queue[bytes] = queue.Queue(maxsize=64)  # a flood waits in its own pipe
        self._family: set[psutil.Process] = set()
        self._next_census = 0.0
        self._closed = self._killed = False
        # A file, unlike a pipe, needs no thread to feed it, and cannot break if the program stops reading.
        with tempfile.TemporaryFile() as stdin:
            stdin.write(text)
            stdin.seek(0)
            pipe = subprocess.PIPE
            self._popen = subprocess.Popen(
                command, bufsize=0, stdin=stdin, stdout=pipe, stderr=pipe, start_new_session=True
            )
        _running.add(self)

    def __enter__(self) -> "Process":
        threading.Thread(target=self._forward, args=(self._popen.stdout,), daemon=True).start()
        self._listener = threading.Thread(target=self._keep_ends, args=(self._popen.stderr,), daemon=True)
        self._listener.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed = True
        self.kill()
        self._popen.wait()
        _running.discard(self)

    def output(self) -> Iterator[bytes]:
        """Standard output, in chunks as it comes."""
        give_up = None
        while True:
            self._watch()
            try:
                chunk = self._chunks.get(timeout=GLANCE)
            except queue.Empty:
                if self._popen.poll() is not None:
                    self.kill()  # what it left running holds the pipe open
                    give_up = give_up or time.monotonic() + LAST_WORDS
                    if time.monotonic() > give_up:
                        return
                continue
            if not chunk:
                return
            yield chunk

    def status(self) -> int:
        """Wait for the exit status, which is minus the signal's number if one ended the program."""
        while True:
            self._watch()
            with contextlib.suppress(subprocess.TimeoutExpired):
                return self._popen.wait(GLANCE)

    def stderr(self) -> str:
        """End the program, and give the start and the end of its standard error."""
        self.kill()
        self._listener.join(LAST_WORDS)
        text = self._stderr.decode(errors="replace")
        if "\ufffd" in text:  # on Windows, most programs write in the local code page
            text = self._stderr.decode(locale.getencoding(), "replace")
        return text.replace("\r\n", "\n")

    def kill(self) -> None:
        """End its process group, and every descendant that was seen to leave the group."""
        if self._killed:
            return
        self._census()
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._popen.pid, signal.SIGKILL)
        for member in self._family:
            with contextlib.suppress(psutil.Error):  # psutil spares a stranger that got the same number
                member.kill()
        self._killed = True

    def _watch(self) -> None:
        if time.monotonic() > self._next_census:
            self._census()
        if time.monotonic() > self.deadline:
            raise TimeoutError

    def _census(self) -> None:
        """Note the descendants now, because an orphan can no longer be traced."""
        self._next_census = time.monotonic() + GLANCE
        if self._popen.returncode is None:
            with contextlib.suppress(psutil.Error):
                leader = psutil.Process(self._popen.pid)
                self._family |= {leader, *leader.children(recursive=True)}

    def _forward(self, pipe: IO[bytes]) -> None:
        with pipe:
            for chunk in iter(lambda: pipe.read(CHUNK), None):
                while not self._closed:
                    with contextlib.suppress(queue.Full):
                        self._chunks.put(chunk, timeout=GLANCE)
                        break
                if self._closed or not chunk:
                    return

    def _keep_ends(self, pipe: IO[bytes]) -> None:
        with pipe:
            while not self._closed and (chunk := pipe.read(CHUNK)):
                text = self._stderr + chunk
                is_long = len(text) > 2 * STDERR_KEPT + len(GAP)
                self._stderr = text[:STDERR_KEPT] + GAP + text[-STDERR_KEPT:] if is_long else text


def kill_all() -> None:
    """End every child, for a command that is about to exit without unwinding."""
    just_started: list[Any] = psutil.Process().children(recursive=True)
    for process in [*_running, *just_started]:
        with contextlib.suppress(psutil.Error):
            process.kill()
