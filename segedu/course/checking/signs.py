"""Slips that show in the code itself. Their answers vary too much to be recognized, or they only crash."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Collection
from typing import NamedTuple

from segedu.course.checking.failures import place
from segedu.course.checking.interpreting import helpers_of, source_of
from segedu.course.exercises.exercise import Exercise
from segedu.mistakes.sandbox import Function


class Sign(NamedTuple):
    name: str
    summary: str
    fix: str
    where: str = ""


Test = Callable[[ast.AST, Exercise], bool]
SIGNS: dict[str, tuple[Sign, Test]] = {}


def sign(fix: str) -> Callable[[Test], Test]:
    """Add a test of one piece of syntax. Its name and docstring are the sign's name and summary."""

    def add(test: Test) -> Test:
        name = test.__name__.replace("_", "-")
        SIGNS[name] = Sign(name, test.__doc__ or "", fix), test
        return test

    return add


def first_sign(exercise: Exercise, function: Function, skipped: Collection[str] = ()) -> Sign | None:
    helpers = [helper for name, helper in helpers_of(function).items() if name not in skipped]
    for each in map(source_of, [function, *helpers]):
        try:
            lines, start = inspect.getsourcelines(each)
            nodes = list(ast.walk(ast.parse(textwrap.dedent("".join(lines)))))
        except (OSError, TypeError, SyntaxError):  # it has no source, or is part of a line
            continue
        for known, test in SIGNS.values():
            for node in nodes:
                if test(node, exercise):
                    line = start + getattr(node, "lineno", 1) - 1
                    return known._replace(where=place(inspect.getfile(each), line, each.__name__))
    return None


@sign("Write x ** 2.")
def caret_for_power(node: ast.AST, exercise: Exercise) -> bool:
    """In Python, ^ is not a power. It is the exclusive or of the bits."""
    if not isinstance(node, ast.BinOp) or not isinstance(node.op, ast.BitXor):
        return False
    return any(isinstance(part, ast.Constant) for part in ast.walk(node.right))


@sign("Write min(a, b) or max(a, b) for two numbers, and np.minimum or np.maximum for arrays.")
def second_value_as_axis(node: ast.AST, exercise: Exercise) -> bool:
    """np.min(a, b) and np.max(a, b) look only at a, and take b for an axis."""
    match node:
        case ast.Call(
            ast.Attribute(ast.Name("np" | "numpy"), "min" | "max" | "amin" | "amax"), [first, second]
        ):
            is_axis = ast.unparse(second) in ("0", "1", "2", "-1", "axis") and not isinstance(
                first, ast.BinOp
            )
            return not is_axis
    return False


@sign("Give argsort kind='stable', or use Python's sorted.")
def unstable_sort(node: ast.AST, exercise: Exercise) -> bool:
    """By default, NumPy's argsort does not keep equal weights in their order."""
    if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("argsort"):
        ties_matter = any(known.name == "unstable-sort" for known in exercise.mistakes)
        return ties_matter and not any(word in ast.unparse(node) for word in ("stable", "mergesort"))
    return False


@sign("Start from np.inf, which every distance is less than.")
def number_for_infinity(node: ast.AST, exercise: Exercise) -> bool:
    """A large number stands for "nothing yet", but real distances and costs can be larger."""
    match node:
        case ast.Assign(value=ast.Tuple(values)):
            return any(map(_is_large, values))
        case ast.Assign(value=value) | ast.Call(ast.Attribute(attr="full" | "full_like"), [_, value, *_]):
            return _is_large(value)
    return False


def _is_large(node: ast.AST) -> bool:
    match node:
        case ast.Constant(int(value) | float(value)):
            return 999 <= value < 1e13
        case ast.BinOp(ast.Constant(10), ast.Pow(), ast.Constant(int(power))):
            return 3 <= power < 13
        case ast.BinOp(ast.List([value]), ast.Mult(), _) | ast.BinOp(ast.Call(), ast.Mult(), value):
            return _is_large(value)
    return False
