"""Showing the progress of long work on standard error. Quick work shows nothing."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator

from segedu.cli import console
from segedu.runtime import progress

PATIENCE = 1.0  # seconds before a terminal shows a bar
REDRAW = 0.1  # seconds between drawings of the bar
LOG_INTERVAL = 5.0  # seconds between lines when standard error is a file or a pipe


class Meter:
    """One for each command. A thread does the drawing, so the clock runs even between reports."""

    def __init__(self) -> None:
        self.title = ""  # what is being worked on; it may change inside `showing`
        self._latest = ("", 0, 0)
        self._said_compiling = False
        self._drawing = threading.Lock()
        self._erase_bar: Callable[[], None] | None = None  # by tqdm: Windows' old console shows escape codes
        self._on_terminal = bool(sys.stderr and sys.stderr.isatty())

    @contextlib.contextmanager
    def showing(self, title: str) -> Iterator[None]:
        """Show what the block reports to `segedu.runtime.progress`, and clear the bar after it."""
        self.title, self._latest = title, ("working", 0, 0)
        finished = threading.Event()
        show = self._draw_bar if self._on_terminal else self._log_lines
        thread = threading.Thread(target=show, args=(finished,), daemon=True)
        thread.start()
        try:
            with progress.listen(self._hear):
                yield
        finally:
            finished.set()
            thread.join()

    def _hear(self, stage: str, done: int, total: int) -> None:
        if stage != progress.COMPILING:
            self._latest = (stage, done, total)
            return
        with self._drawing:
            if not self._said_compiling:
                self._said_compiling = True
                if self._erase_bar:
                    self._erase_bar()
                console.note("compiling the fast code; later runs reuse it")

    def _log_lines(self, finished: threading.Event) -> None:
        while not finished.wait(LOG_INTERVAL):
            stage, done, total = self._latest
            with self._drawing:
                console.note(f"{self.title}: {stage}" + (f" {done:,}/{total:,}" if total else ""))

    def _draw_bar(self, finished: threading.Event) -> None:
        if finished.wait(PATIENCE):
            return
        from tqdm import tqdm

        with tqdm(bar_format="{desc}", leave=False, dynamic_ncols=True, file=sys.stderr) as bar:
            while not finished.is_set():
                stage, bar.n, bar.total = self._latest
                bar.desc = console.printable(f"{self.title}: {stage}")
                gauge = " {percentage:3.0f}%|{bar}|" if bar.total else ""
                bar.bar_format = "{desc}" + gauge + " [{elapsed}]"
                with self._drawing:
                    bar.refresh()
                    self._erase_bar = bar.clear
                finished.wait(REDRAW)
            self._erase_bar = None
