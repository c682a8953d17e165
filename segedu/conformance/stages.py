"""The named stages of each algorithm, read off the reference as it runs."""

import contextvars
import functools
from collections import defaultdict
from collections.abc import Callable, Generator
from typing import Any, NamedTuple

import numpy as np

from segedu.clustering import api as clustering_api
from segedu.color import api as color_api
from segedu.color import reference as color
from segedu.conformance.cases import Case
from segedu.graph import api as graph_api
from segedu.graph.edges import reference as edges
from segedu.images import as_raster
from segedu.mistakes.sandbox import Function, Sandbox, Swap, Variant
from segedu.mistakes.shrinking import Arguments
from segedu.runtime.backends import Plan
from segedu.runtime.random import SplitMix64
from segedu.segmentation.reference import renumber
from segedu.superpixels import api as superpixels_api
from segedu.superpixels import grid
from segedu.superpixels import reference as superpixels
from segedu.superpixels.connectivity.reference import find_pieces
from segedu.superpixels.whole_image.reference import initial_pixels
from segedu.unionfind.reference import UnionFind

Answer = dict[str, np.ndarray]  # for each stage, its numbers in a row


class Stage(NamedTuple):
    name: str
    kind: str  # "float64", "float32", "integer", or "labels" for integers that only name groups
    row: str  # what one row of it describes
    columns: str = ""  # their names, if there can be several
    slack: float = 0  # how far rounding alone can move one of its floats, in its own units
    basis: str = ""  # the stages that it follows from in one step

    def column(self, case: Case, index: int) -> str:
        """The name of a column, which for a color depends on the case."""
        space = case.arguments.get("space") or case.arguments.get("feature")
        is_lone = expected(case)[self.name].shape[1] < len(self.columns.format(color="R G B").split())
        color = "gray" if is_lone else "R G B" if space == "rgb" else "L* a* b*"
        return self.columns.format(color=color).split()[index]


UNIT, LEVEL = 2e-6, 1e-3  # the slack for values up to 1, and for those up to a few hundred
FEATURES, COLOR = "row column L* a* b*", "{color}"


def _lloyd_stages(columns: str, start: str) -> list[Stage]:
    return [
        Stage("first_labels", "labels", "pixel", basis=f"points {start}"),
        Stage("first_centers", "float64", "center", columns, LEVEL, "points first_labels"),
        Stage("n_iter", "integer", ""),
        Stage("centers", "float64", "center", columns, LEVEL, "points first_labels labels"),
        Stage("labels", "labels", "pixel"),
    ]


STAGES: dict[str, list[Stage]] = {  # in the order of computing, so the last is the result
    "lab": [
        Stage("linear", "float64", "pixel", "R G B", UNIT),
        Stage("xyz", "float64", "pixel", "X Y Z", UNIT),
        Stage("curve", "float64", "pixel", "X Y Z", UNIT),
        Stage("lab", "float64", "pixel", "L* a* b*", LEVEL),
    ],
    "kmeans": [
        Stage("points", "float32", "pixel", COLOR, LEVEL),
        Stage("random", "integer", "draw", "high low"),
        Stage("initial_centers", "float64", "center", COLOR, LEVEL),
        *_lloyd_stages(COLOR, "initial_centers"),
    ],
    "slic_global": [
        Stage("colors", "float64", "pixel", COLOR, LEVEL),
        Stage("ratio", "float64", "", "", UNIT),
        Stage("points", "float32", "pixel", f"x y {COLOR}", LEVEL),
        Stage("initial_pixels", "integer", "center"),
        *_lloyd_stages(f"x y {COLOR}", "initial_pixels"),
    ],
    "slic": [
        Stage("features", "float64", "pixel", FEATURES, LEVEL),
        Stage("spacing", "float64", "", "", UNIT),
        Stage("cells", "integer", "cell", "top bottom left right"),
        Stage("gradient", "float64", "pixel", "", LEVEL),
        Stage("seeds", "integer", "seed", "row column"),
        Stage("first_labels", "labels", "pixel", basis="features spacing seeds"),
        Stage("first_centers", "float64", "center", FEATURES, LEVEL, "features first_labels"),
        Stage("first_spread", "float64", "center", "", LEVEL, "features spacing first_labels first_centers"),
        Stage("n_iter", "integer", ""),
        Stage("clusters", "labels", "pixel"),
        Stage("centers", "float64", "center", FEATURES, LEVEL, "features clusters"),
        Stage("pieces", "labels", "pixel"),
        Stage("labels", "labels", "pixel"),
    ],
    "unionfind": [
        Stage("roots", "integer", "union"),
        Stage("sizes", "integer", "union"),
        Stage("n_sets", "integer", "union"),
        Stage("parent", "integer", "item"),
        Stage("labels", "labels", "item"),
    ],
    "felzenszwalb": [
        Stage("values", "float32", "pixel", COLOR, LEVEL),
        Stage("mask", "float32", "offset", "", UNIT),
        Stage("blurred", "float32", "pixel", COLOR, LEVEL),
        Stage("edges", "integer", "edge", "p q"),
        Stage("weights", "float32", "edge", "", LEVEL, "blurred edges"),
        Stage("order", "integer", "sorted edge", "p q"),
        Stage("merges", "integer", "merge", "p q"),
        Stage("mint", "float32", "merge", "", LEVEL, "weights merges"),
        Stage("small_merges", "integer", "small merge", "p q"),
        Stage("labels", "labels", "pixel"),
    ],
}


REFERENCE = Variant()


@functools.lru_cache(maxsize=2048)  # every rounding of every case of an algorithm, with room to spare
def expected(case: Case, variant: Variant = REFERENCE) -> Answer:
    """Every stage of `case`, as a table with one row for each pixel, edge or center. Do not modify it."""
    calls: Calls = defaultdict(list)
    token = _calls.set(calls)
    try:
        with np.errstate(all="ignore"):  # a planted mistake may well divide by zero
            found = WATCHERS[case.algorithm](_watched(variant), case.arguments, calls)
    finally:
        _calls.reset(token)
    return {stage.name: _table(found[stage.name], stage) for stage in STAGES[case.algorithm]}


def in_type(values: Any, stage: Stage) -> np.ndarray:
    """As float64, which holds every stage's integers too, after rounding to the stage's own type."""
    with np.errstate(over="ignore"):
        return np.asarray(values, np.float32 if stage.kind == "float32" else np.float64).astype(np.float64)


def _table(values: Any, stage: Stage) -> np.ndarray:
    array = in_type(values, stage)
    table = array.reshape(-1, array.shape[-1] if stage.columns else 1)
    table.flags.writeable = False
    return table


class Call(NamedTuple):
    args: tuple[Any, ...]
    result: Any


Calls = dict[Function, list[Call]]
_calls: contextvars.ContextVar[Calls] = contextvars.ContextVar("calls")

WATCHED = (
    *(color.linear_to_lab, color.lab_curve, initial_pixels),
    *(grid.grid_cells, superpixels.gradient, superpixels.nudge, find_pieces),
    *(edges.gaussian_mask, edges.blur, edges.build_edges, edges.sort_edges),
)


def _record(target: Function, function: Function, *args: Any) -> Any:
    result = function(*args)
    _calls.get()[target].append(Call(args, result))
    return result


@functools.lru_cache(maxsize=64)
def _watched(variant: Variant) -> Sandbox:
    spies = [Swap(target, functools.partial(_record, target)) for target in WATCHED]
    return Sandbox([*variant.swaps, *spies], variant.numpy)


def _plan(copy: Sandbox, planner: Callable[..., Plan], arguments: Arguments) -> Plan:
    parameters = dict(arguments)
    return copy[planner](copy[as_raster](parameters.pop("image")), **parameters)


def _run(steps: Generator[Any, None, Any]) -> tuple[list[Any], Any]:
    """A generator's states and its result."""
    states = []
    while True:
        try:
            states.append(next(steps))
        except StopIteration as end:
            return states, end.value


def _lab(copy: Sandbox, arguments: Arguments, calls: Calls) -> dict[str, Any]:
    lab = copy[color_api.rgb_to_lab](arguments["image"], backend="reference")
    return {
        "linear": np.dstack(calls[color.linear_to_lab][0].args),
        "xyz": np.dstack([call.args[0] for call in calls[color.lab_curve]]),
        "curve": np.dstack([call.result for call in calls[color.lab_curve]]),
        "lab": lab,
    }


def _lloyd(plan: Plan) -> dict[str, Any]:
    (assigned, updated, *_), fit = _run(plan.steps())
    return {
        "points": assigned.points,
        "initial_centers": assigned.centers,
        "first_labels": assigned.labels,
        "first_centers": updated.centers,
        "n_iter": fit.n_iter,
        "centers": fit.centers,
        "labels": renumber(fit.labels)[0],
    }


def _kmeans(copy: Sandbox, arguments: Arguments, calls: Calls) -> dict[str, Any]:
    found = _lloyd(_plan(copy, clustering_api.plan_kmeans, arguments))
    random = copy[SplitMix64](arguments["seed"])
    return found | {"random": [divmod(random.next(), 2**32) for _ in range(4)]}


def _slic_global(copy: Sandbox, arguments: Arguments, calls: Calls) -> dict[str, Any]:
    plan = _plan(copy, superpixels_api.plan_slic_global, arguments)
    colors, ratio, *_ = plan.args
    return _lloyd(plan) | {
        "colors": colors,
        "ratio": ratio,
        "initial_pixels": calls[initial_pixels][0].result,
    }


def _slic(copy: Sandbox, arguments: Arguments, calls: Calls) -> dict[str, Any]:
    states, fit = _run(_plan(copy, superpixels_api.plan_slic, arguments).steps())
    loop = [state for state in states if state.phase in ("assign", "update")]
    return {
        "features": loop[0].features,
        "spacing": loop[0].spacing,
        "cells": calls[grid.grid_cells][0].result,
        "gradient": calls[superpixels.gradient][0].result,
        "seeds": calls[superpixels.nudge][0].result,
        "first_labels": loop[0].labels,
        "first_centers": loop[1].centers,
        "first_spread": loop[1].color_spread,
        "n_iter": fit.n_iter,
        "clusters": loop[-1].labels,
        "centers": loop[-1].centers,
        "pieces": [call.result for call in calls[find_pieces]],
        "labels": renumber(fit.labels)[0],
    }


def _unionfind(copy: Sandbox, arguments: Arguments, calls: Calls) -> dict[str, Any]:
    n = arguments["n"]
    sets, found = copy[UnionFind](n), dict[str, Any](roots=[], sizes=[], n_sets=[])
    for pair in arguments["unions"].tolist():
        root = sets.union(*pair)
        found["roots"].append(root)
        found["sizes"].append(sets.size(root))
        found["n_sets"].append(sets.n_sets)
    return found | {"parent": list(sets.parent), "labels": [sets.find(item) for item in range(n)]}


def _felzenszwalb(copy: Sandbox, arguments: Arguments, calls: Calls) -> dict[str, Any]:
    steps, roots = _run(_plan(copy, graph_api.plan_felzenszwalb, arguments).steps())
    merges, small = ([step for step in steps if step.verdict == verdict] for verdict in ("merge", "small"))
    built, in_order = calls[edges.build_edges][0].result, calls[edges.sort_edges][0].result
    return {
        "values": calls[edges.blur][0].args[0],
        "mask": calls[edges.gaussian_mask][0].result,
        "blurred": calls[edges.blur][0].result,
        "edges": np.column_stack([built.p, built.q]),
        "weights": built.weight,
        "order": np.column_stack([in_order.p, in_order.q]),
        "merges": np.reshape([(step.p, step.q) for step in merges], (-1, 2)),
        "mint": [step.mint for step in merges],
        "small_merges": np.reshape([(step.p, step.q) for step in small], (-1, 2)),
        "labels": renumber(roots)[0],
    }


WATCHERS = {
    "lab": _lab,
    "kmeans": _kmeans,
    "slic_global": _slic_global,
    "slic": _slic,
    "unionfind": _unionfind,
    "felzenszwalb": _felzenszwalb,
}
