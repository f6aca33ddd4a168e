"""The data of a web page, as plain values and arrays. `web/payload.js` reads it.

A page holds some of the graph's states. Here `ids` lists those, in ascending order, and the page
refers to a state by its index in that list. Every distance is computed here, and so is whether an
edge is tight and what it loses. The page's script only looks them up.
"""

from __future__ import annotations

import numpy as np

from graphmodels.arrays import Array, Floats, Mask, pair_keys, positions_in
from graphmodels.compare.traced_route import TracedRoute
from graphmodels.errors import TooLargeError
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.graph import StateGraph
from graphmodels.problems.looks import Looks
from graphmodels.problems.subject import Subject
from graphmodels.views import captions, palette
from graphmodels.views.payload_maps import BaseMap, Data, base_map_of
from graphmodels.views.payload_refusals import refused_moves
from graphmodels.views.payload_routes import marks_of_ways, route_columns, their_route
from graphmodels.views.scene import Scene
from graphmodels.views.ways import NONE, Ways, ways_of
from graphmodels.views.why_not import all_moves_from, losses

#: The most states plus edges that a page holds.
MAX_SIZE = 2_000_000
#: The most states outside a cut that it holds besides, for the ways through the cut.
_MOST_STATES_FOR_WAYS = 100_000
#: As many significant digits as the page's script gives any other cost.
_ESTIMATE_DIGITS = 10


def payload(scene: Scene, theirs: TracedRoute | None = None) -> Data:
    """Return all that the page's script needs to know of a scene, and of someone else's route."""
    _require_room(scene)
    solution = scene.solution
    faulty_state = theirs.faulty_state if theirs else None
    focus = scene.focus if faulty_state is None else faulty_state

    # Choose what the page holds.
    featured = _featured_states(scene, focus, theirs)
    edges, edge_caveats = _moves_to_list(scene, faulty_state)
    all_ways = ways_of(solution)
    ids = _ids_to_hold(scene, all_ways, needed=np.append(featured, edges.targets))
    ways = all_ways.within(ids)
    base_map = base_map_of(scene, ids)

    # There may be room for the refusals and the looks of only some states.
    by_interest = _by_interest(scene, ids, featured)
    refused, is_explained = refused_moves(scene, base_map, ids, by_interest)
    looks = scene.looks(by_interest)

    return {
        **_general_facts(scene),
        "remarks": captions.remarks(scene) + captions.followed_piece(scene, by_interest, looks),
        "caveats": captions.caveats(scene) + base_map.caveats + edge_caveats,
        "focus": ids.searchsorted(focus),
        "axes": _axes(scene, ids),
        "states": _states(scene, ids, edges, ways, is_explained=is_explained),
        "edges": _edges(scene, edges, base_map, ids),
        "refused": refused,
        "route": route_columns(solution, scene.marks, base_map, ids),
        "theirs": None if theirs is None else their_route(scene, theirs, base_map, ids),
        "wayMarks": marks_of_ways(scene, ids, ways),
        "looks": None if looks is None else _looks(scene, looks, by_interest),
        **base_map.data,
    }


def _general_facts(scene: Scene) -> Data:
    """Return the entries that do not depend on which states the page holds."""
    solution = scene.solution
    return {
        "blank": captions.blank_meaning(scene),
        "isCut": scene.cut is not None,
        "isPartial": scene.graph.partial,
        "spoiled": captions.SPOILED,
        "isBottleneck": scene.graph._costs.combine == "max",
        "cost": None if solution._is_unbounded else solution.cost,
        "nearest": scene.nearest,
        "farthest": scene.farthest,
        "inPhases": scene.is_in_phases,
        "aboutDistances": scene.subject is Subject.DISTANCES,
        "aboutAllBest": len(scene.on_best_routes) > 0,
        "moves": scene.graph._move_names,
        "symbols": [(text, symbol._asdict()) for text, symbol in scene.symbols.declared.items()],
        "ramp": palette.RAMP,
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


def _featured_states(scene: Scene, focus: int, theirs: TracedRoute | None) -> Array:
    """Return the ids of the state at which the page opens, and of the states of both routes."""
    featured = [focus, *scene.solution.path]
    if theirs is not None and theirs.followed is not None:
        featured.extend(theirs.followed.path)
    return np.array(featured, np.int64)


def _ids_to_hold(scene: Scene, ways: Ways, *, needed: Array) -> Array:
    """Return the states of the page. The routes stay whole in any cut, and so do the ways."""
    ids = np.union1d(scene.shown_ids, needed)
    if scene.cut is None:
        return ids
    with_ways = ways.through(ids)
    has_room = len(with_ways) - len(ids) <= _MOST_STATES_FOR_WAYS
    return with_ways if has_room else ids


def _by_interest(scene: Scene, ids: Array, featured: Array) -> Array:
    """Return the ids with the featured ones first, and otherwise in order of distance."""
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


def _states(scene: Scene, ids: Array, edges: EdgeBatch, ways: Ways, *, is_explained: Mask) -> Data:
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
        "explained": is_explained.astype(int),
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
    """Return the columns that say why a state was not expanded.

    Their entries for expanded states mean nothing.
    """
    frontier = graph._frontier
    columns: Data = {}
    if not graph.partial:
        return columns
    entries = positions_in(frontier.ids, ids)
    if frontier.estimates is not None:
        estimates = np.where(entries == NONE, 0, frontier.estimates[entries])
        columns["estimate"] = [f"{value:.{_ESTIMATE_DIGITS}g}" for value in estimates.tolist()]
    if frontier.dominance is not None:
        columns["dominator"] = positions_in(ids, frontier.dominance.dominators[entries])
    return columns


def _edges_cut_away(graph: StateGraph, ids: Array, kept: EdgeBatch) -> Data:
    """Count the edges into each state, and out of it, that the graph has and the page lacks."""
    all_in = np.bincount(graph._edges.targets, minlength=graph.n_states)[ids]
    all_sources = positions_in(ids, graph._edges.leaving(ids).sources)
    all_out = np.bincount(all_sources, minlength=len(ids))

    # Parallel moves are one edge.
    kept_pairs = np.unique(pair_keys(kept.sources, kept.targets, graph.n_states))
    kept_sources, kept_targets = np.divmod(kept_pairs, graph.n_states)
    kept_in = np.bincount(ids.searchsorted(kept_targets), minlength=len(ids))
    kept_out = np.bincount(ids.searchsorted(kept_sources), minlength=len(ids))
    return {"cutIn": all_in - kept_in, "cutOut": all_out - kept_out}


def _edges(scene: Scene, edges: EdgeBatch, base_map: BaseMap, ids: Array) -> Data:
    """Return a table of the moves, as columns."""
    solution = scene.solution
    return {
        "source": ids.searchsorted(edges.sources),
        "target": ids.searchsorted(edges.targets),
        "cost": scene.graph._costs.plain_list(edges.weights),
        "move": edges.moves,
        "tight": solution._is_tight(edges).astype(int),
        "loss": _costs(scene.graph, losses(solution, edges)),
        "link": base_map.links_of(edges),
    }


def _looks(scene: Scene, looks: Looks, asked: Array) -> Data:
    """Return the boards of the `asked` states, and the index of the board `of` each."""
    return {
        "boards": looks.boards,
        "of": looks.which[asked.argsort()],  # back in the order of `ids`
        "onGrid": all(scene.covers_grid(board) for board in looks.boards),
    }
