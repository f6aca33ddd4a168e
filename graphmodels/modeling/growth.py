"""Discover states outwards from the starts: all of them, or only those that a question needs.

Discovering is no shortest-path search. For a question, growth goes in rounds. Before each round,
csgraph's Dijkstra measures the graph so far, and `Frontier` says which unexpanded states have no
reason to wait. The round expands the most promising of those, and what they lead to, until the
graph has doubled or a better goal is found. When every state has a reason to wait, growth ends.

A round works outwards in *windows*. Each takes in the states whose totals are within a *radius*.
`found_states` explains totals and arrivals.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats, frozen
from graphmodels.errors import TooLargeError
from graphmodels.modeling.edge_builder import Chunk, EdgeBuilder
from graphmodels.modeling.found_states import FoundStates
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.heuristics import Heuristic, estimates_of, require_plausible
from graphmodels.modeling.numbering import Numbering
from graphmodels.modeling.preferences import Preferences
from graphmodels.modeling.shortest_paths import distances_from
from graphmodels.modeling.single_state import MovesAlone

Progress = Callable[[int], object]

_MOST_INT32_STATES = 2**31 - 3  # csgraph's indices have 32 bits, and searches add a node or two
#: Rounds spent on states exactly as far as the goal, which the other best routes may pass through.
#: There may be endlessly many of those.
_TIE_ROUNDS = 3
#: A good heuristic makes a great many states tie. So with one, such a round may add only this share
#: of the states, and this many more.
_GUIDED_TIE_SHARE = 1 / 64
_GUIDED_TIE_STATES = 1000
#: A round may double the states and add this many more, so that the first rounds are not tiny.
_EXTRA_STATES_IN_A_ROUND = 32
#: Goals are looked for whenever the states have grown by this share.
_SHARE_BETWEEN_GOAL_TESTS = 1 / 8
#: A window that adds less than this share of the states was too narrow.
_SHARE_OF_A_GOOD_WINDOW = 1 / 2
#: Where all waiting states are equally far, the next window looks this share farther.
_LEAST_REACH_SHARE = 1 / 16


class GrowthLimits(NamedTuple):
    """Where growth is given up."""

    max_edges: int
    max_states: int


class Question(NamedTuple):
    """What a graph is grown for. By default, that is every state that the starts reach."""

    until_goal: bool = False
    #: No route that costs more than this is of interest.
    limit: float = np.inf
    heuristic: Heuristic | None = None
    preferences: Preferences | None = None

    @property
    def needs_all_states(self) -> bool:
        return not self.until_goal and self.limit == np.inf and self.preferences is None


class Grower(ABC):
    """Grows a graph. Each subclass has its own way to find the states that others lead to."""

    numbering: Numbering
    #: The last sentence of the error for too many states.
    advice: str

    def __init__(self, question: Question, limits: GrowthLimits, progress: Progress | None) -> None:
        self.question = question
        self.edges = EdgeBuilder(limits.max_edges)
        self.found = FoundStates(
            is_guided=question.heuristic is not None, preferences=question.preferences
        )
        self.max_states = min(limits.max_states, _MOST_INT32_STATES)
        self.progress = progress or (lambda states: None)
        #: No state whose total is above this needs to be expanded.
        self.bound = question.limit
        #: How far beyond the nearest waiting state a window goes. It adapts, so that a round has
        #: few windows, and yet a window seldom takes in states that will not be needed.
        self._reach = 0.0
        self._goals = np.zeros(0, np.int32)
        self._states_tested = 0

    @abstractmethod
    def expand(self, waiting: Array, *, radius: float, stop_at_size: int) -> None:
        """Expand the `waiting` states, then those that they lead to, and so on.

        A new state whose total is more than `radius` can be left unexpanded. Expansion stops when
        there are `stop_at_size` states. Every new state is noted in `found`.
        """

    @abstractmethod
    def goals_from(self, first: int) -> Array:
        """Return the ids of the goals among the states from `first` on."""

    def keep(self, chunk: Chunk) -> None:
        """Add the edges out of some states to the graph."""
        self.edges.add(chunk)
        self.found.extend_to(self.numbering.size)
        self.found.is_expanded[chunk.sources] = True

    def note_new_states(self, ids: Array) -> None:
        """Fill in what `found` holds for states that have just got their ids, but for arrivals."""
        self.found.extend_to(self.numbering.size)
        if self.question.heuristic is not None:
            self.found.estimates[ids] = estimates_of(self.numbering, self.question.heuristic, ids)

    def final_goals(self) -> Array:
        """Return the ids of all goals, when growth has ended."""
        return self._goals_so_far()

    def grow(self, starts: Array, moves_alone: MovesAlone) -> StateGraph:
        self.note_new_states(np.arange(self.numbering.size))
        if self.question.needs_all_states:
            self._grow_all()
        else:
            self._grow_in_rounds(starts)
        moves = self.edges.compiled(self.numbering.size)
        self.edges.chunks.clear()  # their memory is freed before the goals are looked for
        starts = frozen(starts.astype(np.int32))
        goals = frozen(self.final_goals().astype(np.int32))
        graph = StateGraph(
            starts=starts,
            goals=goals,
            _numbering=self.numbering,
            _moves=moves.table,
            _move_names=moves.names,
            _costs=moves.costs,
            _frontier=self.found.frontier(starts, goals),
            _moves_alone=moves_alone,
        )
        if self.question.heuristic is not None:
            estimates = self.found.estimates[: graph.n_states]
            require_plausible(graph, self.question.heuristic, estimates)
        return graph

    def _grow_all(self) -> None:
        everything = np.arange(self.numbering.size)
        self.expand(everything, radius=np.inf, stop_at_size=self.max_states + 1)
        if self.numbering.size > self.max_states:
            raise self._too_many_states()

    def _too_many_states(self) -> TooLargeError:
        past_limit = f"the graph has grown past the limit of {self.max_states:,} states"
        if self.question.until_goal:
            cause = f"{past_limit}, and no route is proven best: raise max_states="
        else:
            cause = f"{past_limit}: stop early with until_goal=True, or raise max_states="
        return TooLargeError(f"{cause}. {self.advice}")

    def _grow_in_rounds(self, starts: Array) -> None:
        tie_rounds = 0
        while True:
            measured = self._measure(starts)
            if measured.is_complete:
                return
            size = self.numbering.size
            is_too_large = size > self.max_states
            if measured.best_is_proven:
                tie_rounds += 1
                if tie_rounds > _TIE_ROUNDS or is_too_large:
                    return  # not every route of the best cost is known
            elif is_too_large:
                raise self._too_many_states()
            more_states = size + _EXTRA_STATES_IN_A_ROUND
            if measured.best_is_proven and self.found.is_guided:
                more_states = int(size * _GUIDED_TIE_SHARE) + _GUIDED_TIE_STATES
            stop_at_size = min(size + more_states, self.max_states + 1)
            self._grow_one_round(measured.best, stop_at_size)

    def _measure(self, starts: Array) -> _Measurement:
        """Find the true distances in the graph so far, and apply the frontier's rule to them."""
        moves = self.edges.compiled(self.numbering.size)
        distances = distances_from(moves.table.matrix, starts)
        goals = self._goals_so_far() if self.question.until_goal else starts[:0]
        best = float(distances[goals].min(initial=np.inf))
        frontier = self.found.frontier(starts, goals).undominated(distances, moves.costs)

        dearest_of_interest = min(best, self.question.limit)
        self.bound = moves.costs.highest_equal(dearest_of_interest)
        waiting = frontier.could_match(dearest_of_interest, distances, moves.costs)
        self.found.correct(distances, must_be_expanded=frontier.ids)
        could_be_beaten = len(frontier.could_beat(best, distances, moves.costs)) > 0
        return _Measurement(
            best=best,
            best_is_proven=best <= self.bound and not could_be_beaten,
            is_complete=not len(waiting),
        )

    def _grow_one_round(self, best: float, stop_at_size: int) -> None:
        window = None
        while self.numbering.size < stop_at_size:
            waiting = self.found.waiting(self.bound)
            if not len(waiting):
                return
            totals = self.found.totals(waiting)
            if window is None or totals.min() > window.radius:
                window = self._next_window(window, totals)
            size = self.numbering.size
            next_test = size + int(size * _SHARE_BETWEEN_GOAL_TESTS) + _EXTRA_STATES_IN_A_ROUND
            self.expand(
                waiting[totals <= window.radius],
                radius=window.radius,
                stop_at_size=min(next_test, stop_at_size),
            )
            if self.question.until_goal and (self.found.arrivals[self._new_goals()] < best).any():
                return
        self._reach /= 2

    def _next_window(self, last: _Window | None, waiting_totals: Floats) -> _Window:
        size = self.numbering.size
        if last is not None and size < last.size_before * (1 + _SHARE_OF_A_GOOD_WINDOW):
            self._reach = _widened(self._reach, waiting_totals)
        radius = min(self.bound, waiting_totals.min() + self._reach)
        return _Window(radius=radius, size_before=size)

    def _goals_so_far(self) -> Array:
        self._new_goals()
        return self._goals

    def _new_goals(self) -> Array:
        """Return the goals that have been found since the last call."""
        new_goals = self._goals[:0]
        if self._states_tested < self.numbering.size:
            new_goals = self.goals_from(self._states_tested)
            self._goals = np.concatenate([self._goals, new_goals])
            self._states_tested = self.numbering.size
        return new_goals


class _Measurement(NamedTuple):
    """What the graph so far shows, before a round."""

    #: The distance of the nearest goal, or inf.
    best: float
    #: Whether no missing route is cheaper than that.
    best_is_proven: bool
    #: Whether none is as cheap either, so that every state has a reason to wait.
    is_complete: bool


class _Window(NamedTuple):
    radius: float
    #: How many states there were when it was opened.
    size_before: int


def _widened(reach: float, waiting_totals: Floats) -> float:
    """Return the next reach, after a window that held too few states."""
    nearest = waiting_totals.min()
    typical_gap = np.median(waiting_totals) - nearest
    if typical_gap > 0:
        return float(max(2 * reach, typical_gap))
    return float(max(2 * reach, nearest * _LEAST_REACH_SHARE))
