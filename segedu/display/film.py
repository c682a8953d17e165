"""A run of an algorithm, ready to be shown."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from segedu.display.listing import Line
from segedu.display.marks import Panel
from segedu.runtime.backends import Plan

T = TypeVar("T")

USUAL_STEPS, MAX_STEPS = 250, 1000
MAX_LABELS = 30_000_000
MAX_CENTERS, MAX_ROUNDS, MAX_DISTANCES = 2000, 1000, 5 * 10**9


class Sampler(NamedTuple):
    """Where the readout finds the pixel under the pointer."""

    name: str  # of what dc compares
    mask: np.ndarray | None
    colors: np.ndarray | None  # C×H×W; None if they are the CIELAB of the photo on view
    decimals: int  # of the colors sent to a browser


class Probe(NamedTuple):
    """What the pointer's readout needs: D² = color_weight · dc² + space_weight · ds²."""

    centers: np.ndarray  # for each center: row, column, then color or bands
    color_weight: np.ndarray  # for each center
    space_weight: float
    reach: float | None  # half a window's side; None if every center sees every pixel
    pixels: Sampler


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


def step_budget(n_labels: int, wanted: int) -> int:
    """Every step keeps a label for each pixel or point, so a larger input gets fewer steps."""
    return min(wanted, MAX_LABELS // n_labels)


def chosen_states(
    plan: Plan, n_labels: int, max_steps: int | None, notes: list[str]
) -> Iterator[tuple[Any, Any]]:
    """Evenly chosen states, each after the one that came just before it."""
    most = step_budget(n_labels, max_steps or USUAL_STEPS)
    n = plan.most_steps if plan.most_steps <= most else sum(1 for _ in plan.steps())
    chosen = set(spaced(range(n), most, notes))
    pairs = itertools.pairwise(itertools.chain([None], plan.steps()))
    return (pair for index, pair in enumerate(pairs) if index in chosen)


def check_work(n_points: int, n_bands: int, n_centers: int, max_iter: int, *, windowed: bool = False) -> None:
    """Refuse a clustering that the reference would need minutes for."""
    if n_centers > MAX_CENTERS:
        raise ValueError(f"a player can follow at most {MAX_CENTERS:,} centers, not {n_centers:,}")
    if max_iter > MAX_ROUNDS:
        raise ValueError(f"max_iter can be at most {MAX_ROUNDS:,} in a player, not {max_iter:,}")
    limit = MAX_DISTANCES * 3 // max(3, n_bands)
    if (n := n_points * (4 if windowed else n_centers) * max_iter) > limit:
        raise ValueError(
            f"this could take {n:,} distances, and a player's limit is {limit:,}; "
            "use fewer centers, fewer rounds or a smaller image"
        )
