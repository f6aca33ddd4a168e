"""The user's columns (lists, arrays, and those of data frames) as arrays that lose nothing.

Left to itself, numpy drops a mask and an index, turns large ints into floats, and turns numbers
into text when they stand beside text. Every column of a network is read here to prevent that.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np

from graphmodels.arrays import Array, widened
from graphmodels.errors import ModelError
from graphmodels.limits import EXACT
from graphmodels.modeling.integers import INT64_MAX, INT64_MIN, narrowed

_BOOLEANS = (bool, np.bool_)
_INTEGERS = (int, np.integer, np.bool_)
_FLOATS = (float, np.floating)
#: If all values are of one of these groups of types, they fit the dtype beside it.
_UNMIXED_TYPES = (((str,), str), (_BOOLEANS, bool), (_FLOATS, float))


# What kind of container it is. pandas is no dependency, so its classes are known by attributes.


def has_index(given: Any) -> bool:
    """Return whether it is a column whose rows have labels, as a pandas Series is."""
    index = getattr(given, "index", None)
    return hasattr(index, "get_indexer") and np.ndim(given) == 1


def is_data_frame(given: object) -> bool:
    return hasattr(given, "columns")


def is_collection(given: object) -> bool:
    """Return whether it holds several values. Text is one, although Python can loop over it."""
    return np.iterable(given) and not isinstance(given, str | bytes)


# Copying columns


def objects(values: Iterable[Any]) -> Array:
    """Return an array with one entry for each value, even where the values are lists."""
    return np.fromiter(values, dtype=object)


def as_column(given: Any, name: str) -> Array:
    """Return a copy of the values, in their order. Masked ones become None."""
    if not is_collection(given) or isinstance(given, Mapping | Set) or is_data_frame(given):
        raise ModelError(
            f"{name} must be a list or an array with a value for each edge, "
            f"not one {type(given).__name__}"
        )
    if isinstance(given, np.ma.MaskedArray) and np.ma.is_masked(given):
        return objects(given.tolist())
    has_numpy_dtype = isinstance(getattr(given, "dtype", None), np.dtype)
    if has_numpy_dtype:
        return np.array(given)
    # The other columns of pandas, polars and Arrow would become floats if one value were missing.
    if hasattr(given, "to_pylist"):
        return objects(given.to_pylist())
    if hasattr(given, "tolist"):
        return objects(given.tolist())
    return objects(given)


def aligned_columns(given: Mapping[str, Any]) -> dict[str, Array]:
    """Return equally long columns. Those with an index are put in the order of the first one's."""
    columns = {name: as_column(column, name) for name, column in given.items()}
    _require_equal_lengths(columns)
    indexes = {name: column.index for name, column in given.items() if has_index(column)}
    if not indexes:
        return columns

    first_name, first_index = next(iter(indexes.items()))
    # A column without an index could follow the order of either of two indexes that differ.
    may_reorder = len(indexes) == len(columns)
    for name, index in indexes.items():
        if index.equals(first_index):
            continue
        rows = _matching_rows(index, first_index) if may_reorder else None
        if rows is None:
            raise ModelError(
                f"{first_name} and {name} have different indexes, so it is unclear which rows "
                "belong together: take all columns from one data frame, or pair them by position "
                "with .to_numpy()"
            )
        columns[name] = columns[name][rows]
    return columns


def _require_equal_lengths(columns: Mapping[str, Array]) -> None:
    first_name, first = next(iter(columns.items()))
    for name, column in columns.items():
        if len(column) != len(first):
            raise ModelError(f"there are {len(first)} {first_name}, but {len(column)} of {name}")


def _matching_rows(index: Any, wanted: Any) -> Array | None:
    """Return the row of `index` for each label in `wanted`, or None unless they pair up."""
    if not (index.is_unique and wanted.is_unique):
        return None
    rows: Array = index.get_indexer(wanted)
    if (rows < 0).any():
        return None
    return rows


# Choosing a dtype


def typed(values: Array) -> Array:
    """Return the values as booleans, int64, float64 or text, or as objects if one would change."""
    if values.dtype == object:
        return _typed_objects(values)
    exceeds_int64 = values.dtype == np.uint64 and int(values.max(initial=0)) > INT64_MAX
    if exceeds_int64:
        return values.astype(object)
    return values.astype(widened(values.dtype))


def _typed_objects(values: Array) -> Array:
    listed = values.tolist()
    if not listed:
        return np.zeros(0, np.int64)
    types = set(map(type, listed))
    if types == {int}:  # the usual case, in which numpy itself finds any that is too large
        return narrowed(values)
    if np.timedelta64 in types:  # numpy counts it among the integers
        return values
    for group, dtype in _UNMIXED_TYPES:
        if _all_among(types, group):
            return values.astype(dtype)
    if _all_among(types, _INTEGERS + _FLOATS):
        return _typed_numbers(values, listed)
    return values


def _all_among(types: Iterable[type], allowed: tuple[type, ...]) -> bool:
    return all(issubclass(each, allowed) for each in types)


def _typed_numbers(values: Array, listed: list[Any]) -> Array:
    """Choose a dtype for ints, or for a mix of ints and floats. `listed` has the same values."""
    ints = [int(value) for value in listed if isinstance(value, _INTEGERS)]
    if len(ints) == len(listed):
        fits_int64 = min(ints) >= INT64_MIN and max(ints) <= INT64_MAX
        return np.array(ints, np.int64) if fits_int64 else values
    fits_float64 = max(map(abs, ints)) < EXACT
    return values.astype(float) if fits_float64 else values
