"""Values by node, as `State.on` reads them: sets, dicts, columns with an index, and arrays."""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterable, Mapping, Set
from itertools import repeat
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError, unknown
from graphmodels.modeling.axes import Names
from graphmodels.modeling.values import plain
from graphmodels.places.missing_values import missing_in
from graphmodels.places.node_names import NO_NODE, checked_nodes
from graphmodels.places.user_columns import as_column, has_index, is_data_frame, objects, typed

#: A table of up to this many keys is checked on every call, since that takes less time than the
#: rest of a call of the moves function.
_FEW_KEYS = 200
#: How many dicts and sets are remembered, and how many indexes.
_MAX_REMEMBERED = 32
#: The row of a node that an index lacks.
_NO_ROW = -1
#: Stands for a state that is off the axis. No table has this key.
_ABSENT_KEY = object()
_INDEX_ADVICE = ". A Series is read by its index: make the nodes its index, and drop any other rows"


def is_table(given: object) -> bool:
    """Return whether it is read by its keys or labels, and not by position."""
    return isinstance(given, (Mapping, Set)) or has_index(given)


def dict_of(given: Any, what: str) -> dict[Any, Any]:
    """Return a copy of a dict, or a column's values by the labels of its index."""
    if not has_index(given):
        return dict(given)
    _require_unique(given.index, what)
    return dict(zip(given.index.tolist(), as_column(given, what), strict=True))


def node_array(given: Any, node_count: int, *, nodes_kept_their_order: bool) -> Array:
    """Return an array or a list that has a value for each node, in the order of their numbers."""
    if is_data_frame(given):
        raise ModelError('on() takes one column of a data frame, as in frame["height"]')
    is_xarray = hasattr(given, "indexes")
    if is_xarray:  # Its labels would be lost.
        raise ModelError("on() takes labelled values as a Series: pass its .to_series()")
    array = plain(given, "the array")
    # If the nodes were sorted, it is unclear which of the two orders the array follows.
    if array.shape != (node_count,) or not nodes_kept_their_order:
        raise ModelError(
            "on() takes a set of nodes, or a dict or a Series by node. An array needs a value "
            f"for each of the {node_count} nodes, which if they are ints must be in "
            "ascending order"
        )
    if isinstance(given, list | tuple):  # numpy may have made floats or text of its ints.
        return typed(objects(given))
    return array


class NodeTables:
    """Reads tables by node, and refuses any key that is no node.

    The moves function may be called thousands of times, so the keys of a large table are checked
    once for each compile. Values are read from the table itself on every call.
    """

    def __init__(self, nodes: Names) -> None:
        self._nodes = nodes
        #: Dicts and sets, each with its length when it was checked.
        self._checked_tables: deque[tuple[object, int]] = deque(maxlen=_MAX_REMEMBERED)
        #: Indexes, which cannot change, each with the result of `_rows_in`.
        self._known_indexes: deque[tuple[Any, Array]] = deque(maxlen=_MAX_REMEMBERED)

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle leaves out the user's tables that are remembered here.
        return NodeTables, (self._nodes,)

    def forget(self) -> None:
        """Check each table again when it is next read."""
        self._checked_tables.clear()
        self._known_indexes.clear()

    def read(self, table: Any, numbers: Array, default: object) -> Array:
        """Return the value at each of these nodes' numbers, which may be off the axis.

        A `default` of None stands for the zero of the table's type.
        """
        if has_index(table):
            return self._read_series(table, numbers, default)
        self._check_keys(table)
        keys = self._keys_of(numbers)
        if isinstance(table, Set):
            return np.fromiter(map(table.__contains__, keys), bool, count=len(keys))
        if default is None:
            first_value = next(iter(table.values()), 0)
            default = _zero_like(first_value)
        return typed(objects(map(table.get, keys, repeat(default))))

    def _keys_of(self, numbers: Array) -> list[Any]:
        """Return the node that has each number, or _ABSENT_KEY."""
        names = self._nodes.names
        count = len(names)
        return [
            names[number] if 0 <= number < count else _ABSENT_KEY for number in numbers.tolist()
        ]

    def _read_series(self, series: Any, numbers: Array, default: object) -> Array:
        rows = self._rows_in(series.index).take(numbers, mode="clip")
        is_on_axis = (numbers >= 0) & (numbers < len(self._nodes))
        has_row = is_on_axis & (rows != _NO_ROW)
        found = as_column(series.take(rows[has_row]), "the table")
        # NaN is a float like any other. The other missing values have no meaning in numpy.
        if found.dtype == object:
            self._refuse_missing(found, numbers[has_row])
        if has_row.all():
            return typed(found)

        if default is None:
            first_value = series.iloc[0] if len(series) else 0
            default = _zero_like(first_value)
        values = objects([default]).repeat(len(rows))
        values[has_row] = found
        return typed(values)

    def _refuse_missing(self, values: Array, numbers: Array) -> None:
        without_value = numbers[missing_in(values)]
        if without_value.size:
            node = self._nodes[without_value[0]]
            raise ModelError(
                f"on(): the table has a missing value at the node {node!r}: "
                "use its fillna() or dropna()"
            )

    def _rows_in(self, index: Any) -> Array:
        """Return each node's row in the index of a Series, or _NO_ROW."""
        for known_index, rows in self._known_indexes:
            if known_index.is_(index):
                return rows
        _require_unique(index, "the table of on()")
        numbers = self._numbers_of(index.tolist(), advice=_INDEX_ADVICE)
        rows = np.full(len(self._nodes), _NO_ROW)
        rows[numbers] = np.arange(len(index))
        self._known_indexes.append((index, rows))
        return rows

    def _check_keys(self, table: Collection[Any]) -> None:
        """Raise if a key of a dict or a set is no node."""
        for checked_table, length in self._checked_tables:
            if checked_table is table and length == len(table):
                return
        self._numbers_of(table)
        if len(table) > _FEW_KEYS:
            self._checked_tables.append((table, len(table)))

    def _numbers_of(self, keys: Iterable[Any], advice: str = "") -> list[int]:
        """Return the number of each key among the nodes. Raise if one is no node."""
        names = checked_nodes(keys, what="on(): a key of the table")
        numbers = list(map(self._nodes.numbers.get, names, repeat(NO_NODE)))
        if NO_NODE not in numbers:
            return numbers
        key = names[numbers.index(NO_NODE)]
        # `in` also finds the node 7 by the text "7", which the lookup above does not.
        is_text_of_node = key in self._nodes
        if is_text_of_node:
            node = self._nodes[self._nodes.index(key)]
            raise ModelError(f"on(): the key {key!r} is text, but the node is {node!r}")
        raise ModelError(f"on(): {unknown('node', key, self._nodes)}{advice}")


def _require_unique(index: Any, what: str) -> None:
    if not index.is_unique:
        label = index[index.duplicated()].tolist()[0]
        raise ModelError(f"{what} has the label {label!r} twice in its index: keep one row for it")


def _zero_like(value: object) -> object:
    if isinstance(value, bool | np.bool_):
        return False
    if isinstance(value, str):
        return ""
    if isinstance(value, float | np.floating):
        return 0.0
    return 0
