"""Making, listing and simplifying rows of numbers, and inputs that are nothing but numbers."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.generating.fields.base import (
    Listing,
    Recipe,
    Reduction,
    Sizes,
    Supply,
    clamped,
    less,
    lower,
    stretches,
)
from graphmodels.inputs.fields import Index, Numbers
from graphmodels.inputs.row_fields import Rows

#: About how large each kind of input is.
SCALES = {"degenerate": 3, "guided": 12, "random": 10, "structured": 14, "medium": 45}
_FEW = 4  # values of an entry, past which tiny inputs take only the lowest three and the highest


class RowSupply(Supply):
    field: Rows

    def sizes(self, order: Recipe) -> Sizes:
        sizes: Sizes = {}
        for done, name in enumerate(names := self.field.sizes):
            room = int(
                (order.most / max(1, math.prod(sizes.values()))) ** (1 / (len(names) - done))
            )
            wanted = (
                room if order.kind == "extreme" else min(room, self.below(SCALES[order.kind] + 1))
            )
            sizes[name] = clamped(wanted, self.span(name, sizes))
        return sizes

    def sizes_up_to(self, cells: int) -> Iterator[Sizes]:
        def more(sizes: Sizes) -> Iterator[Sizes]:
            if len(sizes) == len(names := self.field.sizes):
                yield from [sizes] if self.field.cells(sizes) <= cells else []
                return
            for size in self.span(name := names[len(sizes)], sizes)[: cells + 1]:
                yield from more(sizes | {name: size})

        return more({})

    def entries(self, low: Any, high: Any, shape: tuple[int, ...]) -> Array:
        """Values in a range: all alike, near one end, at both, or anywhere."""
        spread = self.pick([0, 1, 2, 4, 9, 9, 99, high - low, high - low])
        offsets = (self.rng.random(shape) * (np.minimum(spread, high - low) + 1)).astype(np.int64)
        from_top = self.rng.random(shape) < self.pick([0, 0, 0, 0.3, 1])
        return np.asarray(np.where(from_top, high - offsets, low + offsets))

    def make(self, order: Recipe, numbers: Numbers) -> Array:
        shape, (low, high) = self.field.shape_in(numbers), self.field.bounds(numbers)
        if not self.field.distinct:
            return self.entries(low, high, shape)
        span = high[0] - low[0] + 1
        values = low[0] + self.rng.choice(span, min(span, math.prod(shape)), replace=False)
        if order.kind in ("degenerate", "structured", "guided") and len(values):
            values = np.roll(
                np.sort(values), -min(1, self.below(4))
            )  # in order, and then disturbed
            for _ in range(self.below(SCALES[order.kind])):
                values = self._stirred(values, shape[1])
        return np.resize(values, shape)

    def _stirred(self, values: Array, width: int) -> Array:
        """The least value swapped with a neighbour: in its row or column, or across a row's end."""
        values, at = values.copy(), int(values.argmin())
        other = (at + self.pick([-1, 1, -width, width])) % len(values)
        values[[at, other]] = values[[other, at]]
        return values

    def listing(self, numbers: Numbers) -> Listing | None:
        if self.field.distinct:
            return None
        shape, columns, complete = self.field.shape_in(numbers), [], True
        for column in self.field.columns:
            span = column.among(numbers)
            complete &= (few := len(span) <= _FEW or isinstance(column, Index))
            columns.append(list(span) if few else [*span[:3], span[-1]])
        every = columns * (math.prod(shape) // len(columns))

        def get(index: int) -> Array:
            entries = []
            for values in every:
                index, digit = divmod(index, len(values))
                entries.append(values[digit])
            return np.array(entries, np.int64).reshape(shape)

        return Listing(math.prod(map(len, every)), get, complete or not every)

    def mutated(self, array: Array, numbers: Numbers, focus: Sequence[Any]) -> Array:
        if self.field.distinct and array.size:
            return self._stirred(array.ravel(), array.shape[1]).reshape(array.shape)
        array, (low, high) = array.copy(), self.field.bounds(numbers)
        for _ in range(1 + self.below(2) if array.size else 0):
            row, col = map(self.below, array.shape)
            least, most = int(low[col % len(low)]), int(high[col % len(low)])
            near = int(array[self.pick([row, self.below(len(array))]), col]) + self.below(5) - 2
            anywhere = least + self.below(min(most - least + 1, self.pick([4, 20, 2**62])))
            array[row, col] = clamped(self.pick([near, anywhere]), range(least, most + 1))
        return array

    def cuts(self, array: Array, numbers: Numbers) -> Iterator[Reduction]:
        for name in (name for name in self.field.sizes if name in self.field.shape):
            for level in [[slice(None)], *stretches(numbers[name])] if numbers[name] else ():
                for part in level:
                    renumbering = {name: less(numbers[name], part)}
                    yield Reduction(self.following(array, renumbering), renumbering)

    def following(self, array: Array, renumbering: dict[str, Array]) -> Array:
        """Entries that name what went are renumbered, or go with their rows."""
        array = super().following(array, renumbering).copy()
        for col in range(array.shape[1]):
            column = self.field.columns[col % len(self.field.columns)]
            if isinstance(column, Index) and column.of in renumbering:
                array[:, col] = renumbering[column.of][array[:, col] - column.low] + column.low
                array = array[array[:, col] >= column.low]
        return array

    def plainer(self, array: Array, numbers: Numbers) -> Iterator[Array]:
        if self.field.distinct:
            for one, other in combinations(range(min(array.size, 30)), 2):
                swapped = array.copy()
                swapped.flat[one], swapped.flat[other] = array.flat[other], array.flat[one]
                yield swapped
            return
        low = np.broadcast_to(self.field.bounds(numbers)[0], array.shape)
        free = np.array([not isinstance(column, Index) for column in self.field.columns])
        ranks = np.unique((array - low) * free, return_inverse=True)[1].reshape(array.shape)
        for lowered in (low, low + ranks, (array + low) // 2):
            yield np.where(free, lowered, array)
        for row, col in np.argwhere(array > low)[:300].tolist():
            for value in lower(int(array[row, col]), int(low[row, col])):
                simpler = array.copy()
                simpler[row, col] = value
                yield simpler

    def clutter(self, array: Array) -> tuple[int, int]:
        if not self.field.distinct:
            return 0, int(abs(array).sum())
        flat = array.ravel()
        return int((flat[1:] != flat[:-1] + 1).sum()), int(flat[:1].sum())


class NumberSupply(Supply):
    """Stands for a field where a layout has none. Its "sizes" are the numbers themselves."""

    def sizes(self, order: Recipe) -> Sizes:
        sizes: Sizes = {}
        for i, name in enumerate(self.layout.numbers):
            span, room = self.span(name, sizes), order.most // len(self.layout.numbers)
            top = min(span.stop - 1 - span.start, room)
            if order.kind == "extreme":  # each at an end of its range, or near one
                jitter = self.below(min(top, 9) + 1) if order.number > 3 else 0
                sizes[name] = span.start + (top - jitter if order.number >> i % 2 & 1 else jitter)
            else:
                sizes[name] = span.start + self.below(min(top, SCALES[order.kind] ** 2) + 1)
        return sizes

    def sizes_up_to(self, cells: int) -> Iterator[Sizes]:
        def more(sizes: Sizes, left: int) -> Iterator[Sizes]:
            if len(sizes) == len(names := list(self.layout.numbers)):
                yield sizes
                return
            for spent, value in enumerate(self.span(name := names[len(sizes)], sizes)[: left + 1]):
                yield from more(sizes | {name: value}, left - spent)

        return more({}, cells)

    def make(self, order: Recipe, numbers: Numbers) -> None:
        """There is no array."""

    def listing(self, numbers: Numbers) -> Listing:
        return Listing(1, lambda index: None)
