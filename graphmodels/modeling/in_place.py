"""Write into an existing array, and refuse a whole number that would wrap around in it.

numpy writes in three ways, apart from assignment: through functions such as `np.put`, through
`out=`, and through `ufunc.at`.
"""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError
from graphmodels.modeling.integers import exact_array, storable
from graphmodels.modeling.numpy_functions import Options
from graphmodels.modeling.shapes import note_use_of_shape

#: Functions that write into their first argument, and the position of the argument that they write.
WRITING = {np.copyto: 1, np.put: 2, np.putmask: 2, np.place: 2, np.put_along_axis: 2}


def write(function: Any, args: Sequence[Any], options: Options) -> None:
    """Call one of the WRITING functions."""
    source_position = WRITING[function]
    if len(args) <= source_position:
        raise ModelError(f"give np.{function.__name__} its arrays by position, and not by name")
    plain_args = [_without_subclass(arg) for arg in args]
    plain_options = {name: _without_subclass(value) for name, value in options.items()}
    target = plain_args[0]
    plain_args[source_position] = storable(plain_args[source_position], target.dtype)
    function(*plain_args, **plain_options)


def store(target: Array, values: Array, *, casting: Any, where: Any) -> None:
    """Copy a result into the array that was given as `out=`."""
    note_use_of_shape()
    if values.dtype.kind in "iuO":
        if np.shape(where) == values.shape:
            # The entries that were skipped may hold anything, and must not be refused for it.
            values = np.where(where, values, 0)
        values = storable(values, target.dtype)
    if values.dtype.kind == "O" and target.dtype.kind == "f":
        casting = "unsafe"  # numpy does not know that these objects are numbers
    np.copyto(target, values, casting=casting, where=where)


def update_at(ufunc: np.ufunc, target: Any, indices: Any, *operands: Any) -> None:
    """Do what `ufunc.at` does, but compute on Python's own ints."""
    array = np.asarray(target)
    updated = array
    if array.dtype.kind in "iu":
        updated = array.astype(object)
    if isinstance(indices, tuple):
        indices = tuple(map(_without_subclass, indices))
    else:
        indices = _without_subclass(indices)
    ufunc.at(updated, indices, *map(exact_array, operands))
    array[...] = storable(updated, array.dtype)


def with_out_by_name(function: Any, args: Sequence[Any], options: Options) -> tuple[Any, Options]:
    """Return the same arguments, with `out` and any that follow it moved to the keywords."""
    names = _positional_parameters(function)
    given_by_position = names[: len(args)]
    if "out" not in given_by_position:
        return args, options
    position = names.index("out")
    moved = dict(zip(names[position:], args[position:], strict=False))
    return args[:position], options | moved


@cache
def _positional_parameters(function: Any) -> list[str]:
    """Return the names of the parameters that may be given by position."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # older versions of numpy do not describe the functions that are in C
        return []
    positional = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    return [parameter.name for parameter in parameters if parameter.kind in positional]


def _without_subclass(value: Any) -> Any:
    """Return an array as a plain one, so that numpy does not call our hooks again."""
    if isinstance(value, np.ndarray):
        return np.asarray(value)
    return value
