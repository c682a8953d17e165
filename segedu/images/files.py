"""From a path, an open file or a Pillow image to what it holds."""

import os

from segedu.images.bands import Measurements
from segedu.images.levels import Levels
from segedu.images.opening import Source, errors_naming, is_pillow, is_source
from segedu.images.stored import Stored, as_measured, is_picture, picture_array
from segedu.runtime import checks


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
        from segedu.images.decoding import from_file, from_pillow

        if is_pillow(source):
            return from_pillow(source, page)
        if isinstance(source, str) and source.lower().startswith(("http://", "https://")):
            raise ValueError("it is a URL; download the file and pass its path")
        if isinstance(source, str | os.PathLike):
            with open(os.path.expanduser(source), "rb") as file:
                return from_file(file, page)
        return from_file(source, page)  # type: ignore[arg-type]
