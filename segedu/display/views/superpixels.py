"""Both SLICs: the whole photo beside a close-up of one center."""

import itertools
from typing import Any, NamedTuple

import numpy as np

from segedu.display import colors
from segedu.display.film import Film, Frame, Probe, Sampler, check_work, chosen_states, evenly
from segedu.display.listing import Line, calling_line, next_return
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
from segedu.images import Raster
from segedu.runtime.backends import Plan
from segedu.segmentation.reference import OUTSIDE
from segedu.superpixels import reference
from segedu.superpixels.connectivity import reference as connectivity
from segedu.superpixels.grid import spacing_for
from segedu.superpixels.reference import COLOR, POSITION, State
from segedu.tracing.formulas import counted

MOST_PROBED = 1_000_000  # pixels times bands, that a page may carry for its readout
LINES = {
    "seed": calling_line(reference.slic, reference.cells_and_middles),
    "nudge": calling_line(reference.slic, reference.nudge),
    "assign": calling_line(reference.slic, reference.assign),
    "update": calling_line(reference.slic, reference.update),
    "pieces": calling_line(connectivity.pieces_and_owners, connectivity.find_pieces),
    "strays": calling_line(connectivity.pieces_and_owners, connectivity.keep_largest),
    "connect": calling_line(connectivity.enforce_connectivity, connectivity.adopt_strays),
}


class Shot(NamedTuple):
    phase: str
    caption: str
    line: Line
    labels: np.ndarray | None  # H×W
    positions: np.ndarray  # n×2: row and column
    probe: Probe | None = None
    strays: np.ndarray | None = None  # H×W bool


def slic_film(plan: Plan, arguments: dict[str, Any], max_steps: int | None) -> Film:
    image, _, _, max_iter, adaptive, _ = plan.args
    nudged = next(state for state in plan.steps() if state.phase == "nudge")
    seeds, space = nudged.centers[:, POSITION].astype(int), image.space("lab")
    check_work(nudged.labels.size, image.levels.shape[2], len(seeds), max_iter, windowed=True)
    notes: list[str] = []
    shots, pixels = [], sampler(image, nudged.features[..., COLOR], space, notes)
    for before, state in chosen_states(plan, nudged.labels.size, max_steps, notes):
        if state.phase == "connect":
            shots += connecting(before, state, seeds)
            continue
        probe = pixels and Probe(
            state.centers, 1 / state.color_spread, state.spacing**-2, state.spacing, pixels
        )
        caption, labels = slic_caption(before, state), state.labels.astype(np.int16)
        shots.append(
            Shot(state.phase, caption, LINES[state.phase], labels, state.centers[:, POSITION], probe)
        )
    frames = frames_of(image, shots, state.spacing, colors.of(state.centers[:, COLOR], space), windowed=True)
    strays = [index for index, shot in enumerate(shots) if shot.phase == "strays"] or [len(shots) - 1]
    key_frames = [0, min(2, len(shots) - 1), *strays, len(shots)]
    return Film("SLICO" if adaptive else "SLIC", frames, notes, 2, key_frames, 1.0)


def sampler(image: Raster, values: np.ndarray, space: str, notes: list[str]) -> Sampler | None:
    """A page works CIELAB out from an 8-bit photo. Any other H×W×C `values` have to travel with it."""
    name, decimals = "color" if image.is_picture else "bands", 4 if space == "gray" else 2
    if space == "lab" and image.levels.dtype == np.uint8:
        return Sampler(name, image.mask, None, decimals)
    if values.size > MOST_PROBED:
        notes.append(f"The pointer's readout needs max_pixels={MOST_PROBED // values.shape[2]} or fewer.")
        return None
    return Sampler(name, image.mask, np.nan_to_num(np.moveaxis(values, 2, 0)).round(decimals), decimals)


def slic_caption(before: State, state: State) -> str:
    n, side = len(state.centers), 2 * state.spacing
    if state.phase == "seed":
        where = "inside the mask" if OUTSIDE in state.labels else "on a grid"
        return f"Lay {counted(n, 'seed')} {where}, about S = {state.spacing:.1f} pixels apart."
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
    pieces, owner = connectivity.pieces_and_owners(before.labels, seeds)
    is_stray, n = owner == connectivity.STRAY, len(seeds)
    strays = is_stray[pieces] & (pieces != OUTSIDE)
    lost = f"{counted(is_stray.sum(), 'stray piece')} of {counted(strays.sum(), 'pixel')} in all"
    whole = counted(n, "whole superpixel")
    stages = {
        "pieces": f"the pixels of {counted(n, 'center')} lie in {counted(len(owner), 'separate piece')}",
        "strays": f"each center keeps its largest piece, which leaves {lost}",
        "connect": f"each stray joined the neighbor most like it, leaving {whole}",
    }
    return [
        Shot(
            phase,
            f"Connect: {news}.",
            LINES[phase],
            (state.labels if phase == "connect" else labels).astype(np.int16),
            (state if phase == "connect" else before).centers[:, POSITION],
            strays=strays if phase == "strays" else None,
        )
        for phase, news in stages.items()
    ]


def global_film(plan: Plan, arguments: dict[str, Any], max_steps: int | None) -> Film:
    image, (values, ratio, n, max_iter) = arguments["image"], plan.args
    check_work(image.n_inside, values.shape[2], n, max_iter)
    space = "gray" if image.is_picture and values.shape[2] == 1 else image.space("lab")
    scaled = "Color is" if image.is_picture else "Each scaled band is"
    notes = [f"{scaled} multiplied by {ratio:.3g}, and every center is compared with every pixel."]
    shots, pixels = [], sampler(image, values, space, notes)
    for move in lloyd_moves(plan, values[..., 0].size, max_steps, "pixel", notes):
        positions, color = move.centers[:, 1::-1] - 1, move.centers[:, 2:] / ratio
        weights = ~np.isnan(positions[:, 0]) * ratio**2  # the readout skips a center of weight 0
        probe = pixels and Probe(np.nan_to_num(np.hstack([positions, color])), weights, 1, None, pixels)
        labels = None if move.labels is None else image.spread(move.labels, OUTSIDE)
        shots.append(Shot(move.phase, move.caption, move.line, labels, positions, probe))
    frames = frames_of(image, shots, spacing_for(image, n), colors.of(color, space), windowed=False)
    return Film("Global SLIC", frames, notes, 2, [0, 1, len(shots) - 1, len(shots)], 1.0)


def frames_of(
    image: Raster, shots: list[Shot], spacing: float, fill: np.ndarray, *, windowed: bool
) -> list[Frame]:
    photo, focus = pictures.photo_of(image), lively_center(shots, image.shape, spacing)
    focus_y, focus_x = (shots[0].positions[focus] + shots[-1].positions[focus]) / 2
    whole = pictures.image_panel("Superpixels and centers", image.shape)
    fine = min(1, max(0.55, spacing * whole.width / image.shape[1] / 36))  # thinner lines for small cells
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
            panels[1] = nudge_panel(panels[1], image, path[0][focus], shot.positions[focus], focus)
        frames.append(Frame(shot.phase, shot.caption, [panels], shot.line, probe=shot.probe))
    last = shots[-1]
    assert last.labels is not None
    backdrop = pictures.backdrop(image.mask)
    panels = row([*backdrop, Regions(last.labels, fill)], [*backdrop, Regions(last.labels, fill, WHITE, 1)])
    panels[0] = panels[0].titled("Each superpixel in its mean color")
    in_loop = [shot.line for shot in shots if shot.line.code is shots[0].line.code]
    n_left = len(np.unique(image.inside(last.labels)))
    caption = f"Done: {counted(n_left, 'superpixel')} in place of {counted(image.n_inside, 'pixel')}."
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


def nudge_panel(like: Panel, image: Raster, old: np.ndarray, new: np.ndarray, focus: int) -> Panel:
    """The gradient at the nine pixels that one seed chooses from."""
    steepness = np.sqrt(reference.gradient(reference.pixel_features(image)))
    y, x = old.astype(int)[:, None] + np.mgrid[-1:2, -1:2].reshape(2, -1)
    inside = (y >= 0) & (y < steepness.shape[0]) & (x >= 0) & (x < steepness.shape[1])
    y, x = y[inside], x[inside]
    is_outside = np.zeros(image.shape, bool)
    is_outside[y, x] = np.isnan(steepness[y, x])
    y, x = y[~is_outside[y, x]], x[~is_outside[y, x]]
    fill = colors.packed(pictures.photo_of(image).pixels[y, x])
    marks = (
        pictures.checkered_cells(is_outside),
        Boxes(x - 0.5, y - 0.5, x + 0.5, y + 0.5, fill, WHITE, 1),
        Texts(x, y, [f"{value:.1f}" for value in steepness[y, x]], 24, colors.legible_on(fill)),
        Boxes(new[1] - 0.46, new[0] - 0.46, new[1] + 0.46, new[0] + 0.46, NONE, CYAN, 6),
    )
    bounds = old[1] - 1.5, old[0] - 1.5, old[1] + 1.5, old[0] + 1.5
    return like._replace(title=f"Gradient around seed {focus}", bounds=bounds, marks=marks, decimals=2)
