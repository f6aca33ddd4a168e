"""Starts and goals: partial assignments, lists of them, or predicates."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.arrays import Array, frozen
from graphmodels.errors import ModelError, users_code
from graphmodels.modeling.audit import ADVICE, PROBES, alone, is_ours, sample
from graphmodels.modeling.space import StateSpace
from graphmodels.modeling.state import State, box
from graphmodels.modeling.values import condition

Selector = Mapping[str, object] | Callable[[State], ArrayLike] | Iterable["Selector"]


def select(space: StateSpace, selector: Selector, role: str, probes: int = PROBES) -> Array:
    """The ascending ids of the selected states. `role` names the selector in errors."""
    try:
        return frozen(_ids(space, selector, probes).astype(np.int32))
    except ModelError as error:
        raise ModelError(f"{role}: {error.cause}", error.place) from error


def _ids(space: StateSpace, selector: Selector, probes: int) -> Array:
    if isinstance(selector, Mapping):
        return space.matching(selector)
    if callable(selector):
        return _satisfying(space, selector, 0 if is_ours(selector) else probes)
    if isinstance(selector, Iterable) and not isinstance(selector, str):
        parts = [_ids(space, part, probes) for part in selector]
        return np.unique(np.concatenate(parts)) if parts else np.zeros(0, np.int32)
    raise ModelError(
        f'give values by axis name, as in {{"row": 0, "col": 0}}, a list of those, '
        f"or a predicate, not {selector!r}"
    )


def _satisfying(space: StateSpace, predicate: Callable[[State], ArrayLike], probes: int) -> Array:
    def holds(state: State) -> Array:
        with users_code():
            return condition(predicate(state), "the predicate's result")

    mask = holds(box(space, [slice(None)] * len(space.axes)))
    if mask.dtype != bool:
        raise ModelError(f"the predicate must give booleans, not {mask.dtype}")
    with users_code():
        ids = np.flatnonzero(np.broadcast_to(mask, space.shape))
    if probes:
        for id in sample(ids, probes) + sample(space.size, probes):
            lone = alone(space, id, lambda state, own: own(holds(state)))
            if lone is not None and lone != (id in ids):
                raise ModelError(
                    f"the predicate is {lone} for {space.label(id)} alone, "
                    f"but {not lone} among all states. {ADVICE}"
                )
    return ids
