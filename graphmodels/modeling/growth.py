"""Discover states outwards from the starts: all of them, or until the best route is proven.

Discovering is no shortest-path search. Between rounds, csgraph's Dijkstra measures what there is.
Any other route must leave it through a state that is not yet expanded, so once none of those is
nearer than the best goal, that goal is proven best.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from scipy.sparse import csgraph

from graphmodels.arrays import Array, Floats, frozen
from graphmodels.errors import TooLargeError
from graphmodels.modeling.edge_builder import EdgeBuilder
from graphmodels.modeling.graph import TOLERANCE, Landing, StateGraph
from graphmodels.modeling.numbering import Numbering

Progress = Callable[[int], object]
#: Rounds spent on states exactly as far as the goal, which the other best routes may pass through.
#: There may be endlessly many of those.
_TIE_ROUNDS = 3


class Grower(ABC):
    """One way to find the states that others lead to."""

    numbering: Numbering
    advice: str

    def __init__(self, max_edges: int, max_states: int, progress: Progress | None) -> None:
        self.rows, self.max_states = EdgeBuilder(max_edges), min(max_states, 2**31 - 3)
        self.progress = progress or (lambda states: None)

    @abstractmethod
    def expand(self, wave: Array, costs: Floats, radius: float, most: int) -> None:
        """Expand `wave`, then what it leads to and so on, until there are `most` states.

        `costs` are those of reaching the wave. A state that is found at more than `radius` waits.
        """

    @abstractmethod
    def goals(self) -> Array: ...

    def refusal(self, until_goal: bool) -> TooLargeError:
        hint = "" if until_goal else "stop early with until_goal=True, or "
        return TooLargeError(
            f"the graph has grown past the limit of {self.max_states:,} states"
            f"{', and no route is proven best' if until_goal else ''}: "
            f"{hint}raise max_states=. {self.advice}"
        )

    def graph(
        self, starts: Array, until_goal: bool, rules: Callable[[int], list[Landing] | None]
    ) -> StateGraph:
        numbering, rows = self.numbering, self.rows
        if until_goal:
            self._grow_until_goal(starts)
        else:
            wave = np.arange(numbering.size)
            self.expand(wave, np.zeros(len(wave)), np.inf, self.max_states + 1)
            if numbering.size > self.max_states:
                raise self.refusal(until_goal)
        edges, frontier = rows.edges(numbering.size), frozen(rows.unexpanded(numbering.size))
        rows.chunks.clear()
        ends = frozen(starts.astype(np.int32)), frozen(self.goals().astype(np.int32))
        return StateGraph(
            numbering, tuple(rows.names), rows.integral, edges, *ends, rules, frontier
        )

    def _grow_until_goal(self, starts: Array) -> None:
        """Each round may double the states, within a `reach` of the nearest that waits."""
        reach, ties = 0.0, 0
        while True:
            size = self.numbering.size
            distances = csgraph.dijkstra(
                self.rows.edges(size).matrix, indices=starts, min_only=True
            )
            best = distances[self.goals()].min(initial=np.inf)
            waiting = self.rows.unexpanded(size)
            limit = best if self.rows.integral else best * (1 + TOLERANCE)
            waiting = waiting[distances[waiting] <= limit]
            nearest = distances[waiting].min(initial=np.inf)
            ties += bool(nearest >= best)
            if not len(waiting) or ties > _TIE_ROUNDS or (ties and size > self.max_states):
                return
            if size > self.max_states:
                raise self.refusal(until_goal=True)
            radius, most = min(limit, nearest + reach), min(2 * size + 32, self.max_states + 1)
            wave = waiting[distances[waiting] <= radius]
            wave = wave[distances[wave].argsort(kind="stable")]
            self.expand(wave, distances[wave], radius, most)
            if self.numbering.size < most:  # the radius ended the round
                typical = np.median(distances[waiting]) - nearest
                reach = max(2 * reach, typical if 0 < typical < np.inf else nearest / 16)
            else:
                reach /= 2
