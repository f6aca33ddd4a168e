"""Solve many small graphs with one csgraph call."""

from __future__ import annotations

from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.shortest_paths import ShortestPathTree, shortest_path_tree
from graphmodels.modeling.union import DisjointUnion
from graphmodels.solving.exactness import cost_of
from graphmodels.solving.solution import Solution


def solve_together(union: DisjointUnion) -> list[Solution]:
    tree = shortest_path_tree(union.matrix, union.starts)
    return [
        _solution_of(graph, first, tree)
        for graph, first in zip(union.graphs, union.firsts, strict=True)
    ]


def _solution_of(graph: StateGraph, first: int, tree: ShortestPathTree) -> Solution:
    """Read the solution of the graph whose states are the union's nodes from `first` on."""
    path = tree.path_to_nearest(graph.goals + first) - first
    distances = tree.distances[first : first + graph.n_states]
    total = distances[path[-1]] if len(path) else None
    return Solution(graph, cost_of(graph, path, total), path, _measure=lambda: distances)
