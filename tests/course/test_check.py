"""What `check` does with functions that are unfinished, broken, noisy or compiled."""

import importlib
import re
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter

import segedu
from segedu.course.checking import calls


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(calls, "SECONDS", 0.1)


def climb(parent, item):
    while parent[item] != item:
        item = parent[item]
    return item


def stand_still(parent, item):
    while parent[item] != item:
        parent[item] = parent[item]
    return item


def dots(parent, item):
    """A docstring."""
    ...


def passes(parent, item):
    pass


def raises(parent, item):
    raise NotImplementedError("your turn")


compiled_climb, compiled_stand_still = numba.njit(climb), numba.njit(stand_still)


def test_a_pass_is_one_line_and_is_not_shown_twice_in_jupyter(capsys):
    feedback = segedu.check("find_root", climb)
    assert feedback
    assert DisplayFormatter().format(feedback) == ({}, {})
    assert capsys.readouterr().out == "find-root: passed.\n"


@pytest.mark.parametrize("function", [dots, passes, raises, numba.njit(dots)])
@pytest.mark.parametrize("name", ["find-root", "path-compression"])
def test_an_untouched_function_is_not_attempted(name, function):
    feedback = segedu.check(name, function)
    assert not feedback
    assert str(feedback) == f"{name}: not attempted yet. For a hint, give check hint=1."


def test_an_unwritten_helper_or_a_leftover_raise_is_pointed_out():
    def leftover(parent, item):
        raise NotImplementedError
        return climb(parent, item)

    assert "of leftover still raises NotImplementedError" in str(segedu.check("find-root", leftover))
    feedback = segedu.check("find-root", lambda parent, item: raises(parent, item))
    assert feedback.verdict == "not attempted"
    assert "of raises still raises" in str(feedback)


def test_a_forgotten_return_is_told_so():
    def forgetful(parent, item):
        parent[item]

    feedback = segedu.check("find-root", forgetful)
    assert (feedback.verdict, feedback.mistakes) == ("wrong", [])
    assert "It returned nothing" in str(feedback)


def test_an_exception_is_reported_with_its_line_and_input():
    def to_linear(v):
        if v <= 0.04045:
            return v / 12.92
        return ((v + 0.055) / 1.055) ** 2.4

    feedback = segedu.check("to-linear", to_linear)
    assert (feedback.verdict, feedback.arguments["v"].tolist()) == ("error", [0, 0])
    assert f"line {to_linear.__code__.co_firstlineno + 1}, in to_linear: if v <= 0.04045" in str(feedback)
    assert "ValueError" in str(feedback)
    assert "np.where" in str(feedback)


@pytest.mark.parametrize(
    "function",
    [lambda parent, item: sys.exit(), lambda parent: 0, lambda parent, item, more: 0, lambda p, i: p[99]],
)
def test_a_function_that_cannot_run_is_an_error(function):
    assert segedu.check("find-root", function).verdict == "error"


def test_an_interrupt_gets_through():
    def interrupted(parent, item):
        raise KeyboardInterrupt

    before = sys.stdout, sys.gettrace()
    with pytest.raises(KeyboardInterrupt):
        segedu.check("find-root", interrupted)
    assert (sys.stdout, sys.gettrace()) == before


def spins(parent, item):
    while True: pass  # noqa: E701  # fmt: skip


def chatters(parent, item):
    while True:
        try:
            print(item)
        except Exception:
            continue


def ties_a_knot(parent, item):
    sets = segedu.UnionFind(2)
    sets.parent[:] = 1, 0
    return sets.find(0)


@pytest.mark.parametrize(
    "function",
    [
        stand_still,
        spins,
        chatters,
        ties_a_knot,
        compiled_stand_still,
        lambda p, i: compiled_stand_still(p, i),
    ],
)
def test_an_endless_loop_ends_with_a_verdict(function, impatient):
    feedback = segedu.check("find-root", function)
    assert feedback.verdict == "endless"
    assert "parent = np.array(" in str(feedback)
    assert re.search("in (stand_still|spins|chatters): while|in ties_a_knot: return", str(feedback))
    assert str(feedback).count("\n") < 30


def test_a_slow_import_is_not_taken_for_an_endless_loop(monkeypatch, tmp_path):
    monkeypatch.setattr(calls, "SECONDS", 0.3)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "sluggish.py").write_text("import time; time.sleep(0.6)")

    def slow_at_first(parent, item):
        importlib.import_module("sluggish")
        return climb(parent, item)

    assert segedu.check("find-root", slow_at_first)


@pytest.mark.parametrize("function", [compiled_climb, lambda parent, item: compiled_climb(parent, item)])
def test_compiled_functions_pass(function):
    assert segedu.check("find-root", function)


def test_a_compiled_function_is_judged_by_what_the_compiled_code_does():
    def total(values):
        result = 0.0  # float32 after one addition in NumPy, but float64 throughout in numba
        for value in values:
            result += value
        return result

    assert segedu.check("ordered-sum", total)
    assert segedu.check("ordered-sum", numba.njit(total)).mistakes == ["float64-total"]


def test_compiled_code_is_not_let_past_the_end_of_an_array():
    feedback = segedu.check("find-root", numba.njit(lambda parent, item: parent[item + 10**9]))
    assert "IndexError" in str(feedback)


def test_assign_loops_must_compile_and_build_no_table():
    def table(points, centers):
        distances = np.zeros((len(points), len(centers)))
        for i, j, d in np.ndindex(len(points), len(centers), points.shape[1]):
            distances[i, j] += (points[i, d] - centers[j, d]) ** 2
        return np.array([row.argmin() for row in distances])

    def uncompilable(points, centers):
        return [np.linalg.norm(centers - point, axis=1).argmin() for point in points]

    assert segedu.check("assign", table)
    assert "builds an N×K table" in str(segedu.check("assign-loops", table))
    assert "numba compiles loops" in str(segedu.check("assign-loops", uncompilable))


def test_only_the_prints_for_the_input_shown_are_shown(capsys):
    def noisy(parent, item):
        print("looking at", parent)
        return climb(parent, item)

    assert segedu.check("find-root", noisy)
    feedback = segedu.check("path-compression", noisy)
    assert re.findall("looking at .*", capsys.readouterr().out) == [
        f"looking at {feedback.arguments['parent']}"
    ]


def test_the_input_is_small_can_be_pasted_and_is_always_the_same():
    def last_wins(points, centers):
        return [max(range(len(centers)), key=lambda j: (-((p - centers[j]) ** 2).sum(), j)) for p in points]

    feedback = segedu.check("assign", last_wins)
    space = {"np": np}
    exec("if True:\n" + str(feedback).split("\n\n")[1].partition("\n")[2], space)
    assert (space["points"].shape, space["centers"].shape) == ((1, 1), (2, 1))
    assert last_wins(space["points"], space["centers"]) == [1]
    with np.printoptions(precision=1, legacy="1.13"):
        assert str(segedu.check("assign", last_wins)) == str(feedback)


@pytest.mark.parametrize(
    "junk", ["text", [[1], [1, 2]], {}, np.nan, [], 1j, [None], object(), np.ones((30, 30))]
)
@pytest.mark.parametrize(
    "name", ["inertia", "lloyd", "window", "grid-edges", "region-borders", "segment-graph"]
)
def test_any_returned_value_gets_a_verdict(name, junk):
    feedback = segedu.check(name, lambda *args: junk)
    assert feedback.verdict == "wrong"
    assert feedback.problem


def test_a_union_that_makes_a_loop_is_told_so():
    def tangle(parent, sizes, a, b):
        parent[0], parent[1] = 1, 0

    assert "leads to no root" in str(segedu.check("union-by-size", tangle))


def test_hints_come_in_stages():
    texts = [str(segedu.check("find-root", dots, hint=hint)) for hint in (1, 2, 3, 9)]
    assert [len(re.findall(r"Hint \d", text)) for text in texts] == [1, 2, 3, 3]
    assert ["solutions/05-union-find.py" in text for text in texts] == [False, False, True, True]


def test_bad_arguments_name_the_fix():
    with pytest.raises(ValueError, match="did you mean 'lloyd'"):
        segedu.check("loyd", climb)
    with pytest.raises(ValueError, match="'union-by-size'"):
        segedu.check("union", climb)
    with pytest.raises(ValueError, match="choose from rgb-distance"):
        segedu.check("zzz", climb)
    with pytest.raises(TypeError, match="comes first"):
        segedu.check(climb, "find-root")
    with pytest.raises(TypeError, match="no brackets"):
        segedu.check("find-root", 3)
    with pytest.raises(ValueError, match="hint"):
        segedu.check("find-root", climb, hint=-1)


def test_the_manual_shows_what_check_prints(capsys):
    manual = (Path(__file__).parents[2] / "tutorial/exercises.md").read_text("utf-8")
    code, output = re.findall(r"```\w+\n(.*?)```", manual, re.DOTALL)[:2]
    exec(code, {"segedu": segedu})
    assert capsys.readouterr().out == output
