"""The exercises against their solutions, their known mistakes, the lessons and the manual."""

import ast
import contextlib
import dataclasses
import functools
import io
import json
import re
from pathlib import Path

import numpy as np
import pytest

import segedu
from segedu.course.checking.checker import examine
from segedu.course.exercises import exercises
from segedu.mistakes.catalog import MISTAKES

ROOT = Path(__file__).parents[2]
EXERCISES = exercises()
FUNCTIONS = {
    "quick-find": "quick_find_union",
    "union-by-size": "union",
    "path-compression": "find",
    "mend-the-port": "port",
}


def solution(name, right="", wrong=""):
    """The published solution, or a copy in whose file one piece of text is replaced."""
    source, space = (ROOT / "notebooks/solutions" / f"{EXERCISES[name].lesson}.py").read_text("utf-8"), {}
    assert right in source
    exec(source.replace(right, wrong), space)
    return space[FUNCTIONS.get(name, name.replace("-", "_"))]


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes(name):
    feedback = segedu.check(name, solution(name))
    assert feedback, str(feedback)


@pytest.mark.parametrize("name", EXERCISES)
def test_each_known_mistake_fails_and_is_named_as_itself(name):
    exercise = dataclasses.replace(EXERCISES[name], prepare=lambda model: model)  # numba cannot take a model
    assert exercise.mistakes
    for known in exercise.mistakes:
        feedback = examine(exercise, exercise.model(known))
        assert (feedback.verdict, feedback.mistakes) == ("wrong", [known.name])
        assert exercise.allows(feedback.arguments)
        assert known.name in str(feedback)


def test_no_exercise_writes_a_mistake_of_the_catalog_again():
    """Only what comes from the catalog names the algorithms whose ports can have it."""
    own = {known.name for each in EXERCISES.values() for known in each.mistakes if not known.algorithms}
    assert not own & MISTAKES.keys()


@pytest.mark.parametrize(
    ("name", "right", "wrong", "mistake"),
    [
        ("rgb-distance", "a.astype(float) - b", "a - b", "uint8-wraparound"),
        ("rgb-distance", "a.astype(float) - b", "(b - a) * 1.0", "uint8-wraparound"),
        ("lab-curve", "np.cbrt(t)", "t ** 1 / 3", "third-for-cube-root"),
        ("rgb-to-lab", "RGB_TO_XYZ.T", "RGB_TO_XYZ", "matrix-transposed"),
        ("rgb-to-lab", "image / 255", "image", "levels-not-scaled"),
        ("rgb-to-lab", "xyz / WHITE", "xyz", "no-white-point"),
        ("assign", "differences**2", "abs(differences)", "manhattan-distance"),
        ("update", "if len(members):", "if True:", "mean-of-nothing"),
        ("update", "centers.copy()", "np.zeros_like(centers)", "empty-cluster-at-zero"),
        ("lloyd", "array_equal(labels, previous)", "array_equal(labels, labels)", "centers-never-move"),
        ("lloyd", "range(max_iter)", "range(max_iter + 1)", "one-round-too-many"),
        ("pixel-features", "y, x =", "x, y =", "row-before-column"),
        ("scaling-ratio", ", ddof=1)", ")", "population-deviation"),
        ("slic-global", "np.rint(", "(", "starts-truncated"),
        ("grid-seeds", "(spacing - 1) // 2", "spacing // 2", "seeds-off-center"),
        ("window", "spacing) + 1", "spacing)", "window-off-by-one"),
        ("window", "math.ceil", "int", "start-rounded-down"),
        ("slic-distance", "compactness**2", "compactness", "compactness-not-squared"),
        ("slic-assign", "distance < best", "distance <= best", "last-window-wins"),
        ("slic-assign", "best[area][closer] = distance[closer]", "pass", "best-not-kept"),
        ("slic", "centers = slic_update", "slic_update", "centers-never-move"),
        ("quick-find", "ids[ids == ids[b]] = ids[a]", "ids[a] = ids[b]", "only-one-item-moves"),
        (
            "quick-find",
            "ids[ids == ids[b]] = ids[a]",
            "for i in range(len(ids)): ids[i] = ids[b] if ids[i] == ids[a] else ids[i]",
            "id-changes-midway",
        ),
        ("union-by-size", "sizes[a] < sizes[b]", "True", "no-union-by-size"),
        ("union-by-size", "sizes[a] < sizes[b]", "sizes[a] >= sizes[b]", "larger-goes-under"),
        ("union-by-size", "sizes[a] += sizes[b]", "sizes[b] += sizes[a]", "size-not-updated"),
        ("union-by-size", "if a == b", "if False", "joins-a-set-to-itself"),
        ("union-by-size", "find_root(parent, a), find_root(parent, b)", "a, b", "items-for-roots"),
        ("path-compression", "item = above", "item = parent[item]", "only-first-item-moves"),
        ("path-compression", "parent[item] = root", "pass", "no-path-compression"),
        ("grid-edges", ", (y - 1, x + 1)", "", "missing-diagonal"),
        ("segment-graph", "weight <= mint", "weight < mint", "strict-comparison"),
        ("segment-graph", "k / size", "k // size", "integer-tau"),
        (
            "segment-graph",
            "internal[sets.union(a, b)] =",
            "sets.union(a, b); internal[a] =",
            "int-on-stale-root",
        ),
        ("segment-graph", ", key=lambda edge: edge[2]", "", "sorted-by-node"),
        ("merge-small", "< min_size", "<= min_size", "min-size-off-by-one"),
        ("region-borders", "min(a, b), max(a, b)", "a, b", "pairs-not-ordered"),
        ("merge-cheapest", "means[a] = (sizes", "means[a] = (means[a] + means[b]) / 2 #", "unweighted-mean"),
        (
            "boundary-recall",
            "max(y - tolerance, 0), max(x - tolerance, 0)",
            "y - tolerance, x - tolerance",
            "negative-slice",
        ),
        ("ordered-sum", "total += value", "total = float(total) + float(value)", "float64-total"),
        ("assign-loops", "total < best", "total <= best", "last-center-wins"),
        ("same-partition", " == len(np.unique(a))", "", "one-way-only"),
        ("mend-the-port", "<= min(", "<= max(", "max-for-min"),
        ("mend-the-port", "internal[sets.union(a, b)] =", "sets.union(a, b); internal[b] =", None),
        ("grow-markers", ", key=lambda edge: edge[2]):", "):", "sorted-by-node"),
        (
            "grow-markers",
            "marker[sets.union(a, b)] =",
            "sets.union(a, b); marker[b] =",
            "marker-on-absorbed-root",
        ),
        ("grow-markers", "marker[a] and marker[b]", "marker[p] and marker[q]", "markers-read-at-nodes"),
        ("flood", "bool(labels[p]) != bool(labels[q])", "labels[p] and not labels[q]", "one-way-edges"),
        ("flood", "min(shore, key=lambda edge: edge[2])", "shore[0]", "weights-ignored"),
        ("standardize", "values[inside]", "values.reshape(-1, values.shape[2])", "mask-ignored"),
        ("standardize", "(axis=0)", "()", "one-scale-for-all-bands"),
        ("paint-back", "labels == -1", "False", "outside-reads-last-row"),
        ("paint-back", "labels == -1", "labels <= 0", "segment-zero-left-out"),
        ("class-areas", ", minlength=n_classes", "", "last-classes-missing"),
        ("class-areas", "weights=sizes, ", "", "segments-counted"),
        ("inertia", "centers[labels]) ** 2", "centers[labels]) ** 4", None),
        ("connected-pieces", "find(parent, p) for", "parent[p] for", None),
    ],
)
def test_a_mistake_as_a_student_types_it_is_named_only_if_known(name, right, wrong, mistake):
    feedback = segedu.check(name, solution(name, right, wrong))
    assert (feedback.verdict, feedback.mistakes) == ("wrong", [mistake] if mistake else [])


@functools.cache
def starters():
    """Each cell that defines a function and then checks it: the exercise, the lesson and the cell's code."""
    found = []
    for path in sorted((ROOT / "notebooks").glob("*.ipynb")):
        for cell in json.loads(path.read_text("utf-8"))["cells"]:
            code = "".join(cell["source"]) if cell["cell_type"] == "code" else ""
            call = re.search(r'^segedu\.check\("([\w-]+)", (\w+)\)', code, re.MULTILINE)
            if call and f"def {call[2]}(" in code:
                found.append((call[1], path.stem, code))
    return found


def test_each_exercise_is_in_exactly_one_lesson():
    assert sorted(found[:2] for found in starters()) == sorted((n, e.lesson) for n, e in EXERCISES.items())


@pytest.mark.parametrize("name", EXERCISES)
def test_the_starter_is_not_attempted_or_has_the_planted_bug(name):
    [code] = [code for found, _, code in starters() if found == name]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, {"np": np, "segedu": segedu})
    expected = "wrong.\n" if name == "mend-the-port" else "not attempted yet. For a hint"
    assert printed.getvalue().startswith(f"{name}: {expected}")
    assert "behaves like" not in printed.getvalue()
    *_, definition = (node for node in ast.parse(code).body if isinstance(node, ast.FunctionDef))
    parameters = EXERCISES[name].parameters
    assert definition.name == solution(name).__name__
    assert [argument.arg for argument in definition.args.args][: len(parameters)] == parameters


def test_the_manual_lists_the_exercises_in_order():
    table = re.findall(r"^\| \d.*", (ROOT / "tutorial/exercises.md").read_text("utf-8"), re.MULTILINE)
    assert re.findall(r"`([\w-]+)`", "".join(table)) == list(EXERCISES)
