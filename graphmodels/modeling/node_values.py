"""An axis over a network, as a model sees it: the user's own nodes, and never their positions.

A State stores the number of each node on its axis. `nodes_at` turns those numbers into nodes when
the model reads the axis, and `node_numbers` turns nodes back when the model replaces it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from numbers import Number
from typing import Any, NoReturn

import numpy as np

from graphmodels.arrays import Array, positions_in
from graphmodels.errors import ModelError
from graphmodels.modeling.axes import Axis, Names
from graphmodels.modeling.integers import boxed, exact_array, narrowed
from graphmodels.modeling.numpy_functions import Options
from graphmodels.modeling.values import Labelled, Values, as_values

_CANNOT_UNPACK = (
    "a state holds many nodes at once, which cannot be unpacked or searched: write "
    "state.node[0] for a part of each, or state.on({node: value, ...})"
)


def nodes_at(axis: Axis, names: Names, numbers: Array) -> Array:
    """Return the nodes that have these numbers on an axis."""
    flat_nodes = names.array.take(numbers.ravel(), mode="clip")
    nodes = flat_nodes.reshape(numbers.shape)
    if names.are_numbers:
        return nodes.view(Values)
    values = nodes.view(NodeValues)
    values.axis = axis
    return values


def node_numbers(axis: Axis, names: Names, value: Any) -> Any:
    """Return the numbers on an axis of one node, a list of nodes, or an array of them.

    A node that is given alone or in a list must exist. In an array, one that does not gets -1.
    """
    if isinstance(value, list):
        return np.array([axis._number(node) for node in value], dtype=np.int64)
    if not isinstance(value, np.ndarray):
        return axis._number(value)
    _refuse_positions(axis, value)
    nodes = _as_objects(value) if isinstance(value, Labelled) else exact_array(value)
    if names.ints is not None and nodes.dtype == np.int64:
        return positions_in(names.ints, nodes)
    numbers = map(names.index, nodes.ravel().tolist())
    return np.fromiter(numbers, dtype=np.int64, count=nodes.size).reshape(nodes.shape)


class NodeValues(Values):
    """Nodes that are not all numbers. Each operation is Python's own, on one node at a time."""

    _precedence = 1
    #: The axis that these nodes were read from, or None if they were computed.
    axis: Axis | None

    def __array_finalize__(self, source: Any) -> None:
        self.axis = getattr(source, "axis", None)

    def __array_ufunc__(self, ufunc: Any, method: Any, *inputs: Any, **options: Any) -> Any:
        if method != "__call__":
            return _as_nodes(super().__array_ufunc__(ufunc, method, *inputs, **options))
        if ufunc is np.equal or ufunc is np.not_equal:
            inputs = tuple(map(self._comparable, inputs))
        try:
            operands = [_as_objects(value) for value in inputs]
            result = _apply_to_objects(ufunc, operands, options)
        except TypeError as error:
            raise ModelError(
                f"np.{ufunc.__name__} fails on the nodes ({error}). To give each node a value, "
                "write state.on({node: value, ...})"
            ) from None
        return _as_nodes(result)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        if function is np.isin and args[0] is self:
            return self._is_in(*args[1:], **kwargs)
        if function is np.where and len(args) > 1:
            test, *branches = args
            chosen = np.where(np.asarray(test), *map(_as_objects, branches))
            return _as_nodes(chosen)
        if function in (np.select, np.choose) and isinstance(args[1], list | tuple):
            args, kwargs = _with_choices_as_objects(function, args, kwargs)
        return _as_nodes(super().__array_function__(function, types, args, kwargs))

    def __eq__(self, other: object) -> Any:
        return self.__array_ufunc__(np.equal, "__call__", self, other)

    def __ne__(self, other: object) -> Any:
        return self.__array_ufunc__(np.not_equal, "__call__", self, other)

    __hash__ = Values.__hash__  # Python resets this in a class that defines __eq__

    def __getitem__(self, key: Any) -> Any:
        """Index each node and not the array, as ``state.node[0]`` would for a single state."""
        indexes_each_node = self.axis is not None and isinstance(key, int | np.integer | slice)
        if not indexes_each_node:
            return super().__getitem__(key)
        nodes = np.asarray(self)
        item_of_each = np.frompyfunc(lambda node: node[key], nin=1, nout=1)
        try:
            items = item_of_each(nodes.ravel())
        except (TypeError, IndexError) as error:
            raise ModelError(f"a node has no part [{key}]: {error}") from None
        return _as_nodes(items.reshape(nodes.shape))

    def __setitem__(self, key: Any, value: Any) -> None:
        super().__setitem__(key, _as_objects(value))

    def __iter__(self) -> Any:
        if self.axis is not None:
            raise ModelError(_CANNOT_UNPACK)
        return super().__iter__()

    def __contains__(self, value: object) -> NoReturn:
        raise ModelError(_CANNOT_UNPACK)

    def _comparable(self, value: Any) -> Any:
        """Return an operand of `==`. Raise if the user typed a node that is not on the axis."""
        if self.axis is None or isinstance(value, NodeValues):
            return value
        if isinstance(value, np.ndarray | np.generic):
            _refuse_positions(self.axis, value)
            return value
        number = self.axis._number(value)
        return self.axis.values[number]

    def _is_in(self, test_elements: Any, *_: Any, invert: bool = False, **__: Any) -> Any:
        """Do what `np.isin` does, with Python's own `in`. The parameters have numpy's names."""
        members: Iterable[Any]
        if isinstance(test_elements, np.ndarray):
            members = _as_objects(self._comparable(test_elements)).ravel().tolist()
        elif isinstance(test_elements, str) or not np.iterable(test_elements):
            members = [self._comparable(test_elements)]
        else:
            members = map(self._comparable, test_elements)
        is_member = np.frompyfunc(set(members).__contains__, nin=1, nout=1)
        found = np.asarray(is_member(np.asarray(self)), dtype=bool)
        return as_values(found ^ invert)


def _refuse_positions(axis: Axis, value: Array | np.generic) -> None:
    """Raise if numbers are used as nodes where no node is one. They are most likely positions."""
    holds_numbers = np.asarray(value).dtype.kind in "biuf" and not isinstance(value, Labelled)
    if holds_numbers and isinstance(axis.labels, Names) and not axis.labels.has_numbers:
        raise ModelError(
            f"numbers were used as values of the axis {axis}, which holds your own nodes and not "
            "their positions. To give each node a number, write state.on({node: number, ...})"
        )


def _apply_to_objects(ufunc: np.ufunc, operands: Sequence[Array], options: Options) -> Any:
    """Call a ufunc on arrays of objects, and get an array even if they have no dimensions."""
    if options or ufunc.nout > 1:
        return ufunc(*operands, **options)
    # Without the extra dimension, numpy would return a single result as a bare object.
    extended = [operand[..., np.newaxis] for operand in operands]
    return ufunc(*extended)[..., 0]


def _with_choices_as_objects(
    function: Any, args: Sequence[Any], options: Options
) -> tuple[Sequence[Any], Options]:
    """Return the arguments of `np.select` or `np.choose`, with each choice as objects."""
    selector, choices, *rest = args
    choices = [_as_objects(choice) for choice in choices]
    if function is np.select:
        rest = [_as_objects(default) for default in rest]
    if "default" in options:
        options = options | {"default": _as_objects(options["default"])}
    return (selector, choices, *rest), options


def _as_objects(value: Any) -> Array:
    """Return an array of Python's own objects. Anything but an array is one, even a tuple."""
    if isinstance(value, Labelled) and value.axis.labels:
        numbers = np.asarray(value)
        labels = value.axis._spell(numbers.ravel() % value.axis.size)
        return np.array(labels, dtype=object).reshape(numbers.shape)
    if isinstance(value, np.ndarray | np.generic):
        return np.asarray(value).astype(object, copy=False)
    return boxed(value)


def _as_nodes(result: Any) -> Any:
    """Return an array as Values if it holds only numbers, and otherwise as NodeValues."""
    if not isinstance(result, np.ndarray):
        return result
    array = narrowed(np.asarray(result))
    is_numeric = array.dtype != object or all(isinstance(entry, Number) for entry in array.flat)
    return array.view(Values if is_numeric else NodeValues)
