"""boj-6593: Dungeon."""

from collections.abc import Iterator

from graphmodels import ORTHOGONAL, Case, Cell, Cells, Layout, Model, Move, Number, Problem, State

AXES = ["floor", "row", "col"]
KINDS = [
    Cell(".", "open"),
    Cell("#", "rock", wall=True),
    Cell("S", "start", count=1),
    Cell("E", "exit", count=1),
]


def by_axis(values: tuple[int, ...]) -> dict[str, int]:
    return dict(zip(AXES, values, strict=True))


def model(case: Case) -> Model:
    free = ~case.mask("#")

    def moves(state: State) -> Iterator[Move]:
        steps = {way.name: state.step(way) for way in ORTHOGONAL}
        steps["floor before"] = state.replace(floor=state.floor - 1)
        steps["next floor"] = state.replace(floor=state.floor + 1)
        for name, to in steps.items():
            yield Move(name, to, when=to.on(free, axes=AXES), refusal="rock")

    [start] = case.find("S")
    [goal] = case.find("E")
    return Model(by_axis(free.shape), moves, start=by_axis(start), goal=by_axis(goal))


PROBLEM = Problem(
    "boj-6593",
    "Dungeon",
    source="https://www.acmicpc.net/problem/6593",
    statement="For each case, step along any of three axes from S to E. Print the time, if any.",
    layout=Layout(
        fields=["floors rows cols", Cells(KINDS, ("floors", "rows", "cols"))],
        numbers=dict.fromkeys(["floors", "rows", "cols"], Number(1, 30)),
        terminator="0 0 0",
    ),
    model=model,
    output=lambda case, solution: f"Escaped in {solution.cost} minute(s).",
    look=lambda case, state: case.grid[state["floor"]],
    no_route="Trapped!",
    time_limit=1,
    memory_limit=128,
)
