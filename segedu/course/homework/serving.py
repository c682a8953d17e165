"""What runs in a submission's kernel. It calls the student's functions, and never says if they are right."""

import ast
import json
import linecache
import sys
from typing import Any

import numpy as np
from IPython import get_ipython
from IPython.display import display

from segedu.course.checking.calls import Student, is_untouched, quietly
from segedu.course.checking.failures import describe
from segedu.course.exercises import exercise_named, exercises
from segedu.course.exercises.own import include
from segedu.course.exercises.plain import from_plain, to_plain
from segedu.mistakes.watching import watched

REPLY = "application/x-segedu"
SECONDS = 2.0  # for one statement outside the functions


class Server:
    student: Student

    def begin(self, name: str, packed: str, protected: list[str]) -> None:
        """Start an exercise in an empty notebook. A teacher's own comes packed, without inputs or answers."""
        if packed:
            include(packed)
        self.exercise, self.protected = exercise_named(name), protected
        self.space: dict[str, Any] = {"__name__": "__main__", "np": np, "segedu": sys.modules["segedu"]}
        self.space |= {"display": display, "get_ipython": get_ipython}

    def run(self, filename: str, line: int, column: int) -> str:
        """Run one statement, and give its problem. An empty starter or a value never replaces a solution."""
        body = ast.parse("".join(linecache.getlines(filename))).body
        nodes = [node for node in body if (node.lineno, node.col_offset) == (line, column)]
        solved = {name: self.space[name] for name in self.protected if self._is_written(name)}
        try:
            code = compile(ast.Module(nodes, []), filename, "exec")
            with quietly():
                watched(SECONDS, lambda: exec(code, self.space))
        except BaseException as error:
            return describe(error)[1]
        finally:
            self.space.update({name: old for name, old in solved.items() if not self._is_written(name)})
        return ""

    def choose(self, names: list[str], earlier: dict[str, str]) -> tuple[str, str] | None:
        """Take the first of these functions that is written, and give the objection to it.

        `earlier` names the functions to put right, each with its source if it is a teacher's own.
        """
        name = next(filter(self._is_written, names), names[0])
        if not callable(self.space.get(name)):
            return None
        course = {each.function: each.right for each in exercises().values()}
        stand_ins = {}
        for other, source in earlier.items():
            space = dict(course)
            exec(compile(source, "<teacher>", "exec"), space)
            stand_ins[other] = space[other]
        self.student = Student(self.exercise, self.space[name], stand_ins)
        return self.student.objection()

    def call(self, inputs: list[Any]) -> tuple[list[Any], set[str]]:
        outcomes = []
        for given in inputs:
            outcome = self.student.call(given)
            outcomes.append({name: value for name, value in vars(outcome).items() if name != "exercise"})
            if outcome.costly:
                break
        return outcomes, self.student.borrowed

    def breach(self) -> str:
        return self.student.breach()

    def sign(self) -> Any:
        return self.student.sign()

    def _is_written(self, name: str) -> bool:
        return callable(self.space.get(name)) and not is_untouched(self.space[name])


SERVER = Server()


def serve(request: str, arguments: str) -> None:
    reply = getattr(SERVER, request)(*from_plain(json.loads(arguments)))
    display({REPLY: json.dumps(to_plain(reply))}, raw=True)
