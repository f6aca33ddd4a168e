"""Test that a goal agrees with a model's preferences: no state becomes one by getting worse.

The graph cannot show that, since it is the worse states that it leaves out. So the expanded states
that are no goals are given other values on each preferred axis, and the goal is asked about those.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import reduce
from typing import Any

import numpy as np

from graphmodels.arrays import Array, frozen
from graphmodels.errors import ModelError
from graphmodels.modeling.axes import LARGEST, Axes, describe
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.numbering import Selector
from graphmodels.modeling.preferences import Preferences
from graphmodels.modeling.single_state import sample
from graphmodels.modeling.state import flat_state
from graphmodels.modeling.user_functions import mask_of

#: A predicate is asked about this many states for each preferred axis. It is asked about more if
#: the graph has no goal, since "no route" is what a goal that was left out would cause.
_STATES_ASKED = 1 << 21
_STATES_ASKED_WITHOUT_A_GOAL = 1 << 25
#: But each state gets a number of values between these. The most is over a day's seconds.
_FEWEST_VALUES = 16
_MOST_VALUES = 1 << 17
_STATES_IN_A_CALL = 1 << 17


def audit_goal(graph: StateGraph, preferences: Preferences, goal: Selector) -> None:
    """Raise ModelError if a state that is no goal would become one by getting worse on an axis."""
    axes = graph._numbering.axes
    is_tried = np.ones(graph.n_states, bool)
    is_tried[graph.goals] = False
    is_tried[graph._frontier.ids] = False
    ids = np.flatnonzero(is_tried)
    if not len(ids):
        return
    numbers = graph._numbering.numbers(ids)
    values_in_a_call = max(1, _STATES_IN_A_CALL // len(ids))
    for name in preferences.directions:
        values = _values_to_try(graph, goal, name, state_count=len(ids))
        for first in range(0, len(values), values_in_a_call):
            batch = values[first : first + values_in_a_call]
            own = {axis: frozen(np.tile(held, len(batch))) for axis, held in numbers.items()}
            changed = own | {name: frozen(batch.repeat(len(ids)))}
            _require_no_worse_goal(axes, preferences, goal, own=own, changed=changed)


def _require_no_worse_goal(
    axes: Axes,
    preferences: Preferences,
    goal: Selector,
    *,
    own: dict[str, Array],
    changed: dict[str, Array],
) -> None:
    is_goal = np.False_
    # Such a state may be out of reach, so the goal's predicate is allowed to fail.
    with suppress(ModelError), np.errstate(all="ignore"):
        is_goal = _selects(goal, axes, changed)
    if not is_goal.any():
        return
    untrue = np.flatnonzero(is_goal & preferences.is_no_worse(own, changed))
    if untrue.size:
        worse = label_of_first(axes, {name: held[untrue] for name, held in changed.items()})
        better = label_of_first(axes, {name: held[untrue] for name, held in own.items()})
        raise ModelError(
            f"prefer: it is untrue that {preferences.claim}. {worse} is a goal, but {better} is not"
        )


def _values_to_try(graph: StateGraph, goal: Selector, name: str, *, state_count: int) -> Array:
    """Return the values that a goal names or holds, and for a predicate, a spread of others."""
    axis = graph._numbering.axes[name]
    items = list(_items(goal))
    named = [axis._number(item[name]) for item in items if _names(item, name)]
    values = [np.array(list(filter(axis._span.__contains__, named)), np.int64)]
    if any(map(callable, items)):
        some_goals = np.array(sample(graph.goals, _FEWEST_VALUES), np.int64)
        values.append(graph._numbering.numbers(some_goals)[name])
        states_asked = _STATES_ASKED if len(graph.goals) else _STATES_ASKED_WITHOUT_A_GOAL
        count = int(np.clip(states_asked // state_count, _FEWEST_VALUES, _MOST_VALUES))
        at_start = int(graph._numbering.numbers(graph.starts[:1])[name][0])
        values.append(_spread(axis._span, around=at_start, count=count))
    return np.unique(np.concatenate(values))


def _spread(span: range, *, around: int, count: int) -> Array:
    """Return all values of a span, or about `count` of them that thin out away from one value."""
    first = span[0]
    last = span[-1]
    if last - first < count:
        return np.arange(first, last + 1)
    longest_leap = min(max(last - around, around - first), LARGEST)
    leaps = np.geomspace(1, longest_leap, count // 2).astype(np.int64)
    above = around + leaps[leaps < last - around]
    below = around - leaps[leaps < around - first]
    step = (last - first) // (count // 2) + 1
    evenly = np.fromiter(span[::step], np.int64)
    return np.concatenate([above, below, evenly, [last]])


def label_of_first(axes: Axes, numbers: Mapping[str, Array]) -> str:
    """Describe the first of some states, which need not be states of a graph."""
    return describe({name: axis._spell(numbers[name][:1])[0] for name, axis in axes.items()})


def _names(item: Any, axis_name: str) -> bool:
    return isinstance(item, Mapping) and axis_name in item


def _items(selector: Any) -> Iterator[Any]:
    """Yield the dicts and the predicates that a selector is made of."""
    if isinstance(selector, Mapping) or callable(selector):
        yield selector
        return
    for item in selector:
        yield from _items(item)


def _selects(selector: Selector, axes: Axes, numbers: dict[str, Array]) -> Any:
    """Say which of some states a selector stands for. They need not be states of the graph."""
    is_selected: Any = np.False_
    for item in _items(selector):
        if callable(item):
            is_selected = is_selected | mask_of(item, flat_state(axes, numbers))
        else:
            has_values = (numbers[name] == axes[name]._number(item[name]) for name in item)
            is_selected = is_selected | reduce(np.logical_and, has_values, np.True_)
    return is_selected
