"""Colors for drawing segments."""

import numpy as np

Color = str | tuple[int, int, int]

CHECKS = np.array([[170] * 3, [205] * 3], np.uint8)  # two grays that stand for nothing, as in image editors
NAMED = {"yellow": (255, 255, 0), "red": (255, 0, 0), "cyan": (0, 255, 255)}  # these need no Pillow


def as_color(color: Color) -> np.ndarray:
    """A name, "#rrggbb" or three numbers in 0..255, as uint8 R, G, B."""
    rgb = np.asarray(_named(color) if isinstance(color, str) else color)
    if rgb.shape != (3,) or rgb.dtype.kind not in "iu" or rgb.min() < 0 or rgb.max() > 255:
        raise ValueError(f"color must be a name such as 'red', or three integers in 0..255, not {color!r}")
    return rgb.astype(np.uint8)


def _named(color: str) -> object:
    if color in NAMED:
        return NAMED[color]
    from PIL import ImageColor

    return ImageColor.getcolor(color, "RGB")


def checkered(picture: np.ndarray, mask: np.ndarray | None) -> np.ndarray:
    """Draw a checkerboard on `picture` outside the mask, with 48 squares along the longer side."""
    if mask is not None:
        side = max(2, max(mask.shape) // 48)
        rows, columns = (np.arange(length) // side % 2 for length in mask.shape)
        board = CHECKS[np.stack([columns, 1 - columns])][rows]
        np.copyto(picture, board, where=np.repeat(~mask[..., None], 3, axis=2))
    return picture


def distinct_colors(n: int) -> np.ndarray:
    """n bright colors, each far from those just before it. The first ones do not depend on n."""
    # Stepping by three unrelated irrational numbers scatters points evenly through the color cube.
    steps = np.array([0.8191725134, 0.6710436067, 0.5497004779])
    scattered = (np.array([0.9, 0.55, 0.0]) + np.arange(n)[:, None] * steps) % 1
    return (60 + 196 * scattered).astype(np.uint8)
