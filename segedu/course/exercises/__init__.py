"""The exercises, one module for each lesson.

An `exercise` is a function that reads the right answer off the reference. It comes with a way to
draw inputs from the `dice`, the kinds of its `answers`, hints, and the mistakes that students make.
A teacher's `own` exercise travels to students as `plain` data.
"""

import difflib
import functools
import importlib

from segedu.course.exercises.exercise import Exercise

MODULES = (
    "color",
    "kmeans",
    "superpixels",
    "slic",
    "unionfind",
    "graph",
    "merging",
    "measuring",
    "speed",
    "porting",
    "markers",
    "data",
)
INCLUDED: dict[str, Exercise] = {}  # a teacher's own, which an assignment's first cell brings in


@functools.cache
def exercises() -> dict[str, Exercise]:
    """All of them by name, in the order of the course."""
    modules = [importlib.import_module(f"{__name__}.{name}") for name in MODULES]
    return {each.name: each for module in modules for each in vars(module).values() if type(each) is Exercise}


def exercise_named(name: object) -> Exercise:
    if not isinstance(name, str):
        raise TypeError('the name of the exercise comes first, as in segedu.check("assign", assign)')
    known, word = exercises() | INCLUDED, name.strip().lower().replace("_", "-").replace(" ", "-")
    if word in known:
        return known[word]
    near = [*difflib.get_close_matches(word, known), *(other for other in known if word and word in other)]
    advice = f"did you mean {' or '.join(map(repr, dict.fromkeys(near)))}?"
    raise ValueError(
        f"there is no exercise {name!r}; {advice if near else 'choose from ' + ', '.join(known)}"
    )
