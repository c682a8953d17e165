"""Union-Find may choose any roots, but there is one right partition."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from segedu.conformance.auditing import probes
from segedu.conformance.auditing.inquiry import Flaw, Inquiry, changed
from segedu.conformance.cases import Case, simpler_cases
from segedu.evaluation.partitions import first_regrouped, pair_up
from segedu.unionfind.reference import UnionFind

SIZES = ("size", "sizes", "size_of", "set_size", "get_size", "component_size")
COUNTS = ("n_sets", "num_sets", "count", "n_components", "num_components", "components")
ABSENT = -1


def drive(subject: Callable[..., Any], case: Case) -> Any:
    """A class gives four rows: two rounds of `find`, each item's set size, and the count of sets."""
    n, unions = case.size, [tuple(pair) for pair in case.arguments["unions"].tolist()]
    if not isinstance(subject, type) and len(inspect.signature(subject).parameters) > 1:
        return subject(n, unions)
    sets = subject(n)
    size = next((name for name in SIZES if _reads_as(sets, name, n - 1) == 1), None)
    count = next((name for name in COUNTS if _reads_as(sets, name) == n), None)
    for a, b in unions:
        sets.union(a, b)
        if case.name == "peeking":
            sets.find(a), sets.find(b)
    first, second = ([sets.find(item) for item in range(n)] for _ in range(2))
    sizes = [min(_read(sets, size, root), 2**62) if size else ABSENT for root in second]
    return [first, second, sizes, [_read(sets, count) if count else ABSENT] * n]


def _read(sets: Any, name: str, *item: int) -> Any:
    value = getattr(sets, name)
    return value(*item) if callable(value) else value[item[0]] if item else value


def _reads_as(sets: Any, name: str, *item: int) -> int | None:
    """An attribute is trusted to be a size or a count only if it starts out as one."""
    try:
        value = _read(sets, name, *item)
    except (AttributeError, TypeError, LookupError):
        return None
    return int(value) if isinstance(value, int | np.integer) else None


def _roots(case: Case) -> np.ndarray:
    sets = UnionFind(case.size)
    for a, b in case.arguments["unions"].tolist():
        sets.union(a, b)
    return np.array([sets.find(item) for item in range(case.size)])


def _partition(case: Case, result: np.ndarray) -> Flaw | None:
    roots = _roots(case)
    for found in result[:2]:
        if (differs := pair_up(roots, found - found.min()).differs).any():
            a, b, joined = first_regrouped(roots, found - found.min())
            truth = "they were joined" if joined else "nothing joined them"
            message = f"find({b}) is {found[b]} and find({a}) is {found[a]}, but {truth}."
            return Flaw(message, differs[None], roots[None])
    if (moved := result[0] != result[:2][-1]).any():
        return Flaw(f"find({moved.argmax()}) gives another answer the second time.", moved[None])
    return None


def _bookkeeping(case: Case, result: np.ndarray) -> Flaw | None:
    roots, (*_, sizes, counts) = _roots(case), result
    right = np.bincount(roots)[roots]
    if (sizes != ABSENT).any() and (off := sizes != right).any():
        item = off.argmax()
        return Flaw(f"The set of {item} has {right[item]} items, but its size is {sizes[item]}.", off[None])
    if counts[0] not in (ABSENT, len(set(roots))):
        return Flaw(f"There are {len(set(roots))} sets, but its count is {counts[0]}.")
    return None


def _case(n: int, unions: Any, name: str = "probe") -> Case:
    return Case("unionfind", name, {"n": n, "unions": np.array(unions, np.int64).reshape(-1, 2)})


def _cases() -> Iterator[Case]:
    """Each comes with its pairs and its items reversed too, so that trees grow deep under any tie rule."""
    shapes: list[tuple[int, Any]] = [(3, []), (3, [(1, 1), (0, 1), (1, 0)])]
    shapes.append((200, [(item, item + 1) for item in range(198)]))
    for n in (16, 512):
        steps = [2**level for level in range(n.bit_length() - 1)]
        shapes.append((n + 1, [(i, i + step) for step in steps for i in range(0, n, 2 * step)]))
    for seed, n in enumerate((8, 12, 30, 30, 100, 400)):
        shapes.append((n, (probes.uniform(seed, n * (2 + seed % 3) // 3, 2) * n).astype(int)))
    for n, unions in shapes:
        pairs = _case(n, unions).arguments["unions"]
        yield from (_case(n, each) for turned in (pairs, n - 1 - pairs) for each in (turned, turned[:, ::-1]))
        yield _case(n, pairs, "peeking")


def examine(inquiry: Inquiry) -> None:
    cases = list(_cases())
    if not inquiry.check(
        "Two items have one root just if unions joined them", cases, _partition, simpler_cases
    ):
        return
    first = inquiry.ask(cases[0])
    if len(first) == 4 and (first[2:] != ABSENT).any():
        inquiry.check("Its sizes and its count of sets are right", cases, _bookkeeping, simpler_cases)
    else:
        inquiry.unchecked.append("The sizes of the sets, which it does not show.")
    small_into_large = changed(cases[0], unions=np.array([(0, 1), (2, 0)]))
    large_into_small = changed(cases[0], unions=np.array([(0, 1), (0, 2)]))
    is_balanced = all(inquiry.ask(case)[0, 2] in (0, 1) for case in (small_into_large, large_into_small))
    inquiry.variant["root of a union"] = "the larger tree's" if is_balanced else "not chosen by size or rank"
    far = _case(70_000, [(69_999 - 997 * i, 69_999 - 1994 * (i // 3)) for i in range(20)])
    inquiry.check_at_scale("It holds more than 65,536 items", [far], _partition)
    inquiry.unchecked.append("Its speed: path compression changes no result.")
