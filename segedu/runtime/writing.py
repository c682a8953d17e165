"""Writing a file whole or not at all."""

import contextlib
import io
import os
import shutil
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import BinaryIO, TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]

IN_USE = (5, 32)  # Windows' errors for replacing a file that is open, say in Excel

_drafts: dict[Path, io.FileIO | None] = {}


class _Draft(io.BufferedWriter):
    """A file that keeps its descriptor to itself, so that every byte goes through Python's `write`.

    Given a descriptor, NumPy and Pillow write to it directly, and miss a disk that fills near the end.
    """

    def fileno(self) -> int:
        raise io.UnsupportedOperation("fileno")


@contextlib.contextmanager
def writing(path: FilePath) -> Iterator[BinaryIO]:
    """Open a binary file that becomes `path` only if the block ends without an error.

    Until then an earlier file at `path` is untouched; its replacement keeps its permissions.
    A symbolic link is followed, and ``~`` stands for the home folder.

    Raises
    ------
    OSError
        With one line that names `path` and the cause.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     with writing(Path(folder, "note.txt")) as file:
    ...         _ = file.write(b"whole")
    ...     os.listdir(folder)
    ['note.txt']
    """
    check_writable(path)
    target = resolved(path)
    draft = target.with_name(f".segedu-{os.urandom(8).hex()}.tmp")  # within a folder, renaming is atomic
    _drafts[draft] = None
    try:
        _drafts[draft] = raw = io.FileIO(draft, "xb")
        with _Draft(raw) as file:
            with contextlib.suppress(OSError):  # there may be no earlier file, and FAT has no permissions
                shutil.copymode(target, draft)
            yield file
        os.replace(draft, target)
    except OSError as error:
        if isinstance(error.__cause__, OSError):  # a nested block has named its own file
            raise
        cause = (error.strerror or str(error)).lower()
        if getattr(error, "winerror", None) in IN_USE and error.filename2:
            cause += "; if it is open in another program, close it there"
        raise type(error)(_cannot_write(path, cause)) from error
    finally:
        _discard(draft)


def check_writable(path: FilePath) -> None:
    """Raise the `OSError` that `writing` is bound to meet, so that it can come before long work."""
    target = resolved(path)
    if os.path.isdir(target):
        raise IsADirectoryError(_cannot_write(path, "it is a folder"))
    if not os.path.isdir(target.parent):
        raise FileNotFoundError(_cannot_write(path, f"there is no folder {str(target.parent)!r}"))
    if not os.access(target.parent, os.W_OK | os.X_OK):
        raise PermissionError(_cannot_write(path, "its folder is read-only"))
    # Renaming would replace a device, a pipe or a protected file just as readily as any other.
    if os.path.lexists(target) and not os.path.isfile(target):
        raise OSError(_cannot_write(path, "it is not an ordinary file"))
    if os.path.exists(target) and not os.access(target, os.W_OK):
        raise PermissionError(_cannot_write(path, "it is read-only"))


def extension_of(path: FilePath, allowed: Collection[str]) -> str:
    """The extension of `path` in lower case, such as ".png", which must be one of `allowed`."""
    extension = Path(path).suffix.lower()
    if extension not in allowed:
        raise ValueError(_cannot_write(path, f"its name must end in one of {', '.join(allowed)}"))
    return extension


def resolved(path: FilePath) -> Path:
    """Where `path` leads, through ``~``, ``..`` and symbolic links. It need not exist."""
    return Path(os.path.realpath(os.path.expanduser(path)))


def discard_drafts() -> None:
    """Delete what is still being written, for a process that is about to exit without unwinding."""
    for draft in list(_drafts):
        _discard(draft)


def _discard(draft: Path) -> None:
    with contextlib.suppress(OSError):
        if raw := _drafts.get(draft):
            raw.close()  # Windows does not delete an open file
    with contextlib.suppress(OSError):
        draft.unlink()
    _drafts.pop(draft, None)


def _cannot_write(path: FilePath, cause: str) -> str:
    return f"cannot write {os.fspath(path)!r}: {cause}"
