"""Read what a user's heuristic gives, and find where it is too high.

An *estimate* is what the heuristic says of one state: a lower bound on the cost from there to a
goal. It may be inf, where no goal can be reached.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats, Mask
from graphmodels.errors import ModelError, defined_at, users_code
from graphmodels.modeling.advice import array_advice
from graphmodels.modeling.costs import TOLERANCE, CostRules
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.integers import NOT_EXACT, unknown_in
from graphmodels.modeling.numbering import Numbering
from graphmodels.modeling.shortest_paths import distances_from, reversed_edges
from graphmodels.modeling.single_state import (
    FLOAT32_TOLERANCE,
    MIXES_STATES,
    PROBES,
    OwnEntry,
    run_alone,
    sample,
)
from graphmodels.modeling.state import State, flat_state
from graphmodels.modeling.values import plain

#: Takes a State, or one state of an explored graph, and gives its estimate.
Heuristic = Callable[[Any], Any]

NEEDS_GOAL = "a heuristic needs a goal, to which it estimates the cost"

#: A fractional estimate is taken to be off by up to this many units in its last place, or by this
#: share of itself if that is more. A total that is lowered by that share still counts as equal.
_ROUNDING_UNITS = 8
_LEAST_ROUNDING = TOLERANCE / 2
#: See `is_too_high`. This is some fifty units in the last place.
_SHARE_OF_LARGEST = 1e-14
#: Street maps round their lengths, so a straight line can be slightly longer than its road.
_SCALE_FOR_ROUNDED_COSTS = 0.99
_BATCH = 1 << 16  # states that a heuristic is given at once


def require_function(heuristic: object) -> None:
    if not callable(heuristic):
        raise ModelError(f"a heuristic is a function of a state, not {heuristic!r:.60}")


class Estimates(NamedTuple):
    """What a heuristic gives for some states, and how far rounding may have moved each."""

    values: Floats
    errors: Floats

    @property
    def lowest(self) -> Floats:
        """Sound lower bounds, if the heuristic is right but for its rounding."""
        return self.values - self.errors


def estimates_of(numbering: Numbering, heuristic: Heuristic, ids: Array) -> Estimates:
    """Call a heuristic on these states."""
    estimates = Estimates(np.empty(len(ids)), np.empty(len(ids)))
    for first in range(0, len(ids), _BATCH):
        batch = slice(first, first + _BATCH)
        given: Any
        if numbering.axes:
            state = flat_state(numbering.axes, numbering.numbers(ids[batch]))
            given = _call_on_many(heuristic, state)
        else:
            with users_code():
                given = list(map(heuristic, numbering.states(ids[batch])))
        values, errors = as_estimates(given, numbering, heuristic, ids[batch])
        estimates.values[batch] = values
        estimates.errors[batch] = errors
    return estimates


def _call_on_many(heuristic: Heuristic, state: State) -> Array:
    with users_code(array_advice):
        return plain(heuristic(state), what="the heuristic's result")


def as_estimates(
    given: Array | Sequence[Any], numbering: Numbering, heuristic: Heuristic, ids: Array
) -> Estimates:
    """Read a heuristic's results for these states. Raise unless each is a number."""
    numbers = _as_numbers(given, heuristic)
    if numbers.shape not in ((), ids.shape):
        cause = f"the heuristic must give one number for each state, not the shape {numbers.shape}"
        raise ModelError(cause, defined_at(heuristic))
    zeros = np.zeros(len(ids))
    values: Floats = np.maximum(numbers, zeros)  # no cost is below 0
    if numbers.dtype.kind != "f":
        return Estimates(values, errors=zeros)
    is_nan = np.isnan(values)
    if is_nan.any():
        state = numbering.label(ids[is_nan.argmax()])
        raise ModelError(f"the heuristic gives NaN for {state}", defined_at(heuristic))
    # A square root may have been rounded up. A whole number is taken as it is, or a state that only
    # ties with the best route would look as if it could beat it.
    unit = float(np.finfo(numbers.dtype).eps)
    is_exact = np.isinf(values) | ((values == np.floor(values)) & (values < 1 / unit))
    rounding = max(_ROUNDING_UNITS * unit, _LEAST_ROUNDING)
    return Estimates(values, errors=np.where(is_exact, 0, values * rounding))


def _as_numbers(given: Array | Sequence[Any], heuristic: Heuristic) -> Array:
    if isinstance(given, np.ndarray):
        if given.dtype.kind in "biuf":
            return given
        if unknown_in(given).any():
            raise ModelError(f"the heuristic: {NOT_EXACT}", defined_at(heuristic))
        given = given.ravel().tolist()
    kinds = set(map(type, given))
    for kind in kinds:
        if not issubclass(kind, Real | np.bool_):
            cause = f"the heuristic must give a number, not {kind.__name__}"
            raise ModelError(cause, defined_at(heuristic))
    # Among other numbers a float32 would become a float64, and seem more exact than it is.
    numbers = np.array(given, np.float32 if np.float32 in kinds else None)
    return numbers.astype(float) if numbers.dtype == object else numbers


def is_too_high(estimates: Floats, bounds: Floats, rules: CostRules) -> Mask:
    """Say which estimates exceed their bounds by more than rounding explains.

    A formula's error follows the size of its terms. So even at a goal, a fractional estimate may be
    off by a tiny share of the largest bound.
    """
    largest = bounds.max(initial=0, where=np.isfinite(bounds))
    is_exact = rules.whole & (estimates == np.floor(estimates)) & (bounds == np.floor(bounds))
    slack = TOLERANCE * bounds + _SHARE_OF_LARGEST * largest
    too_high: Mask = estimates > bounds + np.where(is_exact, 0, slack)
    return too_high


def require_plausible(graph: StateGraph, heuristic: Heuristic, estimates: Floats) -> None:
    """Raise ModelError if the graph that a heuristic has guided shows it to be wrong.

    `estimates` has an entry for each state.
    """
    require_same_alone(graph._numbering, heuristic, np.arange(graph.n_states), estimates)
    known_costs = distances_from(reversed_edges(graph._moves.matrix), graph.goals)
    too_high = np.flatnonzero(is_too_high(estimates, known_costs, graph._costs))
    if not too_high.size:
        return
    goals = np.intersect1d(too_high, graph.goals)
    if goals.size:
        worst = goals[0]
        truth = "that is a goal, where it must be 0"
    else:
        worst = too_high[(estimates[too_high] - known_costs[too_high]).argmax()]
        truth = f"a route from there to a goal costs {known_costs[worst]:.10g}"
    cause = (
        f"the heuristic gives {estimates[worst]:.10g} for {graph._numbering.label(worst)}, but "
        f"{truth}. A heuristic that overestimates can hide the best route"
    )
    if (estimates[too_high] * _SCALE_FOR_ROUNDED_COSTS <= known_costs[too_high]).all():
        cause += f". If the costs are rounded, multiply it by {_SCALE_FOR_ROUNDED_COSTS}"
    raise ModelError(cause, defined_at(heuristic))


def require_same_alone(
    numbering: Numbering, heuristic: Heuristic, ids: Array, estimates: Floats
) -> None:
    """Raise ModelError if one of a few of these states gets another estimate alone.

    `estimates` has an entry for each state of the numbering.
    """
    if not numbering.axes:
        return

    def estimate_alone(state: State, own_entry: OwnEntry) -> Any:
        return own_entry(_call_on_many(heuristic, state))

    for state_id in sample(ids, PROBES):
        alone = run_alone(numbering.axes, numbering.numbers(np.array(state_id)), estimate_alone)
        if alone is None:
            continue
        if not np.isclose(max(float(alone), 0), estimates[state_id], rtol=FLOAT32_TOLERANCE):
            raise ModelError(
                f"the heuristic gives {alone:.10g} for {numbering.label(state_id)} alone, but "
                f"{estimates[state_id]:.10g} among other states. {MIXES_STATES}",
                defined_at(heuristic),
            )
