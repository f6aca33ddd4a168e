"""A state graph as a real networkx graph, which holds plain Python values only."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from graphmodels.modeling.columns import PlainColumns
from graphmodels.modeling.edges import EdgeBatch

if TYPE_CHECKING:
    import networkx as nx

    from graphmodels.modeling.graph import StateGraph

#: A real networkx graph takes about 460 bytes an edge, so this many is about a gigabyte.
NETWORKX_MAX_EDGES = 2_000_000


def as_digraph(
    graph: StateGraph, states: Iterable[PlainColumns], edges: Iterable[EdgeBatch]
) -> nx.DiGraph[int]:
    """Build a networkx graph from batches of a graph's states, and batches of its edges."""
    import networkx as nx

    digraph: nx.DiGraph[int] = nx.DiGraph()
    if graph.partial:
        digraph.graph["partial"] = True
    for columns in states:
        digraph.add_nodes_from(node_records(columns))
    for batch in edges:
        digraph.add_edges_from(_edge_records(graph, batch))
    return digraph


def node_records(columns: PlainColumns) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each state's id, which is the first column, with its attributes that have a value."""
    names = list(columns)[1:]
    for state_id, *values in zip(*columns.values(), strict=True):
        attributes = zip(names, values, strict=True)
        yield state_id, {name: value for name, value in attributes if value is not None}


def _edge_records(graph: StateGraph, batch: EdgeBatch) -> Iterator[tuple[int, int, dict[str, Any]]]:
    weights = graph._costs.plain_list(batch.weights)
    names = graph._move_names
    attributes = (
        {"weight": weight, "move": names[move]}
        for weight, move in zip(weights, batch.moves.tolist(), strict=True)
    )
    return zip(batch.sources.tolist(), batch.targets.tolist(), attributes, strict=True)
