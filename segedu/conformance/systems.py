"""Finding a program, writing its command, and telling how it ended: each differs on Windows."""

import os
import re
import shlex
import shutil
import signal
import sys
from collections.abc import Sequence

WINDOWS = sys.platform == "win32"
PROGRAM_ENDINGS = (".exe", ".com", ".bat", ".cmd")  # all that Windows starts without an interpreter
INTERPRETERS = {".py": "python", ".js": "node", ".mjs": "node", ".r": "Rscript", ".jar": "java -jar"}
CRASHES = {  # where other systems send a signal, Windows ends a program with one of these statuses
    0xC0000005: "an access violation, which is Windows' name for a segmentation fault",
    0xC000001D: "an illegal instruction",
    0xC0000094: "a whole number divided by zero",
    0xC00000FD: "a stack overflow; Windows' stack is only 1 MB, so keep large arrays off it",
    0xC0000135: "a DLL that it needs is not on the PATH",
    0xC0000139: "a DLL on the PATH is not the version that it needs",
    0xC0000374: "a damaged heap, as from writing past the end of an array",
    0xC0000409: "it aborted, or wrote past the end of an array on the stack",
}
SLIPS = (-signal.SIGFPE, -signal.SIGSEGV, 0xC0000005, 0xC0000094)  # a bad index, or dividing by zero


def located(command: Sequence[str | os.PathLike[str]]) -> list[str]:
    """The command, with the path at which its program was found."""
    name, *arguments = map(str, command)
    path = os.path.expanduser(name)  # Windows' shells leave ~ to the program
    if not (found := _on_windows(path) if WINDOWS else shutil.which(path)):
        raise FileNotFoundError(f"cannot run {name!r}: {_why_not(path)}")
    return [found, *arguments]


def split(line: str) -> list[str]:
    """The words of a command. On Windows a backslash is part of a path, and escapes nothing."""
    if not WINDOWS:
        return shlex.split(line)
    return [word.replace('"', "") for word in re.findall(r'(?:"[^"]*"|\S)+', line)]


def joined(words: Sequence[str]) -> str:
    """A line to paste into this system's shell. On Windows, that is PowerShell or the Command Prompt."""
    return " ".join(map(_quoted, words)) if WINDOWS else shlex.join(words)


def ending(status: int) -> str:
    if status < 0:
        return f"it was ended by signal {-status} ({signal.strsignal(-status)})"
    if status in CRASHES:
        return f"Windows ended it with status 0x{status:X} ({CRASHES[status]})"
    if status >= 2**32 - 255:  # Windows reports exit(-1) as an unsigned number
        status -= 2**32
    return f"it exited with status {f'0x{status:X}' if status >= 2**31 else status}"


def _on_windows(name: str) -> str | None:
    """`shutil.which` misses ``./port`` for ``port.exe`` before Python 3.12, and may take a script."""
    names = [name] if name.lower().endswith(PROGRAM_ENDINGS) else [name + end for end in PROGRAM_ENDINGS]
    folders = [""] if os.path.dirname(name) else [os.curdir, *os.get_exec_path()]
    paths = (os.path.join(folder, each) for folder in folders for each in names)
    # A .bat file is run by cmd.exe, which takes a / for an option. Store apps are links that stat may refuse.
    return next((os.path.abspath(p) for p in paths if os.path.lexists(p) and not os.path.isdir(p)), None)


def _why_not(name: str) -> str:
    if not os.path.isfile(name):
        return "there is no such program" + "; give each word of the command separately" * (" " in name)
    if not WINDOWS and os.access(name, os.X_OK):
        return f"it is not on the PATH; write ./{name}"
    interpreter = INTERPRETERS.get(os.path.splitext(name)[1].lower())
    example = f", as in: {interpreter} {joined([name])}" if interpreter else ""
    return f"it is not executable; if it is a script, put its interpreter before it{example}"


def _quoted(word: str) -> str:
    """Double quotes are the only ones that both shells know. PowerShell splits a bare -Dx.y at its dot."""
    if re.fullmatch(r"[\w./\\:=+-]+", word) and not re.match(r"-[^-].*[.:]", word):
        return word
    return '"' + re.sub(r'(\\*)("|\Z)', lambda found: found[1] * 2 + '\\"' * len(found[2]), word) + '"'
