"""What the command does only when the whole process is its own."""

import contextlib
import gc
import io
import os
import shutil
import signal
import sys
from collections.abc import Iterator
from pathlib import Path

from segedu.runtime import spelling
from segedu.runtime.writing import discard_drafts


@contextlib.contextmanager
def owned() -> Iterator[None]:
    """Stop at once on Ctrl-C, print any symbol or file name, and start and exit quickly."""
    for number in (signal.SIGINT, signal.SIGTERM):
        if signal.getsignal(number) != signal.SIG_IGN:  # a shell shields its background jobs
            signal.signal(number, stop)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=spelling.ERRORS)
    gc.set_threshold(200_000)  # loading numba makes many objects and little garbage, so look for it rarely
    try:
        yield
    finally:
        drop_unwritable_output()
        gc.freeze()  # spares the exit a search for garbage among all of numba's objects


def own_command() -> list[str]:
    """The words that start segedu again. Unless its environment is activated, ``segedu`` is not enough."""
    started = Path(sys.argv[0])
    is_module = started.parts[-2:] == ("segedu", "__main__.py")
    if shutil.which("segedu") or not (is_module or started.stem == "segedu"):
        return ["segedu"]
    program = Path(sys.executable) if is_module else started
    if Path.cwd() in program.parents[1:]:  # shorter, and without the spaces that a home folder may have
        program = program.relative_to(Path.cwd())
    return [str(program), "-m", "segedu"] if is_module else [str(program)]


def stop(number: int, _: object) -> None:
    """Exit here and now: a KeyboardInterrupt is lost if it lands in one of the compiler's callbacks."""
    discard_drafts()
    with contextlib.suppress(OSError):
        os.write(2, b"\n" * os.isatty(2) + b"segedu: stopped\n")  # `print` may be what was interrupted
    os._exit(128 + number)


def drop_unwritable_output() -> None:
    """After a broken pipe, keep Python from trying again, and complaining, as it exits."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
