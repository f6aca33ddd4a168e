"""Attributes that are not numbers, as the moves function sees them.

Real data mixes types: osmnx gives most edges one `highway`, but a list to an edge that it has
merged. Each value compares as it would in plain Python, so a list is not equal to its members.
"""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import Any, NoReturn

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError
from graphmodels.modeling.values import Labelled, Values
from graphmodels.places.user_columns import objects

_NUMPY_TYPES = (np.generic, np.ndarray)


def values_at(column: Array, rows: Array) -> Array:
    """Return the entries in some rows of a column, for the moves function."""
    # The rows are flattened first. A single row would give the entry itself, and if that were a
    # list, numpy would make an array of its members.
    entries = column.take(rows.ravel(), axis=0, mode="clip")
    entries = entries.reshape(rows.shape + column.shape[1:])
    holds_objects_or_text = column.dtype.kind in "OU"
    return entries.view(NonNumeric if holds_objects_or_text else Values)


class NonNumeric(Values):
    """An array of text, or of values of any types.

    It replaces those of numpy's operations that would give a wrong result for such values, or an
    error that does not help: `==`, `in`, hashing, `np.isin`, `np.where` and arithmetic.
    """

    def __eq__(self, other: object) -> Any:
        # Values can compare plain text, and the values of an axis that has labels.
        if self.dtype != object or isinstance(other, Labelled):
            return self.view(Values) == other
        return _test_each(_are_equal, self, other)

    def __ne__(self, other: object) -> Any:
        return ~self.__eq__(other)

    def __contains__(self, value: object) -> NoReturn:
        raise ModelError(
            "`in` would look through the values of many edges or nodes at once. Use == or np.isin; "
            "to look inside text or lists, make the result an attribute before you make the Network"
        )

    def __hash__(self) -> NoReturn:  # type: ignore[override]
        raise ModelError(
            "a dict or a set was looked up with the values of many edges or nodes at once. Use "
            "np.isin or np.where, or make the result an attribute before you make the Network"
        )

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        if function is np.isin and args[0] is self and self.dtype == object:
            return _is_in(*args, **kwargs)
        if function is np.where:  # Its result must stay NonNumeric, to compare as these values do.
            choices = args[1:]
            if any(map(_holds_objects, choices)):
                return np.where(*map(np.asarray, args)).view(NonNumeric)
        return super().__array_function__(function, types, args, kwargs)

    def __array_ufunc__(self, ufunc: Any, method: Any, *inputs: Any, **options: Any) -> Any:
        # The work is left to Values. An operand that stayed NonNumeric would lead back here.
        if "out" in options:
            options["out"] = tuple(map(_as_values, options["out"]))
        apply = getattr(ufunc, method)
        try:
            result = apply(*map(_as_values, inputs), **options)
        except TypeError:
            raise ModelError(
                f"an attribute holds values such as {self._example()!r:.60}, on which numpy's "
                f"{ufunc.__name__} fails: convert the attribute to numbers before you make the "
                "Network, as with float(text)"
            ) from None
        return result.view(NonNumeric) if _holds_objects(result) else result

    def _example(self) -> object:
        """Return a value that is no number, to show in an error."""
        values = np.asarray(self).ravel().tolist()
        for value in values:
            if not isinstance(value, Real):
                return value
        return values[:1]


def _as_values(operand: Any) -> Any:
    return operand.view(Values) if isinstance(operand, NonNumeric) else operand


def _holds_objects(operand: Any) -> bool:
    return isinstance(operand, np.ndarray) and operand.dtype == object


def _test_each(test: Callable[[Any, Any], bool], values: Array, other: Any) -> Array:
    """Test each value against `other`, which counts as one value unless it is an array."""
    if not isinstance(other, np.ndarray):
        other = objects([other]).reshape(())
    test_arrays = np.frompyfunc(test, nin=2, nout=1)
    results = test_arrays(np.asarray(values), np.asarray(other))
    return np.asarray(results, dtype=bool).view(Values)


def _is_in(element: Array, test_elements: Any, *, invert: bool = False, **_options: Any) -> Array:
    """Stand in for `np.isin`, which sorts the values, and turns numbers beside text into text.

    The parameters have numpy's names, since a user may pass them as keywords.
    """
    if isinstance(test_elements, np.ndarray):
        members = np.asarray(test_elements).ravel().tolist()
    elif isinstance(test_elements, str) or not np.iterable(test_elements):
        members = [test_elements]
    else:
        members = list(test_elements)
    is_member = _test_each(_equals_any, element, members)
    return ~is_member if invert else is_member


def _equals_any(value: Any, members: list[Any]) -> bool:
    return any(_are_equal(value, member) for member in members)


def _are_equal(one: Any, other: Any) -> bool:
    # A numpy number would compare itself with each member of a list.
    if isinstance(one, _NUMPY_TYPES):
        one = one.tolist()
    if isinstance(other, _NUMPY_TYPES):
        other = other.tolist()
    if isinstance(one, str) and type(other) in (int, float):
        _refuse_if_spelled_alike(text=one, number=other)
    elif isinstance(other, str) and type(one) in (int, float):
        _refuse_if_spelled_alike(text=other, number=one)
    return bool(one == other)


def _refuse_if_spelled_alike(text: str, number: float) -> None:
    """Raise for a comparison such as ``"2" == 2``, which the user surely expects to be true."""
    if text == str(number):
        raise ModelError(
            f"the text {text!r} was compared with the number {number}, which it can never "
            "equal: convert the attribute to one type before you make the Network"
        )
