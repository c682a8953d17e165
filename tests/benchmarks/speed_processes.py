"""The measurements that need a process of their own."""

import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

# Linux keeps each process's peak resident memory in /proc.
PEAK_SCRIPT = """
import re, sys, numpy, segedu
def kilobytes(name):
    return int(re.search(name + r":\\s*(\\d+)", open("/proc/self/status").read())[1])
function, image = getattr(segedu, sys.argv[1]), numpy.load(sys.argv[2])
settings = {"backend": "numba"} | ({"n_clusters": 8} if function is segedu.kmeans else {})
function(image[:64], **settings)
before = kilobytes("VmRSS")
function(image, **settings)
print(1024 * (kilobytes("VmHWM") - before))
"""

FIRST_CALL_SCRIPT = """
import sys, time, numpy, segedu
image, start = numpy.load(sys.argv[2]), time.perf_counter()
getattr(segedu, sys.argv[1])(image, backend=sys.argv[3])._repr_png_()
print(time.perf_counter() - start)
"""

SCIKIT_IMAGE_SCRIPT = """
import sys
from skimage import io, segmentation, util
image = io.imread(sys.argv[1])
labels = segmentation.slic(image, 400)
io.imsave(sys.argv[2], util.img_as_ubyte(segmentation.mark_boundaries(image, labels)))
"""


def python(*args, **environment):
    command = [sys.executable, *map(str, args)]
    return subprocess.run(command, env=os.environ | environment, check=True, capture_output=True).stdout


def peak_bytes(name, image):
    """How far one call raises the peak of resident memory, its result included. NaN if not on Linux."""
    if sys.platform != "linux":
        return float("nan")
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "image.npy"), image)
        return int(python("-c", PEAK_SCRIPT, name, path))


def first_call(name, image, backend):
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "image.npy"), image)
        return float(python("-c", FIRST_CALL_SCRIPT, name, path, backend, NUMBA_CACHE_DIR=folder))


@contextlib.contextmanager
def commands(image):
    """From a JPEG to a PNG: by scikit-image, by segedu, and by segedu with nothing compiled yet."""
    with tempfile.TemporaryDirectory() as folder:
        photo, out = Path(folder, "photo.jpg"), Path(folder, "out.png")
        Image.fromarray(image).save(photo, quality=92)
        ours = "-m", "segedu", "slic", photo, "-o", out
        python(*ours, "--backend", "numba")
        yield [
            lambda: python("-c", SCIKIT_IMAGE_SCRIPT, photo, out),
            lambda: python(*ours),
            lambda: python(*ours, NUMBA_CACHE_DIR=tempfile.mkdtemp(dir=folder)),
        ]
