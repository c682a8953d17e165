"""Reading label maps as NumPy, R and MATLAB save them."""

import csv
import json
import os
import re
import warnings
from pathlib import Path

import numpy as np

from segedu.images.opening import cause_of, open_picture
from segedu.runtime.writing import FilePath
from segedu.segmentation.reference import Labels

TEXT_FORMATS = (".csv", ".tsv", ".txt", ".dat")
NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
MISSING = re.compile(r"(?i:|<?n/?a>?|nan|null|none|err:\d+)|#[^a-z ]+")  # the last is #N/A, #VALUE! and so on
FIVE_DIGITS = re.compile(r"\.\d{4}e\+0+[5-9]\b")  # csvwrite's 1.2346e+05, which stands for ten labels
DECIMAL_COMMA = re.compile(r",(?!\d{3}\b)")  # 1,000 could be a thousand
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")  # and so could 1.000


def load_labels(path: FilePath) -> Labels:
    """Read a label map, keeping its own numbers.

    Parameters
    ----------
    path : path
        A ".npy" array; a ".png" whose gray levels, palette indices or colors are the labels; or a
        ".csv", ".tsv", ".txt" or ".dat" table with a line for each row of pixels. A table may have
        commas, semicolons, tabs or spaces between its numbers, and R's header and row names.

    Returns
    -------
    ndarray of int64, H×W

    Raises
    ------
    OSError, ValueError
        With one line that names the file and the cause.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "from-r.csv")
    ...     _ = path.write_text('"","V1","V2"\\n"1",7,7\\n"2",7,3\\n')
    ...     load_labels(path).tolist()
    [[7, 7], [7, 3]]
    """
    file = Path(path).expanduser()
    readers = {".npy": _read_array, ".png": _read_picture} | dict.fromkeys(TEXT_FORMATS, _read_table)
    try:
        if file.suffix.lower() not in readers:
            raise ValueError(f"its name must end in one of {', '.join(readers)}")
        return _checked(readers[file.suffix.lower()](file))
    except MemoryError:
        raise
    except Exception as error:  # damaged files raise errors of many types
        from_system = isinstance(error, OSError) and error.errno is not None
        message = f"cannot read {os.fspath(path)!r}: {cause_of(error)}"
        raise (type(error) if from_system else ValueError)(message) from error


def _checked(array: np.ndarray) -> Labels:
    array = np.atleast_2d(array[..., 0] if array.shape[2:] == (1,) else array)
    if array.ndim != 2 or array.size == 0 or array.dtype.kind not in "biuf":
        raise ValueError(
            f"it must hold an H×W map of integers, not {array.dtype.name} of shape {array.shape}"
        )
    if (
        array.dtype.kind == "f"
        and not (whole := (np.abs(array) <= 2.0**53) & (array == np.rint(array))).all()
    ):
        row, column = np.unravel_index(whole.argmin(), array.shape)
        raise ValueError(f"row {row + 1}, column {column + 1} holds {array[row, column]}, which is no label")
    return array.astype(np.int64)


def _read_array(file: Path) -> np.ndarray:
    with open(file, "rb") as stream:
        return np.lib.format.read_array(stream, allow_pickle=False)


def _read_picture(file: Path) -> np.ndarray:
    with open(file, "rb") as stream, open_picture(stream) as picture:
        if picture.format != "PNG":
            raise ValueError(f"it is a {picture.format} file under another name; save the labels as PNG")
        if len(picture.getbands()) > 1 and ";16" in str(vars(picture)["tile"]):
            raise ValueError("16-bit color would be read at 8 bits; save the labels as 16-bit gray")
        values = np.asarray(picture).astype(np.int64)  # of a palette picture, the indices
    if values.ndim == 2:
        return values
    if values.shape[2] in (2, 4) and np.ptp(values[..., -1]) == 0:  # an alpha that says nothing
        values = values[..., :-1]
    return values[..., 0] if np.ptp(values, axis=2).max() == 0 else values @ 256 ** np.arange(values.shape[2])


def _read_table(file: Path) -> np.ndarray:
    data = file.read_bytes()
    text = data.decode(json.detect_encoding(data), "replace")  # only digits matter, not a header's accents
    if found := FIVE_DIGITS.search(text):
        raise ValueError(
            f"labels such as ...{found[0]} have lost digits; in MATLAB, use writematrix, not csvwrite"
        )
    lines: dict[int, str] = {}
    empty: dict[int, str] = {}
    for number, line in enumerate(re.split(r"\r*\n|\r", text), 1):
        if not line.startswith("# "):  # savetxt's comments, but not #N/A
            (lines if line.strip(',; \t"') else empty)[number] = line.strip(" ")
    if not lines:
        raise ValueError("it holds no numbers")
    sample = "\n".join(line.strip() for line in list(lines.values())[-2:])  # past any title
    delimiter = next((mark for mark in ";\t," if mark in sample), " ")
    if delimiter != ",":
        lines = {number: DECIMAL_COMMA.sub(".", line) for number, line in lines.items()}
    labels = _numbers(lines, delimiter)
    _check_empty_rows(empty, list(lines)[-len(labels) :], labels.shape[1], file.name)
    return labels


def _check_empty_rows(empty: dict[int, str], rows: list[int], width: int, name: str) -> None:
    """An empty row may be spacing, or a row of pixels without labels. `rows` has the others' line numbers."""
    skipped = []
    for number, line in empty.items():
        is_between = rows[0] < number < rows[-1]
        if is_between and (line or width == 1):
            raise ValueError(f"line {number} is a row of empty cells; fill it with labels, or delete it")
        if is_between or line:
            skipped.append(number)
    if skipped:
        others = f", and {len(skipped) - 1} more," if skipped[1:] else ""
        warnings.warn(f"line {skipped[0]}{others} of {name!r} was skipped as empty", stacklevel=4)


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.strip(" ").rstrip(delimiter)], delimiter=delimiter, skipinitialspace=True))


def _numbers(lines: dict[int, str], delimiter: str) -> np.ndarray:
    """The table without its header and row names. `lines` has each line under its number."""
    body, heads = dict(lines), list[str]()
    while len(body) > 1 and _is_header(cells := _cells(body[number := next(iter(body))], delimiter)):
        heads = heads if heads[:1] == [""] else cells
        del body[number]
    has_names = _has_row_names(heads, list(body.values()), delimiter)
    if heads[:1] == [""] and not has_names and not _are_words(heads):  # no header, but a row with a gap
        body = lines
    rows: list[np.ndarray] = []
    for number, line in body.items():
        cells = _cells(line, delimiter)[int(has_names) :]
        try:
            rows.append(np.array(cells, np.float64))
        except ValueError:
            cell = next(cell for cell in cells if not NUMBER.fullmatch(cell.strip()))
            found = repr(cell[:40]) if cell.strip() else "an empty cell"
            raise ValueError(f"line {number} has {found} where a label should be") from None
        if len(cells) != len(rows[0]):
            raise ValueError(f"line {number} has {len(cells)} labels, but the first row has {len(rows[0])}")
    _check_points(body, delimiter, has_names)
    n_named = len(heads) - has_names
    has_blank_column = delimiter != " " and all(
        line.count(delimiter) == n_named - 1 for line in body.values()
    )
    if (has_names or has_blank_column) and n_named > len(rows[0]):  # otherwise `heads` may be a title
        raise ValueError(f"its header names {n_named} columns, but its rows have {len(rows[0])} labels")
    return np.array(rows)


def _check_points(body: dict[int, str], delimiter: str, has_names: bool) -> None:
    """Where every label has a point, 1.000 is one. Beside a plain 999, it may well be a thousand."""
    grouped, has_plain = None, False
    for number, line in body.items():
        cells = [cell.strip() for cell in _cells(line, delimiter)[int(has_names) :]]
        has_plain = has_plain or any("." not in cell for cell in cells)
        if not grouped and GROUPED.search(line):
            grouped = next(((number, cell) for cell in cells if GROUPED.fullmatch(cell)), None)
    if grouped and has_plain:
        number, cell = grouped
        raise ValueError(
            f"line {number} has {cell!r}, which could mean {float(cell):g} or {cell.replace('.', '')}; "
            "save the labels without thousands separators or decimals"
        )


def _are_words(cells: list[str]) -> bool:
    stripped = [cell.strip() for cell in cells]
    return not any(map(NUMBER.fullmatch, stripped)) and not all(map(MISSING.fullmatch, stripped))


def _is_header(cells: list[str]) -> bool:
    """Words, or an empty corner and then different names, which may be numbers."""
    return _are_words(cells) or (cells[0] == "" and len(set(cells)) == len(cells))


def _has_row_names(heads: list[str], body: list[str], delimiter: str) -> bool:
    """R and pandas leave their column without a name. R also quotes them, unlike the numbers."""
    width = len(_cells(body[0], delimiter))
    names = [line.strip(" ").partition(delimiter)[0] for line in body]
    if width < 2 or len(set(names)) < len(names):
        return False
    is_quoted = all(line.startswith('"') and not line.rstrip().endswith('"') for line in body)
    is_counted = names == [str(number) for number in range(1, len(names) + 1)]
    return is_quoted or heads[:1] == [""] or (len(heads) == width - 1 and is_counted)
