import itertools

import matplotlib
import numpy as np
import pytest

from segedu.display.comparison import captioned, comparison_figure
from segedu.display.drawing import pixels_of


def panels(shape, count=5, title="Title"):
    pictures = np.random.default_rng(0).integers(0, 256, (count, *shape, 3), np.uint8)
    return [captioned(title, "12,345 segments, the largest in color", picture) for picture in pictures]


@pytest.mark.parametrize(
    ("shape", "count"), [((450, 600), 5), ((600, 337), 6), ((600, 600), 1), ((1, 600), 5), ((600, 1), 5)]
)
def test_pictures_are_copied_pixel_for_pixel_and_nothing_overlaps(shape, count):
    given = panels(shape, count, title="W" * 200)
    figure = comparison_figure(given)
    page = pixels_of(figure)
    for axes, panel in zip(figure.axes, given, strict=True):
        left, bottom, right, top = np.rint(axes.bbox.extents).astype(int)
        assert np.array_equal(page[len(page) - top : len(page) - bottom, left:right], panel.marks[0].pixels)
    boxes = [axes.bbox for axes in figure.axes] + [text.get_window_extent() for text in figure.texts]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_a_title_is_never_a_formula():
    figure = comparison_figure(panels((40, 600), 1, title=r"$\nonsense_$.png"))
    pixels_of(figure)
    assert figure.texts[0].get_text() == r"$\nonsense_$.png"


def test_settings_are_neither_changed_nor_in_the_way():
    plain = pixels_of(comparison_figure(panels((40, 600), 2)))
    style = {"image.origin": "lower", "figure.facecolor": "k", "text.color": "w", "figure.autolayout": True}
    with matplotlib.rc_context(style):
        before = matplotlib.rcParams.copy()
        figure = comparison_figure(panels((40, 600), 2))
        assert np.array_equal(pixels_of(figure), plain)
        assert dict.items(matplotlib.rcParams) == dict.items(before)
    assert figure.canvas.manager is None  # pyplot does not know of it
