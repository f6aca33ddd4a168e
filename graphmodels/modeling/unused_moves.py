"""Warn of a move that exists in no state, since it is most likely a mistake."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from graphmodels.errors import warn
from graphmodels.modeling.graph import Landing, StateGraph
from graphmodels.modeling.single_state import BATCH_PROBES, PROBES, sample

#: Cells. A grid may well be too small for a jump of up to this length, such as a knight's.
_LONGEST_JUMP = 8

_is_for_any_input = ContextVar("is_for_any_input", default=False)


@contextmanager
def for_any_input() -> Iterator[None]:
    """Give no warning in this block, whose moves are written for many inputs and not for one."""
    token = _is_for_any_input.set(True)
    try:
        yield
    finally:
        _is_for_any_input.reset(token)


def warn_of_unused_moves(graph: StateGraph) -> None:
    if graph.partial or graph.rules is None or _is_for_any_input.get():
        return
    unused = _unused(graph)
    if not unused:
        return
    attempts: dict[str, list[tuple[int, Landing]]] = {name: [] for name in unused}
    for id in sample(graph.n_states, PROBES):
        for landing in graph.rules(id) or ():
            if landing.name in attempts:
                attempts[landing.name].append((id, landing))
    for name, tried in attempts.items():
        if tried and not all(_is_natural(graph, id, landing) for id, landing in tried):
            id, landing = tried[0]
            warn(
                f"the move {name!r} exists in no state. For example, from {graph.label(id)}, "
                f"{landing.obstacle}"
            )


def _unused(graph: StateGraph) -> list[str]:
    """A sample shows most moves, so all edges are seldom read."""
    used = np.zeros(len(graph.move_names), bool)
    used[graph.leaving(np.array(sample(graph.n_states, BATCH_PROBES))).moves] = True
    for first in range(0, graph.n_states, BATCH_PROBES):
        if used.all():
            break
        ids = np.arange(first, min(first + BATCH_PROBES, graph.n_states))
        used[graph.leaving(ids).moves] = True
    return [name for name, is_used in zip(graph.move_names, used, strict=True) if not is_used]


def _is_natural(graph: StateGraph, id: int, landing: Landing) -> bool:
    """Whether the model may be sound, and only this input leaves no room for the move."""
    if not landing.allowed and not graph.numbering.dense:
        return True  # `when` may hold in a state that this start does not reach
    own = graph.numbering.numbers(np.array(id))
    for axis in graph.axes:
        number = landing.state[axis.name]
        if not isinstance(number, int) or number in axis.span:
            continue
        if axis.size == 1:  # a grid of one row, or a budget of 0
            return True
        jump = abs(number - int(own[axis.name]))
        if axis.name in ("row", "col") and axis.size <= jump <= _LONGEST_JUMP:
            return True
    return False
