"""From a path, an open file or a Pillow image to what it holds, by the decoder that reads it rightly."""

import io
import os
from contextlib import ExitStack
from typing import IO

from PIL import Image

from segedu.images.appearance import appearance, frame_notes
from segedu.images.bands import Measurements
from segedu.images.checks import check_page, check_size
from segedu.images.deep import avif_notes, deep_reader
from segedu.images.levels import Levels
from segedu.images.opening import (
    Source,
    cause_of,
    errors_naming,
    first_bytes,
    is_source,
    no_warnings,
    open_picture,
)
from segedu.images.png import cicp_notes
from segedu.images.stored import Stored, as_measured, is_picture, picture_array
from segedu.runtime import checks

__all__ = ["cause_of", "load_image", "open_picture", "read_stored"]

TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")  # TIFF and BigTIFF, in either byte order
MISREAD_FORMATS = ("TIFF", "PNG", "PPM", "JPEG2000")  # Pillow gets some files of these wrong


def load_image(source: Source, *, page: int | None = None) -> Levels | Measurements:
    """Read an image file. An algorithm gives the same labels for the result as for the file.

    A picture is turned upright and converted to sRGB. A file that is plainly no picture, because it has
    extra bands or values that are negative or unbounded, is read as measurements.

    Parameters
    ----------
    source : path, file opened in binary mode, or Pillow image
        TIFF, any format that Pillow reads, and HEIC with the extra ``heic``. ``~`` is the home folder.
    page : int, optional
        Which page of a stack or frame of an animation, counted from 0. A stack needs it.

    Returns
    -------
    ndarray or Measurements
        H×W for gray and H×W×3 for color: uint8, or uint16 if the file has more than 8 bits. If some pixels
        are fully clear, alpha follows as a last channel. Otherwise the picture is composited on white.

    Raises
    ------
    OSError
        If the file cannot be opened, such as `FileNotFoundError`.
    ValueError
        If it is not an image, is damaged, has over 89 megapixels, or is a stack and `page` is not given.

    Examples
    --------
    >>> import io
    >>> load_image(io.BytesIO(b"P2 3 1 255  0 128 255"))  # a gray file, 3 wide and 1 high
    array([[  0, 128, 255]], dtype=uint8)
    """
    stored = read_stored(source, page)
    with errors_naming(source):
        return picture_array(stored) if is_picture(stored) else as_measured(stored)


def read_stored(source: Source, page: int | None = None) -> Stored:
    """Decode one page of `source`, closing only what was opened here."""
    if not is_source(source):
        hint = "; wrap a file's contents in io.BytesIO" if isinstance(source, bytes) else ""
        raise TypeError(f"load_image needs a path or an open file, not {type(source).__name__}{hint}")
    page = None if page is None else checks.integer("page", page, 0)
    with errors_naming(source):
        if isinstance(source, Image.Image):
            return _from_pillow(source, page)
        if isinstance(source, str) and source.lower().startswith(("http://", "https://")):
            raise ValueError("it is a URL; download the file and pass its path")
        if isinstance(source, str | os.PathLike):
            with open(os.path.expanduser(source), "rb") as file:
                return _from_file(file, page)
        return _from_file(source, page)


def _from_file(file: IO[bytes], page: int | None) -> Stored:
    file = file if file.seekable() else io.BytesIO(file.read())
    if first_bytes(file, 4) in TIFF_SIGNATURES:
        from segedu.images.tiff import read_tiff

        return read_tiff(file, page)
    with open_picture(file) as picture:
        check_size(picture.height, picture.width)
        with no_warnings():
            n_frames = 1 if picture.format == "PSD" else getattr(picture, "n_frames", 1)  # not its layers
            check_page(page or 0, n_frames)
            if page is not None and n_frames > 1:
                picture.seek(page)
        notes = frame_notes(picture.tell(), n_frames)
        read_deep = deep_reader(picture, file)
        stored = read_deep(picture, file) if read_deep else appearance(picture)
        return stored.noting(*cicp_notes(picture, file), *avif_notes(picture, file), *notes)


def _from_pillow(picture: Image.Image, page: int | None) -> Stored:
    """Read the picture's file instead, if Pillow may have misread it and nobody has edited it since."""
    if page is not None:
        raise ValueError("a Pillow image is one page; choose it with image.seek(page), or pass the path")
    if _is_unread(picture) and getattr(picture, "fp", None) is None:
        raise ValueError("its file was closed before the pixels were read; pass the path instead")
    with ExitStack() as cleanup:
        file = _file_behind(picture, cleanup) if picture.format in MISREAD_FORMATS else None
        if file is not None and _is_better_read(picture, file):
            return _reread(picture, file)
    return appearance(picture)


def _reread(picture: Image.Image, file: IO[bytes]) -> Stored:
    if picture.format != "TIFF":
        return _from_file(file, picture.tell())
    from segedu.images.tiff import read_tiff

    return read_tiff(file, None, directory=picture.tell())


def _is_unread(picture: Image.Image) -> bool:
    return bool(getattr(picture, "tile", None))  # Pillow's list of the parts still to decode


def _file_behind(picture: Image.Image, cleanup: ExitStack) -> IO[bytes] | None:
    """The file that `picture` came from, if it is still there. Pillow keeps an animation's as `_fp`."""
    for file in getattr(picture, "fp", None), getattr(picture, "_fp", None):
        if isinstance(file, io.IOBase) and not file.closed:
            cleanup.callback(file.seek, file.tell())
            return file  # type: ignore[return-value]
    path = getattr(picture, "filename", "")
    return cleanup.enter_context(open(path, "rb")) if os.path.isfile(path) else None


def _is_better_read(picture: Image.Image, file: IO[bytes]) -> bool:
    """Whether `file` has a better decoder than Pillow, and `picture` is still what Pillow makes of it."""
    path = getattr(picture, "filename", "")
    try:
        # Pillow maps a named file into memory, and can then decode it differently.
        with no_warnings(), Image.open(path if os.path.isfile(path) else file) as fresh:
            if fresh.format != picture.format or not (fresh.format == "TIFF" or deep_reader(fresh, file)):
                return False
            fresh.seek(picture.tell())
            return _state(fresh, _is_unread(picture)) == _state(picture, _is_unread(picture))
    except (OSError, EOFError, Image.DecompressionBombError):  # the file has been overwritten
        return False


def _state(picture: Image.Image, is_unread: bool) -> tuple[object, ...]:
    """All that an edit can change."""
    pixels = None if is_unread else (picture.tobytes(), picture.getpalette())
    return pixels, picture.mode, picture.size, *map(picture.info.get, ("transparency", "icc_profile"))
