"""The test vectors: for each algorithm, cases from one pixel up to photos.

Any change to a case or to its answer needs a new `VERSION`. The images are typed here, drawn from
SplitMix64, or cut from the lossless sample photos, so they are the same everywhere.
"""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np

from segedu.conformance.cases import DEFAULTS, Arguments, Case
from segedu.images import as_pixels, sample
from segedu.images.levels import FullRange
from segedu.runtime.random import SplitMix64

VERSION = 2

Listing = Iterator[tuple[str, Arguments]]


@functools.cache
def vectors(algorithm: str, version: int = VERSION) -> tuple[Case, ...]:
    """An algorithm's cases, smallest first. A version keeps all those of the one before."""
    earlier = () if version == 1 else vectors(algorithm, 1)
    listing = LISTINGS[algorithm]() if version == 1 else _at_scale(algorithm)
    cases = [Case(algorithm, name, DEFAULTS[algorithm] | given) for name, given in listing]
    return tuple(sorted([*earlier, *cases], key=lambda case: case.size))


def _case(name: str, image: Any, **parameters: Any) -> tuple[str, Arguments]:
    """As in the protocol, white is 65535 in a uint16 image and 255 in any other of integers."""
    array = np.asarray(image)
    levels = array.astype(np.uint8) if array.dtype.kind == "i" else array
    return name, {"image": as_pixels(levels.view(FullRange)), **parameters}


def _draws(seed: int, limit: int, *shape: int) -> np.ndarray:
    random = SplitMix64(seed)
    return np.reshape([random.below(limit) for _ in np.ndindex(shape)], shape)


def _deep(seed: int, height: int, width: int) -> np.ndarray:
    return _draws(seed, 65536, height, width, 3).astype(np.uint16)


def _blocks(seed: int, height: int, width: int, noise: int) -> np.ndarray:
    """Patches of flat color, 4 pixels high and 5 wide, with some noise."""
    colors = _draws(seed, 256 - noise, height // 4 + 1, width // 5 + 1, 3)
    return colors.repeat(4, 0).repeat(5, 1)[:height, :width] + _draws(seed + 1, noise + 1, height, width, 3)


def _photo(name: str, stride: int) -> np.ndarray:
    return sample(name)[::stride, ::stride]


def _deep_photo(name: str, stride: int) -> np.ndarray:
    photo = _photo(name, stride)
    return (photo.astype(np.int64) * 256 + _draws(16, 256, *photo.shape)).astype(np.uint16)


def _awkward() -> Listing:
    """What every algorithm must cope with, at its default parameters."""
    yield _case("one-pixel", [[[200, 30, 90]]])
    yield _case("one-row", _draws(1, 256, 1, 7, 3))
    yield _case("one-column", _draws(2, 256, 7, 1, 3))
    yield _case("flat", np.full((4, 6, 3), (40, 120, 200)))
    yield _case("black-and-white", np.indices((5, 5)).sum(axis=0) % 2 * 255)


def _lab() -> Listing:
    yield from _awkward()
    yield _case("black", [[0]])
    yield _case("white", [[255]])
    yield _case("corners", np.reshape(list(np.ndindex(2, 2, 2)), (2, 4, 3)) * 255)
    yield _case("every-gray", np.arange(256).reshape(16, 16))
    yield _case("dark", _draws(3, 32, 8, 8, 3))
    yield _case("noise", _draws(4, 256, 24, 32, 3))
    yield _case("16-bit-knees", np.array([[0, 1, 2650, 2651, 6039, 6040, 6041, 65534, 65535]], np.uint16))
    yield _case("just-under-the-knee", np.array([[6043]], np.uint16))  # but over 0.008856
    yield _case("16-bit-noise", _deep(5, 12, 16))
    yield _case("photo-flower", _photo("flower", 8))
    yield _case("photo-astronaut", _photo("astronaut", 8))


def _grays(*levels: float) -> np.ndarray:
    return np.array(levels, np.float64)[:, None].repeat(3, axis=1)


def _kmeans() -> Listing:
    yield from _awkward()
    given = [
        ("tie", [0, 10, 20], _grays(0, 20), 100),
        ("tie-later", [0, 2, 6, 8, 16], _grays(0, 10), 100),
        ("tie-only-in-float32", [0, 10, 20], _grays(0, 19.9999999), 1),
        ("halves", [0, 1, 4, 7, 8], _grays(0, 8), 100),
        ("fractions-matter", [0, 3, 5, 7, 9, 14], _grays(1, 7), 100),
        ("twin-centers", [10, 20, 30, 200], _grays(20, 20), 100),
        ("empty-cluster", [0, 40, 50, 60, 250], _grays(100, 255, 120), 100),
        ("one-round", [0, 10, 20, 30, 40, 50, 60, 200], _grays(0, 10), 1),
        ("two-rounds", [0, 10, 20, 30, 40, 50, 60, 200], _grays(0, 10), 2),
    ]
    for name, row, centers, max_iter in given:
        yield _case(name, [row], n_clusters=len(centers), space="rgb", init=centers, max_iter=max_iter)
    lab_centers = np.array([[30, 0, 0], [60.5, 40.25, 30], [60, -30, -20.1]])
    yield _case("given-lab", _draws(6, 256, 6, 7, 3), n_clusters=3, init=lab_centers)
    yield _case("few-colors", _draws(7, 3, 4, 5) * 100, n_clusters=5)
    yield _case("16-bit-close-colors", _draws(37, 2, 3, 4, 3).astype(np.uint16), n_clusters=6, space="rgb")
    yield _case("one-cluster", _draws(8, 256, 3, 4, 3), n_clusters=1)
    yield _case("largest-seed", _draws(9, 256, 5, 6, 3), n_clusters=4, seed=2**64 - 1)
    yield _case("seed-beyond-doubles", _draws(38, 256, 3, 4, 3), n_clusters=4, seed=2**53 + 1)
    for seed, (space, init) in enumerate((s, i) for s in ("lab", "rgb") for i in ("k-means++", "random")):
        options = {"space": space, "init": init, "seed": seed + 1}
        yield _case(f"small-{space}-{init}", _draws(10 + seed, 256, 3, 4, 3), n_clusters=3, **options)
        yield _case(f"noise-{space}-{init}", _draws(20 + seed, 256, 12, 15, 3), n_clusters=6, **options)
        yield _case(f"16-bit-{space}-{init}", _deep(30 + seed, 6, 7), n_clusters=4, **options)
    yield _case("ties-everywhere", _draws(34, 4, 8, 8, 3) * 16, n_clusters=7, space="rgb", max_iter=1)
    yield _case("dark", _draws(35, 40, 10, 12, 3), n_clusters=6)
    yield _case("unfinished", _draws(36, 256, 14, 14, 3), n_clusters=8, max_iter=3)
    yield _case("photo-gray", _photo("camera", 16), n_clusters=4)
    yield _case("photo-coffee-rgb", _photo("coffee", 12), n_clusters=5, space="rgb", seed=7)
    yield _case("photo-astronaut", _photo("astronaut", 12), n_clusters=8, max_iter=20)
    yield _case("photo-flower", _photo("flower", 7))


def _superpixels() -> Listing:
    yield from _awkward()
    yield _case("one-segment", _draws(40, 256, 3, 4, 3), n_segments=1)
    yield _case("row-tie", np.zeros((1, 5), int), n_segments=2)
    yield _case("long-row", _draws(41, 256, 1, 24, 3), n_segments=5)
    yield _case("long-column", _draws(42, 256, 24, 1, 3), n_segments=5)
    yield _case("flat-ties", np.zeros((8, 8), int), n_segments=4)
    yield _case("flat-halves", np.zeros((2, 5), int), n_segments=3, max_iter=1)
    yield _case("small-gray", _draws(43, 256, 3, 4), n_segments=3)
    yield _case("noise-gray", _draws(44, 256, 9, 11), n_segments=7)
    yield _case("noise", _draws(45, 256, 12, 17, 3), n_segments=11)
    yield _case("one-round", _draws(46, 256, 10, 8, 3), n_segments=6, max_iter=1)
    yield _case("two-rounds", _blocks(47, 13, 16, 30), n_segments=9, max_iter=2)
    yield _case("blocks", _blocks(49, 16, 20, 6), n_segments=12)
    yield _case("dark", _draws(51, 40, 11, 13, 3), n_segments=8, compactness=2.5)
    yield _case("loose", _draws(52, 256, 10, 13, 3), n_segments=30, compactness=0.05)
    yield _case("tight", _draws(53, 256, 11, 14, 3), n_segments=6, compactness=40)
    yield _case("16-bit", _deep_photo("chelsea", 24), n_segments=10)
    yield _case("16-bit-gray", _deep_photo("camera", 36), n_segments=10)
    yield _case("photo-gray", _photo("camera", 16), n_segments=20)
    yield _case("photo-astronaut", _photo("astronaut", 12), n_segments=30)
    yield _case("photo-coffee", _photo("coffee", 7), n_segments=50)


def _slic_global() -> Listing:
    yield from _superpixels()
    yield _case("tall", _draws(214, 2, 12, 8) * 255, n_segments=3, compactness=0.2)
    yield _case("nearly-flat", np.array([[0, 0, 9, 0], [9, 0, 0, 9]], np.uint16), n_segments=3)
    for seed in range(4):  # with few pixels, dividing by N or by N - 1 tells
        yield _case(f"few-pixels-{seed}", _draws(60 + seed, 256, 2, 3, 3), n_segments=2, compactness=0.08)
    yield _case("empty-cluster", _draws(70, 2, 6, 6) * 255, n_segments=14, compactness=0.02)
    yield _case("float32-decides", _draws(233, 2, 2, 2) * 255, n_segments=2, compactness=1000)
    yield _case("start-near-a-half", _draws(71, 256, 4, 7), n_segments=27, max_iter=1)
    yield _case("half-a-grid-step", [[255]], compactness=27.999998331070046)  # the ratio is 1 + 2**-24


def _slic() -> Listing:
    yield from _superpixels()
    yield _case("exact-ties", np.zeros((4, 4), int), n_segments=4, connected=False)
    yield _case("unconnected", _draws(80, 256, 12, 12, 3), n_segments=9, connected=False)
    yield _case("crowded", _draws(81, 256, 6, 7, 3), n_segments=29, compactness=1)
    yield _case("two-colors", _draws(82, 2, 12, 14) * 255, n_segments=12, compactness=1)
    yield _case("more-than-a-row", _draws(86, 256, 2, 10, 3), n_segments=11)
    yield _case("unseen-pixel", _draws(720, 2, 4, 14) * 255, n_segments=8, connected=False)
    yield _case("empty-cluster", _draws(805, 256, 5, 12), n_segments=14, compactness=0.5, connected=False)
    apart, slico = {"connected": False}, {"adaptive": True, "connected": False, "max_iter": 2}
    yield _case("empty-cluster-returns", _draws(202, 256, 3, 6), n_segments=6, compactness=0.5, **apart)
    yield _case(
        "float32-decides", _draws(593, 4, 6, 6) * 80, n_segments=12, compactness=1, max_iter=3, **apart
    )
    yield _case("adaptive-outside-window", _draws(668, 256, 7, 4, 3), n_segments=6, compactness=2, **slico)
    yield _case("stray-tie", _draws(947, 3, 12, 3) * 127, n_segments=9, compactness=1)
    yield _case("adaptive-flat", np.full((6, 9), 77), n_segments=5, adaptive=True)
    yield _case("adaptive", _blocks(83, 15, 18, 20), n_segments=10, adaptive=True)
    yield _case(
        "adaptive-unconnected", _draws(85, 256, 9, 12, 3), n_segments=6, adaptive=True, connected=False
    )
    yield _case("photo-adaptive", _photo("flower", 14), n_segments=25, adaptive=True)


def _unionfind() -> Listing:
    typed: list[tuple[str, int, Any]] = [
        ("one-item", 1, []),
        ("no-unions", 4, []),
        ("with-itself", 3, [(1, 1), (0, 1)]),
        ("equal-sizes", 4, [(1, 0), (2, 3), (3, 0)]),
        ("small-into-large", 3, [(0, 1), (2, 0)]),
        ("twice", 5, [(0, 1), (1, 0), (0, 1), (2, 3), (2, 4), (0, 2)]),
        ("not-roots", 6, [(0, 1), (2, 3), (1, 3), (4, 5), (5, 3)]),
        ("chain", 12, [(i + 1, i) for i in range(11)]),
        ("deep-tree", 16, [(i, i + s) for s in (1, 2, 4, 8) for i in range(0, 16, 2 * s)] + [(15, 0)]),
    ]
    drawn = [(f"random-{n}", n, _draws(n, n, count, 2)) for n, count in ((10, 8), (60, 70), (2000, 1800))]
    for name, n, unions in typed + drawn:
        yield name, {"n": n, "unions": np.array(unions, np.int64).reshape(-1, 2)}


def _felzenszwalb() -> Listing:
    yield from _awkward()
    plain = {"sigma": 0, "min_size": 0}
    pencil = plain | {"feature": "luminance"}
    yield _case("equal-to-threshold", [[0, 20]], k=20, **pencil)
    yield _case("equal-to-threshold-rgb", [[[0, 0, 0], [3, 4, 12]]], k=13, **plain)
    yield _case("falling", [[200, 190, 20, 10]], k=15, **pencil)
    yield _case("half-tau", [[[0, 0, 0], [0, 0, 0], [2, 1, 0]]], k=5, **plain)
    yield _case("diagonals", [[0, 200], [200, 0]], k=10, **pencil)
    yield _case("no-allowance", _draws(90, 2, 4, 5) * 9, k=0, **pencil)
    yield _case(
        "pencil", [[10, 12, 90, 91], [11, 14, 95, 93], [50, 52, 94, 200], [51, 55, 56, 205]], k=20, **pencil
    )
    yield _case("min-size-exactly", [[0, 0, 90, 90, 90, 200]], k=1, sigma=0, min_size=2)
    yield _case("min-size-over-all", _draws(91, 256, 3, 3, 3), k=1, sigma=0, min_size=50)
    for seed, graph in enumerate(("grid8", "grid4", "radius", "knn"), 92):
        steps, noise = _draws(seed, 8, 7, 9) * 4, _draws(seed + 10, 256, 8, 9, 3)
        yield _case(f"{graph}-steps", steps, k=16, graph=graph, n_neighbors=4, **pencil)
        yield _case(f"{graph}-ties", _draws(seed, 4, 9, 10, 3) * 20, k=10, sigma=0, min_size=4, graph=graph)
        yield _case(f"{graph}-noise", noise, k=150, graph=graph, **plain)
        yield _case(f"{graph}-blurred", _blocks(seed + 20, 11, 13, 40), k=40, min_size=5, graph=graph)
    yield _case("noise-min-size", _draws(120, 256, 10, 12, 3), k=60, sigma=0, min_size=4)
    yield _case("noise-blurred", _draws(121, 256, 14, 15, 3), k=25, min_size=0)
    yield _case("faint-blurred", _draws(122, 12, 12, 13, 3), k=1.5, sigma=0.6, min_size=0)
    yield _case("blur-wider-than-image", _draws(123, 256, 4, 5, 3), k=3, sigma=2.5, min_size=0)
    yield _case("wide-radius", _draws(124, 256, 6, 7, 3), k=90, graph="radius", radius=3.2, **plain)
    yield _case("knn-all", _draws(125, 256, 2, 3, 3), k=100, graph="knn", **plain)
    yield _case("knn-equally-near", _draws(688, 3, 10, 5) * 127, k=2, graph="knn", n_neighbors=1, **plain)
    faint = {"k": 20, "sigma": 0.2, "min_size": 0, "feature": "lab", "graph": "knn", "n_neighbors": 2}
    yield _case("knn-equal-only-after-root", _draws(405, 2, 1, 6) * 255, **faint)
    yield _case("k-and-sigma-in-float32", _draws(139, 256, 4, 5, 3), k=33.3, sigma=1.3, min_size=0)
    yield _case("reach-in-float32", _draws(140, 256, 1, 3, 3), sigma=0.25000001, min_size=0)
    yield _case("knn-one-pixel", [[7]], graph="knn")
    yield _case("dark-lab", _draws(126, 40, 10, 11, 3), k=6, feature="lab", **plain)
    for seed, feature in enumerate(("rgb", "luminance", "lab"), 127):
        yield _case(f"{feature}-noise", _draws(seed, 256, 11, 12, 3), k=50, feature=feature, **plain)
        yield _case(f"{feature}-16-bit", _deep_photo("chelsea", 24), k=40, min_size=3, feature=feature)
    yield _case("rounding-decides", _draws(138, 2, 12, 12) * 255, k=4, sigma=0.5, min_size=3)
    yield _case("photo-knn", _photo("flower", 24), k=100, min_size=5, graph="knn")
    yield _case("photo-gray", _photo("camera", 16), k=150, **pencil)
    yield _case("photo-silhouette", _photo("horse", 10), k=100, min_size=10)
    yield _case("photo-lab", _photo("astronaut", 14), k=40, sigma=0.5, min_size=8, feature="lab")
    yield _case("photo-coffee", _photo("coffee", 7))


def _at_scale(algorithm: str) -> Listing:
    """Version 2: counts that overflow 8 and 16 bits. The large pictures are plain, to be quick."""
    if algorithm == "kmeans":
        lattice = np.reshape(list(np.ndindex(6, 7, 7)), (14, 21, 3))[:13, :20] * 40
        yield _case("many-clusters", lattice, n_clusters=260, max_iter=2)
        centers = lattice.reshape(-1, 3).astype(np.float64)
        yield _case(
            "many-given",
            lattice + _draws(150, 10, 13, 20, 3),
            n_clusters=260,
            space="rgb",
            init=centers,
            max_iter=1,
        )
        large = np.full((260, 256), 100)
        large[-3:] = [[110], [200], [220]]
        yield _case("large", large, max_iter=3)
    elif algorithm in ("slic", "slic_global"):
        yield _case("many-segments", _blocks(151, 32, 40, 20), n_segments=300, max_iter=2)
        large = _blocks(154, 34, 32, 60).repeat(8, 0).repeat(8, 1)
        yield _case("large", large, n_segments=70 if algorithm == "slic" else 3, max_iter=2)
    elif algorithm == "unionfind":  # few unions, since a right port may take a time of n for each
        yield "large", {"n": 70_000, "unions": 69_999 - _draws(152, 15, 12, 2) * 4096}
    elif algorithm == "felzenszwalb":
        plain = {"sigma": 0, "min_size": 0}
        yield _case("many-segments", _draws(153, 256, 18, 20, 3), k=10, **plain)
        yield _case(
            "radius-under-a-diagonal", [[0, 200], [200, 0]], k=10, graph="radius", radius=1.4, **plain
        )
        # One row has the fewest edges. If the first run's size wraps around, it swallows the second.
        yield _case("large", [np.repeat([100, 101, 200, 20], [65_600, 100, 300, 300])], k=1000, **plain)


LISTINGS = {
    "lab": _lab,
    "kmeans": _kmeans,
    "slic_global": _slic_global,
    "slic": _slic,
    "unionfind": _unionfind,
    "felzenszwalb": _felzenszwalb,
}
