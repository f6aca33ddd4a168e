"""Find the axis that holds the node from which a state was entered, as rules for turns need."""

from __future__ import annotations

import numpy as np

from graphmodels.arrays import Array
from graphmodels.modeling.axes import Axis
from graphmodels.modeling.graph import StateGraph
from graphmodels.places.network import Network

#: Stands for the value None, which says that the node before is not remembered.
_NO_NODE = -1


def arrival_axis_of(graph: StateGraph, node_axis: Axis) -> str | None:
    """Return the name of the axis that the graph's moves prove to hold the node before."""
    other_axes = [axis for axis in graph.axes if axis.name != node_axis.name]
    proven = [axis.name for axis in other_axes if _holds_node_before(graph, axis, node_axis)]
    return proven[0] if len(proven) == 1 else None


def _holds_node_before(graph: StateGraph, axis: Axis, node_axis: Axis) -> bool:
    node_of_value = _node_of_each_value(axis, node_axis.network)
    if node_of_value is None:
        return False

    def nodes_now_and_before(ids: Array) -> tuple[Array, Array]:
        numbers = graph._numbering.numbers(ids)
        nodes = node_axis._index(numbers[node_axis.name])
        return nodes, node_of_value[axis._index(numbers[axis.name])]

    is_ever_set = False
    for moves in graph._moves.batches():
        source_nodes, held_at_source = nodes_now_and_before(moves.sources)
        target_nodes, held_at_target = nodes_now_and_before(moves.targets)
        travels = source_nodes != target_nodes
        remembers = held_at_target == source_nodes
        forgets = held_at_target == _NO_NODE
        waits = ~travels & (held_at_target == held_at_source)
        if not (remembers | forgets | waits).all():
            return False
        is_ever_set |= bool((travels & remembers).any())
    if is_ever_set:
        return True
    # An axis that always holds None, as `last` does where no turn has a rule, is no layer either.
    _, held = nodes_now_and_before(np.arange(graph.n_states))
    return bool((held == _NO_NODE).all())


def _node_of_each_value(axis: Axis, network: Network) -> Array | None:
    """Return the number of the node that each value is. Return None for an axis of other values."""
    nodes = network._nodes
    if axis.network is not None:
        # A stored graph has a copy of the network for each axis.
        return np.arange(len(nodes)) if axis.network._nodes == nodes else None
    if axis.size != len(nodes) + 1 or set(axis.values) != {*nodes.names, None}:
        return None
    return np.array([nodes.numbers.get(value, _NO_NODE) for value in axis.values])
