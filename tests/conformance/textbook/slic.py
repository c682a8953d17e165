from tests.conformance.textbook import lab, rewritten

ALGORITHM = "slic"
SOURCE = (
    lab.SOURCE
    + """
def connect(labels, least):
    h, w = labels.shape
    out, n, beside = np.full((h, w), -1), 0, 0
    around = lambda y, x: [
        (v, u) for v, u in ((y, x - 1), (y - 1, x), (y, x + 1), (y + 1, x)) if 0 <= v < h and 0 <= u < w
    ]
    for start in np.ndindex(h, w):
        if out[start] < 0:
            beside = next((out[p] for p in around(*start) if out[p] >= 0), beside)
            piece, out[start] = [start], n
            for pixel in piece:
                for p in around(*pixel):
                    if out[p] < 0 and labels[p] == labels[start]:
                        out[p] = n
                        piece.append(p)
            if len(piece) <= least:
                out[tuple(np.transpose(piece))] = beside
            else:
                n += 1
    return out

def slic(image, n_segments, compactness=10, max_iter=10, connected=True):
    h, w = image.shape[:2]
    s, m = int((h * w / n_segments) ** 0.5), compactness
    points = np.dstack([*np.indices((h, w)), lab(image)])
    slope = sum(g**2 for g in np.gradient(points[..., 2:], axis=(0, 1))).sum(axis=2)
    centers = []
    for y in range(s // 2, h, s):
        for x in range(s // 2, w, s):
            near = [(v, u) for v in (y, y - 1, y + 1) for u in (x, x - 1, x + 1) if 0 <= v < h and 0 <= u < w]
            centers.append(points[min(near, key=lambda p: slope[p])])
    centers, labels, best = np.array(centers), np.full((h, w), -1), np.full((h, w), np.inf)
    for _ in range(max_iter):
        best[:] = np.inf
        for j, center in enumerate(centers):
            y, x, r = int(center[0]), int(center[1]), s
            area = np.s_[max(y - r, 0) : y + r, max(x - r, 0) : x + r]
            squares = (points[area] - center) ** 2
            ds, dc = squares[..., :2].sum(axis=2), squares[..., 2:].sum(axis=2)
            d = dc + ds * (m / s) ** 2
            labels[area][d < best[area]] = j
            best[area] = np.minimum(d, best[area])
        old = centers.copy()
        for j in np.unique(labels[labels >= 0]):
            centers[j] = points[labels == j].mean(axis=0)
        if np.linalg.norm((centers - old)[:, :2], axis=1).mean() < 0.01:
            break
    return connect(labels, s * s // 4) if connected else labels
"""
)
ALWAYS = (", connected=True", "", " if connected else labels", "")
TEN = (", max_iter=10", "", "range(max_iter)", "range(10)")
RGB = ("lab(image)])", "image.astype(float)])")
OLD = ("dc + ds * (m / s) ** 2", "dc**0.5 + ds**0.5 * m / s")
MEAN = "centers[j] = points[labels == j].mean(axis=0)"
VARIANTS = {
    "the authors' way": (),
    "2010, in RGB": (*OLD, *RGB),
    "reaches 2S, seeds from the corner": ("]), s\n", "]), 2 * s\n", "s // 2,", "0,"),
    "stops at half a pixel": ("< 0.01", "< 0.5"),
    "stops at half a pixel, no max_iter": ("< 0.01", "< 0.5", *TEN, *ALWAYS),
    "stops at a pixel": ("< 0.01", "< 1"),
    "stops at a pixel, no max_iter": ("< 0.01", "< 1", *TEN, *ALWAYS),
    "stops when no center moves a pixel": ("axis=1).mean() < 0.01", "axis=1).max() < 1"),
    "seeds from S": ("s // 2,", "s,"),
    "random seeds": (
        "min(near, key=lambda p: slope[p])",
        "near[np.random.default_rng().integers(len(near))]",
    ),
    "RGB in 0..1": ("lab(image)])", "image / 255])"),
    "never connected": (", connected=True", "", "if connected", "if False"),
    "five rounds, never connected": (
        *TEN,
        "range(10)",
        "range(5)",
        ", connected=True",
        "",
        "if connected",
        "if False",
    ),
    "always connected": ALWAYS,
    "always connected, in RGB": (*ALWAYS, *RGB, "s * s // 4", "s * s // 2"),
    "always connected, 2010": (*ALWAYS, *OLD),
    "ten rounds, always connected": (*TEN, *ALWAYS),
    "ten rounds, always connected, RGB": (*TEN, *ALWAYS, *RGB),
    "no compactness": (" compactness=10,", "", ", compactness\n", ", 10\n"),
    "no compactness, always connected": (" compactness=10,", "", ", compactness\n", ", 10\n", *ALWAYS, *RGB),
    "rounded centers": (MEAN, MEAN + "; centers[j, :2] = centers[j, :2].round()"),
    "8 neighbors": (
        "(y + 1, x))",
        "(y + 1, x), (y + 1, x + 1), (y + 1, x - 1), (y - 1, x + 1), (y - 1, x - 1))",
    ),
}
BUGS = {
    "m not squared": ("(m / s) ** 2", "m / s**2"),
    "m / S not squared": ("(m / s) ** 2", "m / s"),
    "S left out": ("(m / s) ** 2", "m**2"),
    "weight upside down": ("(m / s)", "(s / m)"),
    "one root": ("dc + ds *", "dc**0.5 + ds *"),
    "manhattan": ("(points[area] - center) ** 2", "abs(points[area] - center)", "(m / s) ** 2", "m / s"),
    "lightness only": ("squares[..., 2:]", "squares[..., 2:3]"),
    "b left out": ("squares[..., 2:]", "squares[..., 2:4]"),
    "window S wide": ("]), s\n", "]), s // 2 + 1\n"),
    "no window": ("]), s\n", "]), 999\n"),
    "window not clamped": ("max(y - r, 0)", "y - r"),
    "distances not reset": ("best[:] = np.inf", "pass"),
    "colors not updated": (MEAN, "centers[j, :2] = points[labels == j].mean(axis=0)[:2]"),
    "positions not updated": (MEAN, "centers[j, 2:] = points[labels == j].mean(axis=0)[2:]"),
    "integer centers": (MEAN, MEAN + ".astype(int)"),
    "color from the middle pixel": (
        MEAN,
        MEAN + "; centers[j, 2:] = points[int(centers[j, 0]), int(centers[j, 1]), 2:]",
    ),
    "old centers not copied": ("centers.copy()", "centers"),
    "sums not reset": (
        "for _ in range(max_iter)",
        "seen = [np.empty((0, 5))] * len(centers)\n    for _ in range(max_iter)",
        MEAN,
        "seen[j] = np.vstack([seen[j], points[labels == j]]); centers[j] = seen[j].mean(axis=0)",
    ),
    "stops when one center rests": ("axis=1).mean() < 0.01", "axis=1).min() < 0.5"),
    "compactness ignored": (", compactness\n", ", 10\n"),
    "last row left out": (": y + r,", ": min(y + r, h - 1),"),
    "count off by one": (
        "points[labels == j].mean(axis=0)",
        "points[labels == j].sum(axis=0) / ((labels == j).sum() + 1)",
    ),
    "window to one side": ("max(x - r, 0) : x + r", "max(x - r, 0) : x + r // 2"),
    "S from the width": ("h * w / n", "w * w / n"),
    "seeds climb edges": ("min(near", "max(near"),
    "Lab without gamma": lab.BUGS["no gamma"],
    "Lab from BGR": ("lab(image)])", "lab(image[..., ::-1])])"),
    "strays join anything": ("= beside\n", "= max(n - 1, 0)\n"),
    "strays stay": ("s * s // 4", "0"),
    "whole cells merged": ("s * s // 4", "s * s"),
    "8-bit labels": ("    return out\n\ndef slic", "    return out.astype(np.uint8)\n\ndef slic"),
}
BUGS |= {
    f"{name}, {how}": (*BUGS[name], *changes)
    for name in (
        "m not squared",
        "window S wide",
        "distances not reset",
        "colors not updated",
        "b left out",
        "integer centers",
        "strays join anything",
    )
    for how, changes in (("always connected", ALWAYS), ("ten rounds, always connected", (*TEN, *ALWAYS)))
}
CORRECT, BUGGED = rewritten(SOURCE, "slic", VARIANTS), rewritten(SOURCE, "slic", BUGS)
