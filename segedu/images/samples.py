"""The sample photos that ship with the package."""

import tomllib
from importlib.resources import files

import numpy as np

from segedu.images.files import load_image
from segedu.images.levels import Levels

PHOTOS = files("segedu.images") / "photos"
SAMPLES: dict[str, str] = tomllib.loads((PHOTOS / "credits.toml").read_text(encoding="utf-8"))


def sample(name: str = "flower") -> Levels:
    """Return one of the sample photos. ``segedu.images.SAMPLES[name]`` is its credit.

    Parameters
    ----------
    name : str
        In color: "flower", "coffee", "chelsea" (a cat), "astronaut" or "rocket". In gray: "camera" or
        "horse" (a silhouette).

    Returns
    -------
    ndarray
        A new uint8 array, H×W×3 for color and H×W for gray.

    Examples
    --------
    >>> sample("flower").shape, sample("camera").shape
    ((427, 640, 3), (512, 512))
    """
    if not isinstance(name, str) or name not in SAMPLES:
        raise ValueError(f"there is no sample named {name!r}; choose from {', '.join(SAMPLES)}")
    with (PHOTOS / f"{name}.png").open("rb") as file:
        return np.asarray(load_image(file))
