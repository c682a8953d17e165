"""A film without scripts: one step as a figure, a filmstrip, or a GIF."""

import textwrap
from typing import BinaryIO, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from segedu.display import drawing
from segedu.display.colors import FIRST_CHOICES, unpacked
from segedu.display.drawing import GAP, LETTER_WIDTH, POINTS, NotebookFigure
from segedu.display.encoding import encoded
from segedu.display.film import Film, evenly
from segedu.display.marks import ACCENT, BLACK, CYAN, INK, MUTED, THEMES, YELLOW

STRIP_WIDTH, STRIP_PANEL_HEIGHT, STILL_WIDTH = 960, 270, 860  # pixels
LEADING = 1.4  # in font sizes
LAST_PAUSE = 3  # seconds


def wrapped(text: str, size: float, room: float) -> list[str]:
    return textwrap.wrap(text, int(room / (LETTER_WIDTH * size)))


class Paragraph(NamedTuple):
    lines: list[str]
    size: float
    color: int = INK
    family: str = "DejaVu Sans"
    n_reserved: int = 0  # lines' worth of room, if that is more than it has

    @property
    def height(self) -> float:
        return max(len(self.lines), self.n_reserved) * self.size * LEADING

    def write(self, figure: Figure, left: float, top: float) -> None:
        across, up = figure.bbox.size
        looks = {"size": self.size * POINTS, "color": drawing.rgba(self.color), "family": self.family}
        for index, line in enumerate(self.lines):
            y = 1 - (top + self.size * (1 + LEADING * index)) / up
            figure.text(left / across, y, line, looks, parse_math=False, usetex=False)


def footnote(film: Film, width: float) -> Paragraph:
    return Paragraph(wrapped(" ".join(film.notes), 12, width - 2 * GAP), 12, MUTED)


def numbered(film: Film, index: int) -> str:
    return f"{index + 1}/{len(film.frames)}  {film.frames[index].caption}"


def still(film: Film, index: int) -> NotebookFigure:
    """All of one step's panels over its caption. Every step of a film comes out the same size."""
    frame, room, size = film.frames[index], STILL_WIDTH - 2 * GAP, 16
    scale = drawing.fitting_scale(frame.rows, room, 1.2)
    n_lines = max(len(wrapped(numbered(film, i), size, room)) for i in range(len(film.frames)))
    paragraphs = [
        Paragraph(wrapped(numbered(film, index), size, room), size, n_reserved=n_lines),
        Paragraph([frame.formula] if film.rule else [], size, ACCENT),
        Paragraph([textwrap.shorten(frame.line.text, 104, placeholder=" …")], 13, MUTED, "DejaVu Sans Mono"),
        footnote(film, STILL_WIDTH),
    ]
    top = max(drawing.rows_height(each.rows, scale) for each in film.frames)
    figure = drawing.blank_figure(STILL_WIDTH, top + sum(each.height for each in paragraphs) + GAP)
    drawing.place_rows(figure, frame.rows, scale, GAP, 4, room)
    for paragraph in paragraphs:
        paragraph.write(figure, GAP, top)
        top += paragraph.height
    return figure


def filmstrip(film: Film) -> NotebookFigure:
    """Four steps, two by two."""
    chosen = sorted(set(film.key_frames or evenly(len(film.frames), 4)))
    room, size = STRIP_WIDTH / 2 - 2 * GAP, 13
    rows = [[film.frames[index].rows[0][: film.key_panels]] for index in chosen]
    scale = drawing.fitting_scale(rows[0], room, STRIP_PANEL_HEIGHT / rows[0][0][0].height)
    captions = [
        wrapped(numbered(film, i), size, room) + wrapped(film.frames[i].formula, size, room) for i in chosen
    ]
    notes = footnote(film, STRIP_WIDTH)
    panels_height = max(drawing.rows_height(each, scale, size) for each in rows) - GAP / 2
    cell_height = panels_height + max(map(len, captions)) * size * LEADING + GAP
    notes_top = (len(chosen) + 1) // 2 * cell_height
    figure = drawing.blank_figure(STRIP_WIDTH, notes_top + notes.height + GAP / 2)
    for place, (panels, caption) in enumerate(zip(rows, captions, strict=True)):
        left, top = GAP + place % 2 * STRIP_WIDTH / 2, place // 2 * cell_height
        drawing.place_rows(figure, panels, scale, left, top, room, size)
        Paragraph(caption, size).write(figure, left, top + panels_height)
    notes.write(figure, GAP, notes_top)
    return figure


def as_jpeg(figure: Figure) -> bytes:
    """A third of a PNG's size where there are photos, which is what keeps notebooks small."""
    return encoded(Image.fromarray(drawing.pixels_of(figure)), "JPEG", quality=70, optimize=True)


def write_gif(film: Film, file: BinaryIO) -> None:
    """All frames share one palette and none is dithered, so only what changes takes up room."""

    def picture(index: int) -> Image.Image:
        return Image.fromarray(drawing.pixels_of(still(film, index)))

    n = len(film.frames)
    samples = [picture(index) for index in evenly(n, 5)]
    sheet = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for place, sample in enumerate(samples):
        sheet.paste(sample, (0, place * sample.height))
    exact = (
        unpacked(np.array([*THEMES["light"].values(), BLACK, YELLOW, CYAN, *FIRST_CHOICES])).ravel().tolist()
    )
    palette = sheet.quantize(255 - len(exact) // 3, Image.Quantize.MAXCOVERAGE, kmeans=2)
    palette.putpalette(exact + (palette.getpalette() or [])[: 3 * 255 - len(exact)])
    pictures = (picture(index).quantize(palette=palette, dither=Image.Dither.NONE) for index in range(n))
    durations = [round(1000 * film.seconds)] * (n - 1) + [1000 * LAST_PAUSE]
    next(pictures).save(file, "GIF", save_all=True, append_images=pictures, duration=durations, loop=0)
