"""Make, alter and simplify whole cases, through each field's Supply. They may not be legal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.random import Generator

from graphmodels.arrays import Array
from graphmodels.generating.fields.base import Dice, Recipe, Sizes, Supply, clamped, lower
from graphmodels.generating.fields.edges import EdgeSupply
from graphmodels.generating.fields.grid import GridSupply
from graphmodels.generating.fields.rows import NumberSupply, RowSupply
from graphmodels.inputs.fields import Index, Numbers
from graphmodels.inputs.grid_field import Cells
from graphmodels.inputs.layout import Case, Layout
from graphmodels.inputs.row_fields import Edges, Rows

_SUPPLIES: dict[type, type[Supply]] = {Cells: GridSupply, Rows: RowSupply, Edges: EdgeSupply}
_MAX_CHOICES = 20_000  # of sizes, that are listed


class CaseGenerator(Dice):
    def __init__(self, layout: Layout, rng: Generator | None = None) -> None:
        self.layout, self.rng = layout, rng or np.random.default_rng(0)
        self.fields = {f.name: _SUPPLIES[type(f)](f, layout, self.rng) for f in layout.arrays}
        self.supplies = list(self.fields.values()) or [NumberSupply(None, layout, self.rng)]

    def sizes(self, order: Recipe) -> Sizes:
        """Where fields share a size, the one with the most sizes chooses it."""
        sizes: Sizes = {}
        share = order._replace(most=max(1, order.most // len(self.supplies)))
        for own in sorted((supply.sizes(share) for supply in self.supplies), key=len):
            sizes |= own
        return sizes

    def sizes_up_to(self, cells: int) -> list[Sizes] | None:
        """Every legal choice of sizes up to so many cells, smallest first; None if too many."""
        choices: list[Sizes] = [{}]
        for supply in self.supplies:
            own = list(islice(supply.sizes_up_to(cells), _MAX_CHOICES))
            if len(own) * len(choices) >= _MAX_CHOICES:
                return None
            choices = [a | b for a in choices for b in own if a | b == b | a]
        return sorted(
            (c for c in choices if self.layout.size_of(c) <= cells), key=self.layout.size_of
        )

    def case(self, order: Recipe, sizes: Sizes | None = None) -> Case:
        numbers, arrays = dict(self.sizes(order) if sizes is None else sizes), {}
        free = [name for name in self.layout.numbers if name not in numbers]
        at_ends, named = order.kind == "extreme" or self.below(5) < 3, set()
        for name in sorted(free, key=lambda name: len(self.layout.ranges[name].depends_on)):
            number, allowed = self.layout.ranges[name], self._range(name, numbers)
            numbers[name] = self._number(name, numbers)
            if isinstance(number, Index) and at_ends:  # a start first, and a goal last
                numbers[name] = allowed[-1 if number.of in named else 0]
                named.add(number.of)
            elif order.kind == "extreme" and not number.firm:  # budgets: mostly at their most
                numbers[name] = allowed[0 if order.number % 3 == 2 else -1]
        for name, supply in self.fields.items():
            arrays[name] = supply.make(order, numbers)
            numbers |= supply.field.sizes_of(arrays[name].shape)
        return self.fitted(arrays, numbers)

    def fitted(self, arrays: Mapping[str, Array], numbers: Numbers) -> Case:
        """The case of these arrays, with the numbers that are no sizes brought into range."""
        arrays, numbers = dict(arrays), dict(numbers)
        for name, supply in self.fields.items():
            arrays[name] = supply.typified(arrays[name])
            numbers |= supply.field.sizes_of(arrays[name].shape)
        for name in self.layout.parameters:
            numbers[name] = clamped(numbers[name], self._range(name, numbers))
        return self.layout.case(arrays, numbers)

    def _range(self, name: str, numbers: Numbers) -> range:
        number = self.layout.ranges[name]
        return number.among(numbers) or range(number.low, number.low + 1)

    def _number(self, name: str, numbers: Numbers) -> int:
        """Budgets matter when they are tight, so low values are favoured; positions are not."""
        allowed = self._range(name, numbers)
        tight = not self.layout.ranges[name].firm and self.rng.random() < 0.75
        return int(self.pick(allowed[:3] if tight else allowed))

    def _arrays(self, case: Case) -> dict[str, Array]:
        return {name: case.array(supply.field) for name, supply in self.fields.items()}

    def mutated(self, case: Case, focus: Sequence[Any] = ()) -> Case:
        """A close neighbour, often changed on a cell of `focus`."""
        arrays, numbers = self._arrays(case), dict(case.all_numbers)
        if not arrays:
            numbers[self.pick(list(numbers))] += self.below(9) - 4
        elif self.layout.parameters and self.rng.random() < 0.15:
            name = self.pick(self.layout.parameters)
            numbers[name] = self._number(name, numbers)
        else:
            name = self.pick(list(arrays))
            arrays[name] = self.fields[name].mutated(arrays[name], numbers, focus)
        return self.fitted(arrays, numbers)

    def nearby(self, case: Case, grow: bool) -> Case:
        """Mostly a close neighbour, and now and then something further, to escape a dead end."""
        arrays = self._arrays(case)
        if len(arrays) == 1 and self.below(6) == 0:
            [(name, array)] = arrays.items()
            if (changed := self.fields[name].reshaped(array, grow)) is not array:
                return self.fitted({name: changed}, case.all_numbers)
        return self.mutated(case)

    def smaller(self, case: Case) -> Iterator[Case]:
        """Cases of fewer cells, the boldest cuts first. Whatever names a thing is renumbered."""
        arrays, numbers = self._arrays(case), case.all_numbers
        for name, supply in self.fields.items():
            for array, renumbering in supply.cuts(arrays[name], numbers):
                cut = {
                    n: s.following(arrays[n], renumbering)
                    for n, s in self.fields.items()
                    if n != name
                }
                moved = numbers | {size: int(new.max()) + 1 for size, new in renumbering.items()}
                for each, number in self.layout.ranges.items():
                    if isinstance(number, Index) and number.of in renumbering:
                        before = renumbering[number.of][: numbers[each] - number.low + 1]
                        moved[each] = number.low + int(
                            before[-1] if before[-1] >= 0 else before.max()
                        )
                yield self.fitted(cut | {name: array}, moved)
                if (guessed := self._guessed(numbers, moved, renumbering)) != moved:
                    yield self.fitted(cut | {name: array}, guessed)

    def _guessed(self, old: Numbers, new: Sizes, renumbering: dict[str, Array]) -> Sizes:
        """A firm Number whose range shrank is likely a position, which must follow the cut."""
        first = min((int(r.argmin()) for r in renumbering.values() if r.min() < 0), default=0)
        guessed = dict(new)
        for name, number in self.layout.ranges.items():
            if number.firm and not isinstance(number, Index) and old[name] - number.low > first:
                guessed[name] -= len(number.among(old)) - len(number.among(new))
        return guessed

    def plainer(self, case: Case) -> Iterator[Case]:
        """Cases with lower numbers or plainer entries."""
        arrays, numbers = self._arrays(case), case.all_numbers
        if not arrays:
            yield self.fitted(arrays, {name: value // 2 for name, value in numbers.items()})
        for name in self.layout.parameters:
            for value in lower(numbers[name], self.layout.numbers[name].low):
                yield self.fitted(arrays, numbers | {name: value})
        for name, supply in self.fields.items():
            for array in supply.plainer(arrays[name], numbers):
                yield self.fitted(arrays | {name: array}, numbers)

    def complexity(self, cases: Sequence[Case]) -> tuple[int, ...]:
        """The order of simplicity: fewer cells, then plainer entries, then lower numbers."""
        clutter = [s.clutter(case.array(s.field)) for case in cases for s in self.fields.values()]
        return (
            sum(case.input_size for case in cases),
            len(cases),
            *map(sum, zip(*clutter, strict=True)),
            sum(abs(number) for case in cases for number in case.numbers.values()),
        )
