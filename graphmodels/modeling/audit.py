"""Hold a graph's edges to what its model gives for each state alone, in exact whole numbers."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from graphmodels.arrays import Array, Mask
from graphmodels.errors import GraphModelsError, ModelError
from graphmodels.limits import MAX_EDGES
from graphmodels.modeling.advice import NAME_FROM_DATA
from graphmodels.modeling.blocks import BLOCK
from graphmodels.modeling.edge_builder import EdgeBuilder
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.exact_copy import WRAPPED, exact_copy
from graphmodels.modeling.expansion import alike, expand
from graphmodels.modeling.graph import Landing, StateGraph
from graphmodels.modeling.integers import UNKNOWN
from graphmodels.modeling.move import Move, Successors, moves_of
from graphmodels.modeling.numbering import Numbering
from graphmodels.modeling.reachable_numbering import Packing
from graphmodels.modeling.single_state import ADVICE, BATCH_PROBES, FLOAT32_TOLERANCE, alone, sample
from graphmodels.modeling.state import State, exact_numbers, trail_of

_SHOWN = 3  # ways of one move that a message lists
_SUSPECTS = 8  # states that differ in a batch, and are then tried alone

#: Where a move leads, and for what cost.
Way = tuple[int, Any]


@dataclass(frozen=True)
class Rules:
    """A model's moves, to be asked about one state at a time."""

    numbering: Numbering
    successors: Successors

    def __call__(self, id: int) -> list[Landing] | None:
        """Each move from one state alone, or None if the function cannot be run on one."""
        return alone(self.numbering.axes, self.numbering.numbers(np.array(id)), self._landings)

    def _landings(self, state: State, own: Callable[[Any], Any]) -> list[Landing]:
        axes = self.numbering.axes
        landings = []
        for move in moves_of(self.successors, state):
            for when, cost, *numbers in _entries(move, axes, own):
                to = dict(zip(axes, numbers, strict=True))
                obstacle = self._obstacle(str(move.name), when, to)
                landings.append(Landing(str(move.name), to, -1, cost, obstacle, move.place, when))
        # One search finds all targets: a hub may have thousands.
        real = [place for place, landing in enumerate(landings) if not landing.obstacle]
        columns = {name: np.array([landings[i].state[name] for i in real], int) for name in axes}
        for place, target in zip(real, self.numbering.find(columns).tolist(), strict=True):
            landings[place] = landings[place]._replace(target=target)
        return landings

    def _obstacle(self, name: str, when: bool, to: dict[str, Any]) -> str | None:
        obstacle = None if when else f"the move {name!r} is not allowed there"
        for axis in self.numbering.axes.values():
            number = to[axis.name]
            if number is UNKNOWN or number not in axis.span:
                obstacle = f"{name!r} would make {axis.name}={number}, off the axis {axis}"
        return obstacle


def _entries(move: Move, names: Iterable[str], own: Callable[[Any], Any]) -> Iterator[list[Any]]:
    """A lone state's `when`, cost and numbers: once, or for each road if all came at once."""
    arrays: list[Any] = [move.when, move.cost, *(exact_numbers(move.to, name) for name in names)]
    trail = trail_of(move.to)
    if not trail.forks.ndim:
        yield list(map(own, arrays))
        return
    roads, *columns = np.broadcast_arrays(0 if trail.roads is None else trail.roads, *arrays)
    yield from map(list, zip(*(column[roads >= 0].tolist() for column in columns), strict=True))


def audit(graph: StateGraph, ids: Iterable[int]) -> bool:
    """Raise ModelError where the graph differs. Say whether every state could be tried alone."""
    if graph.rules is None:
        return True
    ids = list(ids)
    advice = ADVICE if graph.axes else "The function must give the same moves on every call"
    tried_all = all(_compare(graph, graph.rules, id, "alone", advice) for id in ids)
    if isinstance(graph.rules, Rules):
        _audit_exactness(graph, graph.rules, ids)
    return tried_all


def _audit_exactness(graph: StateGraph, rules: Rules, ids: list[int]) -> None:
    """Run the function's exact copy on many states at once, and then on any that differ."""
    twin = exact_copy(rules.successors)
    if twin is None:
        return
    batch = np.setdiff1d(ids + sample(graph.n_states, BATCH_PROBES), graph.frontier)
    for id in _differing(graph, twin, batch)[:_SUSPECTS]:
        _compare(graph, rules, id, "alone", ADVICE)
        _compare(graph, Rules(graph.numbering, twin), id, "in exact numbers", WRAPPED)


def _differing(graph: StateGraph, successors: Successors, ids: Array) -> list[int]:
    """Those of the states whose edges in the graph differ from what the function gives."""
    numbering = graph.numbering
    packing = Packing(numbering.axes)
    rows = EdgeBuilder(MAX_EDGES)
    for name in graph.move_names:
        rows.move(name)
    batches: Iterable[Array] = [np.arange(len(ids))] if len(ids) else []
    nodes = numbering.axes.network_axis
    if nodes is not None and len(ids):
        fanouts = nodes.network.fanouts[nodes.index(numbering.numbers(ids)[nodes.name])]
        batches = alike(fanouts, BLOCK)
    differing: list[int] = []
    for places in batches:
        sources = ids[places]
        try:
            with np.errstate(all="ignore"):
                chunk, keys = expand(rows, packing, successors, numbering.numbers(sources), sources)
        except GraphModelsError:  # perhaps over a cost that is exact at last: try some alone
            differing += sample(sources, _SUSPECTS)
            continue
        targets = numbering.find(packing.unpack(keys))
        weights = np.broadcast_to(chunk.costs, targets.shape)
        given = EdgeBatch(sources.repeat(chunk.counts), targets, weights, chunk.moves)
        differing += _sources_that_differ(graph, given, graph.leaving(sources)).tolist()
    return differing


def _sources_that_differ(graph: StateGraph, given: EdgeBatch, built: EdgeBatch) -> Array:
    # Most often even their order is the same, and nothing needs sorting.
    if all(map(np.array_equal, given[:4], built[:4])):
        return given.sources[:0]
    sources = np.union1d(given.sources, built.sources)
    counts = [
        np.bincount(sources.searchsorted(edges.sources), minlength=len(sources))
        for edges in (given, built)
    ]
    if not np.array_equal(counts[0], counts[1]):
        return np.asarray(sources[counts[0] != counts[1]])
    given, built = (
        edges.where(np.lexsort((edges.weights, edges.targets, edges.moves, edges.sources)))
        for edges in (given, built)
    )
    same: Mask = (given.targets == built.targets) & (given.moves == built.moves)
    tolerance = 0 if graph.integral else FLOAT32_TOLERANCE
    same &= np.isclose(given.weights, built.weights, rtol=tolerance, atol=0)
    return np.unique(given.sources[~same])


def _compare(
    graph: StateGraph, rules: Callable[[int], list[Landing] | None], id: int, how: str, advice: str
) -> bool:
    """Raise ModelError if one state's edges differ. Say whether it could be tried."""
    if id in graph.frontier:
        return True
    landings = rules(id)
    if landings is None:
        return False
    given: dict[str, list[Way]] = defaultdict(list)
    for landing in landings:
        if not landing.obstacle:
            given[landing.name].append((landing.target, landing.cost))
    built: dict[str, list[Way]] = defaultdict(list)
    edges = graph.leaving(np.array([id]))
    for target, cost, move in zip(*(column.tolist() for column in edges[1:4]), strict=True):
        built[graph.move_names[move]].append((target, cost))
    for name in [*given, *built]:
        if _are_same(graph, given[name], built[name]):
            continue
        place = next((landing.place for landing in landings if landing.name == name), None)
        if graph.axes and name not in graph.move_names:
            raise ModelError(f"move {name!r}: {NAME_FROM_DATA}", place)
        raise ModelError(
            f"move {name!r}: from {graph.label(id)} {how} it {_told(graph, given[name])}, but "
            f"among all states it {_told(graph, built[name])}. {advice}",
            place,
        )
    return True


def _are_same(graph: StateGraph, given: list[Way], built: list[Way]) -> bool:
    if len(given) != len(built):
        return False
    if any(cost is UNKNOWN for _, cost in given):
        return False
    pairs = zip(sorted(given), sorted(built), strict=True)
    return all(one[0] == other[0] and _is_close(graph, one[1], other[1]) for one, other in pairs)


def _is_close(graph: StateGraph, one: float, other: float) -> bool:
    if one == other or graph.integral:
        return one == other
    if math.isclose(one, other, rel_tol=FLOAT32_TOLERANCE):
        return True
    # Where large terms cancel, the error follows those terms and not the small result.
    costs = graph.leaving(np.array(sample(graph.n_states, BATCH_PROBES))).weights
    typical = np.median(costs) if len(costs) else 0
    return bool(abs(one - other) <= FLOAT32_TOLERANCE * typical)


def _told(graph: StateGraph, ways: list[Way]) -> str:
    if not ways:
        return "does not exist"
    told = []
    for target, cost in ways[:_SHOWN]:
        to = graph.label(target) if target >= 0 else "a new state"
        told.append(f"{to} for {cost:.12g}" if isinstance(cost, float) else f"{to} for {cost}")
    return f"leads to {' and '.join(told)}"
