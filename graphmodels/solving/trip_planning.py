"""Choose the searches that answer many trips. The choices decide the speed, and never a cost.

csgraph's Dijkstra cannot stop at a goal, but it can stop at a cost. So we guess a *radius*, and
double it for the trips that it does not hold:

1. A few starts are searched first, as *samples*. They show how long the trips are.
2. If most are short, all other starts are searched within a radius that would hold the samples.
3. The trips that are left are long. They go by `hubs` if that pays, and else get a full search.

A search's *share* is the part of all states that it reaches.
"""

from __future__ import annotations

import math
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from statistics import median_low
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from graphmodels.modeling.edges import EdgeTable
from graphmodels.modeling.graph import StateGraph
from graphmodels.solving.exactness import sums_are_safe
from graphmodels.solving.hubs import answer_by_hubs, are_hubs_faster
from graphmodels.solving.neighbourhoods import search_nearby
from graphmodels.solving.trip_search import Trees, read_off, search_for, search_from
from graphmodels.solving.trips import Answers, Trips

if TYPE_CHECKING:
    from graphmodels.modeling.edges import Matrix

#: Searching backwards needs the transposed matrix, so it must spare this many times the searches.
_BACKWARD_GAIN = 2
#: An executor gets a task for so many searches, but only so many tasks, since each holds the edges.
_SEARCHES_IN_A_TASK = 16
_MOST_TASKS = 16

#: On a graph with fewer states, a full search takes less time than a second call of csgraph.
_FEWEST_STATES_TO_GUESS = 3000
_SAMPLE_COUNT = 5
#: So many edges are looked at to find what a usual one costs.
_EDGES_LOOKED_AT = 1000
#: A map of n states is about sqrt(n) edges wide. A sample's first radius is this part of that.
_FIRST_PART_OF_WIDTH = 1 / 16
#: Trips are short, and a radius is worth doubling, up to this share.
_LARGEST_SHORT_SHARE = 1 / 5
#: If the trips may well be long, it is doubled only up to this share, since that may be in vain.
_LARGEST_SHARE_IN_DOUBT = 1 / 40
#: No more radii are tried than this. A start on an island would never reach a large share.
_MOST_RADII = 6
#: The first radius is this much more than the samples needed.
_MARGIN = 1.1
#: On a map, twice the radius holds this many times the states.
_GROWTH = 4


def answer_trips(
    graph: StateGraph, trips: Trips, limit: float, executor: Executor | None, *, wants_paths: bool
) -> Answers:
    """Answer every trip. One that costs more than `limit` gets inf, and no path."""
    answers = Answers(len(trips), wants_paths=wants_paths)
    has_targets = trips.goals.sizes_of(trips.goal_of) > 0
    answers.costs[~has_targets] = np.inf
    trips = answers.unanswered(trips)
    if not len(trips):
        return answers

    backward = _BACKWARD_GAIN * trips.goal_count < trips.start_count
    if backward:
        trips = trips.turned_round()
    trips = trips.sorted_by_start()
    planner = _TripPlanner(
        moves=graph._moves,
        backward=backward,
        limit=limit,
        wants_paths=wants_paths,
        whole=graph._costs.whole,
        # Hubs subtract distances, and their rounding must not decide what is within a limit.
        may_use_hubs=sums_are_safe(graph) and limit == np.inf,
    )
    if executor is None:
        answers.add(planner.answer(trips), trips.numbers)
    else:
        _answer_in_tasks(planner, trips, executor, answers)
    if backward:
        answers.paths = {number: path[::-1] for number, path in answers.paths.items()}
    return answers


def _answer_in_tasks(
    planner: _TripPlanner, trips: Trips, executor: Executor, answers: Answers
) -> None:
    starts_in_a_task = max(_SEARCHES_IN_A_TASK, math.ceil(trips.start_count / _MOST_TASKS))
    tasks = []
    try:
        for group in trips.in_groups(starts_in_a_task):
            # Dask would take a dataclass apart if it were an argument.
            tasks.append((executor.submit(partial(planner.answer, group)), group))
        for future, group in tasks:
            answers.add(future.result(), group.numbers)
    finally:
        for future, _ in tasks:
            future.cancel()


class _Sample(NamedTuple):
    """The least radius that holds all trips from one start, and the share within it."""

    radius: float
    share: float


@dataclass(frozen=True)
class _TripPlanner:
    """All that a worker needs to answer trips. It has the edges, but no states and no model."""

    moves: EdgeTable
    #: Whether the trips have been turned round, so that the edges must be too.
    backward: bool
    limit: float
    wants_paths: bool
    whole: bool
    may_use_hubs: bool

    @property
    def matrix(self) -> Matrix:
        return self.moves.backward_matrix if self.backward else self.moves.matrix

    def answer(self, trips: Trips) -> Answers:
        """Return the answers in the order of the trips, which are sorted by start."""
        trips = trips.renumbered()
        answers = Answers(len(trips), wants_paths=self.wants_paths)
        if self.moves.size >= _FEWEST_STATES_TO_GUESS:
            edge_cost = self._usual_edge_cost()
            samples = self._search_samples(trips, answers, edge_cost)
            self._search_short(answers.unanswered(trips), answers, samples, edge_cost)
        self._search_long(answers.unanswered(trips), answers)
        return answers

    def _usual_edge_cost(self) -> float:
        """Return the median cost of some edges that are not free, or inf if none is found."""
        moves = self.moves
        # A regular step could meet the same move in every row.
        count = min(len(moves), _EDGES_LOOKED_AT)
        entries = np.random.default_rng(0).integers(max(1, len(moves)), size=count)
        costs = moves.weights[entries]
        costs = costs[(costs > 0) & (moves.targets[entries] != moves.size)]
        return float(np.sort(costs)[len(costs) // 2]) if len(costs) else np.inf

    def _search_samples(self, trips: Trips, answers: Answers, edge_cost: float) -> list[_Sample]:
        """Answer the trips from a few evenly spaced starts."""
        first_radius = edge_cost * math.sqrt(self.moves.size) * _FIRST_PART_OF_WIDTH
        step = math.ceil(trips.start_count / _SAMPLE_COUNT)
        samples: list[_Sample] = []
        for start in trips.different_starts[step // 2 :: step]:
            # After a long trip, the next is probably long too, and guessing would only add work.
            follows_long_trip = bool(samples) and samples[-1].share > _LARGEST_SHARE_IN_DOUBT
            radius = np.inf if follows_long_trip else first_radius
            own_trips = trips.where(trips.start_of == start)
            samples.append(self._search_sample(own_trips, answers, radius))
        return samples

    def _search_sample(self, trips: Trips, answers: Answers, first_radius: float) -> _Sample:
        """Answer trips that share their start."""
        sources = trips.starts.states_of(trips.start_of[0])
        state_count = self.matrix.shape[0]

        def search(radius: float) -> Trees:
            trees = search_from(self.matrix, sources, radius, with_parents=self.wants_paths)
            read_off(trees, trips, answers)
            return trees

        for radius in self._radii(first_radius):
            trees = search(radius)
            is_done = radius == self.limit or not len(answers.unanswered(trips))
            if is_done or trees.reached_count > _LARGEST_SHARE_IN_DOUBT * state_count:
                break
        if not is_done:
            trees = search(self.limit)
        _give_no_route(trips, answers)

        needed_radius = min(float(answers.costs[trips.numbers].max()), self.limit)
        is_needed = (trees.distances <= needed_radius) & (trees.distances < np.inf)
        return _Sample(needed_radius, share=int(np.count_nonzero(is_needed)) / state_count)

    def _search_short(
        self, trips: Trips, answers: Answers, samples: list[_Sample], edge_cost: float
    ) -> None:
        """If most samples were short, answer the trips that a small radius holds."""
        usual = median_low(samples)
        if usual.share > _LARGEST_SHORT_SHARE:
            return
        # One long sample must not widen every search.
        widest = max(sample for sample in samples if sample.radius <= 2 * usual.radius)
        expected_share = widest.share
        for radius in self._radii(max(_MARGIN * widest.radius, edge_cost)):
            if not len(trips):
                return
            reached_count = search_nearby(
                self.matrix, trips, radius, answers, expected_share=expected_share
            )
            if radius == self.limit:
                _give_no_route(trips, answers)
            share = reached_count / (trips.start_count * self.matrix.shape[0])
            missed = answers.unanswered(trips)
            missed_most = len(missed) > len(trips) / 2
            if share > (_LARGEST_SHARE_IN_DOUBT if missed_most else _LARGEST_SHORT_SHARE):
                return
            expected_share = _GROWTH * share
            trips = missed

    def _search_long(self, trips: Trips, answers: Answers) -> None:
        if self.may_use_hubs and not self.backward and are_hubs_faster(self.matrix, trips):
            # Hubs pass over all edges many times, so it pays to drop those that lead to the sink.
            answer_by_hubs(self.moves.canonical.matrix, trips, answers, whole=self.whole)
            trips = answers.unanswered(trips)
        search_for(self.matrix, trips, self.limit, answers)
        _give_no_route(trips, answers)

    def _radii(self, first: float) -> list[float]:
        """Return the radii to try. Each is twice the one before, but none is past the limit."""
        return [min(first * 2**doublings, self.limit) for doublings in range(_MOST_RADII)]


def _give_no_route(trips: Trips, answers: Answers) -> None:
    """After a search up to the limit, say that the trips which it did not find have no route."""
    answers.costs[answers.unanswered(trips).numbers] = np.inf
