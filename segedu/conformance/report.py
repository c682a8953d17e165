"""What `verify` found: as a verdict, as text, as JSON and as files."""

import io
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from segedu.conformance.cases import Case
from segedu.conformance.diagnosis import Explanation
from segedu.conformance.grading import Difference, Grade, agreement, differences, worst
from segedu.conformance.hints import blind_hint, next_stages, rounding_hint
from segedu.conformance.locating import Location, locate
from segedu.conformance.ports import Fault, Reply
from segedu.conformance.protocol import Declined, answer_text, case_text, field_text, spelled
from segedu.conformance.stages import STAGES, Answer, expected, in_type
from segedu.conformance.storage import YOUR_IMAGE, expected_text, new_folder, write_files
from segedu.conformance.vectors import VERSION
from segedu.evaluation.partitions import percent
from segedu.images import is_gray
from segedu.mistakes.mistake import Mistake
from segedu.runtime.spelling import encodable
from segedu.runtime.writing import FilePath

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MEANINGS = {
    "identical": "identical to the reference",
    "renumbered": "renumbered: the same partitions, with other label numbers",
    "rounding": "within rounding, but not identical",
    "wrong": "wrong",
    "broken": "broken",
    "incomplete": "incomplete",
}
BLIND = "not identical; this may be rounding or a small bug"
FAILURES = "segedu-failures"
PRINTED_PIXELS, PRINTED_LINES, PRINTED_REASONS = 64, 12, 5


class Failure(NamedTuple):
    case: Case  # as small as it could be made
    reply: Reply
    source: Case  # the vector that it was shrunk from

    @property
    def difference(self) -> Difference | None:
        return worst(differences(self.case, self.reply)) if isinstance(self.reply, dict) else None

    @property
    def earlier(self) -> list[Difference]:
        """The milder differences before that one."""
        if not isinstance(self.reply, dict) or not (first := self.difference):
            return []
        found = differences(self.case, self.reply)
        return list(itertools.takewhile(lambda other: other.stage != first.stage, found))


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    """The outcome of `segedu.verify`. Print it to read it; it is true only if the port is identical.

    Attributes
    ----------
    verdict : {"identical", "renumbered", "rounding", "wrong", "broken", "incomplete"}
    counts : dict
        The number of cases with each outcome.
    mistakes : list of Mistake
        The known mistakes that the port behaves like, each with a `name`, a `summary` and a `fix`.
    explanations : list of tuples
        The same mistakes, each alone or paired with one made along with it. Several fit equally well.
    failure : Failure or None
        The smallest failing `case`, and the port's `reply` to it.
    """

    cases: tuple[Case, ...]
    replies: dict[Case, Reply]
    grades: dict[Case, Grade]
    explanations: list[Explanation]
    failure: Failure | None

    @property
    def mistakes(self) -> list[Mistake]:
        return list(dict.fromkeys(itertools.chain(*self.explanations)))

    @property
    def replayed(self) -> bool:
        """Whether it ran one case in place of the vectors."""
        return len(self.cases) == 1

    @property
    def is_blind(self) -> bool:
        """Whether a tipped comparison is its excuse, with no float printed to bear that out."""
        has_floats = any(stage.slack for stage in STAGES[self.algorithm] if stage.name in self.stages)
        return self.verdict == "rounding" and bool(self.tipped) and not has_floats

    @property
    def algorithm(self) -> str:
        return self.cases[0].algorithm

    @property
    def verdict(self) -> str:
        grade = max(self.grades.values(), default=Grade.IDENTICAL)
        if self.counts["broken"]:
            return "broken"
        if grade == Grade.WRONG or self.mistakes:
            return "wrong"
        return "incomplete" if self.gaps else grade.name.lower()

    @cached_property
    def outcomes(self) -> dict[Case, str]:
        words = {Declined: "declined", Fault: "broken", type(None): "not run"}
        return {
            case: self.grades[case].name.lower()
            if case in self.grades
            else words[type(self.replies.get(case))]
            for case in self.cases
        }

    @property
    def counts(self) -> dict[str, int]:
        tally = Counter(self.outcomes.values())
        return {word: tally[word] for word in (*list(MEANINGS)[:5], "declined", "not run")}

    @cached_property
    def answers(self) -> dict[Case, Answer]:
        return {case: reply for case, reply in self.replies.items() if isinstance(reply, dict)}

    @property
    def declined(self) -> dict[Case, str]:
        return {case: reply.reason for case, reply in self.replies.items() if isinstance(reply, Declined)}

    @property
    def stages(self) -> list[str]:
        """Those that the port reported, at least once."""
        names = (stage.name for stage in STAGES[self.algorithm])
        return [name for name in names if any(name in answer for answer in self.answers.values())]

    @property
    def gaps(self) -> list[str]:
        """Why the port's answers, however good, are not enough."""
        if not self.answers:
            return ["It declined every case."] if len(self.declined) == len(self.cases) else []
        result, offered = STAGES[self.algorithm][-1].name, {case.options: case for case in self.answers}
        lacking = [case for case, answer in self.answers.items() if result not in answer]
        dodged = [case for case in self.declined if case.options in offered]
        return [
            f"Its answer to {case.name} has no {result}, which is the result." for case in lacking[:1]
        ] + [
            f"It declined {case.name}, but answered {offered[case.options].name}, which has the same options."
            for case in dodged[:1]
        ]

    @cached_property
    def agreement(self) -> dict[str, Any] | None:
        """The share of the result that is the reference's: over all pixels, and in the worst case."""
        shares = {case: agreement(case, answer) for case, answer in self.answers.items()}
        known = {case: share for case, share in shares.items() if share is not None}
        if not known:
            return None
        lowest = min(known, key=known.__getitem__)
        overall = np.average(list(known.values()), weights=[case.size for case in known])
        return {"overall": float(overall), "lowest": known[lowest], "lowest_case": lowest.name}

    @cached_property
    def largest_errors(self) -> dict[str, float]:
        """For each stage of floats that differs, the largest difference between finite numbers.

        After a tipped comparison, numbers in the same place describe different things, and are left out.
        """
        errors = {stage.name: 0.0 for stage in STAGES[self.algorithm]}
        for _, stage, wanted, got, _, is_excused in self._differences:
            if stage.slack and not is_excused and wanted.size == got.size:
                finite = np.isfinite(wanted.ravel()) & np.isfinite(got)
                error = np.abs(wanted.ravel()[finite] - got[finite]).max(initial=0)
                errors[stage.name] = max(errors[stage.name], float(error))
        return {name: error for name, error in errors.items() if error}

    @property
    def tipped(self) -> list[str]:
        """The stages that are within rounding only because it can tip a comparison."""
        names = {difference.stage.name for difference in self._differences if difference.is_excused}
        return [name for name in self.stages if name in names]

    @property
    def hint(self) -> str | None:
        """What may make a port that is within rounding identical."""
        if self.is_blind:
            return blind_hint(self.algorithm, self.stages, self.counts["rounding"])
        return rounding_hint(self._differences) if self.verdict == "rounding" else None

    @cached_property
    def _differences(self) -> list[Difference]:
        return [found for case, answer in self.answers.items() for found in differences(case, answer)]

    def __bool__(self) -> bool:
        return self.verdict == "identical"

    def __repr__(self) -> str:
        return printable(_lines(self))

    def as_dict(self) -> dict[str, Any]:
        """The report in plain types, as ``--json`` prints it."""
        return {
            "algorithm": self.algorithm,
            "vectors_version": None if self.replayed else VERSION,
            "verdict": self.verdict,
            "counts": self.counts,
            "stages": self.stages,
            "agreement": self.agreement,
            "largest_errors": self.largest_errors,
            "tipped": self.tipped,
            "hint": self.hint,
            "mistakes": [{"name": m.name, "summary": m.summary, "fix": m.fix} for m in self.mistakes],
            "explanations": [[mistake.name for mistake in each] for each in self.explanations],
            "failure": self.failure and _failure_dict(self.failure),
            "gaps": self.gaps,
            "declined": {case.name: reason for case, reason in self.declined.items()},
            "cases": {case.name: outcome for case, outcome in self.outcomes.items()},
        }

    def figure(self) -> "Figure | None":
        """A matplotlib figure of the first difference, if there is one."""
        from segedu.conformance.pictures import failure_figure

        if not self.failure or not (difference := self.failure.difference):
            return None
        assert isinstance(self.failure.reply, dict)
        return failure_figure(self.failure.case, self.failure.reply, difference)

    def save(self, parent: FilePath = FAILURES) -> Path | None:
        """Save the failing case, both answers and a picture in a new folder in `parent`; return that."""
        if not self.failure:
            return None
        case, reply, _ = self.failure
        texts = {"case.txt": case_text(case), "expected.txt": expected_text(case), "report.txt": f"{self}\n"}
        if isinstance(reply, dict):
            texts["actual.txt"] = answer_text(_shaped_like_expected(case, reply), case.algorithm, case.shape)
        files = {name: text.encode() for name, text in texts.items()}
        if figure := self.figure():
            figure.savefig(picture := io.BytesIO(), format="png", dpi="figure")
            files["difference.png"] = picture.getvalue()
        write_files(folder := new_folder(parent, self.algorithm), files)
        return folder


def _shaped_like_expected(case: Case, answer: Answer) -> Answer:
    """In the same rows and types, so that the two files can be compared line by line."""
    shaped = {}
    for stage in (stage for stage in STAGES[case.algorithm] if stage.name in answer):
        values, n_columns = in_type(answer[stage.name], stage), expected(case)[stage.name].shape[1]
        shaped[stage.name] = values if values.size % n_columns else values.reshape(-1, n_columns)
    return shaped


def _failure_dict(failure: Failure) -> dict[str, Any]:
    difference = failure.difference
    return {
        "vector": failure.source.name,
        "shape": failure.case.shape,
        "case": case_text(failure.case),
        "difference": difference and locate(failure.case, difference)._asdict(),
        "earlier": [locate(failure.case, other)._asdict() for other in failure.earlier],
        "fault": failure.reply._asdict() if isinstance(failure.reply, Fault) else None,
    }


def printable(lines: Iterable[str]) -> str:
    """A program's own words reach the terminal only with their control characters spelled out."""
    return encodable("\n".join(line if line.isprintable() else repr(line)[1:-1] for line in lines))


def _lines(report: Report) -> Iterator[str]:
    source = f"{len(report.cases)} cases, version {VERSION}"
    if report.replayed:
        source = "Your image" if report.cases[0].name == YOUR_IMAGE else "Replayed case"
    yield f"{report.algorithm}: {BLIND if report.is_blind else MEANINGS[report.verdict]}"
    yield f"{source}: {', '.join(f'{n} {word}' for word, n in report.counts.items() if n)}"
    if report.stages:
        yield f"Stages compared: {', '.join(report.stages)}"
    for reason, count in Counter(report.declined.values()).most_common(PRINTED_REASONS):
        yield f"Declined, so not verified ({count}): {reason or 'no reason given'}"
    yield from report.gaps
    if report.verdict in ("rounding", "wrong"):
        yield from _measurements(report)
    if report.failure:
        yield ""
        yield from _failure_lines(report.failure)
    if report.verdict == "wrong" and not report.replayed:
        yield ""
        yield from _diagnosis(report)
    if report.hint:
        yield from ("", report.hint)


def _measurements(report: Report) -> Iterator[str]:
    if shares := report.agreement:
        lowest = f"; lowest {percent(shares['lowest'])}, in {shares['lowest_case']}" * (shares["lowest"] < 1)
        yield f"Agreement of {STAGES[report.algorithm][-1].name}: {percent(shares['overall'])}{lowest}"
    if report.verdict == "rounding" and report.largest_errors:
        yield f"Largest errors: {', '.join(f'{name} {e:.2g}' for name, e in report.largest_errors.items())}"
    if report.verdict == "rounding" and report.tipped:
        yield f"Changed further, as a tipped comparison would change them: {', '.join(report.tipped)}"


def _failure_lines(failure: Failure) -> Iterator[str]:
    case, reply, source = failure
    origin = source.name if case is source else f"simplified from {source.name}"
    if case.shape != source.shape:
        origin = f"shrunk from {source.name}, {size_text(source)}"
    yield f"Failing case: {size_text(case)} ({origin})"
    yield from (f"  {line}" for line in _input_lines(case))
    yield ""
    if isinstance(reply, Fault):
        yield f"What happened ({reply.kind}): {reply.message}"
        if said := reply.stderr.expandtabs(4).splitlines():
            if len(said) > 2 * PRINTED_LINES:  # Node names the error first, and Python last
                said[PRINTED_LINES:-PRINTED_LINES] = ["..."]
            yield "Its error output:"
            yield from (f"  | {line[:300]}" for line in said)
    elif difference := failure.difference:
        heading = "First difference"
        if choice := next((other for other in failure.earlier if not other.stage.slack), None):
            yield from _place_lines("First different choice, which may be the cause", locate(case, choice))
        if failure.earlier:
            heading += " beyond rounding" if difference.grade == Grade.WRONG else " beyond label numbers"
        yield from _place_lines(heading, locate(case, difference))


def _place_lines(heading: str, place: Location) -> Iterator[str]:
    yield f"{heading}: {place.stage}, at {place.where}"
    yield f"  reference: {place.expected}"
    yield f"  port:      {place.actual}"
    yield from [f"  {place.note}"] * bool(place.note)


def size_text(case: Case) -> str:
    return f"n = {case.size}" if case.image is None else "{}×{}".format(*case.shape)


def _input_lines(case: Case) -> Iterator[str]:
    if case.image is not None:
        fields = case.parameters | {"maxval": np.iinfo(case.image.dtype).max}
        yield ", ".join(field_text(name, value) for name, value in fields.items())
        if isinstance(centers := fields.get("init"), np.ndarray):
            yield f"given_centers: {'  '.join(','.join(map(spelled, center)) for center in centers)}"
    yield from data_lines(case)


def data_lines(case: Case) -> Iterator[str]:
    """The unions, or the pixels if they are few."""
    if (image := case.image) is None:
        calls = [f"union({a}, {b})" for a, b in case.arguments["unions"]]
        yield " ".join(calls[:PRINTED_LINES]) + " ..." * (len(calls) > PRINTED_LINES) or "no unions"
    elif case.size <= PRINTED_PIXELS:
        yield "gray levels:" if is_gray(image) else "R,G,B:"
        yield from table_lines(image[..., :1] if is_gray(image) else image)


def table_lines(values: np.ndarray) -> Iterator[str]:
    cells = [[",".join(map(str, pixel)) for pixel in row] for row in values.tolist()]
    width = max(len(cell) for row in cells for cell in row)
    return ("  " + "  ".join(cell.rjust(width) for cell in row) for row in cells)


def _diagnosis(report: Report) -> Iterator[str]:
    if not report.explanations:
        yield "No known mistake, or pair of them, explains all of its answers."
        wrong = [case.name for case, outcome in report.outcomes.items() if outcome == "wrong"]
        if all(name.startswith(("many-", "large")) for name in wrong):
            yield "Only large counts go wrong, so look for a label, an index or a size kept in 8 or 16 bits."
    elif len(report.explanations) > 1:
        yield "Its answers fit each of these equally well:"
    for explanation in report.explanations:
        for opening, mistake in zip(("It behaves like", "together with"), explanation, strict=False):
            yield f"{opening} {mistake.name}: {mistake.summary}"
            yield f"  Fix: {mistake.fix}"
    if len(report.explanations) != 1 and (stages := next_stages(report.algorithm, report.stages)):
        yield f"To narrow it down, print {stages}."
