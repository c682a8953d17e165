"""A case: one call of one algorithm, as it is put to the reference and to a port."""

import inspect
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from segedu.clustering import kmeans
from segedu.graph import felzenszwalb
from segedu.images import as_pixels, is_gray, unmistakable
from segedu.mistakes.shrinking import Arguments, plainer_arrays, simpler, smaller_arrays
from segedu.runtime import checks
from segedu.superpixels import slic, slic_global
from segedu.tracing import plan


def _defaults(function: Any) -> Arguments:
    parameters = inspect.signature(function).parameters
    return {name: p.default for name, p in parameters.items() if name not in ("image", "mask", "backend")}


FUNCTIONS: dict[str, Any] = {
    function.__name__: function for function in (kmeans, slic_global, slic, felzenszwalb)
}
DEFAULTS: dict[str, Arguments] = {  # in the order of the protocol's fields
    "lab": {},
    "kmeans": _defaults(kmeans) | {"n_clusters": 2},
    "slic_global": _defaults(slic_global),
    "slic": _defaults(slic),
    "unionfind": {},
    "felzenszwalb": _defaults(felzenszwalb),
}
ALGORITHMS = tuple(DEFAULTS)
ORDINARY_SIZE = 10_000  # pixels; the limits on time and output grow in proportion beyond this
ORDINARY_CLUSTERS = 30


@dataclass(frozen=True, eq=False)
class Case:
    """`arguments` are those of segedu's own function, or `n` and `unions` for Union-Find."""

    algorithm: str
    name: str
    arguments: Arguments

    def __post_init__(self) -> None:
        if self.image is not None:  # the protocol says which value is white, so no function may guess
            self.arguments["image"] = unmistakable(self.image)

    def check(self) -> None:
        """Raise the error that segedu would for these arguments, without running anything."""
        if self.algorithm in FUNCTIONS:
            plan(FUNCTIONS[self.algorithm], **self.arguments)
        elif self.image is None:
            checks.integer("n", self.size, int(self.arguments["unions"].max(initial=0)) + 1)
        else:
            as_pixels(self.image)

    @property
    def image(self) -> np.ndarray | None:
        return self.arguments.get("image")

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns. Union-Find's items make one row."""
        return (1, self.arguments["n"]) if self.image is None else (len(self.image), self.image.shape[1])

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    def bulk(self) -> float:
        """How many ordinary cases it counts for. Drawing K centers may take K² steps for each pixel."""
        n_drawn = self.arguments["n_clusters"] if isinstance(self.arguments.get("init"), str) else 0
        return max(1, self.size / ORDINARY_SIZE, n_drawn / ORDINARY_CLUSTERS)

    @property
    def parameters(self) -> Arguments:
        """The arguments that bear on the answer, apart from the image."""
        given = self.arguments
        unused = {
            "image": True,
            "radius": given.get("graph") != "radius",
            "n_neighbors": given.get("graph") != "knn",
            "seed": not isinstance(given.get("init"), str),
        }
        return {name: value for name, value in given.items() if not unused.get(name)}

    @property
    def options(self) -> tuple[object, ...]:
        """What a port may lack. It must answer all the cases with equal options, or none."""
        given = self.arguments
        choices = [value for value in given.values() if isinstance(value, str | bool)]
        extras = [given.get(name, 0) > 0 for name in ("sigma", "min_size")]
        if self.image is None:
            return ()
        return (*choices, *extras, self.image.dtype, self.algorithm == "slic_global" and is_gray(self.image))


def algorithm_named(name: object, known: tuple[str, ...] = ALGORITHMS, purpose: str = "verify") -> str:
    """The protocol's name for an algorithm, given as segedu's function or spelled as a command."""
    word = str(getattr(name, "__name__", name)).lower().replace("-", "_")
    word = {"rgb_to_lab": "lab", "union_find": "unionfind", "k_means": "kmeans"}.get(word, word)
    if word not in known:
        raise ValueError(f"there is no algorithm {word!r} to {purpose}; choose from {', '.join(known)}")
    return word


def simpler_cases(case: Case) -> Iterator[Case]:
    """A smaller input first, then plainer parameters, then plainer values. Some may not be valid."""
    data = "unions" if case.image is None else "image"
    array, defaults = case.arguments[data], DEFAULTS[case.algorithm]
    changes: list[Arguments] = [{data: smaller} for smaller in smaller_arrays(array, array.ndim - 1)]
    if case.image is None:
        used, compact = np.unique(array, return_inverse=True)
        if 0 < len(used) < case.size:
            changes.insert(0, {"n": len(used), data: compact.reshape(array.shape)})
    elif array.dtype == np.uint16:
        changes.append({data: (array >> 8).astype(np.uint8)})
    for name, value in case.parameters.items():
        if isinstance(value, str) and value != defaults[name]:
            changes.append({name: defaults[name]})
        elif isinstance(value, int | float):
            changes += [{name: other} for other in simpler(value) if other or name != "k"]  # 0 would hide τ
    changes += [{data: plainer} for plainer in plainer_arrays(array)]
    return (Case(case.algorithm, case.name, case.arguments | change) for change in changes)
