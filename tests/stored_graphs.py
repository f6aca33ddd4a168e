"""The graphs in fixtures/version-2: one of each kind that format version 1 cannot hold.

Commit 334d4e0 ran this file to write them, and to record what each graph held before it was stored.
"""

import json

import networkx as nx
from helpers import FIXTURES

from graphmodels import Model, Move, explore, export_graph, models, solve

FOLDER = FIXTURES / "version-2"


def reachable():
    """It has only the states that the start reaches, and an axis for a set of keys."""
    maze = models.keys_and_doors(["a.A.", ".#b.", "..B."], start=(0, 1), goal=(2, 3))
    return maze.compile(reachable=True)


def wide_keys():
    """Its axes span more than 64 bits, so a state's key takes two words."""

    def moves(state):
        yield Move("x", state.replace(x=state.x + 2**40), when=state.x < 2**42)
        yield Move("y", state.replace(y=state.y - 3), when=state.y > -6, cost=2)

    axes = {"x": 2**50, "y": range(-(2**40), 1)}
    model = Model(axes, moves, start={"x": 0, "y": 0}, goal={"x": 2**41, "y": -3})
    return model.compile(reachable=True)


def partial():
    """It has no end, and is grown only until its goal, so it has a frontier."""

    def successors(number):
        return [("add", number + 1, 1), ("double", 2 * number, 1.5)]

    return explore(1, successors, goal=10, until_goal=True)


def explored():
    """Its states are one of each type that the format holds."""
    states = [None, True, 2.5, "text", b"\x00\xff", (1, ("a",)), frozenset([3]), 2j, 2**70]

    def successors(state):
        # A jump costs the square of its length, so the best route visits every state.
        following = states[states.index(state) + 1 :]
        return [("on", other, length**2) for length, other in enumerate(following, start=1)]

    return explore(states[0], successors, goal=states[-1])


def town():
    """Return a network with coordinates, and with two roads from a to b."""
    roads = nx.MultiDiGraph()
    for x, name in enumerate("abcd"):
        roads.add_node(name, x=x, y=x % 2)
    roads.add_weighted_edges_from(
        [("a", "b", 4), ("a", "b", 3), ("b", "c", 0), ("b", "d", 1), ("d", "c", 1), ("c", "a", 9)]
    )
    return roads


def network():
    """It has an axis over a network, and a road for each edge."""
    return models.budget(town(), 3, start="a", goal="c").compile()


def turns():
    """It has an axis whose labels are nodes, and end with None."""
    return models.turns(town(), banned=[("a", "b", "c")], start="a", goal="c").compile()


GRAPHS = {make.__name__: make for make in (reachable, wide_keys, partial, explored, network, turns)}


def contents(graph):
    """Return all that a user can ask of a graph, as JSON holds it."""
    solution = solve(graph)
    found = {
        "axes": [[axis.name, axis.size] for axis in graph.axes],
        "partial": graph.partial,
        "states": [repr(graph.state(state_id)) for state_id in range(graph.n_states)],
        "starts": graph.starts.tolist(),
        "goals": graph.goals.tolist(),
        "cost": solution.cost,
        "distances": list(map(str, solution.proven_distances.ravel())),  # JSON has no inf.
    }
    for name, column in graph.edge_columns().items():
        found[name] = column.tolist()
    if any(axis.name == "node" for axis in graph.axes):
        found["route"] = repr((solution.nodes, solution.edges))
    return found


def record():
    FOLDER.mkdir()  # This fails if the files exist, for they must never be written again.
    rows = []
    for name, make in GRAPHS.items():
        export_graph(make(), FOLDER / f"{name}.npz")
        rows.append(f"{json.dumps(name)}: {json.dumps(contents(make()))}")
    (FOLDER / "contents.json").write_text("{" + ",\n".join(rows) + "}\n")


if __name__ == "__main__":
    record()
