"""k-means, on an image's colors or on plain points."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from segedu.clustering.reference import State, assign, lloyd, update
from segedu.display import colors
from segedu.display.film import Film, Frame, check_work, chosen_states
from segedu.display.listing import Line, calling_line, first_line
from segedu.display.marks import MUTED, Lines, Mark, Panel, Regions
from segedu.display.panels import charts, pictures
from segedu.display.panels.colorplane import ColorPlane, in_plane_units
from segedu.images import Raster
from segedu.runtime.backends import Plan
from segedu.segmentation.reference import OUTSIDE
from segedu.tracing.formulas import counted, figure_of

MAX_POINTS, MAX_COORDINATES = 100_000, 16
MOST_SPOKES, MOST_TRAILS = 200, 1000
LINES = {"assign": calling_line(lloyd, assign), "update": calling_line(lloyd, update)}


class Move(NamedTuple):
    """What a picture needs of a state. Before the first assignment there are no labels."""

    phase: str
    caption: str
    line: Line
    labels: np.ndarray | None
    centers: np.ndarray
    cost: charts.Cost | None


def lloyd_moves(plan: Plan, n_labels: int, max_steps: int | None, noun: str, notes: list[str]) -> list[Move]:
    moves = []
    for before, state in chosen_states(plan, n_labels, max_steps, notes):
        if before is None:
            caption = f"Start with {counted(len(state.centers), 'center')}; no {noun} belongs to one yet."
            moves.append(Move("start", caption, first_line(lloyd.__code__), None, state.centers, None))
        cost = charts.Cost.of(state)
        caption = f"Round {state.iteration}, {state.phase}: {lloyd_news(before, state, cost.value, noun)}"
        caption += ", and max_iter stops the run." if 2 * cost.round - 1 == plan.most_steps else "."
        labels = state.labels.astype(np.int16)
        moves.append(Move(state.phase, caption, LINES[state.phase], labels, state.centers, cost))
    return moves


def lloyd_news(before: State | None, state: State, cost: float, noun: str) -> str:
    everyone = counted(len(state.labels), noun)
    if before is None:
        return f"each of {everyone} went to its nearest center, at a cost of {figure_of(cost)}"
    old, new = figure_of(before.inertia), figure_of(cost)
    fall = f"the cost stayed near {new}" if old == new else f"the cost fell from {old} to {new}"
    if state.phase == "assign":
        if n_changed := np.count_nonzero(state.labels != before.labels):
            return f"{n_changed:,} of {everyone} changed to a nearer center, and {fall}"
        return f"no {noun} changed its center, so k-means has converged at a cost of {new}"
    shifts = np.linalg.norm(state.centers - before.centers, axis=1)
    n_lost = np.isnan(state.centers[:, 0]).sum() - np.isnan(before.centers[:, 0]).sum()
    lost = f" ({n_lost} had none and dropped out)" if n_lost else ""
    return (
        f"each center moved to the mean of its {noun}s{lost}, by at most {np.nanmax(shifts):.3g}, and {fall}"
    )


def frames_of(
    moves: list[Move], panels: Callable[[Move, list[Mark]], list[Panel]], places: list[np.ndarray]
) -> list[Frame]:
    """`places` has the centers on the page at each move, and `panels` draws a move given their marks."""
    costs, frames, trails = [move.cost for move in moves if move.cost], [], [np.empty((4, 0))]
    paint = colors.palette(len(places[0]))
    for index, move in enumerate(moves):
        if index and not np.array_equal(places[index - 1], places[index], equal_nan=True):
            trails.append(np.array(charts.trail(places[index - 1], places[index])[:4]))
        path = Lines(*np.concatenate(trails[-MOST_TRAILS // len(paint) :], axis=1))
        row = panels(move, [path, *charts.center_marks(places[index], paint)])
        frames.append(Frame(move.phase, move.caption, [[*row, charts.cost_panel(costs, index)]], move.line))
    return frames


def lloyd_film(plan: Plan, arguments: dict[str, Any], max_steps: int | None) -> Film:
    points, centers, max_iter = plan.args
    if len(points) > MAX_POINTS or points.shape[1] > MAX_COORDINATES:
        raise ValueError(f"a player takes at most {MAX_POINTS:,} points of {MAX_COORDINATES} coordinates")
    check_work(len(points), points.shape[1], len(centers), max_iter)
    notes = ["Only the first two coordinates are drawn, but all count."] if points.shape[1] > 2 else []
    moves, drawn = lloyd_moves(plan, len(points), max_steps, "point", notes), charts.sample_of(len(points))
    if len(drawn) < len(points):
        notes.append(f"{len(drawn):,} of the points are drawn.")
    places, flat = [charts.on_page(move.centers, 1) for move in moves], charts.on_page(points[drawn])
    axes = charts.point_axes("Points and centers", np.concatenate([flat, *places]), points.shape[1])
    paint = colors.palette(len(centers))

    def panels(move: Move, marks: list[Mark]) -> list[Panel]:
        labels = None if move.labels is None else move.labels[drawn]
        return [axes.plus(*cluster_marks(flat, labels, charts.on_page(move.centers, 1), paint), *marks)]

    return Film("k-means", frames_of(moves, panels, places), notes, key_frames=[0, 1, 2, len(moves) - 1])


def cluster_marks(
    points: np.ndarray, labels: np.ndarray | None, centers: np.ndarray, paint: np.ndarray
) -> list[Mark]:
    """The points in their clusters' colors, and if they are few, a spoke from each to its center."""
    if labels is None:
        return [Lines([], [], [], []), charts.point_dots(points, MUTED)]
    few = slice(None) if len(points) <= MOST_SPOKES else slice(0)
    spokes = charts.trail(points[few], centers[labels[few]])._replace(
        color=paint[labels[few]], width=1.2, glide=True
    )
    return [spokes, charts.point_dots(points, paint[labels])]


def kmeans_film(plan: Plan, arguments: dict[str, Any], max_steps: int | None) -> Film:
    image, (pixels, n_clusters, space, *_, max_iter) = arguments["image"], plan.args
    check_work(len(pixels), pixels.shape[1], min(n_clusters, len(pixels)), max_iter)
    notes: list[str] = []
    moves = lloyd_moves(plan, math.prod(image.shape), max_steps, "pixel", notes)
    centers = [in_plane_units(image, move.centers, space) for move in moves]
    plane, paint = ColorPlane.of(image, np.concatenate(centers)), colors.palette(len(centers[0]))
    if len(plane.coordinates) == 2 and pixels.shape[1] > 2:
        shown = f"The plane shows {counted(len(plane.drawn), 'pixel')}"
        notes.append(f"{shown}; {off_the_plane(image, space)}, so clusters overlap in it.")
    painted = pictures.image_panel(
        "Each pixel in its center's color", image.shape, *pictures.backdrop(image.mask)
    )

    def panels(move: Move, marks: list[Mark]) -> list[Panel]:
        if move.labels is None:
            picture = pictures.image_panel("The image", image.shape, pictures.photo_of(image))
            return [picture, plane.axes.plus(charts.point_dots(plane.points, plane.own_colors), *marks)]
        labels = image.spread(move.labels, OUTSIDE)
        picture = painted.plus(Regions(labels, colors.of(move.centers, space)), *badges(labels, paint))
        dots = charts.point_dots(plane.points, paint[move.labels[plane.drawn]])
        return [picture, plane.axes.plus(dots, *marks)]

    frames = frames_of(moves, panels, [plane.places(each) for each in centers])
    return Film("k-means", frames, notes, 2, [0, 1, 2, len(moves) - 1], 1.2 if len(frames) < 30 else 0.5)


def off_the_plane(image: Raster, space: str) -> str:
    if not image.is_picture:
        return f"all {image.levels.shape[2]} bands count"
    return "L* counts too" if space == "lab" else "distances are measured in RGB"


def badges(labels: np.ndarray, paint: np.ndarray) -> list[Mark]:
    """Each cluster's number, on one of its pixels that has many of its fellows around it."""
    if len(paint) > charts.MOST_NUMBERED:
        return []
    stride = max(1, max(labels.shape) // 40)
    coarse = (
        labels[stride // 2 :: stride, stride // 2 :: stride] if min(labels.shape) > stride else labels[:0]
    )
    places = np.full((len(paint), 2), np.nan)
    if coarse.size:
        around = np.lib.stride_tricks.sliding_window_view(np.pad(coarse, 3, constant_values=-1), (7, 7))
        fellows = (around == coarse[..., None, None]).sum(axis=(2, 3))
        for label in np.setdiff1d(coarse, OUTSIDE):
            row, column = np.unravel_index(np.argmax(fellows * (coarse == label)), coarse.shape)
            places[label] = stride * column + stride // 2, stride * row + stride // 2
    return [mark._replace(glide=False) for mark in charts.center_marks(places, paint)]  # type: ignore[call-arg]
