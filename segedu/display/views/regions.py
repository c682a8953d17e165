"""Merging regions: the adjacency graph over the photo, beside the dendrogram."""

from typing import Any, NamedTuple

import numpy as np

from segedu.display import colors
from segedu.display.film import Film, Frame, evenly
from segedu.display.listing import Line, calling_line, first_line, last_line, running_frame
from segedu.display.marks import CYAN, NONE, YELLOW, Regions
from segedu.display.panels import merging, pictures
from segedu.display.views import graph
from segedu.graph.reference import Step
from segedu.regions import reference
from segedu.regions.hierarchy import Hierarchy, roots_after
from segedu.runtime.backends import Plan
from segedu.tracing.formulas import counted, inequality, plain

USUAL_STEPS, FINALE = 100, 15  # the last merges are the large ones, so each of them is shown
RULE = "cost = difference × contrast × size × border"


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
    line = calling_line(reference.merge_cheapest, "merge")  # `best_first` only passes these merges on
    steps = plan.steps()
    while True:
        try:
            merge, number = next(steps), len(events) + 1
        except StopIteration as end:
            return events, end.value
        sizes = f"{counted(merge.sizes[0], 'pixel')}) absorbs region {merge.b} ({merge.sizes[1]:,})"
        left = f"leaving {counted(merge.n_regions, 'region')}"
        caption = f"Merge {number}: region {merge.a} ({sizes}, the cheapest pair, {left}."
        formula = f"{merge.cost:.3g} = " + " × ".join(f"{term:.3g}" for term in merge.terms)
        events.append(Event("merge", caption, formula, line, [merge.a, merge.b], number, merge.height))


def mint_events(plan: Plan) -> tuple[list[Event], Hierarchy]:
    events, merges, heights, steps = [], [], [], plan.steps()
    for step in steps:
        if step.verdict == "merge":
            merges.append(step.roots if step.sizes[0] >= step.sizes[1] else step.roots[::-1])
            heights.append(float(step.weight))
        if step.verdict != "same":
            line = graph.line_of(step, running_frame(steps))
            formula = f"{inequality(step, plan.args[1])}: {step.verdict}"
            pair, weight = list(step.roots), float(step.weight)
            events.append(Event(step.verdict, mint_caption(step), formula, line, pair, len(merges), weight))
    return events, Hierarchy(np.array(merges, int).reshape(-1, 2), np.array(heights))


def mint_caption(step: Step) -> str:
    verdict, mint = "merge" if step.verdict == "merge" else "stay apart", plain(step.mint)
    outcome = f"{'no more' if step.verdict == 'merge' else 'more'} than MInt = {mint}, so they {verdict}"
    border = f"A border between regions {step.roots[0]} and {step.roots[1]} has ΔE = {plain(step.weight)}"
    return f"{border}, {outcome}."


def merging_film(plan: Plan, arguments: dict[str, Any], max_steps: int | None) -> Film:
    labels, is_mint = plan.args[0].labels, arguments["criterion"] == "mint"
    adjacency = merging.Adjacency.of(labels)
    n = len(adjacency.sizes)
    events, tree = mint_events(plan) if is_mint else best_first_events(plan)
    n_merges = events[-1].n_merges if events else 0
    ending = f"Done: {counted(n, 'region')} became {n - n_merges:,}"
    if n_merges < len(tree.heights):
        ending += f"; the next merge would reach a cost of {tree.heights[n_merges]:.3g}"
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
    dendrogram = merging.Dendrogram.of(n, tree.merges, tree.heights, "ΔE" if is_mint else "cost", reach=reach)
    if is_mint:
        notes.append(
            f"Sizes are in pixels, so k is multiplied by 1% of the image, which gives {plan.args[1]:g}."
        )
    photo, frames = pictures.photo_of(arguments["image"]), []
    for event, roots in zip(shown, history, strict=True):
        tint = Regions(labels, np.where(at_stake(event, tree, n), CYAN, NONE), opacity=0.65)
        outline = Regions(labels, NONE, YELLOW, 0.6 if n - event.n_merges > 300 else 1.1, groups=roots)
        graph_marks = adjacency.marks(roots, paint)
        picture = pictures.image_panel(
            "Regions and their adjacency graph", labels.shape, photo, tint, outline, *graph_marks
        )
        row = [picture, dendrogram.panel(event.n_merges, paint[roots], event.height)]
        frames.append(Frame(event.phase, event.caption, [row], event.line, event.formula))
    return Film("Merging regions", frames, notes, 2, None, 0.6, graph.RULE if is_mint else RULE)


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
