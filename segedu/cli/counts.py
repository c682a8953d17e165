"""How many superpixels ``segedu compare`` asks of global SLIC, so that it is shown fairly."""

import numpy as np

from segedu.images import Raster
from segedu.superpixels.whole_image.reference import initial_pixels

USUAL_COUNT = 400
COUNTS = range(360, 441)
EVEN_ENOUGH = 0.95  # of a square grid's spacing; among such counts, the nearest wins


def even_count(image: Raster) -> int:
    """The count near 400 whose starting pixels are spread most evenly for global SLIC.

    They are evenly spaced in row order, so an unlucky count puts them all on one diagonal.
    """
    if image.n_inside <= max(COUNTS):
        return USUAL_COUNT
    inside = None if image.mask is None else np.flatnonzero(image.mask)

    def evenness(n: int) -> float:
        """The mean distance from a starting pixel to the next, in steps of a square grid of n."""
        starts = initial_pixels(image.n_inside, n)
        y, x = np.divmod(starts if inside is None else inside[starts], image.shape[1])
        squares = (y - y[:, None]) ** 2 + (x - x[:, None]) ** 2
        nearest = squares.min(axis=1, where=squares > 0, initial=squares.max())
        return min(float(np.sqrt(nearest).mean() * np.sqrt(n / image.n_inside)), EVEN_ENOUGH)

    return max(COUNTS, key=lambda n: (evenness(n), -abs(n - USUAL_COUNT)))
