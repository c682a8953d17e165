"""The height at which `merge_regions` stops by default."""

from segedu.images import Raster, is_gray
from segedu.runtime.exact import sixteenth_root

THRESHOLD = 1.8
GRAY_THRESHOLD = 1.3  # costs are lower where a* and b* add nothing
SMALL_IMAGE = 2**17  # pixels; below this, costs rise as superpixels grow too small to average out detail


def default_threshold(image: Raster) -> float:
    return sixteenth_root(max(1.0, SMALL_IMAGE / image.n_inside)) * (
        GRAY_THRESHOLD if is_gray(image.picture) else THRESHOLD
    )
