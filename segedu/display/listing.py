"""The live source of a function, and which of its lines is at work."""

import ast
import dis
import functools
import html
import inspect
import keyword
import re
import textwrap
from collections.abc import Callable
from types import CodeType
from typing import Any, NamedTuple

from segedu.runtime.spelling import encodable

LOOKUPS = ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_METHOD")

# Not `tokenize`, whose output changes between versions of Python, as a notebook's outputs then would.
TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*) | (?P<string>\"{3}.*?\"{3} | "[^"\n]*" | '[^'\n]*')
    | (?P<name>(?<=\bdef\ )\w+ | (?<=\bclass\ )\w+) | (?P<number>\d[\w.]*) | \w+ | [^\w"'\#]+ | .""",
    re.VERBOSE | re.DOTALL,
)


class Line(NamedTuple):
    code: CodeType
    number: int  # in the file, from 1

    @property
    def text(self) -> str:
        source, first = source_of(self.code)
        return source.splitlines()[self.number - first].strip() if source else ""


@functools.lru_cache(maxsize=64)
def source_of(code: CodeType) -> tuple[str, int]:
    """A function's text and the number of its first line. One typed at a bare prompt may have no text."""
    try:
        lines, first = inspect.getsourcelines(code)
    except OSError:
        return "", code.co_firstlineno
    return textwrap.dedent("".join(lines)), first


def calling_line(caller: Callable[..., Any], callee: Callable[..., Any]) -> Line:
    """The first line of `caller` that uses `callee`. Views ask on import, so a stale pair fails at once."""
    for instruction in dis.get_instructions(caller):
        if instruction.opname in LOOKUPS and instruction.argval == callee.__name__:
            return Line(caller.__code__, instruction.positions.lineno)  # type: ignore[arg-type, union-attr]
    raise LookupError(f"{caller.__qualname__} does not call {callee.__qualname__}")


def first_line(code: CodeType) -> Line:
    return Line(code, code.co_firstlineno)


def last_line(code: CodeType) -> Line:
    return Line(code, max(number for *_, number in code.co_lines() if number))


def next_return(line: Line) -> Line:
    source, first = source_of(line.code)
    returns = [
        first + node.lineno - 1 for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Return)
    ]
    return Line(line.code, min((number for number in returns if number > line.number), default=line.number))


def tokens(source: str) -> list[list[tuple[str, str]]]:
    """For each line, its pieces of text, each with a kind: keyword, string, comment, number, name or ""."""
    lines: list[list[tuple[str, str]]] = [[]]
    for match in TOKEN.finditer(source.rstrip("\n") + "\n"):
        kind, text = (match.lastgroup or "") if not keyword.iskeyword(match[0]) else "keyword", match[0]
        for index, piece in enumerate(text.split("\n")):
            if index:
                lines.append([])
            if piece:
                lines[-1].append((kind, piece))
    return lines[:-1]


class Listing:
    """Source code that shows itself in a notebook, in color, with some lines marked."""

    # Inline, and on a background of its own, so that it reads alike in any theme.
    COLORS = (("keyword", "#a4133c"), ("string", "#0a5c36"), ("comment", "#59636e"), ("name", "#0550ae"))

    def __init__(self, text: str, highlight: tuple[str, ...] = ()) -> None:
        self.text, self.highlight = text.strip("\n"), highlight

    def __repr__(self) -> str:
        return encodable(self.text)

    def _repr_html_(self) -> str:
        style = "background-color:#f6f8fa;color:#1b1f24;padding:10px;line-height:1.45;white-space:pre-wrap"
        style += ";font-family:monospace;word-break:normal"  # Jupyter resets the one, and splits words
        return f'<pre style="{style}">' + "\n".join(map(self._line, tokens(self.text))) + "</pre>"

    def _line(self, pieces: list[tuple[str, str]]) -> str:
        colors = dict(self.COLORS)
        line = "".join(
            f'<span style="color:{colors[kind]}">{html.escape(text)}</span>'
            if kind in colors
            else html.escape(text)
            for kind, text in pieces
        )
        is_marked = any(words in "".join(text for _, text in pieces) for words in self.highlight)
        return f'<b style="background-color:#fff0a8">{line}</b>' if is_marked else line
