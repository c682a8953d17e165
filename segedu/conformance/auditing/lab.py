"""sRGB to CIELAB has one right answer, up to the digits of its constants and the way it is stored."""

import itertools
from typing import NamedTuple

import numpy as np

from segedu.color.reference import lab_curve, to_linear
from segedu.conformance.auditing import probes
from segedu.conformance.auditing.inquiry import Flaw, Inquiry, crops
from segedu.conformance.auditing.spaces import lab
from segedu.conformance.cases import Case

# sRGB's primaries adapted to D50 by Bradford's method, as ICC profiles and CSS have them
TO_D50 = np.array(
    [[0.4360747, 0.3850649, 0.1430804], [0.2225045, 0.7168786, 0.0606169], [0.0139322, 0.0971045, 0.7141733]]
)
# How far L*, a* or b* may be off, for a gray and for a color. Constants of three digits need the first;
# OpenCV's tables need the second and the last.
SLACKS = {"floats": (0.2, 0.5), "fixed point": (0.6, 0.6), "whole numbers": (0.7, 1.0), "bytes": (1.2, 3.0)}


class Scale(NamedTuple):
    name: str
    factor: tuple[float, float, float]
    offset: float  # of a* and b*

    def undo(self, stored: np.ndarray) -> np.ndarray:
        return (stored - (0, self.offset, self.offset)) / self.factor


PLAIN = Scale("L* in 0..100", (1, 1, 1), 0)
SCALES = (
    PLAIN,
    Scale("8 bits: L* × 2.55, a* + 128, b* + 128", (2.55, 1, 1), 128),
    Scale("0..1: L* / 100, (a* + 128) / 255, (b* + 128) / 255", (0.01, 1 / 255, 1 / 255), 128 / 255),
    Scale("all divided by 100", (0.01, 0.01, 0.01), 0),
)


def lab_d50(rgb: np.ndarray) -> np.ndarray:
    x, y, z = np.moveaxis(lab_curve(to_linear(rgb / 255) @ TO_D50.T / TO_D50.sum(axis=1)), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


WHITES = {"D65": lab, "D50, with the colors adapted to it": lab_d50}


def examine(inquiry: Inquiry) -> None:
    def case(image: np.ndarray) -> Case:
        return Case("lab", "probe", {"image": probes.picture(image)})

    cube = case(np.reshape(list(itertools.product(range(0, 256, 51), repeat=3)), (12, 18, 3)))
    grays = case(np.arange(256).reshape(8, 32))
    colors = [cube, case(probes.noise(1, 20, 24))]
    dark = [case(probes.noise(2, 10, 12, span=span)) for span in (64, 12)]
    stored = inquiry.ask(cube)

    def misfit(choice: tuple[Scale, str]) -> float:
        return float(
            np.abs(np.nan_to_num(choice[0].undo(stored)) - WHITES[choice[1]](np.asarray(cube.image))).mean()
        )

    scale, white = min(itertools.product(SCALES, WHITES), key=misfit)
    precision = "floats"
    if (stored == np.rint(stored)).all():
        precision = "whole numbers" if scale is PLAIN else "bytes"
    elif (stored[..., 1:] * 64 % 1 == 0).all():
        precision = "fixed point"
    on_grays, slack = SLACKS[precision]
    inquiry.variant |= {"white": white, "scale": scale.name, "precision": precision}

    def judge(case: Case, result: np.ndarray) -> Flaw | None:
        image = np.asarray(case.image)
        wanted, got = WHITES[white](image), scale.undo(result)
        errors = np.nan_to_num(np.abs(got - wanted), nan=np.inf).max(axis=2)
        limit = np.where(np.ptp(image, axis=2) == 0, on_grays, slack)
        if (errors <= limit).all():
            return None
        worst = np.unravel_index((errors - limit).argmax(), errors.shape)
        its, right = (", ".join(f"{value:z.2f}" for value in side[worst]) for side in (got, wanted))
        return Flaw(
            f"R, G, B = {image[worst].tolist()} gives {its}, and should give {right}.", errors > limit, wanted
        )

    holds = (
        inquiry.check("Grays have the standard L*, and no a* or b*", [grays], judge, crops)
        and inquiry.check("Colors have the standard L*, a* and b*", colors, judge, crops)
        and inquiry.check("So do dark colors, where both curves are straight", dark, judge, crops)
    )
    if not holds:
        inquiry.name_mistakes(
            [cube, grays], {}, lambda its, theirs: np.allclose(its, scale.undo(theirs), 0, on_grays)
        )
    inquiry.unchecked.append(f"Errors under {slack:g}, 16-bit pictures, and the way back to RGB.")
