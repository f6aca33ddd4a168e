"""The attributes of a network's edges or nodes, as arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from graphmodels.arrays import Array, frozen
from graphmodels.errors import ModelError, unknown
from graphmodels.places.missing_values import missing_in
from graphmodels.places.user_columns import objects, typed

#: Stands for no default. None cannot, since it is a default that users may give.
REQUIRED = ...


class Attributes:
    """A table with a row for each edge or for each node, and a column for each attribute.

    `describe_row` names a row in errors, as in "the edge (1, 2)".
    """

    def __init__(self, row_count: int, describe_row: Callable[[int], str]) -> None:
        self._row_count = row_count
        self._describe_row = describe_row
        #: The columns as the user gave them. Values may be missing.
        self.raw: dict[Any, Array] = {}
        #: The results of `column`, by its arguments.
        self._known_columns: dict[tuple[Any, str], Array] = {}

    def set_rows(self, rows: Sequence[Mapping[Any, Any]]) -> None:
        """Take the attributes from a dict for each row, which is how networkx holds them."""
        names = dict.fromkeys(name for row in rows for name in row)
        for name in names:
            self.raw[name] = objects([row.get(name) for row in rows])

    def column(self, name: Any, default: Any = REQUIRED) -> Array:
        """Return every value of an attribute, with `default` for the missing ones."""
        # The default itself would be a poor key: a list has no hash, and 0 equals 0.0.
        key = (name, repr(default))
        if key not in self._known_columns:
            values = self._required(name) if default is REQUIRED else self._filled(name, default)
            self._known_columns[key] = frozen(typed(values))
        return self._known_columns[key]

    def describe_value(self, name: Any, row: int) -> str:
        """Return a text such as "the edge (1, 2) has weight=-3"."""
        value = self.raw[name][row]
        # str() keeps numpy's strings from being shown with the name of their type.
        shown = repr(str(value)) if isinstance(value, str) else str(value)
        return f"{self._describe_row(row)} has {name}={shown:.80}"

    def _required(self, name: Any) -> Array:
        """Return the values of an attribute. Raise if any is missing."""
        if self._row_count == 0:
            return objects([])
        if name not in self.raw:
            raise ModelError(f"{self._describe_row(0)}: {unknown('attribute', name, self.raw)}")
        values = self.raw[name]
        missing_rows = missing_in(values).nonzero()[0]
        if missing_rows.size:
            raise self._missing_value_error(name, row=missing_rows[0])
        return values

    def _missing_value_error(self, name: Any, row: int) -> ModelError:
        if self.raw[name][row] is None:
            fault = f"{self._describe_row(row)} has no {name!r}"
        else:
            fault = f"{self.describe_value(name, row)}, which stands for a missing value"
        return ModelError(f"{fault}: fill it in, or in a moves function read it with a default")

    def _filled(self, name: Any, default: Any) -> Array:
        """Return the values of an attribute, with `default` in place of any that is missing."""
        values = self.raw.get(name)
        if values is None:
            values = np.full(self._row_count, None)
        is_missing = missing_in(values)
        if not is_missing.any():
            return values
        return np.where(is_missing, objects([default]), values)
