import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.spatial import KDTree

import segedu
from segedu.cli import build_parser
from segedu.cli.compare import panels_for
from segedu.cli.counts import even_count
from segedu.cli.meter import Meter
from segedu.cli.methods import METHODS
from segedu.cli.paths import input_named
from segedu.images import as_raster
from segedu.superpixels.whole_image.reference import initial_pixels


def test_the_default_image_is_a_sample():
    source = input_named(build_parser().parse_args(["compare", "-o", "x.png"]).image)
    assert np.array_equal(segedu.load_image(source.path), segedu.sample("coffee"))


def test_the_panels_are_the_image_and_every_method(photo):
    panels = panels_for(as_raster(photo), "name", "reference", Meter())
    assert [panel.title for panel in panels] == ["name", *(method.title for method in METHODS)]
    assert {panel.marks[0].pixels.shape for panel in panels} == {(395, 600, 3)}
    assert panels[2].caption == "400 segments, boundaries"
    overlay = segedu.slic(photo, backend="reference").resized(600).overlay()
    assert np.array_equal(panels[2].marks[0].pixels, overlay)


@pytest.mark.parametrize("margin", [0, 7])
@pytest.mark.parametrize("shape", [(400, 600), (400, 400), (399, 600), (798, 133), (64, 96), (1197, 1600)])
def test_global_slic_starts_near_every_pixel(shape, margin):
    mask = np.pad(np.ones(shape, bool), margin)
    n, places = even_count(as_raster(np.zeros(mask.shape), mask)), np.argwhere(mask)
    distances, _ = KDTree(places[initial_pixels(len(places), n)]).query(places[::11])
    assert 360 <= n <= 440 and np.percentile(distances, 99) < np.sqrt(len(places) / n)


def test_segments_show_on_white_and_in_bands_that_do_not():
    bands = np.ones((8, 8, 4))
    bands[:, :4, 3] = 0
    image, kmeans, slic, *_ = panels_for(as_raster(segedu.measurements(bands)), "", "reference", Meter())
    assert "4 bands from 0 to 1" in image.caption
    assert len(np.unique(kmeans.marks[0].pixels.reshape(-1, 3), axis=0)) == 2
    assert slic.marks[0].pixels[..., 0].min() < 100


@pytest.mark.parametrize("size", [(1, 1), (1, 1500), (9, 14)])
def test_tiny_thin_and_gray_images(run, size):
    Image.linear_gradient("L").resize(size).save("a.png")
    assert run("compare a.png -o x.png") == (0, [f"a.png: {len(METHODS)} methods -> x.png"], [], ["x.png"])
    assert min(Image.open("x.png").size) > 600


@pytest.mark.parametrize(("name", "start"), [("x.pdf", b"%PDF"), ("x.svg", b"<?xml"), ("x.jpg", b"\xff\xd8")])
def test_formats_and_an_odd_name(run, name, start):
    shutil.copy("a.png", "$a_$ 花.png")
    outcome = run(f"compare '$a_$ 花.png' -o {name}")
    assert (outcome.status, outcome.err) == (0, []) and Path(name).read_bytes().startswith(start)


def test_refusals(refused):
    refused("compare a.png -o ./a.png", "overwrite the input")
    refused("compare a.png -o x.txt", ".pdf")
    refused("compare a.png -o no/x.png", "no folder")
    refused("compare missing.png -o x.png", "cannot read 'missing.png'", 1)
