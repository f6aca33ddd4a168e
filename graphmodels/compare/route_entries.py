"""Read the entries of someone's route, in whatever way each gives its state."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from graphmodels.errors import InputError, ModelError, unknown, warn
from graphmodels.modeling.axes import Axis, describe
from graphmodels.modeling.graph import StateGraph
from graphmodels.places.locating import place_of
from graphmodels.text import plural

#: A state's id, its values by name (all or some), its values in order (a cell, say), or a node.
Entry = Any


def read_entries(
    graph: StateGraph, listed: Iterable[Entry], axes: Sequence[str] | None
) -> list[Entry]:
    """Read each entry of a route."""
    return [read_entry(graph, entry, axes, step) for step, entry in enumerate(listed)]


def read_entry(graph: StateGraph, entry: Entry, axes: Sequence[str] | None, step: int) -> Entry:
    """Return an entry's values by the names of their axes, or in an explored graph its state.

    `axes` is the user's order of the values, if they gave one. `step` is for messages.
    """
    if not graph.axes:
        return _lists_as_tuples(entry)
    entry = _floats_as_ints(entry)

    if not axes and not isinstance(entry, Mapping):
        node_axis = graph._numbering.axes.network_axis
        if node_axis is not None:
            at_node = _read_as_node(entry, node_axis, axis_count=len(graph.axes))
            if at_node is not None:
                return at_node
        elif isinstance(entry, int | np.integer):
            return _read_as_id(graph, int(entry), step)

    values = entry if isinstance(entry, Mapping) else _name_values(graph, entry, axes, step)
    unknown_names = values.keys() - graph._axis_names
    if unknown_names:
        raise InputError(f"step {step}: {unknown('axis', unknown_names.pop(), graph._axis_names)}")
    return values


def _read_as_id(graph: StateGraph, number: int, step: int) -> Entry:
    """Return the state that has an id. Say so if the number may have been meant as a value."""
    name = _only_axis_with(graph, number)
    if name is None:
        return graph.state(number)
    advice = f"If the numbers are values of {name}, add --axes {name} (axes=[{name!r}])"
    if number not in range(graph.n_states):
        raise ModelError(
            f"step {step}: a bare number is an id, and no state has {number}. {advice}"
        )
    state = graph.state(number)
    is_ambiguous = len(graph.axes) == 1 and state[name] != number
    if is_ambiguous and step == 0:
        warn(f"{number} is read as the id of the state {describe(state)}. {advice}")
    return state


def _only_axis_with(graph: StateGraph, number: int) -> str | None:
    """Return the name of the axis that has a number among its values, if just one has."""
    names = [axis.name for axis in graph.axes if not axis.labels and number in axis.numbers]
    return names[0] if len(names) == 1 else None


def _read_as_node(entry: Entry, node_axis: Axis, axis_count: int) -> dict[str, Any] | None:
    """Return the node that an entry names, or None if it is a tuple of values for several axes."""
    if not isinstance(entry, tuple) or entry in node_axis.labels:
        return {node_axis.name: entry}
    if len(entry) == 1:
        return {node_axis.name: entry[0]}
    nodes_are_tuples = isinstance(node_axis.values[0], tuple)
    if nodes_are_tuples and len(entry) != axis_count:
        return {node_axis.name: entry}  # The network lacks this node, so the step will be illegal.
    return None


def _name_values(
    graph: StateGraph, entry: Entry, axes: Sequence[str] | None, step: int
) -> dict[str, Any]:
    """Pair an entry's values with the user's axes, or else with those of a spot or of a state."""
    has_several = isinstance(entry, Iterable) and not isinstance(entry, str)
    values = list(entry) if has_several else [entry]
    spot_names = place_of(graph).names
    if axes:
        names = axes
    elif len(values) == len(spot_names):
        names = spot_names
    else:
        names = graph._axis_names
    if len(values) != len(names):
        raise InputError(f"step {step} has {plural(len(values), 'value')}, not {', '.join(names)}")
    return dict(zip(names, values, strict=True))


def _floats_as_ints(entry: Entry) -> Entry:
    """Turn whole floats into ints, since JSON and arrays of floats hold 1 as 1.0.

    Lists and arrays become tuples on the way.
    """
    if isinstance(entry, float | np.floating) and entry.is_integer():
        return int(entry)
    if isinstance(entry, Mapping):
        return {name: _floats_as_ints(value) for name, value in entry.items()}
    if isinstance(entry, list | tuple):
        return tuple(map(_floats_as_ints, entry))
    if isinstance(entry, np.ndarray):
        return _floats_as_ints(entry.tolist())
    return entry


def _lists_as_tuples(value: Any) -> Any:
    """Restore the tuples that JSON holds as lists."""
    if isinstance(value, list):
        return tuple(map(_lists_as_tuples, value))
    return value
