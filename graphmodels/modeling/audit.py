"""Check that a graph's edges are what its model says.

Two mistakes in a moves function give a wrong graph with no error, and each has its test:

1. The function mixes states up, as ``np.any(mask)`` does. Run on one state alone, it then gives
   other edges than the graph has.
2. A whole number wraps around. A copy of the function that computes in exact numbers then gives
   other edges.

In the names below, `given` is what the function gives when it is asked again, and `built` is what
the graph holds.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from graphmodels.arrays import Array, Mask
from graphmodels.errors import GraphModelsError, ModelError
from graphmodels.limits import MAX_EDGES
from graphmodels.modeling.advice import NAME_FROM_DATA
from graphmodels.modeling.attempts import ModelMovesAlone
from graphmodels.modeling.edge_builder import EdgeBuilder
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.exact_copy import WRAPPED, exact_copy
from graphmodels.modeling.expansion import Expander
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.integers import UNKNOWN
from graphmodels.modeling.keys import KeyPacking
from graphmodels.modeling.move import Successors
from graphmodels.modeling.single_state import (
    BATCH_PROBES,
    FLOAT32_TOLERANCE,
    MIXES_STATES,
    MovesAlone,
    sample,
)
from graphmodels.text import cost_text

_ARRIVALS_SHOWN = 3  # of one move, in a message
_SUSPECTS = 8  # states that differ in a batch, and are then tried alone
_ADVICE_FOR_EXPLORE = "The function must give the same moves on every call"


class _Arrival(NamedTuple):
    """Where a move leads, and for what cost. On a network, one move may have several."""

    target: int
    cost: Any


def audit(graph: StateGraph, ids: Iterable[int]) -> bool:
    """Raise ModelError if the edges of any of these states are not what the model says.

    Return whether every state could be tried alone.
    """
    moves_alone = graph._moves_alone
    if moves_alone is None:
        return True
    ids = list(ids)
    advice = MIXES_STATES if graph.axes else _ADVICE_FOR_EXPLORE
    tried_all = all(
        _compare_state(graph, moves_alone, source, how="alone", advice=advice) for source in ids
    )
    if isinstance(moves_alone, ModelMovesAlone):
        _audit_exactness(graph, moves_alone, ids)
    return tried_all


def agrees_alone(graph: StateGraph, source: int) -> bool:
    """Say whether the model, run on one state alone, gives that state's edges."""
    assert graph._moves_alone is not None
    try:
        return _compare_state(graph, graph._moves_alone, source, how="alone", advice="")
    except ModelError:
        return False


def agrees_together(graph: StateGraph, ids: Array) -> bool:
    """Say whether the model, run on these states in one batch, gives their edges."""
    assert isinstance(graph._moves_alone, ModelMovesAlone)
    return not _states_that_differ(graph, graph._moves_alone.successors, ids)


def _compare_state(
    graph: StateGraph, moves_alone: MovesAlone, source: int, *, how: str, advice: str
) -> bool:
    """Raise ModelError if one state's edges differ. Return whether it could be tried.

    `how` tells the user in which way the function was run, and `advice` ends the message.
    """
    if source in graph._frontier:
        return True
    attempts = moves_alone(source)
    if attempts is None:
        return False
    given: dict[str, list[_Arrival]] = defaultdict(list)
    for attempt in attempts:
        if attempt.exists:
            given[attempt.name].append(_Arrival(attempt.target, attempt.cost))
    built = _arrivals_in_graph(graph, source)
    for name in [*given, *built]:
        if _are_same(graph, given[name], built[name]):
            continue
        location = next((attempt.location for attempt in attempts if attempt.name == name), None)
        if graph.axes and name not in graph._move_names:
            raise ModelError(f"move {name!r}: {NAME_FROM_DATA}", location)
        raise ModelError(
            f"move {name!r}: from {graph._numbering.label(source)} {how} it "
            f"{_described(graph, given[name])}, but among all states it "
            f"{_described(graph, built[name])}. {advice}",
            location,
        )
    return True


def _arrivals_in_graph(graph: StateGraph, source: int) -> dict[str, list[_Arrival]]:
    """Return the graph's moves from one state, by name."""
    edges = graph._moves.leaving(np.array([source]))
    arrivals = map(_Arrival, edges.targets.tolist(), edges.weights.tolist())
    by_name = defaultdict(list)
    for move, arrival in zip(edges.moves.tolist(), arrivals, strict=True):
        by_name[graph._move_names[move]].append(arrival)
    return by_name


def _are_same(graph: StateGraph, given: list[_Arrival], built: list[_Arrival]) -> bool:
    if len(given) != len(built):
        return False
    if any(arrival.cost is UNKNOWN for arrival in given):
        return False
    return all(
        one.target == other.target and _is_same_cost(graph, one.cost, other.cost)
        for one, other in zip(sorted(given), sorted(built), strict=True)
    )


def _is_same_cost(graph: StateGraph, one: float, other: float) -> bool:
    if one == other:
        return True
    if graph._costs.whole:
        return False
    if math.isclose(one, other, rel_tol=FLOAT32_TOLERANCE):
        return True
    # Where large terms cancel, the error follows those terms and not the small result.
    costs = graph._moves.leaving(np.array(sample(graph.n_states, BATCH_PROBES))).weights
    typical_cost = np.median(np.abs(costs)) if len(costs) else 0
    return bool(abs(one - other) <= FLOAT32_TOLERANCE * typical_cost)


def _described(graph: StateGraph, arrivals: list[_Arrival]) -> str:
    if not arrivals:
        return "does not exist"
    phrases = []
    for target, cost in arrivals[:_ARRIVALS_SHOWN]:
        state = graph._numbering.label(target) if target >= 0 else "a new state"
        price = cost_text(cost) if isinstance(cost, float) else f"{cost}"
        phrases.append(f"{state} for {price}")
    return f"leads to {' and '.join(phrases)}"


def _audit_exactness(graph: StateGraph, moves_alone: ModelMovesAlone, ids: list[int]) -> None:
    """Run the function's exact copy on many states at once, and then alone on any that differ."""
    exact_successors = exact_copy(moves_alone.successors)
    if exact_successors is None:
        return
    exact_moves_alone = ModelMovesAlone(graph._numbering, exact_successors)
    batch = np.unique(ids + sample(graph.n_states, BATCH_PROBES))
    expanded = batch[~graph._frontier.includes(batch)]
    for source in _states_that_differ(graph, exact_successors, expanded)[:_SUSPECTS]:
        # The first mistake would show here too, so it is ruled out before wrapping is blamed.
        _compare_state(graph, moves_alone, source, how="alone", advice=MIXES_STATES)
        _compare_state(graph, exact_moves_alone, source, how="in exact numbers", advice=WRAPPED)


def _states_that_differ(graph: StateGraph, successors: Successors, ids: Array) -> list[int]:
    """Return those of the states whose edges in the graph are not what the function gives."""
    numbering = graph._numbering
    builder = EdgeBuilder(MAX_EDGES, negative=graph._costs.negative)
    # Two moves of a dense graph may share a name, and the builder gives those one number.
    number_of_move = np.array([builder.move_number(name) for name in graph._move_names], int)
    expander = Expander(successors, KeyPacking(numbering.axes), builder)
    differing: list[int] = []
    try:
        with np.errstate(all="ignore"):
            expansions = list(expander.expand_any(numbering.numbers(ids), ids)) if len(ids) else []
    except GraphModelsError:
        # The copy may fail where the original did not, as on a cost that is too large unless it
        # wraps around. We do not know in which state, so some are tried alone.
        return sample(ids, _SUSPECTS)
    for expansion in expansions:
        sources = expansion.sources
        targets = numbering.find(expander.packing.unpack(expansion.target_keys))
        given = EdgeBatch(
            sources=sources.repeat(expansion.counts),
            targets=targets,
            weights=np.broadcast_to(expansion.costs, targets.shape),
            moves=expansion.moves,
        )
        built = graph._moves.leaving(sources)
        built = built._replace(moves=number_of_move[built.moves])
        differing += _sources_that_differ(graph, given, built).tolist()
    return differing


def _sources_that_differ(graph: StateGraph, given: EdgeBatch, built: EdgeBatch) -> Array:
    """Return the states whose edges differ between two batches, in whatever order they stand."""
    # Most often even their order is the same, and nothing needs sorting.
    if all(map(np.array_equal, _sort_keys(given), _sort_keys(built))):
        return np.zeros(0, int)
    sources = np.union1d(given.sources, built.sources)
    given_counts = np.bincount(sources.searchsorted(given.sources), minlength=len(sources))
    built_counts = np.bincount(sources.searchsorted(built.sources), minlength=len(sources))
    if not np.array_equal(given_counts, built_counts):
        return np.asarray(sources[given_counts != built_counts])
    given = given.where(np.lexsort(_sort_keys(given)))
    built = built.where(np.lexsort(_sort_keys(built)))
    tolerance = 0 if graph._costs.whole else FLOAT32_TOLERANCE
    is_same: Mask = (given.targets == built.targets) & (given.moves == built.moves)
    is_same &= np.isclose(given.weights, built.weights, rtol=tolerance, atol=0)
    return np.unique(given.sources[~is_same])


def _sort_keys(edges: EdgeBatch) -> tuple[Array, ...]:
    """Return the columns that are compared. np.lexsort sorts by the last one first."""
    return edges.weights, edges.targets, edges.moves, edges.sources
