"""Running a student's compiled function as plain Python, which can be stopped and checks its indices."""

from types import CodeType, FunctionType
from typing import Any

from segedu.mistakes.sandbox import Function


def source_of(function: Any) -> Any:
    """The Python function behind one that numba compiles; anything else as it is."""
    return function.py_func if type(function).__module__ == "numba.core.registry" else function


def interpreted(function: Function) -> Function:
    """A copy in which numba compiles neither it nor its helpers. If numba has no part in it, itself."""
    plain = source_of(function)
    if not isinstance(plain, FunctionType):
        return function
    helpers = helpers_of(plain)
    if plain is function and all(source_of(helper) is helper for helper in helpers.values()):
        return function
    space = dict(plain.__globals__)
    space.update({name: _moved(source_of(helper), space) for name, helper in helpers.items()})
    return _moved(plain, space)


def helpers_of(function: Any) -> dict[str, Any]:
    """The functions of its own notebook or module that it names, and those that they name."""
    found: dict[str, Any] = {}
    function = source_of(function)
    if not isinstance(function, FunctionType):
        return found
    space, waiting = function.__globals__, [function.__code__]
    while waiting:
        code = waiting.pop()
        waiting += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        for name in set(code.co_names) - set(found):
            helper = source_of(space.get(name))
            if isinstance(helper, FunctionType) and helper.__globals__ is space:
                found[name] = space[name]
                waiting.append(helper.__code__)
    return found


def _moved(function: FunctionType, space: dict[str, Any]) -> FunctionType:
    moved = FunctionType(function.__code__, space, None, function.__defaults__, function.__closure__)
    moved.__kwdefaults__ = function.__kwdefaults__
    return moved
