"""Saved players, driven in headless Chromium and compared with the references' states."""

import re

import numpy as np
import pytest

import segedu
from segedu.superpixels import reference as slic
from tests.display.examples import (
    AWKWARD,
    BOARD,
    BY_HAND,
    MASK,
    OPERATIONS,
    PHOTO,
    PLAYERS,
    POINTS,
    SUPERPIXELS,
    bands,
    same_partition,
)
from tests.display.screen import ILLEGIBLE, ILLEGIBLE_STEPS, Screen


def test_lloyd_shows_each_state(watch):
    screen = watch(PLAYERS["lloyd"]())
    for state in segedu.steps(segedu.lloyd, POINTS, POINTS[:3]):
        screen.next()
        points, _, centers = screen.marks("Dots")
        assert np.allclose(np.transpose([centers["x"], centers["y"]]), state.centers, atol=1e-3)
        assert points["fill"] == [centers["fill"][label] for label in state.labels]
        assert screen.marks("Dots", 1)[-1]["y"] == pytest.approx([state.inertia], abs=0.01)
        assert f"{state.phase}(points" in screen.text(".running")


def test_kmeans_paints_each_pixel_in_the_color_of_its_center(watch):
    screen = watch(PLAYERS["kmeans"]())
    for state in segedu.steps(segedu.kmeans, PHOTO, 3, max_iter=4):
        screen.next()
        assert screen.marks("Regions")[0]["labels"] == state.labels.tolist()
        assert f"{state.inertia:,.0f}" in screen.text("#caption")
        colors = np.rint(255 * segedu.lab_to_rgb(state.centers, backend="reference"))
        for row, column in (0, 0), (39, 59), (0, 59):
            assert screen.locate(column, row)["color"] == colors[state.labels[60 * row + column]].tolist()


def test_slic_shows_each_state(watch):
    screen = watch(PLAYERS["slic"]())
    calls = {"seed": "middles(", "connect": "adopt_strays("}
    for state in segedu.steps(segedu.slic, PHOTO, 12, max_iter=3):
        if state.phase == "connect":
            assert "find_pieces(" in screen.text(".running")
            screen.next()
            strays = np.array(screen.marks("Regions")[1]["labels"], bool)
            before = np.array(screen.marks("Regions")[0]["labels"])
            assert (before != state.labels.ravel()).any() and (before == state.labels.ravel())[~strays].all()
            screen.next()
        (centers,) = screen.marks("Dots")
        assert screen.marks("Regions")[0]["labels"] == state.labels.ravel().tolist()
        assert np.allclose(np.transpose([centers["y"], centers["x"]]), state.centers[:, :2], atol=0.01)
        assert calls.get(state.phase, f"{state.phase}(") in screen.text(".running")
        screen.next()


def readout(screen, row, column):
    place = screen.locate(column, row)
    screen.page.mouse.move(place["x"], place["y"])
    assert screen.text("#readout b") == f"Row {row}, column {column}"
    n_columns = screen.page.locator("#readout th").count() or 1
    return np.array(screen.page.locator("#readout td").all_text_contents(), float).reshape(-1, n_columns)


def readout_text(screen):
    return " ".join(screen.page.locator("#readout p").all_text_contents())


@pytest.mark.parametrize(
    ("image", "adaptive"),
    [(PHOTO, False), (PHOTO, True), (PHOTO / 300, False), (bands(1), False), (bands(8), True)],
    ids=["photo", "SLICO", "16-bit", "1 band", "8 bands"],
)
def test_slic_readout_equals_the_reference(watch, rng, image, adaptive):
    screen = watch(segedu.play(segedu.slic, image, 12, adaptive=adaptive))
    state = list(segedu.steps(segedu.slic, image, 12, adaptive=adaptive))[4]
    screen.page.fill("#scrubber", "4")
    for row, column in rng.integers((40, 60), size=(15, 2)).tolist():
        expected = []
        for index, center in enumerate(state.centers):
            rows, columns = slic.window(center, state.spacing)
            if rows.start <= row < rows.stop and columns.start <= column < columns.stop:
                pixel = state.features[row, column]
                d = slic.distance(pixel, center, state.spacing, state.color_spread[index])
                expected.append([index, *np.sqrt([*slic.squared_distances(pixel, center), d])])
        shown = readout(screen, row, column)
        given = {name: float(value) for name, value in re.findall(r"([mS]) = ([\d.]+)", readout_text(screen))}
        m = shown[:, 3] if adaptive else given["m"]
        assert np.allclose(np.hypot(shown[:, 1] / m, shown[:, 2] / given["S"]), shown[:, -1], atol=0.02)
        shown = shown[:, [0, 1, 2, -1]]
        assert np.allclose(shown, sorted(expected, key=lambda line: line[3]), atol=0.015)
        assert shown[0, 0] == state.labels[row, column]


@pytest.mark.parametrize("image", [PHOTO, PHOTO[..., 1], bands(2)], ids=["color", "gray", "bands"])
def test_global_slic_shows_each_state_and_its_distances(watch, rng, image):
    screen = watch(segedu.play(segedu.slic_global, image, 12, max_iter=2))
    for state in segedu.steps(segedu.slic_global, image, 12, max_iter=2):
        screen.next()
        assert screen.marks("Regions")[0]["labels"] == state.labels.tolist()
        for row, column in rng.integers((40, 60), size=(3, 2)).tolist():
            distances = np.linalg.norm(state.centers - state.points[60 * row + column], axis=1)
            shown = readout(screen, row, column)
            assert np.allclose(shown[:, 3], np.sort(distances)[:5], atol=0.015)
            assert np.allclose(shown[:, 3], distances[shown[:, 0].astype(int)], atol=0.015)


def test_outside_the_mask_there_is_a_checkerboard_and_no_distance(watch):
    screen = watch(segedu.play(segedu.slic, bands(3), 12, mask=MASK))
    screen.next()
    assert len(readout(screen, 30, 30)) and "bands dc" in screen.text("#readout")
    assert not len(readout(screen, 18, 16)) and "outside the mask" in screen.text("#readout")
    screen.page.keyboard.press("End")
    result = segedu.slic(bands(3), 12, mask=MASK, backend="reference")
    for row, column in (18, 16), (18, 14), (30, 30):
        assert np.allclose(screen.locate(column, row)["color"], result.mean_colors()[row, column], atol=1)


def test_union_find_shows_the_parent_array_after_each_operation(watch):
    player = PLAYERS["unionfind"]()
    screen, sets = watch(player), segedu.UnionFind(6)
    ends = [step for step, frame in enumerate(player.film.frames) if frame.phase == "return"]
    for step, (name, *items) in zip(ends, OPERATIONS, strict=True):
        getattr(sets, name)(*items)
        screen.page.fill("#scrubber", str(step))
        assert screen.table_row("parent") == list(map(str, sets.parent))


def test_blackboard_shows_each_verdict(watch):
    screen, sets = watch(PLAYERS["blackboard"]()), segedu.UnionFind(16)
    for step in segedu.steps(segedu.felzenszwalb, BOARD, 30, **BY_HAND):
        screen.next()
        sets.find(step.p), sets.find(step.q)
        if step.verdict == "merge":
            sets.union(step.p, step.q)
        assert screen.table_row("parent", 1) == list(map(str, sets.parent))
        assert f"from #{step.p} to #{step.q}" in screen.text("#caption")
        assert ("components.merge(" if step.verdict == "merge" else "judge(") in screen.text(".running")
        if step.verdict != "same":
            numbers = list(map(float, re.findall(r"[\d.]+", screen.text("#formula"))))
            sides = [
                number for side in zip(step.internal, [30, 30], step.sizes, strict=True) for number in side
            ]
            assert numbers == pytest.approx([step.weight, *sides, step.mint], abs=0.006)
            assert screen.text("#formula").endswith(step.verdict)


def test_regions_grow_on_a_photo_as_in_the_reference(watch):
    player = PLAYERS["photo"]()
    screen, sets = watch(player), segedu.UnionFind(2400)
    shown = {
        int(found[1].replace(",", ""))
        for text in player.captions
        if (found := re.match(r"Edge ([\d,]+),", text))
    }
    assert len(shown) >= 8
    for number, step in enumerate(segedu.steps(segedu.felzenszwalb, PHOTO), 1):
        if step.verdict in ("merge", "small"):
            sets.union(step.p, step.q)
        if number in shown:
            screen.next()
            assert screen.marks("Regions")[0]["labels"] == [sets.find(pixel) for pixel in range(2400)]
    screen.page.keyboard.press("End")
    assert same_partition(
        screen.marks("Regions")[0]["labels"], segedu.felzenszwalb(PHOTO, backend="reference")
    )


def test_merging_shows_each_merge(watch):
    screen, labels = watch(PLAYERS["merging"]()), SUPERPIXELS.labels.copy()
    for merge in segedu.steps(segedu.merge_regions, PHOTO, SUPERPIXELS, n_segments=4):
        screen.next()
        labels[labels == merge.b] = merge.a
        assert screen.marks("Regions")[1]["labels"] == labels.ravel().tolist()
        assert screen.marks("Lines", 1)[-1]["y"] == pytest.approx([merge.height**0.5], abs=1e-3)
        assert "regions.merge(" in screen.text(".running")


def test_controls(watch):
    screen = watch(PLAYERS["lloyd"](), reduced_motion="no-preference")
    page, n = screen.page, len(PLAYERS["lloyd"]())
    keys = [
        ("ArrowLeft", 1),
        ("ArrowRight", 2),
        ("PageDown", 3),
        ("PageUp", 2),
        ("End", n),
        ("ArrowRight", n),
        ("Home", 1),
    ]
    for key, step in keys:
        page.keyboard.press(key)
        assert screen.text("#counter") == f"{step} / {n}"
    for button, step in ("#next", 2), ("#next", 3), ("#back", 2):
        page.click(button)
        assert screen.text("#counter") == f"{step} / {n}"
    page.keyboard.press(" ")  # with the focus on a button, which must not be pressed as well
    assert (screen.text("#play"), screen.text("#counter")) == ("Pause", f"3 / {n}")
    page.click("#play")
    assert screen.text("#play") == "Play"
    page.select_option("#speed", "4")
    page.click("#play")
    page.wait_for_function(f"player.step === {n - 1}")
    assert screen.text("#play") == "Play"


@pytest.mark.parametrize("name", PLAYERS | AWKWARD)
def test_every_step_draws_and_no_text_is_cut_or_tiny_on_a_projector_or_a_phone(watch, name):
    player = (PLAYERS | AWKWARD)[name]()
    screen = watch(player, color_scheme="dark", reduced_motion="no-preference")
    walk = """() => player.film.frames.map((_, step) => (player.go(step), [byId("caption").textContent,
        byId("next").offsetTop, document.querySelectorAll(".running").length]))"""
    captions, places, n_lit = zip(*screen.page.evaluate(walk), strict=True)
    assert (list(captions), len(set(places)), set(n_lit)) == (player.captions, 1, {1})
    assert screen.page.evaluate("document.body.offsetHeight") <= 720
    assert screen.page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 24, 29)"
    assert screen.page.evaluate(ILLEGIBLE_STEPS, 12) == []
    screen.page.set_viewport_size({"width": 390, "height": 700})
    screen.page.wait_for_function("player.fittedWidth === 390 && document.documentElement.scrollWidth <= 390")
    assert screen.page.evaluate(ILLEGIBLE_STEPS, 12) == []


def test_a_portrait_photo_fills_the_height_of_a_projector(watch):
    page = watch(AWKWARD["portrait regions"]()).page
    assert page.locator("canvas").first.bounding_box()["height"] > 540
    assert page.evaluate("document.body.offsetHeight") <= 720


def test_a_phone_keeps_the_current_edge_in_view(watch):
    player = segedu.play(segedu.felzenszwalb, PHOTO[:2, :12, 0], 30, **BY_HAND)
    page = watch(player, 390).page
    for step in range(1, len(player) - 1, 3):
        page.evaluate(f"player.go({step})")
        p, q = map(int, re.findall(r"#(\d+)", player.captions[step]))
        assert 0 < Screen(page).locate((p % 12 + q % 12) / 2, 0)["x"] < 390
        assert f"{p}–{q}" in Screen(page).marks("Texts", 2)[0]["text"]


@pytest.mark.parametrize("control", ["#speed", "#file", "#scrubber", "#code"])
def test_the_keys_mean_the_same_on_every_control(watch, control):
    screen = watch(PLAYERS["lloyd"]())
    screen.page.focus(control)
    screen.next()
    screen.page.keyboard.press(" ")
    assert (screen.text("#play"), screen.page.input_value("#speed")) == ("Pause", "1")
    assert screen.page.evaluate("[player.step >= 2, byId('source').open]") == [True, True]


def test_the_readout_answers_keys_and_taps_and_is_offered_only_where_it_works(watch):
    screen = watch(PLAYERS["slic"](), 390, has_touch=True)
    page, box = screen.page, screen.page.locator("#readout")
    for key in "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowLeft":
        page.keyboard.press(key)
    assert screen.text("#readout b") == "Row 21, column 29" and page.is_visible("#hint")
    for close in lambda: page.keyboard.press("Escape"), lambda: page.tap("#close"), lambda: page.tap("h1"):
        page.tap("canvas")
        assert box.is_visible() and page.evaluate(f"({ILLEGIBLE})(byId('readout'), 12)") == []
        close()
        assert not box.is_visible()
    page.keyboard.press("End")
    assert not page.is_visible("#hint")


def test_a_title_stays_text(watch):
    title = "<b>R&D</b> </title></script> $film 'été'.png"
    screen = watch(segedu.play(segedu.lloyd, POINTS, POINTS[:3], title=title))
    assert screen.text("h1") == screen.page.title() == title


def test_without_scripts_the_filmstrip_shows(watch):
    page = watch(PLAYERS["slic"](), java_script_enabled=False).page
    assert page.locator("img").bounding_box()["width"] == 960 and not page.is_visible("main")
