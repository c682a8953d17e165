"""Saving label maps and tables for other programs."""

import itertools
from typing import BinaryIO

import numpy as np
from PIL import Image

from segedu.runtime.writing import FilePath, extension_of, writing
from segedu.segmentation.reference import OUTSIDE
from segedu.segmentation.result import Segmentation
from segedu.segmentation.table import Table

LABEL_FORMATS = (".npy", ".csv", ".png")
PNG_LABELS = 2**16


def save_labels(result: Segmentation, path: FilePath) -> None:
    """Save ``result.labels``, whole or not at all.

    Parameters
    ----------
    result : Segmentation
    path : path
        Ending in ".npy" for int32, ".csv" for a line of numbers per row of pixels, or ".png" for 16-bit gray.
        Pixels outside the mask are -1, which a PNG stores as 65535.

    Raises
    ------
    ValueError
        For any other extension, or for a PNG of over 65,536 labels.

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
    n_labels = result.n_segments + (result.raster.mask is not None)
    if extension == ".png" and n_labels > PNG_LABELS:
        raise ValueError(
            f"{n_labels:,} labels do not fit a 16-bit PNG, which holds {PNG_LABELS:,}; "
            "save them as .npy or .csv"
        )
    return extension


def write_table(table: Table, file: BinaryIO) -> None:
    """Write a header, and a line for each row. No cell of a segment's table needs quotes."""
    rows = zip(*(column.tolist() for column in table.values()), strict=True)
    for cells in itertools.chain([tuple(table)], rows):
        file.write(",".join(map(str, cells)).encode() + b"\n")


def _write_csv(result: Segmentation, file: BinaryIO) -> None:
    # `np.savetxt` would format every pixel; this formats each label once.
    numerals = np.array([b"%d" % label for label in (*range(result.n_segments), OUTSIDE)], object)
    for row in result.labels:
        file.write(b",".join(numerals[row].tolist()) + b"\n")
