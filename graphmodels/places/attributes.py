"""The attributes of a network's edges or nodes, as arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.arrays import Array, frozen, widened
from graphmodels.errors import ModelError, unknown

REQUIRED = ...  # in place of a default


class Attributes:
    """`raw` has a list or an array for each name. None and NaN stand for a missing value."""

    def __init__(self, count: int, describe: Callable[[int], str]) -> None:
        self.count, self.describe = count, describe
        self.raw: dict[Any, Any] = {}
        self._columns: dict[tuple[Any, str], Array] = {}

    def gather(self, records: Sequence[Mapping[Any, Any]]) -> None:
        names = dict.fromkeys(name for record in records for name in record)
        self.raw = {name: [record.get(name) for record in records] for name in names}

    def column(self, name: Any, default: Any = REQUIRED) -> Array:
        if (key := (name, repr(default))) not in self._columns:
            values = self.raw.get(name, [None] * self.count)
            if not isinstance(values, np.ndarray) or values.dtype == object:
                values = np.fromiter(values, object, self.count)
            missing = (values != values) | (values == None)  # noqa: E711
            if default is REQUIRED:
                if name not in self.raw and self.count:
                    raise ModelError(f"{self.describe(0)}: {unknown('attribute', name, self.raw)}")
                self.refuse(name, missing, "is no number")
            elif missing.any():
                values = np.where(missing, np.array(default, object), values)
            self._columns[key] = frozen(_typed(values))
        return self._columns[key]

    def refuse(self, name: Any, faults: ArrayLike, cause: str) -> None:
        for first in np.flatnonzero(faults)[:1]:
            value = self.raw[name][first]
            has = f"no {name!r}" if value is None else f"{name}={value}, which {cause}"
            raise ModelError(f"{self.describe(first)} has {has}")


def _typed(values: Array) -> Array:
    """Numbers or text in 64 bits where all values are of one kind, and else as they are."""
    if values.dtype == object:
        kinds = set(map(type, listed := values.tolist()))
        if all(issubclass(kind, int | float | np.number | np.bool_) for kind in kinds) or kinds == {
            str
        }:
            values = np.array(listed, None if listed else np.int64)
    return values.astype(widened(values.dtype))
