"""Say why a state cannot make the step that someone's route makes from it."""

from __future__ import annotations

from collections.abc import Callable, Container
from typing import NamedTuple

import numpy as np

from graphmodels.compare.route_entries import Entry
from graphmodels.errors import ModelError
from graphmodels.modeling.axes import describe
from graphmodels.modeling.graph import StateGraph, named_edges
from graphmodels.modeling.refusals import Refusals, refusals_from
from graphmodels.places.locating import place_of
from graphmodels.places.nodes import ONE_WAY, Nodes

#: How many of a state's moves are listed, or of its refused ones.
_MAX_LISTED_MOVES = 12


class Explanation(NamedTuple):
    text: str
    #: Whether it says what prevents the step, and not only that no move makes it.
    has_cause: bool


def why_no_move_to(graph: StateGraph, source: int, entry: Entry) -> Explanation:
    """Say why no move leads from a state to the next entry."""
    wanted_move = f"from {graph._numbering.label(source)} to {describe(entry)}"
    try:
        wanted = _numbers_of(graph, entry)
    except ModelError as error:
        return Explanation(f"{wanted_move}: {error.cause}", has_cause=True)

    cause = _refusal_towards(graph, source, wanted)
    if cause is None and _goes_against_edge(graph, source, wanted):
        cause = ONE_WAY
    if cause is not None:
        return Explanation(f"{wanted_move}: {cause}", has_cause=True)

    edges = named_edges(graph, graph._moves.leaving(np.array([source])))
    moves = [f"{edge.move} to {describe(edge.target)}" for edge in edges[:_MAX_LISTED_MOVES]]
    text = f"no move leads {wanted_move}; its moves are: {'; '.join(moves) or 'none'}"
    return Explanation(text, has_cause=False)


def why_no_move_named(
    graph: StateGraph, source: int, names: Container[str], *, letter: str
) -> Explanation:
    """Say why a state has none of the moves that a letter stands for."""
    cause = _refusal_of(graph, source, lambda refusals, index: refusals.names[index] in names)
    text = f"{letter} from {graph._numbering.label(source)}: {cause or 'it does not exist'}"
    return Explanation(text, has_cause=cause is not None)


def _goes_against_edge(graph: StateGraph, source: int, wanted: dict[str, int]) -> bool:
    place = place_of(graph)
    if not isinstance(place, Nodes) or place.axis.name not in wanted:
        return False
    there = place.axis._index(np.array([wanted[place.axis.name]]))
    return bool(place.only_leads_back(place.spots(np.array([source])), there)[0])


def _numbers_of(graph: StateGraph, entry: Entry) -> dict[str, int]:
    """Return an entry's number on each axis that it names. Raise if a value is off its axis."""
    if not graph.axes:
        return {}
    axes = graph._numbering.axes
    return {name: axes[name]._number(value) for name, value in entry.items()}


def _refusal_towards(graph: StateGraph, source: int, wanted: dict[str, int]) -> str | None:
    """Ask the model for a move that heads for the wanted values, and say why it is refused."""
    # Where the entry names a spot, a move only has to head for that. The model's reason is often
    # on another axis, as when no more walls may be broken.
    spot_names = wanted.keys() & place_of(graph).names
    names = spot_names or wanted.keys()

    def heads_there(refusals: Refusals, index: int) -> bool:
        if refusals.reasons[index].axis in names:
            return False
        return all(refusals.targets[name][index] == wanted[name] for name in names)

    return _refusal_of(graph, source, heads_there)


def _refusal_of(
    graph: StateGraph, source: int, is_meant: Callable[[Refusals, int], bool]
) -> str | None:
    """Say why the model refuses a move that is meant. `is_meant` gets the index of each."""
    refusals = refusals_from(graph, source)
    if refusals is None:
        return None
    # Several moves may head for one spot, and each may have a reason of its own.
    phrases = [
        f"{name!r} is refused: {refusals.reasons[index].text}"
        for index, name in enumerate(refusals.names)
        if is_meant(refusals, index)
    ]
    return "; ".join(list(dict.fromkeys(phrases))[:_MAX_LISTED_MOVES]) or None
