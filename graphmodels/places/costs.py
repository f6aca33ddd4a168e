"""The user's numbers as costs: exact, or refused."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, NoReturn

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError
from graphmodels.limits import EXACT
from graphmodels.modeling.costs import is_sound
from graphmodels.places.user_columns import is_blank, typed

#: Tells of the value at a place, as in "the edge (1, 2) has weight=-3".
Describe = Callable[[int], str]

_TOO_LARGE = "is too large to be exact: keep below 2**53, or choose a larger unit"
_NO_COST = "must be finite and not negative"


def as_costs(values: Array, describe: Describe) -> Array:
    """Numbers that are finite and not negative, as int64 or float64."""
    numbers = _as_numbers(values, describe)
    _refuse_any(~is_sound(numbers, whole=False), describe, _NO_COST)
    return numbers


def as_amounts(values: Array, describe: Describe) -> Array:
    """Whole numbers of any sign, as int64."""
    numbers = _as_numbers(values, describe)
    _refuse_any(~np.isfinite(numbers), describe, "must be finite")
    _refuse_any(numbers % 1 != 0, describe, "must be whole: choose a smaller unit")
    _refuse_any(abs(numbers) >= EXACT, describe, _TOO_LARGE)
    return numbers.astype(np.int64)


def _as_numbers(values: Array, describe: Describe) -> Array:
    """Only a number that was given as a float may be too large for float64 to hold exactly."""
    numbers = typed(values)
    if numbers.ndim != 1 or numbers.dtype.kind not in "bif":
        converted = [_number(value, place, describe) for place, value in enumerate(values)]
        return np.array(converted, None if converted else np.int64)
    if numbers.dtype.kind == "f":
        return numbers
    _refuse_any((numbers >= EXACT) | (numbers <= -EXACT), describe, _TOO_LARGE)
    return numbers.astype(np.int64, copy=False)


def _number(value: Any, place: int, describe: Describe) -> int | float:
    if isinstance(value, float | np.floating):
        return float(value)
    if isinstance(value, str):
        _refuse(place, describe, "is text and no number: convert it first, as with float(text)")
    is_number = isinstance(value, Real | Decimal | np.bool_) and not is_blank(value)
    if not is_number or isinstance(value, np.timedelta64):
        _refuse(place, describe, "is no number")
    if not -EXACT < value < EXACT:
        _refuse(place, describe, _TOO_LARGE)
    return int(value) if isinstance(value, Integral | np.bool_) else float(value)


def _refuse_any(faults: Array, describe: Describe, cause: str) -> None:
    if faults.any():
        _refuse(int(faults.argmax()), describe, cause)


def _refuse(place: int, describe: Describe, cause: str) -> NoReturn:
    raise ModelError(f"{describe(place)}, which {cause}")
