"""Print, as JSON, a digest of each of many results: ``python -m tests.platforms.digest BACKEND``."""

import hashlib
import json
import sys

import numpy as np

import segedu
from tests.pictures import crop, deep, noise, ties
from tests.processes import ROOT
from tests.twins import facts_and_pictures


def results(backend):
    photo, mask = crop(60, 80, 1), sum(axis**2 for axis in np.ogrid[-30:30, -40:40]) > 150
    bands = noise(20, 50).reshape(20, 25, 6) / 7 - 3
    bands[3:6, 4:9] = np.nan
    inputs = {
        "photo": (photo, None),
        "ties": (ties(23, 31), None),
        "16 bits": (deep(19, 31), None),
        "mask": (photo, mask),
        "measurements": (segedu.measurements(bands), None),
        "TIFF": (segedu.load_image(ROOT / "tests/images/inputs/quarters-6-bands.tif")[::4, ::4], None),
    }
    for name, (image, inside) in inputs.items():
        markers = np.zeros(image.shape[:2], int)
        markers[1, 1:5], markers[-2, -6:], markers[-1, 0] = 1, 2, 3
        for algorithm, options in [
            (segedu.kmeans, {"n_clusters": 7}),
            (segedu.slic, {"n_segments": 20}),
            (segedu.slic, {"n_segments": 20, "adaptive": True}),
            (segedu.slic_global, {"n_segments": 12}),
            (segedu.felzenszwalb, {"k": 50, "min_size": 4}),
            (segedu.felzenszwalb, {"k": 20, "graph": "knn", "feature": "lab" if name == "photo" else "rgb"}),
            (segedu.merge_regions, {}),
            (segedu.merge_regions, {"markers": markers}),
        ]:
            result = algorithm(image, mask=inside, backend=backend, **options)
            yield f"{algorithm.__name__}({', '.join([name, *options])})", result


def digest(result):
    values = facts_and_pictures(result) | result.table()
    text = repr({name: np.asarray(value).tolist() for name, value in values.items()})  # floats keep every bit
    return hashlib.sha256(text.encode()).hexdigest()[:16]


if __name__ == "__main__":
    print(json.dumps({call: digest(result) for call, result in results(sys.argv[1])}))
