"""A beginner's slips, typed into one real IPython kernel, which must outlive them all."""

import nbformat
import pytest
from nbclient import NotebookClient

from segedu.course.exercises import exercises
from tests.processes import ROOT

RETURN = "    return squared_distances(points, centers).argmin(axis=1)"
BEST = """    labels = np.zeros(len(points), int)
    for i, row in enumerate(squared_distances(points, centers)):
        best = 9999
        for j, distance in enumerate(row):
            if distance < best:
                best, labels[i] = distance, j
    return labels"""
LOOP, ROOTS = "    for p, q, weight in edges:", "[sets.find(node) for node in range(n)]"
SWALLOWS = (
    "    while True:\n        try:\n            while True: n += 1\n        except:\n            pass\n"
)
IN_ORDER = "p, q, _ in sorted(edges, key=lambda edge: edge[2])"


@pytest.fixture(scope="module")
def run():
    client = NotebookClient(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()]), timeout=120)

    def run(code):
        cell = client.execute_cell(nbformat.v4.new_code_cell(code), 0)
        return "".join(output.get("text", "") for output in cell.outputs)

    with client.setup_kernel():
        run("import time, numba, segedu")
        yield run


@pytest.mark.parametrize(
    ("name", "right", "wrong", "words"),
    [
        ("fixed-threshold", "sets.union(p, q)", "sets.parent[p] = q", ["does not end", "sets.union(p, q)"]),
        (
            "fixed-threshold",
            LOOP,
            f"    while True: print('zz'); time.sleep(1)\n{LOOP}",
            ["not end", "\n  zz"],
        ),
        (
            "fixed-threshold",
            LOOP,
            f"{LOOP}\n        edges += edges",
            ["does not end", "`edges` keeps growing"],
        ),
        ("fixed-threshold", LOOP, SWALLOWS + LOOP, ["does not end", "while True"]),
        ("lloyd", "break", "exit()", ["could not run", "`break`"]),
        ("lloyd", "break", "input()", ["could not run", "nobody is there"]),
        (
            "find-root",
            "def find_root(parent, item):",
            "@numba.njit\ndef find_root(parent, item):\n    if item >= 0: return 1 + find_root(parent, item)",
            ["calls itself"],
        ),
        ("assign", RETURN, BEST, ["wrong", "number-for-infinity", "best = 9999"]),
        ("lloyd", "argmin", "argmax", ["held up by your assign."]),
        ("lloyd", "return moved", "return moved.tolist()", ["held up by your update."]),
        ("update", "return moved", "return moved.tolist()", ["wrong", "needs an array"]),
        (
            "ward-cost",
            "    return size_a *",
            "    mean_a -= mean_b; mean_b = 0\n    return size_a *",
            ["changes `mean_a`"],
        ),
        ("segment-graph", ROOTS, "map(sets.find, range(n))", ["wrong", "only once"]),
        (
            "lloyd",
            "    for _ in range(max_iter):",
            "    while max_iter:\n        update(points, assign(points, centers), centers)\n    for _ in ():",
            ["in lloyd: while max_iter"],
        ),
        ("merge-small", "first.setdefault(label, node)", "labels.index(label)", ["passed"]),
        ("mint", "return min(", "return np.min(", ["second-value-as-axis"]),
        ("inertia", ") ** 2", ") ^ 2", ["caret-for-power"]),
        ("grid-edges", "y * width + x, v * width + u", "(y, x), (v, u)", ["row * W + column"]),
        (
            "merge-small",
            IN_ORDER,
            "p, q, _ in [edges[i] for i in np.argsort([e[2] for e in edges])]",
            ["unstable-sort"],
        ),
    ],
)
def test_a_slip_is_explained(run, name, right, wrong, words):
    exercise = exercises()[name]
    source = (ROOT / f"notebooks/solutions/{exercise.lesson}.py").read_text("utf-8")
    assert right in source
    printed = run(f"{source.replace(right, wrong)}\nsegedu.check({name!r}, {exercise.function})")
    assert [word for word in words if word not in printed] == [], printed
    assert run("print('still here')") == "still here\n"


def test_time_that_other_programs_take_is_not_charged(run):
    code = """import threading
waits = [1.5]
def find_root(parent, item):
    threading.Event().wait(waits.pop() if waits else 0)
    return item if parent[item] == item else find_root(parent, parent[item])
segedu.check("find-root", find_root)"""
    assert run(code) == "find-root: passed.\n"
