"""States as whole-number keys, and a hash table that gives each key an id.

A state's *key* holds its numbers in mixed radix. It takes as many int64 *words* as the axes need,
which is nearly always one. Many keys are passed as a list with one array for each word.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from graphmodels.arrays import Array, frozen
from graphmodels.modeling.axes import Axes

_WORD_LIMIT = 2**63
_WORD_BITS = 64
_HALF_WORD_BITS = 32
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, which scatters near keys

_FIRST_CAPACITY = 64  # keys
_LARGE_TABLE = 2**22  # keys, from which a table grows in smaller steps to save memory
_SMALL_TABLE = 2**19  # keys, up to which a table is kept emptier to save rounds
_FEW_KEYS = 24  # which probe faster one by one than in a round
_REHASH_BATCH = 1 << 16  # keys
_EMPTY = -1  # a slot that holds no id


class KeyPacking:
    """Turns the numbers that states hold on some axes into keys, and back."""

    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        #: For each word, the stride of each axis in it. The last axis has stride 1 in the first.
        self.words: list[dict[str, int]] = [{}]
        stride = 1
        for name, axis in reversed(axes.items()):
            size = axis._span.stop - axis._span.start
            word_is_full = stride * size >= _WORD_LIMIT
            if word_is_full and self.words[-1]:
                self.words.append({})
                stride = 1
            self.words[-1][name] = stride
            stride *= size

    def pack(self, numbers: Mapping[str, Array]) -> list[Any]:
        """Return the keys. Each word has the shape that its own axes' numbers broadcast to."""
        keys = []
        for strides in self.words:
            word: Any = 0
            for name, stride in strides.items():
                word = word + (numbers[name] - self.axes[name]._span.start) * stride
            keys.append(word)
        return keys

    def pack_flat(self, numbers: Mapping[str, Array]) -> tuple[list[Array], tuple[int, ...]]:
        """Return the keys as flat arrays, and the shape that all the numbers broadcast to."""
        words = np.broadcast_arrays(*self.pack(numbers))
        flat_words = [np.array(word, np.int64).ravel() for word in words]
        return flat_words, words[0].shape

    def moved(
        self, keys: list[Array], before: Mapping[str, Array], changed: Mapping[str, Array]
    ) -> list[Any]:
        """Return the keys after a move has changed some axes. That is quicker than `pack`."""
        moved_keys = []
        for strides, word in zip(self.words, keys, strict=True):
            for name in strides.keys() & changed.keys():
                shift = changed[name] - before[name]
                if strides[name] != 1:
                    shift = shift * strides[name]
                word = word + shift
            moved_keys.append(word)
        return moved_keys

    def unpack(self, keys: Sequence[Array]) -> dict[str, Array]:
        numbers = {}
        for strides, remainder in zip(self.words, keys, strict=True):
            for name, stride in reversed(strides.items()):
                index = remainder // stride
                remainder = remainder - index * stride
                numbers[name] = index + self.axes[name]._span.start
        return {name: frozen(np.asarray(numbers[name])) for name in self.axes}


class KeyTable:
    """Gives ids to keys, from 0 up.

    It is a hash table with linear probing, in which a whole batch of keys probes at once. In each
    round every key looks at one slot. A key is done if it finds itself there, or finds the slot
    empty. The others go on to the next slot. The table is at most half full, so there are few
    rounds.
    """

    def __init__(self, words: int) -> None:
        self.size = 0
        #: The key of each id, with a row for each word, and room for more.
        self._keys = np.zeros((words, _FIRST_CAPACITY), np.int64)
        #: The id in each slot. The number of slots is a power of 2.
        self._slots = np.full(2 * _FIRST_CAPACITY, _EMPTY, np.int32)

    @property
    def keys(self) -> Array:
        """All keys in the order of their ids, with a row for each word."""
        return self._keys[:, : self.size]

    def keys_of(self, ids: Array) -> list[Array]:
        return [word[ids] for word in self._keys]

    def find(self, keys: Sequence[Array]) -> Array:
        """Return the id of each key, or -1."""
        return self._probe(keys, adding=False)

    def add(self, keys: Sequence[Array]) -> Array:
        """Return the id of each key. New ones get the next ids."""
        self._make_room(self.size + len(keys[0]))
        return self._probe(keys, adding=True)

    def restore(self, keys: Array) -> bool:
        """Number stored keys in their order. Say whether they all differ."""
        self._keys = np.ascontiguousarray(keys)
        self.size = keys.shape[1]
        self._rehash(slot_count=2 << self.size.bit_length())
        return np.array_equal(self.find(list(self._keys)), np.arange(self.size))

    def _make_room(self, size: int) -> None:
        words, capacity = self._keys.shape
        if size > capacity:
            grown = np.empty((words, 2 * size), np.int64)  # pages cost nothing until they are used
            grown[:, : self.size] = self.keys
            self._keys = grown
        fewest_slots_for_each_key = 4 if size < _SMALL_TABLE else 2
        if fewest_slots_for_each_key * size > len(self._slots):
            room_to_grow = 2 if size < _LARGE_TABLE else 1
            next_power_of_two = 1 << size.bit_length()
            self._rehash(slot_count=room_to_grow * fewest_slots_for_each_key * next_power_of_two)

    def _home_slots(self, keys: Sequence[Array]) -> Array:
        """Return the slot at which each key begins to probe: the top bits of its hash."""
        mixed = keys[0].view(np.uint64) * _MIXER
        for word in keys[1:]:
            mixed = (mixed ^ (mixed >> _HALF_WORD_BITS) ^ word.view(np.uint64)) * _MIXER
        mixed = (mixed ^ (mixed >> _HALF_WORD_BITS)) * _MIXER
        slot_bits = len(self._slots).bit_length() - 1
        slots: Array = (mixed >> (_WORD_BITS - slot_bits)).view(np.int64)
        return slots

    def _next_slots(self, slots: Array) -> Array:
        following: Array = (slots + 1) & (len(self._slots) - 1)
        return following

    def _rehash(self, slot_count: int) -> None:
        """Put every id into a new table. The keys are taken to differ, so none is compared."""
        table = np.full(slot_count, _EMPTY, np.int32)
        self._slots = table
        for first in range(0, self.size, _REHASH_BATCH):
            slots = self._home_slots(list(self.keys[:, first : first + _REHASH_BATCH]))
            ids = np.arange(first, first + len(slots), dtype=np.int32)
            while len(ids):
                is_empty = table[slots] < 0
                table[slots[is_empty]] = ids[is_empty]
                has_no_slot = table[slots] != ids
                ids = ids[has_no_slot]
                slots = self._next_slots(slots[has_no_slot])

    def _probe(self, keys: Sequence[Array], *, adding: bool) -> Array:
        """Return the id of each key. Each round leaves in `keys` and `slots` those not yet done."""
        slots = self._home_slots(keys)
        ids = np.empty(len(slots), np.int32)
        # Where in `ids` the keys belong that are still probing.
        pending = np.arange(len(slots))
        while len(pending) > _FEW_KEYS:
            ids_in_slots = self._slots.take(slots)
            if adding:
                self._claim_empty_slots(keys, slots, ids_in_slots)
            if len(pending) == len(ids):  # the first round, which finds most keys, needs no copy
                ids = ids_in_slots
            else:
                ids[pending] = ids_in_slots
            must_go_on = self._differs(ids_in_slots, keys)
            if not adding:
                must_go_on &= ids_in_slots >= 0  # an empty slot shows that the key is absent
            going_on = must_go_on.nonzero()[0]
            pending = pending[going_on]
            keys = [word[going_on] for word in keys]
            slots = self._next_slots(slots[going_on])
        ids[pending] = self._probe_one_by_one(keys, slots, adding=adding)
        return ids

    def _probe_one_by_one(self, keys: Sequence[Array], slots: Array, *, adding: bool) -> list[int]:
        table = self._slots.data  # a memoryview is indexed faster than an array
        stored = self._keys.T
        ids = []
        for key, slot in zip(np.transpose(keys).tolist(), slots.tolist(), strict=True):
            while table[slot] != _EMPTY and stored[table[slot]].tolist() != key:
                slot = (slot + 1) % len(table)
            if adding and table[slot] == _EMPTY:
                table[slot] = self.size
                stored[self.size] = key
                self.size += 1
            ids.append(table[slot])
        return ids

    def _claim_empty_slots(self, keys: Sequence[Array], slots: Array, ids_in_slots: Array) -> None:
        """Give each empty slot to one of the keys that want it, and update `ids_in_slots`.

        A key that loses finds the winner's id in the slot. It is done if it equals the winner, and
        otherwise goes on, as at any other full slot.
        """
        claimants = (ids_in_slots < 0).nonzero()[0]
        if not len(claimants):
            return
        table = self._slots
        wanted = slots[claimants]
        # Each key writes its position in the batch into the slot, and the last to write wins.
        table[wanted] = claimants
        winners = claimants[table.take(wanted) == claimants]
        first_id = self.size
        self.size += len(winners)
        table[slots[winners]] = np.arange(first_id, self.size)
        for stored, word in zip(self._keys, keys, strict=True):
            stored[first_id : self.size] = word[winners]
        ids_in_slots[claimants] = table.take(wanted)

    def _differs(self, ids: Array, keys: Sequence[Array]) -> Array:
        """Say where the key that is stored for an id differs from the given key."""
        differs: Array = self._keys[0].take(ids) != keys[0]
        for stored, word in zip(self._keys[1:], keys[1:], strict=True):
            differs |= stored.take(ids) != word
        return differs
