"""A film as the text that `web/columns.js` unpacks.

Every array becomes a column, stored once however often it is used. One that differs little from
what stood in its place a step earlier is stored as just those changes.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Hashable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from segedu.color.reference import RGB_TO_RELATIVE_XYZ
from segedu.display.encoding import data_url, encoded
from segedu.display.film import Film, Frame, Probe
from segedu.display.listing import Line, source_of, tokens
from segedu.display.marks import THEMES, Mark, Panel, Photo, Regions
from segedu.superpixels.reference import LAB_STEPS

Json = dict[str, Any]


class Packer:
    def __init__(self) -> None:
        self.columns: list[Any] = []
        self.photos: dict[int, tuple[int, str]] = {}
        self.listings: dict[Any, Json] = {}
        self.known: dict[Hashable, int] = {}
        self.latest: dict[Hashable, tuple[int, np.ndarray]] = {}

    def frame(self, frame: Frame) -> Json:
        return {
            "phase": frame.phase,
            "caption": frame.caption,
            "formula": frame.formula,
            "listing": self.listing(frame.line),
            "line": frame.line.number,
            "probe": frame.probe and self.probe(frame.probe),
            "rows": [
                [self.panel(panel, (r, c)) for c, panel in enumerate(row)] for r, row in enumerate(frame.rows)
            ],
        }

    def listing(self, line: Line) -> int:
        if line.code not in self.listings:
            source, first = source_of(line.code)
            path = Path(line.code.co_filename)
            package = Path(__file__).parents[1]
            # Any other file's path is its owner's business, and changes with each notebook kernel.
            home = (
                path.relative_to(package.parent).as_posix() if path.is_relative_to(package) else "your code"
            )
            self.listings[line.code] = {"file": home, "first": first, "lines": tokens(source)}
        return list(self.listings).index(line.code)

    def probe(self, probe: Probe) -> Json:
        name, mask, colors, decimals = probe.pixels
        centers = [values.round(3 if i < 2 else decimals) for i, values in enumerate(probe.centers.T)]
        return probe._asdict() | {
            "centers": [self.column(values, ("probe", i)) for i, values in enumerate(centers)],
            "color_weight": self.column(probe.color_weight, "weight"),
            "pixels": {
                "name": name,
                "mask": None if mask is None else self.column(mask.astype(np.uint8), "mask"),
                "colors": None if colors is None else [self.column(each, object()) for each in colors],
            },
        }

    def panel(self, panel: Panel, place: Hashable) -> Json:
        marks = [self.mark(mark, panel.decimals, (place, index)) for index, mark in enumerate(panel.marks)]
        narrow = panel.narrow and self.panel(panel.narrow, (place,))
        return panel._asdict() | {"marks": marks, "narrow": narrow}

    def mark(self, mark: Mark, decimals: int, place: Hashable) -> Json:
        kind = type(mark).__name__
        if isinstance(mark, Photo):
            return {"kind": kind, "photo": self.photo(mark.pixels)}
        fields: Json = {"kind": kind} | ({"shape": mark.labels.shape} if isinstance(mark, Regions) else {})
        for name, value in mark._asdict().items():
            array = np.asarray(value)
            if array.dtype.kind == "f":
                array = array.astype(float).round(decimals if name[0] in "xy" else 2)
            fields[name] = self.column(array, (place, kind, name)) if array.ndim else array.item()
        return fields

    def photo(self, pixels: np.ndarray) -> int:
        if id(pixels) not in self.photos:
            png = encoded(Image.fromarray(pixels), "PNG")
            self.photos[id(pixels)] = len(self.photos), data_url(png, "image/png")
        return self.photos[id(pixels)][0]

    def column(self, array: np.ndarray, place: Hashable) -> Json:
        array = array.ravel()
        key = array.dtype.str, hashlib.sha256(array.tobytes()).digest()
        if key not in self.known:
            self.known[key] = len(self.columns)
            self.columns.append(self.changes(array, place) or array.tolist())
        self.latest[place] = self.known[key], array
        return {"column": self.known[key]}

    def changes(self, array: np.ndarray, place: Hashable) -> Json | None:
        base, before = self.latest.get(place, (0, None))
        if before is None or before.shape != array.shape or before.dtype.kind != array.dtype.kind:
            return None
        at = np.flatnonzero(array != before)
        if 2 * len(at) > len(array):
            return None
        return {"base": base, "gaps": np.diff(at, prepend=0).tolist(), "values": array[at].tolist()}


def pack(film: Film) -> str:
    """Deflated JSON in Base64, which nothing in a caption or a file name can break out of."""
    packer = Packer()
    frames = [packer.frame(frame) for frame in film.frames]
    contents = {
        "title": film.title,
        "notes": film.notes,
        "rule": film.rule,
        "seconds": film.seconds,
        "themes": THEMES,
        "lab": {"shares": RGB_TO_RELATIVE_XYZ.tolist(), "steps": LAB_STEPS},
        "frames": frames,
        "columns": packer.columns,
        "photos": [url for _, url in packer.photos.values()],
        "listings": list(packer.listings.values()),
    }
    text = json.dumps(contents, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(zlib.compress(text.encode())).decode()
