"""The kinds of answer: how to read each from whatever a student returned, and when two are the same."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from segedu.evaluation.partitions import first_regrouped
from segedu.mistakes.shrinking import Arguments
from segedu.segmentation.reference import renumber

Answer = dict[str, np.ndarray]
Pick = Callable[[Any, Arguments], Any]  # finds a part in what was returned, or in the arguments afterward
Form = Callable[[Any], str]  # says what is amiss with how a right answer is held, if anything


class Unreadable(Exception):
    """The answer is not even of the right sort. The message says so to the student."""


@dataclass(frozen=True)
class Numbers:
    """A number or an array. The default tolerance leaves room for float32."""

    absolute: float = 1e-4
    relative: float = 1e-4

    def read(self, value: Any, name: str) -> np.ndarray:
        try:
            array = np.array(value)
            if array.dtype.kind == "O" and None not in array:  # Python's numbers, or fractions
                array = array.astype(np.float64)
        except (ValueError, TypeError):
            raise Unreadable(f"The {name} cannot be read as an array: it is {value!r:.80}") from None
        if array.dtype.kind not in "biuf":
            raise Unreadable(f"The {name} should hold only real numbers: it is {value!r:.80}")
        return array

    def compare(self, expected: np.ndarray, actual: np.ndarray, name: str) -> str:
        if expected.ndim == 0 and actual.size == 1:
            actual = actual.reshape(())
        if expected.shape != actual.shape:
            return f"Expected {_described(expected)} as the {name}, but yours is {_described(actual)}."
        return self.compare_values(expected, actual, name)

    def compare_values(self, expected: np.ndarray, actual: np.ndarray, name: str) -> str:
        pair = actual.astype(np.float64), expected.astype(np.float64)
        wrong = ~np.isclose(*pair, self.relative, self.absolute, equal_nan=True)
        if not wrong.any():
            return ""
        at = np.unravel_index(wrong.argmax(), wrong.shape)
        place = f"At {_index(at)}, the" if at else "The"
        return f"{place} {name} should be {self.spell(expected[at])}, not {self.spell(actual[at])}."

    def spell(self, value: Any) -> str:
        if isinstance(value, np.bool_ | np.integer):
            return str(value)
        return f"{value + 0.0:.6g}" if self.relative else repr(float(value))


NUMBERS, EXACT = Numbers(), Numbers(0, 0)


class Indices(Numbers):
    """Numbers to slice with, which floats will not do."""

    def read(self, value: Any, name: str) -> np.ndarray:
        array = super().read(value, name)
        if array.dtype.kind == "f":
            raise Unreadable(f"A slice needs integers: convert {array.tolist()!r:.80} with int().")
        return array


class Partition(Numbers):
    """Labels whose numbers mean nothing. They are shown numbered by first appearance."""

    def read(self, value: Any, name: str) -> np.ndarray:
        array = super().read(value, name)
        if not (np.isfinite(array) & (array == np.rint(array))).all():
            raise Unreadable(f"Labels are whole numbers: these are {array.tolist()!r:.80}")
        return renumber(array)[0]

    def compare_values(self, expected: np.ndarray, actual: np.ndarray, name: str) -> str:
        if np.array_equal(expected, actual):
            return ""
        later, earlier, together = first_regrouped(expected, actual)
        pair = " and ".join(_index(np.unravel_index(i, expected.shape)) for i in (earlier, later))
        return f"The labels at {pair} should {'be equal' if together else 'differ'}. (Yours are renumbered.)"


class Shown(Numbers):
    """Something that helps to see what went wrong, but has many right values."""

    def compare(self, expected: np.ndarray, actual: np.ndarray, name: str) -> str:
        return ""


class Links(Numbers):
    """Rows of two nodes and a number, in any order."""

    def read(self, value: Any, name: str) -> np.ndarray:
        value = list(value) if isinstance(value, set) else value
        first = value[0] if isinstance(value, list | tuple) and value else None
        if isinstance(first, list | tuple) and first and isinstance(first[0], list | tuple | np.ndarray):
            raise Unreadable(
                f"A node is one number, not a pair: yours start with {first!r:.60}\n"
                "Pixel (row, column) is node row * W + column, where W is the width."
            )
        rows = super().read(value, name).astype(np.float64)
        if rows.size and (rows.ndim != 2 or rows.shape[1] != 3):
            raise Unreadable(f"Each of the {name} needs two nodes and a number: yours are {value!r:.80}")
        rows = self.oriented(rows.reshape(-1, 3))
        return rows[np.lexsort(rows.T[::-1])]

    def oriented(self, rows: np.ndarray) -> np.ndarray:
        return np.column_stack([np.sort(rows[:, :2]), rows[:, 2]])

    def compare(self, expected: np.ndarray, actual: np.ndarray, name: str) -> str:
        wanted, got = (Counter(f"({a:g}, {b:g})" for a, b, _ in rows) for rows in (expected, actual))
        for pair in wanted - got:
            return f"{pair} is missing from the {name}."
        for pair in got - wanted:
            return f"{pair} " + ("is listed more than once." if pair in wanted else "should not be there.")
        for right, yours in zip(expected, actual, strict=True):
            if problem := self.compare_values(right[2], yours[2], f"number for ({right[0]:g}, {right[1]:g})"):
                return problem
        return ""


class Borders(Links):
    """A dict from pairs to numbers."""

    def read(self, value: Any, name: str) -> np.ndarray:
        if not isinstance(value, Mapping) or not all(isinstance(key, tuple) for key in value):
            raise Unreadable(f"The {name} should be a dict like {{(0, 1): 3}}: yours are {value!r:.80}")
        return super().read([(*pair, length) for pair, length in value.items()], name)

    def oriented(self, rows: np.ndarray) -> np.ndarray:
        return rows


def any_form(returned: Any) -> str:
    return ""


def array_of(what: str, kinds: str) -> Form:
    """A NumPy array, with one of these kinds of dtype."""

    def form(returned: Any) -> str:
        if not isinstance(returned, np.ndarray):
            return (
                f"it returns a {type(returned).__name__}, and later code needs an array: use np.array(...)."
            )
        if returned.dtype.kind not in kinds:
            return f"its array holds {returned.dtype}, and later code needs {what}s: use .astype({what})."
        return ""

    return form


FLOAT_ARRAY, INT_ARRAY, BOOL_ARRAY = array_of("float", "fiu"), array_of("int", "iu"), array_of("bool", "b")


def whole(returned: Any) -> str:
    """Integers, in any container."""
    fits = np.asarray(returned).dtype.kind in "iu"
    return "" if fits else "later code indexes with them, which takes integers: use int() or .astype(int)."


def one_index(returned: Any) -> str:
    return whole(returned) or ("it returns a list or an array, not one number." if np.ndim(returned) else "")


def result(returned: Any, arguments: Arguments) -> Any:
    if returned is None:
        raise Unreadable("It returned nothing (None). Does every path through it end with `return ...`?")
    return returned


def one_of_two(index: int) -> Pick:
    def pick(returned: Any, arguments: Arguments) -> Any:
        if not isinstance(result(returned, arguments), tuple | list) or len(returned) != 2:
            raise Unreadable(f"It should return two things: it returned {returned!r:.80}")
        return returned[index]

    return pick


def afterward(name: str) -> Pick:
    return lambda returned, arguments: arguments[name]


class Part(NamedTuple):
    """One thing that a solution must get right."""

    name: str
    kind: Numbers = NUMBERS
    pick: Pick = result


LABELS = [Part("labels", Partition())]


def _described(array: np.ndarray) -> str:
    return f"an array of shape {array.shape}" if array.ndim else "one number"


def _index(at: tuple[Any, ...]) -> str:
    return str([int(i) for i in at])
