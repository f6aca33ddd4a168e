"""boj-4485: The one in green is Zelda, right?"""

from graphmodels import Cell, Layout, Number, Problem
from graphmodels.models import entry_costs

PROBLEM = Problem(
    "boj-4485",
    "The one in green is Zelda, right?",
    source="https://www.acmicpc.net/problem/4485",
    statement=(
        "For each case, step from the top-left to the bottom-right corner, paying for every "
        "cell visited, the first and last included. Print the least total."
    ),
    layout=Layout(
        "size",
        numbers={"size": Number(2, 125)},
        cells=[Cell(range(10), "cost")],
        style="spaced",
        terminator="0",
    ),
    model=lambda case: entry_costs(case.values),
    output=lambda case, solution: case.values[0, 0] + solution.cost,
    line="Problem {case}: {answer}",
    time_limit=1,
)
