"""Players, explorers and figures in a real notebook: under nbval, exported, and in JupyterLab."""

import json
import os
import re
import secrets
import subprocess
import sys
import time

import pytest

from segedu.course.lessons import TOUR

nbformat = pytest.importorskip("nbformat")

CELLS = [
    "import segedu\nphoto = segedu.sample('coffee')[::8, ::8]",
    "segedu.play(segedu.slic, photo, 12, title='</script><i>cup</i>')",
    "segedu.explore(segedu.slic, photo, n_segments=20, backend='reference')",
    "segedu.show.grid([[1, 2]])",
    "import matplotlib.pyplot as plt\nplt.close(plt.figure())\nsegedu.show.image(segedu.sample())",
    "segedu.show.source(segedu.graph.reference.tau, highlight='k / size')",
    "segedu.play(segedu.UnionFind, 3, [('union', 0, 1)])",
]


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    """A notebook with its outputs, as a student receives it."""
    from nbclient import NotebookClient

    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    NotebookClient(notebook, store_widget_state=False).execute()
    path = tmp_path_factory.mktemp("course") / TOUR
    nbformat.write(notebook, path)
    return path


@pytest.fixture
def lab(browser, lesson, tmp_path):
    """The lesson, open in a JupyterLab of its own, which has never seen it and so does not trust it."""
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | dict.fromkeys(folders, str(tmp_path)) | {"JUPYTER_TOKEN": secrets.token_hex()}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    start = "import sys, pathlib, segedu.course.lab as lab; lab.open_lab(pathlib.Path.cwd(), sys.argv[1:])"
    command = [sys.executable, "-c", start, *options, "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with open(tmp_path / "log", "w") as log:
        server = subprocess.Popen(command, cwd=lesson.parent, env=environment, stdout=log, stderr=log)
    page = browser.new_page(viewport={"width": 1300, "height": 3000})
    try:
        deadline = time.monotonic() + 60
        while not list(tmp_path.glob("jpserver-*-open.html")):  # written after the file with the port
            assert server.poll() is None and time.monotonic() < deadline, (tmp_path / "log").read_text()
            time.sleep(0.1)
        about = json.loads(next(tmp_path.glob("jpserver-*.json")).read_text())
        page.set_default_timeout(60_000)
        page.goto(f"http://127.0.0.1:{about['port']}/lab/tree/{TOUR}?token={about['token']}")
        yield page
    finally:
        page.close()
        server.terminate()
        server.wait(30)


def test_each_cell_shows_one_thing_and_an_explorer_adds_its_stand_in(lesson):
    outputs = [cell.outputs for cell in nbformat.read(lesson, 4).cells[1:]]
    assert list(map(len, outputs)) == [1, 2, 1, 1, 1, 1]
    assert {"text/html", "image/jpeg"} <= set(outputs[0][0].data)
    assert "image/jpeg" in outputs[1][0].data
    assert [set(each[0].data) - {"text/plain"} for each in outputs[2:4]] == [{"image/png"}, {"image/jpeg"}]


def test_strict_nbval_passes(lesson):
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-q", lesson.name]
    run = subprocess.run(command, cwd=lesson.parent, capture_output=True, text=True)
    assert f"{len(CELLS)} passed" in run.stdout, run.stdout


def test_players_work_in_an_exported_page_with_no_network(browser, lesson, tmp_path):
    from nbconvert import HTMLExporter

    path = tmp_path / "lesson.html"
    path.write_text(HTMLExporter().from_filename(str(lesson))[0], encoding="utf-8")
    page = browser.new_page()
    page.route("http*://**", lambda route: route.abort())
    page.goto(path.as_uri())
    for index, words in enumerate(["Nudge", "union(0, 1)"]):
        player = page.frame_locator(".segedu-player iframe").nth(index)
        page.locator(".segedu-player img").nth(index).wait_for(state="hidden")
        player.locator("#next").click()
        assert player.locator("#caption").text_content().startswith(words)
    page.close()


def test_in_jupyterlab(lab):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)

    def command(name, arguments=None):
        lab.evaluate("([name, args]) => { jupyterapp.commands.execute(name, args) }", [name, arguments or {}])

    filmstrip = lab.locator(".jp-OutputArea img[alt*='steps']").first
    filmstrip.wait_for()
    expect(filmstrip).to_have_js_property("naturalWidth", 960)
    assert lab.locator(".jp-OutputArea iframe").count() == 0
    assert not re.search(r"embed\(|stand-in", lab.inner_text(".jp-Notebook"))

    lab.wait_for_function(
        "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )
    command("notebook:run-all-cells")
    status = lab.locator(".widget-html-content")
    expect(status).to_contain_text("20 segments", timeout=60_000)
    player = lab.frame_locator(".segedu-player iframe").first
    expect(filmstrip).to_be_hidden()
    expect(player.locator("h1")).to_have_text("</script><i>cup</i>")
    player.locator("#next").click()
    lab.keyboard.press("ArrowRight")
    expect(player.locator("#caption")).to_contain_text("Round 1, assign")
    assert lab.locator(".segedu-player iframe").first.bounding_box()["height"] > 500

    lab.locator(".noUi-handle").first.press("ArrowRight")
    expect(status).to_contain_text("30 segments")
    expect(status).to_contain_text("slic(photo, n_segments=30")
    stand_in = lab.locator(".segedu-stand-in")
    expect(stand_in).to_be_hidden()

    command("apputils:change-theme", {"theme": "JupyterLab Dark"})
    expect(player.locator("body")).to_have_css("background-color", "rgb(21, 24, 29)")

    player.locator("#back").click()
    with lab.expect_response(lambda answer: answer.request.method == "PUT" and TOUR in answer.url):
        lab.keyboard.press("Control+s")
    player.locator("#next").click()
    lab.keyboard.press("Shift+Enter")
    expect(lab.locator(".jp-InputPrompt").nth(1)).to_have_text(f"[{len(CELLS) + 1}]:")
    expect(lab.locator(".jp-Cell").nth(2)).to_have_class(re.compile("jp-mod-active"))
    assert "Jupyter news" not in lab.inner_text("body")

    lab.evaluate("jupyterapp.shell.currentWidget.context.save()")
    lab.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    lab.reload()
    lab.get_by_text("model not found").wait_for(state="attached")
    assert stand_in.bounding_box()["height"] > 300 and "model not" not in lab.inner_text(".jp-Notebook")
