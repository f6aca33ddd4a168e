"""Ids for some of the states that the axes span, in the order in which they were found."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError
from graphmodels.modeling.axes import Axes, describe
from graphmodels.modeling.keys import KeyPacking, KeyTable
from graphmodels.modeling.numbering import Numbering, Selector
from graphmodels.modeling.state import State, flat_state, numbers_of

_BATCH = 1 << 16  # states that a condition is given at once


class ReachableNumbering(Numbering):
    """Each state is packed into a key, and a hash table gives the keys their ids."""

    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        self.packing = KeyPacking(axes)
        self.table = KeyTable(words=len(self.packing.words))
        self._groups_by_axes: dict[tuple[str, ...], Array] = {}
        #: `where` looks only at the states from this id on.
        self._first_searched = 0

    @property
    def size(self) -> int:  # type: ignore[override]
        return self.table.size

    def add(self, numbers: Mapping[str, Array]) -> Array:
        """Return the ids of the states that hold these numbers. New ones get the next ids."""
        keys, _ = self.packing.pack_flat(numbers)
        return self.table.add(keys)

    def numbers(self, ids: Array) -> dict[str, Array]:
        return self.packing.unpack(self.table.keys_of(ids))

    def find(self, numbers: Mapping[str, Array]) -> Array:
        keys, shape = self.packing.pack_flat(numbers)
        return self.table.find(keys).reshape(shape)

    def matching(self, values: Mapping[str, object]) -> Array:
        wanted: dict[str, Any] = {
            name: self.axes[name]._number(value) for name, value in values.items()
        }
        if any(number not in self.axes[name]._span for name, number in wanted.items()):
            return np.zeros(0, np.int32)
        if len(wanted) == len(self.axes):
            found = self.find(wanted).ravel()
            return found[found >= 0]

        def has_wanted_numbers(state: State) -> Any:
            held = numbers_of(state)
            return np.all([held[name] == number for name, number in wanted.items()], axis=0)

        return self.where(has_wanted_numbers)

    def where(self, holds: Callable[[State], Any]) -> Array:
        found = []
        for first in range(self._first_searched, self.size, _BATCH):
            ids = np.arange(first, min(first + _BATCH, self.size))
            mask = holds(flat_state(self.axes, self.numbers(ids)))
            found.append(ids[np.broadcast_to(mask, ids.shape)])
        return np.concatenate(found)

    def goals_from(self, selector: Selector, first: int) -> Array:
        """Return the goals among the states from `first` on, without a look at the others."""
        latest = copy(self)
        latest._first_searched = first
        goals = latest.select(selector, "goal", probes=0)
        return goals[goals >= first]

    def groups(self, names: Sequence[str], ids: Array) -> Array:
        names = tuple(names)
        if names not in self._groups_by_axes:
            self._groups_by_axes[names] = self._group_of_each_state(names)
        return self._groups_by_axes[names][ids]

    def _group_of_each_state(self, names: Sequence[str]) -> Array:
        """Rank the states by their keys over these axes alone, which sorts them in C order."""
        packing = KeyPacking(Axes({name: self.axes[name] for name in names}))
        words = packing.pack(self.numbers(np.arange(self.size)))
        keys = np.column_stack([np.broadcast_to(word, self.size) for word in words])
        # The last word holds the first axes, so it must be compared first.
        keys = keys[:, 0] if len(words) == 1 else keys[:, ::-1]
        _, ranks = np.unique(keys, axis=0, return_inverse=True)
        return ranks.ravel()

    def require_all(self, selector: Any, ids: Array) -> None:
        if isinstance(selector, Mapping):
            open_axes = [axis for name, axis in self.axes.items() if name not in selector]
            if not open_axes and not len(ids):
                raise self.missing_state_error(dict(selector))
            if len(ids) < math.prod(axis.size for axis in open_axes):
                lacking = f"states with {describe(dict(selector))}" if selector else "other states"
                raise ModelError(
                    "the graph holds only what its first starts reach, and lacks "
                    f"{lacking}: give every axis a value, or compile from them"
                )
        elif callable(selector):
            raise ModelError("a predicate may select states that this graph lacks: give values")
