from tests.conformance.textbook import lab, rewritten

ALGORITHM = "felzenszwalb"
SOURCE = (
    lab.SOURCE
    + """
import math
from PIL import Image, ImageFilter

def smooth(values, sigma):
    reach = math.ceil(3 * sigma)
    taps = np.exp(-np.arange(-reach, reach + 1) ** 2 / (2 * sigma**2))
    taps /= taps.sum()
    for axis in (0, 1):
        along = lambda line: np.convolve(np.pad(line, reach, "reflect"), taps, "valid")
        values = np.apply_along_axis(along, axis, values)
    return values

def felzenszwalb(image, k, sigma, min_size):
    values = image.astype(float)
    if sigma > 0:
        values = smooth(values, sigma)
    h, w = image.shape[:2]
    rows, edges = values.tolist(), []
    for dy, dx in (0, 1), (1, 0), (1, 1), (1, -1):
        for y in range(h - dy):
            for x in range(w):
                if 0 <= x + dx < w:
                    weight = math.dist(rows[y][x], rows[y + dy][x + dx])
                    edges.append((weight, y * w + x, (y + dy) * w + x + dx))
    up, size, inner = list(range(h * w)), [1] * (h * w), [0] * (h * w)

    def find(p):
        while up[p] != p:
            up[p] = p = up[up[p]]
        return p

    for weight, p, q in sorted(edges):
        a, b = find(p), find(q)
        if a != b and weight <= min(inner[a] + k / size[a], inner[b] + k / size[b]):
            up[b] = a
            size[a], inner[a] = size[a] + size[b], weight
    for _, p, q in sorted(edges):
        a, b = find(p), find(q)
        if a != b and (size[a] < min_size or size[b] < min_size):
            up[b] = a
            size[a] += size[b]
    return np.reshape([find(p) for p in range(h * w)], (h, w))
"""
)
GRAY = ("image.astype(float)", "(image @ [0.298912, 0.586611, 0.114478])[..., None]")
BARE = ("k, sigma, min_size):", "k):\n    sigma = min_size = 0")
VARIANTS = {
    "RGB": (),
    "4 neighbors, <": (", (1, 1), (1, -1)", "", "weight <=", "weight <"),
    "k for 0..1": ("image.astype(float)", "image / 255"),
    "luminance, no options": (*GRAY, *BARE),
    "Lab": ("image.astype(float)", "lab(image)"),
    "luminance in bytes": (
        "image.astype(float)",
        "np.array(Image.fromarray(image).convert('L'), float)[..., None]",
    ),
    "short blur": ("3 * sigma", "2 * sigma", '"reflect"', '"edge"'),
    "divides by a sigma of 0": ("if sigma > 0", "if True"),
    "Pillow's blur": (
        "smooth(values, sigma)\n",
        "np.array(Image.fromarray(image).filter(ImageFilter.GaussianBlur(sigma)))\n",
    ),
    "sum of differences": (
        "math.dist(rows[y][x], rows[y + dy][x + dx])",
        "abs(values[y, x] - values[y + dy, x + dx]).sum()",
    ),
    "blur rounded": ("smooth(values, sigma)\n", "smooth(values, sigma).round()\n"),
    "fixed blur": ("k, sigma, min_size):", "k, min_size):\n    sigma = 0.8"),
    "fixed minimum size": ("k, sigma, min_size):", "k, sigma):\n    min_size = 20"),
}
UPDATE = "size[a], inner[a] = size[a] + size[b], weight"
BUGS = {
    "the Python article's": (
        *GRAY,
        *BARE,
        "weight <=",
        "weight <",
        UPDATE,
        "size[b], inner[b] = size[a] + size[b], weight",
    ),
    "Int never stored": (UPDATE, "size[a] += size[b]"),
    "size grows by one": ("size[a] + size[b], weight", "size[a] + 1, weight"),
    "max for min": ("<= min(", "<= max("),
    "integer tau": ("k / size", "k // size"),
    "tau of the joined size": ("k / size[a]", "k / (size[a] + size[b])"),
    "integer weights": ("append((weight,", "append((int(weight),"),
    "squared weights": ("append((weight,", "append((weight**2,"),
    "bytes wrap": (
        *BARE,
        "math.dist(rows[y][x], rows[y + dy][x + dx])",
        "np.linalg.norm(image[y, x] - image[y + dy, x + dx])",
    ),
    "Lab without gamma": ("image.astype(float)", "lab(image)", *lab.BUGS["no gamma"]),
    "luminance from BGR": (*GRAY, "image @", "image[..., ::-1] @"),
    "blue left out": ("values.tolist()", "values[..., :2].tolist()"),
    "one diagonal": (", (1, -1)", ""),
    "last column left out": ("x + dx < w", "x + dx < w - 1"),
    "wraps at the left": ("0 <= x + dx", "x + dx"),
    "unsorted": ("weight, p, q in sorted(edges)", "weight, p, q in edges"),
    "min_size unsorted": ("_, p, q in sorted(edges)", "_, p, q in edges"),
    "both must be small": ("min_size or", "min_size and"),
    "min_size off by one": ("< min_size", "<= min_size"),
    "stale sizes": ("size[a] += size[b]", "pass"),
    "blur not normalized": ("taps /= taps.sum()", "pass"),
    "blur one way": ("in (0, 1):\n        along", "in (1,):\n        along"),
    "blur across channels": ("in (0, 1):\n        along", "in (0, 1, 2):\n        along"),
    "sigma not squared": ("sigma**2", "sigma"),
    "blur pads with black": ('"reflect"', '"constant"'),
    "blur too short": ("3 * sigma", "sigma"),
    "blur cut to bytes": ("smooth(values, sigma)\n", "smooth(values, sigma).astype(np.uint8)\n"),
    "blur drops its last tap": ("taps /= taps.sum()", "taps[-1] = 0; taps /= taps.sum()"),
    "8-bit labels": ("(h, w))", "(h, w)).astype(np.uint8)"),
    "16-bit sizes": ("size[a] + size[b], weight", "(size[a] + size[b]) % 65536 or 1, weight"),
}
CORRECT, BUGGED = rewritten(SOURCE, "felzenszwalb", VARIANTS), rewritten(SOURCE, "felzenszwalb", BUGS)
