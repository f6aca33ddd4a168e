"""An axis as a JSON object, with the network that it ranges over if it has one."""

from __future__ import annotations

from enum import Enum
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.formats.json_values import (
    direction_from_json,
    direction_to_json,
    values_from_json,
    values_to_json,
)
from graphmodels.formats.validation import member, require
from graphmodels.modeling.axes import Axis, AxisSpec, Names, Subsets
from graphmodels.modeling.listing import listed
from graphmodels.modeling.own_values import Listed, Steps
from graphmodels.places.network import Network

#: Every stored axis has these members. Any other needs a later version of the format.
VERSION_1_MEMBERS = {"name", "first", "size", "labels"}
#: A reader of version 2 would skip these members, and take the positions for the values.
VERSION_3_MEMBERS = {"steps", "listed"}


# Writing


def axis_to_json(axis: Axis, *, dense: bool) -> dict[str, Any]:
    """Return an axis as JSON. `dense` says whether the graph has every combination of values."""
    stored: dict[str, Any] = {
        "name": axis.name,
        "first": int(axis.numbers.start),
        "size": int(axis.size),
        "labels": [],
    }
    if axis.network:
        stored |= _network_to_json(axis.network)
    elif isinstance(axis.labels, Names):
        stored["values"] = values_to_json(axis.labels)
    elif isinstance(axis.labels, Listed):
        stored["listed"] = values_to_json(_stand_ins(axis))
    elif isinstance(axis.labels, Steps):
        stored["steps"] = {"start": axis.labels.values.start, "step": axis.labels.values.step}
    elif isinstance(axis.labels, Subsets) and not dense:
        # There may be too many subsets to list. A dense graph lists them, as version 1 does.
        stored["letters"] = axis.labels.letters
    else:
        stored["labels"] = [
            label if isinstance(label, str) else direction_to_json(label) for label in axis.labels
        ]
    return stored


def _stand_ins(axis: Axis) -> Listed:
    """Return an axis's values without their enums. Raise if two would then be the same."""
    return listed(axis.name, list(map(_without_enums, axis.values)))


def _without_enums(value: Any) -> Any:
    """Write a member as the number that it equals, or else as its text: a file holds no class."""
    if isinstance(value, tuple):
        return tuple(map(_without_enums, value))
    if not isinstance(value, Enum):
        return value
    return value.value if isinstance(value, int | float) else str(value)


def _network_to_json(network: Network) -> dict[str, Any]:
    keys = network._keys
    coordinates = network._coordinates
    stored = {
        "nodes": values_to_json(network._nodes),
        "edges": [ends.tolist() for ends in network._ends],
        "directed": bool(network._directed),
        "keys": None if keys is None else values_to_json(keys),
        "coordinates": None if coordinates is None else coordinates.tolist(),
    }
    if network._in_degrees:
        stored["degrees"] = True
    return stored


# Reading


def axis_spec_from_json(stored: dict[str, Any]) -> AxisSpec:
    """Return what a model would give to declare the axis."""
    first = member(stored, "first", int)
    size = member(stored, "size", int)
    if "nodes" in stored:
        return _read_network(stored)
    if "values" in stored:
        return _read_names(stored, "values")
    if "listed" in stored:
        return listed(stored["name"], values_from_json(stored, "listed"))
    if "steps" in stored:
        start = member(stored["steps"], "start", int)
        step = member(stored["steps"], "step", int)
        require(step != 0, "the step of an axis must not be 0")
        return Steps(range(start, start + size * step, step))
    if "letters" in stored:
        letters = member(stored, "letters", str)
        require(len(set(letters)) == len(letters), "an axis has the same letter twice")
        return Subsets(letters)
    labels: list[Any] = [
        label if isinstance(label, str) else direction_from_json(label)
        for label in member(stored, "labels", list)
    ]
    return labels or range(first, first + size)


def _read_names(stored: dict[str, Any], key: str) -> Names:
    values = values_from_json(stored, key)
    # The axis `last` ends with a None of its own, even if a stored network has None as a node.
    has_closing_none = key == "values" and values[-1:] == [None]
    distinct = values[:-1] if has_closing_none else values
    require(len(set(distinct)) == len(distinct), f"{key} holds a value twice")
    # Names sorts whole numbers. If that moved any, the stored ids would mean other states.
    names = Names(values)
    require(names.names == values, f"{key} must ascend if all are whole numbers")
    return names


def _read_network(stored: dict[str, Any]) -> Network:
    nodes = _read_names(stored, "nodes")
    sources, targets = _read_edge_ends(stored, node_count=len(nodes))
    keys = None
    if stored["keys"] is not None:
        keys = values_from_json(stored, "keys")
        require(len(keys) == len(sources), "keys must have one entry for each edge")
    require(stored["directed"] in (True, False), "directed must be true or false")
    network = Network._from_numbers(nodes, sources, targets, bool(stored["directed"]), keys)
    if stored["coordinates"] is not None:
        network._coordinates = _read_coordinates(stored, node_count=len(nodes))
    network._has_crs_in_degrees = stored.get("degrees") is True
    return network


def _read_edge_ends(stored: dict[str, Any], node_count: int) -> Array:
    """Return two rows: the number of each edge's source, and of its target."""
    ends = member(stored, "edges", list)
    are_two_lists = list(map(type, ends)) == [list, list]
    require(are_two_lists and len(ends[0]) == len(ends[1]), "edges must be two lists of one length")
    for numbers in ends:
        are_nodes = all(type(number) is int and 0 <= number < node_count for number in numbers)
        require(are_nodes, "an edge of the network names no node")
    return np.array(ends, np.int64)


def _read_coordinates(stored: dict[str, Any], node_count: int) -> Floats:
    points = np.array(member(stored, "coordinates", list), float)
    are_points = points.shape == (node_count, 2) and np.isfinite(points).all()
    require(are_points, "coordinates must be two finite numbers for each node")
    return points
