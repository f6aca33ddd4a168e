"""The networkx backend: its Dijkstra, run on a read-only view of the canonical CSR arrays.

A real DiGraph of the largest boj-2206 would take over 3 GB. The view makes each node's
neighbours on demand. It fills DiGraph's private `_node` and `_adj`, which tests pin down.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.errors import TooLargeError
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.shortest_paths import reversed_edges
from graphmodels.solving.backend import NETWORKX_MAX_STATES, SearchResult

if TYPE_CHECKING:
    from graphmodels.modeling.edges import Matrix


def search(graph: StateGraph, limit: float) -> SearchResult:
    if graph.n_states > NETWORKX_MAX_STATES:
        raise TooLargeError(
            f"the networkx backend takes up to {NETWORKX_MAX_STATES:,} states, and this graph "
            f"has {graph.n_states:,}; use the scipy backend"
        )
    matrix = graph._edges.matrix
    starts = set(graph.starts.tolist())
    finish = graph.n_states
    digraph = view(matrix, graph.goals)
    try:
        _, path_to_finish = nx.multi_source_dijkstra(digraph, starts, finish, cutoff=limit)
        path = path_to_finish[:-1]
    except nx.NetworkXNoPath:
        path = []
    return SearchResult(
        np.array(path, np.int32), measure=lambda: _distances(matrix, graph.starts, limit)
    )


def distances_to_goal(graph: StateGraph) -> Floats:
    return _distances(reversed_edges(graph._edges.matrix), graph.goals, limit=np.inf)


def view(matrix: Matrix, goals: Array) -> nx.DiGraph[int]:
    """Return a frozen graph for forward searches.

    networkx searches for one target only. So the graph has one more node, the *finish*, which every
    goal reaches for free.
    """
    digraph: Any = nx.DiGraph()
    digraph._adj = _Neighbours(matrix, set(goals.tolist()))
    digraph._node = digraph._adj  # searches only ask it which nodes exist
    frozen: nx.DiGraph[int] = nx.freeze(digraph)
    return frozen


def _distances(matrix: Matrix, sources: Array, limit: float) -> Floats:
    distances = np.full(matrix.shape[0], np.inf)
    if len(sources):
        digraph = view(matrix, goals=np.zeros(0, int))
        found = nx.multi_source_dijkstra_path_length(digraph, set(sources.tolist()), cutoff=limit)
        distances[np.fromiter(found, np.int32)] = np.fromiter(found.values(), np.float64)
    return distances


class _Neighbours(Mapping[int, dict[int, dict[str, float]]]):
    """``node -> {neighbour: {"weight": cost}}``, which is how a DiGraph holds its edges."""

    def __init__(self, matrix: Matrix, goals: set[int]) -> None:
        # An array's `data` is a memoryview, whose entries are plain Python numbers.
        self.indptr = matrix.indptr.data
        self.targets = matrix.indices.data
        self.weights = matrix.data.data
        self.goals = goals
        self.finish = matrix.shape[0]

    def __getitem__(self, node: int) -> dict[int, dict[str, float]]:
        if node == self.finish:
            return {}
        targets = self.targets
        weights = self.weights
        entries = range(self.indptr[node], self.indptr[node + 1])
        neighbours: dict[int, dict[str, float]] = {
            targets[entry]: {"weight": weights[entry]} for entry in entries
        }
        if node in self.goals:
            neighbours[self.finish] = {"weight": 0.0}
        return neighbours

    def __contains__(self, node: object) -> bool:
        return node in range(len(self))

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __len__(self) -> int:
        return self.finish + 1
