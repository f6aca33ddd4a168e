"""Weights that suit the form of a network: they make routes compete, or waste a search's time.

Independent draws from a wide range do neither.
"""

from __future__ import annotations

import numpy as np

from graphmodels.arrays import Array
from graphmodels.generating.fields.edge_forms import NetworkForm
from graphmodels.generating.randomness import RandomChoices

#: A ladder's long edges weigh this much more than the least weight, or one more than that.
_LONG_EDGE_SURCHARGE = 9
#: The most by which one node is higher than the one before it, in one network.
_HIGHEST_STEPS = (1, 1, 2, 3)
#: What share of the edges of one network just miss a tie.
_SHARES_NOT_TIED = (0, 0.15, 0.15, 0.4)
_EXTREME_SHARE_NOT_TIED = 0.15
#: Where routes trade edges for cost, each weight is multiplied by at most this.
_MAX_TRADING_FACTOR = 3
#: How likely the tied weights of a small network are to be as high as their range allows.
_HIGH_TIES_CHANCE = 0.15


class FittedWeights(RandomChoices):
    """Gives each edge of one network a weight from `low` to `high`. Its nodes count from 0."""

    def __init__(self, rng: np.random.Generator, ends: Array, *, low: int, high: int) -> None:
        super().__init__(rng)
        self._sources, self._targets = ends.T
        self._low = low
        self._high = high

    def for_form(self, form: NetworkForm, *, hub: int, extreme: bool) -> Array:
        """Return weights that slow a search on a ladder or a hub, or else make routes compete."""
        if form == NetworkForm.LADDER:
            return self._for_ladder()
        if form == NetworkForm.HUB:
            return self._for_hub(hub)
        if extreme or self.coin_flip():
            return self._tied(extreme=extreme)
        return self._trading()

    def _tied(self, *, extreme: bool) -> Array:
        """Return weights with which routes of different lengths cost the same.

        The nodes stand at rising heights, and an edge weighs the difference between its ends. So
        all routes that only go up cost the same. A few edges weigh one more than that.
        """
        n_nodes = max(self._sources.max(initial=0), self._targets.max(initial=0)) + 1
        steps = self.rng.integers(1, self.pick(_HIGHEST_STEPS), size=n_nodes, endpoint=True)
        heights = steps.cumsum()
        differences = abs(heights[self._targets] - heights[self._sources])

        unit = max(self._low, 1)
        if extreme or self.chance(_HIGH_TIES_CHANCE):
            unit = max(unit, (self._high - 1) // differences.max(initial=1))
        share_not_tied = _EXTREME_SHARE_NOT_TIED if extreme else self.pick(_SHARES_NOT_TIED)
        misses_tie = self.rng.random(len(differences)) < share_not_tied
        units = np.minimum(differences, self._high // unit)  # so that the product cannot overflow
        return self._within_range(units * unit + misses_tie)

    def _trading(self) -> Array:
        """Return weights with which a route of fewer edges tends to cost more.

        A limit on the edges, or a discount for some, then changes which route is best.
        """
        jumps = np.maximum(1, abs(self._targets - self._sources))
        factors = self.rng.integers(1, _MAX_TRADING_FACTOR, size=len(jumps), endpoint=True)
        return self._within_range(max(0, self._low - 1) + jumps**2 * factors)

    def _for_ladder(self) -> Array:
        """Return weights with which a route of more edges is cheaper.

        A search from a plain queue then relaxes each node again and again.
        """
        is_short = abs(self._targets - self._sources) == 1
        heavy = self._low + _LONG_EDGE_SURCHARGE + self.rng.integers(2, size=len(is_short))
        return self._within_range(np.where(is_short, self._low, heavy))

    def _for_hub(self, hub: int) -> Array:
        """Return weights with which each edge into the hub gives it a lower cost than the last.

        The chain before the hub is cheap. The edges after it are expensive, so that a search
        cannot stop at its goal before it has met the hub at all those costs.
        """
        weights = np.where(self._targets < hub, self._low, self._high)
        entering = np.flatnonzero((self._targets == hub) & (self._sources < hub))
        entering = entering[self._sources[entering].argsort(kind="stable")]
        later_entries = np.arange(len(entering))[::-1]
        steps_to_hub = hub - self._sources[entering]
        weights[entering] = steps_to_hub * self._low + later_entries
        return self._within_range(weights)

    def _within_range(self, weights: Array) -> Array:
        return weights.clip(self._low, self._high)
