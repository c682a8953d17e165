"""A function's parameters as options: help from its docstring, and all else from its signature."""

import argparse
import inspect
import re
import typing
from collections.abc import Callable, Collection
from typing import Any

SHORT_FLAGS = {"k": ["-k"], "n_segments": ["-n"], "n_clusters": ["-n"]}


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_option(group: argparse._ArgumentGroup, function: Callable[..., Any], name: str) -> None:
    """Add the option for the parameter `name` of `function`."""
    signature = inspect.signature(function, eval_str=True)
    default, annotation = signature.parameters[name].default, signature.parameters[name].annotation
    text = in_option_names(description(function, name), signature.parameters)
    flags = [*SHORT_FLAGS.get(name, []), flag_of(name)]
    extra: dict[str, Any]
    if annotation is bool:
        extra = {"action": argparse.BooleanOptionalAction}
    elif name == "init":
        extra = {"type": name_or_centers, "metavar": "START"}
        text += ' Write k-means++, random, or centers such as "20,0,0; 80,10,-30".'
    elif name == "markers":
        extra = {"metavar": "FILE"}
        text = "A picture with a few dots or strokes painted on it. Each color grows into one segment."
    elif typing.get_origin(annotation) is typing.Literal:
        extra = {"choices": typing.get_args(annotation)}
    else:
        convert = next((t for t in (float, int) if t in (annotation, *typing.get_args(annotation))), str)
        extra = {"type": convert, "metavar": {int: "N", float: "X"}.get(convert)}
    if default is not None:
        text += f" (default: {('on' if default else 'off') if annotation is bool else default})"
    group.add_argument(*flags, dest=name, default=default, help=text.replace("%", "%%"), **extra)


def description(function: Callable[..., Any], name: str) -> str:
    """What a NumPy-style docstring says of a parameter."""
    entry = re.search(rf"^(?:\w+, )*{name}(?:, \w+)* : .*((?:\n +.+)*)", inspect.getdoc(function) or "", re.M)
    return " ".join(entry[1].split()) if entry else ""


def in_option_names(text: str, names: Collection[str]) -> str:
    """Reword a docstring or an error for the command line: ``max_iter`` becomes ``--max-iter``."""
    for name in names:
        text = re.sub(rf"""`*\b{name}=["'](\w+)["']`*""", rf"{flag_of(name)} \1", text)
        # A name such as "graph" is also a plain word, unless it is quoted or opens the message.
        text = re.sub(rf"`{name}`|" + (rf"\b{name}\b" if "_" in name else rf"^{name}\b"), flag_of(name), text)
    return text.replace("`", "")


def name_or_centers(text: str) -> str | list[list[float]]:
    """``--init``: the name of a way to start, or rows of numbers with semicolons between them."""
    if not re.search(r"\d", text):
        return text
    rows = [row.replace(",", " ").split() for row in text.split(";") if row.strip()]
    try:
        return [[float(number) for number in row] for row in rows]
    except ValueError:
        raise argparse.ArgumentTypeError(f'write centers as "20,0,0; 80,10,-30", not {text!r}') from None
