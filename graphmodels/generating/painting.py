"""Paint grids so that they fit their field. What cannot be made to fit is filtered later."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from graphmodels.arrays import Array, Floats, Mask
from graphmodels.generating import patterns
from graphmodels.generating.fields.base import Dice
from graphmodels.generating.patterns import Pattern, Position, Shape
from graphmodels.inputs.grid_field import Cells


def open_cells(grid: Cells, shape: tuple[int, ...]) -> Mask:
    """The cells whose symbol the field leaves to us: all but a fixed border and corners."""
    cells = np.ones(shape, bool)
    if grid.border is not None:
        cells[[0, -1]] = cells[:, [0, -1]] = False
    if grid.corners is not None:
        cells.flat[0] = cells.flat[-1] = False
    return cells


def fitted(grid: Cells, codes: Array) -> Array:
    """A copy with the border and corners put in."""
    codes = codes.astype(grid.dtype, order="C")
    if grid.border is not None:
        codes[[0, -1]] = codes[:, [0, -1]] = grid.code(grid.border)
    if grid.corners is not None:
        codes.flat[0] = codes.flat[-1] = grid.code(grid.corners)
    return codes


class Painter(Dice):
    """Random codes in two dimensions, for one field."""

    def __init__(self, grid: Cells, rng: Generator) -> None:
        self.grid, self.rng = grid, rng
        kinds = grid.kinds
        #: The codes that can fill a grid, since they may occur any number of times.
        self.fillers = [c for c, kind in enumerate(kinds) if kind.most is None and not kind.least]
        self.fillers = self.fillers or [c for c, k in enumerate(kinds) if k.most is None] or [0]
        #: Each code's place in its kind: 1 for both key b and door B.
        self.ranks = np.array([i for cell in grid.cell_kinds for i in range(len(cell.symbols))])
        self.kind_of = np.array([grid.cell_kinds.index(kind) for kind in kinds])

    def noise(self, shape: Shape) -> Array:
        """Independent cells, in proportions that vary from grid to grid."""
        letters = self._letters()
        return self.furnish(self._draw(self._shares(letters), shape), letters=letters)

    def solid(self, shape: Shape, code: int, ends: Sequence[Position] = ()) -> Array:
        return self.furnish(np.full(shape, code), ends)

    def structured(self, shape: Shape) -> Array:
        """A random pattern in random symbols, with a little noise on top."""
        draws = [patterns.snake, patterns.staircase, patterns.maze, patterns.maze]
        draws += [patterns.wander, patterns.barriers, patterns.barriers]
        draw, inner = self.pick(draws), self.inner(shape)
        flip = self.rng.random() < 0.5
        pattern = patterns.transposed(draw, inner, self.rng) if flip else draw(inner, self.rng)
        palette = [
            code if self.rng.random() < 0.8 else self.pick(self.fillers) for code in self.palette
        ]
        return self.paint(pattern, palette, dust=self.rng.random() ** 2 * 0.4)

    @cached_property
    def palette(self) -> list[int]:
        """The likeliest codes for the roles of a pattern: passage, solid and bend."""
        plain = self.fillers[0]
        walls = [code for code in self.fillers if self.grid.kinds[code].wall]
        solid = walls[0] if walls else max(self.fillers, key=self.grid.symbols.__getitem__)
        others = [c for c in self.fillers[1:] if len(self.grid.kinds[c].symbols) == 1]
        return [plain, solid, next((code for code in others if code != solid), plain)]

    def inner(self, shape: Shape) -> Shape:
        margin = 2 * (self.grid.border is not None)
        return shape[0] - margin, shape[1] - margin

    def paint(self, pattern: Pattern, palette: Sequence[int], dust: float = 0) -> Array:
        """A grid from a pattern of the `inner` shape, with a share `dust` of random cells."""
        codes, letters = np.array(palette)[pattern.roles], self._letters()
        if dust:
            specks = self._draw(self._shares(letters), codes.shape)
            codes = np.where(self.rng.random(codes.shape) < dust, specks, codes)
        margin = int(self.grid.border is not None)
        ends = [(row + margin, col + margin) for row, col in pattern.ends]
        keep_ends = not dust or self.rng.random() < 0.6
        return self.furnish(
            np.pad(codes, 1) if margin else codes, ends if keep_ends else [], letters
        )

    def furnish(self, codes: Array, ends: Sequence[Position] = (), letters: int = 0) -> Array:
        """Add the counted symbols, the first of them at `ends`."""
        letters = letters or self._letters()
        pieces = [
            code
            for code, kind in enumerate(self.grid.kinds)
            for _ in range(kind.least or self._optional(code, letters))
        ]
        if pieces:
            allowed = open_cells(self.grid, codes.shape)
            anywhere = np.flatnonzero(allowed)
            drawn = self.rng.choice(anywhere, min(len(anywhere), len(pieces) + 2), replace=False)
            wanted = [row * codes.shape[1] + col for row, col in ends if allowed[row, col]]
            codes = codes.copy()
            for spot, code in zip(dict.fromkeys(wanted + drawn.tolist()), pieces, strict=False):
                codes.flat[spot] = code
        return fitted(self.grid, codes)

    def extreme(self, shape: Shape, recipe: str) -> Array:
        """The staircase and the solid grid tend to give the longest routes and highest answers."""
        (passage, solid, bend), (rows, cols) = self.palette, self.inner(shape)
        if recipe in ("snake", "staircase"):
            return self.paint(getattr(patterns, recipe)((rows, cols), self.rng), self.palette)
        if recipe == "solid" and self.below(2):
            return self.solid(shape, solid, [(shape[0] // 2, shape[1] // 2 - i) for i in (0, 1)])
        # One colour, with the counted symbols at the far ends of a diagonal or (retried) a side.
        far = [(rows - 1, cols - 1), (rows - 1, cols - 1), (0, cols - 1), (rows - 1, 0)]
        pattern = Pattern(np.zeros((rows, cols), np.uint8), ((0, 0), self.pick(far)))
        code = {"solid": solid, "open": bend}.get(recipe, passage)
        return self.paint(pattern, [code], 0.5 if recipe == "random" else 0)

    def _letters(self) -> int:
        """How many symbols of each kind to use: keys a to c go with doors A to C."""
        return 1 + int(self.rng.random() ** 2 * (self.ranks.max() + 1))

    def _optional(self, code: int, letters: int) -> int:
        """How many to place of a symbol that may be absent, and has a most."""
        kind = self.grid.kinds[code]
        if kind.most is None or self.ranks[code] >= letters:
            return 0
        return kind.most if len(kind.symbols) > 1 else self.below(kind.most + 1)

    def _shares(self, letters: int) -> Floats:
        shares = self.rng.gamma(
            1.0 if len(self.grid.cell_kinds) == 1 else 2.0, size=len(self.ranks)
        )
        shares[self.palette[0]] += 0.5
        lettered = np.bincount(self.kind_of)[self.kind_of] > 1
        lettered[self.kind_of == 0] = False
        shares[lettered] *= (self.ranks[lettered] < letters) * 0.4 / letters
        return shares.take(self.fillers)

    def _draw(self, shares: Floats, shape: Shape) -> Array:
        bounds = shares.cumsum()
        drawn: Array = bounds.searchsorted(self.rng.random(shape) * bounds[-1])
        return np.array(self.fillers).take(drawn)
