"""A route drawn on its grid in text. Colour helps, but the characters say everything."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from graphmodels.inputs.case import Case
from graphmodels.inputs.grid_field import Cells
from graphmodels.modeling.directions import ORTHOGONAL
from graphmodels.places.grid import Grid
from graphmodels.places.nodes import Nodes
from graphmodels.problems.problem import Result
from graphmodels.text import printable
from graphmodels.views import captions
from graphmodels.views.listing import filmed, listed, spelled
from graphmodels.views.scene import Scene

_ARROWS = {(d.rows, d.cols): (arrow, d.name) for d, arrow in zip(ORTHOGONAL, "^>v<", strict=True)}
_DIM, _ROUTE, _MARK, _END = "2", "1;36", "1;33;7", "1;32;7"
_LISTED = 20
_SIDE_BY_SIDE = 36  # the widest that one of two grids may be, in characters
Ink = dict[tuple[int, int], tuple[str, str]]  # the character and the style of some cells


def draw(result: Result, *, colour: bool = False, indent: str = "") -> str:
    """The input beside the same grid with the route on it, then what the route did.

    S and G are the route's ends, an arrow shows how it leaves a cell, o is a cell that it leaves
    by a jump, and + one that it leaves in more than one way. With no route, ~ is a reached cell.
    """
    scene, solution, marks = Scene.of(result), result.solution, result.marks
    lines: list[str] = []
    if scene.on_input:
        ink = _route(result) if solution.found else _reached(scene)
        ink |= {(mark.row, mark.col): (mark.symbol, _MARK) for mark in marks}
        lines += _grids(result.case, ink, colour)
    words = list(map(str, marks[:_LISTED]))
    if len(marks) > _LISTED:
        words.append(f"and {len(marks) - _LISTED:,} more")
    if not scene.on_input and (isinstance(scene.place, Nodes) or not scene.film):
        words += listed(result)
    if scene.film and solution.found:
        words += [*[""] * bool(lines or words), *filmed(scene, scene.film)]
    elif scene.on_input and _is_unclear(result.cells):
        words.append(f"moves: {spelled(solution.moves)}")
    if not solution.found and result.problem.no_route is not None:
        words.append(captions.dead_end(scene))
    if not solution.found and scene.on_input:
        words.append("~ marks the cells that are reached.")
    lines += map(printable, [*words, *captions.caveats(scene)])
    return "\n".join((indent + line).rstrip() for line in lines)


def _reached(scene: Scene) -> Ink:
    grid = scene.place
    assert isinstance(grid, Grid)  # the result is on it
    ink: Ink = {}
    ends = (scene.goals, "G", _END), (scene.graph.starts, "S", _END)
    for ids, text, style in ((scene.reached, "~", _ROUTE), *ends):
        ink |= dict.fromkeys(grid.cell_indices(ids), (text, style))
    return ink


def _grids(case: Case, ink: Ink, colour: bool) -> Iterator[str]:
    grid = case.layout._grid
    assert grid  # the result is on it
    symbols = grid._symbols
    width, backdrop = max(map(len, symbols)), _backdrop(grid)

    def painted(text: str, style: str = "") -> str:
        text = printable(text).rjust(width)
        return f"\x1b[{style}m{text}\x1b[0m" if colour and style else text

    for row, codes in enumerate(case.codes.tolist()):
        drawn = [painted(*ink.get((row, col), backdrop[code])) for col, code in enumerate(codes)]
        given = [painted(symbols[code]) for code in codes]
        side_by_side = case.cols * (width + 1) <= _SIDE_BY_SIDE
        yield " ".join([*given, "   ", *drawn] if side_by_side else drawn)


def _backdrop(grid: Cells) -> list[tuple[str, str]]:
    """The character and style of each code. 0 and 1 are hard to tell apart, so they get . and #."""
    symbols = grid._symbols
    backdrop = [
        ("#" if "#" not in symbols else symbol, "") if kind.wall else (symbol, _DIM)
        for symbol, kind in zip(symbols, grid._kinds, strict=True)
    ]
    if grid._floor and "." not in symbols:
        backdrop[0] = ".", _DIM
    return backdrop


def _is_unclear(cells: list[tuple[int, int]]) -> bool:
    """Whether arrows cannot tell the whole route: it waits, turns, jumps or crosses itself."""
    steps = {(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(cells)}
    return len(set(cells)) < len(cells) or not steps <= _ARROWS.keys()


def _route(result: Result) -> Ink:
    cells, case = result.cells, result.case
    ink: Ink = {}
    for ((row, col), (to_row, to_col)), move in zip(
        pairwise(cells), result.solution.moves, strict=True
    ):
        length = abs(to_row - row) + abs(to_col - col)
        if not length:
            continue
        down, across = (to_row - row) // length, (to_col - col) // length
        run = [(row + i * down, col + i * across) for i in range(length)]
        arrow, word = _ARROWS.get((down, across), ("", ""))
        if not _is_run(case, run, (to_row, to_col), word in move.split()):
            run, arrow = run[:1], "o"
        for cell in run:
            ink[cell] = arrow if ink.get(cell, (arrow,))[0] == arrow else "+", _ROUTE
    return ink | {cells[0]: ("S", _END), cells[-1]: ("G", _END)}


def _is_run(case: Case, run: list[tuple[int, int]], end: tuple[int, int], named: bool) -> bool:
    """A long move may be a teleport, unless it is `named` for the way it goes and meets no wall."""
    if run[0][0] != end[0] and run[0][1] != end[1]:
        return False
    grid = case.layout._grid
    walled = grid and any(grid._kinds[case.codes[cell]].wall for cell in run[1:])
    return len(run) == 1 or (named and not walled)
