"""A run of an algorithm, ready to be shown."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from segedu.display.listing import Line, running_frame
from segedu.display.marks import Panel
from segedu.runtime.backends import Plan

T = TypeVar("T")

USUAL_STEPS, MAX_STEPS = 250, 1000
MAX_LABELS = 30_000_000
MAX_CENTERS, MAX_ROUNDS, MAX_DISTANCES = 2000, 1000, 5 * 10**9


class Probe(NamedTuple):
    """What the pointer's readout needs: D² = color_weight · dc² + space_weight · ds²."""

    centers: np.ndarray  # n×5: row, column, then color
    color_weight: np.ndarray  # for each center
    space_weight: float
    reach: float | None  # half a window's side; None if every center sees every pixel
    gray: bool = False  # color is the value in 0..1, not CIELAB


class Frame(NamedTuple):
    """One step."""

    phase: str
    caption: str
    rows: list[list[Panel]]  # every frame of a film has panels of the same sizes
    line: Line
    formula: str = ""
    probe: Probe | None = None


@dataclass
class Film:
    title: str
    frames: list[Frame]
    notes: list[str] = field(default_factory=list)  # what was left out, and other things to know
    key_panels: int = 1  # how many of the first row's panels the filmstrip shows
    key_frames: list[int] | None = None  # the filmstrip's steps, if not evenly spaced
    seconds: float = 1.2  # for each step
    rule: str = ""  # what the frames' formulas fill in


def evenly(n: int, most: int) -> list[int]:
    """At most `most` of 0..n-1, with the first and the last."""
    return np.unique(np.rint(np.linspace(0, n - 1, min(n, most)))).astype(int).tolist()


def spaced(steps: Sequence[T], most: int, notes: list[str]) -> list[T]:
    """At most `most` of the steps, with a note if that is not all."""
    if len(steps) > most:
        notes.append(f"Showing {most} evenly chosen of the algorithm's {len(steps):,} steps.")
    return [steps[index] for index in evenly(len(steps), most)]


def step_budget(plan: Plan, wanted: int) -> int:
    """Every step keeps a label for each pixel or point, so a larger input gets fewer steps."""
    return min(wanted, MAX_LABELS // math.prod(plan.args[0].shape[:-1]))


def chosen_states(
    plan: Plan, max_steps: int | None, notes: list[str]
) -> Iterator[tuple[Any, Any, FrameType]]:
    """Up to `most` evenly chosen states, each with the one before it and the frame that yielded it."""
    most = step_budget(plan, max_steps or USUAL_STEPS)
    n = plan.most_steps if plan.most_steps <= most else sum(1 for _ in plan.steps())
    chosen, steps, before = set(spaced(range(n), most, notes)), plan.steps(), None
    for index, state in enumerate(steps):
        if index in chosen:
            yield before, state, running_frame(steps)
        before = state


def check_work(n_points: int, n_centers: int, max_iter: int, *, windowed: bool = False) -> None:
    """Refuse a clustering that the reference would need minutes for."""
    if n_centers > MAX_CENTERS:
        raise ValueError(f"a player can follow at most {MAX_CENTERS:,} centers, not {n_centers:,}")
    if max_iter > MAX_ROUNDS:
        raise ValueError(f"max_iter can be at most {MAX_ROUNDS:,} in a player, not {max_iter:,}")
    if (n := n_points * (4 if windowed else n_centers) * max_iter) > MAX_DISTANCES:
        raise ValueError(
            f"this could take {n:,} distances, and a player's limit is {MAX_DISTANCES:,}; "
            "use fewer centers, fewer rounds or a smaller image"
        )
