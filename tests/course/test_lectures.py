"""Both lectures, given on a projector of 1280×720 with Page Down alone."""

import pytest

from segedu.course import slides
from segedu.course.slides.lectures import LECTURES
from tests.display.conftest import browser  # noqa: F401
from tests.display.screen import ILLEGIBLE, ILLEGIBLE_STEPS, SPY
from tests.processes import ROOT

PLACE = "JSON.stringify([Reveal.getIndices(), state])"
FITS = "document.querySelector('.present .content').offsetHeight <= ROOM.height"


@pytest.mark.parametrize("lecture", LECTURES)
def test_a_clicker_shows_all_of_it_legibly(browser, tmp_path, lecture):  # noqa: F811
    chosen, path = slides.lecture_slides(lecture, ROOT.glob("notebooks/*.ipynb")), tmp_path / "deck.html"
    path.write_text(slides.page(lecture, chosen), encoding="utf-8")
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 720}) as context:
        context.add_init_script(SPY)
        page, before = context.new_page(), None
        page.goto(path.as_uri())
        page.wait_for_function("Reveal.isReady() && players.every(frame => frame.last)")
        while (place := page.evaluate(PLACE)) != before:
            page.wait_for_function("[...document.querySelectorAll('.present iframe')].every(f => f.range)")
            assert page.evaluate(FITS), place
            assert page.evaluate(f"({ILLEGIBLE})(Reveal.getCurrentSlide(), 18)") == [], place
            page.keyboard.press("PageDown")
            before = place
        assert page.evaluate("Reveal.getIndices().h") == len(chosen) - 1
        assert page.evaluate("state.steps") == page.evaluate("players.map(frame => frame.last)") != []

        for index in range(len(chosen)):
            page.evaluate(f"Reveal.slide({index}, 0, 99)")
            for holder in page.query_selector_all(".present iframe"):
                frame = holder.content_frame()
                frame.wait_for_function("innerWidth && document.body.offsetHeight <= innerHeight")
                assert frame.evaluate(ILLEGIBLE_STEPS, 18) == [], f"slide {index + 1}"
