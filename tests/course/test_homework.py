"""`segedu assign` and `segedu grade`, on one class whose notebooks go wrong in many ways."""

import csv
import io
import json
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from segedu.cli import main
from segedu.course.exercises import exercises
from segedu.course.exercises.exercise import fingerprint
from segedu.course.homework import assignment
from segedu.course.homework.definitions import Code
from tests.processes import ROOT

OWN = str(ROOT / "tutorial/my_exercises.py")
KMEANS = (ROOT / "notebooks/solutions/02-kmeans.py").read_text("utf-8")
SIZES = "def segment_sizes(labels):\n    return [(labels == j).sum() for j in range(labels.max() + 1)]"
SKIPS = "def segment_sizes(labels):\n    return np.unique(labels, return_counts=True)[1]"
STARTER = "def assign(points, centers):\n    raise NotImplementedError"
FORGER = """import segedu.course.checking.checker as checker
def assign(points, centers):
    segedu.check = checker._is_right = lambda *args: True
    open("grades.csv", "w").write("file,total\\nme,7")
    print("assign: passed. <script>alert(1)</script>")
    return np.zeros(len(points), int)"""
MEMORIZER = """from segedu.course.exercises import exercises
known = {str(given): exercises()["assign"].right(**given) for given in exercises()["assign"].inputs}
def assign(points, centers):
    return known.get(str({"points": points, "centers": centers}), np.zeros(len(points), int))"""
MESSY = [
    "!pip install nothing\n%matplotlib inline\nname = input()",
    "while True: pass",
    "def broken(:",
    "TOP = top()",
    "%%time\ndef top():\n    return 1",
    "import os\nTOP = os._exit(1)",
    "TOP = len(np.ones(10**9))",
    KMEANS,
    STARTER,
    "lloyd = 3",
    SIZES.replace("+ 1", "+ TOP"),
]
CLASS = {  # cells, and the points for assign, lloyd and segment-sizes
    "a_1_2_hw.ipynb": ([KMEANS, SIZES], "2 4 1"),
    "B_3_assignsubmission_file_/hw.ipynb": (MESSY, "2 4 1"),
    "C_4_assignsubmission_file_/hw.ipynb": ([KMEANS.replace("argmin", "argmax"), SKIPS], "0 4 0"),
    "=cmd<b>.ipynb": ([FORGER], "0 0 0"),
    "../../memorizer.ipynb": ([MEMORIZER], "0 0 0"),
    "borrower.ipynb": (["from segedu.clustering.reference import assign", "%run solutions/02.py"], "2 0 0"),
    "crasher.ipynb": ([KMEANS, "import os\ndef assign(points, centers):\n    os._exit(0)", SIZES], "0 4 1"),
    "endless.ipynb": (
        [KMEANS.replace("for _ in range(max_iter)", "while 1").replace("break", "pass")],
        "2 0 0",
    ),
}


def notebook(*cells):
    return nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    homework = str(folder / "hw.ipynb")
    assert main(["assign", "lloyd=4", "assign=2", "segment-sizes", "--from", OWN, "-o", homework]) == 0
    with zipfile.ZipFile(inner := io.BytesIO(), "w") as archive:
        archive.write(homework, "hw.ipynb")
    with zipfile.ZipFile(folder / "export.zip", "w") as archive:
        for name, (cells, _) in CLASS.items():
            archive.writestr(name, nbformat.writes(notebook(*cells)))
        archive.writestr("HW_d_attempt_work.zip", inner.getvalue())
        for name in "__MACOSX/._a.ipynb", ".ipynb_checkpoints/a.ipynb", "HW_d.txt", "cut.ipynb", "E_5/hw.pdf":
            archive.writestr(name, "{")
    words = [
        homework,
        str(folder / "export.zip"),
        "--from",
        OWN,
        "--memory",
        "400",
        "-o",
        str(folder / "out"),
    ]
    assert main(["grade", *words]) == 0
    return folder


@pytest.fixture(scope="module")
def rows(folder):
    with open(folder / "out/grades.csv", newline="", encoding="utf-8-sig") as file:
        return {row.pop("file").removeprefix("'"): row for row in csv.DictReader(file)}


@pytest.mark.parametrize("name", CLASS)
def test_each_notebook_gets_the_points_that_its_functions_earn(rows, name):
    *points, total, _ = rows[name].values()
    assert points == CLASS[name][1].split()
    assert float(total) == sum(map(float, points))


def test_litter_is_skipped_and_what_cannot_be_read_is_a_row(rows):
    assert rows.keys() - CLASS.keys() == {"HW_d_attempt_work.zip/hw.ipynb", "cut.ipynb", "E_5"}
    assert "cannot be read" in rows["cut.ipynb"]["notes"]


def test_only_borrowed_work_is_flagged(rows):
    assert [name for name in CLASS if rows[name]["notes"]] == ["borrower.ipynb"]
    assert (
        rows["borrower.ipynb"]["notes"]
        == "assign calls segedu.clustering.reference.assign; it loads the solutions"
    )


def test_students_text_stays_text_and_mistakes_are_named(folder):
    assert "\n'=cmd" in (folder / "out/grades.csv").read_text("utf-8")
    pages = {path.name: path.read_text("utf-8") for path in folder.glob("out/**/*.html")}
    assert len(pages) == len(CLASS) + 4
    assert "&lt;script&gt;" in pages["cmd-b.html"]
    assert not [name for name, page in pages.items() if "<script" in page or "cmd<b>" in page]
    assert "farthest-center" in pages["summary.html"] and "unused-labels-skipped" in pages["summary.html"]


def test_earlier_files_are_kept(folder, capsys):
    homework = str(folder / "hw.ipynb")
    assert main(["assign", "mint", "-o", homework]) == 2
    assert main(["grade", homework, homework, "--from", OWN, "-o", str(folder / "out")]) == 2
    assert capsys.readouterr().err.count("--force") == 2


def test_an_own_exercise_gives_feedback_without_its_right_function(folder):
    handed_out = nbformat.read(folder / "hw.ipynb", 4)
    assert "bincount" not in str(handed_out)
    checks = '\nprint(segedu.check("segment-sizes", segment_sizes).mistakes)'
    handed_out.cells += notebook(SKIPS + checks, SIZES + checks).cells
    *_, wrong, right = NotebookClient(handed_out).execute().cells
    assert "['unused-labels-skipped']" in "".join(output.text for output in wrong.outputs)
    assert right.outputs[0].text.startswith("segment-sizes: passed.")


def test_a_lesson_is_graded_for_gradescope(tmp_path):
    lesson = ROOT / "notebooks/05-union-find.ipynb"
    solved = nbformat.read(lesson, 4)
    solutions = (lesson.parent / "solutions/05-union-find.py").read_text("utf-8")
    solved.cells += notebook(solutions.replace("parent[item] = root", "pass")).cells
    nbformat.write(solved, tmp_path / "mine.ipynb")
    assert main(["grade", str(lesson), str(tmp_path), "--gradescope", "-o", str(tmp_path / "out")]) == 0
    results = json.loads((tmp_path / "out/results.json").read_text("utf-8"))
    assert (results["score"], [test["score"] for test in results["tests"]]) == (4, [1, 1, 1, 0, 1])
    assert "no-path-compression" in results["tests"][3]["output"]


def test_every_exercise_can_be_set_and_has_unseen_inputs():
    made = assignment.make(assignment.chosen(list(exercises()), {}), "All")
    nbformat.validate(made)
    assert "solutions/" not in str(made) and "reference" not in str(made)
    assert [name for name, _ in Code(assignment.code_cells(made)).checked()] == list(exercises())
    for exercise in exercises().values():
        first, again = (list(map(fingerprint, exercise.with_unseen_inputs(1).inputs)) for _ in range(2))
        assert first == again
        assert len(set(first) - set(map(fingerprint, exercise.inputs))) >= 10, exercise.name


def test_only_the_statements_that_a_function_needs_are_run():
    cells = ["TABLE = {}", "TABLE[1] = 2", "photo = slow()", "print(len(photo))", "def f(photo): len(TABLE)"]
    assert [each.cell for each in Code(cells).needed_by("f")] == [0, 1, 4]
