"""Every tiny input, numbered, so that any stretch of them can be run anywhere."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache

from graphmodels.generating.fields.base import Listing, Sizes
from graphmodels.generating.maker import CaseGenerator
from graphmodels.generating.trial import Input
from graphmodels.inputs.layout import Case, Layout

TINY = 30  # cells
_STRIDE = 2**61 - 1  # a prime: stepping by it visits each index once, in a scattered order


class Shelf:
    """All candidates of one choice of sizes: each field's arrays × the other numbers."""

    def __init__(self, layout: Layout, sizes: Sizes, listings: list[Listing]) -> None:
        self.layout, self.sizes, self.listings = layout, sizes, listings
        self.cells, self.ranges = layout.size_of(sizes), _ranges(layout, sizes)
        self.size = math.prod([*(each.total for each in listings), *map(len, self.ranges.values())])

    def __getitem__(self, index: int) -> Case:
        index = index * _STRIDE % self.size
        numbers, arrays = dict(self.sizes), {}
        for field, listing in zip(self.layout.arrays, self.listings, strict=False):
            index, digit = divmod(index, listing.total)
            arrays[field.name] = listing.get(digit)
        for name, values in self.ranges.items():
            index, digit = divmod(index, len(values))
            numbers[name] = values[digit]
        return self.layout.case(arrays, numbers)


def _ranges(layout: Layout, sizes: Sizes) -> dict[str, range]:
    """The other numbers' ranges. One that depends on another such gets that one's highest."""
    ranges: dict[str, range] = {}
    for name in sorted(
        layout.numbers.keys() - sizes, key=lambda n: (len(layout.ranges[n].depends_on), n)
    ):
        ranges[name] = layout.ranges[name].among(sizes | {n: r.stop - 1 for n, r in ranges.items()})
    return ranges


class Tiny:
    """The candidates of all tiny sizes, fewest cells first.

    Those of fewer cells than `listed` are here. Below `proven`, every legal input is among them;
    from there on, entries with a wide range take only a few of their values.
    """

    def __init__(self, layout: Layout) -> None:
        maker = CaseGenerator(layout)
        limit = next((n for n in (TINY, 10, 3) if maker.sizes_up_to(n) is not None), 0)
        self.shelves: list[Shelf] = []
        self.listed = self.proven = limit + 1
        choices = maker.sizes_up_to(limit) or []
        for sizes in choices:
            highest = {name: allowed.stop - 1 for name, allowed in _ranges(layout, sizes).items()}
            found = [supply.listing(sizes | highest) for supply in maker.supplies]
            if None in found:
                self.listed = layout.size_of(sizes)
                break
            self.shelves.append(shelf := Shelf(layout, sizes, list(filter(None, found))))
            if shelf.size and not all(listing.complete for listing in shelf.listings):
                self.proven = min(self.proven, shelf.cells)
        if layout.several and choices:  # inputs of several cases are not listed
            least = layout.cases.low if layout.cases else 1
            self.proven = min(self.proven, 2 * layout.size_of(choices[0])) if least <= 1 else 0
        self.proven = min(self.proven, self.listed)

    def inputs(self, first: int, stop: int) -> Iterator[Input]:
        for shelf in self.shelves:
            for index in range(max(first, 0), min(stop, shelf.size)):
                yield (shelf[index],)
            first, stop = first - shelf.size, stop - shelf.size

    def count_below(self, cells: int) -> float:
        """How many candidates have fewer cells; inf if they are not all listed."""
        if cells > self.listed:
            return math.inf
        return sum(shelf.size for shelf in self.shelves if shelf.cells < cells)

    def covered_by(self, count: int, max_cells: int) -> int:
        """The most cells such that the first `count` candidates hold all inputs up to it."""
        sizes = {
            shelf.cells for shelf in self.shelves if shelf.cells < min(self.proven, max_cells + 1)
        }
        return max((n for n in sizes if self.count_below(n + 1) <= count), default=0)


tiny_inputs = lru_cache(maxsize=4)(Tiny)
