"""The compiled state graph."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats, Mask
from graphmodels.errors import GraphModelsError, ModelError, TooLargeError
from graphmodels.modeling.axes import Axis, describe
from graphmodels.modeling.columns import Columns, flags, of_edges, of_states
from graphmodels.modeling.edges import EdgeBatch, EdgeTable
from graphmodels.modeling.ends import as_start, check_goal_selector, check_ids
from graphmodels.modeling.numbering import Numbering, Selector
from graphmodels.portable import Portable

if TYPE_CHECKING:
    import networkx as nx

    from graphmodels.modeling.edges import Matrix

#: A real networkx graph takes about 460 bytes an edge, so this many is about a gigabyte.
NETWORKX_MAX_EDGES = 2_000_000
#: Sums of fractional costs that differ by less than this share of their size count as equal.
TOLERANCE = 1e-11


class Edge(NamedTuple):
    """A move from one named state to another."""

    source: Any
    target: Any
    move: str
    cost: int | float

    def __str__(self) -> str:
        return f"{describe(self.source)} -> {describe(self.target)} ({self.move}, cost {self.cost})"


class Landing(NamedTuple):
    """A move as the model gives it for one state alone. With an `obstacle`, it does not exist."""

    name: str
    state: Any
    target: int
    cost: float
    obstacle: str | None
    place: str | None
    #: Whether its `when` holds, wherever it leads.
    allowed: bool = True


@dataclass(frozen=True, eq=False, repr=False)
class StateGraph(Portable):
    """An immutable weighted directed graph of states. `Model.compile` and `explore` make one.

    Attributes
    ----------
    starts, goals
        Ascending arrays of ids. States have ids from 0, in C order over the axes, or in a
        reachable or explored graph in the order in which they were found.

    Examples
    --------
    >>> graph = models.break_walls([[0, 1, 0]]).compile()
    >>> graph
    <StateGraph broken[2] × row[1] × col[3]: 6 states, 6 edges>
    """

    numbering: Numbering
    move_names: tuple[str, ...]
    integral: bool
    _stored: EdgeTable
    starts: Array
    goals: Array
    #: Asks the model about one state. A graph that was loaded from a file cannot.
    rules: Callable[[int], list[Landing] | None] | None = None
    #: The states whose moves were never asked for.
    frontier: Array = field(default_factory=lambda: np.zeros(0, np.int32))
    #: Whether it comes from a file that kept only the cheapest of any parallel moves.
    may_lack_parallel: bool = False

    def __post_init__(self) -> None:
        if not len(self.starts):
            raise ModelError("start: it selects no state")

    @property
    def axes(self) -> tuple[Axis, ...]:
        """The parts of a state, each with its `name`, `size` and `values`."""
        return tuple(self.numbering.axes.values())

    @property
    def shape(self) -> tuple[int, ...]:
        """What one value for each state reshapes to."""
        return self.numbering.shape

    @property
    def n_states(self) -> int:
        return self.numbering.size

    @property
    def n_edges(self) -> int:
        """Parallel moves count as one edge."""
        return len(self.edges)

    @property
    def partial(self) -> bool:
        """Whether `until_goal` left states unexpanded. It refuses what those could change."""
        return len(self.frontier) > 0

    def id(self, state: Any = ..., /, **values: object) -> int:
        """Find a state's id.

        Parameters
        ----------
        state
            The state itself, as a solution's `states` hold it.
        **values
            Or its value on each axis.

        Returns
        -------
        int

        Raises
        ------
        ModelError
            If the graph has no such state.

        Examples
        --------
        >>> models.break_walls([[0, 1, 0]]).compile().id(broken=1, row=0, col=2)
        5
        """
        return self.resolve(values if state is ... else state)

    def state(self, id: int) -> Any:
        """Name the state that has an id.

        Parameters
        ----------
        id
            From 0 to ``n_states - 1``.

        Returns
        -------
        dict
            Its value on each axis. In an explored graph, your own value.

        Raises
        ------
        ModelError
            If there is no such id.

        Examples
        --------
        >>> models.break_walls([[0, 1, 0]]).compile().state(5)
        {'broken': 1, 'row': 0, 'col': 2}
        """
        return self.states(np.array([Numbering.lookup(self.numbering, id)]))[0]

    def moves_from(self, state: Any) -> list[Edge]:
        """List the edges out of a state.

        Parameters
        ----------
        state
            Its id, or its values.

        Returns
        -------
        list of Edge

        Examples
        --------
        >>> print(*models.entry_costs([[0, 7]]).compile().moves_from({"row": 0, "col": 0}))
        row=0 col=0 -> row=0 col=1 (right, cost 7)
        """
        if (id := self.resolve(state)) in self.frontier:
            self.require_whole(f"the moves from {self.label(id)}")
        return self.named(self.edges.leaving(np.array([id])))

    def moves_into(self, state: Any) -> list[Edge]:
        """List the edges into a state.

        Parameters
        ----------
        state
            Its id, or its values.

        Returns
        -------
        list of Edge

        Examples
        --------
        >>> print(*models.entry_costs([[0, 7]]).compile().moves_into(0))
        row=0 col=1 -> row=0 col=0 (left, cost 0)
        """
        self.require_whole("the moves into a state")
        return self.named(self.edges.entering(self.resolve(state)))

    def with_ends(self, start: Selector | None = None, goal: Selector | None = None) -> StateGraph:
        """Give the same edges other starts or goals, without compiling again.

        Parameters
        ----------
        start, goal
            As for a Model. None keeps the graph's own.

        Returns
        -------
        StateGraph

        Examples
        --------
        >>> solve(models.entry_costs([[0, 7, 2]]).compile().with_ends(goal={"col": 1})).cost
        7
        """
        start = as_start(self.numbering.axes, start)
        check_goal_selector(self.numbering, goal)
        return replace(
            self,
            starts=self.starts if start is None else self.numbering.select(start, "start"),
            goals=self.goals if goal is None else self.numbering.select(goal, "goal"),
        )

    def to_scipy(self) -> Matrix:
        """Make a matrix for `scipy.sparse.csgraph`.

        Zero-cost edges are stored zeros. Matrix arithmetic and dense arrays lose them.

        Returns
        -------
        scipy.sparse.csr_array
            A new one in canonical form, with float64 weights and int32 indices.

        Examples
        --------
        >>> models.entry_costs([[0, 7]]).compile().to_scipy().data
        array([7., 0.])
        """
        return self.edges.matrix.copy()

    def to_networkx(self, *, max_edges: int = NETWORKX_MAX_EDGES) -> nx.DiGraph[int]:
        """Make a networkx graph on the state ids, holding plain Python values only.

        Parameters
        ----------
        max_edges
            The most states or edges to accept.

        Returns
        -------
        networkx.DiGraph
            Nodes carry their axis values, `start` and `goal`; edges carry `weight` and `move`.

        Raises
        ------
        TooLargeError
            If the graph is past `max_edges`.

        Examples
        --------
        >>> models.entry_costs([[0, 7]]).compile().to_networkx().edges[0, 1]
        {'weight': 7, 'move': 'right'}
        """
        if self.n_states > max_edges or self.n_edges > max_edges:
            raise TooLargeError(
                f"{self.n_states:,} states and {self.edge_count()} edges are past "
                f"max_edges={max_edges:,}, at about 460 bytes each in networkx; "
                'raise the limit, use to_scipy(), or solve(graph, backend="networkx")'
            )
        return self.digraph([self.described(np.arange(self.n_states))], self.edges.batches())

    def state_columns(self) -> Columns:
        """List the states as columns, which `pandas.DataFrame` takes as they are.

        Returns
        -------
        dict of numpy.ndarray
            `id`, each axis (or `state`, if explored), `start` and `goal`, in the order of the ids.
            A partial graph adds `expanded`.

        Examples
        --------
        >>> models.entry_costs([[0, 7]]).compile().state_columns()["goal"]
        array([False,  True])
        """
        return of_states(self)

    def edge_columns(self) -> Columns:
        """List the edges as columns, which `pandas.DataFrame` takes as they are.

        Returns
        -------
        dict of numpy.ndarray
            `source` and `target`, which are ids, `move` and `weight`.

        Examples
        --------
        >>> models.entry_costs([[0, 7]]).compile().edge_columns()["weight"]
        array([7, 0])
        """
        return of_edges(self, self.edges.leaving(np.arange(self.n_states)))

    def __repr__(self) -> str:
        axes = " × ".join(f"{axis.name}[{axis.size}]" for axis in self.axes) or "explored"
        if self.partial or (self.axes and not self.numbering.dense):
            axes += ", partial" if self.partial else ", reachable"
        return f"<StateGraph {axes}: {self.n_states:,} states, {self.edge_count()} edges>"

    def _repr_html_(self) -> str:
        from graphmodels.views.notebook import graph_html

        return graph_html(self)

    # The rest is for the package's own use. Nothing outside modeling/ needs more.

    def edge_count(self) -> str:
        """The exact count needs the canonical edges, which a glance must not wait for."""
        entries = len(self._stored)
        return f"{self.n_edges:,}" if entries <= 1_000_000 else f"up to {entries:,}"

    @property
    def axis_names(self) -> tuple[str, ...]:
        return tuple(self.numbering.axes)

    @property
    def edges(self) -> EdgeTable:
        """The canonical edges, made on first use."""
        return self._stored.canonical

    @property
    def matrix(self) -> Matrix:
        """For searches, at no cost. It may have parallel entries, and one more node: a dead end."""
        return self._stored.matrix

    @property
    def uniform(self) -> float | None:
        """The cost of every edge, where they are known to be equal."""
        return self._stored.uniform

    @cached_property
    def dearest(self) -> float:
        """No edge costs more."""
        return float(self._stored.weights.max()) if self.uniform is None else self.uniform

    @property
    def nbytes(self) -> int:
        return self._stored.nbytes

    def require_whole(self, question: str) -> None:
        if self.partial:
            raise GraphModelsError(
                f"the graph is partial, and its missing part could change {question}: "
                "build it without until_goal"
            )

    def with_edges(self, edges: EdgeBatch, integral: bool) -> StateGraph:
        """The same states and ends with other edges, which come in the order of their sources."""
        stored = EdgeTable.of_batch(self.n_states, edges)
        return StateGraph(
            self.numbering, self.move_names, integral, stored, self.starts, self.goals
        )

    def leaving(self, ids: Array) -> EdgeBatch:
        """Every move out of these states, parallel ones included."""
        return self._stored.leaving(ids)

    def steps(self, path: Array) -> EdgeBatch:
        """The cheapest move for each step of a path, up to the first step that is none."""
        return self._stored.steps(path)

    def resolve(self, state: Any) -> int:
        """The id of a state as users give it."""
        check_ids(self.numbering, [state])
        return self.numbering.id(state)

    def states(self, ids: Array) -> list[Any]:
        return self.numbering.states(ids)

    def label(self, id: int) -> str:
        return self.numbering.label(id)

    def named(self, edges: EdgeBatch) -> list[Edge]:
        names = [self.move_names[move] for move in edges.moves]
        ends = self.states(edges.sources), self.states(edges.targets)
        return list(map(Edge, *ends, names, self.numbers(edges.weights)))

    def described(self, ids: Array) -> dict[str, list[Any]]:
        """Columns of plain values: each state's id, its axis values, and which end it is."""
        ends = {name: mask.tolist() for name, mask in flags(self, ids).items()}
        return {"id": ids.tolist(), **self.numbering.columns(ids), **ends}

    def digraph(
        self, states: Iterable[dict[str, list[Any]]], edges: Iterable[EdgeBatch]
    ) -> nx.DiGraph[int]:
        """A networkx graph of batches of `described` states, and of edges. None is left out."""
        import networkx as nx

        digraph: nx.DiGraph[int] = nx.DiGraph()
        if self.partial:
            digraph.graph["partial"] = True
        digraph.add_nodes_from(node for columns in states for node in records(columns))
        for batch in edges:
            data = zip(self.numbers(batch.weights), batch.moves.tolist(), strict=True)
            attributes = ({"weight": w, "move": self.move_names[move]} for w, move in data)
            ends = batch.sources.tolist(), batch.targets.tolist()
            digraph.add_edges_from(zip(*ends, attributes, strict=True))
        return digraph

    def number(self, cost: float) -> int | float:
        """A finite cost as a plain Python number: an int if all costs are."""
        return int(cost) if self.integral else float(cost)

    def numbers(self, costs: Floats) -> list[int | float]:
        numbers: list[int | float] = (costs.astype(np.int64) if self.integral else costs).tolist()
        return numbers

    def at_most(self, cost: Any) -> Any:
        """The highest value that still counts as equal to `cost` on this graph."""
        return cost if self.integral else cost * (1 + TOLERANCE)

    def is_tight(self, edges: EdgeBatch, distances: Floats) -> Mask:
        """Which edges are a cheapest way into their targets."""
        offered = distances[edges.sources] + edges.weights
        tight: Mask = offered <= self.at_most(distances[edges.targets])
        return tight

    def is_on_best(self, distances: Floats, onward: Floats, best: Floats | float) -> Mask:
        """Which states lie on a route of the `best` cost, by the costs to and from them."""
        through = distances + onward
        on_best: Mask = np.isfinite(through) & (through <= self.at_most(best))
        return on_best


def records(columns: dict[str, list[Any]]) -> Iterable[tuple[int, dict[str, Any]]]:
    """Each state's id, and those of its attributes that have a value."""
    names = list(columns)[1:]
    for id, *values in zip(*columns.values(), strict=True):
        yield id, {n: value for n, value in zip(names, values, strict=True) if value is not None}
