"""The arrays that a State hands out. They mean what they would mean for a single state.

Plain numpy differs from that in silence: text never equals a number, and True + True is True.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from graphmodels.arrays import Array, places_in
from graphmodels.errors import ModelError
from graphmodels.modeling.axes import Axis, Names
from graphmodels.modeling.directions import Direction


def _in_place(name: str) -> Callable[[Values, Any], Any]:
    """``a += b`` makes a new array where the old one cannot take the result, as numbers do."""

    def update(self: Values, other: Any) -> Any:
        result = getattr(operator, name)(self, other)
        alike = result.shape == self.shape and result.dtype == self.dtype
        if not (alike and self.ndim and self.flags.writeable and type(result) is type(self)):
            return result
        self[...] = result
        return self

    return update


class Values(np.ndarray[Any, Any]):
    """One value for each of many states."""

    def __eq__(self, other: object) -> Any:
        return np.equal(*_comparable(self, other))

    def __ne__(self, other: object) -> Any:
        return np.not_equal(*_comparable(self, other))

    def __add__(self, other: Any) -> Any:
        if self.dtype == bool and np.asarray(other).dtype == bool:
            return np.add(self, other, dtype=np.int64).view(Count)
        return np.add(self, other)

    def __radd__(self, other: Any) -> Any:
        return self + other if self.dtype == bool else np.add(other, self)

    __iadd__, __isub__, __imul__ = map(_in_place, ("add", "sub", "mul"))
    __itruediv__, __ifloordiv__, __imod__ = map(_in_place, ("truediv", "floordiv", "mod"))
    __iand__, __ior__, __ixor__ = map(_in_place, ("and_", "or_", "xor"))

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        if function in (np.isin, np.array_equal) and len(args) > 1:
            args = *_comparable(args[0], _members(args[0], args[1])), *args[2:]
        elif function is np.where and any(isinstance(arg, Labelled) for arg in args[1:]):
            args = args[0], *_comparable(*args[1:])
        result = super().__array_function__(function, types, args, kwargs)
        return result.view(Values) if type(result) is np.ndarray else result


class Labelled(Values):
    """The numbers of an axis with labels. Arithmetic on them gives plain numbers."""

    axis: Axis

    def __array_finalize__(self, source: Any) -> None:
        self.axis = getattr(source, "axis", _UNLABELLED)

    def __array_wrap__(self, array: Any, context: Any = None, scalar: bool = False, /) -> Any:
        return array.view(Values)


def _guarded(function: np.ufunc, estimate: Callable[[Any, Any], Any], swap: bool = False) -> Any:
    def apply(self: Values, other: Any) -> Any:
        one, two = (other, self) if swap else (self, other)
        result = function(one, two)
        if result.dtype.kind == "i":
            with np.errstate(over="ignore"):
                if (abs(estimate(np.asarray(one, float), np.asarray(two, float))) >= 2**63).any():
                    raise ModelError("this overflows 64 bits; explore() takes Python's own numbers")
        return result

    return apply


class Huge(Values):
    """The numbers of an axis so wide that their products could wrap around."""

    __mul__ = __rmul__ = _guarded(np.multiply, np.multiply)
    __pow__, __rpow__ = _guarded(np.power, np.power), _guarded(np.power, np.power, swap=True)
    __lshift__ = _guarded(np.left_shift, lambda number, bits: number * 2**bits)


class Count(Values):
    """A sum of conditions: how many hold as a number, and whether any holds as a condition."""

    def __array_wrap__(self, array: Any, context: Any = None, scalar: bool = False, /) -> Any:
        return array.view(Values)

    def __add__(self, other: Any) -> Any:
        total = np.add(self, other)
        return total.view(Count) if np.asarray(other).dtype == bool else total

    def __invert__(self) -> Any:
        return self == 0

    def __and__(self, other: Any) -> Any:
        return np.logical_and(self, other)

    def __or__(self, other: Any) -> Any:
        return np.logical_or(self, other)

    __radd__, __rand__, __ror__ = __add__, __and__, __or__


_UNLABELLED = Axis("value", range(0))


def plain(value: object, what: str, copy: bool | None = None) -> Array:
    """An ordinary array. `what` names it, if it would lose a mask."""
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise ModelError(
            f"{what} is a masked array, and its mask would be lost: pass array.filled(0), "
            "and use np.ma.getmaskarray(array) as the walls or in when="
        )
    return np.array(value, copy=copy)


def condition(value: object, what: str) -> Array:
    """A copy of a value that should be true or false."""
    return np.asarray(value) != 0 if isinstance(value, Count) else plain(value, what, copy=True)


def numbers_on(axis: Axis, value: object, *, foreign: bool = False) -> Any:
    """`value` with its labels as their numbers on `axis`. If `foreign`, other labels are -1."""

    def number(label: object) -> int:
        return -1 if foreign and str(label) not in axis.values else axis.number(label)

    if isinstance(axis.labels, Names) and not isinstance(value, Labelled):
        return _numbers_of_names(axis, axis.labels, value)
    if isinstance(value, Labelled):
        theirs = value.axis.values
        if theirs == axis.values or not any(label in axis.values for label in theirs):
            return value
        numbers = [axis.values.index(label) if label in axis.values else -1 for label in theirs]
        return np.take([*numbers, -1], np.asarray(value), mode="wrap").view(Values)
    if not _is_text(value):
        return value
    labels, where = np.unique(np.asarray(value).astype(str), return_inverse=True)
    return np.asarray(np.take(list(map(number, labels)), where))


def _numbers_of_names(axis: Axis, names: Names, value: Any) -> Any:
    if isinstance(value, list):
        return np.array([axis.number(name) for name in value], np.int64)
    if not isinstance(value, np.ndarray):
        return axis.number(value)
    if value.dtype.kind not in "iu":
        return np.reshape([names.index(name) for name in value.ravel().tolist()], value.shape)
    if names.ints is None:
        return value
    return places_in(names.ints, np.asarray(value))


def view_of(axis: Axis, numbers: Array) -> Array:
    """An axis's numbers as the moves function sees them. Nodes that are ints are themselves."""
    if not axis.labels:
        wide = axis.numbers.stop > 2**31 or axis.numbers.start < -(2**31)
        return numbers.view(Huge if wide else Values)
    if isinstance(axis.labels, Names) and axis.labels.ints is not None:
        return np.asarray(axis.labels.ints.take(numbers, mode="clip")).view(Huge)
    labelled = numbers.view(Labelled)
    labelled.axis = axis
    return labelled


def _is_text(value: object) -> bool:
    if isinstance(value, int | float):
        return False
    array = np.asarray(value)
    if array.dtype == object:
        return array.size > 0 and isinstance(array.flat[0], str | Direction)
    return array.dtype.kind in "UST"


def _comparable(one: Any, other: Any) -> tuple[Any, Any]:
    """Two operands in terms in which they can be equal."""
    # A label that was typed must exist. One that was read from an array may be anything.
    if isinstance(one, Labelled) and one.axis.labels:
        return one, numbers_on(one.axis, other, foreign=isinstance(other, np.ndarray | np.generic))
    if isinstance(other, Labelled) and other.axis.labels:
        return _comparable(other, one)[::-1]
    if _is_text(one) != _is_text(other) and np.size(one) and np.size(other) and other is not None:
        raise ModelError(
            "a number was compared with text, which it can never equal. Only an axis itself knows "
            'its labels: after arithmetic, write state.replace(heading=...).heading == "up"'
        )
    return one, other


def _members(values: Any, among: Any) -> Any:
    """What ``value in among`` looks through. numpy takes a set, or a string, for one thing."""
    letters = isinstance(among, str) and np.asarray(values).dtype == "U1"
    return list(among) if letters or isinstance(among, set | frozenset | dict | tuple) else among
