"""What a move may cost, and how a graph's costs are compared and shown.

The libraries add costs in float64. Sums of whole numbers below 2**53 are exact there, so they are
compared exactly. Sums of fractions are rounded, so they are compared with a small tolerance.
"""

from __future__ import annotations

import math
import sys
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from graphmodels.arrays import Floats, Mask
from graphmodels.errors import GraphModelsError
from graphmodels.limits import EXACT
from graphmodels.modeling.edges import EdgeBatch

#: Sums of fractional costs that differ by less than this share of their size count as equal.
TOLERANCE = 1e-11


def is_sound(cost: Any, *, whole: bool) -> Any:
    """Say whether a move may have this cost. Given an array, say it of each entry.

    A cost is finite and not negative. One that was given as a `whole` number must also be below
    2**53, since float64 would round a larger one without a word.
    """
    ceiling = EXACT if whole else math.inf
    return (cost >= 0) & (cost < ceiling)


def is_sound_or_wall(cost: Any) -> Any:
    """Say the same of the cost of a cell, where inf stands for a wall."""
    return is_sound(cost, whole=False) | (cost == math.inf)


def as_limit(limit: object) -> float:
    """Return the cost at which a user wants a search to stop. None stands for inf."""
    if limit is None:
        return math.inf
    if isinstance(limit, int) and limit > sys.float_info.max:
        return math.inf
    is_no_cost = isinstance(limit, bool | np.timedelta64)  # both count as Real
    if is_no_cost or not isinstance(limit, Real) or not float(limit) >= 0:
        raise GraphModelsError(f"limit is a cost of 0 or more, or None, not {limit!r:.60}")
    return float(limit)


@dataclass(frozen=True)
class CostRules:
    """The arithmetic of one graph's costs. The comparisons take numbers or arrays."""

    #: Whether every cost was given as a whole number.
    whole: bool

    def at_most(self, cost: Any, bound: Any) -> Any:
        """Say whether ``cost <= bound``, allowing for rounding."""
        return cost <= self.highest_equal(bound)

    def exceeds(self, cost: Any, bound: Any) -> Any:
        """Say whether ``cost > bound``, by more than rounding explains."""
        return cost > self.highest_equal(bound)

    def equal(self, one: float, other: float) -> bool:
        return bool(self.at_most(one, other) and self.at_most(other, one))

    def highest_equal(self, cost: Any) -> Any:
        """Return the highest value that still counts as equal to `cost`."""
        return cost if self.whole else cost * (1 + TOLERANCE)

    def is_tight(self, edges: EdgeBatch, distances: Floats) -> Mask:
        """Say which edges are a cheapest way into their targets."""
        offered = distances[edges.sources] + edges.weights
        tight: Mask = self.at_most(offered, distances[edges.targets])
        return tight

    def is_on_best(self, distances: Floats, to_goal: Floats, best: Floats | float) -> Mask:
        """Say which states lie on a route of the `best` cost, by the costs to and from them."""
        through = distances + to_goal
        on_best: Mask = np.isfinite(through) & self.at_most(through, best)
        return on_best

    def plain(self, cost: float) -> int | float:
        """Return a finite cost as a plain Python number: an int if all costs are whole."""
        return int(cost) if self.whole else float(cost)

    def plain_list(self, costs: Floats) -> list[int | float]:
        """Return the same for each of an array of costs."""
        typed = costs.astype(np.int64) if self.whole else costs
        numbers: list[int | float] = typed.tolist()
        return numbers
