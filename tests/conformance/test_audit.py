"""The audit, on textbook versions and their bugs. tests/benchmarks/audit.py runs every one of them."""

import json

import numpy as np
import pytest
from PIL import Image

import segedu
from tests.conformance.textbook import felzenszwalb, kmeans, lab, slic, unionfind

SOME_CORRECT = {
    felzenszwalb: ["k for 0..1", "divides by a sigma of 0"],
    slic: ["2010, in RGB", "seeds from S", "ten rounds, always connected"],
}
SOME_BUGGED = {
    felzenszwalb: [
        "one diagonal",
        "integer tau",
        "min_size off by one",
        "min_size unsorted",
        "blur pads with black",
    ],
    slic: [
        "S left out",
        "window S wide",
        "distances not reset",
        "old centers not copied",
        "seeds climb edges",
        "strays join anything",
    ],
    kmeans: [name for name in kmeans.BUGGED if name != "empty cluster goes to black"],
}


def each(kind, chosen):
    modules = lab, kmeans, slic, felzenszwalb, unionfind
    entries = [
        pytest.param(module.ALGORITHM, getattr(module, kind)[name], id=f"{module.ALGORITHM}, {name}")
        for module in modules
        for name in chosen.get(module, getattr(module, kind))
    ]
    return pytest.mark.parametrize(("algorithm", "subject"), entries)


@each("CORRECT", SOME_CORRECT)
def test_a_fair_variant_is_sound(algorithm, subject):
    report = segedu.audit(algorithm, subject)
    assert report, report


@each("BUGGED", SOME_BUGGED)
def test_a_bug_is_wrong(algorithm, subject):
    report = segedu.audit(algorithm, subject, shrink=False)
    assert report.verdict == "wrong" and not report
    assert json.loads(json.dumps(report.as_dict(), allow_nan=False))["failures"][0]["message"] in str(report)


def test_segedus_own_slic_is_sound():
    report = segedu.audit(
        segedu.slic, lambda image, **given: segedu.slic(image, **given, backend="reference")
    )
    assert report and report.variant["color"] == "CIELAB" and "2012" in report.variant["distance"]


def test_the_variant_is_found():
    report = segedu.audit("felzenszwalb", felzenszwalb.CORRECT["4 neighbors, <"])
    variant = report.variant
    assert report
    assert (variant["neighbors"], variant["merge test"], variant["units of k"]) == (
        "4",
        "<",
        "levels of 0..255",
    )


def test_an_unsquared_compactness_is_measured():
    report = segedu.audit("slic", slic.BUGGED["m not squared"], shrink=False)
    assert float(report.variant["compactness"].split()[-1]) == pytest.approx(40**0.5, rel=0.3)


def test_the_python_articles_mistake_is_shown_on_a_few_pixels(tmp_path, monkeypatch):
    monkeypatch.setattr("segedu.conformance.auditing.inquiry.SHRINKING_SECONDS", 300)
    subject = felzenszwalb.BUGGED["the Python article's"]
    report = segedu.audit("felzenszwalb", subject)
    (failure,) = report.failures
    assert "Int + k / size" in failure.rule and failure.case.size <= 6
    image, k = np.array(Image.open(report.save(tmp_path) / "input-1.png")), failure.case.arguments["k"]
    right = segedu.felzenszwalb(image, k, sigma=0, min_size=0, feature="luminance", backend="reference")
    assert not np.array_equal(segedu.Segmentation(image, subject(image, k)).labels, right.labels)


def test_a_known_mistake_is_named():
    report = segedu.audit("felzenszwalb", felzenszwalb.BUGGED["max for min"], shrink=False)
    assert [mistake.name for mistake in report.mistakes] == ["max-for-min"]


def spin(image):
    while True:
        pass


@pytest.mark.parametrize(
    ("algorithm", "subject", "words"),
    [
        ("felzenszwalb", felzenszwalb.CORRECT["fixed blur"], "no sigma"),
        ("felzenszwalb", felzenszwalb.CORRECT["fixed minimum size"], "no min_size"),
        (
            "slic",
            lambda image, **given: segedu.slic(image, **given, adaptive=True, backend="reference"),
            "SLICO",
        ),
        ("slic", lambda image: image[..., 0], "no n_segments"),
        ("slic", lambda image, n_segments: image[..., 0].T, "the shape (64, 32)"),
        ("kmeans", lambda image, k: k, "it raised TypeError"),
        ("kmeans", lambda image: None, "it returned None"),
        ("lab", lambda image: image[999], "it raised IndexError"),
        ("lab", spin, "did not finish"),
    ],
)
def test_without_evidence_nobody_is_accused(algorithm, subject, words):
    report = segedu.audit(algorithm, subject, timeout=0.2 if subject is spin else 20)
    assert (report.verdict, report.figure(), report.save("never made")) == ("cannot tell", None, None)
    assert words in str(report)


def test_a_crash_on_an_empty_cluster_is_wrong():
    def subject(image, n_clusters, seed):
        labels = kmeans.CORRECT["drops empty clusters"](image, n_clusters, seed=seed)
        return labels + 0 // int(len(np.unique(labels)) == n_clusters)

    report = segedu.audit("kmeans", subject)
    assert report.verdict == "wrong" and "ZeroDivisionError" in str(report) and report.figure().axes


def test_options_that_a_function_only_swallows_are_not_relied_on():
    def subject(image, k, **ignored):
        return felzenszwalb.CORRECT["luminance, no options"](image, k)

    assert segedu.audit("felzenszwalb", subject).variant["blur"] == "none"
