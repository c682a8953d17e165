"""Opening image files quietly, and saying in one line why one cannot be read."""

import errno
import io
import logging
import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, TypeAlias, TypeGuard, Union

from segedu.images.checks import MAX_PIXELS
from segedu.runtime.loading import no_fork

if TYPE_CHECKING:
    from PIL import Image

Source: TypeAlias = Union[str, os.PathLike[str], IO[bytes], "Image.Image"]

HEIC_SIGNATURES = (b"ftypheic", b"ftypheix", b"ftyphevc", b"ftyphevx", b"ftypmif1", b"ftypmsf1")
WARNINGS_LOCK = threading.RLock()


def is_pillow(image: object) -> TypeGuard["Image.Image"]:
    """Nothing is a Pillow image before Pillow has been imported, so this need not import it."""
    return isinstance(image, getattr(sys.modules.get("PIL.Image"), "Image", ()))


def is_source(image: object) -> bool:
    """Whether `image` is a file in some form, rather than numbers."""
    return isinstance(image, str | os.PathLike) or is_pillow(image) or hasattr(image, "read")


@contextmanager
def no_warnings() -> Iterator[None]:
    """Hide what the libraries say of a huge or damaged header. They have no switch for a single call."""
    # The lock stops two threads from restoring each other's warning filters.
    with WARNINGS_LOCK, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"PIL\.|tifffile\.|segedu\.images\.")
        yield


@contextmanager
def held_log(library: str) -> Iterator[list[logging.LogRecord]]:
    """Collect what a library logs in this thread, which would otherwise be printed."""
    records, thread, logger = list[logging.LogRecord](), threading.get_ident(), logging.getLogger(library)

    def passes(record: logging.LogRecord) -> bool:
        if is_ours := threading.get_ident() == thread:
            records.append(record)
        return not is_ours

    with WARNINGS_LOCK:  # a new list, since another thread may be going through the old one
        logger.filters = [*logger.filters, passes]
    try:
        yield records
    finally:
        with WARNINGS_LOCK:
            logger.filters = [other for other in logger.filters if other is not passes]


def first_bytes(file: IO[bytes], count: int) -> bytes:
    file.seek(0)
    start = file.read(count)
    file.seek(0)
    return start


def open_picture(file: IO[bytes]) -> "Image.Image":
    """Read the header of an image file, and leave its pixels for later."""
    from PIL import Image

    header = first_bytes(file, 12)
    if not header:
        raise ValueError("the file is empty")
    if header[4:] in HEIC_SIGNATURES:
        enable_heic()
    with no_warnings():
        return Image.open(file)


def enable_heic() -> None:
    """Teach Pillow the format of phone cameras."""
    try:
        from pillow_heif import register_heif_opener
    except ImportError as error:
        raise ValueError(
            'HEIC files need the extra "heic": run pip install ".[heic]" in a clone of segedu, '
            "or pip install pillow-heif"
        ) from error
    register_heif_opener()


def name_of(source: Source) -> str:
    """Return what to call `source` in a message."""
    is_path = isinstance(source, str | os.PathLike)
    name = source if is_path else getattr(source, "filename", None) or getattr(source, "name", None)
    if isinstance(name, str | os.PathLike):
        return repr(os.fspath(name))
    return "the Pillow image" if is_pillow(source) else "the open file"


def cause_of(error: Exception) -> str:
    """Return, in one line, what went wrong in reading a file."""
    from PIL import Image, UnidentifiedImageError

    if isinstance(error, UnidentifiedImageError):
        return "it is not an image, is damaged, or is in a format that Pillow does not read"
    if isinstance(error, Image.DecompressionBombError):
        return f"image is over the limit of {MAX_PIXELS // 10**6} megapixels; shrink or crop it first"
    if isinstance(error, OSError) and error.errno == errno.EINVAL and {"*", "?"} & set(str(error.filename)):
        return "no such file or directory"  # Windows calls such a name an invalid argument
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    detail = " ".join(str(error).split())
    return detail if isinstance(error, ValueError) else f"it is truncated or damaged ({detail})"


@contextmanager
def errors_naming(source: Source) -> Iterator[None]:
    """Turn whatever goes wrong into an `OSError` or a `ValueError` of one line that names the file."""
    prefix = f"cannot read {name_of(source)}"
    if isinstance(source, io.TextIOBase):
        raise TypeError(f"{prefix}: it is open as text; open it with mode 'rb'")
    try:
        with no_fork():  # decoders are imported, and locks held, along the way
            yield
    except MemoryError:
        raise
    except Exception as error:  # on damaged data, decoders raise errors of a dozen types
        from_system = isinstance(error, OSError) and error.errno is not None
        raise (type(error) if from_system else ValueError)(f"{prefix}: {cause_of(error)}") from error
