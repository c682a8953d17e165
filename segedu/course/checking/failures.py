"""What to tell a beginner whose function raised an exception, or had to be stopped."""

import ast
import itertools
import linecache
import re
import traceback

from segedu.mistakes.watching import Endless, is_library

NODES = "If that is a (row, column) pair for a pixel, use its number: row * W + column."
ADVICE = {  # for errors whose own words do not help a beginner
    "truth value of an array": "`if` needs one value. Compare with np.array_equal; choose with np.where.",
    "is not defined": "Check the spelling, and run the cell that defines it.",
    "maximum recursion depth": "It calls itself without end: check the case in which it should stop.",
    "NoneType": "Something is None here. Does a function that it calls lack a `return`?",
    "slice indices must be integers": "Convert with int(): np.floor and np.ceil return floats.",
    "only integers, slices": "An index must be an integer. Divide with //, or convert with int().",
    "integers or slices, not tuple": f"A list takes one integer as its index. {NODES}",
    "too many indices": f"This array takes fewer indices. {NODES}",
    "dtype=Function(<class 'int'>)": "numba wants a NumPy type here: write dtype=np.int64.",
    "nopython": "numba compiles loops, numbers, arrays and other compiled functions, but not all of NumPy.",
}
CIRCLE = "Its parents lead round in a circle. Join sets with sets.union(p, q), and never set sets.parent."


class Refused(BaseException):
    """It called something that no exercise may. The message is for the student."""


def describe(error: BaseException) -> tuple[str, str]:
    """The verdict, and the problem in words."""
    if isinstance(error, Endless):
        return "endless", _endless(error)
    frames = _theirs(traceback.extract_tb(error.__traceback__))
    where = [place(frame.filename, frame.lineno or 0, frame.name) for frame in frames[-1:]]
    if isinstance(error, Refused):
        return "error", "\n".join([str(error), *where])
    if isinstance(error, NotImplementedError) and frames:
        line, name = frames[-1].lineno, frames[-1].name
        return "not attempted", f"Line {line} of {name} still raises NotImplementedError."
    words = re.sub(r"\x1b\[[0-9;]*m", "", str(error)).strip()  # numba colors its messages
    lines = [line[:200] for line in words.splitlines() if line.strip()][:4]
    lines = [line for line in lines if "candidate implementations" not in line]  # their list is cut off
    advice = [text for sign, text in ADVICE.items() if sign in words]
    return "error", "\n".join(
        [f"It raised {type(error).__name__}: " + "\n  ".join(lines), *where, *advice[:1]]
    )


def place(filename: str, line: int, function: str) -> str:
    return f"  line {line}, in {function}: {linecache.getline(filename, line).strip()}".rstrip(": ")


def _theirs(stack: list[traceback.FrameSummary]) -> list[traceback.FrameSummary]:
    """The student's frames. A comprehension takes the name of the function that it is in."""
    frames = [each for each in stack if not is_library(each.filename)]
    for outer, inner in itertools.pairwise(frames):
        if inner.name.endswith(("comp>", "expr>")):
            inner.name = outer.name
    return frames


def _endless(error: Endless) -> str:
    frames, last = _theirs(error.stack), error.stack[-1]
    if not frames:
        return "It was stopped on this input."
    frame = frames[-1]
    if frame is not last:
        is_find = last.name == "find" and "unionfind" in last.filename
        lines = [f"It was stopped inside {last.name}, which this line calls:"]
        return "\n".join([*lines, place(frame.filename, frame.lineno or 0, frame.name), *[CIRCLE] * is_find])
    loop = _loop_around(frame.filename, error.lines)
    where = place(frame.filename, loop or min(error.lines), frame.name)
    if error.growing:
        return f"It was stopped because `{error.growing}` keeps growing:\n{where}\nAdd to a new list."
    return f"It was stopped in this loop:\n{where}\nDoes each round bring its end any nearer?"


def _loop_around(filename: str, lines: tuple[int, ...]) -> int | None:
    """The first line of the innermost loop that holds all these lines."""
    try:
        nodes = ast.walk(ast.parse("".join(linecache.getlines(filename))))
    except SyntaxError:
        return None
    loops = [node for node in nodes if isinstance(node, ast.For | ast.While)]
    around = [loop for loop in loops if loop.lineno <= min(lines) and max(lines) <= (loop.end_lineno or 0)]
    return max((loop.lineno for loop in around), default=None)
