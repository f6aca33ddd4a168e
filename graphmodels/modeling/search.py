"""One search of a graph by csgraph: breadth-first if all moves cost the same, else Dijkstra."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from graphmodels.arrays import Array, Floats, frozen
from graphmodels.modeling.edges import EdgeTable
from graphmodels.modeling.shortest_paths import breadth_first_tree, path_to, shortest_path_tree

#: For up to this many goals, np.isin is faster with kind="sort", which then only compares with
#: each goal in turn, than with kind="table".
_FEW_GOALS = 16


class Search(ABC):
    """What a search of some `moves` from some `starts` has found."""

    def __init__(self, moves: EdgeTable, starts: Array) -> None:
        self.moves = moves
        self.starts = starts

    @staticmethod
    def run(moves: EdgeTable, starts: Array, *, limit: float = np.inf) -> Search:
        """Search up to a cost of `limit`."""
        if moves.uniform_cost is not None and limit == np.inf:  # only Dijkstra takes a limit
            return _BreadthFirstSearch(moves, starts, moves.uniform_cost)
        return _DijkstraSearch(moves, starts, limit)

    def is_of(self, moves: EdgeTable, starts: Array) -> bool:
        """Say whether it searched these very moves, from this very array of starts."""
        return self.moves is moves and self.starts is starts

    @abstractmethod
    def distances(self) -> Floats:
        """Return the least cost from a start to each state."""

    @abstractmethod
    def path_to_nearest(self, goals: Array) -> Array:
        """Return the path to the nearest goal, or an empty one if no goal was reached."""


class _DijkstraSearch(Search):
    def __init__(self, moves: EdgeTable, starts: Array, limit: float) -> None:
        super().__init__(moves, starts)
        self._tree = shortest_path_tree(moves.matrix, starts, limit=limit)

    def distances(self) -> Floats:
        return frozen(self._tree.distances[: self.moves.size])  # the matrix may also have the sink

    def path_to_nearest(self, goals: Array) -> Array:
        return self._tree.path_to_nearest(goals)


class _BreadthFirstSearch(Search):
    def __init__(self, moves: EdgeTable, starts: Array, cost: float) -> None:
        super().__init__(moves, starts)
        self._cost = cost
        self._tree = breadth_first_tree(moves.matrix, starts)

    def distances(self) -> Floats:
        return self._distances

    @cached_property
    def _distances(self) -> Floats:
        distances = np.full(len(self._tree.parents), np.inf)
        distances[self._tree.order] = self._depths() * self._cost
        return frozen(distances[: self.moves.size])

    def path_to_nearest(self, goals: Array) -> Array:
        order, parents = self._tree
        is_reached = (parents[goals] >= 0) | np.isin(goals, self.starts)
        reached: Array = goals[is_reached]
        if not len(reached):
            return reached
        if len(reached) == 1:
            return path_to(reached[0], parents)
        is_goal = np.isin(order, reached, kind="sort" if len(reached) <= _FEW_GOALS else "table")
        return path_to(order[is_goal.argmax()], parents)

    def _depths(self) -> Array:
        """Return the depth of each node of the tree's `order`, which csgraph does not give.

        That order lists the tree level by level, and a level ends with the last child of the level
        before. So a running count of children leads from the end of each level to that of the next.
        """
        order, parents = self._tree
        root_count = len(self.starts)
        child_counts = np.bincount(parents[order[root_count:]], minlength=len(parents))
        # For each position in the order, the position just past that node's last child. A
        # memoryview gives plain ints, which the loop reads faster than an array's.
        end_of_children = memoryview(root_count + child_counts[order].cumsum())
        count = len(order)
        opens_level = bytearray(count)
        level_end = root_count
        while level_end < count:
            opens_level[level_end] = True
            level_end = end_of_children[level_end - 1]
        return np.frombuffer(opens_level, np.uint8).cumsum(dtype=np.int32)
