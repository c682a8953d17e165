"""Short rounds of every algorithm, to be run under unusual conditions."""

import hashlib
import importlib
from pathlib import Path
from unittest import mock

import numpy as np

import segedu
from tests.pictures import crop, deep, noise, ties
from tests.twins import assert_twins_agree, facts_and_pictures

ALGORITHMS = segedu.kmeans, segedu.slic, segedu.slic_global, segedu.felzenszwalb


def fingerprint(seed=0, backend="numba"):
    """A digest of what each algorithm makes of one image."""
    digest = hashlib.sha256()
    for algorithm in ALGORITHMS:
        for value in facts_and_pictures(algorithm(crop(33, 47, seed), 7, backend=backend)).values():
            digest.update(np.asarray(value).tobytes())
    return digest.hexdigest()


def compare_backends():
    images = [
        crop(45, 70, 1),
        noise(1, 1),
        noise(1, 33),
        noise(19, 1),
        ties(13, 16),
        noise(14, 17),
        deep(9, 31),
    ]
    for image in images:
        assert_twins_agree(segedu.luminance, image)
        assert_twins_agree(segedu.kmeans, image, 17, max_iter=5, read=facts_and_pictures)
        assert_twins_agree(segedu.slic_global, image, 9)
        for adaptive in False, True:
            assert_twins_agree(segedu.slic, image, 11, compactness=2, adaptive=adaptive)
        for graph in "grid8", "radius", "knn":
            assert_twins_agree(segedu.felzenszwalb, image[:20], 30, min_size=4, graph=graph, feature="lab")
        superpixels = segedu.slic(image, 25)
        assert_twins_agree(segedu.merge_regions, image, superpixels, n_segments=3)
        assert_twins_agree(segedu.merge_regions, image, superpixels, criterion="mint")
    bands, mask = segedu.measurements(noise(14, 34).reshape(14, 17, 6)), ties(14, 17) > 0
    for algorithm in ALGORITHMS:
        assert_twins_agree(algorithm, bands, 7, mask=mask, read=facts_and_pictures)
    assert_twins_agree(segedu.felzenszwalb, bands, graph="knn", mask=mask)
    assert_twins_agree(segedu.merge_regions, bands, mask=mask)
    with mock.patch("segedu.clustering.fast.MANY_CENTERS", 1):
        assert_twins_agree(segedu.slic_global, crop(40, 50), 300)
    assert_twins_agree(segedu.felzenszwalb, crop(40, 50), sigma=0)
    assert_twins_agree(segedu.slic, crop(200, 210), 30, max_iter=2)
    assert_twins_agree(segedu.lloyd, noise(1, 130)[0], noise(1, 5)[0])


def kernels_missed_by(work):
    """The names of the kernels that `work` never calls. Only a fresh process can tell."""
    from segedu.runtime.fast import compiling

    kernel, declared, called = compiling.kernel, set(), set()

    def watched(function):
        compiled, name = kernel(function), f"{function.__module__}.{function.__name__}"
        declared.add(name)
        return lambda *args: called.add(name) or compiled(*args)

    package = Path(segedu.__file__).parent
    with mock.patch.object(compiling, "kernel", watched):
        for path in package.rglob("*.py"):
            if "\n@kernel" in path.read_text(encoding="utf-8"):
                importlib.import_module(
                    ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__")
                )
    work()
    assert called
    return sorted(declared - called)
