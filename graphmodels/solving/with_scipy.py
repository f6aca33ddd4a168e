"""The csgraph backend: breadth-first where all costs are equal, else Dijkstra."""

from __future__ import annotations

import numpy as np

from graphmodels.arrays import Array, Floats
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.shortest_paths import (
    BreadthFirstTree,
    breadth_first_tree,
    distances_from,
    path_to,
    reversed_edges,
    shortest_path_tree,
)
from graphmodels.solving.backend import SearchResult

#: For up to this many goals, np.isin is faster with kind="sort", which then only compares with
#: each goal in turn, than with kind="table".
_FEW_GOALS = 16


def search(graph: StateGraph, limit: float) -> SearchResult:
    uniform_cost = graph._moves.uniform_cost
    if uniform_cost is not None and limit == np.inf:  # a breadth-first search takes no limit
        return _search_breadth_first(graph, uniform_cost)
    tree = shortest_path_tree(graph._moves.matrix, graph.starts, limit=limit)
    distances = tree.distances[: graph.n_states]  # the matrix may have one more node, the sink
    return SearchResult(tree.path_to_nearest(graph.goals), measure=lambda: distances)


def distances_to_goal(graph: StateGraph) -> Floats:
    return distances_from(reversed_edges(graph._edges.matrix), graph.goals)


def _search_breadth_first(graph: StateGraph, cost: float) -> SearchResult:
    tree = breadth_first_tree(graph._moves.matrix, graph.starts)

    def measure() -> Floats:
        distances = np.full(len(tree.parents), np.inf)
        distances[tree.order] = _depths(tree, root_count=len(graph.starts)) * cost
        return distances[: graph.n_states]

    return SearchResult(_path_to_first_goal(graph, tree), measure)


def _path_to_first_goal(graph: StateGraph, tree: BreadthFirstTree) -> Array:
    is_reached = (tree.parents[graph.goals] >= 0) | np.isin(graph.goals, graph.starts)
    reached: Array = graph.goals[is_reached]
    if not len(reached):
        return reached
    if len(reached) == 1:
        return path_to(reached[0], tree.parents)
    is_goal = np.isin(tree.order, reached, kind="sort" if len(reached) <= _FEW_GOALS else "table")
    return path_to(tree.order[is_goal.argmax()], tree.parents)


def _depths(tree: BreadthFirstTree, root_count: int) -> Array:
    """Return the depth of each node of the tree's `order`, which csgraph does not give.

    That order lists the tree level by level, and a level ends with the last child of the level
    before. So a running count of children leads from the end of each level to the end of the next.
    """
    order, parents = tree
    child_counts = np.bincount(parents[order[root_count:]], minlength=len(parents))
    # For each position in the order, the position just past that node's last child. A memoryview
    # gives plain ints, which the loop reads faster than an array's.
    end_of_children = memoryview(root_count + child_counts[order].cumsum())
    level_ends = [0, root_count]
    while level_ends[-1] < len(order):
        last_of_level = level_ends[-1] - 1
        level_ends.append(end_of_children[last_of_level])
    level_sizes = np.diff(level_ends)
    return np.repeat(np.arange(len(level_sizes)), level_sizes)
