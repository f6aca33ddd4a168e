"""Make and alter cases so that they fit a layout. What cannot be made to fit is filtered later."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from graphmodels.arrays import Array, Floats, Mask
from graphmodels.generating import patterns
from graphmodels.generating.patterns import Pattern, Position, Shape
from graphmodels.inputs.layout import Case, Layout


def open_cells(layout: Layout, shape: Shape) -> Mask:
    """The cells whose symbol the layout leaves to us: all but a fixed border and corners."""
    cells = np.ones(shape, bool)
    if layout.border is not None:
        cells[[0, -1]] = cells[:, [0, -1]] = False
    if layout.corners is not None:
        cells[0, 0] = cells[-1, -1] = False
    return cells


def fitted(layout: Layout, codes: Array, numbers: Mapping[str, int]) -> Case:
    """A case with the layout's border and corners put in, and its numbers brought into range."""
    codes = codes.astype(layout.dtype)
    if layout.border is not None:
        codes[[0, -1]] = codes[:, [0, -1]] = layout.code(layout.border)
    if layout.corners is not None:
        codes[0, 0] = codes[-1, -1] = layout.code(layout.corners)
    ranges = {name: layout.numbers[name].values(*codes.shape) for name in layout.parameters}
    return Case(
        layout, codes, {n: max(r.start, min(r.stop - 1, numbers[n])) for n, r in ranges.items()}
    )


def fits(layout: Layout, shape: Shape) -> bool:
    """Whether a legal case can have this shape."""
    rows, cols = shape
    least, most = layout.area or (1, math.inf)
    margin = 2 * (layout.border is not None)
    return (
        rows in layout.side("rows")
        and cols in layout.side("cols")
        and (rows == cols or not layout.square)
        and least <= rows * cols <= most
        and (rows - margin) * (cols - margin) >= sum(kind.least for kind in layout.kinds)
    )


def shapes_up_to(layout: Layout, cells: int) -> list[Shape]:
    """Every legal shape of at most this many cells, smallest first."""
    shapes = ((r, c) for r in range(1, cells + 1) for c in range(1, cells // r + 1))
    return sorted((shape for shape in shapes if fits(layout, shape)), key=math.prod)


class Maker:
    """Random cases for one layout."""

    def __init__(self, layout: Layout, rng: Generator) -> None:
        self.layout, self.rng = layout, rng
        kinds = layout.kinds
        #: The codes that can fill a grid, since they may occur any number of times.
        self.fillers = [c for c, kind in enumerate(kinds) if kind.most is None and not kind.least]
        self.fillers = self.fillers or [c for c, k in enumerate(kinds) if k.most is None] or [0]
        #: Each code's place in its kind: 1 for both key b and door B.
        self.ranks = np.array([i for cell in layout.cells for i in range(len(cell.symbols))])
        self.kind_of = np.array([layout.cells.index(kind) for kind in kinds])

    def below(self, stop: int) -> int:
        """A random index; several times faster than Generator.integers."""
        return int(self.rng.random() * stop)

    def shape(self, least: int, most: int) -> Shape:
        """A legal shape with sides between these, not counting a border, or as near as can be."""
        margin = 2 * (self.layout.border is not None)
        for slack in range(200):
            rows, cols = (least + margin + self.below(most + slack - least + 1) for _ in "rc")
            if fits(self.layout, shape := self.clamped(rows, cols)):
                break
        return shape

    def clamped(self, rows: int, cols: int) -> Shape:
        tall, wide = self.layout.side("rows"), self.layout.side("cols")
        rows = max(tall[0], min(tall[-1], rows))
        if self.layout.area:
            cols = min(cols, self.layout.area[1] // rows)
        return rows, rows if self.layout.square else max(wide[0], min(wide[-1], cols))

    def noise(self, shape: Shape) -> Case:
        """Independent cells, in proportions that vary from grid to grid."""
        letters = self._letters()
        return self.furnish(self._draw(self._shares(letters), shape), letters=letters)

    def solid(self, shape: Shape, code: int, ends: Sequence[Position] = ()) -> Case:
        return self.furnish(np.full(shape, code), ends)

    def structured(self, shape: Shape) -> Case:
        """A random pattern in random symbols, with a little noise on top."""
        draws = [patterns.snake, patterns.staircase, patterns.maze, patterns.maze]
        draws += [patterns.wander, patterns.barriers, patterns.barriers]
        draw, inner = draws[self.below(len(draws))], self.inner(shape)
        flip = self.rng.random() < 0.5
        pattern = patterns.transposed(draw, inner, self.rng) if flip else draw(inner, self.rng)
        palette = [
            code if self.rng.random() < 0.8 else self.fillers[self.below(len(self.fillers))]
            for code in self.palette
        ]
        return self.paint(pattern, palette, dust=self.rng.random() ** 2 * 0.4)

    @cached_property
    def palette(self) -> list[int]:
        """The likeliest codes for the roles of a pattern: passage, solid and bend."""
        plain = self.fillers[0]
        walls = [code for code in self.fillers if self.layout.kinds[code].wall]
        solid = walls[0] if walls else max(self.fillers, key=self.layout.symbols.__getitem__)
        others = [c for c in self.fillers[1:] if len(self.layout.kinds[c].symbols) == 1]
        return [plain, solid, next((code for code in others if code != solid), plain)]

    def inner(self, shape: Shape) -> Shape:
        margin = 2 * (self.layout.border is not None)
        return shape[0] - margin, shape[1] - margin

    def paint(self, pattern: Pattern, palette: Sequence[int], dust: float = 0) -> Case:
        """A case from a pattern of the `inner` shape, with a share `dust` of random cells."""
        codes, letters = np.array(palette)[pattern.roles], self._letters()
        if dust:
            specks = self._draw(self._shares(letters), codes.shape)
            codes = np.where(self.rng.random(codes.shape) < dust, specks, codes)
        margin = int(self.layout.border is not None)
        ends = [(row + margin, col + margin) for row, col in pattern.ends]
        keep_ends = not dust or self.rng.random() < 0.6
        return self.furnish(
            np.pad(codes, 1) if margin else codes, ends if keep_ends else [], letters
        )

    def furnish(self, codes: Array, ends: Sequence[Position] = (), letters: int = 0) -> Case:
        """Add the counted symbols, the first of them at `ends`, and choose the numbers."""
        letters = letters or self._letters()
        pieces = [
            code
            for code, kind in enumerate(self.layout.kinds)
            for _ in range(kind.least or self._optional(code, letters))
        ]
        if pieces:
            allowed = open_cells(self.layout, codes.shape)
            anywhere = np.flatnonzero(allowed)
            drawn = self.rng.choice(anywhere, min(len(anywhere), len(pieces) + 2), replace=False)
            wanted = [row * codes.shape[1] + col for row, col in ends if allowed[row, col]]
            codes = codes.copy()
            for spot, code in zip(dict.fromkeys(wanted + drawn.tolist()), pieces, strict=False):
                codes.flat[spot] = code
        numbers = {name: self._number(name, codes.shape) for name in self.layout.parameters}
        return fitted(self.layout, codes, numbers)

    def mutate(self, case: Case, focus: Sequence[Position] = ()) -> Case:
        """A close neighbour of `case`, often changed on or beside a cell of `focus`."""
        codes, numbers = case.codes.copy(), dict(case.numbers)
        if numbers and self.rng.random() < 0.15:
            name = self.layout.parameters[self.below(len(numbers))]
            numbers[name] = self._number(name, codes.shape)
            return fitted(self.layout, codes, numbers)
        for _ in range(1 + self.below(2 + codes.size // 40)):
            cell = self.below(case.rows), self.below(case.cols)
            if focus and self.rng.random() < 0.5:
                cell = focus[self.below(len(focus))]
            if codes[cell] in self.fillers:
                others = [code for code in self.fillers if code != codes[cell]] or self.fillers
                codes[cell] = others[self.below(len(others))]
            else:
                other = self.below(case.rows), self.below(case.cols)
                codes[cell], codes[other] = codes[other], codes[cell]
        return fitted(self.layout, codes, numbers)

    def _letters(self) -> int:
        """How many symbols of each kind to use: keys a to c go with doors A to C."""
        return 1 + int(self.rng.random() ** 2 * (self.ranks.max() + 1))

    def _optional(self, code: int, letters: int) -> int:
        """How many to place of a symbol that may be absent, and has a most."""
        kind = self.layout.kinds[code]
        if kind.most is None or self.ranks[code] >= letters:
            return 0
        return kind.most if len(kind.symbols) > 1 else self.below(kind.most + 1)

    def _shares(self, letters: int) -> Floats:
        shares = self.rng.gamma(1.0 if len(self.layout.cells) == 1 else 2.0, size=len(self.ranks))
        shares[self.palette[0]] += 0.5
        lettered = np.bincount(self.kind_of)[self.kind_of] > 1
        lettered[self.kind_of == 0] = False
        shares[lettered] *= (self.ranks[lettered] < letters) * 0.4 / letters
        return shares.take(self.fillers)

    def _draw(self, shares: Floats, shape: Shape) -> Array:
        bounds = shares.cumsum()
        drawn: Array = bounds.searchsorted(self.rng.random(shape) * bounds[-1])
        return np.array(self.fillers).take(drawn)

    def _number(self, name: str, shape: Shape) -> int:
        """Budgets matter when they are tight, so low values are favoured; positions are not."""
        number = self.layout.numbers[name]
        values = number.values(*shape) or range(number.low, number.low + 1)
        tight = not number.firm and self.rng.random() < 0.75
        return values[self.below(min(len(values), 3) if tight else len(values))]
