"""What a route did, and where: a wall broken, a mirror placed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphmodels.inputs.case import Case
from graphmodels.places.locating import place_of
from graphmodels.solving.solution import Solution

_BROKEN_WALL = "X"


class _Event(NamedTuple):
    """The fields of a Mark that it unpacks to, and is compared by."""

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


def with_steps(marks: Iterable[Mark], cells: list[tuple[int, int]]) -> Iterator[Mark]:
    """Give a step to each mark that lacks one, if the route on `cells` is at its cell only once."""
    # The step at which the route is on each cell, or None if it comes there again.
    only_visit: dict[tuple[int, int], int | None] = {}
    for step, cell in enumerate(cells):
        only_visit[cell] = None if cell in only_visit else step

    for mark in marks:
        # A problem may give plain tuples, which have no attributes.
        row, col, symbol, text = mark
        mark_step = getattr(mark, "step", None)
        if mark_step is None:
            mark_step = only_visit.get((row, col))
        yield Mark(row, col, symbol, text, mark_step)


def can_have_marks(marks_of: object, case: Case) -> bool:
    """Say whether a problem's function for marks could give any on this input."""
    return marks_of is not entered_marks or _declares_entered(case)


def _declares_entered(case: Case) -> bool:
    grid = case.layout._grid
    return grid is not None and any(kind.entered for kind in grid.cell_kinds)


def entered_marks(case: Case, solution: Solution) -> Iterator[Mark]:
    """Mark where the route first enters each cell whose kind declares `entered`."""
    grid = case.layout._grid
    if not grid or not _declares_entered(case):
        return
    marked = set()
    for step, cell in enumerate(_route_cells(solution)):
        code = case.codes[cell]
        kind = grid._alphabet.kind(code)
        if kind.entered and cell not in marked:
            marked.add(cell)
            symbol = _BROKEN_WALL if kind.wall else grid._alphabet.symbol(code)
            yield Mark(*cell, symbol, kind.entered, step)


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
    cells = _route_cells(solution)
    for step in range(1, len(cells) - 1):
        row_before, col_before = cells[step - 1]
        row_after, col_after = cells[step + 1]
        # At a bend, the cells before and after lie on a diagonal. The mirror is parallel to it.
        slope = (row_after - row_before) * (col_after - col_before)
        if slope != 0:
            angle = "\\" if slope > 0 else "/"
            # The move that bends, and pays for the mirror, is the one that leaves its cell.
            yield Mark(*cells[step], angle, f"mirror {angle}", step + 1)


def _route_cells(solution: Solution) -> list[tuple[int, int]]:
    return place_of(solution.graph).cell_indices(solution.path)
