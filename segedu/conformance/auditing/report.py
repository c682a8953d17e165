"""What `audit` found: as a verdict, as text, as JSON and as files."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from segedu.conformance.auditing.inquiry import Failure
from segedu.conformance.auditing.subjects import write_input
from segedu.conformance.protocol import field_text
from segedu.conformance.report import FAILURES, PRINTED_PIXELS, data_lines, printable, size_text, table_lines
from segedu.conformance.storage import new_folder
from segedu.mistakes.mistake import Mistake
from segedu.runtime.writing import FilePath

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False, eq=False)
class Audit:
    """The outcome of `segedu.audit`. Print it to read it; it is true only if the verdict is "sound".

    Attributes
    ----------
    verdict : {"sound", "wrong", "cannot tell"}
    variant : dict
        The choices that the code seems to make, in words. If it is wrong, they are only the nearest fit.
    passed : list of str
        The rules that hold.
    failures : list of Failure
        Each has the broken `rule`, the smallest `case` found to show it, the `result` and its `flaw`.
    mistakes : list of Mistake
        The known mistakes that give the same results, each with a `name`, a `summary` and a `fix`.
    doubts, unchecked : list of str
        What stands in the way of a verdict, and what the verdict does not cover.
    """

    algorithm: str
    n_inputs: int
    options: set[str]
    variant: dict[str, str]
    passed: list[str]
    failures: list[Failure]
    mistakes: list[Mistake]
    doubts: list[str]
    unchecked: list[str]

    @property
    def verdict(self) -> str:
        return "wrong" if self.failures else "cannot tell" if self.doubts else "sound"

    def __bool__(self) -> bool:
        return self.verdict == "sound"

    def __repr__(self) -> str:
        return printable(self._lines())

    def as_dict(self) -> dict[str, Any]:
        """The report in plain types, as ``--json`` prints it."""
        return {
            "algorithm": self.algorithm,
            "verdict": self.verdict,
            "variant": self.variant,
            "passed": self.passed,
            "failures": [self._failure_dict(failure) for failure in self.failures],
            "mistakes": [{"name": m.name, "summary": m.summary, "fix": m.fix} for m in self.mistakes],
            "doubts": self.doubts,
            "unchecked": self.unchecked,
        }

    def figure(self, index: int = 0) -> "Figure | None":
        """A matplotlib figure of one of the failures, if there are any."""
        from segedu.conformance.pictures import flaw_figure

        if not self.failures:
            return None
        rule, flaw, case, result, _ = self.failures[index]
        return flaw_figure(case, f"Fails: {rule}\n{flaw.message}", result, flaw.expected, flaw.marked)

    def save(self, parent: FilePath = FAILURES) -> Path | None:
        """Save the report, and each failure's input and figure, in a new folder in `parent`; return that."""
        if not self.failures:
            return None
        folder = new_folder(parent, f"{self.algorithm}-audit")
        (folder / "report.txt").write_text(f"{self}\n", encoding="utf-8")
        for number, failure in enumerate(self.failures, 1):
            for ending in (".txt",) if failure.case.image is None else (".png", ".ppm"):
                write_input(failure.case, folder / f"input-{number}{ending}")
            if figure := self.figure(number - 1):
                figure.savefig(folder / f"failure-{number}.png", dpi="figure")
        return folder

    def _given(self, failure: Failure) -> dict[str, Any]:
        return {name: value for name, value in failure.case.arguments.items() if name in self.options}

    def _failure_dict(self, failure: Failure) -> dict[str, Any]:
        rule, flaw, case, _, tally = failure
        data = case.arguments["unions" if case.image is None else "image"]
        return {
            "rule": rule,
            "message": flaw.message,
            "tally": tally,
            "shape": case.shape,
            "options": self._given(failure),
            "input": data.tolist(),
            "pixels": [] if flaw.marked is None else np.argwhere(flaw.marked).tolist(),
        }

    def _lines(self) -> Iterator[str]:
        yield f"{self.algorithm}: {self.verdict}"
        yield f"Inputs run: {self.n_inputs}"
        for failure in self.failures:
            yield from ("", *self._failure_lines(failure))
        for mistake in self.mistakes:
            yield from ("", f"It behaves like {mistake.name}: {mistake.summary}", f"  Fix: {mistake.fix}")
        choices = [f"{aspect}: {choice}" for aspect, choice in self.variant.items()]
        sections = {
            "In doubt": self.doubts,
            "Nearest variant" if self.failures else "Variant": choices,
            "Holds": self.passed,
            "Not checked": self.unchecked,
        }
        for heading, lines in sections.items():
            if lines:
                yield from ("", f"{heading}:", *(f"  {line}" for line in lines))

    def _failure_lines(self, failure: Failure) -> Iterator[str]:
        rule, flaw, case, result, tally = failure
        options = [field_text(name, value) for name, value in self._given(failure).items() if name != "n"]
        yield f"Fails on {tally}: {rule}"
        yield f"  Smallest input found: {', '.join([size_text(case), *options])}"
        yield from (f"  {line}" for line in data_lines(case))
        if case.size <= PRINTED_PIXELS and result is not None and result.shape == case.shape:
            yield "  its labels:"
            yield from (f"  {line}" for line in table_lines(result[..., None]))
        yield f"  {flaw.message}"
