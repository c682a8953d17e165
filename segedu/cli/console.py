"""Lines for the user: results on standard output, everything else on standard error."""

import contextlib
import sys
import unicodedata

from segedu.runtime.spelling import encodable


class OutputClosed(Exception):
    """Standard output takes no more. This is no `OSError`, because no image is to blame."""


def say(line: str) -> None:
    write(printable(line) + "\n")


def write(text: str) -> None:
    try:
        print(encodable(text), end="", flush=True)
    except OSError as cause:
        raise OutputClosed(f"cannot write to standard output: {describe(cause)}") from cause


def note(line: str) -> None:
    if sys.stderr:  # `print` would take None to mean standard output
        with contextlib.suppress(OSError):  # there is nowhere left to complain
            print(f"segedu: {printable(line)}", file=sys.stderr, flush=True)


def error(line: str) -> None:
    note(f"error: {line}")


def describe(error: Exception) -> str:
    """What went wrong, in words for someone who has not seen the code."""
    if isinstance(error, MemoryError):
        return "out of memory; close other programs or use a smaller image"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower() + (f": {str(error.filename)!r}" if error.filename else "")
    is_ours = type(error).__module__.startswith("segedu")
    if is_ours or isinstance(error, ValueError | TypeError | OSError | ImportError):
        return str(error)
    return f"unexpected {error!r}; for a traceback, run the command with python -X dev -m segedu"


def printable(text: str) -> str:
    """`text` with line breaks, terminal controls and undecodable bytes spelled out as escapes."""
    return "".join(
        letter if letter.isprintable() or unicodedata.category(letter) == "Zs" else ascii(letter)[1:-1]
        for letter in text
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
