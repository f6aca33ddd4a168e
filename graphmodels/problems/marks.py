"""What a route did, and where: a wall broken, a mirror placed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphmodels.inputs.layout import Case
from graphmodels.places.grid import Grid
from graphmodels.places.locating import place_of
from graphmodels.solving.solution import Solution


class Mark(NamedTuple):
    """An event on a cell. Drawings show its one-character `symbol` there, and list its `text`."""

    row: int
    col: int
    symbol: str
    text: str

    def __str__(self) -> str:
        return f"{self.text} at row {self.row}, col {self.col}"


def entered_marks(case: Case, solution: Solution) -> Iterator[Mark]:
    """A mark on each cell of the route whose kind declares `entered`: X on walls."""
    grid = case.layout.grid
    if grid and any(cell.entered for cell in grid.cell_kinds):
        for row, col in dict.fromkeys(_cells(solution)):
            code = case.codes[row, col]
            if (kind := grid.kinds[code]).entered:
                yield Mark(row, col, "X" if kind.wall else grid.symbols[code], kind.entered)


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
    for before, (row, col), after in zip(cells, cells[1:], cells[2:], strict=False):
        slope = (after[0] - before[0]) * (after[1] - before[1])
        if slope:
            angle = "\\" if slope > 0 else "/"
            yield Mark(row, col, angle, f"mirror {angle}")


def _cells(solution: Solution) -> list[tuple[int, int]]:
    place = place_of(solution.graph)
    return place.route(solution.path) if isinstance(place, Grid) else []
