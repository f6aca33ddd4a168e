"""boj-11779: Cheapest bus route 2."""

from collections.abc import Iterator

from graphmodels import Case, Edges, Index, Layout, Model, Move, Number, Problem, Solution, State


def model(case: Case) -> Model:
    roads = case.network

    def moves(state: State) -> Iterator[Move]:
        for road in roads.leaving(state):
            yield Move("ride", road.to, cost=road["weight"])

    return Model({"node": roads}, moves, {"node": case.start}, {"node": case.goal})


def output(case: Case, solution: Solution) -> str:
    return f"{solution.cost}\n{len(solution.nodes)}\n{' '.join(map(str, solution.nodes))}"


def route(case: Case, words: list[str]) -> list[int]:
    if len(words) - 2 > case.nodes:
        raise ValueError(f"it lists {len(words) - 2} cities, and there are only {case.nodes}")
    return list(map(int, words[2:]))


PROBLEM = Problem(
    "boj-11779",
    "Cheapest bus route 2",
    source="https://www.acmicpc.net/problem/11779",
    statement=(
        "Print the least cost from the start to the goal, how many cities a route of that cost "
        "has, and those cities. Any best route is accepted."
    ),
    layout=Layout(
        fields=["nodes", "count", Edges("nodes", "count", weight=Number(0, 99_999)), "start goal"],
        numbers={"nodes": Number(1, 1000), "count": Number(1, 100_000)}
        | {"start": Index("nodes"), "goal": Index("nodes")},
    ),
    model=model,
    output=output,
    route=route,
    solvable=True,
    time_limit=1,
)
