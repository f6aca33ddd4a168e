"""`solve` and `validate`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import graphmodels
from graphmodels.cli import common
from graphmodels.cli.console import colourful, note, say, say_json
from graphmodels.text import printable

if TYPE_CHECKING:
    from graphmodels.problems.problem import Result


@click.command()
@common.problem_argument
@common.file_argument
@click.option(
    "--backend",
    type=click.Choice(["scipy", "networkx"]),
    default="scipy",
    show_default=True,
    help="Whose shortest-path routine to use.",
)
@click.option("--draw", is_flag=True, help="Also draw the route.")
@click.option("--verify", is_flag=True, help="Check the certificate, and that both backends agree.")
@common.json_option
@common.max_edges_option
def solve(
    name: str,
    file: Path | None,
    backend: str,
    draw: bool,
    verify: bool,
    as_json: bool,
    max_edges: int,
) -> None:
    """Print the judge's output for an input.

    Without FILE, it reads standard input. Inputs may be as you saved or pasted them, and larger
    than the judge allows.

    \b
    Examples:
      graphmodels solve boj-2206 input.txt
      graphmodels solve 2151 --draw --verify < input.txt
      graphmodels solve ./my_problem.py input.txt --json
    """
    from graphmodels.problems.problem import output_of

    problem = graphmodels.get_problem(name)
    results = problem.solve(common.read_cases(problem, file), backend, max_edges=max_edges)
    if problem.solvable and not all(result.solution.found for result in results):
        note(f"there is no route, which the statement rules out: printing {problem.no_route}")
    if verify:
        _verify(results)
    output = output_of(results)
    if as_json:
        facts = [_facts(result, draw) for result in results]
        say_json({"problem": problem.id, "backend": backend, "output": output, "results": facts})
        return
    click.echo(output, nl=False)
    if draw:
        from graphmodels.views.terminal import draw as drawing

        for result in results:
            heading = printable(f"{result.line}\n") if len(results) > 1 else ""
            click.echo(f"\n{heading}{drawing(result, colour=colourful())}")


def _verify(results: list[Result]) -> None:
    from graphmodels.solving.backend import NETWORKX_MAX_STATES
    from graphmodels.solving.certificate import cross_verify

    both_ran = [cross_verify(solution) for solution in {result.solution for result in results}]
    if all(both_ran):
        note("the certificate holds, and scipy and networkx agree", "verified")
    else:
        note(f"the certificate holds; networkx stops at {NETWORKX_MAX_STATES:,} states", "verified")


def _facts(result: Result, draw: bool) -> dict[str, Any]:
    from graphmodels.views.terminal import draw as drawing

    solution = result.solution
    return {
        "answer": result.line,
        "part": result.part,
        "cost": solution.cost,
        "states": solution.states,
        "moves": solution.moves,
        "marks": [mark._asdict() | {"step": mark.step} for mark in result.marks],
    } | ({"drawing": drawing(result)} if draw else {})


@click.command()
@common.problem_argument
@common.file_argument
def validate(name: str, file: Path | None) -> None:
    """Say whether an input is strictly legal.

    It must keep the judge's limits, guarantees and exact format. The exit status is 1 if not.

    \b
    Example:
      graphmodels validate 2151 input.txt
    """
    problem = graphmodels.get_problem(name)
    faults = problem.validate(common.read_bytes(file))
    say(f"{'not legal' if faults else 'legal'} for {problem.id}")
    for fault in faults:
        say(f"  {fault}")
    raise SystemExit(1 if faults else 0)
