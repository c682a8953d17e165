"""What a picture is made of. `drawing.py` draws these with matplotlib, and `web/draw.js` in a browser.

Positions are in the panel's own coordinates. Sizes are in screen pixels when the panel is drawn at
its natural width and height. Where a field is an `Each`, it holds one value for all or one for each.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from segedu.segmentation.reference import relabel

Each = Any

# A color is 0xRRGGBB, or one of these, which follow the theme.
NONE, INK, MUTED, FAINT, PAPER, ACCENT = -1, -2, -3, -4, -5, -6
THEMES = {
    "light": {INK: 0x1B1F24, MUTED: 0x59636E, FAINT: 0xD5DAE0, PAPER: 0xFFFFFF, ACCENT: 0xC4146B},
    "dark": {INK: 0xEEF1F5, MUTED: 0xA5AFBB, FAINT: 0x414953, PAPER: 0x15181D, ACCENT: 0xFF7AB8},
}
BLACK, WHITE, YELLOW, CYAN = 0x000000, 0xFFFFFF, 0xFFE733, 0x1FE5FF  # for drawing on photos

# Panels are laid out around type that the back of a room can read, and grow to hold it.
LETTER, DIGIT = 18, 11.5  # its size, and the width of a digit in a wide font
NARROW = 580  # the widest panel that a phone can shrink to fit and keep legible


class Photo(NamedTuple):
    """Pixel (row, column) is a unit square centered on x = column, y = row."""

    pixels: np.ndarray  # H×W×3 uint8


class Regions(NamedTuple):
    labels: np.ndarray  # H×W; a pixel that is OUTSIDE gets no fill
    fill: Each = NONE  # for each label
    outline: int = NONE
    width: float = 1.2
    opacity: float = 1  # of the fill
    linked: bool = False  # `labels` holds each pixel's offset to its parent, and a label is a root
    groups: np.ndarray | None = None  # if given, each label stands for its entry here


class Dots(NamedTuple):
    x: Each
    y: Each
    radius: Each
    fill: Each
    edge: Each = NONE
    width: Each = 1.5
    glide: bool = False  # whether the player moves it smoothly from step to step


class Lines(NamedTuple):
    x: Each
    y: Each
    x2: Each
    y2: Each
    color: Each = INK
    width: Each = 1.5
    dashed: bool = False
    glide: bool = False


class Boxes(NamedTuple):
    x: Each
    y: Each
    x2: Each
    y2: Each
    fill: Each = NONE
    edge: Each = NONE
    width: Each = 1.5


class Texts(NamedTuple):
    x: Each
    y: Each
    text: Each
    size: float = LETTER
    color: Each = INK
    align: str = "center"
    bold: bool = False
    plate: int = NONE  # a patch of this color behind the text
    glide: bool = False


Mark = Photo | Regions | Dots | Lines | Boxes | Texts


class Panel(NamedTuple):
    title: str
    width: float
    height: float
    bounds: tuple[float, float, float, float]  # x at the left, y at the top, x at the right, y at the bottom
    marks: tuple[Mark, ...] = ()
    decimals: int = 2  # of the positions sent to a browser
    caption: str = ""  # under the title, in a comparison
    narrow: "Panel | None" = None  # the same in another shape, for a screen that this is too wide for
    focus: float | None = None  # if given, a screen that is too narrow scrolls sideways to this x

    def plus(self, *marks: Mark) -> "Panel":
        return self._replace(marks=self.marks + marks)

    def titled(self, title: str) -> "Panel":
        return self._replace(title=title)


def width_of(texts: Iterable[str]) -> float:
    """Of the longest of some numbers, at the size `LETTER`."""
    return DIGIT * max((len(text) - text.count(".") / 2 for text in texts), default=0)


def roots_of(parent: np.ndarray) -> np.ndarray:
    """Follow every item's pointers to the end."""
    for _ in range(len(parent).bit_length()):  # each round doubles the distance covered
        parent, before = parent[parent], parent
        if np.array_equal(parent, before):
            break
    return parent


def labels_of(regions: Regions) -> np.ndarray:
    if regions.groups is not None:
        return relabel(regions.labels, regions.groups)
    if not regions.linked:
        return regions.labels
    return roots_of(regions.labels.ravel() + np.arange(regions.labels.size)).reshape(regions.labels.shape)
