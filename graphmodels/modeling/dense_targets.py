"""Where a move exists, and which ids it leads to, among all combinations of some axes' values."""

from __future__ import annotations

from typing import Any

import numpy as np

from graphmodels.arrays import Array, Mask
from graphmodels.modeling.move import Move
from graphmodels.modeling.move_checks import all_of, checked_conditions, checked_shape
from graphmodels.modeling.product_numbering import ProductNumbering
from graphmodels.modeling.state import State, axes_of, numbers_of, within


def changed_axes(move: Move, state: State, shape: tuple[int, ...]) -> list[str]:
    """Return the axes on which a move has new numbers. Raise unless those broadcast to `shape`."""
    own = numbers_of(state)
    new = numbers_of(move.to)
    changed = [name for name in own if new[name] is not own[name]]
    for name in changed:
        checked_shape(move, name, new[name], shape)
    return changed


def where_move_exists(move: Move, state: State, shape: tuple[int, ...]) -> Mask | None:
    """Say where a move's condition holds and it stays on every axis. None means everywhere."""
    masks = checked_conditions(move, shape)
    for name in changed_axes(move, state, shape):
        axis = axes_of(state)[name]
        index = axis._index(numbers_of(move.to)[name])
        masks.append(within(index, axis.size))
    return all_of(masks) if masks else None


def entries_where(mask: Mask, values: Array) -> Array:
    """Return the entries that a mask selects from values that broadcast to it."""
    if values.shape != mask.shape:  # np.broadcast_to takes long, even when it has nothing to do
        values = np.broadcast_to(values, mask.shape)
    selected: Array = values[mask]
    return selected


def ids_of(
    state: State, numbering: ProductNumbering, shape: tuple[int, ...], *, plus: int = 0
) -> Array:
    """Return each state's id, `plus` a number, in a new array of this shape.

    Where a state is off an axis, the result means nothing.

    An id is a sum with a term for each axis, and most terms are small arrays that only broadcast
    to the states. Those are added up first, so that few operations run at full size.
    """
    numbers = numbers_of(state)
    sum_of_small_terms: Any = np.int32(plus)
    full_size_terms = []
    for name, axis in numbering.axes.items():
        term = axis._index(numbers[name]).astype(np.int32)
        term *= numbering.strides[name]
        if term.shape == shape:
            full_size_terms.append(term)
        else:
            sum_of_small_terms = sum_of_small_terms + term
    # The sum is made in place, in an array that has the full size already if there is any.
    terms = [sum_of_small_terms, *full_size_terms]
    ids: Array = terms.pop() if terms[-1].shape == shape else np.zeros(shape, np.int32)
    for term in terms:
        ids += term
    return ids
