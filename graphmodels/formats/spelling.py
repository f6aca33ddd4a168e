"""Hashable values, axes and networks as JSON, so that a stored graph needs no pickles."""

from __future__ import annotations

from typing import Any

import numpy as np

from graphmodels.errors import GraphModelsError
from graphmodels.modeling.axes import Axis, Names, Subsets
from graphmodels.modeling.directions import Direction
from graphmodels.places.network import Network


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
    [(kind, content)] = spelling.items()
    readers: dict[str, Any] = {
        "frozenset": lambda: frozenset(map(value_from, content)),
        "bytes": lambda: bytes.fromhex(content),
        "complex": lambda: complex(*content),
        "direction": lambda: Direction(*content),
    }
    return readers[kind]()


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
            "nodes": list(map(spelled, network.nodes)),
            "edges": [ends.tolist() for ends in network.ends],
            "directed": network.directed,
            "keys": None if network.keys is None else list(map(spelled, network.keys)),
            "coordinates": None if network.coordinates is None else network.coordinates.tolist(),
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
    if "nodes" in about:
        nodes = list(map(value_from, about["nodes"]))
        sources, targets = ([nodes[number] for number in ends] for ends in about["edges"])
        network = Network.from_edges(sources, targets, directed=about["directed"], nodes=nodes)
        network.keys = list(map(value_from, about["keys"])) if about["keys"] else None
        if about["coordinates"]:
            network.coordinates = np.array(about["coordinates"], float).reshape(len(nodes), 2)
        return network
    if "values" in about:
        return Names(map(value_from, about["values"]))
    if "letters" in about:
        return Subsets(str(about["letters"]))
    labels = [
        x if isinstance(x, str) else Direction(str(x[0]), *x[1:])
        for x in about["labels"]
        if x != []
    ]
    return labels or range(about["first"], about["first"] + about["size"])
