"""What growth notes about each state that it has found, to choose which to expand next.

A state's *arrival* is the cost of some route to it: one by which it was found, or the best one when
csgraph last measured the graph. Its *total* is its arrival plus a heuristic's estimate, if any.

Arrivals are not distances. A cheaper route to a state is never passed on to the states behind it.
They decide the order of growth, and no result rests on them. `correct` makes them the distances.
"""

from __future__ import annotations

import sys

import numpy as np

from graphmodels.arrays import Array, Floats, Mask, frozen, with_room
from graphmodels.modeling.frontier import NO_STATE, Dominance, Frontier
from graphmodels.modeling.preferences import Preferences

#: Of two states with equal totals, the one with the lower estimate goes first, since it is likely
#: to be nearer to a goal. To that end an estimate counts this share more.
_TIE_BREAK = 1e-9


def is_within(totals: Floats, bound: float) -> Mask:
    """A total of inf is within no bound, since no route leads on from such a state."""
    return totals <= min(bound, sys.float_info.max)


class FoundStates:
    """Arrays by id, which have room for more than `size` states."""

    def __init__(self, *, is_guided: bool, preferences: Preferences | None) -> None:
        self.is_guided = is_guided
        self.preferences = preferences
        self.size = 0
        self.is_expanded = np.zeros(0, bool)
        self.arrivals: Floats = np.zeros(0)
        #: These two are filled in only with a heuristic, and only with preferences.
        self.estimates: Floats = np.zeros(0)
        self.dominators = np.zeros(0, np.int32)

    def extend_to(self, size: int) -> None:
        new = slice(self.size, size)
        self.size = size
        self.is_expanded = with_room(self.is_expanded, size)
        self.arrivals = with_room(self.arrivals, size)
        self.arrivals[new] = np.inf
        if self.is_guided:
            self.estimates = with_room(self.estimates, size)
        if self.preferences:
            self.dominators = with_room(self.dominators, size)
            self.dominators[new] = NO_STATE

    def note_routes(self, ids: Array, source_arrivals: Floats, costs: Floats | float) -> None:
        """Note that these states have been found by moves of these costs."""
        # A sum that has overflowed must not look like no route.
        with np.errstate(over="ignore"):
            offered = np.minimum(source_arrivals + costs, sys.float_info.max)
        np.minimum.at(self.arrivals, ids, offered)

    def no_longer_dominated(self, ids: Array) -> Array:
        """Return those of the states that are now nearer than their dominators, and free them."""
        dominators = self.dominators[ids]
        is_free = (dominators != NO_STATE) & (self.arrivals[ids] < self.arrivals[dominators])
        freed: Array = np.unique(ids[is_free]) if is_free.any() else ids[:0]
        self.dominators[freed] = NO_STATE
        return freed

    def totals(self, ids: Array) -> Floats:
        """Return what a route through each state seems to cost at least."""
        if self.is_guided:
            return self.arrivals[ids] + self.estimates[ids]
        return self.arrivals[ids]

    def priorities(self, ids: Array) -> Floats:
        """Return a number for each state, such that the most promising has the lowest."""
        if self.is_guided:
            return self.arrivals[ids] + self.estimates[ids] * (1 + _TIE_BREAK)
        return self.arrivals[ids]

    def waiting(self, bound: float) -> Array:
        """Return the unexpanded states that seem undominated, and whose totals are in a bound."""
        return self._in_bound(np.flatnonzero(self._is_open(slice(self.size))), bound)

    def waiting_among(self, ids: Array, bound: float) -> Array:
        """Return the same, of these states only."""
        return self._in_bound(ids[self._is_open(ids)], bound)

    def _is_open(self, ids: Array | slice) -> Mask:
        is_open: Mask = ~self.is_expanded[ids]
        if self.preferences:
            is_open &= self.dominators[ids] == NO_STATE
        return is_open

    def _in_bound(self, ids: Array, bound: float) -> Array:
        inside: Array = ids[is_within(self.totals(ids), bound)]
        return inside

    def frontier(self, ends: tuple[Array, Array] | None = None) -> Frontier:
        ids = frozen(np.flatnonzero(~self.is_expanded[: self.size]).astype(np.int32))
        estimates = frozen(self.estimates[ids]) if self.is_guided else None
        dominance = None
        if self.preferences:
            dominance = Dominance(self.preferences, frozen(self.dominators[ids]))
        return Frontier(ids, estimates, dominance, ends)

    def correct(self, distances: Floats, undominated: Array) -> None:
        """Take over what a measurement has shown."""
        self.arrivals[: self.size] = distances
        if self.preferences:
            self.dominators[undominated] = NO_STATE
