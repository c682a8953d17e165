"""Classical image segmentation, readable and fast, with identical results."""

import pkgutil
import sys
from typing import TYPE_CHECKING, Any

from segedu.clustering import kmeans, lloyd
from segedu.color import lab_to_rgb, luminance, rgb_to_lab
from segedu.evaluation import metrics
from segedu.evaluation.scenes import scene
from segedu.graph import felzenszwalb
from segedu.images import SAMPLES, load_image, measurements, sample
from segedu.regions import merge_regions
from segedu.runtime.threads import get_threads, set_threads
from segedu.segmentation import Segmentation
from segedu.superpixels import slic, slic_global
from segedu.tracing import steps, why
from segedu.unionfind import UnionFind

if TYPE_CHECKING:
    from segedu.conformance import verify
    from segedu.conformance.auditing import audit
    from segedu.course import check
    from segedu.display import show
    from segedu.display.explorer import explore
    from segedu.display.player import play

# These load on first use, so that a script which only segments does not wait for them.
_LATER = {
    "audit": "segedu.conformance.auditing:audit",
    "check": "segedu.course:check",
    "explore": "segedu.display.explorer:explore",
    "play": "segedu.display.player:play",
    "show": "segedu.display.show",
    "verify": "segedu.conformance:verify",
}

sys.modules["segedu.metrics"] = metrics  # lets `import segedu.metrics` work, as `import os.path` does

__all__ = [
    "SAMPLES",
    "Segmentation",
    "UnionFind",
    "audit",
    "check",
    "explore",
    "felzenszwalb",
    "get_threads",
    "kmeans",
    "lab_to_rgb",
    "lloyd",
    "load_image",
    "luminance",
    "measurements",
    "merge_regions",
    "metrics",
    "play",
    "rgb_to_lab",
    "sample",
    "scene",
    "set_threads",
    "show",
    "slic",
    "slic_global",
    "steps",
    "verify",
    "why",
]


def __getattr__(name: str) -> Any:
    if name not in _LATER:
        raise AttributeError(f"module 'segedu' has no attribute {name!r}")
    return pkgutil.resolve_name(_LATER[name])


def __dir__() -> list[str]:
    return sorted({*globals(), *_LATER})
