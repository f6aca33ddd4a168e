"""Turn each form of a distance table into one array, with NaN where it gives no distance."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.arrays import Floats
from graphmodels.compare.axis_order import AxisOrder
from graphmodels.errors import InputError, ModelError
from graphmodels.modeling.axes import describe
from graphmodels.modeling.graph import StateGraph


class DistanceRows(list[tuple[dict[str, Any], Any]]):
    """A table as rows. Each has a state's values by the names of their axes, and its distance."""


def without_keys(table: Any, graph: StateGraph) -> Any:
    """Turn a dict by node into rows, and one by explored state into a list. Keep other forms."""
    if not isinstance(table, Mapping):
        return table
    node_axis = graph._numbering.axes.network_axis
    if node_axis is not None:
        return DistanceRows(({node_axis.name: node}, distance) for node, distance in table.items())
    if graph.axes:
        raise InputError("the table must be nested lists of numbers, or an array")

    states = graph._numbering.states(np.arange(graph.n_states))
    unreached = table.keys() - set(states)
    if unreached:
        raise InputError(f"the table has {unreached.pop()!r:.80}, which no start reaches")
    return [table.get(state) for state in states]


def axes_of_table(
    table: Any, graph: StateGraph, given: Sequence[str] | None
) -> Sequence[str] | None:
    """Return the axes that the user has `given`, or else any that the table's own form shows."""
    if given:
        return given
    if isinstance(table, DistanceRows) and table:
        first_values, _ = table[0]
        return list(first_values)
    # Where a graph has only some states, our tables go by id. Theirs may still go by the axes.
    if not graph._numbering.dense and np.array(table, object).shape != graph.shape:
        return graph._axis_names
    return given


def as_array(table: ArrayLike | DistanceRows, order: AxisOrder) -> Floats:
    """Return a table as an array. Raise InputError unless it has the shape of their axes."""
    try:
        if isinstance(table, DistanceRows):
            distances = _array_of_rows(table, order)
        else:
            # A masked array may mark unvisited states with its mask.
            distances = np.ma.filled(np.asanyarray(table, np.float64), np.nan)
    except ModelError as error:
        raise InputError(f"a row of the table is no state: {error.cause}") from None
    except InputError:
        raise  # It is a ValueError too, but has the better message.
    except (ValueError, TypeError, OverflowError):
        raise InputError("the table must be nested lists of numbers, all of equal length") from None
    if distances.shape != order.shape:
        names = ", ".join(order.names)
        raise InputError(
            f"the table has shape {distances.shape}, but the axes {names} have {order.shape}; "
            "state the table's own order with --axes (axes= in Python)"
        )
    return distances


def _array_of_rows(rows: DistanceRows, order: AxisOrder) -> Floats:
    distances = np.full(order.shape, np.nan)
    is_listed = np.zeros(order.shape, bool)
    for values, stated in rows:
        index = tuple(order.their_index(axis, values.get(axis.name)) for axis in order.axes)
        distance = np.nan if stated is None else float(stated)
        if is_listed[index] and not np.array_equal(distances[index], distance, equal_nan=True):
            state = describe({name: values.get(name) for name in order.names})
            raise InputError(f"the table has two different distances for {state}")
        is_listed[index] = True
        distances[index] = distance
    return distances
