"""The vectors of version 2, and one's own picture in place of the vectors."""

import numpy as np
import pytest

import segedu
from segedu.conformance.grading import Grade, differences, grade_of
from segedu.conformance.stages import expected
from segedu.conformance.vectors import vectors
from segedu.graph import reference as graph
from segedu.graph.edges import reference as edges
from segedu.mistakes.sandbox import Swap, Variant
from segedu.superpixels import reference as slic
from tests.conformance.helpers import port_of, vector


def short_indices(right, *args):
    links = right(*args)
    return links._replace(p=links.p % 2**16, q=links.q % 2**16)


def short_counts(right, points, labels, n):
    counts = np.bincount(labels, minlength=n)[:, None]
    return right(points, labels, n) * counts / (counts % 2**16)


def short_queue(right, labels, *rest):
    return right(labels, *rest).ravel()[np.arange(labels.size) % 2**16].reshape(labels.shape)


@pytest.mark.parametrize(
    ("algorithm", "name", "target", "replacement"),
    [
        ("felzenszwalb", "large", edges.offset_edges, short_indices),
        ("felzenszwalb", "large", graph.tau, lambda tau, k, size: tau(k, size % 2**16 or 1)),
        (
            "felzenszwalb",
            "radius-under-a-diagonal",
            edges.disc_offsets,
            lambda f, r, s: f(round(r * r) ** 0.5, s),
        ),
        ("kmeans", "large", segedu.clustering.reference.update, short_counts),
        ("slic", "large", slic.enforce_connectivity, short_queue),
    ],
)
def test_labels_alone_show_an_overflow(algorithm, name, target, replacement):
    case = vector(algorithm, name)
    labels = expected(case, Variant((Swap(target, replacement),)))["labels"]
    assert grade_of(differences(case, {"labels": labels})) == Grade.WRONG


@pytest.mark.parametrize("algorithm", ["kmeans", "slic_global", "slic", "felzenszwalb"])
def test_labels_in_bytes_are_wrong(algorithm):
    cases = [case for case in vectors(algorithm) if case.name.startswith("many-")]
    grades = {grade_of(differences(case, {"labels": expected(case)["labels"] % 256})) for case in cases}
    assert grades == {Grade.WRONG}


@pytest.mark.parametrize(("bits", "n_spared"), [(16, 0), (8, 1)])
def test_the_large_case_is_run_only_if_the_others_pass(bits, n_spared):
    def port(n, unions):
        return port_of("unionfind", result_only=True)(n, unions) % 2**bits

    report = segedu.verify("unionfind", port, shrink=False)
    assert (report.verdict, report.counts["not run"]) == ("wrong", n_spared)
    assert ("8 or 16 bits" in str(report)) == (not n_spared)


def test_a_picture_of_ones_own_is_verified():
    def port(image):
        lab = segedu.rgb_to_lab(image, backend="reference")
        return np.where((image == 77).all(axis=2, keepdims=True), 0, lab)

    image = np.full((9, 9, 3), 200, np.uint8)
    assert segedu.verify("lab", port, image=image)
    image[4, 5] = 77
    report = segedu.verify("lab", port, image=image)
    assert "Your image: 1 wrong" in str(report) and report.failure.case.size == 1
    with pytest.raises(ValueError, match="crop it"):
        segedu.verify("lab", port, image=np.zeros((800, 800), np.uint8))
    with pytest.raises(ValueError, match="takes no image"):
        segedu.verify("unionfind", port, image=image)
