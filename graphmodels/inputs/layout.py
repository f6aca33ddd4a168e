"""What an input looks like. The reader, writer, validator and generators all follow from this."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from graphmodels.arrays import Array, Mask, frozen
from graphmodels.errors import ModelError, declared_at, unknown
from graphmodels.portable import Portable

STYLES = ("packed", "spaced", "json", "json-strings")
SIZES = ("rows", "cols", "size")


@dataclass(frozen=True)
class Cell:
    """One kind of cell.

    Parameters
    ----------
    symbols
        Its characters, or a range of numbers.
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

    symbols: str | range
    name: str
    _: KW_ONLY
    count: int | tuple[int, int | None] = (0, None)
    wall: bool = False
    entered: str = ""

    @property
    def spelled(self) -> str:
        if isinstance(self.symbols, range):
            return f"{self.symbols[0]}..{self.symbols[-1]}"
        return repr(self.symbols)

    @property
    def least(self) -> int:
        return self.count if isinstance(self.count, int) else self.count[0]

    @property
    def most(self) -> int | None:
        return self.count if isinstance(self.count, int) else self.count[1]


@dataclass(frozen=True)
class Number:
    """The inclusive range of a number in the input. `high` may depend on (rows, cols).

    Outside it an input is illegal for the judge but can still be solved, unless the range is
    `firm`, as that of a position or a direction code is.
    """

    low: int
    high: int | Callable[[int, int], int]
    firm: bool = False

    def values(self, rows: int, cols: int) -> range:
        return range(self.low, (self.high(rows, cols) if callable(self.high) else self.high) + 1)


@dataclass(frozen=True, eq=False)
class Layout(Portable):
    """The form, limits and guarantees of a problem's input.

    Parameters
    ----------
    header, footer
        The names of the numbers before and after the grid, laid out as in the input. The grid's
        size is called `rows` and `cols`, or `size` if it is square.
    numbers
        The range of every number, the size included, even where no header states it.
    cells
        The kinds of cell, plainest first: counterexamples are simplified towards the first.
    style
        Rows are "packed" or "spaced" lines, or LeetCode's "json" lists or "json-strings".
    corners, border
        The symbol in the top-left and bottom-right cells, or all around the edge.
    area
        The least and most cells.
    rule
        Any further guarantee: a function that says what is wrong with a Case, or returns None.
    terminator
        If given, an input holds several cases and ends with this line.
    official
        False where the limits and border only describe real inputs. Generated inputs keep to
        them, but no input is faulted for passing them.
    """

    header: str = ""
    _: KW_ONLY
    numbers: Mapping[str, Number]
    cells: Sequence[Cell]
    footer: str = ""
    style: Literal["packed", "spaced", "json", "json-strings"] = "packed"
    corners: str | None = None
    border: str | None = None
    area: tuple[int, int] | None = None
    rule: Callable[[Case], str | None] | None = None
    terminator: str | None = None
    official: bool = True
    place: str = field(default_factory=declared_at, repr=False)

    def __post_init__(self) -> None:
        if mistake := self._mistake():
            raise ModelError(f"layout: {mistake}", self.place)

    def _mistake(self) -> str | None:
        if self.style not in STYLES:
            return unknown("style", self.style, STYLES)
        if not self.cells or not all(isinstance(cell, Cell) for cell in self.cells):
            return 'cells must be a list such as [Cell(".", "floor"), Cell("#", "wall")]'
        if not all(isinstance(number, Number) for number in self.numbers.values()):
            return 'each of numbers must be a Number, as in {"rows": Number(1, 50)}'
        sizes = [self.numbers[name] for name in SIZES if name in self.numbers]
        if set(SIZES) & set(self.numbers) not in ({"size"}, {"rows", "cols"}):
            return "numbers must hold either rows and cols, or size"
        if any(callable(size.high) or not 1 <= size.low <= size.high for size in sizes):
            return "the range of a size must be two whole numbers, from 1 up"
        written = [*self.header.split(), *self.footer.split()]
        for name in written:
            if name not in self.numbers:
                return unknown("number", name, self.numbers)
        if len(set(written)) < len(written):
            return "a number is named twice in the header and footer"
        stated = self.square or "rows" in self.header.split()
        if self.terminator is not None and (self.style.startswith("json") or not stated):
            return "several cases need rows of text, and a header that states their height"
        for name in self.parameters:
            if name not in written:
                return f"number {name!r} is in neither the header nor the footer"
            if hasattr(Case, name) or name in ("layout", "codes", "numbers"):
                return f"number {name!r} needs another name: a Case already has one"
        if len(set(self.symbols)) < len(self.symbols) or any(map(str.isspace, self.symbols)):
            return "symbols must differ from each other, and none may be a space"
        if self.style in ("packed", "json-strings") and max(map(len, self.symbols)) > 1:
            return f"{self.style} rows need symbols of one character"
        if self.style == "json" and not all(s.lstrip("-").isdecimal() for s in self.symbols):
            return 'the json style holds numbers; for characters use "json-strings"'
        for symbol in (self.corners, self.border):
            if symbol is not None and symbol not in self.symbols:
                return unknown("symbol", symbol, self.symbols)
        return None

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """Every symbol. A grid is stored as indices into this, called codes."""
        return tuple(str(symbol) for cell in self.cells for symbol in cell.symbols)

    @cached_property
    def kinds(self) -> tuple[Cell, ...]:
        """The kind of cell that each code stands for."""
        return tuple(cell for cell in self.cells for _ in cell.symbols)

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        """The names of the numbers that are not the grid's size."""
        return tuple(name for name in self.numbers if name not in SIZES)

    @property
    def floor(self) -> Cell | None:
        """The plainest kind of cell, if it is one symbol that views need not spell out."""
        first = self.cells[0]
        return first if len(first.symbols) == 1 and not first.wall else None

    @property
    def square(self) -> bool:
        return "size" in self.numbers

    @property
    def dtype(self) -> np.dtype[np.unsignedinteger]:
        return np.min_scalar_type(len(self.symbols))

    def side(self, name: Literal["rows", "cols"]) -> range:
        return self.numbers["size" if self.square else name].values(0, 0)

    def code(self, symbol: str) -> int:
        if symbol not in self.symbols:
            raise ModelError(unknown("symbol", symbol, self.symbols))
        return self.symbols.index(symbol)

    def write(self, cases: Sequence[Case]) -> str:
        r"""Write an input exactly as the judge gives it.

        Parameters
        ----------
        cases
            Its cases: one, unless the layout has several.

        Returns
        -------
        str

        Examples
        --------
        >>> [case] = get_problem(2151).read("!#\n#.").cases
        >>> case.layout.write([case])
        '2\n!#\n#.\n'
        """
        ending = "" if self.terminator is None else f"{self.terminator}\n"
        return "".join(map(self._write, cases)) + ending

    def _write(self, case: Case) -> str:
        if self.style.startswith("json"):
            rows = case.values.tolist() if self.style == "json" else case.lines()
            values = {name: str(case.number(name)) for name in self.header.split()}
            values["grid"] = json.dumps(rows, separators=(",", ":"))
            values |= {name: str(case.number(name)) for name in self.footer.split()}
            return ", ".join(f"{name} = {value}" for name, value in values.items()) + "\n"
        before, after = (
            [" ".join(str(case.number(name)) for name in line.split()) for line in part]
            for part in (self.header.splitlines(), self.footer.splitlines())
        )
        return "\n".join([*before, *case.lines(" " if self.style == "spaced" else ""), *after, ""])


@dataclass(frozen=True, eq=False, repr=False)
class Case:
    """One grid with its numbers, each of which is an attribute, as `rows` and `cols` are."""

    layout: Layout
    codes: Array
    numbers: Mapping[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        frozen(self.codes)

    @property
    def rows(self) -> int:
        return int(self.codes.shape[0])

    @property
    def cols(self) -> int:
        return int(self.codes.shape[1])

    @property
    def grid(self) -> Array:
        """The cells as an array of strings."""
        return np.array(self.layout.symbols).take(self.codes)

    @property
    def values(self) -> Array:
        """The cells as an array of integers. A symbol that is no number counts as 0."""
        numbers = [int(s) if s.lstrip("-").isdecimal() else 0 for s in self.layout.symbols]
        return np.array(numbers).take(self.codes)

    def mask(self, symbols: str) -> Mask:
        r"""Say which cells hold any of some symbols.

        Parameters
        ----------
        symbols
            One or more of the layout's characters.

        Returns
        -------
        numpy.ndarray of bool

        Examples
        --------
        >>> [case] = get_problem(2151).read("!#\n#.").cases
        >>> case.mask("!.").tolist()
        [[True, False], [False, True]]
        """
        found = np.zeros(self.codes.shape, bool)
        for symbol in [symbols] if symbols in self.layout.symbols else symbols:
            found |= self.codes == self.layout.code(symbol)
        return found

    def find(self, symbols: str) -> list[tuple[int, int]]:
        r"""List the cells that hold any of some symbols.

        Parameters
        ----------
        symbols
            One or more of the layout's characters.

        Returns
        -------
        list of (row, col)
            In reading order.

        Examples
        --------
        >>> [case] = get_problem(2151).read("!#\n#.").cases
        >>> case.find("#")
        [(0, 1), (1, 0)]
        """
        rows, cols = self.mask(symbols).nonzero()
        return list(zip(rows.tolist(), cols.tolist(), strict=True))

    def lines(self, gap: str = "") -> list[str]:
        r"""Spell the grid's rows.

        Parameters
        ----------
        gap
            What stands between cells.

        Returns
        -------
        list of str

        Examples
        --------
        >>> [case] = get_problem(2151).read("!#\n#.").cases
        >>> case.lines()
        ['!#', '#.']
        """
        if not gap and max(map(len, self.layout.symbols)) == 1:
            packed: list[str] = self.grid.view(f"U{self.cols}").ravel().tolist()
            return packed
        return [gap.join(row) for row in self.grid.tolist()]

    def number(self, name: str) -> int:
        return {"rows": self.rows, "cols": self.cols, "size": self.rows, **self.numbers}[name]

    def __getattr__(self, name: str) -> int:
        declared = self.__dict__["layout"].numbers if "layout" in self.__dict__ else {}
        if name not in declared:
            raise AttributeError(unknown("number", name, declared))
        return self.number(name)

    def __repr__(self) -> str:
        numbers = "".join(f", {name}={value}" for name, value in self.numbers.items())
        return f"<Case {self.rows}×{self.cols}{numbers}>"
