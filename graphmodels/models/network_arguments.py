"""Check the graphs and nodes that the ready models are given."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

from graphmodels.errors import ModelError, unknown
from graphmodels.modeling.numbering import Selector
from graphmodels.places.network import Network
from graphmodels.places.node_names import NO_NODE, checked_nodes


def as_network(graph: Any) -> Network:
    return graph if isinstance(graph, Network) else Network(graph)


def goal_at(node: Hashable) -> Selector:
    """Return a goal on a node. With None, no state is a goal."""
    if node is None:
        return ()
    return {"node": node}


def numbers_of_nodes(roads: Network, given: Iterable[Hashable], what: str) -> list[int]:
    """Return the number of each node. Raise if one is no node, and call it `what`."""
    nodes = checked_nodes(given, what)
    numbers = list(map(roads._nodes.index, nodes))
    if NO_NODE in numbers:
        raise ModelError(unknown("node", nodes[numbers.index(NO_NODE)], roads._nodes))
    return numbers
