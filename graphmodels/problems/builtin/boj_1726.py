"""boj-1726: Robot."""

from graphmodels import Case, Cell, Layout, Model, Number, Problem
from graphmodels.models import turn_costs

HEADINGS = {1: "right", 2: "left", 3: "down", 4: "up"}
ROW = Number(1, lambda rows, cols: rows, firm=True)
COL = Number(1, lambda rows, cols: cols, firm=True)
HEADING = Number(1, 4, firm=True)


def ends(case: Case) -> list[tuple[int, int]]:
    return [(case.row - 1, case.col - 1), (case.goal_row - 1, case.goal_col - 1)]


def ends_on_track(case: Case) -> str | None:
    if any(case.mask("1")[cell] for cell in ends(case)):
        return "the start and the goal must be on track"
    return None


def model(case: Case) -> Model:
    start, goal = ends(case)
    return turn_costs(
        case.mask("1"),
        stride=3,
        start=start,
        goal=goal,
        facing=HEADINGS[case.heading],
        end_facing=HEADINGS[case.goal_heading],
    )


PROBLEM = Problem(
    "boj-1726",
    "Robot",
    source="https://www.acmicpc.net/problem/1726",
    statement=(
        "A command advances the robot 1 to 3 cells over track, or turns it by 90 degrees. "
        "Positions count from 1, and headings are 1 east, 2 west, 3 south, 4 north. Print the "
        "fewest commands."
    ),
    layout=Layout(
        "rows cols",
        footer="row col heading\ngoal_row goal_col goal_heading",
        numbers={"rows": Number(1, 100), "cols": Number(1, 100)}
        | {"row": ROW, "col": COL, "heading": HEADING}
        | {"goal_row": ROW, "goal_col": COL, "goal_heading": HEADING},
        cells=[Cell("0", "track"), Cell("1", "blocked", wall=True)],
        style="spaced",
        rule=ends_on_track,
    ),
    model=model,
    solvable=True,
    memory_limit=128,
)
