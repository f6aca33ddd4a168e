"""Ready models on networks: any networkx graph, or a Network.

A move does not exist where it would leave an axis. So no model tests for a budget that has run out.
Where your own model would write ``road["weight"]``, these read an array that was checked first.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphmodels.modeling.model import Model
from graphmodels.modeling.move import Move
from graphmodels.modeling.state import State, with_numbers
from graphmodels.modeling.trust import trusted
from graphmodels.models.network_arguments import as_network, goal_at
from graphmodels.models.refills import read_stations
from graphmodels.models.turn_rules import Turn, TurnRules


def follow_edges(
    graph: Any,
    weight: str | None = "weight",
    *,
    start: Hashable,
    goal: Hashable = None,
    negative: bool = False,
) -> Model:
    """Follow edges, with no other rule.

    Parameters
    ----------
    graph
        A networkx graph, or a Network.
    weight
        The attribute that an edge costs. With None, each costs 1.
    start, goal
        Nodes. With ``start=None``, every node is a start.
    negative
        Allow weights below 0.

    Returns
    -------
    Model
        With the axis node.

    Examples
    --------
    >>> roads = Network.from_edges([1, 2, 1], [2, 3, 3], weight=[4, -2, 3])
    >>> solve(models.follow_edges(roads, start=1, goal=3, negative=True)).nodes
    (1, 2, 3)
    """
    roads = as_network(graph)
    weights = roads._weights(weight, negative=negative)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        for road in roads.leaving(state):
            yield Move("follow", road.to, cost=road._read(weights))

    starts = {} if start is None else {"node": start}
    return Model({"node": roads}, moves, start=starts, goal=goal_at(goal), negative=negative)


def turns(
    graph: Any,
    weight: str | None = "weight",
    banned: Iterable[Turn] = (),
    *,
    costs: Mapping[Turn, float] | None = None,
    u_turn: float | None = 0,
    start: Hashable,
    goal: Hashable = None,
) -> Model:
    """Follow edges, where some turns are banned or cost extra. ``(u, v, w)`` is u → v → w.

    Parameters
    ----------
    graph
        A networkx graph, or a Network.
    weight
        The attribute that an edge costs. With None, each costs 1.
    banned
        The turns that no route makes.
    costs
        What other turns cost, on top of the edge: a dict, or a Series indexed by three levels.
    u_turn
        What u → v → u costs, where `costs` does not say. None bans it.
    start, goal
        Nodes.

    Returns
    -------
    Model
        With the axes last and node. `last` is the node before, or None where no rule asks.
        In questions about its graph, leave `last` out, as in ``{"node": 7}``.

    Raises
    ------
    ModelError
        If a turn is not two edges of the graph, or a weight is missing, NaN or negative.

    Examples
    --------
    >>> town = nx.Graph(["ab", "bc", "bd", "dc"])
    >>> solve(models.turns(town, None, banned=[("a", "b", "c")], start="a", goal="c")).nodes
    ('a', 'b', 'd', 'c')
    """
    roads = as_network(graph)
    weights = roads._weights(weight)
    rules = TurnRules(roads, banned=banned, costs=costs, u_turn=u_turn)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        arrival = rules.arrival_of(state)

        def why_not(to: State) -> ArrayLike:
            return np.where(arrival.last == roads._nodes_of(to), "banned U-turn", "banned turn")

        for road in roads.leaving(state):
            turn = rules.turn_onto(road, arrival)
            to = with_numbers(road.to, last=rules.last_after(road))
            cost = road._read(weights) + turn.cost
            yield Move("drive", to, when=turn.is_allowed, cost=cost, refusal=why_not)

    # Few pairs of `last` and `node` are joined by a road, so only those states are built.
    return Model(
        axes={"last": rules.last_axis(), "node": roads},
        moves=moves,
        start={"last": None, "node": start},
        goal=goal_at(goal),
        reachable=True,
        seeds=rules.all_states(),
    )


def budget(
    graph: Any,
    limit: int,
    spend: str | None = None,
    weight: str | None = "weight",
    *,
    refill: Mapping[Hashable, float] | Iterable[Hashable] | Hashable = (),
    start: Hashable,
    goal: Hashable = None,
) -> Model:
    """Follow edges that spend a budget: a number of flights, or a battery.

    Parameters
    ----------
    graph
        A networkx graph, or a Network.
    limit
        The budget at the start, and the most that it can hold.
    spend
        The attribute that an edge spends, a whole number. One below 0 gives back. With None,
        each spends 1.
    weight
        The attribute that an edge costs. With None, each costs 1.
    refill
        The node or the nodes where the budget can be filled up. As a dict or a Series by node,
        with what that costs.
    start, goal
        Nodes.

    Returns
    -------
    Model
        With the axes left and node.

    Examples
    --------
    >>> flights = nx.DiGraph()
    >>> flights.add_weighted_edges_from([(0, 1, 4), (1, 2, 4), (0, 2, 9)])
    >>> [solve(models.budget(flights, limit, start=0, goal=2)).cost for limit in (1, 2)]
    [9, 8]
    """
    roads = as_network(graph)
    weights = roads._weights(weight)
    spent = roads._amounts(spend)
    stations = read_stations(roads, refill)

    def why_no_refill(to: State) -> ArrayLike:
        assert stations is not None
        is_station = stations.is_station[roads._nodes_of(to)]
        return np.where(is_station, "the budget is full", "no refill at this node")

    @trusted
    def moves(state: State) -> Iterator[Move]:
        for road in roads.leaving(state):
            # An edge that gives back cannot fill the budget past its limit.
            left = np.minimum(limit, state.left - road._read(spent))
            to = road.to.replace(left=left)
            yield Move("drive", to, cost=road._read(weights), refusal="too little budget left")
        if stations is not None:
            node = roads._nodes_of(state)
            can_refill = stations.is_station[node] & (state.left < limit)
            refilled = state.replace(left=limit)
            fee = stations.fees[node]
            yield Move("refill", refilled, when=can_refill, cost=fee, refusal=why_no_refill)

    return Model(
        axes={"left": limit + 1, "node": roads},
        moves=moves,
        start={"left": limit, "node": start},
        goal=goal_at(goal),
    )


def free_edges(
    graph: Any, limit: int, weight: str | None = "weight", *, start: Hashable, goal: Hashable = None
) -> Model:
    """Follow edges, of which up to `limit` cost nothing.

    Parameters
    ----------
    graph
        A networkx graph, or a Network.
    limit
        How many edges a route may take for free.
    weight
        The attribute that an edge costs. With None, each costs 1.
    start, goal
        Nodes.

    Returns
    -------
    Model
        With the axes used and node.

    Examples
    --------
    >>> roads = Network.from_edges([1, 2], [2, 3], weight=[4, 9])
    >>> solve(models.free_edges(roads, 1, start=1, goal=3)).moves
    ('pay', 'free')
    """
    roads = as_network(graph)
    weights = roads._weights(weight)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        for road in roads.leaving(state):
            yield Move("pay", road.to, cost=road._read(weights))
            if limit > 0:
                to = road.to.replace(used=state.used + 1)
                yield Move("free", to, cost=0, refusal="no free edge is left")

    return Model(
        axes={"used": limit + 1, "node": roads},
        moves=moves,
        start={"used": 0, "node": start},
        goal=goal_at(goal),
    )
