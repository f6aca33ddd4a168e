"""Making and listing inputs that are nothing but numbers."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from graphmodels.generating.fields.base import FieldGenerator, Listing, Recipe, Sizes
from graphmodels.generating.fields.rows import SCALES
from graphmodels.generating.kinds import InputKind
from graphmodels.inputs.fields import Numbers
from graphmodels.inputs.layout import Layout

#: The first extreme inputs put two numbers exactly at the ends of their ranges, in all four ways.
_EXACT_EXTREMES = 4
#: Later ones stay up to this far from the ends.
_MAX_DISTANCE_FROM_END = 9


class NumbersGenerator(FieldGenerator):
    """Takes the place of a field's generator where a layout has no array.

    Its "sizes" are the numbers themselves. Each adds to the input's size its distance from the
    lowest value of its range, which is called its offset here.
    """

    def __init__(self, layout: Layout, rng: np.random.Generator) -> None:
        super().__init__(field=None, layout=layout, rng=rng)

    def choose_sizes(self, recipe: Recipe) -> Sizes:
        names = self.layout.numbers
        sizes: Sizes = {}
        for position, name in enumerate(names):
            allowed = self.allowed_values(name, sizes)
            max_offset = min(allowed.stop - 1 - allowed.start, recipe.max_size // len(names))
            if recipe.kind == InputKind.EXTREME:
                offset = self._extreme_offset(recipe, position, max_offset)
            else:
                offset = self.below(min(max_offset, SCALES[recipe.kind] ** 2) + 1)
            sizes[name] = allowed.start + offset
        return sizes

    def _extreme_offset(self, recipe: Recipe, position: int, max_offset: int) -> int:
        """Return an offset at or near one end, for the number at this position in the layout."""
        distance = 0
        if recipe.number >= _EXACT_EXTREMES:
            distance = self.below(min(max_offset, _MAX_DISTANCE_FROM_END) + 1)
        # The two lowest bits of the recipe's number choose the ends: one bit for the numbers at
        # even positions, and one for those at odd positions.
        bit = 1 << (position % 2)
        if recipe.number & bit:
            return max_offset - distance
        return distance

    def sizes_up_to(self, max_size: int) -> Iterator[Sizes]:
        names = list(self.layout.numbers)

        def completions(chosen: Sizes, room: int) -> Iterator[Sizes]:
            if len(chosen) == len(names):
                yield chosen
                return
            name = names[len(chosen)]
            for offset, value in enumerate(self.allowed_values(name, chosen)[: room + 1]):
                yield from completions(chosen | {name: value}, room - offset)

        return completions({}, room=max_size)

    def make(self, recipe: Recipe, numbers: Numbers) -> None:
        """Return nothing, since there is no array."""

    def listing(self, numbers: Numbers) -> Listing:
        """Return a list of one entry, since the numbers alone make the input."""
        return Listing(total=1, get=lambda index: None)
