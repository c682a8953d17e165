"""Felzenszwalb: edge by edge on a blackboard, or as growing regions on a photo."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from segedu.display import colors
from segedu.display.film import Film, Frame, spaced, step_budget
from segedu.display.listing import Line, calling_line, last_line
from segedu.display.marks import BLACK, CYAN, NONE, WHITE, Dots, Panel, Regions, roots_of, width_of
from segedu.display.panels import forest, graph, pictures
from segedu.graph import reference
from segedu.graph.edges.reference import Edges, blur, build_edges, sort_edges
from segedu.graph.reference import Components, Step
from segedu.images import Mask, Raster
from segedu.runtime.backends import Plan
from segedu.segmentation.palette import CHECKS
from segedu.tracing.formulas import counted, inequality, plain
from segedu.tracing.stepping import check_replayable

RULE = "merge if w ≤ min(Int(C₁) + k/|C₁|, Int(C₂) + k/|C₂|)"
THRESHOLDS = "Each region's threshold, Int + k/|C|"
PHOTO_STEPS = 60
START = calling_line(reference.segment_graph, sort_edges)
END = last_line(reference.segment_graph.__code__)
LINES = {
    "same": calling_line(reference.merge_similar, reference.judge),
    "refuse": calling_line(reference.merge_similar, reference.judge),
    "merge": calling_line(reference.merge_similar, Components.merge),
    "small": calling_line(reference.merge_small, Components.merge),
}


class Moment(NamedTuple):
    """The components just after a step, or at the start or the end, where there is no step."""

    step: Step | None
    number: int  # of steps so far
    line: Line
    parent: np.ndarray
    internal: np.ndarray  # Int, at roots

    @property
    def sizes(self) -> np.ndarray:
        return np.bincount(roots_of(self.parent), minlength=len(self.parent))

    def thresholds(self, k: reference.Weight) -> np.ndarray:
        """Int + τ, at roots."""
        return self.internal + k / np.maximum(self.sizes, 1)


def moment_of(components: Components, step: Step | None, number: int, line: Line) -> Moment:
    return Moment(
        step, number, line, np.array(components.parent, np.int32), np.array(components.heaviest, np.float32)
    )


def inside_of(plan: Plan) -> Mask:
    """The other pixels have no edges, so each stays a component of its own that is no region."""
    return ~np.isnan(plan.args[0][..., 0])


def moments(plan: Plan, stride: float) -> Iterator[Moment]:
    """The start, a step about every `stride` edges, and the end, from a forest that repeats each step.

    With a stride over 1, edges inside one component are passed over, as they show nothing.
    """
    inside = inside_of(plan).ravel()
    components = Components(len(inside))
    yield moment_of(components, None, 0, START)
    number, due, is_sweeping = 0, stride, False
    for number, step in enumerate(plan.steps(), 1):
        if step.verdict in ("merge", "small"):
            components.merge(step.p, step.q, max(step.weight, *step.internal))
        elif stride == 1:  # where the forest is on view, so is its path compression
            components.find(step.p), components.find(step.q)
        if step.verdict == "small" and not is_sweeping and stride > 1:
            # There is at most one merge for each small component. They get a tenth of the steps.
            sizes = moment_of(components, None, 0, START).sizes[inside]
            n_small = np.count_nonzero((sizes > 0) & (sizes < plan.args[3]))
            is_sweeping, due, stride = True, number, max(1, n_small / max(1, number / stride / 10))
        if number >= due and (stride == 1 or step.verdict != "same"):
            due = (number // stride + 1) * stride
            yield moment_of(components, step, number, LINES[step.verdict])
    yield moment_of(components, None, number, END)


def caption_of(moment: Moment, plan: Plan, ends: str, is_first: bool) -> str:
    step, regions = moment.step, counted(np.count_nonzero(moment.sizes[inside_of(plan).ravel()]), "region")
    if step is None and is_first:
        return f"Start: each pixel is a region, which makes {regions}, and the edges are sorted by weight."
    if step is None:
        return f"Done: every edge has been judged, which leaves {regions}."
    edge = f"Edge {moment.number:,}, {ends}, weighs {plain(step.weight)}"
    both = f"regions of {step.sizes[0]:,} and {step.sizes[1]:,} pixels"
    both = "two single pixels" if step.sizes == (1, 1) else both
    floor = f"min_size = {plan.args[3]}"
    return {
        "same": f"{edge}, but both its ends are in one region already, so it is skipped.",
        "merge": f"{edge}, no more than MInt = {plain(step.mint)}, so {both} merge, leaving {regions}.",
        "refuse": f"{edge}, more than MInt = {plain(step.mint)}, so {both} stay apart.",
        "small": f"Last sweep, {ends}: {both} merge, as the smaller is under {floor}.",
    }[step.verdict]


def frame_of(moment: Moment, plan: Plan, ends: str, rows: list[list[Panel]]) -> Frame:
    step, is_first = moment.step, moment.line is START
    is_tested = step is not None and step.verdict in ("merge", "refuse")
    formula = f"{inequality(step, plan.args[1])}: {step.verdict}" if step and is_tested else ""
    phase = step.verdict if step else "start" if is_first else "done"
    return Frame(phase, caption_of(moment, plan, ends, is_first), rows, moment.line, formula)


def felzenszwalb_film(plan: Plan, arguments: dict[str, Any], max_steps: int | None) -> Film:
    check_replayable(plan.most_steps)
    if board := blackboard_graph(plan):
        return blackboard_film(plan, arguments["image"], *board, max_steps)
    return photo_film(plan, arguments["image"], max_steps or PHOTO_STEPS)


def blackboard_graph(plan: Plan) -> tuple[np.ndarray, Edges] | None:
    """The blurred values and sorted edges, if they are few enough to draw."""
    values, _, sigma, _, neighbors = plan.args
    if values[..., 0].size > graph.MAX_PIXELS or max(values.shape[:2]) > graph.MAX_SIDE:
        return None
    values = blur(values, sigma)
    edges = sort_edges(build_edges(values, neighbors))
    return (values, edges) if len(edges.p) <= graph.MAX_EDGES else None


def blackboard_film(
    plan: Plan, image: Raster, values: np.ndarray, edges: Edges, max_steps: int | None
) -> Film:
    history = list(moments(plan, 1))
    paint = forest.set_colors([roots_of(moment.parent) for moment in history])
    n_levels = 1 + max(int(forest.tree_layout(moment.parent.tolist())[1].max()) for moment in history)
    pairs, verdicts, frames = list(zip(edges.p, edges.q, strict=True)), [""] * len(edges.p), []
    # Decimals would make the table of a larger image too wide for a screen.
    name, written = ("Int", graph.brief) if len(paint) <= 16 else ("Int ≈", "{:.0f}".format)
    if all(weight == round(weight) for weight in edges.weight.tolist()):
        name = "Int"
    cell = max(forest.CELL, 4 + width_of(written(value) for each in history for value in each.internal))
    for before, moment in zip([history[0], *history], history, strict=False):
        step, current, parent = moment.step, None, moment.parent.tolist()
        if step:
            current = pairs.index((step.p, step.q)) if step.verdict == "small" else moment.number - 1
            verdicts[current] = step.verdict
        fill = forest.item_colors(roots_of(moment.parent), paint)
        board = graph.graph_panel(values, edges, fill, verdicts, current)
        if not image.is_picture:
            board = board.titled(board.title.replace("Pixel values", "Scaled values"))
        table = {"size": list(map(str, moment.sizes)), name: list(map(written, moment.internal))}
        trees = forest.forest_panel(
            parent,
            np.where(inside_of(plan).ravel(), fill, colors.packed(CHECKS[0])),
            table={name: forest.at_roots(parent, cells) for name, cells in table.items()},
            marked=[step.p, step.q] if step else [],
            changed={
                int(item): int(before.parent[item]) for item in np.flatnonzero(moment.parent != before.parent)
            },
            n_levels=n_levels,
            height=max(board.height, 280),
            cell=cell,
        )
        listed = graph.edge_list(
            edges,
            verdicts,
            len(pairs) if moment.line is END else current,
            min(board.width + trees.width, 1200),
        )
        ends = f"from #{step.p} to #{step.q}" if step else ""
        frames.append(frame_of(moment, plan, ends, [[board, trees], [listed]]))
    notes = blackboard_notes(plan, image)
    frames = spaced(frames, max_steps or len(frames), notes)
    phases = [frame.phase for frame in frames]
    merges = [index for index, phase in enumerate(phases) if phase == "merge"] or [0]
    turning = phases.index("refuse") if "refuse" in phases else merges[-1]
    return Film(
        "Felzenszwalb", frames, notes, 1, [0, merges[len(merges) // 2], turning, len(frames) - 1], 1.6, RULE
    )


def blackboard_notes(plan: Plan, image: Raster) -> list[str]:
    values, _, sigma, *_ = plan.args
    notes = []
    if sigma > 0.01:
        notes.append(f"The values are blurred with sigma = {sigma:g}; for pencil and paper, pass sigma=0.")
    if image.mask is not None:
        notes.append("A pixel outside the mask has no edges, and is gray in the forest.")
    if image.is_picture and values.shape[2] == 3 and graph.is_gray(values):
        notes.append(
            "A gray counts as three channels, so weights are √3 times the differences; "
            'feature="luminance" avoids that.'
        )
    return notes


def photo_film(plan: Plan, image: Raster, max_steps: int) -> Film:
    shape, k = image.shape, plan.args[1]
    n, inside = shape[0] * shape[1], inside_of(plan).ravel()
    stride = max(1, plan.most_steps * image.n_inside / n / step_budget(n, max_steps))
    history = list(moments(plan, stride))
    smallest = 1 + min(n // 5000, 15)  # smaller regions would only be confetti
    roots = [roots_of(moment.parent) for moment in history]
    is_large = [np.bincount(labels, minlength=n) >= max(2, smallest) for labels in roots]
    paint = colors.map_colors(np.sum(is_large, axis=0), meetings(roots, is_large, shape))
    scale = pictures.Scale(0, max(float(k), float(history[-1].internal.max())))
    title = f"Regions of {max(2, smallest)} pixels or more"
    backdrop, frames = pictures.faded_gray(image), []
    thresholds = pictures.image_panel(THRESHOLDS, shape, *pictures.backdrop(image.mask))
    link, fill, heat = np.arange(n, dtype=np.int32), np.full(n, NONE), np.full(n, NONE)
    for moment, labels, large in zip(history, roots, is_large, strict=True):
        # Only roots are updated, so that few numbers change from step to step.
        link = np.where(link == np.arange(n), labels, link)
        is_root = link == np.arange(n)
        fill = np.where(large, paint, fill).astype(np.int32)
        heat = np.where(is_root & inside, scale.colors(moment.thresholds(k)), heat).astype(np.int32)
        offsets = (link - np.arange(n, dtype=np.int32)).reshape(shape)
        places = [divmod(end, shape[1]) for end in moment.step[:2]] if moment.step else []
        y, x = np.reshape(places[:1], (-1, 2)).T
        rings = Dots(x, y, 9, NONE, BLACK, 6), Dots(x, y, 9, NONE, WHITE, 4), Dots(x, y, 9, NONE, CYAN, 2)
        regions = pictures.image_panel(title, shape, backdrop, Regions(offsets, fill, linked=True), *rings)
        limits = thresholds.plus(Regions(offsets, heat, linked=True), *rings)
        ends = "from {} to {}".format(*places) if places else ""
        frames.append(frame_of(moment, plan, ends, [[regions, scale.under(limits)]]))
    note = f"Showing {len(frames) - 2} evenly chosen of the algorithm's {history[-1].number:,} steps."
    key_frames = [len(frames) // 6, len(frames) // 3, 2 * len(frames) // 3, len(frames) - 1]
    return Film("Felzenszwalb", frames, [note] if stride > 1 else [], 2, key_frames, 0.35, RULE)


def meetings(
    roots: list[np.ndarray], is_large: list[np.ndarray], shape: tuple[int, ...]
) -> Iterator[colors.Pairs]:
    for labels, large in zip(roots, is_large, strict=True):
        a, b = colors.neighbors_in(labels.reshape(shape))
        both = large[a] & large[b]
        yield a[both], b[both]
