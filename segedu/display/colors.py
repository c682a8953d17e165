"""Colors that tell regions apart."""

from collections.abc import Iterable

import numpy as np

from segedu.color.reference import lab_to_rgb
from segedu.display.marks import BLACK, INK, NONE, WHITE
from segedu.images import Raster
from segedu.segmentation.palette import distinct_colors
from segedu.segmentation.reference import OUTSIDE, touching_pairs

# Made for color-blind readers: the first seven by Okabe and Ito, the others by Paul Tol.
FIRST_CHOICES = (0xE69F00, 0x56B4E9, 0x009E73, 0xF0E442, 0x0072B2, 0xD55E00, 0xCC79A7)
RESERVES = (0x882255, 0x99DDFF, 0x332288, 0xFFAABB, 0x999933, 0x117733)
SHIFTS = np.array([16, 8, 0], np.int32)

TOPS = {"rgb": 255, "bands": 100, "gray": 1}  # the highest value in each space

Pairs = tuple[np.ndarray, np.ndarray]


def packed(rgb: np.ndarray) -> np.ndarray:
    """R, G, B in 0..255 along the last axis, as 0xRRGGBB."""
    return (np.rint(np.clip(np.nan_to_num(rgb), 0, 255)).astype(np.int32) << SHIFTS).sum(-1)


def unpacked(colors: np.ndarray) -> np.ndarray:
    return (np.asarray(colors)[..., None] >> SHIFTS) & 255


def of(values: np.ndarray, space: str) -> np.ndarray:
    """The color that shows each row of values in `space`. Bands look as they do in their picture."""
    if space == "lab":
        return packed(255 * lab_to_rgb(np.nan_to_num(values)))
    return packed(Raster(values[None] * (255 / TOPS[space])).picture[0])


def palette(n: int) -> np.ndarray:
    named = np.array(FIRST_CHOICES + RESERVES)
    return np.concatenate([named, packed(distinct_colors(max(0, n - len(named))))])[:n]


def legible_on(fill: np.ndarray) -> np.ndarray:
    """For text on each color: black or white, or the theme's ink on one of the theme's colors."""
    is_light = unpacked(fill) @ [0.299, 0.587, 0.114] > 125
    return np.where(np.asarray(fill) < 0, INK, np.where(is_light, BLACK, WHITE))


def ramp(fractions: np.ndarray) -> np.ndarray:
    """Viridis, in 64 shades from 0 to 1."""
    from matplotlib import colormaps

    shades = packed(255 * colormaps["viridis"](np.linspace(0, 1, 64))[:, :3])
    return shades[np.rint(63 * np.clip(fractions, 0, 1)).astype(int)]


def neighbors_in(labels: np.ndarray) -> Pairs:
    """The labels of each two pixels of different regions that share a side or a corner."""
    first, second = touching_pairs(labels)
    a = np.concatenate([first, labels[:-1, :-1].ravel(), labels[:-1, 1:].ravel()])
    b = np.concatenate([second, labels[1:, 1:].ravel(), labels[1:, :-1].ravel()])
    keep = (a != b) & (a != OUTSIDE) & (b != OUTSIDE)
    return a[keep], b[keep]


def map_colors(importance: np.ndarray, meetings: Iterable[Pairs]) -> np.ndarray:
    """One color for each region, such that two regions that meet at any time never share one.

    The most important choose first. A region of no importance gets NONE.
    """
    n = len(importance)
    codes = []
    for a, b in meetings:
        keep = (a != b) & (importance[a] > 0) & (importance[b] > 0)
        codes.append(np.unique(a[keep].astype(np.int64) * n + b[keep]))
    order = np.argsort(-importance, kind="stable")[: np.count_nonzero(importance)].tolist()
    neighbors: dict[int, list[int]] = {region: [] for region in order}
    for code in np.unique(np.concatenate(codes)).tolist():
        one, other = divmod(code, n)
        neighbors[one].append(other)
        neighbors[other].append(one)
    choices = [NONE] * n
    for turn, region in enumerate(order):
        choices[region] = free_choice({choices[other] for other in neighbors[region]}, turn)
    return np.append(palette(max(choices, default=NONE) + 1), NONE)[choices]


def free_choice(taken: set[int], turn: int) -> int:
    """Each turn starts one further along the first choices, so that all get used."""
    n = len(FIRST_CHOICES)
    options = [*((turn + i) % n for i in range(n)), *range(n, len(taken) + 1)]
    return next(option for option in options if option not in taken)
