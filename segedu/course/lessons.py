"""Where the lessons are, and copying them without touching anyone's work."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from segedu.course.colab import with_install_cell
from segedu.course.predictions import for_jupyter
from segedu.runtime.writing import writing

TOUR = "00-tour.ipynb"
CHECKOUT = Path(__file__).parents[2]  # in an editable install


class Copied(NamedTuple):
    """Paths from the course's folder."""

    added: list[Path]
    unchanged: list[Path]
    kept: list[Path]  # these differ from the originals


def originals() -> Path:
    """The folder of lessons: inside the package in a wheel, and beside it in a clone."""
    for folder in (Path(__file__).parent / "notebooks", CHECKOUT / "notebooks"):
        if (folder / TOUR).is_file():
            return folder
    raise FileNotFoundError("this copy of segedu has no lessons; install it again from a clone")


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.ipynb"))


def students_copy(original: Path) -> bytes:
    """A lesson with its answers out of sight, and any other file as it is."""
    if original.suffix != ".ipynb":
        return original.read_bytes()
    notebook = for_jupyter(json.loads(original.read_bytes()))
    return f"{json.dumps(notebook, indent=1, ensure_ascii=False)}\n".encode()


def copy_course(folder: Path, colab_source: str | None = None) -> Copied:
    """Give `folder` each lesson and solution that it lacks. Whatever is there already stays as it is."""
    source, copied = originals(), Copied([], [], [])
    for original in [*notebooks_in(source), *sorted(source.glob("solutions/[!.]*.*"))]:
        name, contents = original.relative_to(source), students_copy(original)
        if colab_source and original.suffix == ".ipynb":
            contents = with_install_cell(contents, colab_source)
        target = folder / name
        if not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            with writing(target) as file:
                file.write(contents)
            copied.added.append(name)
        elif target.is_file() and target.read_bytes() == contents:
            copied.unchanged.append(name)
        else:
            copied.kept.append(name)
    return copied
