"""Which of a function's parameters get a control in an explorer, and the values that each offers."""

import inspect
from collections.abc import Callable
from numbers import Integral, Real
from typing import Any

from segedu.clustering import kmeans
from segedu.graph import felzenszwalb
from segedu.regions import merge_regions
from segedu.superpixels import slic, slic_global

Options = tuple[Any, ...]

COUNTS = (2, 5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 400, 600, 800, 1000, 1500, 2000)
ROUNDS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 50, 100)
CONTROLS: dict[Callable[..., Any], dict[str, Options]] = {
    kmeans: {
        "n_clusters": (*range(1, 13), 16, 24, 32),
        "seed": tuple(range(20)),
        "max_iter": ROUNDS,
        "space": ("lab", "rgb"),
        "init": ("k-means++", "random"),
    },
    slic: {
        "n_segments": COUNTS,
        "compactness": (0.5, 1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 60, 100),
        "max_iter": ROUNDS,
        "adaptive": (False, True),
        "connected": (False, True),
    },
    slic_global: {
        "n_segments": COUNTS[:-3],
        "compactness": (0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10),
        "max_iter": ROUNDS[:-2],
    },
    felzenszwalb: {
        "k": (0, 10, 20, 50, 100, 150, 200, 300, 500, 750, 1000, 1500, 2000, 5000, 10_000),
        "sigma": (0, 0.3, 0.5, 0.8, 1, 1.5, 2, 3, 5),
        "min_size": (0, 5, 10, 20, 50, 100, 200, 500, 1000),
        "feature": ("rgb", "luminance", "lab"),
        "graph": ("grid8", "grid4", "radius", "knn"),
    },
    merge_regions: {"n_segments": (*range(1, 13), 15, *COUNTS[3:12])},
}
OTHER_STOPS = {  # for merge_regions, in place of n_segments
    "threshold": (0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.3, 1.8, 2.5, 3.5, 5, 10),
    "k": (0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100),
}
STARTS = {"n_clusters": 2, "n_segments": 12, "k": 10}  # where a function's default is None
FACTORS = (0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10)  # of its start, for any other function's number


def controls_for(algorithm: Callable[..., Any], given: dict[str, Any]) -> dict[str, tuple[Any, Options]]:
    """Each control's starting value and options, by the name of its parameter."""
    _, *parameters = inspect.signature(algorithm).parameters.values()
    defaults = {p.name: p.default for p in parameters if p.default is not None and p.default is not p.empty}
    if algorithm not in CONTROLS:
        starts = defaults | given
        return {name: (start, around(start)) for name, start in starts.items() if around(start)}
    options = CONTROLS[algorithm]
    if given.get("criterion") == "mint" or "threshold" in given:
        stop = "k" if given.get("criterion") == "mint" else "threshold"
        options = {stop: OTHER_STOPS[stop]}
    if not isinstance(given.get("init", ""), str):  # given centers leave nothing to draw at random
        options = {"max_iter": ROUNDS}
    if "markers" in given:  # merging goes as far as they allow
        defaults["n_segments"] = 1
    return {name: ((STARTS | defaults | given)[name], values) for name, values in options.items()}


def around(start: Any) -> Options:
    """Values of the same kind. A parameter's name is no guide: a student's `k` may count clusters."""
    if isinstance(start, bool):
        return False, True
    if not isinstance(start, Real):
        return ()
    values = [float(start or 1) * factor for factor in FACTORS]
    if isinstance(start, Integral):
        return tuple(round(value) or int(start) for value in values)
    return tuple(float(f"{value:.3g}") for value in values)
