"""Where a stage first differs, in terms of pixels and edges."""

from typing import NamedTuple

import numpy as np

from segedu.conformance.cases import Case
from segedu.conformance.grading import Difference, Grade, are_labels
from segedu.conformance.protocol import spelled
from segedu.conformance.stages import expected
from segedu.evaluation.partitions import first_regrouped

ENDS = {"edge": "edges", "sorted edge": "order", "merge": "merges", "small merge": "small_merges"}


class Location(NamedTuple):
    stage: str
    index: int  # type: ignore[assignment]  # among the stage's numbers, from 0
    where: str
    pixels: list[tuple[int, int]]  # the row and column of the pixel, or of the edge's two ends
    expected: str
    actual: str
    note: str


def locate(case: Case, difference: Difference) -> Location:
    stage, wanted, got = difference.stage, difference.wanted, difference.got
    index, n_columns, note = int(difference.differs.argmax()), wanted.shape[1], ""
    if difference.grade > Grade.RENUMBERED and are_labels(wanted, got, stage):
        index, witness, together = first_regrouped(wanted, got)
        if wanted.flat[index] == got[index]:  # then it is the other of the two whose number differs
            index, witness = witness, index
        joins, parts = ("reference", "port") if together else ("port", "reference")
        note = f"The {joins} puts it with {_named(case, witness, stage.row)}, and the {parts} does not."
    elif wanted.size != got.size:
        note = f"The stage's COUNT is {wanted.size} in the reference, and {got.size} in the port."
    row, column = divmod(index, n_columns)
    where, pixels = f"{stage.row} {row}" if stage.row else "its only number", []
    sides = [
        [spelled(value, stage.kind) for value in side[index : index + 1]] for side in (wanted.ravel(), got)
    ]
    if stage.row == "pixel" and row < case.size:
        where, pixels = _named(case, row, "pixel"), [divmod(row, case.shape[1])]
    elif stage.row == "union" and row < len(unions := case.arguments["unions"]):
        where = "union {}, which is union({}, {})".format(row, *unions[row])
    elif stage.row in ENDS:
        ends = expected(case)[ENDS[stage.row]][row : row + 1].ravel()
        if n_columns == 2:
            theirs = got[2 * row : 2 * row + 2]
            sides = [[_edge(case, pair)] if len(pair) == 2 else [] for pair in (ends, theirs)]
            ends = ends if len(ends) else theirs
        elif len(ends):
            where += f", which is the edge {_edge(case, ends)}"
        pixels = [divmod(int(end), case.shape[1]) for end in ends if 0 <= end < case.size]
    if n_columns > 1 and stage.row not in ENDS:
        where += f", {stage.column(case, column)}"
    reference, port = (side[0] if side else "nothing" for side in sides)
    return Location(stage.name, index, where, pixels, reference, port, note)


def _named(case: Case, number: int, noun: str) -> str:
    place = " (row {}, column {})".format(*divmod(number, case.shape[1])) if noun == "pixel" else ""
    return f"{noun} {number}{place}"


def _edge(case: Case, ends: np.ndarray) -> str:
    """With its weight, if the reference has this edge."""
    answer, words = expected(case), " ".join(map(spelled, ends))
    if not (found := (answer["edges"] == ends).all(axis=1)).any():
        return f"{words}, which is not an edge"
    p, q = (divmod(int(end), case.shape[1]) for end in ends)
    return f"{words}, from {p} to {q}, of weight {spelled(answer['weights'][found][0, 0], 'float32')}"
