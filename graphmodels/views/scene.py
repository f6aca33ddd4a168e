"""What all views show: a solution, the part of its graph to draw, and its problem if it has one."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from graphmodels.arrays import Array, Floats, Mask
from graphmodels.modeling.edges import EdgeTable
from graphmodels.modeling.graph import StateGraph
from graphmodels.places.grid import Grid
from graphmodels.places.locating import place_of
from graphmodels.places.place import Place
from graphmodels.problems.looks import Board, Looks, padded, shape_of
from graphmodels.problems.marks import Mark
from graphmodels.problems.problem import Result
from graphmodels.solving.solution import Solution
from graphmodels.views.palette import token_colour

#: A grid with more cells, or a longer side, is drawn like a graph that has none.
MAX_AREA, MAX_SIDE = 40_000_000, 16_000


class Extract(Protocol):
    """The part of a graph that was asked for: see `formats.cut`."""

    @property
    def only(self) -> str | None: ...
    @property
    def centre(self) -> int | None: ...
    @property
    def radius(self) -> int: ...
    @property
    def kept(self) -> Mask: ...
    @property
    def edges(self) -> EdgeTable: ...


class Symbol(NamedTuple):
    """How a symbol of a board is drawn: as a wall, as bare floor, on a `token`, or as it is."""

    name: str
    wall: bool = False
    bare: bool = False
    token: str | None = token_colour(None)


@dataclass(frozen=True, eq=False)
class Scene:
    solution: Solution
    result: Result | None = None
    cut: Extract | None = None

    @classmethod
    def of(cls, solved: Solution | Result, cut: Extract | None = None) -> Scene:
        if cut and cut.only is None and cut.centre is None:
            cut = None
        result = solved if isinstance(solved, Result) else None
        return cls(solved.solution if isinstance(solved, Result) else solved, result, cut)

    # The states

    @property
    def graph(self) -> StateGraph:
        return self.solution.graph

    @cached_property
    def shown(self) -> Mask:
        return self.cut.kept if self.cut else np.ones(self.graph.n_states, bool)

    @property
    def edges(self) -> EdgeTable:
        """Those that are shown. A picture of a grid never asks, and so never pays for them."""
        return self.cut.edges if self.cut else self.graph._edges

    @cached_property
    def distances(self) -> Floats:
        """For each state, with inf for what is unreachable, not proven or not shown."""
        measured = self.solution._from_start
        return np.where(self.shown & self.solution._is_proven, measured, np.inf)

    @cached_property
    def reached(self) -> Array:
        """The states that have a distance to show."""
        return np.flatnonzero(np.isfinite(self.distances))

    @cached_property
    def pending(self) -> Array:
        """The shown states of a partial graph that were found, but have no proven distance."""
        found = self.shown & np.isfinite(self.solution._from_start)
        return np.flatnonzero(found & np.isinf(self.distances))

    @cached_property
    def farthest(self) -> float:
        return float(self.distances[self.reached].max(initial=0))

    @cached_property
    def focus(self) -> int:
        """The state to look at first. It is inside the cut, unless that is empty."""
        centre = [] if not self.cut or self.cut.centre is None else [self.cut.centre]
        ids = np.concatenate([centre, self.solution.path, self.graph.starts, [self.shown.argmax()]])
        return int(ids[self.shown[ids.astype(int)].argmax()])

    # Where they are

    @cached_property
    def place(self) -> Place:
        """Two axes that merely come last make a table, but one alone makes no picture."""
        place = place_of(self.graph)
        if not isinstance(place, Grid) or self.on_input:
            return place
        fits = math.prod(place.shape) <= MAX_AREA and max(place.shape) <= MAX_SIDE
        table = len(place.names) == 2 and not (self.result and self.result.problem.look)
        return place if fits and (place.declared or table) else Place(self.graph)

    @property
    def on_input(self) -> bool:
        """Whether the states lie on the cells of the input's grid."""
        return bool(
            self.result and self.result._on_grid and max(self.result.case.codes.shape) <= MAX_SIDE
        )

    @cached_property
    def route_layers(self) -> Array:
        return self.place.layers(self.solution.path)

    @cached_property
    def reached_layers(self) -> Array:
        return self.place.layers(self.reached)

    @cached_property
    def in_phases(self) -> bool:
        """Whether the route goes through its layers one by one, as it does with keys or a budget.

        So it does if each layer has a look of its own. Headings, and any other layers that a route
        comes back to, are best seen all at once.
        """
        layers, axes = self.route_layers, self.graph._numbering.axes
        if self.result and self.result.problem.look and (len(layers) or self.given is None):
            return self.film is None
        headed = any(axes[name]._offsets is not None for name in self.place.layer_names)
        return not headed and len(np.unique(layers)) == 1 + np.count_nonzero(np.diff(layers))

    @cached_property
    def goals(self) -> Array:
        """Those to mark. If any place will do, as once all keys are held, only the route's own."""
        goals = self.graph.goals
        reached = np.flatnonzero(np.isfinite(self.solution._from_start))
        anywhere = np.isin(self.place.spots(reached), self.place.spots(goals)).all()
        return self.solution.path[-1:] if anywhere and self.place.layer_names else goals

    # What lies there

    @property
    def marks(self) -> tuple[Mark, ...]:
        return self.result.marks if self.result else ()

    @cached_property
    def given(self) -> Array | None:
        """The symbols of the input's grid, if the states are on it."""
        return self.result.case.grid if self.result and self.on_input else None

    def looks(self, ids: Array) -> Looks | None:
        return self.result._looks(ids) if self.result else None

    def texts(self, grid: Grid, id: int | None = None) -> Array:
        """The symbol on each cell in a state, or else as the input gives it."""
        looks = None if id is None else self.looks(np.array([id]))
        if looks and self.covers(looks.boards[0]):
            return padded(looks.boards[0])
        return np.full(grid.shape, "") if self.given is None else self.given

    def covers(self, board: Board) -> bool:
        """Whether a board has a symbol for each cell of the grid."""
        even = len(set(map(len, board))) == 1
        return isinstance(self.place, Grid) and even and shape_of(board) == self.place.shape

    @cached_property
    def film(self) -> Looks | None:
        """The look of each state of the route, or else of a start, if only those can tell it."""
        looks = self.looks(self.solution.path if self.solution.found else self.graph.starts[:1])
        if looks and self.covers(looks.boards[0]) and not set(self.place.names) & set(looks.axes):
            return None  # it changes with the layer alone, and so each layer's grid can show it
        return looks

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        """The symbols that the problem declares, if it has a grid."""
        symbols = dict.fromkeys(["", " "], Symbol("", bare=True, token=None))
        if self.result and (grid := self.result.case.layout._grid):
            for text, kind in zip(grid._symbols, grid._kinds, strict=True):
                symbols[text] = Symbol(
                    kind.name, kind.wall, kind is grid._floor, token_colour(kind)
                )
        return symbols

    def symbol(self, text: str) -> Symbol:
        return self.symbols.get(text) or Symbol("")

    def walls(self, texts: Array) -> Mask:
        return np.isin(texts, [text for text, symbol in self.symbols.items() if symbol.wall])
