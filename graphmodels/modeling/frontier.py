"""What a partial graph can prove, and what it cannot.

A partial graph holds some states whose moves were never asked for. They are its *frontier*. A route
that the graph lacks must leave it through one of them. The graph proves its best route if each of
them has one of three reasons to wait:

1. It is too far: its distance is at least the best goal's.
2. It is too far by a heuristic: its distance plus its estimate is. This assumes that no estimate
   is too high.
3. It is dominated: an expanded state is at least as near, and no worse. This assumes that the
   model's preferences are true. See `preferences`.

Growth, the certificate and every question about a partial graph apply this rule through the class
below. In a whole graph the frontier is empty, and everything is proven.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats, Mask, frozen
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.costs import CostRules
from graphmodels.modeling.numbering import Numbering
from graphmodels.modeling.preferences import Preferences

#: Stands where a state has no dominator.
NO_STATE = -1


class Dominance(NamedTuple):
    """The model's preferences, and for each state of a frontier its dominator, or NO_STATE."""

    preferences: Preferences
    dominators: Array


@dataclass(frozen=True, eq=False)
class Frontier:
    """The states that were found but not expanded. `ids` is ascending.

    Where a method takes `distances`, they are the least costs from the starts to all states, as
    measured in the partial graph.
    """

    ids: Array
    #: What a heuristic says of each of them, if growth had one.
    estimates: Floats | None = None
    dominance: Dominance | None = None
    #: The graph's very arrays of starts and goals, for which those two were worked out.
    ends: tuple[Array, Array] | None = None

    def __len__(self) -> int:
        return len(self.ids)

    def __contains__(self, state_id: int) -> bool:
        return state_id in self.ids

    def includes(self, ids: Array) -> Mask:
        """Say of each state whether it was left unexpanded."""
        return np.isin(ids, self.ids)

    def for_ends(self, starts: Array, goals: Array) -> Frontier:
        """Return the frontier as it stands in a graph with these ends.

        A heuristic estimates the cost to certain goals, and a preference is true of certain routes.
        So a graph that is given other ends keeps only the first reason, which assumes nothing.
        """
        if self.estimates is None and self.dominance is None:
            return self
        has_same_ends = self.ends is not None and self.ends[0] is starts and self.ends[1] is goals
        return self if has_same_ends else Frontier(self.ids)

    def for_other_goal(self, selector: object, ends: tuple[Array, Array]) -> Frontier:
        """Keep the dominators for a goal such as ``{"node": 7}``, which ignores the preferences."""
        if self.dominance is None or not self.dominance.preferences.are_ignored_by(selector):
            return self
        return Frontier(self.ids, dominance=self.dominance, ends=ends)

    # Routes that the graph lacks

    def horizon(self, distances: Floats) -> float:
        """Return the least that a path which the graph lacks can cost, wherever it leads."""
        return float(distances[self.ids].min(initial=np.inf))

    def could_beat(self, cost: float, distances: Floats, rules: CostRules) -> Array:
        """Return the states through which a missing route could be cheaper than `cost`."""
        too_near: Array = self.ids[rules.exceeds(cost, self._least_totals(distances))]
        return too_near

    def could_match(self, cost: float, distances: Floats, rules: CostRules) -> Array:
        """Return the states through which a missing route could cost `cost`, or less."""
        totals = self._least_totals(distances)
        near_enough: Array = self.ids[rules.at_most(totals, cost) & np.isfinite(totals)]
        return near_enough

    def with_infinite_totals(self, distances: Floats) -> Array:
        """Return the states whose totals are inf, though no heuristic has said so."""
        is_infinite = np.isinf(self._least_totals(distances))
        if self.estimates is not None:
            is_infinite &= np.isfinite(self.estimates)
        ids: Array = self.ids[is_infinite]
        return ids

    def _least_totals(self, distances: Floats) -> Floats:
        """Return the least that a route from a start to a goal can cost, through each state."""
        if self.estimates is None:
            return distances[self.ids]
        return distances[self.ids] + self.estimates

    def undominated(self, distances: Floats, rules: CostRules) -> Frontier:
        """Return the part of the frontier that matters to the least cost of reaching a place.

        A route through a dominated state is no better than one through its dominator. It may be as
        good, so questions about several routes must ask the whole frontier.
        """
        if self.dominance is None:
            return self
        dominators = self.dominance.dominators
        dominator_is_as_near = rules.at_most(distances[dominators], distances[self.ids])
        matters = ~((dominators != NO_STATE) & dominator_is_as_near)
        estimates = None if self.estimates is None else self.estimates[matters]
        return Frontier(self.ids[matters], estimates)

    def with_false_dominators(self, numbering: Numbering) -> Array:
        """Return the states whose dominators are unexpanded or worse, and so prove nothing."""
        if self.dominance is None:
            return self.ids[:0]
        preferences, dominators = self.dominance
        has_dominator = dominators != NO_STATE
        ids: Array = self.ids[has_dominator]
        dominators = dominators[has_dominator]
        is_no_worse = preferences.is_no_worse(numbering.numbers(dominators), numbering.numbers(ids))
        return ids[~is_no_worse | self.includes(dominators)]

    def assumptions(self, cost: float, distances: Floats, rules: CostRules) -> tuple[str, ...]:
        """Say what must be taken on the user's word, to prove that no route beats `cost`."""
        too_near = Frontier(self.ids).could_beat(cost, distances, rules)
        is_undominated = self.undominated(distances, rules).includes(too_near)
        sentences = []
        if is_undominated.any():
            sentences.append("the heuristic never overestimates")
        if self.dominance is not None and not is_undominated.all():
            sentences.append(self.dominance.preferences.claim)
        return tuple(sentences)

    def require_empty(self, question: str) -> None:
        """Refuse a question if the graph is partial. `question` ends the error's sentence."""
        if len(self.ids):
            raise GraphModelsError(
                f"the graph is partial, and its missing part could change {question}: "
                "build it with reachable=True, and without until_goal=, heuristic=, prefer= and "
                "limit="
            )


#: The frontier of a whole graph.
NO_FRONTIER = Frontier(frozen(np.zeros(0, np.int32)))
