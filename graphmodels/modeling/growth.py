"""Discover states outwards from the starts: all of them, or until the best route is proven.

Discovering is no shortest-path search. Growth until the goal goes in rounds. Before each round,
csgraph's Dijkstra measures the graph so far, and `Frontier` says which unexpanded states could
still lead to a route as good as the best. The round expands the nearest of those, and what they
lead to. When none is left, the best route is proven.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats, frozen
from graphmodels.errors import TooLargeError
from graphmodels.modeling.edge_builder import EdgeBuilder
from graphmodels.modeling.frontier import Frontier
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.numbering import Numbering
from graphmodels.modeling.shortest_paths import distances_from
from graphmodels.modeling.single_state import MovesAlone

Progress = Callable[[int], object]

_MOST_INT32_STATES = 2**31 - 3  # csgraph's indices have 32 bits, and searches add a node or two
#: Rounds spent on states exactly as far as the goal, which the other best routes may pass through.
#: There may be endlessly many of those.
_TIE_ROUNDS = 3
#: A round may double the states and add this many more, so that the first rounds are not tiny.
_EXTRA_STATES_IN_A_ROUND = 32
#: Where all waiting states are equally far, the next round looks this share farther.
_LEAST_REACH_SHARE = 1 / 16


class GrowthLimits(NamedTuple):
    """Where growth is given up."""

    max_edges: int
    max_states: int


class Grower(ABC):
    """Grows a graph. Each subclass has its own way to find the states that others lead to."""

    numbering: Numbering
    #: The last sentence of the error for too many states.
    advice: str

    def __init__(self, limits: GrowthLimits, progress: Progress | None) -> None:
        self.edges = EdgeBuilder(limits.max_edges)
        self.max_states = min(limits.max_states, _MOST_INT32_STATES)
        self.progress = progress or (lambda states: None)

    @abstractmethod
    def expand(self, wave: Array, distances: Floats, *, radius: float, stop_at_size: int) -> None:
        """Expand the states of `wave`, then those that they lead to, and so on.

        `distances` are the costs of reaching the wave. A new state that is found at a cost of more
        than `radius` is left unexpanded. Expansion stops when there are `stop_at_size` states.
        """

    @abstractmethod
    def goals(self) -> Array:
        """Return the ids of the goals among the states so far."""

    def grow(self, starts: Array, moves_alone: MovesAlone, *, until_goal: bool) -> StateGraph:
        if until_goal:
            self._grow_until_goal(starts)
        else:
            self._grow_all()
        size = self.numbering.size
        moves = self.edges.compiled(size)
        frontier = Frontier(frozen(self.edges.unexpanded(size)))
        self.edges.chunks.clear()  # their memory is freed before the goals are looked for
        return StateGraph(
            starts=frozen(starts.astype(np.int32)),
            goals=frozen(self.goals().astype(np.int32)),
            _numbering=self.numbering,
            _moves=moves.table,
            _move_names=moves.names,
            _costs=moves.costs,
            _frontier=frontier,
            _moves_alone=moves_alone,
        )

    def _grow_all(self) -> None:
        wave = np.arange(self.numbering.size)
        self.expand(wave, np.zeros(len(wave)), radius=np.inf, stop_at_size=self.max_states + 1)
        if self.numbering.size > self.max_states:
            raise TooLargeError(
                f"the graph has grown past the limit of {self.max_states:,} states: "
                f"stop early with until_goal=True, or raise max_states=. {self.advice}"
            )

    def _grow_until_goal(self, starts: Array) -> None:
        # How far beyond the nearest waiting state a round may go. It adapts, so that each round
        # about doubles the states, and few rounds are needed.
        reach = 0.0
        tie_rounds = 0
        while True:
            size = self.numbering.size
            measured = self._measure(starts)
            if not len(measured.waiting):
                return
            nearest = measured.distances.min()
            if nearest >= measured.best:
                tie_rounds += 1
            is_too_large = size > self.max_states
            best_cost_is_proven = tie_rounds > 0
            if best_cost_is_proven and (tie_rounds > _TIE_ROUNDS or is_too_large):
                return  # not every route of the best cost is known
            if is_too_large:
                raise TooLargeError(
                    f"the graph has grown past the limit of {self.max_states:,} states, and no "
                    f"route is proven best: raise max_states=. {self.advice}"
                )
            stop_at_size = min(2 * size + _EXTRA_STATES_IN_A_ROUND, self.max_states + 1)
            radius = min(measured.farthest_useful, nearest + reach)
            self._expand_nearest_first(measured, radius=radius, stop_at_size=stop_at_size)
            radius_was_too_small = self.numbering.size < stop_at_size
            if radius_was_too_small:
                reach = _widened(reach, measured.distances)
            else:
                reach /= 2

    def _measure(self, starts: Array) -> _Measurement:
        size = self.numbering.size
        moves = self.edges.compiled(size)
        distances = distances_from(moves.table.matrix, starts)
        best = distances[self.goals()].min(initial=np.inf)
        frontier = Frontier(self.edges.unexpanded(size))
        waiting = frontier.could_match(best, distances, moves.costs)
        return _Measurement(
            best=best,
            farthest_useful=moves.costs.highest_equal(best),
            waiting=waiting,
            distances=distances[waiting],
        )

    def _expand_nearest_first(
        self, measured: _Measurement, *, radius: float, stop_at_size: int
    ) -> None:
        is_inside = measured.distances <= radius
        wave = measured.waiting[is_inside]
        distances = measured.distances[is_inside]
        order = distances.argsort(kind="stable")
        self.expand(wave[order], distances[order], radius=radius, stop_at_size=stop_at_size)


class _Measurement(NamedTuple):
    """What the graph so far shows, before a round."""

    #: The distance of the nearest goal, or inf.
    best: float
    #: The same, allowing for rounding. No state beyond it needs to be expanded.
    farthest_useful: float
    #: The unexpanded states that could lead to a route as good as that, and their distances.
    waiting: Array
    distances: Floats


def _widened(reach: float, waiting_distances: Floats) -> float:
    """Return the next reach, after a round that ran out of states within its radius."""
    nearest = waiting_distances.min()
    typical_gap = np.median(waiting_distances) - nearest
    if 0 < typical_gap < np.inf:
        return float(max(2 * reach, typical_gap))
    return float(max(2 * reach, nearest * _LEAST_REACH_SHARE))
