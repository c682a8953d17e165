import hashlib

import numpy as np
import pytest

import segedu
from segedu.conformance.cases import ALGORITHMS
from segedu.conformance.stages import STAGES, expected
from segedu.conformance.storage import checksums, vector_files
from segedu.conformance.vectors import VERSION, vectors

# The SHA-256 of each version's SHA256SUMS. Add a line for a new version; never change one.
DIGESTS = {
    1: "74e1ad28c36a80f533af1c65a9160cea089ea5c247eeff722cdc3304ec81a3a3",
}


def test_the_answers_change_only_with_a_new_version():
    digest = hashlib.sha256(checksums(dict(vector_files()))).hexdigest()
    assert digest == DIGESTS.get(VERSION), (
        "raise VERSION in segedu/conformance/vectors.py, and add its digest"
    )
    assert list(DIGESTS) == list(range(1, VERSION + 1))


@pytest.mark.parametrize("algorithm", [name for name in ALGORITHMS if name != "unionfind"])
def test_the_results_are_those_of_the_public_function(algorithm):
    function = getattr(segedu, "rgb_to_lab" if algorithm == "lab" else algorithm)
    cases = vectors(algorithm)
    assert cases[0].shape == (1, 1) and cases[-1].name.startswith("photo")
    assert len({case.name for case in cases}) == len(cases)
    for case in cases:
        result = np.asarray(function(**case.arguments, backend="reference"))
        assert np.array_equal(result.ravel(), expected(case)[STAGES[algorithm][-1].name].ravel())


def test_the_graph_stages_follow_from_one_another():
    for case in vectors("felzenszwalb"):
        stages = expected(case)
        assert np.array_equal(
            stages["order"], stages["edges"][np.argsort(stages["weights"].ravel(), stable=True)]
        )
        assert case.size - len(stages["merges"]) - len(stages["small_merges"]) == stages["labels"].max() + 1
        weights = dict(zip(map(tuple, stages["edges"].tolist()), stages["weights"].ravel(), strict=True))
        assert ([weights[p, q] for p, q in stages["merges"].tolist()] <= stages["mint"].ravel()).all()


def test_slic_centers_are_the_means_of_their_clusters():
    for case in vectors("slic"):
        stages = expected(case)
        for labels, centers in (("first_labels", "first_centers"), ("clusters", "centers")):
            label = stages[labels][0, 0]
            mean = stages["features"][stages[labels].ravel() == label].mean(axis=0)
            assert stages[centers][int(label)] == pytest.approx(mean)
        assert len(stages["pieces"]) == case.size * case.arguments["connected"]
