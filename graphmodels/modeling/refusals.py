"""The moves that a model offers from some states of its graph, but that do not exist there.

The graph holds no trace of them, so the model is asked again. Its data may have changed since it
was compiled. So a state's refusals count only if the model still gives that state's edges.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError
from graphmodels.limits import MAX_EDGES
from graphmodels.modeling.attempts import ModelMovesAlone
from graphmodels.modeling.audit import agrees_alone, agrees_together
from graphmodels.modeling.edge_builder import EdgeBuilder
from graphmodels.modeling.expansion import Expander
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.keys import KeyPacking
from graphmodels.modeling.reasons import OppositeMoves, Reason
from graphmodels.modeling.single_state import PROBES, sample

#: A try is one move from one state. No more states are asked about once there were this many.
MAX_TRIES = 4_000_000
_TRIES_IN_A_CALL = 200_000
#: In a call, a move takes at least as long as it would on this many states.
_LEAST_STATES_CHARGED = 500


class Refusals(NamedTuple):
    """Some refused moves, as parallel columns."""

    #: The states whose refused moves are all here.
    asked: Array
    sources: Array
    names: list[str]
    reasons: list[Reason]
    #: The numbers of the states that they would lead to. On an axis that a move would leave, this
    #: holds the number of its source.
    targets: dict[str, Array]


def can_explain(graph: StateGraph) -> bool:
    """Say whether the graph still has a Model. Only that tells of moves which do not exist."""
    return isinstance(graph._moves_alone, ModelMovesAlone)


def refusals_from(graph: StateGraph, source: int) -> Refusals | None:
    """Return the refused moves of one state, or None if they cannot be known."""
    return next(refusals_in_batches(graph, np.array([source])), None)


def refusals_in_batches(graph: StateGraph, ids: Array) -> Iterator[Refusals]:
    """Yield the refused moves of as many of these states as there is time for, from the first."""
    moves_alone = graph._moves_alone
    if not isinstance(moves_alone, ModelMovesAlone):
        return
    opposite = OppositeMoves(moves_alone.successors)
    ids = ids[~graph._frontier.includes(ids)]
    tries_of_state = _tries_from(graph, ids)
    least_tries = len(graph._move_names) * _LEAST_STATES_CHARGED
    tries_left = MAX_TRIES
    for batch in _batches(tries_of_state):
        together = _asked_together(graph, opposite, ids[batch])
        if together is not None:
            yield together
            tries_left -= max(least_tries, int(tries_of_state[batch].sum()))
        else:
            # The code most likely holds an array over the whole space, so each call works on that.
            for source in ids[batch].tolist():
                alone = _asked_alone(graph, opposite, source)
                if alone is not None:
                    yield alone
                tries_left -= max(least_tries, len(graph._move_names) * graph.n_states)
                if tries_left <= 0:
                    return
        if tries_left <= 0:
            return


def _tries_from(graph: StateGraph, ids: Array) -> Array:
    """Return about how many moves the model offers from each state, whether or not they exist."""
    tries = np.full(len(ids), max(1, len(graph._move_names)))
    axis = graph._numbering.axes.network_axis
    if axis is not None:
        # One name stands for a move along each road.
        nodes = axis._index(graph._numbering.numbers(ids)[axis.name])
        tries *= np.maximum(1, axis.network._fanouts[nodes])
    return tries


def _batches(tries_of_state: Array) -> list[Array]:
    """Split the indices of the states, in order, into batches that suit one call each."""
    if not len(tries_of_state):
        return []
    batch_of_state = (tries_of_state.cumsum() - 1) // _TRIES_IN_A_CALL
    return np.split(np.arange(len(tries_of_state)), np.flatnonzero(np.diff(batch_of_state)) + 1)


def _asked_together(graph: StateGraph, opposite: OppositeMoves, ids: Array) -> Refusals | None:
    if not agrees_together(graph, ids):
        return None
    numbering = graph._numbering
    builder = EdgeBuilder(MAX_EDGES)
    expander = Expander(opposite, KeyPacking(numbering.axes), builder)
    try:
        with np.errstate(all="ignore"):
            expansions = list(expander.expand_any(numbering.numbers(ids), ids))
    except ModelError:
        return None

    sources = np.concatenate([part.sources.repeat(part.counts) for part in expansions])
    moves = np.concatenate([part.moves for part in expansions])
    costs = np.concatenate([np.broadcast_to(part.costs, part.moves.shape) for part in expansions])
    key_words = zip(*(part.target_keys for part in expansions), strict=True)
    names = builder.move_names
    reasons = opposite.reasons
    found = Refusals(
        asked=ids,
        sources=sources,
        names=[names[move] for move in moves.tolist()],
        reasons=[reasons[index] for index in costs.astype(int).tolist()],
        targets=expander.packing.unpack([np.concatenate(word) for word in key_words]),
    )
    return found if _is_same_alone(graph, opposite, found) else None


def _is_same_alone(graph: StateGraph, opposite: OppositeMoves, found: Refusals) -> bool:
    """Test on a few states that a function for the words does not mix the states of a batch up."""
    if not opposite.has_function_for_words:
        return True
    for source in sample(np.unique(found.sources), PROBES):
        alone = _asked_alone(graph, opposite, source)
        together = [found.reasons[row] for row in np.flatnonzero(found.sources == source)]
        if alone is not None and Counter(alone.reasons) != Counter(together):
            return False
    return True


def _asked_alone(graph: StateGraph, opposite: OppositeMoves, source: int) -> Refusals | None:
    attempts = None
    with suppress(ModelError):
        if agrees_alone(graph, source):
            attempts = ModelMovesAlone(graph._numbering, opposite)(source)
    if attempts is None:
        return None
    attempts = [attempt for attempt in attempts if attempt.exists]
    reasons = opposite.reasons
    return Refusals(
        asked=np.array([source]),
        sources=np.full(len(attempts), source),
        names=[attempt.name for attempt in attempts],
        reasons=[reasons[int(attempt.cost)] for attempt in attempts],
        targets={
            name: np.array([attempt.state[name] for attempt in attempts], np.int64)
            for name in graph._axis_names
        },
    )
