import os
import shutil

import pytest

import segedu
from tests.display.screen import SPY, Screen

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def missing(what):
    """A contributor may lack a browser, but CI must not pass without one."""
    if os.environ.get("CI"):
        pytest.fail(f"CI is set, so the browser tests must run, but {what}")
    pytest.skip(what)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None) or missing("there is no chromium on PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("playwright is not installed; it comes with the dev extra")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def photo():
    return segedu.sample("coffee")[::10, ::10]


@pytest.fixture
def watch(browser, tmp_path):
    """Opens a saved player. At the end of the test, no page may have failed or asked for anything."""
    trouble, pages = [], []

    def watch(player, width=1280, **options):
        path = tmp_path / f"{len(pages)}.html"
        player.save(path)
        page = browser.new_page(
            viewport={"width": width, "height": 720}, **{"reduced_motion": "reduce"} | options
        )
        pages.append(page)
        page.on("pageerror", trouble.append)
        page.on(
            "request",
            lambda request: request.url.startswith(("data:", path.as_uri())) or trouble.append(request),
        )
        page.add_init_script(SPY)
        page.goto(path.as_uri())
        if options.get("java_script_enabled", True):
            page.wait_for_function("window.player")
        return Screen(page)

    yield watch
    for page in pages:
        page.close()
    assert trouble == []
