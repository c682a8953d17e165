"""Mistakes in Felzenszwalb and Huttenlocher's segmentation."""

import functools
import heapq
from typing import Any

import numpy as np

from segedu.graph import reference as graph
from segedu.graph.edges import reference as edges
from segedu.graph.edges.reference import Edges, Offsets, Values
from segedu.graph.reference import Components, Step, Weight
from segedu.mistakes.mistake import mistake
from segedu.mistakes.sandbox import Function, Swap
from segedu.mistakes.scattering import scatter

GRAPH = ("felzenszwalb",)
Pair = tuple[Weight, Weight]


@mistake(graph.judge, GRAPH, "Merge when weight <= MInt.")
def strict_comparison(right: Function, *args: Any) -> Step:
    """The merge test is < where it should be <=."""
    step = right(*args)
    return step._replace(verdict="refuse") if step.verdict == "merge" and step.weight == step.mint else step


@mistake(graph.min_internal_difference, GRAPH, "Take the min: the edge must be light enough for both sides.")
def max_for_min(right: Function, internal: Pair, taus: Pair) -> Weight:
    """MInt is the larger of the two thresholds, so one side's consent is enough."""
    return max(internal[0] + taus[0], internal[1] + taus[1])


@mistake(graph.tau, GRAPH, "Make k a float before dividing by the size.")
def integer_tau(right: Function, k: Weight, size: int) -> Weight:
    """τ = k / size is an integer division."""
    return k // size


@mistake(graph.tau, GRAPH, "Divide k by the component's present size.")
def constant_tau(right: Function, k: Weight, size: int) -> Weight:
    """τ stays k, however large the component grows."""
    return right(k, 1)


@mistake(Components.merge, GRAPH, "Store Int at the root that union returns.")
def int_on_absorbed_root(right: Function, components: Components, a: int, b: int, weight: Weight) -> None:
    """Int is stored at the root that was absorbed, or not at all, so it stays 0."""
    a, b = components.find(a), components.find(b)
    components.heaviest[b if components.union(a, b) == a else a] = weight


@mistake(Components.merge, GRAPH, "Find the root again after the union, and store Int there.")
def int_on_stale_root(right: Function, components: Components, a: int, b: int, weight: Weight) -> None:
    """Int is stored at p's old root, even when that root was absorbed."""
    components.heaviest[components.find(a)] = weight
    components.union(a, b)


@mistake(graph.merge_small, GRAPH, "A component is too small if its size is < min_size, not <=.")
def min_size_off_by_one(
    right: Function, components: Components, links: Edges, k: Weight, min_size: int
) -> Any:
    """Components of exactly min_size pixels are merged away too."""
    return right(components, links, k, min_size + 1)


@mistake(graph.merge_small, GRAPH, "Sweep the sorted edges again, and merge where either side is too small.")
def no_min_size_pass(right: Function, *args: Any) -> Any:
    """Components under min_size are left as they are."""
    return iter(())


@mistake(graph.merge_small, GRAPH, "Merge if either side is too small: ||, not &&.")
def both_must_be_small(
    right: Function, components: Components, links: Edges, k: Weight, min_size: int
) -> Any:
    """The min_size pass merges two components only if both are too small."""
    for index, (p, q, _) in enumerate(graph.each(links)):
        if max(components.size(p), components.size(q)) < min_size:
            yield from right(components, _reordered(links, np.array([index])), k, min_size)


@mistake(edges.edge_weights, GRAPH, "Convert to float before subtracting.")
def uint8_wraparound(right: Function, points: np.ndarray, p: np.ndarray, q: np.ndarray) -> np.ndarray:
    """Pixels are subtracted as unsigned bytes, so 10 - 20 is 246."""
    wrapped = (np.trunc(points[p]) - np.trunc(points[q])) % 256
    return np.sqrt(edges.squared_distance(wrapped, np.zeros_like(wrapped)))


@mistake(edges.edge_weights, GRAPH, "Take the square root.")
def squared_weights(right: Function, points: np.ndarray, p: np.ndarray, q: np.ndarray) -> np.ndarray:
    """A weight is the squared distance."""
    return edges.squared_distance(points[p], points[q])


@mistake(edges.edge_weights, GRAPH, "Keep the weights as float32.")
def integer_weights(right: Function, *args: Any) -> np.ndarray:
    """Weights are cut down to whole numbers."""
    return np.trunc(right(*args))


@mistake(edges.offset_edges, GRAPH, "Each pixel lists four edges: right, down, down-right and up-right.")
def missing_diagonal(right: Function, values: Values, offsets: Offsets) -> Edges:
    """The 8-neighbor grid has no up-right edges."""
    return right(values, [step for step in offsets if step != edges.UP_RIGHT or len(offsets) > 4])


@mistake(edges.offset_edges, GRAPH, "Each pixel lists four edges: right, down, down-right and up-right.")
def missing_main_diagonal(right: Function, values: Values, offsets: Offsets) -> Edges:
    """The 8-neighbor grid has no down-right edges."""
    return right(values, [step for step in offsets if step != edges.DOWN_RIGHT or len(offsets) > 4])


def _reordered(links: Edges, order: np.ndarray) -> Edges:
    return Edges(*(column[order] for column in links))


def _shuffled(trial: int, sort: Function, links: Edges) -> Edges:
    return sort(_reordered(links, np.argsort(scatter(np.arange(len(links.p)), trial))))


@mistake(edges.sort_edges, GRAPH, "Use a stable sort, or break ties by each edge's place in the list.")
def unstable_sort(right: Function, links: Edges) -> Edges:
    """Edges of equal weight do not keep their order."""
    return right(_reordered(links, np.arange(len(links.p))[::-1]))


# Every sorting routine leaves ties in an order of its own.
unstable_sort = unstable_sort._replace(
    others=tuple(Swap(edges.sort_edges, functools.partial(_shuffled, trial)) for trial in range(8))
)


@mistake(edges.sort_edges, GRAPH, "Compare the weights with < and >, and return -1 or 1.")
def comparator_returns_difference(right: Function, links: Edges) -> Edges:
    """The comparator returns a - b as an int, so weights less than 1 apart count as equal."""
    weights = links.weight.tolist()
    key = functools.cmp_to_key(lambda a, b: int(weights[a] - weights[b]))

    def merge_sort(items: list[int]) -> list[int]:  # the outcome depends on the routine; this is glibc's
        if not (half := len(items) // 2):
            return items
        return list(heapq.merge(merge_sort(items[:half]), merge_sort(items[half:]), key=key))

    return _reordered(links, np.array(merge_sort(list(range(len(weights)))), np.intp))


@mistake(edges.nearest_neighbors, GRAPH, "Of equally near pixels, list the earlier first.")
def last_neighbor_wins(right: Function, points: np.ndarray, y: int, x: int, n: int) -> np.ndarray:
    """In the knn graph, the later of equally near pixels comes first."""
    height, width = points.shape[:2]
    return height * width - 1 - right(points[::-1, ::-1], height - 1 - y, width - 1 - x, n)


@mistake(edges.offset_edges, GRAPH, "List all of one pixel's edges before going on to the next pixel.")
def edges_by_direction(right: Function, values: Values, offsets: Offsets) -> Edges:
    """All the edges to the right are listed first, then all those down, and so on."""
    links, width = right(values, offsets), values.shape[1]
    steps = zip(links.q // width - links.p // width, links.q % width - links.p % width, strict=True)
    rank = {step: index for index, step in enumerate(offsets)}
    return _reordered(links, np.argsort([rank[step] for step in steps], kind="stable"))


def _blur_padded(right: Function, values: Values, mask: np.ndarray, axis: int, mode: Any) -> Values:
    reach = len(mask) - 1
    padded = np.pad(
        values, [(reach, reach) if other == axis else (0, 0) for other in range(values.ndim)], mode
    )
    return right(padded, mask, axis).take(reach + np.arange(values.shape[axis]), axis)


@mistake(edges.blur_along, GRAPH, "Past the border, repeat the last pixel.")
def blur_pads_with_zeros(right: Function, values: Values, mask: np.ndarray, axis: int) -> Values:
    """The blur takes everything past the border to be black."""
    return _blur_padded(right, values, mask, axis, "constant")


@mistake(edges.blur_along, GRAPH, "Past the border, repeat the last pixel.")
def blur_mirrors_border(right: Function, values: Values, mask: np.ndarray, axis: int) -> Values:
    """The blur mirrors the image at its border, as OpenCV's does."""
    return _blur_padded(right, values, mask, axis, "reflect")


def _blur_in_place(right: Function, values: Values, mask: np.ndarray, axis: int) -> Values:
    lines, reach = values.swapaxes(0, axis).copy(), len(mask) - 1
    for i in range(len(lines)):
        start = max(i - reach, 0)
        lines[i] = right(lines[start : i + reach + 1], mask, 0)[i - start]
    return lines.swapaxes(0, axis)


@mistake(edges.blur_along, GRAPH, "Have each pass read one array and write another.")
def blur_in_place(right: Function, values: Values, mask: np.ndarray, axis: int) -> Values:
    """The blur overwrites pixels that it has yet to read."""
    return _blur_in_place(right, values, mask, axis)


@mistake(edges.blur_along, GRAPH, "Have each pass read one array and write another.")
def second_blur_in_place(right: Function, values: Values, mask: np.ndarray, axis: int) -> Values:
    """The blur's pass down the columns overwrites pixels that it has yet to read."""
    return _blur_in_place(right, values, mask, axis) if axis == 0 else right(values, mask, axis)


@mistake(edges.blur, GRAPH, "Keep the blurred image as float32.")
def blur_rounded(right: Function, values: Values, sigma: float) -> Values:
    """The blurred image is rounded to whole numbers."""
    return np.rint(right(values, sigma))


@mistake(edges.blur, GRAPH, "Keep the features in their own units, such as 0..255, which k shares.")
def scaled_to_one(right: Function, values: Values, sigma: float) -> Values:
    """The features are divided by 255 but k is not."""
    return right(values / 255, sigma)
