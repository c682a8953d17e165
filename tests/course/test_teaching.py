"""The teaching guide points only at what the lessons and the lectures hold."""

import re

import nbformat
import pytest

from segedu.course.slides import lecture_slides
from segedu.course.slides.lectures import LECTURES, heading_of
from tests.processes import ROOT

GUIDE = (ROOT / "tutorial" / "teaching.md").read_text(encoding="utf-8")
PATHS = sorted(ROOT.glob("notebooks/*.ipynb"))
CELLS = {path.name: nbformat.read(path, 4).cells for path in PATHS}
LESSONS = {
    re.match(r"0?(\w+)", name)[1]: "\n".join(cell.source for cell in cells) for name, cells in CELLS.items()
}


def table_under(heading):
    """Its rows, each as a list of entries."""
    table = re.search(r"^\|.*?\n\n", GUIDE[GUIDE.index(f"## {heading}") :], re.DOTALL | re.MULTILINE)[0]
    return [[entry.strip() for entry in row.split("|")[1:-1]] for row in table.strip().splitlines()[2:]]


def quoted(text):
    return re.findall("“(.*?)”", text)


def linked(text):
    return re.findall(r"\(\.\./notebooks/(.*?)\)", text)


@pytest.mark.parametrize("lecture", LECTURES)
def test_the_plan_numbers_every_slide_of_its_lecture(lecture):
    slides, shown = lecture_slides(lecture, PATHS), []
    for _, numbers, lessons, titles, _ in table_under(lecture.replace("-", " ").title()):
        ends = [int(number) for number in numbers.split("–")]
        shown += range(ends[0], ends[-1] + 1)
        part = slides[ends[0] - 1 : ends[-1]]
        assert quoted(titles) == [heading_of(slide) for slide, _ in part if heading_of(slide)]
        assert set(linked(lessons)) == {path.name for _, path in part if path.suffix}
    assert shown == list(range(1, len(slides) + 1))


def test_each_misconception_points_at_headings_of_its_lesson():
    for *_, show in table_under("Common misconceptions"):
        lesson = LESSONS[re.match(r"Lesson (\w+)", show)[1]]
        assert set(quoted(show)) <= set(re.findall(r"^#+ (.*)", lesson.replace("$", ""), re.MULTILINE))


def test_the_exercises_that_it_sets_exist():
    homework = re.findall(r"\*\*Homework.*?\n\n", GUIDE, re.DOTALL)
    lab = GUIDE[GUIDE.index("## The lab") : GUIDE.index("**The experiment")]
    names = set(re.findall(r"`([a-z-]+)`", "".join(homework) + lab))
    assert names and names <= set(re.findall(r'check\("([a-z-]+)"', "".join(LESSONS.values())))


def minutes_by_the_rule(cells):
    """Reading, exercises and problems. The last cell holds only the sources."""
    prose = "\n".join(cell.source for cell in cells[:-1] if cell.cell_type == "markdown")
    words = re.findall(r"\S*[A-Za-z]\S*", re.sub(r"```.*?```|\]\(.*?\)", "", prose, flags=re.DOTALL))
    exercises = sum(bool(re.search(r"^def .*^segedu\.check\(", cell.source, re.S | re.M)) for cell in cells)
    return len(words) / 100 + 2 * prose.count("**Predict.**"), 10 * exercises, 5 * prose.count("### Problem")


@pytest.mark.parametrize("row", table_under("How long the lessons take"), ids=lambda row: linked(row[0])[0])
def test_a_lessons_time_follows_the_stated_rule(row):
    """With some slack, so that rewording a paragraph does not fail it."""
    cells, (*parts, total) = CELLS[linked(row[0])[0]], map(int, row[1:])
    assert parts == pytest.approx(minutes_by_the_rule(cells), abs=4)
    assert sum(parts) == total == int(re.search(r"(\d+) minutes", cells[0].source + cells[1].source)[1])
