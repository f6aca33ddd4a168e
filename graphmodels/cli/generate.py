"""The `generate` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

import graphmodels
from graphmodels.cli import parameters
from graphmodels.cli.console import note, progress, say
from graphmodels.errors import GraphModelsError
from graphmodels.text import plural
from graphmodels.writing import write_text

if TYPE_CHECKING:
    from graphmodels.generating.suite import SuiteEntry


@click.command()
@parameters.problem_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="test",
    show_default=True,
    help="The folder to write.",
)
@click.option(
    "--count",
    type=parameters.COUNT,
    default=60,
    metavar="N",
    show_default=True,
    help="How many pairs.",
)
@click.option(
    "--seed",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    show_default=True,
    help="Fixes the inputs.",
)
@parameters.max_cells_option
@click.option("--force", is_flag=True, help="Overwrite files that differ.")
def generate(
    *, name: str, output: Path, count: int, seed: int, max_cells: int, force: bool
) -> None:
    """Write a strong suite of .in/.out pairs.

    \b
    Example:
      graphmodels generate 2206 && oj test -c "python3 solution.py"
    """
    from graphmodels.generating.suite import suite

    with progress("generating"):
        problem = graphmodels.get_problem(name)
        tests = suite(problem, size=count, seed=seed, max_cells=max_cells)

    files = _files_of(tests, output, digits=len(str(count)))
    if not force:
        files = _only_new(files)
    output.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        write_text(path, text)

    if len(tests) < count:
        note(f"only {plural(len(tests), 'different input')} could be made within the limits")
    say(f"wrote {plural(len(tests), 'pair')} to {output}")


def _files_of(tests: list[SuiteEntry], folder: Path, digits: int) -> dict[Path, str]:
    """Return the text of each file. All numbers have so many `digits`, so that the names sort."""
    files = {}
    for number, (kind, trial) in enumerate(tests, start=1):
        stem = f"{number:0{digits}}-{kind}"
        files[folder / f"{stem}.in"] = trial.text
        files[folder / f"{stem}.out"] = trial.expected
    return files


def _only_new(files: dict[Path, str]) -> dict[Path, str]:
    """Return the files that do not exist yet. Raise an error if one exists with another text."""
    new_files = {}
    for path, text in files.items():
        if not path.exists():
            new_files[path] = text
        elif path.read_bytes() != text.encode():
            raise GraphModelsError(f"{path} exists and differs: choose another folder, or --force")
    return new_files
