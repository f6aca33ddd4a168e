"""A field of cells, in two or three dimensions.

A grid is stored as an array of codes. The code of a cell is the index of its symbol among all the
symbols that the field declares.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError, unknown
from graphmodels.inputs.fields import Field

#: The dimensions of a plain grid, and of one that has several floors.
FLAT = 2
WITH_FLOORS = 3
#: The styles in which a row is one string, with a character for each cell.
STRING_STYLES = ("packed", "json-strings")


@dataclass(frozen=True)
class Cell:
    """One kind of cell.

    Parameters
    ----------
    symbols
        Its characters, a range of numbers, or a list of words.
    name
        What messages call it.
    count
        How often each of its symbols occurs: exactly, or as (least, most), with None for no most.
        With 0, the judge never uses it, but an input that holds it can still be solved.
    wall
        Whether pictures draw it as solid.
    entered
        What to report when a route enters it, such as "wall broken".
    """

    symbols: str | range | Sequence[str]
    name: str
    _: KW_ONLY
    count: int | tuple[int, int | None] = (0, None)
    wall: bool = False
    entered: str = ""

    @property
    def _spelled(self) -> str:
        """The symbols, as messages show them."""
        if isinstance(self.symbols, range):
            return f"{self.symbols[0]}..{self.symbols[-1]}"
        return repr(self.symbols)

    @property
    def _least(self) -> int:
        """How often each symbol must occur."""
        return self.count if isinstance(self.count, int) else self.count[0]

    @property
    def _most(self) -> int | None:
        """How often each symbol may occur, or None if there is no limit."""
        return self.count if isinstance(self.count, int) else self.count[1]


@dataclass(frozen=True, eq=False)
class Cells(Field):
    """A grid, as a field of a Layout. In three dimensions, a blank line follows each floor.

    Parameters
    ----------
    cell_kinds
        The kinds of Cell, plainest first: counterexamples are simplified towards the first.
    shape
        The numbers that give its size, or their names: two, or three with the floors first.
    corners, border
        The symbol in the first and last cells, or all around the edge.
    area
        The least and most cells.
    name
        What a Case and a function call it.
    """

    cell_kinds: Sequence[Cell]
    shape: tuple[str | int, ...] = ("rows", "cols")
    _: KW_ONLY
    corners: str | None = None
    border: str | None = None
    area: tuple[int, int] | None = None
    name: str = "grid"

    @cached_property
    def _symbols(self) -> tuple[str, ...]:
        """The symbol that each code stands for."""
        return tuple(str(symbol) for kind in self.cell_kinds for symbol in kind.symbols)

    @cached_property
    def _kind_of_code(self) -> tuple[Cell, ...]:
        """The kind of cell that each code stands for."""
        return tuple(kind for kind in self.cell_kinds for _ in kind.symbols)

    @property
    def _floor(self) -> Cell | None:
        """The plainest kind of cell, if it is one symbol that views need not spell out."""
        plainest = self.cell_kinds[0]
        if len(plainest.symbols) == 1 and not plainest.wall:
            return plainest
        return None

    @property
    def _square(self) -> bool:
        """Whether one number gives both the rows and the columns."""
        return isinstance(self.shape[-1], str) and self.shape[-1] == self.shape[-2]

    @property
    def _dtype(self) -> np.dtype[np.unsignedinteger]:
        """The type of an array of codes."""
        return np.min_scalar_type(len(self._symbols))

    def _code(self, symbol: str) -> int:
        """Return the code of a symbol, or raise if the grid has no such symbol."""
        if symbol not in self._symbols:
            raise ModelError(unknown("symbol", symbol, self._symbols))
        return self._symbols.index(symbol)

    def _argument(self, array: Array, style: str) -> list[Any]:
        if array.ndim == WITH_FLOORS:
            return [self._argument(floor, style) for floor in array]
        if style in STRING_STYLES:
            return spell_rows(self, array, gap="")
        return list(self._plain_values.take(array).tolist())

    def _describe(self, style: str) -> str:
        return f"the grid ({style})"

    @cached_property
    def _plain_values(self) -> Array:
        """The value of each code in an argument: an int if every symbol is one, or its symbol."""
        if is_numeric(self):
            return np.array([int(symbol) for symbol in self._symbols])
        return np.array(self._symbols)


def is_numeric(grid: Cells) -> bool:
    """Return whether every symbol of the grid is a whole number."""
    return all(is_whole_number(symbol) for symbol in grid._symbols)


def is_whole_number(symbol: str) -> bool:
    return symbol.lstrip("-").isdecimal()


def symbols_of(grid: Cells, codes: Array) -> Array:
    """Return the array of strings that an array of codes stands for."""
    return np.array(grid._symbols).take(codes)


def spell_rows(grid: Cells, codes: Array, gap: str) -> list[str]:
    """Return each row as a string, with `gap` between its cells. Floors follow each other."""
    width = codes.shape[-1]
    rows = symbols_of(grid, codes).reshape(-1, width)
    if not gap and rows.dtype == "U1":
        # In memory, a row of single characters is already one string, so it needs no joining.
        return list(rows.view(f"U{width}").ravel().tolist())
    return [gap.join(row) for row in rows.tolist()]
