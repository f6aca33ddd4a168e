"""The data of a page that says why not: the moves that do not exist."""

from __future__ import annotations

import numpy as np

from graphmodels.arrays import Array, Mask
from graphmodels.places.attribute_texts import text_column
from graphmodels.places.user_columns import objects
from graphmodels.views.payload_maps import NOT_DRAWN, BaseMap, Data
from graphmodels.views.scene import Scene
from graphmodels.views.why_not import MissingMoves, missing_moves, why_unexplained

#: The most refused moves that a page holds, give or take one batch of states.
MAX_REFUSED = 500_000


def refused_moves(
    scene: Scene, base_map: BaseMap, ids: Array, by_interest: Array
) -> tuple[Data, Mask]:
    """Return the table of refused moves, and whether it has all those of each state in `ids`.

    There may be room for only some states. `by_interest` has their ids, the most wanted first.
    """
    is_explained = np.zeros(len(ids), bool)
    sources: list[int] = []
    spots: list[int] = []
    names: list[str] = []
    reasons: list[str] = []
    for missing in missing_moves(scene, by_interest):
        is_explained[ids.searchsorted(missing.asked)] = True
        sources += ids.searchsorted(missing.sources).tolist()
        spots += _target_spots(missing, base_map).tolist()
        names += missing.names
        reasons += missing.reasons
        if len(sources) >= MAX_REFUSED:
            break
    table = {
        "source": sources,
        "spot": spots,
        "name": text_column(objects(names))._asdict(),
        "reason": text_column(objects(reasons))._asdict(),
        "unknown": why_unexplained(scene),
    }
    return table, is_explained


def _target_spots(missing: MissingMoves, base_map: BaseMap) -> Array:
    """Return the spot to which each move would lead, or NOT_DRAWN."""
    if not missing.has_target.any():
        return np.full(len(missing.sources), NOT_DRAWN)  # Their place may have no spots to look up.
    return np.where(missing.has_target, base_map.spots_at(missing.targets), NOT_DRAWN)
