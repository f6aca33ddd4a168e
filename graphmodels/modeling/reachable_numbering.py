"""Ids for some of the states that the axes span, in the order in which they were found."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from graphmodels.arrays import Array, frozen
from graphmodels.errors import ModelError
from graphmodels.modeling.axes import Axes, describe
from graphmodels.modeling.numbering import Numbering
from graphmodels.modeling.state import State, flat_state, numbers_of

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, which scatters near keys


class Packing:
    """A state's *key*: its numbers in mixed radix, in as many int64 words as they need."""

    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        self.words: list[dict[str, int]] = [{}]  # for each word, the stride of each axis in it
        room = 1
        for name, axis in reversed(axes.items()):
            size = axis.span.stop - axis.span.start
            if room * size >= 2**63 and self.words[-1]:
                self.words.append({})
                room = 1
            self.words[-1][name], room = room, room * size

    def pack(self, numbers: Mapping[str, Array]) -> list[Any]:
        return [
            sum(
                (numbers[name] - self.axes[name].span.start) * stride
                for name, stride in word.items()
            )
            for word in self.words
        ]

    def flat(self, numbers: Mapping[str, Array]) -> tuple[list[Array], tuple[int, ...]]:
        """The keys as one flat array for each word, and the shape that the numbers broadcast to."""
        words = np.broadcast_arrays(*self.pack(numbers))
        return [np.array(word, np.int64).ravel() for word in words], words[0].shape

    def moved(
        self, keys: list[Array], own: Mapping[str, Array], changed: Mapping[str, Array]
    ) -> list[Any]:
        """The keys after some axes have changed."""
        moved = []
        for word, key in zip(self.words, keys, strict=True):
            for name in word.keys() & changed.keys():
                shift = changed[name] - own[name]
                key = key + (shift if word[name] == 1 else shift * word[name])
            moved.append(key)
        return moved

    def unpack(self, keys: Sequence[Array]) -> dict[str, Array]:
        numbers = {}
        for word, rest in zip(self.words, keys, strict=True):
            for name, stride in reversed(word.items()):
                index = rest // stride
                rest, numbers[name] = rest - index * stride, index + self.axes[name].span.start
        return {name: frozen(np.asarray(numbers[name])) for name in self.axes}


class Part(Numbering):
    """Keys get their ids from an open-addressing table, which a whole batch probes at once."""

    def __init__(self, axes: Axes) -> None:
        self.axes, self.packing, self.size = axes, Packing(axes), 0
        self._keys = np.zeros((len(self.packing.words), 64), np.int64)
        self._table = np.full(128, -1, np.int32)
        self._groups: dict[tuple[str, ...], Array] = {}

    @property
    def keys(self) -> Array:
        return self._keys[:, : self.size]

    def add(self, keys: Sequence[Array]) -> Array:
        """The id of each key. New ones get the next ids."""
        most = self.size + len(keys[0])
        if most > self._keys.shape[1]:
            grown = np.empty(
                (len(keys), 2 * most), np.int64
            )  # pages cost nothing until they are used
            grown[:, : self.size], self._keys = self.keys, grown
        if 2 * most > len(self._table):
            self._rehash((4 if most < 2**22 else 2) << most.bit_length())
        return self._probe(keys, adding=True)

    def restore(self, keys: Array) -> bool:
        """Number stored keys in their order. Say whether they all differ."""
        self._keys, self.size = np.ascontiguousarray(keys), keys.shape[1]
        self._rehash(2 << self.size.bit_length())
        return np.array_equal(self._probe(list(self._keys), adding=False), np.arange(self.size))

    def _slots(self, keys: Sequence[Array]) -> Array:
        mixed = keys[0].view(np.uint64) * _MIXER
        for word in keys[1:]:
            mixed = (mixed ^ (mixed >> 32) ^ word.view(np.uint64)) * _MIXER
        mixed = (mixed ^ (mixed >> 32)) * _MIXER
        slots: Array = (mixed >> (65 - len(self._table).bit_length())).view(np.int64)
        return slots

    def _rehash(self, length: int) -> None:
        table = self._table = np.full(length, -1, np.int32)
        for first in range(0, self.size, 1 << 16):
            slots = self._slots(list(self.keys[:, first : first + (1 << 16)]))
            ids = np.arange(first, first + len(slots), dtype=np.int32)
            while len(ids):
                free = table[slots] < 0
                table[slots[free]] = ids[free]
                lost = table[slots] != ids
                ids, slots = ids[lost], (slots[lost] + 1) & (length - 1)

    def _probe(self, keys: Sequence[Array], adding: bool) -> Array:
        table, slots = self._table, self._slots(keys)
        ids, places = np.empty(len(slots), np.int32), np.arange(len(slots))
        while len(places):
            held = table.take(slots)
            if adding and len(free := np.flatnonzero(held < 0)):
                # Of the keys that want one slot, whichever is written last gets it.
                table[wanted := slots[free]] = free
                winners = free[table.take(wanted) == free]
                first, self.size = self.size, self.size + len(winners)
                table[slots[winners]] = np.arange(first, self.size)
                for stored, word in zip(self._keys, keys, strict=True):
                    stored[first : self.size] = word[winners]
                held[free] = table.take(wanted)
            differs = self._keys[0].take(held) != keys[0]
            for stored, word in zip(self._keys[1:], keys[1:], strict=True):
                differs |= stored.take(held) != word
            if len(places) == len(ids):  # most keys are found at once
                ids = held
            else:
                ids[places] = held
            left = np.flatnonzero(differs if adding else differs & (held >= 0))
            places, keys = places[left], [word[left] for word in keys]
            slots = (slots[left] + 1) & (len(table) - 1)
        return ids

    def numbers(self, ids: Array) -> dict[str, Array]:
        return self.packing.unpack([word[ids] for word in self._keys])

    def find(self, numbers: Mapping[str, Array]) -> Array:
        keys, shape = self.packing.flat(numbers)
        return self._probe(keys, adding=False).reshape(shape)

    def matching(self, values: Mapping[str, object]) -> Array:
        fixed: dict[str, Any] = {name: self.axes[name].number(v) for name, v in values.items()}
        if any(number not in self.axes[name].span for name, number in fixed.items()):
            return np.zeros(0, np.int32)
        if len(fixed) == len(self.axes):
            found = self.find(fixed).ravel()
            return found[found >= 0]
        return self.where(lambda s: np.all([numbers_of(s)[n] == v for n, v in fixed.items()], 0))

    def where(self, holds: Callable[[State], Any]) -> Array:
        found = []
        for first in range(0, self.size, 1 << 16):
            ids = np.arange(first, min(self.size, first + (1 << 16)))
            mask = holds(flat_state(self.axes, self.numbers(ids)))
            found.append(ids[np.broadcast_to(mask, ids.shape)])
        return np.concatenate(found)

    def groups(self, names: Sequence[str], ids: Array) -> Array:
        if (key := tuple(names)) not in self._groups:
            numbers = self.numbers(np.arange(self.size))
            words = Packing(Axes({name: self.axes[name] for name in names})).pack(numbers)
            stacked = np.column_stack([np.broadcast_to(word, self.size) for word in words])
            columns = stacked[:, 0] if len(words) == 1 else stacked[:, ::-1]
            self._groups[key] = np.unique(columns, axis=0, return_inverse=True)[1].ravel()
        return self._groups[key][ids]

    def require_all(self, selector: Any, ids: Array) -> None:
        if isinstance(selector, Mapping):
            if len(ids) < math.prod(
                a.size for name, a in self.axes.items() if name not in selector
            ):
                raise ModelError(
                    f"the graph holds only what its first starts reach, and lacks states with "
                    f"{describe(dict(selector))}: give every axis a value, or compile from them"
                )
        elif callable(selector):
            raise ModelError("a predicate may select states that this graph lacks: give values")
