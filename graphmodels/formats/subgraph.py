"""The part of a solved graph that is exported, with the attributes that every format shares."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from graphmodels.arrays import Array, Mask
from graphmodels.errors import GraphModelsError, unknown
from graphmodels.modeling.columns import plain_state_columns
from graphmodels.modeling.edges import CHUNK, EdgeBatch, EdgeTable
from graphmodels.modeling.graph import StateGraph, id_of
from graphmodels.modeling.shortest_paths import hops_from
from graphmodels.places.locating import place_of
from graphmodels.places.place import Place
from graphmodels.solving.solution import Solution

Only = Literal["reachable", "best"]
WeightName = Literal["weight", "cost"]
SPACING = 60.0  # between neighbouring cells, in the points or pixels of whatever draws them


@dataclass(frozen=True, eq=False)
class Subgraph:
    """States keep their ids in every cut. `progress` hears the share of the work that is done."""

    solution: Solution
    only: Only | None = None
    around: Any = None
    radius: int = 2
    progress: Callable[[float], None] = lambda share: None
    weight_name: WeightName = "weight"

    def __post_init__(self) -> None:
        if self.only not in (None, "reachable", "best"):
            raise GraphModelsError(unknown("cut", self.only, ["reachable", "best"]))
        if self.weight_name not in ("weight", "cost"):
            raise GraphModelsError(unknown("weight name", self.weight_name, ["weight", "cost"]))
        if self.radius < 0:
            raise GraphModelsError(f"the radius must be 0 or more, not {self.radius}")

    @property
    def graph(self) -> StateGraph:
        return self.solution.graph

    @cached_property
    def centre(self) -> int | None:
        return None if self.around is None else id_of(self.graph, self.around)

    @cached_property
    def kept(self) -> Mask:
        kept = np.ones(self.graph.n_states, bool)
        if self.only == "reachable":
            kept &= np.isfinite(self.solution._from_start)
        elif self.only == "best":
            kept &= self.solution.on_best_route.ravel()
        if (centre := self.centre) is not None:
            matrix = self.graph._edges.matrix
            hops = hops_from(matrix, np.array([centre]), directed=False, limit=self.radius)
            kept &= np.isfinite(hops)
        return kept

    @cached_property
    def ids(self) -> Array:
        return np.flatnonzero(self.kept)

    @cached_property
    def edges(self) -> EdgeTable:
        """The edges among the kept states; for the best routes, only those that they take."""
        whole = self.graph._edges
        if self.only is None and self.around is None:
            return whole
        return whole.where(self._keeps)

    def _keeps(self, batch: EdgeBatch) -> Mask:
        keep: Mask = self.kept[batch.sources] & self.kept[batch.targets]
        if self.only == "best":
            keep &= self.graph._costs.is_tight(batch, self.solution._from_start)
        return keep

    def edge_batches(self) -> Iterator[EdgeBatch]:
        done = 0
        for batch in self.edges.batches():
            yield batch
            done += len(batch.sources)
            self.progress(done / max(1, len(self.edges)))

    def edge_rows(self) -> Iterator[Iterator[tuple[int, int, float, int]]]:
        """Source, target, weight and move number of each edge, in batches of plain values."""
        for sources, targets, weights, moves, *_ in self.edge_batches():
            numbers = self.graph._costs.plain_list(weights)
            yield zip(sources.tolist(), targets.tolist(), numbers, moves.tolist(), strict=True)

    @cached_property
    def place(self) -> Place:
        return place_of(self.graph)

    @cached_property
    def position_names(self) -> tuple[str, str]:
        return self._xy("")

    def _xy(self, prefix: str) -> tuple[str, str]:
        """`x` and `y` after a prefix, which grows while axes have those names."""
        while {f"{prefix}x", f"{prefix}y"} & set(self.graph._axis_names):
            prefix += "pos_"
        return f"{prefix}x", f"{prefix}y"

    def node_columns(self) -> Iterator[dict[str, list[Any]]]:
        """The attributes of the kept states, in batches. Unreachable ones have distance None."""
        for first in range(0, max(1, len(self.ids)), CHUNK):
            yield self._columns(self.ids[first : first + CHUNK])
            self.progress(min(1, (first + CHUNK) / max(1, len(self.ids))))

    def _columns(self, ids: Array) -> dict[str, list[Any]]:
        graph = self.graph
        columns = plain_state_columns(graph, ids)
        ends = {name: columns.pop(name) for name in ("start", "goal")}
        distances = self.solution.proven_distances.ravel()[ids]
        numbers = graph._costs.plain_list(np.where(reached := np.isfinite(distances), distances, 0))
        positions = zip(self.position_names, self.place.positions(ids), strict=True)
        return {
            **{name: _plain(values) for name, values in columns.items()},
            "label": graph._numbering.labels(ids),
            **ends,
            "distance": [n if ok else None for n, ok in zip(numbers, reached, strict=True)],
            "on_best_route": self.solution._on_best[ids].tolist(),
            **{name: (values * SPACING).tolist() for name, values in positions},
            **self._coordinates(ids),
        }

    def _coordinates(self, ids: Array) -> dict[str, list[float]]:
        """Those of a network's nodes, exactly as they were given."""
        coordinates = self.place.coordinates(ids)
        if coordinates is None:
            return {}
        columns = coordinates.T.tolist()
        return dict(zip(self._xy("node_"), columns, strict=True))


def _plain(values: list[Any]) -> list[Any]:
    """What every format can hold: a column of one plain type, or else text."""
    kinds = set(map(type, values)) - {type(None)}
    if (
        kinds <= {str}
        or kinds == {bool}
        or (kinds == {int} and max(map(abs, filter(None, values)), default=0) < 2**63)
    ):
        return values
    return [None if value is None else str(value) for value in values]
