"""Run a ufunc on Python's own numbers: the slow but exact way, for results that pass int64.

An entry that cannot be computed becomes UNKNOWN and raises no error, because the model may go on
to discard it. That is so if one of its operands is UNKNOWN, if Python would refuse the operation,
or if the result would be longer than MAX_BITS.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Mask
from graphmodels.modeling.integers import (
    MAX_BITS,
    UNKNOWN,
    cast,
    holds_numbers,
    narrowed,
    unknown_in,
)
from graphmodels.modeling.numpy_functions import COMPARISONS, LOGICAL, Options

#: An operand of this value decides the result alone, as in ``0 * UNKNOWN == 0``.
_DECIDING_VALUE: dict[np.ufunc, object] = {
    np.multiply: 0,
    np.bitwise_and: 0,
    np.logical_and: False,
    np.logical_or: True,
}
#: numpy's codes for 64-bit integers and for objects, as `ufunc.types` spells them.
_INT64_AND_OBJECT_CODES = {"q", "O"}


def on_python_numbers(ufunc: np.ufunc, operands: Sequence[Any], options: Options) -> Any:
    """Return a ufunc's exact result, with UNKNOWN for each entry that cannot be computed."""
    arrays = [np.asarray(operand) for operand in operands]
    # The ufuncs that np.vectorize makes have a single loop, which takes any objects.
    is_users_function = len(ufunc.types) <= 1
    if ufunc.nout > 1 or is_users_function or not all(map(holds_numbers, arrays)):
        return ufunc(*operands, **options)

    unknown_masks = [unknown_in(array) for array in arrays]
    known_operands = np.broadcast_arrays(*map(_with_stand_ins, arrays, unknown_masks))
    is_missing = _is_undefined(ufunc, known_operands)
    for is_unknown in unknown_masks:
        is_missing = is_missing | is_unknown

    computed = _compute(ufunc, [operand[~is_missing] for operand in known_operands])
    result = np.full(is_missing.shape, UNKNOWN)
    result[~is_missing] = computed

    deciding_value = _deciding_value(ufunc, known_operands)
    if deciding_value is not None and is_missing.any():
        for operand, is_unknown in zip(known_operands, unknown_masks, strict=True):
            decides = ~is_unknown & (operand.astype(bool) == deciding_value)
            result[is_missing & decides] = np.array(deciding_value, dtype=computed.dtype)
    return narrowed(result)


def _with_stand_ins(array: Array, is_unknown: Mask) -> Array:
    """Replace each UNKNOWN with True, which leaves the other entries to decide the array's type."""
    if array.dtype != object:
        return array
    return narrowed(np.where(is_unknown, np.True_, array))


def _is_undefined(ufunc: np.ufunc, operands: Sequence[Array]) -> Mask:
    """Return a mask of the entries at which Python's ints would raise, or take too long."""
    left = operands[0]
    right = operands[-1]
    if "f" in (left.dtype.kind, right.dtype.kind):
        return np.zeros(left.shape, dtype=bool)
    if ufunc in (np.floor_divide, np.remainder, np.fmod):
        return np.asarray(right == 0)
    if ufunc is np.right_shift:
        return np.asarray(right < 0)
    if ufunc is np.left_shift:
        is_too_long = (right > MAX_BITS) & (left != 0)
        return np.asarray((right < 0) | is_too_long)
    if ufunc is np.power:
        base = np.maximum(1, abs(cast(left, np.dtype(float))))
        bits = np.log2(base) * right.astype(float)
        return np.asarray((right < 0) | (bits > MAX_BITS))
    return np.zeros(left.shape, dtype=bool)


def _compute(ufunc: np.ufunc, operands: Sequence[Array]) -> Array:
    """Call a ufunc on flat arrays of numbers that are all known."""
    working_type = _working_type(ufunc, operands)
    converted: list[Array] = [operand.astype(working_type) for operand in operands]
    if working_type is not object:
        return np.asarray(ufunc(*converted))
    function = _REPLACEMENTS.get(ufunc, ufunc)
    result = np.asarray(function(*converted))
    if result.dtype == object:
        sizes = abs(result)
        is_too_long = (sizes > 2**MAX_BITS) & (sizes != math.inf)
        result[is_too_long] = UNKNOWN
    return result


def _working_type(ufunc: np.ufunc, operands: Sequence[Array]) -> type:
    """Return the type in which to compute: bool, float or object."""
    kinds = {operand.dtype.kind for operand in operands}
    # Booleans that are added or subtracted count as the numbers 0 and 1.
    stays_boolean = kinds == {"b"} and ufunc not in (np.add, np.subtract)
    if ufunc in LOGICAL or stays_boolean:
        return bool
    if ufunc in COMPARISONS:
        return object  # Python compares an int with a float exactly
    accepted_codes = {signature[0] for signature in ufunc.types}
    takes_integers = accepted_codes >= _INT64_AND_OBJECT_CODES
    if "f" in kinds or not takes_integers:
        return float
    return object


def _deciding_value(ufunc: np.ufunc, operands: Sequence[Array]) -> object:
    """Return the value with which one operand decides the result, or None if there is none."""
    if ufunc is np.bitwise_or and all(operand.dtype == bool for operand in operands):
        return _DECIDING_VALUE[np.logical_or]
    return _DECIDING_VALUE.get(ufunc)


def _fmod(dividend: int, divisor: int) -> int:
    """Return the remainder that has the sign of the dividend, as `np.fmod` does."""
    if dividend >= 0:
        return dividend % abs(divisor)
    return -(-dividend % abs(divisor))


#: On objects, numpy's own lcm divides by zero at lcm(0, 0), and its fmod asks an int for `.fmod`.
_REPLACEMENTS: dict[np.ufunc, np.ufunc] = {
    np.lcm: np.frompyfunc(math.lcm, nin=2, nout=1),
    np.fmod: np.frompyfunc(_fmod, nin=2, nout=1),
}
