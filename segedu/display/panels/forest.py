"""A Union-Find forest above its parent array."""

from collections.abc import Mapping, Sequence

import numpy as np

from segedu.display import colors
from segedu.display.marks import (
    ACCENT,
    FAINT,
    INK,
    MUTED,
    NARROW,
    NONE,
    PAPER,
    Boxes,
    Dots,
    Lines,
    Panel,
    Texts,
)

MAX_ITEMS = 40
ROW, NAMES, CELL = 27, 72, 28  # screen pixels: a row of the table, its column of names, its narrowest cell


def tree_layout(parent: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Each item's place across, from 0 to 1, and its depth. Leaves stand side by side under their parents."""
    n = len(parent)
    across, depth, n_leaves = np.zeros(n), np.full(n, -1), 0

    def place(item: int, level: int) -> None:
        nonlocal n_leaves
        depth[item] = level
        children = [child for child in range(n) if parent[child] == item != child]
        for child in children:
            place(child, level + 1)
        across[item] = across[children].mean() if children else n_leaves + 0.5
        n_leaves += not children

    for root in range(n):
        if parent[root] == root:
            place(root, 0)
    if (depth < 0).any():
        raise ValueError(
            f"parent = {list(parent)} is no forest: item {np.argmin(depth)} never reaches a root"
        )
    return across / n_leaves, depth


def forest_panel(
    parent: Sequence[int],
    fill: np.ndarray,
    *,
    table: Mapping[str, Sequence[str]] | None = None,
    marked: Sequence[int] = (),
    changed: Mapping[int, int] | None = None,
    n_levels: int | None = None,
    height: float | None = None,
    cell: float = CELL,
    sideways: bool = False,
) -> Panel:
    """`marked` items get a ring. `changed` gives the old parent of each item whose pointer just moved.

    A forest that is too wide for a phone also comes `sideways`: roots on the left, and the table upright.
    """
    n, up, moves = len(parent), np.array(parent), changed or {}
    rows = {
        "item": [str(item) for item in range(n)],
        "parent": [str(item) for item in parent],
        **(table or {}),
    }
    across, depth = tree_layout(parent)
    n_levels = max(n_levels or 0, int(depth.max()) + 1, 2)
    # The layout runs `along` the items and `down` the levels, and `page` turns those into x and y.
    page = (lambda along, down: (down, along)) if sideways else (lambda along, down: (along, down))
    names, row = (ROW, NAMES - 6) if sideways else (NAMES, ROW)
    length = names + (n * (CELL + 2) if sideways else max(n * cell, 480)) + 2
    trees = max(28 * n_levels, (height or min(62 * n_levels, 400) + ROW * len(rows) + 14) - ROW * len(rows))
    trees = max(28 * n_levels, NARROW - 20 - row * len(rows)) if sideways else trees
    pitch, level = (length - names - 2) / n, min((trees - 10) / n_levels, 80)
    radius = max(13, min(17, 0.47 * pitch, 0.42 * level))
    x, y = page(names / 2 + across * (length - names), 4 + level * (depth + 0.5))
    is_new, is_root = np.isin(np.arange(n), list(moves)), up == np.arange(n)
    moved, old = np.array(list(moves), int), np.array(list(moves.values()), int)
    size = page(length, trees + row * len(rows) + 2)
    panel = Panel("Forest and parent array", *size, (0, 0, *size), decimals=1).plus(
        Lines(x[moved], y[moved], x[old], y[old], MUTED, 1.5, dashed=True, glide=True),
        Lines(x, y, x[up], y[up], np.where(is_new, ACCENT, MUTED), np.where(is_new, 4, 2), glide=True),
        Dots(x, y, radius + 4, NONE, np.where(np.isin(np.arange(n), marked), ACCENT, NONE), 3, glide=True),
        Dots(x, y, radius, np.where(fill == NONE, PAPER, fill), INK, np.where(is_root, 2.2, 0.8), glide=True),
        Texts(x, y, rows["item"], color=colors.legible_on(fill), glide=True),
    )
    start = names + pitch * np.arange(n)
    for index, (name, cells) in enumerate(rows.items()):
        top, paint = trees + row * index, fill if name == "parent" else np.full(n, NONE)
        panel = panel.plus(
            Texts(*page(names / 2, top + row / 2), name, color=MUTED),
            Boxes(*page(start, top), *page(start + pitch, top + row), paint, FAINT if index else NONE, 1),
            Texts(
                *page(start + pitch / 2, top + row / 2),
                cells,
                color=colors.legible_on(paint) if index else MUTED,
            ),
        )
    corners = *page(start[moved], trees + row), *page(start[moved] + pitch, trees + 2 * row)
    panel = panel.plus(Boxes(*corners, NONE, ACCENT, 3.5))
    if sideways or length <= NARROW:
        return panel
    turned = forest_panel(
        parent, fill, table=table, marked=marked, changed=changed, n_levels=n_levels, sideways=True
    )
    return panel._replace(narrow=turned)


def set_colors(history: Sequence[np.ndarray]) -> np.ndarray:
    """A color for each root, from each item's root at every step. Lasting sets get the clearest colors."""
    n = len(history[0])
    company = np.sum([np.maximum(np.bincount(roots, minlength=n) - 1, 0) for roots in history], axis=0)
    paint = np.empty(n, int)
    paint[np.argsort(-company, kind="stable")] = colors.palette(n)
    return paint


def item_colors(roots: np.ndarray, paint: np.ndarray) -> np.ndarray:
    """An item that is still alone has no color."""
    return np.where(np.bincount(roots)[roots] > 1, paint[roots], NONE)


def at_roots(parent: Sequence[int], values: Sequence[str]) -> list[str]:
    return [value if parent[item] == item else "" for item, value in enumerate(values)]
