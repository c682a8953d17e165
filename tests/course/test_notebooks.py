"""The lessons as they are committed. nbval runs them; these tests only read them."""

import re
from pathlib import Path

import nbformat
import pytest

FOLDER = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(FOLDER.glob("*.ipynb"))
MAX_BYTES = 3_000_000
MACHINE_PATH = re.compile(r"(?<![\w.])/(home|Users|root|tmp|usr|opt|var|work)/|\b[A-Z]:\\|site-packages")


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def cells(path, kind=None):
    return [cell for cell in nbformat.read(path, 4).cells if kind in (None, cell.cell_type)]


def prose(path):
    return "\n\n".join(cell.source for cell in cells(path, "markdown"))


def code(path):
    return "\n".join(cell.source for cell in cells(path, "code"))


def outputs(path):
    return [output for cell in cells(path, "code") for output in cell.outputs]


def has_picture(output):
    return any(kind.startswith("image/") for kind in output.get("data", {}))


def links(text):
    return re.findall(r"\]\(([^)\s]+)\)", text)


def tagged(path, tag):
    return [cell for cell in cells(path) if tag in cell.metadata.get("tags", [])]


@each(LESSONS)
def test_is_a_small_valid_notebook_for_the_default_kernel(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert path.stat().st_size < MAX_BYTES


@each(LESSONS)
def test_was_run_once_from_top_to_bottom(path):
    counts = [cell.execution_count for cell in cells(path, "code")]
    assert counts == list(range(1, len(counts) + 1))
    assert any(map(has_picture, outputs(path)))


@each(LESSONS)
def test_shows_no_error_or_warning(path):
    assert not [out for out in outputs(path) if out.output_type == "error" or out.get("name") == "stderr"]


@each(LESSONS)
def test_holds_nothing_of_the_machine_that_ran_it(path):
    texts = [cell.source for cell in cells(path)] + [out.get("text", "") for out in outputs(path)]
    texts += [
        out.get("data", {}).get(kind, "") for out in outputs(path) for kind in ("text/plain", "text/html")
    ]
    assert not [found[0] for text in texts if (found := MACHINE_PATH.search(text))]
    assert not [cell.id for cell in cells(path) if "execution" in cell.metadata]


@each(LESSONS)
def test_reads_without_scripts(path):
    """GitHub strips scripts and has no kernel, so players and explorers need a still picture."""
    for output in outputs(path):
        if output.get("data", {}).get("text/plain", "").startswith(("<Player", "<Explorer")):
            assert has_picture(output) or "<img" in output.data.get("text/html", "")


@each(LESSONS)
def test_only_timings_escape_nbval(path):
    assert "NBVAL_" not in code(path)
    assert not tagged(path, "nbval-skip") + tagged(path, "raises-exception")
    for cell in tagged(path, "nbval-ignore-output"):
        assert re.search(r"\d ?(m?s|seconds)\b", "".join(out.get("text", "") for out in cell.outputs))


@each(LESSONS)
def test_exercises_are_tagged(path):
    exercises = tagged(path, "exercise")
    starters = [cell for cell in cells(path, "code") if "raise NotImplementedError" in cell.source]
    assert not [cell.id for cell in starters if cell not in exercises]


@each(LESSONS[:-1])
def test_leads_to_the_next_lesson(path):
    assert LESSONS[LESSONS.index(path) + 1].name in links(cells(path)[-1].source)


@each(LESSONS)
def test_links_work_in_a_students_copy(path):
    """A student's folder has the lessons and their solutions, and nothing else of the repository."""
    copied = {file.relative_to(FOLDER).as_posix() for file in [*LESSONS, *FOLDER.glob("solutions/*")]}
    local = {link.partition("#")[0] for link in links(prose(path)) if not link.startswith(("https://", "#"))}
    assert local <= copied | {"solutions/"}


@each([path for path in LESSONS if re.search(r'sample\(("flower")?\)', code(path))])
def test_credits_the_flower_as_its_license_requires(path):
    assert "danielbuechele" in prose(path)
    assert "CC BY 2.0" in prose(path)


@each(LESSONS)
def test_every_cell_has_its_place_in_the_slides(path):
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells(path)]
    assert kinds[0] == "slide"
    assert set(kinds) <= {"slide", "-", "fragment", "notes", "skip"}
    assert all(cell.metadata.slideshow.slide_type == "skip" for cell in tagged(path, "exercise"))
