"""What `check` says. It is plain text, so it reads the same in Jupyter, in a terminal and on GitHub."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from segedu.course.checking.calls import Outcome
from segedu.course.checking.signs import Sign
from segedu.course.exercises.exercise import Exercise
from segedu.mistakes.mistake import Mistake
from segedu.mistakes.shrinking import Arguments
from segedu.runtime.spelling import encodable

WIDTH = 100
MOST_LINES = 12  # of the student's prints, or of one array that they returned
HEADLINES = {
    "passed": "passed.",
    "not attempted": "not attempted yet.",
    "wrong": "wrong.",
    "error": "it could not run.",
    "endless": "it does not end.",
}


@dataclass(frozen=True, eq=False, repr=False)
class Feedback:
    """The result of `check`: true only if the solution passed. ``str()`` gives the text that was printed."""

    exercise: Exercise
    hint: int
    verdict: str
    problem: str = ""
    arguments: Arguments | None = None  # the smallest failing input
    expected: Outcome | None = None
    actual: Outcome | None = None
    mistake: Mistake | None = None
    sign: Sign | None = None  # a suspicious line, if no known mistake gives the same answers
    culprits: tuple[str, ...] = ()  # earlier functions; with right versions of those, this one passes

    @property
    def mistakes(self) -> list[str]:
        """The name of the known mistake that gives all the same answers, or else shows in the code."""
        return [found.name for found in (self.mistake, self.sign) if found]

    def __bool__(self) -> bool:
        return self.verdict == "passed"

    def __repr__(self) -> str:
        return f"<Feedback on {self.exercise.name}: {self.verdict}>"

    def _ipython_display_(self) -> None:
        """Show nothing as a cell's value, since `check` has printed it all."""

    def __str__(self) -> str:
        return encodable(self._text())

    def _text(self) -> str:
        headline = f"{self.exercise.name}: {HEADLINES[self.verdict]}"
        if self.culprits:
            names = " and ".join(self.culprits)
            headline = _wrapped(
                f"{self.exercise.name}: held up by your {names}. With a right {names} it passes, "
                f"so mend that first, and leave {self.exercise.function} as it is."
            )
            return "\n\n".join(filter(None, [headline, *self.evidence()]))
        if self.verdict == "not attempted" and not self.hint:
            return f"{headline} {self.problem or self._hints()}"
        if self and not self.hint:
            return headline
        return "\n\n".join(filter(None, [headline, *self.evidence(), self._hints()]))

    def evidence(self) -> Iterator[str]:
        """The paragraphs between the headline and the hints. Some are empty."""
        if self.arguments and self.expected and self.actual:
            given = [_assignment(name, value) for name, value in self.arguments.items()]
            yield _section("The smallest input found that shows it:", given)
            yield _section("Expected:", self._answer(self.expected))
            yield _section("Yours:", self._answer(self.actual))
            yield _section("It printed:", [_shortened(self.actual.printed.rstrip())])
        yield self.problem
        if self.mistake:
            summary = _wrapped(f"It behaves like {self.mistake.name}: {self.mistake.summary}")
            yield summary + "\n" + _wrapped(f"  Fix: {self.mistake.fix}")
        if self.sign:
            summary = _wrapped(f"This line looks like {self.sign.name}: {self.sign.summary}")
            yield "\n".join([summary, self.sign.where, _wrapped(f"  Fix: {self.sign.fix}")])

    def _answer(self, outcome: Outcome) -> list[str]:
        return [
            _shortened(_beside(f"{part.name}: ", _table(outcome.answer[part.name], part.kind.spell)))
            for part in self.exercise.parts
            if outcome.answer
        ]

    def _hints(self) -> str:
        hints = self.exercise.hints
        lines = [_wrapped(f"Hint {i}: {text}") for i, text in enumerate(hints[: self.hint], 1)]
        if self.hint >= len(hints):
            lesson = self.exercise.lesson
            last = "That was the last hint." if hints else "This exercise has no hints."
            lines.append(last + (f" A solution is in solutions/{lesson}.py." if lesson else ""))
        else:
            lines.append(f"For {'another' if self.hint else 'a'} hint, give check hint={self.hint + 1}.")
        return "\n".join(lines)


def _section(title: str, entries: list[str]) -> str:
    return title + "\n" + textwrap.indent("\n".join(entries), "  ") if any(entries) else ""


def _wrapped(text: str) -> str:
    return textwrap.fill(text, WIDTH, subsequent_indent="  ", break_on_hyphens=False)


def _shortened(text: str) -> str:
    lines = [line if len(line) <= 2 * WIDTH else line[: 2 * WIDTH] + " ..." for line in text.splitlines()]
    return "\n".join(lines if len(lines) <= MOST_LINES else [*lines[:MOST_LINES], "..."])


def _beside(start: str, block: str) -> str:
    return start + block.replace("\n", "\n" + " " * len(start))


def _assignment(name: str, value: Any) -> str:
    """A line of Python, to be pasted into a cell."""
    if not isinstance(value, np.ndarray):
        return textwrap.fill(f"{name} = {value!r}", WIDTH, subsequent_indent=" " * (len(name) + 4))
    dtype = "" if value.dtype in (np.float64, np.int64, np.intp) else f", np.{value.dtype}"
    return _beside(f"{name} = np.array(", _table(value, str)) + f"{dtype})"


def _table(array: np.ndarray, spell: Callable[[Any], str]) -> str:
    """Nested lists, with the columns lined up and each row of an image on one line."""
    width = max((len(spell(value)) for value in array.flat), default=0)

    def nested(part: np.ndarray, outermost: bool) -> str:
        if part.ndim == 0:
            return spell(part[()]).rjust(width)
        items = [nested(np.asarray(item), False) for item in part]
        tall = part.ndim > 1 and (outermost or sum(map(len, items)) > WIDTH - 30)
        return _beside("[", (",\n" if tall else ", ").join(items)) + "]"

    return nested(array, True)
