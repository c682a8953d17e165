"""Inputs and answers as JSON. Unlike a pickle, it can be read without trusting whoever wrote it."""

from typing import Any

import numpy as np

CONTAINERS = {"list": list, "tuple": tuple, "set": set, "dict": dict}


def to_plain(value: Any) -> Any:
    """
    >>> from_plain(to_plain({"a": (1, np.uint8([2, 3]))}))
    {'a': (1, array([2, 3], dtype=uint8))}
    """
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        shape = list(value.shape) if isinstance(value, np.ndarray) else None
        return ["array", value.dtype.name, shape, np.ravel(value).tolist()]
    if value is None or isinstance(value, bool | int | float | str):
        return value
    for name, kind in CONTAINERS.items():
        if isinstance(value, kind):
            return [name, *map(to_plain, value.items() if isinstance(value, dict) else value)]
    raise TypeError(f"an exercise takes and gives numbers, text, arrays, lists and dicts, not {value!r:.60}")


def from_plain(plain: Any) -> Any:
    if not isinstance(plain, list):
        return plain
    name, *items = plain
    if name != "array":
        return CONTAINERS[name](map(from_plain, items))
    dtype, shape, values = items
    if np.dtype(dtype).kind not in "biuf":
        raise ValueError(f"{dtype!r} is not a type of number")
    array = np.array(values, dtype)
    return array[0] if shape is None else array.reshape(shape)
