"""Rounds of work that threads share without returning to Python in between.

When a round takes a tenth of a millisecond, handing it out from Python adds a third again. Here
each member of a team claims spans of the round, its own first, and whoever finishes the last span
opens the next round. Nobody waits for a thread that has not started, and nobody waits long: a
member that runs out of patience leaves, and the one that it was waiting for does the rest.
"""

import numpy as np
from numba import types
from numba.extending import intrinsic

from segedu.runtime.fast.compiling import inline
from segedu.runtime.fast.lanes import Code

Board = np.ndarray  # int64 counters that all members see
ROUND, FINISHED, TALLY, OVER, CLAIMS = range(5)  # from CLAIMS on: how many rounds of each span are taken
PATIENCE = 1_000_000  # looks at the board; about a third of a millisecond


def new_board(n_spans: int) -> Board:
    return np.zeros(CLAIMS + n_spans, np.int64)


def _counter(context: Code, builder: Code, signature: Code, args: Code) -> Code:
    return builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])


@intrinsic
def read(_: Code, board: Code, index: Code) -> Code:
    """``board[index]`` as it is now, along with all that was written before it changed."""

    def build(context: Code, builder: Code, signature: Code, args: Code) -> Code:
        return builder.load_atomic(_counter(context, builder, signature, args), "seq_cst", 8)

    return types.int64(board, types.intp), build


def _indivisible(operation: str) -> Code:
    """``f(board, index, value)`` changes one counter in a single step, and returns its old value."""

    def build(context: Code, builder: Code, signature: Code, args: Code) -> Code:
        return builder.atomic_rmw(operation, _counter(context, builder, signature, args), args[2], "seq_cst")

    return intrinsic(lambda _, board, index, value: (types.int64(board, types.intp, types.int64), build))


add, raise_to = _indivisible("add"), _indivisible("max")


@inline
def claim(board: Board, span: int, round_: int) -> bool:
    """True for exactly one of the members that ask."""
    return raise_to(board, CLAIMS + span, round_ + 1) == round_


@inline
def finish(board: Board, round_: int, amount: int) -> bool:
    """Add a span's `amount` to the tally. True if it was the round's last: the caller opens the next."""
    add(board, TALLY, amount)
    return add(board, FINISHED, 1) + 1 == (round_ + 1) * (len(board) - CLAIMS)


@inline
def wait_for_next(board: Board, round_: int) -> bool:
    """Whether the next round opened in time."""
    looks = 0
    while read(board, ROUND) == round_ and looks < PATIENCE:
        looks += 1
    return looks < PATIENCE
