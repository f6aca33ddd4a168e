"""The `validate` command."""

from __future__ import annotations

from pathlib import Path

import click

import graphmodels
from graphmodels.cli import parameters
from graphmodels.cli.console import EXIT_OK, EXIT_WRONG, say
from graphmodels.cli.loading import read_bytes


@click.command()
@parameters.problem_argument
@parameters.file_argument
def validate(name: str, file: Path | None) -> None:
    """Say whether an input is strictly legal.

    It must keep the judge's limits, guarantees and exact format. The exit status is 1 if not.

    \b
    Example:
      graphmodels validate 2151 input.txt
    """
    problem = graphmodels.get_problem(name)
    faults = problem.validate(read_bytes(file))
    verdict = "not legal" if faults else "legal"
    say(f"{verdict} for {problem.id}")
    for fault in faults:
        say(f"  {fault}")
    raise SystemExit(EXIT_WRONG if faults else EXIT_OK)
