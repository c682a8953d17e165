"""Superpixels: SLIC as in the paper, and as plain k-means over the whole image.

`reference.py` and `fast/` hold `slic`, whose last pass is in `connectivity/`. `slic_global` is in
`whole_image/`, with a reference and a twin of its own.
"""

from segedu.superpixels.api import slic, slic_global

__all__ = ["slic", "slic_global"]
