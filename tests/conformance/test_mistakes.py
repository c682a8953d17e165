import numpy as np
import pytest

from segedu.clustering.reference import assign
from segedu.conformance.diagnosis import diagnose
from segedu.conformance.grading import Grade, differences, grade_of
from segedu.conformance.stages import STAGES, expected
from segedu.conformance.vectors import vectors
from segedu.graph import reference as graph
from segedu.graph.edges import reference as edges
from segedu.mistakes.catalog import MISTAKES
from segedu.mistakes.sandbox import Swap, Variant
from segedu.superpixels import reference as slic

EVERY = [(algorithm, name) for name, mistake in MISTAKES.items() for algorithm in mistake.algorithms]
# What the labels of a Union-Find cannot show, as the manual says.
HIDDEN = {"no-path-compression"}
TIED = {"no-union-by-size", "size-on-absorbed-root"}


def judged(algorithm, variant, stages):
    """Photos take most of the time, and only `slic_global` needs them to show a mistake."""
    cases = [case for case in vectors(algorithm, 1) if algorithm == "slic_global" or "photo" not in case.name]
    answers = {case: {name: expected(case, variant)[name] for name in stages} for case in cases}
    grades = {case: grade_of(differences(case, answer)) for case, answer in answers.items()}
    return max(grades.values()), {" + ".join(m.name for m in each) for each in diagnose(answers, grades)}


@pytest.mark.parametrize(("algorithm", "name"), sorted(EVERY))
def test_a_mistake_is_caught_and_named(algorithm, name):
    variant, stages = MISTAKES[name].variant, [stage.name for stage in STAGES[algorithm]]
    assert judged(algorithm, variant, stages) == (Grade.WRONG, {name})
    grade, named = judged(algorithm, variant, stages[-1:])
    if algorithm != "unionfind":
        assert (grade, named) == (Grade.WRONG, {name})
    else:
        assert named == (set() if name in HIDDEN else TIED if name in TIED else {name})


@pytest.mark.parametrize(
    ("algorithm", "swap"),
    [
        ("felzenszwalb", Swap(graph.tau, lambda tau, k, size: tau(k, size + 1))),
        ("felzenszwalb", Swap(graph.tau, lambda tau, k, size: tau(k, size) * np.float32(0.999))),
        ("felzenszwalb", Swap(edges.gaussian_mask, lambda mask, sigma: mask(sigma * 1.05))),
        ("felzenszwalb", Swap(graph.merge_small, lambda merge, *args: merge(*args[:-1], args[-1] - 1))),
        ("slic", Swap(slic.window, lambda window, center, spacing: window(center, spacing + 1))),
        ("slic", Swap(slic.measure_spread, lambda measure, *args: measure(*args) / 2)),
        ("kmeans", Swap(assign, lambda assign, points, centers: assign(points[:, :2], centers[:, :2]))),
        ("slic_global", Swap(assign, lambda assign, points, centers: assign(points, np.rint(centers)))),
    ],
)
def test_an_unknown_bug_is_wrong_and_unnamed(algorithm, swap):
    stages = [stage.name for stage in STAGES[algorithm]]
    for reported in (stages, stages[-1:]):
        assert judged(algorithm, Variant((swap,)), reported) == (Grade.WRONG, set())


@pytest.mark.parametrize(
    ("algorithm", "pair"),
    [
        ("felzenszwalb", "strict-comparison + missing-diagonal"),
        ("felzenszwalb", "max-for-min + edges-by-direction"),
        ("slic", "seeds-not-nudged + compactness-not-squared"),
        ("lab", "bgr + no-gamma"),
    ],
)
def test_two_mistakes_at_once_are_both_named(algorithm, pair):
    both = Variant(tuple(MISTAKES[name].swap for name in pair.split(" + ")))
    assert judged(algorithm, both, [STAGES[algorithm][-1].name]) == (Grade.WRONG, {pair})


def test_a_mistake_is_named_beside_a_sort_with_an_order_of_its_own():
    shuffled = MISTAKES["unstable-sort"].others[3]
    both = Variant((MISTAKES["max-for-min"].swap, shuffled))
    assert judged("felzenszwalb", both, ["labels"]) == (Grade.WRONG, {"max-for-min + unstable-sort"})


def test_a_faulty_sort_is_named_though_it_also_ranks_the_neighbors():
    shared = Variant((MISTAKES["unstable-sort"].swap, MISTAKES["last-neighbor-wins"].swap))
    assert judged("felzenszwalb", shared, ["edges", "order", "labels"]) == (Grade.WRONG, {"unstable-sort"})
