"""The data of a page that says why not: the moves that do not exist, and someone else's route."""

from __future__ import annotations

import numpy as np

from graphmodels.arrays import Array, Mask
from graphmodels.compare.route_entries import Entry
from graphmodels.compare.traced_route import TracedRoute
from graphmodels.errors import ModelError
from graphmodels.modeling.graph import id_of
from graphmodels.places.attribute_texts import text_column
from graphmodels.places.user_columns import objects
from graphmodels.views.payload_maps import NOT_DRAWN, BaseMap, Data
from graphmodels.views.scene import Scene
from graphmodels.views.why_not import missing_moves, why_unexplained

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
        target_spots = np.full(len(missing.sources), NOT_DRAWN)
        if missing.has_target.any():
            target_spots[missing.has_target] = base_map.spots_at(missing.targets)[
                missing.has_target
            ]
        spots += target_spots.tolist()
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


def their_verdict(scene: Scene, base_map: BaseMap, ids: Array, theirs: TracedRoute) -> Data:
    """Return what is said of their route, and where it is marked as wrong."""
    verdict = theirs.verdict
    sentences = [f"Their route is {verdict}."]
    if not theirs.entries:
        sentences = [
            "They say that there is no route, " + ("rightly." if verdict.ok else "wrongly.")
        ]
    if theirs.first_loss:
        sentences.append(f"It {theirs.first_loss}.")

    first_unfollowed = theirs.steps[-1] + 1 if theirs.steps else 0
    unfollowed = theirs.entries[first_unfollowed:]
    fault = None
    if theirs.fault is not None and theirs.followed is not None:
        step, position, is_move = theirs.fault
        fault = {
            "step": step,
            "state": ids.searchsorted(theirs.followed.path[position]),
            "isMove": is_move,
            "position": position,
            "spot": _spot_of_entry(scene, base_map, theirs.entries[step]),
        }
    return {
        "verdict": " ".join(sentences),
        "isRight": verdict.ok,
        "isLegal": verdict.legal,
        "steps": theirs.steps,
        "unfollowed": [_spot_of_entry(scene, base_map, entry) for entry in unfollowed],
        "fault": fault,
    }


def _spot_of_entry(scene: Scene, base_map: BaseMap, entry: Entry) -> int:
    """Return the spot that an entry of a route names, even if the graph has no state there."""
    graph = scene.graph
    names = scene.place.names
    try:
        if not names:
            return int(base_map.drawn_spots(np.array([id_of(graph, entry)]))[0])
        axes = graph._numbering.axes
        numbers = {name: np.array([axes[name]._number(entry[name])]) for name in names}
    except (ModelError, KeyError):
        return NOT_DRAWN  # The entry is off the map, or leaves out an axis of it.
    return int(base_map.spots_at(numbers)[0])
