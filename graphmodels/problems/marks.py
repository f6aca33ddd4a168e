"""What a route did, and where: a wall broken, a mirror placed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphmodels.inputs.case import Case
from graphmodels.places.locating import place_of
from graphmodels.solving.solution import Solution


class _Event(NamedTuple):
    row: int
    col: int
    symbol: str
    text: str


class Mark(_Event):
    """An event on a cell. Drawings show its one-character `symbol` there, and list its `text`.

    It is a tuple of those four. `step` says after how many of the route's moves it happens, and may
    be left out where the route comes to that cell only once.
    """

    step: int | None = None

    def __new__(cls, row: int, col: int, symbol: str, text: str, step: int | None = None) -> Mark:
        mark = super().__new__(cls, row, col, symbol, text)
        mark.step = step
        return mark

    def __str__(self) -> str:
        return f"{self.text} at row {self.row}, col {self.col}"


def timed(marks: Iterable[Mark], cells: list[tuple[int, int]]) -> Iterator[Mark]:
    """Give a step to the marks that lack one, where a route on these cells leaves no doubt."""
    visits: dict[tuple[int, int], int | None] = {}
    for step, cell in enumerate(cells):
        visits[cell] = None if cell in visits else step
    for mark in marks:
        row, col, symbol, text = mark  # which may be a plain tuple
        given = getattr(mark, "step", None)
        yield Mark(row, col, symbol, text, visits.get((row, col)) if given is None else given)


def entered_marks(case: Case, solution: Solution) -> Iterator[Mark]:
    """A mark where the route first enters a cell whose kind declares `entered`: X on walls."""
    grid = case.layout._grid
    if grid and any(cell.entered for cell in grid.cell_kinds):
        firsts: dict[tuple[int, int], int] = {}
        for step, cell in enumerate(_cells(solution)):
            code = case.codes[cell]
            if (kind := grid._kinds[code]).entered and firsts.setdefault(cell, step) == step:
                yield Mark(*cell, "X" if kind.wall else grid._symbols[code], kind.entered, step)


def mirror_marks(case: Case, solution: Solution) -> Iterator[Mark]:
    r"""Mark a mirror, at its angle, wherever the route bends. For ``Problem(marks=...)``.

    Parameters
    ----------
    case, solution
        The input, and a route on its grid.

    Returns
    -------
    iterator of Mark

    Examples
    --------
    >>> [result] = get_problem(2151).solve("!#\n#.")
    >>> print(*mirror_marks(result.case, result.solution))
    mirror / at row 0, col 0
    """
    cells = _cells(solution)
    for step, (before, cell, after) in enumerate(zip(cells, cells[1:], cells[2:], strict=False), 1):
        slope = (after[0] - before[0]) * (after[1] - before[1])
        if slope:
            angle = "\\" if slope > 0 else "/"
            yield Mark(*cell, angle, f"mirror {angle}", step)


def _cells(solution: Solution) -> list[tuple[int, int]]:
    return place_of(solution.graph).cell_indices(solution.path)
