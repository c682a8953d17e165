"""Merging regions: the adjacency graph over the photo, beside the dendrogram."""

from typing import Any, NamedTuple

import numpy as np

from segedu.display import colors
from segedu.display.film import Film, Frame, evenly
from segedu.display.listing import Line, calling_line, first_line, last_line
from segedu.display.marks import CYAN, NONE, WHITE, YELLOW, Dots, Mark, Regions
from segedu.display.panels import merging, pictures
from segedu.display.views import graph
from segedu.graph.reference import Step
from segedu.regions import reference, sets
from segedu.regions.hierarchy import Hierarchy, count_merges, roots_after
from segedu.regions.markers import checked_markers, with_markers_joined
from segedu.runtime.backends import Plan
from segedu.segmentation.reference import OUTSIDE, boundaries
from segedu.tracing.formulas import counted, inequality, plain

USUAL_STEPS, FINALE = 100, 15  # the last merges are the large ones, so each of them is shown
RULE = "cost = difference × contrast × size × border"
MERGING = calling_line(reference.merge_cheapest, sets.Regions.merge)
UNMARKED = 0xA5AFBB


class Event(NamedTuple):
    phase: str
    caption: str
    formula: str
    line: Line
    pair: list[int]  # the regions at stake
    n_merges: int  # so far
    height: float


def best_first_events(plan: Plan) -> tuple[list[Event], Hierarchy]:
    events: list[Event] = []
    steps = plan.steps()
    pair = "the cheapest pair that may merge" if plan.args[0].markers.any() else "the cheapest pair"
    while True:
        try:
            merge, number = next(steps), len(events) + 1
        except StopIteration as end:
            return with_joins(events, end.value, plan)
        sizes = f"{counted(merge.sizes[0], 'pixel')}) absorbs region {merge.b} ({merge.sizes[1]:,})"
        left = f"leaving {counted(merge.n_regions, 'region')}"
        caption = f"Merge {number}: region {merge.a} ({sizes}, {pair}, {left}."
        formula = f"{merge.cost:.3g} = " + " × ".join(f"{term:.3g}" for term in merge.terms)
        events.append(Event("merge", caption, formula, MERGING, [merge.a, merge.b], number, merge.height))


def with_joins(events: list[Event], tree: Hierarchy, plan: Plan) -> tuple[list[Event], Hierarchy]:
    """After the reference's merges come those that `merge_regions` adds, between the parts of one marker."""
    regions, cut = plan.args
    whole, line = with_markers_joined(tree, regions.markers), last_line(with_markers_joined.__code__)
    for index in range(len(tree.heights), count_merges(whole, cut, len(regions.sizes))):
        a, b = whole.merges[index].tolist()
        caption = f"Merge {index + 1}: regions {a} and {b} do not touch, but they hold the same marker."
        events.append(Event("merge", caption, "", line, [a, b], index + 1, whole.heights[index]))
    return events, whole


def mint_events(plan: Plan, measure: str) -> tuple[list[Event], Hierarchy]:
    events, merges, heights = [], [], []
    for step in plan.steps():
        if step.verdict == "merge":
            merges.append(step.roots if step.sizes[0] >= step.sizes[1] else step.roots[::-1])
            heights.append(float(step.weight))
        if step.verdict != "same":
            line = graph.LINES[step.verdict]
            formula = f"{inequality(step, plan.args[1])}: {step.verdict}"
            caption, pair, weight = mint_caption(step, measure), list(step.roots), float(step.weight)
            events.append(Event(step.verdict, caption, formula, line, pair, len(merges), weight))
    return events, Hierarchy(np.array(merges, int).reshape(-1, 2), np.array(heights))


def mint_caption(step: Step, measure: str) -> str:
    verdict, mint = "merge" if step.verdict == "merge" else "stay apart", plain(step.mint)
    outcome = f"{'no more' if step.verdict == 'merge' else 'more'} than MInt = {mint}, so they {verdict}"
    border = (
        f"A border between regions {step.roots[0]} and {step.roots[1]} has {measure} = {plain(step.weight)}"
    )
    return f"{border}, {outcome}."


def merging_film(plan: Plan, arguments: dict[str, Any], max_steps: int | None) -> Film:
    image, is_mint = arguments["image"], plan.algorithm is reference.mint
    labels, markers = plan.args[0].labels, plan.args[0].markers
    adjacency = merging.Adjacency.of(labels)
    n = len(adjacency.sizes)
    measure = merging.HIGHEST_COST if not is_mint else "ΔE" if image.is_picture else "distance"
    events, tree = mint_events(plan, measure) if is_mint else best_first_events(plan)
    n_merges = events[-1].n_merges if events else 0
    ending = f"Done: {counted(n, 'region')} became {n - n_merges:,}"
    if n_merges < len(tree.heights):
        ending += f"; with one more merge, the {merging.HIGHEST_COST} would be {tree.heights[n_merges]:.3g}"
    elif not is_mint and n - n_merges > 1:
        ending += "; each border that is left parts two markers" if markers.any() else ", and no two touch"
    borders = counted(len(adjacency.pairs), "shared border")
    start = f"Start: {counted(n, 'region')}, with an edge for each of {borders}."
    shown, notes = chosen(events, max_steps or USUAL_STEPS)
    code, level = plan.algorithm.__code__, float(tree.heights[:n_merges].max(initial=0))
    shown = [Event("start", start, "", first_line(code), [], 0, 0), *shown]
    shown.append(Event("done", f"{ending}.", "", last_line(code), [], n_merges, level))

    history = [roots_after(tree.merges[: event.n_merges], n) for event in shown]
    lifetimes = np.sum([roots == np.arange(n) for roots in history], axis=0)
    paint = colors.map_colors(lifetimes, (tuple(roots[adjacency.pairs].T) for roots in history))
    reach = max(event.height for event in shown)
    dendrogram = merging.Dendrogram.of(n, tree.merges, tree.heights, measure, reach=reach)
    if is_mint:
        whole = "the image" if image.mask is None else "the mask"
        notes.append(
            f"Sizes are in pixels, so k is multiplied by 1% of {whole}, which gives {plan.args[1]:g}."
        )
    photo = pictures.image_panel("Regions and their adjacency graph", image.shape, pictures.photo_of(image))
    frames, strokes = [], list[Mark]()
    if markers.any():
        notes.append("A region has its marker's color, and different markers are never joined.")
        strokes = stroke_marks(checked_markers(arguments["markers"], image) > 0, labels, markers)
    for event, roots in zip(shown, history, strict=True):
        picture = photo
        if strokes:
            claimed = marker_colors(markers, roots)
            picture = picture.plus(Regions(labels, claimed, opacity=0.5))
            paint = np.where(claimed == NONE, UNMARKED, claimed)
        tint = Regions(labels, np.where(at_stake(event, tree, n), CYAN, NONE), opacity=0.65)
        outline = Regions(labels, NONE, YELLOW, 0.6 if n - event.n_merges > 300 else 1.1, groups=roots)
        before = roots_after(tree.merges[: event.n_merges - (event.phase == "merge")], n)
        tags = adjacency.tags(before, event.pair, (photo.bounds[2] - photo.bounds[0]) / photo.width)
        picture = picture.plus(tint, outline, *adjacency.marks(roots, paint), *strokes, tags)
        row = [picture, dendrogram.panel(event.n_merges, paint[roots], event.height)]
        frames.append(Frame(event.phase, event.caption, [row], event.line, event.formula))
    return Film("Merging regions", frames, notes, 2, None, 0.6, graph.RULE if is_mint else RULE)


def marker_colors(markers: np.ndarray, roots: np.ndarray) -> np.ndarray:
    """For each starting region, the color of the marker that it has been merged with, or NONE."""
    held, marked = np.full(len(roots), NONE), np.flatnonzero(markers)
    names, which = np.unique(markers[marked], return_inverse=True)
    held[roots[marked]] = colors.palette(len(names))[which]
    return held[roots]


def stroke_marks(is_marked: np.ndarray, labels: np.ndarray, markers: np.ndarray) -> list[Mark]:
    """The marked pixels, with a dot on each of their rim, or a single one could not be seen."""
    fill = marker_colors(markers, np.arange(len(markers)))
    y, x = np.nonzero(is_marked & boundaries(np.where(is_marked, labels, OUTSIDE)))
    painted = Regions(np.where(is_marked, labels, OUTSIDE), fill)
    return [Dots(x, y, 4.5, WHITE), painted, Dots(x, y, 3, fill[labels[y, x]])]


def at_stake(event: Event, tree: Hierarchy, n: int) -> np.ndarray:
    """For each starting region, whether it was part of the event's pair; for a merge, of the one absorbed."""
    if event.phase != "merge":
        return np.isin(roots_after(tree.merges[: event.n_merges], n), event.pair)
    return roots_after(tree.merges[: event.n_merges - 1], n) == tree.merges[event.n_merges - 1, 1]


def chosen(events: list[Event], most: int) -> tuple[list[Event], list[str]]:
    if len(events) <= most:
        return events, []
    finale = min(FINALE, most // 2)
    early = [events[index] for index in evenly(len(events) - finale, most - finale)]
    note = f"Of {len(events):,} steps, showing {len(early)} evenly chosen and then the last {finale}."
    return early + events[-finale:], [note]
