import itertools
import math
import tracemalloc
from collections import Counter

import numpy as np
import pytest

from segedu import measurements
from segedu.evaluation import metrics

# Overlaps: segment 0 has 4 pixels of region 0 and 2 of region 1; segment 1 has 2 of region 1.
FOUND = [[0, 0, 0, 1], [0, 0, 0, 1]]
TRUE = [[0, 0, 1, 1], [0, 0, 1, 1]]

PERFECT = {
    metrics.boundary_recall: 1,
    metrics.boundary_precision: 1,
    metrics.undersegmentation_error: 0,
    metrics.achievable_accuracy: 1,
    metrics.covering: 1,
    metrics.rand_index: 1,
    metrics.variation_of_information: 0,
}
masked_or_not = pytest.mark.parametrize("share", [0, 0.2])
each_score = pytest.mark.parametrize("score", PERFECT)


def blocks(rng, shape=(7, 9)):
    """Random labels in patches, so that some pixels are far from any boundary."""
    rows, columns = (np.cumsum(rng.random(n) < 0.3) for n in shape)
    return rng.integers(0, 4, shape)[np.ix_(rows, columns)]


def with_holes(rng, labels, share):
    return np.where(rng.random(labels.shape) < share, -1, labels)


def on_shared_pixels(found, true):
    return (np.where((found < 0) | (true < 0), -1, labels) for labels in (found, true))


def parts(labels):
    return [{p for p in np.ndindex(labels.shape) if labels[p] == value} for value in set(labels.flat) - {-1}]


def around(y, x):
    return [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)]


def boundary(labels):
    inside = set().union(*parts(labels))
    return {p for p in inside if any(q in inside and labels[q] != labels[p] for q in around(*p))}


def entropy(values):
    return -sum(n / len(values) * math.log2(n / len(values)) for n in Counter(values).values())


def test_scores_worked_by_hand():
    assert metrics.undersegmentation_error(FOUND, TRUE) == (2 + 2 + 0) / 8
    assert metrics.achievable_accuracy(FOUND, TRUE) == (4 + 2) / 8
    assert metrics.covering(FOUND, TRUE) == pytest.approx((4 * 4 / 6 + 4 * 2 / 4) / 8)
    assert metrics.rand_index(FOUND, TRUE) == pytest.approx(1 - (4 * 2 + 2 * 2) / 28)
    assert metrics.variation_of_information(FOUND, TRUE) == pytest.approx(0.75 * math.log2(3))
    assert metrics.boundary_recall(FOUND, TRUE) == 1
    assert metrics.boundary_recall(FOUND, TRUE, tolerance=0) == 0.5
    assert metrics.boundary_fraction(FOUND) == 0.5
    assert metrics.compactness(FOUND) == pytest.approx(4 * math.pi * (6 * 6 / 10**2 + 2 * 2 / 6**2) / 8)


@pytest.mark.parametrize("seed", range(10))
@masked_or_not
def test_region_scores_match_their_definitions(seed, share):
    rng = np.random.default_rng(seed)
    found, true = (with_holes(rng, blocks(rng), share) for _ in range(2))
    segments, regions = map(parts, on_shared_pixels(found, true))
    both = [pair for pair in zip(found.flat, true.flat, strict=True) if -1 not in pair]
    n = len(both)
    expected = {
        metrics.undersegmentation_error: sum(min(len(s & g), len(s - g)) for s in segments for g in regions)
        / n,
        metrics.achievable_accuracy: sum(max(len(s & g) for g in regions) for s in segments) / n,
        metrics.covering: sum(len(g) * max(len(s & g) / len(s | g) for s in segments) for g in regions) / n,
        metrics.rand_index: np.mean(
            [(p[0] == q[0]) == (p[1] == q[1]) for p, q in itertools.combinations(both, 2)]
        ),
        metrics.variation_of_information: 2 * entropy(both) - sum(map(entropy, zip(*both, strict=True))),
    }
    assert {score: score(found, true) for score in expected} == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("tolerance", [0, 1, 2, 10**9])
@masked_or_not
def test_boundary_scores_match_their_definitions(seed, tolerance, share):
    rng = np.random.default_rng(seed)
    found, true = (with_holes(rng, blocks(rng, (12, 14)), share) for _ in range(2))

    def share_near(pixels, targets):
        return np.mean([any(max(abs(y - v), abs(x - u)) <= tolerance for v, u in targets) for y, x in pixels])

    ours, theirs = map(boundary, on_shared_pixels(found, true))
    assert metrics.boundary_recall(found, true, tolerance=tolerance) == share_near(theirs, ours)
    assert metrics.boundary_precision(found, true, tolerance=tolerance) == share_near(ours, theirs)
    assert metrics.boundary_fraction(found) == len(boundary(found)) / np.sum(found >= 0)


@pytest.mark.parametrize("seed", range(5))
@masked_or_not
def test_scores_without_truth_match_their_definitions(seed, share):
    rng = np.random.default_rng(seed)
    labels, image = with_holes(rng, blocks(rng), share), rng.integers(0, 256, (7, 9, 3), dtype=np.uint8)
    painted = np.array([image[labels == value].mean(axis=0) for value in labels[labels >= 0]])
    explained = painted.var(axis=0).sum() / image[labels >= 0].var(axis=0).sum()
    for stored in (image, image / 255, image.astype(np.uint16) * 257):
        assert metrics.explained_variation(labels, stored) == pytest.approx(explained)

    roundness = [
        4 * math.pi * len(s) ** 2 / sum(q not in s for p in s for q in around(*p)) ** 2 for s in parts(labels)
    ]
    assert metrics.compactness(labels) == pytest.approx(sum(roundness) / np.sum(labels >= 0))


def test_explained_variation_counts_every_band_and_no_nan():
    rng = np.random.default_rng(0)
    labels = blocks(rng)
    bands = rng.normal(size=(7, 9, 6)) + 5 * labels[..., None] * (np.arange(6) == 5)
    bands[0, :4, 2] = np.nan
    inside = ~np.isnan(bands).any(axis=2)
    painted = np.array([bands[inside & (labels == value)].mean(axis=0) for value in labels[inside]])
    expected = painted.var(axis=0).sum() / bands[inside].var(axis=0).sum()
    assert metrics.explained_variation(labels, measurements(bands)) == pytest.approx(expected, rel=1e-4)


def test_a_rectangular_mask_scores_exactly_as_the_crop():
    rng = np.random.default_rng(1)
    found, true, image = blocks(rng, (20, 24)), blocks(rng, (20, 24)), rng.random((20, 24, 3))
    box = np.s_[3:17, 5:22]

    def masked(labels):
        return np.pad(labels[box], ((3, 3), (5, 2)), constant_values=-1)

    for score in PERFECT:
        assert score(masked(found), true) == score(found, masked(true)) == score(found[box], true[box])
    for score in (metrics.boundary_fraction, metrics.compactness):
        assert score(masked(found)) == score(found[box])
    assert metrics.explained_variation(masked(found), image) == metrics.explained_variation(
        found[box], image[box]
    )


def test_no_pixel_inside_is_refused():
    with pytest.raises(ValueError, match="outside the mask"):
        metrics.boundary_recall([[0, -1]], [[-1, 0]])
    with pytest.raises(ValueError, match="outside the mask"):
        metrics.compactness([[-1]])


@each_score
@pytest.mark.parametrize("labels", [[[5]], [[1, 1, 1]], [[1], [2], [3]], FOUND])
def test_the_truth_itself_is_perfect(score, labels):
    result = score(labels, labels)
    assert type(result) is float
    assert result == PERFECT[score]


def test_nothing_to_measure():
    flat = np.zeros((2, 4), int)
    assert (metrics.boundary_recall(flat, TRUE), metrics.boundary_precision(flat, TRUE)) == (0, 1)
    assert (metrics.boundary_recall(TRUE, flat), metrics.boundary_precision(TRUE, flat)) == (1, 0)
    assert metrics.explained_variation(TRUE, flat + 77) == 1
    assert metrics.boundary_fraction([[3]]) == 0
    assert metrics.compactness([[3]]) == math.pi / 4


@each_score
def test_label_values_do_not_matter(score):
    found, true = np.array(FOUND), np.array(TRUE)
    expected = score(found, true)
    assert score(found == 0, true == 1) == expected
    assert score(np.where(found, -(2**63), 2**63 - 1), -2 - true) == expected
    assert score(found.astype(np.uint64) + np.uint64(2**64 - 2), true << 32) == expected


@each_score
def test_several_truths_are_averaged(score):
    class ArrayLike:
        def __init__(self, labels):
            self.labels = labels

        def __array__(self, dtype=None, copy=None):
            return self.labels

    rng = np.random.default_rng(0)
    found, *truths = (blocks(rng) for _ in range(4))
    expected = pytest.approx(np.mean([score(found, ArrayLike(true)) for true in truths]))
    for several in (truths, np.stack(truths), np.stack(truths).tolist(), tuple(map(ArrayLike, truths))):
        assert score(ArrayLike(found), several) == expected


@each_score
def test_bad_truths_are_named(score):
    with pytest.raises(ValueError, match="segmentation is 2×4 but the truth is 4×2"):
        score(FOUND, [TRUE, np.transpose(TRUE)])
    with pytest.raises(ValueError, match="K×H×W"):
        score(FOUND, np.dstack([TRUE] * 3))
    for empty in ([], np.zeros((0, 2, 4), int)):
        with pytest.raises(ValueError, match="truth is empty"):
            score(FOUND, empty)
    with pytest.raises(ValueError, match="whole numbers"):
        score(FOUND, np.full((2, 4), 0.5))


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match=r"labels have shape \(2, 4\), but the image has \(3, 4\)"):
        metrics.explained_variation(FOUND, np.zeros((3, 4)))
    with pytest.raises(ValueError, match="tolerance"):
        metrics.boundary_recall(FOUND, TRUE, tolerance=-1)
    with pytest.raises(TypeError, match="tolerance"):
        metrics.boundary_precision(FOUND, TRUE, tolerance=1.5)


@each_score
def test_memory_is_linear_in_the_pixels(score):
    found = np.arange(100_000).reshape(250, 400)
    true = np.random.default_rng(0).permutation(found.ravel()).reshape(found.shape)
    tracemalloc.start()
    try:
        result = score(found, true)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert result == PERFECT[score]
    assert peak < 200 * found.size
