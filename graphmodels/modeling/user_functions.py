"""Call a user's predicate, or other function of states, and test that its results can be trusted.

The moves function has tests of its own, in `audit`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.arrays import Array
from graphmodels.errors import ModelError, defined_at, users_code
from graphmodels.modeling.advice import array_advice
from graphmodels.modeling.exact_copy import WRAPPED, exact_copy
from graphmodels.modeling.integers import NOT_EXACT, unknown_in
from graphmodels.modeling.single_state import (
    BATCH_PROBES,
    FLOAT32_TOLERANCE,
    MIXES_STATES,
    OwnEntry,
    run_alone,
    sample,
)
from graphmodels.modeling.state import State, flat_state
from graphmodels.modeling.trust import is_trusted
from graphmodels.modeling.values import condition

if TYPE_CHECKING:
    from graphmodels.modeling.numbering import Numbering

Predicate = Callable[[State], ArrayLike]


def satisfying(numbering: Numbering, predicate: Predicate, probes: int) -> Array:
    """Return the ascending ids of the states that meet a predicate. With `probes`, test it too."""
    with users_code():
        ids = numbering.where(partial(mask_of, predicate))
    if probes and not is_trusted(predicate):
        # Few states may meet the predicate, so the samples take some of those and some of all.
        for state_id in sample(ids, probes) + sample(numbering.size, probes):
            _require_same_alone(numbering, predicate, state_id, among_all=state_id in ids)
        batch = np.array(sample(numbering.size, BATCH_PROBES) + sample(ids, BATCH_PROBES))
        _require_exact(numbering, predicate, [batch], results=np.isin(batch, ids))
    return ids


def apply(numbering: Numbering, function: Callable[..., Any], arguments: Sequence[Array]) -> Any:
    """Call a function with a State for each of the `arguments`, which are arrays of ids.

    If it gives one result for each state, a sample of those is tested for numbers that wrapped.
    """
    with users_code(array_advice):
        result = function(*_states_of(numbering, arguments))
    count = len(arguments[0])
    if np.shape(result) == (count,):
        tried = np.array(sample(count, BATCH_PROBES))
        tried_arguments = [ids[tried] for ids in arguments]
        _require_exact(numbering, function, tried_arguments, results=np.asarray(result)[tried])
    return result


def _states_of(numbering: Numbering, arguments: Sequence[Array]) -> list[State]:
    return [flat_state(numbering.axes, numbering.numbers(ids)) for ids in arguments]


def mask_of(predicate: Predicate, state: State) -> Array:
    """Call a predicate, and return its booleans. Raise if it gives anything else."""
    with users_code(array_advice):
        mask = condition(predicate(state), "the predicate's result")
    if unknown_in(mask).any():
        raise ModelError(NOT_EXACT)
    if mask.dtype != bool:
        raise ModelError(f"the predicate must give booleans, not {mask.dtype}")
    return mask


def _require_same_alone(
    numbering: Numbering, predicate: Predicate, state_id: int, *, among_all: bool
) -> None:
    def verdict(state: State, own_entry: OwnEntry) -> Any:
        return own_entry(mask_of(predicate, state))

    alone = run_alone(numbering.axes, numbering.numbers(np.array(state_id)), verdict)
    if alone is not None and alone != among_all:
        raise ModelError(
            f"the predicate is {alone} for {numbering.label(state_id)} alone, "
            f"but {not alone} among all states. {MIXES_STATES}"
        )


def _require_exact(
    numbering: Numbering, function: Callable[..., Any], arguments: Sequence[Array], results: Array
) -> None:
    """Raise ModelError if a function's results for these states rest on a number that wrapped."""
    exact_function = exact_copy(function)
    if exact_function is None:
        return
    tolerance = FLOAT32_TOLERANCE if results.dtype.kind == "f" else 0
    try:
        with users_code(), np.errstate(all="ignore"):
            exact = np.asarray(exact_function(*_states_of(numbering, arguments)), results.dtype)
            again = np.asarray(function(*_states_of(numbering, arguments)), results.dtype)
            # If a second call gives another result, a difference from the exact one proves nothing.
            is_repeatable = again == results
            is_wrong = is_repeatable & ~np.isclose(exact, results, rtol=tolerance, atol=0)
    except ModelError:
        return
    if is_wrong.any():
        state = numbering.label(arguments[0][is_wrong.argmax()])
        raise ModelError(f"its result for {state} is wrong. {WRAPPED}", defined_at(function))
