"""boj-1753: Shortest paths."""

from collections.abc import Iterator

from graphmodels import Case, Edges, Index, Layout, Model, Move, Number, Problem, Solution, State


def model(case: Case) -> Model:
    roads = case.network

    def moves(state: State) -> Iterator[Move]:
        for road in roads.leaving(state):
            yield Move("follow", road.to, cost=road["weight"])

    return Model({"node": roads}, moves, start={"node": case.source})


def distances(case: Case, solution: Solution) -> str:
    # An unreachable node is at "inf", which the judge writes in capitals.
    return "\n".join(f"{distance:.0f}".upper() for distance in solution.distances.tolist())


PROBLEM = Problem(
    "boj-1753",
    "Shortest paths",
    source="https://www.acmicpc.net/problem/1753",
    statement="Print the least cost from the source to each node in order, a line each, or INF.",
    layout=Layout(
        fields=[
            "nodes count",
            "source",
            Edges("nodes", "count", loops=False, weight=Number(1, 10)),
        ],
        numbers={"nodes": Number(1, 20_000), "count": Number(1, 300_000), "source": Index("nodes")},
    ),
    model=model,
    output=distances,
    no_route=None,
    time_limit=1,
)
