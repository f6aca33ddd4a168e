"""Find, for many states at once, another state that dominates each. See `preferences`.

States that are equal on all but the preferred axes form a *group*, and only compete within it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats, Mask, ranges, with_room
from graphmodels.modeling.frontier import NO_STATE
from graphmodels.modeling.numbering import Numbering
from graphmodels.modeling.preferences import Preferences
from graphmodels.modeling.reachable_numbering import ReachableNumbering

#: How many pairs of states are compared at once, so that a large group does not fill the memory.
_PAIRS_IN_A_BATCH = 1 << 20


class Rivals:
    """The group and the scores of each state, and which states may dominate others.

    A state becomes such a *rival* by `admit`. The methods take the states' `distances` on every
    call, because growth corrects them from time to time.
    """

    def __init__(self, numbering: Numbering, preferences: Preferences) -> None:
        self._numbering = numbering
        self._preferences = preferences
        self._groups = ReachableNumbering(preferences.other_axes(numbering.axes))
        self._states_known = 0
        self._group_of = np.zeros(0, np.int32)
        self._scores = [np.zeros(0, np.int64) for _ in preferences.directions]
        self._rivals = _Lists()

    def note_new_states(self) -> None:
        """Work out the groups and scores of the states that the numbering has gained."""
        size = self._numbering.size
        new = slice(self._states_known, size)
        self._states_known = size
        numbers = self._numbering.numbers(np.arange(new.start, new.stop))
        self._group_of = with_room(self._group_of, size)
        self._group_of[new] = self._groups.add(numbers)
        self._rivals.make_room(self._groups.size)
        for index, scores in enumerate(self._preferences.scores(numbers)):
            self._scores[index] = with_room(self._scores[index], size)
            self._scores[index][new] = scores

    def newest_dominators(self, ids: Array, distances: Floats) -> Array:
        """Try only the newest rival of each state, which is quick, and finds most dominators."""
        newest = self._rivals.last(self._group_of[ids])
        dominates = (newest != NO_STATE) & self._dominates(newest, ids, distances)
        return np.where(dominates, newest, NO_STATE)

    def dominators(self, ids: Array, distances: Floats) -> Array:
        """Return for each state another that dominates it, among the rivals, or NO_STATE."""
        dominators = np.full(len(ids), NO_STATE)
        for positions, rivals in self._rivals.pairs(self._group_of[ids]):
            candidates = ids[positions]
            dominates = self._dominates(rivals, candidates, distances) & (rivals != candidates)
            dominators[positions[dominates]] = rivals[dominates]
        return dominators

    def admit(self, ids: Array, distances: Floats) -> Array:
        """Make rivals of these states, but for those that are dominated. Return the dominators.

        A dominator is an earlier rival, or one of those that are admitted now. With several
        preferred axes, a dominated state may slip through, which only costs time.
        """
        dominators = self.dominators(ids, distances)
        open_positions = np.flatnonzero(dominators == NO_STATE)
        open_ids = ids[open_positions]
        # Sorted in this way, a state can be dominated only by an earlier one of its group.
        own_scores = [scores[open_ids] for scores in self._scores]
        order = np.lexsort([*own_scores, distances[open_ids], self._group_of[open_ids]])
        in_order = open_ids[order]
        among_themselves = self._dominators_among(in_order, distances)
        dominators[open_positions[order]] = among_themselves
        admitted = in_order[among_themselves == NO_STATE]
        self._rivals.append(self._group_of[admitted], admitted)
        return dominators

    def _dominators_among(self, ids: Array, distances: Floats) -> Array:
        """Compare each state with the best before it in its group, on each preferred axis.

        Nothing before such a record holder dominates it, so it is sure to be admitted.
        """
        dominators = np.full(len(ids), NO_STATE)
        groups = self._group_of[ids]
        if (groups[1:] != groups[:-1]).all():
            return dominators
        for scores in self._scores:
            holders = ids[_record_holders(groups, scores[ids])]
            dominates = self._dominates(holders, ids, distances) & (holders != ids)
            dominators[dominates] = holders[dominates]
        return dominators

    def _dominates(self, rivals: Array, ids: Array, distances: Floats) -> Mask:
        """Compare states with rivals from their own groups, entry by entry."""
        dominates: Mask = distances[rivals] <= distances[ids]
        for scores in self._scores:
            dominates &= scores[rivals] <= scores[ids]
        return dominates


def is_undominated(
    numbering: Numbering, preferences: Preferences, ids: Array, distances: Floats
) -> Mask:
    """Say of each of these states whether none of the others dominates it."""
    rivals = Rivals(numbering, preferences)
    rivals.note_new_states()
    rivals.admit(ids, distances)
    return np.asarray(rivals.dominators(ids, distances) == NO_STATE)


def _record_holders(groups: Array, scores: Array) -> Array:
    """Return for each position that of the first lowest score so far in its group.

    `groups` is ascending.
    """
    # Rank the positions so that a later group beats all earlier ones, and else a lower score wins.
    by_rank = np.lexsort((scores, -groups))
    ranks = np.empty_like(by_rank)
    ranks[by_rank] = np.arange(len(by_rank))
    holders: Array = by_rank[np.minimum.accumulate(ranks)]
    return holders


class _Pairs(NamedTuple):
    """Each item of some lists, beside the position at which its list was asked for."""

    positions: Array
    items: Array


class _Lists:
    """Many lists of ids in one array. A list that outgrows its place moves to a larger one."""

    def __init__(self) -> None:
        self._firsts = np.zeros(0, np.int64)
        self._lengths = np.zeros(0, np.int64)
        self._capacities = np.zeros(0, np.int64)
        self._items = np.zeros(1, np.int64)
        self._items_in_use = 0

    def make_room(self, list_count: int) -> None:
        self._firsts = with_room(self._firsts, list_count)
        self._lengths = with_room(self._lengths, list_count)
        self._capacities = with_room(self._capacities, list_count)

    def last(self, lists: Array) -> Array:
        """Return the last item of each of these lists, or NO_STATE for an empty one."""
        lengths = self._lengths[lists]
        return np.where(lengths > 0, self._items[self._firsts[lists] + lengths - 1], NO_STATE)

    def pairs(self, lists: Array) -> Iterator[_Pairs]:
        """Yield all items of these lists, in batches."""
        lengths = self._lengths[lists]
        longest = int(lengths.max(initial=0))
        if not longest:
            return
        lists_in_a_batch = max(1, _PAIRS_IN_A_BATCH // longest)
        for first in range(0, len(lists), lists_in_a_batch):
            positions = np.arange(first, min(first + lists_in_a_batch, len(lists)))
            entries = ranges(self._firsts[lists[positions]], lengths[positions])
            yield _Pairs(positions.repeat(lengths[positions]), self._items[entries])

    def append(self, lists: Array, items: Array) -> None:
        """Append each item to its list. `lists` is ascending."""
        opens_run = np.ones(len(lists) + 1, bool)
        opens_run[1:-1] = lists[1:] != lists[:-1]
        run_bounds = np.flatnonzero(opens_run)
        distinct = lists[run_bounds[:-1]]
        gains = run_bounds[1:] - run_bounds[:-1]

        old_lengths = self._lengths[distinct]
        new_lengths = old_lengths + gains
        is_too_long = new_lengths > self._capacities[distinct]
        self._move(distinct[is_too_long], capacities=2 * new_lengths[is_too_long])
        self._items[ranges(self._firsts[distinct] + old_lengths, gains)] = items
        self._lengths[distinct] = new_lengths

    def _move(self, lists: Array, capacities: Array) -> None:
        """Move some lists to new places at the end of the array."""
        new_firsts = self._items_in_use + capacities.cumsum() - capacities
        self._items_in_use += int(capacities.sum())
        self._items = with_room(self._items, self._items_in_use)
        lengths = self._lengths[lists]
        if lengths.any():
            old_entries = ranges(self._firsts[lists], lengths)
            self._items[ranges(new_firsts, lengths)] = self._items[old_entries]
        self._firsts[lists] = new_firsts
        self._capacities[lists] = capacities
