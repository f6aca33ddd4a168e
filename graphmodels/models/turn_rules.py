"""The banned and priced turns of `models.turns`, in a form that is looked up for many at once.

A turn is u → v → w. Its *arrival* is the pair of nodes u → v, which parallel roads share. Each is
packed into one whole number, so that a binary search in a sorted array finds it:

- the key of an arrival is ``u * node_count + v``;
- the key of a turn is ``arrival * node_count + w``, where `arrival` is the position of the
  arrival's key among those of all roads. Three nodes in one key could overflow int64.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Set
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from graphmodels.arrays import Array, Mask, pair_keys, positions_in
from graphmodels.errors import ModelError
from graphmodels.modeling.axes import Names
from graphmodels.modeling.state import State, numbers_of
from graphmodels.models.network_arguments import numbers_of_nodes
from graphmodels.places.network import Network, Road
from graphmodels.places.node_tables import dict_of
from graphmodels.places.user_columns import is_data_frame, objects
from graphmodels.places.user_costs import as_costs

Turn = tuple[Hashable, Hashable, Hashable]

_NODES_IN_TURN = 3
#: The key of no turn.
_NO_TURN = -1


class TurnRule(NamedTuple):
    """What a turn costs on top of its road, and whether it may be made. Both may be arrays."""

    cost: Any
    is_allowed: Any


class Arrival(NamedTuple):
    """How some states came to their nodes."""

    #: The number of the node before, as the axis `last` holds it.
    last: Array
    #: The position of the arrival's key. Where there is no node before, it is past all keys.
    position: Array


class TurnRules:
    """The rules for the turns of one network, and the axis `last` that they need.

    `last` holds the node before only where a rule asks for it, and otherwise None. So a node with
    many roads and no rules stays one state.
    """

    def __init__(
        self,
        roads: Network,
        *,
        banned: Iterable[Turn],
        costs: Mapping[Turn, float] | None,
        u_turn: float | None,
    ) -> None:
        self._roads = roads
        self._node_count = len(roads._nodes)
        #: The number of None on the axis `last`.
        self._no_last = self._node_count

        road_keys = self._packed(roads._tails, roads._heads)
        self._arrival_keys, arrival_of_road = np.unique(road_keys, return_inverse=True)

        keys, turn_costs, is_allowed = self._rules_in_order(banned, costs)
        # Each array has one more entry, for a search that runs past all the others.
        self._turn_keys = np.append(keys, _NO_TURN)
        self._turn_costs = np.append(turn_costs, 0)
        self._turn_is_allowed = np.append(is_allowed, True)
        self._u_turn = _u_turn_rule(u_turn)

        #: For each arrival, whether `last` remembers it.
        self._is_remembered = self._arrivals_with_rules(u_turns_have_rule=u_turn != 0)
        is_road_remembered = self._is_remembered[arrival_of_road]
        self._last_after_road = np.where(is_road_remembered, roads._tails, self._no_last)

    def last_axis(self) -> Names:
        return Names([*self._roads._nodes.names, None])

    def all_states(self) -> dict[str, Array]:
        """Return the numbers of a state for each node alone, and for each remembered arrival."""
        tails, heads = self._unpacked(self._arrival_keys[self._is_remembered])
        lasts = np.append(np.full(self._node_count, self._no_last), tails)
        nodes = np.append(np.arange(self._node_count), heads)
        # Where the nodes are consecutive ints, the axis holds those, and need not begin at 0.
        first_number = self._roads._as_axis("node").numbers.start
        return {"last": lasts, "node": nodes + first_number}

    def arrival_of(self, state: State) -> Arrival:
        last = numbers_of(state)["last"]
        key = self._packed(last, self._roads._nodes_of(state))
        position = self._arrival_keys.searchsorted(key)
        return Arrival(last, np.where(last == self._no_last, len(self._arrival_keys), position))

    def turn_onto(self, road: Road, arrival: Arrival) -> TurnRule:
        """Return the rule for following a road after an arrival."""
        head = self._roads._heads[road._numbers]
        key = self._packed(arrival.position, head)
        # The search leaves out the extra last entry, since _NO_TURN would break the sorted order.
        entry = self._turn_keys[:-1].searchsorted(key)
        has_own_rule = self._turn_keys[entry] == key

        # A turn with no rule of its own is free, unless it is a U-turn.
        is_u_turn = arrival.last == head
        default_cost = np.where(is_u_turn, self._u_turn.cost, 0)
        is_allowed_by_default = ~is_u_turn | self._u_turn.is_allowed
        return TurnRule(
            cost=np.where(has_own_rule, self._turn_costs[entry], default_cost),
            is_allowed=np.where(has_own_rule, self._turn_is_allowed[entry], is_allowed_by_default),
        )

    def last_after(self, road: Road) -> Array:
        """Return the number that the axis `last` holds at the end of a road."""
        return self._last_after_road[road._numbers]

    def _packed(self, first: Any, node: Any) -> Any:
        """Return the key of an arrival if `first` is a node, or of a turn if it is an arrival."""
        return pair_keys(first, node, self._node_count)

    def _unpacked(self, keys: Array) -> tuple[Array, Array]:
        return np.divmod(keys, self._node_count)

    def _arrivals_with_rules(self, *, u_turns_have_rule: bool) -> Mask:
        """Say for each arrival whether it begins a turn that has a rule."""
        ruled_arrivals, _ = self._unpacked(self._turn_keys[:-1])
        has_rule = np.zeros(len(self._arrival_keys), bool)
        has_rule[ruled_arrivals] = True
        if u_turns_have_rule:
            tails, heads = self._unpacked(self._arrival_keys)
            has_way_back = self._positions_of(self._packed(heads, tails)) >= 0
            has_rule |= has_way_back
        return has_rule

    def _rules_in_order(
        self, banned: Iterable[Turn], costs: Mapping[Turn, float] | None
    ) -> tuple[Array, Array, Mask]:
        """Return the turns with a rule: their ascending keys, costs, and which are allowed."""
        if isinstance(banned, str) or is_data_frame(banned):
            raise ModelError(
                f"banned is a list of turns, as in [(u, v, w)], not one {type(banned).__name__}"
            )
        priced = {} if costs is None else dict_of(costs, "costs")
        # A cost of None bans its turn.
        rules = [*priced.items(), *((turn, None) for turn in banned)]
        turn_costs = as_costs(
            objects(_zero_if_banned(cost) for _, cost in rules),
            describe=lambda index: f"the turn {rules[index][0]} costs {rules[index][1]}",
        )
        is_allowed = np.array([cost is not None for _, cost in rules], bool)
        keys = self._keys_of([turn for turn, _ in rules])
        # The last rule for a turn counts, so a ban overrules a cost.
        different_keys, places_from_end = np.unique(keys[::-1], return_index=True)
        counting = len(keys) - 1 - places_from_end
        return different_keys, turn_costs[counting], is_allowed[counting]

    def _keys_of(self, turns: list[Any]) -> Array:
        """Return the keys of the user's turns. Raise unless each follows two roads."""
        triples = list(map(_nodes_of_turn, turns))
        numbers = numbers_of_nodes(self._roads, chain(*triples), what="a node of a turn")
        u, v, w = np.array(numbers, np.int64).reshape(-1, _NODES_IN_TURN).T
        arrivals = self._positions_of(self._packed(u, v))
        departures = self._positions_of(self._packed(v, w))
        leaves_roads = (arrivals < 0) | (departures < 0)
        if leaves_roads.any():
            turn = triples[leaves_roads.argmax()]
            raise ModelError(f"the turn {turn} does not follow two edges of the graph")
        keys: Array = self._packed(arrivals, w)
        return keys

    def _positions_of(self, keys: Array) -> Array:
        """Return the position of each key among those of the arrivals, or -1 if no road has it."""
        if not len(self._arrival_keys):
            return np.full(len(keys), -1)
        return positions_in(self._arrival_keys, keys)


def _nodes_of_turn(turn: Any) -> tuple[Any, ...]:
    is_ordered = np.iterable(turn) and not isinstance(turn, Set)
    nodes = tuple(turn) if is_ordered else ()
    if len(nodes) != _NODES_IN_TURN:
        raise ModelError(
            f"a turn is three nodes, as (u, v, w), not {turn!r}; one ban is written [(u, v, w)]"
        )
    return nodes


def _u_turn_rule(u_turn: float | None) -> TurnRule:
    given = objects([_zero_if_banned(u_turn)])
    [cost] = as_costs(given, describe=lambda index: f"u_turn is {u_turn!r}")
    return TurnRule(cost=cost, is_allowed=u_turn is not None)


def _zero_if_banned(cost: float | None) -> float:
    return 0 if cost is None else cost
