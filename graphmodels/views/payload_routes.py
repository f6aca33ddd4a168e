"""The data of a page's routes: ours, someone else's, and the events of the ways off them."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from graphmodels.arrays import Array
from graphmodels.compare.route_entries import Entry
from graphmodels.compare.traced_route import TracedRoute
from graphmodels.errors import ModelError
from graphmodels.modeling.graph import id_of
from graphmodels.problems.marks import Mark
from graphmodels.solving.route import Route
from graphmodels.views.payload_maps import NOT_DRAWN, BaseMap, Data
from graphmodels.views.scene import Scene
from graphmodels.views.ways import Ways, events_along, events_of_ways, has_events


def route_columns(route: Route, marks: Iterable[Mark], base_map: BaseMap, ids: Array) -> Data:
    rules = route.graph._costs
    steps = route._steps
    return {
        "states": ids.searchsorted(route.path),
        "moves": steps.moves,
        "costs": rules.plain_list(steps.weights),
        "totals": rules.plain_list(rules.running_totals(steps.weights)),
        "links": base_map.links_of(steps),
        "marks": _marks(marks),
    }


def their_route(scene: Scene, theirs: TracedRoute, base_map: BaseMap, ids: Array) -> Data:
    """Return their route as far as it is legal, what is said of it, and where it is wrong."""
    followed = theirs.followed or Route(scene.graph, cost=None, path=np.zeros(0, np.int32))
    marks = events_along(scene, followed) if has_events(scene) else None
    first_unfollowed = theirs.steps[-1] + 1 if theirs.steps else 0
    unfollowed = theirs.entries[first_unfollowed:]
    return {
        "route": route_columns(followed, marks or (), base_map, ids),
        "verdict": _verdict_text(theirs),
        "isRight": theirs.verdict.ok,
        "isLegal": theirs.verdict.legal,
        "steps": theirs.steps,
        "unfollowed": [_spot_of_entry(scene, base_map, entry) for entry in unfollowed],
        "fault": _fault(scene, theirs, base_map, ids),
    }


def _verdict_text(theirs: TracedRoute) -> str:
    if not theirs.entries:
        judgement = "rightly" if theirs.verdict.ok else "wrongly"
        return f"They say that there is no route, {judgement}."
    text = f"Their route is {theirs.verdict}."
    if theirs.first_loss:
        text += f" It {theirs.first_loss}."
    return text


def _fault(scene: Scene, theirs: TracedRoute, base_map: BaseMap, ids: Array) -> Data | None:
    fault = theirs.fault
    state = theirs.faulty_state
    if fault is None or state is None:
        return None
    return {
        "step": fault.step,
        "state": ids.searchsorted(state),
        "isMove": fault.is_move,
        "position": fault.position,
        "spot": _spot_of_entry(scene, base_map, theirs.entries[fault.step]),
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


def _marks(marks: Iterable[Mark]) -> list[Data]:
    return [{**mark._asdict(), "step": mark.step} for mark in marks]


def marks_of_ways(scene: Scene, ids: Array, ways: Ways) -> list[tuple[int, list[Data]]] | None:
    if not has_events(scene):
        return None
    return [(first, _marks(marks)) for first, marks in events_of_ways(scene, ids, ways)]
