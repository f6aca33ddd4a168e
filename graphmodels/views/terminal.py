"""A result as text for a terminal."""

from __future__ import annotations

from typing import NamedTuple

from graphmodels.problems.marks import Mark
from graphmodels.problems.problem import Result
from graphmodels.problems.subject import Subject
from graphmodels.text import printable
from graphmodels.views import captions
from graphmodels.views.listing import spelled
from graphmodels.views.scene import DrawingKind, Scene
from graphmodels.views.text_boards import film_lines
from graphmodels.views.text_distances import DistanceTable
from graphmodels.views.text_grid import arrows_tell_route, best_cells_lines, grid_lines
from graphmodels.views.text_route import best_routes_lines, best_ways_lines, route_lines

_MOST_MARKS_LISTED = 20
_NO_MOVES = "The start is already the goal, so the route has no moves."
_REACHED_LEGEND = "~ marks the cells that are reached."


class _Drawing(NamedTuple):
    """The lines of a grid, which may hold colour codes, and those of the plain text below it."""

    grid: list[str]
    text: list[str]


def draw(result: Result, *, colour: bool = False, indent: str = "") -> str:
    """Draw what the answer is about: the route, all the best routes, or the distances.

    S and G are a route's ends, and an arrow shows how it leaves a cell. It leaves an o by a jump,
    and a + in more than one way. With no route, ~ is a cell that is reached.

    A route that is not on the input's grid is listed, or shown as a film of boards.
    """
    scene = Scene.of(result)
    if not scene.graph.n_states:
        return indent + captions.no_route(scene)
    if scene.subject is Subject.DISTANCES:
        grid, text = _draw_distances(scene, result, colour=colour)
    elif scene.subject is Subject.ALL_BEST_ROUTES and result.solution.found:
        grid, text = _draw_best_routes(scene, result, colour=colour)
    else:
        grid, text = _draw_route(scene, result, colour=colour)
    text += captions.objective(scene) + captions.caveats(scene)
    # The grid has escaped its own symbols, and its colour codes must stay as they are.
    lines = grid + [printable(line) for line in text]
    return "\n".join((indent + line).rstrip() for line in lines)


def _draw_route(scene: Scene, result: Result, *, colour: bool) -> _Drawing:
    grid = grid_lines(scene, result, colour=colour) if scene.is_on_input else []
    text = _mark_lines(result.marks)
    if not scene.is_on_input and scene.drawing_kind is not DrawingKind.FILM:
        text += route_lines(scene, result)
    if scene.film and result.solution.found:
        if grid or text:
            text.append("")
        text += film_lines(scene, scene.film)
    elif scene.is_on_input and not arrows_tell_route(result.cells):
        text.append(f"moves: {spelled(result.solution.moves)}")
    if not result.solution.found:
        text += _no_route_lines(scene, result)
    elif not result.solution.moves:
        text.insert(0, _NO_MOVES)
    return _Drawing(grid, text)


def _draw_best_routes(scene: Scene, result: Result, *, colour: bool) -> _Drawing:
    caption = captions.all_best_routes(scene)
    if scene.is_on_input:
        return _Drawing(best_cells_lines(scene, result, colour=colour), [caption])
    return _Drawing([], [*best_routes_lines(result), caption])


def _draw_distances(scene: Scene, result: Result, *, colour: bool) -> _Drawing:
    table = DistanceTable.of(scene)
    text = table.lines() if table else [captions.all_distances(scene)]
    network = result._place.network
    if network is not None:
        edges = best_ways_lines(result.solution, network)
        return _Drawing([], [*edges, "", *text] if edges else text)
    if table is None and scene.is_on_input and not result.solution.found:
        return _Drawing(grid_lines(scene, result, colour=colour), [*text, _REACHED_LEGEND])
    return _Drawing([], text)


def _mark_lines(marks: tuple[Mark, ...]) -> list[str]:
    lines = [str(mark) for mark in marks[:_MOST_MARKS_LISTED]]
    if len(marks) > _MOST_MARKS_LISTED:
        lines.append(f"and {len(marks) - _MOST_MARKS_LISTED:,} more")
    return lines


def _no_route_lines(scene: Scene, result: Result) -> list[str]:
    lines = []
    # A problem with no answer for "no route" has no goal, so nothing is missing.
    if result.problem.no_route is not None:
        lines.append(captions.no_route(scene))
    if scene.is_on_input:
        lines.append(_REACHED_LEGEND)
    return lines
