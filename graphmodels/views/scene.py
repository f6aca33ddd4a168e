"""What all views show: a solution, the states to draw, and the problem if there is one."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.arrays import Array, Floats, Mask
from graphmodels.modeling.edges import EdgeTable
from graphmodels.modeling.graph import StateGraph
from graphmodels.places.arrivals import arrival_axis_of
from graphmodels.places.grid import Grid
from graphmodels.places.locating import place_of
from graphmodels.places.nodes import Nodes
from graphmodels.places.place import Place
from graphmodels.problems.looks import Board, Looks, padded, shape_of
from graphmodels.problems.marks import Mark
from graphmodels.problems.problem import Result
from graphmodels.problems.subject import Subject, subject_of
from graphmodels.solving.solution import Solution
from graphmodels.views.symbols import Symbols

# A grid with more cells, or with a longer side, is drawn like a graph that has no grid.
_MAX_AREA = 40_000_000
_MAX_SIDE = 16_000


class DrawingKind(Enum):
    """The ways to draw a scene."""

    #: A board for each step of the route, as the problem's `look` gives it.
    FILM = auto()
    #: The route on the cells of a grid.
    GRID = auto()
    #: Points and links: the nodes of a network, or else the states themselves.
    CHART = auto()


class Extract(Protocol):
    """What views need to know of a cut: the states that were asked for, and how.

    The class itself is in `formats`, which views may not import.
    """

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


@dataclass(frozen=True, eq=False)
class Scene:
    """A solution, with the facts about it that several views need. Each is computed on demand."""

    solution: Solution
    #: None for a solution that belongs to no problem.
    result: Result | None = None
    #: None if the whole graph is shown.
    cut: Extract | None = None

    @classmethod
    def of(cls, solved: Solution | Result, cut: Extract | None = None) -> Scene:
        keeps_everything = cut is not None and cut.only is None and cut.centre is None
        if keeps_everything:
            cut = None
        if isinstance(solved, Result):
            return cls(solved.solution, result=solved, cut=cut)
        return cls(solved, cut=cut)

    @property
    def drawing_kind(self) -> DrawingKind:
        """The kind of drawing that suits the scene. Every view follows this choice."""
        # A network is drawn as itself, even if its states have boards.
        if self.film and self.place.network is None:
            return DrawingKind.FILM
        if self.grid is not None:
            return DrawingKind.GRID
        return DrawingKind.CHART

    @cached_property
    def subject(self) -> Subject:
        """What the answer is about. A solution that belongs to no problem is about its route."""
        return subject_of(self.result) if self.result else Subject.ROUTE

    @cached_property
    def on_best_routes(self) -> Array:
        """The shown states of all best routes if the answer is about those, and else none."""
        if self.subject is not Subject.ALL_BEST_ROUTES:
            return np.zeros(0, int)
        return np.flatnonzero(self.shown & self.solution._on_best)

    # Which states are shown

    @property
    def graph(self) -> StateGraph:
        return self.solution.graph

    @cached_property
    def shown(self) -> Mask:
        if self.cut:
            return self.cut.kept
        return np.ones(self.graph.n_states, bool)

    @property
    def shown_ids(self) -> Array:
        return np.flatnonzero(self.shown)

    @property
    def edges(self) -> EdgeTable:
        """The edges that are shown. They are slow to build, and a picture of a grid needs none."""
        return self.cut.edges if self.cut else self.graph._edges

    @property
    def centre(self) -> int | None:
        """The state that the cut lies around, if it is that kind of cut."""
        return self.cut.centre if self.cut else None

    @cached_property
    def focus(self) -> int:
        """The state to look at first. It is inside the cut, unless the cut is empty."""
        centre = [] if self.centre is None else [self.centre]
        first_shown = [self.shown.argmax()]
        by_preference: list[ArrayLike] = [
            centre,
            self.solution.path,
            self.graph.starts,
            first_shown,
        ]
        candidates = np.concatenate(by_preference).astype(int)
        return int(candidates[self.shown[candidates].argmax()])

    @cached_property
    def goals(self) -> Array:
        """The goals to mark.

        Some goals can be on any spot, such as "hold all the keys". To mark every spot would say
        nothing, so then only the end of the route is marked.
        """
        reached = np.flatnonzero(self.solution._from_start < np.inf)
        goal_spots = self.place.spots(self.graph.goals)
        any_spot_will_do = np.isin(self.place.spots(reached), goal_spots).all()
        if any_spot_will_do and self.place.layer_names:
            return self.solution.path[-1:]
        return self.graph.goals

    # Their distances

    @cached_property
    def distances(self) -> Floats:
        """The distance of each state. It is inf if unreachable, not proven or not shown.

        It is -inf if a negative cycle spoils it.
        """
        has_distance = self.shown & self.solution._is_proven
        return np.where(has_distance, self.solution._from_start, np.inf)

    @cached_property
    def reached(self) -> Array:
        """The states that have a distance to show."""
        return np.flatnonzero(self.distances < np.inf)

    @cached_property
    def unproven(self) -> Array:
        """The shown states of a partial graph that were found, but have no proven distance."""
        is_found = self.shown & (self.solution._from_start < np.inf)
        return np.flatnonzero(is_found & (self.distances == np.inf))

    @cached_property
    def farthest(self) -> float:
        """The highest distance that is shown."""
        return float(self.distances[self.reached].max(initial=0))

    @cached_property
    def nearest(self) -> float:
        """The lowest finite distance that is shown. A cut may lie far from the start."""
        return float(self.distances[np.isfinite(self.distances)].min(initial=self.farthest))

    def share_of(self, distance: float) -> float:
        """Return where a finite distance lies between the nearest, 0, and the farthest, 1."""
        return (distance - self.nearest) / (self.farthest - self.nearest or 1)

    # Where they are

    @cached_property
    def place(self) -> Place:
        """Where the states are drawn: on a grid, on a network, or each on a spot of its own."""
        if self.grid is not None:
            return self.grid
        if isinstance(self._graph_place, Nodes):
            node_axis = self._graph_place.axis
            return Nodes(self.graph, node_axis, arrival_axis_of(self.graph, node_axis))
        return Place(self.graph)

    @property
    def arrival_axis(self) -> str | None:
        """The axis that holds the node from which a state was entered, if the moves prove one."""
        return self.place.arrival_axis

    @cached_property
    def grid(self) -> Grid | None:
        """The grid to draw the states on, or None if they have none that is worth drawing."""
        place = self._graph_place
        if isinstance(place, Grid) and self._is_worth_drawing(place):
            return place
        return None

    @cached_property
    def _graph_place(self) -> Place:
        return place_of(self.graph)

    def _is_worth_drawing(self, grid: Grid) -> bool:
        if self.is_on_input:
            return True
        if math.prod(grid.shape) > _MAX_AREA or max(grid.shape) > _MAX_SIDE:
            return False
        if grid.declared:
            return True
        # The grid is merely the graph's last axes. Two make a useful table, unless the problem has
        # a better way to show its states. One alone would make a single row, which shows little.
        has_rows_and_columns = len(grid.names) > 1
        return has_rows_and_columns and not self.has_looks

    @property
    def is_on_input(self) -> bool:
        """Whether the states are drawn on the cells of the input's grid."""
        if self.result is None or not self.result._on_grid:
            return False
        longer_side: int = max(self.result.case.codes.shape)
        return longer_side <= _MAX_SIDE

    @cached_property
    def route_layers(self) -> Array:
        """The layer of each state of the route."""
        return self.place.layers(self.solution.path)

    @cached_property
    def reached_layers(self) -> Array:
        """The layer of each state in `reached`."""
        return self.place.layers(self.reached)

    @cached_property
    def is_in_phases(self) -> bool:
        """Whether the route goes through its layers one by one, as it does with keys or a budget.

        Such layers are best seen one at a time. Headings, and any other layers that a route comes
        back to, are best seen all at once.
        """
        layers = self.route_layers
        has_route = len(layers) > 0
        if self.has_looks and (has_route or self.input_texts is None):
            # With no film, each layer has a board of its own, which makes it a phase.
            return self.film is None
        axes = self.graph._numbering.axes
        has_headings = any(axes[name]._offsets is not None for name in self.place.layer_names)
        if has_headings:
            return False
        stays = 1 + np.count_nonzero(np.diff(layers))
        return len(np.unique(layers)) == stays

    # What is drawn there

    @property
    def marks(self) -> tuple[Mark, ...]:
        return self.result.marks if self.result else ()

    @cached_property
    def symbols(self) -> Symbols:
        return Symbols(self.result.case if self.result else None)

    @cached_property
    def input_texts(self) -> Array | None:
        """The symbol on each cell of the input's grid, if the states are drawn on it."""
        if self.result and self.is_on_input:
            return self.result.case.grid
        return None

    def cell_texts(self, grid: Grid, state_id: int | None = None) -> Array:
        """Return the symbol on each cell: as one state looks, or else as the input gives it."""
        if state_id is not None:
            looks = self.looks(np.array([state_id]))
            if looks and self.covers_grid(looks.boards[0]):
                return padded(looks.boards[0])
        if self.input_texts is None:
            return np.full(grid.shape, "")
        return self.input_texts

    @property
    def has_looks(self) -> bool:
        """Whether the problem says how its states look."""
        return self.result is not None and self.result.problem.look is not None

    def looks(self, ids: Array) -> Looks | None:
        """Return the boards of these states, if the problem says how they look."""
        return self.result._looks(ids) if self.result else None

    def covers_grid(self, board: Board) -> bool:
        """Say whether a board has a symbol for each cell of the grid."""
        row_lengths = {len(row) for row in board}
        return len(row_lengths) == 1 and self.place.covers(shape_of(board))

    @cached_property
    def film(self) -> Looks | None:
        """The board of each state of the route, or with no route, the board of a start.

        It is None if there are no boards, or if the grid can show all that they do.
        """
        looks = self.looks(route_or_start(self.solution))
        if looks is None:
            return None
        changes_with_layer_alone = set(looks.axes).isdisjoint(self.place.names)
        if changes_with_layer_alone and self.covers_grid(looks.boards[0]):
            return None  # the drawing of each layer shows that layer's board
        return looks


def route_or_start(solution: Solution) -> Array:
    """Return the states of the route. With no route, return one start, or else any state."""
    if solution.found:
        return solution.path
    if len(solution.graph.starts):
        return solution.graph.starts[:1]
    return np.zeros(1, np.int32)
