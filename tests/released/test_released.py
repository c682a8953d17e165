"""What 0.1.0 released still works.

The files here stand for what students, users and porters hold, so they are never to be written again.
`lessons.json` has each lesson's code cells and its solutions.
"""

import ast
import hashlib
import json
import linecache
import pickle
from pathlib import Path

import pytest
from IPython.core.formatters import DisplayFormatter

import segedu
from segedu.conformance.storage import checksums, vector_files
from tests.twins import assert_identical, facts_and_pictures

HERE = Path(__file__).parent
LESSONS = json.loads((HERE / "lessons.json").read_text("utf-8"))
PICKLED = {
    "kmeans": {"n_clusters": 4},
    "slic": {"n_segments": 30},
    "slic_global": {"n_segments": 23},
    "felzenszwalb": {},
    "merge_regions": {"n_segments": 6},
}
VECTORS_1 = "74e1ad28c36a80f533af1c65a9160cea089ea5c247eeff722cdc3304ec81a3a3"  # SHA-256 of its SHA256SUMS


def display(value):
    DisplayFormatter().format(value)


def run_cell(code, space):
    """As Jupyter does: the source can be inspected, and the last expression is drawn."""
    name = f"<cell {hash(code)}>"
    linecache.cache[name] = len(code), None, code.splitlines(keepends=True), name
    cell = ast.parse(code)
    last = cell.body.pop().value if isinstance(cell.body[-1], ast.Expr) else ast.Constant(None)
    exec(compile(cell, name, "exec"), space)
    value = eval(compile(ast.fix_missing_locations(ast.Expression(last)), name, "eval"), space)
    display(value)


def functions_in(code):
    return {node.name: node for node in ast.parse(code).body if isinstance(node, ast.FunctionDef)}


def solved(code, solutions):
    """The cell with each starter replaced by its solution."""
    right = functions_in(solutions)
    for name, starter in functions_in(code).items():
        if name in right:
            code = code.replace(
                ast.get_source_segment(code, starter), ast.get_source_segment(solutions, right[name])
            )
    return code


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_runs_and_its_solutions_pass(name, monkeypatch, tmp_path, capsys):
    def check(exercise, function):
        feedback[exercise] = real_check(exercise, function)
        return feedback[exercise]

    real_check, feedback = segedu.check, {}
    monkeypatch.setattr(segedu, "check", check)
    monkeypatch.chdir(tmp_path)
    solutions, space = LESSONS[name]["solutions"], {"__name__": "__main__", "display": display}
    exec(solutions, space)  # for its imports and helpers
    for code in LESSONS[name]["cells"]:
        run_cell(code, space)
        if solved(code, solutions) != code:
            run_cell(solved(code, solutions), space)
    assert bool(feedback) == bool(solutions)
    assert [str(last) for last in feedback.values() if not last] == []
    assert "Traceback" not in "".join(capsys.readouterr())  # IPython prints what fails to draw


def opened(name):
    """A pickle, and the same call made now."""
    fresh = getattr(segedu, name)(segedu.sample("coffee")[::10, ::10], **PICKLED[name])
    return pickle.loads((HERE / "pickles" / f"{name}.pickle").read_bytes()), fresh


def everything(result):
    drawn = {"resized": result.resized(90).overlay(), "in Jupyter": result._repr_png_()}
    return facts_and_pictures(result) | drawn | {"image": result.image, "repr": repr(result)}


@pytest.mark.parametrize("name", PICKLED)
def test_a_pickle_opens_whole_and_draws(name):
    stored, fresh = opened(name)
    assert type(stored) is type(fresh)
    assert_identical(everything(stored), everything(fresh))


def test_pickled_merges_can_be_cut():
    def history(result):
        tree = {name: getattr(result, name) for name in ("segment_of", "merges", "heights", "linkage")}
        cuts = {"count": result.cut(n_segments=3), "height": result.cut(threshold=result.heights[-20])}
        return tree | {name: cut.labels for name, cut in cuts.items()} | everything(result.regions)

    assert_identical(*map(history, opened("merge_regions")))


def test_the_vectors_of_version_1_are_unchanged():
    """A later version may add vectors, to be left out here, but these stay byte for byte."""
    assert hashlib.sha256(checksums(dict(vector_files(version=1)))).hexdigest() == VECTORS_1
