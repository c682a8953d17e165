"""Running one cell of a lesson, inside the browser's Python.

Every run starts afresh, with just those statements of earlier cells that it needs. So the page has no
order in which cells must be run, and `segedu grade` sees the same functions.
"""

import ast
import contextlib
import io
import linecache
import re
import sys
import traceback
from collections.abc import Callable
from typing import Any

import numpy as np

from segedu.course.checking.checker import check
from segedu.course.checking.feedback import Feedback
from segedu.course.homework.definitions import Code, Statement
from segedu.course.site import canvas
from segedu.display import show
from segedu.images import SAMPLES
from segedu.segmentation import Segmentation

MOST_PRINTED, MOST_PICTURES = 20_000, 24  # in one run; more would freeze the page
LASTING = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AugAssign)
BY_BUTTON = re.compile(r"give check hint=\d+")


class Run:
    """`cells` are the code cells down to the one to run. Each has its `source`; a student's has a `key`."""

    def __init__(self, cells: list[dict[str, str]], starter: str, hint: int) -> None:
        self.cells, self.hint = cells, hint
        self.names = [cell.get("key", f"the lesson's cell {n}") for n, cell in enumerate(cells[:-1], 1)]
        self.names.append("this cell")
        self.checks = [line for line in starter.splitlines() if line.startswith("segedu.check(")]
        self.earlier = Code(cell["source"] for cell in cells[:-1])
        self.needed = self._needed(Code([cells[-1]["source"], *self.checks]).statements)
        texts = [cells[-1]["source"], *(ast.unparse(each.node) for each in self.needed)]
        self.uses_photos = any("sample" in text or "load_image" in text for text in texts)
        self.feedback: list[Feedback] = []
        self.failures: list[tuple[set[str], str]] = []  # what earlier statements left undefined, and why

    def go(self, page: Any) -> dict[str, Any]:
        """`page` can `write` text, `draw` a picture and `decode` a photo."""
        self.page, self.n_pictures = page, 0
        sys.modules["segedu.display.drawing"] = canvas
        segedu = sys.modules["segedu"]  # as the cells see it
        vars(segedu).update(check=self._check, sample=self._sample, load_image=self._load_image)
        for name, cell in zip(self.names, self.cells, strict=True):  # for tracebacks, and for `check`
            linecache.cache[name] = (0, None, (cell["source"] + "\n").splitlines(keepends=True), name)
        space = {"__name__": "__main__", "segedu": segedu, "display": lambda *values: None}
        with contextlib.redirect_stdout(io.StringIO()):
            for each in self.needed:
                try:
                    exec(compile(ast.Module([each.node], []), self.names[each.cell], "exec"), space)
                except (Exception, SystemExit) as error:
                    self.failures.append((each.binds, self._told(error)))
        printed = _Printed(page.write)
        with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
            verdict = self._run_last(space)
        hints = min((len(each.exercise.hints) for each in self.feedback), default=0)
        return {"verdict": verdict, "hints": hints}

    def _needed(self, statements: list[Statement]) -> list[Statement]:
        """The lesson's own loops and calls only show things, and so do the calls of `check`."""
        includes, kept = [], []
        for each in self.earlier.statements:
            text = ast.unparse(each.node)
            if text.startswith("segedu.course.include("):
                includes.append(each)
            elif "segedu.check(" not in text and (
                "key" in self.cells[each.cell] or type(each.node) in LASTING
            ):
                kept.append(each)
        own = [each.binds for each in statements if not isinstance(each.node, ast.Assign | ast.AugAssign)]
        wanted = set().union(*(each.reads for each in statements)).difference(*own)
        whole = Statement(-1, ast.Pass(), wanted, {"the cell"})
        self.earlier.statements = [*kept, whole]
        return includes + self.earlier.needed_by("the cell")[:-1]

    def _run_last(self, space: dict[str, Any]) -> str:
        name, space["display"] = self.names[-1], self._display
        try:
            body = ast.parse(self.cells[-1]["source"], name).body
            last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
            exec(compile(ast.Module(body, []), name, "exec"), space)
            if isinstance(last, ast.Expr):
                self._display(eval(compile(ast.Expression(last.value), name, "eval"), space))
            if not self.feedback:  # the student has deleted the line
                exec("\n".join(self.checks), space)
            verdict = next((each.verdict for each in self.feedback if not each), "passed")
        except (Exception, SystemExit) as error:
            verdict = "error"
            self.page.write(self._told(error))
        if verdict != "passed":
            self.page.write(self._causes(set(space)))
        return verdict

    def _causes(self, defined: set[str]) -> str:
        """What went wrong further up the page, since that may be the reason."""
        broken = [
            f"Further up, {self.names[n]} was left out because of this {why}\n"
            for n, why in self.earlier.broken.items()
            if "key" in self.cells[n]
        ]
        failed = [
            f"An earlier cell failed:\n{why}" for names, why in self.failures if names - defined or not names
        ]
        return "".join(f"\n{text}" for text in broken + failed)

    def _told(self, error: BaseException) -> str:
        """A traceback with only the notebook's lines."""
        frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename in self.names]
        lines = [f"In {each.filename}, line {each.lineno}: {each.line}\n" for each in frames[-5:]]
        lines += traceback.format_exception_only(error)
        if isinstance(error, ModuleNotFoundError):
            lines.append(
                "The browser has only NumPy and segedu. Download the notebook to run this in Jupyter.\n"
            )
        return "".join(lines)

    def _check(self, name: str, function: Any, *, hint: int = 0) -> Feedback:
        self.feedback.append(check(name, function, hint=self.hint or hint))
        return self.feedback[-1]

    def _display(self, *values: Any) -> None:
        for value in values:
            value = show.image(value) if isinstance(value, Segmentation) else value
            if isinstance(value, canvas.Figure):
                for panel in value.panels[: max(MOST_PICTURES - self.n_pictures, 0)]:
                    pixels, self.n_pictures = canvas.pixels_of(panel), self.n_pictures + 1
                    self.page.draw(panel.title, pixels.shape[1], pixels.tobytes())
            elif value is not None and not isinstance(value, Feedback):
                print(repr(value))

    def _sample(self, name: str = "flower") -> np.ndarray:
        """A chosen picture is cut to the sample's shape, on which the cell may rely."""
        if name not in SAMPLES:
            raise ValueError(f"there is no sample named {name!r}; choose from {', '.join(SAMPLES)}")
        photo = canvas.array_of(self.page.decode(name))
        is_gray = (photo == photo[..., :1]).all()
        if self.page.hasChoice:
            photo = canvas.array_of(self.page.decodeChoice(photo.shape[1], photo.shape[0]))
        return photo.mean(axis=2).round().astype(np.uint8) if is_gray else photo

    def _load_image(self, *_: Any, **__: Any) -> np.ndarray:
        if not self.page.hasChoice:
            raise OSError("a page cannot open your files by name; choose a picture under the cell")
        return canvas.array_of(self.page.decodeChoice())


class _Printed(io.TextIOBase):
    def __init__(self, send: Callable[[str], None]) -> None:
        self.send, self.room = send, MOST_PRINTED

    def write(self, text: str) -> int:
        is_feedback = sys._getframe(1).f_code is check.__code__  # which no flood of prints may push out
        if is_feedback:
            self.send(BY_BUTTON.sub("press Hint", text))
        elif self.room > 0:
            self.send(text[: self.room] + "\n... and more, which is not shown.\n" * (len(text) >= self.room))
            self.room -= len(text)
        return len(text)
