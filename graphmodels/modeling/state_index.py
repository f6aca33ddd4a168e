"""Find the states that hold given values, for many ends at once.

A reachable graph numbers its states in the order in which they were found. So those at one node may
have any ids, and `Numbering.matching` must look at every state. An *index* lists the states in the
order of their values on some axes. It is built on first use, and kept as long as the numbering.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from graphmodels.arrays import Array, frozen
from graphmodels.modeling.axes import Axes
from graphmodels.modeling.keys import KeyPacking
from graphmodels.modeling.numbering import Numbering


class _StateIndex(NamedTuple):
    """All states' keys over some axes, in ascending order, and the id of each one's state."""

    keys: Array
    ids: Array


#: Each numbering's indexes, by the names of their axes. Kept here, they are not pickled with it.
_indexes: WeakKeyDictionary[Numbering, dict[tuple[str, ...], _StateIndex]] = WeakKeyDictionary()


def matching_each(numbering: Numbering, ends: Sequence[Mapping[str, object]]) -> list[Array]:
    """Do `Numbering.matching` for ends that all name the same axes."""
    matches = _matches_by_keys(numbering, ends)
    if matches is None:
        return [numbering.matching(end) for end in ends]
    return matches


def _matches_by_keys(
    numbering: Numbering, ends: Sequence[Mapping[str, object]]
) -> list[Array] | None:
    """Look all the ends up at once. Return None where keys would not help, or cannot hold them."""
    names = sorted(ends[0], key=str)
    if numbering.dense or not names:
        return None
    axes = Axes({name: numbering.axes[name] for name in names})
    wanted = _numbers_of_ends(axes, ends)
    if wanted is None:
        return None

    names_every_axis = len(axes) == len(numbering.axes)
    if names_every_axis:
        # Each end has a row with its one id, which is -1 if the graph lacks that state.
        rows = numbering.find(wanted).reshape(-1, 1)
        return [ids[ids >= 0] for ids in rows]

    packing = KeyPacking(axes)
    if len(packing.words) > 1:  # a binary search takes keys of one word only
        return None
    index = _index_of(numbering, packing)
    [keys] = packing.pack(wanted)
    firsts = index.keys.searchsorted(keys, side="left").tolist()
    stops = index.keys.searchsorted(keys, side="right").tolist()
    return [index.ids[first:stop] for first, stop in zip(firsts, stops, strict=True)]


def _numbers_of_ends(axes: Axes, ends: Sequence[Mapping[str, object]]) -> dict[str, Array] | None:
    """Return the ends' numbers on each axis, or None if one is too large for a key."""
    columns = {}
    for name, axis in axes.items():
        columns[name] = [axis._number(end[name]) for end in ends]
    for name, column in columns.items():
        if not all(number in axes[name]._span for number in column):
            return None
    return {name: np.array(column) for name, column in columns.items()}


def _index_of(numbering: Numbering, packing: KeyPacking) -> _StateIndex:
    indexes = _indexes.setdefault(numbering, {})
    names = tuple(packing.axes)
    # A numbering gains states while its graph is being built.
    is_current = names in indexes and len(indexes[names].ids) == numbering.size
    if not is_current:
        [keys] = packing.pack(numbering.numbers(np.arange(numbering.size)))
        ids = keys.argsort(kind="stable").astype(np.int32)
        indexes[names] = _StateIndex(keys=frozen(keys[ids]), ids=frozen(ids))
    return indexes[names]
