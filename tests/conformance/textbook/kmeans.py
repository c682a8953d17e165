from tests.conformance.textbook import lab, rewritten

ALGORITHM = "kmeans"
SOURCE = (
    lab.SOURCE
    + """
def kmeans(image, n_clusters, max_iter=50, seed=0):
    random = np.random.default_rng(seed)
    points = image.reshape(-1, 3).astype(float)
    centers = points[random.choice(len(points), n_clusters, replace=False)]
    for _ in range(max_iter):
        labels = ((points[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1)
        old = centers.copy()
        for j in range(n_clusters):
            own = points[labels == j]
            if len(own):
                centers[j] = own.sum(axis=0) / len(own)
        if np.abs(centers - old).max() < 1e-4:
            break
    return labels.reshape(image.shape[:2])
"""
)
IN_LAB = ("image.reshape", "lab(image).reshape")
CAPPED = (" max_iter=50,", "", "range(max_iter)", "range(10)")
START = "points[random.choice(len(points), n_clusters, replace=False)]"
VARIANTS = {
    "random pixels": (),
    "Lab, tolerance of 1": (*IN_LAB, "1e-4", "1"),
    "tolerance of 2": ("1e-4", "2"),
    "Lab in bytes": (
        "image.reshape",
        "(lab(image) * [2.55, 1, 1] + 128 * np.array([0, 1, 1])).astype('u1').reshape",
    ),
    "ten rounds": CAPPED,
    "five rounds": (*CAPPED, "range(10)", "range(5)"),
    "random colors": (START, "random.uniform(0, 255, (n_clusters, 3))"),
    "evenly spaced grays": (START, "np.linspace([0] * 3, [255] * 3, n_clusters)"),
    "drops empty clusters": ("if len(own):", "centers[j] = 1e9\n            if len(own):"),
    "float32 in 0..1": (".astype(float)", ".astype('f4') / 255", "1e-4", "1e-2"),
}
MANHATTAN = ("((points[:, None] - centers) ** 2)", "np.abs(points[:, None] - centers)")
BUGS = {
    "manhattan": MANHATTAN,
    "manhattan, ten rounds": (*MANHATTAN, *CAPPED),
    "median": ("own.sum(axis=0) / len(own)", "np.median(own, axis=0)"),
    "integer means": (") / len(own)", ") // len(own)"),
    "integer means in Lab": (*IN_LAB, "own.sum(axis=0) / len(own)", "own.mean(axis=0).astype(int)"),
    "count off by one": ("/ len(own)", "/ (len(own) + 1)"),
    "old centers not copied": ("centers.copy()", "centers"),
    "stops when any center rests": ("old).max()", "old).max(axis=1).min()"),
    "stops when the last center rests": ("(centers - old)", "(centers - old)[-1]"),
    "signed movement": ("np.abs(centers - old).max()", "(centers - old).sum()"),
    "last center never moves": ("range(n_clusters)", "range(n_clusters - 1)"),
    "last center never wins": (".argmin(", "[:, :-1].argmin("),
    "blue left out": ("** 2).sum", "** 2)[..., :2].sum"),
    "bytes wrap": (".astype(float)", ""),
    "empty cluster is NaN": ("if len(own)", "if True"),
    "16-bit sums": ("own.sum(axis=0)", "own.sum(axis=0) % 65536"),
    "8-bit labels": ("return labels", "return labels.astype(np.uint8)"),
    "column by column": ("shape[:2])", "shape[:2], order='F')"),
    "each color counts once": ("own = points[labels == j]", "own = np.unique(points[labels == j], axis=0)"),
    "Lab from BGR": ("image.reshape", "lab(image[..., ::-1]).reshape"),
    "Lab with 500 for 200": (*IN_LAB, "200 *", "500 *"),
    "three rounds at most": ("range(max_iter)", "range(3)"),
    "Lab without gamma": (*IN_LAB, *lab.BUGS["no gamma"]),
    "empty cluster goes to black": ("if len(own):", "centers[j] = 0\n            if len(own):"),
}
CORRECT, BUGGED = rewritten(SOURCE, "kmeans", VARIANTS), rewritten(SOURCE, "kmeans", BUGS)
