"""Saying that an array or a file holds measurements."""

from dataclasses import replace

from numpy.typing import ArrayLike

from segedu.images.bands import Measurements, bands_last, checked_range
from segedu.images.files import read_stored
from segedu.images.opening import Source, is_source
from segedu.images.stored import as_measured


def measurements(
    array: ArrayLike | Source,
    *,
    channel_axis: int | None = None,
    value_range: tuple[float, float] | None = None,
) -> Measurements:
    """Say that an array or a file holds measurements. The result is accepted wherever an image is.

    Distance is then Euclidean across the bands, with no color conversion.

    Parameters
    ----------
    array : array, path, open binary file or Pillow image
        H×W, or with a third axis of 1 to 256 bands. A pixel with NaN in any band is outside the mask.
        A file gives its own numbers, without its color profile.
    channel_axis : int, optional
        Which axis holds the bands. You can leave it out if that is the last, and the shortest.
    value_range : (low, high), optional
        The values that count as 0 and as 100 in L*, or 255 in RGB. One range scales all bands, and values
        beyond it are clipped. By default it is the data's own, inside the mask.

    Returns
    -------
    Measurements

    Examples
    --------
    >>> import numpy as np, segedu
    >>> heights = segedu.measurements([[-412.0, -400.0, np.nan, 2950.0]])
    >>> result = segedu.kmeans(heights, 2)
    >>> result.labels.tolist(), result.centers.tolist()
    ([[0, 0, -1, 1]], [[-406.0], [2950.0]])
    """
    value_range = None if value_range is None else checked_range(value_range)
    if is_source(array):
        array = as_measured(read_stored(array))  # type: ignore[arg-type]
    if not isinstance(array, Measurements):
        return Measurements(bands_last(array, channel_axis), value_range)
    if channel_axis not in (None, -1, 2):
        raise ValueError("the bands of a file or of measurements are known; leave channel_axis out")
    return replace(array, value_range=value_range or array.value_range)
