"""Find, for many states at once, another state that dominates each. See `preferences`.

States that are equal on all but the preferred axes form a *group*, and only compete within it.
"""

from __future__ import annotations

import math

import numpy as np

from graphmodels.arrays import Array, Floats, Mask, with_room
from graphmodels.modeling.frontier import NO_STATE
from graphmodels.modeling.id_lists import IdLists
from graphmodels.modeling.numbering import Numbering
from graphmodels.modeling.preferences import Preferences
from graphmodels.modeling.reachable_numbering import ReachableNumbering

#: If there can be no more groups than this, a group's key is its number, and needs no looking up.
_FEW_GROUPS = 1 << 21
#: The score of a group that has no rival yet. States hold smaller numbers.
_WORST_SCORE = np.iinfo(np.int64).max


class Rivals:
    """The group and the scores of each state, and which states may dominate others.

    A state becomes such a *rival* by `admit`. On each preferred axis, the rival with the best score
    is its group's *champion*. Most dominated states are dominated by a champion, so the other
    rivals are seldom looked at.

    The methods take the states' `distances` on every call, since growth corrects them at times.
    """

    def __init__(self, numbering: Numbering, preferences: Preferences) -> None:
        self._numbering = numbering
        self._preferences = preferences
        self._groups = ReachableNumbering(preferences.other_axes(numbering.axes))
        self._possible_groups = math.prod(axis.size for axis in self._groups.axes.values())
        self._states_known = 0
        self._group_of = np.zeros(0, np.int64)
        self._axes = [_PreferredAxis() for _ in preferences.directions]
        self._rivals = IdLists()

    def note_new_states(self) -> None:
        """Work out the groups and scores of the states that the numbering has gained."""
        size = self._numbering.size
        new = slice(self._states_known, size)
        self._states_known = size
        numbers = self._numbering.numbers(np.arange(new.start, new.stop))
        self._group_of = with_room(self._group_of, size)
        if self._possible_groups <= _FEW_GROUPS:
            [self._group_of[new]] = self._groups.packing.pack(numbers)
            group_count = self._possible_groups
        else:
            self._group_of[new] = self._groups.add(numbers)
            group_count = self._groups.size
        self._rivals.make_room(group_count)
        for axis, scores in zip(self._axes, self._preferences.scores(numbers), strict=True):
            axis.make_room(state_count=size, group_count=group_count)
            axis.scores[new] = scores

    def dominating_champions(self, ids: Array, distances: Floats) -> Array:
        """Return for each state a champion that dominates it, or NO_STATE."""
        groups = self._group_of[ids]
        dominators = np.full(len(ids), NO_STATE)
        for axis in self._axes:
            champions = axis.champions[groups]
            dominates = self._dominates(champions, ids, distances) & (champions != NO_STATE)
            dominators = np.where(dominates, champions, dominators)
        return dominators

    def dominating_rivals(self, ids: Array, distances: Floats) -> Array:
        """Return for each state any rival that dominates it, or NO_STATE."""
        dominators = np.full(len(ids), NO_STATE)
        for positions, rivals in self._rivals.pairs(self._group_of[ids]):
            dominates = self._dominates(rivals, ids[positions], distances)
            dominators[positions[dominates]] = rivals[dominates]
        return dominators

    def admit(self, ids: Array, distances: Floats) -> Array:
        """Make rivals of these states, but for those that are dominated. Return the dominators.

        A dominator is an earlier rival, or one of those that are admitted now. With several
        preferred axes, a dominated state may slip through, which only costs time.
        """
        groups = self._group_of[ids]
        beats_earlier_rivals = np.zeros(len(ids), bool)
        is_champion = np.zeros(len(ids), bool)
        for axis in self._axes:
            beats_earlier_rivals |= axis.challenge(ids, groups)
            is_champion |= axis.champions[groups] == ids
        dominators = np.where(is_champion, NO_STATE, self.dominating_champions(ids, distances))

        is_open = (dominators == NO_STATE) & ~is_champion
        if is_open.any():
            is_doubtful = is_open & ~beats_earlier_rivals
            dominators[is_doubtful] = self.dominating_rivals(ids[is_doubtful], distances)
            is_open &= dominators == NO_STATE
            dominators[is_open] = self._dominators_among(ids[is_open], distances)
        is_admitted = dominators == NO_STATE
        self._rivals.append(groups[is_admitted], ids[is_admitted])
        return dominators

    def _dominators_among(self, ids: Array, distances: Floats) -> Array:
        """Compare each state with the best before it in its group, on each preferred axis.

        Nothing before such a record holder dominates it, so it is sure to be admitted.
        """
        # Sorted in this way, a state can be dominated only by an earlier one of its group.
        scores = [axis.scores[ids] for axis in self._axes]
        order = np.lexsort([*scores, distances[ids], self._group_of[ids]])
        ids = ids[order]
        dominators = np.full(len(ids), NO_STATE)
        for axis in self._axes:
            holders = ids[_record_holders(self._group_of[ids], axis.scores[ids])]
            dominates = self._dominates(holders, ids, distances)
            dominators[order[dominates]] = holders[dominates]
        return dominators

    def _dominates(self, rivals: Array, ids: Array, distances: Floats) -> Mask:
        """Compare states with rivals from their own groups, entry by entry."""
        dominates: Mask = (distances[rivals] <= distances[ids]) & (rivals != ids)
        for axis in self._axes:
            dominates &= axis.scores[rivals] <= axis.scores[ids]
        return dominates


class _PreferredAxis:
    """The score of each state on one axis, and the champion of each group with its score."""

    def __init__(self) -> None:
        self.scores = np.zeros(0, np.int64)
        self.champions = np.zeros(0, np.int64)
        self._best_scores = np.zeros(0, np.int64)

    def make_room(self, *, state_count: int, group_count: int) -> None:
        self.scores = with_room(self.scores, state_count)
        if group_count > len(self.champions):
            extra = (0, max(group_count, 2 * len(self.champions)) - len(self.champions))
            self.champions = np.pad(self.champions, extra, constant_values=NO_STATE)
            self._best_scores = np.pad(self._best_scores, extra, constant_values=_WORST_SCORE)

    def challenge(self, ids: Array, groups: Array) -> Mask:
        """Say which states beat their champions, and make the best of those the new ones."""
        scores = self.scores[ids]
        beats_champion: Mask = scores < self._best_scores[groups]
        np.minimum.at(self._best_scores, groups, scores)
        wins = beats_champion & (scores == self._best_scores[groups])
        self.champions[groups[wins]] = ids[wins]
        return beats_champion


def is_undominated(
    numbering: Numbering, preferences: Preferences, ids: Array, distances: Floats
) -> Mask:
    """Say of each of these states whether none of the others dominates it."""
    rivals = Rivals(numbering, preferences)
    rivals.note_new_states()
    is_admitted: Mask = rivals.admit(ids, distances) == NO_STATE
    if len(preferences.directions) == 1:
        return is_admitted  # no dominated state slips through
    is_admitted[is_admitted] = rivals.dominating_rivals(ids[is_admitted], distances) == NO_STATE
    return is_admitted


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
