"""The starts and goals of questions on a ready graph: what they stand for, and what misleads.

The axis `last` of `models.turns` ends with the label None, which means that no rule asks where a
route came from. That is so at every start, but only at some arrivals. We know such an axis by
that label, so that a stored graph behaves as the one that was compiled.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from graphmodels.arrays import Array
from graphmodels.errors import ModelError, warn
from graphmodels.modeling.axes import Axes, Names, describe
from graphmodels.modeling.numbering import Numbering
from graphmodels.modeling.reachable_numbering import Part


def as_start(axes: Axes, selector: Any) -> Any:
    """A selector in which a start that leaves `last` out has no road behind it."""
    history = _history_axis(axes)
    if history is None:
        return selector
    if isinstance(selector, Mapping):
        return {history: None, **selector}
    if isinstance(selector, Iterable) and not isinstance(selector, str):
        return [as_start(axes, part) for part in selector]
    return selector


def _history_axis(axes: Axes) -> str | None:
    for name, axis in axes.items():
        if isinstance(axis.labels, Names) and axis.network is None and axis.labels[-1] is None:
            return name
    return None


def leaves_axes_open(axes: Axes, end: object) -> bool:
    if not isinstance(end, Mapping):
        return False
    return any(name not in end and axis.size > 1 for name, axis in axes.items())


def states_of(numbering: Numbering, ends: Sequence[Any]) -> list[Array]:
    """For each end, the ids of those of its states that the graph holds."""
    found: dict[int, Array] = {}
    open_ends: dict[frozenset[str], list[int]] = {}
    for place, end in enumerate(ends):
        if leaves_axes_open(numbering.axes, end):
            open_ends.setdefault(frozenset(end), []).append(place)
        else:
            id = numbering.lookup(end)
            found[place] = np.array([id] if id >= 0 else [], np.int64)
    for places in open_ends.values():
        matches = _matching_each(numbering, [ends[place] for place in places])
        found.update(zip(places, matches, strict=True))
    return [found[place] for place in range(len(ends))]


def _matching_each(numbering: Numbering, ends: Sequence[Mapping[str, object]]) -> list[Array]:
    """`Numbering.matching` for ends that name the same axes, in one pass over the states."""
    axes = Axes({name: numbering.axes[name] for name in ends[0]})
    numbers = {name: [axis.number(end[name]) for end in ends] for name, axis in axes.items()}
    can_be_held = all(n in axes[name].span for name, column in numbers.items() for n in column)
    if numbering.dense or not axes or not can_be_held:
        return [numbering.matching(end) for end in ends]
    # Number the different ends as if they were states, and find each state's end among them.
    wanted = Part(axes)
    keys, _ = wanted.packing.flat({name: np.array(column) for name, column in numbers.items()})
    groups = wanted.add(keys)
    group_of = wanted.find(numbering.numbers(np.arange(numbering.size)))
    ids = np.flatnonzero(group_of >= 0)
    ids = ids[group_of[ids].argsort(kind="stable")]
    members = np.split(ids, group_of[ids].searchsorted(np.arange(1, wanted.size)))
    return [members[group] for group in groups]


def check_ids(numbering: Numbering, given: Iterable[Any]) -> None:
    """Warn where an id could have been meant as a node, and refuse a node that is no id."""
    axis = numbering.axes.network_axis
    if axis is None:
        return
    nodes = axis.network.nodes
    lone_axis = numbering.size == len(nodes) and len(numbering.axes) == 1
    for value in given:
        if isinstance(value, Mapping) or value not in nodes:
            continue
        node = nodes[nodes.index(value)]
        advice = f'to name the node, write {{"{axis.name}": {node!r}}}'
        if not (isinstance(value, int | np.integer) and 0 <= value < numbering.size):
            raise ModelError(f"{node!r} is a node, but not the id of a state: {advice}")
        if lone_axis and numbering.lookup({axis.name: node}) == value:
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
    no_history = numbering.axes[history].number(None)
    narrow = goals[numbering.numbers(goals)[history] == no_history]
    places = numbering.states(np.unique(narrow))
    for place in places:
        del place[history]
    for place, arrivals in zip(places, states_of(numbering, places), strict=True):
        if len(arrivals) > 1:
            warn(
                f"the goal {history}=None {describe(place)} holds only the arrivals that no turn "
                f"rule asks about, so better routes may be missed: write {place} for any arrival"
            )
            return


def check_goal_selector(numbering: Numbering, selector: Any) -> None:
    """`check_arrivals` for those parts of a selector that give `last` a value."""
    history = _history_axis(numbering.axes)
    if history is None:
        return
    parts = selector if isinstance(selector, list | tuple) else [selector]
    explicit = [part for part in parts if isinstance(part, Mapping) and history in part]
    # A list that also names other values of `last` has chosen its arrivals on purpose.
    if all(part[history] is None for part in explicit):
        check_arrivals(numbering, numbering.select(explicit, "goal"))
