"""A deck on a projector of 1280×720, given with a clicker and from the speaker's window."""

import re
from base64 import b64encode

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import segedu
from segedu.course.slides import deck
from tests.display.conftest import browser  # noqa: F401
from tests.display.examples import AWKWARD, BOARD, PHOTO, PLAYERS
from tests.display.screen import ILLEGIBLE, ILLEGIBLE_STEPS, SPY

SHOWN = ["lloyd", "kmeans", "slic", "unionfind", "blackboard", "merging", "large forest", "portrait regions"]
CROWDED = 1 + len(SHOWN)  # the index of the slide that holds too much
N_STEPS = len(PLAYERS["lloyd"]())
PLACE = "[Reveal.getIndices().h, Reveal.getIndices().f ?? -1]"


def cell(content, kind="-"):
    metadata = {"slideshow": {"slide_type": kind}}
    if isinstance(content, str):
        return new_markdown_cell(content, metadata=metadata)
    if hasattr(content, "_repr_html_") and not hasattr(content, "savefig"):
        output = new_output("display_data", {"text/html": content._repr_html_()})
    else:
        InteractiveShell.instance()
        with capture_output() as captured:
            content._ipython_display_()
        InteractiveShell.clear_instance()
        (shown,) = captured.outputs
        data = {kind: b64encode(value).decode() for kind, value in shown.data.items() if "image" in kind}
        output = new_output("display_data", data, metadata=shown.metadata)
    return new_code_cell("the_code()", outputs=[output], metadata=metadata)


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    cells = [cell(r"# From \$5 to \$10, as $k$ grows", "slide"), cell("Because $k$ is large.", "notes")]
    for name in SHOWN:
        cells += [cell(f"## {name}", "slide"), cell((PLAYERS | AWKWARD)[name]())]
        cells += [cell("The answer", "fragment")] * (name == "lloyd")
    cells += [cell("## Too much", "slide"), cell(segedu.show.forest([0] * 16)), cell(segedu.show.grid(BOARD))]
    cells += [cell(segedu.show.heatmaps({f"A long title, number {i}": PHOTO[..., i] for i in range(3)}))]
    cells += [cell(segedu.show.source(segedu.graph.reference), "fragment"), cell("# The end", "slide")]
    path = tmp_path_factory.mktemp("talk") / "talk.ipynb"
    nbformat.write(new_notebook(cells=cells), path)
    path.with_suffix(".html").write_text(deck(path), encoding="utf-8")
    return path.with_suffix(".html")


@pytest.fixture
def page(browser, talk):  # noqa: F811
    context, faults = browser.new_context(offline=True, viewport={"width": 1280, "height": 720}), []
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.add_init_script(SPY)
    page = context.new_page()
    page.goto(talk.as_uri())
    page.wait_for_function("Reveal.isReady() && players.every(frame => frame.last)")
    yield page
    context.close()
    assert faults == []


def player_on(page, index):
    """Goes to a slide, and returns its player's frame once the two have agreed on a size."""
    page.evaluate(f"Reveal.slide({index}, 0, -1)")
    page.wait_for_function("document.querySelector('.present iframe').range")
    frame = page.query_selector(".present iframe").content_frame()
    frame.wait_for_function("innerWidth && document.body.offsetHeight <= innerHeight")
    return frame


def at_step(frame, step):
    frame.wait_for_function(f"window.player?.step === {step}")


def test_a_clicker_steps_a_player_and_then_moves_on(page):
    frame = player_on(page, 1)
    frame.click("#next")  # the player now has the keyboard
    for step in range(2, N_STEPS):
        page.keyboard.press("PageDown")
        at_step(frame, step)
    assert page.evaluate(PLACE) == [1, -1]
    moves = ("PageDown", [1, 0]), ("PageDown", [2, -1]), ("PageUp", [1, 0]), ("PageUp", [1, -1])
    for key, place in moves:
        page.keyboard.press(key)
        assert page.evaluate(PLACE) == place
    page.keyboard.press("PageUp")
    at_step(frame, N_STEPS - 2)
    page.keyboard.press("ArrowLeft")  # the way past a long run
    assert page.evaluate(PLACE) == [0, -1]


def test_the_decks_keys_work_after_a_click_in_a_player(page):
    frame = player_on(page, 1)
    assert not page.is_visible(".present .input") and not frame.is_visible("#code")
    frame.click("#caption")
    page.keyboard.press("c")
    page.wait_for_selector(".present .input")
    frame.wait_for_selector("#code")
    page.keyboard.press("c")
    frame.click("#caption")
    page.keyboard.press("f")
    page.wait_for_function("document.fullscreenElement")
    frame.click("#caption")
    with page.expect_popup():
        page.keyboard.press("s")


def test_the_speakers_window_shows_each_formula_once_and_drives_the_projector(page):
    assert page.inner_text(".present h1").startswith("From $5 to $10, as")
    assert page.locator(".present h1 mjx-container").count() == 1
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    speaker = opened.value
    notes = speaker.wait_for_selector(".speaker-controls-notes .cell")
    assert (len(notes.query_selector_all("svg")), notes.inner_text().split()) == (
        1,
        ["Because", "is", "large."],
    )
    preview = speaker.query_selector("#current-slide iframe").content_frame()
    for _ in range(3):
        speaker.keyboard.press("PageDown")
    projected, previewed = (each.query_selector("iframe").content_frame() for each in (page, preview))
    at_step(projected, 2), at_step(previewed, 2)
    previewed.press("#next", "Enter")  # Playwright's clicks miss in a scaled frame
    at_step(projected, 3)
    page.keyboard.press("PageUp")
    at_step(previewed, 2)


def test_a_player_fits_under_its_heading_with_no_text_under_18_px(page):
    for index, name in enumerate(SHOWN, 1):
        assert player_on(page, index).evaluate(ILLEGIBLE_STEPS, 18) == [], name
        assert page.evaluate("viewsOf(currentPart()).length") == 1, name


def test_a_slide_that_holds_too_much_is_shown_in_turns_and_not_shrunk(page):
    page.evaluate(f"Reveal.slide({CROWDED}, 0, -1)")
    assert page.evaluate(f"({ILLEGIBLE})(Reveal.getCurrentSlide(), 18)") == []
    lettering = "each => each.map(p => p.dataset.smallestType * p.height / p.naturalHeight)"
    sizes = page.locator(".present img").evaluate_all(lettering)
    assert len(sizes) == 3 and min(sizes) > 17.9
    height, reached = page.evaluate("document.querySelector('.present .content').offsetHeight"), 0
    while page.evaluate(PLACE)[0] == CROWDED:
        style = page.get_attribute(".present .content", "style").partition("clip-path")[2]
        top, _, bottom, _ = map(float, re.findall(r"% ([\d.]+)px", style))
        assert top <= reached + 1 < bottom <= top + 706
        reached = bottom
        page.keyboard.press("PageDown")
    assert reached == pytest.approx(height, abs=1)


def test_only_a_players_own_frame_and_the_speakers_window_are_obeyed(page):
    frame = player_on(page, 1)
    page.evaluate("""() => new Promise(done => {
        postMessage({deckKey: 39, playerKey: {keyCode: 39}}, "*");
        postMessage(JSON.stringify({method: "next"}), "*");
        setTimeout(done, 100);
    })""")
    frame.evaluate("new Promise(done => (postMessage({playerSlide: {step: 2}}, '*'), setTimeout(done, 100)))")
    assert (page.evaluate(PLACE), frame.evaluate("player.step")) == ([1, -1], 0)
