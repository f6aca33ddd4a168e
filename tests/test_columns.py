"""States and edges as the columns of a data frame."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import edges_of, random_model
from sights import doubling, roads

from graphmodels import Model, Move, explore, solve


def data_frames(solution):
    """Return the data frame of the states, and that of the edges."""
    return pd.DataFrame(solution.state_columns()), pd.DataFrame(solution.edge_columns())


def distances_by_networkx(states, edges):
    """Return each state's distance, found from the data frames alone."""
    digraph = nx.from_pandas_edgelist(edges, edge_attr="weight", create_using=nx.DiGraph)
    digraph.add_nodes_from(states.id)
    starts = set(states.id[states.start])
    lengths = nx.multi_source_dijkstra_path_length(digraph, starts)
    return np.array([lengths.get(id, np.inf) for id in states.id])


@pytest.mark.parametrize("reachable", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_the_columns_hold_the_graph(seed, reachable):
    graph = random_model(seed).compile(reachable=reachable)
    states, edges = data_frames(solve(graph))

    assert states[["a", "b"]].to_dict("records") == [graph.state(id) for id in states.id]
    assert states.id[states.start].tolist() == graph.starts.tolist()
    assert states.id[states.goal].tolist() == graph.goals.tolist()
    assert edges.set_index(["source", "target"]).weight.to_dict() == edges_of(graph)
    assert edges.move.tolist() == [edge.move for id in states.id for edge in graph.moves_from(id)]


@pytest.mark.parametrize("reachable", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_the_columns_hold_the_solution(seed, reachable):
    solution = solve(random_model(seed).compile(reachable=reachable))
    states, edges = data_frames(solution)

    route = states.query("step >= 0").sort_values("step")
    assert route.id.tolist() == solution.path.tolist()

    distances = distances_by_networkx(states, edges)
    assert np.allclose(states.distance, distances)

    offered = distances[edges.source] + edges.weight.to_numpy()
    is_tight = np.isfinite(offered) & np.isclose(offered, distances[edges.target])
    assert edges.tight.tolist() == is_tight.tolist()

    if solution.found:
        cost_through_edge = offered + solution.to_goal.ravel()[edges.target]
        is_on_best = np.isclose(cost_through_edge, solution.cost)
        assert edges.on_best_route.tolist() == is_on_best.tolist()
    else:
        assert edges.on_best_route.tolist() == [False] * len(edges)


def test_the_nodes_of_a_network_stay_the_users_own():
    states = pd.DataFrame(roads(coordinates=False).graph.state_columns())
    assert list(states) == ["id", "used", "node", "start", "goal"]
    assert states.node.tolist()[:5] == ["a", "b", "c", "d", "$x$ <b>"]


def test_explored_states_and_whole_costs_stay_the_users_own():
    def successors(pair):
        if pair == (0, 0):
            yield "on", (1, 0), 1

    graph = explore((0, 0), successors)
    assert pd.DataFrame(graph.state_columns()).state.tolist() == [(0, 0), (1, 0)]
    assert graph.edge_columns()["weight"].dtype == np.int64


def test_a_partial_graph_gives_only_what_is_proven():
    states, edges = data_frames(solve(doubling()))
    far_states = states[states.state > 1000]
    assert far_states.distance.isna().all()
    assert not far_states.expanded.any()
    assert not edges.tight[edges.move == "leap"].any()


@pytest.mark.filterwarnings("ignore:the move .* exists in no state")
def test_a_graph_with_no_edges_has_empty_columns_that_may_be_written_to():
    def moves(state):
        return [Move("never", state, when=state.n < 0)]

    solution = solve(Model({"n": 2}, moves, start={"n": 0}).compile())
    assert pd.DataFrame(solution.edge_columns()).shape == (0, 6)
    assert all(column.flags.writeable for column in solution.state_columns().values())
