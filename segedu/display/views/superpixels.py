"""Both SLICs: the whole photo beside a close-up of one center."""

import itertools
from typing import Any, NamedTuple

import numpy as np

from segedu.display import colors
from segedu.display.film import Film, Frame, Probe, check_work, chosen_states, evenly
from segedu.display.listing import Line, calling_line, next_return, working_line
from segedu.display.marks import (
    BLACK,
    CYAN,
    NONE,
    WHITE,
    YELLOW,
    Boxes,
    Dots,
    Mark,
    Panel,
    Photo,
    Regions,
    Texts,
)
from segedu.display.panels import charts, pictures
from segedu.display.views.clustering import lloyd_moves
from segedu.images import Pixels
from segedu.runtime.backends import Plan
from segedu.superpixels import reference
from segedu.superpixels.connectivity import reference as connectivity
from segedu.superpixels.grid import grid_spacing
from segedu.superpixels.reference import COLOR, POSITION, State
from segedu.tracing.formulas import counted

WORK = {"seed": "middles", "connect": "enforce_connectivity"}  # the other phases are named after their calls


class Shot(NamedTuple):
    phase: str
    caption: str
    line: Line
    labels: np.ndarray | None  # H×W
    positions: np.ndarray  # n×2: row and column
    probe: Probe | None = None
    strays: np.ndarray | None = None  # H×W bool


def slic_film(plan: Plan, arguments: dict[str, Any], max_steps: int | None) -> Film:
    pixels, n, _, max_iter, adaptive, _ = plan.args
    check_work(pixels.size // 3, n, max_iter, windowed=True)
    notes: list[str] = []
    shots = []
    for before, state, frame in chosen_states(plan, max_steps, notes):
        line = working_line(frame, WORK.get(state.phase, state.phase))
        if state.phase == "connect":
            shots += connecting(before, state, frame.f_locals["seeds"])
        else:
            probe = Probe(state.centers, 1 / state.color_spread, state.spacing**-2, state.spacing)
            labels = state.labels.astype(np.int16)
            shots.append(
                Shot(
                    state.phase, slic_caption(before, state), line, labels, state.centers[:, POSITION], probe
                )
            )
    frames = frames_of(pixels, shots, state.spacing, colors.from_lab(state.centers[:, COLOR]), windowed=True)
    strays = [index for index, shot in enumerate(shots) if shot.phase == "strays"] or [len(shots) - 1]
    key_frames = [0, min(2, len(shots) - 1), *strays, len(shots)]
    return Film("SLICO" if adaptive else "SLIC", frames, notes, 2, key_frames, 1.0)


def slic_caption(before: State, state: State) -> str:
    n, side = len(state.centers), 2 * state.spacing
    if state.phase == "seed":
        return f"Lay {counted(n, 'seed')} on a grid, about S = {state.spacing:.1f} pixels apart."
    shifts = np.linalg.norm((state.centers - before.centers)[:, POSITION], axis=1)
    if state.phase == "nudge":
        nudged = f"{np.count_nonzero(shifts):,} of {counted(n, 'seed')}"
        return f"Nudge: {nudged} stepped to a flatter pixel next door, away from edges."
    opening = f"Round {state.iteration}, {state.phase}:"
    if state.phase == "update":
        moves = f"by {shifts.mean():.2f} pixels on average and {shifts.max():.2f} at most"
        return f"{opening} each center moved to the mean of its pixels, {moves}."
    changed = counted(np.count_nonzero(state.labels != before.labels), "pixel")
    search = f"each center searched its window, 2S = {side:.1f} pixels wide"
    return f"{opening} {search}, and {changed} changed to a nearer center."


def connecting(before: State, state: State, seeds: np.ndarray) -> list[Shot]:
    """The one "connect" state, slowed down into the three stages of `enforce_connectivity`."""
    labels = before.labels.copy()
    labels[tuple(seeds.T)] = np.arange(len(seeds))
    pieces = connectivity.find_pieces(labels)
    is_stray = connectivity.keep_largest(pieces, labels) == connectivity.STRAY
    strays, n = is_stray[pieces], len(seeds)
    lost = f"{counted(is_stray.sum(), 'stray piece')} of {counted(strays.sum(), 'pixel')} in all"
    stages = [
        (
            "pieces",
            "find_pieces",
            f"the pixels of {counted(n, 'center')} lie in {counted(len(is_stray), 'separate piece')}",
        ),
        ("strays", "keep_largest", f"each center keeps its largest piece, which leaves {lost}"),
        (
            "connect",
            "adopt_strays",
            f"each stray joined the neighbor nearest in color, leaving {counted(n, 'whole superpixel')}",
        ),
    ]
    return [
        Shot(
            phase,
            f"Connect: {news}.",
            calling_line(connectivity.enforce_connectivity, work),
            (state.labels if phase == "connect" else labels).astype(np.int16),
            (state if phase == "connect" else before).centers[:, POSITION],
            strays=strays if phase == "strays" else None,
        )
        for phase, work, news in stages
    ]


def global_film(plan: Plan, arguments: dict[str, Any], max_steps: int | None) -> Film:
    values, ratio, n, max_iter = plan.args
    height, width, channels = values.shape
    check_work(height * width, n, max_iter)
    notes = [f"Color is multiplied by {ratio:.3g}, and every center is compared with every pixel."]
    shots = []
    for move in lloyd_moves(plan, max_steps, "pixel", notes):
        positions, color = (
            move.centers[:, 1::-1] - 1,
            np.pad(move.centers[:, 2:] / ratio, ((0, 0), (0, 3 - channels))),
        )
        is_alive = ~np.isnan(positions[:, 0])  # the readout skips a center of weight 0
        probe = Probe(
            np.nan_to_num(np.hstack([positions, color])), is_alive * ratio**2, 1, None, channels == 1
        )
        labels = None if move.labels is None else move.labels.reshape(height, width)
        shots.append(Shot(move.phase, move.caption, move.line, labels, positions, probe))
    fill = colors.from_lab(color) if channels == 3 else colors.packed(255 * color[:, [0, 0, 0]])
    frames = frames_of(arguments["image"], shots, grid_spacing(height, width, n), fill, windowed=False)
    return Film("Global SLIC", frames, notes, 2, [0, 1, len(shots) - 1, len(shots)], 1.0)


def frames_of(
    pixels: Pixels, shots: list[Shot], spacing: float, fill: np.ndarray, *, windowed: bool
) -> list[Frame]:
    photo, focus = pictures.photo_of(pixels), lively_center(shots, pixels.shape, spacing)
    focus_y, focus_x = (shots[0].positions[focus] + shots[-1].positions[focus]) / 2
    whole = pictures.image_panel("Superpixels and centers", pixels.shape)
    fine = min(1, max(0.55, spacing * whole.width / pixels.shape[1] / 36))  # thinner lines for small cells
    frames, path = [], [shots[0].positions]

    def row(marks: list[Mark], zoomed: list[Mark]) -> list[Panel]:
        title = f"Close-up of center {focus}"
        return [
            whole.plus(*marks),
            pictures.close_up(whole.plus(*zoomed), title, focus_x, focus_y, 1.6 * spacing),
        ]

    for shot in shots:
        if not np.array_equal(shot.positions, path[-1], equal_nan=True):
            path.append(shot.positions)
        window = spacing if windowed and shot.phase == "assign" else None
        panels = row(*(shot_marks(photo, shot, path, focus, window, weight) for weight in (fine, 1.6)))
        if shot.phase == "nudge":
            panels[1] = nudge_panel(panels[1], pixels, path[0][focus], shot.positions[focus], focus)
        frames.append(Frame(shot.phase, shot.caption, [panels], shot.line, probe=shot.probe))
    last = shots[-1]
    assert last.labels is not None
    panels = row([Regions(last.labels, fill)], [Regions(last.labels, fill, WHITE, 1)])
    panels[0] = panels[0].titled("Each superpixel in its mean color")
    in_loop = [shot.line for shot in shots if shot.line.code is shots[0].line.code]
    n_left = len(np.unique(last.labels))
    caption = f"Done: {counted(n_left, 'superpixel')} in place of {counted(last.labels.size, 'pixel')}."
    return [*frames, Frame("done", caption, [panels], next_return(in_loop[-1]))]


def lively_center(shots: list[Shot], shape: tuple[int, ...], spacing: float) -> int:
    """The center that travels farthest, preferring one that is nudged and is well inside the image."""
    start, end = shots[0].positions, shots[-1].positions
    is_inside = ((start > spacing) & (start < np.array(shape[:2]) - spacing)).all(axis=1)
    is_nudged = (shots[1].positions != start).any(axis=1)
    travel = np.nan_to_num(np.linalg.norm(end - start, axis=1), nan=-1)
    return int(np.lexsort([travel, is_nudged, is_inside & (travel < 2 * spacing), travel >= 0])[-1])


def shot_marks(
    photo: Photo, shot: Shot, path: list[np.ndarray], focus: int, reach: float | None, weight: float
) -> list[Mark]:
    marks: list[Mark] = [photo]
    if shot.labels is not None:
        marks.append(Regions(shot.labels, NONE, YELLOW, weight))
    if shot.strays is not None:
        marks.append(Regions(shot.strays.astype(np.int8), [NONE, CYAN], CYAN, weight))
    alive = np.flatnonzero(~np.isnan(shot.positions[:, 0]))
    y, x = shot.positions[alive].T
    for a, b in itertools.pairwise(shortened(path)):
        marks.append(charts.trail(a[:, ::-1], b[:, ::-1], WHITE, 1.4 * weight))
    radius, fill = np.where(alive == focus, 4.2, 2.8), np.where(alive == focus, CYAN, WHITE)
    marks.append(Dots(x, y, weight * radius, fill, BLACK, weight, glide=True))
    if reach is not None:
        rows, columns = reference.window(shot.positions[focus], reach)
        corners = columns.start - 0.5, rows.start - 0.5, columns.stop - 0.5, rows.stop - 0.5
        marks += [Boxes(*corners, NONE, BLACK, 4.5), Boxes(*corners, NONE, CYAN, 2.5)]
    return marks


def shortened(path: list[np.ndarray]) -> list[np.ndarray]:
    """A long run's trails skip some stops, so that a step's size does not grow with its number."""
    return [path[index] for index in evenly(len(path), 13)]


def nudge_panel(like: Panel, pixels: Pixels, old: np.ndarray, new: np.ndarray, focus: int) -> Panel:
    """The gradient at the nine pixels that one seed chooses from."""
    steepness = np.sqrt(reference.gradient(reference.pixel_features(pixels)))
    y, x = old.astype(int)[:, None] + np.mgrid[-1:2, -1:2].reshape(2, -1)
    inside = (y >= 0) & (y < steepness.shape[0]) & (x >= 0) & (x < steepness.shape[1])
    y, x = y[inside], x[inside]
    fill = colors.packed(pictures.photo_of(pixels).pixels[y, x])
    marks = (
        Boxes(x - 0.5, y - 0.5, x + 0.5, y + 0.5, fill, WHITE, 1),
        Texts(x, y, [f"{value:.1f}" for value in steepness[y, x]], 24, colors.legible_on(fill)),
        Boxes(new[1] - 0.46, new[0] - 0.46, new[1] + 0.46, new[0] + 0.46, NONE, CYAN, 6),
    )
    bounds = old[1] - 1.5, old[0] - 1.5, old[1] + 1.5, old[0] + 1.5
    return like._replace(title=f"Gradient around seed {focus}", bounds=bounds, marks=marks, decimals=2)
