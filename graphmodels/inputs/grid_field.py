"""A field of cells, in two or three dimensions."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from itertools import pairwise, takewhile
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError, unknown
from graphmodels.inputs.fields import Breach, Field, Locator, Number, Numbers
from graphmodels.inputs.pasted import Lines, Paste, Span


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

    def mistake(self, numbers: Mapping[str, Number], style: str) -> str | None:
        if not self.cell_kinds or not all(isinstance(cell, Cell) for cell in self.cell_kinds):
            return 'cells must be a list such as [Cell(".", "floor"), Cell("#", "wall")]'
        if len(self.shape) != 2 and (len(self.shape) != 3 or self.border or "json" in style):
            return "a grid has two dimensions; or three, as lines of text and with no border"
        if any(
            callable(n.high) or not 1 <= n.low <= n.high
            for n in map(numbers.__getitem__, self.sizes)
        ):
            return "the range of a size must be two whole numbers, from 1 up"
        if len(set(self.symbols)) < len(self.symbols) or any(map(str.isspace, self.symbols)):
            return "symbols must differ from each other, and none may be a space"
        if style in ("packed", "json-strings") and max(map(len, self.symbols)) > 1:
            return f"{style} rows need symbols of one character"
        if style == "json" and not self.numeric:
            return 'the json style holds numbers; for characters use "json-strings"'
        for symbol in (self.corners, self.border):
            if symbol is not None and symbol not in self.symbols:
                return unknown("symbol", symbol, self.symbols)
        return None

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """Every symbol. A grid is stored as indices into this, called codes."""
        return tuple(str(symbol) for cell in self.cell_kinds for symbol in cell.symbols)

    @cached_property
    def kinds(self) -> tuple[Cell, ...]:
        """The kind of cell that each code stands for."""
        return tuple(cell for cell in self.cell_kinds for _ in cell.symbols)

    @cached_property
    def numeric(self) -> bool:
        return all(symbol.lstrip("-").isdecimal() for symbol in self.symbols)

    @property
    def floor(self) -> Cell | None:
        """The plainest kind of cell, if it is one symbol that views need not spell out."""
        first = self.cell_kinds[0]
        return first if len(first.symbols) == 1 and not first.wall else None

    @property
    def square(self) -> bool:
        return isinstance(self.shape[-1], str) and self.shape[-1] == self.shape[-2]

    @property
    def dtype(self) -> np.dtype[np.unsignedinteger]:
        return np.min_scalar_type(len(self.symbols))

    def code(self, symbol: str) -> int:
        if symbol not in self.symbols:
            raise ModelError(unknown("symbol", symbol, self.symbols))
        return self.symbols.index(symbol)

    def cells(self, numbers: Numbers) -> int:
        return math.prod(self.shape_in(numbers))

    def describe(self, style: str) -> str:
        return f"the grid ({style})"

    def rows(self, codes: Array, gap: str) -> list[str]:
        spelled = np.array(self.symbols).take(codes).reshape(-1, codes.shape[-1])
        if not gap and spelled.dtype == "U1":
            return list(spelled.view(f"U{codes.shape[-1]}").ravel().tolist())
        return [gap.join(row) for row in spelled.tolist()]

    def lines(self, array: Array, style: str) -> list[str]:
        if array.ndim == 3:
            return [line for floor in array for line in (*self.lines(floor, style), "")]
        return self.rows(array, " " if style == "spaced" else "")

    def argument(self, array: Array, style: str) -> list[Any]:
        if array.ndim == 3:
            return [self.argument(floor, style) for floor in array]
        if style in ("packed", "json-strings"):
            return self.rows(array, "")
        symbols: Any = list(map(int, self.symbols)) if self.numeric else self.symbols
        return list(np.array(symbols).take(array).tolist())

    def breaches(self, array: Array, numbers: Numbers) -> Iterator[Breach]:
        def breach(cause: str, firm: bool, at: Any = ()) -> Breach:
            return Breach(cause, firm, self.name, tuple(at))

        ends = {"top-left": [0] * array.ndim, "bottom-right": [size - 1 for size in array.shape]}
        for name, cell in ends.items() if self.corners is not None else ():
            if self.symbols[code := array[tuple(cell)]] != self.corners:
                found = f"{self.symbols[code]!r} ({self.kinds[code].name})"
                yield breach(f"the {name} corner must be {self.corners!r}, not {found}", True, cell)
        for code, (symbol, kind) in enumerate(zip(self.symbols, self.kinds, strict=True)):
            if not kind.least and kind.most is None:
                continue
            count = np.count_nonzero(array == code)
            many = kind.most is not None and count > kind.most
            if many or count < kind.least:
                at = np.argwhere(array == code)[kind.most] if many else ()
                bound = "exactly" if kind.least == kind.most else "at most" if many else "at least"
                cause = f"there must be {bound} {kind.most if many else kind.least} {symbol!r}"
                if kind.most == 0:
                    yield breach(f"the judge's grids hold no {symbol!r} ({kind.name})", False, at)
                else:
                    yield breach(f"{cause} ({kind.name}), but the grid has {count}", True, at)
        if self.area and not self.area[0] <= array.size <= self.area[1]:
            least, most = self.area
            yield breach(
                f"the grid has {array.size} cells, outside the judge's {least}..{most}", False
            )
        if self.border is not None:
            gaps = array != self.code(self.border)
            gaps[1:-1, 1:-1] = False
            for cell in np.argwhere(gaps)[:1]:
                yield breach(f"the judge's grids have a border of {self.border!r}", False, cell)

    def read(
        self, paste: Paste, lines: Lines, stated: dict[str, Span], after: int
    ) -> tuple[Array, Locator]:
        paste = paste.of_symbols(self)
        *outer, width = self.shape_in({name: int(word.text) for name, word in stated.items()})
        expected_by = "the size line says" if width else "the first row has"
        if not width and lines:
            width = len(paste.cells(lines.peek()))
        if height := math.prod(outer):
            header = min(stated.values(), default=Span(0, ""))
            rows = _stated_rows(paste, lines, height, width, header)
            codes = paste.grid(rows, width, expected_by)
            if len(rows) < height:
                cause = f"the size line says {height} rows, but the grid ends after {len(rows)}"
                last = rows[-1] if rows else max(stated.values(), default=header)
                raise paste.error(cause, last.offset + len(last.text))
            codes = codes.reshape(*outer, width)
        else:
            rows = _unstated_rows(paste, lines, self.square, after)
            codes = paste.grid(rows, width, expected_by)
            _mind_gaps(paste, rows, width)
        return self._found(paste, codes, rows)

    def read_list(self, paste: Paste, rows: list[Span], whole: Span) -> tuple[Array, Locator]:
        paste = paste.of_symbols(self)
        if not rows or not paste.has_words(rows[0]):
            raise paste.error("the grid must be a list of rows, none of them empty", whole.offset)
        return self._found(
            paste, paste.grid(rows, len(paste.cells(rows[0])), "the first row has"), rows
        )

    def _found(self, paste: Paste, codes: Array, rows: list[Span]) -> tuple[Array, Locator]:
        if self.square and codes.shape[-2] != codes.shape[-1]:
            cause = f"the grid must be square, but is {codes.shape[-2]}×{codes.shape[-1]}"
            raise paste.error(cause, rows[-1].offset)

        def locate(index: tuple[int, ...]) -> int:
            if not index:
                return rows[0].offset
            row = index[-2] + (index[0] * codes.shape[1] if codes.ndim == 3 else 0)
            return paste.cell_offset(rows[row], index[-1])

        return codes, locate


def _stated_rows(paste: Paste, lines: Lines, height: int, width: int, header: Span) -> list[Span]:
    if lines and height != width and len(paste.cells(lines.peek())) == height:
        alike = takewhile(lambda line: len(paste.cells(line)) == height, lines)
        if sum(map(paste.is_row, alike)) == width:
            raise paste.error(
                f"the size line says {height} rows of {width}, but the grid has {width} rows of "
                f"{height}: the two look swapped (the order is: {paste.order!r})",
                header.offset,
            )
    rows = lines.take(height)
    while rows and len(rows[-1].text) != width and paste.ends_rows(rows[-1], width):
        lines.put_back(rows.pop())  # rows are missing, which says more than "unknown character"
    return rows


def _unstated_rows(paste: Paste, lines: Lines, square: bool, after: int) -> list[Span]:
    if not lines:
        raise paste.error("the input holds no grid", len(paste.text.rstrip()))
    rows = lines.take(1)
    width = len(paste.cells(rows[0]))
    while lines.has(after + 1) and not paste.ends_rows(lines.peek(), width):
        if square and len(rows) == width:
            break
        rows += lines.take(1)
    return rows


def _mind_gaps(paste: Paste, rows: list[Span], width: int) -> None:
    """With no stated height, a wider gap than between the other rows may part two grids."""
    gaps = [paste.text.count("\n", a.offset, b.offset) for a, b in pairwise(rows)]
    usual = min(gaps, default=0)
    breaks = [i for i, gap in enumerate(gaps, 1) if gap > usual]
    if breaks and {b - a for a, b in pairwise([0, *breaks, len(rows)])} == {width}:
        cause = "a second grid begins here: give one at a time, or remove the blank line"
        raise paste.error(cause, rows[breaks[0]].offset)
    for i in breaks[:3]:
        line = paste.error("", rows[i].offset).line
        paste.note(f"line {line}: read on past a blank line, taking it all for one grid")
