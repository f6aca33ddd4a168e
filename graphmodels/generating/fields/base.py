"""What the generators and the shrinker ask of each kind of field."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from graphmodels.arrays import Array
from graphmodels.inputs.fields import Numbers
from graphmodels.inputs.layout import Layout

#: The largest inputs that a search runs even past its budget.
EXTREMES = 7
Sizes = dict[str, int]


class Recipe(NamedTuple):
    """A kind of input, of at most `most` cells. `number` tells extreme ones apart."""

    kind: str
    most: int
    number: int = 0


class Listing(NamedTuple):
    """Arrays of one size, numbered. They are all that there are, if it is `complete`."""

    total: int
    get: Callable[[int], Any]
    complete: bool = True


class Reduction(NamedTuple):
    """A smaller array. For each size that shrank, `renumbering` has each old index's new one.

    An index that went has -1, or the index of the one that it was merged with.
    """

    array: Any
    renumbering: dict[str, Array]


class Dice:
    """Random choices from `rng`."""

    rng: Generator

    def below(self, stop: int) -> int:
        """A random index; several times faster than Generator.integers."""
        return int(self.rng.random() * stop)

    def pick(self, choices: Any) -> Any:
        return choices[self.below(len(choices))]


class Supply(Dice, ABC):
    """The arrays of one field. Its sizes are chosen first, since other fields may share them."""

    def __init__(self, field: Any, layout: Layout, rng: Generator) -> None:
        self.field, self.layout, self.rng = field, layout, rng

    def span(self, size: str | int, numbers: Numbers | None = None) -> range:
        if isinstance(size, int):
            return range(size, size + 1)
        return self.layout.ranges[size].among(numbers or {})

    @abstractmethod
    def sizes(self, order: Recipe) -> Sizes: ...

    @abstractmethod
    def sizes_up_to(self, cells: int) -> Iterator[Sizes]:
        """Every legal choice of sizes with at most so many cells."""

    @abstractmethod
    def make(self, order: Recipe, numbers: Numbers) -> Any: ...

    @abstractmethod
    def listing(self, numbers: Numbers) -> Listing | None:
        """None if there are too many even to number."""

    def extreme_form(self, number: int) -> str:
        """The name of the recipe for this one of the largest arrays, if they have names."""
        return ""

    def typified(self, array: Array) -> Array:
        """The nearest array with the shape that real inputs have."""
        return array

    def mutated(self, array: Array, numbers: Numbers, focus: Sequence[Any]) -> Array:
        """A close neighbour, often changed at a place in `focus`."""
        return array

    def reshaped(self, array: Array, grow: bool) -> Array:
        """The array turned, or if it may `grow` a little larger, to escape a dead end."""
        return array

    def cuts(self, array: Array, numbers: Numbers) -> Iterator[Reduction]:
        """The boldest first."""
        return iter(())

    def following(self, array: Array, renumbering: dict[str, Array]) -> Array:
        """The array after another field's cut."""
        for axis, size in enumerate(self.field.shape):
            if size in renumbering:
                new, old = np.unique(renumbering[size], return_index=True)
                array = array.take(old[new >= 0], axis)
        return array

    def plainer(self, array: Array, numbers: Numbers) -> Iterator[Array]:
        return iter(())

    def clutter(self, array: Array) -> tuple[int, int]:
        """Among arrays of one size, less is simpler."""
        return int(np.count_nonzero(array)), int(array.sum())


def clamped(value: int, allowed: range) -> int:
    return max(allowed.start, min(allowed.stop - 1, value))


def stretches(length: int) -> Iterator[list[slice]]:
    """Ways to cut a length into halves, quarters and so on, down to ones."""
    width = length
    while width > 1:
        width = (width + 1) // 2
        yield [slice(first, first + width) for first in range(0, length - width + 1, width)][::-1]


def less(length: int, part: slice) -> Array:
    """The renumbering that removes a part."""
    kept = np.ones(length, bool)
    kept[part] = False
    return np.where(kept, kept.cumsum() - 1, -1)


def lower(value: int, low: int) -> list[int]:
    """Values to try in place of one that is above `low`, lowest first."""
    tries = [
        low,
        low + 1,
        low + 2,
        *(value - ((value - low) >> s) for s in (1, 2, 4, 7)),
        value - 1,
    ]
    return [each for each in dict.fromkeys(tries) if low <= each < value]
