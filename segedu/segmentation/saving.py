"""Saving label maps for other programs."""

from typing import BinaryIO

import numpy as np
from PIL import Image

from segedu.runtime.writing import FilePath, extension_of, writing
from segedu.segmentation.result import Segmentation

LABEL_FORMATS = (".npy", ".csv", ".png")
PNG_LABELS = 2**16


def save_labels(result: Segmentation, path: FilePath) -> None:
    """Save ``result.labels``, whole or not at all.

    Parameters
    ----------
    result : Segmentation
    path : path
        Ending in ".npy" for int32, ".csv" for a line of numbers per row of pixels, or ".png" for 16-bit gray.

    Raises
    ------
    ValueError
        For any other extension, or for a PNG of over 65,536 segments.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "labels.csv")
    ...     save_labels(Segmentation([[0, 10, 200]], [[7, 7, 3]]), path)
    ...     path.read_text()
    '0,0,1\\n'
    """
    extension = checked_format(result, path)
    with writing(path) as file:
        if extension == ".npy":
            np.save(file, result.labels)
        elif extension == ".png":
            Image.fromarray(result.labels.astype(np.uint16)).save(file, "PNG", compress_level=1)
        else:
            _write_csv(result, file)


def checked_format(result: Segmentation, path: FilePath) -> str:
    """The extension of `path`, if that format can hold these labels."""
    extension = extension_of(path, LABEL_FORMATS)
    if extension == ".png" and result.n_segments > PNG_LABELS:
        raise ValueError(
            f"{result.n_segments:,} labels do not fit a 16-bit PNG, which holds {PNG_LABELS:,}; "
            "save them as .npy or .csv"
        )
    return extension


def _write_csv(result: Segmentation, file: BinaryIO) -> None:
    # `np.savetxt` would format every pixel; this formats each label once.
    numerals = np.array([b"%d" % label for label in range(result.n_segments)], object)
    for row in result.labels:
        file.write(b",".join(numerals[row].tolist()) + b"\n")
