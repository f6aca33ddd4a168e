"""The numbers of an input, and what its other fields have in common."""

from __future__ import annotations

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from graphmodels.arrays import Array

if TYPE_CHECKING:
    from graphmodels.inputs.pasted import Lines, Paste, Span

Numbers = Mapping[str, int]
#: The offset in the text of the entry of a field's array that has this index.
Locator = Callable[[tuple[int, ...]], int]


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
    def depends_on(self) -> tuple[str, ...]:
        return tuple(inspect.signature(self.high).parameters) if callable(self.high) else ()

    def values(self, *others: int) -> range:
        return range(self.low, (self.high(*others) if callable(self.high) else self.high) + 1)

    def among(self, numbers: Numbers) -> range:
        """Its range, given the input's other numbers."""
        return self.values(*(numbers[name] for name in self.depends_on))

    def is_hopeless(self, value: int) -> bool:
        """Whether a value outside the range has no meaning."""
        return self.firm or value < min(0, self.low)


class Index(Number):
    """A number that names one of the things that the number `of` counts, such as a node.

    They count from `first`. Where some are removed from an input, it is renumbered.
    """

    of: str

    def __init__(self, of: str, first: int = 1) -> None:
        super().__init__(first, lambda count: first + count - 1, firm=True)
        vars(self).update(of=of, depends_on=(of,))


class Breach(NamedTuple):
    """What is wrong with a case, in the number or field `name`, `at` an entry of a field.

    A `firm` one makes the case meaningless. Any other only makes it illegal for the judge.
    """

    cause: str
    firm: bool
    name: str = ""
    at: tuple[int, ...] = ()


class Field(ABC):
    """A part of an input that is an array. Each side in its `shape` is a number, or its name."""

    name: str
    shape: tuple[str | int, ...]

    @property
    def sizes(self) -> tuple[str, ...]:
        """The numbers that say how large it is."""
        return tuple(dict.fromkeys(name for name in self.shape if isinstance(name, str)))

    def shape_in(self, numbers: Numbers) -> tuple[int, ...]:
        """0 stands for a size that `numbers` lacks."""
        return tuple(numbers.get(n, 0) if isinstance(n, str) else n for n in self.shape)

    def sizes_of(self, shape: tuple[int, ...]) -> dict[str, int]:
        return {n: size for n, size in zip(self.shape, shape, strict=True) if isinstance(n, str)}

    @abstractmethod
    def cells(self, numbers: Numbers) -> int:
        """What it adds to the size of an input."""

    @abstractmethod
    def mistake(self, numbers: Mapping[str, Number], style: str) -> str | None:
        """What is wrong with its declaration."""

    @abstractmethod
    def read(
        self, paste: Paste, lines: Lines, stated: dict[str, Span], after: int
    ) -> tuple[Array, Locator]:
        """Take it from lines of text, of which the last `after` belong to other fields."""

    @abstractmethod
    def read_list(self, paste: Paste, rows: list[Span], whole: Span) -> tuple[Array, Locator]:
        """Take it from the rows of a JSON list."""

    @abstractmethod
    def lines(self, array: Array, style: str) -> list[str]:
        """Exactly as the judge writes it."""

    @abstractmethod
    def argument(self, array: Array, style: str) -> list[Any]:
        """As new plain lists, for JSON and for functions."""

    @abstractmethod
    def breaches(self, array: Array, numbers: Numbers) -> Iterator[Breach]: ...

    @abstractmethod
    def describe(self, style: str) -> str: ...
