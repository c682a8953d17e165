"""Telling paint from its fringes.

A brush leaves ``backdrop + coverage × (paint − backdrop)``, with a coverage from 0 to 1. So the colors of a
stroke lie on lines from the backdrop to the paint, and its core is the pixels near the end of those lines.
"""

import itertools

import numpy as np

NEAR = 16  # levels of 255: a color this close to a line is on it
VISIBLE = 32  # a color any closer to its backdrop says nothing about the paint
CORES = 0.9, 0.75  # the coverage of a core; and of one in a stroke that is too thin to reach the first
WHOLE = 1.1  # the most coverage that one paint explains
CROSSINGS = 0.03  # the share of the paint that may go unexplained, where three strokes meet
MOST_PAINTS = 24
PLAINLY = "paint with an opaque brush in a few clearly different colors, on a clear layer saved as PNG"


class Strokes:
    """The painted pixels of a picture. Each array has a row for each of them."""

    def __init__(self, colors: np.ndarray, backdrop: np.ndarray, is_painted: np.ndarray) -> None:
        self.places = np.argwhere(is_painted)
        self.colors = colors[is_painted].astype(np.float32)
        self.backdrop = np.broadcast_to(backdrop, colors.shape)[is_painted].astype(np.float32)
        self.strength = np.linalg.norm(self.colors - self.backdrop, axis=1)

        (y, x), own = self.places.T + 1, np.arange(len(self.places), dtype=np.int32)
        index = np.full(np.add(is_painted.shape, 2), -1, np.int32)
        index[y, x] = own
        around = np.stack([index[y + dy, x + dx] for dy, dx in itertools.product((-1, 0, 1), repeat=2)], 1)
        self.neighbors = np.where(around < 0, own[:, None], around)

        codes = colors[is_painted] @ 256 ** np.arange(colors.shape[2])
        _, self.examples, self.kind = np.unique(codes, return_index=True, return_inverse=True)
        self.is_solid = (self.kind[self.neighbors] == self.kind[:, None]).all(
            axis=1
        )  # no other paint is near
        self.n_solid = np.bincount(self.kind[self.is_solid], minlength=len(self.examples))
        self.are_hard = np.count_nonzero(self.n_solid) >= 0.75 * len(self.examples)  # fringes are not solid

    def coverage(self, paint: np.ndarray, pixels: np.ndarray | slice = slice(None)) -> np.ndarray:
        """How far each color is along the line to `paint`, or 0 if it is off that line."""
        line, change = paint - self.backdrop[pixels], self.colors[pixels] - self.backdrop[pixels]
        along = (line * change).sum(axis=1) / np.maximum(np.square(line).sum(axis=1), 1)
        return np.where(np.square(change - along[:, None] * line).sum(axis=1) <= NEAR**2, along, 0)

    def shows(self, paint: np.ndarray, pixels: np.ndarray | slice = slice(None)) -> np.ndarray:
        coverage = self.coverage(paint, pixels)
        return (coverage > 0) & (coverage <= WHOLE)

    def mixing(self, first: np.ndarray, second: np.ndarray, pixels: np.ndarray) -> np.ndarray:
        """The coverage by any mixture of two paints."""
        return np.max([self.coverage(mixture, pixels) for mixture in np.linspace(first, second, 25)], axis=0)

    def connected_to(self, is_start: np.ndarray) -> np.ndarray:
        reached, front = is_start.copy(), np.flatnonzero(is_start)
        while len(front):
            around = self.neighbors[front].ravel()
            front = np.unique(around[~reached[around]])
            reached[front] = True
        return reached


def separate(strokes: Strokes) -> tuple[np.ndarray, np.ndarray]:
    """The paints; and for each pixel the paint, counted from 1, whose core it is in, or else 0."""
    paints, is_visible = find_paints(strokes), strokes.strength >= VISIBLE
    n_shown = sum(strokes.shows(paint) * 1 for paint in paints)
    is_sure = is_visible & ((n_shown == 1) | strokes.is_solid)  # the fringe of red passes through pink
    owners, is_open = np.zeros(len(is_visible), np.int32), is_visible
    for least in CORES:
        for number, paint in enumerate(paints, 1):
            coverage = strokes.coverage(paint) * (is_sure & strokes.shows(paint))
            is_whole = (strokes.colors == paint).all(axis=1) & strokes.is_solid
            is_core = (coverage > least * fullest(coverage)) & (owners == 0)
            owners[is_open & (is_core | is_whole)] = number
        is_open = is_visible & ~strokes.connected_to(owners > 0)
    if (is_doubtful := is_open | doubtful(strokes, paints, owners)).any():
        row, column = strokes.places[np.argmax(is_doubtful * strokes.strength)]
        raise ValueError(
            f"markers have a mark at row {row}, column {column} that could be a color of its own, or other "
            f"paint that is faint, mixed or compressed; {PLAINLY}"
        )
    return np.array(paints), owners


def doubtful(strokes: Strokes, paints: list[np.ndarray], owners: np.ndarray) -> np.ndarray:
    """The cores of paints that appear only on another's strokes, and are much like it or a mere speck."""
    is_doubtful = np.zeros(len(owners), bool)
    for number, paint in enumerate(paints, 1):
        is_host = owners == number
        is_attached = strokes.connected_to(is_host)
        for other in range(number + 1, len(paints) + 1):
            is_guest = owners == other
            is_speck = 10 * is_guest.sum() < is_host.sum() and not strokes.is_solid[is_guest].any()
            is_alike = np.linalg.norm(paints[other - 1] - paint) < 2 * VISIBLE
            if (is_speck or is_alike) and is_attached[is_guest].all():
                is_doubtful |= is_guest
    return is_doubtful


def fullest(coverage: np.ndarray) -> float:
    """The coverage in the middle of a stroke, which is under 1 for a translucent brush."""
    return min(1, float(np.percentile(coverage[coverage > 0], 95))) if coverage.any() else 1


def find_paints(strokes: Strokes) -> list[np.ndarray]:
    """First the colors that fill flat patches, then whichever explains the most of what is left."""
    paints, left = flat_paints(strokes), np.flatnonzero(strokes.strength >= VISIBLE)
    few = CROSSINGS * len(left)
    touches: list[np.ndarray] = []  # for each paint, the pixels that are connected to it
    for count in range(MOST_PAINTS + 1):
        if count == len(paints):
            if len(left) <= few and all(any(touch[pixel] for touch in touches) for pixel in left):
                return [paint for paint in paints if not any(is_fringe(strokes, paint, p) for p in paints)]
            paints.append(likeliest_paint(strokes, left))
        paint = paints[count]
        touches.append(strokes.connected_to(strokes.coverage(paint) > 0.4))
        left = left[~strokes.shows(paint, left)]
        for other, touch in zip(paints[:count], touches, strict=False):
            meeting = left[touch[left] & touches[count][left]]
            is_pure = (strokes.coverage(paint, meeting) > 0) | (strokes.coverage(other, meeting) > 0)
            left = np.setdiff1d(left, meeting[~is_pure & (strokes.mixing(other, paint, meeting) > 0)])
    raise ValueError(f"markers have over {MOST_PAINTS} blended colors, or were compressed; {PLAINLY}")


def is_fringe(strokes: Strokes, color: np.ndarray, paint: np.ndarray) -> bool:
    """Whether a color is only ever `paint` spread thinly, as along a line that is under two pixels wide."""
    pixels = np.flatnonzero((strokes.colors == color).all(axis=1))
    coverage = strokes.coverage(paint, pixels)
    if not len(pixels) or not ((coverage > 0) & (coverage < CORES[0])).all():
        return False
    return bool(strokes.connected_to(strokes.coverage(paint) > CORES[0])[pixels].all())


def flat_paints(strokes: Strokes) -> list[np.ndarray]:
    """The colors of flat patches, except the small, stronger patch where two translucent strokes cross."""
    counts = np.bincount(strokes.kind)
    is_flat = (4 * strokes.n_solid >= counts) & (strokes.strength[strokes.examples] >= VISIBLE)
    paints: list[np.ndarray] = []
    is_attached = np.zeros(len(strokes.kind), bool)
    for kind in sorted(np.flatnonzero(is_flat), key=lambda kind: -counts[kind])[: 10 * MOST_PAINTS]:
        pixel, is_this = strokes.examples[[kind]], strokes.kind == kind
        pairs = itertools.combinations_with_replacement(paints, 2)
        may_be_crossing = is_attached[is_this].all() and 4 * counts[kind] < counts[is_flat].max()
        if may_be_crossing and any(strokes.mixing(*pair, pixel)[0] > WHOLE for pair in pairs):
            continue
        if all(np.linalg.norm(strokes.colors[pixel] - paint) > NEAR for paint in paints):
            paints.append(strokes.colors[pixel[0]])
            is_attached |= strokes.connected_to(is_this)
    return paints


def likeliest_paint(strokes: Strokes, pixels: np.ndarray) -> np.ndarray:
    """Try the colors of some pixels, and colors beyond them in case the brush let the backdrop through."""
    pixels = pixels[np.argsort(-strokes.strength[pixels], kind="stable")]
    tried, jury = pixels[:: len(pixels) // 60 + 1], pixels[:: len(pixels) // 1000 + 1]
    guesses = [
        (np.clip(backdrop + reach * (color - backdrop), 0, 255), reach)
        for reach in (1, 1.15, 1.35, 1.6, 2, 2.6, 3.4)
        for color, backdrop in zip(strokes.colors[tried], strokes.backdrop[tried], strict=True)
    ]
    paint, _ = max(
        guesses, key=lambda g: (strokes.coverage(g[0], jury) > 0) @ strokes.strength[jury] / g[1] ** 0.1
    )
    coverage = strokes.coverage(paint, pixels)
    return strokes.colors[pixels[coverage.argmax()]] if coverage.max() >= CORES[0] else paint
