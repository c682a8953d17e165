import numpy as np
import pytest

import segedu
from segedu.tracing.formulas import inequality

BY_HAND = {"sigma": 0, "min_size": 0, "feature": "luminance", "graph": "grid4"}


@pytest.mark.parametrize(
    "settings", [BY_HAND, {"min_size": 4}, {"graph": "knn", "n_neighbors": 3, "min_size": 0}]
)
def test_the_edge_named_is_the_one_that_decided(rng, settings):
    image = rng.integers(0, 256, (5, 6))
    steps = list(segedu.steps(segedu.felzenszwalb, image, 90, **settings))
    history = [np.arange(30)]
    for step in steps:
        labels = history[-1]
        merged = np.where(labels == labels[step.q], labels[step.p], labels)
        history.append(merged if step.verdict in ("merge", "small") else labels)
    final = history[-1]
    for a, b in (rng.choice(30, 2, replace=False).tolist() for _ in range(40)):
        answer = segedu.why(image, divmod(a, 6), divmod(b, 6), 90, **settings)
        assert answer.joined == (final[a] == final[b])
        if answer.joined:
            assert answer.index + 1 == next(i for i, labels in enumerate(history) if labels[a] == labels[b])
            continue
        across = [step for step in steps if {final[step.p], final[step.q]} == {final[a], final[b]}]
        own = [step for step in across if {step.p, step.q} == {a, b}]
        outward = [step for step in steps if (final[step.p] == final[a]) != (final[step.q] == final[a])]
        assert answer.step == next(iter(own + across + outward), None)
        assert answer.margin > 0 if outward else answer.margin is None
        assert ("No edge" in answer.text) == (not across)


def test_sentences():
    row = [[10, 12, 15, 90]]
    assert repr(segedu.why(row, (0, 0), (0, 2), 20, **BY_HAND)).splitlines() == [
        "(0, 0) and (0, 2) end in the same region.",
        "The edge from (0, 1) to (0, 2) joined them, by merging components of 2 and 1 pixels:",
        "w = 3 ≤ min(2 + 20/2, 0 + 20/1) = 12",
        "It passed with 9 to spare.",
    ]
    assert "sweep for min_size" in segedu.why(row, (0, 2), (0, 3), 20, **BY_HAND | {"min_size": 2}).text
    assert segedu.why(row, (0, 1), (0, 1)).joined


def test_a_close_call_gets_enough_decimals():
    (step,) = segedu.steps(segedu.felzenszwalb, [[0, 10]], 9.9996, **BY_HAND)
    assert inequality(step, 9.9996) == "w = 10 > min(0 + 9.9996/1, 0 + 9.9996/1) = 9.9996"


@pytest.mark.parametrize(
    ("image", "p", "cause"),
    [
        ([[1, 2]], (1, 0), "the row of p must be between 0 and 0"),
        ([[1, 2]], 1, r"\(row, column\)"),
        (np.zeros((1200, 1200), np.uint8), (0, 1), "at most 5,000,000"),
    ],
)
def test_refusals_name_the_cause(image, p, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        segedu.why(image, p, (0, 0))


def test_masks_and_measurements():
    row, settings = segedu.measurements([[-10, -8, 9000, 41]]), BY_HAND | {"mask": [[1, 1, 0, 1]]}
    assert segedu.why(row, (0, 0), (0, 1), 20, **settings).text.splitlines()[2:] == [
        "w = 10 ≤ min(0 + 20/1, 0 + 20/1) = 20",
        "It passed with 10 to spare.",
        "Input: 1 band from -10 to 41, 25% outside.",
        "Distances are measured with that range scaled to 0..255.",
    ]
    assert "No edge of this graph" in segedu.why(row, (0, 3), (0, 1), **settings).text
    outside = segedu.why(row, (0, 2), (0, 2), **settings)
    assert not outside.joined and "outside the mask" in outside.text
