import functools
import itertools
import json
import re

import numpy as np
import pytest
from PIL import Image

import segedu
from segedu.display import colors, listing
from segedu.display.marks import NONE, Regions, labels_of
from tests.display.examples import BOARD, BY_HAND, PHOTO, PLAYERS, POINTS, SUPERPIXELS, same_partition

ON_IMAGES = [segedu.kmeans, segedu.slic, segedu.slic_global, segedu.felzenszwalb, segedu.merge_regions]


def regions_in(frame, panel=0):
    return [mark for mark in frame.rows[0][panel].marks if isinstance(mark, Regions)][-1]


@pytest.mark.parametrize("name", PLAYERS)
def test_output_is_the_same_every_time_and_panels_keep_their_size(name):
    player = PLAYERS[name]()
    assert player._repr_html_() == PLAYERS[name]()._repr_html_()
    sizes = {
        tuple((panel.width, panel.height) for row in frame.rows for panel in row)
        for frame in player.film.frames
    }
    assert len(sizes) == 1


@pytest.mark.parametrize("algorithm", ON_IMAGES)
@pytest.mark.parametrize(
    "image",
    [[[7]], [[0, 9, 200, 210, 30] * 9], [[0], [200]], np.full((9, 9, 3), 0.3)],
    ids=["1×1", "1×N", "N×1", "flat"],
)
@pytest.mark.filterwarnings("error")
def test_odd_images_play(algorithm, image):
    from segedu.display.packing import pack

    player = segedu.play(algorithm, image)
    assert pack(player.film) and player.figure().axes and "nan" not in " ".join(player.captions)


@pytest.mark.filterwarnings("error")
def test_a_center_that_loses_its_points_drops_out():
    player = segedu.play(segedu.lloyd, [0, 1, 2], [1, 50])
    assert "1 had none and dropped out" in player.captions[2] and player._repr_html_()


def test_a_large_image_is_reduced_and_says_so(photo):
    player = segedu.play(segedu.merge_regions, photo, SUPERPIXELS, max_pixels=600)
    assert "from 40×60 to 20×30" in player.notes[0]
    assert regions_in(player.film.frames[0]).labels.shape == (20, 30)
    assert not segedu.play(segedu.slic, photo, 4, max_pixels=2400).notes


@pytest.mark.parametrize("shape", [(1, 5000), (5000, 1), (3, 1700)])
def test_a_thin_image_is_reduced_within_the_limit(shape):
    player = segedu.play(segedu.kmeans, np.zeros(shape), max_pixels=100)
    assert 0 < regions_in(player.film.frames[-1]).labels.size <= 100


@pytest.mark.parametrize("algorithm", ON_IMAGES)
def test_a_long_run_is_thinned_but_ends_with_the_true_result(algorithm, photo):
    player = segedu.play(algorithm, photo, max_steps=4)
    assert "evenly chosen" in " ".join(player.notes) and len(player) <= 9
    assert same_partition(
        labels_of(regions_in(player.film.frames[-1])), algorithm(photo, backend="reference")
    )


def test_mint_ends_with_the_true_result():
    result = segedu.merge_regions(PHOTO, SUPERPIXELS, criterion="mint", k=40, backend="reference")
    assert 1 < result.n_segments < 24
    assert same_partition(labels_of(regions_in(PLAYERS["mint"]().film.frames[-1])), result)


def test_growing_regions_keep_their_colors_and_differ_from_their_neighbors():
    color_of = {}
    for frame in segedu.play(segedu.felzenszwalb, PHOTO).film.frames:
        mark = regions_in(frame)
        labels = labels_of(mark)
        a, b = colors.neighbors_in(labels)
        assert not ((a != b) & (mark.fill[a] == mark.fill[b]) & (mark.fill[a] != NONE)).any()
        for root in np.unique(labels[mark.fill[labels] != NONE]):
            assert color_of.setdefault(root, mark.fill[root]) == mark.fill[root]
    assert len(color_of) > 50


def test_the_threshold_map_holds_what_the_reference_compares():
    from segedu.display.views.graph import moments
    from segedu.tracing import plan

    history = list(moments(plan(segedu.felzenszwalb, BOARD, 30, **BY_HAND), 1))
    for before, after in itertools.pairwise(history[:-1]):
        assert before.thresholds(30)[list(after.step.roots)].min() == pytest.approx(after.step.mint)


def test_the_sweep_for_min_size_is_shown():
    player = segedu.play(segedu.felzenszwalb, BOARD, 30, **BY_HAND | {"min_size": 2})
    assert "min_size = 2" in player.captions[-2] and player.film.frames[-2].line.code.co_name == "merge_small"


def test_a_line_is_found_from_the_function_that_it_calls():
    def caller(max):
        yield "sorted", max
        yield sorted([2, 1])

    assert listing.calling_line(caller, sorted).text == "yield sorted([2, 1])"
    with pytest.raises(LookupError, match="does not call max"):
        listing.calling_line(caller, max)


@pytest.mark.parametrize(("max_iter", "converged"), [(1, False), (100, True)])
def test_the_last_step_marks_the_return_that_was_taken(max_iter, converged):
    player = segedu.play(segedu.slic_global, BOARD, 2, max_iter=max_iter)
    assert player.film.frames[-1].line.text.endswith(f"converged={converged})")


def test_path_compression_is_a_step_of_its_own():
    (frame,) = [frame for frame in PLAYERS["unionfind"]().film.frames if frame.phase == "compress"]
    assert frame.caption == "union(4, 3): path compression points 3 straight at 0 instead of 2."
    assert frame.line.text.startswith("parent[item], item =")


class QuickFind:
    def __init__(self, n):
        self.parent = list(range(n))

    def find(self, item):
        return self.parent[item]

    def union(self, a, b):
        a, b = self.find(a), self.find(b)
        for item, parent in enumerate(self.parent):
            if parent == b:
                self.parent[item] = a


class Stuck(QuickFind):
    def find(self, item):
        while self.parent[item] == item:
            pass


def test_a_students_own_union_find_plays():
    player = segedu.play(QuickFind, 4, [("union", 1, 2), ("union", 0, 1)])
    assert "union(0, 1): 2 now points at 0 instead of 1." in player.captions
    with pytest.raises(RuntimeError, match="never to end"):
        segedu.play(Stuck, 2, [("find", 0)])


@pytest.mark.parametrize(
    ("args", "settings", "cause"),
    [
        ((print, PHOTO), {}, "must be one of"),
        ((functools.wraps(segedu.slic)(lambda image: image), PHOTO), {}, "must be one of"),
        ((segedu.slic, PHOTO, 2400), {}, "2,000 centers"),
        ((segedu.slic, PHOTO), {"max_iter": 10**6}, "max_iter can be at most"),
        ((segedu.slic, PHOTO), {"max_pixels": 10**7}, "max_pixels must be"),
        ((segedu.slic, PHOTO), {"compactness": -1}, "compactness must be"),
        ((segedu.lloyd, np.arange(90_000), np.arange(1000)), {}, "distances"),
        ((segedu.felzenszwalb, np.zeros((250, 250))), {"graph": "radius", "radius": 20}, "edges"),
        ((segedu.merge_regions, PHOTO, [[0, 1]]), {"max_pixels": 100}, "labels have shape"),
        ((segedu.UnionFind, 100, []), {}, "n must be between 1 and 40"),
        ((segedu.UnionFind, 3, [(0, 1)]), {}, "operations must be a list such as"),
        ((segedu.UnionFind, 3, [("find", 3)]), {}, "between 0 and 2"),
        ((segedu.UnionFind, 3, itertools.repeat(("find", 0))), {}, "at most 200 operations"),
    ],
)
def test_refusals_name_the_cause(args, settings, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        segedu.play(*args, **settings)


def test_a_gif_has_every_step_on_white(tmp_path):
    player = segedu.play(segedu.slic, PHOTO, 6, max_iter=1)
    player.save(tmp_path / "slic.GIF")
    with Image.open(tmp_path / "slic.GIF") as gif:
        assert gif.n_frames == len(player) and gif.convert("RGB").getpixel((0, 0)) == (255, 255, 255)


def test_a_wrong_extension_writes_nothing(tmp_path):
    with pytest.raises(ValueError, match=r"\.html"):
        segedu.play(segedu.lloyd, POINTS, POINTS[:2]).save(tmp_path / "film.mp4")
    assert not list(tmp_path.iterdir())


def test_players_of_a_lesson_sized_photo_are_small():
    photo = segedu.sample("coffee")[::2, ::2]
    runs = [
        (segedu.kmeans, photo, 5),
        (segedu.slic, photo, 100),
        (segedu.slic_global, photo, 100),
        (segedu.felzenszwalb, photo),
    ]
    players = [segedu.play(*run) for run in runs]
    sizes = [len(json.dumps(player._repr_html_())) + len(player._repr_jpeg_()) * 4 // 3 for player in players]
    assert max(sizes) < 1e6 and sum(sizes) < 3e6
    assert not re.search(r"https?:", players[0]._repr_html_())


def test_captions_give_the_min_size_that_was_asked_for():
    captions = segedu.play(segedu.felzenszwalb, BOARD, 30, **BY_HAND | {"min_size": 20}).captions
    assert {text.partition("min_size = ")[2] for text in captions} == {"", "20."}


@pytest.mark.parametrize("name", ["merging", "mint"])
def test_the_regions_that_a_caption_names_carry_their_numbers(name):
    for frame in PLAYERS[name]().film.frames[1:-1]:
        tags = frame.rows[0][0].marks[-1]
        named = re.search(r"regions? (\d+) .*?(?:region|and) (\d+)", frame.caption)
        assert list(tags.text) == list(named.groups())
        assert 8 * np.ptp(tags.x) >= 48 or 8 * np.ptp(tags.y) >= 21.9  # a pixel is 8 on the screen
