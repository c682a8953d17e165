import copy
import itertools

import numpy as np
import pytest

import segedu
from tests.oracles import assert_same_partition
from tests.pictures import crop

IMAGE = crop(14, 18, 1)
CLUSTERINGS = [
    (segedu.kmeans, IMAGE, {"n_clusters": 3}),
    (segedu.kmeans, IMAGE, {"n_clusters": 3, "max_iter": 1, "init": "random", "space": "rgb"}),
    (segedu.lloyd, IMAGE.reshape(-1, 3), {"centers": IMAGE[0, :3]}),
    (segedu.slic_global, IMAGE, {"n_segments": 6}),
    (segedu.slic, IMAGE, {"n_segments": 6, "compactness": 1}),
    (segedu.slic, IMAGE, {"n_segments": 6, "adaptive": True, "connected": False}),
]


@pytest.mark.parametrize(("algorithm", "data", "options"), [*CLUSTERINGS, (segedu.felzenszwalb, IMAGE, {})])
def test_a_state_stays_valid_after_the_iteration_moves_on(algorithm, data, options):
    pairs = [(state, copy.deepcopy(state)) for state in segedu.steps(algorithm, data, **options)]
    assert len(pairs) > 1
    for state, snapshot in pairs:
        np.testing.assert_equal(state, snapshot)


@pytest.mark.parametrize(("algorithm", "data", "options"), CLUSTERINGS)
def test_the_last_state_is_the_result(algorithm, data, options, backend):
    *_, last = segedu.steps(algorithm, data, **options)
    result = algorithm(data, **options, backend=backend)
    assert_same_partition(last.labels.ravel(), result.labels.ravel())
    assert last.iteration == result.n_iter


@pytest.mark.parametrize("graph", ["grid8", "grid4", "radius", "knn"])
def test_replaying_the_merges_gives_the_result(graph, backend):
    labels, options = np.arange(14 * 18), {"k": 10, "min_size": 5, "graph": graph}
    for step in segedu.steps(segedu.felzenszwalb, IMAGE, **options):
        assert (step.verdict == "same") == (labels[step.p] == labels[step.q])
        if step.verdict in ("merge", "small"):
            labels[labels == labels[step.q]] = labels[step.p]
    assert_same_partition(labels, segedu.felzenszwalb(IMAGE, **options, backend=backend).labels.ravel())


def test_slic_names_its_phases():
    phases = [state.phase for state in segedu.steps(segedu.slic, IMAGE, 6, max_iter=2)]
    assert phases == ["seed", "nudge", "assign", "update", "assign", "update", "connect"]


def test_changing_the_image_later_changes_no_state():
    image = IMAGE.copy()
    states = segedu.steps(segedu.kmeans, image=image, space="rgb")
    image[...] = 0
    for state, expected in itertools.zip_longest(states, segedu.steps(segedu.kmeans, IMAGE, space="rgb")):
        np.testing.assert_equal(state, expected)


@pytest.mark.parametrize(
    ("algorithm", "options", "message"),
    [
        ("slic", {}, "segedu.slic"),
        (segedu.rgb_to_lab, {}, "must be one of the functions"),
        (segedu.slic, {"n_segments": 0}, "n_segments"),
        (segedu.slic, {"k": 3}, "'k'"),
        (segedu.slic, {"backend": "numba"}, "backend"),
    ],
)
def test_a_bad_call_fails_before_the_first_step(algorithm, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        segedu.steps(algorithm, IMAGE, **options)


def test_what_starting_regions_leave_out_has_no_effect_on_the_steps():
    regions = [[0, 1, 2, -1]]
    one, other = (segedu.measurements([[0, 10, 90, last]]) for last in (0, 10**6))
    steps = [list(segedu.steps(segedu.merge_regions, each, regions, n_segments=1)) for each in (one, other)]
    assert steps[0] == steps[1] != []
