"""`problems`."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

import click

import graphmodels
from graphmodels.cli.console import say, table

if TYPE_CHECKING:
    from graphmodels import Layout


@click.command()
@click.argument("name", metavar="[PROBLEM]", required=False)
def problems(name: str | None) -> None:
    """List the problems, or describe one.

    \b
    Examples:
      graphmodels problems
      graphmodels problems 2151
    """
    if name is None:
        everything = map(graphmodels.get_problem, graphmodels.problem_ids())
        table(["id", "title"], [(problem.id, problem.title) for problem in everything])
        return
    from graphmodels.generating.schedule import Batch, trials

    problem = graphmodels.get_problem(name)
    layout = problem.layout
    say("\n".join(filter(None, [f"{problem.id}: {problem.title}", problem.source])) + "\n")
    if problem.statement:
        say(textwrap.fill(problem.statement, 88) + "\n")
    order = [p if isinstance(p, str) else p._describe(layout.style) for p in layout._sections]
    kinds = layout._grid.cell_kinds if layout._grid else ()
    rows = [
        ("input", " / ".join(order)),
        ("limits" if layout.official else "real inputs", _limits(layout)),
        ("cells", ", ".join(f"{cell._spelled} {cell.name}" for cell in kinds)),
        ("judged at", f"{problem.time_limit:g} s, {problem.memory_limit} MB"),
    ]
    examples = sorted(trials(problem, 0, Batch("guided", 1, 3)), key=lambda trial: trial.cells)
    for example in examples[:1]:
        graph = problem.graph(example.cases[0])
        rows.append(("axes", " × ".join(graph._axis_names)))
        rows.append(("moves", ", ".join(dict.fromkeys(graph._move_names))))
        rows += [("example", example.text.rstrip()), ("answer", example.expected.rstrip())]
    table(["", ""], [row for row in rows if row[1]])


def _limits(layout: Layout) -> str:
    return ", ".join(
        f"{name} from {n.low}, up to a limit set by the size"
        if callable(n.high)
        else f"{name} {n.low}..{n.high}"
        for name, n in layout.numbers.items()
    )
