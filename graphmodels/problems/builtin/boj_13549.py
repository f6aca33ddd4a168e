"""boj-13549: Hide and seek 3."""

from collections.abc import Iterator

from graphmodels import Case, Layout, Model, Move, Number, Problem, State


def moves(state: State) -> Iterator[Move]:
    yield Move("back", state.replace(x=state.x - 1))
    yield Move("on", state.replace(x=state.x + 1))
    yield Move("double", state.replace(x=2 * state.x), cost=0)


def model(case: Case) -> Model:
    # From beyond k, only steps back help. So no best route doubles from there, or passes 2k.
    farthest = max(case.n, 2 * case.k)
    return Model({"x": farthest + 1}, moves, start={"x": case.n}, goal={"x": case.k})


PROBLEM = Problem(
    "boj-13549",
    "Hide and seek 3",
    source="https://www.acmicpc.net/problem/13549",
    statement="From x, a step to x - 1 or x + 1 costs 1, and a jump to 2x nothing. Go from n to k.",
    layout=Layout(fields=["n k"], numbers=dict.fromkeys("nk", Number(0, 100_000))),
    model=model,
    memory_limit=512,
)
