"""Union-Find, watched through its `parent` list: each look at it in `find`, and each change to it."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from segedu.display.film import MAX_STEPS, Film, Frame, evenly, spaced
from segedu.display.listing import Line, first_line, last_line
from segedu.display.marks import roots_of
from segedu.display.panels import forest
from segedu.runtime import checks
from segedu.tracing.formulas import counted
from segedu.unionfind import api, reference

N_ARGUMENTS = {"union": 2, "find": 1}
MAX_OPERATIONS, MAX_LOOKS = 200, 10_000
EXAMPLE = '[("union", 0, 1), ("find", 1)]'


class Event(NamedTuple):
    phase: str
    caption: str
    line: Line
    parent: list[int]
    sizes: list[int] | None
    marked: list[int]
    changed: dict[int, int]


class Watched(list[int]):
    """A list that reports each use of one item, with the frame of the code that used it."""

    on_read: Callable[[int, FrameType], None]
    on_write: Callable[[int, int, FrameType], None]

    def __getitem__(self, item: Any) -> Any:
        if not isinstance(item, slice):
            self.on_read(int(item), caller())
        return super().__getitem__(item)

    def __setitem__(self, item: Any, value: Any) -> None:
        old = super().__getitem__(item)
        super().__setitem__(item, value)
        if not isinstance(item, slice) and old != value:
            self.on_write(int(item), old, caller())


def caller() -> FrameType:
    frame: Any = inspect.currentframe()
    return frame.f_back.f_back


class Recorder:
    def __init__(self, kind: type, n: int) -> None:
        self.sets = kind(n)
        if not hasattr(self.sets, "parent") or len(self.sets.parent) != n:
            raise TypeError(
                f"{kind.__name__} must keep its pointers in a list called parent, one for each item"
            )
        self.events: list[Event] = []
        self.call, self.n_looks = "Start", 0
        self.path: list[int] = []
        self.finding: FrameType | None = None
        self.record(
            "start", f"each of {counted(n, 'item')} is a set of its own", first_line(self.code("__init__"))
        )

    def code(self, method: str) -> Any:
        return getattr(type(self.sets), method).__code__

    def run(self, name: str, *items: int) -> None:
        watched = self.sets.parent = Watched(self.sets.parent)
        watched.on_read, watched.on_write = self.read, self.write
        self.call, self.n_looks, self.path = f"{name}({', '.join(map(str, items))})", 0, []
        n_before = self.n_sets()
        answer = getattr(self.sets, name)(*items)
        if name == "find":
            news, self.path = f"the answer is {answer}", [item for item in self.path if item == answer]
        else:
            news = "done" if self.n_sets() < n_before else "no sets were joined"
            news, self.path = f"{news}, which leaves {counted(self.n_sets(), 'set')}", []
        self.record("return", news, last_line(self.code(name)))

    def n_sets(self) -> int:
        return sum(item == parent for item, parent in enumerate(self.sets.parent))

    def read(self, item: int, frame: FrameType) -> None:
        self.n_looks += 1
        if self.n_looks > MAX_LOOKS:
            raise RuntimeError(f"{self.call} has read parent {MAX_LOOKS:,} times; it seems never to end")
        if frame.f_code.co_name != "find":
            return
        outermost = frame
        while outermost.f_back and outermost.f_back.f_code is frame.f_code:  # find may be recursive
            outermost = outermost.f_back
        if outermost is not self.finding:
            self.finding, self.path = outermost, []
        if item not in self.path:
            self.path.append(item)
            parent = list(self.sets.parent)[item]
            root, child = f"{item} is its own parent, so it is a root", f"the parent of {item} is {parent}"
            self.record("climb", root if parent == item else child, Line(frame.f_code, frame.f_lineno))

    def write(self, item: int, old: int, frame: FrameType) -> None:
        new = list(self.sets.parent)[item]
        if frame.f_code.co_name == "find":
            phase, news = "compress", f"path compression points {item} straight at {new} instead of {old}"
        elif old == item:
            sizes = np.bincount(roots_of(np.array(self.events[-1].parent)), minlength=len(self.sets.parent))
            phase, news = "link", f"root {item}, with {counted(sizes[item], 'item')}, goes under {new}"
            news += f", with {sizes[new]}" if sizes[new] else ""
            self.path = [item, new]
        else:
            phase, news = "link", f"{item} now points at {new} instead of {old}"
        self.record(phase, news, Line(frame.f_code, frame.f_lineno), {item: old})

    def record(self, phase: str, news: str, line: Line, changed: dict[int, int] | None = None) -> None:
        parent, sizes = [int(item) for item in self.sets.parent], getattr(self.sets, "sizes", None)
        sizes = list(sizes) if isinstance(sizes, list) else None
        self.events.append(
            Event(phase, f"{self.call}: {news}.", line, parent, sizes, list(self.path), changed or {})
        )


def checked(operations: Iterable[Sequence[Any]], n: int) -> list[tuple[Any, ...]]:
    calls: list[tuple[Any, ...]] = []
    for operation in operations:
        if len(calls) == MAX_OPERATIONS:
            raise ValueError(f"a player takes at most {MAX_OPERATIONS} operations")
        name, *items = operation if isinstance(operation, tuple | list) and operation else [None]
        if not isinstance(name, str) or N_ARGUMENTS.get(name) != len(items):
            raise ValueError(f"operations must be a list such as {EXAMPLE}, but one is {operation!r}")
        calls.append(
            (name, *(checks.integer(f"each item of {operation!r}", item, 0, n - 1) for item in items))
        )
    return calls


def unionfind_film(
    kind: type, n: int, operations: Iterable[Sequence[Any]] | None = None, *, max_steps: int | None
) -> Film:
    if operations is None:
        raise TypeError(f"after the number of items, give a list of operations such as {EXAMPLE}")
    n = checks.integer("n", n, 1, forest.MAX_ITEMS)
    recorder = Recorder(reference.UnionFind if kind is api.UnionFind else kind, n)
    for operation in checked(operations, n):
        recorder.run(*operation)
    notes: list[str] = []
    events = spaced(recorder.events, max_steps or MAX_STEPS, notes)
    n_levels = 1 + max(int(forest.tree_layout(event.parent)[1].max()) for event in events)
    history = [roots_of(np.array(event.parent)) for event in events]
    paint, frames = forest.set_colors(history), []
    for event, roots in zip(events, history, strict=True):
        table = {"size": forest.at_roots(event.parent, list(map(str, event.sizes)))} if event.sizes else {}
        fill = forest.item_colors(roots, paint)
        panel = forest.forest_panel(
            event.parent, fill, table=table, marked=event.marked, changed=event.changed, n_levels=n_levels
        )
        frames.append(Frame(event.phase, event.caption, [[panel]], event.line))
    changes = [index for index, event in enumerate(events) if event.changed] or [0]
    key_frames = [*(changes[index] for index in evenly(len(changes), 3)), len(events) - 1]
    return Film(
        "Union-Find" if issubclass(kind, reference.UnionFind) else kind.__name__, frames, notes, 1, key_frames
    )
