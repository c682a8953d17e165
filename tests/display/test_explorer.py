import io

import numpy as np
import pytest
from PIL import Image

import segedu
from tests.display.examples import MARKERS, MASK, SUPERPIXELS, bands

pytest.importorskip("ipywidgets")


@pytest.mark.parametrize(
    ("algorithm", "settings"),
    [
        (segedu.kmeans, {"n_clusters": 13}),
        (segedu.kmeans, {"init": np.array([[20, 0, 0], [80, 10, 30]])}),
        (segedu.slic, {"compactness": 12.5}),
        (segedu.slic_global, {"n_segments": 10}),
        (segedu.felzenszwalb, {"n_neighbors": 3}),
        (segedu.merge_regions, {"regions": SUPERPIXELS, "threshold": 1}),
        (segedu.merge_regions, {"regions": SUPERPIXELS, "criterion": "mint"}),
    ],
)
def test_the_call_on_show_reproduces_the_view_wherever_a_control_stands(algorithm, settings, photo):
    explorer = segedu.explore(algorithm, photo, backend="reference", **settings)
    explorer.controls["picture"].value = "overlay"  # so that the loop ends on the mean colors
    for name, control in explorer.controls.items():
        before = explorer.call
        options = getattr(control, "options", (False, True))
        control.value = next(option for option in options if option != control.value)
        assert explorer.call != before, name
        again = eval(explorer.call, {"segedu": segedu, "photo": photo, "SUPERPIXELS": SUPERPIXELS})
        assert np.array_equal(again, getattr(explorer.result, explorer.controls["picture"].value)())
    view = Image.open(io.BytesIO(explorer._repr_mimebundle_()["image/jpeg"]))
    assert np.abs(np.asarray(view.resize((60, 40), Image.Resampling.BOX), int) - again).mean() < 8


def test_a_refusal_shows_in_the_widget_and_can_be_undone(photo):
    explorer = segedu.explore(segedu.merge_regions, photo, regions=SUPERPIXELS, backend="reference")
    status = explorer.widget.children[-1]
    explorer.controls["n_segments"].value = 50
    explorer.controls["picture"].value = "largest"
    assert "at most 24" in status.value
    explorer.controls["n_segments"].value = 5
    assert "5 segments" in status.value


def test_bad_arguments_are_refused_at_once(photo):
    with pytest.raises(TypeError, match="must be a function"):
        segedu.explore("slic", photo)
    with pytest.raises(ValueError, match="compactness"):
        segedu.explore(segedu.slic, photo, compactness=-1)


def slic(image, k=2, shift=0.0, upright=False, note="mine"):
    """A student's own, which shares only a name with segedu's. It writes to its image, and can fail."""
    image[0, 0, 0] += 1
    stripes = np.indices(image.shape[:2])[int(upright)]
    return (stripes + shift + image[0, 0, 0]) // [40, 20, 13, 10][k - 1]


def test_a_students_own_function_gets_controls_for_its_own_parameters(photo):
    explorer = segedu.explore(slic, photo)
    assert list(explorer.controls) == ["k", "shift", "upright", "picture"]
    for name, value in ("k", 4), ("shift", 2.0), ("upright", True):
        explorer.controls[name].value = value
    assert explorer.call == "segedu.Segmentation(photo, slic(photo, k=4, shift=2.0, upright=True)).overlay()"
    again = eval(explorer.call, {"segedu": segedu, "photo": photo.copy(), "slic": slic})
    assert np.array_equal(again[1:], explorer.result.overlay()[1:])
    explorer.controls["k"].value = 10
    assert "IndexError" in explorer.widget.children[-1].value


def test_a_wrapper_gets_controls_for_the_settings_that_it_is_given(photo, tmp_path):
    def top_half(image, **settings):
        return segedu.slic(image[:20], backend="reference", **settings)

    Image.fromarray(photo).save(tmp_path / "a.png")
    explorer = segedu.explore(top_half, tmp_path / "a.png", n_segments=6)
    explorer.controls["n_segments"].value = 12
    assert (explorer.result.n_segments, explorer.result.labels.shape) == (12, (20, 60))
    assert f"top_half({str(tmp_path / 'a.png')!r}, " in explorer.call


def test_masks_bands_and_markers_reach_the_algorithm():
    explorer = segedu.explore(segedu.merge_regions, bands(8), mask=MASK, markers=MARKERS, backend="reference")
    assert sorted(explorer.result.marker_of) == [2, 7]
    assert "8 bands" in explorer.widget.children[-1].value
    again = eval(explorer.call, {"segedu": segedu, "image": bands(8), "MASK": MASK, "MARKERS": MARKERS})
    assert np.array_equal(again, explorer.result.overlay())
