"""Choosing the decoder that reads a file rightly. Imported on first use, so that arrays need no Pillow."""

import io
import os
from contextlib import ExitStack
from typing import IO

from PIL import Image

from segedu.images.appearance import appearance, frame_notes
from segedu.images.checks import check_page, check_size
from segedu.images.deep import avif_notes, deep_reader
from segedu.images.opening import first_bytes, no_warnings, open_picture
from segedu.images.png import cicp_notes
from segedu.images.stored import Stored

TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")  # TIFF and BigTIFF, in either byte order
MISREAD_FORMATS = ("TIFF", "PNG", "PPM", "JPEG2000")  # Pillow gets some files of these wrong


def from_file(file: IO[bytes], page: int | None) -> Stored:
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


def from_pillow(picture: Image.Image, page: int | None) -> Stored:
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
        return from_file(file, picture.tell())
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
