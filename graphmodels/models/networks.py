"""Ready models on networks: any networkx graph, or a Network."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Set
from typing import Any

import numpy as np

from graphmodels.arrays import Array, positions_in
from graphmodels.errors import ModelError, unknown
from graphmodels.modeling.axes import Names
from graphmodels.modeling.model import Model
from graphmodels.modeling.move import Move
from graphmodels.modeling.state import State, numbers_of, placed
from graphmodels.modeling.trust import trusted
from graphmodels.places.costs import as_costs
from graphmodels.places.network import Network
from graphmodels.places.node_names import checked_nodes
from graphmodels.places.node_tables import dict_of
from graphmodels.places.user_columns import has_index, objects

Turn = tuple[Hashable, Hashable, Hashable]
_NODES_IN_TURN = 3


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
    roads = _network(graph)
    weights, size = roads._weights(weight), len(roads._nodes)
    pairs, pair_of = np.unique(roads._tails * size + roads._heads, return_inverse=True)
    keys, extras, bans = _rules(roads, pairs, banned, costs)
    [u_turn_cost] = as_costs(
        objects([0 if u_turn is None else u_turn]), lambda _: f"u_turn is {u_turn!r}"
    )
    # The node before is remembered only where a rule asks, so a hub without rules stays one state.
    matters = np.isin(np.arange(len(pairs)), keys // size)
    if u_turn != 0:
        matters |= np.isin(pairs % size * size + pairs // size, pairs)
    remembered = np.where(matters[pair_of], roads._tails, size)
    offset = roads._as_axis("node").numbers.start

    @trusted
    def moves(state: State) -> Iterator[Move]:
        last, node = numbers_of(state)["last"], numbers_of(state)["node"] - offset
        arrival = np.where(last < size, pairs.searchsorted(last * size + node), len(pairs))
        for road in roads.leaving(state):
            onto = roads._heads[road.numbers]
            rule = keys[:-1].searchsorted(key := arrival * size + onto)
            ruled, back = keys[rule] == key, last == onto
            extra = np.where(ruled, extras[rule], back * u_turn_cost)
            allowed = np.where(ruled, ~bans[rule], ~back | (u_turn is not None))
            to = placed(road.to, last=remembered[road.numbers])
            yield Move("drive", to, when=allowed, cost=road._of(weights) + extra)

    seeds = {
        "last": np.append(np.full(size, size), pairs[matters] // size),
        "node": np.append(np.arange(size), pairs[matters] % size) + offset,
    }
    axes: dict[str, Any] = {"last": Names([*roads._nodes.names, None]), "node": roads}
    return Model(
        axes, moves, {"last": None, "node": start}, _goal(goal), reachable=True, seeds=seeds
    )


def _rules(
    roads: Network, pairs: Array, banned: Iterable[Turn], costs: Mapping[Turn, float] | None
) -> tuple[Array, Array, Array]:
    """The ascending keys of the turns that have a rule, their costs, and which are banned.

    Each array ends with an entry that matches no turn, for searches that run past the others.
    """
    if isinstance(banned, str) or hasattr(banned, "columns"):
        raise ModelError(
            f"banned is a list of turns, as in [(u, v, w)], not one {type(banned).__name__}"
        )
    priced = {} if costs is None else dict_of(costs, "costs")
    listed = list(priced)
    prices = as_costs(
        objects(0 if price is None else price for price in priced.values()),
        lambda place: f"the turn {listed[place]} costs {priced[listed[place]]}",
    )
    rules = {
        _key(roads, pairs, turn): (price, priced[turn] is None)
        for turn, price in zip(listed, prices.tolist(), strict=True)
    }
    rules |= {_key(roads, pairs, turn): (0, True) for turn in banned}
    keys = sorted(rules)
    extras = [rules[key][0] for key in keys]
    bans = [rules[key][1] for key in keys]
    return np.array([*keys, -1]), np.array([*extras, 0]), np.array([*bans, False])


def _key(roads: Network, pairs: Array, turn: Any) -> int:
    """The rank of a turn's first two nodes among `pairs`, and then its third node."""
    is_ordered = np.iterable(turn) and not isinstance(turn, Set)
    nodes = tuple(turn) if is_ordered else ()
    if len(nodes) != _NODES_IN_TURN:
        raise ModelError(
            f"a turn is three nodes, as (u, v, w), not {turn!r}; one ban is written [(u, v, w)]"
        )
    u, v, w = _numbers(roads, nodes, "a node of a turn")
    wanted = np.array([u, v]) * len(roads._nodes) + [v, w]
    found = positions_in(pairs, wanted) if len(pairs) else np.array([-1])
    if (found < 0).any():
        raise ModelError(f"the turn {nodes} does not follow two edges of the graph")
    return int(found[0]) * len(roads._nodes) + w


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
    roads = _network(graph)
    weights, spent = roads._weights(weight), roads._amounts(spend)
    fees = _fees(roads, refill)
    stations = _numbers(roads, fees, "a node of refill")
    station_prices = _prices(fees)
    open_at = np.zeros(len(roads._nodes), bool)
    open_at[stations] = True
    prices = np.zeros(len(roads._nodes), station_prices.dtype)
    prices[stations] = station_prices
    offset = roads._as_axis("node").numbers.start

    @trusted
    def moves(state: State) -> Iterator[Move]:
        for road in roads.leaving(state):
            left = np.minimum(limit, state.left - road._of(spent))
            yield Move("drive", road.to.replace(left=left), cost=road._of(weights))
        if fees:
            node = numbers_of(state)["node"] - offset
            low = open_at[node] & (state.left < limit)
            yield Move("refill", state.replace(left=limit), when=low, cost=prices[node])

    return Model(
        {"left": limit + 1, "node": roads}, moves, {"left": limit, "node": start}, _goal(goal)
    )


def _fees(roads: Network, refill: Any) -> dict[Any, Any]:
    """What a refill costs, by node."""
    if isinstance(refill, Mapping) or (has_index(refill) and not _lists_nodes(roads, refill)):
        return dict_of(refill, "refill")
    if hasattr(refill, "columns"):
        raise ModelError('refill takes one column of a data frame, as in frame["fee"]')
    if not _is_collection(refill):
        return {refill: 0}
    nodes = checked_nodes(refill, lambda place: "a node of refill")
    # A tuple, such as a cell of a lattice, may be one node.
    if nodes and refill in roads._nodes and not all(node in roads._nodes for node in nodes):
        return {refill: 0}
    if any(isinstance(node, bool) and _is_number_node(roads, node) for node in nodes):
        raise ModelError("refill takes the nodes themselves, not a mask of True and False")
    return dict.fromkeys(nodes, 0)


def _is_number_node(roads: Network, value: bool) -> bool:
    """Whether True or False would be taken for the node 1 or 0."""
    return value in roads._nodes and not isinstance(roads._nodes[roads._nodes.index(value)], bool)


def _lists_nodes(roads: Network, column: Any) -> bool:
    """Whether the values of a Series are nodes, and not the fees of the nodes in its index."""
    values = column.tolist()
    if not values or not all(value in roads._nodes for value in values):
        return False
    could_be_fees = all(isinstance(value, int | float) for value in values)
    labels = column.index.tolist()
    only_counts_rows = labels == list(range(len(labels))) and not any(
        label in roads._nodes for label in labels
    )
    if could_be_fees and not only_counts_rows:
        raise ModelError(
            "refill: this Series could list nodes, or give fees for the nodes in its index: "
            "pass its .tolist() for nodes, or its .to_dict() for fees"
        )
    return True


def _prices(fees: dict[Any, Any]) -> Array:
    stations = list(fees)
    if any(isinstance(fee, bool | np.bool_) for fee in fees.values()):
        raise ModelError(
            "refill gives fees, not True and False: list only the nodes where one can refill"
        )
    return as_costs(
        objects(fees.values()),
        lambda place: f"the refill at {stations[place]!r} costs {fees[stations[place]]}",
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
    roads = _network(graph)
    weights = roads._weights(weight)

    @trusted
    def moves(state: State) -> Iterator[Move]:
        for road in roads.leaving(state):
            yield Move("pay", road.to, cost=road._of(weights))
            if limit:
                yield Move("free", road.to.replace(used=state.used + 1), cost=0)

    return Model({"used": limit + 1, "node": roads}, moves, {"used": 0, "node": start}, _goal(goal))


def _network(graph: Any) -> Network:
    return graph if isinstance(graph, Network) else Network(graph)


def _is_collection(value: object) -> bool:
    """Text is one value, although Python can loop over its letters."""
    return np.iterable(value) and not isinstance(value, str | bytes)


def _numbers(roads: Network, given: Iterable[Hashable], what: str) -> list[int]:
    nodes = checked_nodes(given, lambda place: what)
    for node in nodes:
        if node not in roads._nodes:
            raise ModelError(unknown("node", node, roads._nodes))
    return [roads._nodes.index(node) for node in nodes]


def _goal(node: Hashable) -> Any:
    return () if node is None else {"node": node}
