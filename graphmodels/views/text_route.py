"""A route that is on no grid, as text: its steps, or the edges of its network that it follows."""

from __future__ import annotations

from collections.abc import Container, Iterator

import numpy as np

from graphmodels.arrays import Floats
from graphmodels.modeling.edges import EdgeBatch
from graphmodels.places.locating import place_of
from graphmodels.places.network import Network
from graphmodels.problems.problem import Result
from graphmodels.solving.solution import Solution
from graphmodels.views.listing import abridged, listed_steps, running_totals
from graphmodels.views.scene import Scene

#: The most steps, nodes or edges in one list.
_MOST_LISTED = 40

#: What to write beside some of a network's edges, by the number of the edge.
_EdgeNotes = dict[int, list[str]]


def route_lines(scene: Scene, result: Result) -> list[str]:
    """List a result's route in the way that suits its place."""
    network = result._place.network
    if network is not None:
        return list(_network_lines(result.solution, network))
    if result.solution.found:
        return _step_lines(scene)
    return []


def best_ways_lines(solution: Solution, network: Network) -> list[str]:
    """List the edges, with a note beside each that is a cheapest way into a state."""
    notes = _notes_on_moves(solution, network, _tight_moves(solution), name="a best way")
    reached = place_of(solution.graph).spots(np.flatnonzero(solution._from_start < np.inf))
    sources, targets = network._ends
    may_be_followed = np.isin(sources, reached)
    if not network._directed:
        may_be_followed |= np.isin(targets, reached)
    return list(_edge_lines(network, notes, unreached=set(np.flatnonzero(~may_be_followed))))


def best_routes_lines(result: Result) -> list[str]:
    """List the edges that any best route follows or, with no network, the states on any."""
    solution = result.solution
    network = result._place.network
    if network is not None:
        notes = _notes_on_moves(solution, network, solution._best_moves, name="a best route")
        return list(_edge_lines(network, notes))
    ids = np.flatnonzero(solution._on_best)
    nearest_first = ids[solution._from_start[ids].argsort(kind="stable")]
    labels = solution.graph._numbering.labels(nearest_first)
    return abridged(labels, most=_MOST_LISTED, gap="...")


def _step_lines(scene: Scene) -> list[str]:
    steps = listed_steps(scene)
    width = max(len(step.move) for step in steps)
    lines = [f"{step.move:{width}}  {step.state}  ({step.total} so far)" for step in steps]
    return abridged(lines, most=_MOST_LISTED, gap="...")


def _network_lines(solution: Solution, network: Network) -> Iterator[str]:
    """Give the network's edges, with a note beside those that are followed, and then the route."""
    if solution.found and not solution.moves:
        yield f"route: {solution.nodes[0]}, cost {solution.cost}"
        return  # A list of edges would be taken for the route.
    steps = solution._steps
    names = [f"step {number}: {move}" for number, move in enumerate(solution.moves, start=1)]
    notes = _edge_notes(solution, network, steps, names, totals=running_totals(solution)[1:])
    yield from _edge_lines(network, notes)
    if solution.found:
        nodes = [str(node) for node in solution.nodes]
        route = " -> ".join(abridged(nodes, most=_MOST_LISTED, gap="..."))
        yield f"route: {route}, cost {solution.cost}"


def _notes_on_moves(
    solution: Solution, network: Network, moves: EdgeBatch, *, name: str
) -> _EdgeNotes:
    """Describe moves that all have one name, each with the distance at which it arrives."""
    names = [name] * len(moves.targets)
    return _edge_notes(solution, network, moves, names, totals=solution._from_start[moves.targets])


def _edge_notes(
    solution: Solution, network: Network, moves: EdgeBatch, names: list[str], *, totals: Floats
) -> _EdgeNotes:
    """Describe each move beside the edge that it follows."""
    if moves.roads is None:
        return {}
    notes: _EdgeNotes = {}
    for road, name, total in zip(moves.roads.tolist(), names, totals, strict=True):
        if road < 0:  # this move follows no edge
            continue
        node = network._nodes[network._heads[road]]
        edge = int(network._edge_of_road[road])
        note = f"{name} to {node}, {solution.graph._costs.plain(total)} in all"
        notes.setdefault(edge, []).append(note)
    return notes


def _tight_moves(solution: Solution) -> EdgeBatch:
    """Return every move that is a cheapest way into its target."""
    distances = solution._from_start
    moves = solution.graph._moves.leaving(np.flatnonzero(np.isfinite(distances)))
    is_tight = solution.graph._costs.is_tight(moves, distances)
    return moves.where(is_tight & np.isfinite(distances[moves.targets]))


def _edge_lines(
    network: Network, notes: _EdgeNotes, unreached: Container[int] = ()
) -> Iterator[str]:
    """Give all the edges of a small network. Of a larger one, give only edges that have notes."""
    edge_count = len(network._ends[0])
    is_small = edge_count <= _MOST_LISTED
    edges = range(edge_count) if is_small else list(notes)[:_MOST_LISTED]
    texts = [network._edge_text(edge) for edge in edges]
    width = max(map(len, texts), default=0)
    for edge, text in zip(edges, texts, strict=True):
        if edge in notes:
            yield f"{text:{width}}   <= {'; '.join(notes[edge])}"
        elif edge in unreached:
            yield f"{text:{width}}   (the start does not reach this edge)"
        else:
            yield text
    if edges and edge_count > len(edges):
        yield f"and {edge_count - len(edges):,} other edges"
