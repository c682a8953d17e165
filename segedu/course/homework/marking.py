"""Marking one submission. Answers come from its kernel, and are compared here, out of its reach."""

import ast
import copy
import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from segedu.course.checking.calls import Outcome
from segedu.course.checking.checker import earlier_than, judge
from segedu.course.checking.feedback import Feedback
from segedu.course.checking.signs import SIGNS, Sign
from segedu.course.exercises.exercise import Exercise
from segedu.course.exercises.own import record
from segedu.course.homework.assignment import Task
from segedu.course.homework.definitions import Code, Statement
from segedu.course.homework.kernel import Kernel, Limits, Lost
from segedu.course.homework.submissions import Submission
from segedu.mistakes.shrinking import Arguments

SOLUTIONS = re.compile(
    r"(%run|%load|open\(|run_path\(|Path\(|path\.\w+\(|import |from |import_module\().*\bsolutions\b"
)
HARMLESS = ("segedu.display", "segedu.course.checking")


class Mark(NamedTuple):
    task: Task
    feedback: Feedback
    note: str = ""  # for the student

    @property
    def points(self) -> float:
        return self.task.points if self.feedback else 0


class Result(NamedTuple):
    submission: Submission
    marks: list[Mark]
    flags: list[str]  # for the teacher

    @property
    def total(self) -> float:
        return sum(mark.points for mark in self.marks)


def mark(submission: Submission, tasks: list[Task], limits: Limits, teacher: Code) -> Result:
    """`teacher` is the code of the teacher's own exercises, if there are any."""
    if submission.problem:
        unread = [Mark(task, Feedback(task.exercise, 0, "not attempted")) for task in tasks]
        return Result(submission, unread, [submission.problem])
    with tempfile.TemporaryDirectory(prefix="segedu-", ignore_cleanup_errors=True) as folder:
        notebook = _Notebook(Code(submission.cells), Kernel(Path(folder), limits))
        try:
            marks = [_marked(notebook, task, _earlier(task.exercise, tasks, teacher)) for task in tasks]
        finally:
            notebook.kernel.close()
    if any(map(SOLUTIONS.search, submission.cells)):
        notebook.flags.add("it loads the solutions")
    return Result(submission, marks, sorted(notebook.flags))


def _marked(notebook: "_Notebook", task: Task, earlier: dict[str, str]) -> Mark:
    """With right earlier functions; failing that, with the student's own, whose ways it may rely on."""
    used = set().union(*(each.reads for each in notebook.code.needed_by(*notebook.names(task.exercise))))
    earlier = {name: source for name, source in earlier.items() if name in used}
    feedback = notebook.examine(task.exercise, earlier)
    if earlier and not feedback and (own := notebook.examine(task.exercise, {})):
        return Mark(task, own)
    return Mark(task, feedback, f"Marked with a right {' and '.join(earlier)}." if earlier else "")


def _earlier(exercise: Exercise, tasks: list[Task], teacher: Code) -> dict[str, str]:
    """The functions that it may build on, each with its source if it is the teacher's."""
    before = [task.exercise for task in tasks]
    before = earlier_than(exercise) + before[: before.index(exercise)]
    return {each.function: "" if each.lesson else _source(teacher, each.function) for each in before}


def _source(teacher: Code, function: str) -> str:
    """A right function and what it needs, without the decorators that draw inputs."""
    nodes = [copy.copy(each.node) for each in teacher.statements]
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            node.decorator_list = [each for each in node.decorator_list if "draw=" not in ast.unparse(each)]
    return "\n".join(ast.unparse(each.node) for each in Code(map(ast.unparse, nodes)).needed_by(function))


class _Notebook:
    def __init__(self, code: Code, kernel: Kernel) -> None:
        self.code, self.kernel, self.flags = code, kernel, set[str]()
        self.fatal: dict[ast.stmt, str] = {}  # the statements that cost a kernel, and how

    def names(self, exercise: Exercise) -> list[str]:
        """The starter's name, and then any other that the student gave to `check`."""
        return [
            exercise.function,
            *(name for each, name in self.code.checked()[::-1] if each == exercise.name),
        ]

    def examine(self, exercise: Exercise, earlier: dict[str, str]) -> Feedback:
        try:
            problems = self._load(exercise, earlier)
            objection = self.kernel.ask("choose", self.names(exercise), earlier)
            if objection is None or objection[0] == "not attempted":
                start = re.compile(rf"\bdef\s+{exercise.function}\b")
                for cell, problem in self.code.broken.items():
                    if start.search(self.code.cells[cell]):
                        return Feedback(
                            exercise, 0, "error", f"Its cell is not valid Python. {problem}".strip()
                        )
                missing = [f"The notebook defines no function named {exercise.function}.", *problems[:1]]
                return Feedback(exercise, 0, "not attempted", "" if objection else "\n".join(missing))
            return judge(_Remote(exercise, self, ("error", str(objection[1])) if objection[0] else ("", "")))
        except Lost as lost:
            return Feedback(exercise, 0, *lost.args)
        except (TypeError, ValueError, LookupError, AttributeError):
            self.kernel.close()
            self.flags.add(f"{exercise.name} gave a reply that grading cannot read")
            return Feedback(exercise, 0, "error", "Its answers could not be read.")

    def _load(self, exercise: Exercise, earlier: dict[str, str]) -> list[str]:
        """Run what the exercise needs. What fails gets a second try, in case its cell came too soon."""
        names = self.names(exercise)
        needed = self.code.needed_by(*names)
        while True:
            self.kernel.ask(
                "begin", exercise.name, "" if exercise.lesson else record(exercise, []), [*names, *earlier]
            )
            try:
                problems = [(each, self._run(each)) for each in needed]
                again = [self._run(each) if "NameError" in problem else problem for each, problem in problems]
                return list(filter(None, again))
            except Lost:
                continue

    def _run(self, statement: Statement) -> str:
        node, path = statement.node, self.kernel.folder / f"cell-{statement.cell + 1}.py"
        if node in self.fatal:
            return self.fatal[node]
        path.write_text(self.code.cells[statement.cell], "utf-8", newline="")  # or Windows doubles a \r
        try:
            return str(self.kernel.ask("run", str(path), node.lineno, node.col_offset))
        except Lost as lost:
            self.fatal[node] = lost.args[1]
            raise


class _Remote:
    """The function in the kernel, as the checker's `Candidate`."""

    def __init__(self, exercise: Exercise, notebook: _Notebook, objection: tuple[str, str]) -> None:
        self.exercise, self.notebook, self._objection = exercise, notebook, objection
        self.outcomes: dict[int, Outcome] = {}  # by the identity of the input

    def objection(self) -> tuple[str, str]:
        return self._objection

    def call(self, given: Arguments) -> Outcome:
        if not self.outcomes:  # one request for them all is much quicker
            self.outcomes = dict(
                zip(map(id, self.exercise.inputs), self._ask(self.exercise.inputs), strict=False)
            )
        return self.outcomes.get(id(given)) or self._ask([given])[0]

    def breach(self) -> str:
        return str(self.notebook.kernel.ask("breach"))

    def sign(self) -> Sign | None:
        found = self.notebook.kernel.ask("sign")
        return found and SIGNS[found[0]][0]._replace(where=str(found[-1]))

    def _ask(self, inputs: list[Arguments]) -> list[Outcome]:
        replies, borrowed = self.notebook.kernel.ask("call", inputs)
        for module, name in (each.split(":") for each in borrowed):
            if not module.startswith(HARMLESS) and name.partition(".")[0] not in self.exercise.may_use:
                self.notebook.flags.add(f"{self.exercise.name} calls {module}.{name}")
        outcomes = [Outcome(self.exercise, **reply) for reply in replies]
        for outcome in outcomes:
            if outcome.verdict not in ("wrong", "error", "endless", "not attempted"):
                raise ValueError("only the checker can say that it passed")
            outcome.problem, outcome.printed = str(outcome.problem), str(outcome.printed)
        return outcomes
