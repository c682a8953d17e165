from pathlib import Path

import pytest

from segedu.course.site import bundling


@pytest.fixture
def cache(run, monkeypatch, tmp_path_factory):
    """An empty one, and an assignment to publish."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr(bundling, "user_cache_path", lambda _: folder)
    assert run("assign mint --output=week.ipynb").status == 0
    return folder


@pytest.mark.parametrize(
    ("variable", "value", "cause"),
    [("PATH", "", "npm was not found"), ("npm_config_offline", "true", "npm ")],
    ids=["no npm", "no network"],
)
def test_a_site_that_can_have_no_editors_reads_and_says_why(run, cache, monkeypatch, variable, value, cause):
    monkeypatch.setenv("npm_config_cache", str(Path("npm").resolve()))
    monkeypatch.setenv(variable, value)
    outcome = run("site --assignment week.ipynb")
    assert outcome.status == 0 and f"no editors, because {cause}" in outcome.err[-1]
    page = Path("segedu-site/week.html").read_text(encoding="utf-8")
    assert "built without editors" in page and "internal_a" in page and "page.js" not in page
    assert list(cache.iterdir()) == []  # so the next build tries again


def test_refusals(run, refused, cache):
    refused("site --assignment a.png", "not a notebook")
    refused("site --assignment missing.ipynb", "not a notebook")
    assert run("assign mint --nbgrader --output=source.ipynb").status == 0
    refused("site --assignment source.ipynb", "hidden tests")
    assert run("site --assignment week.ipynb --no-editors").status == 0
    refused("site", "holds other files")  # the solutions would land beside the assignment
