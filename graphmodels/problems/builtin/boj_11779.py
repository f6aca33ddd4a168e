"""boj-11779: Cheapest bus route 2."""

from collections.abc import Iterator

from graphmodels import Case, Edges, Index, Layout, Model, Move, Number, Problem, Solution, State


def model(case: Case) -> Model:
    roads = case.network

    def moves(state: State) -> Iterator[Move]:
        for road in roads.leaving(state):
            yield Move("ride", road.to, cost=road["weight"])

    return Model({"node": roads}, moves, start={"node": case.start}, goal={"node": case.goal})


def output(case: Case, solution: Solution) -> str:
    cities = " ".join(map(str, solution.nodes))
    return f"{solution.cost}\n{len(solution.nodes)}\n{cities}"


def route(case: Case, words: list[str]) -> list[int]:
    cities = words[2:]  # The cost and the number of cities come first.
    if len(cities) > case.nodes:
        raise ValueError(f"it lists {len(cities)} cities, and there are only {case.nodes}")
    return [int(city) for city in cities]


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
        numbers={
            "nodes": Number(1, 1000),
            "count": Number(1, 100_000),
            "start": Index("nodes"),
            "goal": Index("nodes"),
        },
    ),
    model=model,
    output=output,
    route=route,
    solvable=True,
    time_limit=1,
)
