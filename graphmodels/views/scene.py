"""What the picture and the page both show."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from textwrap import shorten

import numpy as np

from graphmodels.arrays import Array, Floats, Mask
from graphmodels.inputs.layout import Case
from graphmodels.modeling.edges import Edges
from graphmodels.places.grid import Grid
from graphmodels.places.locating import place_of
from graphmodels.places.place import Place
from graphmodels.problems.marks import Mark
from graphmodels.problems.problem import Result
from graphmodels.solving.solution import Solution


@dataclass(frozen=True, eq=False)
class Scene:
    """A solution, the states and edges to show, and its problem's grid where there is one."""

    title: str
    solution: Solution
    shown: Mask
    edges: Callable[[], Edges]  # a picture never asks, and so never pays for them
    case: Case | None = None
    marks: tuple[Mark, ...] = ()

    @classmethod
    def of(cls, solved: Solution | Result, shown: Mask, edges: Callable[[], Edges]) -> Scene:
        solution = solved.solution if isinstance(solved, Result) else solved
        summary = solution.summary
        if not isinstance(solved, Result):
            return cls(summary, solution, shown, edges)
        title = f"{solved.problem.id}: answer {shorten(solved.line, 60)}"
        if solved.problem.no_route is not None:
            title += f" ({summary})"
        if not solved.on_grid:
            return cls(title, solution, shown, edges)
        return cls(title, solution, shown, edges, solved.case, solved.marks)

    @cached_property
    def place(self) -> Place:
        return place_of(self.solution.graph)

    @cached_property
    def grid(self) -> Grid:
        """Where the place is a network, its last two axes make a table of the states."""
        graph = self.solution.graph
        return self.place if isinstance(self.place, Grid) else Grid(graph, graph.axis_names[-2:])

    @cached_property
    def distances(self) -> Floats:
        """For each state, with inf for what is unreachable or not shown."""
        return np.where(
            self.shown & (self.solution.measured <= self.solution.horizon),
            self.solution.measured,
            np.inf,
        )

    @cached_property
    def layers(self) -> Array:
        return self.grid.layers(np.arange(len(self.shown)))

    @cached_property
    def route(self) -> tuple[Array, Array, Array]:
        """The layer, row and column of each state of the route."""
        return self.layers[self.solution.path], *self.grid.cells(self.solution.path)

    @cached_property
    def walls(self) -> Mask:
        if self.case is None or self.case.layout.grid is None:
            return np.zeros(self.grid.shape, bool)
        return np.array([kind.wall for kind in self.case.layout.grid.kinds]).take(self.case.codes)

    def symbols(self) -> list[list[str]]:
        """What to write in each cell: nothing on plain floor and walls."""
        if self.case is None or (grid := self.case.layout.grid) is None:
            return []
        pairs = zip(grid.symbols, grid.kinds, strict=True)
        texts = ["" if kind.wall or kind is grid.floor else symbol for symbol, kind in pairs]
        return [[texts[code] for code in row] for row in self.case.codes.tolist()]
