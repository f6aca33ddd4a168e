"""Why a route does not go some other way: what each move would lose, and which are refused."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from graphmodels.arrays import Array, Floats, Mask, pair_keys, ranges
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.modeling.graph import StateGraph
from graphmodels.modeling.refusals import Refusals, can_explain, refusals_in_batches
from graphmodels.places.network import Network
from graphmodels.places.nodes import ONE_WAY, Nodes
from graphmodels.solving.solution import Solution
from graphmodels.views.scene import Scene

#: What a way against a one-way edge is called. The model has no name for it.
_AGAINST_EDGE = "wrong way"


def all_moves_from(graph: StateGraph, ids: Array) -> EdgeBatch:
    """Return the moves out of some states, parallel ones too, by their ends and then by cost."""
    moves = graph._moves.leaving(ids)
    return moves.where(np.lexsort((moves.weights, moves.targets, moves.sources)))


def losses(solution: Solution, edges: EdgeBatch) -> Floats:
    """Return how much more the best way on to a goal costs, if it must begin with each edge.

    That is inf if no goal can be reached after the edge. It is NaN if there is nothing to compare
    with: the graph is partial, or no way on from the edge's source is best.
    """
    if solution.graph.partial:
        return np.full(len(edges.sources), np.nan)
    rules = solution.graph._costs
    best = solution._to_goal[edges.sources]
    forced = rules.joined(edges.weights, solution._to_goal[edges.targets])
    if rules.combine == "max":
        # A move loses nothing if the way so far already has a more expensive one.
        so_far = np.nan_to_num(solution._from_start[edges.sources], posinf=0)
        best = rules.joined(so_far, best)
        forced = rules.joined(so_far, forced)
    with np.errstate(invalid="ignore"):
        lost = np.where(rules.at_most(forced, best), 0, forced - best)
    return np.where(np.isfinite(best), lost, np.nan)


class MissingMoves(NamedTuple):
    """Some moves that do not exist, as parallel columns."""

    #: The states whose missing moves are all here.
    asked: Array
    sources: Array
    names: list[str]
    reasons: list[str]
    #: Where each would lead, as a number on each axis of the scene's place.
    targets: dict[str, Array]
    #: Whether that is a spot of the place, and not beyond its border.
    has_target: Mask


def missing_moves(scene: Scene, ids: Array) -> Iterator[MissingMoves]:
    """Yield the missing moves of as many of these states as there is time for, from the first."""
    spot_names = scene.place.names
    has_spots = len(spot_names) > 0
    network = scene.place.network
    is_directed_map = network is not None and network._directed and network._coordinates is not None
    for refusals in refusals_in_batches(scene.graph, ids):
        stays_in_place = [reason.axis not in spot_names for reason in refusals.reasons]
        refused = MissingMoves(
            asked=refusals.asked,
            sources=refusals.sources,
            names=refusals.names,
            reasons=[reason.text for reason in refusals.reasons],
            targets={name: refusals.targets[name] for name in spot_names},
            has_target=np.array(stays_in_place, bool) & has_spots,
        )
        yield refused
        if is_directed_map:
            yield _wrong_ways(scene, refusals)


def why_unexplained(scene: Scene) -> str:
    """Say why the missing moves of an expanded state may not be known."""
    if can_explain(scene.graph):
        return "the model could not be asked which moves it refuses here"
    if scene.graph.axes:
        return "this graph has no model, so its refused moves are not known"
    return "explore() is told only of the moves that exist"


def _wrong_ways(scene: Scene, refusals: Refusals) -> MissingMoves:
    """List the edges of a map that enter the states' nodes, and along which nothing leads back.

    On a map they look like a way to go, but the model is never offered them.
    """
    graph = scene.graph
    place = scene.place
    assert isinstance(place, Nodes)
    network = place.network
    axis = place.axis
    name = axis.name
    node_count = len(network._nodes)

    # A pair of a state and a node is one number here, so that sets of them can be compared.
    counts, tails = _roads_into(network, place.spots(refusals.asked))
    ways_back = pair_keys(refusals.asked.repeat(counts), tails, node_count)
    moves = graph._moves.leaving(np.sort(refusals.asked))
    made = pair_keys(moves.sources, place.spots(moves.targets), node_count)
    refused = pair_keys(refusals.sources, axis._index(refusals.targets[name]), node_count)
    never_offered = np.setdiff1d(ways_back, np.append(made, refused))
    sources, targets = np.divmod(never_offered, node_count)

    # A model may leave a road out without refusing it. That is no one-way edge.
    is_one_way = place.only_leads_back(place.spots(sources), targets)
    count = int(is_one_way.sum())
    return MissingMoves(
        asked=refusals.asked,
        sources=sources[is_one_way],
        names=[_AGAINST_EDGE] * count,
        reasons=[ONE_WAY] * count,
        targets={name: targets[is_one_way] + axis.numbers.start},
        has_target=np.ones(count, bool),
    )


def _roads_into(network: Network, nodes: Array) -> tuple[Array, Array]:
    """Return how many roads enter each node, and the tails of those roads, node by node."""
    by_head = network._heads.argsort(kind="stable")
    sorted_heads = network._heads[by_head]
    firsts = sorted_heads.searchsorted(nodes)
    counts = sorted_heads.searchsorted(nodes, side="right") - firsts
    return counts, network._tails[by_head[ranges(firsts, counts)]]
