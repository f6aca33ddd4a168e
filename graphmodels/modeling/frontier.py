"""What a partial graph can prove, and what it cannot.

A partial graph holds some states whose moves were never asked for. They are its *frontier*. A route
that the graph lacks must leave it through one of them, so it costs at least that state's distance.

Growth, the certificate and every question about a partial graph apply this rule through the class
below. In a whole graph the frontier is empty, and everything is proven.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from graphmodels.arrays import Array, Floats, Mask, frozen
from graphmodels.errors import GraphModelsError
from graphmodels.modeling.costs import CostRules


@dataclass(frozen=True, eq=False)
class Frontier:
    """The states that were found but not expanded. `ids` is ascending.

    Where a method takes `distances`, they are the least costs from the starts to all states, as
    measured in the partial graph.
    """

    ids: Array

    def __len__(self) -> int:
        return len(self.ids)

    def __contains__(self, state_id: int) -> bool:
        return state_id in self.ids

    def includes(self, ids: Array) -> Mask:
        """Say of each state whether it was left unexpanded."""
        return np.isin(ids, self.ids)

    def horizon(self, distances: Floats) -> float:
        """Return the least that a route which the graph lacks can cost."""
        return float(distances[self.ids].min(initial=np.inf))

    def is_proven(self, distances: Floats) -> Mask:
        """Say which of the distances no missing route could lower."""
        return distances <= self.horizon(distances)

    def could_beat(self, cost: float, distances: Floats, rules: CostRules) -> Array:
        """Return the states through which a missing route could be cheaper than `cost`."""
        too_near: Array = self.ids[rules.exceeds(cost, distances[self.ids])]
        return too_near

    def could_match(self, cost: float, distances: Floats, rules: CostRules) -> Array:
        """Return the states through which a missing route could cost `cost`, or less."""
        near_enough: Array = self.ids[rules.at_most(distances[self.ids], cost)]
        return near_enough

    def require_empty(self, question: str) -> None:
        """Refuse a question if the graph is partial. `question` ends the error's sentence."""
        if len(self.ids):
            raise GraphModelsError(
                f"the graph is partial, and its missing part could change {question}: "
                "build it without until_goal"
            )


#: The frontier of a whole graph.
NO_FRONTIER = Frontier(frozen(np.zeros(0, np.int32)))
