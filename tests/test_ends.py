"""The ends of questions on a ready graph: open axes, and numbers that could be nodes."""

import itertools
import math
import warnings
from typing import NamedTuple

import networkx as nx
import numpy as np
import pytest
from helpers import run

from graphmodels import (
    GraphModelsError,
    Model,
    ModelError,
    Move,
    Network,
    TooLargeError,
    compare_route,
    costs_between,
    explore,
    export_graph,
    load_graph,
    models,
    solve,
)

# A warning that a test does not expect fails it.
pytestmark = pytest.mark.filterwarnings("error")


def at(nodes):
    """Return an end for each node, with every other axis left open."""
    return [{"node": node} for node in nodes]


def cost_or_inf(solution):
    return solution.cost if solution.found else math.inf


def saved_and_loaded(graph, folder):
    [path] = export_graph(graph, folder / "graph.npz")
    return load_graph(path)


# Ends with open axes


class TurnRules(NamedTuple):
    """The rules of a town. The turn (u, v, w) comes from u to v, and goes on to w."""

    banned: list
    costs: dict
    #: What any other turn costs if it goes straight back. None bans those.
    u_turn: int | None

    def cost_of(self, last, node, to):
        """Return what a turn costs, which is inf if it is not allowed."""
        turn = (last, node, to)
        if turn in self.banned:
            return math.inf
        if turn in self.costs:
            return self.costs[turn]
        if to != last:
            return 0
        return math.inf if self.u_turn is None else self.u_turn


def random_town(seed):
    """Return 13 random roads among 7 nodes, and the rules for turns.

    Twelve seeds give every mix of the kind of graph, the kind of node and the rule for U-turns.
    """
    rng = np.random.default_rng(seed)
    town = nx.Graph() if seed % 2 == 0 else nx.MultiDiGraph()
    nodes_are_text = seed % 4 < 2
    nodes = [f"n{i}" if nodes_are_text else 7 * i for i in range(7)]
    town.add_nodes_from(nodes)
    for tail, head, weight in rng.integers([7, 7, 5], size=(13, 3)).tolist():
        town.add_edge(nodes[tail], nodes[head], weight=weight)

    turns = [(u, v, w) for u in town for v in town[u] for w in town[v]]
    banned = [turn for turn in turns if rng.random() < 0.3]
    costs = {turn: 3 for turn in turns if rng.random() < 0.2}
    return town, TurnRules(banned, costs, u_turn=[0, 5, None][seed % 3])


def cheapest_walks(town, rules, start):
    """Return the least cost from `start` to each node, without a state graph.

    Walks are extended by one road until none gets cheaper.
    """
    best = {(None, start): 0}  # The key is the last two nodes of a walk.
    before = None
    while best != before:
        before = dict(best)
        for (last, node), spent in before.items():
            for _, to, weight in town.edges(node, data="weight"):
                offered = spent + weight + rules.cost_of(last, node, to)
                if offered < best.get((node, to), math.inf):
                    best[node, to] = offered

    least = dict.fromkeys(town, math.inf)
    for (_, node), cost in best.items():
        least[node] = min(least[node], cost)
    return least


@pytest.mark.parametrize("seed", range(12))
def test_trips_with_turns_need_only_their_nodes(seed, tmp_path):
    town, rules = random_town(seed)
    nodes = list(town)
    first, second, third = nodes[:3]
    least = {start: cheapest_walks(town, rules, start) for start in nodes}
    trips = list(itertools.product(nodes, nodes))
    starts, goals = zip(*trips, strict=True)

    model = models.turns(
        town, banned=rules.banned, costs=rules.costs, u_turn=rules.u_turn, start=first
    )
    stored = saved_and_loaded(model, tmp_path)
    for graph in (model, model.compile(reachable=False), stored):
        of_all_trips = costs_between(graph, at(starts), at(goals))
        assert of_all_trips.tolist() == [least[start][goal] for start, goal in trips]
        to_first = costs_between(graph, at(nodes), at([first] * len(nodes)))
        assert to_first.tolist() == [least[start][first] for start in nodes]

    trip = solve(stored.with_ends(start={"node": second}, goal={"node": third}))
    assert cost_or_inf(trip) == least[second][third]


def test_a_goal_with_no_road_behind_it_gets_a_warning():
    street = nx.path_graph("abc")
    graph = models.turns(street, weight=None, u_turn=None, start="a").compile()
    # A trip can begin in this state, but none can arrive in it.
    fresh_at_c = {"last": None, "node": "c"}
    advice = r"write \{'node': 'c'\} for any arrival"
    for goal in (fresh_at_c, graph.id(fresh_at_c)):
        with pytest.warns(UserWarning, match=advice):
            costs_between(graph, at("a"), [goal])
    for goal in (fresh_at_c, [fresh_at_c]):
        with pytest.warns(UserWarning, match=advice):
            graph.with_ends(goal=goal)

    # There is no warning where it is a start, or where no rule needs the last node.
    assert costs_between(graph, [fresh_at_c], [{"last": "b", "node": "a"}]).tolist() == [2]
    no_rules = models.turns(street, weight=None, start="a")
    assert costs_between(no_rules, at("a"), [fresh_at_c]).tolist() == [2]


def test_open_axes_give_the_least_over_their_states():
    wall = np.random.default_rng(1).random((4, 5)) < 0.3
    wall[0, 0] = False
    graph = models.turn_costs(wall, turn=3).compile()
    ends = [{"row": 0, "col": 0}, {"row": 3}, {"heading": "up", "col": 4}, graph.state(27)]
    for start, goal in itertools.product(ends, ends):
        expected = cost_or_inf(solve(graph.with_ends(start, goal), "networkx"))
        assert costs_between(graph, [start], [goal]).tolist() == [expected]


def test_an_open_start_needs_all_its_states():
    model = models.budget(nx.path_graph(4), limit=2, spend=None, weight=None, start=0)
    graph = model.compile(reachable=True)
    start = {"node": 0, "left": 2}
    assert costs_between(graph, [start] * 3, at([0, 2, 3])).tolist() == [0, 2, math.inf]
    # Node 1 is never reached with the whole budget left, so the graph lacks that state.
    with pytest.raises(ModelError, match="lacks states with node=1"):
        costs_between(graph, at([1]), at([3]))
    with pytest.raises(ModelError, match="unknown axis 'nod'"):
        costs_between(graph, [start], [{"nod": 3}])
    with pytest.raises(GraphModelsError, match="starts is a list"):
        costs_between(graph, start, at([3]))


def test_a_total_between_open_ends_is_exact_or_refused():
    weight = 2**52 + 1  # float64 holds this exactly, but not three times this.
    roads = Network.from_edges([0, 1, 2], [1, 2, 3], weight=[weight] * 3)
    graph = models.budget(roads, limit=3, start=0).compile()
    assert costs_between(graph, at([0]), at([1])).tolist() == [weight]
    with pytest.raises(TooLargeError):
        costs_between(graph, at([0]), at([3]))


# Numbers that could be ids or nodes


def path_of(nodes):
    """Return the graph of a path through the nodes. A state's id is its position in `nodes`."""
    roads = Network(nx.path_graph(nodes))

    def moves(state):
        return [Move("go", road.to) for road in roads.leaving(state)]

    return Model({"node": roads}, moves, start={"node": nodes[0]}).compile()


def test_an_id_that_could_be_a_node_gets_a_warning(tmp_path):
    graph = path_of([1, 2, 4, 3])
    advice = r'1 is read as the id of the state node=2.*\{"node": 1\}'
    with pytest.warns(UserWarning, match=advice) as caught:
        assert costs_between(graph, [1], [3]).tolist() == [1]
    assert [warning.filename for warning in caught] == [__file__]
    assert costs_between(graph, at([1]), at([3])).tolist() == [3]

    def export_around(id):
        export_graph(graph, tmp_path / "near.dot", around=id)

    for takes_a_state in (graph.moves_from, graph.moves_into, graph.id, export_around):
        with pytest.warns(UserWarning, match=advice):
            takes_a_state(np.int64(1))
        takes_a_state(0)  # No node is called 0, so this is clear.
    assert graph.state(1) == {"node": 2}


def test_the_command_warns_of_such_an_id_too(tmp_path):
    [path] = export_graph(path_of([1, 2, 4, 3]), tmp_path / "path.npz")
    with warnings.catch_warnings(action="always"):
        assert "or node=1 in a command" in run("inspect", path, "--state", 1).stderr
    assert not run("inspect", path, "--state", "node=2").stderr


def test_ids_that_equal_their_nodes_get_no_warning():
    assert costs_between(path_of([0, 1, 3, 2]), [0], [2]).tolist() == [3]


@pytest.mark.parametrize("nodes", [[70, 80], ["a", "b"], [(0, 0), (0, 1)]])
def test_a_node_that_is_no_id_is_refused_with_advice(nodes):
    start, goal = nodes
    with pytest.raises(ModelError, match=r'to name the node, write \{"node": '):
        costs_between(path_of(nodes), [start], [goal])


def from_a_to_b(state):
    if state == "a":
        yield "next", "b", 1


@pytest.mark.parametrize("goal", [1, 5])
def test_a_number_that_is_an_unreached_goal_is_no_id(goal, tmp_path):
    explored = explore("a", from_a_to_b, goal)
    for graph in (explored, saved_and_loaded(explored, tmp_path)):
        assert costs_between(graph, ["a"], [goal]).tolist() == [math.inf]
        assert "short of a goal" not in str(compare_route(graph, ["a", goal]))
        with pytest.raises(ModelError, match=f"lacks {goal}: its starts did not reach that$"):
            graph.moves_from(goal)


def test_where_no_explored_state_is_a_number_a_number_may_be_an_id():
    graph = explore("a", from_a_to_b)
    # If all the ends are numbers, each must be an id.
    assert costs_between(graph, [0], [1]).tolist() == [1]
    with pytest.raises(ModelError, match="ids run from 0 to 1"):
        costs_between(graph, [0], [5])

    # Beside an end that is a state, 5 is a state that was not reached, and 1 is unclear.
    assert costs_between(graph, ["a"], [5]).tolist() == [math.inf]
    with pytest.warns(UserWarning, match="1 is read as the id of the state 'b'"):
        costs_between(graph, ["a"], [1])
