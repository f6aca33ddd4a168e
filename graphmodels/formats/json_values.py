"""Hashable values as JSON, so that a stored graph needs no pickles.

A tuple is a list. Any other value that JSON lacks is an object whose one key names its type.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from graphmodels.errors import GraphModelsError
from graphmodels.formats.validation import member, require
from graphmodels.modeling.directions import Direction


def values_to_json(values: Iterable[Any]) -> list[Any]:
    return list(map(_value_to_json, values))


def _value_to_json(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    # A subclass, such as an enum, is not let through: it would come back as its base type.
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, tuple):
        return values_to_json(value)
    if isinstance(value, frozenset):
        return {"frozenset": values_to_json(value)}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    if isinstance(value, complex):
        return {"complex": [value.real, value.imag]}
    if isinstance(value, Direction):
        return {"direction": direction_to_json(value)}
    raise GraphModelsError(
        f".npz holds no pickles, and so no {type(value).__name__}: use numbers, text, bytes, "
        "tuples and frozensets, or write another format"
    )


def values_from_json(json_object: Any, name: str) -> list[Any]:
    """Return the values in the list that is a member of a JSON object."""
    return list(map(_value_from_json, member(json_object, name, list)))


def _value_from_json(stored: Any) -> Any:
    if isinstance(stored, list):
        return tuple(map(_value_from_json, stored))
    if not isinstance(stored, dict):
        return stored
    require(len(stored) == 1, "a value must be an object of one key")
    [kind] = stored
    if kind == "frozenset":
        return frozenset(values_from_json(stored, "frozenset"))
    if kind == "bytes":
        return bytes.fromhex(member(stored, "bytes", str))
    if kind == "complex":
        real, imaginary = member(stored, "complex", list)
        return complex(real, imaginary)
    require(kind == "direction", f"{kind!r:.80} is no kind of value")
    return direction_from_json(stored["direction"])


def direction_to_json(direction: Direction) -> list[Any]:
    return [direction.name, direction.rows, direction.cols]


def direction_from_json(stored: Any) -> Direction:
    is_direction = isinstance(stored, list) and list(map(type, stored)) == [str, int, int]
    require(is_direction, "a direction must be [name, rows, cols]")
    return Direction(*stored)
