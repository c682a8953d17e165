"""Watching an algorithm work, one state at a time."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

from segedu.clustering.api import kmeans, lloyd, plan_kmeans, plan_lloyd
from segedu.graph.api import felzenszwalb, plan_felzenszwalb
from segedu.regions.api import image_and_regions, merge_regions, plan_merge_regions
from segedu.runtime import checks
from segedu.runtime.backends import Plan
from segedu.superpixels.api import plan_slic, plan_slic_global, slic, slic_global

Algorithm = Callable[..., Any]

MAX_EDGES = 5_000_000  # the reference judges about half a million a second
PLANNERS: dict[Algorithm, Callable[..., Plan]] = {
    kmeans: plan_kmeans,
    lloyd: plan_lloyd,
    slic: plan_slic,
    slic_global: plan_slic_global,
    felzenszwalb: plan_felzenszwalb,
    merge_regions: plan_merge_regions,
}


def steps(algorithm: Algorithm, /, *args: Any, **kwargs: Any) -> Iterator[Any]:
    """Iterate over the states of an algorithm's reference: the very code behind ``backend="reference"``.

    Parameters
    ----------
    algorithm : function
        One of segedu's algorithms, such as `segedu.slic`.
    *args, **kwargs
        That function's own arguments.

    Returns
    -------
    iterator of named tuples
        For `kmeans`, `lloyd` and the SLICs, the labels and centers after each move. For
        `felzenszwalb`, each edge with its Int, τ, MInt and verdict. For `merge_regions`, each merge
        with the terms of its cost, or with "mint" each edge. A state stays valid when the
        iteration moves on. Labels are the algorithm's own, not yet numbered by first appearance.

    Examples
    --------
    >>> import segedu
    >>> for state in segedu.steps(segedu.lloyd, [0, 2, 9], [0, 2]):
    ...     print(state.phase, state.labels, state.centers.ravel())
    assign [0 1 1] [0. 2.]
    update [0 1 1] [0.  5.5]
    assign [0 0 1] [0.  5.5]
    update [0 0 1] [1. 9.]
    assign [0 0 1] [1. 9.]
    """
    return plan(algorithm, *args, **kwargs).steps()


def plan(algorithm: Algorithm, /, *args: Any, **kwargs: Any) -> Plan:
    """Check a call to a public algorithm just as that function would, without running it."""
    if not callable(algorithm) or algorithm not in PLANNERS:
        names = ", ".join(f"segedu.{known.__name__}" for known in PLANNERS)
        raise TypeError(f"the first argument must be one of the functions {names}, without calling it")
    call = inspect.signature(algorithm).bind(*args, **kwargs)
    call.apply_defaults()
    arguments = call.arguments
    checks.choice("backend", arguments.pop("backend"), ("auto", "reference"))
    if "image" in arguments:
        mask = arguments.pop("mask")  # starting regions can bring one too
        arguments["image"], _ = image_and_regions(arguments["image"], arguments.get("regions"), mask)
    return PLANNERS[algorithm](**arguments)


def check_replayable(n_edges: int) -> None:
    if n_edges > MAX_EDGES:
        raise ValueError(
            f"this graph has about {n_edges:,} edges, and at most {MAX_EDGES:,} can be replayed one by one; "
            "crop or shrink the image, or use a graph with fewer neighbors"
        )
