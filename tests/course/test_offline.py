"""The site and the slides, built by their commands and opened from disk in a browser with no network."""

import io
import re
from urllib.parse import unquote, urlsplit

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from segedu.cli import main
from tests.display.conftest import browser  # noqa: F401
from tests.display.screen import ILLEGIBLE
from tests.processes import ROOT

LESSONS = sorted(path.stem for path in ROOT.glob("notebooks/*.ipynb"))
# Every view of every slide, for text that is tiny, or cut off at a side or at the bottom.
WALK = f"""() => Reveal.getSlides().flatMap((slide, index) => {{
  Reveal.slide(index, 0, 99);
  const views = [...slide.querySelector(".content").children].flatMap(viewsOf);
  const faults = ({ILLEGIBLE})(slide, 18).concat(views.filter(([top, bottom]) => bottom - top > 706));
  return faults.map((fault) => `slide ${{index + 1}}: ${{fault}}`);
}})"""


@pytest.fixture(scope="module")
def slides(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slides")
    assert main(["slides", "-o", str(folder)]) == 0
    return folder


@pytest.fixture
def page(browser):  # noqa: F811
    """Fails the test if anything is asked of the network, a file is missing or a script throws."""
    context, faults = browser.new_context(offline=True, viewport={"width": 1280, "height": 720}), []
    local = ("file:", "data:", "blob:", "about:")
    context.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    context.on("requestfailed", lambda request: "ABORTED" in request.failure or faults.append(request.url))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    yield context.new_page()
    context.close()
    assert faults == []


def test_the_site_has_no_broken_link(site):
    pages = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in site.rglob("*.html")}
    anchors = {path: {tag["id"] for tag in soup.select("[id]")} | {""} for path, soup in pages.items()}
    broken = []
    for path, soup in pages.items():
        for tag in soup.select("[href], [src]"):
            url = urlsplit(tag.get("href") or tag.get("src") or "")
            if url.scheme:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if not target.is_file() or unquote(url.fragment) not in anchors.get(target, {""}):
                broken.append((path.name, url.geturl()))
    assert len(pages) > len(LESSONS) and broken == []


def test_every_page_of_the_site_works_offline(site, page):
    n_formulas = n_players = 0
    for path in sorted(site.glob("*/**/*.html")):
        page.goto(path.as_uri())
        page.evaluate("window.MathJax?.startup?.promise")
        assert page.locator(".math:not(:has(mjx-container)), mjx-merror").count() == 0, path.name
        n_formulas += page.locator("mjx-container").count()
        page.evaluate("for (const fold of document.querySelectorAll('details.answer')) fold.open = true")
        for holder in page.locator(".segedu-player").all():
            holder.locator("iframe").evaluate("frame => frame.scrollIntoView({behavior: 'instant'})")
            holder.locator("img").wait_for(state="hidden")  # the player has started
            n_players += 1
    assert n_formulas and n_players


def test_the_front_door_leads_to_a_search_that_works(site, page):
    page.goto((site / "index.html").as_uri())
    page.wait_for_url("**/tutorial/index.html")
    page.fill(".sidebar-search", "compactness")
    page.keyboard.press("Enter")
    page.locator("#search-results a[href*='04-slic.html']").first.wait_for()


def test_a_search_puts_the_lesson_on_its_subject_first_and_quotes_it(site, page):
    page.goto((site / "search.html").as_uri() + "?q=k-means")
    first = page.locator("#search-results li").first
    assert "02-kmeans" in first.locator("a").get_attribute("href")
    assert "k-means" in first.locator("> span").text_content().lower()


def test_a_lesson_from_disk_has_dark_listings_and_says_how_to_serve_it(site, page):
    page.emulate_media(color_scheme="dark")
    page.goto((site / "notebooks" / "02-kmeans.html").as_uri())
    assert re.search("http.server|without editors", page.locator("#about-editors").text_content())
    assert page.locator(".tag_exercise").first.is_visible()
    listing = Image.open(io.BytesIO(page.locator(".text_html > pre:visible").first.screenshot()))
    assert np.median(listing.convert("L")) < 60


@pytest.mark.parametrize("width", [390, 320])
def test_on_a_phone_a_formula_fits_or_says_that_it_scrolls(site, page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((site / "notebooks" / "03-superpixels.html").as_uri())
    page.locator("div.math[style*='font-size']").first.wait_for(state="attached")
    cut = "all => all.filter(each => each.getBoundingClientRect().right > innerWidth - 14).length"
    assert page.locator(".math:not(.too-wide) mjx-math").evaluate_all(cut) == 0
    assert page.locator(".too-wide").count() <= (width < 390)


def open_deck(page, path):
    page.goto(path.as_uri())
    page.wait_for_function("Reveal.isReady()")


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_slide_is_there_and_fits(slides, page, lesson):
    open_deck(page, slides / f"{lesson}.html")
    cells = nbformat.read(ROOT / "notebooks" / f"{lesson}.ipynb", 4).cells
    kinds = [cell.metadata.slideshow.slide_type for cell in cells]
    assert page.locator(".slides > section").count() == kinds.count("slide") + kinds.count("subslide")
    assert page.locator(".content .fragment").count() == kinds.count("fragment")
    assert page.locator("[data-mjx-error]").count() == 0
    assert [text for text in page.locator(".content p").all_text_contents() if "$" in text] == []
    assert page.evaluate(WALK) == []
