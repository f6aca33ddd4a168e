"""boj-16933: Breaking walls 3."""

from collections.abc import Iterator

from graphmodels import (
    ORTHOGONAL,
    Case,
    Model,
    Move,
    Problem,
    State,
    get_problem,
)


def model(case: Case) -> Model:
    wall = case.mask("1")

    def moves(state: State) -> Iterator[Move]:
        later = state.replace(time=1 - state.time)  # Day is 0 and night is 1.
        yield Move("wait", later)
        for direction in ORTHOGONAL:
            to = later.step(direction)
            breaks = to.on(wall)
            allowed = ~breaks | (state.time == "day")
            to = to.replace(broken=state.broken + breaks)
            yield Move(direction, to, when=allowed, refusal="walls break only by day")

    return Model(
        axes={"broken": case.k + 1, "time": ["day", "night"], "row": case.rows, "col": case.cols},
        moves=moves,
        start={"row": 0, "col": 0, "broken": 0, "time": "day"},
        goal={"row": case.rows - 1, "col": case.cols - 1},
    )


PROBLEM = Problem(
    "boj-16933",
    "Breaking walls 3",
    source="https://www.acmicpc.net/problem/16933",
    statement=(
        "As boj-14442, but actions alternate between day and night, starting by day. A wall can"
        " be entered only by day, and waiting is an action. Print 1 + the fewest actions, or "
        "-1."
    ),
    layout=get_problem("boj-14442").layout,
    model=model,
    output=lambda case, solution: len(solution.path),
    memory_limit=512,
)
