"""Many trips on a ready graph: costs, routes and matrices, held to networkx."""

import math
import multiprocessing
import pickle
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from helpers import random_model, shared
from scipy.sparse import csgraph

from graphmodels import (
    GraphModelsError,
    Model,
    ModelError,
    Move,
    Network,
    TooLargeError,
    cost_matrix,
    costs_between,
    explore,
    export_graph,
    load_graph,
    models,
    routes_between,
    solve,
)
from graphmodels.modeling.reachable_numbering import ReachableNumbering
from graphmodels.movingai import read_map, read_scenarios
from graphmodels.solving import hubs, neighbourhoods, trip_planning

pytestmark = pytest.mark.filterwarnings("ignore:the move .* exists in no state")

COSTS = {"whole": range(1, 30), "ties": [0, 1, 1, 2], "floats": [0.1, 0.7, math.pi], "unit": [1]}


def at(nodes):
    return [{"node": node} for node in nodes]


class Town:
    """Streets on a grid, some of them missing, one-way or doubled, with banned and priced turns."""

    def __init__(self, side, costs="whole", u_turn=0, seed=0):
        self.rng = rng = np.random.default_rng(seed)
        self.side = side
        self.streets = nx.MultiDiGraph()
        self.streets.add_nodes_from(range(side * side))
        for (row, col), (to_row, to_col) in nx.grid_2d_graph(side, side).to_directed().edges:
            for _ in range(rng.choice([0, 1, 2], p=[0.12, 0.83, 0.05])):
                weight = COSTS[costs][rng.integers(len(COSTS[costs]))]
                self.streets.add_edge(row * side + col, to_row * side + to_col, weight=weight)
        turns = [(u, v, w) for u, v in self.streets.edges() for w in self.streets[v]]
        self.banned = {turn for turn in turns if rng.random() < 0.03}
        self.prices = {turn: 2 for turn in turns if rng.random() < 0.03 and costs != "unit"}
        self.u_turn = u_turn
        self.graph = models.turns(
            self.streets, banned=self.banned, costs=self.prices, u_turn=u_turn, start=0
        ).compile()

    def turn_cost(self, last, node, to):
        if (last, node, to) in self.banned:
            return None
        return self.prices.get((last, node, to), self.u_turn if last == to else 0)

    @cache  # noqa: B019
    def literal_graph(self):
        """Return the graph of all (last, node), where a node alone stands for having arrived."""
        literal = nx.MultiDiGraph()
        for node in self.streets:
            for last in [None, *self.streets.pred[node]]:
                literal.add_edge((last, node), node, weight=0)
                for _, to, weight in self.streets.out_edges(node, data="weight"):
                    extra = self.turn_cost(last, node, to)
                    if extra is not None:
                        literal.add_edge((last, node), (node, to), weight=weight + extra)
        return literal

    def least_cost(self, start, goal):
        try:
            return nx.bidirectional_dijkstra(self.literal_graph(), (None, start), goal)[0]
        except nx.NetworkXNoPath:
            return math.inf

    def replayed_cost(self, route):
        nodes = [None, *route.nodes]
        turn_costs = map(self.turn_cost, nodes, nodes[1:], nodes[2:])
        return sum(turn_costs) + sum(self.streets.edges[edge]["weight"] for edge in route.edges)

    def trips(self, count, reach):
        """Return the nodes of trips whose ends are at most `reach` rows and columns apart."""
        starts = self.rng.integers(self.side, size=(count, 2))
        steps = self.rng.integers(-reach, reach + 1, size=(count, 2))
        goals = np.clip(starts + steps, 0, self.side - 1)
        return (starts @ [self.side, 1]).tolist(), (goals @ [self.side, 1]).tolist()

    def check(self, starts, goals, **options):
        expected = np.array(list(map(self.least_cost, starts, goals)), float)
        expected[expected > options.get("limit", math.inf) + 1e-9] = math.inf
        costs = costs_between(self.graph, at(starts), at(goals), **options)
        assert costs == pytest.approx(expected)
        routes = routes_between(self.graph, at(starts), at(goals), **options)
        for start, goal, route, cost in zip(starts, goals, routes, expected, strict=True):
            assert (route is None) == (cost == math.inf)
            if route is not None:
                assert (route.nodes[0], route.nodes[-1]) == (start, goal)
                assert route.cost == pytest.approx(cost)
                assert self.replayed_cost(route) == pytest.approx(cost)


@pytest.fixture
def calls(monkeypatch):
    """Count the uses of each fast path."""
    counts = Counter()

    def count(module, name):
        function = getattr(module, name)

        def counted(*arguments, **options):
            counts[name] += 1
            return function(*arguments, **options)

        monkeypatch.setattr(module, name, counted)

    count(neighbourhoods, "_part_of")
    count(hubs, "_search_corridor")
    return counts


@pytest.fixture
def small_graphs_take_fast_paths(monkeypatch):
    monkeypatch.setattr(trip_planning, "_FEWEST_STATES_TO_GUESS", 0)
    monkeypatch.setattr(neighbourhoods, "_LARGEST_SHARE_OF_A_SEARCH", 1)
    monkeypatch.setattr(neighbourhoods, "_LARGEST_SHARE_TO_CUT", 0.8)
    monkeypatch.setattr(hubs, "_FEWEST_SEARCHES", 3)
    monkeypatch.setattr(hubs, "_FEWEST_STATES", 0)
    monkeypatch.setattr(hubs, "_LEAST_DEPTH", 0)
    monkeypatch.setattr(hubs, "_LEAST_SHARE", 0)


# Towns with turn rules


@pytest.mark.usefixtures("small_graphs_take_fast_paths")
@pytest.mark.parametrize("u_turn", [0, None, 3])
@pytest.mark.parametrize("costs", COSTS)
def test_every_way_of_searching_finds_the_best_routes(costs, u_turn, calls):
    town = Town(14, costs, u_turn)
    near_starts, near_goals = town.trips(30, reach=1)
    far_starts, far_goals = town.trips(20, reach=14)
    town.check(near_starts + far_starts[:5], near_goals + far_goals[:5])
    town.check(far_starts, far_goals)
    assert calls["_part_of"]
    assert calls["_search_corridor"]

    town.check(far_starts, far_goals[:2] * 10)  # these are searched backwards
    town.check(far_starts[:2] * 10, far_goals)
    for limit in (0, 2, town.least_cost(far_starts[0], far_goals[0])):
        town.check(near_starts + far_starts[:5], near_goals + far_goals[:5], limit=limit)


def test_short_trips_search_only_their_neighbourhoods(monkeypatch, calls):
    cost = np.random.default_rng(0).integers(1, 10, (300, 300))
    graph = models.entry_costs(cost).compile()
    starts = np.random.default_rng(1).integers(graph.n_states - 1000, size=200)
    starts = starts[starts % 300 < 290]
    goals = starts + 2 * 300 + 2
    expected = [
        csgraph.dijkstra(graph._moves.matrix, indices=start, limit=4 * 9)[goal]
        for start, goal in zip(starts, goals, strict=True)
    ]

    searched = []
    real_dijkstra = csgraph.dijkstra

    def recording_dijkstra(matrix, **options):
        searched.append(real_dijkstra(matrix, **options))
        return searched[-1]

    monkeypatch.setattr(csgraph, "dijkstra", recording_dijkstra)
    assert costs_between(graph, starts, goals).tolist() == expected
    assert calls["_part_of"]
    # All the searches together do less than one full search, and few are on the whole graph.
    assert sum(np.isfinite(distances).sum() for distances in searched) < graph.n_states
    assert sum(distances.shape[-1] >= graph.n_states for distances in searched) < len(starts) / 5


def test_routes_on_a_real_map_have_the_published_lengths(calls):
    folder = shared("movingai")
    scenarios = read_scenarios(folder / "Berlin_0_256.map.scen")
    graph = models.octile(read_map(folder / "Berlin_0_256.map"), start=scenarios[0].start).compile()
    for batch in (scenarios[:100], scenarios[-300::3]):
        starts = [dict(zip(["row", "col"], trip.start, strict=True)) for trip in batch]
        goals = [dict(zip(["row", "col"], trip.goal, strict=True)) for trip in batch]
        for trip, route in zip(batch, routes_between(graph, starts, goals), strict=True):
            assert (route.cells[0], route.cells[-1]) == (trip.start, trip.goal)
            assert route.cost == pytest.approx(float(trip.length))
            assert sum(map(math.dist, route.cells, route.cells[1:])) == pytest.approx(route.cost)
    assert calls["_search_corridor"]


@pytest.mark.parametrize("names", [list("abcd"), [5, 6, 7, 8], [90, 10, 70, 30]])
def test_a_stored_town_needs_no_word_about_last(names, tmp_path):
    a, b, c, d = names
    town = nx.Graph([(a, b), (b, c), (b, d), (d, c)])
    model = models.turns(town, None, banned=[(a, b, c)], u_turn=None, start=d)
    [path] = export_graph(model, tmp_path / "town.npz")
    for graph in (model.compile(), load_graph(path), pickle.loads(pickle.dumps(model.compile()))):
        assert routes_between(graph, at([a]), at([c]))[0].nodes == (a, b, d, c)
        assert solve(graph.with_ends(start={"node": a}, goal={"node": c})).nodes == (a, b, d, c)
        assert cost_matrix(graph, at([a, c]), at([a, c])).tolist() == [[0, 3], [2, 0]]


def test_a_ban_overrules_a_cost_for_the_same_turn():
    street = nx.path_graph("abc")
    priced = models.turns(street, None, costs={tuple("abc"): 5, tuple("cba"): 1}, start="a")
    both = models.turns(street, None, ["abc", "abc"], costs={tuple("abc"): 5}, start="a")
    assert costs_between(priced, at("ac"), at("ca")).tolist() == [7, 3]
    assert costs_between(both, at("ac"), at("ca")).tolist() == [math.inf, 2]


# Other kinds of graph, and open ends


def least_by_networkx(digraph, sources, targets):
    lengths = nx.multi_source_dijkstra_path_length(digraph, set(sources))
    return min((lengths.get(target, math.inf) for target in targets), default=math.inf)


def ids_of(graph, end):
    return [id for id in range(graph.n_states) if end.items() <= graph.state(id).items()]


def check_all_pairs(graph, starts, goals, ids_of=ids_of):
    digraph = graph.to_networkx()
    sources = [ids_of(graph, start) for start in starts]
    targets = [ids_of(graph, goal) for goal in goals]
    expected = np.array(
        [[least_by_networkx(digraph, ids, to) for to in targets] for ids in sources]
    )
    assert cost_matrix(graph, starts, goals) == pytest.approx(expected)

    rows, cols = np.indices(expected.shape).reshape(2, -1)
    routes = routes_between(graph, [starts[row] for row in rows], [goals[col] for col in cols])
    for row, col, route in zip(rows, cols, routes, strict=True):
        assert (route is None) == (expected[row, col] == math.inf)
        if route is not None:
            assert route.path[0] in sources[row]
            assert route.path[-1] in targets[col]
            replayed = sum(digraph.edges[step]["weight"] for step in pairwise(route.path))
            assert [route.cost, replayed] == pytest.approx([expected[row, col]] * 2)


@pytest.mark.parametrize("fast_paths", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_open_ends_on_dense_and_reachable_graphs(seed, fast_paths, request):
    if fast_paths:
        request.getfixturevalue("small_graphs_take_fast_paths")
    dense = random_model(seed).compile(reachable=False)
    open_ends = [{axis.name: value} for axis in dense.axes for value in axis.values[:4]]
    ends = [*open_ends, {}, dense.state(0), dense.state(dense.n_states - 1)]
    check_all_pairs(dense, ends, ends)
    check_all_pairs(dense, ends, ends[:2])

    reachable = random_model(seed).compile(reachable=True)
    check_all_pairs(reachable, [reachable.state(id) for id in range(reachable.n_states)][:9], ends)


@pytest.mark.usefixtures("small_graphs_take_fast_paths")
def test_short_trips_between_cells_with_any_heading(calls):
    rng = np.random.default_rng(0)
    wall = rng.random((20, 20)) < 0.1
    wall[0, 0] = False
    graph = models.turn_costs(wall, turn=3).compile()
    digraph = graph.to_networkx()
    cells = rng.integers(19, size=(30, 2)).tolist()
    starts = [{"row": row, "col": col} for row, col in cells]
    goals = [{"row": row + 1, "col": col + 1} for row, col in cells]
    for start, goal, route in zip(starts, goals, routes_between(graph, starts, goals), strict=True):
        trip = graph.with_ends(start, goal)
        expected = least_by_networkx(digraph, trip.starts.tolist(), trip.goals.tolist())
        assert (route.cost if route else math.inf) == expected
        assert route is None or nx.path_weight(digraph, route.path.tolist(), "weight") == expected
    assert calls["_part_of"]


def test_an_explored_graph_takes_its_own_states():
    def successors(word):
        if len(word) < 4:
            yield "a", word + "a", 0
            yield "b", word + "b", 1.5
        yield "cut", word[:-1], 1

    graph = explore("", successors)
    words = ["", "ab", "bbba", "aaa"]
    check_all_pairs(graph, words, words, ids_of=lambda graph, word: [graph.id(word)])
    found, lacking = routes_between(graph, ["a", "a"], ["ab", "c"])
    assert (found.states, lacking) == (("a", "ab"), None)


def test_open_ends_cost_one_pass_over_the_states_in_all(monkeypatch):
    graph = Town(8).graph
    first = costs_between(graph, at([1, 2]), at([9, 20]))
    real_numbers = ReachableNumbering.numbers

    def numbers_of_few(numbering, ids):
        assert len(ids) < graph.n_states
        return real_numbers(numbering, ids)

    monkeypatch.setattr(ReachableNumbering, "numbers", numbers_of_few)
    assert costs_between(graph.with_ends(), at([2, 1]), at([20, 9])).tolist() == list(first[::-1])


def test_open_ends_on_axes_too_wide_for_one_key():
    def moves(state):
        yield Move("on", state.replace(a=state.a + 1, c=1 - state.c), when=state.a < 3)

    start = {"a": 0, "b": 0, "c": 0}
    graph = Model({"a": 2**40, "b": 2**40, "c": 2}, moves, start).compile(reachable=True)
    goals = [{"a": 2, "b": 0}, {"a": 2, "b": 1}, {"c": 1}]
    assert cost_matrix(graph, [start], goals).tolist() == [[2, math.inf, 1]]


# Limits, and what is refused


def test_a_limit_is_inclusive_and_allows_for_rounding():
    graph = models.entry_costs([[0, 0.1, 0.2]]).compile()
    assert costs_between(graph, [0], [2], limit=0.3) == pytest.approx([0.3])
    assert routes_between(graph, [0], [2], limit=0.2999) == [None]
    whole = models.entry_costs([[0, 2**50, 1]])
    assert cost_matrix(whole, [0], [0, 1, 2], limit=2**50).tolist() == [[0, 2**50, math.inf]]


def test_a_cost_too_large_to_be_exact_is_refused_unless_it_is_past_the_limit():
    roads = Network.from_edges([0, 1, 2], [1, 2, 3], weight=[2**52 + 1] * 3)
    graph = models.turns(roads, start=0).compile()
    for ask in (routes_between, cost_matrix):
        with pytest.raises(TooLargeError):
            ask(graph, at([0]), at([3]))
    assert routes_between(graph, at([0]), at([3]), limit=2**52 + 1) == [None]


def test_a_route_holds_plain_values_and_can_be_pickled():
    stay, go = routes_between(models.entry_costs([[0, 7]]), [0, 0], [0, 1])
    assert (stay.cost, stay.moves, stay.cells) == (0, (), ((0, 0),))
    assert type(go.cost) is int
    assert pickle.loads(pickle.dumps(go)).moves == ("right",)


def test_no_trips_give_empty_results():
    graph = models.entry_costs([[0, 7]]).compile()
    assert routes_between(graph, [], []) == []
    assert cost_matrix(graph, [0, 1], []).shape == (2, 0)
    assert cost_matrix(graph, [], [0]).shape == (0, 1)


@pytest.mark.parametrize("ask", [costs_between, routes_between, cost_matrix])
def test_bad_questions_are_refused(ask):
    graph = models.entry_costs([[1] * 50]).compile()
    for limit in (-1, math.nan, "5", [5]):
        with pytest.raises(GraphModelsError, match="limit is a cost of 0 or more"):
            ask(graph, [0], [1], limit=limit)
    with pytest.raises(GraphModelsError, match="executor is a concurrent"):
        ask(graph, [0], [1], executor=4)
    with pytest.raises(GraphModelsError, match="goals is a list"):
        ask(graph, [0], {"col": 1})
    with pytest.raises(ModelError, match="there is no state 50"):
        ask(graph, [0], [50])
    endless = explore(0, lambda n: [("up", n + 1, 1)], goal=3, until_goal=True)
    with pytest.raises(GraphModelsError, match="the graph is partial"):
        ask(endless, [0], [1])


def test_pairs_need_as_many_starts_as_goals():
    with pytest.raises(GraphModelsError, match="2 starts, but 1 goals"):
        routes_between(models.entry_costs([[0, 7]]), [0, 1], [1])


# Executors


def check_with(executor):
    town = Town(12, "floats", u_turn=None)
    starts, goals = town.trips(60, reach=12)
    town.check(starts, goals, executor=executor)
    town.check(starts, goals[:20] * 3, executor=executor, limit=6)
    matrix = cost_matrix(town.graph, at(starts), at(goals[:20]), executor=executor)
    assert np.array_equal(matrix, cost_matrix(town.graph, at(starts), at(goals[:20])))


class RecordingExecutor(ThreadPoolExecutor):
    def __init__(self):
        super().__init__(max_workers=2)
        self.pickled_tasks = []

    def submit(self, task):
        self.pickled_tasks.append(pickle.dumps(task))
        return super().submit(task)


def test_an_executor_gets_a_few_tasks_that_hold_no_model():
    with RecordingExecutor() as executor:
        check_with(executor)
    graph = models.entry_costs(np.ones((30, 30), int)).compile()
    ids = range(graph.n_states)
    with RecordingExecutor() as executor:
        assert costs_between(graph, ids, ids[::-1], executor=executor)[0] == 58
    assert len(executor.pickled_tasks) == 16
    assert not any(b"StateGraph" in task for task in executor.pickled_tasks)


@pytest.mark.slow
def test_a_process_pool_gives_the_same_trips():
    with ProcessPoolExecutor(2, mp_context=multiprocessing.get_context("spawn")) as executor:
        check_with(executor)


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_trips():
    from distributed import Client
    from test_classroom import local_cluster

    with local_cluster(n_workers=2, threads_per_worker=1) as cluster, Client(cluster) as client:
        check_with(client.get_executor(pure=False))
        check_with(client.get_executor())
