import numpy as np

import segedu
from segedu.conformance.cases import Case
from segedu.conformance.protocol import case_text
from segedu.conformance.rounding import FLOAT64
from segedu.conformance.verifier import as_port, examine
from segedu.mistakes.catalog import MISTAKES
from segedu.mistakes.sandbox import Variant
from tests.conformance.helpers import port_of, vector


def report_on(algorithm, name, port, shrink=False):
    return examine(as_port(port, 60), [vector(algorithm, name)], 60, shrink)


def test_errors_are_not_measured_between_different_merges():
    report = report_on("felzenszwalb", "rounding-decides", port_of("felzenszwalb", Variant(numpy=FLOAT64)))
    assert report.verdict == "rounding" and "merges" in report.tipped
    assert 0 < max(report.largest_errors.values()) < 1e-3


def test_a_flipped_tie_is_shown_before_its_consequence(tmp_path):
    case = vector("kmeans", "tie")
    case = Case("kmeans", "", case.arguments | {"image": case.image[:, 1:2]})
    (tmp_path / "case.txt").write_text(case_text(case))
    port = port_of("kmeans", MISTAKES["last-center-wins"].variant)
    text = str(segedu.verify("kmeans", port, replay=tmp_path, shrink=False))
    assert text.index("first_labels, at pixel 0") < text.index("first_centers, at center 0")
    assert "init given" in text and "given_centers: 0,0,0  20,20,20" in text


def test_too_few_digits_are_recognized():
    printed = np.vectorize(lambda value: float(f"{value:g}"))
    report = report_on("lab", "dark", lambda image: printed(port_of("lab")(image)["lab"]))
    assert report.verdict == "rounding" and "%.17g" in str(report)


def test_a_case_of_the_same_size_is_not_called_shrunk():
    text = str(
        report_on("slic", "one-pixel", lambda image, **given: {"spacing": 7, "labels": 0}, shrink=True)
    )
    assert "1×1 (simplified from one-pixel)" in text and "adaptive 0" in text


def test_a_title_keeps_each_coordinate_on_one_line():
    port = port_of("felzenszwalb", MISTAKES["squared-weights"].variant)
    title = report_on("felzenszwalb", "rgb-noise", port).figure().get_suptitle()
    assert "(0,\N{NO-BREAK SPACE}1)" in title
