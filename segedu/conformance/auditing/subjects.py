"""The code under audit: a Python function or class, or a command that reads and writes files."""

import contextlib
import inspect
import os
import re
import tempfile
import time
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from PIL import Image

from segedu.conformance import systems
from segedu.conformance.cases import DEFAULTS, Case
from segedu.conformance.ports import too_slow
from segedu.conformance.protocol import spelled
from segedu.mistakes.limits import Endless, within
from segedu.segmentation.loading import load_labels

OPTIONS = {
    "lab": (),
    "kmeans": ("n_clusters", "max_iter", "seed"),
    "slic": ("n_segments", "compactness", "max_iter", "connected"),
    "felzenszwalb": ("k", "sigma", "min_size"),
    "unionfind": ("n",),
}
SLIPS = (LookupError, ArithmeticError)  # nobody raises these on purpose, to refuse an input
COMPILING_SECONDS = 120
PLACEHOLDER = re.compile(r"\{(\w+)(\.\w+)?\}")
FILES = {"image": (".png", ".ppm"), "unions": (".txt",), "labels": (".csv", ".txt", ".npy", ".png")}


class NoAnswer(Exception):
    """`is_bug` tells a slip in the subject from a refusal, a slow run or a call that does not suit it."""

    def __init__(self, case: Case, message: str, is_bug: bool = False) -> None:
        super().__init__(message)
        self.case, self.is_bug = case, is_bug


class Subject(Protocol):
    options: set[str]  # those of the algorithm's OPTIONS that it has

    def run(self, case: Case, seconds: float) -> Any:
        """Its result, or NoAnswer."""


class Function:
    def __init__(self, algorithm: str, function: Callable[..., Any]) -> None:
        self.function, wanted = function, set(OPTIONS[algorithm])
        try:
            parameters = list(inspect.signature(function).parameters.values())[1:]
        except ValueError:  # compiled code may not say
            parameters = [inspect.Parameter("options", inspect.Parameter.VAR_KEYWORD)]
        # Beside named options, ** may only swallow the rest, and a swallowed option would look like a bug.
        named = wanted & {p.name for p in parameters}
        self.options = named or (wanted if any(p.kind == p.VAR_KEYWORD for p in parameters) else set())
        required = [p.name for p in parameters if p.default is p.empty]
        self.required = {name: value for name, value in DEFAULTS[algorithm].items() if name in required}

    def run(self, case: Case, seconds: float) -> Any:
        try:
            return within(seconds, lambda: self._call(case), grace=COMPILING_SECONDS)
        except Endless:
            raise NoAnswer(case, too_slow(seconds, False).message) from None
        except (Exception, SystemExit) as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            message = f"it raised {type(error).__name__}: {error}"[:300]
            where = f" ({Path(place.filename).name}, line {place.lineno})" * (place.filename != __file__)
            raise NoAnswer(case, message + where, isinstance(error, SLIPS)) from error

    def _call(self, case: Case) -> Any:
        if case.image is None:
            from segedu.conformance.auditing.unionfind import drive

            return drive(self.function, case)
        given = {name: value for name, value in case.arguments.items() if name in self.options}
        with np.errstate(all="ignore"):
            return self.function(np.array(case.image), **self.required | given)


class Command:
    """Its words run without a shell, once for each picture, with placeholders such as {image} filled in."""

    def __init__(self, algorithm: str, words: Sequence[str]) -> None:
        self.words, source = systems.located(words), "unions" if algorithm == "unionfind" else "image"
        used = {found.groups("") for word in self.words[1:] for found in PLACEHOLDER.finditer(word)}
        known = (source, *OPTIONS[algorithm], "labels")
        for name, ending in sorted(used):
            if name not in known or ending not in ("", *FILES.get(name, ())):
                offered = [f"{{{n}{end}}}" for n in known for end in ("", *FILES.get(n, ())[1:])]
                raise ValueError(f"{algorithm} has no {{{name}{ending}}}; it has {', '.join(offered)}")
        self.files = {name: name + (ending or FILES[name][0]) for name, ending in used if name in FILES}
        self.options = {name for name, _ in used if name not in FILES}
        if "-encodedCommand" in words:  # what Windows PowerShell sends in place of a bare {...}
            raise ValueError(
                f'PowerShell took a placeholder for code; put each in quotes, as in "{{{source}}}"'
            )
        if source not in self.files:
            raise ValueError(f"the command needs {{{source}}}, where the name of its input file goes")

    def run(self, case: Case, seconds: float) -> Any:
        with tempfile.TemporaryDirectory(prefix="segedu-", ignore_cleanup_errors=True) as folder:
            paths = {name: Path(folder, file) for name, file in self.files.items()}
            write_input(case, paths.get("image") or paths["unions"])
            values = {name: spelled(case.arguments[name]) for name in self.options} | paths
            words = [PLACEHOLDER.sub(lambda found: str(values[found[1]]), word) for word in self.words[1:]]
            printed = self._finish([self.words[0], *words], case, seconds)
            if "labels" not in paths:
                Path(folder, "labels.txt").write_bytes(printed)
            if not (written := sorted(Path(folder).glob("labels*"))):  # np.save adds its own ending
                raise NoAnswer(case, "it wrote no file at {labels}")
            try:
                return _read(written[0], case.algorithm)
            except (OSError, ValueError) as error:
                raise NoAnswer(case, str(error).replace(folder + os.sep, "")[:300]) from error

    def _finish(self, words: list[str], case: Case, seconds: float) -> bytes:
        """Run it to its end, and return its standard output."""
        from segedu.conformance.programs import MOST_BYTES, start  # with psutil, which a browser lacks

        with start(words, b"") as process:
            process.deadline, printed = time.monotonic() + seconds, bytearray()
            try:
                for chunk in process.output():
                    printed += chunk
                    if len(printed) > MOST_BYTES:
                        raise NoAnswer(case, f"it printed over {MOST_BYTES // 10**6} MB")
                status = process.status()
            except TimeoutError:
                raise NoAnswer(case, too_slow(seconds, False).message) from None
            if status:
                said = " ".join(process.stderr().split())
                said = said if len(said) < 400 else f"{said[:200]} ... {said[-200:]}"
                is_slip = status in systems.SLIPS
                raise NoAnswer(case, systems.ending(status) + f", and said: {said}" * bool(said), is_slip)
        return bytes(printed)


def write_input(case: Case, path: Path) -> None:
    if case.image is None:
        np.savetxt(path, case.arguments["unions"], "%d")
    else:
        Image.fromarray(np.asarray(case.image)).save(path)


def _read(file: Path, algorithm: str) -> np.ndarray:
    """The contents say what kind of file it is, since a program may not look at the name it is given."""
    data = file.read_bytes()
    kind = {b"\x93NUM": ".npy", b"\x89PNG": ".png"}.get(data[:4], ".txt")
    file = file.replace(file.with_name(f"labels{kind}"))
    if algorithm != "lab":
        return load_labels(file)
    if kind == ".txt":
        return np.array(data.decode("utf-8-sig").replace(",", " ").split(), np.float64)
    if kind == ".npy":
        return np.load(file)
    with contextlib.closing(Image.open(file)) as picture:
        return np.array(picture)
