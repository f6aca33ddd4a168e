"""The numbers of an input, and the base class of its arrays."""

from __future__ import annotations

import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from graphmodels.arrays import Array

#: The values of an input's numbers, by name.
Numbers = Mapping[str, int]


@dataclass(frozen=True)
class Number:
    """The inclusive range of a number in the input.

    `high` may be a function: of (rows, cols), or in a layout of `fields`, of the numbers that its
    parameters name. Outside the range an input is illegal for the judge but can still be solved,
    unless it is `firm`, as that of a position or a direction code is.
    """

    low: int
    high: int | Callable[..., int]
    firm: bool = False

    @cached_property
    def _depends_on(self) -> tuple[str, ...]:
        """The names of the numbers that `high` is a function of."""
        if not callable(self.high):
            return ()
        return tuple(inspect.signature(self.high).parameters)

    def values(self, *others: int) -> range:
        """Return the range, given the values of the numbers that it depends on, in order."""
        high = self.high(*others) if callable(self.high) else self.high
        return range(self.low, high + 1)

    def _values_given(self, numbers: Numbers) -> range:
        """Return the range, given the input's other numbers by name."""
        others = [numbers[name] for name in self._depends_on]
        return self.values(*others)


class Index(Number):
    """A number that names one of the things that the number `of` counts, such as a node.

    They count from `first`. Where some are removed from an input, it is renumbered.
    """

    of: str

    def __init__(self, of: str, first: int = 1) -> None:
        super().__init__(low=first, high=lambda count: first + count - 1, firm=True)
        # A Number is frozen, so these go straight into its dictionary.
        vars(self).update(of=of, _depends_on=(of,))


def depending_on(number: Number, names: tuple[str, ...]) -> Number:
    """Return a copy whose `high` is given these numbers, whatever its parameters are called."""
    copy = replace(number)
    vars(copy)["_depends_on"] = names  # This fills the cache of the property.
    return copy


class Field(ABC):
    """An array in an input.

    Each side in its `shape` is a fixed length, or the name of the number that gives the length.
    """

    name: str
    shape: tuple[str | int, ...]

    @property
    def _sizes(self) -> tuple[str, ...]:
        """The names of the numbers that say how large it is, each once."""
        names = [side for side in self.shape if isinstance(side, str)]
        return tuple(dict.fromkeys(names))

    def _shape_in(self, numbers: Numbers) -> tuple[int, ...]:
        """Return its shape in an input with these numbers. A side that they do not give is 0."""
        return tuple(numbers.get(side, 0) if isinstance(side, str) else side for side in self.shape)

    def _sizes_of(self, shape: tuple[int, ...]) -> dict[str, int]:
        """Return the numbers that an array of this shape implies."""
        sides = zip(self.shape, shape, strict=True)
        return {side: length for side, length in sides if isinstance(side, str)}

    def _input_size(self, numbers: Numbers) -> int:
        """Return what it adds to the size of an input with these numbers."""
        return math.prod(self._shape_in(numbers))

    @abstractmethod
    def _argument(self, array: Array, style: str) -> list[Any]:
        """Return the array as new plain lists, for JSON and for the arguments of a function."""

    @abstractmethod
    def _describe(self, style: str) -> str:
        """Return a few words on it, for the description of a problem."""


def implied_numbers(fields: Iterable[Field]) -> set[str]:
    """Return the names of the numbers that can be told from the shapes of these fields' arrays."""
    return {side for field in fields for side in field.shape if isinstance(side, str)}
