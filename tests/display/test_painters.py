"""Each kind of mark, probed pixel by pixel as matplotlib paints it and as the browser does."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

from segedu.display import drawing, marks
from segedu.display.colors import unpacked
from segedu.display.film import Film, Frame
from segedu.display.listing import first_line
from segedu.display.marks import ACCENT, NONE, THEMES, WHITE, Boxes, Dots, Lines, Panel, Photo, Regions, Texts
from segedu.display.player import Player

RED, GREEN, BLUE = 0xFF0000, 0x00FF00, 0x0000FF
ZOOM = 100  # screen pixels for each unit
STAGE = Panel("", 3 * ZOOM, 2 * ZOOM, (-0.5, -0.5, 2.5, 1.5))
LABELS = np.array([[0, 1, 1], [0, 0, 2]])
PAINT = np.array([RED, BLUE, NONE])
BLOCK = "█"  # solid in any font

# A mark, and the color that it leaves at each of some points (x, y).
PROBES = {
    "photo": (
        Photo(unpacked(np.array([[RED, GREEN, BLUE], [0, RED, 0x808080]])).astype(np.uint8)),
        {(-0.4, -0.4): RED, (0.4, 0): RED, (0.6, 0): GREEN, (2, 0.4): BLUE, (2, 0.6): 0x808080},
    ),
    "regions": (Regions(LABELS, PAINT), {(0, 0): RED, (1, 0): BLUE, (1, 1): RED, (2, 1): WHITE}),
    "faint regions": (Regions(LABELS, PAINT, opacity=0.6), {(0, 0): 0xFF6666}),
    "linked regions": (
        Regions(np.array([[0, 0, -1], [-3, -1, -3]]), np.array([RED, BLUE, 0, 0, 0, 0]), linked=True),
        {(1, 1): RED, (2, 1): BLUE},
    ),
    "grouped regions": (Regions(LABELS, PAINT, groups=np.array([1, 0, 0])), {(0, 0): BLUE, (2, 1): RED}),
    "outside": (
        Regions(LABELS - 1, PAINT[:2], groups=np.array([1, 0])),
        {(0, 0): WHITE, (1, 0): BLUE, (2, 1): RED},
    ),
    "outlines": (
        Regions(LABELS, NONE, GREEN, 8),
        {(0.5, 0): GREEN, (2, 0.5): GREEN, (0.56, 0): 0x999999, (0, 0.5): WHITE, (1.5, 0): WHITE},
    ),
    "dots": (
        Dots([0, 2], [0, 1], [30, 15], [RED, NONE], [NONE, BLUE], 8),
        {(0.25, 0): RED, (0.26, 0.26): WHITE, (2, 1): WHITE, (2.15, 1): BLUE, (2.23, 1): WHITE},
    ),
    "lines": (
        Lines([0, 2], [0, 0], [1, 2], [1, 1], [RED, ACCENT], [6, 30]),
        {(0.5, 0.5): RED, (0.6, 0.5): WHITE, (2.1, 0.9): THEMES["light"][ACCENT], (2, 1.1): WHITE},
    ),
    "dashes": (
        Lines([0], 1, 2, 1, BLUE, 10, dashed=True),
        {(0.1, 1): BLUE, (0.28, 1): WHITE, (0.45, 1): BLUE},
    ),
    "boxes": (
        Boxes([0, 1.5], [0, 0], [1, 2], [0.5, 1], [RED, NONE], [NONE, BLUE], 10),
        {(0.9, 0.4): RED, (0.5, 0.6): WHITE, (1.75, 0.5): WHITE, (1.52, 0.5): BLUE, (1.75, 1): BLUE},
    ),
    "texts": (
        Texts([0, 2], [0, 1], [BLOCK, BLOCK], 40, [RED, BLUE]),
        {(0, 0): RED, (2, 1): BLUE, (0.3, 0): WHITE, (0, 0.4): WHITE},
    ),
    "aligned texts": (Texts(1, 0, 2 * BLOCK, 40, RED, "right"), {(0.62, 0): RED, (1.1, 0): WHITE}),
    "plates": (Texts(1, 1, "I    I", 40, RED, plate=GREEN), {(1, 1): GREEN, (1, 0.5): WHITE}),
}


@pytest.fixture(params=["matplotlib", "browser"])
def paint(request):
    """From a panel to its pixels, on white."""

    def with_matplotlib(panel):
        figure = drawing.blank_figure(panel.width, panel.height)
        drawing.draw_panel(figure.add_axes((0, 0, 1, 1)), panel)
        return drawing.pixels_of(figure)

    def in_the_browser(panel):
        frame = Frame("", "", [[panel]], first_line(in_the_browser.__code__))
        page = request.getfixturevalue("watch")(Player(Film("", [frame]))).page
        page.evaluate("canvas = Object.assign(document.createElement('canvas'), player.panels[0])")
        url = page.evaluate("drawPanel(canvas, player.panels[0], player.theme), canvas.toDataURL()")
        drawn = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
        return np.asarray(Image.alpha_composite(Image.new("RGBA", drawn.size, "white"), drawn))[..., :3]

    return with_matplotlib if request.param == "matplotlib" else in_the_browser


@pytest.mark.parametrize("name", PROBES)
def test_a_mark_leaves_its_colors_in_its_places(paint, name):
    mark, colors = PROBES[name]
    pixels = paint(STAGE.plus(mark))
    for (x, y), color in colors.items():
        found = pixels[int(ZOOM * (y + 0.5)), int(ZOOM * (x + 0.5))]
        assert np.abs(found - unpacked(color)).max() <= 2, (x, y, found)


def test_later_marks_cover_earlier_ones(paint):
    layers = Dots(0, 0, 40, RED), Regions(LABELS, np.array([BLUE] * 3)), Boxes(0, 0, 1, 1, GREEN)
    pixels = paint(STAGE.plus(*layers))
    assert [pixels[40, 40].tolist(), pixels[60, 60].tolist()] == unpacked([BLUE, GREEN]).tolist()


def test_every_kind_of_mark_has_a_probe():
    assert {type(mark) for mark, _ in PROBES.values()} == set(marks.Mark.__args__)
