import io
import pickle

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter

import segedu
from segedu.images import as_raster
from segedu.regions.painted import read_markers

PHOTO = segedu.sample("coffee")[::2, ::2]
SIZE = PHOTO.shape[1::-1]
APART = [(20, 30, 60, 150), (120, 60, 180, 45), (230, 170, 280, 100)]
CROSSING = [(20, 30, 280, 170), (20, 170, 280, 30), (150, 10, 140, 190)]
PAINTS = ["#ff0000", "#22b14c", "#3f48cc"]
BRUSHES = {  # width, blur and opacity
    "pencil": (1, None, 1),
    "hard": (7, None, 1),
    "antialiased": (5, 0, 1),
    "thin": (1.5, 0, 1),
    "soft": (14, 3, 1),
    "airy": (6, 3, 1),
    "translucent": (9, 0, 0.5),
}
BACKDROPS = {
    "clear": Image.new("RGBA", SIZE),
    "white": Image.new("RGBA", SIZE, "white"),
    "black": Image.new("RGBA", SIZE, "black"),
    "photo": Image.fromarray(PHOTO).convert("RGBA"),
}


def stroke(line, width, blur, opacity):
    scale = 1 if blur is None else 4
    cover = Image.new("L", (scale * SIZE[0], scale * SIZE[1]))
    ImageDraw.Draw(cover).line([scale * end for end in line], round(255 * opacity), round(scale * width))
    return cover.reduce(scale).filter(ImageFilter.GaussianBlur(blur or 0))


def painting(backdrop, brush, lines=APART, paints=PAINTS):
    """The picture, and how much each paint covers each pixel."""
    picture, covers = BACKDROPS[backdrop], [stroke(line, *BRUSHES[brush]) for line in lines]
    for cover, paint in zip(covers, paints, strict=True):
        layer = Image.new("RGBA", SIZE, paint)
        layer.putalpha(cover)
        picture = Image.alpha_composite(picture, layer)
    return picture, np.array(covers)


def read(markers):
    return read_markers(markers, as_raster(PHOTO))


def assert_one_marker_in_the_core_of_each(markers, covers):
    assert markers.max() == len(covers)
    is_core = covers >= 0.5 * covers.max(axis=(1, 2), keepdims=True)
    owners = [np.flatnonzero(is_core[:, markers == n + 1].all(axis=1)).tolist() for n in range(len(covers))]
    assert sorted(owners) == [[index] for index in range(len(covers))]
    assert all((markers == n + 1).sum() > 0.1 * is_core[index].sum() for n, (index,) in enumerate(owners))


@pytest.mark.parametrize("lines", [APART, CROSSING], ids=["apart", "crossing"])
@pytest.mark.parametrize("brush", BRUSHES)
@pytest.mark.parametrize("backdrop", BACKDROPS)
def test_each_paint_is_one_marker_and_fringes_are_none(backdrop, brush, lines):
    picture, covers = painting(backdrop, brush, lines)
    try:
        assert_one_marker_in_the_core_of_each(read(picture)[0], covers)
    except ValueError:  # where paint shows through other paint, a refusal is right too
        assert lines == CROSSING and brush in ("airy", "translucent")


@pytest.mark.parametrize("backdrop", BACKDROPS)
@pytest.mark.parametrize(
    "paints", [["red", "#ff8080", "#800000"], ["red", "yellow", "#ff8000"], ["#202020", "gray", "#c0c0c0"]]
)
def test_a_shade_or_a_mixture_of_other_paints_is_a_paint(backdrop, paints):
    picture, covers = painting(backdrop, "antialiased", paints=paints)
    assert_one_marker_in_the_core_of_each(read(picture)[0], covers)


@pytest.mark.parametrize("backdrop", BACKDROPS)
def test_strokes_of_one_color_are_one_marker(backdrop):
    picture, covers = painting(backdrop, "soft", paints=["white" if backdrop == "black" else "blue"] * 3)
    markers, colors = read(picture)
    assert len(colors) == markers.max() == 1 and all(markers[cover > 128].any() for cover in covers)


def test_segments_know_their_paint_however_it_is_given(tmp_path):
    picture, covers = painting("clear", "antialiased")
    picture.save(tmp_path / "strokes.png")
    for markers in (picture, tmp_path / "strokes.png", np.asarray(picture), np.asarray(picture) / 255):
        result = segedu.merge_regions(PHOTO, markers=markers)
        for cover, paint in zip(covers, PAINTS, strict=True):
            assert set(result.marker_colors[result.labels[cover == 255]]) == {paint}
    assert result.table()["marker_color"].tolist() == result.marker_colors.tolist()
    assert set(pickle.loads(pickle.dumps(result)).cut(n_segments=100).marker_colors) == {"", *PAINTS}


@pytest.mark.parametrize("numbers", [np.uint8([1, 2, 3]), np.uint8([1, 128, 255]), np.uint16([1, 2, 3000])])
def test_a_gray_label_map_keeps_its_numbers(numbers):
    markers = np.zeros(PHOTO.shape[:2], numbers.dtype)
    markers[10:20, 10:20], markers[20:30, 10:20], markers[90, 150] = numbers
    found, colors = read(Image.fromarray(markers))
    assert np.array_equal(found, markers) and colors == ()


def test_a_copy_of_an_image_with_clear_pixels():
    image = np.dstack([PHOTO, np.full(PHOTO.shape[:2], 255, np.uint8)])
    image[:, 100:, 3] = 0
    copy = image.copy()
    copy[5:9, 5:9], copy[150:155, 50:55] = (0, 0, 255, 255), (0, 255, 0, 255)
    assert read_markers(copy, as_raster(image))[1] == ("#0000ff", "#00ff00")


def test_what_cannot_be_read_reliably_is_refused():
    picture = painting("white", "antialiased")[0].convert("RGB")
    picture.save(jpeg := io.BytesIO(), "JPEG")
    faint = np.array(picture)
    faint[190:192, 100:120] = [[(255, 170, 170)], [(255, 220, 220)]]
    for markers, cause in [
        (Image.open(jpeg), "cannot be a JPEG"),
        (np.asarray(Image.open(jpeg)), "as a JPEG has"),
        (faint, "row 190, column 100 that could be a color of its own"),
        (BACKDROPS["white"], "no paint"),
        (BACKDROPS["clear"], "no paint"),
        (PHOTO[::-1], "nor on this very image"),
        (picture.reduce(2), r"shape \(100, 150\)"),
    ]:
        with pytest.raises(ValueError, match=cause):
            segedu.merge_regions(PHOTO, markers=markers)
