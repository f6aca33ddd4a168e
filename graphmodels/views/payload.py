"""The data of a web page, as plain values and arrays. `web/payload.js` reads it.

A page holds some of the graph's states. Here `ids` lists those, in ascending order, and the page
refers to a state by its index in that list. Every distance is computed here, and so is whether an
edge is tight. The page's script only looks them up.
"""

from __future__ import annotations

import numpy as np

from graphmodels.arrays import Array, Floats, Mask, positions_in
from graphmodels.errors import TooLargeError
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.shortest_paths import shortest_path_tree
from graphmodels.solving.solution import Solution
from graphmodels.views import captions, palette
from graphmodels.views.chart_layout import link_matrix
from graphmodels.views.listing import running_totals
from graphmodels.views.payload_maps import Data, base_map_of
from graphmodels.views.scene import Scene

#: The most states plus edges that a page holds.
MAX_SIZE = 2_000_000

#: This stands for a missing state.
_NONE = -1


def payload(scene: Scene) -> Data:
    """Return all that the page's script needs to know of a scene."""
    _require_room(scene)
    solution = scene.solution
    shown = scene.shown_ids
    ids = np.union1d(shown, [scene.focus, *solution.path])  # the route stays whole in any cut
    edges = scene.edges.leaving(shown)
    is_tight = solution._is_tight(edges)
    base_map = base_map_of(scene, ids)
    links = base_map.links_of(edges)
    edges = _between_indices(edges, ids)
    looks = _looks(scene, ids)
    return {
        "remarks": captions.remarks(scene),
        "caveats": captions.caveats(scene) + base_map.caveats,
        "blank": captions.blank_meaning(scene),
        "events": captions.events(scene),
        "isCut": scene.cut is not None,
        "isPartial": scene.graph.partial,
        "spoiled": captions.SPOILED,
        "isBottleneck": scene.graph._costs.combine == "max",
        "cost": None if solution._is_unbounded else solution.cost,
        "nearest": scene.nearest,
        "farthest": scene.farthest,
        "focus": ids.searchsorted(scene.focus),
        "inPhases": scene.is_in_phases,
        "aboutAllBest": len(scene.on_best_routes) > 0,
        "axes": _axes(scene, ids),
        "moves": scene.graph._move_names,
        "states": _states(scene, ids, edges, is_tight),
        "edges": _edges(scene.graph, edges, is_tight) | {"link": links},
        "route": _route(solution, ids) | {"links": base_map.links_of(solution._steps)},
        "marks": [{**mark._asdict(), "step": mark.step} for mark in scene.marks],
        "symbols": [(text, symbol._asdict()) for text, symbol in scene.symbols.declared.items()],
        "ramp": palette.RAMP,
        "looks": looks,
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
        "draw a .png, or cut it with --only best or --around STATE"
    )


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
        return [{"name": "", "texts": numbering.labels(ids), "of": np.arange(len(ids))}]
    axes = []
    for name, numbers in numbering.numbers(ids).items():
        distinct, text_indices = np.unique(numbers, return_inverse=True)
        texts = [str(value) for value in numbering.axes[name]._spell(distinct)]
        is_layered = name in scene.place.layer_names
        axes.append({"name": name, "texts": texts, "of": text_indices, "layered": is_layered})
    return axes


def _states(scene: Scene, ids: Array, edges: EdgeBatch, is_tight: Mask) -> Data:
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
        "before": _parents(solution, ids, edges.where(is_tight)),
    }
    if scene.cut:
        columns |= _edges_cut_away(graph, ids, edges)
    return columns


def _costs(graph: StateGraph, costs: Floats) -> Array:
    """JSON holds no infinite number. So those go as the texts that JavaScript reads as them."""
    numbers = graph._costs.plain_list(np.where(np.isfinite(costs), costs, 0))
    values = np.array(numbers, object)
    values[costs == np.inf] = "Infinity"
    values[costs == -np.inf] = "-Infinity"
    return values


def _state_flags(scene: Scene, ids: Array) -> Data:
    """Return the columns that say yes or no. They hold 1 and 0, which are shorter in JSON."""
    graph = scene.graph
    flags = {
        "start": np.isin(ids, graph.starts),
        "goal": np.isin(ids, graph.goals),
        "starred": np.isin(ids, scene.goals),
        "best": scene.solution._on_best[ids],
        "outside": ~scene.shown[ids],
        "unexpanded": graph._frontier.includes(ids),
        "unproven": ~scene.solution._is_proven[ids],
    }
    return {name: mask.astype(int) for name, mask in flags.items()}


def _parents(solution: Solution, ids: Array, tight_edges: EdgeBatch) -> Array:
    """Return the state before each on a cheapest way to it.

    To pick any tight edge into each state could close a free cycle. A search gives a tree.
    """
    graph = solution.graph
    best_starts = graph._costs.best_starts(graph.starts, solution._from_start)
    starts = np.flatnonzero(np.isin(ids, best_starts))
    if not len(starts):
        return np.full(len(ids), _NONE)
    links = np.column_stack([tight_edges.sources, tight_edges.targets])
    parents = shortest_path_tree(link_matrix(links, len(ids)), starts).parents
    return np.where(parents < 0, _NONE, parents)


def _edges_cut_away(graph: StateGraph, ids: Array, kept: EdgeBatch) -> Data:
    """Count the edges into each state, and out of it, that the graph has and the page lacks."""
    all_in = np.bincount(graph._edges.targets, minlength=graph.n_states)[ids]
    all_sources = positions_in(ids, graph._edges.leaving(ids).sources)
    all_out = np.bincount(all_sources, minlength=len(ids))
    kept_in = np.bincount(kept.targets, minlength=len(ids))
    kept_out = np.bincount(kept.sources, minlength=len(ids))
    return {"cutIn": all_in - kept_in, "cutOut": all_out - kept_out}


def _edges(graph: StateGraph, edges: EdgeBatch, is_tight: Mask) -> Data:
    return {
        "source": edges.sources,
        "target": edges.targets,
        "cost": graph._costs.plain_list(edges.weights),
        "move": edges.moves,
        "tight": is_tight.astype(int),
    }


def _route(solution: Solution, ids: Array) -> Data:
    plain_list = solution.graph._costs.plain_list
    return {
        "states": ids.searchsorted(solution.path),
        "moves": solution._steps.moves,
        "costs": plain_list(solution._steps.weights),
        "totals": plain_list(running_totals(solution)),
    }


def _looks(scene: Scene, ids: Array) -> Data | None:
    """Return the boards, and the index of the board `of` each state.

    There may be room for only some boards. So those of the route are asked for first, and then the
    others by their distance.
    """
    if not scene.has_looks:
        return None
    comes_first = np.isin(ids, [scene.focus, *scene.solution.path])
    distances = scene.solution._from_start[ids]
    order = np.lexsort((distances, ~comes_first))  # the last key decides first
    looks = scene.looks(ids[order])
    assert looks
    return {
        "boards": looks.boards,
        "of": looks.which[order.argsort()],  # back in the order of `ids`
        "onGrid": all(scene.covers_grid(board) for board in looks.boards),
    }
