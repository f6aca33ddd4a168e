"""A graph from a .npz file answers as the compiled one did, or refuses."""

import copy
import json
import random

import networkx as nx
import numpy as np
import pytest

from graphmodels import (
    ORTHOGONAL,
    GraphModelsError,
    InputError,
    Model,
    Move,
    TooLargeError,
    costs_between,
    explore,
    export_graph,
    load_graph,
    models,
    solve,
    verify,
)


def members_of(graph, folder, **cut):
    [path] = export_graph(graph, folder / "graph.npz", **cut)
    with np.load(path) as archive:
        members = dict(archive)
    return members, json.loads(members.pop("graphmodels").tobytes())


def loaded(members, about, folder):
    text = np.frombuffer(json.dumps(about).encode(), np.uint8)
    np.savez(folder / "changed.npz", **members, graphmodels=text)
    return load_graph(folder / "changed.npz")


def without_parallel_moves(graph, folder):
    """The graph, from a file that keeps the matrix alone."""
    members, about = members_of(graph, folder)
    del about["parallel"]
    return loaded({n: a for n, a in members.items() if "parallel" not in n}, about, folder)


def random_model(seed):
    rng = np.random.default_rng(seed)
    steps = rng.integers(1, 3, (3, 8))
    costs = rng.integers(0, 3, (3, 8)) * [1, 0.1][seed % 2]

    def moves(state):
        for name, step, cost in zip("abc", steps, costs, strict=True):
            yield Move(name, state.replace(n=state.n + step[state.n]), cost=cost[state.n])

    return Model({"n": 8}, moves, {"n": 0}, [{"n": 6}, {"n": 7}], reachable=seed % 4 > 1)


@pytest.mark.parametrize("seed", range(16))
def test_tie_breaks_are_the_same_after_a_file_or_refused(seed, tmp_path):
    graph = random_model(seed).compile()
    whole = loaded(*members_of(graph, tmp_path), tmp_path)
    best = loaded(*members_of(graph, tmp_path, only="best"), tmp_path)
    lacking = without_parallel_moves(graph, tmp_path)
    lacking_again = loaded(*members_of(lacking, tmp_path), tmp_path)
    assert solve(whole).moves == solve(graph).moves
    assert solve(whole).count_routes() == solve(graph).count_routes()
    for tie_break in ("moves", lambda state, to: to.n, dict.fromkeys("abc", 2)):
        expected = solve(graph, tie_break=tie_break).tie_cost
        assert solve(lacking, tie_break=tie_break).tie_cost == expected
    for tie_break in ({"a": 1}, {"a": 3, "b": 2, "c": 1}, {"c": 5, "b": 0.5}):
        expected = solve(graph, tie_break=tie_break).tie_cost
        assert solve(whole, tie_break=tie_break).tie_cost == expected
        assert solve(best, tie_break=tie_break).tie_cost == expected
        for other in (lacking, lacking_again):
            try:
                assert solve(other, tie_break=tie_break).tie_cost == expected
            except GraphModelsError as error:
                assert "export the graph again" in str(error)


def test_a_lost_parallel_move_is_refused_only_where_it_could_matter(tmp_path):
    def moves(state):
        yield Move("walk", state.replace(n=state.n + 1))
        yield Move("ride", state.replace(n=state.n + 1))

    graph = Model({"n": 3}, moves, {"n": 0}, {"n": 2}).compile()
    members, about = members_of(graph, tmp_path)
    assert members["graphmodels_version"] == 1
    assert solve(loaded(members, about, tmp_path), tie_break={"walk": 1}).moves == ("ride", "ride")
    lacking = without_parallel_moves(graph, tmp_path)
    assert solve(lacking, tie_break={"walk": 1, "ride": 2}).tie_cost == 2
    with pytest.raises(GraphModelsError, match="only one of any parallel moves"):
        solve(lacking.with_ends(goal={"n": 1}), tie_break={"walk": 1})


def town():
    graph = nx.MultiGraph()
    graph.add_weighted_edges_from([("a", "b", 1), ("a", "b", 1), ("b", "c", 2), ("c", "a", 9)])
    for place, node in enumerate(graph):
        graph.nodes[node].update(x=place, y=place**2)
    return graph


def test_a_tie_break_by_attribute_says_that_files_keep_none(tmp_path):
    members, about = members_of(models.turns(town(), start="a", goal="c"), tmp_path)
    with pytest.raises(GraphModelsError, match="file keeps none"):
        solve(loaded(members, about, tmp_path), tie_break="weight")


def test_too_few_edge_keys_are_refused(tmp_path):
    members, about = members_of(models.turns(town(), start="a", goal="c"), tmp_path)
    about["axes"][1]["keys"].pop()
    with pytest.raises(InputError, match="keys must have one entry for each edge"):
        loaded(members, about, tmp_path)


def odd_states(state):
    if len(state) < 3:
        yield "x", (*state, frozenset([b"k", 1j])), 1
        yield "y", (*state, ORTHOGONAL[0]), 0.5


GRAPHS = {
    "dense": lambda: models.turn_costs(np.zeros((2, 2)), 1),
    "keys": lambda: models.keys_and_doors(["a.A."], start=(0, 1)).compile(reachable=True),
    "explored": lambda: explore((), odd_states, lambda state: len(state) == 1, until_goal=True),
    "network": lambda: models.free_edges(town(), 1, start="a", goal="c"),
    "turns": lambda: models.turns(town(), u_turn=None, start="a", goal="c"),
}
ARRAY_FAULTS = [
    lambda array: array.ravel()[:-1],
    lambda array: array[..., :0] if array.ndim else array,
    lambda array: array[None],
    lambda array: array.T[::-1] if array.ndim else array,
    lambda array: array.astype(str),
    lambda array: array.astype(np.int64) + 1,
    lambda array: array.astype(np.int64) - 2,
    lambda array: array.astype(np.int64) + 2**32,
    lambda array: array.astype(np.int64) * 0,
    lambda array: array.astype(float) * np.nan,
]
JSON_FAULTS = [
    None,
    True,
    -1,
    0,
    99,
    10**30,
    0.5,
    float("nan"),
    "a",
    [],
    [[]],
    [0, 0],
    {},
    {"a": 1},
]


def paths_in(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths_in(value[key], (*path, key))


def corruptions(members, about, rng, faults_each):
    for name, array in members.items():
        yield {other: a for other, a in members.items() if other != name}, about
        for fault in ARRAY_FAULTS if array.dtype.kind != "S" else ARRAY_FAULTS[:5]:
            yield members | {name: fault(array)}, about
    for *path, last in paths_in(about):
        for fault in [..., *rng.sample(JSON_FAULTS, faults_each)]:
            changed = parent = copy.deepcopy(about)
            for key in path:
                parent = parent[key]
            if fault is ...:
                del parent[last]
            else:
                parent[last] = fault
            yield members, changed


def use(graph, folder):
    """Ask all kinds of questions. A changed graph may refuse some, but in our own words."""
    questions = [
        lambda: verify(solve(graph)),
        lambda: solve(graph).states,
        lambda: solve(graph).nodes,
        lambda: solve(graph, tie_break=dict.fromkeys(graph._move_names[:1], 1)).edges,
        lambda: solve(graph).state_columns(),
        lambda: graph.moves_from(graph.state(graph.n_states - 1)),
        lambda: costs_between(graph, [graph.state(0)], [graph.state(graph.n_states - 1)]),
        lambda: export_graph(graph, folder / "again.csv"),
        lambda: load_graph(*export_graph(graph, folder / "again.npz")),
    ]
    for question in questions:
        try:
            question()
        except InputError:
            raise
        except GraphModelsError:
            continue


@pytest.mark.filterwarnings("ignore:the goal last=None")
@pytest.mark.parametrize("name", GRAPHS)
def test_a_malformed_member_is_refused_at_loading(name, tmp_path, faults_each=1):
    members, about = members_of(GRAPHS[name](), tmp_path)
    outcomes = set()
    for changed in corruptions(members, about, random.Random(name), faults_each):
        try:
            graph = loaded(*changed, tmp_path)
        except (InputError, TooLargeError):
            outcomes.add("refused")
        else:
            outcomes.add("used")
            use(graph, tmp_path)
    assert outcomes == {"refused", "used"}
