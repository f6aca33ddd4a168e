"""Making, listing and simplifying grids."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations, islice, product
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
    stretches,
)
from graphmodels.generating.painting import Painter, fitted, open_cells
from graphmodels.inputs.fields import Numbers
from graphmodels.inputs.grid_field import Cells

RECIPES = ("widest", "tallest", "solid", "staircase", "random", "snake", "open")
_WAYS = {
    "degenerate": ["noise", "solid"],
    "medium": ["noise", "solid", "structured"],
    "guided": ["noise", "structured"],
    "random": ["noise"],
    "structured": ["structured"],
}
_MAX_PLACEMENTS = 5_000

Dimensions = tuple[int, ...]


class GridSupply(Supply):
    field: Cells

    @cached_property
    def painter(self) -> Painter:
        return Painter(self.field, self.rng)

    @cached_property
    def sides(self) -> list[range]:
        return list(map(self.span, self.field.shape))

    @cached_property
    def square(self) -> bool:
        """Whether rows and columns are to be added and cut together. Real inputs may need that."""
        return self.field.square or self.layout.typical is not None

    def extreme_form(self, number: int) -> str:
        recipe = RECIPES[number % len(RECIPES)]
        return (
            {"widest": "random", "tallest": "open"}.get(recipe, recipe) if self.square else recipe
        )

    def fits(self, shape: Dimensions) -> bool:
        """Whether a legal grid can have this shape."""
        grid = self.field
        least, most = grid.area or (1, math.inf)
        inner = math.prod(side - 2 * (grid.border is not None) for side in shape)
        return (
            all(side in allowed for side, allowed in zip(shape, self.sides, strict=True))
            and grid.shape_in(grid.sizes_of(shape)) == shape
            and least <= math.prod(shape) <= most
            and inner >= sum(kind.least for kind in grid.kinds)
        )

    def _clamped(self, shape: Sequence[int]) -> Dimensions:
        *outer, cols = map(clamped, shape, self.sides)
        if self.field.area:
            cols = clamped(min(cols, self.field.area[1] // math.prod(outer)), self.sides[-1])
        return tuple((*outer, cols)[self.field.shape.index(name)] for name in self.field.shape)

    def between(self, least: int, most: int) -> Dimensions:
        """A legal shape with sides between these, not counting a border, or as near as can be."""
        if len(self.sides) == 3:  # about as many cells
            least, most = math.ceil(least**0.5), math.ceil(most ** (2 / 3))
        least, most = (side + 2 * (self.field.border is not None) for side in (least, most))
        for slack in range(200):
            shape = self._clamped(
                [least + self.below(most + slack - least + 1) for _ in self.sides]
            )
            if self.fits(shape):
                break
        return shape

    def sizes(self, order: Recipe) -> Sizes:
        side = max(1, math.isqrt(order.most))
        if order.kind == "degenerate":
            usual = self.between(1, 8)
            thin = [self._clamped([*usual[:i], 1, *usual[i + 1 :]]) for i in range(len(usual))]
            shape = self.pick([self.between(1, 1), self.between(1, 2), *thin, usual])
            shape = shape if self.fits(shape) else usual
        elif order.kind == "guided":
            shape = self.between(min(5, side), min(14, side))
        elif order.kind == "medium":
            most = max(1, min(50, side - 2))
            shape = self.between(min(9, most), most)
        elif order.kind == "extreme":
            shape = self._largest(order)
        else:
            shape = self.between(2, 7) if self.below(3) == 0 else self.between(6, 16)
        return self.field.sizes_of(shape)

    def _largest(self, order: Recipe) -> Dimensions:
        """As near to a square as can be; or the widest or tallest, and as thin as can be."""
        recipe, count = self.extreme_form(order.number), len(self.sides)
        if recipe in ("widest", "tallest"):
            thin, long = list(self.between(1, 1)), -1 if recipe == "widest" else 0
            thin[long] = order.most * thin[long] // math.prod(thin)
            if self.fits(shape := self._clamped(thin)):
                return shape
        most = min(order.most, self.field.area[1] if self.field.area else order.most)
        outer = self._clamped([int(most ** (1 / count) + 1e-9)] * count)[:-1]
        return self._clamped([*outer, most // math.prod(outer)])

    def sizes_up_to(self, cells: int) -> Iterator[Sizes]:
        for outer in product(*(side[:cells] for side in self.sides[:-1])):
            for cols in self.sides[-1][: cells // math.prod(outer)]:
                if (
                    math.prod(shape := (*outer, cols)) <= cells
                    and self.fits(shape)
                    and self._is_typical(shape)
                ):
                    yield self.field.sizes_of(shape)

    def _is_typical(self, shape: Dimensions) -> bool:
        return self.typified(np.zeros(shape, self.field.dtype)).shape == shape

    def typified(self, array: Array) -> Array:
        return self.layout.typified(array) if self.field is self.layout.grid else array

    def make(self, order: Recipe, numbers: Numbers) -> Array:
        """Floors are painted as one tall grid."""
        painter, shape = self.painter, self.field.shape_in(numbers)
        flat = math.prod(shape[:-1]), shape[-1]
        if order.kind == "extreme":
            return painter.extreme(flat, self.extreme_form(order.number)).reshape(shape)
        if (way := self.pick(_WAYS[order.kind])) == "solid":
            return painter.solid(flat, self.pick(painter.fillers)).reshape(shape)
        return (painter.noise if way == "noise" else painter.structured)(flat).reshape(shape)

    def listing(self, numbers: Numbers) -> Listing | None:
        """Counted symbols placed × other cells filled."""
        grid, shape = self.field, self.field.shape_in(numbers)
        spots = np.flatnonzero(open_cells(grid, shape)).tolist()
        fillers = [code for code, kind in enumerate(grid.kinds) if kind.most is None] or [0]
        counted = [code for code, kind in enumerate(grid.kinds) if kind.most is not None]
        placements = list(islice(self._placements(counted, spots), _MAX_PLACEMENTS + 1))
        if len(placements) > _MAX_PLACEMENTS:
            return None
        counts = [len(fillers) ** (len(spots) - len(placed)) for placed in placements]

        def get(index: int) -> Array:
            for placed, count in zip(placements, counts, strict=True):  # noqa: B007
                if index < count:
                    break
                index -= count
            codes = [0] * math.prod(shape)
            for spot in spots:
                if spot in placed:
                    codes[spot] = placed[spot]
                else:
                    index, digit = divmod(index, len(fillers))
                    codes[spot] = fillers[digit]
            return self.typified(fitted(grid, np.reshape(codes, shape)))

        return Listing(sum(counts), get)

    def _placements(self, codes: list[int], spots: list[int]) -> Iterator[dict[int, int]]:
        if not codes:
            yield {}
            return
        kind = self.field.kinds[codes[0]]
        for count in range(kind.least, min(kind.most or 0, len(spots)) + 1):
            for chosen in combinations(spots, count):
                for rest in self._placements(codes[1:], [s for s in spots if s not in chosen]):
                    yield dict.fromkeys(chosen, codes[0]) | rest

    def mutated(self, array: Array, numbers: Numbers, focus: Sequence[Any]) -> Array:
        codes, fillers = array.copy(), self.painter.fillers
        for _ in range(1 + self.below(2 + codes.size // 40)):
            cell = tuple(map(self.below, codes.shape))
            if focus and self.field is self.layout.grid and self.rng.random() < 0.5:
                cell = self.pick(focus)
            if codes[cell] in fillers:
                codes[cell] = self.pick(
                    [code for code in fillers if code != codes[cell]] or fillers
                )
            else:
                other = tuple(map(self.below, codes.shape))
                codes[cell], codes[other] = codes[other], codes[cell]
        return fitted(self.field, codes)

    def reshaped(self, array: Array, grow: bool) -> Array:
        codes = array
        if self.below(2):
            codes = self.pick([array.T, np.flip(array), array[::-1], array[..., ::-1]])
        elif grow:  # double a line
            for axis in (-2, -1) if self.square else (self.below(array.ndim),):
                copy = codes.take(line := self.below(codes.shape[axis]), axis)
                codes = np.insert(codes, line, copy * np.isin(copy, self.painter.fillers), axis)
        return fitted(self.field, codes) if codes is not array and self.fits(codes.shape) else array

    def cuts(self, array: Array, numbers: Numbers) -> Iterator[Reduction]:
        for parts in self._parts(array.shape):
            renumbering = list(map(less, array.shape, parts))
            if self.fits(tuple(int(new.max()) + 1 for new in renumbering)):
                pairs = zip(self.field.shape, renumbering, strict=True)
                named = {name: new for name, new in pairs if isinstance(name, str)}
                yield Reduction(self._without(array, renumbering), named)

    def _parts(self, shape: Dimensions) -> Iterator[Sequence[slice]]:
        """What to remove along each dimension."""
        blank = [slice(0, 0)] * len(shape)
        single = [
            ((part.stop - part.start) / side, [*blank[:axis], part, *blank[axis + 1 :]])
            for axis, side in enumerate(shape[: -2 if self.field.square else None])
            for level in stretches(side)
            for part in level
        ]
        yield from (parts for _, parts in sorted(single, key=lambda pair: -pair[0]))
        for level in stretches(shape[-1]) if self.square else ():
            yield from ([*blank[2:], part, part] for part in level)
            if len(level) <= 12:
                yield from ([*blank[2:], a, b] for a in level for b in level if a != b)

    def _without(self, array: Array, renumbering: list[Array]) -> Array:
        """A symbol that must occur, and would be cut, moves to the nearest cell."""
        grid, kept = self.field, np.ix_(*(np.flatnonzero(new >= 0) for new in renumbering))
        codes, gone = array[kept], np.ones(array.shape, bool)
        gone[kept] = False
        needed = [code for code, kind in enumerate(grid.kinds) if kind.least]
        for code in needed:
            lacking = max(0, grid.kinds[code].least - int((codes == code).sum()))
            for cell in np.argwhere(gone & (array == code))[:lacking]:
                away: Any = sum(abs(index - at) for index, at in zip(kept, cell, strict=True))
                taken = np.isin(codes, needed) | ~open_cells(grid, codes.shape)
                codes.flat[np.where(taken, away.max() + 1, away).argmin()] = code
        return fitted(grid, codes)

    def plainer(self, array: Array, numbers: Numbers) -> Iterator[Array]:
        grid = self.field
        ranks = max(len(cell.symbols) for cell in grid.cell_kinds[1:] or grid.cell_kinds)
        yield from (
            fitted(grid, self._without_rank(array, rank)) for rank in reversed(range(ranks))
        )
        loose = np.flatnonzero(
            np.array([not kind.least for kind in grid.kinds])[array] & (array > 0)
        )
        cleared: Any = (
            (loose[p], 0) for level in [[slice(None)], *stretches(len(loose))] for p in level
        )
        lowered = ((spot, code) for spot in loose for code in {1, array.flat[spot] - 1} - {0})
        for spots, code in chain(cleared, lowered):
            codes = array.copy()
            codes.flat[spots] = code
            yield fitted(grid, codes)

    def _without_rank(self, array: Array, rank: int) -> Array:
        """Erase one letter from every kind that has several (key b, door B); later ones move up."""
        table: list[int] = []
        for cell in self.field.cell_kinds:
            codes = list(range(len(table), len(table) + len(cell.symbols)))
            table += [*codes[:rank], 0, *codes[rank:-1]] if rank < len(codes) > 1 else codes
        return np.array(table).take(array)
