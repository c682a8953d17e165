import numpy as np
import pytest

import segedu
from segedu.conformance.cases import ALGORITHMS
from segedu.conformance.stages import STAGES, expected
from segedu.conformance.vectors import vectors


@pytest.mark.parametrize("algorithm", [name for name in ALGORITHMS if name != "unionfind"])
def test_the_results_are_those_of_the_public_function(algorithm):
    function = getattr(segedu, "rgb_to_lab" if algorithm == "lab" else algorithm)
    cases = vectors(algorithm)
    assert cases[0].shape == (1, 1) and any(case.name.startswith("photo") for case in cases)
    assert len({case.name for case in cases}) == len(cases)
    for case in cases:
        result = np.asarray(function(**case.arguments, backend="reference"))
        assert np.array_equal(result.ravel(), expected(case)[STAGES[algorithm][-1].name].ravel())


def test_the_graph_stages_follow_from_one_another():
    for case in vectors("felzenszwalb", 1):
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
