"""How far rounding alone can move an answer, found by running the reference with other rounding.

One run is all in float64. The others shake each inexact intermediate value by somewhat more than
float32 rounds it. Short values such as 12 or 2.5 are left alone: every float type holds them
exactly, so a tie between them must come out the same in any port.
"""

import functools
import zlib
from types import ModuleType
from typing import Any

import numpy as np

from segedu.clustering import reference as clustering
from segedu.color import reference as color
from segedu.graph import reference as graph
from segedu.graph.edges import reference as edges
from segedu.mistakes.sandbox import Function, Swap, Variant
from segedu.mistakes.scattering import scatter
from segedu.superpixels import reference as superpixels

N_SHAKES = 8
SMALL_IMAGE = 400  # pixels
SHORT_BITS = 16
LAB_SHAKE = 1e-4  # in Lab's units; the other shakes are relative
LEVEL_SHAKE, DISTANCE_SHAKE = 5e-7, 1e-5


class Float64NumPy(ModuleType):
    def __getattr__(self, name: str) -> Any:
        return getattr(np, "float64" if name == "float32" else name)


FLOAT64 = Float64NumPy("numpy")


def shaken(values: np.ndarray, size: Any, keys: np.ndarray, trial: int) -> np.ndarray:
    is_short = np.ldexp(np.frexp(values)[0], SHORT_BITS) % 1 == 0
    return np.where(is_short, values, values + size * scatter(keys, trial)).astype(values.dtype)


def bits(values: np.ndarray) -> np.ndarray:
    """Keys under which equal values stay equal, as they do in any port."""
    return np.asarray(values, np.float64).view(np.uint64)


def shake_lab(trial: int, convert: Function, pixels: np.ndarray) -> np.ndarray:
    lab = convert(pixels)
    return shaken(lab, LAB_SHAKE, bits(lab), trial)


def shake_levels(trial: int, function: Function, *args: Any) -> np.ndarray:
    levels = function(*args)
    return shaken(levels, LEVEL_SHAKE * levels, bits(levels), trial)


def shake_distances(trial: int, measure: Function, here: np.ndarray, there: np.ndarray, *rest: Any) -> Any:
    """Equal distances may part, since a port may add their terms in another order."""
    distances = measure(here, there, *rest)
    keys = np.arange(distances.size).reshape(distances.shape) + (zlib.crc32(there.tobytes()) << 24)
    return shaken(distances, DISTANCE_SHAKE * distances, keys, trial)


def shake_tau(trial: int, tau: Function, k: float, size: int) -> Any:
    return _shaken_number(tau(k, size), trial)


@functools.lru_cache(maxsize=4096, typed=True)
def _shaken_number(value: Any, trial: int) -> Any:
    array = np.array([value])
    return shaken(array, DISTANCE_SHAKE * array, bits(array), trial)[0]


SHAKERS: dict[Function, Function] = {
    color.rgb_to_lab: shake_lab,
    color.luminance: shake_levels,
    clustering.squared_distance: shake_distances,
    superpixels.distance: shake_distances,
    edges.blur: shake_levels,
    edges.squared_distance: shake_distances,
    graph.tau: shake_tau,
}
SHAKES = [
    tuple(Swap(target, functools.partial(shaker, trial)) for target, shaker in SHAKERS.items())
    for trial in range(N_SHAKES)
]


def roundings(variant: Variant, n_pixels: int) -> list[Variant]:
    """Versions of `variant` that differ from it only in rounding.

    A mirrored pair of shakes tips every close call one way or the other. Only in a small image,
    where one call can change much, does it take more to learn how much.
    """
    shakes = SHAKES if n_pixels <= SMALL_IMAGE else SHAKES[:2]
    return [Variant(variant.swaps, FLOAT64), *(Variant(variant.swaps + shake) for shake in shakes)]
