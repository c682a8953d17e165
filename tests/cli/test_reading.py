"""Masks, measurements and markers, from the options to the saved files."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tifffile
from PIL import Image

import segedu
from segedu.cli.methods import METHODS
from segedu.images import read_raster
from segedu.segmentation.palette import CHECKS


@pytest.fixture(autouse=True)
def mask(photo):
    inside = np.zeros(photo.shape[:2], bool)
    inside[3:20, 5:30] = True
    Image.fromarray(inside).save("mask.png")
    return inside


@pytest.fixture
def strokes(photo):
    layer = np.zeros((*photo.shape[:2], 4), np.uint8)
    layer[1, 1:4], layer[8, 17:20] = (255, 0, 0, 255), (0, 0, 255, 255)
    Image.fromarray(layer).save("strokes.png")


def read(path):
    return np.asarray(Image.open(path))


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.command)
def test_a_mask(run, photo, mask, method):
    expected = method.function(photo, mask=mask, backend="reference")
    outcome = run(f"{method.command} a.png --mask mask.png -o x.png --labels x.npy")
    assert outcome.out[0].startswith(f"a.png (55% outside): {expected.n_segments} segment")
    assert np.array_equal(np.load("x.npy"), expected.labels)


def test_masked_labels_are_one_partition_in_every_format(run, mask):
    for extension in ("npy", "csv", "png"):
        run(f"slic a.png -n 6 --mask mask.png -o x.png --labels y.{extension}")
    assert set(np.loadtxt("y.csv", delimiter=",")[~mask]) == {-1} and set(read("y.png")[~mask]) == {65535}
    assert run("diff y.npy y.csv").out[-1] == "identical"
    for line in ("diff y.npy y.png", "diff y.png y.csv --output difference.png"):
        outcome = run(line)
        assert outcome.status == 0 and "same partition" in outcome.out[-1]
    np.save("z.npy", np.maximum(np.load("y.npy"), 0))
    assert run("diff y.npy z.npy").status == run("diff z.npy y.npy --output difference.png").status == 5


@pytest.mark.parametrize(
    ("options", "settings", "note"),
    [
        ("", {}, "12-bit"),
        ("--white 30000", {"white": 30000}, "white is 30000"),
        ("--measurements", {"as_measurements": True}, "1 band from "),
        ("--range -100 1000", {"value_range": (-100, 1000)}, "1 band from -100 to 1000"),
    ],
)
def test_how_to_read(run, photo, options, settings, note):
    tifffile.imwrite("s.tif", 16 * np.uint16([photo[..., 0], photo[..., 1]]))
    expected = segedu.slic(read_raster("s.tif", page=1, **settings), 9, backend="reference")
    lines = ["slic -n 9 -o x.png --labels x.npy", "compare -o y.png", "play kmeans --output x.html"]
    for line in lines:
        assert note in run(f"{line} --page 1 {options} s.tif").out[0]
    assert np.array_equal(np.load("x.npy"), expected.labels)


def test_errors_name_the_options(refused):
    tifffile.imwrite("stack.tif", np.zeros((2, 5, 6), np.uint8))
    tifffile.imwrite(
        "bands.tif", np.zeros((5, 6, 7), np.uint8), photometric="minisblack", planarconfig="contig"
    )
    refused("slic stack.tif -o x.png", "from 0 to 1, with --page 0", 1)
    refused("slic bands.tif -o x.png --white 9", "use --range", 1)
    refused("slic a.png -o x.png --white 9", "--white is 9", 1)
    refused("slic bands.tif -o x.png --mask mask.png", "--mask has shape", 1)
    refused("merge bands.tif -o x.png --markers mask.png", "--markers have shape", 1)
    refused("slic a.png -o x.png --range 2 1", "--range must go from low to high")
    refused("compare -o x.png --page -1", "--page must be")
    refused("play slic a.png --output x.html --white 9 --measurements", "--white is for pictures")
    refused("merge a.png -o x.png --markers b.png --criterion mint", "--markers has no meaning")


@pytest.mark.parametrize(
    "line",
    [
        "slic a.png --mask mask.png -o mask.png",
        "slic a.png --mask mask.png -o x.png --labels mask.png",
        "compare a.png --mask mask.png -o mask.png",
        "merge a.png --markers b.png -o b.png",
        "play merge a.png --markers b.png --output b.png",
    ],
)
def test_masks_and_markers_are_not_overwritten(refused, line):
    refused(line, "would overwrite the input")


def test_a_table(run, photo, mask):
    outcome = run("slic a.png b.png -n 6 --mask mask.png -o out --table csv")
    assert outcome.out[1].endswith(f"{Path('out/b-slic.png')}, {Path('out/b-slic-table.csv')}")
    expected = pd.DataFrame(segedu.slic(photo, 6, mask=mask, backend="reference").table())
    pd.testing.assert_frame_equal(pd.read_csv("out/a-slic-table.csv"), expected, rtol=1e-14)


@pytest.mark.parametrize("extension", ["png", "webp", "tif"])
def test_a_cut_out(run, photo, extension):
    run(f"slic --cut-out 1,4 a.png -n 6 -o x.{extension} --labels x.npy")
    chosen, saved = np.isin(np.load("x.npy"), [1, 4]), read(f"x.{extension}")
    assert np.array_equal(saved[..., 3], 255 * chosen) and np.array_equal(saved[chosen, :3], photo[chosen])


@pytest.mark.parametrize("size", [19, 380])
def test_a_resized_picture_keeps_its_mask(run, photo, mask, size):
    Image.new("RGB", photo.shape[1::-1], "blue").save("blue.png")
    run(f"kmeans blue.png --mask mask.png -o x.png --size {size}")
    saved = read("x.png")
    inside = np.asarray(Image.fromarray(mask).resize(saved.shape[1::-1], Image.Resampling.NEAREST))
    assert (
        saved.shape[1] == size
        and (saved[inside] == (0, 0, 255)).all()
        and np.isin(saved[~inside], CHECKS).all()
    )


def test_a_resized_highlight_has_sharp_lines_around_the_right_segments(run):
    image = np.kron(np.uint8([[30, 90], [150, 210]]), np.ones((40, 40), np.uint8))
    Image.fromarray(image).save("four.png")
    run("kmeans -n 4 --highlight 1,3 four.png -o x.png --size 8")
    assert read("x.png")[[0, 7], :, 0].tolist() == [[10] * 3 + [255] + [90] * 4, [50] * 3 + [255] + [210] * 4]


def test_painted_markers(run, strokes):
    outcome = run("merge a.png --markers strokes.png -o x.png --table x.csv --labels x.npy")
    assert outcome.out[0].startswith("a.png: 2 segments (0 is #ff0000, 1 is #0000ff) ->")
    assert pd.read_csv("x.csv")["marker_color"].tolist() == ["#ff0000", "#0000ff"]
    assert np.load("x.npy")[[1, 8], [1, 17]].tolist() == [0, 1]
    assert run("play merge a.png --markers strokes.png --output x.html --max-pixels 200").status == 0
