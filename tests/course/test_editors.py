"""The site's exercises, done in a browser from a plain web server."""

import ast
import csv
import functools
import http.server
import threading
import zipfile

import nbformat
import numpy as np
import pytest
from PIL import Image

import segedu
from segedu.cli import main
from segedu.course.exercises import exercises
from segedu.course.homework.definitions import Code
from segedu.course.site import bundling
from segedu.course.site.cells import live_cells
from tests.display.conftest import browser, missing  # noqa: F401
from tests.processes import ROOT

LESSONS = sorted(ROOT.glob("notebooks/*.ipynb"))
WRONG = "def find_root(parent, item):\n    return parent[item]"
RIGHT = "def find_root(parent, i):\n    return i if parent[i] == i else find_root(parent, parent[i])"


class PlainServer(http.server.SimpleHTTPRequestHandler):
    """Like an old one, it knows no type for WebAssembly."""

    def guess_type(self, path):
        types = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
        return types.get(path.rpartition(".")[2], "application/octet-stream")

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def served(site):
    try:
        bundling.fetched()
    except bundling.Unavailable as error:
        missing(str(error))
    handler = functools.partial(PlainServer, directory=site.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def context(browser, served):  # noqa: F811
    """Fails the test if anything is sent to the server, or asked of another one."""
    context, faults = browser.new_context(base_url=served), []
    context.set_default_timeout(120_000)

    def note(request):
        if request.method != "GET" or not request.url.startswith((served, "data:", "blob:")):
            faults.append(request.url)

    context.on("request", note)
    yield context
    context.close()
    assert faults == []


def publish(homework, site):
    assert main(["site", str(site.parent / homework.stem), "--assignment", str(homework)]) == 0


@pytest.fixture(scope="module")
def quiz(site, tmp_path_factory):
    """A page that opens faster than a lesson with its players."""
    homework = tmp_path_factory.mktemp("quiz") / "quiz.ipynb"
    assert main(["assign", "find-root", "union-by-size", "-o", str(homework)]) == 0
    publish(homework, site)
    return "quiz/quiz.html"


@pytest.fixture
def visit(context, site):
    """Opens a tab, by default on the lesson that has this exercise."""

    def visit(exercise, address=None):
        page = context.new_page()
        page.goto(address or f"{site.name}/notebooks/{exercises()[exercise].lesson}.html")
        return Editor(page, exercise)

    return visit


class Editor:
    def __init__(self, page, key):
        self.page, self.box = page, page.locator(f".live[data-key='{key}']")

    @property
    def text(self):
        self.box.scroll_into_view_if_needed()
        return "\n".join(self.box.locator(".cm-line").all_text_contents())

    def write(self, text):
        self.box.locator(".cm-content").focus()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)
        return self

    def click(self, name):
        self.box.get_by_role("button", name=name).dispatch_event("click")

    def press(self, name="Check"):
        self.click(name)
        return self.result()

    def result(self):
        self.box.locator("button:text-is('Stop'):disabled").wait_for(state="attached")
        return self.box.locator(".result").text_content()

    def download(self, path):
        with self.page.expect_download() as download:
            self.click("Download")
        download.value.save_as(path)
        nbformat.validate(notebook := nbformat.read(path, 4))
        return notebook

    def picture(self):
        """The first that the cell drew."""
        read = (
            "c => [c.height, c.width, c.getContext('2d').getImageData(0, 0, c.width, c.height).data.join()]"
        )
        height, width, data = self.box.locator("canvas").first.evaluate(read)
        return np.array(data.split(","), int).reshape(height, width, 4)[..., :3]


def test_an_exercise_is_solved_wrongly_stopped_solved_rightly_and_graded(visit, tmp_path):
    editor = visit("find-root")
    assert editor.page.workers == []  # Python loads only when it is needed
    assert "find-takes-one-step" in editor.write(WRONG).press()
    assert "Hint 1" in editor.press("Hint") and "Hint 2" in editor.press("Hint")
    assert "line 2" in editor.write("x = 1\ndef find_root(:").press()
    assert "it does not end" in editor.write("def find_root(parent, item):\n  while 1: item += 0").press()
    assert "<b>bold</b>" in editor.write(f"print('<b>bold</b>' * 10**6)\n{WRONG}").press()
    assert "find-root: wrong" in editor.result() and editor.box.locator(".result b").count() == 0

    endless = "print('begun')\nwhile True: pass"
    editor.write(endless).click("Check")
    editor.box.locator(".result", has_text="begun").wait_for()
    assert "Stopped" in editor.press("Stop") and editor.text == endless

    editor.write(RIGHT).page.keyboard.type("  # a/b")
    editor.page.keyboard.press("Shift+Enter")
    assert editor.result().strip() == "find-root: passed." and editor.text.endswith("# a/b")

    editor.download(tmp_path / "ada.ipynb")
    lesson = ROOT / "notebooks" / f"{exercises()['find-root'].lesson}.ipynb"
    assert main(["grade", str(lesson), str(tmp_path / "ada.ipynb"), "-o", str(tmp_path / "marks")]) == 0
    (row,) = csv.DictReader((tmp_path / "marks/grades.csv").read_text("utf-8-sig").splitlines())
    assert float(row["find-root"]) == float(row["total"]) == 1


def test_a_cell_builds_on_earlier_ones_and_names_one_that_is_broken(visit, quiz):
    root = visit("find-root", quiz)
    union = Editor(root.page, "union-by-size").write("print(TABLE, find_root([1, 1], 0))")
    root.write(f"TABLE = []\nTABLE.append(7)\n{RIGHT}\nwhile True: pass")
    assert union.press().startswith("[7] 1")
    root.write("def find_root(:")
    assert "find-root was left out" in union.press()


def solved(lesson):
    """The live cells of a lesson, and a notebook's code cells with the published solutions in those."""
    cells = nbformat.read(lesson, 4).cells
    live = live_cells(cells)
    file = lesson.parent / "solutions" / f"{lesson.stem}.py"
    solutions = Code([file.read_text("utf-8") if live else ""])
    for each in live:
        cell = cells[each["index"]]
        cell["key"], cell["starter"] = each["key"], cell.source
        if each["isExercise"]:
            needed = solutions.needed_by(*(function for _, function in Code([cell.source]).checked()))
            cell.source = "\n".join(ast.unparse(statement.node) for statement in needed)
    return [cell for cell in cells if cell.cell_type == "code"]


def test_every_solution_passes_and_every_photo_cell_runs(visit, quiz):
    """One worker serves all the lessons, to save loading Python for each."""
    page, passed, n_pictures = visit("find-root", quiz).page, set(), 0
    page.evaluate("() => { window.worker = new Worker('_static/editors/worker.js', {type: 'module'}); }")
    ask = """request => new Promise(resolve => {
        const answer = {text: "", pictures: 0};
        worker.onmessage = ({data}) => {
            answer.text += data.text ?? data.failure ?? "";
            answer.pictures += Boolean(data.picture);
            if (data.done || data.failure) resolve({...answer, ...data.done});
        };
        worker.postMessage(request);
    })"""
    for lesson in LESSONS:
        cells = solved(lesson)
        sent = [{name: cell[name] for name in ("key", "source") if name in cell} for cell in cells]
        for n, cell in enumerate(cells, 1):
            if "key" in cell:
                answer = page.evaluate(ask, {"cells": sent[:n], "starter": cell.starter, "hint": 0})
                if "numba.njit(" in cell.starter and cell.key not in exercises():
                    assert "Download the notebook" in answer["text"]
                    continue
                assert answer.get("verdict") == "passed", (cell.key, answer["text"])
                assert bool(answer["pictures"]) == ("show.image" in cell.source), cell.key
                passed.add(cell.key)
                n_pictures += answer["pictures"]
    assert passed >= set(exercises()) and n_pictures


def test_the_browser_decodes_a_sample_exactly_and_takes_a_picture_of_ones_own(visit, tmp_path):
    page = visit("lloyd").page
    editor = Editor(page, page.locator(".live:has(select)").first.get_attribute("data-key"))
    editor.write("print(segedu.sample('camera').shape)\nsegedu.show.image(segedu.sample('flower'))")
    assert "(512, 512)" in editor.press("Run")
    assert np.array_equal(editor.picture(), segedu.sample("flower"))

    (tmp_path / "notes.png").write_text("no picture")
    editor.box.locator("input").set_input_files(tmp_path / "notes.png")
    editor.box.get_by_text("cannot read notes.png").wait_for()

    sideways, turn = np.zeros((900, 600, 3), np.uint8), Image.Exif()
    sideways[:450, :, 0], turn[0x0112] = 255, 6  # as a phone stores it: the red top belongs on the right
    Image.fromarray(sideways).save(tmp_path / "mine.jpg", exif=turn)
    editor.box.locator("input").set_input_files(tmp_path / "mine.jpg")
    editor.box.locator("canvas").wait_for()
    red = editor.picture()[..., 0]
    assert red.shape == (427, 640) and red[:, :300].max() < 9 and red[:, 340:].min() > 245


def test_work_survives_a_reload_two_tabs_and_starting_again(visit, quiz, tmp_path):
    first, second = visit("find-root", quiz), visit("find-root", quiz)
    markup = "# </script><img src=x onerror=alert(1)>"
    first.write(markup)
    Editor(second.page, "union-by-size").write("# from the second tab")
    second.box.get_by_text(markup).wait_for()
    first.page.reload()
    assert (first.text, Editor(first.page, "union-by-size").text) == (markup, "# from the second tab")

    first.download(tmp_path / "mine.ipynb")
    first.click("Start again")
    first.page.reload()
    assert "NotImplementedError" in first.text
    assert first.page.locator("#about-editors pre").all_text_contents() == [markup]
    first.page.locator("#about-editors input").set_input_files(tmp_path / "mine.ipynb")
    first.box.get_by_text(markup).wait_for()

    # A tab's own writes raise no event in it, so this is like a write that a sleeping tab has missed.
    first.page.evaluate("""() => localStorage["segedu/assignment quiz/find-root"] = '{"text": "missed"}'""")
    first.write("typed over it")
    assert "missed" in first.page.locator("#about-editors pre").all_text_contents()


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('denied'); }})",
        "for (let n = 2 ** 23; n; n >>= 1) try { localStorage[n] = 'x'.repeat(n); } catch {}",
    ],
    ids=["off", "full"],
)
def test_work_that_cannot_be_saved_says_so_and_downloads(context, visit, quiz, fault, tmp_path):
    context.add_init_script(fault)
    editor = visit("find-root", quiz).write(WRONG)
    assert "not being saved" in editor.box.locator(".warning").text_content()
    assert not editor.page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    assert WRONG in [cell.source for cell in editor.download(tmp_path / "mine.ipynb").cells]


def test_an_assignment_is_published_alone_and_work_survives_its_rebuilding(context, site, tmp_path):
    homework, folder = tmp_path / "week 1.ipynb", site.parent / "week 1"
    own = ["--from", str(ROOT / "tutorial" / "my_exercises.py")]
    assert main(["assign", "find-root", "mint", "segment-sizes=3", *own, "-o", str(homework)]) == 0
    publish(homework, site)
    with zipfile.ZipFile(folder / "_static/editors/segedu.zip") as archive:
        names = [*archive.namelist(), *map(str, folder.rglob("*"))]
    assert not [name for name in names if "solutions" in name or "my_exercises" in name]

    page = context.new_page()
    page.goto("week 1/")
    page.wait_for_url("**/*.html")
    Editor(page, "find-root").write(RIGHT), Editor(page, "mint").write("# my mint")
    sizes = "def segment_sizes(labels):\n    return np.bincount(labels.ravel())"
    assert "passed" in Editor(page, "segment-sizes").write(sizes).press()

    notebook = nbformat.read(homework, 4)
    notebook.cells[2:] = [cell for cell in notebook.cells[:1:-1] if "mint" not in cell.id]
    nbformat.write(notebook, homework)
    publish(homework, site)
    page.reload()
    assert (Editor(page, "find-root").text, Editor(page, "segment-sizes").text) == (RIGHT, sizes)
    assert page.locator("#about-editors pre").all_text_contents() == ["# my mint"]

    Editor(page, "find-root").download(tmp_path / "ada.ipynb")
    assert (
        main(["grade", str(homework), str(tmp_path / "ada.ipynb"), *own, "-o", str(tmp_path / "marks")]) == 0
    )
    (row,) = csv.DictReader((tmp_path / "marks/grades.csv").read_text("utf-8-sig").splitlines())
    assert float(row["total"]) == 4
