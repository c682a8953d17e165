"""Which statements of a notebook a function depends on. Nothing here runs them."""

import ast
import re
import symtable
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from typing import NamedTuple

PYTHON_MAGIC = re.compile(r"\A\s*%%(time|capture|prun)\b.*")  # the rest of such a cell is ordinary code


class Statement(NamedTuple):
    cell: int
    node: ast.stmt
    reads: set[str]
    binds: set[str]


class Code:
    """The code cells of a notebook, as plain Python."""

    def __init__(self, cells: Iterable[str]) -> None:
        self.cells, self.statements = list(cells), list[Statement]()
        self.broken: dict[int, str] = {}  # why a cell is not Python
        for number, cell in enumerate(self.cells):
            try:
                self.cells[number] = _as_python(cell)
                self.statements += [_statement(number, node) for node in ast.parse(self.cells[number]).body]
            except (SyntaxError, ValueError, RecursionError, MemoryError, RuntimeError) as error:
                self.broken[number] = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
                self.broken[number] += f"\n  line {getattr(error, 'lineno', 1)}: {getattr(error, 'text', '')}"

    def needed_by(self, *names: str) -> list[Statement]:
        """Those that bind a name which these need, or that may fill in a value which they need."""
        values = set().union(*(each.binds for each in self.statements if not _is_definition(each.node)))
        wanted, chosen = set(names) | {"*"}, list[Statement]()
        while True:
            data = (wanted & values) - set(names)
            found = [each for each in self.statements if each.binds & wanted or _changes(each.node) & data]
            if len(found) == len(chosen):
                return found
            chosen = found
            wanted |= set().union(*(each.reads for each in found))

    def checked(self) -> list[tuple[str, str]]:
        """Each exercise that is given to `check` here, with the name of the function."""
        return [
            pair
            for cell in self.cells
            for pair in re.findall(r"""check\(\s*["']([\w-]+)["'],\s*(\w+)""", cell)
        ]


def _as_python(cell: str) -> str:
    try:
        ast.parse(cell)
    except SyntaxError:
        if not find_spec("IPython"):  # in a browser
            raise
        from IPython.core.inputtransformer2 import TransformerManager

        return TransformerManager().transform_cell(PYTHON_MAGIC.sub("#", cell))
    return cell


def _statement(cell: int, node: ast.stmt) -> Statement:
    table = symtable.symtable(ast.unparse(node), "cell", "exec")
    binds = {each.get_name() for each in table.get_symbols() if each.is_assigned() or each.is_imported()}
    if isinstance(node, ast.ImportFrom):
        binds |= {"*"} & {alias.name for alias in node.names}
    return Statement(cell, node, set(_reads(table)), binds)


def _reads(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (each.get_name() for each in table.get_symbols() if each.is_referenced() and each.is_global())
    for inner in table.get_children():
        yield from _reads(inner)


def _is_definition(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)


def _changes(node: ast.stmt) -> set[str]:
    """The names in ``table[i] = ...``, ``table.append(...)`` and ``fill(table)``."""
    found: set[str] = set()
    for part in [] if _is_definition(node) else ast.walk(node):
        is_call = isinstance(part, ast.Expr) and isinstance(part.value, ast.Call)
        if is_call or (isinstance(part, ast.Subscript | ast.Attribute) and isinstance(part.ctx, ast.Store)):
            found |= {name.id for name in ast.walk(part) if isinstance(name, ast.Name)}
    return found
