"""Warn of a move that exists in no state, since it is most likely a mistake."""

from __future__ import annotations

import numpy as np

from graphmodels.errors import warn
from graphmodels.modeling.any_input import is_for_any_input
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.refusals import refusals_from
from graphmodels.modeling.single_state import BATCH_PROBES, PROBES, MoveAttempt, sample
from graphmodels.modeling.state import CELL_AXES

#: A sound model may get a grid too small for a jump of up to this many cells, such as a knight's.
_LONGEST_JUMP = 8


def warn_of_unused_moves(graph: StateGraph) -> None:
    if graph.partial or graph._moves_alone is None or is_for_any_input():
        return
    unused = _unused_moves(graph)
    if not unused:
        return
    # For each unused move, what becomes of it from a few states.
    tries: dict[str, list[tuple[int, MoveAttempt]]] = {name: [] for name in unused}
    for source in sample(graph.n_states, PROBES):
        for attempt in graph._moves_alone(source) or ():
            if attempt.name in tries:
                tries[attempt.name].append((source, attempt))
    for name, own_tries in tries.items():
        if all(_is_due_to_input(graph, source, attempt) for source, attempt in own_tries):
            continue
        source, _ = own_tries[0]
        warn(f"the move {name!r} exists in no state{_example(graph, source, name)}")


def _example(graph: StateGraph, source: int, name: str) -> str:
    """Return a sentence on why one state lacks a move, if the model tells."""
    refusals = refusals_from(graph, source)
    if refusals is None or name not in refusals.names:
        return ""
    reason = refusals.reasons[refusals.names.index(name)]
    return f". For example, from {graph._numbering.label(source)}: {reason.text}"


def _unused_moves(graph: StateGraph) -> list[str]:
    # A sample shows most moves, so all edges are seldom read.
    is_used = np.zeros(len(graph._move_names), bool)
    some_states = np.array(sample(graph.n_states, BATCH_PROBES))
    is_used[graph._moves.leaving(some_states).moves] = True
    for first in range(0, graph.n_states, BATCH_PROBES):
        if is_used.all():
            break
        ids = np.arange(first, min(first + BATCH_PROBES, graph.n_states))
        is_used[graph._moves.leaving(ids).moves] = True
    return [graph._move_names[move] for move in np.flatnonzero(~is_used)]


def _is_due_to_input(graph: StateGraph, source: int, attempt: MoveAttempt) -> bool:
    """Say whether the model may be sound, and only this input leaves no room for the move."""
    if not attempt.allowed and not graph._numbering.dense:
        return True  # `when` may hold in a state that this start does not reach
    own_numbers = graph._numbering.numbers(np.array(source))
    for axis in graph.axes:
        number = attempt.state[axis.name]
        leaves_axis = isinstance(number, int) and number not in axis._span
        if not leaves_axis:
            continue
        if axis.size == 1:  # a grid of one row, or a budget of 0
            return True
        jump = abs(number - int(own_numbers[axis.name]))
        if axis.name in CELL_AXES and axis.size <= jump <= _LONGEST_JUMP:
            return True
    return False
