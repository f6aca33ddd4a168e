"""Many lists of ids in one array, to which whole arrays of ids are appended at once."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Array, ranges, with_room

#: How many items are listed at once, so that long lists do not fill the memory.
_ITEMS_IN_A_BATCH = 1 << 20


class ListedItems(NamedTuple):
    """Each item of some lists, beside the position at which its list was asked for."""

    positions: Array
    items: Array


class IdLists:
    """The lists are numbered from 0. One that outgrows its place moves to a larger one."""

    def __init__(self) -> None:
        self._firsts = np.zeros(0, np.int64)
        self._lengths = np.zeros(0, np.int64)
        self._capacities = np.zeros(0, np.int64)
        self._items = np.zeros(0, np.int64)
        self._items_in_use = 0
        #: Lists and items that wait to be appended. Some callers never read, and so pay nothing.
        self._pending: list[tuple[Array, Array]] = []

    def make_room(self, list_count: int) -> None:
        self._firsts = with_room(self._firsts, list_count)
        self._lengths = with_room(self._lengths, list_count)
        self._capacities = with_room(self._capacities, list_count)

    def append(self, lists: Array, items: Array) -> None:
        """Append each item to its list."""
        self._pending.append((lists, items))

    def pairs(self, lists: Array) -> Iterator[ListedItems]:
        """Yield all items of these lists, in batches."""
        if not len(lists):
            return
        if self._pending:
            self._store_pending()
        lengths = self._lengths[lists]
        lists_in_a_batch = max(1, _ITEMS_IN_A_BATCH // max(1, int(lengths.max())))
        for first in range(0, len(lists), lists_in_a_batch):
            positions = np.arange(first, min(first + lists_in_a_batch, len(lists)))
            entries = ranges(self._firsts[lists[positions]], lengths[positions])
            yield ListedItems(positions.repeat(lengths[positions]), self._items[entries])

    def _store_pending(self) -> None:
        lists, items = map(np.concatenate, zip(*self._pending, strict=True))
        self._pending.clear()
        distinct, gains = np.unique(lists, return_counts=True)
        old_lengths = self._lengths[distinct]
        new_lengths = old_lengths + gains
        is_too_long = new_lengths > self._capacities[distinct]
        self._move(distinct[is_too_long], capacities=2 * new_lengths[is_too_long])
        self._items[ranges(self._firsts[distinct] + old_lengths, gains)] = items[lists.argsort()]
        self._lengths[distinct] = new_lengths

    def _move(self, lists: Array, capacities: Array) -> None:
        """Move some lists to new places at the end of the array."""
        new_firsts = self._items_in_use + capacities.cumsum() - capacities
        self._items_in_use += int(capacities.sum())
        self._items = with_room(self._items, self._items_in_use)
        lengths = self._lengths[lists]
        self._items[ranges(new_firsts, lengths)] = self._items[ranges(self._firsts[lists], lengths)]
        self._firsts[lists] = new_firsts
        self._capacities[lists] = capacities
