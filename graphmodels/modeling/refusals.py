"""The moves that a model offers from some states of its graph, but that do not exist there.

The graph holds no trace of them, so the model is asked again. Its data may have changed since it
was compiled. So a state's refusals count only if the model still gives that state's edges.
"""

from __future__ import annotations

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
from graphmodels.modeling.reasons import Reason, RefusedMoves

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
    refused = RefusedMoves(moves_alone.successors)
    ids = ids[~graph._frontier.includes(ids)]
    move_count = max(1, len(graph._move_names))
    batch_size = max(1, _TRIES_IN_A_CALL // move_count)
    tries = 0
    for first in range(0, len(ids), batch_size):
        batch = ids[first : first + batch_size]
        for states_charged, found in _ask(graph, refused, batch):
            if found is not None:
                yield found
            tries += move_count * max(states_charged, _LEAST_STATES_CHARGED)
            if tries >= MAX_TRIES:
                return


def _ask(
    graph: StateGraph, refused: RefusedMoves, ids: Array
) -> Iterator[tuple[int, Refusals | None]]:
    """Yield the result of each call of the model, after the number of states that it works on."""
    together = _asked_together(graph, refused, ids)
    if together is not None:
        yield len(ids), together
        return
    # The code most likely holds an array over the whole space, which fits no batch of states.
    for source in ids.tolist():
        yield graph.n_states, _asked_alone(graph, refused, source)


def _asked_together(graph: StateGraph, refused: RefusedMoves, ids: Array) -> Refusals | None:
    if not agrees_together(graph, ids):
        return None
    numbering = graph._numbering
    builder = EdgeBuilder(MAX_EDGES)
    expander = Expander(refused, KeyPacking(numbering.axes), builder)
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
    reasons = refused.reasons
    return Refusals(
        asked=ids,
        sources=sources,
        names=[names[move] for move in moves.tolist()],
        reasons=[reasons[index] for index in costs.astype(int).tolist()],
        targets=expander.packing.unpack([np.concatenate(word) for word in key_words]),
    )


def _asked_alone(graph: StateGraph, refused: RefusedMoves, source: int) -> Refusals | None:
    attempts = None
    with suppress(ModelError):
        if agrees_alone(graph, source):
            attempts = ModelMovesAlone(graph._numbering, refused)(source)
    if attempts is None:
        return None
    attempts = [attempt for attempt in attempts if attempt.exists]
    reasons = refused.reasons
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
