"""Copy the entries that `State.on` asks for out of a plain array.

States may lie off the array. numpy's `take` clips their positions, which reads some entry that is
on it, and that entry is then replaced by the value for outside.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Mask, widened
from graphmodels.errors import ModelError
from graphmodels.modeling.axes import Axis
from graphmodels.modeling.integers import BOOL, INT64, boxed, exact_array, narrowed
from graphmodels.modeling.values import Values, plain


def grid_over(axes: Sequence[Axis], given: object) -> Array:
    """Return the user's grid as a plain array. Raise if it does not have the shape of the axes."""
    grid = plain(given, what="the grid")
    shape = tuple([axis.size for axis in axes])
    if grid.shape != shape:
        names = ", ".join(axis.name for axis in axes)
        raise ModelError(
            f"on() needs a grid of shape {shape}, for {names}, but was given {grid.shape}; "
            'for other axes, name them, as in axes=["time", "row", "col"]'
        )
    return grid


def take_entries(table: Array, positions: Array, *, inside: Mask, outside: object) -> Array:
    """Return the entries at some flat positions, and `outside` wherever `inside` is false."""
    entries = table.take(positions, mode="clip")
    # Walls and costs are read in these two ways, which take a third of the time of np.where.
    if outside is None and table.dtype is BOOL:
        return np.asarray(entries & inside).view(Values)
    if outside is None and table.dtype is INT64:
        return np.asarray(entries * inside).view(Values)
    entries = _exact_entries(entries, table.dtype)
    filled = np.where(inside, entries, _outside_value(table, outside))
    return narrowed(filled).view(Values)


def take_block(grid: Array, rows: Array, cols: Array, *, outside: object) -> Array:
    """Return the entries at every combination of some rows and some columns.

    It copies whole rows, which saves a quarter of the time of a large compile.
    """
    shape = np.broadcast(rows, cols).shape
    rows = rows.ravel()
    cols = cols.ravel()
    fill = _outside_value(grid, outside)
    whole_rows = grid.take(rows, axis=0, mode="clip")
    block = _exact_entries(_take_columns(whole_rows, cols), grid.dtype)
    block = block.astype(np.promote_types(block.dtype, fill.dtype), copy=False)

    height, width = grid.shape
    block[(rows < 0) | (rows >= height)] = fill
    block[:, (cols < 0) | (cols >= width)] = fill
    return narrowed(block.reshape(shape)).view(Values)


def _take_columns(array: Array, cols: Array) -> Array:
    """Return some columns of an array. Those that lie off it may hold anything."""
    height, width = array.shape
    first = int(cols[0])
    start = max(first, 0)
    stop = min(first + len(cols), width)
    is_one_slice = start < stop and (cols[1:] - cols[:-1] == 1).all()
    if not is_one_slice:
        return array.take(cols, axis=1, mode="clip")
    # After a step the columns are consecutive, and a slice is copied ten times as fast.
    taken = np.zeros((height, len(cols)), dtype=array.dtype)
    taken[:, start - first : stop - first] = array[:, start:stop]
    return taken


def _exact_entries(entries: Any, table_type: np.dtype[Any]) -> Any:
    """Return a table's entries in a type that can also hold the value for outside."""
    if table_type.kind == "O" and not isinstance(entries, np.ndarray):
        return boxed(entries)  # for a single position, numpy gives the object itself
    if table_type.kind == "u":
        return exact_array(entries)
    return entries


def _outside_value(table: Array, outside: object) -> Array:
    """Return the value for states off a table. Its type widens the table's small numbers."""
    wide_type = widened(table.dtype)
    if outside is None:
        return np.zeros((), dtype=wide_type)
    fill = exact_array(outside)
    both_are_numbers = wide_type.kind in "if" and fill.dtype.kind in "bif"
    if both_are_numbers:
        return fill.astype(np.promote_types(wide_type, fill.dtype))
    return fill
