import json
import threading
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import segedu
from segedu.clustering import reference as clustering
from segedu.color import reference as color
from segedu.conformance.cases import Case
from segedu.conformance.protocol import case_text
from segedu.conformance.rounding import FLOAT64
from segedu.conformance.stages import STAGES
from segedu.conformance.vectors import vectors
from segedu.graph.edges import reference as edges
from segedu.mistakes.catalog import MISTAKES
from segedu.mistakes.sandbox import Swap, Variant
from segedu.superpixels import reference as slic
from tests.conformance import doubles
from tests.conformance.helpers import port_of, vector


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """How small a case gets must not depend on how busy the machine is."""
    monkeypatch.setattr("segedu.conformance.verifier.SHRINKING_SECONDS", 300)


@pytest.fixture(autouse=True)
def without_large_cases(monkeypatch):
    """They take most of the time, and test_scale.py has them."""
    monkeypatch.setattr("segedu.conformance.verifier.vectors", ordinary)


def ordinary(algorithm):
    return [case for case in vectors(algorithm) if case.bulk == 1]


def in_doubles(algorithm, old="", new="", stages=None):
    """The independent float64 port, with one piece of its source rewritten."""
    source, module = Path(doubles.__file__).read_text(), {"__name__": "doubles"}
    assert old in source
    exec(source.replace(old, new), module)

    def port(image, **parameters):
        text = case_text(Case(algorithm, "", {"image": image} | parameters))
        if isinstance(answer := next(module["answers"](text)), str):
            raise NotImplementedError(answer)
        return {name: answer[name] for name in stages or answer}

    return port


def named(report):
    return [mistake.name for mistake in report.mistakes]


def reference_kmeans(image, **parameters):
    return segedu.kmeans(image, **parameters, backend="reference")


def test_segedu_is_identical_to_itself():
    report = segedu.verify(segedu.kmeans, reference_kmeans)
    assert report and report.counts["identical"] == len(ordinary("kmeans"))
    assert (report.failure, report.figure(), report.save("never made")) == (None, None, None)
    assert segedu.verify(segedu.UnionFind, segedu.UnionFind).stages == ["n_sets", "parent", "labels"]


def test_other_label_numbers_are_told_apart():
    report = segedu.verify("kmeans", lambda image, **given: 700 - reference_kmeans(image, **given).labels)
    assert (report.verdict, bool(report), named(report)) == ("renumbered", False, [])
    assert report.agreement["overall"] == 1


@pytest.mark.parametrize("algorithm", ["lab", "kmeans", "felzenszwalb"])
def test_a_float64_port_is_within_rounding(algorithm):
    report = segedu.verify(algorithm, in_doubles(algorithm), shrink=False)
    assert (report.verdict, named(report)) == ("rounding", [])
    assert report.agreement["overall"] > 0.99 and 0 < max(report.largest_errors.values()) < 1e-3
    assert "-ffp-contract=off" in str(report)


def test_labels_that_rounding_really_moves_are_measured_and_excused():
    report = segedu.verify("felzenszwalb", in_doubles("felzenszwalb", stages=["labels"]), shrink=False)
    assert report.verdict == "rounding" and 0.8 < report.agreement["lowest"] < report.agreement["overall"] < 1
    assert "Agreement of labels: 99." in str(report)


def test_labels_alone_do_not_vouch_for_a_blur_that_drops_its_last_tap(monkeypatch):
    cases = [case for case in ordinary("felzenszwalb") if "photo" not in case.name]
    monkeypatch.setattr("segedu.conformance.verifier.vectors", lambda algorithm: cases)
    short = Swap(
        edges.blur_along, lambda blur, values, mask, axis: blur(values, mask[: max(len(mask) - 1, 2)], axis)
    )

    def verified(result_only):
        return segedu.verify(
            "felzenszwalb", port_of("felzenszwalb", Variant((short,)), result_only), shrink=False
        )

    report = verified(result_only=True)
    assert report.verdict == "rounding" and "print blurred" in report.hint
    assert "within rounding" not in str(report) and "float types" not in str(report)
    assert verified(result_only=False).failure.difference.stage.name == "blurred"


def float32_lab(_, pixels):
    v = pixels.astype(np.float32) / np.iinfo(pixels.dtype).max
    t = np.where(v <= 0.04045, v / 12.92, ((v + 0.055) / 1.055) ** 2.4) @ color.RGB_TO_RELATIVE_XYZ.T.astype(
        np.float32
    )
    x, y, z = np.moveaxis(np.where(t > 216 / 24389, np.cbrt(t), t * 841 / 108 + 4 / 29), -1, 0)
    return np.dstack([116 * y - 16, 500 * (x - y), 200 * (y - z)]).astype(np.float64)


def test_float32_lab_is_within_rounding():
    assert segedu.verify("lab", lambda image: float32_lab(None, image), shrink=False).verdict == "rounding"


OTHER_ROUNDING = (
    Swap(color.rgb_to_lab, float32_lab),
    Swap(clustering.squared_distance, lambda right, points, center: right(points[:, ::-1], center[::-1])),
    Swap(slic.distance, lambda right, patch, center, s, m2: right(patch, center, s / m2**0.5, 1) / m2),
    Swap(edges.blur, lambda right, values, sigma: right(values.swapaxes(0, 1), sigma).swapaxes(0, 1)),
)


@pytest.mark.parametrize("numpy", [None, FLOAT64])
@pytest.mark.parametrize("algorithm", ["kmeans", "slic_global", "slic", "felzenszwalb"])
def test_float32_color_and_reordered_sums_are_within_rounding(algorithm, numpy):
    assert (
        segedu.verify(algorithm, port_of(algorithm, Variant(OTHER_ROUNDING, numpy)), shrink=False).verdict
        == "rounding"
    )


@pytest.mark.parametrize("stages", [None, ["labels"]])
@pytest.mark.parametrize(
    ("algorithm", "old", "new", "names"),
    [
        ("felzenszwalb", "w <= min", "w < min", ["strict-comparison"]),
        ("felzenszwalb", "w <= min", "w <= max", ["max-for-min"]),
        ("felzenszwalb", "edge: weight[edge]", "edge: (weight[edge], hash(edge))", ["unstable-sort"]),
        ("felzenszwalb", '< case["min_size"] or', '< case["min_size"] and', ["both-must-be-small"]),
        ("kmeans", "min(alive,", "min(alive[::-1],", ["last-center-wins"]),
    ],
)
def test_a_logic_bug_in_a_float64_port_is_wrong(algorithm, old, new, names, stages):
    report = segedu.verify(algorithm, in_doubles(algorithm, old, new, stages), shrink=False)
    assert (report.verdict, named(report)) == ("wrong", names)


def test_the_report_names_the_edge_and_both_values():
    report = segedu.verify("felzenszwalb", port_of("felzenszwalb", MISTAKES["squared-weights"].variant))
    place = json.loads(json.dumps(report.as_dict(), allow_nan=False))["failure"]["difference"]
    assert (place["stage"], place["pixels"]) == ("weights", [[0, 0], [0, 1]])
    assert float(place["actual"]) == pytest.approx(float(place["expected"]) ** 2)
    assert f"port:      {place['actual']}" in str(report) and "Fix: Take the square root." in str(report)


def test_a_bug_that_only_a_photo_shows_is_shrunk_saved_and_replayed(tmp_path):
    def port(image):
        lab = segedu.rgb_to_lab(image, backend="reference")
        lab[(image == rare).all(axis=2), 2] += 1
        return lab

    rare = vector("lab", "photo-astronaut").image[30, 20]
    report = segedu.verify("lab", port)
    assert report.failure.source.size > 1000 and report.failure.case.image.tolist() == [[rare.tolist()]]
    assert "lab, at pixel 0 (row 0, column 0), b*" in str(report) and named(report) == []
    folder = report.save(tmp_path)
    assert segedu.verify("lab", port, replay=folder).verdict == "wrong"
    assert segedu.verify("lab", port_of("lab"), replay=folder / "case.txt")


@pytest.mark.parametrize(
    ("algorithm", "name", "result_only"),
    [
        ("felzenszwalb", "missing-diagonal", False),
        ("slic", "window-off-by-one", True),
        ("slic_global", "population-deviation", False),
        ("unionfind", "no-path-compression", False),
    ],
)
def test_each_kind_of_difference_is_small_and_drawn(algorithm, name, result_only, tmp_path):
    report = segedu.verify(algorithm, port_of(algorithm, MISTAKES[name].variant, result_only))
    assert report.failure.case.size <= 6
    with Image.open(report.save(tmp_path) / "difference.png") as picture:
        colors = {color for _, color in picture.convert("RGB").getcolors(2**24)}
    assert colors & {(214, 39, 40), (255, 214, 214)}  # a differing pixel, or a differing row of a table


@pytest.mark.parametrize("values", [[], [np.nan] * 3, [np.inf, -np.inf], [0.5], [1e300] * 7])
def test_any_numbers_in_any_stage_get_a_report(values, tmp_path):
    (tmp_path / "case.txt").write_text(case_text(vector("felzenszwalb", "half-tau")))
    for stage in STAGES["felzenszwalb"]:
        report = segedu.verify(
            "felzenszwalb", lambda image, _={stage.name: values}, **given: _, replay=tmp_path, shrink=False
        )
        if values or stage.name != "small_merges":
            assert report.verdict == "wrong" and f"First difference: {stage.name}" in str(report)
            assert json.dumps(report.as_dict(), allow_nan=False) and report.figure().axes


def declining(when):
    def port(image, **given):
        if when(image, given):
            raise NotImplementedError("not mine")
        return reference_kmeans(image, **given)

    return port


def test_declined_cases_never_pass():
    some = segedu.verify("kmeans", declining(lambda image, given: given["space"] == "rgb"))
    assert some.verdict == "identical" and "Declined, so not verified" in str(some)
    assert some.counts["identical"] + some.counts["declined"] == len(some.cases) > some.counts["identical"]
    assert segedu.verify("kmeans", declining(lambda image, given: True)).verdict == "incomplete"
    assert segedu.verify("kmeans", declining(lambda image, given: image.size > 99)).verdict == "incomplete"


def test_a_port_without_the_result_is_incomplete():
    report = segedu.verify("lab", lambda image: {"xyz": port_of("lab")(image)["xyz"]})
    assert report.verdict == "incomplete" and "has no lab" in str(report)


def test_a_function_gets_only_the_parameters_that_it_has():
    def pencil(image, k):
        labels = segedu.felzenszwalb(image, k, sigma=0, min_size=0, backend="reference").labels
        image[:] = 0  # its own copy
        return labels

    report = segedu.verify("felzenszwalb", pencil)
    assert report and report.counts["identical"] >= 3 and "it has no parameter sigma" in str(report)
    assert all(case.image.any() for case in report.answers)


@pytest.mark.parametrize(
    ("port", "words"),
    [
        (lambda image: image[5], "it raised IndexError"),
        (lambda image: exit(3), "it raised SystemExit"),
        (lambda image: None, "it returned None"),
        (lambda image: [[1, 2], [3]], "not an array of numbers"),
        (lambda image: {"Lab": 1}, "the stages are linear"),
    ],
)
def test_a_broken_function_gets_a_verdict(port, words):
    report = segedu.verify("lab", port)
    assert report.verdict == "broken" and words in str(report)


def test_an_endless_loop_is_stopped():
    def spin(image):
        threads.append(threading.current_thread())
        while True:
            pass

    threads = []
    assert "did not finish within 0.2 s" in str(segedu.verify("lab", spin, timeout=0.2))
    threads[0].join(30)
    assert len(threads) == 1 and not threads[0].is_alive()


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("watershed", max), "choose from"),
        (("lab", np.zeros(3)), "without calling"),
        (("lab", []), "a command"),
    ],
)
def test_bad_arguments_are_refused(args, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        segedu.verify(*args)
