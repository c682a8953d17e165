"""Masks, measurements and markers, in players and figures."""

import numpy as np
import pytest
from PIL import Image

import segedu
from segedu import show
from segedu.display import drawing
from segedu.display.comparison import captioned, comparison_figure
from segedu.display.marks import Regions, Texts, labels_of
from segedu.display.packing import pack
from segedu.display.reducing import prepare_image
from tests.display.examples import BOARD, BY_HAND, MARKERS, MASK, PHOTO, SUPERPIXELS, bands, same_partition

pytestmark = pytest.mark.filterwarnings("error")

SETTINGS = {
    segedu.kmeans: {"n_clusters": 3, "max_iter": 3},
    segedu.slic: {"n_segments": 12, "max_iter": 2},
    segedu.slic_global: {"n_segments": 12, "max_iter": 2},
    segedu.felzenszwalb: {},
    segedu.merge_regions: {"regions": SUPERPIXELS, "n_segments": 4},
}
BOARD_MASK = np.array(BOARD) % 4 != 1
OUTSIDE_POINTS = (2, 2), (2, 4), (18, 16), (30, 46)  # rows and columns, in the middle of nothing


def last_labels(player):
    marks = [mark for mark in player.film.frames[-1].rows[0][0].marks if isinstance(mark, Regions)]
    return labels_of(next((mark for mark in marks if mark.groups is not None), marks[-1]))


def words_of(player):
    panels = [panel for frame in player.film.frames for row in frame.rows for panel in row]
    texts = [str(mark.text) for panel in panels for mark in panel.marks if isinstance(mark, Texts)]
    return " ".join([*player.notes, *player.captions, *texts, *(panel.title for panel in panels)])


def assert_checkered(figure, ax=0):
    """As `overlay` has it."""
    page, expected = drawing.pixels_of(figure), segedu.Segmentation(PHOTO, MASK - 1).overlay()
    for row, column in OUTSIDE_POINTS:
        x, y = figure.axes[ax].transData.transform((column + 0.5, row + 0.5))
        assert page[len(page) - 1 - int(y), int(x)].tolist() == expected[row, column].tolist()


@pytest.mark.parametrize("algorithm", SETTINGS)
@pytest.mark.parametrize("n_bands", [None, 1, 2, 3, 8])
def test_a_player_ends_with_the_true_result_and_says_what_it_read(algorithm, n_bands):
    image, settings = bands(n_bands) if n_bands else PHOTO, SETTINGS[algorithm] | {"mask": MASK}
    player, result = (
        segedu.play(algorithm, image, **settings),
        algorithm(image, **settings, backend="reference"),
    )
    assert same_partition(last_labels(player)[MASK], result.labels[MASK]) and pack(player.film)
    assert f"Input: {', '.join(result.raster.notes)}." in player.notes
    assert "2,400" not in " ".join(player.captions[:1] + player.captions[-1:])  # counts leave the outside out
    assert not any(word in words_of(player) for word in ["nan", *(["L*", "a*", "RGB"] if n_bands else [])])
    assert_checkered(player.figure(0))
    assert_checkered(player.figure(-1))


def test_mint_has_no_delta_e_for_bands():
    for image, has in (PHOTO, True), (bands(3), False):
        assert (
            "ΔE" in words_of(segedu.play(segedu.merge_regions, image, SUPERPIXELS, criterion="mint"))
        ) == has


@pytest.mark.parametrize("algorithm", SETTINGS)
def test_a_mask_can_come_in_any_form_and_what_it_hides_has_no_effect(algorithm, tmp_path):
    Image.fromarray(np.dstack([PHOTO, 255 * MASK]).astype(np.uint8)).save(tmp_path / "clear.png")
    masked = np.ma.array(np.where(MASK[..., None], PHOTO, np.uint8(77)), mask=np.dstack([~MASK] * 3))
    expected = pack(segedu.play(algorithm, PHOTO, mask=MASK, **SETTINGS[algorithm]).film)
    for image in masked, tmp_path / "clear.png":
        assert pack(segedu.play(algorithm, image, **SETTINGS[algorithm]).film) == expected


@pytest.mark.parametrize("algorithm", SETTINGS)
@pytest.mark.parametrize("mask", [np.eye(9), np.arange(81).reshape(9, 9) == 4], ids=["specks", "one pixel"])
def test_odd_masks_play(algorithm, mask):
    player = segedu.play(algorithm, PHOTO[:9, :9], mask=mask)
    assert player._repr_html_() and "nan" not in words_of(player)


def test_a_blackboard_leaves_outside_pixels_out():
    player = segedu.play(segedu.felzenszwalb, BOARD, 30, mask=BOARD_MASK, **BY_HAND)
    result = segedu.felzenszwalb(BOARD, 30, mask=BOARD_MASK, backend="reference", **BY_HAND)
    assert "11 regions" in player.captions[0] and f"{result.n_segments} regions" in player.captions[-1]
    words = [text.get_text() for text in show.pixel_graph(BOARD, mask=BOARD_MASK, **BY_HAND).axes[0].texts]
    assert [word for word in words if "#" in word] == [f"#{node}" for node in np.flatnonzero(BOARD_MASK)]


@pytest.mark.parametrize("max_pixels", [2400, 600])
def test_each_marker_ends_as_one_region_even_when_reduced(max_pixels):
    regions = segedu.slic(PHOTO, 24, mask=MASK, backend="reference")
    settings = {"regions": regions, "markers": MARKERS, "mask": MASK}
    player = segedu.play(segedu.merge_regions, PHOTO, max_pixels=max_pixels, **settings)
    assert "do not touch, but they hold the same marker" in player.captions[-2]
    assert "became 2; each border that is left parts two markers" in player.captions[-1]
    if max_pixels == 2400:
        assert same_partition(
            last_labels(player), segedu.merge_regions(PHOTO, **settings, backend="reference")
        )


def test_markers_that_reducing_would_join_are_refused():
    with pytest.raises(ValueError, match="marker 1 lies too near"):
        segedu.play(segedu.merge_regions, PHOTO, markers=np.pad([[1, 2]], ((0, 39), (0, 58))), max_pixels=600)


def test_reducing_averages_each_band_inside_the_mask_and_keeps_the_range():
    row = np.array([0, 10, 999, 40, 999, 999, 50, 100])
    data = segedu.measurements(np.dstack([[row, row], [row // 2, row // 2]]), channel_axis=-1)
    arguments = {"image": data, "mask": [row < 999] * 2, "regions": [[0, 0, 1, 2, 3, 3, 4, 4]] * 2}
    prepare_image(arguments, 4)
    small = arguments["image"]
    assert (small.mask.tolist(), small.value_range) == ([[True, True, False, True]], (0, 100))
    assert np.allclose(small.inside(small.levels) / 655.35, [[5, 2.5], [40, 20], [75, 37.5]], atol=0.01)
    assert arguments["regions"].tolist() == [[0, 1, -1, 2]]


def test_dark_levels_keep_their_depth():
    dark = PHOTO / 255 / 20
    for figure in segedu.play(segedu.slic, dark, 4, max_pixels=600).figure(0), show.image(dark):
        assert figure.axes[0].images[0].get_array().max() <= 13


def test_too_many_bands_for_a_readout_are_said_to_be():
    player = segedu.play(
        segedu.slic, segedu.measurements(np.ones((70, 70, 256)), channel_axis=2), 1, max_iter=1
    )
    assert "readout needs max_pixels=3906" in player.notes[-1] and player.film.frames[2].probe is None


FIGURES = {
    "image": lambda image: show.image(image, mask=MASK),
    "images": lambda image: show.images([segedu.slic(image, 9, backend="reference")], mask=MASK),
    "regions": lambda image: show.regions(segedu.slic(image, 9, mask=MASK, backend="reference")),
    "masked labels": lambda image: show.regions(np.ma.array(SUPERPIXELS.labels, mask=~MASK)),
    "heatmaps": lambda image: show.heatmaps([image[:, :, :1]], mask=MASK),
    "NaN": lambda image: show.heatmaps([np.where(MASK, np.asarray(image)[..., 0], np.nan)]),
    "thresholds": lambda image: show.thresholds(image, mask=MASK),
    "adjacency": lambda image: show.adjacency(segedu.slic(image, 2, mask=MASK, backend="reference")),
}


@pytest.mark.parametrize("name", FIGURES)
@pytest.mark.parametrize("image", [PHOTO, bands(1), bands(8)], ids=["photo", "1 band", "8 bands"])
def test_a_figure_has_a_checkerboard_outside(name, image):
    assert_checkered(FIGURES[name](image))


def test_a_comparison_has_a_checkerboard_outside():
    assert_checkered(comparison_figure([captioned("", "", segedu.images.as_raster(bands(2), MASK))]))


def test_a_grid_leaves_outside_cells_blank_but_shows_a_label_of_minus_one():
    def words(*args, **more):
        return [text.get_text() for text in show.grid(*args, **more).axes[0].texts][:-4]

    data = segedu.measurements([[-5, np.nan, 900]])
    assert words(data) == words([[-5, 0, 900]], mask=[[1, 0, 1]]) == ["-5", "900"]
    assert words(PHOTO[:1, :3], segedu.Segmentation(data, [[0, 0, 1]])) == ["0", "1"]
    assert words(PHOTO[:1, :3], [[0, -1, 1]]) == ["0", "-1", "1"]


@pytest.mark.parametrize("n_bands", [1, 2, 8])
def test_the_plane_of_bands_is_in_their_own_units(n_bands):
    result = segedu.kmeans(bands(n_bands), 3, mask=MASK, backend="reference")
    player = segedu.play(segedu.kmeans, bands(n_bands), 3, mask=MASK)
    for ax in show.color_plane(result).axes[0], player.figure().axes[1]:
        assert np.allclose(
            np.sort(ax.collections[-1].get_offsets()[:, 0]), np.sort(result.centers[:, 0]), atol=0.1
        )
        assert ("band 0" if n_bands > 1 else "value") in [text.get_text() for text in ax.texts]
