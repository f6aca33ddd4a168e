"""The compiled state graph."""

from __future__ import annotations

import html
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError, TooLargeError
from graphmodels.modeling.selection import Selector, select
from graphmodels.modeling.space import Axis, StateSpace, Value, describe
from graphmodels.modeling.state import Successors
from graphmodels.modeling.table import EdgeBatch, MoveTable
from graphmodels.portable import Portable

if TYPE_CHECKING:
    import networkx as nx

    from graphmodels.modeling.table import Matrix

#: A real networkx graph takes about 460 bytes an edge, so this many is about a gigabyte.
NETWORKX_MAX_EDGES = 2_000_000


class Edge(NamedTuple):
    """A move from one named state to another."""

    source: dict[str, Value]
    target: dict[str, Value]
    move: str
    cost: int | float

    def __str__(self) -> str:
        return f"{describe(self.source)} -> {describe(self.target)} ({self.move}, cost {self.cost})"


@dataclass(frozen=True, eq=False, repr=False)
class StateGraph(Portable):
    """An immutable weighted directed graph of states. Make one with `Model.compile`.

    States have ids from 0 in C order, so one value per state reshapes to `shape`.
    `starts` and `goals` are ascending arrays of ids.
    """

    space: StateSpace
    table: MoveTable
    starts: Array
    goals: Array
    successors: Successors | None = None  # a graph that was loaded from a file has none

    def __post_init__(self) -> None:
        if not len(self.starts):
            raise ModelError("start: it selects no state")

    @property
    def axes(self) -> tuple[Axis, ...]:
        return self.space.axes

    @property
    def shape(self) -> tuple[int, ...]:
        return self.space.shape

    @property
    def n_states(self) -> int:
        return self.space.size

    @property
    def n_edges(self) -> int:
        return len(self.table.edges)

    def id(self, /, **values: object) -> int:
        """The id of the state with these axis values."""
        return self.space.id(values)

    def state(self, id: int) -> dict[str, Value]:
        """The axis values of the state with this id."""
        return self.space.states(np.array([self.space.id(id)]))[0]

    def moves_from(self, state: int | Mapping[str, object]) -> list[Edge]:
        """The edges out of a state, given by id or by values."""
        first = self.space.id(state)
        return self.named(self.table.edges.leaving(first, first + 1))

    def moves_into(self, state: int | Mapping[str, object]) -> list[Edge]:
        """The edges into a state, given by id or by values."""
        return self.named(self.table.edges.entering(self.space.id(state)))

    def named(self, edges: EdgeBatch) -> list[Edge]:
        sources, targets = self.space.states(edges.sources), self.space.states(edges.targets)
        names = [self.table.names[move] for move in edges.moves]
        return list(map(Edge, sources, targets, names, self.table.numbers(edges.weights)))

    def with_ends(self, start: Selector | None = None, goal: Selector | None = None) -> StateGraph:
        """The same edges, shared and not compiled again, with other starts or goals."""
        return replace(
            self,
            starts=self.starts if start is None else select(self.space, start, "start"),
            goals=self.goals if goal is None else select(self.space, goal, "goal"),
        )

    def to_scipy(self) -> Matrix:
        """A new canonical CSR array with float64 weights and int32 indices, for csgraph.

        Zero-cost edges are stored zeros. Matrix arithmetic and dense arrays lose them.
        """
        return self.table.edges.matrix().copy()

    def to_networkx(self, *, max_edges: int = NETWORKX_MAX_EDGES) -> nx.DiGraph[int]:
        """A new DiGraph on the state ids, holding plain Python values only.

        Nodes carry their axis values, `start` and `goal`; edges carry `weight` and `move`.
        """
        import networkx as nx

        if max(self.n_edges, self.n_states) > max_edges:
            raise TooLargeError(
                f"{self.n_states:,} states and {self.n_edges:,} edges are past "
                f"max_edges={max_edges:,}, at about 460 bytes each in networkx; "
                'raise the limit, use to_scipy(), or solve(graph, backend="networkx")'
            )
        starts, goals = set(self.starts.tolist()), set(self.goals.tolist())
        digraph: nx.DiGraph[int] = nx.DiGraph()
        for id, values in enumerate(self.space.states(np.arange(self.n_states))):
            digraph.add_nodes_from([(id, {**values, "start": id in starts, "goal": id in goals})])
        for sources, targets, weights, moves in self.table.edges.batches():
            data = zip(self.table.numbers(weights), moves.tolist(), strict=True)
            attributes = ({"weight": w, "move": self.table.names[move]} for w, move in data)
            digraph.add_edges_from(zip(sources.tolist(), targets.tolist(), attributes, strict=True))
        return digraph

    def __repr__(self) -> str:
        axes = " × ".join(f"{axis.name}[{axis.size}]" for axis in self.axes)
        return f"<StateGraph {axes}: {self.n_states:,} states, {self._edge_count()} edges>"

    def _edge_count(self) -> str:
        """The exact count needs the canonical edges, which a glance must not wait for."""
        slots = self.table.targets.size
        return f"{self.n_edges:,}" if slots <= 1_000_000 else f"up to {slots:,}"

    def _repr_html_(self) -> str:
        facts = {
            "axes": " × ".join(map(str, self.axes)),
            "states": f"{self.n_states:,}",
            "edges": self._edge_count(),
            "moves": ", ".join(dict.fromkeys(self.table.names)),
            "starts, goals": f"{len(self.starts):,}, {len(self.goals):,}",
        }
        rows = (f"<tr><th>{k}</th><td>{html.escape(v)}</td></tr>" for k, v in facts.items())
        return f"<table><caption>StateGraph</caption>{''.join(rows)}</table>"
