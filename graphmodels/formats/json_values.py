"""Hashable values, axes and networks as JSON, so that a stored graph needs no pickles."""

from __future__ import annotations

from typing import Any

import numpy as np

from graphmodels.errors import GraphModelsError
from graphmodels.modeling.axes import Axis, Names, Subsets
from graphmodels.modeling.directions import Direction
from graphmodels.places.network import Network


def require(condition: object, otherwise: str) -> None:
    """Refuse a stored graph. `load_graph` adds the file's name."""
    if not condition:
        raise ValueError(otherwise)


def member(about: Any, name: str, kind: type) -> Any:
    """A member of a JSON object, which must be of exactly this type."""
    require(isinstance(about, dict), f"{name} must be in a JSON object")
    require(type(about[name]) is kind, f"{name} must be of the type {kind.__name__}")
    return about[name]


def spelled(value: Any) -> Any:
    """A tuple is a list. Other values that JSON lacks are objects of one key."""
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, tuple):
        return list(map(spelled, value))
    if isinstance(value, frozenset):
        return {"frozenset": list(map(spelled, value))}
    if isinstance(value, bytes):
        return {"bytes": value.hex()}
    if isinstance(value, complex):
        return {"complex": [value.real, value.imag]}
    if isinstance(value, Direction):
        return {"direction": [value.name, value.rows, value.cols]}
    raise GraphModelsError(
        f".npz holds no pickles, and so no {type(value).__name__}: use numbers, text, bytes, "
        "tuples and frozensets, or write another format"
    )


def value_from(spelling: Any) -> Any:
    if isinstance(spelling, list):
        return tuple(map(value_from, spelling))
    if not isinstance(spelling, dict):
        return spelling
    require(len(spelling) == 1, "a value must be an object of one key")
    if "frozenset" in spelling:
        return frozenset(map(value_from, member(spelling, "frozenset", list)))
    if "bytes" in spelling:
        return bytes.fromhex(member(spelling, "bytes", str))
    if "complex" in spelling:
        real, imaginary = member(spelling, "complex", list)
        return complex(real, imaginary)
    require("direction" in spelling, f"{next(iter(spelling))!r:.80} is no kind of value")
    return _direction_from(spelling["direction"])


def _direction_from(spelling: Any) -> Direction:
    kinds = list(map(type, spelling)) if isinstance(spelling, list) else []
    require(kinds == [str, int, int], "a direction must be [name, rows, cols]")
    return Direction(*spelling)


def spelled_axis(axis: Axis, dense: bool) -> dict[str, Any]:
    """Version 1 has the first four keys alone."""
    about = {
        "name": axis.name,
        "first": int(axis.numbers.start),
        "size": int(axis.size),
        "labels": [],
    }
    if network := axis.network:
        return about | {
            "nodes": list(map(spelled, network._nodes)),
            "edges": [ends.tolist() for ends in network._ends],
            "directed": bool(network._directed),
            "keys": None if network._keys is None else list(map(spelled, network._keys)),
            "coordinates": None if network._coordinates is None else network._coordinates.tolist(),
        }
    if isinstance(axis.labels, Names):
        return about | {"values": list(map(spelled, axis.labels))}
    if isinstance(axis.labels, Subsets) and not dense:
        return about | {"letters": axis.labels.letters}
    return about | {
        "labels": [x if isinstance(x, str) else [x.name, x.rows, x.cols] for x in axis.labels]
    }


def axis_from(about: dict[str, Any]) -> Any:
    """What declares the axis."""
    first = member(about, "first", int)
    size = member(about, "size", int)
    if "nodes" in about:
        return _network_from(about)
    if "values" in about:
        return _names_from(about, "values")
    if "letters" in about:
        letters = member(about, "letters", str)
        require(len(set(letters)) == len(letters), "an axis has the same letter twice")
        return Subsets(letters)
    labels = member(about, "labels", list)
    if labels:
        return [label if isinstance(label, str) else _direction_from(label) for label in labels]
    return range(first, first + size)


def _names_from(about: dict[str, Any], key: str) -> Names:
    values = list(map(value_from, member(about, key, list)))
    names = Names(values)
    # The axis `last` ends with a None of its own, even if a stored network has None as a node.
    labels = values[:-1] if key == "values" and values[-1:] == [None] else values
    require(len(set(labels)) == len(labels), f"{key} holds a value twice")
    require(names.names == values, f"{key} must ascend if all are whole numbers")
    return names


def _network_from(about: dict[str, Any]) -> Network:
    nodes = _names_from(about, "nodes")
    ends = member(about, "edges", list)
    two_lists = list(map(type, ends)) == [list, list] and len(ends[0]) == len(ends[1])
    require(two_lists, "edges must be two lists of one length")
    numbers = range(len(nodes))
    in_range = all(type(end) is int and end in numbers for column in ends for end in column)
    require(in_range, "an edge of the network names no node")
    sources, targets = np.array(ends, np.int64)
    keys = None
    if about["keys"] is not None:
        keys = list(map(value_from, member(about, "keys", list)))
        require(len(keys) == len(sources), "keys must have one entry for each edge")
    require(about["directed"] in (True, False), "directed must be true or false")
    network = Network._from_numbers(nodes, sources, targets, bool(about["directed"]), keys)
    if about["coordinates"] is not None:
        points = np.array(member(about, "coordinates", list), float)
        are_points = points.shape == (len(nodes), 2) and np.isfinite(points).all()
        require(are_points, "coordinates must be two finite numbers for each node")
        network._coordinates = points
    return network
