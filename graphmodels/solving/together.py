"""Solve many small graphs with one csgraph call."""

from __future__ import annotations

from scipy.sparse import csgraph

from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.union import Union
from graphmodels.solving.solution import Solution, cost_of
from graphmodels.solving.with_scipy import best_path


def solve_together(union: Union) -> list[Solution]:
    distances, parents, _ = csgraph.dijkstra(
        union.matrix, indices=union.starts, min_only=True, return_predecessors=True
    )

    def solution(graph: StateGraph, first: int) -> Solution:
        path = best_path(graph.goals + first, distances, parents) - first
        own = distances[first : first + graph.n_states]
        cost = cost_of(graph, path, own[path[-1]] if len(path) else None)
        return Solution(graph, cost, path, lambda: own)

    return list(map(solution, union.graphs, union.firsts))
