"""The data of a web page, as plain values and arrays. `web/payload.js` reads it.

A page holds some of the graph's states. Here `ids` lists those, in ascending order, and the page
refers to a state by its index in that list. Every distance is computed here, and so is whether an
edge is tight and what it loses. The page's script only looks them up.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from graphmodels.arrays import Array, Floats, pair_keys, positions_in
from graphmodels.compare.traced_route import TracedRoute
from graphmodels.errors import TooLargeError
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.graph import StateGraph
from graphmodels.problems.looks import Looks
from graphmodels.problems.marks import Mark
from graphmodels.problems.subject import Subject
from graphmodels.solving.route import Route
from graphmodels.views import captions, palette
from graphmodels.views.payload_maps import BaseMap, Data, base_map_of
from graphmodels.views.payload_why_not import refused_moves, their_verdict
from graphmodels.views.scene import Scene
from graphmodels.views.ways import NONE, Ways, events_along, events_of_ways, has_events, ways_of
from graphmodels.views.why_not import all_moves_from, losses

#: The most states plus edges that a page holds.
MAX_SIZE = 2_000_000
#: The most states outside a cut that it holds besides, for the ways through the cut.
_MOST_STATES_FOR_WAYS = 100_000


def payload(scene: Scene, theirs: TracedRoute | None = None) -> Data:
    """Return all that the page's script needs to know of a scene, and of someone else's route."""
    _require_room(scene)
    solution = scene.solution
    faulty_state = theirs.faulty_state if theirs else None
    focus = scene.focus if faulty_state is None else faulty_state
    edges, edge_caveats = _moves_to_list(scene, faulty_state)
    their_path = theirs.followed.path if theirs and theirs.followed else np.zeros(0, int)
    featured = np.array([focus, *solution.path, *their_path], np.int64)
    all_ways = ways_of(solution)
    ids = _ids_to_hold(scene, all_ways, np.append(featured, edges.targets))
    ways = all_ways.within(ids)
    by_interest = _by_interest(scene, ids, featured)

    base_map = base_map_of(scene, ids)
    page_edges = _between_indices(edges, ids)
    refused, is_explained = refused_moves(scene, base_map, ids, by_interest)
    looks = scene.looks(by_interest)
    return {
        "remarks": captions.remarks(scene) + captions.followed_piece(scene, by_interest, looks),
        "caveats": captions.caveats(scene) + base_map.caveats + edge_caveats,
        "blank": captions.blank_meaning(scene),
        "isCut": scene.cut is not None,
        "isPartial": scene.graph.partial,
        "spoiled": captions.SPOILED,
        "isBottleneck": scene.graph._costs.combine == "max",
        "cost": None if solution._is_unbounded else solution.cost,
        "nearest": scene.nearest,
        "farthest": scene.farthest,
        "focus": ids.searchsorted(focus),
        "inPhases": scene.is_in_phases,
        "aboutDistances": scene.subject is Subject.DISTANCES,
        "aboutAllBest": len(scene.on_best_routes) > 0,
        "axes": _axes(scene, ids),
        "moves": scene.graph._move_names,
        "states": _states(scene, ids, page_edges, ways) | {"explained": is_explained.astype(int)},
        "edges": {
            "source": page_edges.sources,
            "target": page_edges.targets,
            "cost": scene.graph._costs.plain_list(edges.weights),
            "move": edges.moves,
            "tight": solution._is_tight(edges).astype(int),
            "loss": _costs(scene.graph, losses(solution, edges)),
            "link": base_map.links_of(edges),
        },
        "refused": refused,
        "route": _route(solution, scene.marks, base_map, ids),
        "theirs": None if theirs is None else _theirs(scene, theirs, base_map, ids),
        "wayMarks": _marks_of_ways(scene, ids, ways),
        "symbols": [(text, symbol._asdict()) for text, symbol in scene.symbols.declared.items()],
        "ramp": palette.RAMP,
        "looks": None if looks is None else _looks(scene, looks, by_interest),
        **base_map.data,
    }


def _require_room(scene: Scene) -> None:
    # The states are checked first, so that no edges are built for a graph that is far too large.
    state_count = int(np.count_nonzero(scene.shown))
    if state_count > MAX_SIZE:
        raise _too_large(f"{state_count:,} states")
    total = state_count + len(scene.edges)
    if total > MAX_SIZE:
        raise _too_large(f"{total:,} states plus edges")


def _too_large(amount: str) -> TooLargeError:
    return TooLargeError(
        f"a page holds up to {MAX_SIZE:,} states plus edges, and this has {amount}; "
        "cut it with --only best or --around STATE, or export a .png"
    )


def _ids_to_hold(scene: Scene, ways: Ways, needed: Array) -> Array:
    """Return the states of the page. The routes stay whole in any cut, and so do the ways."""
    ids = np.union1d(scene.shown_ids, needed)
    if scene.cut is None:
        return ids
    with_ways = ways.through(ids)
    has_room = len(with_ways) - len(ids) <= _MOST_STATES_FOR_WAYS
    return with_ways if has_room else ids


def _by_interest(scene: Scene, ids: Array, featured: Array) -> Array:
    """Sort ids for what only some states get: the featured first, and then by distance."""
    distances = scene.solution._from_start[ids]
    order = np.lexsort((distances, ~np.isin(ids, featured)))  # the last key decides first
    by_interest: Array = ids[order]
    return by_interest


def _moves_to_list(scene: Scene, faulty_state: int | None) -> tuple[EdgeBatch, list[str]]:
    """Return the moves that the scene's edges stand for, and a sentence if some find no room.

    The state at which their route goes wrong keeps its moves in any cut, since they show why.
    """
    graph = scene.graph
    shown = scene.shown_ids
    faulty = np.array([] if faulty_state is None else [faulty_state], np.int64)
    edges = scene.edges.leaving(shown)
    moves = all_moves_from(graph, np.union1d(shown, faulty))
    if scene.cut:
        kept_pairs = pair_keys(edges.sources, edges.targets, graph.n_states)
        pairs = pair_keys(moves.sources, moves.targets, graph.n_states)
        moves = moves.where(np.isin(pairs, kept_pairs) | np.isin(moves.sources, faulty))
    if len(shown) + len(moves.sources) > MAX_SIZE:
        return edges, ["Of parallel moves, the page has room for only the cheapest."]
    return moves, []


def _between_indices(edges: EdgeBatch, ids: Array) -> EdgeBatch:
    """Return the same edges, with the page's index in place of the id at each end."""
    return edges._replace(
        sources=ids.searchsorted(edges.sources), targets=ids.searchsorted(edges.targets)
    )


def _axes(scene: Scene, ids: Array) -> list[Data]:
    """List each axis with the `texts` of its values, and the index of the text `of` each state.

    Values go as text, since JavaScript would round a large number.
    """
    numbering = scene.graph._numbering
    if not numbering.axes:
        # An explored graph has no axes, so its states' labels serve as one.
        labels = numbering.labels(ids)
        return [{"name": "", "texts": labels, "of": np.arange(len(ids)), "role": "spot"}]
    axes = []
    for name, numbers in numbering.numbers(ids).items():
        distinct, text_indices = np.unique(numbers, return_inverse=True)
        texts = scene.place.value_texts(name, distinct)
        role = "spot"
        if name in scene.place.layer_names:
            role = "layer"
        elif name == scene.arrival_axis:
            role = "arrival"
        axes.append({"name": name, "texts": texts, "of": text_indices, "role": role})
    return axes


def _states(scene: Scene, ids: Array, edges: EdgeBatch, ways: Ways) -> Data:
    """Return a table of the states, as columns."""
    solution = scene.solution
    graph = scene.graph
    _, layers = np.unique(scene.place.layers(ids), return_inverse=True)
    columns = {
        "id": ids,
        "distance": _costs(graph, solution._from_start[ids]),
        "onward": None if graph.partial else _costs(graph, solution._to_goal[ids]),
        "layer": layers,
        **_state_flags(scene, ids),
        **ways._asdict(),
        **_reasons_to_wait(graph, ids),
    }
    if scene.cut:
        columns |= _edges_cut_away(graph, ids, edges)
    return columns


def _costs(graph: StateGraph, costs: Floats) -> Array:
    """JSON holds only finite numbers. So others go as the texts that JavaScript reads as them."""
    numbers = graph._costs.plain_list(np.where(np.isfinite(costs), costs, 0))
    values = np.array(numbers, object)
    values[costs == np.inf] = "Infinity"
    values[costs == -np.inf] = "-Infinity"
    values[np.isnan(costs)] = "NaN"
    return values


def _state_flags(scene: Scene, ids: Array) -> Data:
    """Return the columns that say yes or no. They hold 1 and 0, which are shorter in JSON."""
    graph = scene.graph
    flags = {
        "start": np.isin(ids, graph.starts),
        "goal": np.isin(ids, graph.goals),
        "starred": np.isin(ids, scene.goals),
        "arrived": scene.place.has_arrived(ids),
        "best": scene.solution._on_best[ids],
        "outside": ~scene.shown[ids],
        "unexpanded": graph._frontier.includes(ids),
        "unproven": ~scene.solution._is_proven[ids],
    }
    return {name: mask.astype(int) for name, mask in flags.items()}


def _reasons_to_wait(graph: StateGraph, ids: Array) -> Data:
    """Return the columns that say why a state was not expanded. Others' entries mean nothing."""
    frontier = graph._frontier
    entries = positions_in(frontier.ids, ids) if len(frontier) else None
    columns: Data = {}
    if entries is not None and frontier.estimates is not None:
        estimates = np.where(entries == NONE, 0, frontier.estimates[entries])
        columns["estimate"] = [f"{estimate:.10g}" for estimate in estimates.tolist()]
    if entries is not None and frontier.dominance is not None:
        columns["dominator"] = positions_in(ids, frontier.dominance.dominators[entries])
    return columns


def _edges_cut_away(graph: StateGraph, ids: Array, kept: EdgeBatch) -> Data:
    """Count the edges into each state, and out of it, that the graph has and the page lacks."""
    _, one_of_each_pair = np.unique(
        pair_keys(kept.sources, kept.targets, len(ids)), return_index=True
    )
    kept = kept.where(one_of_each_pair)
    all_in = np.bincount(graph._edges.targets, minlength=graph.n_states)[ids]
    all_sources = positions_in(ids, graph._edges.leaving(ids).sources)
    all_out = np.bincount(all_sources, minlength=len(ids))
    kept_in = np.bincount(kept.targets, minlength=len(ids))
    kept_out = np.bincount(kept.sources, minlength=len(ids))
    return {"cutIn": all_in - kept_in, "cutOut": all_out - kept_out}


def _route(route: Route, marks: Iterable[Mark], base_map: BaseMap, ids: Array) -> Data:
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


def _theirs(scene: Scene, theirs: TracedRoute, base_map: BaseMap, ids: Array) -> Data:
    followed = theirs.followed or Route(scene.graph, cost=None, path=np.zeros(0, np.int32))
    marks = events_along(scene, followed) if has_events(scene) else None
    route = _route(followed, marks or (), base_map, ids)
    return {"route": route, **their_verdict(scene, base_map, ids, theirs)}


def _marks(marks: Iterable[Mark]) -> list[Data]:
    return [{**mark._asdict(), "step": mark.step} for mark in marks]


def _marks_of_ways(scene: Scene, ids: Array, ways: Ways) -> list[tuple[int, list[Data]]] | None:
    if not has_events(scene):
        return None
    return [(first, _marks(marks)) for first, marks in events_of_ways(scene, ids, ways)]


def _looks(scene: Scene, looks: Looks, asked: Array) -> Data:
    """Return the boards of the `asked` states, and the index of the board `of` each."""
    return {
        "boards": looks.boards,
        "of": looks.which[asked.argsort()],  # back in the order of `ids`
        "onGrid": all(scene.covers_grid(board) for board in looks.boards),
    }
