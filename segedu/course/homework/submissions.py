"""Finding the notebooks in what a learning platform exports. A zip is read in memory, never unpacked."""

import functools
import io
import json
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import nbformat

LARGEST = 2**27  # bytes in one notebook, or in one zip within another
DEEPEST = 3  # zips within zips
LITTER = ("__MACOSX", ".", "__pycache__")  # how the names start of what nobody meant to hand in
WANTED = (".ipynb", ".ipynb.json", ".ipynb.txt", ".zip")  # browsers add the second endings


class Submission(NamedTuple):
    name: str  # its path within the export
    cells: list[str]  # the code
    problem: str = ""  # why it cannot be read


def find_submissions(paths: Sequence[Path], skipped: Path) -> list[Submission]:
    """Every notebook but the `skipped` one, each under a name of its own."""
    found: list[Submission] = []
    for path in paths:
        files = [file for file in sorted(path.rglob("*")) if file.is_file() and not file.samefile(skipped)]
        prefix = f"{path.name}/" if len(paths) > 1 else ""
        if path.is_dir():
            entries = [(file.relative_to(path).as_posix(), functools.partial(_read, file)) for file in files]
            found += _among(prefix, entries, 0)
        elif path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                found += _among(prefix, _entries(archive), 1)
        else:
            found += _opened(str(path) if len(paths) > 1 else path.name, functools.partial(_read, path), 0)
    uses: Counter[str] = Counter()
    for i, each in enumerate(found):
        uses[each.name] += 1
        found[i] = each._replace(name=f"{each.name} ({uses[each.name]})") if uses[each.name] > 1 else each
    return found


def _among(
    prefix: str, entries: Sequence[tuple[str, Callable[[], bytes]]], depth: int
) -> Iterator[Submission]:
    """A student's folder with no notebook in it is a row too, so that nobody is overlooked."""
    parts = {name: PurePosixPath(name).parts for name, _ in entries}
    real = [each for each in entries if not any(p.startswith(LITTER) and p != ".." for p in parts[each[0]])]
    wanted = [(name, read) for name, read in real if name.lower().endswith(WANTED)]
    for name, read in wanted:
        yield from _opened(prefix + name, read, depth)
    folders = {parts[name][0] for name, _ in real if len(parts[name]) > 1}
    for folder in sorted(
        folders - {parts[name][0] for name, _ in wanted} if depth < 2 and not prefix else ()
    ):
        yield Submission(folder, [], "this folder holds no notebook")


def _opened(name: str, read: Callable[[], bytes], depth: int) -> list[Submission]:
    try:
        contents = read()
        if len(contents) > LARGEST:
            raise ValueError(f"it is over {LARGEST >> 20} MB")
        if not name.lower().endswith(".zip"):
            return [Submission(name, _code(contents))]
        if depth >= DEEPEST:
            raise ValueError("it is inside too many other zips")
        with zipfile.ZipFile(io.BytesIO(contents)) as archive:
            inside = list(_among(f"{name}/", _entries(archive), depth + 1))
        return inside or [Submission(name, [], "this zip holds no notebook")]
    except json.JSONDecodeError:
        return [Submission(name, [], "cannot be read: it is cut short, or is not a notebook")]
    except Exception as error:  # damaged files raise all sorts
        return [Submission(name, [], f"cannot be read: {error!s:.200}")]


def _code(contents: bytes) -> list[str]:
    notebook = json.loads(contents)
    if not isinstance(notebook, dict) or not {"cells", "worksheets"} & notebook.keys():
        raise ValueError("it is not a notebook")
    if "cells" not in notebook:
        notebook = nbformat.reads(json.dumps(notebook), 4)
    return ["".join(cell.get("source", "")) for cell in notebook["cells"] if cell.get("cell_type") == "code"]


def _entries(archive: zipfile.ZipFile) -> list[tuple[str, Callable[[], bytes]]]:
    def read(entry: zipfile.ZipInfo) -> bytes:
        with archive.open(entry) as file:
            return file.read(LARGEST + 1)

    entries = sorted(
        (each for each in archive.infolist() if not each.is_dir()), key=lambda each: each.filename
    )
    return [(each.filename.replace("\\", "/"), functools.partial(read, each)) for each in entries]


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(LARGEST + 1)
