"""Recognise the values that stand for a missing one, without importing pandas."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Mask


def is_missing(value: Any) -> bool:
    """Return whether a value is None, NaN, NaT, pandas' NA, or numpy's `masked`."""
    if value is None:
        return True
    # NaN and NaT are not equal to themselves.
    differs_from_itself = value != value
    if isinstance(differs_from_itself, bool | np.bool_):
        return bool(differs_from_itself)
    # NA and `masked` answer every comparison with themselves.
    return differs_from_itself is value


def missing_in(column: Array) -> Mask:
    """Say which values of a column are missing."""
    if column.dtype != object:
        return np.asarray(column != column)
    values = column.tolist()
    if are_ints_or_text(values):
        return np.zeros(len(values), bool)
    return np.fromiter(map(is_missing, values), dtype=bool, count=len(values))


def are_ints_or_text(values: Iterable[Any]) -> bool:
    """Return whether all values are plain ints or strings. This quickly rules out missing ones."""
    return set(map(type, values)) <= {int, str}
