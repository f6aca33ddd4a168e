"""Read the *ends*, that is the starts and goals, which a user names on a compiled graph.

An end is a state's id, or values by axis name. One that leaves an axis out is *open*, and stands
for several states. This module finds those states, and warns of two easy mistakes:

1. On a network, the user gives a node where a state's id is expected.
2. The user gives ``last=None`` in a goal, and so misses some ways to arrive at its node.

`last` is the *history axis* of `models.turns`. It holds the node that a route came from if a turn
rule asks for that, and otherwise None. So it is None at a start, but only at some arrivals. We know
such an axis by its final label, None, because that works for a graph from a file too.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError, warn
from graphmodels.modeling.axes import Axes, Names, describe
from graphmodels.modeling.numbering import Numbering
from graphmodels.modeling.state_index import matching_each


def as_start(axes: Axes, selector: Any) -> Any:
    """Add ``last=None`` to each start that leaves `last` out, since no road leads up to a start."""
    history = _history_axis(axes)
    if history is None:
        return selector
    if isinstance(selector, Mapping):
        return {history: None, **selector}
    if isinstance(selector, Iterable) and not isinstance(selector, str):
        return [as_start(axes, item) for item in selector]
    return selector


def _history_axis(axes: Axes) -> str | None:
    for name, axis in axes.items():
        if isinstance(axis.labels, Names) and axis.network is None and axis.labels[-1] is None:
            return name
    return None


def leaves_axes_open(axes: Axes, end: object) -> bool:
    """Say whether an end stands for several states."""
    if not isinstance(end, Mapping):
        return False
    return any(name not in end and axis.size > 1 for name, axis in axes.items())


def states_of(numbering: Numbering, ends: Sequence[Any]) -> list[Array]:
    """Return, for each end, the ids of those of its states that the graph holds."""
    ids_by_index: dict[int, Array] = {}
    indices_by_axes: dict[frozenset[str], list[int]] = defaultdict(list)
    for index, end in enumerate(ends):
        if numbering.axes and isinstance(end, Mapping):
            indices_by_axes[frozenset(end)].append(index)
            continue
        state_id = numbering.lookup(end)
        ids = [state_id] if state_id >= 0 else []
        ids_by_index[index] = np.array(ids, np.int64)
    for indices in indices_by_axes.values():
        matches = matching_each(numbering, [ends[index] for index in indices])
        ids_by_index.update(zip(indices, matches, strict=True))
    return [ids_by_index[index] for index in range(len(ends))]


def check_ids(numbering: Numbering, given: Iterable[Any]) -> None:
    """Warn where an id could have been meant as a node, and refuse a node that is no id."""
    axis = numbering.axes.network_axis
    if axis is None:
        return
    nodes = axis.network._nodes
    states_are_nodes = numbering.size == len(nodes) and len(numbering.axes) == 1
    for value in given:
        if isinstance(value, Mapping) or value not in nodes:
            continue
        node = nodes[nodes.index(value)]
        advice = f'to name the node, write {{"{axis.name}": {node!r}}}'
        is_id = isinstance(value, int | np.integer) and 0 <= value < numbering.size
        if not is_id:
            raise ModelError(f"{node!r} is a node, but not the id of a state: {advice}")
        if states_are_nodes and numbering.lookup({axis.name: node}) == value:
            continue  # both readings agree
        warn(
            f"{value} is read as the id of the state {numbering.label(int(value))}, but it is "
            f"also a node: {advice}, or {axis.name}={node} in a command. "
            f"To name that state in Python, write graph.state({value})"
        )
        return


def check_arrivals(numbering: Numbering, goals: Array) -> None:
    """Warn if any of these goals is only one of the ways to arrive at its node."""
    history = _history_axis(numbering.axes)
    if history is None or not len(goals):
        return
    no_history = numbering.axes[history]._number(None)
    goals_without_history = goals[numbering.numbers(goals)[history] == no_history]
    # With `last` left out, a goal stands for every way to arrive at its node.
    open_goals = numbering.states(np.unique(goals_without_history))
    for goal in open_goals:
        del goal[history]
    for goal, arrivals in zip(open_goals, states_of(numbering, open_goals), strict=True):
        if len(arrivals) > 1:
            warn(
                f"the goal {history}=None {describe(goal)} holds only the arrivals that no turn "
                f"rule asks about, so better routes may be missed: write {goal} for any arrival"
            )
            return


def check_goal_selector(numbering: Numbering, selector: Any) -> None:
    """Do `check_arrivals` for those items of a selector that give `last` a value."""
    history = _history_axis(numbering.axes)
    if history is None:
        return
    items = selector if isinstance(selector, list | tuple) else [selector]
    with_history = [item for item in items if isinstance(item, Mapping) and history in item]
    # A list that also names other values of `last` has chosen its arrivals on purpose.
    if all(item[history] is None for item in with_history):
        check_arrivals(numbering, numbering.select(with_history, "goal"))
