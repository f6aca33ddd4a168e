"""Test a model's word that more of some axes, or less, never hurts. See `preferences`.

A dominated state may be left unexpanded if two things hold:

1. Its dominator can *match* each of its moves: by one move, or by staying where it is, the
   dominator gets to a state that dominates the one that the move leads to.
2. Where a state is a goal, so is each state that is no worse. See `goal_audit`.

One move that is matched gives a new pair of states, of which the first must hold again. So the test
starts from a sample of the graph's dominated states, and follows such pairs for some moves. A gate
that opens only much later would escape that, so dominators are also tried against states that are
made from them, with worse values on a preferred axis.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats, Mask, pair_keys, ranges, take_from_each
from graphmodels.errors import GraphModelsError, ModelError
from graphmodels.limits import MAX_EDGES
from graphmodels.modeling.edge_builder import EdgeBuilder
from graphmodels.modeling.expansion import Expander
from graphmodels.modeling.frontier import NO_STATE, Dominance
from graphmodels.modeling.goal_audit import audit_goal, label_of_first
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.keys import KeyPacking
from graphmodels.modeling.move import Successors
from graphmodels.modeling.numbering import Selector
from graphmodels.modeling.preferences import Preferences
from graphmodels.modeling.single_state import sample
from graphmodels.text import cost_text

#: For each axis, the numbers that some states hold on it.
Numbers = dict[str, Array]

#: For how many moves pairs are followed.
_MOVES_FOLLOWED = 6
_NO_ANSWER = -1
_FEWEST_STATES = 8
#: The test lists this share of the graph's moves at once, within these limits. So it is thorough on
#: a small graph, and takes a small part of the time on a large one.
_SHARE_OF_MOVES = 1 / 32
_FEWEST_MOVES = 1 << 11
_MOST_MOVES = 1 << 15
_MOST_COMPARISONS = 1 << 18
#: A move to a state that its source dominates is usually a wait for a departure, which may be at
#: one second of a day. So from such a source, this many moves of worse states are tried.
_MOVES_AFTER_WAITING = 1 << 19
#: A made state is worse by up to 2 to the power of this.
_LONGEST_LEAP_BITS = 24


class _Arrivals(NamedTuple):
    """Some states, which the graph may lack, each with the cost of a route to it."""

    numbers: Numbers
    costs: Floats

    def take(self, positions: Array) -> _Arrivals:
        return _Arrivals(take_from_each(self.numbers, positions), self.costs[positions])

    def joined(self, other: _Arrivals) -> _Arrivals:
        numbers = {name: np.append(own, other.numbers[name]) for name, own in self.numbers.items()}
        return _Arrivals(numbers, np.append(self.costs, other.costs))


class _Onward(NamedTuple):
    """Where some states' moves lead. Those of one state stand together."""

    arrivals: _Arrivals
    moves: Array
    #: For each state, the position of its first move, and how many it has.
    firsts: Array
    counts: Array


def audit_preferences(
    graph: StateGraph,
    dominance: Dominance,
    successors: Successors,
    goal: Selector,
    *,
    distances: Floats,
) -> None:
    """Raise ModelError if a sample shows that the graph's preferences are untrue."""
    is_dominated = dominance.dominators != NO_STATE
    worse_ids = graph._frontier.ids[is_dominated]
    better_ids = dominance.dominators[is_dominated]
    auditor = _Auditor(graph, dominance.preferences, successors)
    if not dominance.preferences.are_ignored_by(goal):
        audit_goal(graph, dominance.preferences, goal)

    chosen = np.unique(sample(len(worse_ids), auditor.most_states))
    numbers = graph._numbering.numbers
    worse = _Arrivals(numbers(worse_ids[chosen]), distances[worse_ids[chosen]])
    dominators = _Arrivals(numbers(better_ids[chosen]), distances[better_ids[chosen]])
    auditor.follow_pairs(worse, dominators)

    edges = graph._moves.leaving(better_ids[chosen])
    waits = np.isin(
        pair_keys(edges.sources, edges.targets, graph.n_states),
        pair_keys(better_ids[chosen], worse_ids[chosen], graph.n_states),
    )
    waiting = np.unique(edges.sources[waits])
    waiters = _Arrivals(numbers(waiting), distances[waiting])
    for name in dominance.preferences.directions:
        auditor.try_leaps(dominators, name)
        auditor.try_next_values(dominators, name, count=auditor.most_states)
        auditor.try_next_values(waiters, name, count=auditor.most_states_after_waiting)


class _Auditor:
    def __init__(self, graph: StateGraph, preferences: Preferences, successors: Successors) -> None:
        self._graph = graph
        self._axes = graph._numbering.axes
        self._preferences = preferences
        self._builder = EdgeBuilder(MAX_EDGES)
        self._expander = Expander(successors, KeyPacking(self._axes), self._builder)
        expanded_count = max(1, graph.n_states - len(graph._frontier))
        moves_of_a_state = max(1, len(graph._moves) // expanded_count)
        most_moves = np.clip(len(graph._moves) * _SHARE_OF_MOVES, _FEWEST_MOVES, _MOST_MOVES)
        #: How many states the moves function is given at once.
        self.most_states = max(_FEWEST_STATES, int(most_moves) // moves_of_a_state)
        self.most_states_after_waiting = _MOVES_AFTER_WAITING // moves_of_a_state

    def follow_pairs(self, worse: _Arrivals, better: _Arrivals) -> None:
        for _ in range(_MOVES_FOLLOWED):
            if not len(worse.costs):
                return
            theirs = self._onward(worse)
            ours = self._onward(better)
            if theirs is None or ours is None:
                return
            worse, better = self._matched_moves(worse, theirs, better, ours)

    def try_leaps(self, better: _Arrivals, name: str) -> None:
        """Try states against those that are worse on an axis by small and by large amounts."""
        owners = np.arange(self.most_states) % len(better.costs)
        amounts = np.exp2(np.linspace(0, _LONGEST_LEAP_BITS, self.most_states)).astype(np.int64)
        self._try_made_states(better.take(owners), name, amounts=amounts)

    def try_next_values(self, better: _Arrivals, name: str, *, count: int) -> None:
        """Try a few states against those that are worse on an axis by 1, 2, 3 and so on."""
        values_for_each = max(1, min(count, self._axes[name].size))
        owners = np.arange(min(len(better.costs), count // values_for_each))
        amounts = np.tile(np.arange(1, values_for_each + 1), len(owners))
        self._try_made_states(better.take(owners.repeat(values_for_each)), name, amounts=amounts)

    def _try_made_states(self, better: _Arrivals, name: str, *, amounts: Array) -> None:
        values = self._preferences.worsened(name, better.numbers[name], amounts)
        span = self._axes[name]._span
        on_axis = np.flatnonzero((values >= span.start) & (values < span.stop))
        if not len(on_axis):
            return
        # No route to a made state is known, so any cost matches its own.
        unknown_costs = np.full(len(values), np.inf)
        worse = _Arrivals(better.numbers | {name: values}, unknown_costs).take(on_axis)
        better = better.take(on_axis)
        theirs = self._onward(worse)
        ours = self._onward(better)
        if theirs is not None and ours is not None:
            self._matched_moves(worse, theirs, better, ours)

    def _matched_moves(
        self, worse: _Arrivals, theirs: _Onward, better: _Arrivals, ours: _Onward
    ) -> tuple[_Arrivals, _Arrivals]:
        """Match the moves of each worse state. Return a sample of the pairs that this leads to."""
        move_count = int(theirs.counts.sum())
        comparisons = int((theirs.counts * ours.counts).sum())
        affordable = move_count * _MOST_COMPARISONS // max(1, comparisons)
        chosen = slice(None) if affordable >= move_count else sample(move_count, max(2, affordable))
        pair_of_move = np.arange(len(worse.costs)).repeat(theirs.counts)[chosen]
        moves = ranges(theirs.firsts, theirs.counts)[chosen]
        targets = theirs.arrivals.take(moves)

        # Try each of the better state's moves against each of the worse one's.
        choice_counts = ours.counts[pair_of_move]
        choices = ranges(ours.firsts[pair_of_move], choice_counts)
        tried = np.arange(len(moves)).repeat(choice_counts)
        matches = self._dominates(ours.arrivals.take(choices), targets.take(tried))
        answers = np.full(len(moves), _NO_ANSWER)
        answers[tried[matches]] = choices[matches]

        # To stay is one more choice for each better state, which is numbered after all the moves.
        can_stay = self._dominates(better.take(pair_of_move), targets)
        stays = can_stay & (answers == _NO_ANSWER)
        answers[stays] = len(ours.moves) + pair_of_move[stays]

        unmatched = np.flatnonzero(answers == _NO_ANSWER)[:1]
        if unmatched.size:
            pair = pair_of_move[unmatched]
            move = self._builder.move_names[theirs.moves[moves[unmatched[0]]]]
            target = targets.take(unmatched)
            raise self._unmatched_error(worse.take(pair), better.take(pair), move, target)

        going_on = np.array(sample(len(moves), self.most_states), int)
        return targets.take(going_on), ours.arrivals.joined(better).take(answers[going_on])

    def _onward(self, states: _Arrivals) -> _Onward | None:
        """Return None if the moves function fails, as it may on states that the graph lacks."""
        positions = np.arange(len(states.costs))
        try:
            with np.errstate(all="ignore"):
                parts = list(self._expander.expand_any(states.numbers, positions))
        except GraphModelsError:
            return None
        sources = np.concatenate([part.sources for part in parts])
        counts = np.concatenate([part.counts for part in parts])
        keys = [
            np.concatenate(words) for words in zip(*(p.target_keys for p in parts), strict=True)
        ]
        costs = np.concatenate([np.broadcast_to(part.costs, part.moves.shape) for part in parts])
        arrivals = _Arrivals(
            self._expander.packing.unpack(keys), states.costs[sources].repeat(counts) + costs
        )
        back_in_order = sources.argsort()
        return _Onward(
            arrivals,
            moves=np.concatenate([part.moves for part in parts]),
            firsts=(counts.cumsum() - counts)[back_in_order],
            counts=counts[back_in_order],
        )

    def _dominates(self, one: _Arrivals, other: _Arrivals) -> Mask:
        is_as_near: Mask = self._graph._costs.at_most(one.costs, other.costs)
        return is_as_near & self._preferences.is_no_worse(one.numbers, other.numbers)

    def _unmatched_error(
        self, worse: _Arrivals, better: _Arrivals, move: str, target: _Arrivals
    ) -> ModelError:
        def text(state: _Arrivals) -> str:
            [cost] = state.costs
            label = label_of_first(self._axes, state.numbers)
            return f"{label} (at cost {cost_text(cost)})" if cost < np.inf else label

        return ModelError(
            f"prefer: it is untrue that {self._preferences.claim}. From {text(worse)}, the move "
            f"{move!r} leads to {text(target)}, but no single move from {text(better)} does as "
            "well. If the better state could wait or fill up first, make that a part of the move"
        )
