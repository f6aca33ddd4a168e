"""Read the unexpanded states of a stored graph, with their reasons to wait, and validate them."""

from __future__ import annotations

from typing import Any

import numpy as np

from graphmodels.arrays import Array, Floats, frozen
from graphmodels.formats.npz_edges import read_indices
from graphmodels.formats.validation import member, require
from graphmodels.modeling.frontier import NO_STATE, Dominance, Frontier
from graphmodels.modeling.numbering import Numbering
from graphmodels.modeling.preferences import Preferences


def read_frontier(
    archive: Any, metadata: dict[str, Any], numbering: Numbering, *, ends: tuple[Array, Array]
) -> Frontier:
    stored_ids = read_indices(archive, "frontier", range(numbering.size))
    ids = frozen(np.unique(stored_ids))
    estimates = None
    dominance = None
    if "frontier_estimates" in archive:
        estimates = _read_estimates(archive, count=len(ids))
    if "frontier_dominators" in archive:
        dominance = _read_dominance(archive, metadata, numbering, count=len(ids))
    if estimates is not None or dominance is not None:
        require(np.array_equal(stored_ids, ids), "the frontier must be ascending")

    frontier = Frontier(ids, estimates, dominance, ends)
    unfounded = frontier.with_false_dominators(numbering)
    require(not unfounded.size, "a dominator is not expanded, or is worse than its state")
    return frontier


def _read_estimates(archive: Any, *, count: int) -> Floats:
    estimates: Floats = archive["frontier_estimates"]
    fits = estimates.dtype == np.float64 and estimates.shape == (count,)
    require(fits, "each state of the frontier needs an estimate of float64")
    require((estimates >= 0).all(), "estimates must be 0 or more")
    return frozen(estimates)


def _read_dominance(
    archive: Any, metadata: dict[str, Any], numbering: Numbering, *, count: int
) -> Dominance:
    preferences = Preferences.declare(member(metadata, "prefer", dict), numbering.axes)
    if preferences is None:
        raise ValueError("there are dominators, but no preferences")
    dominators = read_indices(archive, "frontier_dominators", range(NO_STATE, numbering.size))
    require(len(dominators) == count, "each state of the frontier needs a dominator, or -1")
    return Dominance(preferences, frozen(dominators))
