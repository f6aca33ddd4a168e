"""The csgraph backend: breadth-first where all costs are equal, else Dijkstra."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csgraph

from graphmodels.arrays import Array, Floats
from graphmodels.modeling.edges import as_matrix
from graphmodels.modeling.graph import StateGraph

if TYPE_CHECKING:
    from graphmodels.modeling.edges import Matrix


def search(graph: StateGraph) -> tuple[Array, Callable[[], Floats]]:
    if graph.uniform is not None:
        return _breadth_first(graph, graph.uniform)
    distances, parents, _ = csgraph.dijkstra(
        graph.matrix, indices=graph.starts, min_only=True, return_predecessors=True
    )
    return best_path(graph.goals, distances, parents), lambda: distances[: graph.n_states]


def best_path(goals: Array, distances: Floats, parents: Array) -> Array:
    """The path to the nearest goal in Dijkstra's result; empty if no goal was reached."""
    reached = goals[np.isfinite(distances[goals])]
    return path_to(reached[distances[reached].argmin()], parents) if len(reached) else reached


def distances_to_goal(graph: StateGraph) -> Floats:
    return distances_from(graph.edges.matrix.T.tocsr(), graph.goals)


def distances_from(matrix: Matrix, sources: Array, *, hops: bool = False) -> Floats:
    """The cost (or the number of edges) from the nearest of `sources` to every node."""
    if not len(sources):
        return np.full(matrix.shape[0], np.inf)
    return csgraph.dijkstra(matrix, indices=sources, min_only=True, unweighted=hops)


def breadth_first_tree(matrix: Matrix, sources: Array) -> tuple[Array, Array]:
    """Every node that `sources` reach, nearest first, and each node's parent (or a negative)."""
    if len(sources) == 1:
        return csgraph.breadth_first_order(matrix, int(sources[0]))
    # csgraph starts from one node only, so add a root that leads to all the sources.
    root = matrix.shape[0]
    targets = np.concatenate([matrix.indices, sources], dtype=np.int32)
    indptr = np.concatenate([matrix.indptr, [len(targets)]], dtype=np.int32)
    rooted = as_matrix(np.broadcast_to(1.0, len(targets)), targets, indptr)
    order, parents = csgraph.breadth_first_order(rooted, root)
    parents[sources] = -1
    return order[1:], parents[:root]


def _breadth_first(graph: StateGraph, cost: float) -> tuple[Array, Callable[[], Floats]]:
    order, parents = breadth_first_tree(graph.matrix, graph.starts)

    def distances() -> Floats:
        result = np.full(len(parents), np.inf)
        result[order] = _depths(order, parents, len(graph.starts)) * cost
        return result[: graph.n_states]

    reached = graph.goals[(parents[graph.goals] >= 0) | np.isin(graph.goals, graph.starts)]
    if len(reached) > 1:
        few = len(reached) <= 16  # then "sort" only compares with each, which beats a table
        reached = order[np.isin(order, reached, kind="sort" if few else "table").argmax() :]
    return path_to(reached[0], parents) if len(reached) else reached, distances


def _depths(order: Array, parents: Array, roots: int) -> Array:
    """The depth of each node of `order`: a level ends with the last child of the level before."""
    children = np.bincount(parents[order[roots:]], minlength=len(parents))
    placed = memoryview(roots + children[order].cumsum())
    ends = [0, roots]
    while ends[-1] < len(order):
        ends.append(placed[ends[-1] - 1])
    return np.repeat(np.arange(len(ends) - 1), np.diff(ends))


def path_to(state: int, parents: Array) -> Array:
    """Read a route off the tree of parents. A memoryview is indexed faster than an array."""
    parent, path, state = parents.data, [], int(state)
    while state >= 0:
        path.append(state)
        state = parent[state]
    return np.array(path, np.int32)[::-1]
